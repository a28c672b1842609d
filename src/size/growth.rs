//! Proves a bound on the size of the output.

use rustc_hash::FxHashSet;

use super::Class;
use super::paths::{Event, FunctionId, Functions, Measure, Role};
use super::potential::{Account, Item, Name, Rule, Sum, System, Uses};
use crate::ir::GlobalId;

/// The highest degree of polynomial that is tried.
const HIGHEST: u8 = 5;

/// The lowest class up to `wanted` that can be proved.
pub fn least_class(functions: &Functions, wanted: Class) -> Option<Class> {
    if functions.observations.result.changes {
        return None;
    }
    let uses = Uses::of(functions);
    least_degree(functions, &uses, wanted).map(Class::of_degree).or_else(|| {
        let is_tame = wanted == Class::Exponential && functions.hazards.inflating.is_none();
        (is_tame && makes_few_calls(functions, &uses)).then_some(Class::Exponential)
    })
}

fn least_degree(functions: &Functions, uses: &Uses, wanted: Class) -> Option<u8> {
    let new_system = || {
        let mut system = System::new(functions, uses);
        system.holders = holders(functions);
        system
    };
    let mut linear = new_system();
    if pays_for_output(functions, &mut linear) {
        let degree = u8::from(!needs_no_input(functions, linear));
        return (Class::of_degree(degree) <= wanted).then_some(degree);
    }
    if wanted <= Class::Linear {
        return None;
    }
    // A helper has one price for all its callers, so a recursion that cannot pay for its result
    // can keep an earlier pass from having it.
    let (mut bounded, recursive) =
        (bounded_items(functions, uses, |_| true), functions.recursive());
    bounded.extend(bounded_items(functions, uses, |id| !recursive.contains(&id)));
    let pays = |degrees, forgives| {
        let mut system = new_system();
        (system.bounded, system.degrees, system.forgives) = (bounded.clone(), degrees, forgives);
        pays_for_output(functions, &mut system)
    };
    // What cannot be paid for even if higher degrees cost nothing is not tried at each of them.
    let degrees = (2..=HIGHEST).take_while(|&degree| Class::of_degree(degree) <= wanted);
    degrees.take_while(|&degree| pays(degree - 1, true)).find(|&degree| pays(degree, false))
}

fn entries<'a>(functions: &'a Functions) -> impl Iterator<Item = FunctionId> + 'a {
    functions.ids().filter(|&id| functions[id].role == Role::Entry)
}

/// Whether the system's potential can leave one unit on each pair of the output.
fn pays_for_output(functions: &Functions, system: &mut System) -> bool {
    system.add_returns(entries(functions).collect(), None);
    let (account, goal) = (Account::tree(0), system.cone.unknown(Name::Goal));
    for entry in entries(functions) {
        for measure in [Measure::Length, Measure::Inside] {
            let mut spare = Sum::default();
            spare.add(system.price(account, entry, Item::Result(measure)), 1);
            spare.add(goal, -1);
            system.cone.require(spare);
        }
    }
    system.cone.positive(&[goal])[0]
}

/// Whether a system that [`pays_for_output`] can do so with its constant alone.
fn needs_no_input(functions: &Functions, mut system: System) -> bool {
    for entry in entries(functions) {
        for item in system.measured(entry) {
            system.cone.require_zero(Name::Price(Account::tree(0), entry, item));
        }
    }
    let goal = system.cone.unknown(Name::Goal);
    system.cone.positive(&[goal])[0]
}

/// Whether the number of calls is linear. Each then multiplies the largest size by a constant at most.
fn makes_few_calls(functions: &Functions, uses: &Uses) -> bool {
    let mut system = System::new(functions, uses);
    let goal = system.cone.unknown(Name::Goal);
    system.add_returns(entries(functions).collect(), Some(goal));
    system.cone.positive(&[goal])[0]
}

/// What has a price in a potential that never rises from the entry on, and so is at most linear.
/// Only the functions that `pays` accepts may hand on potential in the results of their calls.
fn bounded_items(
    functions: &Functions,
    uses: &Uses,
    pays: impl Fn(FunctionId) -> bool,
) -> FxHashSet<(FunctionId, Item)> {
    let mut system = System::new(functions, uses);
    let mut edges: Vec<_> = functions.edges().collect();
    edges.retain(|(_, edge)| edge.calls().all(|call| !functions[call.function].returns.is_empty()));
    system.add_edges(edges.into_iter().map(|(function, path)| {
        let mut rule = Rule::edge(function, path);
        rule.calls.truncate(if pays(function) { usize::MAX } else { 1 });
        rule
    }));
    let items = functions.ids().flat_map(|id| system.measured(id).map(move |item| (id, item)));
    let items: Vec<_> = items.collect();
    let prices: Vec<_> =
        items.iter().map(|&(id, item)| system.price(Account::CHAIN, id, item)).collect();
    let is_bounded = system.cone.positive(&prices);
    items.into_iter().zip(is_bounded).filter(|own| own.1).map(|own| own.0).collect()
}

/// Each assigned global that is read, with the functions whose calls may read or write it.
fn holders(functions: &Functions) -> Vec<(GlobalId, FxHashSet<FunctionId>)> {
    let events = |id: FunctionId| functions[id].returns.iter().flat_map(|path| &path.events);
    let mut callers = vec![FxHashSet::default(); functions.ids().count()];
    let mut users = indexmap::IndexMap::<_, Vec<_>>::new();
    for (id, event) in functions.ids().flat_map(|id| events(id).map(move |event| (id, event))) {
        match event {
            Event::Call(call) => _ = callers[call.function.index()].insert(id),
            Event::Read(global, _) | Event::Write(global, _) => {
                users.entry(*global).or_default().push(id)
            }
        }
    }
    let with_callers = |(global, mut pending): (GlobalId, Vec<FunctionId>)| {
        let mut all = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if all.insert(id) {
                pending.extend(&callers[id.index()]);
            }
        }
        (global, all)
    };
    users.into_iter().map(with_callers).collect()
}
