//! What `prove` and `diff` found. The first card has the verdicts with their conditions, so that
//! neither is seen without the other.

use maud::{Markup, html};

use super::Places;
use super::notes::{arguments, diagnostic, labelled, prose};
use crate::claims::Verdict;
use crate::driver::{Entry, Proof};
use crate::report::comparison::HAS_MORE;
use crate::report::proofs::{Evidence, evidence};
use crate::report::{Comparison, Side, result};

pub fn proofs(
    proofs: &[Proof],
    entry: Option<&Entry>,
    conditions: &Markup,
    places: &Places,
) -> Markup {
    html! {
        div.card {
            @for Proof { claim, verdict, .. } in proofs {
                h3 { code { (claim) } " " span class={"badge " (verdict.word())} { (verdict.word()) } }
            }
            (conditions)
        }
        @for proof in proofs.iter().filter(|proof| !matches!(proof.verdict, Verdict::Proved)) {
            (reasons(proof, entry, places))
        }
    }
}

fn reasons(proof: &Proof, entry: Option<&Entry>, places: &Places) -> Markup {
    let Evidence { doubt, input, rows } = evidence(proof);
    html! {
        article.card {
            h3 { "Why " code { (proof.claim) } " is " (proof.verdict.word()) }
            @if let Some(doubt) = doubt { p { (prose(doubt)) } }
            @if !input.is_empty() { (arguments("input", input, entry)) }
            @for (label, text) in &rows { (labelled(label, html! { code { (text.trim_end()) } })) }
            @for explanation in &proof.explanations { (diagnostic(explanation, places)) }
        }
    }
}

pub fn comparison(comparison: &Comparison, conditions: &Markup, places: &Places) -> Markup {
    html! {
        div.card {
            h3 {
                @if comparison.is_same() { span.badge.proved { "same" } }
                @else { span.badge.refuted { "different" } }
            }
            @if let Some(conclusion) = comparison.conclusion() { p { (conclusion) } }
            (conditions)
        }
        @if !comparison.is_same() { (side(&comparison.old, places)) (side(&comparison.new, places)) }
    }
}

fn side(side @ Side { file, surplus, .. }: &Side, places: &Places) -> Markup {
    html! {
        article.card {
            h3 { "Only in " (file) @if surplus.examples.is_empty() { ": nothing" } }
            ul {
                @for (operator, spans) in &surplus.operators {
                    (places.choice(html! { span { "the operator " code { (operator) } } }, spans))
                }
                @for (index, example) in surplus.examples.iter().enumerate() {
                    (places.choice(html! { code { (result(&example.datum).trim_end()) } }, &example.places))
                    @if let Some(evidence) = side.evidence(index) { li.hint { (evidence) } }
                }
            }
            @if surplus.has_more { p.hint { "… " (prose(HAS_MORE)) } }
        }
    }
}
