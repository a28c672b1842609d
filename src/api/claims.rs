//! Claims about every output, and their verdicts.

use std::rc::Rc;

use super::datum::wrapped;
use super::{Datum, Diagnostic, Dialect, Grammar};
use crate::claims::{self, Specification};
use crate::driver::{self, Proof, Subject};
use crate::syntax::{Sources, Symbol};

/// Something to prove of every output. The manual's page on proving defines each.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Claim {
    /// No list is headed by this name, outside quoted data.
    Never(String),
    /// Every output is in this grammar.
    Within(Grammar),
    /// No procedure is used as a value.
    FirstOrder,
    /// Every call is in tail position, other than those of primitives.
    TailCalls,
    /// No procedure can call itself.
    NoRecursion,
}

/// The answer to a [`Claim`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It holds for every input.
    Proved,
    /// A real run breaks it.
    #[non_exhaustive]
    Refuted {
        /// The arguments, as [`Generator::run`](super::Generator::run) takes them.
        input: Vec<String>,
        /// What that run returns.
        output: String,
    },
    /// The grammar leaves it in doubt, and no input was found that breaks it; or it depends on
    /// code that absint could not run.
    Unknown,
}

/// A verdict, with all that stands behind it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judgement {
    /// The answer.
    pub verdict: Verdict,
    /// If the claim is refuted, the run that breaks it.
    pub witness: Option<Witness>,
    /// If it is unknown, a member of the grammar that shows the doubt. No run need return it.
    pub possible: Option<Datum>,
    /// What stands in the way of a proof, where that is built, and why.
    pub explanations: Vec<Diagnostic>,
    /// What the verdict rests on.
    pub conditions: Conditions,
}

/// A real run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Witness {
    /// The arguments, as [`Generator::call`](super::Generator::call) takes them.
    pub input: Vec<Datum>,
    /// What it returns.
    pub output: Datum,
}

/// What a verdict rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conditions {
    /// The Scheme that the program is taken to be in, unless it names none.
    pub dialect: Option<Dialect>,
    /// The parameters that [`Program::given`](super::Program::given) restricts.
    pub given: Vec<String>,
    /// Whether [`Program::trust_skipped`](super::Program::trust_skipped) was asked for.
    pub trusts_skipped: bool,
    /// Any form that absint could not run is among them.
    pub warnings: Vec<Diagnostic>,
}

impl Claim {
    pub(super) fn about(&self, subject: &Subject) -> claims::Claim {
        match self {
            Self::Never(name) => claims::Claim::Never(Symbol::new(name)),
            Self::Within(own) => {
                let (name, grammar, notation) =
                    ("the grammar".into(), own.rules.clone(), own.notation.clone().into());
                claims::Claim::Within(Rc::new(Specification { name, grammar, notation }))
            }
            Self::FirstOrder => claims::Claim::FirstOrder(subject.operators()),
            Self::TailCalls => claims::Claim::TailCalls(subject.operators()),
            Self::NoRecursion => claims::Claim::NoRecursion,
        }
    }
}

impl Judgement {
    pub(super) fn new(proof: Proof, conditions: &driver::Conditions, sources: &Sources) -> Self {
        let (verdict, witness) = match proof.verdict {
            claims::Verdict::Proved => (Verdict::Proved, None),
            claims::Verdict::Refuted { input, output } => {
                let (input, output) = (wrapped(&input.unwrap_or_default()), Datum(output));
                let texts = input.iter().map(Datum::to_string).collect();
                let verdict = Verdict::Refuted { input: texts, output: output.pretty() };
                (verdict, Some(Witness { input, output }))
            }
            claims::Verdict::Unknown => (Verdict::Unknown, None),
        };
        Self {
            verdict,
            witness,
            possible: proof.example.map(Datum),
            explanations: proof
                .explanations
                .iter()
                .map(|own| Diagnostic::note(own, sources))
                .collect(),
            conditions: Conditions::new(conditions, sources),
        }
    }
}

impl Conditions {
    pub(super) fn new(own: &driver::Conditions, sources: &Sources) -> Self {
        Self {
            dialect: Dialect::ALL.into_iter().find(|named| Some(named.for_driver()) == own.dialect),
            given: own.given.iter().map(|(name, _)| name.to_string()).collect(),
            trusts_skipped: own.trusts_skipped,
            warnings: Diagnostic::all(&own.warnings, sources),
        }
    }
}
