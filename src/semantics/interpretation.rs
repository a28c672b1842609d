//! The combinators of the paper's **Figure 3**, and the safety relation of its **Figure 4**.

use super::{ConstantId, Label, ProcedureId, Stack};
use crate::builtins::primitives::Primitive;
use crate::ir::GlobalId;

/// What the core leaves open.
///
/// **Safety (Figure 4).** An abstract value is safe for a standard value that is in its language.
/// Each combinator must preserve this: given safe operands, its abstract result is safe for its
/// standard result, and it stops a path only if the standard one stops too. As the core is
/// shared, the same then holds of whole programs.
pub trait Interpretation {
    type Value: Copy;
    /// What the tests passed so far have established.
    type Facts;
    /// Why a path ended: it gave its result, or it failed.
    type Stop;

    /// Whether `cond` ever answers [`Branch::Both`]. If not, joins cost nothing.
    const FORKS: bool;

    /// Whether the machine uses [superinstructions](super::fused), which make the same calls of
    /// the combinators in less time and more machine code. One that forks must not.
    const FUSES: bool = false;

    fn constant(&mut self, at: Label, constant: ConstantId) -> Self::Value;

    /// Looks a name up in the procedure environment that `mk-penv` builds.
    fn global(&mut self, at: Label, global: GlobalId) -> Result<Self::Value, Self::Stop>;

    /// Extends that environment.
    fn set_global(&mut self, at: Label, global: GlobalId, value: Self::Value);

    fn closure(
        &mut self,
        at: Label,
        procedure: ProcedureId,
        captured: &[Self::Value],
    ) -> Self::Value;

    /// A variable that the running closure has closed over.
    fn captured(&mut self, closure: Self::Value, index: u32) -> Self::Value;

    fn primitive(
        &mut self,
        at: Label,
        primitive: Primitive,
        operands: &[Self::Value],
    ) -> Result<Self::Value, Self::Stop>;

    /// `cond`: whether the test's truth is `expected`. It must allow each branch that a standard
    /// value could take.
    fn cond(
        &mut self,
        test: Self::Value,
        expected: bool,
    ) -> Result<Branch<Self::Facts>, Self::Stop>;

    /// Calls the value in `stack.values[callee]` on the `count` values after it. This is
    /// `mk-penv` at work: the standard interpretation unfolds the least fixed point by entering
    /// the body, and the grammar interpretation answers with the callee's nonterminal.
    ///
    /// Before [`Callee::Enter`], it leaves the parameters' values after the callee, with room
    /// for the whole frame. Nothing above the arguments is live.
    fn call(
        &mut self,
        at: Label,
        stack: &mut Stack<Self::Value>,
        callee: usize,
        count: u32,
        direct: bool,
    ) -> Result<Callee<Self::Value>, Self::Stop>;

    /// As `call`, on the elements of the list in `stack.values[callee + 1]`.
    fn apply(
        &mut self,
        at: Label,
        stack: &mut Stack<Self::Value>,
        callee: usize,
    ) -> Result<Callee<Self::Value>, Self::Stop>;

    /// The point to which the running procedure returns: `stack.frames`, and the values below
    /// `base`.
    fn continuation(&mut self, stack: &Stack<Self::Value>, base: usize) -> Self::Value;

    /// Puts a continuation's stack back, and gives the `base` at which it was taken; the core
    /// then returns the value from there.
    fn throw(
        &mut self,
        stack: &mut Stack<Self::Value>,
        continuation: Self::Value,
        value: Self::Value,
    ) -> Result<usize, Self::Stop>;

    /// Takes the result of the outermost procedure.
    fn finish(&mut self, value: Self::Value) -> Self::Stop;

    /// Sets the running path aside.
    fn suspend(&mut self) -> Self::Facts;

    /// Takes up one or more paths that meet, each with its value if the conditional has one. The
    /// facts and the value that result must be safe for every one of them.
    fn join(&mut self, paths: Vec<(Self::Facts, Option<Self::Value>)>) -> Option<Self::Value>;
}

/// The answer of `cond`.
pub enum Branch<Facts> {
    Then,
    Else,
    /// Go on, and later take the other branch with these facts.
    Both(Facts),
}

/// The answer to a call.
pub enum Callee<Value> {
    Enter(Label),
    Result(Value),
}
