//! Bytes to text, however an editor saved them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{FileId, Lexer, Mode, Sources, Span};
use crate::diagnostic::{Diagnostic, Result};

const SAVE_AS_UTF_8: &str = "save the file as UTF-8";

impl Sources {
    /// Adds a file in UTF-8, UTF-16 or Windows-1252 (which includes Latin-1), with any line ends.
    pub fn decode(&mut self, name: &str, bytes: Vec<u8>, mode: Mode) -> Result<FileId> {
        let refusal = |cause| Diagnostic::error(Span::NONE, format!("`{name}` {cause}"));
        let encoding = match bytes[..] {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
                return Err(refusal("is in UTF-32, which is not supported").help(SAVE_AS_UTF_8));
            }
            // With no byte-order mark, UTF-16 shows in the first character, which is ASCII.
            [b'\t'..=b'~', 0, ..] => UTF_16LE,
            [0, b'\t'..=b'~', ..] => UTF_16BE,
            _ if bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii()) => WINDOWS_1252,
            _ => UTF_8,
        };
        // A byte-order mark overrules `encoding`.
        let (text, encoding, is_damaged) = encoding.decode(&bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if let Some((before, _)) = text.split_once('\0') {
            let line = before.split('\n').count();
            return Err(refusal("is not a text file").note(format!("line {line} holds a NUL byte")));
        }
        if u32::try_from(text.len()).is_err() {
            return Err(refusal("holds 4 GiB of text or more, which is not supported"));
        }
        let is_guess = is_damaged || encoding == WINDOWS_1252 && !text.is_ascii();
        let doubt = is_guess.then(|| first_misread_token(&text, encoding, mode)).flatten();
        let file = self.add(name, text);
        let Some((start, end)) = doubt else { return Ok(file) };
        let message = "cannot tell which encoding these characters are in";
        Err(Diagnostic::error(Span::new(file, start, end), message)
            .note("they are not UTF-8, and the file does not look like Latin-1 or Windows-1252")
            .help(SAVE_AS_UTF_8))
    }
}

/// Where a token holds bytes that could not be decoded, or more accented letters in a row than a
/// Western language has. Comments are not tokens, since a wrong guess there is harmless.
fn first_misread_token(
    text: &str,
    encoding: &'static Encoding,
    mode: Mode,
) -> Option<(usize, usize)> {
    let is_misread = |token: &str| match encoding == WINDOWS_1252 {
        true => token.split(|c: char| c.is_ascii()).any(|run| run.chars().count() > 3),
        false => token.contains(char::REPLACEMENT_CHARACTER),
    };
    let tokens = Lexer::new(text, FileId::NONE, mode).map_while(Result::ok);
    tokens.map(|(start, _, end)| (start, end)).find(|&(start, end)| is_misread(&text[start..end]))
}
