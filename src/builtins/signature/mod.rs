//! What a built-in procedure can do. Whoever reasons about a call without looking inside it asks here.
//!
//! A primitive's signature follows from its row in `primitives`. A library procedure's is derived from its
//! code, by `ir::Signatures`.

mod primitives;
pub mod state;

use std::ops::BitOr;

pub use primitives::{Action, Comparison, Row};

/// A set of sorts of value, a bit for each.
pub type Sorts = u16;

pub mod sorts {
    use super::Sorts;

    pub const NULL: Sorts = 1;
    pub const FALSE: Sorts = 1 << 1;
    pub const TRUE: Sorts = 1 << 2;
    pub const NUMBER: Sorts = 1 << 3;
    pub const CHAR: Sorts = 1 << 4;
    pub const SYMBOL: Sorts = 1 << 5;
    pub const EOF: Sorts = 1 << 6;
    pub const UNSPECIFIED: Sorts = 1 << 7;
    pub const PAIR: Sorts = 1 << 8;
    pub const VECTOR: Sorts = 1 << 9;
    pub const STRING: Sorts = 1 << 10;
    pub const BYTES: Sorts = 1 << 11;
    pub const RECORD: Sorts = 1 << 12;
    pub const PROCEDURE: Sorts = 1 << 13;

    pub const BOOLEAN: Sorts = FALSE | TRUE;
    pub const LIST: Sorts = NULL | PAIR;
    /// The sorts whose values have an identity.
    pub const OBJECT: Sorts = PAIR | VECTOR | STRING | BYTES | RECORD | PROCEDURE;
    pub const ANY: Sorts = (1 << 14) - 1;
    /// The sorts whose values have a written form.
    pub const DATUM: Sorts = ANY & !(EOF | UNSPECIFIED | RECORD | PROCEDURE);
}

/// A set of a call's operands, by position. The last position stands for all later ones too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Operands(u32);

impl Operands {
    pub const ALL: Self = Self(u32::MAX);
    pub const LAST: usize = 31;

    pub fn only(position: usize) -> Self {
        Self(1 << position.min(Self::LAST))
    }

    pub fn from(position: usize) -> Self {
        Self(u32::MAX << position.min(Self::LAST))
    }

    pub fn has(self, position: usize) -> bool {
        self.0 & Self::only(position).0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

macro_rules! signature {
    ($($(#[$doc:meta])* $field:ident: $type:ty = $anything:expr, $join:expr;)*) => {
        /// All that a call may do; it need not do any of it. What a procedure does that the call
        /// makes, such as the result of `compose`, counts too. What an operand does when it is
        /// called does not, nor does a handler that is called on the way to a failure.
        ///
        /// The default does nothing, and does not return.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct Signature { $($(#[$doc])* pub $field: $type),* }

        impl Signature {
            /// That of a built-in of which nothing is known.
            pub const ANYTHING: Self = Self { $($field: $anything),* };

            /// What either of the two may do.
            pub fn with(self, other: Self) -> Self {
                Self { $($field: $join(self.$field, other.$field)),* }
            }
        }
    };
}

signature! {
    /// The operands that it calls, or parts of which it calls.
    calls: Operands = Operands::ALL, Operands::with;
    /// Whether it calls a procedure that the library was handed earlier, such as a table's
    /// equivalence or a promise's body, or one that an operand has returned.
    calls_kept: bool = true, bool::bitor;
    /// The operands that it changes, or parts of which it changes.
    changes: Operands = Operands::ALL, Operands::with;
    /// The operands that it, or parts of which it, puts in an object or hands to a procedure.
    stores: Operands = Operands::ALL, Operands::with;
    /// The operands that it returns, or parts of which it returns.
    shares: Operands = Operands::ALL, Operands::with;
    /// The operands that it tests, compares or takes apart.
    examines: Operands = Operands::ALL, Operands::with;
    /// Whether it compares objects as `eq?` does, and so tells equal ones apart.
    identifies: bool = true, bool::bitor;
    /// Whether it compares objects as `equal?` does, which is by identity for procedures and records.
    equates: bool = true, bool::bitor;
    /// The sorts of the objects, other than its own, that it looks inside.
    reads: Sorts = sorts::OBJECT, Sorts::bitor;
    /// The sorts of the objects, other than its own, that it changes.
    writes: Sorts = sorts::OBJECT, Sorts::bitor;
    /// The sorts of the values, atoms too, that it makes and lets out, at any depth.
    makes: Sorts = sorts::ANY, Sorts::bitor;
    /// Whether what it makes may be circular.
    makes_cycles: bool = true, bool::bitor;
    /// State is the outside world and all that the library keeps: counters, properties, handlers,
    /// and the insides of ports, tables, boxes, promises and parameters.
    reads_state: bool = true, bool::bitor;
    /// Making one of those objects counts as writing.
    writes_state: bool = true, bool::bitor;
    /// Whether it reads or writes state in another way than by reading a parameter or printing on
    /// the current port.
    has_other_state: bool = true, bool::bitor;
    /// Whether it sets one of the library's parameters, if only for a while.
    sets_parameters: bool = true, bool::bitor;
    /// Whether it captures or resumes a continuation.
    jumps: bool = true, bool::bitor;
    may_fail: bool = true, bool::bitor;
    /// The sorts of its result.
    returns: Sorts = sorts::ANY, Sorts::bitor;
    /// Whether its result may be that of a procedure that it calls.
    relays: bool = true, bool::bitor;
    /// Whether it may return other than by a tail call of such a procedure.
    returns_itself: bool = true, bool::bitor;
}

impl Signature {
    /// Whether it does more than compute on its operands and change them.
    pub fn acts(self) -> bool {
        self.reads_state || self.writes_state || self.jumps || self.calls_kept
    }

    /// Whether it has no effect but those of the operands that it calls. It may allocate, or fail.
    pub fn is_pure(self) -> bool {
        !self.acts() && self.writes == 0
    }

    /// Whether all that it does is fail.
    pub fn aborts(self) -> bool {
        self.returns == 0 && self.is_pure() && self.calls.is_empty()
    }

    /// Whether it says what sort of value an operand is, and never fails.
    pub fn is_test(self) -> bool {
        let is_shallow = self.reads == 0 && !self.identifies && !self.equates;
        self.returns == sorts::BOOLEAN && is_shallow && !self.may_fail && self.is_pure()
    }

    /// Whether all that it does is give its first operand back.
    pub fn is_identity(self) -> bool {
        let (shares, returns) = (Operands::only(0), self.returns);
        self == Self { shares, returns, returns_itself: true, ..Self::default() }
    }

    /// Whether it returns only by a tail call of another procedure, as `apply` does.
    pub fn passes_control_on(self) -> bool {
        self.relays && !self.returns_itself && !self.calls.is_empty()
    }

    /// Whether it does nothing with a procedure in this position but call it.
    pub fn only_calls(self, position: usize) -> bool {
        let is_compared = (self.identifies || self.equates) && self.examines.has(position);
        self.calls.has(position) && !self.lets_out(position) && !is_compared
    }

    /// Whether other code can get hold of this operand, or of a part of it, through the call.
    pub fn lets_out(self, position: usize) -> bool {
        self.stores.with(self.shares).has(position)
    }
}
