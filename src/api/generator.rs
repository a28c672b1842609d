//! Running a program, and asking about all its outputs.

use std::fmt;
use std::sync::Arc;

use super::datum::{checked, single, wrapped};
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
    pub(super) subject: Arc<Subject>,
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
        Self { subject: Subject::Generator(loaded).into(), sources, warnings, settings }
    }

    /// Takes up the work where loading left it.
    pub(super) fn work<T>(
        &self,
        work: impl FnOnce(&mut Workspace, &driver::Generator) -> diagnostic::Result<T>,
    ) -> Result<T, Error> {
        let generator = self.subject.generator().expect("`new` makes a generator");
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
            workspace.run(generator, &checked(arguments)?).0.map(Datum)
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

    /// The same, after a search for a real [input](super::Alternative::input) for each alternative.
    ///
    /// ```
    /// let generator = absint::Program::new("(define (main x) (if (null? x) '(nop) '(op)))").load()?;
    /// let grammar = generator.witnessed_grammar()?;
    /// let first = grammar.rules().flat_map(|rule| rule.alternatives()).next().unwrap();
    /// assert_eq!(generator.call(first.input().unwrap())?.to_string(), first.pattern().to_string());
    /// # Ok::<(), absint::Error>(())
    /// ```
    pub fn witnessed_grammar(&self) -> Result<Grammar, Error> {
        let mut grammar = self.grammar()?;
        let found = self.work(|workspace, generator| {
            let steps = self.steps(Workspace::COVERING_STEPS);
            Ok(workspace.target(generator).inputs_for(&grammar.notation, steps, &|_| {}))
        })?;
        let of_rule = |inputs: &Vec<Option<Vec<_>>>| {
            inputs.iter().map(|input| input.as_deref().map(wrapped)).collect()
        };
        grammar.inputs = found.iter().map(of_rule).collect();
        Ok(grammar)
    }

    /// Proves a claim, or looks for an input that breaks it.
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
        self.work(|workspace, _| {
            let proof = claim.judge(&self.subject, workspace, self.steps(WITNESS_STEPS))?;
            Ok(Judgement::new(proof, &workspace.conditions(&self.subject), &workspace.sources))
        })
    }

    /// The steps for a search, given those that the command would take.
    pub(super) fn steps(&self, usual: u64) -> u64 {
        self.settings.limits.witness_steps.unwrap_or(usual)
    }
}

impl fmt::Debug for Generator {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Generator").finish_non_exhaustive()
    }
}
