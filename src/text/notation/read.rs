//! Text to a grammar.

use indexmap::IndexSet;
use logos::Logos;

use crate::diagnostic::{Diagnostic, Result};
use crate::grammar::{Hint, Role};
use crate::syntax::{Atom, Datum, FileId, Span, Symbol, read_first};
use crate::text::{Chars, Grammar, Pattern, Place, Rule, Sort};

/// Groups may be this deep. Each `+` doubles what is inside it, which the effort bounds.
const DEEPEST: usize = 200;

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"\s+")]
#[logos(skip(r";[^\n]*", allow_greedy = true))]
enum Token {
    #[regex(r"<[^<>\s]+>")]
    Name,
    #[regex(r#""([^"\\]|\\(.|\n))*""#)]
    Literal,
    #[token("[", class)]
    Class,
    #[token("::=")]
    Is,
    #[token("|")]
    Or,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[regex(r"[?*+]")]
    Suffix,
}

/// Takes the rest of a class, in which there may be others.
fn class(lexer: &mut logos::Lexer<Token>) -> bool {
    let (mut depth, mut is_escaped) = (1, false);
    let line = lexer.remainder().split('\n').next().unwrap_or_default();
    let end = line.find(|c| {
        depth += if is_escaped { 0 } else { i32::from(c == '[') - i32::from(c == ']') };
        is_escaped = !is_escaped && c == '\\';
        depth == 0
    });
    end.map(|end| lexer.bump(end + 1)).is_some()
}

type Lexeme<'a> = (Token, &'a str, Span);

pub fn parse(text: &str, file: FileId) -> Result<Grammar> {
    let mut lexemes = Vec::new();
    for (token, range) in Token::lexer(text).spanned() {
        let (word, span) = (&text[range.clone()], Span::new(file, range.start, range.end));
        lexemes.push((token.map_err(|()| bad_token(word, span))?, word, span));
    }
    let heads =
        lexemes.windows(2).filter(|pair| (pair[0].0, pair[1].0) == (Token::Name, Token::Is));
    let mut names = IndexSet::new();
    for &(_, name, span) in heads.map(|pair| &pair[0]) {
        if !names.insert(name) {
            return Err(Diagnostic::error(span, format!("`{name}` is defined twice"))
                .help("put `|` between its alternatives"));
        }
    }
    let mut reader = Reader { rest: &lexemes, names, file };
    let mut rules = Vec::new();
    while rules.is_empty() || !reader.rest.is_empty() {
        let [(Token::Name, name, _), (Token::Is, ..), rest @ ..] = reader.rest else {
            return Err(reader.expected("a rule, such as `<name> ::= \"text\"`"));
        };
        reader.rest = rest;
        let hint = Hint { role: Role::Given, name: Symbol::new(&name[1..name.len() - 1]) };
        rules.push(Rule { hint: Some(hint), body: reader.choice(0)? });
    }
    Ok(Grammar { rules })
}

fn bad_token(word: &str, span: Span) -> Box<Diagnostic> {
    match word.chars().next() {
        Some('"') => Diagnostic::error(span, "this literal has no closing quote"),
        Some('[') => Diagnostic::error(span, "this class has no closing bracket"),
        Some('<') => Diagnostic::error(span, "this name has no closing `>`"),
        _ => Diagnostic::error(span, "in a grammar of text, a terminal is in double quotes")
            .help("if this is a grammar of data, leave out `--text`"),
    }
}

struct Reader<'a> {
    rest: &'a [Lexeme<'a>],
    names: IndexSet<&'a str>,
    file: FileId,
}

impl<'a> Reader<'a> {
    fn take(&mut self, wanted: Token) -> Option<&'a str> {
        let (&(_, word, _), rest) =
            self.rest.split_first().filter(|(first, _)| first.0 == wanted)?;
        self.rest = rest;
        Some(word)
    }

    fn expected(&self, what: &str) -> Box<Diagnostic> {
        match self.rest.first() {
            Some(&(_, word, span)) => {
                Diagnostic::error(span, format!("expected {what}, found `{word}`"))
            }
            None => {
                Diagnostic::error(Span::whole(self.file), format!("expected {what} at the end"))
            }
        }
    }

    fn choice(&mut self, depth: usize) -> Result<Pattern> {
        let mut alternatives = Vec::new();
        while alternatives.is_empty() || self.take(Token::Or).is_some() {
            let mut items = Vec::new();
            while let Some(item) = self.item(depth)? {
                items.push(item);
            }
            if items.is_empty() {
                return Err(self
                    .expected("a literal, a class or a name")
                    .help("the empty text is `\"\"`"));
            }
            alternatives.push(Pattern::sequence(items));
        }
        Ok(Pattern::choice(alternatives))
    }

    fn item(&mut self, depth: usize) -> Result<Option<Pattern>> {
        use Token::*;
        let (token, word, span) = match self.rest {
            [(Name, ..), (Is, ..), ..] => return Ok(None),
            [first @ (Name | Literal | Class | Open, ..), ..] => *first,
            _ => return Ok(None),
        };
        self.rest = &self.rest[1..];
        let bad = |what, cause: String| Diagnostic::error(span, format!("bad {what}: {cause}"));
        let item = match token {
            Name => self.named(word, span)?,
            Class => {
                Pattern::class(Chars::parse(word).map_err(|it| bad("class", it))?, Place(span))
            }
            Literal => {
                let read = read_first(word).map_err(|error| bad("literal", error.to_string()))?;
                match read.as_ref().map(|read| &read.0).and_then(Datum::as_atom) {
                    Some(Atom::String(text)) => Pattern::literal(text, Place(span)),
                    _ => return Err(bad_token(word, span)),
                }
            }
            _ if depth == DEEPEST => {
                return Err(Diagnostic::error(span, format!("groups are over {DEEPEST} deep"))
                    .help("give some of them a rule"));
            }
            _ => {
                let inside = self.choice(depth + 1)?;
                self.take(Close)
                    .ok_or_else(|| self.expected("`)`").label(span, "to close this"))?;
                inside
            }
        };
        Ok(Some(match self.take(Suffix) {
            Some("?") => item.optional(),
            Some("*") => item.repeated(),
            Some(_) => item.clone().then(item.repeated()),
            None => item,
        }))
    }

    fn named(&self, word: &str, span: Span) -> Result<Pattern> {
        let (name, place) = (&word[1..word.len() - 1], Place(span));
        let own = self.names.get_index_of(word).map(|rule| Pattern::Rule(rule.into(), place));
        let sort = Sort::ALL.into_iter().find(|sort| sort.name() == name);
        (own.or(sort.map(|sort| Pattern::Sort(sort, place))))
            .or((name == "nothing").then(Pattern::nothing))
            .ok_or_else(|| Diagnostic::error(span, format!("`{word}` is not defined")))
    }
}
