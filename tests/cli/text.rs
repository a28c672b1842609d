//! `--text`

use crate::Folder;

/// What a user sees on running each line in `samples/text`.
fn transcript(folder: Folder, lines: &[&str]) -> String {
    let folder = folder.with_contents("samples/text", "");
    lines.iter().map(|line| format!("{}\n", folder.line(line))).collect()
}

#[test]
fn grammars_of_the_samples() {
    insta::assert_snapshot!(transcript(
        Folder::new(),
        &[
            "absint c.scm --text --given e=formula.bnf",
            "absint early-exit.scm --text --given steps=steps.bnf",
            "absint json.scm --text --given v=value.bnf",
            "absint json.scm --text",
            "absint table.scm --text --given rows=rows.bnf",
            "absint x86.scm --text",
            "absint x86.scm",
            "absint early-exit.scm --text --given steps=steps.bnf --format dot",
            "absint sample c.scm --text --given e=formula.bnf -n 3",
        ]
    ));
}

/// Each body, with `nest`, which prints nested brackets on a port.
#[test]
fn pieces_keep_their_order() {
    let nest = r#"(define (nest v port)
        (cond ((pair? v) (display "(" port) (nest (car v) port) (display ")" port))
              (else (display "x" port))))"#;
    let bodies = [
        "(with-output-to-string (lambda () (nest v (current-output-port))))",
        "(let-values (((port get) (open-string-output-port))) (nest v port) (get))",
        "(let ((port (open-output-string))) (nest v port) (nest v (current-error-port)) (get-output-string port))",
        r#"(for-each display (list "a" (length v) "b" 1 "c" 2 "d" (length v) "e"))"#,
        r#"(call/cc (lambda (k) (dynamic-wind (lambda () (display "<")) (lambda () (display 1) (if v (k 0)) (display 2)) (lambda () (display ">")))))"#,
        r#"(display "[") (guard (e (#t (display "!"))) (display 1) (if v (raise 0)) (display 2)) "]""#,
    ];
    let grammars = bodies.map(|body| {
        let folder = Folder::new().with("a.scm", format!("{nest} (define (main v) {body})"));
        format!("{body}\n{}\n", folder.line("absint a.scm --text").answer())
    });
    insta::assert_snapshot!(grammars.concat());
}

#[test]
fn claims() {
    insta::assert_snapshot!(transcript(
        Folder::new(),
        &[
            "absint prove c.scm --text --given e=formula.bnf --balanced c --never-text () --never-text=-- --matches int.*;.}",
            "absint prove c.scm --text --given e=formula.bnf --matches [^?]*",
            "absint prove early-exit.scm --text --given steps=steps.bnf --balanced c",
            "absint prove json.scm --text --given v=value.bnf --balanced json --escaped json",
            "absint prove table-leak.scm --text --given rows=rows.bnf --balanced html --never-text <script",
            "absint x86.scm --text | absint prove - --text --never-text %rbx --never-text imulq",
        ]
    ));
}

#[test]
fn a_rejection_says_what_was_expected() {
    let folder = (Folder::new().with("a.s", "entry:\n\tmovq $1, %rax\n\tpushq %rax\n\tret\n"))
        .with("b.s", "entry:\r\n\tmovq $1, %rax\r\n\tret\r\n")
        .with("c.s", b"entry:\n\xe6")
        .with("d.s", "entry:\n\tmovq $1, %rax\n");
    insta::assert_snapshot!(transcript(
        folder,
        &[
            "absint run x86.scm --text '(if arg 1 2)' | absint check x86.scm --text -",
            "absint check x86.scm --text a.s b.s c.s d.s",
            "absint check x86.scm --text a.s --format json",
        ]
    ));
}

#[test]
fn mistakes_are_named() {
    let folder = (Folder::new().with("open.bnf", "<a> ::= (\"x\" <a>"))
        .with("class.bnf", "<a> ::= [z-a]")
        .with("unknown.bnf", "<a> ::= <b>*")
        .with("star.bnf", "<a> ::= [a-z]*")
        .with("data.scm", "(define (main x) (list 'f x))");
    insta::assert_snapshot!(transcript(
        folder,
        &[
            "absint prove c.scm --text --matches (a",
            "absint prove c.scm --text --matches [ab]*a[ab]{40} --max-effort 2000000",
            "absint prove c.scm --text --balanced lisp",
            "absint prove c.scm --text --never-text=",
            "absint prove c.scm --text --never car",
            "absint prove c.scm --balanced c",
            "absint open.bnf --text",
            "absint class.bnf --text",
            "absint unknown.bnf --text",
            "absint formula.bnf --text",
            "absint star.bnf",
            "absint data.scm --text",
        ]
    ));
}

#[test]
fn a_run_writes_just_the_text() {
    let program = r#"(display "loading") (define (main x) (display "\x1b;[1m\r") (write x) (write 0 (current-error-port)) "!")"#;
    let outcome = Folder::new().with("a.scm", program).absint(&["run", "a.scm", "--text", "\"a\""]);
    assert_eq!((&*outcome.out, &*outcome.err), ("\x1b[1m\r\"a\"!", "loading0\n"));
}

#[test]
fn the_page_keeps_text_as_text() {
    let folder = Folder::new().with_contents("samples/text", "");
    let page = folder.line("absint table.scm --text --given rows=rows.bnf --format html").answer();
    assert!(page.contains("&lt;print-cell&gt;") && page.contains("&lt;abbr title="));
    assert!(!page.contains("<abbr"));
}

/// Each generator of one string, with the verdicts that it must get.
#[test]
fn escapers_are_judged() {
    let each = |body: &str| {
        format!("(display \"(\\\"\") (string-for-each (lambda (c) {body}) s) (display \"\\\")\")")
    };
    let cases = [
        ("json", each(r#"(when (memv c '(#\" #\\)) (write-char #\\)) (write-char c)"#), "proved"),
        ("json", each(r#"(when (memv c '(#\")) (write-char #\\)) (write-char c)"#), "refuted"),
        ("json", each(r#"(display (case c ((#\") "\"") ((#\\) "\\\\") (else c)))"#), "refuted"),
        ("c", each(r#"(if (char<=? #\a c #\z) (write-char c) (display "_"))"#), "proved"),
        ("c", each(r"(when (> (char->integer c) 92) (write-char c))"), "proved"),
        ("c", each(r"(when (>= (char->integer c) 92) (write-char c))"), "refuted"),
        ("c", "(write (string-append s))".into(), "proved"),
        ("c", "(display (string-filter char-alphabetic? s))".into(), "proved"),
        ("c", r"(display (string-filter (lambda (c) (char=? c #\;)) s))".into(), "unknown"),
        ("sql", r#"(string-append "select '" s "'")"#.into(), "refuted"),
        (
            "sql",
            r#"(display "'") (string-for-each (lambda (c) (when (char=? c #\') (display c)) (display c)) s) "'""#.into(),
            "proved",
        ),
        ("html", r#"(format "<p>~a</p>" (string-delete #\< s))"#.into(), "proved"),
        ("html", r#"(format "<script>~a</script>" (string-delete #\< s))"#.into(), "refuted"),
    ];
    let wrong = cases.iter().filter_map(|(syntax, body, verdict)| {
        let folder = Folder::new().with("a.scm", format!("(define (main s) {body})"));
        let outcome = folder.absint(&["prove", "a.scm", "--text", "--escaped", syntax]);
        (!outcome.out.starts_with(&format!("escaped {syntax}: {verdict}")))
            .then(|| format!("{body}\n{outcome}"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_directive_that_is_not_supported_may_print_anything() {
    for (template, printed_by_guile) in [("a~v_b", "a  b"), ("a~2%~a", "a\n\n2"), ("~@d", "+2")] {
        let program =
            format!("(use-modules (ice-9 format)) (define (main) (format #f {template:?} 2))");
        let folder = Folder::new().with("a.scm", program).with("out", printed_by_guile);
        assert_eq!(folder.line("absint check a.scm --text out").answer(), "out: member\n");
    }
}

#[test]
fn a_given_string_is_input_too() {
    let folder = (Folder::new()
        .with("a.scm", r#"(define (main s) (string-append "<p>" s "</p>"))"#))
    .with("s.bnf", r#"<s> ::= "a" | "<b>""#);
    assert_eq!(folder.line("absint prove a.scm --text --given s=s.bnf --escaped html").code, 1);
}

#[test]
fn an_unknown_claim_shows_where_precision_is_lost() {
    let program = "(define mode (vector \"debug\"))
(define (main) (vector-set! mode 0 \"release\") (display (vector-ref mode 0)))";
    let claim = ["prove", "a.scm", "--text", "--never-text=debug", "--witness-steps=0"];
    let outcome = Folder::new().with("a.scm", program).absint(&claim);
    assert!(outcome.code == 3 && outcome.out.contains("precision is lost here"), "{outcome}");
}

#[test]
fn a_claim_may_look_like_a_negative_number() {
    let folder = Folder::new().with("a.scm", r#"(define (main) "-1")"#);
    assert_eq!(folder.line("absint prove a.scm --text --never-text -1").code, 1);
    assert_eq!(folder.line("absint prove a.scm --text --matches -1").code, 0);
}

#[test]
fn a_run_for_text_can_evaluate() {
    let folder = Folder::new().with("a.scm", "(define (main e) (display (eval e)))");
    assert_eq!(folder.line("absint run a.scm --text '(+ 1 2)'").answer(), "3");
}
