//! Small sources that are easy to get wrong, each tried with none, one and both arguments dynamic.

use super::sources::PRELUDE;
use super::{Verdict, trial};
use crate::cogen::division::FORCED;

#[test]
fn hard_cases_agree_with_their_residuals() {
    try_cases(&[[false, false], [false, true], [true, true]]);
}

#[test]
fn hard_cases_agree_when_every_shape_comes_back() {
    FORCED.set(Some(super::hunt::every_remedy));
    try_cases(&[[false, true]]);
}

#[test]
fn hard_cases_agree_when_values_are_mixed() {
    FORCED.set(Some(super::hunt::mixed_values));
    try_cases(&[[false, true]]);
}

fn try_cases(patterns: &[[bool; 2]]) {
    let mut wrong = 0;
    for case in include_str!("cases.scm").split("\n\n").skip(1) {
        let text = format!("{PRELUDE}{case}");
        for &is_dynamic in patterns {
            let calls = ["2 0", "2 1", "2 3"];
            let verdict = trial(&text, &is_dynamic, &calls[..if is_dynamic[1] { 3 } else { 1 }]);
            let may_not_end = matches!(verdict, Verdict::Endless) && FORCED.get().is_some();
            if !matches!(verdict, Verdict::Agrees(_)) && !may_not_end {
                println!("{case}\nwith {is_dynamic:?} dynamic: {verdict:?}\n");
                wrong += 1;
                break;
            }
        }
    }
    assert_eq!(wrong, 0);
}
