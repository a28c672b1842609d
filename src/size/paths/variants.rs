//! Which variant of a procedure serves a call: each is analysed for one pattern of its inputs.
//!
//! This is what tells one `map` from another, carries an integer's sign round a loop, and breaks a
//! cycle of calls that the head of a form rules out. It is call-pattern specialization, as in
//! Peyton Jones's SpecConstr.

use std::rc::Rc;

use super::Exploration;
use super::terms::{Field, Form, NODES, Quantity, TermId, Terms};
use crate::analysis::Observations;
use crate::analysis::domain::kinds::{ANY, INTEGER, Kinds, NUMBER, PAIR, PROCEDURE};
use crate::semantics::{Code, Label, ProcedureId};
use crate::syntax::Atom;

/// How deep closures are nested in a pattern.
const DEEPEST: usize = 3;
/// How many pairs of rewritten forms one call's patterns spell out.
const MOST_PAIRS: usize = 20;
/// How many integers of one call are compared with each other.
const MOST_ORDERED: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub procedure: ProcedureId,
    pub role: Role,
    /// The user's call that led to it, if each such call has variants of its own.
    pub site: Option<Label>,
    pub captured: Vec<Pattern>,
    pub parameters: Vec<Pattern>,
    /// Differences among the inputs, which are numbered in the order of their patterns.
    pub differences: Vec<(Quantity<usize>, Quantity<usize>, i64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// Called once, from outside.
    Entry,
    /// Called by those who have terms for the variables that it closes over.
    Known,
    /// Called by those who were handed the closure, and cannot see into it.
    Opaque,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    /// One input.
    Value { kinds: Kinds, head: Option<Atom>, procedures: Option<Rc<[ProcedureId]>> },
    /// A closure, whose variables are inputs.
    Closure(ProcedureId, Vec<Pattern>),
    /// A pair of a form that the caller has just built. It is no input, so it needs no potential.
    /// That is how a rewrite may make a form larger, as when `let*` becomes nested `let`s.
    Pair(Box<[Pattern; 2]>),
    /// A keyword of such a form, or the end of one of its lists.
    Atom(Atom),
}

impl Pattern {
    pub fn of_kinds(kinds: Kinds) -> Self {
        Self::Value { kinds, head: None, procedures: None }
    }

    /// A term for the pattern. Its inputs are added to `inputs`.
    pub fn instantiate(&self, terms: &mut Terms, inputs: &mut Vec<TermId>, at: Label) -> TermId {
        match self {
            Self::Closure(procedure, captured) => {
                let captured = captured.iter().map(|own| own.instantiate(terms, inputs, at));
                let form = Form::Closure(*procedure, captured.collect());
                terms.add(form, PROCEDURE, at)
            }
            Self::Pair(fields) => {
                let [car, cdr] = fields.each_ref().map(|own| own.instantiate(terms, inputs, at));
                terms.add(Form::Pair(car, cdr), PAIR, at)
            }
            Self::Atom(atom) => terms.atom(atom.clone(), at),
            Self::Value { kinds, head, procedures } => {
                let input = terms.add(Form::Leaf, *kinds, at);
                terms[input].procedures = procedures.clone();
                if let Some(head) = head
                    && let Some(car) = terms.part(input, Field::Car)
                {
                    terms[car].atoms = Some([head.clone()].into());
                    _ = terms.narrow(car, ANY);
                }
                inputs.push(input);
                input
            }
        }
    }
}

impl Variant {
    /// The variant that assumes nothing.
    pub fn general(code: &Code, procedure: ProcedureId, role: Role) -> Self {
        let own = &code.procedures[procedure.index()];
        let any = |count| vec![Pattern::of_kinds(ANY); count];
        let (captured, parameters) = (any(own.captures.len()), any(own.parameters.len()));
        Self { procedure, role, site: None, captured, parameters, differences: Vec::new() }
    }

    /// The variant for a call of a known closure, with a term for each of its inputs.
    pub fn of_call(
        exploration: &Exploration,
        terms: &Terms,
        (procedure, site): (ProcedureId, Option<Label>),
        captured: &[TermId],
        operands: &[TermId],
    ) -> (Self, Vec<TermId>) {
        let Exploration { code, observations, precision, .. } = *exploration;
        let is_library = !code.procedures[procedure.index()].span.is_known();
        let pairs = if precision.spells_forms { MOST_PAIRS } else { 0 };
        let mut call = Matching { observations, terms, is_library, pairs, inputs: vec![] };
        let (captured, parameters) = (call.patterns(captured, 0), call.patterns(operands, 0));
        let differences = call.differences();
        (
            Self { procedure, role: Role::Known, site, captured, parameters, differences },
            call.inputs,
        )
    }
}

struct Matching<'a> {
    observations: &'a Observations,
    terms: &'a Terms,
    is_library: bool,
    /// How many more pairs may be spelled out.
    pairs: usize,
    inputs: Vec<TermId>,
}

impl Matching<'_> {
    fn patterns(&mut self, terms: &[TermId], depth: usize) -> Vec<Pattern> {
        terms.iter().map(|&term| self.pattern(term, depth)).collect()
    }

    fn pattern(&mut self, id: TermId, depth: usize) -> Pattern {
        let term = &self.terms[id];
        // A continuation that wraps others of its kind would give a variant for each chain.
        if let Form::Closure(procedure, captured) = &term.form
            && depth < DEEPEST
            && (self.is_library || !self.observations.nests(*procedure))
        {
            return Pattern::Closure(*procedure, self.patterns(captured, depth + 1));
        }
        if self.pairs > 0 && holds_form(self.terms, id) {
            return self.spelled_out(id);
        }
        self.input(id)
    }

    fn spelled_out(&mut self, id: TermId) -> Pattern {
        match (&self.terms[id].form, self.terms[id].atom()) {
            (&Form::Pair(car, cdr), _) if self.pairs > 0 => {
                self.pairs -= 1;
                Pattern::Pair(Box::new([car, cdr].map(|field| self.spelled_out(field))))
            }
            (Form::Loaded, Some(atom @ (Atom::Symbol(_) | Atom::Null))) => {
                Pattern::Atom(atom.clone())
            }
            _ => self.input(id),
        }
    }

    fn input(&mut self, id: TermId) -> Pattern {
        let term = &self.terms[id];
        self.inputs.push(id);
        let car = match term.form {
            Form::Pair(car, _) => Some(car),
            Form::Leaf if term.kinds == PAIR => self.terms.known_part(id, Field::Car),
            _ => None,
        };
        let head = car.and_then(|car| self.terms[car].atom());
        let head = head.filter(|head| !self.is_library && matches!(head, Atom::Symbol(_))).cloned();
        let class = [INTEGER, NUMBER, ANY & !NODES].into_iter().find(|all| term.kinds & !all == 0);
        let kinds = if head.is_some() { PAIR } else { class.unwrap_or(ANY) };
        let is_procedure = self.is_library && term.kinds == PROCEDURE;
        Pattern::Value { kinds, head, procedures: term.procedures.clone().filter(|_| is_procedure) }
    }

    /// Which integers are natural, which negative, and which no less than which others.
    fn differences(&self) -> Vec<(Quantity<usize>, Quantity<usize>, i64)> {
        let integers = self.inputs.iter().enumerate();
        let integers = integers
            .filter_map(|(index, &id)| Some((Quantity::Value(index), self.terms.integer(id)?)));
        let zero = (Quantity::Zero, (Quantity::Zero, 0));
        let all: Vec<_> = integers.take(MOST_ORDERED).chain([zero]).collect();
        let pairs = all.iter().flat_map(|a| all.iter().map(move |b| (a, b)));
        let known = pairs.filter(|(a, b)| a.0 != b.0).filter_map(|(&(a, x), &(b, y))| {
            let wanted = i64::from(a == Quantity::Zero);
            (self.terms.least(x.0, y.0)? + x.1 - y.1 >= wanted).then_some((a, b, wanted))
        });
        known.collect()
    }
}

/// Whether the path has built this value, with a keyword at the head of one of its first pairs.
pub fn holds_form(terms: &Terms, id: TermId) -> bool {
    let mut pending = vec![id];
    for _ in 0..2 * MOST_PAIRS {
        let Some(next) = pending.pop() else { break };
        if let Form::Pair(car, cdr) = terms[next].form {
            if matches!(terms[car].atom(), Some(Atom::Symbol(_))) {
                return true;
            }
            pending.extend([cdr, car]);
        }
    }
    false
}
