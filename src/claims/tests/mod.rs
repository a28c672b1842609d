//! Verdicts on grammars, held to a naive judge of single programs.

mod naive;

use fastrand::Rng;

use super::{Budget, Claim, Verdict};
use crate::grammar::{self, Grammar};
use crate::syntax::{Datum, FileId, Kind, Symbol};
use crate::testing::expanded;
use crate::{analysis, expand, semantics};

pub fn claims() -> [Claim; 4] {
    let never = Claim::Never(Symbol::new("assoc"));
    [never, Claim::FirstOrder(<_>::default()), Claim::TailCalls(<_>::default()), Claim::NoRecursion]
}

fn verdict(claim: &Claim, grammar: &Grammar) -> Verdict {
    claim.judge(&[grammar], None, Budget { effort: 0, witness_steps: 0 }).unwrap().verdict
}

pub fn is_proved(claim: &Claim, grammar: &Grammar) -> bool {
    claim.suspects(grammar, 0).unwrap().is_empty()
}

pub fn is_broken(claim: &Claim, program: &Datum) -> bool {
    match claim {
        Claim::Never(name) if matches!(program.kind, Kind::Vector(_)) => {
            program.children().iter().any(|form| naive::has_head(form, name.as_str()))
        }
        Claim::Never(name) => naive::has_head(program, name.as_str()),
        Claim::FirstOrder(_) => naive::Facts::of(program).is_higher_order,
        Claim::TailCalls(_) => naive::Facts::of(program).has_other_calls,
        _ => naive::Facts::of(program).is_recursive(),
    }
}

/// `E` is an expression and `N` a name.
const PROGRAMS: &str = "E|(define (N N) E)|((define (N) E) (define (N N) E) E)|((define N E) E)";
const FORMS: &str = "N|N|0|(N)|(N E)|(car E)|(E E)|(if E E E)|(when E E)|(begin E E)|(and E E)\
    |(lambda (N) E)|(lambda (N . N) E)|(let ((N E)) E)|(let N () E)|(letrec ((N E)) E)\
    |(letrec ((N (lambda () E))) E)|(let () (define (N) E) E)|(do ((N 0)) (E E) E)\
    |(cond (E E) (else E))|(cond (E => N))|(cond (E => (car E)))|(case E ((N) E))\
    |(case E ((1) => N))|(quote E)|`(N ,E)|`'(N . ,E)|`#(N ,E)|#(E)";
const NAMES: &str = "f|f|g|x|car|assoc|ID-f|f1|<symbol>";

fn random_grammar(random: &mut Rng) -> String {
    let mut some = |choices: &str, most: usize| {
        let choices: Vec<_> = choices.split('|').collect();
        let chosen = (0..random.usize(1..=most)).map(|_| choices[random.usize(..choices.len())]);
        chosen.collect::<Vec<_>>().join(" | ")
    };
    let rules = format!(
        "<s> ::= {}\n<a> ::= {}\n<b> ::= {}\n<c> ::= {}\n<m> ::= {}\n<n> ::= {}",
        some(PROGRAMS, 1),
        some(FORMS, 2),
        some(FORMS, 2),
        some("0|x|(f)|(car 0)", 2),
        some(NAMES, 1),
        some(NAMES, 2)
    );
    let filled = rules.chars().map(|character| match character {
        'E' => ["<a>", "<b>", "<c>"][random.usize(..3)].to_owned(),
        'N' => ["<m>", "<n>"][random.usize(..2)].to_owned(),
        other => other.to_string(),
    });
    filled.collect()
}

#[test]
fn a_proved_claim_holds_of_every_member_and_an_example_breaks_a_refuted_one() {
    let mut counts = [[0; 2]; 4];
    for seed in 0..400 {
        let text = random_grammar(&mut Rng::with_seed(seed));
        let grammar = grammar::parse(&text, FileId(1)).expect(&text);
        let members: Vec<_> = grammar::samples(&grammar, seed).take(10).collect();
        for (claim, [proved, refuted]) in claims().iter().zip(&mut counts) {
            let suspects = claim.suspects(&grammar, 0).unwrap();
            let mut is_confirmed = claim.test();
            *proved += usize::from(suspects.is_empty());
            for member in members.iter().chain(suspects.iter().flat_map(|it| &it.example).take(2)) {
                if is_broken(claim, member) {
                    assert!(!suspects.is_empty(), "{claim} is false of {member} in\n{text}");
                    *refuted += usize::from(is_confirmed(member));
                } else {
                    assert!(!is_confirmed(member), "{claim} is true of {member}");
                }
            }
        }
    }
    assert!(counts.as_flattened().iter().all(|&count| count > 40), "{counts:?}");
}

#[test]
fn what_is_proved_of_a_sample_holds_of_its_members() {
    let mut proved = 0;
    for name in ["ackermann", "figure-6", "power", "sorting-network", "state-machine", "while"] {
        let path = format!("{}/samples/{name}.scm", env!("CARGO_MANIFEST_DIR"));
        let program = expanded(&std::fs::read_to_string(path).unwrap()).unwrap();
        let entry = expand::choose_entry(&program, None).unwrap();
        let grammar = analysis::grammar_of(&program, &semantics::lower(&program), entry).unwrap();
        for claim in claims().iter().filter(|it| is_proved(it, &grammar)) {
            proved += 1;
            for member in grammar::samples(&grammar, 0).take(50) {
                assert!(!is_broken(claim, &member), "{claim} is false of {member}");
            }
        }
    }
    assert!(proved >= 15, "{proved}");
}

/// The verdicts on `--never assoc`, `--first-order`, `--tail-calls` and `--no-recursion`, by their
/// initials, and the only alternative of a grammar.
const CASES: &str = "\
pppp (define (f x) (if (car x) (g x) '(assoc x)))
pppp ((loadt \"a.adt\") (define (f x) (g x)) (define (g x) x))
pppr (define (f) (let loop () (f)))
pprp (car (let loop () 1))
prrp (lambda (k) (car (cond (1 => k))))
prpu ((lambda (x) (x x)) (lambda (x) (x x)))
pppp (match x (_ (f)))
pppp (define (f e) (match e (('a (? symbol? s) . r) (g s)) (`(h ,x) (h x)) (#(y) y)))
pprp (match x ((? f) 1))
prpp (match x (`(g . ,car) (car 1)))
pppr (define (f e) (match e ((_ . r) (f r))))
puur (define (match s) (match (cdr s)))
puuu (match x y)
ruuu (match x (<any> 1))
puuu (match x (_ (=> next) 1))
pppp (define f (case-lambda ((x) (g x)) ((x y) (car y))))
prrp (case-lambda ((x) (car (x))))
prpu (call/cc (lambda (k) (k 1)))
pppp (let*-values (((a b) (values 1 2)) (c (values a))) (f c))
prpu ((call/cc call/cc) (call/cc call/cc))
puuu (guard (e (#t 1)) (f))
pupp (map f x)
pupu (define (f g) (set! g (lambda () (h g))) (g))
prrp (define (f car) (not (car 1)))
prpu (define (f f) (f))
pppr (do ((i 0 (+ i 1))) ((= i 3) (f)))
pppp `(assoc (f) ,(car x))
rppp `'#(,(assoc x y))
rppp `(a . ,(assoc x y))
pppr (letrec ((f (lambda () (f)))) (f))
pppu (let ((f (lambda () (f)))) (f))
rppp #((assoc (f)))
pppp (f #((assoc (f))))
urpp (f assoc)
puuu (define ((f g) x) (g x))
prrp (let-values (((f) (g))) (f))
puuu (while (f) (g))
puuu (for/list ((x (f))) x)
puuu (let/cc k (k 1))
puuu (define (f (x (f))) x)
puuu (define (f x) (match x ((app f y) y)))
puuu (define (f x g) (cond (x g => h)))
puuu ((define-syntax m (syntax-rules () ((_) 1))) (define (f) (car (m))))
pppp ((define-record-type p (make x) p? (x p-x)) (define (f) (make 1)))
puuu ((define-record-type p (protocol f)) (define (f new) (make-p)))
puuu ((import (rnrs)) (module+ main (define (f) (f))))
prpu ((define (g f) (take-while f (list f))) (g g))
prpu ((define (w x) (call-with-values (lambda () x) x)) (w w))
prpu ((define (w x) (cond (x => call-with-output-string))) (w w))
prpu (define t (make-hash-table (lambda (a b) (hash-table-ref/default t a 0))))
pupp (define (f a b) (member a b a))
pppp (define (f a b) (member a b))
pppp (define (f t) (hash-table-set! t (remove 'a t) 1))
uuuu (let ((quote (assoc 1 '()))) 1)
uuuu (define (f quote) (quote (assoc (f quote))))
uuuu (and-let* ((quote (assoc 1 x))) 1)
puuu (guard (e (#t '(assoc 1))) 1)
puuu (define (f if) (if (car 1) 2 3))
pppp (define (f test then else) (cond (test then) (#t else)))
pupp (f ID-add)
pupp (define (f x) (string-count y x 1 2 3))
ruru (<symbol> f () (f))
rrrr (f <any>)";

#[test]
fn awkward_forms_get_the_right_verdicts() {
    let judged = CASES.lines().map(|case| {
        let grammar = grammar::parse(&format!("<s> ::= {}", &case[5..]), FileId(1)).unwrap();
        let initials = claims().map(|claim| &verdict(&claim, &grammar).word()[..1]);
        initials.concat() + &case[4..]
    });
    let wrong: Vec<_> = judged.zip(CASES.lines()).filter(|(found, case)| found != case).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
