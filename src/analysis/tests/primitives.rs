//! Holds each row's grammar meaning to its standard one, on random operands.
//! `HUNT=FIRST..LAST` picks the seeds, each of which is a round over the whole table.

use fastrand::Rng;

use super::{Trial, expanded, pick, read};
use crate::builtins::primitives::Primitive;
use crate::expand;
use crate::ir::{ExpressionKind, Program};
use crate::semantics;
use crate::standard::{self, Runner, Silent};
use crate::testing::seeds;

const NUMBERS: &[&str] =
    &["0", "1", "2", "-1", "10", "97", "1/2", "2.0", "-0.0", "+nan.0", "100000000000000000000"];
const INDICES: &[&str] = &["0", "0", "1", "2", "10"];
const TEXTS: &[&str] = &["\"\"", "\"t\"", "\"t1\"", "\"_\"", "\"12\"", "\"~a-~s\"", "\"(a) b\""];
const CHARACTERS: &[&str] = &["#\\a", "#\\1", "#\\Z", "#\\space"];
const SYMBOLS: &[&str] = &["a", "b", "t", "t1", "||", "x-"];
const LISTS: &[&str] = &[
    "()",
    "(a)",
    "(a b)",
    "(1 2.0 \"t\")",
    "((a . 1) (b . 2))",
    "((\"t\" . 1) ((a) . 2))",
    "(a . b)",
    "((a) b)",
    "(#\\a #\\1)",
    "(t1 7)",
    "#0=(a . #0#)",
];
const VECTORS: &[&str] = &["#()", "#(a)", "#(a (b) 3)"];
const BYTES: &[&str] = &["#u8()", "#u8(97 98 99)"];
const BOOLEANS: &[&str] = &["#t", "#f"];
const POOLS: &[&[&str]] =
    &[NUMBERS, INDICES, TEXTS, CHARACTERS, SYMBOLS, LISTS, VECTORS, BYTES, BOOLEANS];

/// Values that cannot be written, and those that the analysis knows only in part.
const COMPUTED: &[&str] = &[
    "car",
    "(lambda () 1)",
    "(if #f #f)",
    "(eof-object)",
    "(box 1)",
    "(gensym)",
    "(string-append \"t\" (number->string (length (list x))))",
    "(number->string (vector-length (make-vector (if x 1 (string-length (symbol->string 'ab))))))",
    "(make-string 1 #\\t)",
    "(list x y)",
    "(vector x y)",
];

/// Only the expander and the library write these, with operands that are not data or have a fixed
/// form. The random programs cover them. The last three never return, so any meaning is safe for them.
fn is_left_out(primitive: Primitive) -> bool {
    use Primitive::*;
    matches!(
        primitive,
        Concrete
            | Record
            | IsRecord
            | RecordRef
            | RecordSet
            | ListToRecord
            | MakeType
            | TypeRef
            | Arity
            | Box
            | EmptyBox
            | Unbox
            | SetBox
            | Warn
            | FileText
            | Abort
            | TooManyProcedures
    )
}

/// An expression for a datum, which the analysis knows exactly, as one of two, or not at all.
fn operand(random: &mut Rng, pool: &[&str], datum: &str, parameter: &str) -> String {
    match random.u32(..10) {
        0..3 => format!("'{datum}"),
        3..6 => format!("(if flip '{} '{datum})", pick(random, pool)),
        6..9 => parameter.into(),
        _ => pick(random, COMPUTED).into(),
    }
}

/// The program, with the primitive for each call of `hole`.
fn with_hole(text: &str, primitive: Primitive) -> Program {
    let mut program = expanded(text).unwrap();
    for index in 0..program.expressions.len() {
        if let ExpressionKind::Call(operator, operands) = &program.expressions[index].kind
            && let ExpressionKind::Global(global) = program[*operator].kind
            && program[global].name.as_str() == "hole"
        {
            program.expressions[index].kind =
                ExpressionKind::Primitive(primitive, operands.clone());
        }
    }
    program
}

/// Tries the primitive on operands that are, or may be, these data from these pools.
fn attempt(random: &mut Rng, primitive: Primitive, pools: &[&[&str]], data: &[&str]) {
    let mut bindings = String::new();
    for (index, pool) in pools.iter().enumerate() {
        let value = match random.u32(..8) {
            0 if index > 0 => "a".into(),
            _ => operand(random, pool, data[index], ["x", "y", "z"][index]),
        };
        bindings += &format!("({} {value})", ["a", "b", "c"][index]);
    }
    // The operands are part of the result, so wrong narrowing and missed mutation show too.
    let names = ["a", "b", "c"][..pools.len()].join(" ");
    let text = format!(
        "(define (main flip x y z)
           (let* ({bindings} (result (hole {names})))
             (if result
                 (list 'yes result (and (string? result) (string->symbol result)) {names})
                 (list 'no {names}))))"
    );
    let inputs = ["#f", "#t"]
        .map(|flip| read(&format!("{flip} {} {}", data.join(" "), "#f ".repeat(3 - data.len()))));
    let trial = Trial::new(&with_hole(&text, primitive), &inputs).unwrap();
    if !trial.runs.is_empty() {
        let description = format!("with `{}` as the hole of\n{text}", primitive.name());
        trial.assert_safe(pick(random, &[0, 0, super::policies::ABSORBING]), &description);
    }
}

/// The attempts that each primitive gets in each round.
const ATTEMPTS: usize = 30;

#[test]
fn each_primitive_is_safe() {
    for seed in seeds(1) {
        let random = &mut Rng::with_seed(seed);
        for &primitive in Primitive::ALL.iter().filter(|&&primitive| !is_left_out(primitive)) {
            try_out(random, primitive);
        }
    }
}

/// Most operands are of the wrong kind, so a bare call screens them before anything is analysed.
fn try_out(random: &mut Rng, primitive: Primitive) {
    let arity = primitive.arity().unwrap_or(2);
    let names = ["a", "b", "c"][..arity].join(" ");
    let bare = with_hole(&format!("(define (main {names}) (hole {names}))"), primitive);
    let (entry, code) =
        (expand::choose_entry(&bare, Some("main")).unwrap(), semantics::lower(&bare));
    let mut console = Silent;
    let options = standard::Options { max_heap: 1 << 24, ..Default::default() };
    let mut runner = Runner::new(&code, options, &mut console);
    runner.load().unwrap();
    let mut accepted: Vec<Vec<&[&str]>> = Vec::new();
    for _ in 0..20_000 {
        // Half of the attempts reuse kinds of operand that the primitive has accepted.
        let pools = if !accepted.is_empty() && random.bool() {
            accepted[random.usize(..accepted.len())].clone()
        } else {
            (0..arity).map(|_| pick(random, POOLS)).collect()
        };
        let data: Vec<_> = pools.iter().map(|pool| pick(random, pool)).collect();
        if runner.call(entry, &read(&data.join(" "))).is_ok() {
            attempt(random, primitive, &pools, &data);
            accepted.push(pools);
        }
        if accepted.len() == ATTEMPTS {
            return;
        }
    }
    panic!("{primitive:?} accepted too few operands");
}
