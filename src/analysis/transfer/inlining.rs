//! Calls that carry the caller's facts: selectors and local procedures.
//!
//! A call passes sets, so `(lambda-body e)` would be a new term each time, and a local procedure
//! would know only what had been tested when it was made. Matching macros make each failure
//! continuation before the tests that lead to it.

use crate::analysis::domain::kinds::NULL;
use crate::analysis::domain::store::Which;
use crate::analysis::domain::{Class, Set, Site, Snapshots};
use crate::analysis::policy::{Inlining, Policy};
use crate::analysis::transfer::evaluation::{Evaluation, Step, Stopped};
use crate::analysis::transfer::facts::{Origin, Term};
use crate::semantics::{self, Interpretation, Procedure, Stack};

impl Evaluation<'_> {
    /// Evaluates the callee on the caller's own terms, if it is a selector or a local test.
    /// `frame` is the callee followed by its operands.
    pub fn call_in_place(
        &mut self,
        callees: Set,
        direct: bool,
        frame: &[Term],
    ) -> Option<Step<Term>> {
        let only = self.values().only(callees)?;
        let (id, home) = self.values().as_closure(only)?;
        let (code, policy, call) = (self.code(), self.setting.policy, self.site());
        let procedure = &code.procedures[id.index()];
        let is_inlined = match policy.inlining(id) {
            Inlining::Never => false,
            Inlining::IfLocal => {
                !procedure.captures.is_empty() && self.closures.contains_key(&frame[0])
            }
            Inlining::Always => true,
        };
        if !is_inlined
            || procedure.required as usize + 1 != frame.len()
            || self.returns.len() >= policy.limits.inlining_depth
        {
            return None;
        }
        let contexts = &mut self.state.store.contexts;
        let sensitivity = policy.sensitivity[Policy::owner(code, contexts, id, call).index()];
        let context = policy.context(code, contexts, (call, direct), (id, home), sensitivity);
        self.context = contexts.intern(context);
        self.returns.push(Vec::new());
        let mut slots = frame.to_vec();
        if procedure.has_rest {
            let none = self.values().sort(NULL);
            slots.push(self.term(none, Origin::Unknown));
        }
        self.evaluate(procedure, slots);
        let result = self.returns.pop().and_then(|paths| self.merge(paths));
        (self.facts.at, self.context) = (call.at, call.context);
        if let Some(term) = result {
            let set = self.current(term);
            self.state.inlined_results.insert((set, id));
        }
        Some(result.ok_or(Stopped))
    }

    /// Takes the core through a body. `slots` holds the closure and the parameters.
    pub fn evaluate(&mut self, procedure: &Procedure, mut slots: Vec<Term>) {
        self.values().effort += u64::from(procedure.size);
        if let Some(result) = self.model(procedure, &slots[1..]) {
            return result.into_iter().for_each(|value| _ = self.finish(value));
        }
        slots.resize(slots.len().max(procedure.frame_size as usize), slots[0]);
        semantics::run(self.code(), self, &mut Stack::new(slots), procedure.entry, 0);
    }

    /// A closure that this body has made, with what has since been found out about its variables.
    /// It is another producer for the same object, so it must not get out as a value.
    pub fn as_now_known(&mut self, closure: Term, operands: usize) -> Option<Set> {
        let (procedure, made, captured) = self.closures.get(&closure)?.clone();
        if captured.is_empty() || self.code().procedures[procedure.index()].names_itself {
            return None;
        }
        let fields = (operands..).zip(captured).map(|(index, term)| self.hand_on(term, index));
        let (fields, site) =
            (fields.collect::<Snapshots>(), Site { at: made, context: self.context });
        Some(self.state.store.make(site, Which::Called, Class::Closure(procedure), &fields))
    }
}
