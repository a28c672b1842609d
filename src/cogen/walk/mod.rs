//! An interpreter's *walk*: the operations that inspect the program which it is given.
//!
//! A *piece* is a static argument, or anything selected or computed from pieces alone. This follows
//! pieces through the source, whatever their binding times. A parameter that enters a recursion
//! with pieces only is syntax, and is taken to stay so; that is how input which becomes syntax
//! shows up. The contexts are the variants of the binding-time analysis.
//!
//! An abstract machine keeps pieces and values in one structure or register, so that nothing there
//! holds only pieces. If no other walk is left, a loop's operations therefore count too where they
//! may inspect an *unread* piece: one that became dynamic before any loop had it as a static value.

mod procedures;

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use self::procedures::Procedure;
use super::binding_times::{Action, BindingTimes, Note, Shape, Site, VariantId};
use super::source::{Access, Callable, Class, Kind, Made, Operator};
use crate::builtins::signature::{Signature, sorts};
use crate::effort;
use crate::ir::{GlobalId, VariableId};
use crate::support::deeper;

/// The operations of the walk that are left to the residual, in the order of the source.
pub fn left_to_residual(bta: &BindingTimes) -> Vec<Site> {
    let mut flows = Flows { changed: true, ..Flows::default() };
    let given = |is_dynamic| if is_dynamic { Flow::OTHER } else { Flow::PIECE };
    let inputs = bta.variants[bta.goal.index()].parameters.iter().map(|it| given(it.is_dynamic()));
    let inputs: Vec<_> = inputs.collect();
    let in_loops = variants_in_loops(bta);
    while std::mem::take(&mut flows.changed) {
        flows.visited.clear();
        flows.left.clear();
        flows.left_unread.clear();
        let mut walker = Walker { bta, in_loops: &in_loops, flows: &mut flows };
        for (initializer, &variant) in bta.source.initializers.iter().zip(&bta.initializers) {
            let value = walker.enter(None, variant, &[]);
            initializer.defines.into_iter().for_each(|g| walker.store(Place::Global(g), &value));
        }
        let result = walker.enter(None, bta.goal, &inputs);
        walker.escape(&result, &Flow::default());
    }
    let mut left =
        if flows.has_loop && !flows.left.is_empty() { flows.left } else { flows.left_unread };
    left.sort_by_key(|site| bta.source[site.term].span);
    left
}

/// The variants that are part of a recursion, or that one calls.
fn variants_in_loops(bta: &BindingTimes) -> FxHashSet<VariantId> {
    let callees = |id: VariantId| {
        bta.variants[id.index()].notes.values().flat_map(|note| note.action.callees())
    };
    let variants = (0..bta.variants.len()).map(VariantId::from);
    let mut pending: Vec<_> =
        variants.filter(|&id| callees(id).any(|callee| bta.recurs(id, callee))).collect();
    let mut all = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if all.insert(id) {
            pending.extend(callees(id));
        }
    }
    all
}

/// Where a value may come from. With nothing set, it is a constant of the source.
#[derive(Clone, Default, PartialEq)]
struct Flow {
    piece: bool,
    /// A piece that no loop has had as a static value.
    unread: bool,
    /// Input, or what is computed from it.
    other: bool,
    /// Indices into [`Flows::objects`].
    objects: BTreeSet<usize>,
    /// Indices into [`Flows::procedures`].
    procedures: BTreeSet<usize>,
}

impl Flow {
    const PIECE: Self = Self::of(true, false, false);
    const OTHER: Self = Self::of(false, false, true);

    const fn of(piece: bool, unread: bool, other: bool) -> Self {
        Self { piece, unread, other, objects: BTreeSet::new(), procedures: BTreeSet::new() }
    }

    fn add(&mut self, more: &Self) {
        (self.piece, self.other) = (self.piece || more.piece, self.other || more.other);
        self.unread |= more.unread;
        self.objects.extend(&more.objects);
        self.procedures.extend(&more.procedures);
    }

    /// It grows whenever the flow does.
    fn height(&self) -> usize {
        let flags = [self.piece, self.unread, self.other].into_iter().filter(|&it| it);
        flags.count() + self.objects.len() + self.procedures.len()
    }

    fn is_syntax(&self) -> bool {
        self.piece && !self.other
    }

    fn without_objects(&self) -> Self {
        Self::of(self.piece, self.unread, self.other)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Parameter(VariantId, usize),
    Result(VariantId),
    Captured(Callable, usize),
    Field(usize, usize),
    Global(GlobalId),
    /// What may be raised, or handed to a continuation.
    Thrown,
}

#[derive(Default)]
struct Flows {
    places: FxHashMap<Place, Flow>,
    /// By site and position in it: the shape, and how many fields it has.
    objects: IndexMap<(Site, usize), (Shape, usize)>,
    /// Those that are values of the residual.
    procedures: IndexSet<Procedure>,
    /// The variants that are called from outside their recursion.
    entries: FxHashSet<VariantId>,
    visited: FxHashSet<VariantId>,
    /// The residual operations on pieces alone, and those on what may be an unread piece.
    left: Vec<Site>,
    left_unread: Vec<Site>,
    /// A program that repeats nothing walks nothing.
    has_loop: bool,
    changed: bool,
}

struct Walker<'a> {
    bta: &'a BindingTimes<'a>,
    in_loops: &'a FxHashSet<VariantId>,
    flows: &'a mut Flows,
}

impl Walker<'_> {
    fn read(&self, place: Place) -> Flow {
        self.flows.places.get(&place).cloned().unwrap_or_default()
    }

    fn store(&mut self, place: Place, value: &Flow) {
        let flow = self.flows.places.entry(place).or_default();
        let before = flow.height();
        flow.add(value);
        self.flows.changed |= before != flow.height();
    }

    /// A residual lambda has only the arguments that it captures. Its calls pass the others.
    fn enter(&mut self, caller: Option<VariantId>, id: VariantId, arguments: &[Flow]) -> Flow {
        let procedure = &self.bta.source[self.bta.procedure(id)];
        let is_recursive = caller.is_some_and(|caller| self.bta.recurs(caller, id));
        self.flows.has_loop |= is_recursive;
        self.flows.entries.extend((!is_recursive).then_some(id));
        let (mut environment, first) = (FxHashMap::default(), self.bta.first_variant(id));
        for (index, &parameter) in procedure.parameters.iter().enumerate() {
            let place = Place::Parameter(first, index);
            let old = self.read(place);
            let is_syntax = old.is_syntax() && old.objects.is_empty();
            if let Some(argument) = arguments.get(index)
                && !(is_recursive && is_syntax && self.flows.entries.contains(&first))
            {
                self.store(place, argument);
            }
            environment.insert(parameter, self.read(place));
        }
        if self.flows.visited.insert(id) {
            let body = self.evaluate(Site { variant: id, term: procedure.body }, &mut environment);
            self.store(Place::Result(id), &body);
        }
        self.read(Place::Result(id))
    }

    fn evaluate(&mut self, site: Site, environment: &mut FxHashMap<VariableId, Flow>) -> Flow {
        let Some(note) = self.bta.variants[site.variant.index()].notes.get(&site.term) else {
            return Flow::default();
        };
        let mut flow = self.follow(site, note, environment);
        if !note.value.is_dynamic() {
            flow.unread = !self.in_loops.contains(&site.variant)
                && self.bta.contents(&note.value).code.is_none()
                && self.inside(&flow).piece;
        }
        flow
    }

    fn follow(
        &mut self,
        site: Site,
        note: &Note,
        environment: &mut FxHashMap<VariableId, Flow>,
    ) -> Flow {
        let (bta, caller) = (self.bta, Some(site.variant));
        let (term, mut values) = (&bta.source[site.term], Vec::new());
        for &operand in &term.operands {
            let value = deeper(|| self.evaluate(Site { term: operand, ..site }, environment));
            effort::spend(4 + value.objects.len() + value.procedures.len());
            if let (Kind::Let(Some(variable)), true) = (&term.kind, values.is_empty()) {
                environment.insert(*variable, value.clone());
            }
            values.push(value);
        }
        match (&term.kind, &note.action) {
            (_, &Action::Unfold(callee)) => self.enter(caller, callee, &values),
            (_, Action::Dispatch(cases)) => union(cases.iter().map(|case| {
                let captured = (0..case.captured.len()).map(|i| Place::Captured(case.callable, i));
                let captured: Vec<_> = captured.map(|place| self.read(place)).collect();
                self.enter(caller, case.callee, &[&captured, &values[1..]].concat())
            })),
            (&Kind::Closure(callable), action) => {
                for (index, value) in values.iter().enumerate() {
                    self.store(Place::Captured(callable, index), value);
                }
                let residual = match (action, callable) {
                    (&Action::Lambda(callee), _) => {
                        self.enter(caller, callee, &values);
                        Some(Procedure::Lambda(callee))
                    }
                    (Action::Residual, Callable::Operator(id)) => Some(Procedure::Operator(id)),
                    _ => None,
                };
                let procedures = residual.map(|it| self.flows.procedures.insert_full(it).0);
                let captured = self.inside(&union(values)).without_objects();
                Flow { unread: false, procedures: procedures.into_iter().collect(), ..captured }
            }
            (&Kind::Operate(operator, _), action) => {
                let is_left = matches!(action, Action::Residual | Action::Split(_));
                let is_loop = goes_over_piece(bta.source[operator].signature, &values);
                if is_left && (is_loop || self.is_step(bta.source[operator], &values)) {
                    self.flows.has_loop |= is_loop;
                    self.flows.left.push(site);
                }
                if is_left
                    && self.in_loops.contains(&site.variant)
                    && values.iter().any(|it| it.unread)
                {
                    let as_piece = |it: &Flow| if it.unread { Flow::PIECE } else { it.clone() };
                    let pieces: Vec<_> = values.iter().map(as_piece).collect();
                    let is_step = self.is_step(bta.source[operator], &pieces);
                    self.flows.left_unread.extend(is_step.then_some(site));
                }
                self.operate(site, bta.source[operator], &values)
            }
            (Kind::Local(variable), _) => environment.get(variable).cloned().unwrap_or_default(),
            (&Kind::Global(global), _) => self.read(Place::Global(global)),
            (&Kind::Assign(global), _) => {
                self.store(Place::Global(global), &values[0]);
                Flow::default()
            }
            (Kind::If | Kind::Let(_), _) => union(values.drain(1..)),
            (Kind::Apply, _) => self.apply(site, &values[0], &values[1..]),
            _ => union(values),
        }
    }

    /// Whether an operation tests, takes apart or searches a piece, or compares one with another or
    /// with a constant.
    fn is_step(&self, operator: Operator, values: &[Flow]) -> bool {
        let signature = operator.signature;
        let compares = signature.identifies || signature.equates || signature.calls_kept;
        match (operator.class, values) {
            (Class::Path(_) | Class::Select(..) | Class::Is(_) | Class::Test, [subject]) => {
                subject.is_syntax()
            }
            (Class::Comparison, _) => union(values.iter().cloned()).is_syntax(),
            (Class::Effect(_), [table, key, ..]) if operator.access.is_none() => {
                compares && !table.objects.is_empty() && key.is_syntax()
            }
            (Class::Pure(_), [key, list]) if compares => {
                let elements = self.select(list, Shape::Pair, 0);
                let keys = if operator.name.as_str().starts_with("ass") {
                    self.select(&elements, Shape::Pair, 0)
                } else {
                    elements
                };
                list.is_syntax() && list.objects.is_empty()
                    // A library procedure that builds an environment blurs its names and values.
                    || key.is_syntax() && keys.piece && !list.other
                    || union([key.clone(), keys]).is_syntax()
            }
            (Class::Pure(Made::Part | Made::Nothing), [subject, rest @ ..]) => {
                let is_comparison = !rest.is_empty() && signature.returns == sorts::BOOLEAN;
                signature.reads != 0 && !is_comparison && subject.is_syntax()
            }
            _ => false,
        }
    }

    fn operate(&mut self, site: Site, operator: Operator, values: &[Flow]) -> Flow {
        let cell = Shape::of(Operator::cell_kind());
        let signature = match (operator.class, values) {
            (Class::Cons, _) => return self.build(site, 0, Shape::Pair, values),
            (Class::List, _) => {
                return values.iter().enumerate().rfold(Flow::default(), |rest, (index, value)| {
                    self.build(site, index, Shape::Pair, &[value.clone(), rest])
                });
            }
            (Class::Construct(it), _) => return self.build(site, 0, Shape::Structure(it), values),
            (Class::Select(it, index), [whole]) => {
                return self.select(whole, Shape::Structure(it), index);
            }
            (Class::Path(letters), [whole]) => {
                return letters.bytes().rfold(whole.clone(), |whole, letter| {
                    self.select(&whole, Shape::Pair, usize::from(letter == b'd'))
                });
            }
            (_, [whole, .., value]) if let Some(Access::Write(kind, index)) = operator.access => {
                if whole.other {
                    self.escape(value, &Flow::default());
                }
                for &object in &whole.objects {
                    match self.flows.objects[object].0 {
                        Shape::Blob => self.store(Place::Field(object, 0), value),
                        own if own == Shape::of(kind) => {
                            self.store(Place::Field(object, index), value)
                        }
                        _ => {}
                    }
                }
                return Flow::default();
            }
            _ if operator.access == Some(Access::Make) => return self.build(site, 0, cell, values),
            _ if operator.access == Some(Access::Read) => return self.select(&values[0], cell, 0),
            (Class::Abort, [raised]) => {
                self.throw(raised);
                return Flow::default();
            }
            (Class::Abort, _) => return Flow::default(),
            (Class::Test | Class::Is(_) | Class::Comparison, _) => return Flow::OTHER,
            _ if operator.signature != Signature::default() => operator.signature,
            _ if operator.is_declared => Signature::ANYTHING,
            _ => Operator::library(operator.name.as_str()).signature,
        };
        let positions = || values.iter().enumerate();
        let those = |wanted: &dyn Fn(usize) -> bool| {
            union(positions().filter(|&(index, _)| wanted(index)).map(|(_, it)| it.clone()))
        };
        let stored = those(&|index| signature.stores.has(index) && !signature.changes.has(index));
        for &object in &those(&|index| signature.changes.has(index)).objects {
            (0..self.flows.objects[object].1)
                .for_each(|i| self.store(Place::Field(object, i), &stored));
        }
        let all = self.inside(&those(&|_| true));
        let mut result =
            self.inside(&those(&|index| signature.shares.has(index) || signature.relays));
        // To relay a procedure's result is not to return the procedure.
        result.procedures = self.inside(&those(&|index| signature.shares.has(index))).procedures;
        result.add(&self.call_back(site, operator, signature, values));
        if signature.makes & sorts::OBJECT != 0 {
            let field = self.inside(&stored);
            result.add(&self.build(site, 0, Shape::Blob, &[field]));
        }
        if signature.makes != 0 && (signature.reads != 0 || signature.makes & sorts::OBJECT == 0) {
            result.piece |= all.piece && signature.reads != 0;
            result.other |= all.other || signature.reads == 0 && all.piece;
        }
        result.other |= signature.acts();
        result
    }

    fn build(&mut self, site: Site, index: usize, shape: Shape, fields: &[Flow]) -> Flow {
        let object = self.flows.objects.insert_full((site, index), (shape, fields.len())).0;
        fields.iter().enumerate().for_each(|(i, field)| self.store(Place::Field(object, i), field));
        Flow { objects: [object].into(), ..Flow::default() }
    }

    fn select(&self, whole: &Flow, shape: Shape, index: usize) -> Flow {
        let field = |&object: &usize| match self.flows.objects[object].0 {
            Shape::Blob => self.inside(&Flow { objects: [object].into(), ..Flow::default() }),
            own if own == shape => self.read(Place::Field(object, index)),
            _ => Flow::default(),
        };
        union(whole.objects.iter().map(field).chain([whole.without_objects()]))
    }

    /// A value and its parts, at any depth.
    fn inside(&self, whole: &Flow) -> Flow {
        let (mut all, mut pending) = (whole.clone(), Vec::from_iter(whole.objects.iter().copied()));
        while let Some(object) = pending.pop() {
            for index in 0..self.flows.objects[object].1 {
                let field = self.read(Place::Field(object, index));
                effort::spend(1 + field.objects.len());
                pending.extend(field.objects.difference(&all.objects));
                all.add(&field);
            }
        }
        all
    }
}

/// Whether a built-in calls a procedure on the elements of a piece, as `for-each` may.
fn goes_over_piece(signature: Signature, operands: &[Flow]) -> bool {
    let Signature { calls, examines, reads, .. } = signature;
    let is_gone_over = |(position, operand): (usize, &Flow)| {
        examines.without(calls).has(position) && operand.is_syntax() && operand.objects.is_empty()
    };
    reads != 0
        && !signature.acts()
        && (0..operands.len()).any(|position| calls.has(position))
        && operands.iter().enumerate().any(is_gone_over)
}

fn union(flows: impl IntoIterator<Item = Flow>) -> Flow {
    let mut all = Flow::default();
    flows.into_iter().for_each(|flow| all.add(&flow));
    all
}
