//! Making a policy coarser where the effort went, and nowhere else.
//!
//! A solve is reviewed each time that its effort doubles. The more that a remedy costs in
//! precision, the longer it waits. MAF's adaptive context sensitivity is the model.

use rustc_hash::FxHashSet;

use super::pooling::pool_lists;
use super::{Partitioning, Policy, Sensitivity};
use crate::analysis::Problem;
use crate::analysis::domain::{ActivationId, Cases, Site, State};
use crate::semantics::{Code, Label, ProcedureId};

/// A solve that has not ended yet.
pub struct Profile<'a> {
    pub state: &'a mut State,
    /// By activation: the effort of evaluating it, without that of its callees.
    pub efforts: &'a [u64],
    pub entries: &'a [ActivationId],
}

/// What has been given up so far.
#[derive(Default)]
pub struct Coarsening {
    /// The user's procedures whose grammar is looser for it.
    pub blurred: FxHashSet<ProcedureId>,
    /// How often cases, and contexts, have been taken away.
    case_rounds: u32,
    context_rounds: u32,
}

/// After this many rounds of a remedy for the costliest procedures, it is applied to all.
const LOCAL_ROUNDS: u32 = 2;

/// The effort at which a solve is first reviewed. Doubling it meets each of the limits' shares.
pub fn first_review(problem: &Problem, policy: &Policy) -> u64 {
    let operations: u64 = policy.traits.iter().map(|traits| u64::from(traits.operations)).sum();
    let least = policy.limits.first_review + policy.limits.effort_per_operation * operations;
    let mut effort = problem.effort / policy.limits.share_for_given_cases + 1;
    while effort / 2 > least {
        effort = effort / 2 + 1;
    }
    effort
}

impl Coarsening {
    /// A coarser policy to start again with, unless the solve should go on.
    pub fn review(&mut self, problem: &Problem, old: &Policy, profile: Profile) -> Option<Policy> {
        let (limits, spent) = (old.limits, profile.state.store.values.effort);
        let mut policy = old.clone();
        let costs = costs(problem.code, &profile);
        // An extension passes code along in lists, which reach the result only late.
        if !problem.is_extension
            && pool_lists(problem.code, &mut policy, profile.state, profile.entries)
        {
            return Some(policy);
        }

        let is_given = !problem.given.is_empty();
        let share = if is_given { limits.share_for_given_cases } else { limits.share_for_cases };
        if spent >= problem.effort / share {
            if policy.tracks_variables && profile.state.threads_variables() {
                policy.tracks_variables = false;
                return Some(policy);
            }
            let all = self.case_rounds >= LOCAL_ROUNDS;
            let split = costs.iter().map(|cost| cost.in_cases).sum::<u64>();
            if 4 * split > spent {
                let costly = costliest(old, &costs, all, |cost| cost.in_cases);
                for &id in &costly {
                    policy.sensitivity[id.index()].partitioning = Partitioning::Off;
                }
                self.case_rounds += 1;
                policy.split_heads.clear();
                if policy.sensitivity != old.sensitivity {
                    let has_cases = |id: &&ProcedureId| is_given && costs[id.index()].in_cases > 0;
                    self.blurred.extend(costly.iter().filter(has_cases));
                    return Some(policy);
                }
            }
        }

        // Once contexts have had their full share, each coarser try gets half of it.
        let share = limits.share_for_contexts << self.context_rounds.min(1);
        if spent < problem.effort / share {
            return None;
        }
        self.blurred.extend(costliest(old, &costs, false, |cost| cost.effort));
        self.context_rounds += 1;
        if !policy.input_absorbs && profile.state.store.is_input_crowded() {
            policy.input_absorbs = true;
            return Some(policy);
        }
        let all = self.context_rounds > LOCAL_ROUNDS;
        for id in costliest(old, &costs, all, |cost| cost.effort) {
            let own = &mut policy.sensitivity[id.index()];
            *own = Sensitivity::of_depth(own.depth.saturating_sub(1).min(1));
        }
        policy.input_absorbs |= all || policy.sensitivity == old.sensitivity;
        let is_coarser = policy.sensitivity != old.sensitivity || !old.input_absorbs;
        is_coarser.then_some(policy)
    }

    /// 0-CFA, and then also one producer for all pairs. The number of producers and activations
    /// is then linear in the program, so the fixed point takes polynomial time.
    pub fn last_resort(&mut self, code: &Code, old: &Policy, pools_all: bool) -> Policy {
        let mut policy = old.clone();
        self.blurred.extend((0..code.procedures.len()).map(ProcedureId::from));
        policy.sensitivity.fill(Sensitivity::of_depth(0));
        (policy.input_absorbs, policy.tracks_variables) = (true, false);
        policy.summarized.extend((0..code.instructions.len()).map(Label::from));
        (policy.limits.distinct_atoms, policy.limits.heads) = (0, 0);
        policy.limits.concrete_runs = 0;
        if pools_all {
            policy.pools.is_total = true;
            (policy.limits.computed_atoms, policy.limits.deepest_part) = (0, 0);
            (policy.limits.largest_constant, policy.limits.largest_summarized) = (0, 0);
        }
        policy
    }
}

#[derive(Clone, Copy, Default)]
struct Cost {
    effort: u64,
    /// The part of it that went on contexts with a case in them.
    in_cases: u64,
}

/// By procedure. The library's work is put down to the procedure that called it.
fn costs(code: &Code, profile: &Profile) -> Vec<Cost> {
    let contexts = &profile.state.store.contexts;
    let mut costs = vec![Cost::default(); code.procedures.len()];
    for (activation, &effort) in profile.state.activations.iter().zip(profile.efforts) {
        let (Some(procedure), context) = (activation.procedure(), activation.context()) else {
            continue;
        };
        let site = Site { at: code.procedures[procedure.index()].entry, context };
        let cost = &mut costs[Policy::owner(code, contexts, procedure, site).index()];
        cost.effort += effort;
        cost.in_cases += if contexts[context].cases == Cases::default() { 0 } else { effort };
    }
    costs
}

/// The fewest procedures that took nine tenths of the effort, with the recursions that they are in
/// and the procedures that they are written in, whose contexts they inherit. Or else `all`.
fn costliest(policy: &Policy, costs: &[Cost], all: bool, of: fn(&Cost) -> u64) -> Vec<ProcedureId> {
    let mut ids: Vec<_> = (0..costs.len()).map(ProcedureId::from).collect();
    if all {
        return ids;
    }
    ids.sort_by_key(|id| std::cmp::Reverse(of(&costs[id.index()])));
    let mut left = costs.iter().map(of).sum::<u64>() / 10 * 9;
    let mut components = FxHashSet::default();
    for &id in &ids {
        if left == 0 {
            break;
        }
        left = left.saturating_sub(of(&costs[id.index()]));
        let around = std::iter::successors(Some(id), |&id| policy.traits(id).parent);
        components.extend(around.map(|id| policy.traits(id).component));
    }
    ids.retain(|&id| components.contains(&policy.traits(id).component));
    ids
}
