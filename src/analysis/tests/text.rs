//! The hunt for a text that its grammar lacks, or that breaks a claim proved on that grammar.
//! `HUNT=FIRST..LAST` picks the seeds.

use fastrand::Rng;

use super::policies;
use crate::analysis::{Printing, Problem, analyse_from, text_grammar, verify};
use crate::builtins::dialect::Dialect;
use crate::effort::bounded;
use crate::standard::{Options, Runner, Silent, Transcript};
use crate::syntax::FileId;
use crate::testing::{Writer, expanded, pick, read, seeds, shrink};
use crate::text::{self, Claim, Network, Recognizer, Syntax};
use crate::{expand, semantics};

const EFFORT: u64 = 2_000_000;
const INPUTS: [&str; 6] = [
    r#""" () 0"#,
    r#""a" ("<") 1"#,
    r#""<\"\\" (1 "b" c) 2"#,
    r#""Ab 1\n" (quote x) -3"#,
    r#""ß(" ((#\a . 0.5) #t |a b|) 17"#,
    r#""~a'" ("" "x" #(1)) 1"#,
];

const PRELUDE: &str = r#"
(define count 0)
(define saved #f)
(define pieces '())
(define first-port (current-output-port))
(define indent (make-parameter ""))
(define (again?) (set! count (+ count 1)) (< count 3))
(define (emit . parts) (for-each display parts))
(define (listed items) (format #f "~{~a~^, ~}" items))
"#;
const PROGRAM: &str = "(define (walk !l !s !p) {(if (null? &0) %e (let ((!r (cdr &0))) {%e %e))})
(define (main !s !l !n) {%e %e %z})";

/// The types: an effect `e`, a string `s`, a character `c`, a test `b`, a list `l` and its rest
/// `r`, a list of strings `m`, a number `n`, a datum `d`, a port `p`, a continuation `k`, and a
/// result `z`.
fn templates(kind: char, is_leaf: bool) -> &'static [&'static str] {
    match (kind, is_leaf) {
        ('e', true) => &[
            "(display \"(\")",
            "(display \")\" @p)",
            "(display @s)",
            "(newline)",
            "(write-char @c @p)",
            "(@k 0)",
        ],
        ('e', false) => &[
            "(begin %e %e)",
            "(if %b %e %e)",
            "(when %b %e)",
            "(display %s)",
            "(display %d %p)",
            "(write %d)",
            "(write-char %c)",
            "(write-string %s %p)",
            "(emit %s %d %s)",
            "(format #t \"[~a|~s]~n\" %d %d)",
            "(format %p %s %d)",
            "(display %s (current-error-port))",
            "(for-each (lambda (!d) {%e}) %l)",
            "(string-for-each (lambda (!c) {%e}) %s)",
            "(let ((!c %c)) {(when %b %e) %e})",
            "(let ((!s %s)) {%e %e})",
            "(let ((!s (string-copy %s))) {%e (unless (equal? &0 \"\") (string-set! &0 0 %c)) %e})",
            "(let ((!t (lambda () %e))) %e (&0) (&0))",
            "(let ((!p %p)) {%e %e})",
            "(walk @r %s %p)",
            "(walk %l %s %p)",
            "(call/cc (lambda (!k) {%e %e}))",
            "(call/cc (lambda (!k) (set! saved &0)))",
            "(when (and saved (again?)) (saved 0))",
            "(dynamic-wind (lambda () %e) (lambda () %e %e) (lambda () %e))",
            "(guard (!d (#t %e)) %e %e)",
            "(guard (!d ((symbol? &0) %e)) %e %e)",
            "(with-exception-handler (lambda (!d) %e) (lambda () %e (raise-continuable 1) %e))",
            "(when %b (raise %d))",
            "(when %b (car %d))",
            "(parameterize ((current-output-port %p)) %e %e)",
            "(parameterize ((indent %s)) %e)",
            "(when %b (current-output-port %p))",
            "(set! pieces (cons %s pieces))",
        ],
        ('s', true) => &["@s", "@s", "\"\"", "\"<b>\"", "\"'\"", "\"~a;\"", "(indent)"],
        ('s', false) => &[
            "(string-append %s %s)",
            "(string-append %s \"-\" %s %s)",
            "(if %b %s %s)",
            "(string-join %m \", \")",
            "(apply string-append %m)",
            "(list->string (map (lambda (!c) {%c}) (string->list %s)))",
            "(string %c %c)",
            "(make-string (abs %n) %c)",
            "(number->string %n)",
            "(number->string %n 16)",
            "(symbol->string (string->symbol %s))",
            "(string-upcase %s)",
            "(string-pad %s 3)",
            "(string-reverse %s)",
            "(string-filter (lambda (!c) {%b}) %s)",
            "(format #f \"~4a~3,'0d~x\" %d %n %n)",
            "(listed %l)",
            "(with-output-to-string (lambda () %e %e))",
            "(call-with-output-string (lambda (!p) {%e %e}))",
            "(let ((!p (open-output-string))) {%e (display (get-output-string &0)) %e (get-output-string &0)})",
            "(call/cc (lambda (!t) %e (when %b (&0 %s)) %s))",
        ],
        ('c', true) => &["@c", "@c", "@c", "#\\<", "#\\a"],
        ('c', false) => {
            &["(string-ref (string-append %s \"z\") 0)", "(char-upcase %c)", "(if %b %c %c)"]
        }
        ('b', true) => &["(odd? @n)", "(again?)", "(char=? @c #\\<)", "(null? @l)"],
        ('b', false) => &[
            "(memv @c '(#\\\" #\\\\ #\\a))",
            "(eqv? %c %c)",
            "(char<=? #\\a @c #\\z)",
            "(char>? @c #\\1)",
            "(< (char->integer @c) 33)",
            "(char-alphabetic? @c)",
            "(char-whitespace? @c)",
            "(string=? %s %s)",
            "(member %s '(\"a\" \"<b>\"))",
            "(eq? (string->symbol %s) 'a)",
            "(= (string-length %s) 1)",
            "(eq? %p %p)",
            "(not %b)",
            "(or %b %b)",
        ],
        ('l', true) => &["@l", "'(1 \"two\")"],
        ('l', false) => &["(list %d %d)", "(cons %d %l)", "(reverse %l)", "%m"],
        ('r', _) => &["'()"],
        ('m', _) => {
            &["(reverse pieces)", "(list @s \"x\")", "(map (lambda (!d) (format #f \"~s\" &0)) @l)"]
        }
        ('n', true) => &["@n", "2"],
        ('n', false) => &["(- %n 1)", "(string-length %s)"],
        ('d', true) => &["@d", "@s", "@c", "@n", "'a"],
        ('d', false) => &[
            "%s",
            "%c",
            "%l",
            "(/ %n 2.5)",
            "(string->symbol %s)",
            "(cons %d %d)",
            "(list 'quote %d)",
        ],
        ('p', true) => &["(current-output-port)"],
        ('p', false) => &[
            "@p",
            "@p",
            "@p",
            "first-port",
            "(if %b @p (open-output-string))",
            "(current-error-port)",
        ],
        ('k', _) => &["display"],
        _ => &["%s", "%e", "(if %b %s 0)"],
    }
}

#[derive(Debug, Default)]
struct Tally {
    programs: usize,
    /// Those of which some run ended, and whose grammar was found and checked within the effort.
    judged: usize,
    texts: usize,
    claims_proved: usize,
    /// Claims that a text broke, and that were rightly not proved.
    claims_broken: usize,
    failures: usize,
}

#[test]
fn random_texts_stay_in_their_grammars() {
    let mut tally = Tally::default();
    for seed in seeds(150) {
        let random = &mut Rng::with_seed(seed);
        let (taste, depth) = (random.u64(..), random.u32(2..4));
        let mut writer = Writer::new(random, templates, PRELUDE);
        writer.taste = Some(taste);
        PROGRAM.lines().for_each(|line| writer.fill(&format!("{line}\n"), depth));
        let program = writer.text;
        let fault_in = |program: &str, tally: &mut Tally| {
            bounded(10 * EFFORT, || fault(program, seed, tally)).ok().flatten()
        };
        tally.programs += 1;
        if let Some(fault) = fault_in(&program, &mut tally) {
            println!("seed {seed} fails, and is being shrunk");
            let small = shrink(&program, |text| fault_in(text, &mut Tally::default()).is_some());
            println!(
                "seed {seed}:\n{small}\n{}",
                fault_in(&small, &mut Tally::default()).unwrap_or(fault)
            );
            tally.failures += 1;
        }
    }
    println!("{tally:?}");
    assert_eq!(tally.failures, 0);
    let Tally { programs, judged, claims_proved, claims_broken, .. } = tally;
    let is_telling = 2 * judged >= programs && 10 * claims_proved.min(claims_broken) >= programs;
    assert!(is_telling || programs < 100, "too little was tested");
}

fn fault(program: &str, seed: u64, tally: &mut Tally) -> Option<String> {
    let random = &mut Rng::with_seed(!seed);
    let program = expanded(program).ok()?;
    let (entry, mut code) =
        (expand::choose_entry(&program, Some("main")).ok()?, semantics::lower(&program));
    code.dialect = pick(random, &[Dialect::Mixed, Dialect::Guile, Dialect::Chez, Dialect::Racket]);
    let run = |input: &'static str| {
        let (transcript, mut silent) = (Transcript::default(), Silent);
        let mut console = transcript.console(&mut silent);
        let options = Options { max_heap: 1 << 20, max_steps: Some(5000), ..Options::default() };
        let mut runner = Runner::new(&code, options, &mut console);
        runner.load().ok()?;
        transcript.begin();
        Some((input, transcript.finish(&runner.call(entry, &read(input)).ok()?)))
    };
    let runs =
        Some(Vec::from_iter(INPUTS.into_iter().filter_map(run))).filter(|it| !it.is_empty())?;

    let problem = &Problem {
        text: Some(Printing::of(&code)),
        effort: EFFORT,
        ..Problem::new(&program, &code, entry)
    };
    let policy = if random.bool() {
        policies::standard(problem, 0)
    } else {
        policies::random(problem, random)
    };
    let solution = analyse_from(problem, policy).ok()?.solution;
    if verify(problem, &solution).is_err() {
        return Some("the solution is no fixed point".into());
    }
    let raw = text_grammar(problem, &solution);
    let printed = text::present(&raw).to_string();
    let networks =
        [raw, text::parse(&printed, FileId(1)).expect(&printed)].map(|it| Network::new(&it));
    for (version, network) in ["analysis's", "reread"].iter().zip(&networks) {
        let mut recognizer = Recognizer::new(network);
        if let Some((input, text)) = runs.iter().find(|(_, text)| recognizer.check(text).is_err()) {
            return Some(format!(
                "on {input} the text {text:?} is not in the {version} grammar\n{printed}"
            ));
        }
    }
    let never = Claim::never(pick(random, &["((", "a<", "\"", "\n)", "~"]), 1 << 20).ok()?;
    for claim in [never, Claim::Balanced(pick(random, &[Syntax::C, Syntax::Sql, Syntax::Html]))] {
        let is_proved = claim.suspect(&networks[1]).is_none();
        match runs.iter().find(|(_, text)| claim.fault(text, &|_| false).is_some()) {
            Some((input, _)) if is_proved => {
                return Some(format!("on {input}, {claim} is false\n{printed}"));
            }
            Some(_) => tally.claims_broken += 1,
            None => tally.claims_proved += usize::from(is_proved),
        }
    }
    tally.judged += 1;
    tally.texts += runs.len();
    None
}
