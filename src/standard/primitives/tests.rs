//! Each case is a primitive applied to data, and what that gives.

use super::{World, apply};
use crate::builtins::primitives::Primitive;
use crate::standard::export::export;
use crate::standard::fault::{Fault, Outcome};
use crate::standard::import::import;
use crate::standard::value::Value;
use crate::standard::{Folded, Folder, Options};
use crate::syntax::{Atom, Datum, FileId, read_all};

fn with_world<T>(work: impl FnOnce(&mut World) -> T) -> T {
    work(&mut World::detached(Options::default(), Default::default()))
}

fn application(text: &str) -> (Primitive, Vec<Datum>) {
    let mut data = read_all(text, FileId::NONE).unwrap();
    (Primitive::named(data.remove(0).as_symbol().unwrap().as_str()).unwrap(), data)
}

fn written(world: &World, outcome: Outcome) -> String {
    match outcome.and_then(|value| export(world, value, false)) {
        Ok(datum) => datum.to_string(),
        Err(fault) if matches!(*fault, Fault::Limit(_)) => "limit".into(),
        Err(_) => "fails".into(),
    }
}

/// Each line is `primitive operand ... => result`.
fn check(cases: &str) {
    for case in cases.lines().filter(|line| !line.trim().is_empty()) {
        let (text, expected) = case.split_once(" => ").unwrap();
        let (primitive, data) = application(text);
        with_world(|world| {
            let operands: Vec<_> = data.iter().map(|datum| import(world, datum).unwrap()).collect();
            let outcome = apply(world, primitive, &operands);
            assert_eq!(written(world, outcome), expected, "{text}");
        });
    }
}

#[test]
fn integers_cross_the_edges_of_fixnums_and_words() {
    check(
        "%+ 1152921504606846975 1 => 1152921504606846976
         %- -1152921504606846976 1 => -1152921504606846977
         %+ 9223372036854775807 1 => 9223372036854775808
         %* 4294967296 4294967296 => 18446744073709551616
         eqv? 1152921504606846976 1152921504606846976 => #t
         quotient -1152921504606846976 -1 => 1152921504606846976
         %/ -9223372036854775808 -1 => 9223372036854775808
         abs -1152921504606846976 => 1152921504606846976
         %gcd -1152921504606846976 0 => 1152921504606846976
         arithmetic-shift 1 64 => 18446744073709551616
         arithmetic-shift -5 -100000000000000000000 => -1
         %bitwise-and -1 18446744073709551616 => 18446744073709551616",
    );
}

#[test]
fn the_numeric_tower() {
    check(
        "%/ 6 4 => 3/2
         %+ 1/2 1/2 => 1
         %* 1/2 3.0 => 1.5
         %/ 1 0 => fails
         %/ 1 0.0 => +inf.0
         modulo -7 2 => 1
         modulo 7 -2 => -1
         remainder -7 2 => -1
         quotient 7.0 2 => 3.0
         quotient 7.5 2 => fails
         modulo 1 0 => fails
         round 5/2 => 2
         round -7/2 => -4
         round 2.5 => 2.0
         floor -1/2 => -1
         exact 0.25 => 1/4
         exact +inf.0 => fails
         denominator 0.5 => 2.0
         %= 9007199254740993 9007199254740992.0 => #f
         %< 1/3 +inf.0 => #t
         %<= +nan.0 1 => #f
         eqv? 0.0 -0.0 => #f
         expt 2/3 -2 => 9/4
         expt -2 -3 => -1/8
         expt -1 100000000000000000001 => -1
         expt 0 -1 => fails
         expt 4 0.5 => 2.0
         expt -8 1/3 => fails
         sqrt 9/4 => 3/2
         sqrt 2 => 1.4142135623730951
         sqrt -1 => fails
         asin 2 => fails
         %number->string 255 16 => \"ff\"
         %string->number \"1e\" 10 => #f",
    );
}

#[test]
fn huge_requests_are_refused() {
    check(
        "%make-vector 1000000000000 0 => limit
         %make-string 100000000000000000000000 #\\a => limit
         %make-bytevector 2000000000 0 => limit
         %make-vector -1 0 => fails
         expt 10 1000000000000 => limit
         arithmetic-shift 1 1000000000000 => limit",
    );
}

#[test]
fn lists_may_be_improper_or_circular() {
    check(
        "length (a b . c) => fails
         length #0=(a b c . #0#) => fails
         list? (a . #0=(b . #0#)) => #f
         memq x #0=(a b . #0#) => fails
         memq b #0=(a b . #0#) => #0=(b a . #0#)
         memv 1.5 (1 1.5) => (1.5)
         %member \"b\" (\"a\" \"b\") => (\"b\")
         %assoc (k) (((j) . 1) ((k) . 2)) => ((k) . 2)
         assq a (b) => fails
         %append (a b) c => (a b . c)
         %append #0=(a . #0#) () => fails
         equal? #0=(a b . #0#) #1=(a b a b . #1#) => #t
         equal? #0=(a b . #0#) #1=(a b a . #1#) => #f
         equal? #0=#(1 #0#) #1=#(1 #(1 #1#)) => #t",
    );
}

#[test]
fn text() {
    check(
        r#"string-ref "añλ" 2 => #\λ
           string-ref "abc" 3 => fails
           %substring "hello" 1 3 => "el"
           %substring "hello" 3 1 => fails
           %string-append "a" "λ" => "aλ"
           %string<? "a" "ab" => #t
           string-upcase "straße" => "STRASSE"
           char-upcase #\ß => #\ß
           digit-value #\٤ => 4
           digit-value #\a => #f
           integer->char 55296 => fails
           %numbered z "_" 3 => z_3
           %show ("a" #\b) 0 => "(a b)"
           %show (#0=(a) #0#) 1 => "((a) (a))"
           %show (#0=(a) #0#) 2 => "(#0=(a) #0#)"
           %show (a . #0=(b #(#0#))) 1 => "(a . #0=(b #(#0#)))"
           %format "~a ~s ~x~%" ("a" "b" 255) => "a \"b\" ff\n"
           %format "~a" () => fails
           %read "λ (a b) c" 1 => ((a b) . 7)
           %read " ; nothing" 0 => #<eof>
           %read "(a" 0 => fails
           %utf8->string #u8(206 187) => "λ"
           %utf8->string #u8(206) => fails"#,
    );
}

#[test]
fn equal_values_hash_alike() {
    for pair in ["#0=(a . #0#) #1=(a a . #1#)", "#(1.5 \"é\") #(1.5 \"é\")", "1e30 1e30"] {
        with_world(|world| {
            let hashes = application(&format!("%hash {pair}")).1.into_iter().map(|datum| {
                let value = import(world, &datum).unwrap();
                apply(world, Primitive::Hash, &[value]).unwrap()
            });
            let hashes: Vec<_> = hashes.collect();
            assert_eq!(hashes[0], hashes[1], "{pair}");
        });
    }
}

#[test]
fn nothing_recurses_on_deep_data() {
    with_world(|world| {
        let nested = (0..1_000_000).fold(Value::NULL, |inner, _| world.cons(inner, Value::NULL));
        let datum = export(world, nested, false).unwrap();
        assert_eq!(datum.to_string().len(), 2_000_002);
        let copy = import(world, &datum).unwrap();
        assert_eq!(apply(world, Primitive::Equal, &[nested, copy]).unwrap(), Value::TRUE);
    });
}

#[test]
fn an_exponential_tree_is_compared_but_not_written() {
    with_world(|world| {
        let [a, b] = [(); 2].map(|()| (0..200).fold(Value::NULL, |half, _| world.cons(half, half)));
        assert_eq!(apply(world, Primitive::Equal, &[a, b]).unwrap(), Value::TRUE);
        assert_eq!(written(world, Ok(a)), "limit");
    });
}

#[test]
fn no_operand_makes_a_primitive_panic() {
    let pool = "0 -1 2 1152921504606846975 -9223372036854775808 100000000000000000000 -1/2 0.0 \
                1.5 +nan.0 -inf.0 #\\λ a \"\" \"~a\" () #f (#\\a) (1 . 2) #0=((a) . #0#) #(1) #u8(1)";
    let pool = read_all(pool, FileId::NONE).unwrap();
    let mut random = fastrand::Rng::with_seed(0);
    // Only lowering writes these two, and always on a box.
    let is_checked = |primitive: &&_| !matches!(primitive, Primitive::Unbox | Primitive::SetBox);
    for &primitive in Primitive::ALL.iter().filter(is_checked) {
        for _ in 0..1000 {
            with_world(|world| {
                let operands: Vec<_> = (0..primitive.arity().unwrap_or(2))
                    .map(|_| import(world, random.choice(&pool).unwrap()).unwrap())
                    .collect();
                let outcome = apply(world, primitive, &operands);
                assert!(!written(world, outcome).is_empty());
            });
        }
    }
}

#[test]
fn folding_answers_only_for_every_run() {
    let fold = |text| {
        let (primitive, data) = application(text);
        let atoms: Vec<_> = data.iter().map(|datum| datum.as_atom().unwrap().clone()).collect();
        Folder::new(Default::default()).fold(primitive, &atoms)
    };
    assert_eq!(fold("%string-append \"a\" \"b\""), Folded::Atom(Atom::String("ab".into())));
    assert_eq!(fold("eq? \"a\" \"b\""), Folded::Atom(Atom::Boolean(false)));
    assert_eq!(fold("car 1"), Folded::Fails);
    for text in ["eq? \"a\" \"a\"", "cons 1 2", "expt 7 100000", "%console-read", "%hash-eqv \"a\""]
    {
        assert_eq!(fold(text), Folded::Unknown, "{text}");
    }
}
