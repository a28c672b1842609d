//! The search for a counterexample, from the leaves up and in order of size.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Exhausted;
use super::alphabet::Alphabet;
use crate::grammar::automaton::{Automaton, StateId};
use crate::grammar::{Grammar, RuleId, Shape};
use crate::support::{arenas, id};
use crate::syntax::Atom;

/// The effort of keeping a member or writing out one part of a counterexample. It is high enough
/// that the effort bounds memory as well as time.
const STORAGE_EFFORT: u64 = 32;

id!(MemberId);

/// A datum that a rule of the smaller grammar matches.
#[derive(Clone, Copy)]
pub struct Member {
    pub rule: RuleId,
    pub alternative: u32,
    pub parts: Parts,
    /// The rules of the larger grammar that match it.
    pub state: StateId,
    size: u64,
}

#[derive(Clone, Copy)]
pub enum Parts {
    /// An index into [`Search::atoms`].
    Atom(u32),
    Pair(MemberId, MemberId),
    Vector(MemberId),
    Bytes(MemberId),
    Record(MemberId),
    /// The same datum, as a member of another rule.
    Same(MemberId),
}

pub struct Search<'g> {
    pub smaller: &'g Grammar,
    pub larger: &'g Grammar,
    pub automaton: Automaton,
    pub atoms: Vec<Atom>,
    pub members: Vec<Member>,
    /// The members that are kept for each rule.
    kept: Vec<Vec<MemberId>>,
    /// Members yet to be looked at, by size.
    queue: BTreeMap<u64, Vec<Member>>,
    /// The least size that has been queued for each rule and state.
    queued: FxHashMap<(RuleId, StateId), u64>,
    effort: u64,
}

impl<'g> Search<'g> {
    /// `smaller` is proper, and has no `<any>`.
    pub fn new(smaller: &'g Grammar, larger: &'g Grammar, effort: u64) -> Self {
        let (atoms, members, queue, queued) = Default::default();
        let (automaton, kept) = (Automaton::new(larger), vec![Vec::new(); smaller.rules.len()]);
        Self { smaller, larger, automaton, atoms, members, kept, queue, queued, effort }
    }

    /// A smallest member of the smaller grammar's start that the larger's does not match.
    pub fn run<const PRUNES: bool>(&mut self) -> Result<Option<MemberId>, Exhausted> {
        let mut users = vec![Vec::new(); self.smaller.rules.len()];
        let alphabet = Alphabet::new(self.larger);
        for (index, rule) in self.smaller.rules.iter().enumerate() {
            for (alternative, shape) in (0..).zip(rule.alternatives.iter().map(|a| &a.shape)) {
                let user = (RuleId::from(index), alternative);
                for part in shape.rules() {
                    if users[part.index()].last() != Some(&user) {
                        users[part.index()].push(user);
                    }
                }
                for atom in alphabet.representatives(shape) {
                    self.atoms.push(atom);
                    self.offer(user, Parts::Atom(self.atoms.len() as u32 - 1))?;
                }
            }
        }
        while let Some((_, batch)) = self.queue.pop_first() {
            for member in batch {
                if self.is_redundant::<PRUNES>(&member)? {
                    continue;
                }
                let id = MemberId::from(self.members.len());
                self.members.push(member);
                self.kept[member.rule.index()].push(id);
                if member.rule == self.smaller.start
                    && !self.automaton.contains(member.state, self.larger.start)
                {
                    self.spend(member.size.saturating_mul(STORAGE_EFFORT))?;
                    return Ok(Some(id));
                }
                for &user in &users[member.rule.index()] {
                    self.extend(user, member.rule, id)?;
                }
            }
        }
        Ok(None)
    }

    fn is_redundant<const PRUNES: bool>(&mut self, member: &Member) -> Result<bool, Exhausted> {
        if !PRUNES {
            return Ok(self.queued[&(member.rule, member.state)] < member.size);
        }
        self.spend(self.kept[member.rule.index()].len() as u64)?;
        let rules = self.automaton.rules(member.state);
        let mut earlier = self.kept[member.rule.index()].iter().map(|&id| self[id].state);
        Ok(earlier.any(|state| is_subset(self.automaton.rules(state), rules)))
    }

    /// Offers all that an alternative builds from `new`, a member of `rule`, and the kept members.
    fn extend(
        &mut self,
        user: (RuleId, u32),
        rule: RuleId,
        new: MemberId,
    ) -> Result<(), Exhausted> {
        match self.smaller[user.0].alternatives[user.1 as usize].shape {
            Shape::Pair(first, rest) => {
                if first == rule {
                    for index in 0..self.kept[rest.index()].len() {
                        self.offer(user, Parts::Pair(new, self.kept[rest.index()][index]))?;
                    }
                }
                if rest == rule {
                    for index in 0..self.kept[first.index()].len() {
                        self.offer(user, Parts::Pair(self.kept[first.index()][index], new))?;
                    }
                }
                Ok(())
            }
            Shape::Vector(_) => self.offer(user, Parts::Vector(new)),
            Shape::Record(_) => self.offer(user, Parts::Record(new)),
            Shape::Bytes(_) => self.offer(user, Parts::Bytes(new)),
            _ => self.offer(user, Parts::Same(new)),
        }
    }

    fn offer(&mut self, (rule, alternative): (RuleId, u32), parts: Parts) -> Result<(), Exhausted> {
        let automaton = &mut self.automaton;
        let of = |id: MemberId| &self.members[id.index()];
        let around = |id| of(id).size.saturating_add(1);
        let before = automaton.work();
        let (state, size) = match parts {
            Parts::Atom(index) => (automaton.atom(&self.atoms[index as usize]), 1),
            Parts::Pair(first, rest) => (
                automaton.pair(of(first).state, of(rest).state),
                around(first).saturating_add(of(rest).size),
            ),
            Parts::Vector(items) => (automaton.vector(of(items).state), around(items)),
            Parts::Bytes(items) => (automaton.bytes(of(items).state), around(items)),
            Parts::Record(items) => (automaton.record(of(items).state), around(items)),
            Parts::Same(inner) => (of(inner).state, of(inner).size),
        };
        self.spend(1 + self.automaton.work() - before)?;
        if self.queued.get(&(rule, state)).is_none_or(|&least| size < least) {
            self.spend(STORAGE_EFFORT)?;
            self.queued.insert((rule, state), size);
            let member = Member { rule, alternative, parts, state, size };
            self.queue.entry(size).or_default().push(member);
        }
        Ok(())
    }

    fn spend(&mut self, effort: u64) -> Result<(), Exhausted> {
        self.effort = self.effort.checked_sub(effort).ok_or(Exhausted)?;
        Ok(())
    }
}

arenas!(Search<'_> { members[MemberId]: Member });

/// Both are in order.
fn is_subset(small: &[RuleId], large: &[RuleId]) -> bool {
    let mut rest = large.iter();
    small.len() <= large.len()
        && small.iter().all(|rule| rest.find(|&other| other >= rule) == Some(rule))
}
