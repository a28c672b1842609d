//! From the binding times to the two-level program, with every coercion made explicit.

mod closures;
mod joins;
mod operations;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::binding_times::{Action, BindingTimes, Note, Site, Value, VariantId};
use super::source::{Callable, Class, Kind as Term, Operator, Source, TermId, Use};
use super::staged::{Definition, Holding, Kind, Name, NodeId, Run, Size, Staged, Weight};
use crate::ir::VariableId;
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Span, Symbol};

pub fn stage(bta: &BindingTimes) -> Staged {
    let source = bta.source;
    let is_effect = |operator: &Operator| matches!(operator.class, Class::Effect(_));
    let mut staging = Staging {
        bta,
        source,
        staged: Staged {
            names: source.variables.iter().map(|v| v.name).collect(),
            ..Staged::default()
        },
        used: IndexSet::new(),
        variant: bta.goal,
        tags: Default::default(),
        taken_tags: Default::default(),
        is_read: false,
        transient: Default::default(),
        has_effects: source.operators.iter().any(is_effect)
            || source.terms.iter().any(|term| matches!(term.kind, Term::Assign(_))),
    };
    staging.staged.goal = Some(staging.term(source[Source::GOAL].body, true));
    for (initializer, &variant) in source.initializers.iter().zip(&bta.initializers) {
        staging.variant = variant;
        let as_code = initializer.defines.is_none_or(|global| bta.is_residual_global(global));
        let value = staging.term(source[initializer.procedure].body, as_code);
        staging.staged.has_residual_globals |= as_code;
        staging.staged.initializers.push((initializer.defines, value));
    }
    while let Some(&id) = staging.used.get_index(staging.staged.definitions.len()) {
        staging.variant = id;
        let (procedure, variant) = (bta.procedure(id), &bta.variants[id.index()]);
        let holdings = variant.parameters.iter().map(|value| staging.holding(value));
        let parameters = source[procedure].parameters.iter().copied().zip(holdings).collect();
        let body = staging.term(source[procedure].body, variant.result.is_code());
        staging.staged.definitions.insert(id, Definition { procedure, parameters, body });
    }
    staging.staged
}

struct Staging<'a> {
    bta: &'a BindingTimes<'a>,
    source: &'a Source,
    staged: Staged,
    used: IndexSet<VariantId>,
    variant: VariantId,
    /// What marks each kind of closure in the extension.
    tags: FxHashMap<Callable, Symbol>,
    taken_tags: FxHashSet<Symbol>,
    /// Without any, a call of a dynamic procedure has none either.
    has_effects: bool,
    /// Whether the code being made is an operand that is only read, so that a copy will do.
    is_read: bool,
    /// The operands that go no further than their operator, so that their identity is never seen.
    transient: FxHashSet<TermId>,
}

impl<'a> Staging<'a> {
    fn note(&self, term: TermId) -> &'a Note {
        &self.bta.variants[self.variant.index()].notes[&term]
    }

    fn holding(&self, value: &Value) -> Holding {
        match value.is_code() {
            true => Holding::Code,
            false if self.bta.contents(value).is_plain() => Holding::Data,
            false => Holding::Mixed,
        }
    }

    /// A term as code, or else as a static value. The coercion goes as far in as it can.
    fn term(&mut self, id: TermId, as_code: bool) -> NodeId {
        let (term, note) = (&self.source[id], self.note(id));
        let strict = if let Term::If | Term::Let(_) = term.kind { 1 } else { term.operands.len() };
        let operands = &term.operands[..];
        deeper(|| {
            if let Some(last) =
                operands[..strict].iter().position(|&o| self.note(o).value.is_never())
            {
                let earlier: Vec<_> = operands[..last].iter().map(|&o| self.as_it_is(o)).collect();
                let end = self.term(operands[last], as_code);
                return earlier.into_iter().rfold(end, |rest, part| self.bind(None, part, rest));
            }
            if let Some((first, second)) = self.disjunction(id) {
                let is_code = self.note(first).value.is_code();
                let first = self.term(first, is_code);
                if is_code == as_code {
                    let kind = if is_code { Kind::Connective("or") } else { Kind::Either };
                    let children = vec![first, self.term(second, is_code)];
                    return self.staged.add(kind, children, is_code, term.span);
                }
                return self.binding(id, first, as_code);
            }
            match term.kind {
                Term::Let(_) => {
                    let value = self.as_it_is(operands[0]);
                    self.binding(id, value, as_code)
                }
                Term::If if !as_code && matches!(note.action, Action::Join) => self.join(id),
                Term::If => self.conditional(operands, as_code, term.span),
                Term::Unspecified if as_code => {
                    let value = self.staged.add(Kind::Unspecified, vec![], false, term.span);
                    self.lift(value, &note.value)
                }
                _ => {
                    let mut node = self.simple(id);
                    let site = Site { variant: self.variant, term: id };
                    if note.value.compound
                        && matches!(term.kind, Term::Constant(_))
                        && !self.transient.contains(&id)
                        || self.bta.identity().constant_sites.contains(&site)
                            && !self.staged[node].is_code
                    {
                        node = self.wrap(Kind::MarkConstant, node, false);
                    }
                    self.coerce(node, &note.value, as_code)
                }
            }
        })
    }

    fn as_it_is(&mut self, term: TermId) -> NodeId {
        self.term(term, self.note(term).value.is_code())
    }

    /// An operand of a residual operator.
    fn operand(&mut self, id: TermId, usage: Use) -> NodeId {
        let value = &self.note(id).value;
        if usage != Use::Read || value.is_code() || !self.bta.identity().is_visible() {
            return self.term(id, true);
        }
        let node = self.term(id, false);
        self.is_read = true;
        let code = self.lift(node, value);
        self.is_read = false;
        code
    }

    fn all_as_code(&mut self, terms: &[TermId]) -> Vec<NodeId> {
        terms.iter().map(|&term| self.term(term, true)).collect()
    }

    fn coerce(&mut self, node: NodeId, value: &Value, as_code: bool) -> NodeId {
        match (self.staged[node].is_code, as_code) {
            (true, false) => self.wrap(Kind::Escape, node, false),
            (false, true) => self.lift(node, value),
            _ => node,
        }
    }

    /// Code for a static value, or for one that was read from a field that may hold code.
    fn lift(&mut self, node: NodeId, value: &Value) -> NodeId {
        let contents = self.bta.contents(value);
        if contents.structures {
            return self.copy(node);
        }
        let is_shared = self.bta.identity().is_visible()
            && !self.is_read
            && (value.compound || !value.objects.is_empty());
        let builder = match value.is_dynamic() {
            _ if is_shared && contents.is_plain() => "build-shared",
            _ if contents.unspecified || !contents.is_plain() => "build-value",
            true => "release",
            false => "build-cst",
        };
        self.wrap(Kind::Lift(builder), node, true)
    }

    /// Code that builds a copy of a value with records in it.
    fn copy(&mut self, node: NodeId) -> NodeId {
        let span = self.staged[node].span;
        let entries = self.source.operators.iter().filter_map(|operator| match operator.class {
            Class::Construct(record) if record.is_record && operator.is_declared => {
                let [tag, name] = [operations::tag_of(record), operator.name]
                    .map(|name| Datum::symbol(name, span));
                Some(Datum::dotted(vec![tag], name, span))
            }
            _ => None,
        });
        let constructors = self.staged.add(
            Kind::Constant(Datum::list(entries.collect(), span)),
            vec![],
            false,
            span,
        );
        self.staged.add(Kind::Lift("build-copy"), vec![node, constructors], true, span)
    }

    fn wrap(&mut self, kind: Kind, child: NodeId, is_code: bool) -> NodeId {
        self.staged.add(kind, vec![child], is_code, self.staged[child].span)
    }

    fn bind(&mut self, variable: Option<VariableId>, value: NodeId, body: NodeId) -> NodeId {
        let (is_code, span) = (self.staged[body].is_code, self.staged[value].span);
        self.staged.add(Kind::Let(variable), vec![value, body], is_code, span)
    }

    fn binding(&mut self, id: TermId, value: NodeId, as_code: bool) -> NodeId {
        let term = &self.source[id];
        let variable = if let Term::Let(variable) = term.kind { variable } else { None };
        let body = self.term(term.operands[1], as_code);
        self.staged.add(Kind::Let(variable), vec![value, body], as_code, term.span)
    }

    /// The two operands of what the expander makes of `or`.
    fn disjunction(&self, id: TermId) -> Option<(TermId, TermId)> {
        let source = self.source;
        let (&Term::Let(Some(variable)), &[first, body]) =
            (&source[id].kind, &source[id].operands[..])
        else {
            return None;
        };
        let (Term::If, &[test, yes, second]) = (&source[body].kind, &source[body].operands[..])
        else {
            return None;
        };
        let is_variable =
            |term: TermId| matches!(source[term].kind, Term::Local(v) if v == variable);
        // Only the expander's own variable, which has the place of the whole, is surely not reused.
        (is_variable(test) && is_variable(yes) && source[variable].span == source[id].span)
            .then_some((first, second))
    }

    fn conditional(&mut self, operands: &[TermId], as_code: bool, span: Span) -> NodeId {
        let searched = &self.source[operands[0]];
        if let Term::Operate(operator, None) = searched.kind
            && !self.source[operator].may_call_back()
            && matches!(self.source[operator].class, Class::Pure(_))
        {
            self.transient
                .extend(searched.operands.iter().filter(|&&id| self.source.is_atom_list(id)));
        }
        let test = self.as_it_is(operands[0]);
        let is_dynamic = self.staged[test].is_code;
        let is_false = matches!(&self.source[operands[2]].kind, Term::Constant(datum)
            if datum.as_atom() == Some(&Atom::Boolean(false)));
        let (kind, branches) = match is_dynamic {
            true if is_false => (Kind::Connective("and"), &operands[1..2]),
            true => (Kind::Branch, &operands[1..]),
            false => (Kind::If, &operands[1..]),
        };
        let branches = branches.iter().map(|&branch| self.term(branch, as_code));
        let children = [test].into_iter().chain(branches).collect();
        self.staged.add(kind, children, as_code, span)
    }

    /// A term that no coercion goes into.
    fn simple(&mut self, id: TermId) -> NodeId {
        let (term, note) = (&self.source[id], self.note(id));
        let (span, operands) = (term.span, &term.operands[..]);
        let kind = match (&term.kind, &note.action) {
            (_, &Action::Unfold(callee)) => {
                let parameters = &self.bta.variants[callee.index()].parameters;
                let arguments = operands.iter().zip(parameters);
                let arguments =
                    arguments.map(|(&term, time)| self.term(term, time.is_code())).collect();
                let call = self.unfold(callee, arguments, span);
                // A loop that never returns may have no test around its call to stop the unfolding.
                return match note.value.is_never() && self.bta.recurs(self.variant, callee) {
                    true => self.wrap(Kind::Memo, call, true),
                    false => call,
                };
            }
            (Term::Constant(datum), _) => Kind::Constant(datum.clone()),
            (&Term::Local(variable), _) => Kind::Local(variable, self.holding(&note.value)),
            (&Term::Global(global), _) => match self.source.global_names[&global] {
                _ if !self.bta.is_residual_global(global) => {
                    return self.staged.add(
                        Kind::Global(Name::Source(global)),
                        vec![],
                        false,
                        span,
                    );
                }
                name if self.bta.program[global].assigned => Kind::Read(name),
                name => Kind::Name(name),
            },
            (&Term::Assign(global), _) => {
                let target = Kind::Name(self.source.global_names[&global]);
                let children =
                    vec![self.staged.add(target, vec![], true, span), self.term(operands[0], true)];
                let kind = Kind::Residual(Some(Symbol::new("set!")), Weight::Effect);
                return self.staged.add(kind, children, true, span);
            }
            (Term::Generalize, _) => return self.term(operands[0], true),
            (Term::Memoize, _) => {
                let body = self.term(operands[0], true);
                return self.staged.add(Kind::Memo, vec![body], true, span);
            }
            (&Term::Closure(callable), _) => return self.closure(id, callable),
            (Term::Apply, _) | (_, Action::Dispatch(_)) => return self.application(id),
            (&Term::Operate(operator, _), _) => return self.operation(id, operator),
            (Term::Unspecified | Term::If | Term::Let(_) | Term::Call(_), _) => Kind::Unspecified,
        };
        self.staged.add(kind, vec![], note.value.is_code(), span)
    }

    fn unfold(&mut self, callee: VariantId, arguments: Vec<NodeId>, span: Span) -> NodeId {
        self.used.insert(callee);
        let is_code = self.bta.variants[callee.index()].result.is_code();
        self.staged.add(Kind::Unfold(callee), arguments, is_code, span)
    }

    /// The weight of a residual call that may call the program's own procedures.
    fn unknown_weight(&self) -> Weight {
        if self.has_effects { Weight::Effect } else { Weight::Pure }
    }

    /// A call of one of the procedures that support the extension.
    fn support(&mut self, name: &str, size: Size, children: Vec<NodeId>, span: Span) -> NodeId {
        let run = Run { name: Symbol::new(name), may_fail: name == "error", size };
        self.staged.add(Kind::Run(run), children, false, span)
    }

    fn atom(&mut self, atom: Atom, span: Span) -> NodeId {
        self.staged.add(Kind::Constant(Datum::atom(atom, span)), vec![], false, span)
    }

    /// The operands of something that is built, with code put in boxes.
    fn fields(&mut self, operands: &[TermId], fields: &[Value]) -> Vec<NodeId> {
        let field = |(&operand, time): (&TermId, &Value)| {
            let node = self.term(operand, time.is_code());
            if time.is_code() { self.wrap(Kind::Hold, node, false) } else { node }
        };
        operands.iter().zip(fields).map(field).collect()
    }
}
