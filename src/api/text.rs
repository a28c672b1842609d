//! Generators of text, and their grammars.

use std::fmt;
use std::str::FromStr;

use super::datum::checked;
use super::session::{Files, Settings};
use super::{Datum, Diagnostic, Error, Generator};
use crate::report;
use crate::text::{self, Network, Recognizer};

/// A context-free grammar of text. It is parsed from absint's notation, and displays in it.
///
/// ```
/// let sums: absint::TextGrammar = r#"<sum> ::= <integer> | "(" <sum> " + " <sum> ")""#.parse()?;
/// assert!(sums.contains("(1 + (2 + 3))")?);
/// assert!(!sums.contains("(1 + 2")?);
/// # Ok::<(), absint::Error>(())
/// ```
#[derive(Clone)]
pub struct TextGrammar {
    rules: text::Grammar,
    warnings: Vec<Diagnostic>,
    /// For the limit on the work of `contains`, which can be cubic.
    settings: Settings,
}

/// A language whose brackets, quoted text and comments absint knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Syntax {
    /// C, and the languages that quote and comment as it does.
    C,
    /// JSON.
    Json,
    /// SQL.
    Sql,
    /// HTML, whose brackets are `<` and `>`.
    Html,
}

impl Generator {
    /// Calls the entry, and gives what it prints, followed by the string that it returns, if any.
    ///
    /// ```
    /// use absint::{Claim, Program, Syntax, Verdict};
    ///
    /// let generator = Program::new(r#"(define (main s) (string-append "<b>" s "</b>"))"#).load()?;
    /// assert_eq!(generator.text(&["hi".into()])?, "<b>hi</b>");
    /// assert!(generator.text_grammar()?.contains("<b></b>")?);
    /// assert!(matches!(generator.prove(&Claim::Escaped(Syntax::Html))?, Verdict::Refuted { .. }));
    /// # Ok::<(), absint::Error>(())
    /// ```
    pub fn text(&self, arguments: &[Datum]) -> Result<String, Error> {
        self.work(|workspace, generator| workspace.run_for_text(generator, &checked(arguments)?).0)
    }

    /// A grammar that holds every such text.
    pub fn text_grammar(&self) -> Result<TextGrammar, Error> {
        self.work(|workspace, _| {
            let rules = workspace.texts_of(self.subject.clone())?.presented();
            let warnings = Diagnostic::all(&workspace.warnings(), &workspace.sources);
            Ok(TextGrammar { rules, warnings, settings: self.settings.clone() })
        })
    }
}

impl TextGrammar {
    /// Those of loading and analysing the program.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Whether the text, as it stands, is a member.
    pub fn contains(&self, text: &str) -> Result<bool, Error> {
        Ok(self.rejection(text)?.is_none())
    }

    /// The same, but it says where the text goes wrong, unless that is a member.
    pub fn rejection(&self, text: &str) -> Result<Option<Diagnostic>, Error> {
        self.settings.work(&Files::default(), |workspace| {
            let network = Network::new(&self.rules);
            let rejection =
                workspace.text_rejection("<text>", text, &mut Recognizer::new(&network));
            Ok(rejection.map(|own| Diagnostic::note(&own.to_diagnostic(), &workspace.sources)))
        })
    }
}

impl FromStr for TextGrammar {
    type Err = Error;

    fn from_str(notation: &str) -> Result<Self, Error> {
        let settings = Settings::default();
        let rules = settings.work(&Files::default(), |workspace| {
            text::parse(notation, workspace.sources.add("<grammar>", notation))
        })?;
        Ok(Self { rules, warnings: Vec::new(), settings })
    }
}

impl fmt::Display for TextGrammar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", anstream::adapter::strip_str(&report::text_grammar(&self.rules)))
    }
}

impl fmt::Debug for TextGrammar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Syntax {
    pub(super) fn for_driver(self) -> text::Syntax {
        match self {
            Self::C => text::Syntax::C,
            Self::Json => text::Syntax::Json,
            Self::Sql => text::Syntax::Sql,
            Self::Html => text::Syntax::Html,
        }
    }
}
