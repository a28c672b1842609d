//! The library, used as another crate would use it.

use std::slice;

use absint::BindingTime::{Dynamic, Static};
use absint::*;

const LEAKY: &str = include_str!("../samples/tutorial/template.scm");
const POWER: &str = "(define (power n x) (if (zero? n) 1 (* x (power (- n 1) x))))";

fn datum(text: &str) -> Datum {
    text.parse().unwrap()
}

fn echo() -> Generator {
    Program::new("(define (main x) x)").load().unwrap()
}

#[test]
fn values_can_cross_threads_and_unwinding() {
    fn is_portable<T: Send + Sync + std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    is_portable::<(Program, Generator, Grammar, Claim, Verdict, Error)>();
    is_portable::<(Datum, Judgement, Validation, Limits, Rule, Size, TextGrammar)>();
}

#[test]
fn data_are_built_and_taken_apart() {
    let pair = Datum::dotted([true.into(), 'λ'.into()], 0.5.into());
    let built = Datum::list([Datum::symbol("a b"), pair.clone(), Datum::vector([(-7).into()])]);
    assert_eq!(built.to_string(), "(|a b| (#t #\\λ . 0.5) #(-7))");
    assert_eq!(echo().call(slice::from_ref(&built)).unwrap(), built);
    assert_eq!(pair.kind(), DatumKind::Dotted(vec![datum("#t"), datum("#\\λ")], datum(".5")));
    assert_eq!(datum("1/4").kind(), DatumKind::Number(0.25));
    assert_eq!(datum("()").kind(), DatumKind::List(Vec::new()));
    let procedure = Program::new("(define (main) car)").load().unwrap().call(&[]).unwrap();
    assert_eq!(procedure.kind(), DatumKind::Opaque);
    assert!(echo().call(&[procedure]).is_err());
    let error = "a\n b".parse::<Datum>().unwrap_err();
    assert_eq!(error.diagnostic().labels[0].place.to_string(), "<datum>:2:2");
}

#[test]
fn deep_and_cyclic_data_are_safe() {
    let deep = (0..100_000).fold(Datum::list([]), |inner, _| Datum::list([inner]));
    assert!(echo().call(slice::from_ref(&deep)).unwrap() == datum(&format!("{deep:?}")));
    let cycle = datum("#0=(a . #0#)");
    assert_eq!(echo().call(slice::from_ref(&cycle)).unwrap(), cycle);
    let DatumKind::Labelled(0, torn) = cycle.kind() else { panic!("{cycle}") };
    assert!(!echo().grammar().unwrap().has_member(&torn));
    assert!(torn.pretty().contains("#0#") && echo().call(&[torn]).is_err());
}

/// The pattern again, from its parts.
fn outline(pattern: Pattern) -> String {
    match pattern.kind() {
        PatternKind::Literal(datum) => format!("literal:{datum}"),
        PatternKind::Class(name) => format!("class:{name}"),
        PatternKind::Stem(stem) => format!("stem:{stem}"),
        PatternKind::Rule(rule) => format!("rule:{}", rule.name()),
        PatternKind::List(elements, tail) => {
            let element =
                |own: &Element| outline(own.pattern) + if own.is_repeated { "*" } else { "" };
            let parts: Vec<_> = elements.iter().map(element).chain(tail.map(outline)).collect();
            format!("[{}]", parts.join(" "))
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_grammar_has_rules_with_patterns_and_places() {
    let grammar: Grammar = "<e> ::= ID-x\n  | (f <e> <string> ...)\n  | (g . 1)".parse().unwrap();
    let alternatives = || grammar.rules().flat_map(Rule::alternatives);
    let outlines: Vec<_> = alternatives().map(|own| outline(own.pattern())).collect();
    assert_eq!(outlines, ["stem:x", "[literal:f rule:e class:<string>*]", "[literal:g literal:1]"]);
    let place = &alternatives().nth(1).unwrap().places()[0];
    assert_eq!([place.line, place.column, place.end_line, place.end_column], [2, 5, 2, 25]);
    assert_eq!(grammar.samples(1).take(20).filter(|own| grammar.has_member(own)).count(), 20);
    let rejection = grammar.rejection("(f x_1\n 2)").unwrap().unwrap();
    assert_eq!(rejection.labels[0].place.to_string(), "<text>:2:2");
}

#[test]
fn a_refutation_has_a_real_witness_and_its_reasons() {
    let program = Program::named("template.scm", LEAKY).binding_times(&[Static, Static, Dynamic]);
    let names = "<names> ::= (<symbol> ...)".parse().unwrap();
    let compiler = program.given("names", &names).dialect(Dialect::Guile).load().unwrap();
    let judgement = compiler.judge(&Claim::Never("assoc".into())).unwrap();
    let witness = judgement.witness.unwrap();
    assert_eq!(compiler.call(&witness.input).unwrap(), witness.output);
    let leak = &judgement.explanations[0];
    assert_eq!(leak.severity, Severity::Note);
    assert_eq!(leak.labels[0].place.to_string(), "template.scm:13:27");
    assert_eq!(leak.reasons.last().unwrap().text, "`--bt` makes `record` dynamic");
    assert_eq!(judgement.conditions.dialect, Some(Dialect::Guile));
    assert_eq!(judgement.conditions.given, ["names"]);
}

#[test]
fn warnings_come_with_the_grammar() {
    let generator = Program::new("(define (main x) (if x '(a) (oops)))").load().unwrap();
    let grammar = generator.grammar().unwrap();
    let [warning] = grammar.warnings() else { panic!("{:?}", grammar.warnings()) };
    assert_eq!((warning.severity, warning.labels[0].place.column), (Severity::Warning, 30));
    assert!(warning.to_string().starts_with("warning: `oops` is not defined"));
}

#[test]
fn limits_are_kept() {
    let with = |change: fn(&mut Limits), text: &str| {
        let mut limits = Limits::default();
        change(&mut limits);
        Program::new(text).limits(limits)
    };
    let nested = "(define (main x) (car (car (car (car (car (car x)))))))";
    assert!(with(|limits| limits.max_nesting = 3, nested).load().unwrap_err().is_limit());
    let hoard = with(|limits| limits.max_heap = 1 << 22, "(define (main) (cons 1 (main)))");
    assert!(hoard.load().unwrap().call(&[]).unwrap_err().is_limit());
    let echo = with(|limits| limits.witness_steps = Some(0), "(define (main x) x)").load().unwrap();
    assert_eq!(echo.prove(&Claim::Never("f".into())).unwrap(), Verdict::Unknown);
    let power =
        with(|limits| limits.max_steps = Some(10_000), POWER).binding_times(&[Static, Dynamic]);
    assert!(power.specialize(&[(-1).into()]).unwrap_err().is_limit());
}

#[test]
fn a_wrong_residual_comes_with_its_input() {
    let source = Program::named("src/main.scm", "(load \"../power.scm\")").file("power.scm", POWER);
    assert!(source.specialize(&[2.into()]).unwrap_err().to_string().contains("binding_times"));
    let source = source.binding_times(&[Static, Dynamic]);
    let residual = Program::new("(define (square x) (if (eqv? x 41) 0 (* x x)))");
    assert!(source.validate(&residual, &[]).is_err());
    let validation = source.validate(&residual, &[2.into()]).unwrap();
    let Equivalence::Different { input, source, residual, .. } = validation.verdict else {
        panic!("{validation:?}")
    };
    assert_eq!(input, [41.into()]);
    assert_eq!([source.result, residual.result], [Ok(1681.into()), Ok(0.into())]);
}

#[test]
fn libraries_are_found_in_added_folders() {
    let library = "(define-library (tags) (export tag) (import (scheme base)) (begin (define (tag x) `(t ,x))))";
    let program = Program::new("(import (scheme base) (tags)) (define (main x) (tag x))")
        .file("lib/tags.sld", library);
    let found = program.clone().library_folder("lib").load().unwrap();
    assert_eq!(found.run(&["1"]).unwrap(), "(t 1)\n");
    assert!(program.load().and_then(|lost| lost.run(&["1"])).is_err());
}

#[test]
fn an_alternative_has_a_real_input_or_none() {
    let source =
        "(define (main n) (cond ((< (* n n) 0) '(never)) ((zero? n) '(zero)) (else 'more)))";
    let mut limits = Limits::default();
    limits.witness_steps = Some(100_000);
    let generator = Program::new(source).limits(limits).load().unwrap();
    let grammar = generator.witnessed_grammar().unwrap();
    let output = |input| generator.call(input).unwrap().to_string();
    let alternatives = grammar.rules().flat_map(Rule::alternatives);
    let outputs: Vec<_> = alternatives.map(|own| own.input().map(output)).collect();
    assert_eq!(outputs, [Some("more".into()), None, Some("(zero)".into())]);
}

#[test]
fn size_and_termination_are_judged_with_their_assumptions() {
    let source = "(define (main e) (if (pair? e) (let ((r (main (cdr e)))) `(+ ,r ,r)) 'x))";
    let generator = Program::new(source).load().unwrap();
    let Size { proved, measured, explanations, .. } = generator.size().unwrap();
    let Family { growth, members, .. } = measured.unwrap();
    assert_eq!((proved, growth), (Some(Growth::Exponential), Growth::Exponential));
    assert!(members[0].input.is_some() && members.last().unwrap().input.is_none());
    assert!(explanations[0].message.contains("used twice"));
    let ends = generator.judge(&Claim::Terminates).unwrap();
    assert_eq!((ends.verdict, ends.conditions.assumed.len()), (Verdict::Proved, 1));

    let endless = Program::new("(define (main e) (if (null? e) (main e) e))").load().unwrap();
    assert_eq!(endless.judge(&Claim::Terminates).unwrap().witness.unwrap().input, [datum("()")]);
}

#[test]
fn only_a_source_program_is_compiled() {
    let source = Program::new(POWER).binding_times(&[Static, Dynamic]);
    assert_eq!(source.load().unwrap().prove(&Claim::Compiled).unwrap(), Verdict::Proved);
    assert!(echo().prove(&Claim::Compiled).is_err());
}

#[test]
fn texts_are_checked_and_proved() {
    let rows: Grammar = include_str!("../samples/text/rows.bnf").parse().unwrap();
    let load = |text| Program::new(text).given("rows", &rows).load().unwrap();
    let table = load(include_str!("../samples/text/table.scm"));
    let text = table.text(&[datum("((\"<\"))")]).unwrap();
    let grammar: TextGrammar = table.text_grammar().unwrap().to_string().parse().unwrap();
    assert!(grammar.contains(&text).unwrap());
    let rejection = grammar.rejection(&text.replace("&lt;", "<b>")).unwrap().unwrap();
    assert_eq!(rejection.labels[0].place.line, 2);
    for claim in [
        Claim::Escaped(Syntax::Html),
        Claim::Balanced(Syntax::Html),
        Claim::NeverText("<script".into()),
        Claim::Matches("(?s)<table>.*".into()),
    ] {
        assert_eq!(table.prove(&claim).unwrap(), Verdict::Proved, "{claim:?}");
    }
    assert!(table.prove(&Claim::Matches("(".into())).is_err());
    let leaky = load(include_str!("../samples/text/table-leak.scm"));
    let witness = leaky.judge(&Claim::Escaped(Syntax::Html)).unwrap().witness.unwrap();
    assert_eq!(witness.output, leaky.text(&witness.input).unwrap().as_str().into());
}

#[test]
fn a_capture_is_excused_only_if_the_input_spells_a_generated_name() {
    let source = "(define (main a) (let ((t (string->symbol \"t1\"))) `(let ((,t 1)) ,a)))";
    let generator = Program::new(source).load().unwrap();
    assert!(matches!(generator.prove(&Claim::Hygienic).unwrap(), Verdict::Refuted { .. }));
    assert!(!matches!(generator.prove(&Claim::HygienicIfFresh).unwrap(), Verdict::Refuted { .. }));
    let source = Program::new(POWER).binding_times(&[Static, Dynamic]).load().unwrap();
    for claim in [Claim::Closed, Claim::Arity] {
        assert_eq!(source.prove(&claim).unwrap(), Verdict::Proved, "{claim:?}");
    }
}
