//! What a verdict rests on, and what keeps absint from giving one.

use rustc_hash::FxHashSet;

use super::{Subject, WITNESS_STEPS, Workspace};
use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Doubt};
use crate::expand;
use crate::ir::{GlobalId, Program};
use crate::semantics::Code;
use crate::standard::{Runner, Silent};
use crate::syntax::{Atom, FileId, Lexer, Mode, Span, Symbol, Token};

/// The conditions under which the verdicts of one command hold.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    /// A grammar has none.
    pub dialect: Option<Dialect>,
    /// A grammar has none.
    pub entry: Option<Entry>,
    /// Each parameter that is restricted, with the name of its grammar.
    pub given: Vec<(Symbol, String)>,
    pub trusts_skipped: bool,
    /// What the claims assume of their own.
    pub assumed: Vec<&'static str>,
    pub warnings: Vec<Diagnostic>,
}

/// The procedure that a question is about, as the user wrote it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: Symbol,
    /// Where it is defined.
    pub span: Span,
    /// As far as its definition shows them, without the rest parameter.
    pub parameters: Vec<Symbol>,
    pub rest: Option<Symbol>,
    /// For a source program, the level of each argument.
    pub levels: Option<Vec<u32>>,
}

impl Entry {
    pub(super) fn new(program: &Program, entry: GlobalId, levels: Option<&[u32]>) -> Self {
        let lambda = program.lambda_of(entry).map(|lambda| &program[lambda]);
        let parameters = lambda.iter().flat_map(|lambda| &lambda.parameters);
        Self {
            name: program[entry].name,
            span: program[entry].span,
            parameters: parameters.map(|&variable| program[variable].name).collect(),
            rest: lambda.and_then(|lambda| lambda.rest).map(|variable| program[variable].name),
            levels: levels.map(<[u32]>::to_vec),
        }
    }

    /// The parameter that takes the argument at this index.
    pub fn parameter(&self, index: usize) -> Option<Symbol> {
        self.parameters.get(index).copied().or(self.rest)
    }

    /// The same among the generator's inputs, which for a source are its static arguments.
    pub fn input(&self, index: usize) -> Option<Symbol> {
        let Some(levels) = &self.levels else { return self.parameter(index) };
        self.parameter((0..levels.len()).filter(|&own| levels[own] == 0).nth(index)?)
    }
}

impl Workspace<'_> {
    /// What any answer about the subject rests on, with the warnings that have been given so far.
    pub fn conditions(&self, subject: &Subject) -> Conditions {
        let Some(generator) = subject.generator() else { return self.general_conditions() };
        Conditions {
            dialect: Some(generator.dialect),
            entry: Some(generator.written_entry.clone()),
            given: generator.given_names.clone(),
            ..self.general_conditions()
        }
    }

    /// Those that do not depend on a program.
    pub(super) fn general_conditions(&self) -> Conditions {
        Conditions {
            trusts_skipped: self.trusts_skipped,
            assumed: self.assumed.borrow().clone(),
            warnings: self.warnings(),
            ..Conditions::default()
        }
    }

    /// Adds a sentence to the conditions of the answer.
    pub(super) fn assume(&self, assumption: &'static str) {
        let mut assumed = self.assumed.borrow_mut();
        if !assumed.contains(&assumption) {
            assumed.push(assumption);
        }
    }

    /// Reports each warning, and keeps it for the verdicts. A repeated one only adds its doubt.
    pub fn warn(&self, warnings: &[Diagnostic]) {
        let mut kept = self.warnings.borrow_mut();
        for warning in warnings {
            let cause = (warning.labels.first().map(|label| label.0), warning.message.clone());
            let earlier = kept.entry(cause).or_insert_with(|| {
                self.outside.warn(warning, &self.sources);
                warning.clone()
            });
            earlier.doubt = earlier.doubt.max(warning.doubt);
        }
    }

    /// All that has been warned of so far, by place.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.warnings.borrow().values().cloned().collect()
    }

    /// The warnings that cast at least this much doubt, unless the user has set them aside.
    pub(super) fn doubts(&self, least: Doubt) -> Vec<Diagnostic> {
        let mut warnings = self.warnings();
        warnings.retain(|warning| !self.trusts_skipped && warning.doubt >= least);
        let advise = |warning: Diagnostic| {
            let (fact, help) = match warning.doubt {
                Doubt::Program => (
                    "absint could not run this form, which may have defined or changed anything",
                    "`--trust-skipped` takes it that the form changes nothing",
                ),
                _ => (
                    "the program's own Scheme may go on from here",
                    "`--trust-skipped` takes it that a run which gets here fails",
                ),
            };
            *Box::new(Diagnostic { notes: Vec::new(), ..warning }).note(fact).help(help)
        };
        warnings.into_iter().map(advise).collect()
    }

    /// Warns of the top-level forms that may fail only in absint. The analysis sees that a form
    /// fails, but it takes a run to say why. If loading runs out of steps, the analysis's own
    /// warnings are all that there is.
    pub(super) fn try_loading(&self, code: &Code) {
        let options = self.limits.run.or_steps(WITNESS_STEPS);
        let mut failures = Runner::new(code, options, &mut Silent).load().unwrap_or_default();
        failures.retain(|failure| failure.doubt != Doubt::None);
        self.warn(&failures);
    }

    /// Warns that a claim about this name may hold only because the name is misspelt.
    pub(super) fn check_spelling(&self, name: Symbol, folds_case: bool) {
        let mut known: FxHashSet<_> = expand::built_in_names().map(Symbol::new).collect();
        for file in (0..).map_while(|index: usize| self.sources.get(index.into())) {
            let tokens = Lexer::new(&file.text, FileId::NONE, Mode::Data).map_while(Result::ok);
            for (_, token, _) in tokens {
                let word = match &token {
                    Token::Atom(Atom::Symbol(word)) | Token::Prefix(word) => word.as_str(),
                    Token::Atom(Atom::String(text)) => text,
                    _ => continue,
                };
                known.insert(Symbol::new(&if folds_case {
                    word.to_lowercase()
                } else {
                    word.into()
                }));
            }
        }
        if known.contains(&name) {
            return;
        }
        let message = format!("`{name}` occurs nowhere in the program or the library");
        let nearest = expand::closest(name.as_str(), known.iter().map(|name| name.as_str()));
        let advise =
            |warning: Box<Diagnostic>, other| warning.help(format!("did you mean `{other}`?"));
        self.warn(&[*nearest.into_iter().fold(Diagnostic::warning(Span::NONE, message), advise)]);
    }
}
