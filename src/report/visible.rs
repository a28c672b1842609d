//! Keeps a program's characters from acting on whatever displays them.

/// Writes as Scheme escapes the characters that XML forbids, that a terminal obeys, or that reverse
/// the text around them.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let is_active = match character {
            '\n' | '\t' => false,
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => true,
            _ => character.is_control(),
        };
        if is_active {
            shown += &format!("\\x{:x};", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}
