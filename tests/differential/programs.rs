//! Random programs, made of the forms of each dialect. `programs.txt` has their grammar.

use crate::judges::{Batch, Judge};
use crate::templates::{Templates, lines};
use crate::{project_file, random, widened};

#[test]
fn random_programs_give_what_their_scheme_gives() {
    let (grammar, random) =
        (lines(&project_file("tests/differential/programs.txt")), &mut random());
    let batch = |judge: Judge| {
        let (letter, header) = match judge {
            Judge::Guile => (
                'g',
                "(use-modules (srfi srfi-1) (srfi srfi-9) (srfi srfi-11) (srfi srfi-34) (ice-9 match))",
            ),
            Judge::Chez => ('c', "(import (chezscheme))"),
            Judge::Racket => ('r', "(require racket)"),
        };
        let own = grammar.iter().filter_map(|line| {
            line.split_once(' ').filter(|(judges, _)| judges.contains(letter)).map(|it| it.1.trim())
        });
        let templates = Templates::new(own);
        let cases = (0..widened(60)).map(|_| templates.fill("$program", random)).collect();
        Batch { judge, header: header.into(), cases }
    };
    let batches: Vec<_> = Judge::installed("programs").into_iter().map(batch).collect();
    Batch::assert_agreed(&batches, "programs");
}
