//! Random grammars, on which each algorithm is compared with a list of all their short members.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{
    Claim, Grammar, Network, Pattern, Recognizer, Samples, Syntax, derivation, parse, present,
};
use crate::effort::bounded;
use crate::syntax::FileId;
use crate::testing::{pick, seeds};

const ALPHABET: &str = "a()";
const LONGEST: usize = 4;

type Texts = BTreeSet<String>;

fn read(text: &str) -> Grammar {
    parse(text, FileId(0)).expect(text)
}

fn random_pattern(random: &mut Rng, depth: u32) -> String {
    let kind = if depth == 0 { 0 } else { random.usize(..7) };
    let mut part = || random_pattern(random, depth.saturating_sub(1));
    match kind {
        0 => pick(random, &["\"a\"", "\"(\"", "\")\"", "\"\"", "[a(]", "<r>", "<s>", "<t>"]).into(),
        1..=3 => format!("{} {}", part(), part()),
        4 | 5 => format!("({} | {})", part(), part()),
        _ => format!("({}){}", part(), pick(random, &["*", "+", "?"])),
    }
}

fn short_members(grammar: &Grammar) -> Texts {
    fn joined(firsts: &Texts, seconds: &Texts) -> Texts {
        let pairs = firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b)));
        pairs
            .filter(|(a, b)| a.len() + b.len() <= LONGEST)
            .map(|(a, b)| format!("{a}{b}"))
            .collect()
    }
    fn members(pattern: &Pattern, rules: &[Texts]) -> Texts {
        let empty = Texts::from([String::new()]);
        match pattern {
            Pattern::Literal(text, _) => joined(&empty, &[text.to_string()].into()),
            Pattern::Class(chars, _) => chars.iter().map(String::from).collect(),
            Pattern::Sort(..) => unreachable!("these grammars have no sorts"),
            Pattern::Rule(rule, _) => rules[rule.index()].clone(),
            Pattern::Sequence(items) => {
                items.iter().fold(empty, |all, it| joined(&all, &members(it, rules)))
            }
            Pattern::Choice(choices) => choices.iter().flat_map(|it| members(it, rules)).collect(),
            Pattern::Repeat(item) => {
                let once = &members(item, rules) | &empty;
                (0..LONGEST).fold(empty, |all, _| joined(&all, &once))
            }
        }
    }
    let mut rules = vec![Texts::new(); grammar.rules.len()];
    loop {
        let next: Vec<_> = grammar.rules.iter().map(|rule| members(&rule.body, &rules)).collect();
        if std::mem::replace(&mut rules, next) == rules {
            return rules.remove(0);
        }
    }
}

#[test]
fn the_algorithms_agree_with_a_list_of_members() {
    let all = short_members(&read(&format!("<all> ::= [{ALPHABET}]*")));
    let claims = [
        Claim::never("a)", 1 << 20).unwrap(),
        Claim::matches(r"\(*a?.", 1 << 20).unwrap(),
        Claim::Balanced(Syntax::C),
    ];
    for seed in seeds(150) {
        let random = &mut Rng::with_seed(seed);
        let mut rule = |name| {
            format!("<{name}> ::= {} | {}\n", random_pattern(random, 2), random_pattern(random, 1))
        };
        let text: String = ["r", "s", "t"].map(&mut rule).concat();
        let mut grammar = read(&text);
        grammar.rules[1].hint = None;
        let (members, network) = (short_members(&grammar), Network::new(&grammar));
        let printed = present(&grammar).to_string();
        assert_eq!(short_members(&read(&printed)), members, "{text}\n{printed}");

        let mut recognizer = Recognizer::new(&network);
        for one in &all {
            assert_eq!(recognizer.check(one).is_ok(), members.contains(one), "{one:?} in {text}");
        }
        assert!(
            members.iter().take(5).all(|one| derivation(&network, one, None).is_some()),
            "{text}"
        );
        for sample in Samples::new(&network, 30, seed).take(3) {
            assert!(
                sample.len() <= 30 && recognizer.check(&sample).is_ok(),
                "{sample:?} in {text}"
            );
        }
        for claim in &claims {
            match claim.suspect(&network) {
                None => assert!(
                    members.iter().all(|one| claim.fault(one, &|_| false).is_none()),
                    "{claim} of {text}"
                ),
                Some(suspect) => {
                    assert!(recognizer.check(&suspect.text).is_ok(), "{claim} of {text}");
                    let is_exact = !matches!(claim, Claim::Balanced(_));
                    assert!(
                        !is_exact || claim.fault(&suspect.text, &|_| false).is_some(),
                        "{claim} of {text}"
                    );
                }
            }
        }
    }
}

/// Effort is counted, so this does not depend on the machine.
#[test]
fn checking_is_linear_on_recursion_of_each_kind() {
    let count = 5000;
    let cases = [
        (r#"<a> ::= "x" <a> | "x""#, "x".repeat(count)),
        (r#"<a> ::= <a> "x" | "x""#, "x".repeat(count)),
        (r#"<a> ::= "x" <b> | "" <b> ::= "x" <a>"#, "x".repeat(count)),
        (r#"<a> ::= "(" <a> ")" | """#, "(".repeat(count / 2) + &")".repeat(count / 2)),
        (r#"<a> ::= <b> <b> "x" <b> ::= <string>"#, "x".repeat(count)),
        (r#"<a> ::= (<b> "x")* <b> ::= <string>"#, "x".repeat(count)),
    ];
    for (grammar, text) in cases {
        let network = Network::new(&read(grammar));
        let outcome = bounded(40 * count as u64, || Recognizer::new(&network).check(&text).is_ok());
        assert_eq!(outcome, Ok(true), "{grammar}");
    }
}

#[test]
fn any_character_is_read_back() {
    let text = "<a> ::= \"\\x0;\\x1b;\\t\\r\\\\\\\"é\" [\\u{0}-\\u{8}\\n\\&\\-\\[\\]\\^\\u{10ffff}] [^a]\n";
    let printed = read(text).to_string();
    assert_eq!(read(&printed).rules[0].body, read(text).rules[0].body, "{printed}");
}

#[test]
fn a_text_with_very_many_parses_is_decided() {
    let network = Network::new(&read("<a> ::= <a> <a> \")\"? | \"(\" <a>+ \";\" | \"x\""));
    let run = "x".repeat(70);
    for (text, is_member) in [(format!("({run});"), true), (format!("(({run});"), false)] {
        assert_eq!(Recognizer::new(&network).check(&text).is_ok(), is_member);
    }
}
