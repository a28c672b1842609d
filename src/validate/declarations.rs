//! An operator is known by its name, so the two programs must mean the same by each.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::Party;
use super::run::beyond;
use crate::diagnostic::Result;
use crate::ir::{ExpressionId, ExpressionKind, Global, Origin, Program, Role, VariableId};

pub fn check([source, residual]: [Party; 2]) -> Result<()> {
    for Party { program, entry } in [source, residual] {
        if program.signal.is_some() {
            let what = "exception handlers, which can tell one error from another";
            return Err(beyond(program[entry].span, what));
        }
        // What an operator's definition uses must not be something that the programs define apart.
        let used = declared(program).flat_map(|(_, value)| program.mentions(value));
        let is_apart = |global: &&Global| global.origin == Origin::User && global.role.is_none();
        if let Some(global) = used.map(|global| &program[global]).find(is_apart) {
            return Err(beyond(global.span, "a definition that a declared operator uses"));
        }
    }
    let mut by_name = FxHashMap::default();
    declared(source.program).for_each(|it| _ = by_name.entry(it.0.name).or_insert(it));
    for (global, value) in declared(residual.program) {
        let agrees = match by_name.get(&global.name) {
            Some(&(own, definition)) => {
                own.role == global.role
                    && spelling(source.program, definition) == spelling(residual.program, value)
            }
            None => !matches!(global.role, Some(Role::Primitive(_))),
        };
        if !agrees {
            let what = "an operator that the source does not declare in the same way";
            return Err(beyond(global.span, what));
        }
    }
    Ok(())
}

fn declared(program: &Program) -> impl Iterator<Item = (&Global, ExpressionId)> {
    let all = program.forms.iter().filter_map(|form| Some((&program[form.defines?], form.value)));
    all.filter(|(global, _)| global.role.is_some())
}

/// An expression once its macros are expanded and its names resolved, in a form that does not
/// depend on the program around it.
fn spelling(program: &Program, expression: ExpressionId) -> Vec<(String, Vec<usize>)> {
    use ExpressionKind::*;
    let mut numbers = IndexSet::<VariableId>::new();
    let name = |global: &crate::ir::Global| {
        format!("{} {:?} {:?}", global.name, global.origin, global.role)
    };
    let spell = |part: ExpressionId| {
        let (text, variables) = match &program[part].kind {
            Constant(datum) => (format!("'{datum}"), vec![]),
            Unspecified => ("unspecified".into(), vec![]),
            &Local(variable) => ("local".into(), vec![variable]),
            &Global(global) => (format!("global {}", name(&program[global])), vec![]),
            &SetLocal(variable, _) => ("set!".into(), vec![variable]),
            &SetGlobal(global, _) => (format!("set! {}", name(&program[global])), vec![]),
            If(..) => ("if".into(), vec![]),
            &Let(variable, ..) => ("let".into(), vec![variable]),
            Letrec(bindings, _) => ("letrec".into(), bindings.iter().map(|each| each.0).collect()),
            Sequence(parts) => (format!("begin {}", parts.len()), vec![]),
            &Lambda(lambda) => {
                let (parameters, rest) = (&program[lambda].parameters, program[lambda].rest);
                (
                    format!("lambda {}", parameters.len()),
                    parameters.iter().copied().chain(rest).collect(),
                )
            }
            Call(_, operands) => (format!("call {}", operands.len()), vec![]),
            Primitive(primitive, operands) => (format!("{primitive:?} {}", operands.len()), vec![]),
            Control(control, _) => (format!("{control:?}"), vec![]),
        };
        (text, variables.into_iter().map(|variable| numbers.insert_full(variable).0).collect())
    };
    program.parts(expression).map(spell).collect()
}
