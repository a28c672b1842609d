//! Says each thing once. The analysis's rules are flat sets, so the same alternatives recur in many.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::classes::{name_input, recognise_constant};
use super::draft::{Draft, DraftRule, Element, Form, FormId, Line, merge_equal, replace};
use crate::grammar::simplify::Simulation;
use crate::grammar::{Grammar, Hint, Pattern, Role, RuleId, unite};
use crate::syntax::{Atom, Symbol};

/// The search for contained rules may look at this many lines for each line of the grammar.
const EFFORT_PER_LINE: usize = 10;
const BASE_EFFORT: usize = 300_000;
/// A rule of at most this many words is not shortened further.
const MOST_WORDS_REPEATED: usize = 4;
/// A larger set of operators reads better as a rule than as a line for each.
const MOST_SPELT_OPERATORS: usize = 3;

pub fn factor(draft: &mut Draft, grammar: &Grammar) {
    let (mut rules, _) = draft.census();
    rules.iter().for_each(|&rule| recognise_constant(draft, rule));
    factor_contained(draft, &rules, grammar);
    name_input(draft, &rules);
    rules.retain(|&rule| !draft.is_users(rule));
    extract_common(draft, &rules);
    spell_out_operators(draft);
    separate_definitions(draft);
}

/// The rules that have each form as a line, among those with several lines.
fn owners(draft: &Draft, rules: &[RuleId]) -> IndexMap<FormId, Vec<RuleId>, FxBuildHasher> {
    let mut owners: IndexMap<_, Vec<_>, _> = IndexMap::default();
    for &rule in rules.iter().filter(|&&rule| draft[rule].lines.len() > 1) {
        draft[rule].lines.iter().for_each(|line| owners.entry(line.form).or_default().push(rule));
    }
    owners
}

/// Rewrites `<a> ::= x | y | z` to `<a> ::= <b> | z`, given `<b> ::= x | y`.
///
/// `<b>` always has fewer lines than `<a>` (or as many, and comes first), and names no rule as a
/// whole line of its own, so no rule comes to stand for itself.
fn factor_contained(draft: &mut Draft, rules: &[RuleId], grammar: &Grammar) {
    let mut parts = rules.to_vec();
    parts.retain(|&rule| !draft[rule].lines.iter().any(|line| is_unguarded(draft, line.form)));
    let owners = owners(draft, &parts);
    let forms: FxHashMap<RuleId, FxHashSet<FormId>> = (rules.iter())
        .filter(|&&rule| draft[rule].lines.len() > 1)
        .map(|&rule| (rule, draft[rule].lines.iter().map(|line| line.form).collect()))
        .collect();
    let mut simulation = Simulation::new(grammar, &FxHashSet::default(), BASE_EFFORT);
    let mut effort = BASE_EFFORT;
    for &whole in rules {
        let Some(own) = forms.get(&whole).filter(|_| !draft.is_users(whole)) else { continue };
        // `a | b | c` is plainer than `<a-or-b> | c`.
        if own.len() <= MOST_WORDS_REPEATED && own.iter().all(|&form| draft.length(form) == 0) {
            continue;
        }
        effort += EFFORT_PER_LINE * own.len();
        let mut shared: FxHashMap<RuleId, usize> = FxHashMap::default();
        for others in draft[whole].lines.iter().filter_map(|line| owners.get(&line.form)) {
            if let Some(left) = effort.checked_sub(others.len()) {
                effort = left;
                others.iter().for_each(|&other| *shared.entry(other).or_default() += 1);
            }
        }
        let mut candidates: Vec<_> = (shared.into_iter())
            .filter(|&(part, count)| count > 1 && (forms[&part].len(), part) < (own.len(), whole))
            .collect();
        candidates
            .sort_unstable_by_key(|&(part, count)| (Reverse(count), forms[&part].len(), part));
        let mut left = own.clone();
        for (part, count) in candidates {
            let lines = &forms[&part];
            // A line of the part may be missing from the whole because a wider one subsumed it.
            if lines.iter().filter(|form| left.contains(form)).nth(1).is_some()
                && (count == lines.len() || simulation.includes(whole, part))
            {
                lines.iter().for_each(|form| _ = left.remove(form));
                let name = draft.form(Form::Rule(part));
                replace(&mut draft[whole].lines, |form| lines.contains(&form), name);
            }
        }
        merge_equal(&mut draft[whole].lines);
    }
}

/// Whether the form can match a datum just by a rule's matching that same datum.
fn is_unguarded(draft: &Draft, mut form: FormId) -> bool {
    while let Form::Cons(Element { is_repeated: true, .. }, rest) = draft[form] {
        form = rest;
    }
    matches!(draft[form], Form::Rule(_))
}

/// Gives a rule of their own to the lines that the same several rules have, where that saves lines.
fn extract_common(draft: &mut Draft, rules: &[RuleId]) {
    let mut groups: IndexMap<Vec<RuleId>, FxHashSet<FormId>, FxBuildHasher> = IndexMap::default();
    for (form, owners) in owners(draft, rules) {
        groups.entry(owners).or_default().insert(form);
    }
    for (owners, forms) in groups {
        let lists = forms.iter().filter(|&&form| draft.length(form) > 0).count();
        // Words run on, so it takes several to fill a line.
        let lines = lists + (forms.len() - lists) / 3;
        if forms.len() < 2 || lines * (owners.len() - 1) <= owners.len() {
            continue;
        }
        let common = owners.iter().flat_map(|&owner| &draft[owner].lines);
        let mut lines = common.filter(|line| forms.contains(&line.form)).cloned().collect();
        merge_equal(&mut lines);
        let rule = draft.add(DraftRule { hint: None, lines });
        let name = draft.form(Form::Rule(rule));
        for owner in owners {
            replace(&mut draft[owner].lines, |form| forms.contains(&form), name);
        }
    }
}

/// Rewrites `(<op> a b)` to `(+ a b) | (- a b)`, if the operators are few and stand only there.
fn spell_out_operators(draft: &mut Draft) {
    let (rules, uses) = draft.census();
    let is_operator = |draft: &Draft, line: &Line| {
        matches!(draft[line.form], Form::Leaf(Pattern::Atom(Atom::Symbol(_))))
    };
    for rule in rules {
        // A rule of one line is written in place, which several lines could not be.
        if draft[rule].lines.len() < 2 {
            continue;
        }
        let mut lines = Vec::new();
        for line in draft[rule].lines.clone() {
            match draft[line.form] {
                Form::Cons(Element { rule: head, is_repeated: false }, rest)
                    if uses[head.index()] == 1
                        && head != draft.start
                        && !draft.is_users(head)
                        && (2..=MOST_SPELT_OPERATORS).contains(&draft[head].lines.len())
                        && draft[head].lines.iter().all(|line| is_operator(draft, line))
                        && draft.mentions(rest).all(|operand| is_brief(draft, operand)) =>
                {
                    for operator in draft[head].lines.clone() {
                        let only = draft.add(DraftRule { hint: None, lines: vec![operator] });
                        let form = draft.cons(Element::once(only), rest);
                        lines.push(Line { form, places: line.places.clone() });
                    }
                }
                _ => lines.push(line),
            }
        }
        draft[rule].lines = lines;
    }
}

/// Whether a mention of the rule is printed as one word.
fn is_brief(draft: &Draft, rule: RuleId) -> bool {
    draft.only_form(rule).is_none_or(|form| draft.length(form) == 0)
}

/// Gives each kind of residual procedure a rule, named after its stem, if there are several kinds.
fn separate_definitions(draft: &mut Draft) {
    let (mut rules, _) = draft.census();
    rules.retain(|&rule| !draft.is_users(rule));
    let lines = rules.iter().flat_map(|&rule| &draft[rule].lines);
    let stems: FxHashSet<_> = lines.filter_map(|line| defined_stem(draft, line.form)).collect();
    if stems.len() < 2 {
        return;
    }
    let mut kinds: FxHashMap<Vec<FormId>, RuleId> = FxHashMap::default();
    // A rule that is one kind already comes first, so that the others can refer to it.
    rules.sort_by_key(|&rule| draft[rule].lines.len());
    for rule in rules {
        let mut groups: IndexMap<Option<Symbol>, Vec<Line>, FxBuildHasher> = IndexMap::default();
        for line in draft[rule].lines.clone() {
            groups.entry(defined_stem(draft, line.form)).or_default().push(line);
        }
        let is_one_kind = groups.len() == 1 && rule != draft.start;
        let mut lines = groups.shift_remove(&None).unwrap_or_default();
        for (stem, group) in groups {
            let hint = stem.map(|name| Hint { role: Role::Defined, name });
            let mut forms: Vec<_> = group.iter().map(|line| line.form).collect();
            forms.sort_unstable();
            if is_one_kind && !kinds.contains_key(&forms) {
                kinds.insert(forms, rule);
                draft[rule].hint = hint;
                lines = group;
                continue;
            }
            let mut places = Vec::new();
            group.iter().for_each(|line| unite(&mut places, &line.places));
            let kind =
                *kinds.entry(forms).or_insert_with(|| draft.add(DraftRule { hint, lines: group }));
            lines.push(Line { form: draft.form(Form::Rule(kind)), places });
        }
        draft[rule].lines = lines;
    }
}

/// The `f` of `(define (ID-f ...) ...)` or `(define ID-f ...)`.
fn defined_stem(draft: &Draft, form: FormId) -> Option<Symbol> {
    let mut elements = draft.elements(form).map(|(element, _)| element.rule);
    elements.next().filter(|&keyword| draft.is_keyword(keyword, "define"))?;
    let target = elements.next()?;
    let stem_of = |line: &Line| {
        let leaf = match &draft[line.form] {
            Form::Cons(name, _) => draft.only_leaf(name.rule)?,
            Form::Leaf(leaf) => leaf,
            _ => return None,
        };
        if let Pattern::Stem(stem) = leaf { Some(*stem) } else { None }
    };
    let mut stems = draft[target].lines.iter().map(stem_of);
    stems.next()?.filter(|&first| stems.all(|other| other == Some(first)))
}
