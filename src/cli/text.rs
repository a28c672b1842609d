//! The flag `--text`, and the claims that go with it.

use clap::Args;

use crate::diagnostic::Result;
use crate::text::{Claim, Syntax};

#[derive(Args)]
pub struct Flag {
    /// Take the text that the entry prints, followed by the string that it returns
    #[arg(long = "text", id = "text", conflicts_with = "bt")]
    pub is_set: bool,
}

#[derive(Args)]
#[group(id = "text_claims", multiple = true, requires = "text")]
#[command(next_help_heading = "Claims with --text")]
pub struct Claims {
    /// Claim that no text contains this
    #[arg(long, value_name = "S", group = "claims", allow_hyphen_values = true)]
    never_text: Vec<String>,

    /// Claim that each text as a whole matches this regular expression
    #[arg(long, value_name = "REGEX", group = "claims", allow_hyphen_values = true)]
    matches: Vec<String>,

    /// Claim that brackets balance outside quoted text, in `c`, `json`, `sql` or `html`
    #[arg(long, value_name = "SYNTAX", group = "claims")]
    balanced: Vec<Syntax>,

    /// Claim that input never changes the lexical structure, in one of the same
    #[arg(long, value_name = "SYNTAX", group = "claims")]
    escaped: Vec<Syntax>,
}

impl Claims {
    pub fn all(&self, effort: u64) -> Result<Vec<Claim>> {
        (self.never_text.iter().map(|part| Claim::never(part, effort)))
            .chain(self.matches.iter().map(|pattern| Claim::matches(pattern, effort)))
            .chain(self.balanced.iter().map(|&syntax| Ok(Claim::Balanced(syntax))))
            .chain(self.escaped.iter().map(|&syntax| Ok(Claim::Escaped(syntax))))
            .collect()
    }
}
