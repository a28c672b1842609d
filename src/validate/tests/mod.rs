//! No residual that behaves differently is validated, and right ones are.

mod hunt;

use super::{Equivalence, Party, prove};
use crate::cogen::tests::expand_with;
use crate::diagnostic::Result;
use crate::expand;
use crate::syntax::Datum;
use crate::testing::read;

fn validate(
    source: &[Datum],
    residual: &[Datum],
    arguments: &[Option<Datum>],
) -> Result<Equivalence> {
    let source = expand_with(expand::expand, source.to_vec(), "main")?;
    let residual = expand_with(expand::expand, residual.to_vec(), "main-0")?;
    let parties = [&source, &residual].map(|(program, entry)| Party { program, entry: *entry });
    prove(parties, arguments, Some(200_000), 8)
}

/// Holds each case of a file to the verdict. `cases.scm` describes the form of a case.
#[test]
fn the_cases_have_their_verdicts() {
    let mut faults = Vec::new();
    for case in read(include_str!("cases.scm")) {
        let [title, source, residuals @ ..] = case.children() else { panic!("{case}") };
        let program = |parts: &Datum, entry: &str| {
            let (body, forms) = parts.children()[1..].split_last().unwrap();
            [forms, &read(&format!("(define ({entry} x y) {body})"))].concat()
        };
        let source = program(source, "main");
        for residual in residuals {
            let forms = program(residual, "main-0");
            expand_with(expand::expand, forms.clone(), "main-0").unwrap();
            let verdict = validate(&source, &forms, &[None, None]);
            if verdict.is_ok() != (residual.children()[0].to_string() == "right") {
                faults.push(format!("{title}: {residual}: {verdict:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
