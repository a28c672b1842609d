//! Trace partitioning: one call is split into cases by its operands, and each has its own context.
//!
//! | Operand | A case for each | Without which |
//! |---|---|---|
//! | What a pass walks | Form | `(cons (car e) (map pass (cdr e)))` gives each keyword the operands of all |
//! | A short list that is iterated over | Position | `map` and `reverse` forget length and order |
//! | A quoted tree that is descended into | Position | All the variables of an interpreted pattern merge |
//! | One that is compared with constants | Known atom | Each message of an object gets the answers of all |
//! | An unknown character, in a grammar of text | Character that the callee names | `(when quote? (backslash))` is not tied to the character printed next |

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Partitioning, Policy};
use crate::analysis::domain::kinds::{BOOLEAN, CHAR, PAIR, SYMBOL};
use crate::analysis::domain::store::{CAR, CDR};
use crate::analysis::domain::{
    Cases, Class, Context, Leaf, Lineage, Position, ProducerId, Set, Site, Snapshot, Snapshots,
    State,
};
use crate::semantics::{Code, ProcedureId};
use crate::syntax::{Atom, Datum};
use crate::text::Chars;

/// The parameters that a call is split on. The groups of each make up its whole set.
#[derive(Default)]
pub struct Partition {
    splits: Vec<Split>,
    /// Whether the call is a step through a quoted tree, and so keeps its caller's context.
    pub unfolds: bool,
    /// Whether the callee starts on something new, and so forgets the cases of its caller.
    restarts: bool,
    /// The position of a recursive call that has run out of pairs with positions.
    end: Position,
}

struct Split {
    parameter: usize,
    by: By,
    groups: Vec<(Option<ProducerId>, Set)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum By {
    Form,
    Position,
    Constant,
}

impl Policy {
    /// `call` is absent for the entry. It comes with whether its operator is the callee's name.
    pub fn partition(
        &self,
        code: &Code,
        state: &mut State,
        call: Option<(Site, bool)>,
        (id, operands): (ProcedureId, &[Snapshot]),
        level: Partitioning,
    ) -> Partition {
        let traits = self.traits(id);
        let mut partition = Partition::default();
        let is_sent = call.is_some_and(|(_, direct)| !direct);
        if self.is_text && traits.recursion == 0 && level >= Partitioning::Usual {
            let sets: Vec<_> = operands.iter().map(|&it| state.store.cells.inspect(it)).collect();
            partition.splits.extend(self.split_on_char(code, state, id, &sets));
            if !partition.splits.is_empty() {
                return partition;
            }
        }
        if traits.recursion == 0 && !is_sent && level < Partitioning::All {
            return partition;
        }
        let caller = call.map(|(site, _)| self.traits(code.procedure_id_at(site.at)));
        let is_inner = caller.is_some_and(|caller| caller.component == traits.component);
        if let Some((site, _)) = call.filter(|_| is_inner) {
            let pairs = state.store.contexts[site.context].cases.position.pairs.clone();
            let is_known = pairs.iter().any(Option::is_some);
            partition.end = Position { left_by: is_known.then_some(site.at), pairs };
        }
        let is_quoted = |state: &State, id| state.store.is_constant_pair(id);
        let follows_tree = partition.end.pairs.iter().flatten().any(|&id| is_quoted(state, id));
        let is_user = code.procedures[id.index()].span.is_known();
        let mut count = 1;
        for (index, (parameter, &operand)) in traits.parameters.iter().zip(operands).enumerate() {
            let is_walked = level >= Partitioning::Usual && parameter.is_descended;
            let is_subject = level >= Partitioning::Usual && traits.subject == Some(index);
            let iterates = level
                >= if is_user || parameter.is_tree {
                    Partitioning::Usual
                } else {
                    Partitioning::Lists
                };
            let is_iterated = parameter.is_iterated && iterates;
            let is_message = parameter.is_compared && is_sent && index == 0;
            let is_mode =
                parameter.is_compared && level >= Partitioning::Usual && traits.recursion > 0;
            let is_form = is_subject || level == Partitioning::All;
            if !(is_walked || is_iterated || is_form || is_mode || is_message) {
                continue;
            }
            let set = state.store.cells.inspect(operand);
            let only = state.store.values.only(set);
            let unfolds = is_walked
                && only.is_some_and(|id| {
                    is_quoted(state, id) || follows_tree && state.store.values.as_atom(id).is_some()
                });
            let by = if (unfolds || is_iterated) && state.store.is_short(set, self.limits.positions)
            {
                partition.unfolds |= unfolds;
                By::Position
            } else if is_form {
                partition.restarts |= is_subject;
                By::Form
            } else if is_mode || is_message && only.is_some() {
                By::Constant
            } else {
                continue;
            };
            let mut groups = self.groups(code, state, id, set, by);
            // The library's first round is kept apart if that keeps a list from seeming empty.
            if let (By::Position, [(case @ None, _)]) = (by, &mut groups[..])
                && !is_user
                && !is_inner
                && state.store.values.kinds(set) == PAIR
            {
                *case = Some(state.store.unknown.pair);
            }
            if count * groups.len() > self.limits.cases {
                state.unsplit.insert(id);
                groups = vec![(None, set)];
            }
            count *= groups.len();
            partition.splits.push(Split { parameter: index, by, groups });
        }
        partition
    }

    /// Splits an unknown character into those that the procedure names, and the rest.
    fn split_on_char(
        &self,
        code: &Code,
        state: &mut State,
        id: ProcedureId,
        operands: &[Set],
    ) -> Option<Split> {
        let (values, span) = (&mut state.store.values, code.procedures[id.index()].span);
        let is_unknown = |&set: &Set| {
            values.kinds(set) == CHAR
                && values.peek(set).iter().any(|&id| values.as_class(id).is_some())
        };
        let parameter = operands.iter().position(is_unknown).filter(|_| span.is_known())?;
        let is_own = |it: &&Datum| {
            it.span.file == span.file && (span.start..span.end).contains(&it.span.start)
        };
        let named =
            code.constants.iter().filter(is_own).flat_map(Datum::parts).filter_map(|part| {
                if let Some(&Atom::Char(c)) = part.as_atom() { Some((c, c)) } else { None }
            });
        let named = Some(Chars::of_ranges(named))
            .filter(|it| (1..self.limits.cases).contains(&it.iter().count()))?;
        let mut groups = Vec::new();
        for c in named.iter() {
            let set = values.with_chars_in(operands[parameter], &Chars::range(c, c));
            groups.push((Some(values.add_leaf(Leaf::Atom(Atom::Char(c)))), set));
        }
        groups
            .push((None, values.with_chars_in(operands[parameter], &Chars::all().without(&named))));
        groups.retain(|&(_, set)| set != Set::EMPTY);
        Some(Split { parameter, by: By::Constant, groups })
    }

    fn groups(
        &self,
        code: &Code,
        state: &mut State,
        procedure: ProcedureId,
        set: Set,
        by: By,
    ) -> Vec<(Option<ProducerId>, Set)> {
        let members = state.store.values.members(set);
        let kinds = if by == By::Constant { SYMBOL | BOOLEAN } else { SYMBOL };
        let is_tag = |state: &State, id| {
            state.store.values.as_atom(id).is_some() && state.store.values.kind(id) & kinds != 0
        };
        // Unknown input may be either boolean, which says nothing of how it is meant.
        let has_few_tags = !state.store.values.covers(set, state.store.unknown.vector)
            && members.iter().filter(|&&id| is_tag(state, id)).count() <= self.limits.atom_cases;
        // What a walk has itself found out about its input is no reason to walk it again.
        let component = |id| self.traits(id).component;
        let is_own_view = |state: &State, id| {
            let view = state.store.values.as_object(id).filter(|it| it.is_input());
            let site = view.and_then(|view| view.site);
            site.is_some_and(|site| {
                component(code.procedure_id_at(site.at)) == component(procedure)
            }) && given(state, id).is_none()
        };
        let mut groups = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
        for &id in members.iter() {
            let case = match by {
                By::Position if is_own_view(state, id) => None,
                By::Position => position(state, id),
                _ if is_tag(state, id) => Some(id).filter(|&id| {
                    has_few_tags && state.tags.admit(procedure, id, self.limits.distinct_atoms)
                }),
                By::Form => form(state, id),
                By::Constant => None,
            };
            groups.entry(case).or_default().push(id);
        }
        if let [(&case, _)] = groups.iter().collect::<Vec<_>>()[..] {
            return vec![(case, set)];
        }
        groups.into_iter().map(|(case, ids)| (case, state.store.values.set(ids))).collect()
    }
}

/// The pair of a `--given` grammar that this is, or is a view of.
fn given(state: &State, id: ProducerId) -> Option<ProducerId> {
    let base = match state.store.lineage(id)? {
        Lineage::Input => id,
        Lineage::View(base) => base,
        _ => return None,
    };
    (base != state.store.unknown.pair && base != state.store.unknown.list_pair).then_some(base)
}

/// A form is a pair of a `--given` grammar, a record, or a pair that is headed by a symbol.
fn form(state: &mut State, id: ProducerId) -> Option<ProducerId> {
    let is_form = match state.store.values.as_object(id)?.class {
        Class::Pair(Lineage::Input | Lineage::View(_)) => return given(state, id),
        Class::Pair(_) => {
            let (head, _) = state.store.field(id, CAR);
            state.store.values.kinds(head) == SYMBOL
        }
        class => matches!(class, Class::Record(_)),
    };
    is_form.then(|| state.store.representative(id))
}

/// A pair that repeats along its list has no one position.
fn position(state: &mut State, id: ProducerId) -> Option<ProducerId> {
    let store = &mut state.store;
    let (lineage, site) = (store.lineage(id)?, store.values.as_object(id)?.site);
    let (rest, _) = store.field(id, CDR);
    if id == store.unknown.pair || store.spine(rest).pairs.contains(&id) {
        return None;
    }
    // Only a context that holds no position may be part of one, or there would be no end.
    let is_plain = |site: Site| store.contexts[site.context].cases.position.pairs.is_empty();
    if lineage == Lineage::Made && site.is_none_or(is_plain) {
        return Some(id);
    }
    given(state, id).or(Some(state.store.representative(id)))
}

impl Partition {
    /// Visits the context and the operands of each case, given those of the whole call.
    pub fn each_case(
        &self,
        mut context: Context,
        operands: &[Snapshot],
        mut visit: impl FnMut(Context, &[Snapshot]),
    ) {
        // Only a subject restarts, and it has a split.
        if self.splits.is_empty() {
            return visit(context, operands);
        }
        let splits_by = |by| self.splits.iter().any(|split| split.by == by);
        let cases = &mut context.cases;
        if self.restarts && !self.unfolds || splits_by(By::Position) {
            cases.position = Position::default();
        }
        let inherited = std::mem::take(&mut cases.form);
        if splits_by(By::Constant) {
            cases.constants.clear();
        }
        let mut all = vec![(context, Snapshots::from_slice(operands))];
        for Split { parameter, by, groups } in &self.splits {
            let whole = std::mem::take(&mut all);
            for ((context, operands), &(case, set)) in
                whole.iter().flat_map(|whole| groups.iter().map(move |group| (whole, group)))
            {
                let (mut context, mut operands) = (context.clone(), operands.clone());
                operands[*parameter] = set.into();
                match by {
                    By::Form => context.cases.form.push(case),
                    By::Position => context.cases.position.pairs.push(case),
                    By::Constant => context.cases.constants.push(case),
                }
                all.push((context, operands));
            }
        }
        for (Context { cases: Cases { form, constants, position }, .. }, _) in &mut all {
            if form.iter().all(Option::is_none) {
                let is_kept = !self.restarts || self.unfolds;
                *form = if is_kept { inherited.clone() } else { Default::default() };
            }
            if constants.iter().all(Option::is_none) {
                constants.clear();
            }
            if splits_by(By::Position) && position.pairs.iter().all(Option::is_none) {
                *position = self.end.clone();
            }
        }
        all.into_iter().for_each(|(context, operands)| visit(context, &operands));
    }
}
