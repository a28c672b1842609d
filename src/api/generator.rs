//! Running a program, and asking about all its outputs.

use std::fmt;
use std::rc::Rc;

use super::program::Files;
use super::{Error, Grammar};
use crate::claims::{self, Specification};
use crate::diagnostic::{self, Diagnostic};
use crate::driver::{Limits, Subject, WITNESS_STEPS, Workspace};
use crate::report;
use crate::syntax::{self, Datum, Sources, Span, Symbol};

/// A loaded program, ready for either interpretation.
///
/// ```
/// use absint::{Claim, Program, Verdict};
///
/// let generator = Program::new("(define (sum n) (if (zero? n) 'x `(+ 1 ,(sum (- n 1)))))").load()?;
/// assert_eq!(generator.grammar()?.to_string(), "<sum> ::= x\n        | (+ 1 <sum>)\n");
/// assert_eq!(generator.prove(&Claim::Never("*".into()))?, Verdict::Proved);
///
/// let Verdict::Refuted { input, .. } = generator.prove(&Claim::Never("+".into()))? else { panic!() };
/// assert_eq!(input, ["1"]);
/// # Ok::<(), absint::Error>(())
/// ```
pub struct Generator {
    pub(super) subject: Subject,
    pub(super) sources: Sources,
    /// Those of loading it.
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) trusts_skipped: bool,
}

/// What a [`Verdict`] rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conditions {
    /// The Scheme that the program is taken to be in, or `mixed` if it names none.
    pub dialect: String,
    /// The parameters that [`Program::given`](super::Program::given) restricts.
    pub given: Vec<String>,
    /// Whether [`Program::trust_skipped`](super::Program::trust_skipped) was asked for.
    pub trusts_skipped: bool,
    /// Each as the command reports it. Any form that absint could not run is among them.
    pub warnings: Vec<String>,
}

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
        /// The arguments, as [`Generator::run`] takes them.
        input: Vec<String>,
        /// What that run returns.
        output: String,
    },
    /// The grammar leaves it in doubt, and no input was found that breaks it; or it depends on
    /// code that absint could not run.
    Unknown,
}

impl Generator {
    fn with_workspace<T>(
        &self,
        work: impl FnOnce(&mut Workspace) -> diagnostic::Result<T>,
    ) -> Result<T, Error> {
        let mut workspace = Workspace::new(&Files(&[]), Limits::default());
        workspace.sources = self.sources.clone();
        workspace.trusts_skipped = self.trusts_skipped;
        workspace.warn(&self.warnings);
        work(&mut workspace).map_err(|error| Error::new(&error, &workspace.sources))
    }

    /// Calls the entry on data, and gives its result as `absint run` prints it. There is no limit
    /// on its steps, so this returns only if the program does.
    pub fn run(&self, arguments: &[impl AsRef<str>]) -> Result<String, Error> {
        let Subject::Generator(generator) = &self.subject else {
            unreachable!("`load` makes a generator")
        };
        self.with_workspace(|workspace| {
            let mut data = Vec::new();
            for (argument, number) in arguments.iter().zip(1..) {
                let file = workspace.sources.add(format!("<argument {number}>"), argument.as_ref());
                let read =
                    if generator.folds_case { syntax::read_folded } else { syntax::read_all };
                let [datum] =
                    <[Datum; 1]>::try_from(read(argument.as_ref(), file)?).map_err(|_| {
                        Diagnostic::error(Span::whole(file), "an argument is a single datum")
                    })?;
                data.push(datum);
            }
            Ok(report::result(&workspace.run(generator, &data).0?))
        })
    }

    /// A grammar that holds everything that the entry can return.
    pub fn grammar(&self) -> Result<Grammar, Error> {
        self.with_workspace(|workspace| workspace.grammar(&self.subject).map(Grammar::new))
    }

    /// Proves a claim on the grammar, or looks for an input that breaks it.
    pub fn prove(&self, claim: &Claim) -> Result<Verdict, Error> {
        Ok(self.judge(claim)?.0)
    }

    /// The same, with the conditions under which the verdict holds.
    ///
    /// ```
    /// use absint::{Claim, Program, Verdict};
    ///
    /// let program = Program::new("(install-rules!) (define (main) '(nop))");
    /// let claim = Claim::Never("if".into());
    /// let (verdict, conditions) = program.load()?.judge(&claim)?;
    /// assert_eq!(verdict, Verdict::Unknown);
    /// assert!(conditions.warnings[0].contains("`install-rules!` is not defined"));
    /// assert_eq!(program.trust_skipped().load()?.prove(&claim)?, Verdict::Proved);
    /// # Ok::<(), absint::Error>(())
    /// ```
    pub fn judge(&self, claim: &Claim) -> Result<(Verdict, Conditions), Error> {
        let claim = match claim {
            Claim::Never(name) => claims::Claim::Never(Symbol::new(name)),
            Claim::Within(own) => {
                let (name, grammar, notation) =
                    ("the grammar".into(), own.rules.clone(), own.notation.clone().into());
                claims::Claim::Within(Rc::new(Specification { name, grammar, notation }))
            }
            Claim::FirstOrder => claims::Claim::FirstOrder(self.subject.operators()),
            Claim::TailCalls => claims::Claim::TailCalls(self.subject.operators()),
            Claim::NoRecursion => claims::Claim::NoRecursion,
        };
        let (mut proofs, under) = self.with_workspace(|workspace| {
            let grammar = workspace.grammar(&self.subject)?;
            workspace.prove(&self.subject, &grammar, &[claim], WITNESS_STEPS)
        })?;
        let conditions = Conditions {
            dialect: under.dialect.unwrap_or_default().to_string(),
            given: under.given.iter().map(|(name, _)| name.to_string()).collect(),
            trusts_skipped: under.trusts_skipped,
            warnings: (under.warnings.iter())
                .map(|warning| Error::new(warning, &self.sources).to_string())
                .collect(),
        };
        let verdict = match proofs.remove(0).verdict {
            claims::Verdict::Proved => Verdict::Proved,
            claims::Verdict::Refuted { input, output } => Verdict::Refuted {
                input: input.iter().flatten().map(Datum::to_string).collect(),
                output: report::result(&output),
            },
            claims::Verdict::Unknown => Verdict::Unknown,
        };
        Ok((verdict, conditions))
    }
}

impl fmt::Debug for Generator {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Generator").finish_non_exhaustive()
    }
}
