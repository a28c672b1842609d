//! Recognises the classes of data that have a name of their own: constants, and copies of input.

use rustc_hash::FxHashMap;

use super::draft::{Draft, DraftRule, Form, FormId, Line, replace};
use crate::grammar::{CONSTANT_SORTS, Hint, Pattern, Role, RuleId, Sort};
use crate::syntax::{Atom, Symbol};

pub fn recognise_constant(draft: &mut Draft, rule: RuleId) {
    if draft[rule].lines.len() <= CONSTANT_SORTS.len() {
        return;
    }
    let forms = draft[rule].lines.iter().map(|line| line.form);
    let parts: Vec<_> = forms.filter(|&form| is_part_of_constant(draft, form)).collect();
    if parts.len() == CONSTANT_SORTS.len() + 1
        && parts.iter().filter(|&&form| draft.length(form) > 0).count() == 1
    {
        let constant = draft.form(Form::Leaf(Pattern::Constant));
        replace(&mut draft[rule].lines, |form| parts.contains(&form), constant);
    }
}

fn is_part_of_constant(draft: &Draft, form: FormId) -> bool {
    if let Form::Leaf(Pattern::Sort(sort)) = &draft[form] {
        return CONSTANT_SORTS.contains(sort);
    }
    let [(quote, _), (datum, end)] = draft.elements(form).take(3).collect::<Vec<_>>()[..] else {
        return false;
    };
    !(quote.is_repeated || datum.is_repeated)
        && draft.is_keyword(quote.rule, "quote")
        && draft.only_leaf(datum.rule) == Some(&Pattern::Sort(Sort::Any))
        && draft[end] == Form::Leaf(Pattern::Atom(Atom::Null))
}

/// Gives a rule of its own to what is copied from input, where it stands beside what is built:
/// `<input>` if it may be anything, and `<non-pair>` for what a failed `pair?` leaves.
pub fn name_input(draft: &mut Draft, rules: &[RuleId]) {
    let mut named: FxHashMap<Vec<FormId>, FormId> = FxHashMap::default();
    for &rule in rules {
        let copied = copied_lines(draft, rule).filter(|_| !draft.is_users(rule));
        let Some((name, lines)) = copied else { continue };
        let hint = Some(Hint { role: Role::Input, name: Symbol::new(name) });
        let mut forms: Vec<_> = lines.iter().map(|line| line.form).collect();
        forms.sort_unstable();
        if lines.len() < draft[rule].lines.len() {
            let name = *named.entry(forms.clone()).or_insert_with(|| {
                let own = draft.add(DraftRule { hint, lines });
                draft.form(Form::Rule(own))
            });
            replace(&mut draft[rule].lines, |form| forms.contains(&form), name);
        } else if lines.len() > 1 && rule != draft.start {
            draft[rule].hint = hint;
            named.entry(forms).or_insert_with(|| draft.form(Form::Rule(rule)));
        }
    }
}

/// The lines of a rule that only input gives, and what to call them.
fn copied_lines(draft: &Draft, rule: RuleId) -> Option<(&'static str, Vec<Line>)> {
    let lines = &draft[rule].lines;
    let is_any = |line: &&Line| draft[line.form] == Form::Leaf(Pattern::Sort(Sort::Any));
    if let Some(any) = lines.iter().find(is_any) {
        // Nothing builds input, so it has no place, as `<any>` has in a `.bnf` file.
        return any.places.is_empty().then(|| ("input", vec![any.clone()]));
    }
    // Together, these two tell input from whatever a generator would build.
    let bytes = lines.iter().find(|line| is_any_bytevector(draft, line.form))?;
    let vector = lines.iter().find(|line| is_any_vector(draft, line.form))?;
    let is_atom = |line: &&Line| {
        matches!(draft[line.form], Form::Leaf(Pattern::Sort(_) | Pattern::Atom(Atom::Null)))
    };
    let copied: Vec<_> = lines.iter().filter(is_atom).chain([vector, bytes]).cloned().collect();
    let has = |sort| copied.iter().any(|line| draft[line.form] == Form::Leaf(Pattern::Sort(sort)));
    let is_whole = CONSTANT_SORTS.into_iter().chain([Sort::Symbol]).all(has);
    Some((if is_whole { "non-pair" } else { "other-input" }, copied))
}

fn is_any_vector(draft: &Draft, form: FormId) -> bool {
    let Form::Vector(items) = draft[form] else { return false };
    draft.mentions(items).map(|rule| draft.only_leaf(rule)).eq([Some(&Pattern::Sort(Sort::Any))])
}

fn is_any_bytevector(draft: &Draft, form: FormId) -> bool {
    let Form::Bytes(items) = draft[form] else { return false };
    draft.elements(items).map(|(element, _)| element.is_repeated).eq([true])
}
