//! The signatures of the primitives. The match has no default, so none can be added without one.

use super::Sorts;
use super::sorts::*;
use crate::builtins::primitives::Primitive;

/// What a primitive takes, does and gives.
#[derive(Clone, Copy)]
pub struct Row {
    /// The sorts of its operands. It fails on others. Those that are not listed may be of any sort.
    pub takes: &'static [Sorts],
    pub action: Action,
    /// The sorts of its result. An object is new, unless the action finds it.
    pub gives: Sorts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// Reads its operands, and the spine of a list. The result holds nothing of them.
    Computes,
    /// Gives the size of its operand, which never changes.
    Measures,
    /// Reads all that its operands hold, at any depth.
    Prints,
    /// Is false of all sorts but these. With `true`, it is true of every value of these.
    Tests(Sorts, bool),
    /// Compares or hashes its operands.
    Compares(Comparison),
    /// Compares its first operand with parts of its second, and gives a part of that, or false.
    Searches(Comparison),
    /// Makes an object that holds its operands.
    Builds,
    /// Makes an object of the elements of its first operand, ending in the second if there is one.
    Copies,
    /// Gives a field of its first operand: this one, or else the one that its operands name.
    Selects(Option<usize>),
    /// Stores its last operand in such a field.
    Changes(Option<usize>),
    /// Gives its operand.
    Passes,
    /// Reads or changes the outside world, or the state of the run.
    Acts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Identity,
    Contents,
}

impl Row {
    pub fn sorts_of(self, position: usize) -> Sorts {
        self.takes.get(position).copied().unwrap_or(ANY)
    }
}

impl Primitive {
    pub fn row(self) -> Row {
        use Action::*;
        use Comparison::*;
        use Primitive::*;
        let (takes, action, gives): (&[Sorts], _, _) = match self {
            Cons => (&[], Builds, PAIR),
            Car => (&[PAIR], Selects(Some(0)), ANY),
            Cdr => (&[PAIR], Selects(Some(1)), ANY),
            SetCar => (&[PAIR], Changes(Some(0)), UNSPECIFIED),
            SetCdr => (&[PAIR], Changes(Some(1)), UNSPECIFIED),
            IsList => (&[], Computes, BOOLEAN),
            Length => (&[LIST], Computes, NUMBER),
            Append => (&[LIST], Copies, PAIR),
            Memq | Memv | Assq | Assv => (&[ANY, LIST], Searches(Identity), PAIR | FALSE),
            Member | Assoc => (&[ANY, LIST], Searches(Contents), PAIR | FALSE),

            Eq | Eqv => (&[], Compares(Identity), BOOLEAN),
            Equal => (&[], Compares(Contents), BOOLEAN),
            Hash => (&[], Compares(Contents), NUMBER),
            HashEqv => (&[], Compares(Identity), NUMBER),

            Not => (&[], Tests(FALSE, true), BOOLEAN),
            IsPair => (&[], Tests(PAIR, true), BOOLEAN),
            IsNull => (&[], Tests(NULL, true), BOOLEAN),
            IsBoolean => (&[], Tests(BOOLEAN, true), BOOLEAN),
            IsSymbol => (&[], Tests(SYMBOL, true), BOOLEAN),
            IsString => (&[], Tests(STRING, true), BOOLEAN),
            IsChar => (&[], Tests(CHAR, true), BOOLEAN),
            IsNumber => (&[], Tests(NUMBER, true), BOOLEAN),
            IsRational | IsInteger | IsExactInteger => (&[], Tests(NUMBER, false), BOOLEAN),
            IsVector => (&[], Tests(VECTOR, true), BOOLEAN),
            IsBytevector => (&[], Tests(BYTES, true), BOOLEAN),
            IsProcedure => (&[], Tests(PROCEDURE, true), BOOLEAN),
            Arity => (&[PROCEDURE], Computes, NUMBER),
            IsEof => (&[], Tests(EOF, true), BOOLEAN),
            Eof => (&[], Computes, EOF),

            Add | Subtract | Multiply | Divide | Quotient | Remainder | Modulo | Gcd | Expt
            | Atan | BitAnd | BitOr | BitXor | Shift => (&[NUMBER, NUMBER], Computes, NUMBER),
            NumberEqual | Less | Greater | AtMost | AtLeast => {
                (&[NUMBER, NUMBER], Computes, BOOLEAN)
            }
            IsExact | IsInexact | IsZero | IsEven | IsOdd | IsNan | IsInfinite => {
                (&[NUMBER], Computes, BOOLEAN)
            }
            Abs | Floor | Ceiling | Round | Truncate | Numerator | Denominator | Exact
            | Inexact | Sqrt | IntegerSqrt | Exp | Log | Sin | Cos | Tan | Asin | Acos => {
                (&[NUMBER], Computes, NUMBER)
            }
            NumberToString => (&[NUMBER, NUMBER], Computes, STRING),
            StringToNumber => (&[STRING, NUMBER], Computes, NUMBER | FALSE),

            CharToInteger => (&[CHAR], Computes, NUMBER),
            IntegerToChar => (&[NUMBER], Computes, CHAR),
            CharEqual => (&[CHAR, CHAR], Computes, BOOLEAN),
            CharUpcase | CharDowncase => (&[CHAR], Computes, CHAR),
            IsAlphabetic | IsNumeric | IsWhitespace | IsUpperCase | IsLowerCase => {
                (&[CHAR], Computes, BOOLEAN)
            }
            DigitValue => (&[CHAR], Computes, NUMBER | FALSE),

            MakeString => (&[NUMBER, CHAR], Computes, STRING),
            StringLength => (&[STRING], Measures, NUMBER),
            StringRef => (&[STRING, NUMBER], Computes, CHAR),
            StringSet => (&[STRING, NUMBER, CHAR], Changes(None), UNSPECIFIED),
            Substring => (&[STRING, NUMBER, NUMBER], Computes, STRING),
            StringAppend => (&[STRING, STRING], Computes, STRING),
            StringEqual | StringLess => (&[STRING, STRING], Computes, BOOLEAN),
            StringUpcase | StringDowncase => (&[STRING], Computes, STRING),
            ListToString => (&[LIST], Computes, STRING),
            SymbolToString => (&[SYMBOL], Computes, STRING),
            StringToSymbol => (&[STRING], Computes, SYMBOL),
            Numbered => (&[SYMBOL, STRING, NUMBER], Computes, SYMBOL),

            Show => (&[ANY, NUMBER], Prints, STRING),
            Format => (&[STRING, LIST], Prints, STRING),
            Read => (&[STRING, NUMBER], Computes, DATUM | EOF),
            ConsoleWrite => (&[STRING, BOOLEAN], Acts, UNSPECIFIED),
            ConsoleRead | FileText => (&[], Acts, STRING),
            Elsewhere | Concrete => (&[], Acts, BOOLEAN),
            Abort | TooManyProcedures => (&[], Prints, 0),
            Widen => (&[], Passes, ANY),
            Warn => (&[], Acts, UNSPECIFIED),
            ExceedsProcedures => (&[NUMBER], Acts, BOOLEAN),

            Vector => (&[], Builds, VECTOR),
            MakeVector => (&[NUMBER], Builds, VECTOR),
            VectorLength => (&[VECTOR], Measures, NUMBER),
            VectorRef => (&[VECTOR, NUMBER], Selects(None), ANY),
            VectorSet => (&[VECTOR, NUMBER], Changes(None), UNSPECIFIED),
            ListToVector => (&[LIST], Copies, VECTOR),
            VectorToList => (&[VECTOR], Copies, LIST),

            MakeBytes => (&[NUMBER, NUMBER], Computes, BYTES),
            BytesLength => (&[BYTES], Measures, NUMBER),
            BytesRef => (&[BYTES, NUMBER], Computes, NUMBER),
            BytesSet => (&[BYTES, NUMBER, NUMBER], Changes(None), UNSPECIFIED),
            BytesToString => (&[BYTES], Computes, STRING),
            StringToBytes => (&[STRING], Computes, BYTES),

            Record | Box | EmptyBox => (&[], Builds, RECORD),
            IsRecord => (&[], Tests(RECORD, false), BOOLEAN),
            ListToRecord => (&[SYMBOL, LIST], Builds, RECORD),
            RecordTag => (&[], Computes, SYMBOL | FALSE),
            MakeType => (&[SYMBOL], Prints, SYMBOL),
            TypeRef => (&[SYMBOL, SYMBOL, NUMBER], Computes, SYMBOL | BOOLEAN | NUMBER),
            RecordRef | Unbox => (&[RECORD], Selects(None), ANY),
            RecordSet | SetBox => (&[RECORD], Changes(None), UNSPECIFIED),
            Unspecified => (&[], Computes, UNSPECIFIED),
        };
        Row { takes, action, gives }
    }
}
