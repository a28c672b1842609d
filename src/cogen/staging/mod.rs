//! From the binding times to the two-level program, with every coercion made explicit.
//!
//! This file stages variables, `let`, conditionals and calls.
//!
//! | File | Stages |
//! |---|---|
//! | `lifts` | Coercions between code and static values |
//! | `operations`, `fields` | Operators, and the fields of static objects |
//! | `closures` | Lambdas and their applications |
//! | `joins` | Dynamic conditionals that give a static value |

mod closures;
mod fields;
mod joins;
mod lifts;
mod operations;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use self::lifts::Want;
use super::binding_times::{Action, Assumption, BindingTimes, Note, Site, Value, VariantId};
use super::source::{Callable, Class, Kind as Term, Operator, Source, TermId};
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
            keeps_shapes: bta.remedies.return_shapes(),
            ..Staged::default()
        },
        used: IndexSet::new(),
        variant: bta.goal,
        tags: Default::default(),
        taken_tags: Default::default(),
        holdings: Default::default(),
        transient: Default::default(),
        has_effects: source.operators.iter().any(is_effect)
            || source.terms.iter().any(|term| matches!(term.kind, Term::Assign(_))),
    };
    staging.staged.goal = Some(staging.term(source[Source::GOAL].body, Want::Code));
    for (initializer, &variant) in source.initializers.iter().zip(&bta.initializers) {
        staging.variant = variant;
        let as_code = initializer.defines.is_none_or(|global| bta.is_residual_global(global));
        let value = staging.term(
            source[initializer.procedure].body,
            if as_code { Want::Code } else { Want::Static },
        );
        staging.staged.has_residual_globals |= as_code;
        staging.staged.initializers.push((initializer.defines, value));
    }
    while let Some(&id) = staging.used.get_index(staging.staged.definitions.len()) {
        staging.variant = id;
        let (procedure, variant) = (bta.procedure(id), &bta.variants[id.index()]);
        let holdings = variant.parameters.iter().map(|value| staging.holding(value));
        let parameters: Vec<_> =
            source[procedure].parameters.iter().copied().zip(holdings).collect();
        staging.holdings.extend(parameters.iter().copied());
        let body = staging.term(source[procedure].body, Want::of(&variant.result));
        staging.staged.definitions.insert(id, Definition { procedure, parameters, body });
    }
    staging.staged.thread_store();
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
    /// What each variable holds. A test of a tag may tell more about one use of it.
    holdings: FxHashMap<VariableId, Holding>,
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
            false if !value.is_mixed() && self.bta.contents(value).is_plain() => Holding::Data,
            false => Holding::Mixed,
        }
    }

    /// Stages a term as what is wanted. A coercion is pushed into branches and the bodies of `let`s.
    fn term(&mut self, id: TermId, want: Want) -> NodeId {
        let (term, note) = (&self.source[id], self.note(id));
        let strict = if let Term::If | Term::Let(_) = term.kind { 1 } else { term.operands.len() };
        let operands = &term.operands[..];
        deeper(|| {
            if let Some(last) =
                operands[..strict].iter().position(|&o| self.note(o).value.is_never())
            {
                let earlier: Vec<_> = operands[..last].iter().map(|&o| self.as_it_is(o)).collect();
                let end = self.term(operands[last], want);
                return earlier.into_iter().rfold(end, |rest, part| self.bind(None, part, rest));
            }
            if want != Want::Code && note.value.is_dynamic() && !note.value.is_mixed() {
                let code = self.term(id, Want::Code);
                return self.coerce(code, &note.value, want);
            }
            if let Some((first, second)) = self.disjunction(id) {
                let (own, first) = (Want::of(&self.note(first).value), self.as_it_is(first));
                if own == want {
                    let is_code = own == Want::Code;
                    let kind = if is_code { Kind::Connective("or") } else { Kind::Either };
                    let children = vec![first, self.term(second, want)];
                    return self.staged.add(kind, children, is_code, term.span);
                }
                return self.binding(id, first, &mut |this, body| this.term(body, want));
            }
            match term.kind {
                Term::Let(_) => {
                    let value = self.bound_value(id);
                    self.binding(id, value, &mut |this, body| this.term(body, want))
                }
                Term::If if want != Want::Code && matches!(note.action, Action::Join) => {
                    let join = self.join(id);
                    self.coerce(join, &note.value, want)
                }
                Term::If => self.conditional(operands, want, term.span),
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
                    self.coerce(node, &note.value, want)
                }
            }
        })
    }

    fn as_it_is(&mut self, term: TermId) -> NodeId {
        self.term(term, Want::of(&self.note(term).value))
    }

    fn all_as_code(&mut self, terms: &[TermId]) -> Vec<NodeId> {
        terms.iter().map(|&term| self.term(term, Want::Code)).collect()
    }

    fn wrap(&mut self, kind: Kind, child: NodeId, is_code: bool) -> NodeId {
        self.staged.add(kind, vec![child], is_code, self.staged[child].span)
    }

    fn bind(&mut self, variable: Option<VariableId>, value: NodeId, body: NodeId) -> NodeId {
        let (is_code, span) = (self.staged[body].is_code, self.staged[value].span);
        self.staged.add(Kind::Let(variable), vec![value, body], is_code, span)
    }

    /// The value of a `let`.
    fn bound_value(&mut self, id: TermId) -> NodeId {
        let (term, value) = (&self.source[id], self.source[id].operands[0]);
        let is_assumed =
            matches!(term.kind, Term::Let(Some(it)) if self.bta.assumes(Assumption::Variable(it)));
        if is_assumed && self.note(value).value.is_dynamic() {
            self.term(value, Want::Static)
        } else {
            self.as_it_is(value)
        }
    }

    /// A `let` of this value, whose body `stage` makes.
    fn binding(
        &mut self,
        id: TermId,
        value: NodeId,
        stage: &mut dyn FnMut(&mut Self, TermId) -> NodeId,
    ) -> NodeId {
        let term = &self.source[id];
        let variable = if let Term::Let(variable) = term.kind { variable } else { None };
        let holding = match self.holding(&self.note(term.operands[0]).value) {
            Holding::Code if !self.staged[value].is_code => Holding::Mixed,
            holding => holding,
        };
        self.holdings.extend(variable.zip(Some(holding)));
        let body = stage(self, term.operands[1]);
        self.staged.add(
            Kind::Let(variable),
            vec![value, body],
            self.staged[body].is_code,
            term.span,
        )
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
        if self.needs_branches() && self.note(first).value.is_dynamic() {
            return None;
        }
        // Only the expander's own variable, which has the place of the whole, is surely not reused.
        (is_variable(test) && is_variable(yes) && source[variable].span == source[id].span)
            .then_some((first, second))
    }

    /// Whether a dynamic `and` or `or` may have to bring back a store or a mixed value, as `if` can.
    fn needs_branches(&self) -> bool {
        !self.bta.remedies.stored.is_empty() || self.bta.remedies.mixes
    }

    fn conditional(&mut self, operands: &[TermId], want: Want, span: Span) -> NodeId {
        let searched = &self.source[operands[0]];
        if let Term::Operate(operator, None) = searched.kind
            && !self.source[operator].may_call_back()
            && matches!(self.source[operator].class, Class::Pure(_))
        {
            self.transient
                .extend(searched.operands.iter().filter(|&&id| self.source.is_atom_list(id)));
        }
        let test = self.test(operands[0]);
        let is_dynamic = self.staged[test].is_code;
        let is_false = matches!(&self.source[operands[2]].kind, Term::Constant(datum)
            if datum.as_atom() == Some(&Atom::Boolean(false)));
        let (kind, branches) = match is_dynamic {
            true if is_false && !self.needs_branches() => {
                (Kind::Connective("and"), &operands[1..2])
            }
            true => (Kind::Branch, &operands[1..]),
            false => (Kind::If, &operands[1..]),
        };
        let branches = branches.iter().map(|&branch| self.term(branch, want));
        let children = [test].into_iter().chain(branches).collect();
        self.staged.add(kind, children, want == Want::Code, span)
    }

    /// Stages a term other than `if` or `let`, with no coercion.
    fn simple(&mut self, id: TermId) -> NodeId {
        let (term, note) = (&self.source[id], self.note(id));
        let (span, operands) = (term.span, &term.operands[..]);
        let kind = match (&term.kind, &note.action) {
            (_, &Action::Unfold(callee)) => {
                let parameters = &self.bta.variants[callee.index()].parameters;
                let arguments = operands.iter().zip(parameters);
                let arguments =
                    arguments.map(|(&term, time)| self.term(term, Want::of(time))).collect();
                let call = self.unfold(callee, arguments, span);
                // A loop that never returns may have no test around its call to stop the unfolding.
                return match note.value.is_never() && self.bta.recurs(self.variant, callee) {
                    true => self.wrap(Kind::Memo, call, true),
                    false => call,
                };
            }
            (Term::Constant(datum), _) => Kind::Constant(datum.clone()),
            (&Term::Local(variable), _) => return self.local(variable, &note.value, span),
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
                let children = vec![
                    self.staged.add(target, vec![], true, span),
                    self.term(operands[0], Want::Code),
                ];
                let kind = Kind::Residual(Some(Symbol::new("set!")), Weight::Effect);
                return self.staged.add(kind, children, true, span);
            }
            (Term::Generalize, _) => return self.term(operands[0], Want::Code),
            (Term::Memoize, _) => {
                let body = self.term(operands[0], Want::Code);
                return self.staged.add(Kind::Memo, vec![body], true, span);
            }
            (&Term::Closure(callable), _) => return self.closure(id, callable),
            (Term::Apply, _) | (_, Action::Dispatch(_)) => return self.application(id),
            (&Term::Operate(operator, _), _) => return self.operation(id, operator),
            (Term::Unspecified | Term::If | Term::Let(_) | Term::Call(_), _) => Kind::Unspecified,
        };
        self.staged.add(kind, vec![], note.value.is_code(), span)
    }

    fn local(&mut self, variable: VariableId, value: &Value, span: Span) -> NodeId {
        let holding = self.holdings.get(&variable).copied().unwrap_or_else(|| self.holding(value));
        self.staged.add(Kind::Local(variable, holding), vec![], value.is_code(), span)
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
}
