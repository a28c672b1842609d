//! What a question is about: a generator that is ready to run or to analyse, or a grammar.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::OnceLock;

use super::Entry;
use crate::analysis::Analysis;
use crate::builtins::dialect::Dialect;
use crate::claims::Operators;
use crate::cogen::Chain;
use crate::diagnostic::{Diagnostic, Result};
use crate::grammar::Grammar;
use crate::ir::{GlobalId, Program};
use crate::semantics::Code;
use crate::similix::{self, Extension};
use crate::syntax::{Datum, FileId, Span, Symbol};
use crate::tidying::Tidying;

#[allow(clippy::large_enum_variant, reason = "a command has one or two")]
pub enum Subject {
    Generator(Generator),
    /// A `.bnf` file.
    Grammar(Grammar),
}

/// A program with its entry, ready for either interpretation.
pub struct Generator {
    pub file: FileId,
    pub program: Program,
    pub code: Code,
    pub entry: GlobalId,
    /// The same, or the source's if this is its generating extension.
    pub written_entry: Entry,
    /// The names of the entry's parameters, as far as its definition shows them.
    pub parameters: Vec<Symbol>,
    /// How many of them a call must supply.
    pub required: usize,
    /// For each of them, the grammar of its input, unless that is any datum.
    pub given: Vec<Option<Grammar>>,
    /// The parameters that the user has restricted, each with the name of its grammar.
    pub given_names: Vec<(Symbol, String)>,
    pub dialect: Dialect,
    /// Whether it was written for a Scheme that ignores case, as its inputs then are.
    pub folds_case: bool,
    /// If it was made from a source program: why each form that it leaves to the residual is left.
    pub reasons: BTreeMap<Span, Chain>,
    /// If it was made from a source program: the forms of the generating extension.
    pub extension: Option<Vec<Datum>>,
    /// Present if it is one of Similix's generating extensions.
    pub similix: Option<Extension>,
    /// Present if it ends by tidying a residual program.
    pub(super) tidying: Option<Tidying>,
    /// Its fixed point, once that has been asked for.
    pub(super) analysis: OnceLock<Result<Analysis>>,
}

impl Generator {
    /// Restricts a static input to a grammar.
    pub fn give(&mut self, parameter: &str, name: &str, grammar: Grammar) -> Result<()> {
        let wanted = if self.folds_case { parameter.to_lowercase() } else { parameter.into() };
        let Some(index) = self.parameters.iter().position(|name| name.as_str() == wanted) else {
            let names: Vec<_> = self.parameters.iter().map(|name| format!("`{name}`")).collect();
            let message = format!("the entry has no static parameter `{parameter}`");
            let note = if names.is_empty() {
                "it has none".into()
            } else {
                format!("it has {}", names.join(", "))
            };
            return Err(Diagnostic::error(self.place(), message).note(note));
        };
        self.given[index] = Some(grammar);
        self.analysis.take();
        self.given_names.retain(|given| given.0 != self.parameters[index]);
        self.given_names.push((self.parameters[index], name.into()));
        Ok(())
    }

    /// Where its entry is defined.
    pub fn place(&self) -> Span {
        self.code.globals[self.entry.index()].span
    }

    /// Binding times that might suit the entry, if it is a source program's, and what they say.
    pub fn suggested_times(&self) -> String {
        let names: Vec<_> =
            self.parameters[..self.required].iter().map(|name| format!("`{name}`")).collect();
        match &names[..] {
            [] => "`--bt ''` suits an entry with no parameters".into(),
            [only] => format!("`--bt d` makes {only} dynamic"),
            [first @ .., last] => format!(
                "`--bt {}d` makes {} static and {last} dynamic",
                "s,".repeat(first.len()),
                first.join(" and ")
            ),
        }
    }
}

impl Subject {
    pub fn generator(&self) -> Option<&Generator> {
        if let Self::Generator(generator) = self { Some(generator) } else { None }
    }

    /// The operators that the program declares.
    pub fn operators(&self) -> Operators {
        let globals = self.generator().into_iter().flat_map(|own| &own.code.globals);
        Rc::new(globals.filter(|global| global.role.is_some()).map(|global| global.name).collect())
    }

    /// Whether it has a [`Self::finished`] grammar beside its raw one.
    pub fn is_similix(&self) -> bool {
        self.generator().is_some_and(|generator| generator.similix.is_some())
    }

    /// The grammar of the programs that Similix would finish these raw ones into.
    pub fn finished(&self, raw: &Grammar) -> Option<Grammar> {
        Some(similix::finished(raw, self.generator()?.similix.as_ref()?))
    }
}

/// What to take from a program.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub entry: Option<String>,
    /// If given, the program is a source, and its generating extension is meant.
    /// Each parameter has a level: 0 is static, and the others are supplied one after another.
    pub levels: Option<Vec<u32>>,
}

impl Selection {
    /// How many arguments a source program is specialized to.
    pub fn static_count(&self) -> usize {
        self.levels.iter().flatten().filter(|&&level| level == 0).count()
    }

    /// All of a source program's arguments: these static ones, and `None` for each other.
    pub fn arguments(&self, statics: Vec<Datum>) -> Vec<Option<Datum>> {
        let mut statics = statics.into_iter();
        let levels = self.levels.iter().flatten();
        levels.map(|&level| if level == 0 { statics.next() } else { None }).collect()
    }
}
