//! Writes the two-level program out as a generating extension, in direct style.
//!
//! This file writes the definitions and the entry.
//!
//! | File | Job |
//! |---|---|
//! | `lets`, `occurrences` | Let insertion, and the index of uses that it asks |
//! | `expressions`, `shapes` | The form of each node; of those that pass static values through the residual |
//! | `forms`, `names` | Build forms, and choose names |

mod expressions;
pub(super) mod forms;
mod lets;
mod names;
mod occurrences;
mod shapes;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use self::forms::{call, quoted, quoted_name};
use self::names::Names;
pub use self::names::VOCABULARY;
use self::occurrences::Occurrences;
use super::binding_times::{BindingTimes, VariantId};
use super::source::Source;
use super::staged::{Form, Holding, Kind, Name, NodeId, Staged, Weight};
use crate::builtins::dialect::Dialect;
use crate::ir::{GlobalId, Origin, VariableId};
use crate::syntax::{Atom, Datum, Span, Symbol};

/// The definitions of an extension, the entry first, and the source's name for each procedure. None
/// gets a name that `avoids` holds. If the extension gives up, it calls `fallback`.
pub fn definitions(
    bta: &BindingTimes,
    staged: &Staged,
    (entry, fallback): (Symbol, Option<Symbol>),
    header: &[Datum],
    avoids: &dyn Fn(Symbol) -> bool,
) -> (Vec<Datum>, FxHashMap<Symbol, Symbol>) {
    let mut writer = Writer {
        bta,
        staged,
        occurrences: Occurrences::of(staged),
        names: Names::default(),
        procedures: FxHashMap::default(),
        globals: FxHashMap::default(),
        summaries: staged.definitions.keys().map(|&id| (id, Summary::default())).collect(),
        changed: false,
        floating: FxHashSet::default(),
        keeps_order: keeps_order(staged) || staged.keeps_shapes,
        keys_by_identity: keys_by_identity(bta, staged),
        reads_globals: staged.nodes.iter().any(|node| matches!(node.kind, Kind::Read(_))),
        current: entry,
        stem: entry,
        memo_points: 0,
    };
    // Variants share a definition until their texts are seen to differ.
    let definitions = staged.definitions.iter();
    let mut groups: BTreeMap<_, _> =
        definitions.map(|(&id, d)| (id, d.procedure.index())).collect();
    loop {
        writer.name(&groups, entry, fallback, avoids);
        let (goal, globals) = (writer.goal(entry, fallback, header), writer.static_globals());
        let forms: Vec<_> = groups.keys().map(|&id| (id, writer.definition(id))).collect();

        if std::mem::take(&mut writer.changed) {
            continue;
        }
        let mut distinct: Vec<(VariantId, Datum)> = Vec::new();
        let mut by_group = FxHashMap::<_, Vec<usize>>::default();
        let before = groups.values().collect::<FxHashSet<_>>().len();
        for (id, form) in forms {
            let texts = by_group.entry(groups[&id]).or_default();
            crate::effort::spend(texts.len());
            let known = texts.iter().copied().find(|&index| distinct[index].1 == form);
            let index = known.unwrap_or_else(|| {
                texts.push(distinct.len());
                distinct.push((id, form));
                distinct.len() - 1
            });
            groups.insert(id, index);
        }
        if distinct.len() == before {
            distinct.sort_by_key(|(id, _)| bta.source[staged.definitions[id].procedure].span);
            let forms = distinct.into_iter().map(|(.., form)| form);
            let own = |(&id, &name)| (name, bta.source[bta.procedure(id)].name);
            let renamed = writer.procedures.iter().map(own).collect();
            return ([goal].into_iter().chain(forms).chain(globals).collect(), renamed);
        }
    }
}

/// What one of those definitions defines.
pub fn defined_name(definition: &Datum) -> Option<Symbol> {
    let header = definition.children().get(1)?;
    header.children().first().unwrap_or(header).as_symbol()
}

/// Whether residual bindings must be emitted one by one, in order. A static error under a dynamic
/// test abandons the code that is being built, and only emitted bindings survive that. They are
/// needed if the code has effects, or if the error mentions its variables.
fn keeps_order(staged: &Staged) -> bool {
    let is_open = |node| staged.free_variables(node).values().any(|&held| held != Holding::Data);
    staged.nodes.iter().any(|node| match node.kind {
        Kind::Residual(_, weight) => weight == Weight::Effect,
        Kind::Read(_) | Kind::Lambda(_, Form::Guard) => true,
        Kind::Escape => is_open(node.children[0]),
        _ => false,
    })
}

/// Whether memo points must tell equal objects apart.
fn keys_by_identity(bta: &BindingTimes, staged: &Staged) -> bool {
    let identity = bta.identity();
    (identity.is_compared_statically || identity.is_visible())
        && !staged.keeps_shapes
        && staged.nodes.iter().any(|node| node.kind == Kind::Memo)
}

/// The effects of running a form of the extension.
#[derive(Clone, Copy, Default, PartialEq)]
struct Facts {
    /// Of the code that it gives, or if it is static of the bindings that it leaves behind.
    weight: Weight,
    may_fail: bool,
    may_escape: bool,
    /// Whether it may change the static store. Even code then leaves its bindings behind.
    writes: bool,
}

impl Facts {
    fn with(self, other: Self) -> Self {
        Self {
            weight: self.weight.max(other.weight),
            may_fail: self.may_fail || other.may_fail,
            may_escape: self.may_escape || other.may_escape,
            writes: self.writes || other.writes,
        }
    }

    /// Whether the extension may jump out of the form, by an error or by `escape!`.
    fn may_leave(self) -> bool {
        self.may_fail || self.may_escape
    }

    /// What is left of them outside code that catches its own errors.
    fn caught(self) -> Self {
        Self { writes: self.writes, ..Self::of_weight(self.weight.max(Weight::Pure)) }
    }

    fn of_weight(weight: Weight) -> Self {
        Self { weight, ..Self::default() }
    }
}

/// A form of the extension, with its effects.
struct Piece {
    form: Datum,
    facts: Facts,
}

/// What the callers of one of the extension's procedures and its body must agree on.
#[derive(Default)]
struct Summary {
    facts: Facts,
    /// The parameters that may be handed a computation.
    computed: FxHashSet<usize>,
}

struct Writer<'a> {
    bta: &'a BindingTimes<'a>,
    staged: &'a Staged,
    occurrences: Occurrences,
    names: Names,
    procedures: FxHashMap<VariantId, Symbol>,
    globals: FxHashMap<GlobalId, Symbol>,
    summaries: FxHashMap<VariantId, Summary>,
    /// Whether a summary has grown, so that all must be written again.
    changed: bool,
    /// The variables that hold computations, and are about to be used for the only time.
    floating: FxHashSet<VariableId>,
    keeps_order: bool,
    keys_by_identity: bool,
    /// Whether code that is only a name may be an assigned global, which must be read in its turn.
    reads_globals: bool,
    /// The procedure being written, its name in the source, and its memo points so far.
    current: Symbol,
    stem: Symbol,
    memo_points: usize,
}

impl Writer<'_> {
    fn name(
        &mut self,
        groups: &BTreeMap<VariantId, usize>,
        entry: Symbol,
        fallback: Option<Symbol>,
        avoids: &dyn Fn(Symbol) -> bool,
    ) {
        let (program, mut names) = (self.bta.program, Names::default());
        names
            .reserve(VOCABULARY.split_whitespace().map(Symbol::new).chain([entry]).chain(fallback));
        names.reserve(self.staged.nodes.iter().filter_map(|node| match node.kind {
            Kind::Run(run) => Some(run.name),
            Kind::Global(Name::Library(name)) => Some(name),
            _ => None,
        }));
        let declared =
            program.globals.iter().filter(|g| g.role.is_some() && g.origin == Origin::User);
        names.reserve(declared.map(|global| global.name));
        let has_globals =
            self.staged.initializers.iter().any(|&(_, value)| self.staged[value].is_code);
        if has_globals || self.may_share_constants() {
            names.reserve([Symbol::new("append")]);
        }
        names.reserve(self.bta.source.operators.iter().filter(|o| o.is_declared).map(|o| o.name));
        let mut take = |wanted| loop {
            let name = names.take(wanted);
            if !avoids(name) {
                return name;
            }
        };
        let mut by_group = FxHashMap::default();
        for (&id, group) in groups {
            let wanted = self.bta.source[self.staged.definitions[&id].procedure].name;
            self.procedures.insert(id, *by_group.entry(group).or_insert_with(|| take(wanted)));
        }
        for global in self.staged.initializers.iter().filter_map(|&(global, _)| global) {
            self.globals.insert(global, take(program[global].name));
        }
        self.names = names;
    }

    /// Racket has no `if` without an alternative.
    fn unspecified(&self) -> Datum {
        let (no, span) = (Datum::atom(Atom::Boolean(false), Span::NONE), Span::NONE);
        match self.bta.program.dialect {
            Dialect::Racket => call("void", [], span),
            _ => call("if", [no.clone(), no], span),
        }
    }

    fn may_share_constants(&self) -> bool {
        self.bta.identity().is_visible() || self.staged.keeps_shapes && self.bta.could_tell_copies()
    }

    fn notes_constants(&self) -> bool {
        self.keys_by_identity || self.staged.keeps_shapes
    }

    /// A new name for a memo point or a table of shapes.
    fn label(&mut self) -> Symbol {
        self.memo_points += 1;
        Symbol::new(&format!("{}/{}", self.current, self.memo_points))
    }

    fn start(&mut self, current: Symbol, stem: Symbol) {
        (self.current, self.stem, self.memo_points) = (current, stem, 0);
    }

    fn enter(&mut self, variables: &[VariableId], span: Span) -> Vec<Datum> {
        let wanted = |variable: &VariableId| self.staged.names[variable.index()];
        variables.iter().map(|v| Datum::symbol(self.names.enter(*v, wanted(v)), span)).collect()
    }

    fn leave(&mut self, variables: &[VariableId]) {
        variables.iter().for_each(|&variable| self.names.leave(variable));
    }

    fn definition(&mut self, id: VariantId) -> Datum {
        let definition = &self.staged.definitions[&id];
        let procedure = &self.bta.source[definition.procedure];
        self.start(self.procedures[&id], procedure.name);
        let variables = &procedure.parameters;
        let parameters = self.enter(variables, procedure.span);
        let computed =
            (0..variables.len()).filter(|index| self.summaries[&id].computed.contains(index));
        let pending: Vec<_> = computed.map(|index| variables[index]).collect();
        let body = self.write(definition.body, &pending);
        self.leave(variables);
        let summary = self.summaries.entry(id).or_default();
        self.changed |= summary.facts.with(body.facts) != summary.facts;
        summary.facts = summary.facts.with(body.facts);
        forms::definition(self.current, parameters, &body.form, procedure.span)
    }

    /// Code that is not under a dynamic test, so that a static error in it is an error.
    fn outermost(&mut self, node: NodeId) -> Datum {
        let piece = self.write(node, &[]);
        if piece.facts.may_escape || piece.facts.writes {
            self.speculative(piece).form
        } else {
            piece.form
        }
    }

    fn goal(&mut self, entry: Symbol, fallback: Option<Symbol>, header: &[Datum]) -> Datum {
        let goal = &self.bta.source[Source::GOAL];
        let (span, variables) = (goal.span, &goal.parameters);
        self.start(entry, goal.name);
        let expected = &self.bta.variants[self.bta.goal.index()].parameters;
        let (mut statics, mut dynamics) = (Vec::new(), Vec::new());
        for (name, time) in self.enter(variables, span).into_iter().zip(expected) {
            if time.is_dynamic() { dynamics.push(name) } else { statics.push(name) }
        }
        let [name, definition, globals] =
            ["name", "goal", "globals"].map(|name| self.names.take(Symbol::new(name)));
        let body = self.staged.goal.map(|goal| self.outermost(goal));
        let body = body.unwrap_or_else(|| self.unspecified());
        let residual_globals = self.residual_globals();
        self.leave(variables);
        [name, definition, globals].into_iter().for_each(|name| self.names.release(name));

        let has_procedures =
            self.staged.nodes.iter().any(|node| matches!(node.kind, Kind::Memo | Kind::Link));
        // Both divisions go under one header, which their grammar then has once.
        let (shared, own) = header.split_at(if fallback.is_some() { header.len() } else { 0 });
        let mut first: Vec<_> = own.iter().cloned().map(quoted).collect();
        first.push(Datum::symbol(definition, span));
        let has_constants = self.may_share_constants()
            && self.staged.nodes.iter().any(|node| {
                matches!(
                    node.kind,
                    Kind::Lift("build-shared" | "build-mixed") | Kind::Residual(None, _)
                )
            });
        let rest = [
            has_procedures.then(|| call("get-residual-program!", [], span)),
            has_constants.then(|| call("get-constants!", [], span)),
            (!residual_globals.is_empty()).then(|| Datum::symbol(globals, span)),
        ];
        let mut rest: Vec<_> = rest.into_iter().flatten().collect();
        let rest = if rest.len() > 1 { Some(call("append", rest, span)) } else { rest.pop() };
        let mut program = match rest {
            Some(rest) => {
                first.into_iter().rfold(rest, |rest, form| call("cons", [form, rest], span))
            }
            None => call("list", first, span),
        };
        if !residual_globals.is_empty() {
            program = forms::binding(globals, call("list", residual_globals, span), program, span);
        }
        let parts = [Datum::symbol(name, span), call("list", dynamics.clone(), span), body];
        program = forms::binding(definition, call("build-def", parts, span), program, span);
        if self.notes_constants() {
            let globals =
                self.staged.initializers.iter().filter(|each| !self.staged[each.1].is_code);
            let globals =
                globals.filter_map(|each| Some(Datum::symbol(self.globals[&each.0?], span)));
            for constant in statics.iter().cloned().chain(globals).rev() {
                program = forms::sequence(call("constant!", [constant], span), &program, span);
            }
        }
        let start = call("start-specialization!", [quoted_name(goal.name, span)], span);
        let mut body =
            forms::binding(name, start, forms::with_fresh_names(&dynamics, program, span), span);
        if self.staged.keeps_shapes {
            let thunk = |body| call("lambda", [Datum::list(Vec::new(), span), body], span);
            let otherwise = match fallback {
                Some(name) => thunk(call(name.as_str(), statics.clone(), span)),
                None => Datum::atom(Atom::Boolean(false), span),
            };
            body = call("until-stable", [thunk(body), otherwise], span);
        }
        let headed = |rest, form: &Datum| call("cons", [quoted(form.clone()), rest], span);
        forms::definition(entry, statics, &shared.iter().rfold(body, headed), span)
    }

    /// Expressions for the residual's own top-level forms.
    fn residual_globals(&mut self) -> Vec<Datum> {
        let staged = self.staged;
        let residual = staged.initializers.iter().filter(|&&(_, value)| staged[value].is_code);
        (residual.map(|&(global, value)| {
            let (span, code) = (staged[value].span, self.outermost(value));
            let Some(global) = global else { return code };
            let names = [Symbol::new("define"), self.bta.source.global_names[&global]];
            call("list", names.map(|name| quoted_name(name, span)).into_iter().chain([code]), span)
        }))
        .collect()
    }

    fn static_globals(&mut self) -> Vec<Datum> {
        let staged = self.staged;
        let statics = staged.initializers.iter().filter(|&&(_, value)| !staged[value].is_code);
        (statics.filter_map(|&(global, value)| {
            let (name, span) = (self.globals[&global?], staged[value].span);
            Some(call("define", [Datum::symbol(name, span), self.write(value, &[]).form], span))
        }))
        .collect()
    }
}
