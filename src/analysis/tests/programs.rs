//! Random code generators over the whole language, and random inputs for them.

use fastrand::Rng;

use crate::testing::{Writer, pick};

/// `a` any value, `l` list, `p` pair, `n` integer, `y` symbol, `s` string, `t` test, `f` procedure
/// of one parameter, `v` vector, `r` record, `h` hash table, `k` continuation, `e` effect, and `q`
/// a path into a variable.
fn templates(kind: char, is_leaf: bool) -> &'static [&'static str] {
    match (kind, is_leaf) {
        ('a', true) => &[
            "@a", "@a", "@a", "%q", "%y", "%n", "%l", "@p", "@r", "@v", "@s", "#f", "#t", "#\\c",
            "1.5", "cell",
        ],
        ('a', false) => &[
            "(if %t %a %a)",
            "(if %t %a %a)",
            "(if %t %a (error \"no\"))",
            "`(op ,%a ,%a)",
            "`(let ((,%y ,%a)) ,@%l)",
            "`(,%y ,@%l . ,%a)",
            "`#(,%a ,@%l)",
            "%l",
            "%p",
            "%t",
            "%y",
            "%v",
            "%s",
            "(%f %a)",
            "(%f %a)",
            "(apply %f (list %a))",
            "(apply list %a %l)",
            "(apply (lambda (!a . !l) {%a}) %a %l)",
            "(car %p)",
            "(cdr %p)",
            "(vector-ref %v 0)",
            "(vector-ref %v (modulo %n 2))",
            "(node-left %r)",
            "(node-right %r)",
            "(hash-table-ref/default %h %a %a)",
            "(begin %e %a)",
            "(begin %e %e %a)",
            "(or %a %a)",
            "(and %t %a)",
            "(let ((!a %a)) {%a})",
            "(let ((!a %q)) {%a})",
            "(let ((!a %t)) {(if &0 %a %a)})",
            "(let ((!p %p)) {%e %a})",
            "(let ((!l %l)) {%a})",
            "(let ((!f %f)) {%a})",
            "(let ((!v %v)) {%e %a})",
            "(let ((!r %r)) {%e %a})",
            "(let ((!h %h)) {%e %a})",
            "(let ((!s (string-append %s \"x\"))) {%e %a})",
            "(let ((!n %n)) {%a})",
            "(let ((!a %q)) {(if (pair? &0) (let ((!a (car &0))) {(if (symbol? (car &0)) (begin %e (list (car &0) &1 &0)) %a)}) %a)})",
            "(let ((!a @a)) {(if (and (list? &0) (= (length &0) 2)) (begin %e (cons (cadr &0) &0)) &0)})",
            "(case %q ((a op) %a) ((0 ()) %a) (else %a))",
            "(cond ((assq %a %x) => %f) (else %a))",
            "(cond ((assoc %q %x) => cdr) (else %a))",
            "(cond ((memq %q %l) => %f) (else %a))",
            "(match %q (('op !a !a) {%a}) ((? symbol?) %a) (_ %a))",
            "(match %a ((!l ...) {%a}) (_ %a))",
            "(match %a (#(!a) {%a}) ((!a . _) {%a}) (_ %a))",
            "(call/cc (lambda (!k) {%a}))",
            "(call/cc (lambda (!k) {(if %t (&0 %a) %a)}))",
            "(if %t (@k %a) %a)",
            "(let ((!a (call/cc (lambda (k) (set! again k) %a)))) {(set! count (+ count 1)) (if (< count 3) (again %a) %a)})",
            "(guard (!a (#t {%a})) %a)",
            "(guard (!a ((symbol? &0) {%a})) (if %t (raise %a) %a))",
            "(guard (e ((error? e) %a)) (car %a))",
            "(with-exception-handler %f (lambda () (list (raise-continuable %a))))",
            "(dynamic-wind (lambda () %e) (lambda () %a) (lambda () %e))",
            "(call-with-values (lambda () (values %a %a)) (lambda (!a !a) {%a}))",
            "(parameterize ((option %a)) %a)",
            "(option)",
            "(force (delay %a))",
            "(let !w ((!a %q)) {(if (pair? &1) (list %a (&0 (cdr &1))) %a)})",
            "(let !w ((!a @a) (!f %f)) {(if (pair? &1) (&0 (car &1) (lambda (!a) {(&2 %a)})) (&2 %a))})",
            "(do ((!n 0 (+ &0 1)) (!a %a {%a})) ((>= &0 2) &1))",
            "(letrec ((!w (lambda (!a) (if (pair? &1) (!w (cdr &1)) {%a}))) (&2 (lambda (z) (list (&0 z))))) (&0 %q))",
            "(fold (lambda (!a !a) {%a}) %a %l)",
            "(either %a %a)",
            "(let ((!a %a) (!a %a)) (swap! &0 &1) {%a})",
            "(build-cst %a)",
            "(checked %t %a)",
            "(let ((!a %q)) {(need %t) &0})",
            "((case-lambda ((!a) {%a}) (all all)) %a)",
            "(call-with-input-string \"(a 1)\" read)",
        ],
        ('q', _) => &[
            "@a",
            "@a",
            "@a",
            "x",
            "y",
            "(part car @a)",
            "(if (pair? x) (car x) x)",
            "(if (pair? x) (cdr x) x)",
            "(car @p)",
            "(cdr @p)",
            "(car x)",
            "(cdr x)",
            "(cadr x)",
        ],
        ('l', true) => {
            &["@l", "@l", "'()", "'(a b)", "(list @a)", "(if (list? x) x '(1))", "items"]
        }
        ('l', false) => &[
            "(list %a %a)",
            "(cons %a %l)",
            "(append %l %l)",
            "(append %l %l %l)",
            "(map %f %l)",
            "(reverse %l)",
            "(filter %f %l)",
            "(if %t %l %l)",
            "(vector->list %v)",
            "(list-copy %l)",
            "(append-map (lambda (!a) {%l}) %l)",
            "(hash-table-values %h)",
            "(hash-table-keys %h)",
            "(iota 2)",
            "(map list %l %l)",
            "%x",
            "(string->list %s)",
            "(let !w ((!a %q)) {(if (pair? &1) (append (&0 (car &1)) %l (&0 (cdr &1))) %l)})",
        ],
        ('x', _) => &[
            "'((a . 1) (op b) (\"s\" . c))",
            "(list (cons %a %a) (cons %y %a))",
            "(map (lambda (!a) (cons &0 {%a})) %l)",
        ],
        ('p', true) => &["@p", "@p", "shared", "(cons @a @a)", "(if (pair? x) x (list x))"],
        ('p', false) => &[
            "(cons %a %a)",
            "(cons %y %l)",
            "(if %t %p %p)",
            "(append '(a) %p)",
            "(append '() %p)",
            "'(op 1 2)",
        ],
        ('n', true) => &["@n", "0", "1", "2", "-1", "count"],
        ('n', false) => &[
            "(+ %n 1)",
            "(- %n %n)",
            "(* %n 2)",
            "(length %l)",
            "(if %t %n %n)",
            "(string-length %s)",
            "(if (exact-integer? y) y 0)",
            "(vector-length %v)",
        ],
        ('y', true) => &["'a", "'op", "'t1", "(fresh \"t\")", "(gensym)"],
        ('y', false) => &[
            "(fresh %s)",
            "(string->symbol %s)",
            "(generate-var-name! %y)",
            "(car (generate-proc-name! %y %a))",
            "(if (symbol? y) y 'b)",
            "(symbol-append %y %y)",
        ],
        ('s', true) => &["@s", "\"t\"", "\"x-\"", "\"1\"", "\"\"", "\"s\""],
        ('s', false) => &[
            "(string-append %s %s)",
            "(number->string %n)",
            "(symbol->string %y)",
            "(format #f \"v~a~a\" %n %a)",
            "(make-string 1 #\\s)",
            "(string-copy %s)",
            "(if (string? y) y \"_\")",
        ],
        ('t', true) => &[
            "(pair? %q)",
            "(symbol? %q)",
            "(null? %q)",
            "(number? %q)",
            "(integer? %q)",
            "(list? %q)",
            "(string? %q)",
            "(vector? %q)",
            "(eq? %q 'a)",
            "(eq? %q 'op)",
            "(eqv? %q 0)",
            "(equal? %q \"s\")",
            "(memq %q '(a op 0))",
            "(tagged? %q 'op)",
            "%q",
            "(node? @a)",
            "(procedure? @a)",
        ],
        ('t', false) => &[
            "(and %t %t)",
            "(or %t %t)",
            "(not %t)",
            "(eq? %a %a)",
            "(eq? %q %q)",
            "(equal? %a %a)",
            "(eq? %p %p)",
            "(= %n %n)",
            "(< %n 1)",
            "(zero? %n)",
            "(member %q %l)",
            "(list? %p)",
            "(%f %q)",
            "(string=? %s %s)",
            "(begin %e %t)",
            "(and (number? y) (= y 2))",
            "(and (pair? x) (pair? (cdr x)) (symbol? (cadr x)))",
            "(equal? @s \"s\")",
        ],
        ('f', true) => &["@f", "@f", "list", "symbol?", "identity", "(lambda (!a) {%a})"],
        ('f', false) => &[
            "(lambda (!a) {%a})",
            "(lambda (!a) {%t})",
            "(lambda (!a) {%e %a})",
            "(if %t %f %f)",
            "(lambda !l {%a})",
            "(let ((!a %a)) (lambda (z) (let ((old &0)) (set! &0 z) old)))",
        ],
        ('v', true) => &["@v", "@v", "(vector @a 'b)", "(if (vector? x) x (vector 0 1))"],
        ('v', false) => &[
            "(vector %a %a)",
            "(make-vector 2 %a)",
            "(make-vector (+ 2 count) %a)",
            "(list->vector (cons* %a %a %l))",
            "(vector-map %f %v)",
        ],
        ('r', true) => &["@r", "@r", "(node @a 'b)"],
        ('r', false) => &["(node %a %a)", "(if %t %r %r)"],
        ('h', _) => &["@h", "table", "(make-hash-table)"],
        ('k', _) => &["list"],
        ('e', _) => &[
            "(set! @a %a)",
            "(set! cell %a)",
            "(set! items (cons %a items))",
            "(set-car! %p %a)",
            "(set-car! @p %a)",
            "(set-cdr! %p %a)",
            "(set-cdr! @p @p)",
            "(vector-set! %v 0 %a)",
            "(vector-set! @v (modulo %n 2) %a)",
            "(set-node-left! %r %a)",
            "(hash-table-set! %h %a %a)",
            "(string-set! (string-append @s \"a\") 0 #\\z)",
            "(unless (string=? @s \"\") (string-set! @s 0 #\\z))",
            "(when (pair? x) (set-car! x %a))",
            "(when (pair? @a) (for-each %f %l))",
            "(let ((z @a)) (when (pair? z) (set-car! z %a)))",
            "(%f %a)",
            "(need %t)",
            "%a",
        ],
        _ => unreachable!("no type is written `{kind}`"),
    }
}

const PRELUDE: &str = "
(define count 0)
(define cell 'empty)
(define again #f)
(define items '())
(define shared (cons 'a 0))
(define table (make-hash-table))
(define option (make-parameter 'off))
(define-record-type node-type (node left right) node? (left node-left set-node-left!) (right node-right))
(define-syntax either (syntax-rules () ((_ a b) (let ((x a)) (if x x b)))))
(define-syntax swap! (syntax-rules () ((_ a b) (let ((x a)) (set! a b) (set! b x)))))
(define (fresh prefix) (set! count (+ count 1)) (string->symbol (string-append prefix (number->string count))))
(define (tagged? e tag) (and (pair? e) (eq? (car e) tag)))
(define (part select e) (if (pair? e) (select e) e))
(define (need ok) (unless ok (error \"needed\")))
(define (checked ok value) (if ok value 'unchecked))
";

pub fn program(random: &mut Rng) -> String {
    let mut writer = Writer::new(random, templates, PRELUDE);
    writer.scope.extend(["x", "y"].map(|name| ('a', name.to_owned())));
    for index in 0..writer.random.usize(..4) {
        let depth = writer.random.u32(1..4);
        let body =
            pick(writer.random, &["%a", "%a", "%t", "(if (pair? x) (list %a (self (cdr x))) %a)"]);
        let name = format!("helper{index}");
        let definition = format!("(define (self x) (let ((y (part car x))) {body}))\n");
        writer.fill(&definition.replace("self", &name), depth);
        writer.scope.push(('f', name));
    }
    if writer.random.u32(..4) == 0 {
        writer.fill("(let ((x '(op a 1)) (y 'b)) %e)\n", 2);
    }
    let depth = writer.random.u32(1..5);
    writer.fill("(define (main x y) %a)\n", depth);
    writer.text
}

pub fn input(random: &mut Rng, depth: u32) -> String {
    const ATOMS: &[&str] =
        &["a", "op", "b", "t1", "0", "2", "2.0", "1/2", "\"s\"", "#f", "#t", "()", "#\\c"];
    let shape = if depth == 0 { 0 } else { random.u32(..8) };
    let mut parts = |count| (0..count).map(|_| input(random, depth - 1)).collect::<Vec<_>>();
    match shape {
        0 | 1 => pick(random, ATOMS).into(),
        2 | 3 => format!("(op {})", parts(2).join(" ")),
        4 => format!("({})", parts(2).join(" . ")),
        5 => format!("#({})", parts(2).join(" ")),
        6 => format!("({})", parts(1).join(" ")),
        _ => format!("({})", parts(2).join(" ")),
    }
}
