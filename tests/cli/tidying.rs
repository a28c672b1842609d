//! Residual programs as a person would write them.

use insta::assert_snapshot;

use crate::Folder;

/// A definition's words, with the procedure and its parameters numbered.
fn without_names(definition: &str) -> Vec<String> {
    let spaced = definition.replace('(', " ( ").replace(')', " ) ");
    let words: Vec<_> = spaced.split_whitespace().collect();
    let names: Vec<_> = words[3..].iter().take_while(|&&word| word != ")").collect();
    let number = |word| names.iter().position(|&name| name == word);
    words.iter().map(|word| number(word).map_or(word.to_string(), |it| format!("#{it}"))).collect()
}

/// Jones optimality. The goal takes its arguments in a list, so it has the first call inlined.
#[test]
fn the_self_interpreter_gives_its_program_back() {
    let folder = Folder::new().with_folder("tests/interpreters");
    let fib = "(define (fib n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))";
    let ack = "(define (ack m n)
                 (if (= m 0) (+ n 1) (if (= n 0) (ack (- m 1) 1) (ack (- m 1) (ack m (- n 1))))))";
    let onto = "(define (onto x a) (if (null? x) a (onto (cdr x) (cons (car x) a))))";
    let find = "(define (find x l) (if (pair? l) (if (eq? x (car l)) l (find x (cdr l))) 'none))";
    for (before, definition) in
        [("", fib), ("", ack), ("(define (reverse x) (onto x '()))", onto), ("", find)]
    {
        let (file, program) =
            ("tests/interpreters/self-interp.scm", format!("({before} {definition})"));
        let residual = folder.absint(&["specialize", file, "--bt=s,d", &program]).answer();
        let starts: Vec<_> = residual.match_indices("(define").map(|(start, _)| start).collect();
        assert_eq!(starts.len(), 2, "{residual}");
        assert_eq!(without_names(&residual[starts[1]..]), without_names(definition), "{residual}");
    }
}

/// Each source in the file is specialized to 2, and its residual is in its grammar.
#[test]
fn what_nothing_uses_goes_and_effects_stay() {
    let tidied = include_str!("tidying.scm").split("\n\n").skip(1).map(|source| {
        let folder = Folder::new().with("source.scm", source);
        let residual = folder.absint(&["specialize", "source.scm", "--bt=s,d", "2"]).answer();
        folder.absint_reading(&residual, &["check", "source.scm", "--bt=s,d", "-"]).answer();
        format!("{}\n{residual}\n", source.lines().next().unwrap())
    });
    assert_snapshot!(tidied.collect::<String>());
}

#[test]
fn the_grammar_says_nothing_of_a_tidied_program_that_is_used_further() {
    let folder = Folder::new().with(
        "wrapped.scm",
        "(define (main) (car (tidy-residual '() '() '() '((define (f-0 x_0) (let ((y_1 x_0)) y_1))))))",
    );
    let output = folder.absint(&["run", "wrapped.scm"]).answer();
    assert_eq!(output, "(define (f-0 x_0) x_0)\n");
    folder.absint_reading(&output, &["check", "wrapped.scm", "-"]).answer();
}

#[test]
fn claims_about_control_are_as_sharp_as_before_tidying() {
    let folder = Folder::new().with_folder("samples/sources");
    let subject = ["prove", "samples/sources/stack-machine.sim", "--entry=run", "--bt=s,d"];
    folder.absint(&[&subject[..], &["--tail-calls", "--first-order"]].concat()).answer();
}

#[test]
fn an_operand_that_is_bound_before_its_call_is_in_the_grammar() {
    let source = "(define (main s d)
        (let loop ((n s) (unused s)) (if (odd? n) (length unused) (loop (car d) (list (cdr d))))))";
    let folder = Folder::new().with("source.scm", source);
    let residual = folder.absint(&["specialize", "source.scm", "--bt=s,d", "2"]).answer();
    folder.absint_reading(&residual, &["check", "source.scm", "--bt=s,d", "-"]).answer();
}
