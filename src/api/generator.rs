//! Running a program, and asking about all its outputs.

use std::fmt;

use super::datum::single;
use super::session::{Files, Settings};
use super::{Claim, Datum, Diagnostic, Error, Grammar, Judgement, Verdict};
use crate::diagnostic;
use crate::driver::{self, Subject, WITNESS_STEPS, Workspace};
use crate::syntax::{self, Sources};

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
    subject: Subject,
    sources: Sources,
    /// Those of loading it.
    warnings: Vec<diagnostic::Diagnostic>,
    pub(super) settings: Settings,
}

impl Generator {
    pub(super) fn new(
        loaded: driver::Generator,
        workspace: &Workspace,
        settings: Settings,
    ) -> Self {
        let (sources, warnings) = (workspace.sources.clone(), workspace.warnings());
        Self { subject: Subject::Generator(loaded), sources, warnings, settings }
    }

    /// Takes up the work where loading left it.
    pub(super) fn work<T>(
        &self,
        work: impl FnOnce(&mut Workspace, &driver::Generator) -> diagnostic::Result<T>,
    ) -> Result<T, Error> {
        let Subject::Generator(generator) = &self.subject else {
            unreachable!("`new` makes a generator")
        };
        self.settings.work(&Files::default(), |workspace| {
            workspace.sources = self.sources.clone();
            workspace.warn(&self.warnings);
            work(workspace, generator)
        })
    }

    /// Those of loading it, such as of a form that was skipped.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        Diagnostic::all(&self.warnings, &self.sources)
    }

    /// Calls the entry. Unless [`Limits::max_steps`](super::Limits::max_steps) is set, this
    /// returns only if the program does.
    pub fn call(&self, arguments: &[Datum]) -> Result<Datum, Error> {
        self.work(|workspace, generator| {
            let data: Vec<_> = arguments.iter().map(Datum::checked).collect::<Result<_, _>>()?;
            workspace.run(generator, &data).0.map(Datum)
        })
    }

    /// The same with Scheme text for each argument. It gives the result as `absint run` prints it.
    pub fn run(&self, arguments: &[impl AsRef<str>]) -> Result<String, Error> {
        self.work(|workspace, generator| {
            let read = if generator.folds_case { syntax::read_folded } else { syntax::read_all };
            let mut data = Vec::new();
            for (argument, number) in arguments.iter().zip(1..) {
                let file = workspace.sources.add(format!("<argument {number}>"), argument.as_ref());
                data.push(single(read(argument.as_ref(), file)?, file)?);
            }
            Ok(Datum(workspace.run(generator, &data).0?).pretty())
        })
    }

    /// A grammar that holds everything that the entry can return.
    pub fn grammar(&self) -> Result<Grammar, Error> {
        self.work(|workspace, _| Ok(Grammar::new(workspace.grammar(&self.subject)?, workspace)))
    }

    /// Proves a claim on the grammar, or looks for an input that breaks it.
    pub fn prove(&self, claim: &Claim) -> Result<Verdict, Error> {
        Ok(self.judge(claim)?.verdict)
    }

    /// The same, with the witness, the explanations and the conditions.
    ///
    /// ```
    /// use absint::{Claim, Program, Verdict};
    ///
    /// let program = Program::new("(install-rules!) (define (main) '(nop))");
    /// let claim = Claim::Never("if".into());
    /// let judgement = program.load()?.judge(&claim)?;
    /// assert_eq!(judgement.verdict, Verdict::Unknown);
    /// assert_eq!(judgement.conditions.warnings[0].message, "`install-rules!` is not defined");
    /// assert_eq!(program.trust_skipped().load()?.prove(&claim)?, Verdict::Proved);
    /// # Ok::<(), absint::Error>(())
    /// ```
    pub fn judge(&self, claim: &Claim) -> Result<Judgement, Error> {
        let steps = self.settings.limits.witness_steps.unwrap_or(WITNESS_STEPS);
        self.work(|workspace, _| {
            let (claim, grammar) = (claim.about(&self.subject), workspace.grammar(&self.subject)?);
            let (mut proofs, conditions) =
                workspace.prove(&self.subject, &grammar, &[claim], steps)?;
            Ok(Judgement::new(proofs.remove(0), &conditions, &workspace.sources))
        })
    }
}

impl fmt::Debug for Generator {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Generator").finish_non_exhaustive()
    }
}
