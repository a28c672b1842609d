//! Random recursions that nearly have a rank, and nearly copy nothing twice.

use fastrand::Rng;

use crate::testing::pick;

const PRELUDE: &str = "\
(define out '())
(define-record-type node (node left right) node? (left left set-left!) (right right))
(define (head v) (if (pair? v) (car v) v))
(define (tail v) (if (pair? v) (cdr v) v))
(define (items v) (if (list? v) v (list v)))
(define (unwrap v) (if (node? v) (left v) v))
";

/// In place of a body `$B`: two rules that rewrite forms, and a walk over all other forms.
const REWRITING: &str = "(cond ((not (and (pair? x) (pair? (cdr x)))) 'z)
  ((eq? (car x) 'a) ($F $G y n k))
  ((eq? (car x) 'b) ($F $G y n k))
  (else (list ($F (cadr x) y n k) ($F (cddr x) y n k))))";

/// In a template, `$` and a letter stands for a choice from the list of that letter. Each list is
/// in two parts: the choices that are tame, and those that may break a proof.
fn choices(letter: char) -> (&'static [&'static str], &'static [&'static str]) {
    match letter {
        // The body of `(f x y n k)`.
        'B' => (
            &[
                "(if (pair? x) $E $Z)",
                "(if (pair? x) (if $T $E $E) $Z)",
                "(if (and (pair? x) (pair? (cdr x))) $E $Z)",
                "(cond ((not (pair? x)) $Z) ((eq? (car x) 'a) $E) (else $E))",
                "(if (<= n 0) $Z $I)",
                "(if (pair? x) $E (if (> n 0) $I $Z))",
            ],
            &["(if (= n 0) $Z $I)", "(if (< n (length (items y))) $I $Z)", "(if (null? x) $Z $I)"],
        ),
        'T' => (
            &["(pair? (car x))", "(eq? (car x) 'a)", "(pair? y)", "(> n 1)", "(even? n)"],
            &["(pair? out)"],
        ),
        // A base case.
        'Z' => (
            &["(k 'a)", "(k y)", "'()", "y", "(k n)", "(list 'z x)"],
            &["(list (k y) (k x))", "out", "$R"],
        ),
        // A step, where `x` is a pair.
        'E' => (
            &[
                "$C",
                "(cons $V $C)",
                "(list ($F (car x) 'a n (lambda (v) v)) ($F (cdr x) y n k))",
                "($F (car x) 'b n (lambda (v) ($F (cdr x) y n (lambda (w) (k (list v w))))))",
                "(append (items $C) (list $V))",
                "(begin (set! out (cons $V out)) $C)",
                "(k (map (lambda (e) ($F e $V n (lambda (v) v))) (if (list? (cdr x)) (cdr x) '())))",
                "(unwrap (node $C $V))",
                "(apply $F (list $X $Y $N $K))",
            ],
            &[
                "(list $E $E)",
                "(let ((y $C)) $E)",
                "(let ((r $C)) (if $T (cons r r) r))",
                "(cons (k $V) $C)",
                "(map (lambda (e) $C) (items $V))",
                "(begin (set-cdr! x $V) $C)",
                "(let ((r (node 'a 'b))) (set-left! r $C) (cons (left r) $V))",
                "(begin (set! y (cons y $V)) $C)",
                "(fold (lambda (e r) (cons $V r)) $C (items y))",
                "((car (list (lambda () $E))))",
            ],
        ),
        // A form that is rebuilt from the first operand of `x` and its other operands.
        'G' => (
            &["(cons* '$O $P $Q)", "(cons* '$O (list '$O $P) $Q)", "(list '$O $P (cons '$O $Q))"],
            &["(cons* '$O $G $Q)", "(cons* '$O $P $G)"],
        ),
        'O' => (&["op", "op", "a", "b"], &[]),
        'P' => (&["(cadr x)", "'c"], &["(cddr x)", "(cdr x)"]),
        'Q' => (&["(cddr x)"], &["(cdr x)", "(list (cadr x))", "(cons (cddr x) (cddr x))"]),
        'C' => (&["($F $X $Y $N $K)"], &[]),
        'R' => (&["($F $V $Y $N $K)"], &[]),
        // A step on the integer.
        'I' => (&["(cons $U ($F $W $Y $M $K))", "($F $W $Y $M $K)"], &["(list $I $I)"]),
        'M' => (
            &["(- n 1)", "(- n 1)", "(quotient n 2)"],
            &["(+ n 1)", "(- n 2)", "(- n)", "(- 3 n)", "n"],
        ),
        'N' => (
            &["n", "n", "0", "(- n 1)"],
            &["(+ n 1)", "(* 2 n)", "(length (items y))", "(+ n n)", "3"],
        ),
        'W' => (&["x", "'()"], &["y", "(cons 'a x)", "(list x x)"]),
        'X' => (
            &["(cdr x)", "(cdr x)", "(car x)", "(tail (cdr x))"],
            &[
                "x",
                "y",
                "(cons 'a (cdr x))",
                "(cons 'b (tail (cdr x)))",
                "(cons (cdr x) (car x))",
                "(append (items (car x)) (cdr x))",
                "(or (memq 'a (items x)) '())",
                "(assq 'a (filter pair? (items y)))",
                "(reverse (items (cdr x)))",
                "(vector->list (vector (cdr x)))",
                "($F (cdr x) y n k)",
                "out",
                "'(a a)",
            ],
        ),
        'Y' => (
            &["y", "y", "'a", "(cons 'a y)", "(tail y)"],
            &["x", "(cons y y)", "(cons x y)", "(k y)", "out"],
        ),
        'V' => (
            &["'a", "n", "(car x)", "(head (car x))"],
            &["x", "y", "(cdr x)", "out", "(iota (abs n))"],
        ),
        'U' => (&["'a", "n"], &["x", "y", "(k 'a)", "(make-vector (abs n) x)"]),
        'K' => (
            &[
                "k",
                "k",
                "(lambda (v) v)",
                "(lambda (v) (k (cons $U v)))",
                "(lambda (v) (list $U (k v)))",
            ],
            &[
                "(lambda (v) (k (k v)))",
                "(lambda (v) (list (k v) (k 'a)))",
                "(lambda (v) (k (cons v v)))",
                "(lambda (v) ($F v y n k))",
                "(lambda (v) ($F (tail x) v n k))",
                "(lambda (v) (map k (items y)))",
                "(car (list k))",
            ],
        ),
        _ => unreachable!("no choices for {letter}"),
    }
}

/// A program whose entry is `(main x y)`.
pub fn program(random: &mut Rng) -> String {
    let (procedures, wildness) = (random.usize(1..=2), pick(random, &[4, 7, 12]));
    let body = if random.u8(..5) == 0 { REWRITING } else { "$B" };
    let mut text: String =
        (0..procedures).map(|own| format!("(define (f{own} x y n k) {body})\n")).collect();
    let result = pick(random, &["r", "r", "(cons r out)", "(f0 r 'a 2 (lambda (v) v))"]);
    text += &format!(
        "(define (main x y) (let ((r (f0 x y (if (exact-integer? y) y 2) (lambda (v) v)))) {result}))\n"
    );
    for round in 0.. {
        let Some(at) = text.find('$') else { break };
        let piece = match char::from(text.as_bytes()[at + 1]) {
            'F' => format!("f{}", random.usize(..procedures)),
            letter => {
                let (tame, wild) = choices(letter);
                let is_wild = round < 60 && !wild.is_empty() && random.u32(..wildness) == 0;
                pick(random, if is_wild { wild } else { tame }).into()
            }
        };
        text.replace_range(at..at + 2, &piece);
    }
    PRELUDE.to_owned() + &text
}
