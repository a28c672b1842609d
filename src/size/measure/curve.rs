//! The class that a table of sizes suggests.

use crate::size::Class;

/// One run of a family.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub n: usize,
    pub input: u64,
    /// A float, as shared output can unfold to more than any integer type holds.
    pub output: f64,
}

impl Point {
    pub fn written_output(&self) -> String {
        if self.output < 1e12 {
            format!("{:.0}", self.output)
        } else {
            format!("{:.2e}", self.output)
        }
    }
}

/// The degree of a polynomial through three points, of which the constant term is unknown.
pub fn degree([a, b, c]: [Point; 3]) -> Option<f64> {
    let inputs = (c.input as f64 - b.input as f64) / (b.input as f64 - a.input as f64);
    let outputs = (c.output - b.output) / (b.output - a.output);
    let rises = a.output < b.output && b.output < c.output;
    (rises && inputs > 1.0).then(|| outputs.ln() / inputs.ln())
}

/// It errs low: a degree must be clear in the last two measurements.
pub fn class_of(points: &[Point]) -> Class {
    let at = |n: usize| points.iter().find(|point| point.n == n).copied();
    let degree_at =
        |n: usize| degree([at(n / 4).filter(|_| n.is_multiple_of(4))?, at(n / 2)?, at(n)?]);
    let [first, .., last] = *points else { return Class::Constant };
    let has_levelled_off = |early: &Point| 2 * early.n <= last.n && early.output >= last.output;
    if first.output >= last.output || points.iter().any(has_levelled_off) {
        return Class::Constant;
    }
    let latest: Vec<_> = points.iter().rev().filter(|point| point.n.is_multiple_of(4)).collect();
    let [newest, older, ..] = latest[..] else { return Class::Linear };
    let (Some(high), Some(low)) = (degree_at(newest.n), degree_at(older.n)) else {
        return Class::Linear;
    };
    if last.output / last.input as f64 <= 2.0 * first.output / first.input as f64 {
        return Class::Linear;
    }
    // The apparent degree of an exponential doubles with `n`, and that of a polynomial levels off.
    let keeps_rising = degree_at(newest.n / 2).is_none_or(|half| high > 1.5 * half);
    match high > 3.5 && high > low + 0.5 && keeps_rising {
        true => Class::Exponential,
        false => Class::of_degree((high.min(low) - 0.4).ceil().clamp(1.0, 4.0) as u8),
    }
}

#[cfg(test)]
mod tests {
    use super::{Class, Point, class_of};
    use crate::size::measure::SCALES;

    fn class(largest: usize, output: fn(f64) -> f64) -> Class {
        let point = |n: usize| Point { n, input: 5 + 3 * n as u64, output: output(n as f64) };
        class_of(&SCALES.into_iter().filter(|&n| n <= largest).map(point).collect::<Vec<_>>())
    }

    #[test]
    fn a_curve_is_given_its_class_despite_lower_terms() {
        assert_eq!(class(256, |n| n.min(9.0)), Class::Constant);
        assert_eq!(class_of(&[3, 4].map(|n| Point { n, input: 9, output: 1.0 })), Class::Constant);
        assert_eq!(class(256, |n| 9.0 + n.log2()), Class::Linear);
        assert_eq!(class(256, |n| (40.0 * n - 500.0).max(1.0)), Class::Linear);
        assert_eq!(class(256, |n| 50.0 + 20.0 * n + n * n), Class::Quadratic);
        assert_eq!(class(32, |n| n * (n - 1.0) * (n - 2.0) + 1.0), Class::Cubic);
        assert_eq!(class(32, |n| (n + 2.0).powi(5)), Class::Polynomial);
        assert_eq!(class(12, |n| 30.0 * n + 9.0 * n.exp2()), Class::Exponential);
        assert_eq!(class(64, |n| 1.3f64.powf(n)), Class::Exponential);
    }
}
