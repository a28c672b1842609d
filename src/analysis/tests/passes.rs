//! Compilers of several passes, each of which rewrites its input and walks it again.

use super::{ATTEMPTS, Options, Precision, Trial, analyse_by, expanded, read};
use crate::{expand, grammar, semantics};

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
fn only_absorbing_finishes_a_compiler_on_little_effort() {
    let program = expanded(&compiler(4, 30)).unwrap();
    let entry = expand::choose_entry(&program, Some("main")).unwrap();
    let code = semantics::lower(&program);
    let options = Options { effort: 300_000, ..Options::default() };
    let without_contexts = Precision::of_depth(0);
    assert!(analyse_by(&[(without_contexts, 1)], &code, entry, &options).is_err());
    let analysis = analyse_by(&ATTEMPTS, &code, entry, &options).unwrap();
    let notation = grammar::present(&analysis.grammar);
    let mut matcher = grammar::Matcher::new(&notation);
    assert!(matcher.check(&read("(program (form30 (tag x) 1))")[0]).is_ok());
    assert!(matcher.check(&read("(program x y)")[0]).is_err());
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
        trial.assert_safe(3, body);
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
    trial.assert_safe(3, text);
}

#[test]
fn a_long_dispatch_costs_linear_effort_and_nests_its_last_form_in_its_first() {
    let clauses = (0..1500).map(|i| format!("((eq? (car e) 'op{i}) `(prim{i} ,(walk (cadr e))))"));
    let text = format!(
        "(define (main e) (walk e)) (define (walk e) (cond ((not (pair? e)) 'leaf) {}))",
        clauses.collect::<String>()
    );
    let program = expanded(&text).unwrap();
    let entry = expand::choose_entry(&program, Some("main")).unwrap();
    let options = Options { effort: 400_000, ..Options::default() };
    let attempts = [(Precision::of_depth(3), 1)];
    let analysis = analyse_by(&attempts, &semantics::lower(&program), entry, &options).unwrap();
    let notation = grammar::present(&analysis.grammar);
    let mut matcher = grammar::Matcher::new(&notation);
    assert!(matcher.check(&read("(prim0 (prim1499 (prim1499 (prim700 leaf))))")[0]).is_ok());
    assert!(matcher.check(&read("(prim0 (op1 leaf))")[0]).is_err());
}
