//! Making a policy finer where a claim needs it: at the losses that its suspects pass.

use super::{Limits, Partitioning, Policy};
use crate::analysis::Solution;
use crate::analysis::solution::{LossKind, Suspects};
use crate::semantics::Code;
use crate::syntax::Span;

/// Each step multiplies a depth or a limit by this, so n wrappers take log n solves.
const GROWTH: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Remedy {
    /// Longer call strings, and a copy of a large recursion for each caller.
    Deepen,
    /// Cases on every parameter.
    Partition,
    /// Higher limits on lists, cases and atoms.
    Lengthen,
    /// Recursive calls and calls of lambdas are told apart by their sites.
    Unroll,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    /// The procedures that the suspects pass through.
    Suspects,
    /// All of them, since a test elsewhere may decide whether a suspect is built.
    Program,
}

/// Cheapest first, each with the most times that it is applied in a row.
const STEPS: [(Remedy, Scope, u32); 7] = [
    (Remedy::Deepen, Scope::Suspects, u32::MAX),
    (Remedy::Partition, Scope::Suspects, 1),
    (Remedy::Deepen, Scope::Program, u32::MAX),
    (Remedy::Lengthen, Scope::Program, 3),
    (Remedy::Partition, Scope::Program, 1),
    (Remedy::Unroll, Scope::Suspects, 2),
    (Remedy::Unroll, Scope::Program, 1),
];

/// How far the search for a finer policy has come.
#[derive(Default)]
pub struct Refinement {
    step: usize,
    rounds: u32,
}

impl Refinement {
    /// The next policy to try for suspects that are built at these places.
    pub fn next(&mut self, code: &Code, solution: &Solution, places: &[Span]) -> Option<Policy> {
        let near = solution.suspects(code, places);
        while let Some(&(remedy, scope, most)) = STEPS.get(self.step) {
            let suspects = if scope == Scope::Suspects { &near } else { &Suspects::EVERYTHING };
            if self.rounds < most
                && let Some(policy) = remedy.apply(code, solution, suspects)
            {
                self.rounds += 1;
                return Some(policy);
            }
            self.skip();
        }
        None
    }

    /// Gives up the last remedy, which cost too much or changed nothing.
    pub fn skip(&mut self) {
        *self = Self { step: self.step + 1, rounds: 0 };
    }
}

impl Remedy {
    /// `None` if it has nothing to mend.
    fn apply(self, code: &Code, solution: &Solution, suspects: &Suspects) -> Option<Policy> {
        let mut policy = solution.policy().clone();
        let has_loss = |kinds: &[LossKind]| {
            solution.losses(code, suspects).iter().any(|loss| kinds.contains(&loss.kind))
        };
        match self {
            Self::Deepen if !has_loss(&[LossKind::Callers]) => return None,
            Self::Unroll if !has_loss(&[LossKind::Callers, LossKind::Recursion]) => return None,
            Self::Lengthen => {
                policy.limits = longer(policy.limits);
                return Some(policy);
            }
            _ => {}
        }
        // A call string without recursion in it names each procedure at most once.
        let deepest = code.procedures.len() as u32;
        for procedure in solution.procedures_passing(code, suspects) {
            let own = &mut policy.sensitivity[procedure.index()];
            match self {
                Self::Deepen => {
                    (own.depth, own.is_cloned) = ((own.depth.max(1) * GROWTH).min(deepest), true)
                }
                Self::Partition => own.partitioning = Partitioning::All,
                Self::Unroll => (own.unrolling, own.is_cloned) = (own.unrolling + 1, true),
                Self::Lengthen => {}
            }
        }
        (policy.sensitivity != solution.policy().sensitivity).then_some(policy)
    }
}

fn longer(limits: Limits) -> Limits {
    let growth = GROWTH as usize;
    Limits {
        largest_summarized: limits.largest_summarized * GROWTH,
        cases: limits.cases * growth,
        atom_cases: limits.atom_cases * growth,
        distinct_atoms: limits.distinct_atoms * growth,
        positions: limits.positions * growth,
        longest_constant_list: limits.longest_constant_list * growth,
        tried_atoms: limits.tried_atoms * growth,
        longest_vector: limits.longest_vector * i64::from(GROWTH),
        heads: limits.heads * growth,
        joined_views: limits.joined_views * growth,
        threaded_variables: limits.threaded_variables * growth,
        concrete_runs: limits.concrete_runs * growth,
        longest_copy: limits.longest_copy * growth,
        ..limits
    }
}
