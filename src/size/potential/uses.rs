//! How often each closure may be called, so that its maker can pay for each call in advance.
//!
//! This is found first, as a least fixed point, because a count times a potential is not linear.

use rustc_hash::FxHashMap;

use super::{Rule, Tally};
use crate::effort;
use crate::size::paths::{Form, FunctionId, Functions, Path, TermId};

/// Stands for any count above [`MOST`].
pub const MANY: u32 = u32::MAX;
const MOST: u32 = 8;

/// The calls of a closure that must be paid for, under each [`Tally`].
pub type Count = [u32; 2];

/// What each function asks of each input that is a closure, under each tally.
#[derive(Default)]
pub struct Uses(FxHashMap<(Tally, FunctionId, usize), Count>);

impl Uses {
    pub fn of(functions: &Functions) -> Self {
        let mut uses = Self::default();
        let mut is_changed = !functions.opaque.is_empty();
        while std::mem::take(&mut is_changed) {
            for id in functions.ids().collect::<Vec<_>>().into_iter().rev() {
                let returns = functions[id].returns.iter().map(|path| Rule::returning(id, path));
                let edges = functions[id].edges.iter().map(|path| Rule::edge(id, path));
                for rule in returns.chain(edges) {
                    let counts = uses.on(functions, &rule);
                    let inputs = rule.path.slots[..functions[id].inputs].iter().flatten();
                    for (input, term) in inputs.enumerate() {
                        let known = uses.0.entry((rule.tally, id, input)).or_default();
                        let more =
                            [0, 1].map(|tally| known[tally].max(counts[term.index()][tally]));
                        is_changed |= std::mem::replace(known, more) != more;
                    }
                }
            }
        }
        uses
    }

    /// The count of each term of a rule's path.
    pub fn on(&self, functions: &Functions, rule: &Rule) -> Vec<Count> {
        let Path { terms, .. } = rule.path;
        effort::spend(terms.count());
        let mut counts = vec![[0; 2]; terms.count()];
        let asked = |key| self.0.get(&key).copied().unwrap_or_default();
        for &(call, tally) in &rule.calls {
            for (input, term) in call.slots.iter().enumerate() {
                add(&mut counts, *term, asked((tally, call.function, input)), 1);
            }
            add(&mut counts, call.closure, Tally::ALL.map(|own| u32::from(own == tally)), 1);
        }
        for closure in terms.ids().rev() {
            let Form::Closure(procedure, captured) = &terms[closure].form else { continue };
            let Some(&function) = functions.opaque.get(procedure) else { continue };
            for (tally, times) in Tally::ALL.into_iter().zip(counts[closure.index()]) {
                for (input, &term) in captured.iter().enumerate() {
                    add(&mut counts, Some(term), asked((tally, function, input)), times);
                }
            }
        }
        counts
    }
}

fn add(counts: &mut [Count], term: Option<TermId>, each: Count, times: u32) {
    for (count, each) in
        term.map_or(&mut [][..], |own| &mut counts[own.index()]).iter_mut().zip(each)
    {
        *count = count.saturating_add(each.saturating_mul(times));
        if *count > MOST {
            *count = MANY;
        }
    }
}
