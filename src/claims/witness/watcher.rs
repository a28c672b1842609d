//! What a run on input with blanks lets the search learn, besides where it stops.

use std::cell::RefCell;

use indexmap::{IndexMap, IndexSet};

use super::input::Input;
use crate::semantics::Label;
use crate::standard::{Blanks, Question};
use crate::syntax::{Atom, Symbol};

/// How many keys of the program's hash tables are tried.
const MOST_KEYS: usize = 200;

/// For each comparison of numbers, their difference the first time that it was made.
pub type Gaps = IndexMap<Label, f64>;

pub struct Watcher<'a> {
    pub input: &'a Input<'a>,
    pub keys: &'a RefCell<IndexSet<Atom>>,
    /// Keys are collected only while the input is wholly blank, since later ones may be the
    /// search's own guesses.
    pub collects_keys: bool,
    pub gaps: RefCell<Gaps>,
}

impl Blanks for Watcher<'_> {
    fn is_blank(&self, symbol: Symbol) -> bool {
        self.input.is_blank(symbol)
    }

    fn answer(&self, blank: Symbol, question: &Question) -> Option<bool> {
        self.input.answer(blank, question)
    }

    fn note_key(&self, key: Atom) {
        let mut keys = self.keys.borrow_mut();
        if self.collects_keys && keys.len() < MOST_KEYS {
            keys.insert(key);
        }
    }

    fn possible_key(&self, blank: Symbol) -> Option<Atom> {
        let is_open = |key: &&Atom| self.answer(blank, &Question::Equals((*key).clone())).is_none();
        self.keys.borrow().iter().find(is_open).cloned()
    }

    fn note_comparison(&self, at: Label, gap: f64) {
        self.gaps.borrow_mut().entry(at).or_insert(gap);
    }
}
