//! Compilers of several passes, each of which rewrites its input and walks it again.

use super::{Trial, expanded, policies, read};
use crate::analysis::{self, Problem};
use crate::grammar;

/// Analyses with this much effort, holds the grammar to a member and a near miss, and gives the
/// text of the warnings.
fn analyse(text: &str, effort: u64, member: &str, near_miss: &str) -> String {
    let trial = Trial::new(&expanded(text).unwrap(), &[]).unwrap();
    let problem = Problem { effort, ..trial.problem() };
    let analysis = analysis::analyse(&problem).unwrap();
    analysis::verify(&problem, &analysis.solution).unwrap();
    let notation =
        grammar::present(&analysis::grammar(&trial.code, trial.entry, &analysis.solution));
    let mut matcher = grammar::Matcher::new(&notation);
    assert!(matcher.check(&read(member)[0]).is_ok(), "{}", notation.to_text(100));
    assert!(matcher.check(&read(near_miss)[0]).is_err(), "{}", notation.to_text(100));
    format!("{:?}", analysis.warnings)
}

fn compiler(passes: usize, forms: usize) -> String {
    let (mut text, mut body) = (String::new(), String::from("e"));
    for pass in 0..passes {
        text += &format!("(define (pass{pass} e) (cond ((not (pair? e)) e)");
        for form in 0..forms {
            text += &format!(
                "((eq? (car e) 'form{form})
                  (pass{pass} `(form{} (tag ,(cadr e)) ,@(map pass{pass} (cddr e)))))",
                form + 1
            );
        }
        text += &format!("((eq? (car e) 'quote) e) (else (map pass{pass} e))))");
        body = format!("(pass{pass} {body})");
    }
    text + &format!("(define (main e) (list 'program {body}))")
}

#[test]
fn a_compiler_is_finished_on_little_effort_and_its_passes_are_named() {
    let warnings =
        analyse(&compiler(4, 30), 600_000, "(program (form30 (tag x) 1))", "(program x y)");
    assert!(warnings.contains("it blurred") && warnings.contains("`pass1`"), "{warnings}");
}

#[test]
fn only_the_costly_procedures_are_blurred() {
    let levels = (0..5).map(|level| {
        let calls = format!("(level{} x)", level + 1).repeat(12);
        format!("(define (level{level} x) (list {calls}))")
    });
    let text = format!(
        "{} (define (level5 x) x)
         (define (wrap x) (list x)) (define (wrap-again x) (wrap x))
         (define (main e) (level0 e) (list (wrap-again 'a) (wrap-again 'b)))",
        levels.collect::<String>()
    );
    let warnings = analyse(&text, 1_000_000, "((a) (b))", "((b) (a))");
    assert!(warnings.contains("`level3`") && !warnings.contains("wrap"), "{warnings}");
}

#[test]
fn an_environment_that_many_procedures_extend_and_search_costs_little_and_blurs_nothing() {
    let count = 300;
    for (search, entry) in [("memq", "(cadr e)"), ("assq", "(cons (cadr e) (caddr e))")] {
        let passes = (0..count).map(|i| {
            format!(
                "(define (pass{i} e env)
                   (cond ((symbol? e) (if ({search} e env) 'local 'global))
                         ((eq? (car e) 'let) `(let{i} ,(pass{} (caddr e) (cons {entry} env))))
                         (else `(op{i} ,(pass{} (cadr e) env)))))",
                (7 * i + 3) % count,
                (i + 1) % count
            )
        });
        let text = format!("(define (main e) (pass0 e '())) {}", passes.collect::<String>());
        assert_eq!(analyse(&text, 20_000_000, "(let0 (op3 local))", "(let0 (op4 local))"), "[]");
    }
}

#[test]
fn an_absorbed_pair_keeps_its_identity_and_its_fields() {
    for body in [
        "(set-car! either 'new) (list (car own))",
        "(if (eq? either own) 'same 'other)",
        "(if (procedure? (cdr either)) ((cdr either)) 'data)",
        "(set-car! own (lambda () 'stored)) (if (procedure? (car either)) ((car either)) 'data)",
        "(let ((before (car either)))
           (set-car! own 1)
           (if (and (symbol? before) (number? (car either))) 'changed 'same))",
    ] {
        let text = format!(
            "(define (main e)
               (let* ((own (cons 'old (lambda () 'called))) (either (if (pair? e) e own)))
                 {body}))"
        );
        let trial = Trial::new(&expanded(&text).unwrap(), &[read("0"), read("(a)")]).unwrap();
        assert_eq!(trial.runs.len(), 2, "{body}");
        trial.assert_safe(policies::ABSORBING, body);
    }
}

#[test]
fn messages_that_are_computed_without_end_reach_a_fixed_point() {
    let text = r#"
        (define (longer m s) (string->symbol (string-append (symbol->string m) s)))
        (define (main x)
          ((lambda (f) (f 'a f x))
           (lambda (m f x)
             (cond ((eq? m 'stop) 0)
                   ((null? x) (list m))
                   ((car x) (f (longer m "a") f (cdr x)))
                   (else (f (longer m "b") f (cdr x)))))))"#;
    let inputs = [read("()"), read("(#t #f #t #t #f #f #t #f #t #t)")];
    let trial = Trial::new(&expanded(text).unwrap(), &inputs).unwrap();
    assert_eq!(trial.runs.len(), 2);
    trial.assert_safe(policies::ABSORBING, text);
}

#[test]
fn a_long_dispatch_costs_linear_effort_and_nests_its_last_form_in_its_first() {
    let clauses = (0..1500).map(|i| format!("((eq? (car e) 'op{i}) `(prim{i} ,(walk (cadr e))))"));
    let text = format!(
        "(define (main e) (walk e)) (define (walk e) (cond ((not (pair? e)) 'leaf) {}))",
        clauses.collect::<String>()
    );
    let member = "(prim0 (prim1499 (prim1499 (prim700 leaf))))";
    assert_eq!(analyse(&text, 4_000_000, member, "(prim0 (op1 leaf))"), "[]");
}
