//! Input that is nearly right: damaged samples, and strings of tokens.

use fastrand::Rng;

use super::pick;
use crate::diagnostic::Diagnostic;
use crate::syntax::{Mode, Sources};

/// Pieces of both notations, and of what surrounds them in files. `#!eof` is left out: it reads
/// as a value with no written form.
const TOKENS: &str = "( ( ) ) [ ] #( #u8( . ... ' ` , ,@ #; #| |# ; \" \\ | || #{ }# # #\\ #\\x \\x \
    #t #f #0= #0# #1= #1# #! #!fold-case #: #e #i #x #b 0 1 255 1e3 99999999999999999999 e / \
    + - +inf.0 -nan.0 i d800 110000 x a A λ İ \u{feff} \u{a0} \u{2028} \0 \r \t \n \n quote define \
    <a> <b> < > ::= C ID- ID-x <none> <any>";

/// A sample with a few random edits, or one time in four only tokens after the `start`.
pub fn damaged(random: &mut Rng, samples: &[&str], start: &str) -> Vec<u8> {
    let is_sample = random.u8(..4) > 0;
    let mut bytes = Vec::from(if is_sample { pick(random, samples) } else { start });
    let tokens: Vec<_> = TOKENS.split(' ').collect();
    for _ in 0..random.usize(1..if is_sample { 4 } else { 10 }) {
        let at = if is_sample { random.usize(..=bytes.len()) } else { bytes.len() };
        let end = bytes.len().min(at + random.usize(1..12));
        let (end, new) = match random.u8(..12) {
            0 => (at, vec![random.u8(..)]),
            1 | 2 => (end, Vec::new()),
            3 | 4 => (at, bytes[at..end].to_vec()),
            5..8 => (at, pick(random, &tokens).into()),
            _ => (at, format!(" {} ", pick(random, &tokens)).into()),
        };
        bytes.splice(at..end, new);
    }
    bytes
}

/// The text of a file with these bytes, unless it is refused.
pub fn decoded(bytes: Vec<u8>, mode: Mode) -> Option<String> {
    let mut sources = Sources::default();
    let file = sources.decode("f", bytes, mode).ok()?;
    Some(sources.get(file).unwrap().text.to_string())
}

pub fn assert_placed_in(error: &Diagnostic, text: &str) {
    for (span, _) in &error.labels {
        assert!(text.get(span.start as usize..span.end as usize).is_some(), "{error} in {text:?}");
    }
}
