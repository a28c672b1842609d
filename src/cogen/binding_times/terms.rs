//! The binding times of terms, and what happens where values meet or code is needed.

use super::operations::Operation;
use super::remedies::Loss;
use super::values::{Field, ObjectId};
use super::{
    Action, Assumption, BindingTimes, CauseId, Environment, Note, Object, Shape, Site, Value,
};
use crate::cogen::STEP;
use crate::cogen::source::{Kind, Operands, Use};
use crate::support::deeper;
use crate::syntax::Span;

impl BindingTimes<'_> {
    pub(super) fn evaluate(&mut self, site: Site, environment: &mut Environment) -> Value {
        let (value, action) = deeper(|| self.decide(site, environment));
        crate::effort::spend(STEP + value.objects.len());
        let builds_code = value.is_dynamic()
            || matches!(action, Action::Residual | Action::Join | Action::Write(..))
            || !self.remedies.stored.is_empty() && self.contents(&value).has_slots;
        let variant = &mut self.variants[site.variant.index()];
        self.changed |= builds_code && !variant.builds_code;
        variant.builds_code |= builds_code;
        variant.notes.insert(site.term, Note { value: value.clone(), action });
        value
    }

    fn decide(&mut self, site: Site, environment: &mut Environment) -> (Value, Action) {
        let term = &self.source[site.term];
        let at = |term| Site { term, ..site };
        let count = if let Kind::If | Kind::Let(_) = term.kind { 1 } else { term.operands.len() };
        let mut values = Vec::new();
        for &operand in &term.operands[..count] {
            let is_memoized = matches!(term.kind, Kind::Memoize);
            let value = self.repeated(is_memoized, |this| this.evaluate(at(operand), environment));
            values.push(self.assuming(Assumption::Operand(operand), value));
            if values[values.len() - 1].is_never() {
                return (Value::default(), Action::Static);
            }
        }
        let value = match term.kind {
            Kind::Constant(_) => {
                Value { compound: !self.source.is_atom(site.term), ..Value::atom() }
            }
            Kind::Unspecified => Value { unspecified: true, ..Value::atom() },
            Kind::Local(variable) => environment[&variable].clone(),
            Kind::Global(global) => match self.decisions.residual_globals.get(&global) {
                Some(&cause) => Value::code(cause),
                None => self.globals.get(&global).cloned().unwrap_or_default(),
            },
            Kind::Let(variable) => {
                let bound = variable.zip(values.pop());
                environment.extend(
                    bound.map(|(it, value)| (it, self.assuming(Assumption::Variable(it), value))),
                );
                self.evaluate(at(term.operands[1]), environment)
            }
            Kind::If => {
                let branches =
                    self.repeated(values[0].is_dynamic(), |this| this.branches(site, environment));
                if let Some(test) = values[0].dynamic {
                    return self.choose(site, test, &branches);
                }
                self.union(&branches, term.span, "another branch gives a dynamic value")
            }
            Kind::Assign(_) => return self.residual(site, "assignment is dynamic", None, &values),
            Kind::Memoize => {
                return self.residual(site, "a residual procedure computes it", None, &values);
            }
            Kind::Generalize => return self.residual(site, "it is generalized", None, &values),
            Kind::Closure(callable) => return self.close(site, callable, &values),
            Kind::Call(procedure) => return self.unfold(site, procedure, &values),
            Kind::Apply => return self.apply(site, &values, Operands::Count(values.len() - 1)),
            Kind::Operate(operator, unfolding) => {
                let operator = self.source[operator];
                self.prepare_comparison(site, operator, &values);
                let (value, action) =
                    self.operate(Operation { site, operator, unfolding, values: &values });
                self.note_comparison(site, operator, &values, &action);
                return (value, action);
            }
        };
        (value, Action::Static)
    }

    /// The values of a conditional's branches, each of which knows the outcome of a test of a tag.
    fn branches(&mut self, site: Site, environment: &mut Environment) -> [Value; 2] {
        let operands = &self.source[site.term].operands;
        let test = self.tag_test(operands[0]);
        let tested = test.and_then(|test| Some((environment.get(&test.variable)?.clone(), test)));
        let branches = [1, 2].map(|index| {
            if let Some((value, test)) = &tested {
                environment.insert(test.variable, self.narrowed(value, test, index == 1));
            }
            self.evaluate(Site { term: operands[index], ..site }, environment)
        });
        environment.extend(tested.map(|(value, test)| (test.variable, value)));
        branches
    }

    /// A conditional whose test is dynamic.
    fn choose(&mut self, site: Site, test: CauseId, branches: &[Value]) -> (Value, Action) {
        let is_joined = self.remedies.joins.contains(&site.term);
        let has_static = branches.iter().any(|it| it.is_mixed() || !it.objects.is_empty());
        let because = match branches.iter().find_map(|branch| branch.dynamic) {
            Some(_) if self.remedies.mixes && has_static => return self.join(site, branches),
            None if is_joined && !self.accumulates(site, branches) => {
                return self.join(site, branches);
            }
            Some(cause) if is_joined => cause,
            _ => test,
        };
        let answer =
            self.residual(site, "a dynamic test chooses the value", Some(because), branches);
        if let Some(cause) = answer.0.dynamic {
            self.causes[cause.index()].loss = Some(Loss::Choice(site.term));
        }
        answer
    }

    /// Leaves a term to the residual, so that all its parts must be code.
    pub(super) fn residual(
        &mut self,
        site: Site,
        text: impl Into<String>,
        because: Option<CauseId>,
        parts: &[Value],
    ) -> (Value, Action) {
        let cause = self.cause(self.source[site.term].span, text, because);
        parts.iter().for_each(|part| self.escape(part, cause));
        (Value::code(cause), Action::Residual)
    }

    /// The least value that stands for all of these.
    pub(super) fn union(&mut self, values: &[Value], at: Span, text: &str) -> Value {
        let mut union = Value::default();
        values.iter().for_each(|value| union.include(value));
        let Some(cause) = values.iter().find_map(|value| value.dynamic) else { return union };
        if union.may_be_object() || union.data && self.remedies.mixes {
            let loss = self.cause(at, text, Some(cause));
            if self.remedies.mixes {
                return self.mixed(values, cause, loss);
            }
            self.escape(&union, loss);
        }
        Value::code(cause)
    }

    /// What a parameter, field or result holds once `value` has flowed into it too.
    pub(super) fn joined(&mut self, old: Value, value: &Value, at: Span) -> Value {
        let new = self.union(&[old.clone(), value.clone()], at, "it meets a dynamic value");
        self.changed |= new != old;
        new
    }

    /// The residual may keep this value.
    pub(super) fn escape(&mut self, value: &Value, cause: CauseId) {
        self.lift(value, Use::Kept, false, cause);
    }

    /// Analyses something that is under dynamic control if `is_repeated`.
    pub(super) fn repeated<T>(
        &mut self,
        is_repeated: bool,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.is_repeated;
        self.is_repeated |= is_repeated;
        let result = work(self);
        self.is_repeated = outer;
        result
    }

    pub(super) fn build_in_residual(&mut self, id: ObjectId, because: CauseId) {
        let Object { site, shape, .. } = self.objects[id.index()];
        let what = match shape {
            Shape::Closure(_) => "procedure",
            Shape::Structure(_) => "structure",
            Shape::Pair | Shape::Blob => "list",
        };
        self.leave(site, format_args!("this {what} is built in the residual"), because);
    }

    /// Leaves a site to the residual from the next round on.
    pub(super) fn leave(&mut self, site: Site, text: impl ToString, because: CauseId) {
        if !self.decisions.residual_sites.contains_key(&site) {
            let cause = self.cause(self.source[site.term].span, text.to_string(), Some(because));
            self.causes[cause.index()].loss = Some(Loss::Built);
            // A static value may yet turn out to be mixed, and then need not be in the residual.
            if self.remedies.mixes {
                self.leaving.entry(site).or_insert(cause);
            } else {
                self.decisions.residual_sites.insert(site, cause);
                self.restart();
            }
        }
    }

    /// The object that a site builds, with these values among its fields.
    pub(super) fn build(
        &mut self,
        site: Site,
        index: usize,
        shape: Shape,
        fields: &[Value],
    ) -> ObjectId {
        let id = *self.by_site.entry((site, index)).or_insert_with(|| {
            let fields = vec![Value::default(); fields.len()];
            let kinds = vec![Field::Plain; fields.len()];
            self.objects.push(Object { site, shape, fields, is_repeated: false, kinds });
            ObjectId::from(self.objects.len() - 1)
        });
        let object = &mut self.objects[id.index()];
        self.changed |= self.is_repeated && !object.is_repeated;
        object.is_repeated |= self.is_repeated;
        for (index, value) in fields.iter().enumerate() {
            let old = self.objects[id.index()].fields[index].clone();
            let new = self.joined(old, value, self.source[site.term].span);
            self.objects[id.index()].fields[index] = new;
        }
        id
    }
}
