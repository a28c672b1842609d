//! Writes calls. The commonest library procedures are open-coded, as the primitives that they wrap.

use rustc_hash::FxHashMap;

use super::{Context, Lowering};
use crate::builtins::library;
use crate::builtins::primitives::{Control, Primitive};
use crate::builtins::signature::sorts;
use crate::ir::{ExpressionId, ExpressionKind, Form, Global, GlobalId, Operator, Origin, Program};
use crate::semantics::{Instruction, Operand, Slot};
use crate::syntax::{Atom, Number, Span};

/// How a call of a library procedure is written with primitives.
enum Opening {
    /// The operands, and this constant after them, are combined from the left.
    Left(Primitive, Option<Atom>),
    /// Likewise, from the right.
    Right(Primitive, Option<Atom>),
    Whole(Primitive),
    /// The letters of `c...r`.
    Path(&'static str),
}

fn opening(name: &'static str, count: usize) -> Option<Opening> {
    use Primitive::*;
    let integer = |n| Some(Atom::Number(Number::Small(n)));
    Some(match (name, count) {
        ("+", 2..) => Opening::Left(Add, None),
        ("-", 1) => Opening::Left(Multiply, integer(-1)),
        ("-", 2..) => Opening::Left(Subtract, None),
        ("*", 2..) => Opening::Left(Multiply, None),
        ("/", 2..) => Opening::Left(Divide, None),
        ("string-append", 2..) => Opening::Left(StringAppend, None),
        ("number->string", 1) => Opening::Left(NumberToString, integer(10)),
        ("=", 2) => Opening::Whole(NumberEqual),
        ("<", 2) => Opening::Whole(Less),
        (">", 2) => Opening::Whole(Greater),
        ("<=", 2) => Opening::Whole(AtMost),
        (">=", 2) => Opening::Whole(AtLeast),
        ("char=?", 2) => Opening::Whole(CharEqual),
        ("string=?", 2) => Opening::Whole(StringEqual),
        ("member", 2) => Opening::Whole(Member),
        ("assoc", 2) => Opening::Whole(Assoc),
        ("vector", _) => Opening::Whole(Vector),
        ("list", 1..) => Opening::Right(Cons, Some(Atom::Null)),
        ("cons*", 2..) => Opening::Right(Cons, None),
        ("append", 2..) => Opening::Right(Append, None),
        (_, 1) => Opening::Path(library::selector_path(name)?),
        _ => return None,
    })
}

/// Whether a global is the library's, and is never assigned.
fn is_fixed(global: &Global) -> bool {
    global.origin == Origin::Library && !global.assigned
}

pub fn aliases(program: &Program) -> FxHashMap<GlobalId, GlobalId> {
    let alias = |form: &Form| match program[form.value].kind {
        ExpressionKind::Global(other) if is_fixed(&program[other]) => {
            Some((form.defines.filter(|&own| is_fixed(&program[own]))?, other))
        }
        _ => None,
    };
    program.forms.iter().filter_map(alias).collect()
}

impl Lowering<'_> {
    pub(super) fn call(
        &mut self,
        operator: ExpressionId,
        operands: &[ExpressionId],
        top: Slot,
        context: Context,
        span: Span,
    ) {
        let (library, direct) = match self.program[operator].kind {
            ExpressionKind::Global(global) => {
                let global = &self.program[*self.aliases.get(&global).unwrap_or(&global)];
                (is_fixed(global).then(|| global.name.as_str()), true)
            }
            ExpressionKind::Local(variable) => {
                (None, self.uses.variables[variable.index()].lambda.is_some())
            }
            _ => (None, false),
        };
        let opened = |name| opening(name, operands.len()).or_else(|| self.indexing(name, operands));
        if let Some(opening) = library.and_then(opened) {
            self.open(opening, operands, top, span);
            return self.deliver(Operand::Local(top), top, context, span);
        }
        self.expression(operator, top, Context::Value);
        let (callee, count) = (top, self.fill(operands, top + 1));
        // The user's frame stays while the library runs, so that an error there has a place.
        let keeps_frame = span.is_known() && library.is_some();
        if context == Context::Tail && (!keeps_frame || self.passes_control_on(operator, count)) {
            self.emit(Instruction::TailCall { callee, count, direct }, span);
        } else {
            self.produce(Instruction::Call { callee, count, direct }, top, context, span);
        }
    }

    fn passes_control_on(&mut self, operator: ExpressionId, count: u32) -> bool {
        let ExpressionKind::Global(global) = self.program[operator].kind else { return false };
        let operands = vec![sorts::ANY; count as usize];
        self.signatures.of_call(Operator::Global(global), &operands).passes_control_on()
    }

    /// `(list-ref e 2)` is `(caddr e)`.
    fn indexing(&self, name: &str, operands: &[ExpressionId]) -> Option<Opening> {
        let ("list-ref", &[_, index]) = (name, operands) else { return None };
        let ExpressionKind::Constant(index) = &self.program[index].kind else { return None };
        let &Atom::Number(Number::Small(index)) = index.as_atom()? else { return None };
        "addddddd".get(..=usize::try_from(index).ok()?).map(Opening::Path)
    }

    /// Leaves the result in `to`.
    pub(super) fn primitive(
        &mut self,
        primitive: Primitive,
        operands: &[ExpressionId],
        to: Slot,
        span: Span,
    ) {
        let mut top = to;
        let instruction = match *operands {
            [only] => Instruction::Unary { primitive, to, operand: self.operand(only, &mut top) },
            [left, right] => {
                let left = self.operand(left, &mut top);
                Instruction::Binary { primitive, to, left, right: self.operand(right, &mut top) }
            }
            _ => Instruction::Primitive { primitive, to, count: self.fill(operands, to) },
        };
        self.emit(instruction, span);
    }

    pub(super) fn control(
        &mut self,
        control: Control,
        operands: &[ExpressionId],
        top: Slot,
        context: Context,
        span: Span,
    ) {
        self.fill(operands, top);
        let (continuation, value) = (Operand::Local(top), Operand::Local(top + 1));
        match control {
            Control::Apply => {
                debug_assert!(context == Context::Tail, "`%apply` is for tail positions");
                self.emit(Instruction::Apply { callee: top }, span);
            }
            Control::Continuation => {
                self.produce(Instruction::Continuation { to: top }, top, context, span)
            }
            Control::Throw => self.emit(Instruction::Throw { continuation, value }, span),
        }
    }

    /// Evaluates operands into the slots from `first` on, and counts them.
    fn fill(&mut self, operands: &[ExpressionId], first: Slot) -> u32 {
        for (slot, &operand) in (first..).zip(operands) {
            self.expression(operand, slot, Context::Value);
        }
        operands.len() as u32
    }

    fn open(&mut self, opening: Opening, operands: &[ExpressionId], to: Slot, span: Span) {
        let mut top = to;
        let (primitive, last, from_right) = match opening {
            Opening::Whole(primitive) => return self.primitive(primitive, operands, to, span),
            Opening::Path(path) => {
                let mut operand = self.operand(operands[0], &mut top);
                for letter in path.chars().rev() {
                    let primitive = if letter == 'a' { Primitive::Car } else { Primitive::Cdr };
                    self.emit(Instruction::Unary { primitive, to, operand }, span);
                    operand = Operand::Local(to);
                }
                return;
            }
            Opening::Left(primitive, last) => (primitive, last, false),
            Opening::Right(primitive, last) => (primitive, last, true),
        };
        let mut values: Vec<_> = operands.iter().map(|&id| self.operand(id, &mut top)).collect();
        values.extend(last.map(|atom| self.atom(atom)));
        if from_right {
            values.reverse();
        }
        let mut total = values[0];
        for (index, &value) in values.iter().enumerate().skip(1) {
            let to = if index + 1 == values.len() { to } else { top };
            let (left, right) = if from_right { (value, total) } else { (total, value) };
            self.emit(Instruction::Binary { primitive, to, left, right }, span);
            total = Operand::Local(to);
        }
    }
}
