//! Programs on one theme. Some faults show only where three or four particular forms meet, which is
//! rare among all the language's forms and common among a few.

use crate::testing::{Writer, pick};

/// On aliasing: `H` a whole body, `R` its result, `P` a pair, `K` a small value, `S` a predicate,
/// `T` a test and `E` a store. On jumps: `J` an expression. On recursion: `G` a tree.
///
/// `'!Z` is a new symbol. It marks a result, so that another branch's cannot hide its absence.
pub fn templates(kind: char, is_leaf: bool) -> &'static [&'static str] {
    match (kind, is_leaf) {
        ('H', _) => &["(let* ((x (if (pair? x) x (list x x))) (p (cons %K %K))
                              (q (if (symbol? y) p (list %K p)))
                              (r (make-node %K q)) (v (vector %K p)))
                         (list %R %R))"],
        ('R', true) => {
            &["(look '!Z (car %P))", "(look '!Z (cdr %P))", "(look '!Z @K)", "(eq? %P %P)"]
        }
        ('R', false) => &[
            "(begin %E %R)",
            "(let ((!s (string-append %s \"1\"))) {(when %T (string-set! @s 0 #\\z)) (list &0 %y)})",
            "(if %T %R %R)",
            "(let ((!P %P)) {%R})",
            "(let ((!K (if %T %K %K))) {(if (%S &0) %R %R) (look '!Z &0)})",
            "(let ((!P %P)) {(if (%S (car &0)) (begin %E (look '!Z (car &0))) %R)})",
            "(let ((!P %P)) {(if (%S (cdr &0)) %R (begin %E (look '!Z (cdr &0))))})",
            "(let ((!P %P)) {(if (%S (car &0)) ((lambda (!P) {%E %R}) (identity &0)) %R)})",
            "(let ((!P %P)) {(if (list? &0) (begin %E (list (list? &0) (look '!Z (cdr &0)))) %R)})",
            "(let ((!P %P)) {(if (tagged? &0 'op) (begin %E (look '!Z (car &0))) %R)})",
            "(if (%S (node-left r)) (begin %E (look '!Z (node-left r))) %R)",
            "(if (%S (vector-ref v 0)) (begin %E (look '!Z (vector-ref v 0))) %R)",
        ],
        ('P', true) => &["@P", "@P", "@P", "x", "p", "q"],
        ('P', false) => &[
            "@P",
            "x",
            "p",
            "q",
            "(if %T %P %P)",
            "(if (pair? (car x)) (car x) x)",
            "(if (pair? (cdr x)) (cdr x) x)",
            "(append (list %K) %P)",
            "(node-right r)",
        ],
        ('K', _) => &["'a", "'op", "1", "\"s\"", "'()", "car", "(list 'b)", "#f"],
        ('S', _) => &["symbol?", "symbol?", "number?", "pair?", "null?", "procedure?", "not"],
        ('T', _) => &["(%S y)", "(%S (car %P))", "(%S (cdr %P))", "(list? %P)", "(eq? %P %P)"],
        ('E', _) => &[
            "(set-car! %P %K)",
            "(set-car! @P %K)",
            "(set-cdr! %P %K)",
            "(set-cdr! %P %P)",
            "(put! %P %K)",
            "(when (list? x) (set-car! x %K))",
            "(when (%S (car x)) (put! x %K))",
            "(set-node-left! r %K)",
            "(vector-set! v 0 %K)",
        ],
        ('J', true) => &["%K", "%K", "(@k %K)", "cell"],
        ('J', false) => &[
            "(list %K (call/cc (lambda (!k) {%J})))",
            "(call/cc (lambda (!k) {(if (%S x) %J %J)}))",
            "(if (%S x) %J %J)",
            "((if (%S y) @k @k) %J)",
            "(dynamic-wind list (lambda () %J) (lambda () (set! cell %K)))",
            "(guard (e ((%S e) (list e %J))) %J)",
            "(guard (e (#t %J)) (if (%S x) (raise %K) (car %J)))",
            "(let ((v (call/cc (lambda (k) (set! again k) %J)))) (if (flip) v (again %J)))",
        ],
        ('G', true) => &["(left0)", "(left1)", "(left0)", "(left1)", "'a", "'(a)"],
        ('G', false) => &["(cons %G %G)", "(list 'op %G)", "(vector %G)", "(if (flip) %G %G)"],
        _ => unreachable!("no type is written `{kind}`"),
    }
}

/// Two recursions that differ in one constant, so that one's grammar nearly includes the other's.
pub fn twins(writer: &mut Writer) {
    let start = writer.text.len();
    for name in ["left0", "left1"] {
        let last = pick(writer.random, &["'(a a)", "%G"]);
        let body = format!("(cond ((flip) 0) ((flip) (list 'op %G)) (else {last}))");
        writer.fill(&format!("(define ({name}) {body})\n"), 1);
    }
    let mut twin = writer.text[start..].replace("left", "right");
    if let Some((at, _)) = writer.random.choice(Vec::from_iter(twin.match_indices("a)"))) {
        twin.replace_range(at..=at, "b");
    }
    writer.text += &twin;
    writer.text += "(define (tree)
  (if (not (flip))
      (if (flip) (list 'one (left0)) (list 'one (right0)))
      (if (flip) (list 'two (left1)) (list 'two (right1)))))
(define (main x y) (set! coin (string-length (format #f \"~s\" x))) (list (tree) (tree) (tree)))\n";
}
