//! Chooses the *division* of a source into static and dynamic parts.
//!
//! The plain analysis is tried first. If it leaves an interpreter's walk in the residual, the causes
//! are followed to where static data became dynamic, a remedy is applied at each such place, and the
//! analysis runs again. They are kept only if they remove the whole walk. If the extension may then
//! have to give up, it has the plain division too, to fall back on.

use super::binding_times::{BindingTimes, Remedies, Site};
use super::source::Source;
use super::staged::Staged;
use super::{choices, recursion, staging, walk};
use crate::diagnostic::Result;
use crate::effort;
use crate::ir::Program;

/// Each round may uncover more places, but an interpreter has few.
const MOST_ROUNDS: usize = 32;

/// An attempt that takes more is given up, and the plain division stands.
const ATTEMPT_EFFORT: u64 = 10_000_000;

#[cfg(test)]
type Chooser = fn(&BindingTimes) -> Remedies;

#[cfg(test)]
thread_local! {
    /// Lets the hunt try remedies where no walk asks for them.
    pub static FORCED: std::cell::Cell<Option<Chooser>> = const { std::cell::Cell::new(None) };
}

pub struct Division<'a> {
    pub bta: BindingTimes<'a>,
    pub staged: Staged,
    /// The operations of the walk that are left to the residual.
    pub walk: Vec<Site>,
}

impl Division<'_> {
    fn is_compiled(&self) -> bool {
        self.walk.is_empty()
            && self.bta.guesses_hold()
            && !self.bta.may_lose_values()
            && self.bta.assumptions_for_calls().is_empty()
    }
}

/// The division to use, and the one to fall back on. It goes on from a solution with no remedies.
pub fn divide<'a>(
    bta: BindingTimes<'a>,
    is_dynamic: &[bool],
) -> Result<(Division<'a>, Option<Division<'a>>)> {
    let (program, source) = (bta.program, bta.source);
    let mut plain = settled(bta)?;
    let with_fallback = |chosen: Division<'a>, plain| {
        let is_at_risk = chosen.staged.keeps_shapes && chosen.bta.risk().is_some();
        Ok((chosen, is_at_risk.then_some(plain)))
    };
    #[cfg(test)]
    if let Some(forced) =
        FORCED.get().and_then(|make| attempt(program, source, is_dynamic, make(&plain.bta)))
        && !forced.bta.may_lose_values()
    {
        return with_fallback(forced, plain);
    }
    // An extension that is specialized again has had its remedies.
    if source.operators.iter().any(|operator| operator.name.as_str() == "start-specialization!") {
        return Ok((plain, None));
    }
    if plain.bta.copies_would_spare_result() {
        let remedies = Remedies { copies_result: true, ..Remedies::default() };
        let trial = attempt(program, source, is_dynamic, remedies);
        plain = trial.filter(|trial| choices::is_gain(&plain.bta, &trial.bta)).unwrap_or(plain);
    }
    let mut trial = None::<Division>;
    for _ in 0..MOST_ROUNDS {
        let last = trial.as_ref().unwrap_or(&plain);
        let Some(remedies) = last.bta.remedies_for(&last.walk) else { break };
        match attempt(program, source, is_dynamic, remedies) {
            Some(next) if next.is_compiled() => return with_fallback(next, plain),
            Some(next) => trial = Some(next),
            None => break,
        }
    }
    Ok((plain, None))
}

fn attempt<'a>(
    program: &'a Program,
    source: &'a Source,
    is_dynamic: &[bool],
    remedies: Remedies,
) -> Option<Division<'a>> {
    let mut bta = BindingTimes::new(program, source, is_dynamic);
    bta.remedies = remedies;
    effort::bounded(ATTEMPT_EFFORT, || bta.solve().and_then(|()| settled(bta))).ok()?.ok()
}

/// Generalizes the parameters that grow, until none is left.
fn settled(mut bta: BindingTimes) -> Result<Division> {
    loop {
        bta.mark_links();
        let staged = staging::stage(&bta);
        let is_closure = |(variant, index)| bta.is_closure(variant, index);
        let is_list = |(variant, index)| bta.is_partial_list(variant, index);
        let growing = recursion::growing_parameters(&staged, &is_list, &is_closure).into_iter();
        if growing.filter(|&((variant, index), at)| bta.generalize(variant, index, at)).count() == 0
        {
            return Ok(Division { walk: walk::left_to_residual(&bta), bta, staged });
        }
        bta.solve()?;
    }
}
