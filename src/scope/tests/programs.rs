//! Random generators that make names and bind them, rightly and wrongly.
//!
//! The types are `c` for code, `n` for a name, `f` for the name of a procedure of one parameter,
//! `v` for a list of names, and `k` for a procedure from code to code.

use fastrand::Rng;

use crate::testing::Writer;

/// A program has those of these that it mentions, so that it is quick to analyse.
const HELPERS: &[(&str, &str)] = &[
    (
        "(block",
        "(define (block make)
  (let ((outer pending))
    (set! pending '())
    (let* ((body (make)) (all (reverse pending))) (set! pending outer) `(let* ,all ,body))))",
    ),
    (
        "(name!",
        "(define (name! code)
  (let ((t (fresh \"t\"))) (set! pending (cons (list t code) pending)) t))",
    ),
    ("(names", "(define (names e) (if (pair? e) (cons (fresh \"t\") (names (cdr e))) '()))"),
    ("(bind", "(define (bind name value body) (list 'let (list (list name value)) body))"),
    (
        "(wrap",
        "(define (wrap all body) (if (null? all) body (wrap (cdr all) `(let (,(car all)) ,body))))",
    ),
    (
        "(atomize",
        "(define (atomize code k)
  (if (pair? code) (let ((t (fresh \"t\"))) `(let ((,t ,code)) ,(k t))) (k code)))",
    ),
    (
        "(body-of",
        "(define (body-of code) (if (and (list? code) (= (length code) 3)) (caddr code) code))",
    ),
    (
        "(variable",
        "(define (variable e) (cond ((pair? e) (variable (car e))) ((symbol? e) e) (else 'y)))",
    ),
    ("slots", "(define slots (make-vector 1 0))"),
    ("entry", "(define entry (list 0))"),
    ("early", "(define early (fresh \"g\"))"),
    ("later", "(define later (lambda () 0))"),
    ("cell", "(define-record-type cell (make-cell code) cell? (code cell-code set-cell-code!))"),
];

const PRELUDE: &str = "(define count 0)
(define (fresh stem) (set! count (+ count 1)) (string->symbol (string-append stem (number->string count))))
(define pending '())
(define hoisted '())
(define saved 0)
(define (pick env) (if (null? env) 0 (car env)))
(define (sub e env) (if (pair? e) (walk (cdr e) env) (pick env)))
";

/// Each binds its names wherever it lets them go.
const RIGHT: &[&str] = &[
    "`(+ ,%c ,%c)",
    "(list 'if %c %c %c)",
    "(if (pair? e) %c %c)",
    "(let ((!c %c)) {%c})",
    "(let* ((!c %c) (!n (fresh \"t\"))) `(let ((,&1 ,&0)) ,{%c}))",
    "(let* ((!c %c) (!n (gensym))) (bind &1 &0 {%c}))",
    "(let ((!n (fresh \"t\"))) `(lambda (,&0) ,{%c}))",
    "(let ((!n (fresh \"t\"))) `(lambda (,(fresh \"u\") . ,&0) ,{%c}))",
    "(let* ((!n (fresh \"t\")) (!v (cons &0 env))) {`(lambda (,&0) ,(sub e &1))})",
    "(let ((!n (fresh \"t\"))) `(let* ((,&0 ,%c) {(,(fresh \"u\") ,%c)) ,%c}))",
    "(let ((!n (fresh \"t\"))) `(do ((,&0 ,%c {,%c)) (,%c ,%c)}))",
    "(let ((!n (fresh \"t\"))) `(let-values (((,&0) ,%c)) ,{%c}))",
    "(let ((!n (fresh \"t\"))) {`(let () (define ,&0 ,%c) ,%c)})",
    "(let ((!n (fresh \"t\"))) `(case-lambda ((,&0) ,{%c}) (() ,%c)))",
    "(let ((!f (fresh \"f\"))) `(let ((,&0 (lambda (,(fresh \"u\")) ,%c))) ,{%c}))",
    "(let ((!f (fresh \"f\")) (!n (fresh \"t\"))) `(let ,&0 ((,&1 ,%c)) ,{%c}))",
    "(let ((!f (fresh \"f\"))) {`(letrec ((,&0 (lambda (,(fresh \"u\")) ,%c))) ,%c)})",
    "(let ((!f (fresh \"f\"))) {`(lambda () (define (,&0 ,(fresh \"u\")) ,%c) ,%c)})",
    "(let ((!v (names e))) `(lambda ,&0 ,{%c}))",
    "(let ((!v (names e))) `(let ,(map (lambda (t) (list t 0)) &0) ,{%c}))",
    "`(,@f ,%c)",
    "`(list ,@@v)",
    "`(quote ,(fresh \"q\"))",
    "(atomize %c %k)",
    "(@k %c)",
    "(let ((!k %k)) {%c})",
    "(block (lambda () `(+ ,(name! %c) ,%c)))",
    "(call-with-values (lambda () (values (fresh \"t\") %c)) (lambda (!n !c) (bind &0 &1 {%c})))",
    "(let ((t (fresh \"h\"))) (set! hoisted (cons `(,t ,(sub e '())) hoisted)) t)",
    "(apply list 'begin (list %c %c))",
    "(let ((!c %c)) (define (one) (if (pair? e) (two) &0)) (define (two) `(+ ,&0 ,%c)) (one))",
    "(let ((all '())) (set! all (cons %c all)) `(begin ,@ all))",
];

/// Each may let a name escape, be captured, or be called wrongly.
const RISKY: &[&str] = &[
    "(let ((!n (fresh \"t\"))) {`(let ((,&0 ,%c)) ,%c)})",
    "(let ((!n (fresh \"t\"))) {`(let ((,&0 0) (,(fresh \"u\") ,%c)) ,%c)})",
    "(let ((!n (fresh \"t\"))) {`(let* ((,(fresh \"u\") ,%c) (,&0 0)) ,%c)})",
    "(let ((!n (fresh \"t\"))) {`(do ((,&0 ,%c)) (#t ,%c))})",
    "(let ((!n (fresh \"t\"))) {`(let ,&0 ((,(fresh \"u\") ,%c)) ,%c)})",
    "(let ((!n (fresh \"t\"))) {`(let ((,(fresh \"u\") ,%c)) (define ,&0 0) ,%c)})",
    "(let ((!n (fresh \"t\"))) {`(+ (lambda (,&0) ,%c) ,%c)})",
    "(let ((!n (fresh \"t\"))) {`(lambda (,(if (pair? e) &0 (fresh \"u\"))) ,%c)})",
    "(let ((!n (fresh \"t\"))) {`(,(if (pair? e) 'lambda 'list) (,&0) ,%c)})",
    "(let ((!n (fresh \"t\"))) {(if (pair? e) (bind &0 0 %c) %c)})",
    "(let ((!v (names e))) {`(lambda ,(if (pair? &0) (cdr &0) &0) ,%c)})",
    "(let ((!v (names e))) {`(let ,(map list &0 '(0 1)) ,%c)})",
    "(let ((!v (names e))) {`(let* ,(map (lambda (t) (list t %c)) (reverse &0)) ,%c)})",
    "(let ((!v (names e))) {`(lambda ,(filter (lambda (t) (pair? e)) &0) ,%c)})",
    "(let* ((!n (fresh \"t\")) (all (list &0))) (set-car! all 'y) `(lambda ,all ,{%c}))",
    "(let ((code %c)) (if (and (pair? code) (eq? (car code) 'lambda)) (set-car! (cdr code) '())) code)",
    "(body-of %c)",
    "(let ((!n (fresh \"t\"))) (define (one) (two)) (define (two) &0) `(+ (lambda (,&0) ,(one)) ,(if (pair? e) (one) 0)))",
    "(let* ((!n (fresh \"t\")) (!k (lambda (!c) {`(+ ,&0 ,%c)}))) `(+ (lambda (,&0) ,(&1 0)) ,%c))",
    "(if (char=? (string-ref (symbol->string (variable e)) 0) (integer->char 97)) (fresh \"t\") %c)",
    "(let ((!n (fresh \"t\"))) {`(let ,(if (pair? e) 'go '()) ((,(fresh \"u\") ,%c)) (define ,&0 0) 0)})",
    "(let ((code %c)) (if (list? code) `(begin 0 ,(last code)) code))",
    "(let ((code %c)) (if (pair? code) (append '(list) (cdr code)) code))",
    "(let ((old saved)) (set! saved %c) `(+ ,old ,%c))",
    "(let ((x 0)) `(+ ,(atomize %c (lambda (!c) (set! x &0) {%c})) ,x))",
    "(let ((old (vector-ref slots 0))) (vector-set! slots 0 %c) `(+ ,old ,%c))",
    "(begin (set-car! entry %c) `(+ ,%c (list ,@ entry)))",
    "(let ((own (list 'list 0))) `(+ ,own ,(atomize %c (lambda (t) (set-car! (cdr own) t) 0))))",
    "(let ((own (make-cell 0))) `(+ ,(atomize %c (lambda (t) (set-cell-code! own t) 0)) ,(cell-code own)))",
    "(let ((old later) (code %c)) (set! later (lambda () code)) (old))",
    "(call/cc (lambda (!k) {%c}))",
    "(guard (code (#t code)) (atomize %c raise))",
    "(name! %c)",
    "(let ((outer pending)) (set! pending '()) (let* ((body %c) (all pending)) (set! pending outer) (wrap all body)))",
    "(block (lambda () (let ((code (name! %c))) (set! pending (if (pair? e) pending (cdr pending))) code)))",
    "(block (lambda () (let ((code (name! (name! %c)))) (set! pending (reverse pending)) code)))",
    "(let ((t (fresh \"h\"))) (let ((code %c)) (set! hoisted (cons (list t code) hoisted))) t)",
    "(begin (set! hoisted '()) %c)",
    "(string->symbol (symbol->string @n))",
    "(cdr (assq 'a (list (cons 'a %c) (cons 'b %c))))",
    "`(lambda (,early) ,(if (pair? e) early %c))",
    "early",
    "e",
    "(variable e)",
    "`(let ((,(variable e) ,%c)) ,%c)",
    "`(lambda (,(variable e)) ,(if (pair? e) 'tmp (variable e)))",
    "(let ((!n 'tmp)) `(let ((tmp ,%c)) ,{%c}))",
    "`(lambda (,(if (pair? e) 'tmp (variable e))) ,(variable e))",
    "`(,(variable e) ,%c)",
    "`(,@f ,%c ,%c)",
    "`(,@f ,@@v)",
    "(let ((!f (fresh \"f\"))) `(let ((,&0 (lambda ,(names e) 0))) ,{%c}))",
    "(let ((!f 'go)) `(let go () ,{%c}))",
];

fn templates(kind: char, is_leaf: bool) -> &'static [&'static str] {
    match (kind, is_leaf) {
        ('c', true) => &["@n", "@n", "@n", "@c", "(pick @v)", "(sub e @v)", "`(,@f 0)", "0"],
        ('c', false) => RIGHT,
        ('n', _) => &["'x"],
        ('f', _) => &["'list"],
        ('v', _) => &["env"],
        (_, true) => &["(lambda (code) code)"],
        _ => &["(lambda (!c) {%c})", "(lambda (!c) {`(+ ,&0 ,%c)})"],
    }
}

fn with_risks(kind: char, is_leaf: bool) -> &'static [&'static str] {
    static BOTH: std::sync::LazyLock<Vec<&str>> =
        std::sync::LazyLock::new(|| [RIGHT, RIGHT, RISKY].concat());
    if kind == 'c' && !is_leaf { &BOTH } else { templates(kind, is_leaf) }
}

pub fn program(random: &mut Rng) -> String {
    let (templates, taste) =
        (if random.u8(..4) == 0 { templates } else { with_risks }, random.u64(..));
    let mut writer = Writer::new(random, templates, "");
    writer.taste = Some(taste);
    writer.fill("(define (walk e env) (if (and (pair? e) (eq? (car e) 'a)) %c %c))\n", 2);
    writer.fill(
        "(define (main e) (let* ((env '()) (code (block (lambda () `(+ ,%c ,(walk e env))))))",
        2,
    );
    let text = writer.text + " `(letrec ,hoisted ,code)))\n";
    let helpers =
        HELPERS.iter().filter(|own| text.contains(own.0)).map(|own| format!("{}\n", own.1));
    [PRELUDE.into()].into_iter().chain(helpers).chain([text.clone()]).collect()
}
