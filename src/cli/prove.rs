//! `absint prove`

use std::cell::OnceCell;
use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};

use super::arguments::{Output, Subject, Trust};
use super::{Exit, Terminal};
use crate::claims::{Claim, Verdict};
use crate::diagnostic::Result;
use crate::driver::{self, Conditions, Proof, WITNESS_STEPS, Workspace};
use crate::grammar::Grammar;
use crate::report::{self, Findings, Shown};
use crate::scope;
use crate::size::Class;
use crate::syntax::Symbol;

/// Prove claims about every output, or find an input that breaks them
#[derive(Args)]
#[command(group = ArgGroup::new("claims").required(true).multiple(true))]
#[command(override_usage = "absint prove [OPTIONS] <SUBJECT> <CLAIM>...")]
#[command(after_help = "\
Examples:
  absint prove samples/sources/env-leaky.scm --bt s,d --never assoc
  absint prove samples/figure-6.scm --first-order --within samples/figure-6.bnf

Exit codes: 0 all proved, 1 one is refuted, 3 one is unknown and none is refuted")]
pub struct Prove {
    #[command(flatten)]
    subject: Subject,

    #[command(flatten)]
    text: super::text::Flag,

    #[command(flatten)]
    trust: Trust,

    /// The steps to spend on each search for an input; 0 turns it off
    #[arg(long, value_name = "N", default_value_t = WITNESS_STEPS)]
    witness_steps: u64,

    /// The form of the answer
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    claims: Claims,

    #[command(flatten)]
    text_claims: super::text::Claims,
}

#[derive(Args, Default, PartialEq)]
#[group(skip)]
#[command(next_help_heading = "Claims")]
struct Claims {
    /// Claim that no output has a list headed by this name, outside quoted data
    #[arg(
        long,
        value_name = "NAME",
        group = "claims",
        conflicts_with = "text",
        allow_hyphen_values = true
    )]
    never: Vec<String>,

    /// Claim that every output is in this grammar
    #[arg(long, value_name = "SPEC.bnf", group = "claims", conflicts_with = "text")]
    within: Vec<PathBuf>,

    /// Claim that no output uses a procedure as a value
    #[arg(long, group = "claims", conflicts_with = "text")]
    first_order: bool,

    /// Claim that every call is in tail position, other than those of primitives
    #[arg(long, group = "claims", conflicts_with = "text")]
    tail_calls: bool,

    /// Claim that no procedure of an output can call itself
    #[arg(long, group = "claims", conflicts_with = "text")]
    no_recursion: bool,

    /// Claim that every generated name is bound where it is used
    #[arg(long, group = "claims", conflicts_with = "text")]
    closed: bool,

    /// Claim that every call of a generated procedure has the right number of operands
    #[arg(long, group = "claims", conflicts_with = "text")]
    arity: bool,

    /// Claim that no binder of the generator's captures a name from the input, nor the reverse
    #[arg(long, group = "claims", conflicts_with = "text")]
    hygienic: bool,

    /// Take it that the input spells no name that the generator makes up
    #[arg(long, requires = "hygienic")]
    assume_fresh: bool,

    /// Claim that the output's size grows no faster than this with the input's
    #[arg(long, value_name = "CLASS", group = "claims", conflicts_with = "text")]
    growth: Option<Class>,

    /// Claim that the generator ends on every input
    #[arg(long, group = "claims", conflicts_with = "text")]
    terminates: bool,

    /// Claim that no residual program walks its static input, as an interpreter does its program
    #[arg(long, group = "claims", conflicts_with = "text")]
    compiled: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    /// A page with the verdicts, the grammar and the source
    Html,
    /// SARIF 2.1.0, for code review and CI
    Sarif,
}

impl Prove {
    pub fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        workspace.trusts_skipped = self.trust.trust_skipped;
        if self.text.is_set {
            let claims = self.text_claims.all(workspace.limits.effort)?;
            let texts = self.subject.texts(workspace, terminal)?;
            terminal.working_on("proving");
            let proofs = workspace.prove_text(&texts, &claims, self.witness_steps)?;
            let (conditions, presented) = (workspace.text_conditions(&texts), OnceCell::new());
            let shown = |name, conditions| {
                Shown::of_text(name, presented.get_or_init(|| texts.presented()), conditions)
            };
            return self.answer(&proofs, conditions, shown, workspace, terminal);
        }
        // `--compiled` is decided by the binding times alone, and a grammar may take long to find.
        let only_compiled = Claims { compiled: true, ..Claims::default() };
        if self.claims == only_compiled && !matches!(self.format, Format::Html) {
            let subject = self.subject.open(workspace)?;
            let proofs = [workspace.prove_compiled(&subject)?];
            let no_page = |_, _| unreachable!("a page shows the grammar");
            return self.answer(
                &proofs,
                workspace.conditions(&subject),
                no_page,
                workspace,
                terminal,
            );
        }
        let (subject, grammar) = self.subject.analyse(workspace, terminal)?;
        terminal.working_on("proving");
        let proofs = self.claims.judge(&subject, &grammar, self.witness_steps, workspace)?;
        let conditions = workspace.conditions(&subject);
        let shown = |name, conditions| Shown::new(name, &grammar, conditions);
        self.answer(&proofs, conditions, shown, workspace, terminal)
    }

    fn answer<'a>(
        &self,
        proofs: &[Proof],
        conditions: Conditions,
        shown: impl FnOnce(String, Conditions) -> Shown<'a>,
        workspace: &Workspace,
        terminal: &Terminal,
    ) -> Result<Exit> {
        let answer = match self.format {
            Format::Text => report::proofs(proofs, &conditions, &workspace.sources),
            Format::Html => {
                let shown = shown(self.subject.name(), conditions);
                report::page(&[shown], Findings::Proofs(proofs), &workspace.sources)
            }
            Format::Sarif => {
                report::sarif::proofs(proofs, &self.subject.name(), &conditions, &workspace.sources)
            }
            Format::Json => report::json::proofs(proofs, &conditions, &workspace.sources),
        };
        terminal.answer(&answer, &self.output)?;
        let any = |wanted: fn(&Verdict) -> bool| proofs.iter().any(|proof| wanted(&proof.verdict));
        Ok(match any(|verdict| matches!(verdict, Verdict::Refuted { .. })) {
            true => Exit::No,
            false if any(|verdict| matches!(verdict, Verdict::Unknown)) => Exit::Undecided,
            false => Exit::Yes,
        })
    }
}

impl Claims {
    /// `steps` is for each search for an input.
    fn judge(
        &self,
        subject: &driver::Subject,
        grammar: &Grammar,
        steps: u64,
        workspace: &mut Workspace,
    ) -> Result<Vec<Proof>> {
        let mut claims: Vec<_> =
            self.never.iter().map(|name| Claim::Never(Symbol::new(name))).collect();
        for path in &self.within {
            claims.push(workspace.within(path)?);
        }
        claims.extend(self.first_order.then(|| Claim::FirstOrder(subject.operators())));
        claims.extend(self.tail_calls.then(|| Claim::TailCalls(subject.operators())));
        claims.extend(self.no_recursion.then_some(Claim::NoRecursion));
        let mut proofs = workspace.prove(subject, grammar, &claims, steps)?;
        let hygienic = scope::Claim::Hygienic { assumes_fresh: self.assume_fresh };
        let about_scope = [
            self.closed.then_some(scope::Claim::Closed),
            self.arity.then_some(scope::Claim::Arity),
            self.hygienic.then_some(hygienic),
        ];
        let about_scope: Vec<_> = about_scope.into_iter().flatten().collect();
        proofs.extend(workspace.prove_scope(subject, grammar, &about_scope, steps)?);
        if let Some(class) = self.growth {
            proofs.push(workspace.prove_growth(subject, class, steps)?);
        }
        if self.terminates {
            proofs.push(workspace.prove_termination(subject, steps)?);
        }
        if self.compiled {
            proofs.push(workspace.prove_compiled(subject)?);
        }
        Ok(proofs)
    }
}
