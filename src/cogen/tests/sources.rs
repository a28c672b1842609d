//! Random source programs that end, with binding times and arguments for them.

use fastrand::Rng;

use crate::testing::{Writer, pick};

/// A program whose entry is `main`.
pub struct Source {
    pub text: String,
    pub is_dynamic: Vec<bool>,
    /// The text of all the arguments of each call. The static ones are the same in every call.
    pub calls: Vec<String>,
}

/// The types of the entry's parameters.
const PARAMETERS: [(char, &str); 5] =
    [('n', "a"), ('n', "b"), ('l', "xs"), ('l', "ys"), ('x', "e")];
const CALLS: usize = 6;

/// `tick` is pure as far as the partial evaluator knows, and prints `<...>` so that it is counted.
pub const PRELUDE: &str = "
(defprim-dynamic (tick x) (begin (display \"<\") (display x) (display \">\") x))
(defconstr (leaf *) (fork * *))
(define-record-type point (make-point x y) point? (x point-x) (y point-y))
(define-record-type cell (make-cell x) cell? (x cell-x set-cell-x!))
(define total 0)
(define limit 3)
(define table '((p . 1) (q . 2)))
(define (same x) x)
(define (second-of x y) y)
(define (twice f) (lambda (x) (f (f x))))
(define (sum . all) (if (null? all) 0 (+ (car all) (apply sum (cdr all)))))
(define (join xs ys) (if (null? xs) ys (cons (car xs) (join (cdr xs) ys))))
(define (each f xs) (if (null? xs) '() (let ((x (f (car xs)))) (cons x (each f (cdr xs))))))
(define (weigh t) (if (leaf? t) (leaf.0 t) (+ (weigh (fork.0 t)) (weigh (fork.1 t)))))
";

pub fn source(random: &mut Rng) -> Source {
    let mut writer = Writer::new(random, templates, PRELUDE);
    writer.taste = Some(writer.random.u64(..));
    for index in 0..writer.random.usize(..4) {
        let (kind, definition) = pick(writer.random, DEFINITIONS);
        let (name, depth) = (format!("top{index}"), writer.random.u32(1..4));
        writer.fill(&format!("{}\n", definition.replace("self", &name)), depth);
        writer.scope.push((kind, name));
    }
    writer.scope.extend(PARAMETERS.map(|(kind, name)| (kind, name.to_owned())));
    let depth = writer.random.u32(3..6);
    writer.fill("(define (main a b xs ys e) %a)\n", depth);
    let text = writer.text;

    let is_dynamic: Vec<_> = PARAMETERS.iter().map(|_| random.bool()).collect();
    let first = PARAMETERS.map(|(kind, _)| argument(random, kind, 2));
    let mut call = || {
        let mut arguments = first.clone();
        for index in (0..first.len()).filter(|&index| is_dynamic[index]) {
            arguments[index] = argument(random, PARAMETERS[index].0, 2);
        }
        arguments.join(" ")
    };
    let calls = (0..CALLS).map(|_| call()).collect();
    Source { text, is_dynamic, calls }
}

fn argument(random: &mut Rng, kind: char, depth: u32) -> String {
    let mut several = |kind, counts| {
        let all = (0..random.usize(counts)).map(|_| argument(random, kind, depth.max(1) - 1));
        format!("({})", all.collect::<Vec<_>>().join(" "))
    };
    match kind {
        'l' => several('n', 0..4),
        'x' if depth > 0 => several('x', 2..3).replace(") (", ") . ("),
        'x' => pick(random, &["p", "q", "1", "()", "#f"]).into(),
        _ => random.i32(-1..4).to_string(),
    }
}

const DEFINITIONS: &[(char, &str)] = &[
    ('f', "(define (self !n) {%n})"),
    ('f', "(define (self !n) {(if (< 0 &0 4) (+ %n (self (- &0 1))) %n)})"),
    ('f', "(define (self !n . !l) {%n})"),
    ('f', "(define self %f)"),
    ('g', "(define (self !n !l) {(if (null? &1) %n (self %n (cdr &1)))})"),
    ('g', "(define (self !n !l) {(cond ((null? &1) %n) (%t (self &0 (cdr &1))) (else %n))})"),
    ('h', "(define (self !f !p) {%p})"),
    ('n', "(define self %n)"),
    ('l', "(define self %l)"),
    ('p', "(define self %p)"),
    ('v', "(define self %v)"),
    ('w', "(define self %n)"),
];

/// `a` any datum, `n` integer, `l` list of integers, `t` test, `y` symbol, `x` tree of data, `p` pair
/// of integers that the program made, `r` record, `c` value of a `defconstr`, `v` vector, `b` record
/// that is changed, `u` tagged list, `z` hash table, `m` two integers as values, `w` assigned variable,
/// `e` effect, `f` procedure from integer to integer, `s`
/// list of those, `g` procedure of an integer and a list, and `h` of an `f` and a pair.
fn templates(kind: char, is_leaf: bool) -> &'static [&'static str] {
    match (kind, is_leaf) {
        ('a', true) => &["@n", "@l", "@p", "@x", "%y", "\"s\"", "%t"],
        ('a', false) => &[
            "%n",
            "%n",
            "%n",
            "%l",
            "%l",
            "%p",
            "%t",
            "%v",
            "%x",
            "(list %a %a)",
            "(cons %a %a)",
            "(if %t %a %a)",
            "(or (and %t %a) %a)",
            "`(,%y ,@%l . ,%a)",
            "(begin %e %a)",
            "(let ((!p %p)) {%e (list %a &0)})",
            "(let ((!w %n)) {%e (list %a &0)})",
            "(let ((!v %v)) {%e (list %a &0)})",
            "(let ((!f %f)) {(list (&0 %n) (&0 %n) %a)})",
            "(let ((!n %n) (!l %l)) {%a})",
            "(list %a total)",
            "(vector %a %a)",
        ],
        ('n', true) => &["@n", "@n", "@n", "@n", "@n", "0", "1", "2", "limit", "@w", "(tick @n)"],
        ('n', false) => &[
            "(+ %n %n)",
            "(- %n %n)",
            "(+ %n %n %n)",
            "(quotient %n %n)",
            "(tick %n)",
            "(tick %n)",
            "(if %t %n %n)",
            "(if %t %n %n)",
            "(if %t %n %n)",
            "(cond (%t %n) (%t %e %n) (else %n))",
            "(case %n ((0 1) %n) ((2) %n) (else %n))",
            "(case %y ((p) %n) (else %n))",
            "(cond ((assq %y table) => cdr) (else %n))",
            "(cond ((memv %n %l) => car) (else %n))",
            "(cond ((assq %y (list (cons 'p %n) (cons %y %n))) => cdr) (else %n))",
            "(or (and %t %n) %n)",
            "(if %t %n (error \"no\" %a))",
            "(if %t (error \"no\") %n)",
            "(if %t %n (car '()))",
            "(if %t (+ %n (car %l)) %n)",
            "(begin %e %n)",
            "(begin %e %n)",
            "(begin (display %n) %n)",
            "(let ((!n %n)) {%n})",
            "(let ((!n %n) (!n %n)) {%n})",
            "(let ((!n %n) (!n %n)) {(- &1 &0)})",
            "(let ((!t %t)) {%n})",
            "(let ((!l %l)) {%n})",
            "(let ((!p %p)) {%n})",
            "(let ((!f %f)) {%n})",
            "(let ((!r %r)) {%n})",
            "(let ((!c %c)) {%n})",
            "(let ((!s %s)) {%n})",
            "(let ((!w %n)) {%e %n})",
            "(let ((!v %v)) {%e %n})",
            "(let ((!b %b)) {%e (+ %n (cell-x &0))})",
            "(let ((name %n) (hold %n)) (let ((name (+ name %n)) (operand hold)) (- name operand)))",
            "(let () (define !n %n) (define (!f z) (+ &0 z %n)) {(&1 %n)})",
            "(%f %n)",
            "(%f %n)",
            "(@f %n)",
            "(@g %n %l)",
            "(same %n)",
            "(second-of %a %n)",
            "((lambda (!n !n . !l) {%n}) %n %n %n)",
            "(sum %n %n)",
            "(apply + %n %l)",
            "(apply %f (list %n))",
            "(car %p)",
            "(cdr %p)",
            "(length %l)",
            "(point-x %r)",
            "(point-y %r)",
            "(weigh %c)",
            "(vector-ref %v (modulo %n 2))",
            "(cell-x %b)",
            "(cadr (cons %n (cons %n %l)))",
            "(cadr (cons %n %l))",
            "(list-ref (list %n %n) (modulo %n 2))",
            "(caseconstr %c ((leaf !n) {%n}) ((fork _ _) %n))",
            "(let ((!l %l)) {(if (pair? &0) (+ (car &0) %n) %n)})",
            "(fold (lambda (!n !n) {%n}) %n %l)",
            "(fold-right (lambda (!n !n) {%n}) %n %l)",
            "(fold-left (lambda (!n !n) {%n}) %n %l)",
            "(fold (lambda (!f !n) {(&0 &1)}) %n %s)",
            "(let !k ((!l %l) (!n %n)) {(if (null? &1) %n (&0 (cdr &1) %n))})",
            "(let !k ((!l %l)) {(if (pair? &1) (+ %n (&0 (cdr &1))) %n)})",
            "(let !k ((!n (modulo %n 4)) (!n %n)) {(if (= &1 0) &2 (&0 (- &1 1) %n))})",
            "(let !k ((!l %l) (!f %f)) {(if (null? &1) (&2 %n) (&0 (cdr &1) %f))})",
            "(let !k ((!l %l) (!p %p)) {(if (null? &1) %n (&0 (cdr &1) %p))})",
            "(let !k ((!l %l) (!r %r)) {(if (null? &1) %n (&0 (cdr &1) %r))})",
            "(let !k ((!x %x)) {(if (pair? &1) (if %t (&0 (car &1)) (+ (&0 (cdr &1)) %n)) %n)})",
            "(letrec ((!k (lambda (z) (if (null? z) %n (!k (cdr z))))) (&1 (lambda (z) (+ %n (&0 z))))) (&0 %l))",
            "(do ((!n 0 (+ &0 1)) (!n %n {%n})) ((>= &0 2) &1) {%e})",
            "(apply (list-ref (list + second-of sum) (modulo %n 3)) (list %n %n))",
            "(apply (if %t + sum) %l)",
            "(last (cons %n %l))",
            "(cdr (assv %n (acons 1 %n (acons %n %n '((0 . 1) (2 . 3))))))",
            "(receive (!n !n) %m {%n})",
            "(let ((!u %u)) {(case (car &0) ((int) (cadr &0)) ((call) ((cadr &0) %n)) (else %n))})",
            "(let ((!u %u)) {(if (eq? (car &0) 'box) (cell-x (cadr &0)) %n)})",
            "(let !k ((!l %l) (!u %u)) {(if (null? &1) (length &2) (&0 (cdr &1) %u))})",
            "(let ((!z (make-hash-table))) {%e %e (hash-ref &0 %y %n)})",
            "(let ((!z (make-hash-table))) {(hash-set! &0 %y %n) (when %t (hash-set! &0 %y %n)) (hash-ref &0 'p 0)})",
            "(let ((!p %p)) {(when %t (set-cdr! &0 %n)) (+ %n (cdr &0))})",
            "(let ((!b %b)) {(let !k ((!l %l)) {(unless (null? &2) %e (&1 (cdr &2)))}) (cell-x &0)})",
            "(force (delay %n))",
            "(let !k ((!x %x)) {(if (pair? &1) (if (null? (cdr &1)) %n (&0 (if %t (car &1) (cdr &1)))) %n)})",
            "(_sim-memoize %n)",
            "(_sim-generalize %n)",
        ],
        ('l', true) => &["@l", "@l", "@l", "'()", "'(1 2)", "(list @n @n)"],
        ('l', false) => &[
            "(cons %n %l)",
            "(cons %n %l)",
            "(list %n %n)",
            "(if %t %l %l)",
            "(append %l %l)",
            "(join %l %l)",
            "(reverse %l)",
            "(map %f %l)",
            "(map + %l %l)",
            "(each %f %l)",
            "(map (lambda (!f) {(&0 %n)}) %s)",
            "(filter (lambda (!n) {%t}) %l)",
            "(append-map (lambda (!n) {%l}) %l)",
            "(cdr (cons %n %l))",
            "(begin %e %l)",
            "(let ((!n %n)) {%l})",
            "(same %l)",
            "((lambda !l {%l}) %n %n)",
            "`(1 ,%n ,@%l)",
            "(or (memv %n %l) %l)",
            "(vector->list %v)",
            "(sort %l <)",
            "(take (cons* %n %n %l) 2)",
            "(list-tail (cons %n %l) 1)",
            "(_sim-memoize %l)",
            "(let !k ((!l %l) (!l %l)) {(if (null? &1) &2 (&0 (cdr &1) (cons %n &2)))})",
        ],
        ('t', true) => {
            &["(< @n @n)", "(= @n 1)", "(null? @l)", "(pair? @l)", "(odd? @n)", "@t", "#t", "#f"]
        }
        ('t', false) => &[
            "(< %n %n)",
            "(< %n %n)",
            "(even? %n)",
            "(null? %l)",
            "(pair? %a)",
            "(not %t)",
            "(and %t %t)",
            "(or %t %t)",
            "(if %t %t %t)",
            "(begin %e %t)",
            "(eq? %y %y)",
            "(eq? %p %p)",
            "(eq? @p (same @p))",
            "(eq? %r %r)",
            "(eq? %v %v)",
            "(equal? %l %l)",
            "(equal? %p %p)",
            "(let ((!p %p)) {(eq? &0 %p)})",
            "(let ((!r %r)) {(eq? &0 %r)})",
            "(let ((!p %p)) {(pair? (memq &0 (list %p %p)))})",
            "(leaf? %c)",
            "(let ((!v %v)) {(eq? &0 (if %t &0 %v))})",
            "(let ((!f (lambda (!n) %n))) (eq? &0 (if %t &0 %f)))",
            "(point? (if %t %r %a))",
            "(procedure? (if %t %f %a))",
            "(vector? (if %t %f %a))",
            "(any (lambda (!n) {%t}) %l)",
            "(every (lambda (!n) {%t}) %l)",
            "(let ((!n %n)) {%t})",
        ],
        ('y', true) => &["'p", "'q", "'r"],
        ('y', false) => &["(if %t %y %y)", "(begin %e %y)", "%y"],
        ('x', true) => &["@x", "@x", "'(p (q))"],
        ('x', false) => &["(cons %x %x)", "(cons %n %x)", "(if %t %x %x)", "@x"],
        ('p', true) => &["@p", "@p", "(cons @n @n)"],
        ('p', false) => &[
            "(cons %n %n)",
            "(cons %n %n)",
            "(if %t %p %p)",
            "(begin %e %p)",
            "(same %p)",
            "@p",
            "(let ((!n %n)) {%p})",
            "(@h %f %p)",
            "(car (list %p %a))",
            "(_sim-memoize %p)",
            "(if %t %p (error \"no pair\" %n))",
        ],
        ('r', true) => &["@r", "(make-point @n @n)"],
        ('r', false) => {
            &["(make-point %n %n)", "(if %t %r %r)", "(begin %e %r)", "(same %r)", "@r"]
        }
        ('c', true) => &["@c", "(leaf @n)"],
        ('c', false) => &["(leaf %n)", "(fork %c %c)", "(if %t %c %c)", "(let ((!n %n)) {%c})"],
        ('v', true) => &["@v", "@v", "(vector @n 1)"],
        ('v', false) => {
            &["(vector %n %n)", "(make-vector 2 %n)", "(if %t %v %v)", "(same %v)", "@v"]
        }
        ('m', true) => &["(values @n @n)"],
        ('m', false) => &["(values %n %n)", "(if %t %m %m)", "(begin %e %m)", "(floor/ %n 2)"],
        ('b', _) => &["@b", "(make-cell %n)"],
        ('u', true) => &["@u", "(list 'int @n)", "'(none)"],
        ('u', false) => &[
            "(list 'int %n)",
            "(list 'call %f)",
            "(list 'box %b)",
            "(list 'wrap %u)",
            "(if %t %u %u)",
            "(begin %e %u)",
        ],
        ('z', _) => &["(make-hash-table)"],
        ('w', _) => &["total"],
        ('e', true) => &["(display @n)", "(display 'p)", "(set! @w @n)", "(tick @n)"],
        ('e', false) => &[
            "(display %a)",
            "(display %n)",
            "(write %l)",
            "(set! @w %n)",
            "(set! total (+ total %n))",
            "(vector-set! @v 0 %n)",
            "(set-cell-x! @b %n)",
            "(when %t %e)",
            "(unless %t %e %e)",
            "(for-each (lambda (!n) {%e}) %l)",
            "(if %t (error \"stop\" %n))",
            "%n",
            "%p",
            "(set-car! @p %n)",
            "(hash-set! @z %y %n)",
        ],
        ('f', true) => &["@f", "@f", "@f", "same", "-", "sum", "tick", "(lambda (!n) {%n})"],
        ('f', false) => &[
            "(lambda (!n) {%n})",
            "(lambda (!n) {%n})",
            "(lambda (!n) {%n})",
            "(lambda (!n . !l) {%n})",
            "(if %t %f %f)",
            "(twice %f)",
            "(car (cons* %f %f '()))",
            "(fold (lambda (!n !f) {%f}) %f %l)",
            "(let ((!n %n)) {%f})",
            "(let ((!w %n)) {%f})",
            "(let ((!p %p)) {%f})",
            "(begin %e %f)",
            "(same %f)",
            "(car (cons %f %a))",
            "(vector-ref (vector %f %f) (modulo %n 2))",
            "(point-x (make-point %f %n))",
            "(cdr (assq %y (list (cons 'p %f) (cons 'q %f) (cons 'r %f))))",
        ],
        ('s', true) => &["@s", "'()", "(list @f)"],
        ('s', false) => &[
            "(cons %f %s)",
            "(list %f %f)",
            "(reverse %s)",
            "(append %s %s)",
            "(if %t %s %s)",
            "(map (lambda (!n) {%f}) %l)",
        ],
        ('g', _) => &["(lambda (!n !l) {%n})"],
        ('h', _) => &["(lambda (!f !p) {%p})"],
        _ => unreachable!("no type is written `{kind}`"),
    }
}
