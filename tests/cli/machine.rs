//! The machine under the standard interpretation: tail calls, continuations, collection, failure.

use insta::assert_snapshot;

use crate::{Folder, transcript_of_each};

/// The result of `main`, which must not depend on how often the heap is collected.
#[track_caller]
fn result(program: &str) -> String {
    let folder = Folder::new().with("a.scm", program);
    let [relaxed, stressed] = ["--max-heap=64M", "--space-overhead=20"]
        .map(|flag| folder.absint(&["run", "a.scm", flag]).answer());
    assert_eq!(relaxed, stressed);
    relaxed.trim_end().to_owned()
}

fn failures(programs: &[&str]) -> String {
    transcript_of_each(programs, &["run", "a.scm", "--max-heap=1M"])
}

/// Superinstructions reach only the first slots of a frame. Each depth puts their last one at
/// another instruction of the body.
#[test]
fn a_large_frame_gives_the_same_result() {
    let body = "(if (and (pair? p) (< (car p) 9)) (cons (+ (car p) x) (id (cdr p))) 'none)";
    let procedure = |depth: usize| {
        format!(
            "((lambda (x p) (let* ({}) {body})) (id 0) (id '(1 2)))",
            "(x (+ x 1))".repeat(depth)
        )
    };
    let calls: String =
        (245..260).map(|depth| format!("(id (lambda () {}))", procedure(depth))).collect();
    let program =
        format!("(define (id x) x) (define (main) (map (lambda (f) (f)) (list {calls})))");
    let expected: Vec<_> = (246..261).map(|sum| format!("({sum} 2)")).collect();
    let printed = result(&program).split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(printed, format!("({})", expected.join(" ")));
}

#[test]
fn tail_calls_take_no_space() {
    let program = "
        (define (a n) (cond ((= n 0) 'done) (else (b (- n 1)))))
        (define (b n) (and #t (or #f (apply c n '()))))
        (define (c n . rest) (call/cc (lambda (k) (call-with-values (lambda () n) a))))
        (define (main) (a 300000))";
    let folder = Folder::new().with("a.scm", program);
    assert_eq!(folder.absint(&["run", "a.scm", "--max-heap=256K"]).answer(), "done\n");
}

#[test]
fn a_stack_that_rises_and_falls_keeps_its_data() {
    let program = "
        (define (tree n) (if (= n 0) (list 1) (let ((left (tree (- n 1)))) (list left (tree (- n 1))))))
        (define (sum x) (cond ((pair? x) (+ (sum (car x)) (sum (cdr x)))) ((null? x) 0) (else x)))
        (define (climb n)
          (if (= n 0) 0 (let* ((before (tree 3)) (below (climb (- n 1))) (after (tree 3)))
                          (tree 4)
                          (+ (sum before) below (sum after)))))
        (define (main) (climb 2000))";
    assert_eq!(result(program), "32000");
}

#[test]
fn assigned_variables_and_globals_keep_young_data() {
    let program = "
        (define global '())
        (define (constant) '(()))
        (define (main)
          (let ((local '()) (table (make-vector 100 '())))
            (do ((i 0 (+ i 1))) ((= i 5000))
              (set! global (cons (* i 1.0) global))
              (set! local (cons (number->string i) local))
              (set-car! (constant) (cons (expt 2 (+ i 70)) (car (constant))))
              (vector-set! table 7 (cons (lambda () i) (vector-ref table 7))))
            (list (apply + global)
                  (apply + (map string->number local))
                  (= (apply + (car (constant))) (- (expt 2 5070) (expt 2 70)))
                  (apply + (map (lambda (f) (f)) (vector-ref table 7))))))";
    assert_eq!(result(program), "(12497500.0 12497500 #t 12497500)");
}

#[test]
fn two_walks_take_turns_through_continuations() {
    let program = "
        (define (walker tree)
          (define return #f)
          (define (resume ignored) (walk tree) (return 'done))
          (define (walk x)
            (cond ((pair? x) (walk (car x)) (walk (cdr x)))
                  ((number? x) (call/cc (lambda (k) (set! resume k) (return x))))))
          (lambda () (call/cc (lambda (k) (set! return k) (resume #f)))))
        (define (leftward n) (if (= n 0) '() (cons (leftward (- n 1)) n)))
        (define (main)
          (let ((one (walker (leftward 1000))) (other (walker (iota 1000 1))))
            (let loop ()
              (let* ((a (one)) (b (other)))
                (cond ((not (eqv? a b)) 0) ((eq? a 'done) 0) (else (+ a (loop))))))))";
    assert_eq!(result(program), "500500");
}

#[test]
fn continuations_are_entered_in_any_order() {
    let program = "
        (define saved (make-vector 50 #f))
        (define (descend n)
          (let ((mine (list n)))
            (if (and (< n 50) (call/cc (lambda (k) (vector-set! saved n k) #t)))
                (+ (descend (+ n 1)) (car mine))
                0)))
        (define (main)
          (let ((turn 0) (wrong 0) (depth 50))
            (let ((sum (descend 0)))
              (if (not (= (* 2 sum) (* depth (- depth 1)))) (set! wrong (+ wrong 1)))
              (set! turn (+ turn 1))
              (set! depth (modulo (* turn turn 7) 47))
              (cond ((= turn 3000) wrong)
                    ((= (modulo turn 11) 0)
                     (let ((from depth)) (set! depth 50) ((vector-ref saved from) #t)))
                    (else ((vector-ref saved depth) #f))))))";
    assert_eq!(result(program), "0");
}

/// Whole copies of the stack would need 40 GB here.
#[test]
fn continuations_share_the_stack_below_them() {
    let program = "
        (define (descend n)
          (if (= n 0) '() (let ((k (call/cc (lambda (k) k)))) (cons k (descend (- n 1))))))
        (define (main) (length (descend 50000)))";
    assert_eq!(result(program), "50000");
}

#[test]
fn the_value_of_a_top_level_form_is_not_a_result() {
    let program =
        "(define k #f)\n(list (call/cc (lambda (c) (set! k c) 1)))\n(define (main) (k 2))";
    assert_snapshot!(failures(&[program]));
}

#[test]
fn the_entry_may_visit_a_top_level_form_and_come_back() {
    let program = "
        (define k #f)
        (let ((back (call/cc (lambda (c) (set! k c) #f)))) (if back (back 'visited)))
        (define (main) (list (call/cc k)))";
    assert_eq!(result(program), "(visited)");
}

#[test]
fn a_handler_sees_the_failures_of_primitives_and_calls() {
    let program = "
        (define (try thunk) (guard (e (#t (error-object-message e))) (list (thunk))))
        (define (main)
          (for-each (lambda (i) (try (lambda () (vector-ref (vector i) 1)))) (iota 2000))
          (map (lambda (message) (substring message 0 5))
               (list (try (lambda () (car 1)))
                     (try (lambda () (list 1 (\"f\" 2))))
                     (try (lambda () (try))))))";
    assert_eq!(result(program), r#"("`car`" "`\"f\"`" "`try`")"#);
}

#[test]
fn failures_name_the_cause_and_the_calls() {
    let transcript = failures(&[
        "(define (main) (vector-ref (vector 1 2) 2))",
        "(define (main) (+ 1 (iota 1000)))",
        "(define (main) (let ((ring (list 1 2))) (set-cdr! (cdr ring) ring) (length ring)))",
        "(define (main) (list-tail '(a) 3))",
        "(define (main) (map (lambda (a b) a) '(1)))",
        "(define (main) (apply + 1 2))",
        "(define (main) (letrec ((a (list b)) (b 1)) a))",
        "(define-record-type <point> (point x) point? (x point-x))\n(define (main) (point-x 1))",
        "(define broken (/ 1 0))\n(define (main) broken)",
        "(define (main)\n  (guard (e ((symbol? e) e))\n    (car '())))",
        "(define (even n) (list (if (= n 0) (error 'even \"stuck at\" n) (odd (- n 1)))))\n\
         (define (odd n) (list (even (- n 1))))\n\
         (define (main) (list (even 1000)))",
    ]);
    assert_snapshot!(transcript);
}

#[test]
fn growth_of_any_kind_meets_the_heap_limit() {
    let programs = [
        "(define (main) (let loop ((l '())) (loop (cons l l))))",
        "(define (main) (let loop ((s \"a\")) (loop (string-append s s))))",
        "(define (main) (let loop ((l '(a))) (loop (append l l))))",
        "(define (main) (let loop ((n 2)) (loop (* n n))))",
        "(define (main) (let loop () (gensym) (loop)))",
        "(define (main) (do ((n 0 (+ n 1)) (l '() (cons l l))) ((= n 100) l)))",
        "(define (main) (guard (e (#t 'caught)) (let loop () (list (loop)))))",
    ];
    for program in programs {
        let stopped = failures(&[program]);
        assert!(stopped.contains("--max-heap") && stopped.contains("[exit 3]"), "{stopped}");
    }
}
