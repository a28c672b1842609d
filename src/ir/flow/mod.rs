//! Derives a library procedure's signature from its code, by a small flow analysis of one call.
//!
//! The operands are unknowns. The analysis follows them through the library's helpers, closures
//! and lists, and notes what is done to them and to anything else that the call has not made.
//! It evaluates the call again and again until no value grows.

mod activations;
mod primitives;
mod values;

use activations::{Activation, ActivationId, Arguments, Phase};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use values::{Object, ObjectId, Site, Value};

use super::{Definitions, ExpressionId, ExpressionKind, GlobalId, Operator, Program, VariableId};
use crate::builtins::primitives::Control;
use crate::builtins::signature::{Operands, Signature, Sorts, sorts, state};
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Kind};

struct Flow<'a> {
    program: &'a Program,
    definitions: &'a Definitions<'a>,
    /// The sorts of the operands, unless even their number is unknown.
    operands: Option<&'a [Sorts]>,
    activations: Vec<Activation>,
    callees: FxHashMap<(ExpressionId, ActivationId, ObjectId), ActivationId>,
    variables: FxHashMap<(VariableId, ActivationId), Value>,
    objects: IndexMap<Site, Object, FxBuildHasher>,
    /// What the code in hand has done so far.
    effects: Signature,
    round: u32,
    has_grown: bool,
}

/// A call with more operands is analysed as one with any number.
pub const MOST_OPERANDS: usize = 8;

pub fn signature(
    definitions: &Definitions,
    operator: Operator,
    operands: Option<&[Sorts]>,
) -> Signature {
    let roots = [Phase::Load, Phase::Call, Phase::Later].map(|phase| Activation::new(phase, None));
    let (callees, variables, objects, effects) = Default::default();
    let mut flow = Flow {
        program: definitions.program,
        definitions,
        operands,
        activations: roots.into(),
        callees,
        variables,
        objects,
        effects,
        round: 0,
        has_grown: true,
    };
    let count = match operator {
        Operator::Primitive(primitive) => primitive.arity(),
        Operator::Global(_) => None,
    };
    let known = operands.map(<[_]>::len).or(count);
    let first = (0..known.unwrap_or(0)).map(|at| Value::operands(Operands::only(at))).collect();
    let mut calls = vec![Arguments { first, more: None }];
    // With any number of operands, the first few still have positions of their own.
    for at in (0..MOST_OPERANDS).filter(|_| known.is_none()) {
        let mut next = calls[at].clone();
        next.first.push(Value::operands(Operands::only(at)));
        next.more = (at + 1 == MOST_OPERANDS).then(|| Value::operands(Operands::from(at + 1)));
        calls.push(next);
    }
    let mut result = Value::default();
    while std::mem::take(&mut flow.has_grown) {
        flow.round += 1;
        calls.iter().for_each(|arguments| _ = result.join(&flow.start(operator, arguments)));
        // The result itself is shared, and only what it holds is stored.
        let (operands, parts, kept_in) = Default::default();
        flow.escape(&Value { operands, parts, kept_in, ..result.clone() }, false);
    }
    Signature {
        returns: flow.sorts(&result),
        shares: result.sources(),
        relays: result.is_foreign || result.is_tail_result,
        returns_itself: !Value { is_tail_result: false, ..result }.is_empty(),
        ..flow.effects
    }
}

pub fn sort_of(datum: &Datum) -> Sorts {
    match (&datum.kind, datum.as_atom()) {
        (_, Some(atom)) => sort_of_atom(atom),
        (Kind::List(_) | Kind::Dotted(_), _) => sorts::PAIR,
        (Kind::Vector(_), _) => sorts::VECTOR,
        _ => sorts::ANY,
    }
}

pub fn sort_of_atom(atom: &Atom) -> Sorts {
    match atom {
        Atom::Null => sorts::NULL,
        Atom::Boolean(false) => sorts::FALSE,
        Atom::Boolean(true) => sorts::TRUE,
        Atom::Number(_) => sorts::NUMBER,
        Atom::Char(_) => sorts::CHAR,
        Atom::String(_) => sorts::STRING,
        Atom::Symbol(_) => sorts::SYMBOL,
        Atom::Bytes(_) => sorts::BYTES,
        Atom::Procedure(_) => sorts::PROCEDURE,
        Atom::Opaque(_) => sorts::ANY & !sorts::DATUM,
    }
}

impl Flow<'_> {
    /// Makes the call in question.
    fn start(&mut self, operator: Operator, arguments: &Arguments) -> Value {
        let at = (ExpressionId(0), Phase::Call.root());
        match operator {
            Operator::Primitive(primitive) => {
                let operands = arguments.first.iter().chain(&arguments.more).cloned();
                self.primitive(at, primitive, &[], &operands.collect::<Vec<_>>())
            }
            Operator::Global(global) => {
                // A wrong number of operands is a failure only if the number is given.
                let (operator, may_fail) = (self.global(global), self.effects.may_fail);
                let (result, effects) = self.apart(|flow| flow.call(at, &operator, arguments));
                self.note(effects, &result);
                if result.is_empty() && self.operands.is_none() {
                    self.effects.may_fail = may_fail;
                }
                result
            }
        }
    }

    /// Runs `work`, and gives its effects apart from those so far.
    fn apart(&mut self, work: impl FnOnce(&mut Self) -> Value) -> (Value, Signature) {
        let outer = std::mem::take(&mut self.effects);
        let result = work(self);
        (result, std::mem::replace(&mut self.effects, outer))
    }

    /// Adds the effects of code with this result. Any failure looks for a handler and words a
    /// message, so of code that never returns only the lasting effects count.
    fn note(&mut self, effects: Signature, result: &Value) {
        let Signature { calls, changes, writes, writes_state, jumps, .. } = effects;
        let lasts = !calls.with(changes).is_empty() || writes != 0 || writes_state || jumps;
        let is_failure = result.is_empty() && !lasts;
        let failure = Signature { may_fail: true, ..Signature::default() };
        self.effects = self.effects.with(if is_failure { failure } else { effects });
    }

    fn evaluate(&mut self, id: ExpressionId, at: ActivationId) -> Value {
        let program = self.program;
        deeper(|| match &program[id].kind {
            ExpressionKind::Constant(datum) => Value::atom(sort_of(datum)),
            ExpressionKind::Unspecified => Value::atom(sorts::UNSPECIFIED),
            &ExpressionKind::Local(variable) => {
                let home = self.home(variable, at);
                let mut value = self.variables.get(&(variable, home)).cloned().unwrap_or_default();
                value.is_hidden |= program[variable].assigned && self.phase(home) == Phase::Load;
                self.effects.reads_state |= program[variable].assigned && value.is_hidden;
                value
            }
            &ExpressionKind::Global(global) => self.global(global),
            &ExpressionKind::SetLocal(variable, value) => {
                let (value, home) = (self.operand(value, at), self.home(variable, at));
                self.bind(variable, home, &value);
                self.use_state(false, self.phase(at) == Phase::Later);
                if self.phase(home) == Phase::Load {
                    self.effects.sets_parameters = true;
                    self.keep(&value);
                }
                Value::atom(sorts::UNSPECIFIED)
            }
            &ExpressionKind::SetGlobal(_, value) => {
                let value = self.operand(value, at);
                self.keep(&value);
                Value::atom(sorts::UNSPECIFIED)
            }
            &ExpressionKind::If(test, yes, no) => {
                let test = self.operand(test, at);
                let (test, mut result) = (self.sorts(&test), Value::default());
                for (branch, taken) in [(yes, !sorts::FALSE), (no, sorts::FALSE)] {
                    if test & taken != 0 {
                        let (value, effects) = self.apart(|flow| flow.evaluate(branch, at));
                        self.note(effects, &value);
                        result.join(&value);
                    }
                }
                result
            }
            &ExpressionKind::Let(variable, value, body) => {
                self.block(&[(variable, value)], body, at)
            }
            ExpressionKind::Letrec(bindings, body) => self.block(bindings, *body, at),
            ExpressionKind::Sequence(parts) => {
                let (last, earlier) = (parts[parts.len() - 1], &parts[..parts.len() - 1]);
                self.each(earlier, at).map(|_| self.evaluate(last, at)).unwrap_or_default()
            }
            ExpressionKind::Lambda(_) => self.make((id, 0, at), sorts::PROCEDURE, &[]),
            ExpressionKind::Call(operator, operands) => {
                let operator = self.operand(*operator, at);
                let Some(first) = self.each(operands, at) else { return Value::default() };
                self.call((id, at), &operator, &Arguments { first, more: None })
            }
            ExpressionKind::Primitive(primitive, operands) => (self.each(operands, at))
                .map(|values| self.primitive((id, at), *primitive, operands, &values))
                .unwrap_or_default(),
            ExpressionKind::Control(control, operands) => (self.each(operands, at))
                .map(|values| self.control((id, at), *control, values))
                .unwrap_or_default(),
        })
    }

    fn operand(&mut self, id: ExpressionId, at: ActivationId) -> Value {
        self.evaluate(id, at).received()
    }

    /// `None` if one of them does not return.
    fn each(&mut self, operands: &[ExpressionId], at: ActivationId) -> Option<Vec<Value>> {
        let value = |&id| Some(self.operand(id, at)).filter(|value| !value.is_empty());
        operands.iter().map(value).collect()
    }

    fn block(
        &mut self,
        bindings: &[(VariableId, ExpressionId)],
        body: ExpressionId,
        at: ActivationId,
    ) -> Value {
        bindings.iter().for_each(|&(variable, _)| self.bind(variable, at, &Value::default()));
        for &(variable, value) in bindings {
            let value = self.operand(value, at);
            if value.is_empty() {
                return value;
            }
            self.bind(variable, at, &value);
        }
        self.evaluate(body, at)
    }

    fn control(
        &mut self,
        at: (ExpressionId, ActivationId),
        control: Control,
        mut values: Vec<Value>,
    ) -> Value {
        self.effects.jumps |= control != Control::Apply;
        match control {
            Control::Apply => self.apply(at, &values[0].clone(), values.remove(1)),
            // Whatever is thrown has escaped, and so comes back as if from outside.
            Control::Continuation => {
                let thrown = Value { is_tail_result: true, ..Value::default() };
                self.has_grown |= self.activations[at.1.index()].result.join(&thrown);
                Value::foreign()
            }
            Control::Throw => {
                self.escape(&values[1], true);
                Value::default()
            }
        }
    }

    fn global(&mut self, global: GlobalId) -> Value {
        // The library's variables are private. Another name after `set!` is a local variable's.
        let own = &self.program[global];
        let changes = own.name.as_str().starts_with('%') && state::is_assigned(own.name);
        match self.definitions.of(global) {
            &[value] if !own.assigned && !changes => {
                self.apart(|flow| flow.operand(value, Phase::Load.root())).0
            }
            [] if own.name.as_str() == super::Global::REFUSAL => {
                self.effects.may_fail = true;
                Value::default()
            }
            _ => {
                self.use_state(true, false);
                Value::hidden()
            }
        }
    }

    /// Puts a value in the library's state.
    fn keep(&mut self, value: &Value) {
        self.use_state(false, true);
        self.escape(value, true);
    }

    fn use_state(&mut self, reads: bool, writes: bool) {
        self.effects.reads_state |= reads;
        self.effects.writes_state |= writes;
        self.effects.has_other_state |= reads || writes;
    }

    fn bind(&mut self, variable: VariableId, at: ActivationId, value: &Value) {
        self.has_grown |= self.variables.entry((variable, at)).or_default().join(value);
    }

    /// The activation that binds a variable: this one, or one in which its procedure was made.
    fn home(&self, variable: VariableId, mut at: ActivationId) -> ActivationId {
        while !self.variables.contains_key(&(variable, at))
            && let Some((_, closure)) = self.activations[at.index()].origin
        {
            at = self.site(closure).2;
        }
        at
    }
}
