//! Choosing the procedure that a command starts from.

use rustc_hash::{FxHashMap, FxHashSet};

use super::advice::closest;
use super::macros::transformer_title;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Form, GlobalId, Origin, Program};
use crate::syntax::{Span, Symbol};

/// The definition of that name. Without one: `main`; else the one procedure that no other
/// calls; else, if all are called, the first.
///
/// Fails if the entry needs a definition that is malformed.
pub fn choose_entry(program: &Program, name: Option<&str>) -> Result<GlobalId> {
    let found = named(program, name.unwrap_or("main")).or_else(|| transformer(program, name?));
    let entry = match (found, name) {
        (Some(entry), _) => entry,
        (None, Some(name)) => return Err(no_such_entry(program, name)),
        // What a malformed definition calls is not known, so any guess could be wrong.
        (None, None) => match program.faults.first() {
            Some((_, fault)) => return Err(Box::new(fault.clone())),
            None => evident(program)?,
        },
    };
    needed_fault(program, entry).map_or(Ok(entry), |fault| Err(Box::new(fault.clone())))
}

fn user_definitions(program: &Program) -> impl Iterator<Item = (GlobalId, &Form)> {
    let definitions = program.forms.iter().filter_map(|form| Some((form.defines?, form)));
    definitions.filter(|&(global, _)| program[global].origin == Origin::User)
}

fn named(program: &Program, name: &str) -> Option<GlobalId> {
    let broken = program.faults.iter().map(|&(global, _)| global);
    let mut all = user_definitions(program).map(|(global, _)| global).chain(broken);
    let name = Symbol::new(name);
    all.find(|&global| program[global].name == name)
}

/// A `define-macro` is a code generator too, whose arguments are the operands of a use.
fn transformer(program: &Program, name: &str) -> Option<GlobalId> {
    let title = transformer_title(name);
    let broken = program.faults.iter().map(|&(global, _)| global);
    let all = program.forms.iter().filter_map(|form| form.defines).chain(broken);
    all.rev().find(|&global| program[global].name == title)
}

/// The procedures that the user wrote, in order. Declared operators are not among them.
fn procedures(program: &Program) -> Vec<GlobalId> {
    let mut seen = FxHashSet::default();
    user_definitions(program)
        .filter(|&(global, _)| program[global].role.is_none())
        .filter(|&(global, form)| is_written_procedure(program, form) && seen.insert(global))
        .map(|(global, _)| global)
        .collect()
}

fn is_written_procedure(program: &Program, form: &Form) -> bool {
    program.final_lambda(form.value).is_some()
}

fn evident(program: &Program) -> Result<GlobalId> {
    let (procedures, forms) = (procedures(program), forms_by_global(program));
    // A macro's transformer is a caller too. A variable's definition is one only if a procedure
    // uses the variable: `(define result (generate ...))` is a test call.
    let is_caller = |form: &&Form| form.span.is_known() && is_written_procedure(program, form);
    let mut pending: Vec<_> = program.forms.iter().filter(is_caller).collect();
    let mut called = FxHashSet::default();
    while let Some(form) = pending.pop() {
        for global in program.mentions(form.value) {
            if form.defines.is_some_and(|own| own != global) && called.insert(global) {
                pending.extend(forms.get(&global).into_iter().flatten().filter(|f| !is_caller(f)));
            }
        }
    }
    let roots: Vec<_> = procedures.iter().copied().filter(|g| !called.contains(g)).collect();
    match (&roots[..], procedures.first()) {
        (&[only], _) | (&[], Some(&only)) => Ok(only),
        ([], None) => Err(Diagnostic::error(Span::NONE, "the program defines no procedure")
            .help("define the generator as a procedure, such as `(define (main input) ...)`")),
        ([first, ..], _) => {
            let message =
                format!("several procedures could be the entry: {}", listed(program, &roots));
            let help = format!("choose one, as in `--entry {}`", program[*first].name);
            Err(Diagnostic::error(program[*first].span, message).help(help))
        }
    }
}

fn forms_by_global(program: &Program) -> FxHashMap<GlobalId, Vec<&Form>> {
    let mut forms = FxHashMap::<_, Vec<_>>::default();
    for (global, form) in user_definitions(program) {
        forms.entry(global).or_default().push(form);
    }
    forms
}

fn needed_fault(program: &Program, entry: GlobalId) -> Option<&Diagnostic> {
    if program.faults.is_empty() {
        return None;
    }
    let forms = forms_by_global(program);
    let (mut reached, mut pending) = (FxHashSet::from_iter([entry]), vec![entry]);
    while let Some(global) = pending.pop() {
        for form in forms.get(&global).into_iter().flatten() {
            pending.extend(program.mentions(form.value).into_iter().filter(|&g| reached.insert(g)));
        }
    }
    program.faults.iter().find(|(global, _)| reached.contains(global)).map(|(_, fault)| fault)
}

fn no_such_entry(program: &Program, name: &str) -> Box<Diagnostic> {
    let error = Diagnostic::error(Span::NONE, format!("the program does not define `{name}`"));
    let procedures = procedures(program);
    match closest(name, procedures.iter().map(|&global| program[global].name.as_str())) {
        Some(similar) => error.help(format!("did you mean `{similar}`?")),
        None if procedures.is_empty() => error,
        None => error.note(format!("it defines {}", listed(program, &procedures))),
    }
}

fn listed(program: &Program, globals: &[GlobalId]) -> String {
    const MOST: usize = 20;
    let names = globals.iter().take(MOST).map(|&global| format!("`{}`", program[global].name));
    let names = names.collect::<Vec<_>>().join(", ");
    match globals.len().saturating_sub(MOST) {
        0 => names,
        more => format!("{names} and {more} more"),
    }
}
