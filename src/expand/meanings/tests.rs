use super::{Meaning, meaning, meaning_in_any_dialect};
use crate::builtins::library;
use crate::builtins::signature::{Operands, Signature, Sorts, sorts};
use crate::syntax::Symbol;

fn signature(name: &str, operands: Option<&[Sorts]>) -> Signature {
    match meaning(Symbol::new(name), operands) {
        Some(Meaning::Procedure(signature)) => signature,
        other => panic!("`{name}` is {other:?}"),
    }
}

/// What a call with this many operands does, in a few words.
fn described(name: &str, count: usize) -> String {
    let own = signature(name, Some(&vec![sorts::ANY; count]));
    let at = |verb: &str, operands: Operands| {
        let positions = (0..count).filter(|&position| operands.has(position));
        positions.map(|position| format!("{verb} {position}")).collect::<Vec<_>>()
    };
    let flags = [
        (own.identifies, "identifies"),
        (own.acts(), "acts"),
        (own.aborts(), "aborts"),
        (own.is_test(), "tests"),
        (own.is_identity(), "gives it back"),
        (own.passes_control_on(), "passes control on"),
    ];
    let flags = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned());
    [at("calls", own.calls), at("changes", own.changes), flags.collect()].concat().join(", ")
}

#[test]
fn a_signature_is_read_off_the_code() {
    for (name, count, expected) in [
        ("+", 3, ""),
        ("string-append", 3, ""),
        ("member", 2, ""),
        ("member", 3, "calls 2"),
        ("take-while", 2, "calls 0"),
        ("vector-map", 3, "calls 0"),
        ("compose", 2, "calls 0, calls 1"),
        ("call-with-values", 2, "calls 0, calls 1, passes control on"),
        ("apply", 2, "calls 0, passes control on"),
        ("reverse!", 1, ""),
        ("vector-sort!", 2, "calls 0, changes 1"),
        ("read-bytevector!", 2, "changes 0, changes 1, acts"),
        ("delq", 2, "identifies"),
        ("make-eq-hashtable", 0, "identifies, acts"),
        ("get-output-string", 1, "acts"),
        ("get-residual-program!", 0, "acts"),
        ("raise-continuable", 1, "acts"),
        ("make-parameter", 1, "acts"),
        ("current-second", 0, "acts"),
        ("error", 2, "aborts"),
        ("exit", 0, "acts"),
        ("atom?", 1, "tests"),
        ("identity", 1, "gives it back"),
    ] {
        assert_eq!(described(name, count), expected, "{name}");
    }
}

#[test]
fn the_sorts_of_the_operands_sharpen_it() {
    assert!(!signature("format", None).is_pure());
    assert!(signature("format", Some(&[sorts::FALSE, sorts::STRING])).is_pure());
    assert!(signature("remove", Some(&[sorts::SYMBOL, sorts::ANY])).calls.is_empty());
}

#[test]
fn every_built_in_has_a_meaning() {
    for name in library::names() {
        let own = meaning_in_any_dialect(Symbol::new(name), Some(&[sorts::ANY]));
        let is_macro = library::definition(Symbol::new(name)).unwrap().keyword() != "define";
        assert!(own.is_some_and(|own| own != Meaning::Procedure(Signature::ANYTHING)), "{name}");
        assert_eq!(
            meaning(Symbol::new(name), Some(&[sorts::ANY])) == Some(Meaning::Syntax),
            is_macro,
            "{name}"
        );
    }
}
