//! Generators of any size, each hard for an analysis in its own way.

/// A name, the smaller of the two sizes that are compared, and the program of a size.
pub type Family = (&'static str, usize, fn(usize) -> String);

pub const FAMILIES: [Family; 9] = [
    ("chain", 1000, chain),
    ("ring", 1000, ring),
    ("dispatch", 200, dispatch),
    ("diamond", 200, diamond),
    ("cps", 50, cps),
    ("closures", 20, closures),
    ("environments", 100, environments),
    ("compiler", 100, compiler),
    ("pattern", 200, pattern),
];

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// Each procedure wraps the output of the next.
fn chain(n: usize) -> String {
    let links = each(n, |i| format!("(define (p{i} x) `(node-{i} ,(p{} x)))\n", i + 1));
    format!("(define (main x) (p0 x))\n{links}(define (p{n} x) (if (number? x) x 'z))")
}

/// One cycle of mutual recursion.
fn ring(n: usize) -> String {
    let link = |i| {
        format!(
            "(define (p{i} l) (if (pair? l) `(node-{i} ,(p{} (cdr l))) 'end-{i}))\n",
            (i + 1) % n
        )
    };
    format!("(define (main l) (p0 l))\n{}", each(n, link))
}

/// One recursive compiler with many cases.
fn dispatch(n: usize) -> String {
    let cases = each(n, |i| {
        format!("((eq? (car e) 'op-{i}) `(prim-{i} ,(main (cadr e)) ,(main (caddr e))))\n")
    });
    format!(
        "(define (main e) (cond ((number? e) `(const ,e)) ((symbol? e) `(ref ,e))\n{cases}(else (error \"unknown\" e))))"
    )
}

/// Each procedure calls the next twice, so there are exponentially many chains of calls.
fn diamond(n: usize) -> String {
    let levels = each(n, |i| format!("(define (p{i} x) `(fork-{i} ,(p{0} x) ,(p{0} x)))\n", i + 1));
    format!("(define (main x) (p0 x))\n{levels}(define (p{n} x) (if (number? x) x 'z))")
}

/// A compiler in continuation-passing style, with two continuations for each case.
fn cps(n: usize) -> String {
    let case = |i| {
        format!(
            "((eq? (car e) 'op-{i}) (walk (cadr e) (lambda (a) (walk (caddr e) (lambda (b)
               (let ((t (gensym 't))) `(let ((,t (prim-{i} ,a ,b))) ,(k t))))))))\n"
        )
    };
    format!(
        "(define (main e) (walk e (lambda (v) `(return ,v))))
         (define (walk e k) (cond ((or (number? e) (symbol? e)) (k e))\n{}(else (error \"unknown\" e))))",
        each(n, case)
    )
}

/// One lambda with exponentially many environments: Van Horn and Mairson's worst case for k-CFA.
fn closures(n: usize) -> String {
    let binders = each(n, |i| {
        format!("((lambda (f) (if (memv {i} input) (f 'one) (f 'zero))) (lambda (x{i})\n")
    });
    let (names, closers) = (each(n, |i| format!(" x{i}")), "))".repeat(n));
    format!(
        "(define (main input) ({binders}(lambda (z) (z{names})){closers} (lambda bits `(tuple ,@bits))))"
    )
}

/// Mutually recursive procedures that all extend and search one environment.
fn environments(n: usize) -> String {
    let pass = |i| {
        let (body, next) = ((7 * i + 3) % n, (i + 1) % n);
        format!(
            "(define (p{i} e env)
               (cond ((symbol? e) (if (memq e env) 'local 'global))
                     ((eq? (car e) 'let) `(let-{i} ,(p{body} (caddr e) (cons (cadr e) env))))
                     (else `(op-{i} ,(p{next} (cadr e) env)))))\n"
        )
    };
    format!("(define (main e) (p0 e '()))\n{}", each(n, pass))
}

/// Procedures in the style of a real pass: `match`, an environment, fresh names and `map`.
fn compiler(n: usize) -> String {
    let pass = |i| {
        let [a, b, c] = [(1, 1), (7, 3), (11, 5)].map(|(k, j)| (k * i + j) % n);
        format!(
            "(define (p{i} e env)
               (match e
                 ((? symbol?) (if (memq e env) `(local-{i} ,e) `(global ,e)))
                 (('op-{i} x y) `(prim-{i} ,(p{a} x env) ,(p{b} y env)))
                 (('let (? symbol? v) x y)
                  (let ((t (gensym 't))) `(let ((,t ,(p{c} x env))) ,(p{a} y (cons v env)))))
                 (('call f . xs) `(call ,(p{b} f env) ,@(map (lambda (x) (p{c} x env)) xs)))))\n"
        )
    };
    format!("(define (main e) (p0 e '()))\n{}", each(n, pass))
}

/// One long pattern.
fn pattern(n: usize) -> String {
    format!("(define (main e) (match e (({}) e) (_ 'no)))", each(n, |i| format!(" 's{i}")))
}

/// A balanced expression with this many atoms, or one fewer.
pub fn expression(atoms: usize) -> String {
    match atoms {
        0..3 => ["x", "42"][atoms % 2].into(),
        _ => format!("(+ {} {})", expression((atoms - 1) / 2), expression(atoms / 2)),
    }
}
