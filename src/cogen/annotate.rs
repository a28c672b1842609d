//! What the binding-time analysis decided, in terms of the source's own places.

use std::collections::{BTreeMap, BTreeSet};

use super::Chain;
use super::binding_times::{Action, Assumption, BindingTimes, CauseId, Field, VariantId};
use super::division::Division;
use super::source::Kind;
use super::staged::{Kind as Staging, Staged};
use crate::syntax::{Span, Symbol};

/// One top-level form, at one pattern of binding times.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Annotation {
    pub form: Option<Span>,
    /// The variables that hold code, and the forms that the residual evaluates.
    pub dynamic: Vec<Span>,
    pub memo_points: Vec<Span>,
    /// The remedies, each with its place. One about the whole extension has none.
    pub remedies: Vec<(Span, String)>,
    /// Each with its procedure.
    pub parameters: Vec<(Symbol, Symbol, Chain)>,
}

type Chains<'a> = &'a dyn Fn(CauseId) -> Chain;

/// The annotations, and for each form that is left to the residual, why.
pub fn explain(
    chosen: &Division,
    fallback: Option<&Division>,
) -> (Vec<Annotation>, BTreeMap<Span, Chain>) {
    let mut all = BTreeMap::new();
    for (division, is_last_resort) in [(chosen, false)].into_iter().chain(fallback.zip(Some(true)))
    {
        let Division { bta, staged, walk } = division;
        let chains = bta.chains();
        for (span, chain) in reasons(bta, staged, &chains) {
            all.entry(span).or_insert(chain);
        }
        for site in walk {
            let (term, notes) = (&bta.source[site.term], &bta.variants[site.variant.index()].notes);
            if let Kind::Operate(operator, _) = term.kind
                && let Some(cause) = notes[&site.term].value.dynamic
            {
                let walk = Some(bta.source[operator].name);
                all.insert(term.span, Chain { walk, is_last_resort, ..chains(cause) });
            }
        }
    }
    let mut annotations = annotations(&chosen.bta, &chosen.staged, &chosen.bta.chains());
    if let Some((last, risk)) = annotations.last_mut().zip(fallback.and(chosen.bta.risk())) {
        let text = format!("The extension may give up and use no remedy, since {risk}.");
        last.remedies.push((Span::NONE, text));
    }
    (annotations, all)
}

/// In the order of the source. The procedures inside a form go with its first pattern.
fn annotations(bta: &BindingTimes, staged: &Staged, chain: Chains) -> Vec<Annotation> {
    let mut by_form = BTreeMap::<_, Vec<Annotation>>::new();
    for (&id, definition) in &staged.definitions {
        let procedure = &bta.source[definition.procedure];
        if !procedure.home.is_known() || !procedure.span.is_known() {
            continue;
        }
        let own = annotation(bta, staged, id, chain);
        let patterns = by_form.entry((procedure.home, procedure.span)).or_default();
        if patterns.iter().all(|other| other.dynamic != own.dynamic) {
            patterns.push(own);
        }
    }
    let mut merged = BTreeMap::<_, Annotation>::new();
    let mut counts = BTreeMap::<_, usize>::new();
    for (&(home, _), patterns) in &by_form {
        let count = counts.entry(home).or_default();
        *count = patterns.len().max(*count);
    }
    for (&(home, _), patterns) in &by_form {
        for index in 0..counts[&home] {
            let (whole, part) = (
                merged.entry((home, index)).or_default(),
                &patterns[index.min(patterns.len() - 1)],
            );
            whole.form = Some(home);
            whole.dynamic.extend(&part.dynamic);
            whole.memo_points.extend(&part.memo_points);
            whole.remedies.extend(part.remedies.iter().cloned());
            whole.parameters.extend(part.parameters.iter().cloned());
        }
    }
    merged.into_values().collect()
}

fn annotation(bta: &BindingTimes, staged: &Staged, id: VariantId, chain: Chains) -> Annotation {
    let (source, variant) = (bta.source, &bta.variants[id.index()]);
    let procedure = &source[bta.procedure(id)];
    let mut annotation = Annotation { remedies: remedies(bta, id), ..Annotation::default() };
    let parameters = procedure.parameters.iter().zip(&variant.parameters).skip(procedure.captured);
    for (&parameter, cause) in parameters.filter_map(|(name, value)| Some((name, value.dynamic?))) {
        annotation.dynamic.push(source[parameter].span);
        annotation.parameters.push((procedure.name, source[parameter].name, chain(cause)));
    }
    let is_dynamic = |term| variant.notes.get(&term).is_some_and(|note| note.value.is_dynamic());
    for term in source.body(bta.procedure(id)) {
        let Some(note) = variant.notes.get(&term) else { continue };
        let span = match (&source[term].kind, &note.action) {
            (
                _,
                Action::Residual
                | Action::Spread
                | Action::Lambda(_)
                | Action::Split(_)
                | Action::Join,
            ) => source[term].span,
            (Kind::Local(_) | Kind::Global(_), _) if is_dynamic(term) => source[term].span,
            (&Kind::Let(Some(name)), _) if is_dynamic(source[term].operands[0]) => {
                source[name].span
            }
            _ => continue,
        };
        // A variable that the expander or a call supplies has the place of the form around it.
        let is_implicit = |name: Symbol| (span.end - span.start) as usize != name.as_str().len();
        match source[term].kind {
            Kind::Local(name) | Kind::Let(Some(name)) if is_implicit(source[name].name) => {}
            _ => annotation.dynamic.push(span),
        }
    }
    let nodes = staged.within(staged.definitions[&id].body).map(|node| &staged[node]);
    annotation
        .memo_points
        .extend(nodes.filter(|node| node.kind == Staging::Memo).map(|node| node.span));
    annotation
}

fn remedies(bta: &BindingTimes, id: VariantId) -> Vec<(Span, String)> {
    let (source, procedure, mut all) = (bta.source, bta.procedure(id), BTreeSet::new());
    let mut note = |span, text: &str| all.insert((span, text.to_owned()));
    for (index, &parameter) in source[procedure].parameters.iter().enumerate() {
        if bta.remedies.kept.contains(&(procedure, index)) {
            note(source[parameter].span, "this stays static, though it grows");
        }
    }
    for (&term, own) in &bta.variants[id.index()].notes {
        let (span, assumed) =
            (source[term].span, "this is taken to be static, though it may be code");
        match (&source[term].kind, &own.action) {
            (_, Action::Join) => note(span, "a static value comes back from this dynamic test"),
            (_, Action::Write(..)) => note(span, "this change is made while specializing"),
            (&Kind::Operate(_, unfolding), Action::Unfold(_))
                if source.unfolds_to_cells(unfolding) =>
            {
                note(span, "this is done while specializing, since its keys are static")
            }
            (&Kind::Local(it), _) if bta.assumes(Assumption::Variable(it)) => {
                note(source[it].span, assumed)
            }
            _ => bta.assumes(Assumption::Operand(term)) && note(span, assumed),
        };
    }
    for object in bta.objects.iter().filter(|object| object.site.variant == id) {
        if object.kinds.contains(&Field::Link) {
            note(source[object.site.term].span, "this is cut if it nests ever deeper");
        }
    }
    all.into_iter().filter(|(span, _)| span.is_known()).collect()
}

fn reasons(bta: &BindingTimes, staged: &Staged, chain: Chains) -> BTreeMap<Span, Chain> {
    let mut reasons = BTreeMap::new();
    for &id in staged.definitions.keys() {
        let notes = &bta.variants[id.index()].notes;
        for term in bta.source.body(bta.procedure(id)) {
            if let Some(note) = notes.get(&term).filter(|note| {
                matches!(note.action, Action::Residual | Action::Spread | Action::Lambda(_))
            }) && let Some(cause) = note.value.dynamic
            {
                reasons.entry(bta.source[term].span).or_insert_with(|| chain(cause));
            }
        }
    }
    reasons
}
