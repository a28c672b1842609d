//! Claims about every output of a generator: proved on its grammar, refuted by an input.
//!
//! Each claim (`docs/proving.md`) lists its *suspects*: the parts of a grammar that stand in the
//! way of a proof. With none it is proved. The same code judges one real output, as a grammar with
//! one member.
//!
//! | `src/claims/` | Job |
//! |---|---|
//! | `paths` | Visits each rule in each state by its smallest context, which gives a suspect its example |
//! | `name` | The symbols that can stand in one place of a grammar |
//! | `never` | Tells heads, elements and quoted data apart |
//! | `syntax` | Reads members as Scheme: calls, bindings and tail positions. A grammar has no scopes, so a real output is first given distinct names |
//! | `control` | The three claims about control, from what `syntax` found |
//! | `witness` | Runs the generator on input with blanks, through `standard/concolic.rs`; solves comparisons; confirms; shrinks. For `--witnessed` it also mutates inputs, guided by the alternatives that their outputs use |
//! | `text` | The same search, for the claims about text |
//! | `builders` | Finds the place that builds one part of a real output |
//! | `summary` | Joins what `syntax` found with the grammar's attributes |

mod builders;
mod control;
mod name;
mod never;
mod paths;
mod summary;
pub mod syntax;
#[cfg(test)]
pub mod tests;
mod text;
mod witness;

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

pub use builders::builders;
pub use name::Name;
use rustc_hash::FxHashSet;
pub use summary::{ProcedureSummary, Summary, summarize};
use syntax::Syntax;
pub use text::search_text;
pub use witness::{Goal, Target, search, search_widely};

use crate::builtins::library;
use crate::diagnostic::{Diagnostic, Result};
use crate::grammar::{self, Grammar, Matcher, Notation};
use crate::syntax::{Datum, FileId, Span, Symbol, read_all};

#[derive(Clone)]
pub enum Claim {
    Never(Symbol),
    Within(Rc<Specification>),
    /// The control claims have the operators that the program declares.
    FirstOrder(Operators),
    TailCalls(Operators),
    NoRecursion,
}

pub type Operators = Rc<FxHashSet<Symbol>>;

pub struct Specification {
    pub name: String,
    pub grammar: Grammar,
    pub notation: OnceCell<Notation>,
}

impl Specification {
    pub fn notation(&self) -> &Notation {
        self.notation.get_or_init(|| grammar::present(&self.grammar))
    }
}

/// Something in a grammar that stands in the way of a proof.
#[derive(Clone)]
pub struct Suspect {
    pub reason: String,
    pub places: Vec<Span>,
    /// A small member of the grammar that has it.
    pub example: Option<Datum>,
    /// Whether an output that has it breaks the claim, rather than leaving it in doubt.
    pub is_breach: bool,
}

pub enum Verdict {
    Proved,
    /// A grammar on its own has no input.
    Refuted {
        input: Option<Vec<Datum>>,
        output: Datum,
    },
    Unknown,
}

pub struct Judgement {
    pub verdict: Verdict,
    /// Each place and reason once.
    pub suspects: Vec<Suspect>,
    /// Whether the suspects are in one of the later grammars that [`Claim::judge`] was given.
    pub is_of_later: bool,
}

#[derive(Clone, Copy)]
pub struct Budget {
    pub effort: u64,
    pub witness_steps: u64,
}

/// How many members of a grammar are tried, if none that was built to break a claim does.
const SAMPLES: usize = 500;

impl Claim {
    /// The first grammar holds the outputs of the target, if there is one. Any others hold what
    /// those may be made into, and the claim must be true of them too.
    pub fn judge(
        &self,
        grammars: &[&Grammar],
        target: Option<&Target>,
        budget: Budget,
    ) -> Result<Judgement> {
        let (mut found, mut may_be_broken, mut is_of_later) = (Vec::new(), false, false);
        for (index, grammar) in grammars.iter().enumerate() {
            found = self.suspects(grammar, budget.effort)?;
            // A doubt about a name in a grammar need not be one in each of its members.
            may_be_broken = index == 0
                && (!matches!(self, Self::Never(_))
                    || found.iter().any(|suspect| suspect.is_breach));
            is_of_later = index > 0;
            found.iter_mut().for_each(|suspect| suspect.is_breach &= !is_of_later);
            if !found.is_empty() {
                break;
            }
        }
        let verdict = match target {
            _ if found.is_empty() => Verdict::Proved,
            _ if !may_be_broken => Verdict::Unknown,
            Some(target) => witness::search(target, &mut self.goal(), budget.witness_steps).map_or(
                Verdict::Unknown,
                |found| Verdict::Refuted { input: Some(found.input), output: found.output },
            ),
            None => self
                .example(grammars[0], &found)
                .map_or(Verdict::Unknown, |output| Verdict::Refuted { input: None, output }),
        };
        let mut seen = FxHashSet::default();
        found.sort_by_key(|suspect| (!suspect.is_breach, suspect.places.is_empty()));
        found.retain(|suspect| seen.insert((suspect.reason.clone(), suspect.places.clone())));
        Ok(Judgement { verdict, suspects: found, is_of_later })
    }

    /// What stands in the way of a proof. If nothing does, the claim holds of every member.
    pub fn suspects(&self, grammar: &Grammar, effort: u64) -> Result<Vec<Suspect>> {
        let filler = || self.fillers().remove(0);
        let is_operator = |declared: &Operators, name: Symbol| {
            declared.contains(&name) || library::is_built_in(name.as_str())
        };
        Ok(match self {
            &Self::Never(name) => never::suspects(grammar, name),
            Self::FirstOrder(declared) => control::first_order(
                &Syntax::of(grammar),
                &|name| is_operator(declared, name),
                &filler(),
            ),
            Self::TailCalls(declared) => control::tail_calls(
                &Syntax::of(grammar),
                &|name| is_operator(declared, name),
                &filler(),
            ),
            Self::NoRecursion => control::no_recursion(&Syntax::of(grammar), &filler()),
            Self::Within(specification) => {
                let outside = grammar::counterexample(grammar, &specification.grammar, effort)
                    .map_err(|_| {
                        Diagnostic::limit(Span::NONE, "inclusion was not decided", "--max-effort")
                    })?;
                let reason =
                    format!("this can build something that is not in `{}`", specification.name);
                let suspect = |outside: grammar::Counterexample| Suspect {
                    reason,
                    places: outside.places,
                    example: Some(outside.datum),
                    is_breach: true,
                };
                outside.map(suspect).into_iter().collect()
            }
        })
    }

    fn goal(&self) -> Goal<'_> {
        let mut is_broken = self.test();
        Goal::new(Box::new(move |_, output| is_broken(output)), self.fillers())
    }

    /// Tells whether one output breaks the claim.
    fn test(&self) -> Box<dyn FnMut(&Datum) -> bool + '_> {
        if let Self::Within(specification) = self {
            let mut matcher = Matcher::new(specification.notation());
            return Box::new(move |output| matcher.check(output).is_err());
        }
        Box::new(|output| {
            let grammar = match self {
                Self::Never(_) => Grammar::of_datum(output),
                _ => Grammar::of_datum(&syntax::with_distinct_names(output)),
            };
            let suspects = self.suspects(&grammar, 0).unwrap_or_default();
            suspects.iter().any(|suspect| suspect.is_breach)
        })
    }

    /// A member of a grammar that breaks the claim. Inclusion is exact, so its own needs no test.
    fn example(&self, grammar: &Grammar, suspects: &[Suspect]) -> Option<Datum> {
        let mut built = suspects.iter().filter_map(|suspect| suspect.example.clone());
        if let Self::Within(_) = self {
            return built.next();
        }
        let mut is_broken = self.test();
        built.chain(grammar::samples(grammar, 0).take(SAMPLES)).find(|member| is_broken(member))
    }

    /// Input that may break the claim, if it is copied to the output.
    fn fillers(&self) -> Vec<Datum> {
        let text = match self {
            &Self::Never(name) => {
                let name = Datum::symbol(name, Span::NONE);
                return vec![Datum::list(vec![name.clone()], Span::NONE), name];
            }
            Self::Within(_) => "0 (a) \"\" #t () 0.5 #\\a lambda",
            Self::FirstOrder(_) => "(lambda () 0) lambda car",
            Self::TailCalls(_) => "(not (f))",
            Self::NoRecursion => "(let f () (f))",
        };
        read_all(text, FileId::NONE).unwrap_or_default()
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Never(name) => write!(out, "never {name}"),
            Self::Within(specification) => write!(out, "within {}", specification.name),
            Self::FirstOrder(_) => write!(out, "first-order"),
            Self::TailCalls(_) => write!(out, "tail-calls"),
            Self::NoRecursion => write!(out, "no-recursion"),
        }
    }
}
