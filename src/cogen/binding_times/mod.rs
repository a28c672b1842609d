//! Binding-time analysis: an abstract interpretation whose values are [`Value`]s.
//!
//! It is polyvariant. A call from outside a recursion starts a *family* for the pattern of its
//! arguments, and calls within the recursion stay in it. A pair, record or closure is built at
//! specialization time unless it reaches a place where code is needed; then its site builds it in
//! the residual instead, so it is made once, as in the source.
//!
//! Such a decision changes what the site yields, so the analysis starts a new round that keeps only
//! its decisions. It ends with a round that makes no new one. `bta` names the analysis in `cogen`.
//!
//! | File | Job |
//! |---|---|
//! | `values` | The abstract values, the objects in them, and the causes of being dynamic |
//! | `terms`, `calls`, `operations` | The rules for terms, for calls and closures, and for operators |
//! | `library`, `lists` | Library procedures that run while specializing, and those that are unfolded |
//! | `identity` | Keeps an object one object where the program can compare it |
//! | `remedies` | Finds where static data became dynamic, and what would keep them static |
//! | `store`, `tags`, `mixing`, `links` | The remedies: the static store, tagged lists, mixed values and cuts |

mod calls;
mod identity;
mod library;
mod links;
mod lists;
mod mixing;
mod operations;
mod remedies;
mod store;
mod tags;
mod terms;
mod values;

use std::sync::Arc;

use indexmap::IndexSet;
pub use links::Reading;
pub use mixing::Assumption;
pub use remedies::Remedies;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
#[cfg(test)]
pub use store::Storage;
pub use values::{Cause, CauseId, Contents, Field, Object, Shape, Site, Value};

use self::calls::{Family, Pattern};
use self::identity::Identity;
use self::remedies::Loss;
use self::values::ObjectId;

use super::source::{Callable, Kind, Made, ProcedureId, Source, TermId, Use};
use super::{Chain, Reason};

use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{GlobalId, Program, VariableId};
use crate::support::{Components, id};
use crate::syntax::Span;

id!(VariantId);

/// How the cause that a call gives a parameter starts.
const PASSED: &str = "a dynamic value is passed for";

/// A procedure in a family.
#[derive(Clone, Default)]
pub struct Variant {
    pub parameters: Vec<Value>,
    pub result: Value,
    pub notes: FxHashMap<TermId, Note>,
    /// Whether it, or what it calls, has a dynamic term.
    builds_code: bool,
    /// Whether it may be called under dynamic control.
    is_repeated: bool,
    /// The last pass in which it was evaluated.
    pass: usize,
}

/// What the analysis decided about a term. A term that is never reached has no note.
#[derive(Clone)]
pub struct Note {
    pub value: Value,
    pub action: Action,
}

#[derive(Clone)]
pub enum Action {
    /// It is done at specialization time.
    Static,
    /// It is left to the residual.
    Residual,
    /// It is built at specialization time, with fields of these binding times.
    Build(Vec<Value>),
    /// This many steps of a `c...r` reach code, and the residual takes the rest.
    Split(usize),
    /// It changes this field of a static object, to a value of this binding time.
    Write(Shape, usize, Value),
    /// A `list-ref` that is this `c...r`.
    Element(&'static str),
    /// A dynamic test chooses a static value.
    Join,
    /// A residual call of the first operand of `apply`, on the elements of its static list.
    Spread,
    Unfold(VariantId),
    /// A residual lambda, whose body unfolds this variant.
    Lambda(VariantId),
    /// The application of a static closure: what to do for each that it can be.
    Dispatch(Vec<Case>),
    /// A library procedure runs, and calls back these variants for its operands that are closures.
    CallBack(Vec<Option<VariantId>>),
}

impl Action {
    pub fn callees(&self) -> Vec<VariantId> {
        match self {
            Self::Unfold(callee) | Self::Lambda(callee) => vec![*callee],
            Self::Dispatch(cases) => cases.iter().map(|case| case.callee).collect(),
            Self::CallBack(callees) => callees.iter().flatten().copied().collect(),
            _ => Vec::new(),
        }
    }
}

#[derive(Clone)]
pub struct Case {
    pub callable: Callable,
    pub captured: Vec<Value>,
    pub callee: VariantId,
}

/// The decisions that are kept from one round to the next. None is ever taken back.
#[derive(Default)]
struct Decisions {
    families: IndexSet<Family, FxBuildHasher>,
    variants: IndexSet<(ProcedureId, usize), FxBuildHasher>,
    patterns: FxHashMap<(Site, ProcedureId), Vec<Pattern>>,
    residual_sites: FxHashMap<Site, CauseId>,
    residual_globals: FxHashMap<GlobalId, CauseId>,
    generalized: FxHashMap<(VariantId, usize), CauseId>,
    identity: Identity,
    count: usize,
}

pub struct BindingTimes<'a> {
    pub program: &'a Program,
    pub source: &'a Source,
    pub remedies: Remedies,
    /// The objects that a library procedure looks into, or that are lifted as plain data.
    examined: Value,
    /// Whether the extension may be asked to change a static argument or a literal.
    may_change_constant: bool,
    result_cause: Option<CauseId>,
    pub variants: Vec<Variant>,
    pub objects: Vec<Object>,
    pub causes: Vec<Cause>,
    /// The goal's variant, and those of the initializers.
    pub goal: VariantId,
    pub initializers: Vec<VariantId>,
    inputs: Vec<Value>,
    decisions: Decisions,
    /// The recursion that each procedure belongs to.
    components: Components<ProcedureId>,
    /// The kinds of object that the program changes, each with a place that does.
    mutated: FxHashMap<Made, TermId>,
    bound_values: FxHashMap<VariableId, Option<TermId>>,
    by_site: FxHashMap<(Site, usize), ObjectId>,
    cause_index: FxHashMap<(Span, String, Option<CauseId>), CauseId>,
    globals: FxHashMap<GlobalId, Value>,
    /// The sites that the last pass would leave to the residual, if that waits for the end of a round.
    leaving: FxHashMap<Site, CauseId>,
    /// Changes of static objects that the last pass found.
    refusals: Vec<Diagnostic>,
    /// Whether the term being analysed may be under dynamic control.
    is_repeated: bool,
    pass: usize,
    changed: bool,
}

type Environment = FxHashMap<VariableId, Value>;

impl<'a> BindingTimes<'a> {
    /// `is_dynamic` has an element for each parameter of the goal.
    pub fn new(program: &'a Program, source: &'a Source, is_dynamic: &[bool]) -> Self {
        let mut calls = Vec::new();
        let mut mutated = FxHashMap::default();
        for procedure in (0..source.procedures.len()).map(ProcedureId::from) {
            calls.push((procedure, procedure));
            for term in source.body(procedure) {
                if let Some(callee) = source[term].kind.procedure() {
                    calls.push((procedure, callee));
                }
                if let Kind::Operate(id, _) | Kind::Closure(Callable::Operator(id)) =
                    source[term].kind
                {
                    for kind in source[id].kinds_changed() {
                        mutated.entry(kind).or_insert(term);
                    }
                }
            }
        }
        let components = Components::of(calls.into_iter());
        let mut bta = Self {
            program,
            source,
            remedies: Remedies::default(),
            examined: Value::default(),
            may_change_constant: false,
            result_cause: None,
            variants: Vec::new(),
            objects: Vec::new(),
            causes: Vec::new(),
            goal: VariantId(0),
            initializers: Vec::new(),
            inputs: Vec::new(),
            decisions: Decisions::default(),
            components,
            mutated,
            bound_values: tags::bound_values(source),
            by_site: FxHashMap::default(),
            cause_index: FxHashMap::default(),
            globals: FxHashMap::default(),
            leaving: FxHashMap::default(),
            refusals: Vec::new(),
            is_repeated: false,
            pass: 0,
            changed: false,
        };
        for (&parameter, &is_dynamic) in source[Source::GOAL].parameters.iter().zip(is_dynamic) {
            let text = format!("`--bt` makes `{}` dynamic", source[parameter].name);
            let code = Value::code(bta.cause(source[parameter].span, text, None));
            bta.inputs.push(if is_dynamic { code } else { Value::data() });
        }
        bta.goal = bta.root(Source::GOAL);
        bta.initializers = source.initializers.iter().map(|i| bta.root(i.procedure)).collect();
        bta
    }

    pub fn solve(&mut self) -> Result<()> {
        loop {
            let before = self.decisions.count;
            self.variants.fill(Variant::default());
            self.objects.clear();
            self.by_site.clear();
            self.globals.clear();
            self.changed = true;
            while std::mem::take(&mut self.changed) {
                self.one_pass();
            }
            self.decisions.count += self.leaving.len();
            self.decisions.residual_sites.extend(self.leaving.drain());
            if self.decisions.count == before {
                return self.refusals.first().map_or(Ok(()), |error| Err(Box::new(error.clone())));
            }
        }
    }

    fn one_pass(&mut self) {
        self.pass += 1;
        self.refusals.clear();
        self.leaving.clear();
        (self.examined, self.may_change_constant) = (Value::default(), false);
        self.is_repeated = self.remedies.return_shapes() || self.may_jump();
        for (index, initializer) in self.source.initializers.iter().enumerate() {
            let variant = self.initializers[index];
            let span = self.source[initializer.procedure].span;
            let value = self.enter(variant, &[], span);
            let Some(global) = initializer.defines else { continue };
            let name = self.program[global].name;
            let reason = match self.program[global].assigned {
                true => Some(format!("`{name}` is assigned")),
                false => (self.variants[variant.index()].builds_code)
                    .then(|| format!("`{name}` is computed in the residual")),
            };
            if let Some(text) = reason.filter(|_| !self.is_residual_global(global)) {
                let cause = self.cause(self.program[global].span, text, value.dynamic);
                self.causes[cause.index()].loss =
                    self.program[global].assigned.then_some(Loss::State(None));
                self.decisions.residual_globals.insert(global, cause);
                self.restart();
            }
            match self.decisions.residual_globals.get(&global) {
                Some(&cause) => self.escape(&value, cause),
                None => self.changed |= self.globals.insert(global, value.clone()) != Some(value),
            }
        }
        let span = self.source[Source::GOAL].span;
        // What one call of the goal builds can meet what another does in a global.
        self.is_repeated |= !self.decisions.residual_globals.is_empty();
        let result = self.enter(self.goal, &self.inputs.clone(), span);
        let cause = self.cause(span, "it is the program's result", None);
        self.result_cause = Some(cause);
        self.lift_or_copy(&result, Use::Read, cause);
    }

    /// Makes a parameter dynamic from the next solution on, and says whether it was static.
    pub fn generalize(&mut self, variant: VariantId, parameter: usize, at: Span) -> bool {
        let own = (self.procedure(variant), parameter);
        if self.remedies.kept.contains(&own) {
            return false;
        }
        let name = self.source[self.source[own.0].parameters[parameter]].name;
        let text = format!("`{name}` would grow without end in this loop, so it is generalized");
        let cause = self.cause(at, text, None);
        let nests = !self.nesting(&self.variants[variant.index()].parameters[parameter]).is_empty();
        self.causes[cause.index()].loss.get_or_insert(Loss::Growth { parameter: own, nests });
        self.decisions.generalized.insert((variant, parameter), cause).is_none()
    }

    pub fn procedure(&self, variant: VariantId) -> ProcedureId {
        self.decisions.variants[variant.index()].0
    }

    /// Whether a call from one variant to the other is within a recursion.
    pub fn recurs(&self, caller: VariantId, callee: VariantId) -> bool {
        self.components.together(self.procedure(caller), self.procedure(callee))
    }

    /// Whether a parameter may be a pair or a record that is not plain data.
    pub fn is_partial_list(&self, variant: VariantId, parameter: usize) -> bool {
        let value = &self.variants[variant.index()].parameters[parameter];
        let is_link = |id: &ObjectId| match self.objects[id.index()].shape {
            Shape::Structure(structure) => structure.is_record,
            shape => shape == Shape::Pair,
        };
        value.objects.iter().any(is_link) && self.contents(value).code.is_some()
    }

    /// What a site builds. A call of `list` builds a pair at each position.
    pub fn object(&self, site: Site, position: usize) -> &Object {
        &self.objects[self.by_site[&(site, position)].index()]
    }

    /// Whether a parameter may be a static closure that captures something.
    pub fn is_closure(&self, variant: VariantId, parameter: usize) -> bool {
        let objects = self.variants[variant.index()].parameters[parameter].objects.iter();
        let mut objects = objects.map(|id| &self.objects[id.index()]);
        objects.any(|object| object.shape.is_closure() && !object.fields.is_empty())
    }

    pub fn is_residual_global(&self, global: GlobalId) -> bool {
        self.decisions.residual_globals.contains_key(&global)
    }

    pub fn contents(&self, value: &Value) -> Contents {
        let contents = Contents::of(value, &self.objects);
        crate::effort::spend(contents.objects.len());
        contents
    }

    /// What gives the explanation of each cause.
    pub fn chains(&self) -> impl Fn(CauseId) -> Chain + use<> {
        let Decisions { residual_sites, generalized, .. } = &self.decisions;
        let decisions: FxHashSet<_> = residual_sites.values().chain(generalized.values()).collect();
        let step = |(index, cause): (usize, &Cause)| {
            let reason = Reason {
                span: cause.span,
                text: cause.text.clone(),
                is_passing: cause.text.starts_with(PASSED),
                is_decision: decisions.contains(&CauseId::from(index)),
                advice: cause.loss.as_ref().map(Loss::advice),
            };
            (reason, cause.because.map(CauseId::index))
        };
        let steps: Arc<[_]> = self.causes.iter().enumerate().map(step).collect();
        move |first| Chain {
            steps: Arc::clone(&steps),
            first: first.index(),
            walk: None,
            is_last_resort: false,
        }
    }

    fn cause(&mut self, span: Span, text: impl Into<String>, because: Option<CauseId>) -> CauseId {
        let text = text.into();
        *self.cause_index.entry((span, text.clone(), because)).or_insert_with(|| {
            self.causes.push(Cause { span, text, because, loss: None, operation: None });
            CauseId::from(self.causes.len() - 1)
        })
    }

    /// Asks for another round, because a decision has made the values found so far out of date.
    fn restart(&mut self) {
        self.decisions.count += 1;
        self.changed = true;
    }
}
