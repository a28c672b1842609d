//! Keeps a program's characters from acting on whatever displays them.

use crate::syntax::is_active;

/// Writes as Scheme escapes the characters that XML forbids, that a terminal obeys, or that reverse
/// the text around them.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_active(character) && !matches!(character, '\n' | '\t') {
            shown += &format!("\\x{:x};", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}
