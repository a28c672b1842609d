//! New inputs from old ones, as a coverage-guided fuzzer makes them.
//!
//! Concolic search finds each form of the input language alone. Many alternatives take several
//! together, such as a variable inside a loop inside its binding, and grafting finds those.

use fastrand::Rng;
use indexmap::IndexSet;

use super::shrink::replaced;
use crate::semantics::Code;
use crate::syntax::{Atom, Datum, FileId, Span, read_all};

/// A larger input is neither tried nor changed further, which also bounds the recursion here.
pub const MOST_PARTS: usize = 120;

/// The steps of one turn, where mutation takes turns with the concolic search.
pub const TURN: u64 = 100_000;
/// What is charged for making a mutant, which may never be run.
pub const COST_OF_MUTANT: u64 = 20;

pub struct Mutator {
    random: Rng,
    /// Something of each sort, and what the program mentions.
    spares: Vec<Datum>,
    /// The symbols that the program mentions, which include those of its input language.
    keywords: Vec<Datum>,
    /// The keywords of the alternatives that are still missing. Input often spells them alike.
    pub wanted: Vec<Datum>,
}

impl Mutator {
    pub fn new(code: &Code, atoms: &[Atom]) -> Self {
        let odd = "a b 0 1 2 \"\" #t #f () 0.5 #\\a #() #(a) #u8() (a) (a . b) (a b) ((a))";
        let mut spares = read_all(odd, FileId::NONE).unwrap_or_default();
        let own = atoms.iter().filter(|atom| !matches!(atom, Atom::String(_)));
        spares.extend(own.map(|atom| Datum::atom(atom.clone(), Span::NONE)));
        let parts = code.constants.iter().filter(|it| it.span.is_known()).flat_map(Datum::parts);
        let symbols: IndexSet<_> = parts.filter_map(Datum::as_symbol).collect();
        let keywords = symbols.into_iter().map(|name| Datum::symbol(name, Span::NONE)).collect();
        Self { random: Rng::with_seed(0), spares, keywords, wanted: Vec::new() }
    }

    /// One of `inputs` with a few changes, unless that is too large. Later inputs are favoured.
    pub fn mutant(&mut self, inputs: &[Vec<Datum>]) -> Option<Vec<Datum>> {
        let last = inputs.len().checked_sub(1)?;
        let mut input = inputs[self.random.usize(..=last).max(self.random.usize(..=last))].clone();
        for _ in 0..[1, 1, 1, 2, 2, 3][self.random.usize(..6)] {
            let index = self.random.choice(0..input.len())?;
            let donor = inputs[self.random.usize(..=last)].get(index)?;
            let position = self.random.usize(..input[index].parts().count());
            let whole = Datum::list(input.clone(), Span::NONE);
            input[index] =
                with_part(&input[index], position, |old| self.change(old, &whole, donor));
        }
        (size(&input) <= MOST_PARTS).then_some(input)
    }

    /// Something to put in the place of `old`, which is a part of `whole`.
    fn change(&mut self, old: &Datum, whole: &Datum, donor: &Datum) -> Datum {
        let items = old.children();
        match self.random.u8(..13) {
            0 => self.spares[self.random.usize(..self.spares.len())].clone(),
            // So that a name is used where it is bound, or a label where it is defined.
            1 | 2 => self.part(whole, |part| part.children().is_empty() == items.is_empty()),
            3 | 4 => {
                let outer = self.part(donor, |part| !part.children().is_empty());
                let hole = self.random.usize(..outer.parts().count());
                with_part(&outer, hole, |_| old.clone())
            }
            5 | 6 if !items.is_empty() => {
                let source = if self.random.bool() { old } else { donor };
                let list = self.part(source, |part| !part.children().is_empty());
                let (mut items, new) = (items.to_vec(), self.random.choice(list.children()));
                items.insert(self.random.usize(..=items.len()), new.unwrap_or(&list).clone());
                old.with_children(items)
            }
            7 if !items.is_empty() => {
                old.with_children(replaced(items, self.random.usize(..items.len()), None))
            }
            8..=10 if !self.keywords.is_empty() => self.form(old, whole),
            _ => self.part(donor, |part| !part.children().is_empty()),
        }
    }

    /// A list that one of the program's symbols heads: `old` with another head, or around `old`.
    fn form(&mut self, old: &Datum, whole: &Datum) -> Datum {
        let is_aimed = !self.wanted.is_empty() && self.random.bool();
        let heads = if is_aimed { &self.wanted } else { &self.keywords };
        let head = heads[self.random.usize(..heads.len())].clone();
        if !old.children().is_empty() && self.random.bool() {
            return old.with_children(replaced(old.children(), 0, Some(head)));
        }
        let mut items = vec![head];
        for _ in 0..self.random.u8(..4) {
            let is_old = self.random.bool();
            items.push(if is_old {
                old.clone()
            } else {
                self.part(whole, |it| it.as_atom().is_some())
            });
        }
        Datum::list(items, Span::NONE)
    }

    /// A random part that passes the test, or else the whole.
    fn part(&mut self, whole: &Datum, test: impl Fn(&Datum) -> bool) -> Datum {
        let parts: Vec<_> = whole.parts().filter(|part| test(part)).collect();
        self.random.choice(parts).unwrap_or(whole).clone()
    }
}

pub fn size(input: &[Datum]) -> usize {
    input.iter().map(|argument| argument.parts().count()).sum()
}

/// The datum with one part changed. Parts are numbered in reading order, the whole first.
fn with_part(datum: &Datum, position: usize, change: impl FnOnce(&Datum) -> Datum) -> Datum {
    let Some(mut left) = position.checked_sub(1) else { return change(datum) };
    for (index, child) in datum.children().iter().enumerate() {
        match left.checked_sub(child.parts().count()) {
            Some(later) => left = later,
            None => {
                let child = with_part(child, left, change);
                return datum.with_children(replaced(datum.children(), index, Some(child)));
            }
        }
    }
    datum.clone()
}
