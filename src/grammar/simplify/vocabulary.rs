//! The words that stay on show, even beside an alternative that matches them anyway.
//!
//! `(if <e> <e> #f) | (<e> ...)` has the same members without its first alternative, but then no
//! longer tells its reader that the generator builds conditionals. So a keyword is never hidden.
//! Any other word may be, as long as it is still shown somewhere.

use rustc_hash::FxHashSet;

use crate::grammar::{Grammar, RuleId, Shape, Sort};
use crate::support::Components;
use crate::syntax::{Atom, Symbol};

pub type Leaves = FxHashSet<Shape>;

/// What a grammar spells out, outside quoted data.
#[derive(Default)]
pub struct Words {
    /// Symbols, stems and opcodes.
    pub all: Leaves,
    /// The symbols that are alone at the head of a list.
    keywords: Leaves,
}

pub struct Vocabulary {
    keywords: Leaves,
    /// The words to keep on show.
    words: Leaves,
    /// Whether each rule leads to one.
    has_word: Vec<bool>,
}

impl Vocabulary {
    /// The grammar's keywords, and `others`.
    pub fn new(grammar: &Grammar, others: &Leaves) -> Self {
        let keywords = Words::of(grammar).keywords;
        let words = keywords.union(others).cloned().collect();
        Self { has_word: leading_to(&words, grammar), keywords, words }
    }

    /// Whether a word would go out of sight if `narrow` were left to a leaf that covers it.
    pub fn is_hidden_by(&self, narrow: &Shape, wide: &Shape) -> bool {
        (matches!(wide, Shape::Sort(_)) || *wide == Shape::generated())
            && narrow != wide
            && (self.words.contains(narrow) || narrow.rules().any(|rule| self.has_word(rule)))
    }

    pub fn has_word(&self, rule: RuleId) -> bool {
        self.has_word[rule.index()]
    }

    pub fn is_keyword(&self, shape: &Shape) -> bool {
        self.keywords.contains(shape)
    }
}

impl Words {
    pub fn of(grammar: &Grammar) -> Self {
        let mut words = Self::default();
        let quote = Shape::Atom(Atom::Symbol(Symbol::new("quote")));
        let shapes = |rule: RuleId| grammar[rule].alternatives.iter().map(|a| &a.shape);
        // Each rule is visited as an element, and as the rest of a list.
        let mut seen = vec![[false; 2]; grammar.rules.len()];
        let (mut pending, mut tails) = (vec![(grammar.start, true)], Vec::new());
        while let Some((rule, is_element)) = pending.pop() {
            if std::mem::replace(&mut seen[rule.index()][usize::from(is_element)], true) {
                continue;
            }
            for shape in shapes(rule) {
                match *shape {
                    Shape::Atom(Atom::Symbol(_)) | Shape::Stem(_) => {
                        _ = words.all.insert(shape.clone())
                    }
                    Shape::Rule(other) => pending.push((other, is_element)),
                    Shape::Record(items) => pending.push((items, true)),
                    Shape::Vector(items) | Shape::Bytes(items) => pending.push((items, false)),
                    Shape::Pair(first, rest) => {
                        let head = grammar[first].only_shape().filter(|_| is_element);
                        words.keywords.extend(head.filter(|head| is_symbol(head)).cloned());
                        words.all.extend(head.filter(|head| is_integer(head)).cloned());
                        pending.push((first, true));
                        pending.extend((head != Some(&quote)).then_some((rest, false)));
                        tails.push((rule, first, rest));
                    }
                    _ => {}
                }
            }
        }
        // An opcode is an integer that heads a list, or that recurs in a list of numbers.
        let is_numeric = |shape: &Shape| Shape::Sort(Sort::Number).covers(shape);
        let is_opcode = |rule: RuleId| shapes(rule).all(is_numeric) && shapes(rule).any(is_integer);
        if tails.iter().any(|&(_, first, _)| is_opcode(first)) {
            let loops = Components::of(tails.iter().map(|&(rule, _, rest)| (rule, rest)));
            for (rule, first, rest) in tails {
                if loops.together(rule, rest) && is_opcode(first) {
                    words.all.extend(shapes(first).filter(|shape| is_integer(shape)).cloned());
                }
            }
        }
        words
    }
}

pub fn is_symbol(shape: &Shape) -> bool {
    matches!(shape, Shape::Atom(Atom::Symbol(_)))
}

fn is_integer(shape: &Shape) -> bool {
    matches!(shape, Shape::Atom(atom) if Sort::Integer.contains(atom))
}

/// Which rules lead to one of these leaves.
fn leading_to(leaves: &Leaves, grammar: &Grammar) -> Vec<bool> {
    let (mut users, mut pending) = (vec![Vec::new(); grammar.rules.len()], Vec::new());
    for (index, rule) in grammar.rules.iter().enumerate() {
        for shape in rule.alternatives.iter().map(|alternative| &alternative.shape) {
            shape.rules().for_each(|part| users[part.index()].push(index));
            pending.extend(leaves.contains(shape).then_some(index));
        }
    }
    let mut leads = vec![false; grammar.rules.len()];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut leads[index], true) {
            pending.extend(&users[index]);
        }
    }
    leads
}
