//! The places where static data become dynamic, and the remedies that keep them static there.

use rustc_hash::FxHashSet;

use super::values::ObjectId;
use super::{Action, BindingTimes, CauseId, Contents, Shape, Site, Value};
use crate::cogen::source::{Class, Kind, ProcedureId, TermId};
use crate::ir::Structure;

/// Why something that could have been static is dynamic.
#[derive(Clone, Debug)]
pub enum Loss {
    /// This conditional has a dynamic test.
    Choice(TermId),
    /// The residual needs an object that the program builds.
    Built,
    /// This parameter grows, by way of these operands of these constructors.
    Growth((ProcedureId, usize), Vec<(TermId, usize)>),
    /// It is part of the state, which the residual keeps.
    State,
}

impl Loss {
    /// What the author of the source can do about it.
    pub fn advice(&self) -> &'static str {
        match self {
            Self::Choice(_) => "go on in each branch of this test, rather than after it",
            Self::Built => {
                "keep the program's pieces apart from the values that the residual needs"
            }
            Self::Growth(..) => "keep the program's pieces out of what grows, such as a stack",
            Self::State => {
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
    /// The operands of constructors that are kept in the residual, and are static again when read.
    pub cuts: FxHashSet<(TermId, usize)>,
    /// The parameters that are never generalized, such as a program counter.
    pub kept: FxHashSet<(ProcedureId, usize)>,
}

impl Remedies {
    /// Whether static values may come back from the residual, as copies.
    pub fn return_shapes(&self) -> bool {
        !self.joins.is_empty() || !self.cuts.is_empty()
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
                match loss(id) {
                    Some(&Loss::Choice(term)) if is_chosen(id) => _ = new.joins.insert(term),
                    Some(Loss::Built)
                        if !old.copies
                            && !self.causes[id.index()].because.is_some_and(is_chosen) =>
                    {
                        new.copies = true
                    }
                    Some(Loss::Growth(_, links))
                        if links.iter().any(|it| !old.cuts.contains(it)) =>
                    {
                        new.cuts.extend(links);
                    }
                    Some(Loss::Growth(parameter, _)) if self.is_fetch(*site) => {
                        _ = new.kept.insert(*parameter)
                    }
                    _ => return false,
                }
                true
            });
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
        let links = self.links(&value);
        !links.is_empty()
            && self
                .source
                .parts(site.term)
                .iter()
                .any(|part| links.iter().any(|link| link.0 == *part))
    }

    /// Whether something is built in the residual only because the program returns it.
    pub fn copies_would_spare_result(&self) -> bool {
        let mut causes = self.decisions.residual_sites.values();
        causes.any(|id| self.causes[id.index()].because == self.result_cause)
    }

    /// The operands by which the objects of a value hold others of them, as a stack holds its rest.
    pub(super) fn links(&self, value: &Value) -> Vec<(TermId, usize)> {
        let mut links = Vec::new();
        for id in self.contents(value).objects {
            let object = &self.objects[id.index()];
            for (index, field) in object.fields.iter().enumerate() {
                if field.objects.iter().any(|inner| value.objects.contains(inner)) {
                    links.extend(self.operand_of(id, index).map(|it| (object.site.term, it)));
                }
            }
        }
        links
    }

    /// Which operand of its constructor a field of an object is.
    fn operand_of(&self, id: ObjectId, field: usize) -> Option<usize> {
        let object = &self.objects[id.index()];
        let Kind::Operate(operator, _) = self.source[object.site.term].kind else { return None };
        match self.source[operator].class {
            Class::Cons | Class::Construct(Structure { is_record: true, .. }) => Some(field),
            Class::List if field == 0 => Some(object.position),
            _ => None,
        }
    }

    pub(super) fn is_cut(&self, id: ObjectId, field: usize) -> bool {
        let term = self.objects[id.index()].site.term;
        !self.remedies.cuts.is_empty()
            && !self.objects[id.index()].fields[field].is_dynamic()
            && self.operand_of(id, field).is_some_and(|it| self.remedies.cuts.contains(&(term, it)))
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
        !contents.has_cuts && contents.objects.iter().all(is_copied)
    }
}
