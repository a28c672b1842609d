//! The bounds are the tightest that hold.

use super::grammar;
use crate::grammar::attributes::{Attributes, Extent, attributes};

#[test]
fn bounds_are_tight() {
    for (rules, expected) in [
        ("<e> ::= <none>", "size 0..0, depth 0..0"),
        ("<e> ::= (f C (g x) (g ())) | (f)", "size 1..6, depth 1..2, f 1, g 2"),
        ("<e> ::= (quote (f <e>)) | #(<any>)", "size 1..1, depth 0..0"),
        ("<e> ::= (f (g) ...)", "size 1..unbounded, depth 1..2, f 1, g unbounded"),
        ("<e> ::= (f <e>) | (g)", "size 1..unbounded, depth 1..unbounded, f unbounded, g 1"),
        (
            "<e> ::= (f <e> <e>) | (g)",
            "size 1..unbounded, depth 1..unbounded, f unbounded, g unbounded",
        ),
        ("<e> ::= (f <any>)", "size 2..unbounded, depth 1..unbounded, f unbounded"),
        ("<e> ::= (f (<symbol>) (ID-g) . x)", "size 4..4, depth 2..2, ID-g 2, f 2"),
        ("<e> ::= a | (f <loop>)  <loop> ::= (g <loop>)", "size 1..1, depth 0..0"),
    ] {
        let Attributes { size, depth, operators } = attributes(&grammar(rules));
        let range = |extent: Extent| format!("{}..{}", extent.smallest, extent.largest);
        let uses: String =
            operators.iter().map(|(name, most)| format!(", {name} {most}")).collect();
        assert_eq!(
            format!("size {}, depth {}{uses}", range(size), range(depth)),
            expected,
            "{rules}"
        );
    }
}
