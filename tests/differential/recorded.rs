//! Cases with recorded answers, so that absint is held to them where no judge is installed.
//!
//! Each file in `cases/` is named after its judge. It starts with a header, which a blank line
//! ends. Then each expression is followed by a line `=> ANSWER`.

use crate::judges::{Batch, Judge, tell};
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

fn assert_recorded(judges: &[Judge], who: &str, answers: impl Fn(&Batch) -> Vec<String>) {
    let mut faults = Vec::new();
    for path in files_in("tests/differential/cases") {
        let name = path.rsplit('/').next().unwrap();
        for &judge in judges.iter().filter(|judge| name.starts_with(judge.dialect())) {
            let (batch, recorded) = read(judge, &project_file(&path));
            faults.extend(batch.differences((name, &recorded), (who, &answers(&batch))));
        }
    }
    assert!(faults.is_empty(), "{} cases differ:\n\n{}", faults.len(), faults.join("\n"));
}

fn read(judge: Judge, text: &str) -> (Batch, Vec<String>) {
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
    (Batch { judge, header: header.to_owned(), cases }, recorded)
}
