//! Comparisons by identity, which terms alone cannot decide.

use super::run::{Run, World, beyond};
use super::terms::{Head, TermId};
use crate::builtins::primitives::Primitive;
use crate::builtins::signature::{Action, Comparison, sorts};
use crate::diagnostic::Result;

pub fn action(primitive: &str) -> Option<Action> {
    Some(Primitive::named(primitive)?.row().action)
}

/// Whether it is `eq?`, or a primitive that searches a list with it.
pub fn by_identity(name: &str) -> bool {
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
pub fn check_identity(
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
