//! The binding times of calls and closures, and which calls share a variant.

use std::collections::BTreeMap;

use super::values::ObjectId;
use super::{
    Action, Assumption, BindingTimes, Case, Environment, PASSED, Shape, Site, Value, Variant,
    VariantId,
};
use crate::cogen::source::{Callable, Operands, ProcedureId, Source, TermId};
use crate::syntax::Span;

/// The procedure by which a recursion was entered, and how its arguments looked.
pub type Family = (ProcedureId, Vec<Pattern>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    Plain,
    /// Keeping these apart lets one use of `map` be static while another is not.
    Closure(Callable),
    Partial,
    Dynamic,
    /// Each use of a library procedure builds lists of its own.
    Use(TermId),
    /// It goes on with the recursion of this family, on a list whose spine has become static.
    Later(usize),
}

impl Pattern {
    fn join(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Dynamic, _) | (_, Self::Dynamic) => Self::Dynamic,
            _ => Self::Partial,
        }
    }
}

impl BindingTimes<'_> {
    pub(super) fn root(&mut self, procedure: ProcedureId) -> VariantId {
        let family = self.decisions.families.insert_full((procedure, Vec::new())).0;
        self.variant(procedure, family)
    }

    fn variant(&mut self, procedure: ProcedureId, family: usize) -> VariantId {
        let index = self.decisions.variants.insert_full((procedure, family)).0;
        self.variants.resize_with(self.decisions.variants.len(), Variant::default);
        index.into()
    }

    /// `maker` is the variant that made the closure being called, if one is.
    fn callee(
        &mut self,
        site: Site,
        maker: Option<VariantId>,
        procedure: ProcedureId,
        arguments: &[Value],
    ) -> VariantId {
        for relative in maker.into_iter().chain([site.variant]) {
            let (other, family) = self.decisions.variants[relative.index()];
            if self.components.together(other, procedure) {
                let family = self.family_within(site, family, procedure, arguments);
                return self.variant(procedure, family);
            }
        }
        let passed = self.source[procedure].parameters.iter().zip(arguments);
        let passed =
            passed.map(|(&it, value)| self.assuming(Assumption::Variable(it), value.clone()));
        let mut patterns: Vec<_> = passed.map(|value| self.pattern(&value)).collect();
        patterns
            .extend((!self.source[procedure].span.is_known()).then_some(Pattern::Use(site.term)));
        if let Some(earlier) = self.decisions.patterns.get(&(site, procedure)) {
            patterns.iter_mut().zip(earlier).for_each(|(new, &old)| *new = new.join(old));
            if patterns != *earlier {
                self.restart();
            }
        }
        self.decisions.patterns.insert((site, procedure), patterns.clone());
        let family = self.decisions.families.insert_full((procedure, patterns)).0;
        self.variant(procedure, family)
    }

    /// An interpreter is entered with a dynamic list of arguments, but makes those of later calls
    /// itself. Such calls get a family of their own, so that their lists stay static.
    fn family_within(
        &mut self,
        site: Site,
        family: usize,
        procedure: ProcedureId,
        arguments: &[Value],
    ) -> usize {
        let (entry, patterns) = self.decisions.families[family].clone();
        if !self.decisions.patterns.contains_key(&(site, procedure)) {
            let callee = self.variant(procedure, family);
            let is_made_elsewhere = |id: &ObjectId| {
                let object = &self.objects[id.index()];
                object.shape == Shape::Pair && object.site.variant != site.variant
            };
            let is_spared = |(parameter, list): (&Value, &Value)| {
                parameter.is_dynamic()
                    && list.objects.iter().any(is_made_elsewhere)
                    && self.elements(list).is_some_and(|all| all.iter().any(Value::is_dynamic))
            };
            let parameters = &self.variants[callee.index()].parameters;
            if !patterns.contains(&Pattern::Dynamic)
                || !parameters.iter().zip(arguments).any(is_spared)
            {
                return family;
            }
            self.decisions.patterns.insert((site, procedure), vec![Pattern::Later(family)]);
            self.restart();
        }
        let later = self.decisions.patterns[&(site, procedure)].clone();
        self.decisions.families.insert_full((entry, later)).0
    }

    /// The variant for the first calls of a recursion, if this one is for later ones.
    pub fn first_variant(&self, id: VariantId) -> VariantId {
        let (procedure, family) = self.decisions.variants[id.index()];
        let [Pattern::Later(first)] = self.decisions.families[family].1[..] else { return id };
        self.decisions.variants.get_index_of(&(procedure, first)).map_or(id, VariantId::from)
    }

    fn pattern(&self, value: &Value) -> Pattern {
        let mut patterns = value.objects.iter().map(|id| match self.objects[id.index()].shape {
            Shape::Closure(callable) => Pattern::Closure(callable),
            _ => Pattern::Partial,
        });
        match patterns.next() {
            _ if value.is_dynamic() => Pattern::Dynamic,
            Some(first) if !self.contents(value).is_plain() => patterns.fold(first, Pattern::join),
            _ => Pattern::Plain,
        }
    }

    /// Passes the arguments, evaluates the body if this pass has not yet, and gives the result.
    pub(super) fn enter(&mut self, id: VariantId, arguments: &[Value], at: Span) -> Value {
        let procedure = &self.source[self.procedure(id)];
        self.variants[id.index()].parameters.resize(arguments.len(), Value::default());
        for (index, argument) in arguments.iter().enumerate() {
            let assumption = Assumption::Variable(procedure.parameters[index]);
            let mut argument = self.assuming(assumption, argument.clone());
            let generalized = self.decisions.generalized.get(&(id, index)).copied();
            if let Some(cause) = generalized.filter(|_| self.remedies.mixes) {
                self.escape(&argument, cause);
                argument = Value::code(cause);
            }
            let mut old = self.variants[id.index()].parameters[index].clone();
            if !old.is_dynamic() {
                let name = self.source[procedure.parameters[index]].name;
                let passed = argument
                    .dynamic
                    .filter(|_| at != self.source[Source::GOAL].span)
                    .map(|cause| self.cause(at, format!("{PASSED} `{name}`"), Some(cause)));
                if let Some(cause) = generalized.or(passed) {
                    old = self.joined(old, &Value::code(cause), at);
                }
            }
            self.variants[id.index()].parameters[index] = self.joined(old, &argument, at);
        }
        let variant = &mut self.variants[id.index()];
        self.changed |= self.is_repeated && !variant.is_repeated;
        variant.is_repeated |= self.is_repeated;
        let is_repeated = variant.is_repeated;
        let is_new = std::mem::replace(&mut self.variants[id.index()].pass, self.pass) != self.pass;
        if is_new {
            let values = self.variants[id.index()].parameters.clone();
            let mut environment: Environment =
                procedure.parameters.iter().copied().zip(values).collect();
            let site = Site { variant: id, term: procedure.body };
            let body = self.repeated(is_repeated, |this| this.evaluate(site, &mut environment));
            let old = self.variants[id.index()].result.clone();
            self.variants[id.index()].result = self.joined(old, &body, procedure.span);
        }
        self.variants[id.index()].result.clone()
    }

    pub(super) fn call(
        &mut self,
        site: Site,
        maker: Option<VariantId>,
        procedure: ProcedureId,
        arguments: &[Value],
    ) -> (Value, VariantId) {
        let callee = self.callee(site, maker, procedure, arguments);
        let result = self.enter(callee, arguments, self.source[site.term].span);
        if self.variants[callee.index()].builds_code {
            let caller = &mut self.variants[site.variant.index()];
            self.changed |= !std::mem::replace(&mut caller.builds_code, true);
        }
        (result, callee)
    }

    pub(super) fn unfold(
        &mut self,
        site: Site,
        procedure: ProcedureId,
        arguments: &[Value],
    ) -> (Value, Action) {
        let (result, callee) = self.call(site, None, procedure, arguments);
        (result, Action::Unfold(callee))
    }

    pub(super) fn close(
        &mut self,
        site: Site,
        callable: Callable,
        captured: &[Value],
    ) -> (Value, Action) {
        let Some(&cause) = self.decisions.residual_sites.get(&site) else {
            let object = self.build(site, 0, Shape::Closure(callable), captured);
            return (
                Value::object(object),
                Action::Build(self.objects[object.index()].fields.clone()),
            );
        };
        let procedure = match callable {
            Callable::Procedure(procedure) => procedure,
            Callable::Operator(id) => {
                self.note_residual_use(self.source[id]);
                return (Value::code(cause), Action::Residual);
            }
        };
        captured.iter().for_each(|value| self.capture(value, cause));
        let own = self.source[procedure].own_parameters().iter().map(|_| Value::code(cause));
        let arguments: Vec<_> = captured.iter().cloned().chain(own).collect();
        let (result, callee) =
            self.repeated(true, |this| this.call(site, None, procedure, &arguments));
        self.escape(&result, cause);
        (Value::code(cause), Action::Lambda(callee))
    }

    pub(super) fn apply(&mut self, site: Site, values: &[Value], way: Operands) -> (Value, Action) {
        let (operator, arguments) = (&values[0], &values[1..]);
        if operator.is_dynamic() {
            return self.residual(
                site,
                "a dynamic procedure is called",
                operator.dynamic,
                arguments,
            );
        }
        let span = self.source[site.term].span;
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for &id in &operator.objects {
            if let Shape::Closure(callable) = self.objects[id.index()].shape {
                kinds.entry(callable).or_default().push(id.index());
            }
        }
        let (mut results, mut cases) = (Vec::new(), Vec::new());
        for (callable, closures) in kinds {
            let Some(procedure) = self.source.entry(callable, way) else { continue };
            let captured: Vec<_> = (0..self.source[procedure].captured)
                .map(|index| {
                    let fields = closures.iter().map(|&id| self.objects[id].fields[index].clone());
                    self.read(&fields.collect::<Vec<_>>(), span)
                })
                .collect();
            let maker = self.objects[closures[0]].site.variant;
            let all = [&captured, arguments].concat();
            let (result, callee) = self.call(site, Some(maker), procedure, &all);
            results.push(result);
            cases.push(Case { callable, captured, callee });
        }
        let result = self.union(&results, span, "another procedure gives a dynamic value");
        (result, Action::Dispatch(cases))
    }

    /// What is read from one of these fields. Even if it is code, it says what a static one may be.
    pub(super) fn read(&mut self, fields: &[Value], at: Span) -> Value {
        let unspecified = fields.iter().any(|field| field.unspecified);
        let compound = fields.iter().any(|f| f.compound || !f.objects.is_empty());
        let union = self.union(fields, at, "it is kept beside a dynamic value");
        // A piece of the program that is kept beside code may be wanted again.
        let has_piece = fields.iter().any(|field| !field.is_dynamic() && field.compound);
        Value {
            data: union.data || self.remedies.mixes && has_piece,
            unspecified,
            compound: if union.is_dynamic() { compound } else { union.compound },
            ..union
        }
    }
}
