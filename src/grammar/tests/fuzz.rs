//! The notation's parser on damaged input. `HUNT=FIRST..LAST` picks the seeds.

use fastrand::Rng;

use super::{FILE, grammar};
use crate::grammar::{counterexample, parse, present};
use crate::syntax::Mode;
use crate::testing::fuzz::{assert_placed_in, damaged, decoded};
use crate::testing::seeds;

const SAMPLES: &[&str] = &[
    include_str!("../../../samples/figure-6.bnf"),
    include_str!("../../../samples/formula.bnf"),
    "<a> ::= (x <b> ... y <a> ... . <b>) | #(C ...) <b> ::= () | (ID-x <any> . <b>) | 'z",
    r#"<a> ::= \C | \... | \<a> | |a b| | "s" | #\a | 1.5 | #u8(1 <integer> ...) | #(. <a>)"#,
    "<a> ::= <b> | <none> ; none\n<b> ::= <a> | `(,<symbol> #| c |# <boolean> ... #t)",
];

#[test]
fn damaged_text_gives_a_placed_error_or_a_grammar_that_prints_and_reads_back() {
    let (mut accepted, mut refused) = (0, 0);
    for seed in seeds(5000) {
        let random = &mut Rng::with_seed(seed);
        let bytes = damaged(random, SAMPLES, "<a> ::= ");
        let Some(text) = decoded(bytes, Mode::Notation) else { continue };
        match parse(&text, FILE) {
            Ok(parsed) => {
                accepted += 1;
                let printed = present(&parsed).to_text(random.usize(10..100));
                let reread = grammar(&printed);
                for (smaller, larger) in [(&parsed, &reread), (&reread, &parsed)] {
                    let outside = counterexample(smaller, larger, 10_000_000).unwrap();
                    assert!(outside.is_none(), "{text:?} gave\n{printed}");
                }
            }
            Err(error) => {
                refused += 1;
                assert_placed_in(&error, &text);
            }
        }
    }
    println!("{accepted} texts accepted, {refused} refused");
    assert!(10 * accepted.min(refused) > accepted + refused);
}
