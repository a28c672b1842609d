//! `eval`, where its operand is concrete.
//!
//! The program proper has no expander. So the forms that may call `eval` are first *rehearsed* on
//! the machine of the macros, and each operand that they give it is expanded into the program, where
//! the same calls find their code in order.

use super::expander::Expander;
use super::scope::{Binding, Context};
use super::top_level::{Definition, Source, State};
use super::transformers::Conversation;
use crate::builtins::primitives::Primitive;
use crate::diagnostic::Result;
use crate::ir::{ExpressionId, ExpressionKind, Object, Origin};
use crate::syntax::{Atom, Datum, Span, Symbol};

pub struct Evaluation {
    /// The top-level form that called `eval`, unless the entry did.
    caller: Option<usize>,
    operand: Datum,
    thunk: ExpressionId,
}

/// What one call of `eval` counts for, in nodes of code. Each is linked and kept.
const EVALUATION_COST: usize = 200;

impl Expander<'_> {
    /// Takes the operand of `eval` as a top-level form, and gives a thunk for its value.
    pub fn evaluate(&mut self, form: &Datum, talk: &Conversation) -> Result<Datum> {
        self.charge(EVALUATION_COST, talk.span)?;
        let (Context { scope, position, anchor, form: caller, .. }, span) =
            (&self.context, talk.span);
        let mut context = Context::at(scope.top_level(), *position, *anchor);
        context.form = *caller;
        self.within(context, |this| {
            let (first, module) = (this.definitions.len(), this.context.scope.module);
            this.scan(form, &mut Vec::new())?;
            let is_own = |own: &Definition| own.is_users() && own.scope.module == module;
            let forms: Vec<_> = (first..this.definitions.len())
                .filter(|&own| is_own(&this.definitions[own]))
                .collect();
            let steps = forms.into_iter().map(|index| this.evaluated(index, talk));
            let steps = steps.collect::<Result<_>>()?;
            let body = this.sequence(steps, span);
            let thunk = this.procedure(Vec::new(), None, body, span);
            if talk.is_program {
                let evaluation =
                    Evaluation { caller: this.context.form, operand: form.clone(), thunk };
                this.phase.evaluations.push(evaluation);
            }
            let global = this.global(Symbol::new("eval"), span, Origin::Library);
            let definition = Definition::new(Some(global), Source::Expanded(thunk), span);
            let index = this.add_definition(Definition { is_for_macro: true, ..definition });
            this.instantiate(index, span)?;
            Ok(Object::Global(global).datum())
        })
    }

    /// The code that the thunk has for one form. What a macro defines with `eval` stays a top-level
    /// definition, before the macro's use. Anything else is left to the thunk.
    fn evaluated(&mut self, index: usize, talk: &Conversation) -> Result<ExpressionId> {
        let Definition { global, span, .. } = self.definitions[index];
        if global.is_some() && !talk.is_program {
            self.instantiate(index, span)?;
            return Ok(self.unspecified(span));
        }
        self.definitions[index].is_for_macro = true;
        self.value(index)?;
        let value = match std::mem::replace(&mut self.definitions[index].state, State::Waiting) {
            State::Done { value, .. } => value,
            _ => Ok(self.unspecified(span)),
        };
        self.definitions[index].source = Source::Expanded(self.unspecified(span));
        let Some(global) = self.definitions[index].global.take() else { return value };
        self.definers.entry(global).or_default().retain(|&own| own != index);
        self.program.globals[global.index()].assigned = true;
        Ok(self.emit(ExpressionKind::SetGlobal(global, value?), span))
    }

    /// Rehearses the top-level forms if they may call `eval`, and the entry if its arguments are known.
    pub fn rehearse(&mut self, forms: &[usize]) -> Result<()> {
        let Some(&Some(Binding::Global(eval))) = self.builtins.get(&Symbol::new("eval")) else {
            return Ok(());
        };
        let runs = |&own: &usize| match self.definitions[own].state {
            State::Done { value: Ok(value), .. } => !self.program.is_lambda(value),
            _ => false,
        };
        let needed = self.needed(forms.iter().copied().filter(runs).collect())?;
        let call = self.program.entry.zip(self.host.arguments());
        if call.is_none() && !needed.iter().any(|own| self.definitions[own.0].global == Some(eval))
        {
            return Ok(());
        }
        // What fails or reaches a limit here does so again in the program, which reports it.
        if self.run_all(forms.to_vec()).is_ok()
            && let Some(((_, entry), arguments)) = call
        {
            let mut talk =
                Conversation::new(self, self.context.scope, self.program[entry].span, true);
            talk.is_program = true;
            let _ = self.converse(&mut talk, Object::Global(entry), arguments);
        }
        self.list_evaluations()
    }

    /// Adds the first form of the program, which sets the library's list of them.
    fn list_evaluations(&mut self) -> Result<()> {
        let (mut evaluations, span) = (std::mem::take(&mut self.phase.evaluations), Span::NONE);
        evaluations
            .sort_by_key(|own| own.caller.map_or((usize::MAX, true, 0), |form| self.order(form)));
        let mut list = self.atom(Atom::Null, span);
        for Evaluation { operand, thunk, .. } in evaluations.into_iter().rev() {
            let operand = self.constant(&operand, span)?;
            let parts = [self.procedure(Vec::new(), None, operand, span), thunk];
            let entry = self.primitive(Primitive::Cons, parts, span);
            list = self.primitive(Primitive::Cons, [entry, list], span);
        }
        let call = self.call_library("%expect-evaluations", [list], span)?;
        let index = self.add_definition(Definition::new(None, Source::Expanded(call), span));
        self.definitions[index].anchor = 0;
        Ok(())
    }
}
