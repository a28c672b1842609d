//! Runs that are watched: how often each instruction runs, how large the result is, and whether a
//! call repeats itself for ever.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fault::Limit;
use super::heap::{Heap, View};
use super::instance::{Standard, Stop};
use super::observer::Observer;
use super::value::Value;
use crate::builtins::primitives::Primitive;
use crate::builtins::signature::Action;
use crate::semantics::{Code, Instruction, Interpretation, Label, Stack};
use crate::syntax::Symbol;

/// Two calls whose operands have more new pairs than this are taken to differ.
const MOST_COMPARED: usize = 200;

#[derive(Default)]
pub struct Trace {
    /// For each primitive and call, by its label.
    pub counts: Vec<u32>,
    pub calls: u64,
    /// If present, each symbol that is made up is noted there.
    pub births: Option<Births>,
    /// A call that was made again before it returned, on the same operands and in the same state.
    pub repeated: Option<Label>,
    /// The call that later ones are compared with. As in Brent's search for a cycle, it is
    /// replaced after twice as many calls each time.
    watched: Option<Watched>,
    patience: u64,
}

/// Where the symbols of a run are made up.
#[derive(Default)]
pub struct Births {
    /// The instructions that may be blamed, and the one of them that ran last.
    pub sites: FxHashSet<Label>,
    pub latest: Option<Label>,
    pub symbols: Vec<(Symbol, Option<Label>)>,
}

struct Watched {
    frame: Vec<Value>,
    /// The number of frames beneath it.
    depth: usize,
    made_at: u64,
    /// The frame is no root for the collector, so its handles are good only until the next collection.
    collections: u64,
}

pub struct Traced<'p, 'a> {
    code: &'a Code,
    standard: &'p mut Standard<'a>,
    trace: &'p mut Trace,
}

impl<'p, 'a> Traced<'p, 'a> {
    /// The run starts, or goes on in a handler after a failure. No earlier call is watched then.
    pub fn resuming(code: &'a Code, standard: &'p mut Standard<'a>, trace: &'p mut Trace) -> Self {
        trace.watched = None;
        Self { code, standard, trace }
    }

    fn count(&mut self, at: Label) {
        let count = &mut self.trace.counts[at.index()];
        *count = count.saturating_add(1);
        if let Some(births) = self.trace.births.as_mut().filter(|own| own.sites.contains(&at)) {
            births.latest = Some(at);
        }
    }

    /// Whether only a comparison of identities could tell the values apart.
    fn are_alike(&self, a: &[Value], b: &[Value]) -> bool {
        let world = &self.standard.world;
        if a.len() != b.len() || world.as_procedure(a[0]) != world.as_procedure(b[0]) {
            return false;
        }
        let mut pending: Vec<_> = a.iter().copied().zip(b.iter().copied()).collect();
        for _ in 0..MOST_COMPARED {
            let Some((a, b)) = pending.pop() else { return true };
            match (world.as_pair(a).zip(world.as_pair(b)), world.as_procedure(a)) {
                _ if a == b => {}
                (Some((a, b)), _) => pending.extend(a.into_iter().zip(b)),
                (_, Some(procedure)) if world.as_procedure(b) == Some(procedure) => {
                    let held = 0..self.code.procedures[procedure.index()].captures.len();
                    pending
                        .extend(held.map(|index| (world.field(a, index), world.field(b, index))));
                }
                _ if world.as_number(a).is_some_and(|a| Some(a) == world.as_number(b)) => {}
                _ => return false,
            }
        }
        false
    }
}

impl<'a> Observer<'a> for Traced<'_, 'a> {
    fn standard(&mut self) -> &mut Standard<'a> {
        self.standard
    }

    fn primitive(
        &mut self,
        at: Label,
        primitive: Primitive,
        operands: &[Value],
    ) -> Result<Value, Stop> {
        self.count(at);
        let is_object =
            |value: &Value| value.is_handle() && self.standard.world.as_number(*value).is_none();
        let disturbs = match primitive.row().action {
            Action::Changes(_) => true,
            Action::Acts => primitive != Primitive::ConsoleWrite,
            Action::Compares(_) => operands.iter().all(is_object),
            Action::Searches(_) => is_object(&operands[0]),
            // `write-shared` shows which objects are the same.
            Action::Prints => operands.iter().any(|operand| operand.is_pair()),
            _ => false,
        };
        if disturbs {
            self.trace.watched = None;
        }
        let result = self.standard.primitive(at, primitive, operands)?;
        if let Some(births) = self.trace.births.as_mut().filter(|_| self.code.makes_symbol(at)) {
            births.symbols.extend(result.as_symbol().map(|symbol| (symbol, births.latest)));
        }
        Ok(result)
    }

    /// Stops the run if this call repeats the watched one. Nothing has been stored since, and no
    /// two objects compared, so all that happened in between must happen again.
    fn before_call(
        &mut self,
        at: Label,
        stack: &Stack<Value>,
        frame: &[Value],
    ) -> Result<(), Stop> {
        self.count(at);
        self.trace.calls += 1;
        let statistics = self.standard.world.statistics();
        let collections = statistics.minor_collections + statistics.major_collections;
        let is_running =
            |own: &Watched| own.depth <= stack.frames.len() && own.collections == collections;
        if let Some(watched) = self.trace.watched.as_ref().filter(|own| is_running(own)) {
            if self.are_alike(&watched.frame, frame) {
                self.trace.repeated = Some(at);
                self.standard.failed_at = at;
                return Err(Some(Limit::Steps.into()));
            }
            if self.trace.calls - watched.made_at <= self.trace.patience {
                return Ok(());
            }
            self.trace.patience = 2 * self.trace.patience + 1;
        }
        let is_waited_for = matches!(self.code.instructions[at.index()], Instruction::Call { .. });
        let (depth, made_at) = (stack.frames.len() + usize::from(is_waited_for), self.trace.calls);
        self.trace.watched = Some(Watched { frame: frame.to_vec(), depth, made_at, collections });
        Ok(())
    }

    fn before_apply(&mut self, _: Label, stack: &Stack<Value>, _: Value) -> Result<(), Stop> {
        self.trace.calls += 1;
        self.trace.watched.take_if(|watched| watched.depth > stack.frames.len());
        Ok(())
    }

    fn before_effect(&mut self) {
        self.trace.watched = None;
    }
}

impl Trace {
    pub fn new(code: &Code) -> Self {
        Self { counts: vec![0; code.instructions.len()], ..Self::default() }
    }
}

/// The pairs and atoms of a value written as a tree, unless it is circular. Shared parts are
/// visited once, so this takes no longer than building the value did.
pub fn tree_size(heap: &Heap, value: Value) -> Option<f64> {
    let parts = |value| match heap.view(value) {
        View::Vector(items) | View::Record(_, items) => Some(items),
        _ => heap.pair_fields(value),
    };
    // `None` while the search is inside the object.
    let mut sizes = FxHashMap::<Value, Option<f64>>::default();
    let size = |sizes: &FxHashMap<_, _>, value| sizes.get(&value).copied().unwrap_or(Some(1.0));
    let mut pending = vec![(value, false)];
    while let Some((next, is_leaving)) = pending.pop() {
        let Some(inside) = parts(next) else { continue };
        if is_leaving {
            let own = if next.is_pair() { 1.0 } else { 1.0 + inside.len() as f64 };
            let total: Option<f64> = inside.iter().map(|&part| size(&sizes, part)).sum();
            sizes.insert(next, Some(own + total?));
        } else if let Entry::Vacant(entry) = sizes.entry(next) {
            entry.insert(None);
            pending.push((next, true));
            pending.extend(inside.iter().map(|&part| (part, false)));
        }
    }
    size(&sizes, value)
}
