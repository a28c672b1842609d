//! The verdicts of `prove` and `check` as SARIF, which code review tools show beside the source.

mod log;

use indexmap::{IndexMap, IndexSet};
use log::{Level, Location, Message, Notification, Result, Rule, log};

use super::conditions::all_assumptions;
use super::diagnostics::notes_to_show;
use super::proofs::{Evidence, evidence};
use crate::claims::Verdict;
use crate::diagnostic::{Diagnostic, Note, Severity};
use crate::driver::{Conditions, Proof};
use crate::grammar::Coverage;
use crate::syntax::{Sources, Span};

const MEMBER: &str = "member";
const USED: &str = "used";

/// A rule for each claim, and a result for each that is not proved. `subject` is the file's name.
pub fn proofs(proofs: &[Proof], subject: &str, under: &Conditions, sources: &Sources) -> String {
    let proofs: IndexMap<_, _> = proofs.iter().map(|proof| (&proof.claim, proof)).collect();
    let rules = proofs.keys().map(|claim| rule(claim, &format!("Claim of every output: {claim}")));
    let fallback = under.entry.iter().map(|entry| entry.span).chain(whole_file(subject, sources));
    let fallback: Vec<_> = fallback.collect();
    let results = proofs.values().filter_map(|proof| {
        let level = match proof.verdict {
            Verdict::Proved => return None,
            Verdict::Refuted { .. } => Level::Error,
            Verdict::Unknown => Level::Warning,
        };
        let remarks: Vec<_> = proof.explanations.iter().flat_map(remarks).collect();
        let text = proof_text(proof, under) + &conditions_text(under);
        Some(result(&proof.claim, level, &text, &remarks, &fallback, sources))
    });
    log(rules.collect(), results.collect(), notifications(&under.warnings, sources))
}

fn proof_text(proof: &Proof, under: &Conditions) -> String {
    let Evidence { doubt, input, rows } = evidence(proof);
    let mut text = format!("{}: {}\n", proof.claim, proof.verdict.word());
    text.extend(doubt.map(|doubt| format!("{doubt}\n")));
    text.extend(proof.explanations.first().map(diagnostic_text));
    for (index, argument) in input.iter().enumerate() {
        let name = under.entry.as_ref().and_then(|entry| entry.input(index));
        let name = name.map(|name| format!("{name} = ")).unwrap_or_default();
        text += &format!("input: {name}{argument}\n");
    }
    text.extend(rows.iter().map(|(label, row)| format!("{label}: {}\n", row.trim_end())));
    text
}

/// A result for each file that is no member, and a note for each alternative that is unused.
/// `errors` are those of the files that could not be read.
pub fn verdicts(
    verdicts: &[super::Verdict],
    coverages: &[(Option<&str>, Coverage)],
    errors: &[Diagnostic],
    subject: &str,
    under: &Conditions,
    sources: &Sources,
) -> String {
    let mut rules = vec![rule(MEMBER, "A program is in its generator's grammar")];
    let mut results = Vec::new();
    for verdict in verdicts {
        let Err(rejection) = &verdict.outcome else { continue };
        let rejection = rejection.to_diagnostic();
        let text = format!("not in the grammar of {subject}\n{}", diagnostic_text(&rejection));
        let (text, file) = (text + &conditions_text(under), whole_file(verdict.file, sources));
        let remarks = remarks(&rejection);
        results.push(result(MEMBER, Level::Error, &text, &remarks, file.as_slice(), sources));
    }
    rules.extend(coverages.first().map(|_| rule(USED, "Some member uses each alternative")));
    let file = whole_file(subject, sources);
    for (_, Coverage { notation, unused, .. }) in coverages {
        for &(production, choice) in unused {
            let (name, pattern) =
                (notation.name_text(production), notation.pattern_text(choice.pattern));
            let text = format!("never used: {name} ::= {pattern}");
            let remarks: Vec<_> =
                choice.places.iter().map(|&at| (at, "it is built here")).collect();
            results.push(result(USED, Level::Note, &text, &remarks, file.as_slice(), sources));
        }
    }
    log(rules, results, notifications(&[&under.warnings, errors].concat(), sources))
}

/// SARIF's identifiers are paths, such as `never/assoc`.
fn rule_id(claim: &str) -> String {
    claim.replacen(' ', "/", 1)
}

fn rule(claim: &str, description: &str) -> Rule {
    Rule { id: rule_id(claim), short_description: Message::new(description) }
}

/// It stands at the first remark that is in a file, or else at a `fallback`. The others are related.
fn result(
    claim: &str,
    level: Level,
    text: &str,
    remarks: &[(Span, &str)],
    fallback: &[Span],
    sources: &Sources,
) -> Result {
    let remarks: IndexSet<_> = remarks.iter().collect();
    let mut located =
        remarks.into_iter().filter_map(|&(span, text)| Some((Location::new(span, sources)?, text)));
    let first = located.next().map(|(location, _)| location);
    let first = first.or_else(|| fallback.iter().find_map(|&span| Location::new(span, sources)));
    let related = located.zip(1..).map(|((mut location, text), id)| {
        (location.id, location.message) = (Some(id), Some(Message::new(text)));
        location
    });
    Result {
        rule_id: rule_id(claim),
        level,
        message: Message::new(text),
        locations: Vec::from_iter(first),
        related_locations: related.collect(),
    }
}

/// What is said of each place: the place at fault, the chain of reasons, then any other label.
fn remarks(diagnostic: &Diagnostic) -> Vec<(Span, &str)> {
    let mut labels = (diagnostic.labels.iter())
        .map(|(span, text)| (*span, if text.is_empty() { &diagnostic.message } else { text }));
    let chain = diagnostic.notes.iter().filter_map(|note| match note {
        Note::At(span, text) => Some((*span, text)),
        _ => None,
    });
    let all = labels.next().into_iter().chain(chain).chain(labels);
    all.map(|(span, text)| (span, text.as_str())).collect()
}

fn diagnostic_text(diagnostic: &Diagnostic) -> String {
    let notes = notes_to_show(diagnostic).into_iter().filter_map(|note| match note {
        Note::Fact(text) => Some(format!("note: {text}\n")),
        Note::Help(text) => Some(format!("help: {text}\n")),
        Note::At(..) => None,
    });
    format!("{}\n{}", diagnostic.message, notes.collect::<String>())
}

fn conditions_text(conditions: &Conditions) -> String {
    all_assumptions(conditions).iter().map(|(label, text)| format!("{label}: {text}\n")).collect()
}

fn notifications(diagnostics: &[Diagnostic], sources: &Sources) -> Vec<Notification> {
    let notification = |own: &Diagnostic| Notification {
        level: if own.severity == Severity::Warning { Level::Warning } else { Level::Error },
        message: Message::new(&diagnostic_text(own)),
        locations: Vec::from_iter(own.labels.iter().find_map(|at| Location::new(at.0, sources))),
    };
    diagnostics.iter().map(notification).collect()
}

fn whole_file(name: &str, sources: &Sources) -> Option<Span> {
    sources.iter().find(|(_, file)| file.name == name).map(|(id, _)| Span::whole(id))
}
