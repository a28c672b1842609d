//! Moving what waits for a conditional into its branches: `(run (if test a b))` becomes
//! `(if test (run a) (run b))`, so that `a` and `b` stay static under a dynamic test.

use rustc_hash::FxHashSet;

use super::{Class, Kind, Made, Source, Term, TermId};
use crate::support::deeper;

impl Source {
    /// A conditional within a term's operands that can be decided before the rest of it.
    pub fn choice(&self, context: TermId) -> Option<TermId> {
        let count = if let Kind::Let(_) = self[context].kind { 1 } else { usize::MAX };
        let mut pending: Vec<_> = self[context].operands.iter().take(count).rev().collect();
        let mut has_computed = false;
        while let Some(&term) = pending.pop() {
            match self[term].kind {
                Kind::If if !has_computed || self.is_quiet(self[term].operands[0]) => {
                    return self.is_finite(term).then_some(term);
                }
                Kind::Local(_) | Kind::Constant(_) => {}
                _ if self.is_quiet(term) => has_computed = true,
                Kind::Operate(..) | Kind::Call(_) => {
                    // Whatever follows this term in `pending` comes after its own work.
                    pending = self[term].operands.iter().rev().collect();
                }
                _ => break,
            }
        }
        None
    }

    /// Puts a copy of the context around each outcome of a choice, in place.
    pub fn distribute(&mut self, context: TermId, choice: TermId) {
        let moved = self.around_outcomes(context, choice, choice);
        self.terms[context.index()] = self[moved].clone();
    }

    /// A conditional, and those that are its branches, and so on.
    pub fn conditionals(&self, choice: TermId) -> Vec<TermId> {
        let (mut all, mut next) = (vec![choice], 0);
        while let Some(&term) = all.get(next) {
            all.extend(self[term].operands[1..].iter().filter(|&&branch| self.is_if(branch)));
            next += 1;
        }
        all
    }

    fn is_if(&self, term: TermId) -> bool {
        matches!(self[term].kind, Kind::If)
    }

    fn around_outcomes(&mut self, context: TermId, choice: TermId, part: TermId) -> TermId {
        let mut term = self[part].clone();
        let Kind::If = term.kind else { return self.copy(context, choice, part) };
        for branch in &mut term.operands[1..] {
            *branch = deeper(|| self.around_outcomes(context, choice, *branch));
        }
        self.add(term)
    }

    fn copy(&mut self, root: TermId, old: TermId, new: TermId) -> TermId {
        if root == old {
            return new;
        }
        let mut term = self[root].clone();
        for operand in &mut term.operands {
            *operand = deeper(|| self.copy(*operand, old, new));
        }
        let copy = self.add(term);
        if self.mentions.contains(&root) {
            self.mentions.insert(copy);
        }
        copy
    }

    fn add(&mut self, term: Term) -> TermId {
        self.terms.push(term);
        TermId::from(self.terms.len() - 1)
    }

    /// Whether a term can neither have an effect nor see one.
    fn is_quiet(&self, root: TermId) -> bool {
        self.parts(root).into_iter().all(|term| match self[term].kind {
            Kind::Local(_) | Kind::Constant(_) => true,
            Kind::Operate(id, _) => {
                !matches!(self[id].class, Class::Effect(_) | Class::Abort | Class::Dynamic)
                    && !self[id].may_call_back()
            }
            _ => false,
        })
    }

    /// A choice between parts of static data has few outcomes, and so has one between a jump and
    /// the next place. One between ways to count may have no end of them.
    fn is_finite(&self, choice: TermId) -> bool {
        let branches = self.conditionals(choice).into_iter().flat_map(|id| &self[id].operands[1..]);
        let outcomes: Vec<_> = branches.copied().filter(|&branch| !self.is_if(branch)).collect();
        let is_part = |term: TermId| match self[term].kind {
            Kind::Local(_) | Kind::Constant(_) | Kind::Global(_) => true,
            Kind::Operate(id, _) => matches!(
                self[id].class,
                Class::Path(_) | Class::Select(..) | Class::Pure(Made::Part) | Class::Abort
            ),
            _ => false,
        };
        let variables = |&outcome: &TermId| -> FxHashSet<_> {
            let local = |term: TermId| match self[term].kind {
                Kind::Local(variable) => Some(variable),
                _ => None,
            };
            self.parts(outcome).into_iter().filter_map(local).collect()
        };
        let used: Vec<_> = outcomes.iter().map(variables).filter(|all| !all.is_empty()).collect();
        outcomes.iter().all(|&outcome| is_part(outcome))
            || used.iter().any(|a| used.iter().any(|b| a.is_disjoint(b)))
    }
}
