//! Random sources with identity, mutation, tables and awkward names. A real Scheme runs each source,
//! its residual, and the residual that its standalone extension makes there.

use std::process::Command;

use fastrand::Rng;
use tempfile::TempDir;

use crate::judges::{Batch, ERROR, Judge, tell};

const STATIC: &str = "((1) (1) \"s\" #((1) 2) (k . 3))";

/// Names that a residual or an extension may need, and that no source uses as built-ins.
const AWKWARD: &str = "if let and or begin error vector memv cddr string-copy set-cdr! append hold \
    release name goal values constant_1 d_0 x_1 main-0 main-1 helper";

/// `%k` is an expression of the kind `k`, and `$0` to `$5` are awkward names. Only statements have
/// effects, since a real Scheme may evaluate operands in any order.
const PROGRAM: &str = "
$record
(define $3 0)
(define shared (list 'shared))
(define ($4 x) x)
(define ($5 x) (list x))
(define (main s k d)
  (let* ((table $table) (cells (make-vector 2 0)) (text \"text\") (tree '((1) (1) . #((1))))
         (n k) (m d) (p (list k)) (q (car s)) (w 0) (u p) (r (list 'int k)) (b ($0 p))
         (store (list (cons 'x k) (cons 'y d)))
         (p %o) (q %o) (r %r) (store %s))
    %e %e
    (list %t %t %t %n %n (eq? u p) w)))";

/// `n` a number, `t` a test, `o` an object, `f` a way to compare, `r` a tagged value, `s` an
/// association list, and `e` a statement. The first of each pair has no parts.
fn templates(kind: char) -> (&'static str, &'static str) {
    match kind {
        'n' => (
            "n | m | k | d | 1 | w | $3 | (vector-ref cells 0) | (vector-ref cells (modulo d 2))",
            "(+ %n %n) | (cond (%t %n) (else %n)) | ($ref table %o 7) | ($ref table 'key 7)
            | (let* ((n %n) (p %o)) %n) | (cdr (assq 'x %s)) | (length %s)
            | (let* ((r %r)) (case (car r) ((int) (cadr r)) (else %n)))
            | (letrec ((loop (lambda (i p q) (cond ((< i 1) %n) (else (loop (- i 1) %o %o))))))
                (loop d p q))
            | (letrec ((loop (lambda (i r) (cond ((< i 1) r) (else (loop (- i 1) %r))))))
                (length (loop d r)))",
        ),
        't' => (
            "(odd? d) | (< d 2) | (odd? k) | (= n m) | (eq? p q)",
            "(eq? %o %o) | (eq? p %o) | (eq? q %o) | (eqv? %o u) | (%f p %o) | (not %t)
            | (pair? (memq p (list %o %o))) | (pair? (assq %o (list (cons p 1) (cons q 2))))
            | (apply eq? (list q %o)) | ($1 %o) | (< %n %n) | (let* ((p %o)) (eq? p %o))
            | (eq? r %r) | (eq? (car %r) 'int) | (eq? store %s) | (eq? (car store) (car %s))
            | (let* ((r %r)) (eq? r (cond (%t r) (else %r)))) | (case %n ((0 1) %t) (else %t))",
        ),
        'o' => (
            "p | p | q | q | u | s | (car s) | (cadr s) | (cdr s) | (caddr s) | text | shared | b
            | (vector-ref (cadddr s) 0) | tree | (car tree) | (cadr tree) | $4 | $5 | (list k)
            | (list d) | (number->string k) | ($2 b) | r | store",
            "(cond (%t %o) (else %o)) | (cond ((odd? d) %o) (else %o)) | ($4 %o) | ($5 %o) | ($0 %o)
            | (car (reverse (list %o %o))) | (vector-ref (make-vector 2 %o) (modulo %n 2))
            | (list-ref s (modulo %n 4)) | (car (map $4 (list %o))) | (car (map $5 (list k)))
            | (cdr (assv 1 (list (cons 1 %o)))) | (let* ((q %o)) (cons q q))
            | (let* ((p %o)) (lambda () p)) | (letrec ((self (lambda (x) (cond (x self) (else p))))) (self %t))
            | (letrec ((loop (lambda (i p) (cond ((< i 1) p) (else (loop (- i 1) %o))))))
                (loop d %o))",
        ),
        'f' => ("eq? | eqv?", "(cond (%t eq?) (else (lambda (x y) (not (eq? x y))))) | ($4 eq?)"),
        'r' => (
            "r | (list 'int d) | (list 'int 1) | (list 'pair n m) | '(none)",
            "(list 'int %n) | (list 'pair %n %o) | (cond (%t %r) (else %r))
            | (cond ((odd? d) %r) (else %r)) | (let* ((r %r)) (cond ((eq? (car r) 'int) %r) (else r)))",
        ),
        's' => (
            "store",
            "(cons (cons 'x %n) %s) | (list (cons 'x %n) (cons 'z %n)) | (cond (%t %s) (else %s))
            | (letrec ((loop (lambda (i store)
                               (cond ((< i 1) store) (else (loop (- i 1) (list (cons 'x %n))))))))
                (loop d %s))",
        ),
        _ => (
            "(set! w d) | (set! u q) | (set! $3 (+ $3 1)) | (vector-set! cells 0 k)",
            "($put table %o %n) | ($put table p %n) | ($put table 'key %n) | (set! w %n) | (set! u %o)
            | (vector-set! cells (modulo %n 2) %n) | ($change b %o) | (when %t %e %e)
            | (for-each (lambda (p) %e) (list %o %o))
            | (letrec ((loop (lambda (i) (when (> i 0) %e (loop (- i 1)))))) (loop d))",
        ),
    }
}

fn fill(template: &str, depth: u32, random: &mut Rng) -> String {
    let mut pieces = template.split('%');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (leaves, others) = templates(piece.chars().next().unwrap());
        let choices = if depth == 0 || random.u8(..4) == 0 { leaves } else { others };
        let choice = random.choice(choices.split('|').collect::<Vec<_>>()).unwrap();
        text += &fill(choice.trim(), depth.saturating_sub(1), random);
        text += &piece[1..];
    }
    text
}

/// The imports, and what stands for `$record`, `$table`, `$ref` and `$put`.
fn vocabulary(judge: Judge) -> (&'static str, [&'static str; 4]) {
    match judge {
        Judge::Guile => (
            "(use-modules (srfi srfi-9))",
            [
                "(define-record-type thing ($0 x) $1 (x $2 $change))",
                "(make-hash-table)",
                "hashq-ref",
                "hashq-set!",
            ],
        ),
        Judge::Chez => (
            "",
            [
                "(define-record-type (thing $0 $1) (fields (mutable x $2 $change)))",
                "(make-eq-hashtable)",
                "hashtable-ref",
                "hashtable-set!",
            ],
        ),
        Judge::Racket => {
            ("", ["(struct thing (x) #:mutable)", "(make-hasheq)", "hash-ref", "hash-set!"])
        }
    }
}

fn source(judge: Judge, random: &mut Rng) -> String {
    let mut text = fill(PROGRAM, random.u32(1..4), random);
    for (word, own) in ["$record", "$table", "$ref", "$put"].into_iter().zip(vocabulary(judge).1) {
        text = text.replace(word, own);
    }
    let mut names: Vec<_> = AWKWARD.split_whitespace().collect();
    random.shuffle(&mut names);
    if judge == Judge::Racket || random.bool() {
        names[..3].copy_from_slice(&["thing", "thing?", "thing-x"]);
        names[0] = if judge == Judge::Racket { "thing" } else { "make-thing" };
    }
    let text = text.replace("$change", "set-thing-x!");
    (0..6).fold(text, |text, index| text.replace(&format!("${index}"), names[index]))
}

/// A program's text as a body that gives one of its procedures. Each form starts a line.
fn body(program: &str, procedure: &str) -> String {
    let program = format!("\n{program}");
    let forms = program.split("\n(").enumerate().skip(1).map(|(index, form)| {
        let starts = |words: &[&str]| words.iter().any(|word| form.starts_with(word));
        match () {
            () if starts(&["import ", "use-modules ", "require "]) => String::new(),
            () if starts(&["define", "struct "]) => format!("({form}\n"),
            () => format!("(define effect-{index} ({form})\n"),
        }
    });
    format!("(let ()\n{}{procedure})", forms.collect::<String>())
}

/// Calls a procedure on each dynamic argument in turn.
fn calls(procedure: &str, statics: &str) -> String {
    format!(
        "(let* ((f {procedure}) (s '{STATIC}) (call (lambda (d) (f {statics} d)))
                (a (call 0)) (b (call 1)) (c (call 2)) (d (call 3)))
           (list a b c d))"
    )
}

/// Runs a standalone extension, and evaluates the residual as [`body`] does.
fn made_by(extension: &str, k: u8) -> String {
    format!(
        "(let* ((forms ({} '{STATIC} {k}))
                (as-definition
                 (lambda (form)
                   (case (car form)
                     ((import use-modules) '(begin))
                     ((define define-values define-record-type) form)
                     (else (list 'define (gensym) form))))))
           (eval `(let () ,@(map as-definition forms) main-0) (interaction-environment)))",
        body(extension, "specialize-main")
    )
}

#[test]
fn residuals_do_what_their_sources_do() {
    let (mut random, folder) = (crate::random(), TempDir::new().unwrap());
    let mut faults = Vec::new();
    for judge in Judge::installed("residuals") {
        let header = vocabulary(judge).0;
        let (mut sources, mut cases, mut origins) = (Vec::new(), Vec::new(), Vec::new());
        for index in 0..crate::widened(8) {
            let (text, k) = (source(judge, &mut random), random.u8(..2));
            std::fs::write(folder.path().join("a.scm"), format!("{header}\n{text}")).unwrap();
            let mut absint = |command: &[&str]| {
                let mut process = Command::new(env!("CARGO_BIN_EXE_absint"));
                process.args([command[0], "a.scm", "--entry=main", "--bt=s,s,d"]);
                process.args(["--dialect", judge.dialect()]).args(&command[1..]);
                let output = process.current_dir(&folder).output().unwrap();
                if !output.status.success() {
                    faults.push(format!("{text}\n{}", String::from_utf8_lossy(&output.stderr)));
                }
                output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
            };
            let residual = absint(&["specialize", STATIC, &k.to_string()]);
            let is_standalone = judge != Judge::Racket && index % 2 == 0;
            let extension = is_standalone.then(|| absint(&["cogen", "--standalone"])).flatten();
            let goals =
                [residual.map(|it| body(&it, "main-0")), extension.map(|it| made_by(&it, k))];
            for goal in goals.into_iter().flatten() {
                cases.push(calls(&goal, ""));
                origins.push(sources.len());
            }
            sources.push(calls(&body(&text, "main"), &format!("s {k}")));
        }
        let answers = |cases: &[String]| {
            Batch { judge, header: header.into(), cases: cases.to_vec() }.by_judge()
        };
        let (expected, found) = (answers(&sources), answers(&cases));
        let failing = expected.iter().filter(|answer| *answer == ERROR).count();
        let (count, residuals) = (sources.len(), cases.len());
        tell(&format!(
            "residuals: {judge:?} saw {count} sources, of which {failing} fail, and {residuals} residuals"
        ));
        assert!(
            4 * failing <= count,
            "{}",
            sources[expected.iter().position(|it| it == ERROR).unwrap()]
        );
        for ((case, found), origin) in cases.iter().zip(found).zip(origins) {
            if found != expected[origin] {
                let (source, expected) = (&sources[origin], &expected[origin]);
                faults.push(format!("{judge:?}: {source}\n=> {expected}\n{case}\n=> {found}"));
            }
        }
    }
    faults.sort_by_key(String::len);
    assert!(
        faults.is_empty(),
        "{} faults. The shortest:\n{}",
        faults.len(),
        faults[..faults.len().min(3)].join("\n\n")
    );
}
