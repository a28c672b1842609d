//! The places where static data become dynamic, and the remedies that keep them static there.

use rustc_hash::FxHashSet;

use super::store::Storage;
use super::values::ObjectId;
use super::{Action, Assumption, BindingTimes, CauseId, Contents, Object, Shape, Site, Value};
use crate::cogen::source::{Callable, Kind, ProcedureId, Term, TermId};

/// Why something that could have been static is dynamic.
#[derive(Clone, Debug)]
pub enum Loss {
    /// This conditional has a dynamic test.
    Choice(TermId),
    /// The residual needs an object that the program builds.
    Built,
    /// This parameter grows: by objects that hold others of their site, or else as a counter.
    Growth { parameter: (ProcedureId, usize), nests: bool },
    /// It is part of the state, which the residual keeps unless this is in the static store.
    State(Option<Storage>),
}

impl Loss {
    /// What the author of the source can do about it.
    pub fn advice(&self) -> &'static str {
        match self {
            Self::Choice(_) => "go on in each branch of this test, rather than after it",
            Self::Built => {
                "keep the program's pieces apart from the values that the residual needs"
            }
            Self::Growth { .. } => "keep the program's pieces out of what grows, such as a stack",
            Self::State(_) => {
                "keep names and code in lists that never change, and each value in a box or record of its own"
            }
        }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Remedies {
    /// The conditionals that give a static value, though their tests are dynamic.
    pub joins: FxHashSet<TermId>,
    /// Whether an object is copied where an operator needs code for it, and so stays static.
    pub copies: bool,
    /// Whether the program's result is such a copy.
    pub copies_result: bool,
    /// What is changed while specializing.
    pub stored: FxHashSet<Storage>,
    /// Whether the extension keeps shapes even if no other remedy needs it to. It then cuts what
    /// grows, and the analysis tells tagged lists apart.
    pub shapes: bool,
    /// Whether static objects stay so where they meet code.
    pub mixes: bool,
    /// Where a value is taken to be static: one that is mixed, or one that may then turn out so.
    pub assumed: FxHashSet<Assumption>,
    pub guessed: FxHashSet<Assumption>,
    /// The parameters that are never generalized, such as a program counter.
    pub kept: FxHashSet<(ProcedureId, usize)>,
}

impl Remedies {
    /// Whether static values may come back from the residual, as copies.
    pub fn return_shapes(&self) -> bool {
        !self.joins.is_empty() || !self.stored.is_empty() || self.shapes
    }
}

impl BindingTimes<'_> {
    /// The present remedies and one more for each of these dynamic operations, if any has one.
    pub fn remedies_for(&self, sites: &[Site]) -> Option<Remedies> {
        let (old, mut new) = (&self.remedies, self.remedies.clone());
        for site in sites {
            let first = self.variants[site.variant.index()].notes[&site.term].value.dynamic;
            let mut chain = std::iter::successors(first, |id| self.causes[id.index()].because);
            let loss = |id: CauseId| self.causes[id.index()].loss.as_ref();
            chain.any(|id| {
                let is_chosen =
                    |id| matches!(loss(id), Some(Loss::Choice(term)) if !old.joins.contains(term));
                let operation = self.causes[id.index()].operation;
                let assumed = operation.map(|it| self.assumptions_for(it));
                let guess =
                    operation.filter(|it| !sites.contains(it)).and_then(|it| self.guess_for(it));
                match loss(id) {
                    _ if let Some(all) = assumed.filter(|all| !all.is_empty()) => {
                        new.assumed.extend(all)
                    }
                    _ if let Some(guess) = guess => _ = new.guessed.insert(guess),
                    Some(&Loss::Choice(term)) if is_chosen(id) => _ = new.joins.insert(term),
                    Some(Loss::Built)
                        if !old.copies
                            && !self.causes[id.index()].because.is_some_and(is_chosen) =>
                    {
                        new.copies = true
                    }
                    Some(&Loss::Growth { parameter, nests }) if nests || self.is_fetch(*site) => {
                        new.kept.insert(parameter);
                        new.shapes |= nests;
                    }
                    // A continuation that is resumed would find the store as it was.
                    Some(Loss::State(Some(it))) if !old.stored.contains(it) && !self.may_jump() => {
                        _ = new.stored.insert(*it)
                    }
                    _ => return false,
                }
                true
            });
        }
        new.assumed.extend(self.assumptions_for_calls());
        // The remedies that are tied to no place come last.
        if new == *old && !sites.is_empty() {
            (new.shapes, new.mixes) = (true, old.return_shapes());
            new.stored.extend(self.all_storage().filter(|_| new.mixes));
        }
        (new != *old).then_some(new)
    }

    /// Whether every call of a procedure does this operation, with a parameter as the index. Such an
    /// index cannot grow past the end of the program.
    fn is_fetch(&self, site: Site) -> bool {
        let (source, term) = (self.source, &self.source[site.term]);
        let procedure = &source[self.procedure(site.variant)];
        let is_indexed = matches!(term.operands[..], [_, index] if matches!(source[index].kind, Kind::Local(name) if procedure.parameters.contains(&name)));
        let mut pending = vec![procedure.body];
        while let Some(id) = pending.pop().filter(|_| is_indexed) {
            if id == site.term {
                return true;
            }
            let operands = &source[id].operands[..];
            pending.extend(match source[id].kind {
                Kind::If => &operands[..1],
                _ => operands,
            });
        }
        false
    }

    /// Whether a conditional's own branches add to a list that it gives, as a filter's do. It could
    /// then have a shape for each subset.
    pub(super) fn accumulates(&self, site: Site, branches: &[Value]) -> bool {
        let mut value = Value::default();
        branches.iter().for_each(|branch| value.include(branch));
        let nesting = self.nesting(&value);
        !nesting.is_empty()
            && self.source.parts(site.term).iter().any(|part| nesting.contains(part))
    }

    /// Whether something is built in the residual only because the program returns it.
    pub fn copies_would_spare_result(&self) -> bool {
        let mut causes = self.decisions.residual_sites.values();
        causes.any(|id| self.causes[id.index()].because == self.result_cause)
    }

    /// Whether residual code that returns several values may be packed with a store, or boxed as a
    /// mixed value. Either keeps only one. The whole body of a producer is never packed.
    pub fn may_lose_values(&self) -> bool {
        let source = self.source;
        let producer = |term: &Term| match term.kind {
            Kind::Operate(id, _) if source[id].name.as_str() == "call-with-values" => {
                Some(source[source[*term.operands.first()?].kind.procedure()?].body)
            }
            _ => None,
        };
        let received: FxHashSet<_> = source.terms.iter().filter_map(producer).collect();
        let mut notes = self.variants.iter().flat_map(|variant| &variant.notes);
        (self.remedies.mixes || !self.remedies.stored.is_empty())
            && notes.any(|(term, note)| match (&source[*term].kind, &note.action) {
                (
                    &Kind::Operate(id, _) | &Kind::Closure(Callable::Operator(id)),
                    Action::Residual,
                ) => source[id].may_give_several_values() && !received.contains(term),
                _ => false,
            })
    }

    pub fn may_jump(&self) -> bool {
        self.source.operators.iter().any(|operator| operator.signature.jumps)
    }

    /// The constructors by which the objects of a value hold others of them, as a stack holds its rest.
    pub(super) fn nesting(&self, value: &Value) -> Vec<TermId> {
        let objects = self.contents(value).objects.into_iter().map(|id| &self.objects[id.index()]);
        let nests = |object: &&Object| {
            let mut inner = object.fields.iter().flat_map(|field| &field.objects);
            object.shape != Shape::Blob && inner.any(|id| value.objects.contains(id))
        };
        objects.filter(nests).map(|object| object.site.term).collect()
    }

    /// The static value of a conditional with a dynamic test.
    pub(super) fn join(&mut self, site: Site, branches: &[Value]) -> (Value, Action) {
        let span = self.source[site.term].span;
        let value = self.union(branches, span, "another branch gives a dynamic value");
        // Records of one type get one shape: a field that is code in one is code in all.
        let records: Vec<_> = (self.contents(&value).objects.into_iter())
            .filter(|id| matches!(self.objects[id.index()].shape, Shape::Structure(_)))
            .collect();
        for (a, b) in
            records.iter().flat_map(|a| records.iter().map(move |b| (a.index(), b.index())))
        {
            crate::effort::spend(1);
            for index in 0..self.objects[a].fields.len() {
                let (own, other) = (&self.objects[a], &self.objects[b]);
                if own.shape == other.shape
                    && own.fields[index].objects.is_empty()
                    && let Some(cause) = other.fields.get(index).and_then(|field| field.dynamic)
                {
                    self.objects[a].fields[index] =
                        self.joined(own.fields[index].clone(), &Value::code(cause), span);
                }
            }
        }
        (value, Action::Join)
    }

    /// Whether code can build a copy of a value, at the place that needs it.
    pub(super) fn can_copy(&self, contents: &Contents) -> bool {
        let is_copied = |id: &ObjectId| match self.objects[id.index()].shape {
            Shape::Pair => true,
            Shape::Structure(structure) if structure.is_record => {
                !self.identity().compares_procedures && self.source.constructor(structure).is_some()
            }
            Shape::Structure(_) => true,
            Shape::Closure(_) => false,
            Shape::Blob => {
                let inside = self.contents(&Value::object(*id));
                inside.is_plain() && !inside.unspecified
            }
        };
        !contents.has_slots && contents.objects.iter().all(is_copied)
    }
}
