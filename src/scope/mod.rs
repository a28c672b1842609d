//! Whether the names in an output are bound, capture nothing, and are called rightly.
//!
//! `README.md`, beside this file, gives the argument for each proof.
//!
//! | Part | Job |
//! |---|---|
//! | [`output`] | Judges one real output |
//! | [`witness`] | Searches for an input whose output is judged wrong |
//! | [`closed`], [`tracking`] | Proves that names are bound, by following each from where it is made |
//! | [`extension`] | The same for a generating extension, by how it uses the staging library |
//! | [`spelling`] | Proves hygiene and arity, by which names of the grammar can be spelled alike |

mod closed;
mod extension;
mod output;
mod spelling;
#[cfg(test)]
mod tests;
mod tracking;
mod witness;

use std::cell::OnceCell;
use std::fmt;

pub use output::{Breach, Fault};
use rustc_hash::FxHashSet;
pub use witness::Refutation;

use self::tracking::{Findings, Tracked};
use crate::analysis::{Observations, Solution};
use crate::builtins::library;
use crate::claims::Target;
use crate::claims::syntax::{Syntax, is_keyword, is_lambda, is_other_syntax};
use crate::diagnostic::Diagnostic;
use crate::effort;
use crate::grammar::Grammar;
use crate::ir::Program;
use crate::semantics::Code;
use crate::standard::{Options, Runner, Silent};
use crate::syntax::{Datum, Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Closed,
    Arity,
    Hygienic {
        /// Whether the input is taken to spell no name that the generator makes up.
        assumes_fresh: bool,
    },
}

/// A generator with a solution that has been verified, and what is read off that.
#[derive(Clone, Copy)]
pub struct Solved<'a> {
    pub program: &'a Program,
    pub code: &'a Code,
    pub target: &'a Target<'a>,
    pub solution: &'a Solution,
    pub observations: &'a Observations,
    pub grammar: &'a Grammar,
    /// Its forms, if `cogen` wrote it.
    pub extension: Option<&'a [Datum]>,
}

/// The claims about one generator, and what they share.
pub struct Inquiry<'a> {
    solved: Solved<'a>,
    /// What each proof may spend.
    effort: u64,
    /// The symbols that the program spells.
    literals: FxHashSet<Symbol>,
    syntax: OnceCell<Syntax<'a>>,
    made: OnceCell<Findings>,
    made_in_loading: OnceCell<bool>,
}

/// Loading that takes more steps than this is taken to make names.
const STEPS_TO_LOAD: u64 = 10_000_000;

impl<'a> Inquiry<'a> {
    pub fn new(solved: Solved<'a>, effort: u64) -> Self {
        let parts = solved.code.constants.iter().flat_map(Datum::parts);
        let literals = parts.filter_map(Datum::as_symbol).collect();
        let (syntax, made, made_in_loading) = Default::default();
        Self { solved, effort, literals, syntax, made, made_in_loading }
    }

    /// What stands in the way of a proof. With nothing, the claim is proved.
    pub fn obstacles(&self, claim: Claim) -> Vec<Diagnostic> {
        let attempt = || match (claim, self.solved.extension) {
            (Claim::Closed, Some(forms)) => extension::obstacles(&self.solved, forms),
            (Claim::Closed, None) => self.unbound_names(),
            (Claim::Arity, _) => self.miscalls(),
            (Claim::Hygienic { assumes_fresh }, _) => self.captures(assumes_fresh),
        };
        effort::bounded(self.effort.saturating_mul(2), attempt)
            .unwrap_or_else(|_| vec![obstacle(Span::NONE, TOO_LONG)])
    }

    fn track(&self, tracked: Tracked) -> Findings {
        effort::bounded(self.effort, || tracking::track(&self.solved, tracked)).unwrap_or_else(
            |_| Findings { obstacle: Some((Span::NONE, TOO_LONG)), ..Findings::default() },
        )
    }

    /// The grammar, read as Scheme.
    fn syntax(&self) -> &Syntax<'a> {
        self.syntax.get_or_init(|| Syntax::of(self.solved.grammar))
    }

    /// What becomes of the names that the entry makes.
    fn made(&self) -> &Findings {
        self.made.get_or_init(|| self.track(Tracked::Made))
    }

    /// Loading takes no input, so one run tells, unless what it does depends on the outside world.
    fn makes_names_in_loading(&self) -> bool {
        use crate::builtins::primitives::Primitive::{ConsoleRead, Elsewhere, FileText};
        use crate::semantics::Instruction::{Primitive, Unary};
        *self.made_in_loading.get_or_init(|| {
            let (code, mut console, mut is_loaded) = (self.solved.code, Silent, false);
            let options = Options { max_steps: Some(STEPS_TO_LOAD), ..self.solved.target.options };
            let trace = Runner::new(code, options, &mut console)
                .with_births(FxHashSet::default(), |runner| is_loaded = runner.load().is_ok());
            let looks_outside = code.instructions.iter().zip(&trace.counts).any(|(own, &count)| {
                let (Primitive { primitive, .. } | Unary { primitive, .. }) = own else {
                    return false;
                };
                count > 0 && matches!(primitive, ConsoleRead | Elsewhere | FileText)
            });
            let mut made = trace.births.into_iter().flat_map(|births| births.symbols);
            !is_loaded || looks_outside || made.next().is_some()
        })
    }
}

const TOO_LONG: &str = "the search for a proof took too long; `--max-effort` raises the limit";

fn obstacle(place: Span, message: impl Into<String>) -> Diagnostic {
    *Diagnostic::warning(place, message)
}

/// Whether a form with this head is read as a definition. Besides `define`, that is any word that
/// starts with `define-` and means nothing else, whose name may be followed by parameters.
fn is_definer(head: Symbol) -> bool {
    head.as_str() == "define" || head.as_str().starts_with("define-") && !is_other_syntax(head)
}

/// Whether it is the keyword of one of Scheme's binding forms.
fn is_binder(word: Symbol) -> bool {
    is_lambda(word)
        || word.as_str().starts_with("let") && is_keyword(word)
        || matches!(word.as_str(), "define" | "do")
}

/// Whether Scheme lacks this word, so that a form which it heads may be a macro that binds names.
fn is_foreign(word: Symbol) -> bool {
    !is_keyword(word) && !library::is_built_in(word.as_str())
}

impl fmt::Display for Claim {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Closed => "closed",
            Self::Arity => "arity",
            Self::Hygienic { .. } => "hygienic",
        })
    }
}
