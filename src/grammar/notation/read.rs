//! Text to a grammar. The parser keeps its own stack, so patterns may be nested to any depth.

use indexmap::IndexMap;
use lalrpop_util::{ParseError, lalrpop_mod};
use rustc_hash::FxBuildHasher;

use super::marks::{self, Mark};
use super::{
    Choice, Item, Lowered, Notation, Pattern, PatternId, Production, ProductionId, Sequence,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::grammar::Grammar;
use crate::grammar::simplify::trim;
use crate::syntax::{Atom, FileId, Lexer, Mode, Span, Symbol, Token, clipped};

lalrpop_mod!(parser, "/notation.rs");

/// The grammar that a `.bnf` file holds. Its named rules have [`Role::Given`] hints, and an
/// alternative's place is where it is written.
///
/// [`Role::Given`]: crate::grammar::Role::Given
pub fn parse(text: &str, file: FileId) -> Result<Grammar> {
    let mut reader = Reader { file, notation: Notation::default(), names: IndexMap::default() };
    let mut context = Context::default();
    let words = Lexer::new(text, file, Mode::Notation).map(|token| {
        let (start, token, end) = token?;
        let span = Span::new(file, start, end);
        let word = word(token, span)?;
        context.note(&word, span);
        Ok((start, word, end))
    });
    let parsed = parser::ProductionsParser::new().parse(&mut reader, words);
    parsed.map_err(|error| match error {
        ParseError::User { error } => error,
        ParseError::UnrecognizedEof { location, .. } | ParseError::InvalidToken { location } => {
            context.unfinished(Span::new(file, location, location))
        }
        ParseError::UnrecognizedToken { token: (start, word, end), .. }
        | ParseError::ExtraToken { token: (start, word, end) } => {
            context.unexpected(&word, &text[start..end], Span::new(file, start, end))
        }
    })?;
    Ok(trim(&Lowered::new(&reader.finish()?).grammar))
}

/// A token of the notation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Word {
    Open,
    OpenVector,
    OpenBytes,
    OpenRecord,
    Close,
    Dot,
    Bar,
    Defines,
    Repeat,
    Prefix(Symbol),
    Name(Symbol),
    Leaf(Pattern),
}

fn word(token: Token, span: Span) -> Result<Word> {
    Ok(match token {
        Token::Open => Word::Open,
        Token::OpenVector => Word::OpenVector,
        Token::OpenBytes => Word::OpenBytes,
        Token::OpenRecord => Word::OpenRecord,
        Token::Close => Word::Close,
        Token::Dot => Word::Dot,
        Token::Bar => Word::Bar,
        Token::Prefix(head) => Word::Prefix(head),
        Token::Word(word) => match marks::mark(word) {
            Some(Mark::Defines) => Word::Defines,
            Some(Mark::Repeat) => Word::Repeat,
            Some(Mark::Constant) => Word::Leaf(Pattern::Constant),
            Some(Mark::Stem(stem)) if !marks::is_writable_stem(Symbol::new(stem)) => {
                return Err(Diagnostic::error(span, "this stem has a character that needs bars")
                    .help("`<generated>` matches such names"));
            }
            Some(Mark::Stem(stem)) => Word::Leaf(Pattern::Stem(Symbol::new(stem))),
            Some(Mark::Name(name)) => Word::Name(Symbol::new(name)),
            None => Word::Leaf(Pattern::Atom(Atom::Symbol(word))),
        },
        Token::Atom(Atom::Opaque(_) | Atom::Procedure(_)) => {
            return Err(Diagnostic::error(span, "this value has no written form")
                .help("`<opaque>` matches all such values"));
        }
        Token::Atom(atom) => Word::Leaf(Pattern::Atom(atom)),
        Token::Comment => {
            return Err(Diagnostic::error(span, "a grammar cannot have `#;` comments")
                .help("comment with `;` or `#| |#`"));
        }
        Token::Label(_) | Token::Reference(_) => {
            return Err(Diagnostic::error(span, "a grammar cannot have datum labels")
                .help("give the part a rule of its own, and refer to that"));
        }
    })
}

/// The notation so far. The parser's actions build it.
pub struct Reader {
    file: FileId,
    notation: Notation,
    /// In the order of the productions.
    names: IndexMap<Symbol, Mentions, FxBuildHasher>,
}

struct Mentions {
    first: Span,
    definition: Option<Span>,
}

impl Reader {
    pub fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.file, start, end)
    }

    pub fn add(&mut self, pattern: Pattern) -> PatternId {
        self.notation.add(pattern)
    }

    fn production(&mut self, name: Symbol, span: Span) -> ProductionId {
        let entry = self.names.entry(name);
        let index = entry.index();
        entry.or_insert_with(|| {
            self.notation.productions.push(Production { name, choices: Vec::new() });
            Mentions { first: span, definition: None }
        });
        index.into()
    }

    pub fn define(&mut self, name: Symbol, span: Span) -> Result<ProductionId> {
        if marks::is_predefined(name.as_str()) {
            return Err(Diagnostic::error(span, format!("`<{name}>` is predefined"))
                .help("give this rule another name"));
        }
        let production = self.production(name, span);
        match self.names[production.index()].definition.replace(span) {
            None => Ok(production),
            Some(first) => Err(Diagnostic::error(span, format!("`<{name}>` is defined twice"))
                .label(first, "first defined here")
                .help("join the alternatives with `|` in one rule")),
        }
    }

    pub fn fill(&mut self, production: ProductionId, choices: Vec<Choice>) {
        self.notation.productions[production.index()].choices = choices;
    }

    pub fn choice(&self, pattern: PatternId, span: Span) -> Choice {
        Choice { pattern, places: span.is_known().then_some(span).into_iter().collect() }
    }

    pub fn mention(&mut self, name: Symbol, span: Span) -> PatternId {
        let pattern = marks::predefined(name.as_str())
            .unwrap_or_else(|| Pattern::Production(self.production(name, span)));
        self.add(pattern)
    }

    /// `'pattern` and its kin.
    pub fn abbreviation(&mut self, head: Symbol, pattern: PatternId) -> PatternId {
        let head = self.add(Pattern::Atom(Atom::Symbol(head)));
        let items = [head, pattern].map(|pattern| Item { pattern, is_repeated: false }).into();
        self.add(Pattern::List(Sequence { items, tail: None }))
    }

    pub fn list(&mut self, sequence: Sequence, span: Span) -> Result<PatternId> {
        match (sequence.items.is_empty(), sequence.tail) {
            (false, _) => Ok(self.add(Pattern::List(sequence))),
            (true, None) => Ok(self.add(Pattern::Atom(Atom::Null))),
            (true, Some(_)) => {
                Err(Diagnostic::error(span, "nothing stands before this list's dot"))
            }
        }
    }

    /// Gives `<generated>` its usual meaning, unless the file has a rule of that name.
    fn predefine_generated(&mut self) {
        let entry = self.names.get_full_mut(&Symbol::new(marks::GENERATED));
        let Some((index, _, Mentions { definition: definition @ None, .. })) = entry else {
            return;
        };
        *definition = Some(Span::NONE);
        for pattern in &mut self.notation.patterns {
            if *pattern == Pattern::Production(index.into()) {
                *pattern = Pattern::Stem(Symbol::new(""));
            }
        }
    }

    fn finish(mut self) -> Result<Notation> {
        self.predefine_generated();
        let Some((name, mentions)) = self.names.iter().find(|(_, m)| m.definition.is_none()) else {
            return Ok(self.notation);
        };
        let error = Diagnostic::error(mentions.first, format!("`<{name}>` has no rule"));
        let defined = self.names.iter().filter(|(_, mentions)| mentions.definition.is_some());
        let lower = name.as_str().to_lowercase();
        let nearest = (defined.map(|(known, _)| known.as_str()))
            .chain(marks::PREDEFINED.map(|row| row.0))
            .chain([marks::GENERATED])
            .map(|known| {
                let is_abbreviated = lower.len() > 2 && known.starts_with(&lower);
                (if is_abbreviated { 1 } else { strsim::osa_distance(known, &lower) }, known)
            })
            .filter(|&(distance, _)| distance <= lower.len().div_ceil(3) && distance < lower.len())
            .min_by_key(|&(distance, _)| distance);
        Err(match nearest {
            Some((_, known)) => error.help(format!("did you mean `<{known}>`?")),
            None => error.help(format!("define it, or write `\\<{name}>` for the symbol itself")),
        })
    }
}

/// What came before the word at which the parser stopped, which tells the cause.
#[derive(Default)]
struct Context {
    /// The last three words, latest first.
    recent: [Option<(Word, Span)>; 3],
    depth: usize,
    has_rule: bool,
}

const RULE_FORM: &str = "a rule has the form `<name> ::= alternative | alternative`";

impl Context {
    fn note(&mut self, word: &Word, span: Span) {
        // The depth is the one that the latest word was met at.
        match self.word(0) {
            Some(Word::Open | Word::OpenVector | Word::OpenBytes | Word::OpenRecord) => {
                self.depth += 1
            }
            Some(Word::Close) => self.depth -= 1,
            Some(Word::Defines) => self.has_rule = true,
            _ => {}
        }
        self.recent.rotate_right(1);
        self.recent[0] = Some((word.clone(), span));
    }

    fn word(&self, back: usize) -> Option<&Word> {
        self.recent[back].as_ref().map(|(word, _)| word)
    }

    fn unfinished(&self, span: Span) -> Box<Diagnostic> {
        match &self.recent[0] {
            None => Diagnostic::error(span, "this grammar has no rules").help(RULE_FORM),
            Some((Word::Name(name), span)) => self.lone_name(*name, *span),
            Some((_, span)) => {
                Diagnostic::error(*span, "expected an alternative after this, but the text ends")
            }
        }
    }

    /// A name that neither is an alternative nor starts a rule.
    fn lone_name(&self, name: Symbol, span: Span) -> Box<Diagnostic> {
        let before = if self.has_rule { ", or `|` before it" } else { "" };
        Diagnostic::error(span, format!("expected `::=` after `<{name}>`{before}")).help(RULE_FORM)
    }

    fn unexpected(&self, word: &Word, text: &str, span: Span) -> Box<Diagnostic> {
        let error = |message: &str| Diagnostic::error(span, message);
        let found = |wanted: &str| error(&format!("expected {wanted}, found `{}`", clipped(text)));
        let wants_pattern =
            |back| matches!(self.word(back), Some(Word::Bar | Word::Defines | Word::Prefix(_)));
        match (word, &self.recent[1]) {
            (_, None) => found("a rule").help(RULE_FORM),
            (Word::Repeat, _) if self.depth == 0 => error("`...` stands outside any list")
                .help("write `(X ...)` for a list of X, or `\\...` for the symbol itself"),
            (Word::Repeat, _) => error("`...` follows no element that it could repeat")
                .help("write `\\...` for the symbol itself"),
            (Word::Bar, _) if self.depth > 0 => error("`|` stands inside a list")
                .help("give these alternatives a rule of their own, and refer to that"),
            (Word::Defines, _) if self.depth > 0 => error("`::=` stands inside a list")
                .help("close the list before this rule, or write `\\::=` for the symbol itself"),
            (Word::Defines, Some((Word::Name(name), span))) => Diagnostic::error(
                *span,
                format!("expected an alternative before the rule `<{name}>`"),
            )
            .help("`<none>` is the alternative that matches nothing"),
            (Word::Defines, _) => error("`::=` follows no `<name>`").help(RULE_FORM),
            _ if wants_pattern(1) => found("a pattern"),
            (_, Some((Word::Dot, _))) => found("the list's tail"),
            _ if self.depth > 0 => error("more than one pattern follows the dot"),
            (_, Some((Word::Name(name), span))) if !wants_pattern(2) => {
                self.lone_name(*name, *span)
            }
            _ => found("`|` or a new rule")
                .help("an alternative is one S-expression, and a rule starts with `<name> ::=`"),
        }
    }
}
