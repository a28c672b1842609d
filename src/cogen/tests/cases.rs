//! Small sources that are easy to get wrong, each tried with none, one and both arguments dynamic.

use super::sources::PRELUDE;
use super::{Verdict, trial};

#[test]
fn hard_cases_agree_with_their_residuals() {
    let mut wrong = 0;
    for case in include_str!("cases.scm").split("\n\n").skip(1) {
        let text = format!("{PRELUDE}{case}");
        for is_dynamic in [[false, false], [false, true], [true, true]] {
            let calls = ["2 0", "2 1", "2 3"];
            let verdict = trial(&text, &is_dynamic, &calls[..if is_dynamic[1] { 3 } else { 1 }]);
            if !matches!(verdict, Verdict::Agrees(_)) {
                println!("{case}\nwith {is_dynamic:?} dynamic: {verdict:?}\n");
                wrong += 1;
                break;
            }
        }
    }
    assert_eq!(wrong, 0);
}
