//! The search for an input that breaks a claim about scope.
//!
//! A capture needs input that spells one of the generator's names, which no test of the generator
//! asks for. So each input that the search finds is also tried with one of its symbols renamed.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::output::{Breach, Output, renamed, symbols, without_copies};
use super::{Claim, Inquiry, is_definer};
use crate::builtins::library;
use crate::claims::syntax::is_lambda;
use crate::claims::{self, Goal};
use crate::effort;
use crate::grammar::Matcher;
use crate::semantics::Label;
use crate::standard::{Options, Runner, Silent};
use crate::syntax::{Datum, FileId, Span, Symbol, read_all};

/// Input that is code, if it is copied to the output. The last is surely a use of its name, even
/// as the operand of a foreign form.
const FILLERS: &str = "a (a) (lambda (a) a) (let () a)";
/// It stands for a name from the input. No program is expected to know it.
const STAND_IN: &str = "name-from-the-input";
/// The steps for a run on renamed input, and what it is charged besides.
const STEPS: u64 = 200_000;
const COST_OF_RUN: usize = 1_000;

pub struct Refutation {
    pub input: Vec<Datum>,
    pub output: Datum,
    /// Where the name is made up, if it is, and where it may leave its scope.
    pub birth: Option<Span>,
    pub escape: Option<(Span, &'static str)>,
}

impl Inquiry<'_> {
    pub fn refutation(&self, claim: Claim, steps: u64) -> Option<Refutation> {
        if claim == Claim::Closed && !self.has_binders() {
            return None;
        }
        let notations = self.solved.target.notations();
        let mut allowed: Vec<_> =
            notations.iter().map(|own| own.as_ref().map(Matcher::new)).collect();
        let mut broken = |input: &[Datum], output: &Datum| {
            let breach = |(input, output): (Vec<Datum>, Datum)| {
                Some((self.breach(claim, &input, &output)?.name, input, output))
            };
            breach((input.to_vec(), output.clone())).or_else(|| {
                let Claim::Hygienic { assumes_fresh } = claim else { return None };
                let mut variants = self.clashes(input, output, assumes_fresh).into_iter();
                variants.find_map(|input| {
                    let is_allowed = self.solved.target.allows(&mut allowed, &input);
                    let output = is_allowed.then(|| self.run(&input, FxHashSet::default()))??.0;
                    breach((input, output))
                })
            })
        };
        let is_met = Box::new(|input: &[Datum], output: &Datum| broken(input, output).is_some());
        let fillers = read_all(FILLERS, FileId::NONE).unwrap_or_default();
        let found =
            claims::search_widely(self.solved.target, &mut Goal::new(is_met, fillers), steps)?;
        let (name, input, output) = broken(&found.input, &found.output)?;
        let births = self.run(&input, self.made().sites.keys().copied().collect()).map(|own| own.1);
        let birth = births.into_iter().flatten().find(|own| own.0 == name).map(|own| own.1);
        let escape =
            birth.flatten().filter(|_| claim == Claim::Closed).and_then(|own| self.escape(own));
        let birth = birth.map(|site| site.map_or(self.entry(), |site| self.place(site)));
        Some(Refutation { input, output, birth, escape })
    }

    /// How a real run breaks a claim, if it does.
    pub fn breach(&self, claim: Claim, input: &[Datum], output: &Datum) -> Option<Breach> {
        // The input's own procedures may be called wrongly, and its definitions are taken to be local.
        let is_ignored = |head| is_definer(head) || claim == Claim::Arity && is_lambda(head);
        let own = without_copies(output, input, &is_ignored);
        let (code, spelled) = (Output::read(&own, &self.literals)?, symbols(input));
        let assumes_fresh = match claim {
            Claim::Arity => return code.miscall(&spelled),
            Claim::Closed => {
                return code.unbound(|name| {
                    let is_known = spelled.contains(&name) || self.literals.contains(&name);
                    !is_known && !library::is_built_in(name.as_str())
                });
            }
            Claim::Hygienic { assumes_fresh } => assumes_fresh,
        };
        let stand_in = Symbol::new(STAND_IN);
        let bound = code.names().filter(|own| own.0 != own.2 && spelled.contains(&own.0));
        bound.map(|own| own.0).collect::<IndexSet<_>>().into_iter().find_map(|name| {
            // A name that the program does not spell can only be its own if it makes it up.
            let is_literal = self.literals.contains(&name);
            if !is_literal && (assumes_fresh || !self.may_make(name)) {
                return None;
            }
            let other: Vec<_> = input.iter().map(|own| renamed(own, name, stand_in)).collect();
            let (apart, births) = self.run(&other, FxHashSet::default())?;
            let is_excused = assumes_fresh && births.iter().any(|own| own.0 == name);
            let is_alike = !is_excused && renamed(&apart, stand_in, name) == *output;
            let apart = is_alike.then(|| without_copies(&apart, &other, &is_ignored))?;
            code.capture(&Output::read(&apart, &self.literals)?, name)
        })
    }

    /// The input with one symbol renamed to another of the output's, in each way that would change
    /// what a name in the output means.
    pub(super) fn clashes(
        &self,
        input: &[Datum],
        output: &Datum,
        assumes_fresh: bool,
    ) -> Vec<Vec<Datum>> {
        let Some(code) = Output::read(output, &self.literals) else { return Vec::new() };
        let (spelled, names) = (symbols(input), code.names().map(|own| own.0));
        let (copied, mut own): (IndexSet<_>, IndexSet<_>) =
            names.partition(|name| spelled.contains(name));
        own.retain(|name| !assumes_fresh || self.literals.contains(name));
        let bound: FxHashSet<_> = code.names().filter(|it| it.0 != it.2).map(|it| it.0).collect();
        let pairs = own.iter().flat_map(|&new| copied.iter().map(move |&old| (old, new)));
        let clashes = pairs.filter(|&(old, new)| {
            effort::spend(COST_OF_RUN / 10);
            (bound.contains(&old) || bound.contains(&new))
                && Output::read(&renamed(output, old, new), &self.literals)
                    .is_some_and(|merged| merged.capture(&code, new).is_some())
        });
        clashes.map(|(old, new)| input.iter().map(|it| renamed(it, old, new)).collect()).collect()
    }

    /// The output, and the symbols that were made up on the way, each with one of `sites`.
    pub(super) fn run(&self, input: &[Datum], sites: FxHashSet<Label>) -> Option<(Datum, Births)> {
        let (target, mut console, mut output) = (self.solved.target, Silent, None);
        let options = Options { max_steps: Some(STEPS), ..target.options };
        let mut runner = Runner::new(target.code, options, &mut console);
        let trace = runner.with_births(sites, |runner| {
            output = runner.load().and_then(|_| runner.call(target.entry, input)).ok();
        });
        effort::spend(COST_OF_RUN + trace.calls as usize);
        Some((output?, trace.births?.symbols))
    }
}

type Births = Vec<(Symbol, Option<Label>)>;
