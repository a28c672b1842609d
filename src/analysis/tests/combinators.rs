//! A small program for each step of the argument in `docs/safety.md`, under every standard policy.

use super::{Trial, expanded, policies, read};

const INPUTS: [&str; 6] = ["0", "2.0", "a", "(a b)", "(#0=(a) . #0#)", "#(1)"];

/// Each body is that of `(main x)`, and must give a result on every input.
fn assert_safe_after(forms: &str, bodies: &[&str]) {
    for body in bodies {
        let text = format!("{forms} (define (main x) {body})");
        let trial = Trial::new(&expanded(&text).unwrap(), &INPUTS.map(read)).unwrap();
        assert_eq!(trial.runs.len(), INPUTS.len(), "{text}");
        (0..policies::STANDARD).for_each(|policy| trial.assert_safe(policy, &text));
    }
}

fn assert_safe(bodies: &[&str]) {
    assert_safe_after("", bodies);
}

#[test]
fn constants() {
    assert_safe(&[
        "'(C ... <any> ID-t #(1.5 \"s\") #u8(1) . #\\a)",
        "(cadr '#0=(a . #0#))",
        "(let ((get (lambda () '(old)))) (set-car! (get) 'new) (get))",
        &format!("(cddr '({} end))", "a 1 ".repeat(150)),
    ]);
}

#[test]
fn constants_with_no_written_form() {
    assert_safe(&[
        "(eof-object? #!eof)",
        "(eq? (if #f #f) (cadr '(a #!void)))",
        "(eof-object? (car '#0=(#!eof . #0#)))",
        "(eof-object? (vector-ref '#0=#(#!eof #0#) 0))",
        "(guard (e (#t 'refused)) (eof-object? (car (read (open-input-string \"(#!eof)\")))))",
    ]);
}

#[test]
fn globals() {
    let forms = "(define g 'first) (define (get) g) (define early (get)) (define g 1)";
    assert_safe_after(forms, &["(list early (get))"]);
    assert_safe_after("(define g 1)", &["(if (number? g) (begin (set! g 'new) g) 'other)"]);
}

#[test]
fn a_continuation_can_define_a_global_again() {
    let forms = "
        (define again #f) (define resume #f) (define return #f)
        (define g (call/cc (lambda (k) (set! again k) 1)))
        (when (number? g)
          (call/cc (lambda (k) (set! resume k)))
          (when return (return g)))
        (again 'second)";
    assert_safe_after(forms, &["(call/cc (lambda (k) (set! return k) (resume #f)))"]);
}

#[test]
fn closures() {
    assert_safe_after(
        "(define (keep v) (lambda () v))",
        &[
            "(map (lambda (f) (f)) (map keep '(1 a)))",
            "(let ((v 'old)) (let ((get (lambda () v))) (set! v 1) (get)))",
            "(let ((v (if (pair? x) 'a 1))) ((if (symbol? v) (keep v) (lambda () (list v)))))",
        ],
    );
}

#[test]
fn helpers_share_their_callers_terms() {
    assert_safe(&[
        "(define (head p) (car p))
         (let ((p (list 'old))) (if (symbol? (head p)) (begin (set-car! p 1) (head p)) 'other))",
        "(let ((v (vector 'old)))
           (if (symbol? (vector-ref v 0)) (begin (vector-set! v 0 1) (vector-ref v 0)) 'other))",
        "(define (is? it) (eqv? x it)) (list (if (is? 'a) x 'no) (if (is? 0) 'yes x))",
        "(define (me) (list x me)) (if (symbol? x) (eq? (cadr (me)) me) 'other)",
        "(define (same? f) (and x (eq? f same?))) (list (same? same?))",
        "(define (fail) (list x)) (cond ((symbol? x) (fail)) ((number? x) (fail)) (else 'other))",
        "(define (leave k) (k 'left)) (call/cc (lambda (k) (leave k) 'stayed))",
    ]);
}

#[test]
fn cases_cover_all_values() {
    assert_safe_after(
        "(define (walk e) (if (pair? e) (cons (car e) (map walk (cdr e))) e))
         (define (tree? e) (or (number? e) (and (eq? (car e) 'f) (tree? (cadr e)))))
         (define (object) (lambda (message) (if (eq? message 'a) 1 (list message))))",
        &[
            "(walk (cond ((pair? x) `(f (g) 1)) ((symbol? x) (list x 2)) (else `((h) 3))))",
            "(let ((e (if (pair? x) (list 'f 1) (list 'g 2)))) (list (tree? e) e))",
            "(let ((o (object))) (list (o 'a) (o 'b) (o x)))",
        ],
    );
}

#[test]
fn conditionals_and_joins() {
    assert_safe(&[
        "(let ((v (if (pair? x) 'a 1))) (if (symbol? v) 'yes 'no) v)",
        "(let* ((v (if (pair? x) 'a 1)) (ok (or (symbol? v) (vector? x)))) (if ok (list v) v))",
        "(let ((v (if (pair? x) '(a) 1))) (if (pair? x) (car v) (list x)) v)",
        "(let ((v (if (pair? x) 1 '(a)))) (if (pair? x) (list x) (car v)) v)",
        "(let ((l (cond ((pair? x) '(a b)) ((symbol? x) '(a)) (else '()))))
           (list (if (> (length l) 1) l (list l)) (if (>= (length l) 1) l (list l))
                 (if (< (length l) 1) l (list l)) (if (<= (length l) 1) l (list l))
                 (if (> 2 (length l)) l (list l)) (if (<= 2 (length l)) l (list l))))",
        "(let ((l (list 'a 'b))) (if (> (length l) 1) (begin (set-cdr! l '()) (list (cdr l))) 0))",
        "(if (and (number? x) (= x 2)) (list x) 'other)",
    ]);
}

#[test]
fn calls() {
    let closures: String = (0..20).map(|n| format!("(lambda (v) (list {n} v))")).collect();
    assert_safe(&[
        "(let walk ((e x)) (if (pair? e) (list 'node (walk (car e)) (walk (cdr e))) 'leaf))",
        "((lambda (a . rest) (cons rest a)) 1 'b 'c)",
        &format!("(map (lambda (f) (f 'a)) (list {closures}))"),
    ]);
}

#[test]
fn applications() {
    assert_safe(&[
        "(apply (lambda (a . rest) (cons rest a)) 1 (if (pair? x) '(b c) '()))",
        "(let ((l (list 'a))) (apply (lambda rest (set-car! rest 1) (list rest l)) l))",
        "(let ((l (list 'a))) (apply (lambda rest (if (eq? rest l) 'same 'copy)) l))",
    ]);
}

#[test]
fn continuations() {
    assert_safe(&[
        "(call/cc (lambda (a) (list (call/cc (lambda (b) ((if (pair? x) a b) 'thrown))))))",
        "(let* ((k #f) (v (call/cc (lambda (c) (set! k c) 1)))) (if (number? v) (k 'again) v))",
        "(let ((v 0)) (let/ec k (dynamic-wind list (lambda () (k 1)) (lambda () (set! v 'out)))) v)",
    ]);
}

#[test]
fn failures_reach_handlers() {
    assert_safe(&[
        "(guard (e (#t (list (error-object-message e)))) (car 0))",
        "(guard (e (#t 'caught)) ((lambda () 1) 2))",
        "(guard (e ((symbol? e) (list e))) (raise 'up))",
    ]);
}

#[test]
fn narrowing_forgets_what_can_change() {
    assert_safe(&[
        "(let ((p (list 'a))) (if (symbol? (car p)) (begin (set-car! p 1) (car p)) 'no))",
        "(if (and (list? x) (pair? x) (pair? (car x)) (symbol? (cadr x)))
             (begin (set-car! (car x) 1) (cadr x))
             'no)",
        "(let ((l (list 1 2))) (if (= (length l) 2) (begin (set-cdr! l 'end) l) 'no))",
        "(let ((s (string-append \"t\" \"1\"))) (string-set! s 1 #\\x) (string->symbol s))",
    ]);
}

#[test]
fn narrowing_crosses_calls() {
    assert_safe_after(
        "(define (form? e) (and (pair? e) (symbol? (car e))))
         (define (head e) (car e))
         (define (loose? e) (or (symbol? e) (zero? (random 1))))",
        &[
            "(if (form? x) (list (head x)) 'no)",
            "(let ((v (if (pair? x) 'a 1))) (if (loose? v) v 'no))",
        ],
    );
}

#[test]
fn made_up_names() {
    assert_safe(&[
        "(list (gensym) (gensym 't) (generate-var-name! 'z) (generate-proc-name! 'f x))",
        "(let ((name (lambda (end) (string->symbol (format #f \"t~a~a\" (random 9) end)))))
           (list (name 'x) (name '-) (name '_1) (name '||)))",
    ]);
}
