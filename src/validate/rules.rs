//! The rules for operators: which are opened, which are computed, and which are events.

use super::identity::{by_identity, require_identity};
use super::machine::Machine;
use super::run::{Environment, Event, Frame, Next, Run, World, beyond};
use super::terms::{Head, Name, TermId, Terms};
use crate::builtins::library;
use crate::builtins::primitives::Primitive;
use crate::builtins::signature::{Signature, sorts};
use crate::diagnostic::Result;
use crate::ir::{GlobalId, Operator, Origin, Purity, Role};
use crate::standard::Calculated;
use crate::syntax::Symbol;

/// The library procedures that are only other ways to write what has a rule.
const OPENED: &[&str] =
    &["apply", "values", "void", "acons", "alist-cons", "cons*", "%list->values", "%spread"];

impl Machine<'_> {
    pub fn operate(
        &mut self,
        world: &mut World,
        run: &mut Run,
        operator: Operator,
        operands: Vec<TermId>,
    ) -> Result<Next> {
        let (program, full) = (self.program, operator.name(self.program));
        let global = if let Operator::Global(global) = operator { Some(global) } else { None };
        let role = global.and_then(|global| program[global].role);
        let is_built_in = global.is_none_or(|global| program[global].origin == Origin::Library);
        let built_in = if is_built_in { full } else { "" };
        let symbol = Symbol::new(match built_in {
            "%append" | "%member" | "%assoc" => &full[1..],
            _ => full,
        });
        let name = Name { symbol, is_declared: !is_built_in };
        let arity = Primitive::named(built_in).and_then(Primitive::arity);
        if arity.is_some_and(|arity| arity != operands.len()) {
            return Ok(Next::Stop(Event::Fails(None)));
        }
        let aborts = is_built_in && self.signatures.of(operator).aborts();
        if aborts || role == Some(Role::Primitive(Purity::Aborts)) {
            return Ok(Next::Stop(Event::Fails(Some((name, operands)))));
        }
        let known: Vec<_> = operands.iter().map(|&operand| world.terms.sorts(operand)).collect();
        let signature = self.signatures.of_call(operator, &known);
        if let Some(next) = self.structural(world, run, built_in, signature, &operands)? {
            return Ok(next);
        }
        let terms = &world.terms;
        // On an empty list it calls nothing, but must still be opened to lose its procedure.
        let calls = !self.signatures.of(operator).calls.is_empty();
        let is_on_store = is_built_in
            && arity.is_none()
            && (operands.iter().any(|&operand| run.store.contents(operand).is_some())
                || makes_table(terms, built_in, signature, &operands)
                    && world.may_store((self.side, run.at)));
        // The library's code then works in the store, until what it works on is exposed.
        if let Some(places) = world.stored.as_mut().filter(|_| is_on_store && !signature.is_pure())
        {
            places.insert((self.side, run.at));
        }
        let has_stored = operands.iter().any(|&operand| terms.traits(operand).has_stored);
        // Of two lists that are gone over together, either bounds the unfolding.
        let has_two_lists = match built_in {
            "map" | "for-each" => operands.len() == 3,
            "fold" | "fold-left" | "fold-right" => operands.len() == 4,
            _ => false,
        };
        let mut lists = operands.iter().rev().take(1 + usize::from(has_two_lists));
        let is_known = lists.any(|&list| !terms.is_symbolic(list));
        let is_procedure = |&operand: &TermId| {
            matches!(terms[operand].head, Head::Closure(..) | Head::Operator(_))
        };
        let is_opened = OPENED.contains(&built_in)
            || is_built_in && signature.is_identity()
            || library::selector_path(built_in).is_some()
            || is_on_store
            || matches!(built_in, "list-ref" | "list-tail") && is_known
            || is_built_in
                && signature.is_test()
                && operands.iter().any(|&it| !terms.is_symbolic(it))
                && !operands.iter().all(|&it| terms.traits(it).is_data)
                && arity.is_none()
            || is_built_in
                && signature.is_pure()
                && calls
                && operands.iter().any(is_procedure)
                && (is_known || built_in.starts_with('%'));
        if let Some(global) = global.filter(|_| is_opened) {
            let Some(&definition) = self.signatures.definitions.of(global).last() else {
                return Err(beyond(run.at, full));
            };
            return match program.final_lambda(definition) {
                Some(lambda) if program.is_lambda(definition) => {
                    self.call(world, run, lambda, Environment::new(), operands)
                }
                _ => {
                    run.stack.push(Frame::Apply(operands));
                    Ok(Next::Evaluate(definition, Environment::new()))
                }
            };
        }

        let is_data = operands.iter().all(|&operand| terms.traits(operand).is_data);
        let event = |operands| Next::Stop(Event::Does { name: Some(name), signature, operands });
        if signature.identifies && !by_identity(built_in) {
            if is_data && signature.is_pure() && terms.repeats(&operands) {
                world.needs_identity = true;
                world.privacy.expose(&operands);
                return Err(beyond(run.at, &format!("`{full}` on these objects")));
            }
            if !is_data || !signature.is_pure() {
                world.privacy.expose(&operands);
                world.constants.let_out(&operands);
                require_identity(world, run)?;
            }
        }
        let terms = &world.terms;
        let has_constant = operands.iter().any(|&operand| terms.traits(operand).is_data)
            && (built_in == "equal?"
                || matches!(name.text(), "member" | "assoc") && is_built_in && operands.len() == 2);
        world.equates |= signature.equates && !is_data && !has_constant;
        world.has_opaque_objects |= signature.makes & (sorts::PROCEDURE | sorts::RECORD) != 0;
        if !signature.is_pure() {
            let is_target = |(position, &operand): (usize, &TermId)| {
                signature.changes.has(position)
                    && !terms.is_symbolic(operand)
                    && terms.sorts(operand) & signature.writes != 0
            };
            if is_built_in && operands.iter().enumerate().any(is_target) {
                world.privacy.change(operands[0]);
                world.privacy.expose(&operands);
                return Err(beyond(run.at, "changing a constant"));
            }
            // Reading such a part of a table would have been taken for pure.
            if is_built_in && arity.is_some() && signature.writes & !world.mutable != 0 {
                return Err(beyond(run.at, "this change within a table"));
            }
            return Ok(event(operands));
        }
        if is_data {
            let data: Vec<_> = operands.iter().map(|&operand| world.terms.datum(operand)).collect();
            let calculated = self.calculated.entry((operator, operands.clone()));
            match calculated.or_insert_with(|| self.calculator.apply(operator, &data)).clone() {
                Calculated::Fails => return Ok(Next::Stop(Event::Fails(None))),
                Calculated::Unsupported => {
                    return Err(beyond(run.at, &format!("`{full}` on these operands")));
                }
                Calculated::Unknown => {
                    return Err(beyond(
                        run.at,
                        &format!("this call of `{full}`, which did not end"),
                    ));
                }
                Calculated::Value(datum) => {
                    let value = world.terms.constant(&datum);
                    let place = (self.side, run.at);
                    if let Some(value) = value.filter(|_| world.is_private(signature.makes, place))
                    {
                        world.privacy.made_all(&world.terms, value, place);
                    }
                    let is_shared = |&value: &TermId| {
                        !world.is_public(signature.makes, place) || world.terms.is_simple(value)
                    };
                    return Ok(value
                        .filter(is_shared)
                        .map_or_else(|| event(operands), Next::Return));
                }
            }
        }
        let has_closure = operands.iter().any(|&operand| world.terms.traits(operand).has_closure);
        let may_act = !signature.calls.is_empty() && (world.has_effects || world.mutable != 0);
        if has_closure
            || has_stored
            || may_act
            || (signature.reads | signature.makes) & world.mutable != 0
        {
            return Ok(event(operands));
        }
        let result = world.terms.make(Head::Result(name), operands);
        if run.rules_out(&world.terms, result) {
            return Ok(Next::Return(world.terms.boolean(false)));
        }
        if self.signatures.of(operator).returns == sorts::BOOLEAN {
            world.booleans.insert(Head::Result(name));
        }
        if signature.may_fail {
            run.done.entry(result).or_insert(run.at);
        }
        Ok(Next::Return(result))
    }

    /// An operator that is used as a value may be applied out of sight, to anything.
    pub fn hand_over(&mut self, world: &mut World, run: &Run, operator: GlobalId) -> Result<()> {
        let signature = self.signatures.of(Operator::Global(operator));
        world.equates |= signature.equates;
        world.has_opaque_objects |= signature.makes & (sorts::PROCEDURE | sorts::RECORD) != 0;
        if signature.identifies { require_identity(world, run) } else { Ok(()) }
    }
}

fn makes_table(terms: &Terms, name: &str, signature: Signature, operands: &[TermId]) -> bool {
    (name.contains("hash") || name.contains("table"))
        && signature.makes & sorts::RECORD != 0
        && signature.changes.is_empty()
        && operands.iter().all(|&operand| !terms.is_symbolic(operand))
}
