//! The paths through one activation, with the events on them that bear on what it prints. Jumps go
//! forward, so they are an acyclic graph. It is drawn only when a solution is evaluated again.

use rustc_hash::FxHashMap;

use super::evaluation::Evaluation;
use super::facts::{Facts, Term};
use super::models::library_name;
use crate::analysis::domain::kinds::{CHAR, Kinds, NUMBER, PAIR, STRING, SYMBOL};
use crate::analysis::domain::ropes::WRITTEN;
use crate::analysis::domain::{ActivationId, Class, Set};
use crate::builtins::primitives::Primitive;
use crate::support::id;
use crate::syntax::{Atom, Span, Symbol};

id!(Point);

pub struct Trace {
    /// By point, the first being the entry: each event that can come next, and the point after it.
    pub edges: Vec<Vec<(Event, Point)>>,
    /// The values that `parameterize` is about to give the current port, by the term of the thunk
    /// that does so. One that is left over was made for some other use.
    pub bindings: FxHashMap<Term, Binding>,
}

#[derive(Clone)]
pub enum Event {
    /// Where paths meet.
    Join,
    /// To one of the `named` ports, or to the current one.
    Write {
        text: Set,
        named: Set,
        is_current: bool,
        place: Span,
    },
    /// `get-output-string`
    Read(Set),
    /// The ports are emptied, as Chez's `get-output-string` does.
    Reset(Set),
    Call {
        callees: Vec<ActivationId>,
        /// Which parameter of the caller the operator is, if any.
        parameter: Option<usize>,
        /// What the current port is during the call, if that changes.
        binding: Option<Binding>,
    },
    /// Something may go wrong here, and call the handler.
    Fail,
    Throw(Set),
    Return(Set),
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub ports: Set,
    /// Otherwise it may be some other parameter that is bound.
    pub is_certain: bool,
}

impl Default for Trace {
    fn default() -> Self {
        Self { edges: vec![Vec::new()], bindings: FxHashMap::default() }
    }
}

impl Trace {
    fn point(&mut self) -> Point {
        self.edges.push(Vec::new());
        Point::from(self.edges.len() - 1)
    }
}

impl Evaluation<'_> {
    pub fn note(&mut self, event: Event) {
        if let Some(trace) = &mut self.trace {
            let next = trace.point();
            trace.edges[std::mem::replace(&mut self.facts.point, next).index()].push((event, next));
        }
    }

    /// The point after these paths meet.
    pub fn meeting(&mut self, paths: &[(Facts, Option<Term>)]) -> Point {
        let mut points: Vec<_> = paths.iter().map(|(facts, _)| facts.point).collect();
        points.sort_unstable();
        points.dedup();
        let (Some(trace), [_, _, ..]) = (&mut self.trace, &points[..]) else {
            return points.pop().unwrap_or(self.facts.point);
        };
        let next = trace.point();
        points.iter().for_each(|point| trace.edges[point.index()].push((Event::Join, next)));
        next
    }

    /// A failure matters only if there is a handler to see it.
    pub fn may_fail_unless(&mut self, is_safe: impl FnOnce(&mut Self) -> bool) {
        if self.trace.is_some() && self.code().signal.is_some() && !is_safe(self) {
            let point = self.facts.point;
            self.note(Event::Fail);
            self.facts.point = point;
        }
    }

    /// Before the primitive has narrowed its operands.
    pub fn note_primitive(&mut self, primitive: Primitive, operands: &[Term]) {
        use Primitive::*;
        if let (Some(_), RecordSet, &[ports, tag, index, _]) = (&self.trace, primitive, operands) {
            let [ports, tag, index] = [ports, tag, index].map(|term| self.current(term));
            let values = self.values();
            let is_port = values.only_atom(tag) == Some(&Atom::Symbol(Symbol::new("output-port")));
            if is_port && index == values.integer(WRITTEN as usize) {
                self.note(Event::Reset(ports));
            }
        }
        self.may_fail_unless(|e| {
            let sets: Vec<_> = operands.iter().map(|&term| e.current(term)).collect();
            let is_library = !e.code().spans[e.facts.at.index()].is_known();
            let values = e.values();
            let are = |kinds: Kinds| sets.iter().all(|&set| !values.may_be(set, !kinds));
            match primitive {
                Cons | Vector | Record | Box | EmptyBox | SetBox | Unspecified | Show | Abort => true,
                Eq | Eqv | Equal | Not | IsRecord | IsList | IsPair | IsNull | IsBoolean => true,
                IsSymbol | IsString | IsChar | IsNumber | IsInteger | IsExactInteger => true,
                IsVector | IsBytevector | IsProcedure | IsEof => true,
                Unbox => is_library,
                Car | Cdr => are(PAIR),
                StringAppend | StringLength | StringEqual | StringToSymbol => are(STRING),
                SymbolToString => are(SYMBOL),
                CharEqual | CharToInteger => are(CHAR),
                Add | Subtract | Multiply | NumberEqual | Less | Greater | AtMost | AtLeast => are(NUMBER),
                MakeString => values.kinds(sets[1]) == CHAR && sets[0] == values.integer(1),
                NumberToString => are(NUMBER) && sets[1] == values.integer(10),
                RecordRef => values.peek(sets[0]).iter().all(|&id| {
                    matches!((values.as_object(id).map(|it| it.class), values.only_atom(sets[1])),
                        (Some(Class::Record(own)), Some(&Atom::Symbol(tag))) if own == tag && is_library)
                }),
                _ => false,
            }
        });
    }

    /// Before a call has narrowed its operator. `apply` has no count.
    pub fn note_operator(&mut self, operator: Term, count: Option<u32>) {
        self.may_fail_unless(|e| {
            let (code, set) = (e.code(), e.current(operator));
            let values = e.values();
            values.peek(set).iter().all(|&id| {
                values.as_closure(id).zip(count).is_some_and(|((id, _), count)| {
                    let callee = &code.procedures[id.index()];
                    callee.required == count || callee.required < count && callee.has_rest
                })
            })
        });
    }

    /// Makes a call by way of activations, and notes those that it enters. `frame` is the term of
    /// the operator followed by those of the operands, where they are known.
    pub fn noting_call<E>(
        &mut self,
        frame: &[Term],
        call: impl FnOnce(&mut Self) -> Result<Term, E>,
    ) -> Result<Term, E> {
        let earlier = self.state[self.activation].calls.len();
        let sets: Vec<_> = self.trace.iter().flat_map(|_| frame).copied().collect();
        let sets: Vec<_> = sets.into_iter().map(|term| self.current(term)).collect();
        let result = call(self);
        let (Some(printing), Some(_)) = (self.setting.problem.text, &self.trace) else {
            return result;
        };
        let callees: Vec<_> =
            self.state[self.activation].calls[earlier..].iter().map(|it| it.callee).collect();
        let port_parameter = printing.parameter(self.state);
        let is_call_of = |name| {
            let procedure = callees.first().and_then(|&id| self.state[id].procedure());
            procedure.is_some_and(|id| library_name(&self.code().procedures[id.index()]) == name)
        };
        let (mut made, mut thunks) = (None, Vec::new());
        if let (true, &[_, parameter, ports], &Ok(swap)) =
            (is_call_of("%parameter-swapper"), &sets[..], &result)
        {
            let binding = Binding { ports, is_certain: parameter == port_parameter };
            made = self.values().overlap(parameter, port_parameter).then_some((swap, binding));
        } else if is_call_of("dynamic-wind") {
            let before = frame.get(1).and_then(|before| self.closures.get(before));
            thunks = before.map(|(.., captured)| captured.clone()).unwrap_or_default();
        }
        let mut binding = None;
        if let Some(Trace { bindings, .. }) = &mut self.trace {
            bindings.extend(made);
            binding = thunks.iter().find_map(|swap| bindings.remove(swap));
        }
        let parameter = self.parameters.iter().position(|own| Some(own) == frame.first());
        self.note(Event::Call { callees, parameter, binding });
        result
    }
}
