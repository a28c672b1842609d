//! The syntax of `format`'s templates. An error is the rest of a sentence about `format`.

use super::dialect::Dialect;

/// `~`, then `[width][,'padding][@]`, then a letter.
pub struct Directive<'t> {
    pub spelling: &'t str,
    pub letter: char,
    pub width: usize,
    pub padding: Option<char>,
    pub has_at: bool,
}

impl<'t> Directive<'t> {
    /// The directive at the start of the text, which is after a `~`.
    pub fn read(text: &'t str) -> Result<Self, &'static str> {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &text[..text.len() - rest.len()];
        let width = if digits.is_empty() { 0 } else { digits.parse().unwrap_or(usize::MAX) };
        let mut rest = rest.chars();
        let padding = rest.as_str().starts_with(",'").then(|| rest.nth(2)).flatten();
        let has_at = rest.as_str().starts_with('@') && rest.next().is_some();
        let letter = rest.next().ok_or("got a template that ends in `~`")?;
        let spelling = &text[..text.len() - rest.as_str().len()];
        Ok(Self { spelling, letter: letter.to_ascii_lowercase(), width, padding, has_at })
    }

    /// Whether absint knows what it prints. Another is an error in a run, and may print any text
    /// for all that the analysis knows.
    pub fn is_supported(&self, dialect: Dialect) -> bool {
        let is_racket = dialect == Dialect::Racket;
        let is_bare = self.spelling.len() == self.letter.len_utf8();
        match self.letter {
            _ if is_racket && !is_bare => false,
            'a' | 's' => self.padding.is_none(),
            'd' | 'b' | 'o' | 'x' => !self.has_at,
            'c' | '~' | '%' | 'n' | '\n' => is_bare,
            'v' | 'e' => is_racket,
            '^' | '{' => is_bare && !is_racket,
            _ => false,
        }
    }
}

/// What comes before the `~}` that closes a `~{`, and what comes after it.
pub fn split_at_close(template: &str) -> Result<(&str, &str), &'static str> {
    let (mut depth, mut rest) = (1usize, template);
    while let Some((_, after)) = rest.split_once('~') {
        let directive = Directive::read(after)?;
        rest = &after[directive.spelling.len()..];
        depth = depth + usize::from(directive.letter == '{') - usize::from(directive.letter == '}');
        if depth == 0 {
            return Ok((&template[..template.len() - after.len() - 1], rest));
        }
    }
    Err("got a `~{` with no `~}`")
}
