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
    let uses = Uses::of(functions);
    let mut bounded = FxHashSet::default();
    if !functions.observations.result.changes {
        for degree in (0..=HIGHEST).take_while(|&degree| Class::of_degree(degree) <= wanted) {
            if degree == 2 {
                // A helper has one price for all its callers, so a recursion that cannot pay for
                // its result can keep an earlier pass from having it.
                bounded = bounded_items(functions, &uses, |_| true);
                let recursive = functions.recursive();
                bounded.extend(bounded_items(functions, &uses, |id| !recursive.contains(&id)));
            }
            let mut system = System::new(functions, &uses);
            (system.bounded, system.holders) = (bounded.clone(), holders(functions));
            if pays_for_output(functions, system, degree) {
                return Some(Class::of_degree(degree));
            }
        }
        let is_tame = functions.hazards.inflating.is_none();
        if wanted == Class::Exponential && is_tame && makes_few_calls(functions, &uses) {
            return Some(Class::Exponential);
        }
    }
    None
}

fn entries<'a>(functions: &'a Functions) -> impl Iterator<Item = FunctionId> + 'a {
    functions.ids().filter(|&id| functions[id].role == Role::Entry)
}

/// Whether a potential of this degree in the input can leave one unit on each pair of the output.
fn pays_for_output(functions: &Functions, mut system: System, degree: u8) -> bool {
    system.degrees = degree.max(1);
    system.add_returns(entries(functions).collect(), None);
    let (account, goal) = (Account::tree(0), system.cone.unknown(Name::Goal));
    for entry in entries(functions) {
        for measure in [Measure::Length, Measure::Inside] {
            let mut spare = Sum::default();
            spare.add(system.price(account, entry, Item::Result(measure)), 1);
            spare.add(goal, -1);
            system.cone.require(spare);
        }
        for item in system.measured(entry).filter(|_| degree == 0) {
            system.cone.require_zero(Name::Price(account, entry, item));
        }
    }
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
