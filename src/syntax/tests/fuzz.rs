//! The reader on damaged input. `HUNT=FIRST..LAST` picks the seeds.

use fastrand::Rng;

use crate::syntax::{FileId, Mode, pretty, read_all, read_program};
use crate::testing::fuzz::{assert_placed_in, damaged, decoded};
use crate::testing::seeds;

const SAMPLES: &[&str] = &[
    include_str!("../../../samples/power.scm"),
    "#0=(a #1=#(b #0#) . #1#) `(,a ,@[b . c]) #u8(1 255)",
    "#xff #e1.5e2 #i1/4 -.5e-3 +inf.0 123456789012345678901234567890/7",
    r#"#\a #\space #\x3bb "a\x41;\n\\" |a\|b| a|B|c #{d e}# #:key"#,
    "#!/bin/sh\n!#\n#!fold-case (DEFINE #;A #| b #| c |# |# X 'Y) ; z",
    "a\0 \0(\0b\0)\0",
];

#[test]
fn damaged_text_gives_a_placed_error_or_data_that_print_and_read_back() {
    let (mut accepted, mut refused) = (0, 0);
    for seed in seeds(20_000) {
        let random = &mut Rng::with_seed(seed);
        let Some(text) = decoded(damaged(random, SAMPLES, ""), Mode::Data) else { continue };
        match read_program(&text, FileId(0)) {
            Ok((data, _)) => {
                accepted += 1;
                for datum in data {
                    for printed in [datum.to_string(), pretty(&datum, random.usize(..100))] {
                        let reread = read_all(&printed, FileId(0));
                        assert!(reread == Ok(vec![datum.clone()]), "{text:?} gave {printed:?}");
                    }
                }
            }
            Err(error) => {
                refused += 1;
                assert_placed_in(&error, &text);
            }
        }
    }
    println!("{accepted} texts accepted, {refused} refused");
    assert!(5 * accepted.min(refused) > accepted + refused);
}
