//! Generating extensions in Similix's dialect, and the programs that its post-processor finishes.

use insta::assert_snapshot;
use serde_json::Value;

use crate::{Folder, project_file};

const CALCULATOR: &str = "samples/similix/calculator.sim";

fn samples() -> Folder {
    Folder::new().with_folder("samples/similix")
}

/// An extension whose goal has the parameters `x` and `y` and this code as its body. The code may
/// bind `z`, and call `f`, which takes a `car`.
fn extension(code: &str) -> Folder {
    let text = format!(
        "(loadt \"tree.adt\")
         (define (_sim-specialize-0 inputs residual-goal)
           (define (op name . operands) (_sim-build-primop name operands))
           (define (c value) (_sim-build-cst value))
           (_sim-initialize-magic! '())
           (let* ((goal (car (_sim-generate-proc-name! '_sim-goal '())))
                  (f (car (_sim-generate-proc-name! 'f-0 '())))
                  (names (list (_sim-generate-var-name! 'x) (_sim-generate-var-name! 'y)))
                  (z-name (_sim-generate-var-name! 'z))
                  (w-name (_sim-generate-var-name! 'w))
                  (x (_sim-build-var (car names)))
                  (y (_sim-build-var (cadr names)))
                  (z (_sim-build-var z-name)))
             (_sim-add-residual-definition!
               (_sim-build-def f (list w-name) (op 'car (_sim-build-var w-name))))
             (_sim-add-residual-definition! (_sim-build-def goal names {code}))
             (_sim-postprocess! '() (_sim-get-residual-program!) 'main residual-goal)))"
    );
    Folder::new().with("a.sim", text).with("tree.adt", "(defconstr (node left right) (leaf))")
}

#[test]
fn builders_give_raw_code_that_is_in_the_grammar() {
    for (code, raw) in [
        ("(op 'list (c 1) (c \"a\") (c 'b) (c '()))", "(list 1 \"a\" 'b '())"),
        ("(_sim-build-cond x y (_sim-build-begin y x))", "(if x_0 y_1 (begin y_1 x_0))"),
        ("(_sim-build-let z-name 'fun (op 'cdr x) z)", "(let ((z_2 (cdr x_0))) z_2)"),
        ("(_sim-build-let z-name 'fun x (op 'cdr z))", "(cdr x_0)"),
        ("(_sim-build-primop-l '_sim-memoize x)", "x_0"),
        ("(_sim-build-cstr 'node (list x y))", "(node x_0 y_1)"),
        ("(_sim-build-pred 'leaf? 'leaf (_sim-build-sel 'left 0 'node x))", "(leaf? (left x_0))"),
        ("(_sim-build-pcall f (list y))", "(f-0-1 y_1)"),
        ("(_sim-build-app (_sim-build-abs (list z-name) z) (list x))", "((lambda (z_2) z_2) x_0)"),
        ("(_sim-conditional-build-let z-name 'imp x (_sim-select-value x z-name))", "x_0"),
        (
            "(_sim-conditional-build-let z-name 'imp (c 1) (_sim-select-value (c 1) z-name))",
            "(let ((z_2 1)) z_2)",
        ),
    ] {
        let folder = extension(code);
        let ran = folder.absint(&["run", "a.sim", "()", "()"]).answer();
        assert_eq!(ran.lines().next().unwrap(), format!("(define (main-0 x_0 y_1) {raw})"));
        let checked = folder.absint_reading(&ran, &["check", "a.sim", "-"]).answer();
        assert!(checked.contains("raw"), "{code}: {checked}");
    }
}

#[test]
fn the_other_primitives_give_their_values() {
    let folder = Folder::new().with("a.scm", project_file("tests/similix/primitives.scm"));
    let ran = folder.absint(&["run", "a.scm", "--format=json"]).answer();
    assert_eq!(ran.parse::<Value>().unwrap()["result"], "()");
}

#[test]
fn an_extension_that_is_generated_loads_the_files_of_its_source() {
    let folder = extension("(c (_sim-fetch-pgm-adt-file* (car inputs)))");
    let program = r#"(#(((string-append **similix-library** "scheme.adt") "b.adt") #() 0))"#;
    let ran = folder.absint(&["run", "a.sim", program, "()"]).answer();
    assert!(ran.starts_with("(loadt \"b.adt\")\n"), "{ran}");
    assert_eq!(folder.absint_reading(&ran, &["check", "a.sim", "-"]).code, 0);
}

/// Each rewrite: some code, a body that the post-processor makes of it, and one that it cannot.
#[rustfmt::skip]
const REWRITES: [(&str, &str, &str, &str); 27] = [
    ("internal definitions", "(_sim-build-pcall f (list x))",
     "(define (f-0-1 w_0) (car w_0)) (f-0-1 x_0)", "(f-0-1 x_0)"),
    ("unfolding", "(_sim-build-pcall f (list (op 'cdr x)))", "(car (cdr x_0))", "(car x_0 x_0)"),
    ("a constant is substituted", "(_sim-build-let z-name 'fun (c 1) (op 'cons z z))",
     "(cons 1 1)", "(cons 1 2)"),
    ("a single use is substituted", "(_sim-build-let z-name 'fun (op 'cdr x) (op 'abs z))",
     "(abs (cdr x_0))", "(abs z_2)"),
    ("an unused value stays", "(op 'abs (_sim-build-let z-name 'imp (op 'read x) y))",
     "(abs (begin (read x_0) y_1))", "(abs (begin (write x_0) y_1))"),
    ("a let of its variable", "(_sim-build-let z-name 'imp (op 'read x) z)", "(read x_0)", "(read)"),
    ("a constant test", "(_sim-build-cond (c #t) (op 'cdr x) y)", "(cdr x_0)", "(cddr x_0)"),
    ("a predicate", "(_sim-build-cond (op 'null? x) (c #t) (c #f))", "(null? x_0)", "(pair? x_0)"),
    ("a simple statement", "(_sim-build-begin x (op 'cdr y))", "(cdr y_1)", "(cdr 1)"),
    ("an applied lambda", "(_sim-build-app (_sim-build-abs (list z-name) (op 'cons z z)) (list (op 'cdr x)))",
     "(let ((z_2 (cdr x_0))) (cons z_2 z_2))", "(let ((z_2 (cdr z_2))) (cons z_2 z_2))"),
    ("a selector", "(_sim-build-sel 'left 0 'node (_sim-build-cstr 'node (list (op 'cdr x) (op 'read y))))",
     "(read y_1) (cdr x_0)", "(right x_0)"),
    ("a constructor's predicate", "(_sim-build-pred 'leaf? 'leaf (_sim-build-cstr 'node (list x y)))",
     "#f", "0"),
    ("lists", "(op 'cons x (op 'cons y (c '())))", "(list x_0 y_1)", "(list)"),
    ("no list", "(op 'cons x y)", "(cons x_0 y_1)", "(list x_0 y_1)"),
    ("a reduction", "(op '_sim-delta-reduce (c '(max 1)) (op 'list x y))", "(max x_0 y_1)", "(max 1 y_1)"),
    ("a builder's operands", "(op '_sim-build-primop (c 'max) (op 'list x y))",
     "(_sim-build-primop-l 'max x_0 y_1)", "(_sim-build-primop-l 'max 1 y_1)"),
    ("and", "(_sim-build-cond x y (c #f))", "(and x_0 y_1)", "(and x_0 (not y_1))"),
    ("not", "(_sim-build-cond x (c #f) y)", "(and (not x_0) y_1)", "(and (not x_0 x_0) y_1)"),
    ("or", "(_sim-build-cond x x y)", "(or x_0 y_1)", "(or x_0 1)"),
    ("cond", "(_sim-build-cond x (c 1) (_sim-build-cond y y (c 2)))",
     "(cond (x_0 1) (y_1) (else 2))", "(cond (x_0 1) (y_1 2))"),
    ("nested ands", "(_sim-build-cond (_sim-build-cond x y (c #f)) (op 'cdr x) (c #f))",
     "(and x_0 y_1 (cdr x_0))", "(and x_0 y_1 (cdr))"),
    ("let*", "(_sim-build-let z-name 'imp (op 'read x) (_sim-build-let w-name 'imp (op 'read z) (op 'cons z (_sim-build-var w-name))))",
     "(let* ((z_2 (read x_0)) (w_3 (read z_2))) (cons z_2 w_3))",
     "(let* ((z_2 (read w_3)) (w_3 (read z_2))) (cons z_2 w_3))"),
    ("a spliced begin", "(_sim-build-abs '() (_sim-build-begin (op 'read x) y))",
     "(lambda () (read x_0) y_1)", "(lambda (z_2) (read x_0) y_1)"),
    ("arithmetic", "(op '+ (c 1) (c 2))", "3", "\"3\""),
    ("comparison", "(op 'cons (op '< (c 1) (c 2)) (op 'number->string (c 1)))",
     "(cons #t \"1\")", "(cons \"1\" #t)"),
    ("a primitive as a value", "(_sim-build-abs (list z-name) (op 'abs z))", "abs", "cdr"),
    ("a procedure as a value", "(_sim-build-abs (list z-name) (_sim-build-pcall f (list z)))",
     "(define (f-0-1 w_0) (car w_0)) f-0-1", "f-0-1"),
];

#[test]
fn each_rewrite_of_the_post_processor_is_accepted_and_a_near_miss_is_not() {
    for (name, code, finished, miss) in REWRITES {
        let program = |body| format!("(define (main-0 x_0 y_1) {body})");
        let folder = extension(code).with("good", program(finished)).with("bad", program(miss));
        let checked = folder.absint(&["check", "a.sim", "good", "bad"]);
        let verdicts: Vec<_> = checked.out.lines().map(|line| line.contains(": member")).collect();
        assert_eq!(verdicts, [true, false], "{name}\n{checked}");
    }
}

#[test]
fn faults_are_pointed_at() {
    let finished = project_file("samples/similix/finished.scm");
    let folder = samples()
        .with("operator.scm", finished.replace("(+ 9", "(max 9"))
        .with("arity.scm", finished.replace("(zero? x_0)", "(zero? x_0 1)"))
        .with("variable.scm", finished.replace("(sum-0-1 x_0)))", "(sum-0-1 x_1)))"))
        .with("procedure.scm", finished.replace("(sum-0-1 (-", "(sum-0-2 (-"));
    let files = ["operator.scm", "arity.scm", "variable.scm", "procedure.scm"];
    assert_snapshot!(folder.transcript(&[&[&["check", CALCULATOR][..], &files].concat()]));
}

#[test]
fn a_procedure_is_called_with_as_many_operands_as_it_takes() {
    let folder = extension("(_sim-build-pcall f (if (null? inputs) (list x) (list x y)))");
    let program = "(define (main-0 x_0 y_1) (define (f-0-1 w_0) (car w_0)) (f-0-1 x_0 y_1))";
    assert_snapshot!(folder.with("a.scm", program).transcript(&[&["check", "a.sim", "a.scm"]]));
}

#[test]
fn json_has_the_reading() {
    let folder = samples();
    let raw = folder.absint(&["run", CALCULATOR, "((sum x) ***)", "()"]).answer();
    let command = ["check", CALCULATOR, "-", "samples/similix/finished.scm", "--format=json"];
    let answer: Value = folder.absint_reading(&raw, &command).answer().parse().unwrap();
    assert_eq!([0, 1].map(|index| &answer["residuals"][index]["reading"]), ["raw", "finished"]);
}

#[test]
fn the_residual_goal_can_be_named() {
    let ran = samples().absint(&["run", CALCULATOR, "(x ***)", "identity"]).answer();
    assert!(ran.contains("(define (identity x_0) x_0)"), "{ran}");
}

#[test]
fn files_that_are_named_only_at_initialization_are_loaded() {
    let text = "(define (_sim-specialize-0 inputs residual-goal)
                  (_sim-initialize-magic! '(\"a.adt\"))
                  (_sim-delta-reduce '(twice 1) inputs))";
    let folder = Folder::new().with("a.sim", text).with("a.adt", "(defprim (twice x) (+ x x))");
    assert_eq!(folder.absint(&["run", "a.sim", "(4)", "()"]).answer(), "8\n");
}
