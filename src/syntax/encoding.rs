//! Bytes to text, however an editor saved them.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{FileId, Lexer, Mode, Sources, Span};
use crate::diagnostic::{Diagnostic, Result};

const SAVE_AS_UTF_8: &str = "save the file as UTF-8";

impl Sources {
    /// Adds a file in UTF-8, UTF-16 or Windows-1252 (which includes Latin-1), with any line ends.
    pub fn decode(&mut self, name: &str, bytes: Vec<u8>, mode: Mode) -> Result<FileId> {
        let refusal = |cause| Diagnostic::error(Span::NONE, format!("`{name}` {cause}"));
        if bytes.starts_with(b"\xff\xfe\0\0") || bytes.starts_with(b"\0\0\xfe\xff") {
            return Err(refusal("is in UTF-32, which is not supported").help(SAVE_AS_UTF_8));
        }
        let bytes = match utf_16(&bytes) {
            None => bytes,
            Some(encoding) => match encoding.decode_with_bom_removal(&bytes) {
                (text, false) => text.into_owned().into_bytes(),
                _ => return Err(refusal("starts as UTF-16, but is damaged").help(SAVE_AS_UTF_8)),
            },
        };
        let bytes = without_marks(bytes);
        if bytes.contains(&0) {
            let before = bytes.iter().take_while(|&&byte| byte != 0);
            let line = 1 + before.filter(|&&byte| byte == b'\n').count();
            return Err(refusal("is not a text file").note(format!("line {line} holds a NUL byte")));
        }
        let (text, doubts) = match String::from_utf8(bytes) {
            Ok(text) => (text, Vec::new()),
            Err(error) => legacy_text(error.as_bytes()),
        };
        if u32::try_from(text.len()).is_err() {
            return Err(refusal("holds 4 GiB of text or more, which is not supported"));
        }
        let doubt = first_outside_comments(&text, &doubts, mode);
        let file = self.add(name, text);
        let Some(doubt) = doubt else { return Ok(file) };
        let span = Span::new(file, doubt.start, doubt.end);
        Err(Diagnostic::error(span, "cannot tell which encoding these characters are in")
            .note("they are not UTF-8, and the file does not look like Latin-1 or Windows-1252")
            .help(SAVE_AS_UTF_8))
    }
}

/// UTF-16 shows by its mark or, as code is mostly ASCII, by a zero in most of its high bytes.
fn utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return (encoding == UTF_16LE || encoding == UTF_16BE).then_some(encoding);
    }
    let units = bytes[..bytes.len().min(4096)].chunks_exact(2);
    let is_ascii = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    [(UTF_16LE, 0), (UTF_16BE, 1)].into_iter().find_map(|(encoding, low)| {
        let plain = units.clone().filter(|unit| is_ascii(unit[low]) && unit[1 - low] == 0);
        (plain.count() * 3 > units.len()).then_some(encoding)
    })
}

/// Drops the byte-order mark and any padding at the end, and ends each line with a line feed.
fn without_marks(mut bytes: Vec<u8>) -> Vec<u8> {
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes.drain(..3);
    }
    if let Some(last) = bytes.iter().rposition(|&byte| byte != 0) {
        bytes.truncate(last + 1);
    }
    if bytes.contains(&b'\r') {
        let mut previous = 0;
        bytes.retain_mut(|byte| {
            let is_second_half = (previous, *byte) == (b'\r', b'\n');
            previous = *byte;
            *byte = if previous == b'\r' { b'\n' } else { previous };
            !is_second_half
        });
    }
    bytes
}

/// Reads what is not UTF-8 as Windows-1252, and says where that is only a guess: beside real
/// UTF-8, or in a run longer than the accents of a Western language make.
fn legacy_text(bytes: &[u8]) -> (String, Vec<Range<usize>>) {
    let is_mixed = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    let (mut text, mut runs) = (String::new(), Vec::<Range<usize>>::new());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        let start = text.len();
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
        match runs.last_mut() {
            Some(run) if run.end == start => run.end = text.len(),
            _ if start < text.len() => runs.push(start..text.len()),
            _ => {}
        }
    }
    runs.retain(|run| is_mixed || text[run.clone()].chars().count() > 3);
    (text, runs)
}

/// The first of these ordered ranges that a token overlaps. A wrong guess elsewhere is harmless.
fn first_outside_comments(text: &str, ranges: &[Range<usize>], mode: Mode) -> Option<Range<usize>> {
    let mut ranges = ranges.iter().peekable();
    ranges.peek()?;
    for (start, _, end) in Lexer::new(text, FileId::NONE, mode).map_while(Result::ok) {
        while ranges.next_if(|range| range.end <= start).is_some() {}
        if ranges.peek()?.start < end {
            return ranges.next().cloned();
        }
    }
    None
}
