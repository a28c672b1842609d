//! Chooses the *division* of a source into static and dynamic parts.
//!
//! The plain analysis is tried first. If it leaves an interpreter's walk in the residual, the causes
//! are followed to where static data became dynamic, a remedy is applied at each such place, and the
//! analysis runs again. Remedies can make specialization larger or endless, so they are tried only on
//! request, and kept only if they remove the whole walk.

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
type Chooser = fn(&Source) -> Remedies;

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

/// Goes on from a solution with no remedies.
pub fn divide<'a>(
    bta: BindingTimes<'a>,
    is_dynamic: &[bool],
    keeps_shapes: bool,
) -> Result<Division<'a>> {
    let (program, source) = (bta.program, bta.source);
    #[cfg(test)]
    if let Some(forced) =
        FORCED.get().and_then(|make| attempt(program, source, is_dynamic, make(source)))
    {
        return Ok(forced);
    }
    let mut plain = settled(bta)?;
    // An extension that is specialized again has had its remedies.
    if source.operators.iter().any(|operator| operator.name.as_str() == "start-specialization!") {
        return Ok(plain);
    }
    if plain.bta.copies_would_spare_result() {
        let remedies = Remedies { copies_result: true, ..Remedies::default() };
        let trial = attempt(program, source, is_dynamic, remedies);
        plain = trial.filter(|trial| choices::is_gain(&plain.bta, &trial.bta)).unwrap_or(plain);
    }
    if !keeps_shapes {
        return Ok(plain);
    }
    let mut trial = None::<Division>;
    for _ in 0..MOST_ROUNDS {
        let last = trial.as_ref().unwrap_or(&plain);
        let Some(remedies) = last.bta.remedies_for(&last.walk) else { break };
        match attempt(program, source, is_dynamic, remedies) {
            Some(next) if next.walk.is_empty() => return Ok(next),
            Some(next) => trial = Some(next),
            None => break,
        }
    }
    Ok(plain)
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
        let mut staged = staging::stage(&bta);
        staged.splitting = recursion::splitting_nodes(&staged);
        let is_list = |(variant, index)| bta.is_partial_list(variant, index);
        let growing = recursion::growing_parameters(&staged, &is_list).into_iter();
        if growing.filter(|&((variant, index), at)| bta.generalize(variant, index, at)).count() == 0
        {
            return Ok(Division { walk: walk::left_to_residual(&bta), bta, staged });
        }
        bta.solve()?;
    }
}
