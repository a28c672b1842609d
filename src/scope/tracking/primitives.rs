//! What each primitive does with the name.

use super::calls::Point;
use super::values::{CLEAN, CLOSED, FALSE, NAME, NULL, OPEN, SYMBOL, Shape, TRUE, Value};
use super::{Birth, Cell, State, Tracker};
use crate::analysis::Description;
use crate::analysis::domain::kinds::{self, Kinds};
use crate::builtins::primitives::Primitive;
use crate::builtins::signature::Action;
use crate::semantics::Operand;
use crate::syntax::{Atom, Number};

const HOLDERS: Kinds = kinds::PAIR | kinds::VECTOR | kinds::RECORD | kinds::PROCEDURE;

impl Tracker<'_> {
    /// The outcomes of a primitive on the values of a state, unless it cannot return.
    pub(super) fn primitive(
        &mut self,
        point: Point,
        primitive: Primitive,
        mut state: State,
    ) -> Option<Vec<State>> {
        use Primitive::*;
        let seen = self.solved.observations.at(point.at)?;
        if let Box | EmptyBox | Unbox | SetBox = primitive {
            let result = self.variable(point, primitive, &mut state);
            return Some(vec![state.giving(self.narrowed(result, &seen.result)?)]);
        }
        let action = primitive.row().action;
        if !matches!(action, Action::Selects(_)) {
            for (index, description) in seen.operands.iter().enumerate() {
                state.values[index] = self.current(&state, index, description)?;
            }
        }
        let operands = state.values.clone();
        let truth = |known: Option<bool>| known.map_or(CLEAN, |own| if own { TRUE } else { FALSE });
        let result = match (primitive, action) {
            (Cons, _) => self.values.cons(operands[0], operands[1]),
            (Append, _) => {
                let items = self.values.items(operands[0]);
                items.into_iter().rfold(operands[1], |rest, (item, is_there)| match is_there {
                    true => self.values.cons(item, rest),
                    false => self.values.list(Some(item), rest),
                })
            }
            (Record, _) => self.values.add(Shape::Record(operands.clone())),
            (Vector | MakeVector, _) => self.values.most_exposed(operands.clone()).any(),
            (ListToVector | ListToRecord, _) => {
                let element = self.values.element(*operands.last()?);
                self.values.most_exposed(element).any()
            }
            (VectorToList, _) => self.values.list(Some(self.values.flat(operands[0])), NULL),
            (_, Action::Searches(_)) => {
                let element = self.values.element(operands[1]).unwrap_or(FALSE);
                let found = match primitive {
                    Assq | Assv | Assoc => element,
                    _ => self.values.list(Some(element), self.values.spine(operands[1]).tail),
                };
                self.values.join(found, CLEAN)
            }
            (_, Action::Selects(_)) => self.select(primitive, &state, &seen.operands[0])?,
            (_, Action::Changes(_)) => {
                self.change(point, primitive, &mut state);
                CLEAN
            }
            (_, Action::Passes) => operands[0],
            (Eq | Eqv, _) => truth(self.equality(operands[0], operands[1])),
            (Not, _) => truth(self.equality(operands[0], FALSE)),
            (IsPair, _) => truth(self.is_of(operands[0], kinds::PAIR)),
            (IsNull, _) => truth(self.is_of(operands[0], kinds::NULL)),
            (IsSymbol, _) => truth(self.is_of(operands[0], kinds::SYMBOL)),
            (IsRecord, _) => truth(match self.values.shape(operands[0]) {
                Shape::Record(fields) => self.equality(fields[0], operands[1]).filter(|&is| is),
                _ => self.is_of(operands[0], kinds::RECORD).filter(|&is| !is),
            }),
            (_, Action::Builds | Action::Copies) => OPEN,
            (Concrete, _) => {
                self.give_up(
                    point,
                    "the analysis sees only a model of this; ask of the source, with `--bt`",
                );
                CLEAN
            }
            _ => CLEAN,
        };
        let result = self.narrowed(result, &seen.result)?;
        if self.values.is_open(result) && self.values.most_exposed(operands).any() == CLOSED {
            self.findings.opened = self.findings.opened.or(Some(self.place(point)));
        }
        let mut outcomes = vec![state.giving(result)];
        if state.birth == Birth::NotYet && self.solved.code.makes_symbol(point.at) {
            let made = if matches!(primitive, StringToSymbol | Numbered) { NAME } else { OPEN };
            outcomes.push(State { birth: Birth::At(point.at), ..state.giving(made) });
            self.findings.sites.insert(point.at, self.place(point));
        }
        Some(outcomes)
    }

    fn variable(&mut self, point: Point, primitive: Primitive, state: &mut State) -> Value {
        let Some(&made) = self.facts.variables.get(&point.at) else {
            self.give_up(point, "this variable is not followed");
            return OPEN;
        };
        if self.facts.groups.contains(&made) {
            return self.values.flat(state.values[0]);
        }
        let old = self.read(state, Cell::Variable(made));
        if primitive == Primitive::Unbox {
            return old;
        }
        let mut new = state.values.last().copied().unwrap_or(CLEAN);
        // One cell stands for the boxes of every call.
        if !self.facts.once.contains(&self.solved.code.procedure_id_at(made)) {
            new = self.values.join(old, new);
        }
        self.store(point, state, Cell::Variable(made), new);
        CLEAN
    }

    fn select(&mut self, primitive: Primitive, state: &State, seen: &Description) -> Option<Value> {
        let object = state.values[0];
        let index = match (primitive, state.values.get(2).map(|&own| self.values.shape(own))) {
            (Primitive::Cdr, _) => Some(1),
            (_, Some(&Shape::Atom(Atom::Number(Number::Small(index))))) => {
                u32::try_from(index).ok()
            }
            (_, Some(_)) => None,
            (_, None) => Some(0),
        };
        let field = match (primitive, self.values.shape(object), index) {
            (Primitive::Car | Primitive::Cdr, _, Some(index)) => {
                self.values.parts(object)?[index as usize]
            }
            (Primitive::RecordRef, Shape::Record(fields), Some(index)) => {
                *fields.get(index as usize + 1)?
            }
            _ => self.values.flat(object),
        };
        // A vector's elements are not told apart.
        let changes = match index.filter(|_| primitive != Primitive::VectorRef) {
            Some(index) => seen.field_changes(index),
            None => seen.changes,
        };
        Some(if changes { self.with_heap(state, field) } else { field })
    }

    fn change(&mut self, point: Point, primitive: Primitive, state: &mut State) {
        let mut stored = self.with_heap(state, state.values[state.values.len() - 1]);
        // A pair may be a part of the form that binds the name.
        if matches!(primitive, Primitive::SetCar | Primitive::SetCdr)
            && self.values.flat(state.values[0]) != CLEAN
        {
            self.findings.opened = self.findings.opened.or(Some(self.place(point)));
            stored = OPEN;
        }
        self.store(point, state, Cell::Heap, stored);
    }

    fn with_heap(&self, state: &State, value: Value) -> Value {
        self.values.most_exposed([value, self.read(state, Cell::Heap)]).any()
    }

    /// An operand as it is now. What was known of one that may have been stored into is out of date.
    pub(super) fn current(&self, state: &State, index: usize, seen: &Description) -> Option<Value> {
        let value = state.values[index];
        self.narrowed(if seen.changes { self.with_heap(state, value) } else { value }, seen)
    }

    /// What is left of a value, if anything, given the kinds that the solution allows.
    pub(super) fn narrowed(&self, value: Value, seen: &Description) -> Option<Value> {
        let kinds = self.kinds(value) & seen.kinds;
        (kinds != kinds::NOTHING).then_some(match value {
            OPEN if kinds & kinds::SYMBOL != 0 => OPEN,
            CLEAN | CLOSED if kinds == kinds::SYMBOL => SYMBOL,
            CLOSED | OPEN if kinds & HOLDERS == 0 => CLEAN,
            _ => value,
        })
    }

    fn kinds(&self, value: Value) -> Kinds {
        match self.values.shape(value) {
            Shape::Any(_) => kinds::ANY,
            Shape::Atom(atom) => kinds::kind_of(atom),
            Shape::Symbol | Shape::Name => kinds::SYMBOL,
            Shape::Pair(..) | Shape::Definition => kinds::PAIR,
            &Shape::List { tail, .. } => kinds::PAIR | self.kinds(tail),
            Shape::Record(_) => kinds::RECORD,
            Shape::Closure(..) => kinds::PROCEDURE,
        }
    }

    fn is_of(&self, value: Value, kind: Kinds) -> Option<bool> {
        let kinds = self.kinds(value);
        (kinds == kind || kinds & kind == 0).then_some(kinds == kind)
    }

    /// Whether two values are `eq?`, if that is known. Another symbol may be spelled as the name is.
    pub(super) fn equality(&self, a: Value, b: Value) -> Option<bool> {
        match (self.values.shape(a), self.values.shape(b)) {
            (Shape::Name, Shape::Name) => Some(true),
            (Shape::Atom(a), Shape::Atom(b)) => Some(a == b),
            _ => (self.kinds(a) & self.kinds(b) == 0).then_some(false),
        }
    }

    /// A variable may hold a list with the name somewhere in it. A step along that list has two
    /// cases, so that a loop is seen to meet the name before it ends.
    pub(super) fn unrolled(
        &mut self,
        state: &State,
        primitive: Primitive,
        operand: Operand,
    ) -> Option<[State; 2]> {
        let (Primitive::Car | Primitive::Cdr, Operand::Local(slot)) = (primitive, operand) else {
            return None;
        };
        let list = state.values[slot as usize];
        let Shape::List { element, tail } = *self.values.shape(list) else { return None };
        self.values.anchor(list)?;
        Some([tail, self.values.pair(element, list)].map(|case| {
            let mut state = state.clone();
            state.values[slot as usize] = case;
            state
        }))
    }
}
