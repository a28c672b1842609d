//! What a test establishes holds in its branches, unless a store can undo it.

use std::fs;

use crate::{Folder, project_path};

/// The body of `(main e)`, and all that it can return.
const CASES: &[(&str, &str)] = &[
    ("(if (not (symbol? e)) 0 (list 'v e))", "0 | (v <symbol>)"),
    ("(let ((x (if e 'a 'b))) (if (eq? x 'a) 0 (list x)))", "0 | (b)"),
    ("(let ((x (if e 1 'b))) (if (number? x) 0 (list x)))", "0 | (b)"),
    ("(let ((x (case e ((a b c) e) (else 'a)))) (if (memq x '(a b)) 0 x))", "0 | c"),
    ("(case (car e) ((+ -) (list (car e) 1)) (else 0))", "0 | (+ 1) | (- 1)"),
    ("(if (memq (cadr e) '(+ -)) (list (cadr e)) 0)", "0 | (+) | (-)"),
    ("(if (or (not (pair? e)) (not (equal? (car e) 'f))) 0 (list (car e)))", "0 | (f)"),
    ("(define (sum? x) (and (pair? x) (eq? (car x) '+))) (if (sum? e) (car e) 0)", "0 | +"),
    ("(unless (number? e) (error \"no\")) (list 'n e)", "(n <number>)"),
    ("(match e (((and o (or '+ '-)) (? number? n)) (list o n)))", "(+ <number>) | (- <number>)"),
    ("(if (< (length e) 2) 0 (map (lambda (x) 'x) e))", "0 | (x x x ...)"),
    ("(if (symbol? (list-ref e 2)) (list (caddr e)) 0)", "0 | (<symbol>)"),
    ("(if (every symbol? e) (cons 'f e) 0)", "0 | (f <symbol> ...)"),
    ("(define (name x) (cadr x)) (if (symbol? (name e)) (list (name e)) 0)", "0 | (<symbol>)"),
    ("(define (is? tag) (eq? (car e) tag)) (if (is? 'f) (list (car e)) 0)", "0 | (f)"),
    ("(define (fail) (list (car e))) (if (memq (car e) '(a b)) (fail) 0)", "0 | (a) | (b)"),
    (
        "(let ((v (if e (vector 'num 1) (vector 'var 'x))))
           (if (eq? (vector-ref v 0) 'num) (vector-ref v 1) 0))",
        "0 | 1",
    ),
    (
        "(define t (make-hash-table)) (hash-set! t '+ 2) (if (hash-ref t e #f) (list e) 0)",
        "0 | (+)",
    ),
    ("(if (= (length e) 3) (cons 'if (map (lambda (x) 'x) e)) 0)", "0 | (if x x x)"),
    ("(symbol-append 't (string->symbol (number->string (length e))))", "ID-t"),
    (
        "(define (object name) (lambda (message) (case message ((name) name) ((code) '(g)))))
         (let ((f (object 'f))) (list (f 'name) (f 'code)))",
        "(f (g))",
    ),
    ("(if (eq? (car e) 'f) (begin (set-car! e 'g) (car e)) 0)", "<any>"),
    ("(let ((x 'a)) (if (symbol? x) (begin (set! x 1) (list x)) 0))", "(1)"),
    (
        "(set! e (if (symbol? e) (list 'ref e) 0)) (let ((get (lambda () e))) (get))",
        "0 | (ref <symbol>)",
    ),
    (
        "(define code '()) (define (emit! i) (set! code (cons i code)))
         (emit! 'enter) (when e (emit! 'body)) (emit! 'leave) (reverse code)",
        "(enter body leave) | (enter leave)",
    ),
    ("(case e ((#\\+ #\\*) (list (string->symbol (string e)))) (else 0))", "0 | (+) | (*)"),
    ("(let ((s (string #\\a))) (string-set! s 0 #\\b) (list s \"kept\"))", "(<string> \"kept\")"),
    (
        "(define (renamer seen)
           (lambda (name)
             (cond ((assq name seen) => cdr) (else (set! seen (cons (list name name) seen)) (list name)))))
         (let ((rename (renamer '()))) (list (rename 'if) (rename 'begin) (rename 'if)))",
        "((if) (begin) (if))",
    ),
    ("(map list '(a b c d e f))", "((a) (b) (c) (d) (e) (f))"),
    ("(if (or (symbol? e) (equal? e '(skip 1))) e 0)", "0 | <symbol> | (skip 1)"),
    (
        "(let ((l (list e))) (if (apply symbol? l) (apply (lambda (x) (list 'v x)) l) 0))",
        "0 | (v <symbol>)",
    ),
    ("(let ((f (list (if e 'neg 'abs) 1))) (if (eq? (car f) 'neg) 0 f))", "0 | (abs 1)"),
    ("(symbol-append e (string->symbol (number->string (length (list e e e)))))", "<generated>"),
];

/// Each program in `tests/idioms` has its checks on lines that start `;;=`.
#[test]
fn everyday_idioms_lose_nothing() {
    let (folder, mut count) = (Folder::new().with_contents("tests/idioms", ""), 0);
    for entry in fs::read_dir(project_path("tests/idioms")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let text = fs::read_to_string(folder.path(&name)).unwrap();
        let mut subject = vec![name.as_str()];
        for line in text.lines().filter_map(|line| line.strip_prefix(";;= ")) {
            let (question, answer) = line.split_once(" => ").unwrap_or((line, ""));
            let (verb, rest) = question.split_once(' ').unwrap_or((question, ""));
            fs::write(folder.path("datum"), rest).unwrap();
            let ask = |more: &[&str]| folder.absint(&[&[verb], &subject[..], more].concat());
            let outcome = match verb {
                "options" => {
                    subject.extend(rest.split(' '));
                    continue;
                }
                "check" => ask(&["datum"]),
                "prove" => ask(&rest.split(' ').chain(["--witness-steps=0"]).collect::<Vec<_>>()),
                _ => ask(&[]),
            };
            assert_eq!(
                outcome.code,
                i32::from(answer == "not a member"),
                "{name}: {line}\n{outcome}"
            );
            if let Some((how @ ("shows" | "hides"), words)) = answer.split_once(' ') {
                let is_right = |word| outcome.out.contains(word) == (how == "shows");
                assert!(words.split(' ').all(is_right), "{name}: {line}\n{outcome}");
            }
            count += 1;
        }
    }
    assert!(count >= 40, "only {count} checks were found");
}

fn prove_never_debug(program: &str) -> crate::Outcome {
    Folder::new().with("g.scm", program).absint(&[
        "prove",
        "g.scm",
        "--never=debug",
        "--witness-steps=0",
    ])
}

#[test]
fn refinement_proves_a_claim_through_any_number_of_wrappers_or_clauses() {
    let wrappers: String = (0..700).map(|i| format!("(define (f{} x) (f{i} x))", i + 1)).collect();
    let skips: String =
        (0..60).map(|i| format!("((eq? (car l) 'skip{i}) (each f (cdr l)))")).collect();
    for program in [
        format!("(define (f0 x) (list x)) {wrappers} (define (main e) (f700 'debug) (f700 'ok))"),
        format!("(define (f0 x) x) {wrappers} (define (main e) (f700 'debug) (list (f700 'ok)))"),
        format!(
            "(define (each f l) (cond ((null? l) '()) {skips} (else (cons (f (car l)) (each f (cdr l))))))
             (define (main l) (each (lambda (x) '(debug)) l) (each (lambda (x) '(ok)) l))"
        ),
    ] {
        let outcome = prove_never_debug(&program);
        assert_eq!(outcome.code, 0, "{outcome}");
    }
}

#[test]
fn a_pass_that_rewrites_in_place_is_told_why_it_has_no_grammar() {
    let program = "(define (main e depth)
  (let ((holder (list e)))
    (when (eq? (car e) 'begin) (set-car! holder (cadr e)))
    (car holder)))";
    insta::assert_snapshot!(Folder::new().with("p.scm", program).absint(&["p.scm"]));
}

#[test]
fn a_claim_that_stays_unknown_shows_where_precision_is_lost() {
    let program = "(define state (vector 'debug))
(define (main e)
  (vector-set! state 0 'release)
  (list (vector-ref state 0) 1))";
    insta::assert_snapshot!(prove_never_debug(program));
}

#[test]
fn tests_narrow_their_operands() {
    for (body, expected) in CASES {
        let folder = Folder::new()
            .with("g.scm", format!("(define (main e) {body})"))
            .with("expected.bnf", format!("<s> ::= {expected}"));
        let outcome = folder.absint(&["diff", "g.scm", "expected.bnf"]);
        assert_eq!(outcome.code, 0, "{body}\n{outcome}");
    }
}

const SOURCE: &str =
    "<e> ::= <symbol> | (not <e>) | (and <e> ...) | (if <e> <e> <e>) | (+ <e> <e>)";
const TARGET: &str = "<e> ::= <symbol> | (if <e> <e> <e>) | (+ <e> <e>)";

/// One pass in three styles. Its last clause serves all the forms that stay.
const PASSES: [&str; 3] = [
    "(define (main e)
       (cond ((symbol? e) e)
             ((eq? (car e) 'not) (main `(if ,(cadr e) no yes)))
             ((not (eq? (car e) 'and)) (cons (car e) (map main (cdr e))))
             ((null? (cdr e)) 'yes)
             (else (main `(if ,(cadr e) (and ,@(cddr e)) no)))))",
    "(define (main e)
       (match e
         ((? symbol?) e)
         (('not a) (main `(if ,a no yes)))
         (('and) 'yes)
         (('and a . more) (main `(if ,a (and . ,more) no)))
         ((operator operands ...) `(,operator ,@(map main operands)))))",
    "(define-syntax try
       (syntax-rules ()
         ((_ e last) last)
         ((_ e (tag test result) more ...)
          (let ((fail (lambda () (try e more ...))))
            (if (pair? e) (if (eq? (car e) 'tag) (if test result (fail)) (fail)) (fail))))))
     (define (each es) (if (null? es) '() (cons (main (car es)) (each (cdr es)))))
     (define (main e)
       (try e
         (not #t `(if ,(main (cadr e)) no yes))
         (and (null? (cdr e)) 'yes)
         (and #t `(if ,(main (cadr e)) ,(main `(and ,@(cddr e))) no))
         (if (pair? e) (cons (car e) (each (cdr e))) e)))",
];

#[test]
fn a_pass_keeps_each_form_with_its_own_operands() {
    for pass in PASSES {
        let folder =
            Folder::new().with("g.scm", pass).with("in.bnf", SOURCE).with("out.bnf", TARGET);
        let outcome = folder.absint(&["diff", "g.scm", "out.bnf", "--given", "e=in.bnf"]);
        assert_eq!(outcome.code, 0, "{pass}\n{outcome}");
    }
}
