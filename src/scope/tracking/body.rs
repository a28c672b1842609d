//! One evaluation of a procedure's body.
//!
//! The core's machine joins all paths where they meet. Here those that differ in where the name is
//! must stay apart, each with a frame of its own, so the instructions are walked directly.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::calls::{Point, SummaryId};
use super::values::{CLEAN, DEEPEST_ANCHOR, Exposure, FALSE, NULL, OPEN, Shape, Value};
use super::{Birth, Cell, State, Tracked, Tracker};
use crate::analysis::Observations;
use crate::analysis::domain::kinds::PROCEDURE;
use crate::claims::syntax::is_keyword;
use crate::effort;
use crate::ir::{ExpressionKind, GlobalId};
use crate::semantics::{Capture, ConstantId, Instruction, Label, Operand, Slot};
use crate::syntax::{Atom, Datum, Number};

/// If more paths than this meet, those that differ only deep inside a value are joined.
const MOST_PATHS: usize = 48;

/// The paths that wait at each instruction. Jumps only go forward, so the earliest goes first.
type Waiting = BTreeMap<Label, Vec<State>>;

impl Tracker<'_> {
    pub(super) fn evaluate(&mut self, summary: SummaryId) {
        let own = &self.summaries[summary.index()];
        let id = self.classes[own.class.index()].procedure;
        let (procedure, mut entry) = (&self.solved.code.procedures[id.index()], own.entry.clone());
        entry.values.resize(entry.values.len().max(procedure.frame_size as usize), CLEAN);
        let mut waiting = Waiting::from([(procedure.entry, vec![entry])]);
        while let Some((at, paths)) = waiting.pop_first() {
            for state in self.merged(paths) {
                effort::spend(4 + state.values.len() / 4);
                self.step(Point { summary, at }, state, &mut waiting);
            }
        }
    }

    fn merged(&mut self, mut paths: Vec<State>) -> Vec<State> {
        for depth in (0..=DEEPEST_ANCHOR).rev() {
            if paths.len() <= if depth == DEEPEST_ANCHOR { 1 } else { MOST_PATHS } {
                break;
            }
            let mut groups = IndexMap::<_, State, FxBuildHasher>::default();
            for path in paths {
                let key = self.partition(&path, depth);
                let joined = groups.get(&key).map(|old| self.join(old, &path));
                groups.insert(key, joined.unwrap_or(path));
            }
            paths = groups.into_values().collect();
        }
        paths
    }

    /// Leaves waiting each path that goes on from an instruction. `None` is a path that ends.
    fn step(&mut self, point: Point, mut state: State, waiting: &mut Waiting) -> Option<()> {
        let (code, next) = (self.solved.code, Label(point.at.0 + 1));
        let mut go = |label, state| {
            waiting.entry(label).or_default().push(state);
            Some(())
        };
        let captured = |this: &Self, index: u32| {
            this.classes[this.summaries[point.summary.index()].class.index()].captured
                [index as usize]
        };
        let instruction = code.instructions[point.at.index()];
        let (to, outcomes) = match instruction {
            Instruction::Move { to, from } => (to, self.giving(&state, from)),
            Instruction::Captured { to, index } => (to, vec![state.giving(captured(self, index))]),
            Instruction::Global { to, global } => {
                (to, vec![state.giving(self.global(point, &state, global)?)])
            }
            Instruction::Closure { to, procedure } => {
                let captures = code.procedures[procedure.index()].captures.iter();
                let held = captures.map(|capture| match *capture {
                    Capture::Local(slot) => state.values[slot as usize],
                    Capture::Captured(index) => captured(self, index),
                });
                (to, vec![state.giving(self.closure(procedure, state.birth, held.collect()))])
            }
            Instruction::Unary { primitive, to, operand } => {
                if let Some(cases) = self.unrolled(&state, primitive, operand) {
                    cases.into_iter().for_each(|case| _ = self.step(point, case, waiting));
                    return None;
                }
                let operands = vec![self.operand(&state, operand)];
                (to, self.primitive(point, primitive, state.with(operands))?)
            }
            Instruction::Binary { primitive, to, left, right } => {
                let operands = [left, right].map(|own| self.operand(&state, own));
                (to, self.primitive(point, primitive, state.with(operands.into()))?)
            }
            Instruction::Primitive { to, .. } if self.facts.groups.contains(&point.at) => {
                let held = self.values.most_exposed(state.values[..to as usize].iter().copied());
                (to, vec![state.giving(held.any())])
            }
            Instruction::Primitive { primitive, to, count } => {
                (to, self.primitive(point, primitive, state.slots(to, count))?)
            }
            Instruction::Call { callee, count, .. } => {
                let outcomes = self.observed_call(point, state.slots(callee, count + 1), false)?;
                state.values[callee as usize..].fill(CLEAN);
                (callee, outcomes)
            }
            Instruction::TailCall { callee, count, .. } => {
                let outcomes = self.observed_call(point, state.slots(callee, count + 1), false)?;
                return self.finish(point, outcomes);
            }
            Instruction::Apply { callee } => {
                let outcomes = self.observed_call(point, state.slots(callee, 2), true)?;
                return self.finish(point, outcomes);
            }
            Instruction::Return { from } => {
                let outcomes = self.giving(&state, from);
                return self.finish(point, outcomes);
            }
            Instruction::Jump { to, .. } => return go(to, state),
            Instruction::Cond { test, expected, otherwise } => {
                let test = self.operand(&state, test);
                let is_true = self.equality(test, FALSE).map(|is_false| !is_false);
                if is_true != Some(expected) {
                    go(otherwise, state.clone());
                }
                return if is_true == Some(!expected) { None } else { go(next, state) };
            }
            Instruction::SetGlobal { global, from } => {
                if code.signal.is_some() && code.globals[global.index()].name.as_str() == "%handler"
                {
                    self.give_up(
                        point,
                        "exceptions are handled here, and handlers are not followed",
                    );
                }
                let value = self.operand(&state, from);
                self.store(point, &mut state, Cell::Global(global), value);
                return go(next, state);
            }
            Instruction::Continuation { to } => {
                self.take_continuation(point, &mut state);
                (to, vec![state.giving(CLEAN)])
            }
            Instruction::Throw { value, .. } => {
                let (value, mut thrown) = (self.operand(&state, value), self.thrown.0.clone());
                if self.include(&mut thrown, state.giving(value)) {
                    self.thrown.0 = thrown;
                    self.pending.extend(&self.thrown.1);
                }
                return None;
            }
        };
        for outcome in outcomes {
            let mut values = state.values.clone();
            values[to as usize] = outcome.values[0];
            go(next, State { values, ..outcome });
        }
        Some(())
    }

    fn giving(&mut self, state: &State, operand: Operand) -> Vec<State> {
        vec![state.giving(self.operand(state, operand))]
    }

    fn operand(&mut self, state: &State, operand: Operand) -> Value {
        match operand {
            Operand::Local(slot) => state.values[slot as usize],
            Operand::Constant(constant) => self.constant(constant),
        }
    }

    fn constant(&mut self, constant: ConstantId) -> Value {
        let datum = &self.solved.code.constants[constant.index()];
        match datum.as_atom() {
            _ if self.is_followed(datum) => OPEN,
            Some(
                atom @ (Atom::Null
                | Atom::Boolean(_)
                | Atom::Symbol(_)
                | Atom::Number(Number::Small(_))),
            ) => self.values.add(Shape::Atom(atom.clone())),
            _ => CLEAN,
        }
    }

    /// Under `quasiquote` a form binds nothing, so that word is taken to open what it heads.
    fn is_followed(&self, datum: &Datum) -> bool {
        if self.tracked != Tracked::Literal {
            return datum.as_symbol().is_some_and(|word| word.as_str() == "quasiquote");
        }
        let mut pending = vec![datum];
        while let Some(part) = pending.pop() {
            effort::spend(1);
            if part.as_symbol().is_some_and(|word| !is_keyword(word)) {
                return true;
            }
            pending.extend(part.children());
        }
        false
    }

    fn global(&mut self, point: Point, state: &State, global: GlobalId) -> Option<Value> {
        let (code, program) = (self.solved.code, self.solved.program);
        let seen = &self.solved.observations.at(point.at)?.result;
        let mut value = self.read(state, Cell::Global(global));
        if self.tracked == Tracked::Loaded && !code.globals[global.index()].assigned {
            let form = program.forms.iter().find(|form| form.defines == Some(global));
            if form
                .is_some_and(|own| matches!(program[own.value].kind, ExpressionKind::Constant(_)))
            {
                value = CLEAN;
            }
        }
        match seen.procedures[..] {
            [only]
                if seen.kinds == PROCEDURE
                    && (value == CLEAN || code.procedures[only.index()].captures.is_empty()) =>
            {
                Some(self.loaded_closure(only))
            }
            _ => self.narrowed(value, seen),
        }
    }

    /// If it `spreads`, the last operand is a list of them.
    fn observed_call(
        &mut self,
        point: Point,
        mut call: State,
        spreads: bool,
    ) -> Option<Vec<State>> {
        let seen = self.solved.observations.at(point.at)?;
        for (index, description) in seen.operands.iter().enumerate().skip(1) {
            call.values[index] = self.current(&call, index, description)?;
        }
        let spread = if spreads { call.values.pop()? } else { NULL };
        let mut outcomes = self.call(point, &call, spread, &seen.operands[0]);
        // The analysis answers some of the library's tests without reaching their bodies.
        let mut callees = seen.operands[0].procedures.iter();
        if callees.any(|id| Observations::may_skip(&self.solved.code.procedures[id.index()])) {
            outcomes.push(call.giving(CLEAN));
        }
        outcomes.retain_mut(|own| {
            self.narrowed(own.values[0], &seen.result).map(|value| own.values[0] = value).is_some()
        });
        Some(outcomes)
    }

    /// Any throw may return from this procedure, unless it belongs to a run with another name.
    fn take_continuation(&mut self, point: Point, state: &mut State) {
        self.thrown.1.insert(point.summary);
        let own = self.summaries[point.summary.index()].entry.birth;
        let fits = |thrown: &&State| match (own, thrown.birth) {
            (Birth::NotYet, _) => true,
            (_, Birth::NotYet) => false,
            (Birth::At(own), Birth::At(other)) => own == other,
            _ => true,
        };
        self.finish(point, self.thrown.0.values().filter(fits).cloned().collect());
        if let Birth::At(_) = state.birth {
            self.write(state, Cell::Frames, OPEN);
        }
    }

    /// Adds to what the procedure returns. The path goes no further.
    fn finish(&mut self, point: Point, outcomes: Vec<State>) -> Option<()> {
        let (id, place) = (point.summary.index(), self.place(point));
        let mut known = std::mem::take(&mut self.summaries[id].outcomes);
        for mut outcome in outcomes {
            if let (Birth::NotYet, Birth::At(site)) =
                (self.summaries[id].entry.birth, outcome.birth)
            {
                if self.exposure(&outcome) != Exposure::Open {
                    outcome.birth = Birth::Anywhere;
                } else if self.values.is_open(outcome.values[0]) && place.is_known() {
                    self.findings.returned.entry(site).or_insert(place);
                }
            }
            if self.include(&mut known, outcome) {
                self.pending.extend(&self.summaries[id].callers);
            }
        }
        self.summaries[id].outcomes = known;
        None
    }

    pub(super) fn store(&mut self, point: Point, state: &mut State, cell: Cell, value: Value) {
        if let Birth::At(site) = state.birth
            && self.values.is_open(value)
        {
            let place = self.place(point);
            self.findings.stored.entry(site).or_insert(place);
        }
        self.write(state, cell, value);
    }

    pub(super) fn give_up(&mut self, point: Point, reason: &'static str) {
        self.findings.obstacle = self.findings.obstacle.or(Some((self.place(point), reason)));
    }
}

impl State {
    fn with(&self, values: Vec<Value>) -> Self {
        Self { birth: self.birth, values, store: self.store.clone() }
    }

    pub(super) fn giving(&self, result: Value) -> Self {
        self.with(vec![result])
    }

    fn slots(&self, first: Slot, count: u32) -> Self {
        self.with(self.values[first as usize..][..count as usize].into())
    }
}
