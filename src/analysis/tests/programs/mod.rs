//! Random code generators over the whole language, and random inputs for them.

mod expressions;
mod idioms;
mod residuals;
mod themes;

use fastrand::Rng;

use crate::grammar::{self, Grammar};
use crate::syntax::{Datum, FileId};
use crate::testing::{Writer, pick, read};

/// A program whose entry is `(main x y)`.
pub struct Case {
    pub text: String,
    /// Whether every result is a well-formed Scheme program.
    pub gives_code: bool,
    /// What `x` is restricted to.
    pub given: Option<Grammar>,
    pub inputs: Vec<Vec<Datum>>,
}

const INPUTS: usize = 12;

impl Case {
    pub fn new(random: &mut Rng) -> Self {
        let gives_code = random.u32(..5) == 0;
        let text = program(random, gives_code);
        let mut inputs: Vec<_> =
            (0..INPUTS).map(|_| read(&[first_input(random), input(random, 1)].join(" "))).collect();
        let given = (random.u32(..6) == 0).then(|| pick(random, GIVEN));
        let given = given.map(|text| grammar::parse(text, FileId(1)).unwrap());
        let members = given.iter().flat_map(|given| grammar::samples(given, random.u64(..)));
        inputs.iter_mut().zip(members).for_each(|(input, member)| input[0] = member);
        Self { text, gives_code, given, inputs }
    }
}

const GIVEN: &[&str] = &[
    "<x> ::= a | <integer> | (op <x> <x>)",
    "<x> ::= ((<symbol> . <y>) ...) <y> ::= ID-t | \"s\" | #f",
    "<x> ::= (a b) | (op . <any>) | #(<number> <y>) | <y> <y> ::= () | (<string>)",
];

/// A definition a line, each using only those above it.
const PRELUDE: &str = "\
(define count 0)
(define cell 'empty)
(define again #f)
(define items '())
(define shared (cons 'a 0))
(define setting (if (zero? (random 2)) (list 'on) 'off))
(define table (make-hash-table))
(define option (make-parameter 'off))
(define-record-type node (make-node left right) node? (left node-left set-node-left!) (right node-right))
(define-syntax either (syntax-rules () ((_ a b) (let ((x a)) (if x x b)))))
(define-syntax swap! (syntax-rules () ((_ a b) (let ((x a)) (set! a b) (set! b x)))))
(define-syntax pairs (syntax-rules () ((_ (a b) ...) (list (cons a b) ...))))
(define-syntax wrappers (syntax-rules () ((_ tag ...) (list (lambda (z) (cons 'tag z)) ...))))
(define many (wrappers a b c d e f g h i j k l m n o p q r))
(define (fresh prefix) (set! count (+ count 1)) (string->symbol (string-append prefix (number->string count))))
(define (tagged? e tag) (and (pair? e) (eq? (car e) tag)))
(define (part select e) (if (pair? e) (select e) e))
(define (need ok) (unless ok (error \"needed\")))
(define (checked ok value) (if ok value 'unchecked))
(define (put! pair value) (set-car! pair value))
(define coin 1)
(define (flip) (set! coin (modulo (* 75 (+ coin 1)) 65537)) (< (modulo coin 7) 3))
(define (look mark e) (cons mark (cond ((symbol? e) 'symbol) ((pair? e) 'pair) ((procedure? e) 'procedure) (else (number? e)))))
(define (kind e) (cond ((pair? e) (if (symbol? (car e)) 'form 'pair)) ((vector? e) 'vector) (else e)))
(define-macro (twice e) (let ((v (gensym))) `(let ((,v ,e)) (list ,v ,v))))";

fn program(random: &mut Rng, gives_code: bool) -> String {
    let taste = random.bool().then(|| random.u64(..));
    let mut writer = Writer::new(random, expressions::templates, "");
    writer.taste = taste;
    writer.scope.extend(["x", "y"].map(|name| ('a', name.to_owned())));
    match writer.random.u32(..14) {
        _ if gives_code => with_helpers(&mut writer, &["%o"]),
        0 | 1 => writer.fill("(define (main x y) %H)\n", 4),
        2 => writer.fill("(define (main x y) (call/cc (lambda (!k) {%J})))\n", 3),
        3 => writer.fill("(define (main x y) (if (pair? x) %y %y))\n", 2),
        4 => themes::twins(&mut writer),
        5 | 6 => idioms::assignments(&mut writer),
        7 | 8 => writer.fill("(define (main x y) %W)\n", 3),
        _ => with_helpers(&mut writer, &["%a", "%a", "(list %a %a)", "%e %a"]),
    }
    with_prelude(writer.text)
}

fn with_helpers(writer: &mut Writer, bodies: &[&str]) {
    for index in 0..writer.random.usize(..3) {
        let depth = writer.random.u32(1..3);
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
    let depth = writer.random.u32(1..4);
    let body = pick(writer.random, bodies);
    writer.fill(&format!("(define (main x y) {body})\n"), depth);
}

/// Adds only the definitions that the text mentions, since the others would take most of the time.
fn with_prelude(mut text: String) -> String {
    for definition in PRELUDE.lines().chain(idioms::PRELUDE.lines()).rev() {
        let name = definition.split(' ').nth(1).unwrap().trim_start_matches('(');
        if text.contains(name) {
            text = format!("{definition}\n{text}");
        }
    }
    text
}

fn first_input(random: &mut Rng) -> String {
    const SHARING: &[&str] = &["(#0=(a b) . #0#)", "(op #0=(op) #0#)", "#0=(#0# a)"];
    if random.u32(..12) == 0 { pick(random, SHARING).into() } else { input(random, 2) }
}

fn input(random: &mut Rng, depth: u32) -> String {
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
