//! Cases with recorded answers, so that absint is held to them where no judge is installed.
//!
//! Each file in `cases/` is named after its judge, or `all`. It starts with a header, which a blank line
//! ends. Then each expression is followed by a line `=> ANSWER`.

use std::process::Command;

use crate::judges::{Batch, Judge, answers, tell};
use crate::{files_in, project_file};

#[test]
fn absint_gives_the_recorded_answers() {
    assert_recorded(&Judge::ALL, "absint", Batch::by_absint);
}

#[test]
fn the_judges_give_the_recorded_answers() {
    assert_recorded(&Judge::installed("recorded cases"), "the judge", |batch| {
        tell(&format!("recorded cases: {:?} saw {} cases", batch.judge, batch.cases.len()));
        batch.by_judge()
    });
}

/// Gambit has no dialect here, so it judges only these.
#[test]
fn absint_and_gambit_give_the_recorded_answers() {
    let (header, cases, recorded) = read(&project_file("tests/differential/cases/gambit.txt"));
    let absint = [env!("CARGO_BIN_EXE_absint"), "run", "--entry", "end"];
    assert_eq!(answers(&cases, &header, |form| form, &absint), recorded);
    if Command::new("gsi").arg("-v").output().is_err() {
        return tell("recorded cases: SKIPPED Gambit: no `gsi` command");
    }
    let attempt = |form| format!("(with-exception-catcher list (lambda () (eval '{form})))");
    assert_eq!(answers(&cases, &header, attempt, &["gsi"]), recorded);
}

fn assert_recorded(judges: &[Judge], who: &str, answers: impl Fn(&Batch) -> Vec<String>) {
    let mut faults = Vec::new();
    for path in files_in("tests/differential/cases") {
        let name = path.rsplit('/').next().unwrap();
        for &judge in judges
            .iter()
            .filter(|judge| name.starts_with(judge.dialect()) || name.starts_with("all"))
        {
            let (header, cases, recorded) = read(&project_file(&path));
            let batch = Batch { judge, header, cases };
            faults.extend(batch.differences((name, &recorded), (who, &answers(&batch))));
        }
    }
    assert!(faults.is_empty(), "{} cases differ:\n\n{}", faults.len(), faults.join("\n"));
}

/// The header, the cases and their answers.
fn read(text: &str) -> (String, Vec<String>, Vec<String>) {
    let (header, body) = text.split_once("\n\n").unwrap();
    let (mut cases, mut recorded, mut case) = (Vec::new(), Vec::new(), String::new());
    for line in body.lines() {
        match line.strip_prefix("=>") {
            Some(answer) => {
                cases.push(std::mem::take(&mut case).trim().to_owned());
                recorded.push(answer.trim().to_owned());
            }
            None => case.extend([line, "\n"]),
        }
    }
    (header.to_owned(), cases, recorded)
}
