//! Running a pure procedure on each known atom. A loop over a symbol's characters is beyond the
//! abstract values, but the standard interpretation can say what it gives for each symbol at hand.
//!
//! The call is analysed as any other first. This only takes from its result what cannot be.

use super::evaluation::{Evaluation, Step};
use super::facts::{Implied, Origin, Term};
use super::primitives::computed;
use crate::analysis::domain::kinds::{BOOLEAN, CHAR, FALSE, NULL, NUMBER, SCALAR, STRING, SYMBOL};
use crate::analysis::domain::{Flag, Leaf, Producer, Set};
use crate::ir::GlobalId;
use crate::standard::Sandbox;
use crate::syntax::Atom;

impl Evaluation<'_> {
    /// The result of a call, sharpened. `frame` is the callee followed by its operands.
    pub fn run_on_atoms(&mut self, frame: &[Term], result: Term) -> Step<Term> {
        let (policy, operands) = (self.setting.policy, &frame[1..]);
        let Origin::Global(global) = self.origin(frame[0]) else { return Ok(result) };
        if self.setting.problem.is_extension || !self.code().spans[self.facts.at.index()].is_known()
        {
            return Ok(result);
        }
        let set = self.current(result);
        if !self.is_vague(set) || self.is_text_in_the_making(set, operands) {
            return Ok(result);
        }
        let Some((choices, is_whole)) = self.choices(global, operands) else { return Ok(result) };
        let Some(answers) = self.answers(global, &choices) else { return Ok(result) };

        // Each outcome rules out the atoms that give the other.
        let mut implied = Implied::default();
        for (truth, facts) in [false, true].into_iter().zip(&mut implied) {
            for (index, &operand) in operands.iter().enumerate() {
                let whole = self.current(operand);
                let outcomes = |atom| {
                    let tried =
                        choices.iter().zip(&answers).filter(move |(it, _)| it[index] == atom);
                    tried.map(|(_, answer)| *answer != Atom::Boolean(false))
                };
                let kept = self.values().filter(whole, |values, id| {
                    let atom = values.as_atom(id).cloned();
                    atom.is_none_or(|atom| {
                        outcomes(atom.clone()).any(|it| it == truth) || outcomes(atom).count() == 0
                    })
                });
                facts.extend((kept != whole).then_some((operand, kept)));
            }
        }
        let is_fresh = |answer: &Atom| matches!(answer, Atom::String(_) | Atom::Bytes(_));
        // A string that is made from a number is most likely a buffer of that length.
        let is_buffer = choices.iter().flatten().any(|operand| matches!(operand, Atom::Number(_)));
        let is_exact =
            is_whole && !(answers.iter().any(is_fresh) && (is_buffer || !policy.computes_strings));
        let sets =
            answers.into_iter().filter(|_| is_exact).map(|it| computed(self, Leaf::Atom(it)));
        let sets: Vec<_> = sets.collect();
        let set = if is_exact { self.values().union_all(sets) } else { set };
        let sharper = self.value(set)?;
        for (facts, kinds) in implied.iter_mut().zip([FALSE, !FALSE]) {
            let before = self.current(result);
            facts.push((result, self.values().select(before, kinds)));
        }
        Ok(self.implying(sharper, implied))
    }

    /// Whether a result may be an atom, and is neither one known atom nor a name of known stem.
    fn is_vague(&mut self, set: Set) -> bool {
        let values = self.values();
        let is_sharp =
            |id| matches!(values.producer(id), Producer::Leaf(Leaf::Atom(_) | Leaf::Stem(_)));
        values.may_be(set, SCALAR & !NULL) && !values.only(set).is_some_and(is_sharp)
    }

    /// Whether a rope is built of numbers or strings. Their first values would stay in its grammar.
    fn is_text_in_the_making(&mut self, result: Set, operands: &[Term]) -> bool {
        self.setting.policy.is_text
            && self.values().ropes(result) != Set::EMPTY
            && operands.iter().any(|&operand| {
                let set = self.current(operand);
                self.values().may_be(set, NUMBER | STRING)
            })
    }

    /// The operands to try, and whether they are all that there can be. They need not be for a test
    /// of one operand.
    fn choices(&mut self, global: GlobalId, operands: &[Term]) -> Option<(Vec<Vec<Atom>>, bool)> {
        // A string is an object, which the user's code might compare with one of its own.
        let is_user = self.code().globals[global.index()].span.is_known();
        let single = BOOLEAN | NULL | NUMBER | if is_user { 0 } else { STRING };
        let (mut choices, mut is_whole) = (vec![Vec::new()], true);
        for &operand in operands {
            let set = self.current(operand);
            // A set of numbers is a counter on its way to being a sort.
            let kinds = SYMBOL | CHAR | if self.values().len(set) == 1 { single } else { 0 };
            let (tried, values) = (self.values().select(set, kinds), &self.state.store.values);
            let atoms: Vec<_> =
                values.peek(tried).iter().filter_map(|&id| values.as_atom(id)).collect();
            is_whole &= atoms.len() == values.len(set);
            if atoms.is_empty()
                || choices.len() * atoms.len() > self.limits().concrete_runs
                || !is_whole && operands.len() > 1
            {
                return None;
            }
            let longer = |choice: &Vec<Atom>| {
                atoms
                    .iter()
                    .map(|&atom| [&choice[..], std::slice::from_ref(atom)].concat())
                    .collect::<Vec<_>>()
            };
            choices = choices.iter().flat_map(longer).collect();
        }
        (!operands.is_empty()).then_some((choices, is_whole))
    }

    /// What the procedure gives for each choice, if that is always an atom.
    fn answers(&mut self, global: GlobalId, choices: &[Vec<Atom>]) -> Option<Vec<Atom>> {
        // The library does not hand out its own constants.
        let is_user = self.code().globals[global.index()].span.is_known();
        if self.state.store.strings_change || is_user && self.state.is_raised(Flag::ConstantChanged)
        {
            return None;
        }
        let (sandbox, steps) = (self.sandbox(), self.limits().concrete_steps);
        let known = self.state.answers.entry(global).or_default();
        let new: Vec<_> = choices.iter().filter(|&it| !known.contains_key(it)).cloned().collect();
        // A procedure that has never given an answer is most likely not pure.
        if !new.is_empty() && (known.is_empty() || known.values().any(Option::is_some)) {
            let (answers, effort) = sandbox.call_each(global, &new, steps);
            self.state.store.values.effort += effort;
            known.extend(new.into_iter().zip(answers));
        }
        choices.iter().map(|choice| known.get(choice)?.clone()).collect()
    }
}

impl<'a> Evaluation<'a> {
    fn sandbox(&self) -> &'a Sandbox {
        let problem = self.setting.problem;
        problem.sandbox.get_or_init(|| Sandbox::new(problem.program, problem.code))
    }
}
