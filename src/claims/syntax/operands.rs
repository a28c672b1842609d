//! Which of its operands a call of a built-in may call.

use indexmap::IndexSet;

use super::keywords::{Head, head, is_lambda};
use super::{Part, Syntax, Use};
use crate::builtins::signature::{Operands, Signature, sorts};
use crate::claims::name::Name;
use crate::expand::{Meaning, meaning_in_any_dialect};
use crate::grammar::{Alternative, RuleId, Shape};
use crate::syntax::Symbol;

/// A longer call is judged as one with any number of operands.
const MOST_TOLD_APART: usize = 8;

impl Syntax<'_> {
    /// The calls that an operator may make out of sight, given this list of operands. With none, it
    /// has one operand that is not written, as after `=>`.
    pub(super) fn hidden_calls(&mut self, name: Symbol, list: Option<RuleId>) -> Vec<Use> {
        let Some(general) = signature_of(Name::Exactly(name)) else { return Vec::new() };
        let (indirect, lengths) =
            list.map_or((Operands::ALL, vec![Some(1)]), |list| self.operands(list));
        let (mut is_indirect, mut calls_kept) = (false, false);
        for length in lengths {
            let operands = length.map(|length| &[sorts::ANY; MOST_TOLD_APART][..length]);
            let signature = match meaning_in_any_dialect(name, operands) {
                // A real Scheme may take operands that the library does not.
                Some(Meaning::Procedure(own)) if own.returns != 0 || general.returns == 0 => own,
                _ => Signature::ANYTHING,
            };
            let mut positions = 0..length.unwrap_or(MOST_TOLD_APART + 1);
            is_indirect |= positions.any(|at| signature.calls.has(at) && indirect.has(at));
            calls_kept |= signature.calls_kept;
        }
        let uses = [(is_indirect, Use::IndirectCall), (calls_kept, Use::KeptCall)];
        uses.into_iter().filter_map(|(is_made, what)| is_made.then_some(what)).collect()
    }

    /// The positions in a list of operands that may be [indirect](Self::is_indirect), and the
    /// list's lengths. `None` stands for all those from [`MOST_TOLD_APART`] up.
    fn operands(&mut self, list: RuleId) -> (Operands, Vec<Option<usize>>) {
        let (mut indirect, mut lengths) = (Operands::from(MOST_TOLD_APART), Vec::new());
        let mut tails = IndexSet::from([list]);
        for position in 0..MOST_TOLD_APART {
            let own: Vec<_> = tails.drain(..).flat_map(|it| self.paths.alternatives(it)).collect();
            for alternative in own {
                match alternative.shape {
                    Shape::Pair(first, rest) => {
                        if self.is_indirect(first) {
                            indirect = indirect.with(Operands::only(position));
                        }
                        tails.insert(rest);
                    }
                    // Unknown input here is a doubt of its own.
                    _ => lengths.push(Some(position)),
                }
            }
        }
        lengths.dedup();
        lengths.extend((!tails.is_empty()).then_some(None));
        (indirect, lengths)
    }

    /// Whether such an expression may give a procedure whose code is not written there.
    fn is_indirect(&mut self, rule: RuleId) -> bool {
        if let Some(&known) = self.indirect_operands.get(&rule) {
            return known;
        }
        let is_quote = |name| head(Name::Exactly(name), None) == Head::Followed(Part::Data);
        let is_direct = |Alternative { shape, .. }: &&Alternative| match shape {
            Shape::Pair(..) => self.is_headed(shape, |name| is_lambda(name) || is_quote(name)),
            _ => Name::of(shape).is_none(),
        };
        let is_indirect = !self.paths.alternatives(rule).iter().all(is_direct);
        *self.indirect_operands.entry(rule).or_insert(is_indirect)
    }
}

/// The signature that covers any call, if this is the name of a built-in procedure.
pub fn signature_of(name: Name) -> Option<Signature> {
    let Name::Exactly(name) = name else { return None };
    match meaning_in_any_dialect(name, None)? {
        Meaning::Procedure(signature) => Some(signature),
        _ => None,
    }
}
