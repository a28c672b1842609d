//! Choosing the procedure that a command starts from.

use rustc_hash::FxHashSet;

use super::advice::closest;
use super::expander::Expander;
use super::macros::Macro;
use super::scope::Binding;
use super::top_level::{Definition, Source};
use super::transformers::Style;
use crate::builtins::primitives::Primitive;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Definitions, ExpressionKind, Form, GlobalId, Origin, Program};
use crate::syntax::{Atom, Span, Symbol};

/// The definition of that name. Without one: `main`; else the one procedure that no other
/// calls; else, if all are called, the first.
///
/// Fails if the entry needs a definition that is malformed.
pub fn choose_entry(program: &Program, name: Option<&str>) -> Result<GlobalId> {
    let wanted = name.unwrap_or("main");
    let found = match program.entry {
        Some((own, entry)) if own.as_str() == wanted => Some(entry),
        _ => {
            named(program, wanted).filter(|own| name.is_some() || !program.auxiliary.contains(own))
        }
    };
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

impl Expander<'_> {
    /// Finds what the entry's name means. For a macro, gives the definition that stands for it.
    pub fn find_entry(&mut self) -> Result<Option<usize>> {
        for definition in self.definitions.iter().filter(|own| !own.in_library) {
            let is_imported = self.modules[definition.scope.module].is_imported;
            self.program.auxiliary.extend(definition.global.filter(|_| is_imported));
            self.program
                .auxiliary
                .extend(definition.mentions().iter().filter(|_| definition.is_for_macro));
        }
        let name = self.host.entry().unwrap_or(Symbol::new("main"));
        let (global, index) = match self.entry_binding(name)? {
            Some(Binding::Global(global)) if self.program[global].origin == Origin::User => {
                (global, None)
            }
            Some(Binding::Macro(index)) if self.host.entry().is_some() => {
                let (global, index) = self.macro_entry(name, index)?;
                (global, Some(index))
            }
            _ => return Ok(None),
        };
        self.program.entry = Some((name, global));
        Ok(index)
    }

    /// The program's own meaning of the name, or else a module's, even if that is private. Modules
    /// that are only imported come last, and have no say in the default.
    fn entry_binding(&mut self, name: Symbol) -> Result<Option<Binding>> {
        let slot = self.names.top_level.get(&(self.context.scope.module, self.key(name)));
        if let Some(binding) = slot.and_then(|slot| slot.latest()) {
            return Ok(Some(binding));
        }
        let mut found = Vec::new();
        for module in
            self.modules.all().iter().filter(|own| !own.is_imported || self.host.entry().is_some())
        {
            let exported = module.exports.iter().find(|own| own.0 == name).and_then(|own| own.1);
            let defined =
                module.definitions.iter().rfind(|own| own.0 == self.key(name)).map(|own| own.1);
            let rank = (module.is_imported, exported.is_none());
            found.extend(exported.or(defined).map(|binding| (rank, binding, &module.title)));
        }
        found.sort_by_key(|own| own.0);
        let Some(&(rank, binding, first)) = found.first() else { return Ok(None) };
        match found.iter().find(|own| own.0 == rank && own.1 != binding) {
            Some((_, _, other)) => {
                let error = Diagnostic::error(
                    Span::NONE,
                    format!("both {first} and {other} define `{name}`"),
                );
                Err(error.help("import the one that you mean, in the program's own file"))
            }
            None => Ok(Some(binding)),
        }
    }

    /// A macro is a generator too. Its arguments are the operands of a use, and its result is one
    /// step of expansion.
    fn macro_entry(&mut self, name: Symbol, index: usize) -> Result<(GlobalId, usize)> {
        let title = Symbol::new(&format!("macro {name}"));
        let (transformer, style, span) = match &*self.macros[index].clone() {
            Macro::Broken(error) => return Err(error.clone()),
            Macro::Rules(rules) => {
                let span = rules.span();
                let value = self.rules_procedure(rules, span)?;
                self.christen(value, title);
                (value, Style::Syntax, span)
            }
            &Macro::Procedure(transformer) => {
                let span = self.program[transformer.global].span;
                if transformer.is_hygienic || self.value(transformer.index)?.is_none() {
                    self.instantiate(transformer.index, span)?;
                }
                if !transformer.is_hygienic {
                    return Ok((transformer.global, transformer.index));
                }
                let value = self.emit(ExpressionKind::Global(transformer.global), span);
                (value, self.style(transformer, span)?, span)
            }
        };
        let operands = self.temporary("operands", span);
        let parts = [self.atom(Atom::Symbol(name), span), self.local(operands, span)];
        let form = self.primitive(Primitive::Cons, parts, span);
        let body = self.call_library(style.driver(), [transformer, form], span)?;
        let value = self.procedure(Vec::new(), Some(operands), body, span);
        let global = self.global(name, span, Origin::User);
        Ok((
            global,
            self.add_definition(Definition::new(Some(global), Source::Expanded(value), span)),
        ))
    }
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

/// The entry of a program that has no `main`.
fn evident(program: &Program) -> Result<GlobalId> {
    let (mut procedures, definitions) = (procedures(program), Definitions::new(program));
    if procedures.iter().any(|own| !program.auxiliary.contains(own)) {
        procedures.retain(|own| !program.auxiliary.contains(own));
    }
    // A variable's definition is a caller only if a procedure uses the variable:
    // `(define result (generate ...))` is a test call.
    let is_caller = |form: &&Form| form.span.is_known() && is_written_procedure(program, form);
    let callers = program.forms.iter().filter(is_caller);
    let mut pending: Vec<_> =
        callers.filter_map(|form| Some((form.defines?, form.value))).collect();
    let mut called = FxHashSet::default();
    while let Some((caller, value)) = pending.pop() {
        for global in program.mentions(value) {
            if caller != global && called.insert(global) {
                pending.extend(definitions.of(global).iter().map(|&value| (global, value)));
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

/// The error of a malformed definition that the entry can reach.
fn needed_fault(program: &Program, entry: GlobalId) -> Option<&Diagnostic> {
    if program.faults.is_empty() {
        return None;
    }
    let definitions = Definitions::new(program);
    let mut reached = definitions.reached(definitions.of(entry), |_| true);
    reached.insert(entry);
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
