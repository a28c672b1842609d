//! Which of its operands a call of a built-in may call.

use indexmap::IndexSet;

use super::keywords::{Head, head, is_lambda};
use super::{Part, Syntax, Use};
use crate::builtins::signature::{Signature, Sorts, sorts};
use crate::claims::name::Name;
use crate::expand::{Meaning, meaning_in_any_dialect};
use crate::grammar::{RuleId, Shape, Sort};
use crate::ir::sort_of_atom;
use crate::syntax::{Atom, Symbol};

/// What is written in one position of a call.
#[derive(Clone, Copy, Default)]
pub struct Operand {
    /// The sorts of its value.
    sorts: Sorts,
    /// Whether it may give a procedure whose code is not written here.
    is_indirect: bool,
}

const UNKNOWN: Operand = Operand { sorts: sorts::ANY, is_indirect: true };

/// A longer call is judged as one with any number of operands.
const MOST_TOLD_APART: usize = 8;

impl Syntax<'_> {
    /// The calls that an operator may make out of sight, given this list of operands. With none, it
    /// has one operand that is not written, as after `=>`.
    pub(super) fn hidden_calls(&self, name: Symbol, list: Option<RuleId>) -> Vec<Use> {
        if meaning_in_any_dialect(name, Some(&[])).is_none() {
            return Vec::new();
        }
        let (operands, lengths) =
            list.map_or((vec![UNKNOWN], vec![Some(1)]), |it| self.operands(it));
        let sorts: Vec<_> = operands.iter().map(|operand| operand.sorts).collect();
        let (mut is_indirect, mut calls_kept) = (false, false);
        for length in lengths {
            let Some(Meaning::Procedure(signature)) =
                meaning_in_any_dialect(name, length.map(|length| &sorts[..length]))
            else {
                continue;
            };
            let is_hidden = |at: usize| operands.get(at).is_none_or(|operand| operand.is_indirect);
            let mut positions = 0..length.unwrap_or(MOST_TOLD_APART + 1);
            is_indirect |= positions.any(|at| signature.calls.has(at) && is_hidden(at));
            calls_kept |= signature.calls_kept;
        }
        let uses = [(is_indirect, Use::IndirectCall), (calls_kept, Use::KeptCall)];
        uses.into_iter().filter_map(|(is_made, what)| is_made.then_some(what)).collect()
    }

    /// The first operands of such a list, and its lengths. `None` stands for all longer ones.
    fn operands(&self, list: RuleId) -> (Vec<Operand>, Vec<Option<usize>>) {
        let (mut operands, mut lengths, mut tails) =
            (Vec::new(), Vec::new(), IndexSet::from([list]));
        while !tails.is_empty() {
            if operands.len() == MOST_TOLD_APART {
                lengths.push(None);
                break;
            }
            let (mut operand, mut next) = (Operand::default(), IndexSet::new());
            for alternative in tails.iter().flat_map(|&tail| self.paths.alternatives(tail)) {
                match alternative.shape {
                    Shape::Pair(first, rest) => {
                        let own = self.operand(first);
                        operand.sorts |= own.sorts;
                        operand.is_indirect |= own.is_indirect;
                        next.insert(rest);
                    }
                    // Unknown input here is a doubt of its own.
                    _ => lengths.push(Some(operands.len())),
                }
            }
            operands.push(operand);
            tails = next;
        }
        lengths.dedup();
        (operands, lengths)
    }

    fn operand(&self, rule: RuleId) -> Operand {
        if let Some(&known) = self.known_operands.borrow().get(&rule) {
            return known;
        }
        let is_quote = |name| head(Name::Exactly(name), None) == Head::Followed(Part::Data);
        let mut all = Operand::default();
        for alternative in self.paths.alternatives(rule) {
            all.sorts |= match &alternative.shape {
                Shape::Atom(atom) if !matches!(atom, Atom::Symbol(_)) => sort_of_atom(atom),
                Shape::Sort(sort) if !matches!(sort, Sort::Any | Sort::Symbol) => sorts::DATUM,
                shape if self.is_headed(shape, is_lambda) => sorts::PROCEDURE,
                shape if self.is_headed(shape, is_quote) => sorts::DATUM,
                _ => {
                    all = UNKNOWN;
                    break;
                }
            };
        }
        self.known_operands.borrow_mut().insert(rule, all);
        all
    }
}

/// The signature of a built-in procedure that is used as a value.
pub fn of_value(name: Name) -> Option<Signature> {
    let Name::Exactly(name) = name else { return None };
    match meaning_in_any_dialect(name, None)? {
        Meaning::Procedure(signature) => Some(signature),
        _ => None,
    }
}
