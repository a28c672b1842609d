//! Systems of inequalities `sum >= 0` in unknowns that are not negative.
//!
//! The sum of two solutions is one, so there is a solution in which every unknown that can be
//! positive is. The simplex method finds it in floating point, and it is believed only once it
//! has been rounded to integers and checked exactly.

use std::hash::Hash;
use std::time::Duration;

use indexmap::IndexSet;
use microlp::{ComparisonOp, OptimizationDirection, Problem};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::effort;
use crate::support::id;

id!(Unknown);

/// The simplex method is charged in advance for its usual cost. This stops one that stalls.
const PATIENCE: Duration = Duration::from_secs(5);

/// Multiples of unknowns, in their order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum(SmallVec<[(Unknown, i64); 3]>);

impl Sum {
    pub fn add(&mut self, unknown: Unknown, times: i64) {
        let index = self.0.partition_point(|term| term.0 < unknown);
        if self.0.get(index).is_none_or(|term| term.0 != unknown) {
            self.0.insert(index, (unknown, 0));
        }
        self.0[index].1 = within_range(self.0[index].1.checked_add(times));
        if self.0[index].1 == 0 {
            self.0.remove(index);
        }
    }

    pub fn add_sum(&mut self, other: &Self, times: i64) {
        for &(unknown, own) in &other.0 {
            self.add(unknown, within_range(own.checked_mul(times)));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn may_be_negative(&self) -> bool {
        self.0.iter().any(|term| term.1 < 0)
    }
}

/// A coefficient that overflows ends the proof as a lack of effort would.
fn within_range(coefficient: Option<i64>) -> i64 {
    coefficient.unwrap_or_else(|| effort::give_up())
}

/// The unknowns have names of type `N`.
pub struct Cone<N> {
    names: IndexSet<N, FxBuildHasher>,
    rows: IndexSet<Sum, FxBuildHasher>,
}

impl<N: Hash + Eq> Cone<N> {
    pub fn new() -> Self {
        Self { names: IndexSet::default(), rows: IndexSet::default() }
    }

    pub fn unknown(&mut self, name: N) -> Unknown {
        self.names.insert_full(name).0.into()
    }

    pub fn unknowns(&self) -> usize {
        self.names.len()
    }

    pub fn require(&mut self, sum: Sum) {
        if sum.may_be_negative() {
            self.rows.insert(sum);
        }
    }

    pub fn require_zero(&mut self, name: N) {
        let unknown = self.unknown(name);
        self.require(Sum([(unknown, -1)].into_iter().collect()));
    }

    /// Which of these are positive in one solution. That is all that can be, unless the search fails.
    pub fn positive(&self, wanted: &[Unknown]) -> Vec<bool> {
        let mut is_wanted = vec![false; self.names.len()];
        wanted.iter().for_each(|unknown| is_wanted[unknown.index()] = true);
        let mut settled = vec![None; self.names.len()];
        let rows = simplified(self.rows.iter().cloned().collect(), &is_wanted, &mut settled);
        let is_open = |unknown: &Unknown| settled[unknown.index()].is_none();
        let values = match wanted.iter().any(is_open) {
            true => solve(&rows, &is_wanted, &settled),
            false => Some(Vec::new()),
        };
        let is_positive = |unknown: &Unknown| {
            let values = values.as_ref()?;
            Some(settled[unknown.index()].unwrap_or_else(|| values[unknown.index()] > 0))
        };
        wanted.iter().map(|unknown| is_positive(unknown) == Some(true)).collect()
    }
}

/// Settles the unknowns that need no search, as zero (`false`) or as large as need be (`true`),
/// and gives the rows that are left. Most of a program builds nothing that is wanted, and goes here.
fn simplified(mut rows: Vec<Sum>, is_wanted: &[bool], settled: &mut [Option<bool>]) -> Vec<Sum> {
    loop {
        let mut signs = vec![[false; 2]; settled.len()];
        let mut is_changed = false;
        rows.retain_mut(|row| {
            effort::spend(1);
            row.0.retain(|term| settled[term.0.index()] != Some(false));
            if !row.may_be_negative() || row.0.iter().any(|term| settled[term.0.index()].is_some())
            {
                return false;
            }
            if row.0.iter().all(|term| term.1 < 0) {
                row.0.iter().for_each(|term| settled[term.0.index()] = Some(false));
                is_changed = true;
                return false;
            }
            row.0.iter().for_each(|term| signs[term.0.index()][usize::from(term.1 > 0)] = true);
            true
        });
        for (index, [hinders, helps]) in signs.into_iter().enumerate() {
            if settled[index].is_none() && (!hinders || !helps && !is_wanted[index]) {
                settled[index] = Some(!hinders);
                is_changed = true;
            }
        }
        if !is_changed {
            return rows.into_iter().collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect();
        }
    }
}

/// A solution in integers, with as many of the wanted unknowns positive as can be.
fn solve(rows: &[Sum], is_wanted: &[bool], settled: &[Option<bool>]) -> Option<Vec<i64>> {
    // It takes about 10 ns for each pair of rows.
    effort::spend(rows.len().saturating_pow(2) / 2);
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    problem.set_time_limit(PATIENCE);
    // A wanted unknown is the sum of a part that is rewarded, up to 1, and the rest.
    let mut parts = vec![Vec::new(); settled.len()];
    for (index, parts) in parts.iter_mut().enumerate().filter(|own| settled[own.0].is_none()) {
        parts.push(problem.add_var(0.0, (0.0, f64::INFINITY)));
        parts.extend(is_wanted[index].then(|| problem.add_var(1.0, (0.0, 1.0))));
    }
    for row in rows {
        let terms = row.0.iter().flat_map(|&(unknown, times)| {
            parts[unknown.index()].iter().map(move |&part| (part, times as f64))
        });
        problem.add_constraint(terms.collect::<Vec<_>>(), ComparisonOp::Ge, 0.0);
    }
    let solution = problem.solve().ok()?.into_solution().ok()?;
    let value = |parts: &Vec<_>| parts.iter().map(|&part| solution.var_value(part)).sum::<f64>();
    let values: Vec<_> = parts.iter().map(value).collect();
    // Scaling by the least common multiple of the denominators keeps a solution one.
    let mut scale = 1.0;
    for &value in &values {
        let is_whole = |times: &f64| {
            let scaled = value * scale * times;
            (scaled - scaled.round()).abs() < 1e-5
        };
        scale *= (1..10_000).map(f64::from).find(is_whole)?;
    }
    let whole: Vec<_> =
        values.iter().map(|value| (value * scale).round().max(0.0) as i64).collect();
    let holds = |row: &Sum| {
        let mut products =
            row.0.iter().map(|term| i128::from(term.1) * i128::from(whole[term.0.index()]));
        products.try_fold(0, i128::checked_add).is_some_and(|total| total >= 0)
    };
    rows.iter().all(holds).then_some(whole)
}

#[cfg(test)]
mod tests {
    use super::{Cone, Sum};

    /// Each row has a coefficient for each unknown, and all are wanted.
    fn positive<const N: usize>(rows: &[[i64; N]]) -> Vec<bool> {
        let mut cone = Cone::new();
        let unknowns: Vec<_> = (0..N).map(|name| cone.unknown(name)).collect();
        for row in rows {
            let mut sum = Sum::default();
            unknowns.iter().zip(row).for_each(|(&unknown, &times)| sum.add(unknown, times));
            cone.require(sum);
        }
        cone.positive(&unknowns)
    }

    #[test]
    fn all_that_can_be_positive_is_and_nothing_else() {
        assert_eq!(positive(&[[3, -7], [-3, 7]]), [true, true]);
        assert_eq!(positive(&[[1, -2, 0], [-1, 1, 0], [0, -1, 1]]), [false, false, true]);
        assert_eq!(positive(&[[1000, -1001], [-1, 1]]), [false, false]);
    }
}
