//! The idioms of everyday passes, each of which the analysis has a mechanism for. They are mixed
//! with what could break it: a second instance of a variable, a jump, a store, a failing form.

use crate::testing::{Writer, pick};

/// On assignment: `A` an expression, `B` a statement, `U` a variable. On walks: `W` an expression,
/// `L` a list, `Q` a test, `D` a datum and `Y` a symbol.
pub fn templates(kind: char, is_leaf: bool) -> &'static [&'static str] {
    match (kind, is_leaf) {
        ('A', true) => &["%U", "%U", "(reverse items)", "(list '!Z %U)", "(version)", "older"],
        ('A', false) => &[
            "(begin %B %A)",
            "(begin %B %B %B (list %U %A))",
            "(let ((!U %K)) {%B %A})",
            "(let ((!U '())) {(let ((!B (lambda () (set! &0 (cons '!Z &0))))) (&1) %B (&1) (list &0 %A))})",
            "(let ((!U %K)) {(let ((get (lambda () &0))) %B (list (get) %A (get)))})",
            "(let () (define !U %K) {(define (next) (set! &0 (list &0)) &0) %B (list (next) %A)})",
            "(let ((a (logger)) (b (logger))) (list (a '!Z) (b '!Z) %A (a '!Z) ((if (flip) a b) 'z)))",
            "(let ((all (map (lambda (i) (logger)) '(1 2)))) ((car all) '!Z) (list ((cadr all) '!Z) %A))",
            "(list (log! '!Z) %A (log! '!Z))",
            "(if (%S %U) %A %A)",
            "(let ((before %U)) (if (%S before) (begin %B (look '!Z %U)) %A))",
            "(call/cc (lambda (k) %B (when (%S x) (k %A)) %B %A))",
            "(guard (e (#t (list '!Z %U))) %B (car y) %B %A)",
            "(dynamic-wind (lambda () %B) (lambda () %A) (lambda () %B))",
            "(let ((!U %K)) {(call/cc (lambda (k) (set! again k))) (let ((seen (list &0 %A))) %B (set! count (+ count 1)) (if (< count 3) (again 0) seen))})",
            "(let loop ((l x)) (let ((!U '!Z)) {(let ((get (lambda () &0))) (if (pair? l) (let ((rest (loop (cdr l)))) %B (list (get) rest)) %A))}))",
        ],
        ('U', _) => &["@U", "@U", "@U", "items", "cell"],
        ('B', true) => {
            &["(push! '!Z)", "(set! items '())", "(set! cell '!Z)", "(set! cell (list %U))"]
        }
        ('B', false) => &[
            "(push! %A)",
            "(push! '!Z)",
            "(set! %U (list '!Z %U))",
            "(set! %U (list %A))",
            "(when (%S y) %B)",
            "(if (flip) %B %B)",
            "(for-each (lambda (i) %B) '(1 2))",
            "((if (flip) (lambda () %B) list))",
            "((car (map (lambda (f) (lambda () (f 0) %B)) many)))",
        ],
        ('W', true) => &["(list '!Z @a)", "(list '!Z %L)", "(cons %Y %L)"],
        ('W', false) => &[
            "(if %Q %W %W)",
            "(let ((!a %D)) {(if %Q %W %W)})",
            "(let ((!a %D)) {(let ((ok (or %Q %Q))) %e (if ok %W %W))})",
            "(map (lambda (!a) {%W}) %L)",
            "(let each ((l %L)) (if (pair? l) (let ((!a (car l))) {(cons %W (each (cdr l)))}) '()))",
            "(cond ((fit '%F %D '()) => (lambda (parts) (list '!Z parts))) (else %W))",
            "(let ((parts (list %D %D))) (if (apply (lambda (!a !a) {%Q}) parts) (apply (lambda (!a !a) {%W}) parts) %W))",
            "((walker %Y) %D)",
            "(let ((form (list %Y %D))) (if (eq? (car form) 'op) (list '!Z (cdr form)) form))",
            "(let ((name %Y)) (if (dotted? name) (list '!Z name) (list (stem name) (keyword? name))))",
            "(begin (when (flip) (set-car! keywords 'b)) %W)",
        ],
        ('F', _) => &["(op ? ?)", "(? . ?)", "(? (op ? a))", "?", "((?) b)"],
        ('L', true) => &["(list %D %D)", "'(a b op)", "(if (list? x) x '())", "(list %Y)"],
        ('L', false) => &["(reverse %L)", "(cons %D %L)", "(append %L %L)", "(if %Q %L %L)"],
        ('D', _) => &["x", "x", "y", "@a", "%Y", "(part cdr x)", "'(op a 1)", "(list %Y x)"],
        ('Q', _) => &[
            "(equal? @a '(op a))",
            "(equal? @a keywords)",
            "(or (symbol? @a) (equal? @a '(a . b)))",
            "(or (tagged? @a 'op) (and (pair? @a) (%S (cdr @a))))",
            "(and (pair? @a) (list? @a))",
            "(%S @a)",
        ],
        ('Y', _) => &[
            "'op",
            "(if (pair? y) 'op 'a.1)",
            "(if (flip) 'b (if (flip) 't12 'op))",
            "(if (symbol? y) y 'a)",
            "(rename (if (symbol? y) y 'a))",
        ],
        _ => super::themes::templates(kind, is_leaf),
    }
}

/// A definition a line, each using only those above it.
pub const PRELUDE: &str = "\
(define (push! i) (set! items (cons i items)))
(define (logger) (let ((log '())) (lambda (i) (set! log (cons i log)) log)))
(define log! (logger))
(define (version) 'first)
(define older (version))
(define keywords '(op a))
(define (keyword? name) (let next ((l keywords)) (and (pair? l) (or (eq? name (car l)) (next (cdr l))))))
(define (dotted? name) (and (memv #\\. (string->list (symbol->string name))) #t))
(define (stem name) (list->string (remove char-numeric? (string->list (symbol->string name)))))
(define (rename name) (set! count (+ count 1)) (string->symbol (string-append (symbol->string name) \".\" (number->string count))))
(define (fit p e found) (cond ((not found) #f) ((eq? p '?) (cons e found)) ((pair? p) (and (pair? e) (fit (car p) (car e) (fit (cdr p) (cdr e) found)))) (else (and (eqv? p e) found))))
(define (walker mode) (lambda (e) (cond ((pair? e) (list mode ((walker 'op) (car e)) ((walker mode) (cdr e)))) ((eq? mode 'op) 'test) (else e))))";

/// A program that assigns, after top-level forms that may assign, redefine, fail or be re-entered.
pub fn assignments(writer: &mut Writer) {
    const FORMS: &[&str] = &[
        "(define (version) 'second)\n",
        "(set! version (lambda () 'set))\n",
        "(define version (car (if (zero? (random 2)) (list (lambda () 'maybe)) '())))\n",
        "(set! older (version))\n",
        "(let ((x '(a)) (y 'b)) %B)\n",
        "(let ((x 1) (y 2)) %B (car x) %B)\n",
        "(let ((x '(a)) (y '(b))) %A)\n",
    ];
    for _ in 0..writer.random.usize(..3) {
        let form = pick(writer.random, FORMS);
        writer.fill(form, 1);
    }
    let main = pick(
        writer.random,
        &[
            "(define (main x y) %A)\n",
            "(define (main x y) (if (pair? x) (list (main (cdr x) y) %A) %A))\n",
            "(define (step x y) %A)\n(define (main x y) (list (step x y) (step y x)))\n",
        ],
    );
    writer.fill(main, 3);
}
