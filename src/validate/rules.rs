//! The rules for operators, in the order in which `docs/validating.md` lists them.

use super::lists::on_spine;
use super::machine::Machine;
use super::run::{Environment, Event, Frame, Next, Run, World, beyond};
use super::terms::{Head, Name, TermId};
use crate::builtins::library;
use crate::builtins::primitives::Primitive;
use crate::builtins::signature::{Action, Comparison, Signature, sorts};
use crate::diagnostic::Result;
use crate::ir::{GlobalId, Operator, Origin, Purity, Role};
use crate::standard::Calculated;
use crate::syntax::{Atom, Number, Symbol};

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
        let calls = !signature.calls.is_empty();
        let is_known = operands.last().is_some_and(|&last| !terms.is_symbolic(last));
        let is_procedure = |&operand: &TermId| {
            matches!(terms[operand].head, Head::Closure(..) | Head::Operator(_))
        };
        let is_opened = OPENED.contains(&built_in)
            || is_built_in && signature.is_identity()
            || library::selector_path(built_in).is_some()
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
                world.privacy.expose(&operands);
                return Err(beyond(run.at, "changing a constant"));
            }
            return Ok(event(operands));
        }
        if is_data {
            let data: Vec<_> = operands.iter().map(|&operand| world.terms.datum(operand)).collect();
            let calculated = self.calculated.entry((operator, operands.clone()));
            match calculated.or_insert_with(|| self.calculator.apply(operator, &data)).clone() {
                Calculated::Fails => return Ok(Next::Stop(Event::Fails(None))),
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
        let may_act = calls && (world.has_effects || world.mutable != 0);
        if has_closure || may_act || (signature.reads | signature.makes) & world.mutable != 0 {
            return Ok(event(operands));
        }
        let result = world.terms.make(Head::Result(name), operands);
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

    pub fn list(&mut self, world: &mut World, run: &mut Run, items: &[TermId]) -> Next {
        let place = (self.side, run.at);
        if !world.is_public(sorts::PAIR, place) {
            let list = world.terms.list(items, None);
            if world.is_private(sorts::PAIR, place) {
                world.privacy.made_spine(&world.terms, list, place);
            }
            return Next::Return(list);
        }
        run.stack.extend(items.iter().copied().map(Frame::Cons));
        Next::Return(world.terms.atom(Atom::Null))
    }

    /// The rules that need only the outside of their operands.
    fn structural(
        &mut self,
        world: &mut World,
        run: &mut Run,
        name: &str,
        signature: Signature,
        operands: &[TermId],
    ) -> Result<Option<Next>> {
        if name == "list" {
            return Ok(Some(self.list(world, run, operands)));
        }
        if by_identity(name) && operands.len() == 2 {
            check_identity(world, run, name, operands[0], operands[1])?;
        }
        let place = (self.side, run.at);
        let is_data = operands.iter().all(|&operand| world.terms.traits(operand).is_data);
        if !is_data && let Some(next) = on_spine(world, run, place, name, signature, operands) {
            return Ok(Some(next));
        }
        let made = [("cons", sorts::PAIR, Head::Pair), ("%record", sorts::RECORD, Head::Record)];
        if let Some((_, kind, head)) = made.into_iter().find(|row| row.0 == name)
            && !world.is_public(kind, place)
        {
            world.has_opaque_objects |=
                kind == sorts::RECORD && world.terms.text(operands[0]) != "'values";
            let object = world.terms.make(head, operands.to_vec());
            if world.is_private(kind, place) {
                world.privacy.made(object, place);
            }
            return Ok(Some(Next::Return(object)));
        }
        let terms = &mut world.terms;
        let first = operands
            .first()
            .filter(|&&first| !terms.is_symbolic(first))
            .map(|&first| terms[first].clone());
        let value =
            match (name, first.as_ref().map(|first| (&first.head, &first.parts[..])), operands) {
                ("%unspecified", ..) => terms.unspecified(),
                ("car", Some((Head::Pair, parts)), [_]) => parts[0],
                ("cdr", Some((Head::Pair, parts)), [_]) => parts[1],
                ("%record?" | "%record-ref", Some((Head::Record, parts)), &[_, tag, ..])
                    if may_inherit(&terms[parts[0]].head, &terms[tag].head) =>
                {
                    return Ok(None);
                }
                ("%record?", Some((head, parts)), &[_, tag]) => {
                    terms.boolean(*head == Head::Record && parts[0] == tag)
                }
                ("%record-ref", Some((Head::Record, parts)), &[_, tag, index])
                    if parts[0] == tag =>
                {
                    let Head::Atom(Atom::Number(Number::Small(index))) = terms[index].head else {
                        return Ok(None);
                    };
                    parts[index as usize + 1]
                }
                ("car" | "cdr" | "%record-ref", Some(_), _) => {
                    return Ok(Some(Next::Stop(Event::Fails(None))));
                }
                (_, Some((head, _)), &[object])
                    if !matches!(head, Head::Atom(_))
                        && let Some(Action::Tests(accepted, _)) = action(name) =>
                {
                    terms.boolean(terms.sorts(object) & accepted != 0)
                }
                (_, Some(_), &[a, b])
                    if matches!(action(name), Some(Action::Compares(_)))
                        && !terms.is_symbolic(b) =>
                {
                    let is_plain = terms.is_simple(a)
                        || terms.is_simple(b)
                        || terms.traits(a).is_data && terms.traits(b).is_data;
                    if !is_plain {
                        return Ok(None);
                    }
                    terms.boolean(a == b)
                }
                _ => return Ok(None),
            };
        Ok(Some(Next::Return(value)))
    }
}

/// Whether a record with the tag `own` may be of another type, `wanted`, too.
fn may_inherit(own: &Head, wanted: &Head) -> bool {
    match (own, wanted) {
        (&Head::Atom(Atom::Symbol(own)), &Head::Atom(Atom::Symbol(wanted))) => {
            own != wanted && crate::builtins::record_types::is_a(own, wanted)
        }
        _ => true,
    }
}

fn action(primitive: &str) -> Option<Action> {
    Some(Primitive::named(primitive)?.row().action)
}

/// Whether it is `eq?`, or a primitive that searches a list with it.
fn by_identity(name: &str) -> bool {
    let how = Comparison::Identity;
    action(name).is_some_and(|own| own == Action::Compares(how) || own == Action::Searches(how))
}

/// Terms do not tell equal objects apart. If a program can, the proof starts again with each
/// allocation as an event.
pub fn require_identity(world: &mut World, run: &Run) -> Result<()> {
    world.needs_identity = true;
    (world.mutable == sorts::OBJECT)
        .then_some(())
        .ok_or_else(|| beyond(run.at, "comparing by identity"))
}

/// Once allocations are events and constants are counted, only closures have no identity.
fn check_identity(
    world: &mut World,
    run: &Run,
    name: &str,
    key: TermId,
    other: TermId,
) -> Result<()> {
    let terms = &world.terms;
    let (items, end) = if name.starts_with("eq") {
        (vec![other], None)
    } else {
        (terms.items(other).0, Some(terms.items(other).1))
    };
    let entry = |&item: &TermId| {
        if name.starts_with("ass") && terms[item].head == Head::Pair {
            terms[item].parts[0]
        } else {
            item
        }
    };
    let unknown_end = end.filter(|&end| terms.is_symbolic(end));
    let is_data = |term| terms.traits(term).is_data;
    let may_be_key = |&item: &TermId| {
        let differs = item != key && is_data(item) && is_data(key);
        !terms.is_simple(item) && !terms.is_simple(key) && !differs
    };
    let mut compared: Vec<_> =
        items.iter().map(entry).chain(unknown_end).filter(may_be_key).collect();
    if compared.is_empty() {
        return Ok(());
    }
    // A search among data is calculated, on copies.
    let is_calculated = !name.starts_with("eq") && is_data(key) && is_data(other);
    compared.push(key);
    let has_rule = !is_calculated && compared.iter().all(|&term| !terms.traits(term).has_closure);
    world.privacy.expose(&compared);
    world.constants.let_out(&compared);
    require_identity(world, run)?;
    has_rule.then_some(()).ok_or_else(|| beyond(run.at, &format!("`{name}` on these objects")))
}
