//! Superinstructions: the commonest short runs of instructions, each done on one dispatch.
//!
//! None has a meaning of its own. Each is a list of instructions, which the machine's one `step`
//! carries out in turn. But the compiler sees `step` applied to a known instruction, with a known
//! primitive and known kinds of operand, and so specializes it: the core's case analysis and the
//! tests of the frame's bounds are done once, when absint is compiled.

use super::machine::{Body, Transfer};
use super::{Code, ConstantId, Instruction, Interpretation, Label, Operand, ProcedureId};
use crate::builtins::primitives::Primitive;
use crate::ir::GlobalId;

/// One of the first slots of a frame.
type Near = u8;

/// Superinstructions are used where the stack has this many slots from the frame's base on, so
/// that no [`Near`] slot can be out of bounds.
pub const NEAR_SLOTS: usize = 1 << Near::BITS;

/// Hands the table to a macro. A family has its members, their fields, and their instructions, of
/// which only the last may jump. In those, `P` is the member's primitive, and `where` names a slot
/// a second time. Of two families that match, the earlier is chosen.
#[rustfmt::skip]
macro_rules! table {
    ($consumer:ident) => { $consumer! {
        [IfPair(IsPair), IfNull(IsNull), IfSymbol(IsSymbol), IfZero(IsZero)]
        { to: Near, a: Near, expected: bool, otherwise: Label } {
            Unary { primitive: P, to, operand: Local(a) },
            Cond { test: Local(test), expected, otherwise } where test = to
        }
        [IfEq(Eq), IfEqual(Equal), IfSame(NumberEqual), IfLess(Less), IfGreater(Greater),
         IfAtMost(AtMost), IfAtLeast(AtLeast)]
        { to: Near, a: Near, b: Near, expected: bool, otherwise: Label } {
            Binary { primitive: P, to, left: Local(a), right: Local(b) },
            Cond { test: Local(test), expected, otherwise } where test = to
        }
        [IfEqConstant(Eq), IfEqvConstant(Eqv), IfEqualConstant(Equal), IfSameConstant(NumberEqual),
         IfLessConstant(Less), IfGreaterConstant(Greater)]
        { to: Near, a: Near, k: ConstantId, expected: bool, otherwise: Label } {
            Binary { primitive: P, to, left: Local(a), right: Constant(k) },
            Cond { test: Local(test), expected, otherwise } where test = to
        }
        [If] { a: Near, expected: bool, otherwise: Label } {
            Cond { test: Local(a), expected, otherwise }
        }
        [Goto] { to: Label } { Jump { to, result: None } }
        [Leave] { to: Label, a: Near } { Jump { to, result: Some(a) } }

        [ReturnSum(Add), ReturnPair(Cons)] { to: Near, a: Near, b: Near } {
            Binary { primitive: P, to, left: Local(a), right: Local(b) },
            Return { from: Local(result) } where result = to
        }

        // The last operand of a call, and the call.
        [EnterFirst(Car), EnterRest(Cdr)]
        { to: Near, a: Near, callee: Near, count: Near, direct: bool } {
            Unary { primitive: P, to, operand: Local(a) },
            Call { callee, count, direct }
        }
        [EnterSum(Add), EnterDifference(Subtract)]
        { to: Near, a: Near, callee: Near, count: Near, direct: bool, k: ConstantId } {
            Binary { primitive: P, to, left: Local(a), right: Constant(k) },
            Call { callee, count, direct }
        }
        [EnterCopy] { to: Near, a: Near, callee: Near, count: Near, direct: bool } {
            Move { to, from: Local(a) },
            Call { callee, count, direct }
        }
        [ReplaceSum(Add), ReplacePair(Cons)]
        { to: Near, a: Near, b: Near, callee: Near, count: Near, direct: bool } {
            Binary { primitive: P, to, left: Local(a), right: Local(b) },
            TailCall { callee, count, direct }
        }
        [ReplaceCopy] { to: Near, a: Near, callee: Near, count: Near, direct: bool } {
            Move { to, from: Local(a) },
            TailCall { callee, count, direct }
        }

        // The operator of a call, and its first operand.
        [GlobalAndFirst(Car), GlobalAndRest(Cdr)]
        { to: Near, other: Near, a: Near, global: GlobalId } {
            Global { to, global },
            Unary { primitive: P, to: other, operand: Local(a) }
        }
        [GlobalAndSum(Add), GlobalAndDifference(Subtract)]
        { to: Near, other: Near, a: Near, global: GlobalId, k: ConstantId } {
            Global { to, global },
            Binary { primitive: P, to: other, left: Local(a), right: Constant(k) }
        }
        [GlobalAndCopy] { to: Near, other: Near, a: Near, global: GlobalId } {
            Global { to, global },
            Move { to: other, from: Local(a) }
        }

        [First(Car), Rest(Cdr)] { to: Near, a: Near } {
            Unary { primitive: P, to, operand: Local(a) }
        }
        [Sum(Add), Difference(Subtract), Product(Multiply), Pair(Cons), Element(VectorRef)]
        { to: Near, a: Near, b: Near } {
            Binary { primitive: P, to, left: Local(a), right: Local(b) }
        }
        [SumConstant(Add), DifferenceConstant(Subtract), ProductConstant(Multiply),
         ModuloConstant(Modulo), PairConstant(Cons), ElementConstant(VectorRef), Contents(Unbox)]
        { to: Near, a: Near, k: ConstantId } {
            Binary { primitive: P, to, left: Local(a), right: Constant(k) }
        }
        [ConstantSum(Add), ConstantPair(Cons)] { to: Near, k: ConstantId, b: Near } {
            Binary { primitive: P, to, left: Constant(k), right: Local(b) }
        }

        [CopyTwo] { to: Near, a: Near, other: Near, b: Near } {
            Move { to, from: Local(a) },
            Move { to: other, from: Local(b) }
        }
        [Copy] { to: Near, a: Near } { Move { to, from: Local(a) } }
        [CopyConstant] { to: Near, k: ConstantId } { Move { to, from: Constant(k) } }
        [GetCaptured] { to: Near, index: u32 } { Captured { to, index } }
        [GetGlobal] { to: Near, global: GlobalId } { Global { to, global } }
        [Close] { to: Near, procedure: ProcedureId } { Closure { to, procedure } }

        [Enter] { callee: Near, count: Near, direct: bool } { Call { callee, count, direct } }
        [Replace] { callee: Near, count: Near, direct: bool } { TailCall { callee, count, direct } }
        [Exit] { a: Near } { Return { from: Local(a) } }
        [ExitConstant] { k: ConstantId } { Return { from: Constant(k) } }
    } };
}

/// Gives each member of a family a row of its own.
macro_rules! members {
    ($([$($name:ident $(($primitive:ident))?),*] $fields:tt $instructions:tt)*) => {
        define! { $($($name $(($primitive))? $fields $instructions)*)* }
    };
}

/// Reads each row twice: as a pattern that finds its instructions, and as the code that runs them.
macro_rules! define {
    ($($name:ident $(($primitive:ident))? { $($field:ident: $type:ty),* } {
        $($kind:ident $parts:tt),* $(where $alias:ident = $slot:ident)?
    })*) => {
        #[derive(Clone, Copy, Debug)]
        #[repr(u8)]
        pub enum Fused {
            $($name { $($field: $type),* },)*
            /// No superinstruction starts here.
            Plain,
        }

        #[allow(irrefutable_let_patterns, clippy::useless_conversion, reason = "only slots narrow")]
        fn starting(instructions: &[Instruction]) -> Fused {
            use Operand::{Constant, Local};
            $({
                $(const P: Primitive = Primitive::$primitive;)?
                if let &[$(Instruction::$kind $parts,)* ..] = instructions
                    $(&& $alias == $slot)?
                    $(&& let Ok($field) = $field.try_into())*
                {
                    return Fused::$name { $($field),* };
                }
            })*
            Fused::Plain
        }

        /// Runs superinstructions, up to a transfer of control or a plain instruction.
        #[inline(always)]
        #[allow(clippy::useless_conversion, reason = "only slots widen")]
        pub(super) fn run<I: Interpretation>(
            fused: &[Fused],
            body: &mut Body<I>,
            frame: &mut [I::Value; NEAR_SLOTS],
        ) -> Result<Option<Transfer<I::Value>>, I::Stop> {
            use Operand::{Constant, Local};
            loop {
                match fused[body.next.index()] {
                    $(Fused::$name { $($field),* } => {
                        $(const P: Primitive = Primitive::$primitive;)?
                        $(let $field = $field.into();)*
                        $(let $alias = $slot;)?
                        $(if let Some(transfer) = body.step(Instruction::$kind $parts, frame)? {
                            return Ok(Some(transfer));
                        })*
                    })*
                    Fused::Plain => return Ok(None),
                }
            }
        }
    };
}

table!(members);

impl Code {
    /// Finds the superinstruction that starts at each new instruction. They overlap, so a jump
    /// may land anywhere.
    pub(super) fn fuse(&mut self) {
        let fresh = self.fused.len()..self.instructions.len();
        self.fused.extend(fresh.map(|at| starting(&self.instructions[at..])));
    }
}
