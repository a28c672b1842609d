//! Wraps an extension's result in a call of `tidy-residual`, whose other operands say which
//! declarations may be dropped, which operators cannot fail, and which have no effect.
//!
//! Tidying widens the grammar, so the call is left out if [`strictness`] finds that no residual
//! can have anything to tidy.

mod strictness;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::source::{Class, Operator, Source};
use super::write::forms::{call, quoted};
use crate::builtins::library::TIDY_RESIDUAL;
use crate::builtins::primitives::Primitive;
use crate::ir::{GlobalId, Program, Role};
use crate::syntax::{Atom, Datum, Number, Span, Symbol};

/// The entry is the first of the definitions. `header` has the forms that a residual starts with.
pub fn add_call(definitions: &mut [Datum], program: &Program, source: &Source, header: &[Datum]) {
    let defined = program.forms.iter().filter_map(|form| Some((form.span, form.defines?)));
    let mut defined: Vec<_> = defined.filter(|(span, _)| span.is_known()).collect();
    defined.sort_by_key(|&(span, _)| span);
    let declared: Vec<_> =
        header.iter().map(|form| declared_names(program, &defined, form)).collect();
    let may_drop_forms = declared.iter().any(|names| !names.children().is_empty());
    if !may_drop_forms && strictness::uses_all_that_it_binds(definitions) {
        return;
    }
    let [keyword, name, body @ ..] = definitions[0].children() else { return };
    let span = definitions[0].span;
    let body = if let [only] = body { only.clone() } else { call("begin", body.to_vec(), span) };
    let [safe, pure] = operator_lists(definitions, program, source);
    let facts = [declared, safe, pure].map(|items| quoted(list(items)));
    let tidied = call(TIDY_RESIDUAL, facts.into_iter().chain([body]), span);
    definitions[0] = Datum::list(vec![keyword.clone(), name.clone(), tidied], span);
}

/// The operators that a form declares, and its record type. An import has none, and so stays.
/// `defined` has the program's globals, in the order of their places.
fn declared_names(program: &Program, defined: &[(Span, GlobalId)], form: &Datum) -> Datum {
    let before =
        |at| defined.partition_point(|(span, _)| (span.file, span.start) < (form.span.file, at));
    let own = &defined[before(form.span.start)..before(form.span.end)];
    let mut names: Vec<_> = own.iter().map(|&(_, global)| program[global].name).collect();
    if form.keyword() == "define-record-type" && !names.is_empty() {
        names.extend(form.children()[1].parts().find_map(Datum::as_symbol));
    }
    let mut seen = FxHashSet::default();
    list(names.into_iter().filter(|&name| seen.insert(name)).map(symbol).collect())
}

/// Of the operators that the extension quotes: those that cannot fail, each with its number of
/// operands, and the others that change nothing.
fn operator_lists(definitions: &[Datum], program: &Program, source: &Source) -> [Vec<Datum>; 2] {
    let quotations = definitions.iter().flat_map(Datum::parts).filter(|it| it.keyword() == "quote");
    let quoted: FxHashSet<_> =
        quotations.filter_map(|it| it.children().get(1)?.as_symbol()).collect();
    // One name may be several operators, for operands of different sorts.
    let mut by_name = IndexMap::<_, Vec<_>>::new();
    for operator in source.operators.iter().filter(|it| quoted.contains(&it.name)) {
        by_name.entry(operator.name).or_default().push(operator);
    }
    let constructors = program.forms.iter().filter_map(|form| {
        let (global, lambda) = (&program[form.defines?], program.final_lambda(form.value)?);
        let is_constructor = matches!(global.role, Some(Role::Constructor(_)));
        is_constructor.then_some((global.name, program[lambda].parameters.len()))
    });
    let constructors: FxHashMap<_, _> = constructors.collect();
    let (mut safe, mut pure) = (Vec::new(), Vec::new());
    for (name, operators) in by_name {
        let counts: Option<Vec<_>> =
            operators.iter().map(|it| safe_count(&constructors, it)).collect();
        if let Some(counts) = counts {
            let count = Datum::atom(Atom::Number(Number::Small(counts[0] as i64)), Span::NONE);
            safe.push(list(vec![symbol(name), count]));
        } else if operators.into_iter().all(changes_nothing) {
            pure.push(symbol(name));
        }
    }
    [safe, pure]
}

/// The number of operands with which an operator cannot fail, if there is one.
fn safe_count(constructors: &FxHashMap<Symbol, usize>, operator: &Operator) -> Option<usize> {
    match operator.class {
        Class::Is(_) => Some(1),
        Class::Cons | Class::Test | Class::Comparison => {
            Primitive::named(operator.name.as_str())?.arity()
        }
        Class::Construct(_) => constructors.get(&operator.name).copied(),
        _ => None,
    }
}

/// It may read what another operator changes.
fn changes_nothing(operator: &Operator) -> bool {
    let signature = operator.signature;
    match operator.class {
        _ if operator.may_call_back() => false,
        Class::Effect(_) => {
            let only_reads = !signature.writes_state && !signature.jumps && !signature.calls_kept;
            !operator.is_declared && signature.reads_state && signature.writes == 0 && only_reads
        }
        _ => true,
    }
}

fn list(items: Vec<Datum>) -> Datum {
    Datum::list(items, Span::NONE)
}

fn symbol(name: Symbol) -> Datum {
    Datum::symbol(name, Span::NONE)
}
