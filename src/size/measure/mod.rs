//! The search for a family of inputs whose output grows fastest. What it finds is evidence only.
//!
//! The witness search gives a seed for each clause, and each context in a seed is pumped. Families
//! are then mutated at random. As in PerfFuzz, one is kept if it makes some instruction run at a
//! rate that no smaller family does, which leads towards those that need several changes at once.
//!
//! | File | Job |
//! |---|---|
//! | `template`, `mutations` | A family of inputs; new families from old |
//! | `bench` | Runs the generator within a budget |
//! | `curve` | The class that a table of sizes suggests |
//! | `repetition` | Another search on the same bench, for an input that never ends |

mod bench;
mod curve;
mod mutations;
mod repetition;
mod template;

use std::rc::Rc;
use std::time::Instant;

pub use curve::{Point, class_of};
use indexmap::IndexMap;
pub use repetition::{Endless, endless_input};
use rustc_hash::{FxBuildHasher, FxHashSet};
pub use template::input_size;

use self::bench::Bench;
use self::mutations::Mutator;
use self::template::Template;
use super::Class;
use crate::claims::{self, Goal, Target};
use crate::syntax::{Datum, FileId, Span, read_all};

/// The members of a family that are run. Each has its half and its quarter among them, if whole.
const SCALES: [usize; 16] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256];
/// Those on which a family is first tried, and the steps for each.
const TRIAL: [usize; 3] = [2, 4, 8];
const STEPS_PER_TRIAL: u64 = 20_000;
const STEPS_PER_MEMBER: u64 = 300_000;
/// The part of the budget that goes into seeds, and the most parts that a family may have.
const SHARE_FOR_SEEDS: u64 = 8;
const LARGEST_TEMPLATE: usize = 150;
/// Seeds for a generator that accepts almost anything, which gives the witness search no lead.
const PLAIN: &str = "() a 1 (a) ((a b)) \"a\"";
/// How many mutations are made before the families that have been kept are taken as parents.
const GENERATION: usize = 50;
/// The largest output whose input is shown, as one that a user can run and print.
const PRINTABLE: f64 = 50_000.0;

pub struct Measurement {
    pub class: Class,
    pub points: Vec<Point>,
    /// The arguments of the first points: those whose output can be printed.
    pub members: Vec<Vec<Datum>>,
    /// How often each instruction ran for the last point, and for one of about half its size.
    pub counts: [Vec<u32>; 2],
}

/// `None` if no input was found for which the generator returns. It stops early at `ceiling`.
pub fn measure(
    target: &Target,
    ceiling: Class,
    steps: u64,
    deadline: Option<Instant>,
) -> Option<Measurement> {
    let notations = target.notations();
    let bench = Bench::new(target, &notations, steps, deadline);
    let mut search = Search { bench, ceiling, best: None, elites: IndexMap::default(), refused: 0 };
    let seeds = search.seeds(target, steps / SHARE_FOR_SEEDS);
    // Half of what is left is kept for mutations, however many pumps there are.
    let kept = search.bench.steps / 2;
    let mut mutator = Mutator::new(&target.code.constants, &seeds);
    for family in seeds.iter().flat_map(|seed| mutator.pumps(seed, target.takes_more)) {
        if search.best.is_some() && (search.is_over() || search.bench.steps < kept) {
            break;
        }
        search.consider(family);
    }
    while !seeds.is_empty() && ceiling > Class::Constant && !search.is_over() {
        let families = search.elites.values().map(|elite| &elite.1).chain(&seeds);
        let parents: IndexMap<_, _> = families.map(|own| (Rc::as_ptr(own), own.clone())).collect();
        let parents: Vec<_> = parents.into_values().collect();
        for _ in 0..GENERATION {
            search.bench.steps = search.bench.steps.saturating_sub(10);
            let family = mutator.pick(&parents).and_then(|parent| mutator.mutated(parent));
            family.filter(|_| !search.is_over()).and_then(|family| search.consider(family));
        }
    }
    search.best
}

struct Search<'a> {
    bench: Bench<'a>,
    ceiling: Class,
    best: Option<Measurement>,
    /// For each instruction and rate of growth, the smallest family that has it, with its size.
    elites: IndexMap<(usize, u8), (usize, Rc<Template>), FxBuildHasher>,
    /// How many families have looked better than the best, and were not.
    refused: u32,
}

impl Search<'_> {
    fn is_over(&self) -> bool {
        let meets = |best: &Measurement| best.class >= self.ceiling && best.points.len() > 1;
        self.bench.is_spent() || self.best.as_ref().is_some_and(meets)
    }

    /// Inputs that are accepted, each of which runs an instruction that no smaller one does, or
    /// runs it more than once.
    fn seeds(&mut self, target: &Target, steps: u64) -> Vec<Rc<Template>> {
        let plain = read_all(PLAIN, FileId::NONE).unwrap_or_default();
        let mut inputs: Vec<_> =
            plain.into_iter().map(|own| vec![own; target.given.len()]).collect();
        let collect = |input: &[Datum], _: &Datum| {
            inputs.push(input.to_vec());
            false
        };
        claims::search(target, &mut Goal::new(Box::new(collect), Vec::new()), steps);
        inputs.sort_by_cached_key(|input| input_size(input));
        let (mut reached, mut seeds) = (FxHashSet::default(), Vec::new());
        let kept = self.bench.steps - steps;
        for input in inputs {
            if self.bench.steps < kept || self.bench.is_spent() && !seeds.is_empty() {
                break;
            }
            let Some(outcome) = self.bench.run(&input, STEPS_PER_MEMBER) else { continue };
            let counts = outcome.trace.counts.iter().enumerate().filter(|own| *own.1 > 0);
            let before = reached.len();
            reached.extend(counts.map(|(at, &count)| (at, count > 1)));
            if reached.len() > before || seeds.is_empty() {
                seeds.push(Template::of(&Datum::list(input, Span::NONE)));
            }
        }
        seeds.retain(|seed| seed.parts().len() <= LARGEST_TEMPLATE);
        seeds
    }

    fn run(
        &mut self,
        family: &Template,
        n: usize,
        steps: u64,
    ) -> Option<(Point, Vec<Datum>, Vec<u32>)> {
        let arguments = family.member(n)?;
        let outcome = self.bench.run(&arguments, steps)?;
        let point = Point { n, input: input_size(&arguments), output: outcome.size? };
        Some((point, arguments, outcome.trace.counts))
    }

    fn consider(&mut self, family: Rc<Template>) -> Option<()> {
        let size = family.parts().len();
        if size > LARGEST_TEMPLATE || !family.is_well_formed() {
            return None;
        }
        let (small, ..) = self.run(&family, TRIAL[0], STEPS_PER_TRIAL)?;
        let (middle, _, before) = self.run(&family, TRIAL[1], STEPS_PER_TRIAL)?;
        let Some((large, _, after)) = self.run(&family, TRIAL[2], STEPS_PER_TRIAL) else {
            let may_explode = middle.output > 3.0 * small.output;
            return if may_explode || self.best.is_none() { self.confirm(&family) } else { None };
        };
        for (at, (&before, &after)) in
            before.iter().zip(&after).enumerate().filter(|own| *own.1.1 > 0)
        {
            let rate = (f64::from(after) / f64::from(before.max(1))).log2().round() as u8;
            let elite = self.elites.entry((at, rate)).or_insert((usize::MAX, family.clone()));
            if size < elite.0 {
                *elite = (size, family.clone());
            }
        }
        // The more families have disappointed, the more the next must promise.
        let margin = 0.05 + 0.02 * f64::from(self.refused);
        let degree = curve::degree([small, middle, large]).unwrap_or(0.0);
        let is_promising = |best: &Measurement| {
            degree > f64::from(best.class as u8) + margin
                || best.points.len() == 1 && large.input > small.input
        };
        if self.best.as_ref().is_none_or(is_promising) { self.confirm(&family) } else { None }
    }

    /// Runs ever larger members, and keeps the family if it is the best so far.
    fn confirm(&mut self, family: &Template) -> Option<()> {
        let (mut points, mut members, mut counts) = (Vec::<Point>::new(), Vec::new(), Vec::new());
        for n in SCALES {
            let Some((point, arguments, own)) = self.run(family, n, STEPS_PER_MEMBER) else {
                if n < TRIAL[0] { continue } else { break }
            };
            if !point.output.is_finite()
                || points.last().is_some_and(|last| last.input >= point.input)
            {
                break;
            }
            if members.len() == points.len() && (point.output <= PRINTABLE || members.len() < 2) {
                members.push(arguments);
            }
            points.push(point);
            counts.push(own);
            if n >= 32 && (self.bench.is_spent() || class_of(&points) == Class::Exponential) {
                break;
            }
        }
        let (class, last) = (class_of(&points), counts.pop()?);
        if self
            .best
            .as_ref()
            .is_some_and(|best| (best.class, best.points.len() > 1) >= (class, points.len() > 1))
        {
            self.refused += 1;
            return None;
        }
        let half = counts.into_iter().nth_back(1).unwrap_or_else(|| last.clone());
        self.best = Some(Measurement { class, points, members, counts: [half, last] });
        self.refused = 0;
        Some(())
    }
}
