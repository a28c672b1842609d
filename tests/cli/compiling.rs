//! Interpreters written as textbooks write them: compiled, or else reported.

use insta::assert_snapshot;

use crate::Folder;

fn interpreters() -> Folder {
    Folder::new().with_folder("tests/interpreters")
}

/// Specializes, and tries the residual beside the source on each input.
fn compile(name: &str, entry: &str, program: &str, inputs: &[&str]) -> (String, String) {
    let (folder, file) = (interpreters(), format!("tests/interpreters/{name}.scm"));
    let made = folder.absint(&["specialize", &file, "--entry", entry, "--bt=s,d", program]);
    let (warnings, residual) = (made.err.clone(), made.answer());
    for input in inputs {
        let expected = folder.absint(&["run", &file, "--entry", entry, "--", program, input]);
        let goal = ["run", "-", "--entry", &format!("{entry}-0"), "--", input];
        assert_eq!(
            folder.absint_reading(&residual, &goal).answer(),
            expected.answer(),
            "{residual}"
        );
    }
    (residual, warnings)
}

/// The residual of an interpreter that is compiled, and proved to be.
fn compiled(name: &str, entry: &str, program: &str, inputs: &[&str]) -> String {
    let (residual, warnings) = compile(name, entry, program, inputs);
    assert_eq!(warnings, "", "{name}");
    format!(";; {name}: {program}\n{residual}\n")
}

#[test]
fn shapes_come_back_from_conditionals_and_loops() {
    let sum = "(seq (:= result 0) (while (< 0 n) (seq (:= result (+ result n)) (:= n (- n 1)))))";
    let new_variable = "(seq (if (< n 2) (:= x 1) (skip)) (:= result (+ n 1)))";
    let double = "(letrec f x (if (zero? x) 0 (- (f (- x 1)) -2)) (f n))";
    let either = "((if (zero? n) (proc x x) (let y 5 (proc x (- x y)))) n)";
    assert_snapshot!(
        [
            compiled("while-store", "run", sum, &["0", "4"]),
            compiled("while-store", "run", new_variable, &["0", "4"]),
            compiled("eopl-letrec", "run", double, &["0", "4"]),
            compiled("eopl-letrec", "run", either, &["0", "4"]),
        ]
        .concat()
    );
}

#[test]
fn remembered_tests_make_an_automaton() {
    let pattern = "(seq (star (alt #\\a #\\b)) #\\a)";
    let texts = ["\"\"", "\"aba\"", "\"ab\"", "\"ca\""];
    assert_snapshot!(compiled("regex-deriv", "matches?", pattern, &texts));
}

#[test]
fn a_return_stack_is_cut() {
    let fibonacci =
        "#((load 0) (call 3) (halt) (dup) (push 2) (lt) (jz 8) (ret) (dup) (push 1) (sub)
        (call 3) (swap) (push 2) (sub) (call 3) (add) (ret))";
    let residual = compiled("bytecode-vm", "run", fibonacci, &["1", "7"]);
    assert!(!residual.contains("'#("), "{residual}");
}

#[test]
fn a_result_is_copied_where_it_is_returned() {
    assert_snapshot!(compiled("fft", "main", "2", &["#(1.0 2.0)"]));
}

#[test]
fn calls_are_shared() {
    let equation = |i| format!("(define (f{i} x) (+ (f{0} x) (f{0} (+ x 1))))", i + 1);
    let program = format!("({} (define (f16 x) x))", (0..16).map(equation).collect::<String>());
    let (residual, _) = compile("self-interp", "sint", &program, &[]);
    assert!(residual.len() < 20_000, "{} bytes", residual.len());
}

#[test]
fn other_styles() {
    let sum = "(top (jump-if-zero a end) (add b a) (add a -1) (jump top) end)";

    let cases = [
        ("cek", "(let x (* n n) (+ 1 (if0 x n (+ x 2))))"),
        ("registers", sum),
        ("forth", "((def f dup (if (dup *) (1 -))) f f)"),
    ];
    let outcome = |(name, program)| compile(name, "run", program, &["0", "3"]);
    assert_snapshot!(
        cases.map(outcome).map(|(residual, warnings)| residual + &warnings).join("\n")
    );
}

#[test]
fn what_is_not_compiled_is_reported() {
    let evaluator = "tests/interpreters/eval-input.scm";
    assert_snapshot!(interpreters().transcript(&[
        &["specialize", evaluator, "--entry=run", "--bt=s,d", "(eval x)"],
        &["prove", evaluator, "--entry=run", "--bt=s,d", "--compiled"],
        &["prove", "tests/interpreters/fft.scm", "--entry=main", "--bt=s,d", "--compiled"],
        &["prove", evaluator, "--entry=run", "--compiled"],
    ]));
}

#[test]
fn closures_that_nest_without_end_are_cut() {
    let returned =
        "(letrec f x (if (zero? x) (proc y y) (let g (f (- x 1)) (proc y (g (- y 1))))) ((f n) 1))";
    let passed = "(letrec f x (proc k (if (zero? x) (k 0) ((f (- x 1)) (proc v (k (- v -2))))))
        ((f n) (proc v v)))";
    for program in [returned, passed] {
        assert!(
            !compiled("eopl-letrec", "run", program, &["0", "1", "12"]).contains("(proc-body ")
        );
    }
}

#[test]
fn a_stack_that_is_returned_is_cut() {
    compiled("forth", "run", "((def f dup (if (dup 1 - f *) (1 -))) f)", &["0", "9"]);
}

#[test]
fn a_hash_table_becomes_variables() {
    let sum = "(seq (:= result 0) (while (< 0 n)
        (seq (if (= (mod n 3) 0) (:= result (+ result n)) (seq)) (:= n (- n 1)))))";
    let new_key = "(seq (if (< n 2) (:= x 5) (seq)) (:= result (+ x n)))";
    let residuals = [sum, new_key].map(|it| compiled("imp-hash", "run", it, &["0", "10"]));
    assert_snapshot!(residuals.concat());
}

#[test]
fn continuations_that_grow_become_lambdas() {
    let rules = "(((app () (? y) (? y)))
        ((app ((? h) . (? t)) (? y) ((? h) . (? r))) (app (? t) (? y) (? r))))";
    let (folder, goal) = (interpreters(), "((? a) (? b) (1 2))");
    let command = |name| [name, "tests/interpreters/prolog.scm", "--entry=query", rules, "app"];
    let residual = folder.absint(&[&command("specialize")[..], &["--bt=s,s,d"]].concat()).answer();
    assert_eq!(
        folder.absint_reading(&residual, &["run", "-", "--entry=query-0", goal]).answer(),
        folder.absint(&[&command("run")[..], &[goal]].concat()).answer()
    );
}

const FIBONACCI: &str = "(define (fib x) (if (< x 2) x (+ (fib (- x 1)) (fib (- x 2)))))";

#[test]
fn scopes_that_change_stay_static() {
    let counters = "((define (counter c) (lambda () (set! c (+ c 1)) c))
        (define a (counter input)) (define b (counter 0))
        (define (loop i) (if (< i 1) (- (a) (b)) (begin (a) (if (< i 3) (b) 0) (loop (- i 1)))))
        (loop input))";
    let late =
        format!("({FIBONACCI} (if (< input 3) (define b 1) (define b 2)) (* b (fib input)))");
    let residuals = [counters, &late].map(|it| compiled("metacircular", "run", it, &["0", "6"]));
    assert_snapshot!(residuals.concat());
}

#[test]
fn input_that_is_called_makes_the_extension_give_up() {
    let (_, warnings) = compile("metacircular", "run", "((input 1))", &["(closure (x) (x) ())"]);
    assert_snapshot!(warnings);
}

#[test]
fn tagged_lists_frames_and_assigned_registers() {
    let sum = "((fun f ((f f) n)) (fun f (fun x (if0 x 0 (+ x ((f f) (+ x -1)))))))";
    let with_lambdas = sum.replace("fun f", "lambda (f)").replace("fun x", "lambda (x)");
    let assigning =
        "(letrec f (lambda (x) (if (< x 1) n (begin (set! n (+ n x)) (f (+ x -1))))) (f n))";
    let defining = "((define f (lambda (x) (if (< x 1) 0 (+ x (f (- x 1)))))) (f n))";
    let calling = "#((call 2) (halt) (dup) (jz 9) (dup) (push -1) (add) (call 2) (add) (ret))";
    for (name, program) in [
        ("tagged", sum),
        ("cek-closures", &with_lambdas),
        ("host-closures", assigning),
        ("frames", defining),
        ("machine", calling),
    ] {
        compiled(name, "run", program, &["0", "9"]);
    }
}

#[test]
fn a_machine_state_and_numbered_lines() {
    let sum =
        "(((lambda (f) (f f)) (lambda (f) (lambda (n) (if0 n 0 (+ n ((f f) (- n 1))))))) input)";
    assert!(!compiled("cek-states", "run", sum, &["0", "9"]).contains("'eval"));
    let lines = "((1 if n < 1 then end s) (2 gosub 4) (3 goto 1)
        (4 let s = s + n * n) (5 let n = n - 1) (6 return))";
    compiled("basic", "run", lines, &["0", "9"]);
}

#[test]
fn a_program_that_is_kept_in_registers_is_reported() {
    let doubling = "((n val) (assign val (op +) (reg n) (reg n)))";
    for (name, program) in [("explicit-control", "(+ x (+ 2 x))"), ("assembler", doubling)] {
        let (_, warnings) = compile(name, "run", program, &["0", "9"]);
        assert!(warnings.contains("still walks its static input"), "{name}: {warnings}");
        let file = format!("tests/interpreters/{name}.scm");
        let claim =
            interpreters().absint(&["prove", &file, "--bt=s,d", "--entry=run", "--compiled"]);
        assert!(claim.out.starts_with("compiled: unknown"), "{name}: {}", claim.out);
    }
}

#[test]
fn residuals_with_stores_and_cuts_are_in_their_grammars() {
    for (name, program) in [
        (
            "imp-hash",
            "(seq (if (< n 2) (:= x 5) (seq)) (while (< x n) (:= x (+ x 1))) (:= result x))",
        ),
        ("forth", "((def f dup (if (dup 1 - f *) (1 -))) f)"),
    ] {
        let (residual, _) = compile(name, "run", program, &[]);
        let (folder, file) =
            (interpreters().with("r.scm", &residual), format!("tests/interpreters/{name}.scm"));
        folder.absint(&["check", &file, "--entry=run", "--bt=s,d", "r.scm"]).answer();
    }
}

#[test]
fn a_fallback_keeps_the_grammar_of_programs() {
    let grammar = interpreters().absint(&["tests/interpreters/while-store.scm", "--bt=s,d"]);
    assert!(grammar.answer().contains("(define (ID-exec "));
}

#[test]
fn remedies_are_explained() {
    let annotated = |name| {
        interpreters().absint(&["cogen", name, "--entry=run", "--bt=s,d", "--annotate"]).answer()
    };
    let all = ["tests/interpreters/imp-hash.scm", "tests/interpreters/machine.scm"]
        .map(annotated)
        .concat();
    let remedies =
        all.lines().filter(|line| line.starts_with(";; tests") || line.starts_with(";; The"));
    assert_snapshot!(remedies.collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_store_comes_back_at_a_later_level() {
    let source = "(define (main names k d)
  (let ((table (make-hash-table)))
    (for-each (lambda (x) (if (< d k) (hash-set! table x d) (hash-set! table x (* k d)))) names)
    (hash-ref table (car names))))";
    let folder = Folder::new().with("a.scm", source);
    folder.absint(&["cogen", "a.scm", "--bt=0,1,2", "-o", "first.scm"]).answer();
    folder.absint(&["run", "first.scm", "(p)", "-o", "second.scm"]).answer();
    let residual = folder.absint(&["run", "second.scm", "5"]).answer();
    assert_eq!(residual, "(define (main-0 d_0) (if (< d_0 5) d_0 (* 5 d_0)))\n");
}

#[test]
fn a_monad_streams_and_a_table_of_rules() {
    let factorial = "(+ ((rec f k (if0 k 1 (* k (f (- k 1))))) n) (try (/ 100 (- n 3)) (count)))";
    compiled("monadic", "run", factorial, &["0", "3"]);
    let query = "(project ((twice (* 2 a))) (select (< a b) (scan t (a b))))";
    compiled("relational", "run", query, &["((t))", "((t (1 2) (4 3)))"]);
    let throwing = "((fun f (k) (if (< k 0) (throw k)) (return (* k k)))
        (fun main (n) (try (return (f n)) e (return e))))";
    let (_, warnings) = compile("data-directed", "run", throwing, &["3", "-3"]);
    assert!(warnings.contains("still walks its static input"), "{warnings}");
}

#[test]
fn pieces_are_followed_through_the_procedures_of_the_residual() {
    for (body, is_compiled) in [
        ("(vector-map (lambda (e) (ev e d)) (list->vector p))", false),
        ("(filter-map (lambda (e) (ev e d)) p)", false),
        ("(map (lambda (e f g) (ev e d)) p p p)", false),
        ("(ev (call/cc (lambda (k) (car p))) d)", false),
        ("(ev (call/cc (lambda (k) (k (car p)))) d)", false),
        ("(ev (force (delay (car p))) d)", false),
        ("(ev (guard (e (#t e)) (raise (car p))) d)", false),
        ("(map (lambda (e) (ev e d)) (call/cc (lambda (k) p)))", false),
        ("(map (lambda (e x) (ev e x)) p d)", true),
        ("(map (lambda (x e) (ev e x)) d p)", true),
        ("(ev ((if d car cadr) p) d)", true),
        ("(map (lambda (e) ((if d (lambda (e) (ev e d)) (lambda (e) 1)) e)) p)", true),
    ] {
        let source = format!(
            "(define (ev e d)
               (cond ((number? e) e) ((symbol? e) d) (else (+ (ev (cadr e) d) (ev (caddr e) d)))))
             (define (run p d) {body})"
        );
        let folder = Folder::new().with("a.scm", source);
        let made = folder.absint(&["specialize", "a.scm", "--bt=s,d", "((+ x 1) 2)"]);
        assert_eq!(made.err.is_empty(), is_compiled, "{body}: {}", made.err);
        assert_eq!(!made.answer().contains("symbol?"), is_compiled, "{body}");
        let claim = folder.absint(&["prove", "a.scm", "--bt=s,d", "--compiled"]);
        assert_eq!(claim.out.starts_with("compiled: proved"), is_compiled, "{body}");
    }
}

#[test]
fn pieces_are_followed_through_a_list_that_the_residual_builds() {
    for call in ["map (lambda (e) (ev e d))", "fold ev d", "fold-left (lambda (x e) (ev e x)) d"] {
        let source = format!(
            "(define (ev e d) (if (pair? e) (+ d (ev (cdr e) d)) 0))
             (define (some p)
               (cond ((null? p) '()) ((read) (cons (car p) (some (cdr p)))) (else (some (cdr p)))))
             (define (run p d) ({call} (some p)))"
        );
        let folder = Folder::new().with("a.scm", source);
        let made = folder.absint(&["specialize", "a.scm", "--bt=s,d", "((a b) (c))"]);
        let is_reported = made.err.contains("still walks its static input");
        assert_eq!(made.answer().contains("pair?"), is_reported, "{call}");
    }
}
