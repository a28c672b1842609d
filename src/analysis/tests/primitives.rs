//! Holds each row's grammar meaning to its standard one, on random operands.

use fastrand::Rng;

use super::{Trial, expanded, pick, read, trial};
use crate::expand::ExpressionKind;
use crate::primitives::Primitive;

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

/// Only the expander and the library write these, with operands of a fixed form. The random
/// programs cover them.
fn is_internal(primitive: Primitive) -> bool {
    use Primitive::*;
    matches!(
        primitive,
        Record | IsRecord | RecordRef | RecordSet | Box | EmptyBox | Unbox | SetBox | Warn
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

/// Gives the number of runs that had a result.
fn attempt(random: &mut Rng, primitive: Primitive, pools: &[&[&str]]) -> usize {
    let data: Vec<_> =
        (0..3).map(|index| pick(random, pools.get(index).unwrap_or(&BOOLEANS))).collect();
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
    let mut program = expanded(&text).unwrap();
    for index in 0..program.expressions.len() {
        if let ExpressionKind::Call(operator, operands) = &program.expressions[index].kind
            && let ExpressionKind::Global(global) = program[*operator].kind
            && program[global].name.as_str() == "hole"
        {
            program.expressions[index].kind =
                ExpressionKind::Primitive(primitive, operands.clone());
        }
    }
    let inputs = ["#f", "#t"]
        .map(|flip| std::iter::once(&flip).chain(&data).flat_map(|text| read(text)).collect());
    match trial(&program, &inputs).unwrap() {
        Trial::Safe(results) => results,
        Trial::Unsafe(why) => panic!("with `{}` as the hole of\n{text}\n{why}", primitive.name()),
    }
}

#[test]
fn each_primitive_is_safe() {
    let random = &mut Rng::with_seed(4);
    for &primitive in Primitive::ALL.iter().filter(|&&primitive| !is_internal(primitive)) {
        // Half of the attempts reuse kinds of operand that the primitive has accepted.
        let mut accepted: Vec<Vec<&[&str]>> = Vec::new();
        let mut successes = 0;
        for _ in 0..3000 {
            let pools = if !accepted.is_empty() && random.bool() {
                accepted[random.usize(..accepted.len())].clone()
            } else {
                (0..primitive.arity().unwrap_or(2)).map(|_| pick(random, POOLS)).collect()
            };
            if attempt(random, primitive, &pools) > 0 {
                accepted.push(pools);
                successes += 1;
            }
            if successes == 60 || primitive == Primitive::Abort && random.u32(..20) == 0 {
                break;
            }
        }
        assert!(
            successes > 0 || primitive == Primitive::Abort,
            "{primitive:?} never gave a result"
        );
    }
}
