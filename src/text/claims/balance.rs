//! Brackets balance outside quoted text and comments, and those are closed too.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Fault;
use super::lexer::{Mode, Role, Syntax};
use crate::text::product::Monitor;

/// A point of a rule that is reached in more states than this is taken to be unbalanced.
const MOST_STATES: usize = 48;

/// The brackets that are unmatched since a rule was entered.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Unmatched {
    closed: Vec<char>,
    open: Vec<char>,
}

pub struct Balance {
    syntax: Syntax,
    words: IndexSet<Unmatched, FxBuildHasher>,
}

/// The lexer's mode and the index of a word, unless the text is unbalanced whatever follows.
type State = Option<(Mode, usize)>;

impl Balance {
    pub fn new(syntax: Syntax) -> Self {
        Self { syntax, words: [Unmatched::default()].into_iter().collect() }
    }

    fn joined(&mut self, first: usize, next: &Unmatched) -> Option<usize> {
        let mut word = self.words[first].clone();
        crate::effort::spend(
            word.open.len() + word.closed.len() + next.open.len() + next.closed.len(),
        );
        for &bracket in &next.closed {
            match word.open.pop() {
                Some(open) if open != bracket => return None,
                Some(_) => {}
                None => word.closed.push(bracket),
            }
        }
        word.open.extend(&next.open);
        Some(self.words.insert_full(word).0)
    }
}

impl Monitor for Balance {
    type State = State;

    fn start(&mut self) -> State {
        Some((Mode::Code, 0))
    }

    fn step(&mut self, state: State, c: char, _: bool) -> Option<State> {
        Some(state.and_then(|(mode, word)| {
            let (mode, role) = self.syntax.step(mode, c);
            let bracket = match role {
                Role::Open => Unmatched { closed: Vec::new(), open: vec![opened(self.syntax, c)] },
                Role::Close(bracket) => Unmatched { closed: vec![bracket], open: Vec::new() },
                _ => return Some((mode, word)),
            };
            Some((mode, self.joined(word, &bracket)?))
        }))
    }

    fn wants(&self, end: State) -> bool {
        end.is_none_or(|(mode, word)| word != 0 || mode.unclosed().is_some())
    }

    fn enter(&mut self, state: State) -> State {
        state.map(|(mode, _)| (mode, 0))
    }

    fn resume(&mut self, outer: State, inner: State) -> State {
        let ((_, before), (mode, inside)) = outer.zip(inner)?;
        Some((mode, self.joined(before, &self.words[inside].clone())?))
    }

    fn widen(&mut self, state: State, count: usize) -> State {
        state.filter(|_| count < MOST_STATES)
    }
}

fn opened(syntax: Syntax, c: char) -> char {
    if syntax == Syntax::Html { '<' } else { c }
}

pub fn fault(syntax: Syntax, text: &str) -> Option<Fault> {
    let (mut mode, mut open, mut last_begun) = (Mode::Code, Vec::new(), 0);
    for (offset, c) in text.char_indices() {
        let (next, role) = syntax.step(mode, c);
        match role {
            Role::Open => open.push((offset, opened(syntax, c))),
            Role::Close(bracket) if open.pop().is_none_or(|(_, own)| own != bracket) => {
                return Some(Fault::at(
                    text,
                    offset,
                    format!("this can print a `{c}` that closes no `{bracket}`"),
                ));
            }
            _ => {}
        }
        if next.unclosed() != mode.unclosed() {
            last_begun = offset;
        }
        mode = next;
    }
    let (offset, what) = match mode.unclosed() {
        Some(what) => (last_begun, what.into()),
        None => open.pop().map(|(offset, bracket)| (offset, format!("a `{bracket}`")))?,
    };
    Some(Fault::at(text, offset, format!("this can open {what} that is never closed")))
}
