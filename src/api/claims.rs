//! Claims about every output, and their verdicts.

use std::rc::Rc;
use std::sync::Arc;

use super::datum::wrapped;
use super::{Datum, Diagnostic, Dialect, Grammar, Growth, Syntax};
use crate::claims::{self, Specification};
use crate::diagnostic::Result;
use crate::driver::{self, Proof, Subject, Workspace};
use crate::syntax::{Sources, Symbol};
use crate::{scope, text};

/// Something to prove of every output. Each is the flag of `absint prove` that has its name.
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
    /// No residual of this source program walks its static input, as an interpreter does its program.
    Compiled,
    /// Every generated name is bound where it is used.
    Closed,
    /// Every call of a generated procedure has the right number of operands.
    Arity,
    /// No binder of the generator's captures a name from the input, nor the reverse.
    Hygienic,
    /// The same with `--assume-fresh`: the input is taken to spell no name that the generator makes up.
    HygienicIfFresh,
    /// The generator returns or fails on every input.
    Terminates,
    /// The output's size grows no faster than this with the input's. It is never refuted.
    Growth(Growth),
    /// No [text](super::Generator::text) contains this.
    NeverText(String),
    /// Each text as a whole matches this regular expression, in the `regex` crate's syntax.
    Matches(String),
    /// The brackets of each text balance, outside quoted text and comments.
    Balanced(Syntax),
    /// Input never changes the lexical structure of a text.
    Escaped(Syntax),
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
    /// What it returns. For a claim about text it is that text, and for a run that never ends it is
    /// [opaque](super::DatumKind::Opaque).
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
    /// What the claim assumes of its own, as sentences.
    pub assumed: Vec<String>,
    /// Any form that absint could not run is among them.
    pub warnings: Vec<Diagnostic>,
}

impl Claim {
    /// `steps` is for each search for an input.
    pub(super) fn judge(
        &self,
        subject: &Arc<Subject>,
        workspace: &mut Workspace,
        steps: u64,
    ) -> Result<Proof> {
        let effort = workspace.limits.effort;
        let on_grammar = |workspace: &mut Workspace, claim| {
            let grammar = workspace.grammar(subject)?;
            Ok(workspace.prove(subject, &grammar, &[claim], steps)?.remove(0))
        };
        let on_text = |workspace: &mut Workspace, claim| {
            let texts = workspace.texts_of(subject.clone())?;
            Ok(workspace.prove_text(&texts, &[claim], steps)?.remove(0))
        };
        let on_scope = |workspace: &mut Workspace, claim| {
            let grammar = workspace.grammar(subject)?;
            Ok(workspace.prove_scope(subject, &grammar, &[claim], steps)?.remove(0))
        };
        match self {
            Self::Never(name) => on_grammar(workspace, claims::Claim::Never(Symbol::new(name))),
            Self::Within(own) => {
                let (name, grammar, notation) =
                    ("the grammar".into(), own.rules.clone(), own.notation.clone().into());
                let specification = Rc::new(Specification { name, grammar, notation });
                on_grammar(workspace, claims::Claim::Within(specification))
            }
            Self::FirstOrder => {
                on_grammar(workspace, claims::Claim::FirstOrder(subject.operators()))
            }
            Self::TailCalls => on_grammar(workspace, claims::Claim::TailCalls(subject.operators())),
            Self::NoRecursion => on_grammar(workspace, claims::Claim::NoRecursion),
            Self::Compiled => workspace.prove_compiled(subject),
            Self::Closed => on_scope(workspace, scope::Claim::Closed),
            Self::Arity => on_scope(workspace, scope::Claim::Arity),
            Self::Hygienic | Self::HygienicIfFresh => {
                let assumes_fresh = matches!(self, Self::HygienicIfFresh);
                on_scope(workspace, scope::Claim::Hygienic { assumes_fresh })
            }
            Self::Terminates => workspace.prove_termination(subject, steps),
            Self::Growth(class) => workspace.prove_growth(subject, class.for_driver(), steps),
            Self::NeverText(part) => on_text(workspace, text::Claim::never(part, effort)?),
            Self::Matches(pattern) => on_text(workspace, text::Claim::matches(pattern, effort)?),
            Self::Balanced(syntax) => {
                on_text(workspace, text::Claim::Balanced(syntax.for_driver()))
            }
            Self::Escaped(syntax) => on_text(workspace, text::Claim::Escaped(syntax.for_driver())),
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
            explanations: Diagnostic::notes(&proof.explanations, sources),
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
            assumed: own.assumed.iter().map(|&sentence| sentence.into()).collect(),
            warnings: Diagnostic::all(&own.warnings, sources),
        }
    }
}
