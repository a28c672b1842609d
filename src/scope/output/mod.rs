//! Judges one real output. What cannot be read as Scheme is never held against the generator.
//!
//! [`reader`] picks out the code, [`foreign`] finds the names that a form which Scheme lacks may
//! bind, and [`calls`] finds the wrong calls.

mod calls;
mod foreign;
mod reader;

use rustc_hash::FxHashSet;

use self::calls::miscalls;
use self::foreign::foreign_names;
use self::reader::{blank, read_code};
use super::is_foreign;
use crate::claims::syntax::{is_keyword, with_distinct_names};
use crate::support::deeper;
use crate::syntax::{Datum, Kind, Span, Symbol};

/// A name that breaks a claim, and where the output has it.
pub struct Breach {
    pub name: Symbol,
    pub place: Span,
    pub fault: Fault,
}

pub enum Fault {
    Unbound,
    Miscalled {
        given: usize,
        taken: usize,
    },
    /// Whether it is the occurrence from the input that changes its meaning.
    Captured {
        is_input: bool,
    },
}

/// An output, as far as it is code.
pub struct Output {
    /// With `#f` for quoted data and for the forms that are not followed.
    code: Datum,
    /// The same, with a name of its own for each binding.
    resolved: Datum,
    /// The symbols in the forms that are not followed, which may bind them.
    doubtful: FxHashSet<Symbol>,
    /// The names of `resolved` that a foreign form may bind.
    foreign: FxHashSet<Symbol>,
}

impl Output {
    /// `None` if it is malformed. `literals` are the symbols that the generator spells. Any other
    /// free head is one that it has copied or made up, and so is taken for a procedure.
    pub fn read(output: &Datum, literals: &FxHashSet<Symbol>) -> Option<Self> {
        let (code, doubtful) = read_code(output)?;
        let resolved = with_distinct_names(&code);
        let foreign = foreign_names(&code, &resolved, |head| {
            (literals.contains(&head) || doubtful.contains(&head)) && is_foreign(head)
        });
        Some(Self { code, resolved, doubtful, foreign })
    }

    /// Each name in the code, with its place, and the binding that it means or else itself.
    pub fn names(&self) -> impl Iterator<Item = (Symbol, Span, Symbol)> {
        let both = self.code.parts().zip(self.resolved.parts());
        both.filter_map(|(own, meant)| Some((own.as_symbol()?, own.span, meant.as_symbol()?)))
            .filter(|own| !is_keyword(own.0) && !self.doubtful.contains(&own.0))
    }

    pub fn unbound(&self, is_generated: impl Fn(Symbol) -> bool) -> Option<Breach> {
        let (name, place, _) = self.names().find(|&(name, _, meant)| {
            name == meant && is_generated(name) && !self.foreign.contains(&name)
        })?;
        Some(Breach { name, place, fault: Fault::Unbound })
    }

    /// A wrong call of a name that the input has not `spelled`.
    pub fn miscall(&self, spelled: &FxHashSet<Symbol>) -> Option<Breach> {
        let (name, place, fault) =
            miscalls(&self.resolved).into_iter().find_map(|(binding, place, fault)| {
                let name = self.names().find(|own| own.2 == binding)?.0;
                let is_sure = !spelled.contains(&name) && !self.foreign.contains(&binding);
                is_sure.then_some((name, place, fault))
            })?;
        Some(Breach { name, place, fault })
    }

    /// An occurrence of `name` that means something else in `apart`, which is the same output but
    /// for a stand-in wherever that name came from the input.
    pub fn capture(&self, apart: &Self, name: Symbol) -> Option<Breach> {
        let both = self.code.parts().zip(self.resolved.parts());
        let others = apart.code.parts().zip(apart.resolved.parts());
        let moved = both.zip(others).filter(|((own, meant), (other, intended))| {
            let is_free = |own: &Datum, meant: &Datum| own.as_symbol() == meant.as_symbol();
            own.as_symbol() == Some(name)
                && meant != intended
                && !(is_free(own, meant) && is_free(other, intended))
                && intended.as_symbol().is_some_and(|own| !apart.foreign.contains(&own))
        });
        // A use shows more than a parameter that is repeated, and comes later.
        let ((own, _), (other, _)) = moved.last().filter(|_| !self.doubtful.contains(&name))?;
        Some(Breach { name, place: own.span, fault: Fault::Captured { is_input: own != other } })
    }
}

pub fn symbols(data: &[Datum]) -> FxHashSet<Symbol> {
    data.iter().flat_map(Datum::parts).filter_map(Datum::as_symbol).collect()
}

pub fn renamed(datum: &Datum, old: Symbol, new: Symbol) -> Datum {
    if datum.as_symbol() == Some(old) {
        return Datum::symbol(new, datum.span);
    }
    let parts = datum.children().iter().map(|part| deeper(|| renamed(part, old, new)));
    datum.with_children(parts.collect())
}

/// An output with `#f` for each form that has such a head and may be copied from the input.
pub fn without_copies(form: &Datum, input: &[Datum], is_head: &dyn Fn(Symbol) -> bool) -> Datum {
    let Kind::List(parts) = &form.kind else { return form.clone() };
    if parts[0].as_symbol().is_some_and(is_head)
        && input.iter().flat_map(Datum::parts).any(|part| part == form)
    {
        return blank(form);
    }
    let parts = parts.iter().map(|part| deeper(|| without_copies(part, input, is_head)));
    Datum::list(parts.collect(), form.span)
}
