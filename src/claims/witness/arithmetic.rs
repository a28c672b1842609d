//! Finds where a comparison turns, by the secant method on runs of the generator.

/// A division can leave a gap flat over a step of one, so a longer first step is tried too.
const FIRST_STEPS: [i64; 2] = [1, 1000];
const MOST_ROUNDS: usize = 24;
/// Larger integers are not all told apart as gaps.
const LARGEST: f64 = (1u64 << 52) as f64;

/// An integer at or next to which `gap` is zero, as far as that can be found from `start`.
/// `gap` has no answer where the run does not make the comparison.
pub fn root(start: (i64, f64), mut gap: impl FnMut(i64) -> Option<f64>) -> Option<i64> {
    let mut older = start;
    let mut newer = FIRST_STEPS.iter().find_map(|&step| {
        let at = start.0.checked_add(step)?;
        Some((at, gap(at).filter(|&gap| gap != start.1)?))
    })?;
    for _ in 0..MOST_ROUNDS {
        let slope = (newer.1 - older.1) / (newer.0 as f64 - older.0 as f64);
        let next = (newer.0 as f64 - newer.1 / slope).round();
        if !(-LARGEST..LARGEST).contains(&next) || next as i64 == newer.0 {
            break;
        }
        let Some(found) = gap(next as i64) else { return Some(next as i64) };
        (older, newer) = (newer, (next as i64, found));
    }
    Some(newer.0)
}
