//! Towers of generating extensions.

use crate::Folder;

const MEMO_POINTS: &str = "(define (f a b c)
  (cond ((= c 0) (list a b))
        ((= b 0) (f a 2 (- c 1)))
        (else (cons a (f a (- b 1) (- c 1))))))";

const CLOSURES: &str = "(define (f a b c) (sum (lambda (x) (+ x a b)) c))
(define (sum g c) (if (= c 0) (g 0) (+ (g c) (sum g (- c 1)))))";

const PARTLY_STATIC: &str = "(define (f a b c) (swap (list (cons 'a a) (cons 'b b)) c))
(define (swap e c)
  (if (= c 0) (cons (cdar e) (cdadr e)) (swap (list (cadr e) (car e)) (- c 1))))";

const STATIC_ERRORS: &str = "(define (f a b c)
  (cond ((= c 0) (car a)) ((= b 0) (cdr a)) ((= c 1) (car b)) (else (list a b c))))";

const FIVE: &str = "(define (f a b c d e)
  (if (= a 0) (list b c d e) (let ((x (* b c))) (cons (+ x d e x) (f (- a 1) b c d e)))))";

#[test]
fn three_levels_in_any_order() {
    for source in [MEMO_POINTS, CLOSURES, PARTLY_STATIC, STATIC_ERRORS] {
        for levels in ["0,1,2", "2,1,0"] {
            descend(source, levels, &[]);
        }
    }
}

#[test]
fn four_and_five_levels() {
    descend(MEMO_POINTS, "1,2,3", &[]);
    descend(FIVE, "3,1,4,0,2", &[]);
}

#[test]
fn a_standalone_extension_starts_a_tower_too() {
    for source in [MEMO_POINTS, PARTLY_STATIC] {
        descend(source, "0,1,2", &["--standalone"]);
    }
}

/// Gives each level its arguments, of 1, 2, 3 and so on. Each output must be in the grammar of what
/// made it, and the last must be the source's.
fn descend(source: &str, times: &str, options: &[&str]) {
    let folder = Folder::new().with("source.scm", source);
    let levels: Vec<usize> = times.split(',').map(|level| level.parse().unwrap()).collect();
    let all = &["1", "2", "3", "4", "5"][..levels.len()];
    let absint = |command: &[&str], level: usize| {
        let given = all.iter().zip(&levels).filter(|&(_, &own)| own == level);
        let words: Vec<_> = command.iter().chain(given.map(|(word, _)| word)).copied().collect();
        folder.absint(&words).answer()
    };
    let cogen = ["cogen", "source.scm", "--bt", times, "-o", "0.scm"];
    folder.absint(&[&cogen, options].concat()).answer();
    let last = *levels.iter().max().unwrap();
    for level in 0..last {
        let [this, next] = [level, level + 1].map(|level| format!("{level}.scm"));
        absint(&["run", &this, "-o", &next], level);
        folder.absint(&["check", &this, &next]).answer();
    }
    let expected = folder.absint(&[&["run", "source.scm"], all].concat()).answer();
    assert_eq!(absint(&["run", &format!("{last}.scm")], last), expected, "{times}: {source}");
    if options.is_empty() {
        let specialized = absint(&["specialize", "source.scm", "--bt", times], 0);
        assert_eq!(specialized, absint(&["run", "0.scm"], 0));
    }
}
