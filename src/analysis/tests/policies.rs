//! Policies for the tests: a few that differ widely, and random ones.

use fastrand::Rng;

use crate::analysis::Problem;
use crate::analysis::policy::coarsening::Coarsening;
use crate::analysis::policy::{Limits, Partitioning, Policy, Sensitivity};
use crate::semantics::Label;
use crate::testing::pick;

/// The number of [`standard`] policies.
pub const STANDARD: usize = 7;
/// The first of them in which input absorbs pairs.
pub const ABSORBING: usize = 4;

pub fn standard(problem: &Problem, index: usize) -> Policy {
    let mut policy = Policy::usual(problem, Limits::default());
    let finest =
        Sensitivity { depth: 6, is_cloned: true, unrolling: 1, partitioning: Partitioning::All };
    match index {
        0 | ABSORBING => {}
        1 => policy.sensitivity.fill(finest),
        2 => policy.sensitivity.fill(Sensitivity::of_depth(3)),
        3 => policy.sensitivity.fill(Sensitivity::of_depth(1)),
        _ => {
            return Coarsening::default().last_resort(problem.code, &policy, index + 1 == STANDARD);
        }
    }
    policy.input_absorbs = index == ABSORBING;
    policy
}

/// Limits that small programs reach, any sensitivity for each procedure, wrong guesses about
/// parameters, and sites that are pooled or summarized for no reason.
pub fn random(problem: &Problem, random: &mut Rng) -> Policy {
    let usual = Limits::default();
    let mut either = |usual: usize| if random.bool() { usual } else { random.usize(..=4) };
    let limits = Limits {
        call_depth: either(3) as u32,
        large_recursion: either(26) as u32,
        many_callees: either(usual.many_callees).max(1),
        largest_summarized: either(200) as u32,
        largest_coarse_summary: either(usual.largest_coarse_summary),
        largest_selector: either(20) as u32,
        largest_test: either(40) as u32,
        inlining_depth: either(usual.inlining_depth),
        cases: either(usual.cases),
        atom_cases: either(usual.atom_cases),
        distinct_atoms: either(usual.distinct_atoms),
        positions: either(usual.positions),
        deepest_part: either(16) as u32,
        longest_constant_list: either(usual.longest_constant_list),
        largest_constant: either(usual.largest_constant),
        longest_text: either(usual.longest_text),
        text_choices: either(usual.text_choices),
        tried_atoms: either(usual.tried_atoms),
        computed_atoms: either(usual.computed_atoms),
        longest_vector: either(32) as i64,
        longest_copy: either(usual.longest_copy),
        heads: either(usual.heads),
        joined_views: either(usual.joined_views),
        threaded_variables: either(usual.threaded_variables),
        concrete_runs: either(usual.concrete_runs),
        concrete_steps: either(10_000) as u64,
        crowd: either(usual.crowd),
        first_review: either(200_000) as u64 + 100,
        effort_per_operation: either(20) as u64,
        ..usual
    };
    let mut policy = Policy::usual(problem, limits);
    let levels = [Partitioning::Off, Partitioning::Lists, Partitioning::Usual, Partitioning::All];
    for own in &mut policy.sensitivity {
        *own = Sensitivity {
            depth: random.u32(..=4),
            is_cloned: random.bool(),
            unrolling: pick(random, &[0, 0, 0, 1, 2]),
            partitioning: pick(random, &levels),
        };
    }
    let mut traits = policy.traits.to_vec();
    for traits in traits.iter_mut().filter(|traits| !traits.parameters.is_empty()) {
        let index = random.usize(..traits.parameters.len());
        match random.u8(..10) {
            0 => traits.subject = Some(index),
            1 => traits.parameters[index].is_compared = true,
            2 => traits.parameters[index].is_descended = true,
            3 => traits.parameters[index].is_iterated = true,
            4 => traits.is_path = true,
            _ => {}
        }
    }
    policy.traits = traits.into();
    policy.tracks_variables &= random.u8(..4) > 0;
    policy.input_absorbs = random.u8(..4) == 0;
    let pools = pick(random, &[0, 0, 1, 3]);
    for at in (0..problem.code.instructions.len()).map(Label::from) {
        policy.summarized.extend((random.u8(..8) == 0).then_some(at));
        policy.split_heads.extend(random.bool().then_some(at));
        if pools > 0 && random.u8(..4) == 0 {
            policy.pools.by_place.insert((at, None), random.u32(..pools));
        }
    }
    policy
}
