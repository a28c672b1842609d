//! A control claim that absint proves of a generator must hold of its outputs when they really run.
//!
//! The outputs call `max`, which absint takes for the built-in. The judge binds that name to a
//! monitor, which ends the run with the name of a claim as soon as it sees that claim broken.

use absint::{Claim, Program, Verdict};
use fastrand::Rng;

use crate::judges::{Batch, ERROR, Judge, tell};
use crate::procedures::{defined_names, public_names};
use crate::{files_in, project_file};

/// `(max 'enter owner x)` starts each named procedure, and `(max 'in owner x)` is elsewhere in it.
/// Each mark costs a unit of fuel, of which no output without a loop comes near to using up.
const MONITOR: &str = "
(define (monitored claim run)
  (call/cc
   (lambda (stop)
     (let ((fuel 3000) (current 'top))
       (define (broken name) (if (eq? name claim) (stop 'broken) #f))
       (run (lambda (event owner x)
              (set! fuel (- fuel 1))
              (cond ((= fuel 0) (broken 'no-recursion) (stop 'held)) (else #f))
              (cond ((procedure? x) (broken 'first-order)) (else #f))
              (cond ((eq? event 'enter) (set! current owner))
                    ((not (eq? current owner)) (broken 'tail-calls))
                    (else #f))
              x)
            (lambda operands (broken 'never) #f))
       'held))))";

/// `E` is an expression, `F` the name of a procedure, and `M` a mark.
const COMMON: &str = "x|x|1|M|M|(F x)|(F x)|(F E)|(F F)|(x x)|(if E E E)|(begin E M)|(begin M E)\
    |(not E)|(and E E)|(or E E)|(when E E)|(let ((x E)) E)|(let* ((y E) (x y)) E)|(assoc 1 '())\
    |'(assoc 1 '())|`(1 ,E)|(cond (E => F) (else E))|(cond (E E) (else E))|(case E ((1) E) (else E))\
    |(let again ((x x)) M (again x))|(let once ((x E)) E)|(do () (#f) M)|((lambda (x) E) E)\
    |(letrec ((r (lambda () M (r)))) E)|(let-values (((x) E)) E)|(let ((quote E)) x)\
    |(let ((quote (assoc 1 '()))) x)|((lambda (quote) '(assoc 1 '())) not)|(map x (list x))\
    |(map (lambda (x) E) (list x))|(apply x (list x))|(for-each F (list x))|(filter x (list x))\
    |(call-with-values (lambda () x) x)|(call/cc (lambda (k) E))|(force (delay E))\
    |(dynamic-wind (lambda () 1) (lambda () E) (lambda () 1))|(parameterize () E)\
    |(let ((k (call/cc call/cc))) M (k k))|((make-parameter x x))|(cond (x => call/cc) (else 1))";

fn own_forms(judge: Judge) -> &'static str {
    match judge {
        Judge::Guile => {
            "(while #t M)|(take-while x (list x))|(receive (x) E E)|((cut F <>) x)|(and=> x x)\
            |(match x ((? F) 1) (_ E))|(match x ((= x y) y))|(member x (list x) x)\
            |(and-let* ((quote (assoc 1 '()))) x)|(false-if-exception E)|((lambda* (#:optional (y E)) y))\
            |(cond (x x => x) (else 1))|((compose x) x)|(fold x x (list x))|(let/ec k E)"
        }
        Judge::Chez => {
            "(guard (e (#f 1)) E)|(fluid-let ((x E)) E)|(memp x (list x))|(exists x (list x))\
            |((rec r (lambda () M (r))))|(assert E)|(record-case (list 'a x) ((a) (x) E))\
            |(let ((t (make-hashtable x eq?))) (hashtable-set! t x 1))|(fold-left x x (list x))"
        }
        Judge::Racket => {
            "(for ((i (in-naturals))) M)|(for/list ((x (list x))) E)|(match x ((app F y) y))\
            |(match x ((== E) 1) (_ 2))|((lambda ((y E)) y))|(let/cc k E)|(begin0 E M)|(findf x (list x))\
            |(hash-ref (make-hash) 1 x)|((curry x x))|(match-let ((x E)) E)|(sort (list x x) x)"
        }
    }
}

fn header(judge: Judge) -> String {
    let imports = match judge {
        Judge::Guile => {
            "(use-modules (srfi srfi-1) (srfi srfi-2) (srfi srfi-8) (srfi srfi-11) (srfi srfi-26)
                          (srfi srfi-69) (ice-9 match) (ice-9 control))"
        }
        Judge::Chez | Judge::Racket => "",
    };
    format!("{imports}{MONITOR}")
}

fn expression(forms: &[&str], owner: &str, depth: usize, random: &mut Rng) -> String {
    // The first forms have no expression in them.
    let form = forms[random.usize(..if depth == 0 { 7 } else { forms.len() })];
    let part = |letter| match letter {
        'E' => expression(forms, owner, depth - 1, random),
        'F' => ["f", "g", "h", "h"][random.usize(..4)].to_owned(),
        'M' => format!("(max 'in '{owner} x)"),
        other => other.to_string(),
    };
    form.chars().map(part).collect()
}

/// Its one argument chooses between two bodies for `f`.
fn generator(forms: &[&str], random: &mut Rng) -> String {
    let mut body = |owner| {
        let depth = random.usize(..3);
        format!("'{}", expression(forms, owner, depth, random))
    };
    let (first, second, other) = (body("f"), body("f"), body("g"));
    let argument = ["1", "1", "f", "g"][random.usize(..4)];
    format!(
        "(define (procedure name body) (list 'define (list name 'x) `(max 'enter ',name x) body))
         (define (main n)
           (list (procedure 'h 'x) (procedure 'g {other}) (procedure 'f (if n {first} {second}))
                 '(f {argument})))"
    )
}

/// An output to run, and the claims of its generator that together say that it is not broken.
struct Case {
    generator: String,
    claims: Vec<Claim>,
    run: String,
}

impl Case {
    fn is_proved(&self) -> bool {
        is_proved(&self.generator, &self.claims)
    }
}

fn is_proved(generator: &str, claims: &[Claim]) -> bool {
    let generator = Program::new(generator).load().unwrap();
    claims.iter().all(|claim| generator.prove(claim).unwrap() == Verdict::Proved)
}

/// Running is quicker than proving, so absint is asked only about the cases that are broken.
fn judge_cases(judge: Judge, cases: &[Case]) {
    let runs = cases.iter().map(|case| case.run.clone()).collect();
    let answers = Batch { judge, header: header(judge), cases: runs }.by_judge();
    let answered = |wanted: &'static str| {
        cases.iter().zip(&answers).filter(move |(_, answer)| *answer == wanted).map(|it| it.0)
    };
    let (broken, held) = (answered("broken").count(), answered("held").count());
    tell(&format!("claims: {judge:?} saw {} cases: {broken} broken, {held} held", cases.len()));
    let faults: Vec<_> =
        answered("broken").filter(|it| it.is_proved()).map(|it| &*it.run).collect();
    assert!(faults.is_empty(), "{judge:?} breaks {} proofs:\n{}", faults.len(), faults.join("\n"));
    assert!(broken > 0 && answered("held").any(Case::is_proved), "the cases show nothing");
}

#[test]
fn a_proved_claim_holds_when_the_outputs_run() {
    let claims = [
        ("never", vec![Claim::Never("assoc".into())]),
        ("first-order", vec![Claim::FirstOrder]),
        ("no-recursion", vec![Claim::NoRecursion]),
        // An operator may call back from any position, but not in a first-order program.
        ("tail-calls", vec![Claim::FirstOrder, Claim::TailCalls]),
    ];
    for judge in Judge::installed("claims") {
        let forms: Vec<_> = COMMON.split('|').chain(own_forms(judge).split('|')).collect();
        let (random, mut cases) = (&mut crate::random(), Vec::new());
        for _ in 0..crate::widened(25) {
            let generator = generator(&forms, random);
            let loaded = Program::new(&generator).load().unwrap();
            for output in ["#t", "#f"].map(|input| loaded.run(&[input]).unwrap()) {
                cases.extend(claims.iter().map(|(name, claims)| Case {
                    generator: generator.clone(),
                    claims: claims.clone(),
                    run: format!("(monitored '{name} (lambda (max assoc) {output}))"),
                }));
            }
        }
        judge_cases(judge, &cases);
    }
}

/// The public procedures of the library, bar those that stand for the outside world.
fn library_procedures() -> Vec<String> {
    let files = files_in("src/builtins/library").into_iter();
    let files = files.filter(|path| !path.ends_with("system.scm"));
    let library: String = files.map(|path| project_file(&path)).collect();
    let names = public_names(defined_names(&library));
    names.into_iter().filter(|name| !name.starts_with('_')).map(str::to_owned).collect()
}

/// What the judge tries as operands, after the spy, which is number 0.
const OPERANDS: [&str; 6] =
    ["(list 1 2)", "(list (cons 1 2))", "1", "(string #\\a)", "(vector 1 2)", "(table)"];

/// `(spied-calls f)` tries each call of up to three operands with one spy among them. For each
/// length and position, it gives the first call in which the spy is called, as 9 and then a digit
/// for each operand.
const SPY: &str = "
(define (is-called? f digits)
  (call/cc
   (lambda (k)
     (define (operand digit) (if (= digit 0) (lambda _ (k #t)) ((list-ref operands (- digit 1)))))
     (handling (lambda (e) (k #f)) (lambda () (apply f (map operand digits)) #f)))))
(define (first-call f digits length spy)
  (cond ((= length 0)
         (if (is-called? f digits)
             (list (let more ((n 9) (rest digits))
                     (if (null? rest) n (more (+ (* n 10) (car rest)) (cdr rest)))))
             '()))
        ((= length spy) (first-call f (cons 0 digits) (- length 1) spy))
        (else (let try ((digit 1))
                (let ((found (first-call f (cons digit digits) (- length 1) spy)))
                  (if (or (pair? found) (= digit 6)) found (try (+ digit 1))))))))
(define (spied-calls f)
  (apply append (map (lambda (length spy) (first-call f '() length spy))
                     '(1 2 2 3 3 3) '(1 1 2 1 2 3))))";

/// If a real Scheme's `NAME` calls `x`, then `(define (f x) (NAME ... x ...))` is not first-order.
#[test]
fn absint_knows_each_operand_that_a_built_in_calls() {
    let mut names = library_procedures();
    crate::random().shuffle(&mut names);
    names.truncate(crate::widened(150));
    names.push("map".into());
    for judge in Judge::installed("called operands") {
        let (handling, table) = match judge {
            Judge::Guile => ("with-exception-handler", "make-hash-table"),
            Judge::Chez => ("with-exception-handler", "make-eq-hashtable"),
            Judge::Racket => ("call-with-exception-handler", "make-hash"),
        };
        let operands = OPERANDS.map(|operand| format!("(lambda () {operand})")).join(" ");
        let header = format!(
            "{} (define handling {handling}) (define table {table})
             (define operands (list {operands})) {SPY}",
            header(judge)
        );
        let cases = names.iter().map(|name| format!("(spied-calls {name})")).collect();
        let answers = Batch { judge, header, cases }.by_judge();
        let mut calls = Vec::new();
        for (name, answer) in names.iter().zip(&answers) {
            for digits in answer.split(['(', ' ', ')']).filter_map(|it| it.strip_prefix('9')) {
                let operands = digits.chars().map(|digit| if digit == '0' { " x" } else { " 1" });
                calls.push(format!("({name}{})", operands.collect::<String>()));
            }
        }
        let (known, count) = (answers.iter().filter(|it| *it != ERROR).count(), calls.len());
        tell(&format!("called operands: {judge:?} has {known} of the names, with {count} calls"));
        calls.retain(|call| {
            is_proved(&format!("(define (main) '(define (f x) {call}))"), &[Claim::FirstOrder])
        });
        assert!(count > 0 && calls.is_empty(), "{judge:?} calls `x` in {calls:#?}");
    }
}
