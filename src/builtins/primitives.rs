//! The native primitives: one row each, holding its name, its arity and both of its meanings.
//!
//! A primitive takes a fixed number of operands. The library wraps those whose name starts with
//! `%`, which users cannot name, to give them optional and repeated operands.

/// Hands the rows to the macro `$reader`. A row is
/// `Variant "name" arity => standard meaning, grammar meaning;`
/// and each interpretation resolves its own column in its own scope, so neither knows the other
/// and neither can miss a row. An arity of `ANY` is for forms that the expander writes.
macro_rules! table {
    ($reader:ident) => {
        $reader! {
            Cons "cons" 2 => pairs::cons, Native(pairs::cons);
            Car "car" 1 => pairs::car, Native(pairs::car);
            Cdr "cdr" 1 => pairs::cdr, Native(pairs::cdr);
            SetCar "set-car!" 2 => pairs::set_car, Native(pairs::set_car);
            SetCdr "set-cdr!" 2 => pairs::set_cdr, Native(pairs::set_cdr);
            IsList "list?" 1 => pairs::is_list, Native(lists::is_list);
            Length "length" 1 => pairs::length, Native(lists::length);
            Append "%append" 2 => pairs::append, Native(lists::append);
            Memq "memq" 2 => pairs::memq, Native(lists::memq);
            Memv "memv" 2 => pairs::memv, Native(lists::memq);
            Member "%member" 2 => pairs::member, Native(lists::member);
            Assq "assq" 2 => pairs::assq, Native(lists::assq);
            Assv "assv" 2 => pairs::assv, Native(lists::assq);
            Assoc "%assoc" 2 => pairs::assoc, Native(lists::assoc);

            // `eq?` is `eqv?`: it compares numbers and characters by value.
            Eq "eq?" 2 => equality::eqv, Native(equality::eqv);
            Eqv "eqv?" 2 => equality::eqv, Native(equality::eqv);
            Equal "equal?" 2 => equality::equal, Native(equality::equal);
            // Non-negative integers that agree with `equal?` and with `eqv?`.
            Hash "%hash" 1 => equality::hash, Fresh(INTEGER);
            HashEqv "%hash-eqv" 1 => equality::hash_eqv, Fresh(INTEGER);

            Not "not" 1 => types::not, Test(FALSE, NOTHING);
            IsPair "pair?" 1 => types::is_pair, Test(PAIR, NOTHING);
            IsNull "null?" 1 => types::is_null, Test(NULL, NOTHING);
            IsBoolean "boolean?" 1 => types::is_boolean, Test(BOOLEAN, NOTHING);
            IsSymbol "symbol?" 1 => types::is_symbol, Test(SYMBOL, NOTHING);
            IsString "string?" 1 => types::is_string, Test(STRING, NOTHING);
            IsChar "char?" 1 => types::is_char, Test(CHAR, NOTHING);
            IsNumber "number?" 1 => types::is_number, Test(NUMBER, NOTHING);
            IsRational "rational?" 1 => types::is_rational, Test(EXACT, FLOAT);
            IsInteger "integer?" 1 => types::is_integer, Test(INTEGER, FLOAT);
            IsExactInteger "exact-integer?" 1 => types::is_exact_integer, Test(INTEGER, NOTHING);
            IsExact "exact?" 1 => types::is_exact, Test(EXACT, NOTHING);
            IsInexact "inexact?" 1 => types::is_inexact, Test(FLOAT, NOTHING);
            IsVector "vector?" 1 => types::is_vector, Test(VECTOR, NOTHING);
            IsBytevector "bytevector?" 1 => types::is_bytevector, Test(BYTES, NOTHING);
            IsProcedure "procedure?" 1 => types::is_procedure, Test(PROCEDURE, NOTHING);
            // How many operands a procedure takes; -1 - n for n or more.
            Arity "%arity" 1 => types::arity, Native(records::arity);
            IsEof "eof-object?" 1 => types::is_eof, Test(EOF, NOTHING);
            Eof "eof-object" 0 => types::eof, Fresh(EOF);

            Add "%+" 2 => numbers::add, Arithmetic;
            Subtract "%-" 2 => numbers::subtract, Native(names::subtract);
            Multiply "%*" 2 => numbers::multiply, Arithmetic;
            Divide "%/" 2 => numbers::divide, Scalar(&[NUMBER, NUMBER], NUMBER);
            NumberEqual "%=" 2 => numbers::equal, Native(equality::number_equal);
            Less "%<" 2 => numbers::less, Scalar(&[NUMBER, NUMBER], BOOLEAN);
            Greater "%>" 2 => numbers::greater, Scalar(&[NUMBER, NUMBER], BOOLEAN);
            AtMost "%<=" 2 => numbers::at_most, Scalar(&[NUMBER, NUMBER], BOOLEAN);
            AtLeast "%>=" 2 => numbers::at_least, Scalar(&[NUMBER, NUMBER], BOOLEAN);
            IsZero "zero?" 1 => numbers::is_zero, Native(equality::is_zero);
            IsEven "even?" 1 => numbers::is_even, Scalar(&[NUMBER], BOOLEAN);
            IsOdd "odd?" 1 => numbers::is_odd, Scalar(&[NUMBER], BOOLEAN);
            IsNan "nan?" 1 => numbers::is_nan, Scalar(&[NUMBER], BOOLEAN);
            IsInfinite "infinite?" 1 => numbers::is_infinite, Scalar(&[NUMBER], BOOLEAN);
            Quotient "quotient" 2 => numbers::quotient, Arithmetic;
            Remainder "remainder" 2 => numbers::remainder, Arithmetic;
            Modulo "modulo" 2 => numbers::modulo, Arithmetic;
            Gcd "%gcd" 2 => numbers::gcd, Arithmetic;
            Abs "abs" 1 => numbers::abs, Arithmetic;
            Floor "floor" 1 => numbers::floor, Arithmetic;
            Ceiling "ceiling" 1 => numbers::ceiling, Arithmetic;
            Round "round" 1 => numbers::round, Arithmetic;
            Truncate "truncate" 1 => numbers::truncate, Arithmetic;
            Numerator "numerator" 1 => numbers::numerator, Arithmetic;
            Denominator "denominator" 1 => numbers::denominator, Arithmetic;
            Exact "exact" 1 => numbers::exact, Arithmetic;
            Inexact "inexact" 1 => numbers::inexact, Scalar(&[NUMBER], FLOAT);
            Expt "expt" 2 => numbers::expt, Scalar(&[NUMBER, NUMBER], NUMBER);
            Sqrt "sqrt" 1 => numbers::sqrt, Scalar(&[NUMBER], NUMBER);
            IntegerSqrt "%integer-sqrt" 1 => numbers::integer_sqrt, Scalar(&[INTEGER], INTEGER);
            Exp "exp" 1 => numbers::exp, Scalar(&[NUMBER], NUMBER);
            Log "%log" 1 => numbers::log, Scalar(&[NUMBER], NUMBER);
            Sin "sin" 1 => numbers::sin, Scalar(&[NUMBER], NUMBER);
            Cos "cos" 1 => numbers::cos, Scalar(&[NUMBER], NUMBER);
            Tan "tan" 1 => numbers::tan, Scalar(&[NUMBER], NUMBER);
            Asin "asin" 1 => numbers::asin, Scalar(&[NUMBER], NUMBER);
            Acos "acos" 1 => numbers::acos, Scalar(&[NUMBER], NUMBER);
            Atan "%atan" 2 => numbers::atan, Scalar(&[NUMBER, NUMBER], NUMBER);
            BitAnd "%bitwise-and" 2 => numbers::bit_and, Scalar(&[INTEGER, INTEGER], INTEGER);
            BitOr "%bitwise-ior" 2 => numbers::bit_or, Scalar(&[INTEGER, INTEGER], INTEGER);
            BitXor "%bitwise-xor" 2 => numbers::bit_xor, Scalar(&[INTEGER, INTEGER], INTEGER);
            Shift "arithmetic-shift" 2 => numbers::shift, Scalar(&[INTEGER, INTEGER], INTEGER);
            // The second operand of these two is the radix.
            NumberToString "%number->string" 2 => numbers::to_string, Native(text::number_to_string);
            StringToNumber "%string->number" 2 => numbers::from_string, Scalar(&[STRING, INTEGER], NUMBER | FALSE);

            CharToInteger "char->integer" 1 => chars::to_integer, Scalar(&[CHAR], INTEGER);
            IntegerToChar "integer->char" 1 => chars::from_integer, Scalar(&[INTEGER], CHAR);
            CharEqual "%char=?" 2 => chars::equal, Native(equality::eqv);
            CharUpcase "char-upcase" 1 => chars::upcase, Scalar(&[CHAR], CHAR);
            CharDowncase "char-downcase" 1 => chars::downcase, Scalar(&[CHAR], CHAR);
            IsAlphabetic "char-alphabetic?" 1 => chars::is_alphabetic, Scalar(&[CHAR], BOOLEAN);
            IsNumeric "char-numeric?" 1 => chars::is_numeric, Scalar(&[CHAR], BOOLEAN);
            IsWhitespace "char-whitespace?" 1 => chars::is_whitespace, Scalar(&[CHAR], BOOLEAN);
            IsUpperCase "char-upper-case?" 1 => chars::is_upper_case, Scalar(&[CHAR], BOOLEAN);
            IsLowerCase "char-lower-case?" 1 => chars::is_lower_case, Scalar(&[CHAR], BOOLEAN);
            DigitValue "digit-value" 1 => chars::digit_value, Scalar(&[CHAR], INTEGER | FALSE);

            MakeString "%make-string" 2 => strings::make, Fresh(STRING);
            StringLength "string-length" 1 => strings::length, Native(names::string_length);
            StringRef "string-ref" 2 => strings::get, Native(names::string_ref);
            // The only primitive that changes a string.
            StringSet "string-set!" 3 => strings::set, Native(text::string_set);
            Substring "%substring" 3 => strings::substring, Scalar(&[STRING, INTEGER, INTEGER], STRING);
            StringAppend "%string-append" 2 => strings::append, Native(text::string_append);
            StringEqual "%string=?" 2 => strings::equal, Native(equality::equal);
            StringLess "%string<?" 2 => strings::less, Scalar(&[STRING, STRING], BOOLEAN);
            StringUpcase "string-upcase" 1 => strings::upcase, Scalar(&[STRING], STRING);
            StringDowncase "string-downcase" 1 => strings::downcase, Scalar(&[STRING], STRING);
            ListToString "list->string" 1 => strings::from_list, Fresh(STRING);
            SymbolToString "symbol->string" 1 => strings::from_symbol, Native(names::symbol_to_string);
            StringToSymbol "string->symbol" 1 => strings::to_symbol, Native(text::string_to_symbol);
            // (%numbered 'z "_" 3) is z_3.
            Numbered "%numbered" 3 => strings::numbered, Native(text::numbered);

            // (%show value mode): the text that `display` (mode 0), `write` (1), `write-shared` (2),
            // Racket's `print` (3) or Chez's `pretty-print` (4) gives.
            Show "%show" 2 => ports::show, Native(text::show);
            // (%format template arguments): the text.
            Format "%format" 2 => format::format, Native(text::format);
            // (%read string start): the next datum paired with the index after it, or end of file.
            Read "%read" 2 => ports::read, Native(pairs::read);
            // (%console-write text error?)
            ConsoleWrite "%console-write" 2 => ports::console_write, Fresh(UNSPECIFIED);
            // All that is left of the console's input.
            ConsoleRead "%console-read" 0 => ports::console_read, Fresh(STRING);
            // (%file-access name), the text of a file, fails in a run, and
            // (%elsewhere?) is false: see `library/system.scm`.
            FileText "%file-access" 1 => ports::file_text, Fresh(STRING);
            Elsewhere "%elsewhere?" 0 => ports::elsewhere, Fresh(BOOLEAN);
            // (%abort message irritants): ends the run with an error that no handler sees.
            Abort "%abort" 2 => ports::abort, Fresh(NOTHING);
            // The identity, whose result the analysis takes to be any datum too.
            Widen "%widen" 1 => types::identity, Native(pairs::widen);
            // True in a run and false in the analysis, which thus skips code that has a model.
            Concrete "%concrete?" 0 => types::concrete, Fresh(FALSE);
            // (%warn message): reports a static error at the user's innermost call, and goes on.
            // A list is another warning, and its notes.
            Warn "%warn" 1 => ports::warn, Fresh(UNSPECIFIED);
            // The limit on residual procedures. The second is handed the requests for them.
            ExceedsProcedures "%exceeds-procedures?" 1 => ports::exceeds_procedures, Fresh(BOOLEAN);
            TooManyProcedures "%too-many-procedures" 1 => ports::too_many_procedures, Fresh(NOTHING);

            Vector "%vector" ANY => vectors::vector, Native(vectors::vector);
            MakeVector "%make-vector" 2 => vectors::make, Native(vectors::make);
            VectorLength "vector-length" 1 => vectors::length, Native(vectors::length);
            VectorRef "vector-ref" 2 => vectors::get, Native(vectors::get);
            VectorSet "vector-set!" 3 => vectors::set, Native(vectors::set);
            ListToVector "list->vector" 1 => vectors::from_list, Native(vectors::from_list);
            VectorToList "%vector->list" 1 => vectors::to_list, Native(vectors::to_list);

            MakeBytes "%make-bytevector" 2 => bytes::make, Fresh(BYTES);
            BytesLength "bytevector-length" 1 => bytes::length, Fresh(INTEGER);
            BytesRef "bytevector-u8-ref" 2 => bytes::get, Fresh(INTEGER);
            BytesSet "bytevector-u8-set!" 3 => bytes::set, Fresh(UNSPECIFIED);
            BytesToString "%utf8->string" 1 => bytes::to_string, Fresh(STRING);
            StringToBytes "%string->utf8" 1 => bytes::from_string, Fresh(BYTES);

            // (%record 'tag field ...), (%record? x 'tag), (%record-ref x 'tag index) and
            // (%record-set! x 'tag index value). The last three take subtypes too. The tag of
            // `%record` is a constant; see `record_types`.
            Record "%record" ANY => records::record, Native(records::record);
            IsRecord "%record?" 2 => records::is_record, Native(records::is_record);
            RecordRef "%record-ref" 3 => records::get, Native(records::get);
            RecordSet "%record-set!" 4 => records::set, Native(records::set);
            ListToRecord "%list->record" 2 => records::from_list, Native(records::from_list);
            // The tag of a record whose type the program defined, or #f.
            RecordTag "%record-tag" 1 => records::tag, Native(records::tag);
            // (%make-type name parent uid (sealed? opaque? (mutable field) ...)) gives a tag.
            MakeType "%make-type" 4 => records::make_type, Fresh(SYMBOL);
            // (%type-ref tag 'key index) tells of a type, or of its own field at the index.
            TypeRef "%type-ref" 3 => records::type_ref, Scalar(&[SYMBOL, SYMBOL, INTEGER], SYMBOL | BOOLEAN | INTEGER);

            // Variables that are assigned, or used before they are initialized, live in boxes.
            // (%unbox box 'name) fails on an empty one.
            Box "%box" 1 => records::new_box, Native(records::new_box);
            EmptyBox "%empty-box" 0 => records::empty_box, Native(records::new_box);
            Unbox "%unbox" 2 => records::unbox, Native(records::unbox);
            SetBox "%set-box!" 2 => records::set_box, Native(records::set_box);
            Unspecified "%unspecified" 0 => types::unspecified, Fresh(UNSPECIFIED);
        }
    };
}
pub(crate) use table;

const ANY: usize = usize::MAX;

macro_rules! declare {
    ($($variant:ident $name:literal $arity:tt => $standard:expr, $grammar:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Primitive { $($variant),* }

        impl Primitive {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            /// How many operands it takes; `None` for any number.
            pub fn arity(self) -> Option<usize> {
                Some(match self { $(Self::$variant => $arity),* }).filter(|&arity| arity != ANY)
            }
        }
    };
}
table!(declare);

/// The operators that take hold of control. The core gives them their meaning, so they are not
/// rows of the table; only the library can name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Control {
    /// `(%apply procedure list)`, in tail position.
    Apply,
    /// `(%continuation)`: the point to which the enclosing lambda returns. It is not a procedure.
    Continuation,
    /// `(%throw continuation value)`: returns the value to that point, running no wind thunks.
    Throw,
}
