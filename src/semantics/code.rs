//! The core language laid out for the machine: operands named, control made explicit.
//!
//! A procedure's frame holds its closure in slot 0, then its parameters, then temporaries. Slots
//! are used as a stack, which gives two invariants:
//!
//! - At a call, every slot below the callee's has been written by this activation. A collector
//!   can therefore take the whole stack up to the last argument as its roots.
//! - Jumps go forward only, and a slot in scope at a jump's target is not written on the way
//!   there, the jump's own `result` aside. Branches can therefore share one frame.

use super::fused::Fused;
use crate::builtins::dialect::Dialect;
use crate::builtins::primitives::Primitive;
use crate::builtins::record_types::Interned;
use crate::builtins::signature::{Action, Row, sorts};
use crate::diagnostic::{Diagnostic, Doubt};
use crate::ir::{Global, GlobalId, LambdaId, Origin};
use crate::support::id;
use crate::syntax::{Datum, Span, Symbol};

id!(
    /// The position of an instruction. It also identifies a call site or an allocation site.
    Label
);
id!(ProcedureId);
id!(ConstantId);

/// An index into the current frame.
pub type Slot = u32;

#[derive(Clone, Debug, Default)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    /// The superinstruction that starts at each of them.
    pub fused: Vec<Fused>,
    /// The place of each instruction; unknown in the library.
    pub spans: Vec<Span>,
    /// In the order of their entries, each one's instructions being contiguous.
    pub procedures: Vec<Procedure>,
    pub constants: Vec<Datum>,
    /// The program's globals, then one for each closed local procedure.
    pub globals: Vec<Global>,
    /// A procedure of no arguments and no captures for each top-level form, in order.
    pub forms: Vec<ProcedureId>,
    /// See [`crate::ir::Program::signal`].
    pub signal: Option<GlobalId>,
    pub dialect: Dialect,
    /// The types whose records are written out in results. Others are opaque.
    pub record_types: Vec<Interned>,
}

#[derive(Clone, Debug)]
pub struct Procedure {
    pub name: Option<Symbol>,
    /// Its own name, or that of the nearest named procedure around it.
    pub owner: Option<Symbol>,
    /// Unknown in the library.
    pub span: Span,
    pub entry: Label,
    /// The names of the parameters, the rest parameter included.
    pub parameters: Vec<Symbol>,
    pub required: u32,
    pub has_rest: bool,
    pub frame_size: u32,
    /// Where its creator finds each variable that it closes over.
    pub captures: Vec<Capture>,
    pub source: Source,
    /// Whether it uses its own closure as a value.
    pub names_itself: bool,
    /// The number of its own instructions.
    pub size: u32,
}

/// What a procedure was lowered from.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    Lambda(LambdaId),
    /// The top-level form with this index.
    Form(usize),
    /// Nothing: it makes the closed local procedures.
    Lifted,
}

#[derive(Clone, Copy, Debug)]
pub enum Capture {
    Local(Slot),
    Captured(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Local(Slot),
    Constant(ConstantId),
}

// A tag byte of its own is quicker to dispatch on than one packed into an operand.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Instruction {
    Move {
        to: Slot,
        from: Operand,
    },
    Captured {
        to: Slot,
        index: u32,
    },
    Global {
        to: Slot,
        global: GlobalId,
    },
    SetGlobal {
        global: GlobalId,
        from: Operand,
    },
    Closure {
        to: Slot,
        procedure: ProcedureId,
    },
    Unary {
        primitive: Primitive,
        to: Slot,
        operand: Operand,
    },
    Binary {
        primitive: Primitive,
        to: Slot,
        left: Operand,
        right: Operand,
    },
    /// The operands are in the `count` slots from `to` on.
    Primitive {
        primitive: Primitive,
        to: Slot,
        count: u32,
    },
    /// Goes on if the test's truth is `expected`, and else to `otherwise`.
    Cond {
        test: Operand,
        expected: bool,
        otherwise: Label,
    },
    /// Leaves a branch, whose value is in `result` if it is wanted.
    Jump {
        to: Label,
        result: Option<Slot>,
    },
    /// The arguments follow the callee's slot, which takes the result. A call is `direct` if its
    /// operator is a global or a variable bound to a lambda.
    Call {
        callee: Slot,
        count: u32,
        direct: bool,
    },
    TailCall {
        callee: Slot,
        count: u32,
        direct: bool,
    },
    /// A tail call on the elements of the list that follows the callee's slot.
    Apply {
        callee: Slot,
    },
    Return {
        from: Operand,
    },
    Continuation {
        to: Slot,
    },
    Throw {
        continuation: Operand,
        value: Operand,
    },
}

impl Procedure {
    /// How many operands it takes, or `-1 - n` if it takes `n` or more.
    pub fn arity(&self) -> i64 {
        if self.has_rest { -1 - i64::from(self.required) } else { self.required.into() }
    }
}

impl Code {
    /// Makes results show the fields of each record type that the code names. A type that is
    /// defined inside a procedure, and so is new in each call, stays opaque.
    pub fn show_records(&mut self) {
        let types = self.constants.iter().filter_map(|datum| Interned::of(datum.as_symbol()?));
        let types: indexmap::IndexMap<_, _> = types.map(|it| (it.tag, it)).collect();
        self.record_types = types.into_values().filter(|it| !it.own.traits.is_local).collect();
    }

    /// The procedure that an instruction belongs to.
    pub fn procedure_at(&self, at: Label) -> &Procedure {
        &self.procedures[self.procedure_id_at(at).index()]
    }

    pub fn procedure_id_at(&self, at: Label) -> ProcedureId {
        (self.procedures.partition_point(|procedure| procedure.entry <= at) - 1).into()
    }

    /// Whether an instruction may give a symbol that none of its operands holds.
    pub fn makes_symbol(&self, at: Label) -> bool {
        let (Instruction::Unary { primitive, .. }
        | Instruction::Binary { primitive, .. }
        | Instruction::Primitive { primitive, .. }) = self.instructions[at.index()]
        else {
            return false;
        };
        let Row { action, gives, .. } = primitive.row();
        gives & sorts::SYMBOL != 0 && matches!(action, Action::Computes | Action::Prints)
    }

    /// The error of using, at `span`, a global that has no value.
    pub fn unbound(&self, global: GlobalId, span: Span) -> Box<Diagnostic> {
        let Global { name, origin, span: definition, .. } = &self.globals[global.index()];
        match origin {
            Origin::Unknown { advice: Some(reason) } if name.as_str() == Global::REFUSAL => {
                Diagnostic::error(span, reason.clone()).doubting(Doubt::Path)
            }
            Origin::Unknown { advice } => {
                let error = Diagnostic::error(span, format!("`{name}` is not defined"));
                advice.iter().fold(error.doubting(Doubt::Path), |error, advice| error.help(advice))
            }
            Origin::User | Origin::Library => {
                Diagnostic::error(span, format!("`{name}` has no value"))
                    .label(*definition, "this definition failed or has not run yet")
            }
        }
    }
}
