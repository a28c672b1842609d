//! Calls that carry the caller's facts: selectors and local procedures.
//!
//! A call passes sets, so `(lambda-body e)` would be a new term each time, and a local procedure
//! would know only what had been tested when it was made. Matching macros make each failure
//! continuation before the tests that lead to it.

use crate::analysis::domain::store::Which;
use crate::analysis::domain::{Class, Set};
use crate::analysis::policy::contexts::Site;
use crate::analysis::transfer::evaluation::{Evaluation, Step, Stopped};
use crate::analysis::transfer::facts::Term;
use crate::semantics::{self, Procedure, Stack};

/// How many helpers may be evaluated in place, one inside another.
const DEEPEST: usize = 3;

impl Evaluation<'_, '_> {
    /// Evaluates the callee on the caller's own terms, if it is a selector or a local test.
    /// `frame` is the callee followed by its operands.
    pub fn call_in_place(
        &mut self,
        callees: Set,
        direct: bool,
        frame: &[Term],
    ) -> Option<Step<Term>> {
        let only = self.values().only(callees)?;
        let object = self.values().as_object(only)?;
        let Class::Closure(id) = object.class else { return None };
        let (code, traits) = (self.solver.code, self.solver.traits(id));
        let procedure = &code.procedures[id.index()];
        let is_local_test = traits.tests_captures && self.closures.contains_key(&frame[0]);
        if !(traits.selects || is_local_test)
            || procedure.required as usize + 1 != frame.len()
            || self.returns.len() == DEEPEST
        {
            return None;
        }
        let call = self.site();
        self.context =
            self.solver.contexts.of_call(code, call, direct, procedure, object.site?.context);
        self.returns.push(Vec::new());
        self.evaluate(procedure, frame.to_vec());
        let result = self.returns.pop().and_then(|paths| self.merge(paths));
        (self.facts.at, self.context) = (call.at, call.context);
        if let Some(term) = result {
            let set = self.current(term);
            self.solver.activations.other_results.insert((set, id));
        }
        Some(result.ok_or(Stopped))
    }

    /// Takes the core through a body. `slots` holds the closure and the parameters.
    pub fn evaluate(&mut self, procedure: &Procedure, mut slots: Vec<Term>) {
        self.values().effort += u64::from(procedure.size);
        slots.resize(slots.len().max(procedure.frame_size as usize), slots[0]);
        semantics::run(self.solver.code, self, &mut Stack::new(slots), procedure.entry, 0);
    }

    /// A closure that this body has made, with what has since been found out about its variables.
    /// It is another producer for the same object, so it must not get out as a value.
    pub fn as_now_known(&mut self, closure: Term, operands: usize) -> Option<Set> {
        let (procedure, made, captured) = self.closures.get(&closure)?.clone();
        if captured.is_empty() || self.solver.traits(procedure).names_itself {
            return None;
        }
        let fields = (operands..).zip(captured).map(|(index, term)| self.export(term, index));
        let (fields, site) = (fields.collect::<Vec<_>>(), Site { at: made, context: self.context });
        Some(self.solver.store.make(site, Which::Called, Class::Closure(procedure), &fields))
    }
}
