//! The rules that make an object or look at its outside.

use super::identity::{action, by_identity, check_identity};
use super::lists::on_spine;
use super::machine::Machine;
use super::run::{Event, Frame, Next, Run, World};
use super::terms::{Head, Term, TermId, Terms};
use crate::builtins::signature::{Action, Signature};
use crate::diagnostic::Result;
use crate::syntax::{Atom, Number};

/// A longer vector is not followed element by element.
const LONGEST_VECTOR: usize = 256;

impl Machine<'_> {
    /// `None` if no such rule applies.
    pub fn structural(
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
        if let Some(value) = run.store.changed(world, name, operands) {
            return Ok(Some(Next::Return(value)));
        }
        if let &[a, b] = operands
            && by_identity(name)
        {
            if name.starts_with("eq") && run.store.contents(a).and(run.store.contents(b)).is_some()
            {
                return Ok(Some(Next::Return(world.terms.boolean(a == b))));
            }
            check_identity(world, run, name, a, b)?;
        }
        let place = (self.side, run.at);
        let is_data = operands.iter().all(|&operand| world.terms.traits(operand).is_data);
        if !is_data && let Some(next) = on_spine(world, run, place, name, signature, operands) {
            return Ok(Some(next));
        }
        let (head, parts) = match (name, operands) {
            ("cons", _) => (Head::Pair, operands.to_vec()),
            ("%record", _) => (Head::Record, operands.to_vec()),
            ("vector" | "%vector", _) => (Head::Vector, operands.to_vec()),
            ("make-vector" | "%make-vector", &[count, fill]) if world.may_store(place) => {
                let count = world.terms.as_index(count).filter(|&count| count <= LONGEST_VECTOR);
                let Some(count) = count else { return Ok(None) };
                (Head::Vector, vec![fill; count])
            }
            // Only the code of a stored table gets here, and any hash will do for that.
            ("%hash" | "%hash-eqv", &[key])
                if world.stored.is_some()
                    && matches!(
                        world.terms[key].head,
                        Head::Atom(Atom::Symbol(_) | Atom::Number(Number::Small(_)))
                    ) =>
            {
                return Ok(Some(Next::Return(world.terms.count(0))));
            }
            _ => return Ok(look(&mut world.terms, run, name, operands)),
        };
        world.has_opaque_objects |=
            head == Head::Record && world.terms.text(operands[0]) != "'values";
        Ok(self.allocate(world, run, head, parts).map(Next::Return))
    }

    /// `None` if making it must be an event.
    fn allocate(
        &self,
        world: &mut World,
        run: &mut Run,
        head: Head,
        parts: Vec<TermId>,
    ) -> Option<TermId> {
        let (object, place) = (world.terms.make(head, parts), (self.side, run.at));
        let kind = world.terms.sorts(object);
        if world.may_store(place) {
            if world.stored.as_ref().is_some_and(|places| places.contains(&place)) {
                return Some(run.store.add(world, place, object));
            }
            world.privacy.made_unstored(object, place);
        }
        if world.is_private(kind, place) {
            world.privacy.made(object, place);
        }
        (!world.is_public(kind, place)).then_some(object)
    }

    pub fn list(&mut self, world: &mut World, run: &mut Run, items: &[TermId]) -> Next {
        let null = world.terms.atom(Atom::Null);
        let cons = |rest, &item| self.allocate(world, run, Head::Pair, vec![item, rest]);
        let list = items.iter().try_rfold(null, cons);
        if list.is_none() {
            run.stack.extend(items.iter().copied().map(Frame::Cons));
        }
        Next::Return(list.unwrap_or(null))
    }
}

/// Selects from an object, or tests it.
fn look(terms: &mut Terms, run: &Run, name: &str, operands: &[TermId]) -> Option<Next> {
    if name == "%unspecified" {
        return Some(Next::Return(terms.unspecified()));
    }
    let &first = operands.first().filter(|&&first| !terms.is_symbolic(first))?;
    let Term { head, parts } = terms[run.store.contents(first).unwrap_or(first)].clone();
    let value = match (name, &head, operands) {
        // It belongs to another run, and so has been exposed.
        (_, Head::Stored(..), _) => return None,
        ("car", Head::Pair, [_]) => parts[0],
        ("cdr", Head::Pair, [_]) => parts[1],
        ("vector-ref", Head::Vector, &[_, index]) => *parts.get(terms.as_index(index)?)?,
        ("vector-length", Head::Vector, [_]) => terms.count(parts.len()),
        ("%record?" | "%record-ref", Head::Record, &[_, tag, ..])
            if may_inherit(&terms[parts[0]].head, &terms[tag].head) =>
        {
            return None;
        }
        ("%record?", _, &[_, tag]) => terms.boolean(head == Head::Record && parts[0] == tag),
        ("%record-ref", Head::Record, &[_, tag, index]) if parts[0] == tag => {
            parts[terms.as_index(index)? + 1]
        }
        ("car" | "cdr" | "%record-ref", ..) => return Some(Next::Stop(Event::Fails(None))),
        (_, _, [_])
            if !matches!(head, Head::Atom(_))
                && let Some(Action::Tests(accepted, _)) = action(name) =>
        {
            terms.boolean(terms.sorts(first) & accepted != 0)
        }
        (_, _, &[a, b])
            if matches!(action(name), Some(Action::Compares(_))) && !terms.is_symbolic(b) =>
        {
            let is_plain = terms.is_simple(a)
                || terms.is_simple(b)
                || terms.traits(a).is_data && terms.traits(b).is_data;
            is_plain.then(|| terms.boolean(a == b))?
        }
        _ => return None,
    };
    Some(Next::Return(value))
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
