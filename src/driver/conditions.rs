//! What a verdict rests on, and what keeps absint from giving one.

use rustc_hash::FxHashSet;

use super::{WITNESS_STEPS, Workspace};
use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Doubt};
use crate::expand;
use crate::semantics::Code;
use crate::standard::{Options, Runner, Silent};
use crate::syntax::{Atom, FileId, Lexer, Mode, Span, Symbol, Token};

/// The conditions under which the verdicts of one command hold.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    /// A grammar has none.
    pub dialect: Option<Dialect>,
    /// Each parameter that is restricted, with the name of its grammar.
    pub given: Vec<(Symbol, String)>,
    pub trusts_skipped: bool,
    pub warnings: Vec<Diagnostic>,
}

impl Workspace<'_> {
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
    /// fails, but it takes a run to say why. One that is too long for this has been analysed.
    pub(super) fn try_loading(&self, code: &Code) {
        let max_steps = self.limits.run.max_steps.or(Some(WITNESS_STEPS));
        let options = Options { max_steps, ..self.limits.run };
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
