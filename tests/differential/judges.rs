//! Evaluates a batch of expressions in a real Scheme, or in absint as that Scheme's dialect.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};

use tempfile::TempDir;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Judge {
    Guile,
    Chez,
    Racket,
}

/// The answer to a case that fails in any way. Other answers are its values, as `show.scm`
/// writes them.
pub const ERROR: &str = "error";

/// Expressions that are evaluated one after another in a single process. A whole program is
/// `(let () definition ... call)`. Each must end.
pub struct Batch {
    pub judge: Judge,
    /// Forms that come before the cases, such as imports.
    pub header: String,
    pub cases: Vec<String>,
}

impl Judge {
    pub const ALL: [Self; 3] = [Self::Guile, Self::Chez, Self::Racket];

    /// The judges that are installed. Says of each other that `test` skips it.
    pub fn installed(test: &str) -> Vec<Self> {
        let is_installed = |judge: &Self| {
            let found = Command::new(judge.command()[0]).arg("--version").output().is_ok();
            if !found {
                tell(&format!("{test}: SKIPPED {judge:?}: no `{}` command", judge.command()[0]));
            }
            found
        };
        Self::ALL.into_iter().filter(is_installed).collect()
    }

    /// The name that `--dialect` takes.
    pub fn dialect(self) -> &'static str {
        match self {
            Self::Guile => "guile",
            Self::Chez => "chez",
            Self::Racket => "racket",
        }
    }

    fn command(self) -> &'static [&'static str] {
        match self {
            Self::Guile => &["guile", "--no-auto-compile", "-s"],
            Self::Chez => &["petite", "--script"],
            Self::Racket => &["racket", "-l", "racket", "-f"],
        }
    }

    /// What `show.scm` needs that differs between Schemes.
    fn bytevectors(self) -> &'static str {
        match self {
            Self::Guile => {
                "(use-modules ((rnrs bytevectors) #:select (bytevector? bytevector->u8-list)))
                 (define (bytes-of x) (and (bytevector? x) (bytevector->u8-list x)))"
            }
            Self::Chez => "(define (bytes-of x) (and (bytevector? x) (bytevector->u8-list x)))",
            Self::Racket => "(define (bytes-of x) (and (bytes? x) (bytes->list x)))",
        }
    }

    /// A procedure that evaluates a case, so that not even a syntax error ends the batch.
    fn attempt(self) -> &'static str {
        match self {
            Self::Guile => {
                "(define (attempt form)
                   (catch #t (lambda () (primitive-eval form) (force-output)) (lambda _ #f)))"
            }
            Self::Chez => "(define (attempt form) (guard (_ (#t #f)) (eval form)))",
            Self::Racket => {
                "(define (attempt form) (with-handlers ((void void)) (eval form) (flush-output)))"
            }
        }
    }
}

impl Batch {
    /// The real Scheme's answer to each case.
    pub fn by_judge(&self) -> Vec<String> {
        let command = self.judge.command();
        self.answers(self.judge.attempt(), |form| format!("(attempt '{form})"), command)
    }

    /// The answer of `absint run` to each case.
    pub fn by_absint(&self) -> Vec<String> {
        let absint = env!("CARGO_BIN_EXE_absint");
        let command = [absint, "run", "--entry", "end", "--dialect", self.judge.dialect()];
        self.answers("(define (end) #t)", |form| form, &command)
    }

    /// Fails with each case that absint and the judge answer differently, and says how many the
    /// judge saw.
    pub fn assert_agreed(batches: &[Self], test: &str) {
        let mut faults = Vec::new();
        for batch in batches {
            let (theirs, ours) = std::thread::scope(|scope| {
                let theirs = scope.spawn(|| batch.by_judge());
                let ours = batch.by_absint();
                (theirs.join().unwrap(), ours)
            });
            let failures = theirs.iter().filter(|answer| *answer == ERROR).count();
            let (judge, count) = (batch.judge, theirs.len());
            tell(&format!("{test}: {judge:?} saw {count} cases, of which {failures} fail there"));
            faults.extend(batch.differences((batch.judge.dialect(), &theirs), ("absint", &ours)));
        }
        assert!(faults.is_empty(), "{} cases differ:\n\n{}", faults.len(), faults.join("\n"));
    }

    /// A description of each case on which two named lists of answers differ.
    pub fn differences(&self, first: (&str, &[String]), second: (&str, &[String])) -> Vec<String> {
        let rows = self.cases.iter().zip(first.1.iter().zip(second.1));
        rows.filter(|(_, (a, b))| rounded(a) != rounded(b))
            .map(|(case, (a, b))| format!("{case}\n  {}: {a}\n  {}: {b}", first.0, second.0))
            .collect()
    }

    fn answers(&self, setup: &str, wrap: fn(String) -> String, command: &[&str]) -> Vec<String> {
        let setup = format!("{}\n{}\n{setup}", self.judge.bytevectors(), self.header);
        answers(&self.cases, &setup, wrap, command)
    }
}

/// A case that ends the process has failed, and another process takes up the rest.
pub fn answers(
    cases: &[String],
    setup: &str,
    wrap: fn(String) -> String,
    command: &[&str],
) -> Vec<String> {
    let folder = TempDir::new().unwrap();
    let (mut answers, mut first) = (vec![ERROR.to_owned(); cases.len()], 0);
    while first < answers.len() {
        let mut text = format!("{setup}\n{}\n", include_str!("show.scm"));
        for (index, case) in cases.iter().enumerate().skip(first) {
            let form = wrap(format!("(answer (lambda ()\n{case}\n))"));
            writeln!(text, "(begin-case {index}) {form}").unwrap();
        }
        std::fs::write(folder.path().join("batch.scm"), text).unwrap();
        let mut process = Command::new(command[0]);
        process.args(&command[1..]).arg("batch.scm").current_dir(&folder).stdin(Stdio::null());
        // Racket interprets a form that is larger than this, which is quicker than compiling.
        process.env("LC_ALL", "C.UTF-8").env("PLT_CS_COMPILE_LIMIT", "1");
        let output = process.output().unwrap();
        let printed =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let mut current = None;
        for line in printed.lines() {
            if let Some(index) = line.strip_prefix(";case ") {
                current = Some(index.parse::<usize>().unwrap());
            } else if let (Some(index), Some(answer)) = (current, line.strip_prefix(";is ")) {
                answers[index] = answer.trim().to_owned();
            }
        }
        first = current.unwrap_or_else(|| panic!("{command:?} ran no case:\n{printed}")) + 1;
    }
    answers
}

/// The words of an answer, with each float cut to twelve digits: Schemes spell floats
/// differently, and their mathematical functions differ in the last bit.
fn rounded(answer: &str) -> Vec<String> {
    let word = |word: &str| match word.trim_end_matches([' ', ')', '(']).parse::<f64>() {
        Ok(float) if word.contains(['.', 'e']) => {
            format!("{float:.11e}{}", word.trim_start_matches(|c| !" ()".contains(c)))
        }
        _ => word.to_owned(),
    };
    answer.split_inclusive([' ', ')', '(']).map(word).collect()
}

/// Prints a line that the test runner does not hide.
pub fn tell(line: &str) {
    std::io::stderr().write_all(format!("{line}\n").as_bytes()).unwrap();
}
