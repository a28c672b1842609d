//! Reads a grammar's members as Scheme programs: what they define, call and mention, and where.

use indexmap::{IndexMap, IndexSet};

use super::name::Name;
use super::paths::{Beside, PathId, Paths};
use crate::grammar::{Alternative, Grammar, RuleId, Shape, Sort, unite};
use crate::syntax::{Atom, Datum, Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Use {
    /// A special form, by its keyword. A `lambda` that a definition names is not among them.
    Keyword(Symbol),
    Call(Name),
    /// A call whose operator is itself a form.
    ComputedCall,
    Value(Name),
    /// A variable is bound to this name.
    Binding(Name),
    /// Unknown input stands for an expression.
    Anything,
}

pub struct Occurrence {
    pub what: Use,
    pub is_tail: bool,
    /// The innermost named procedure around it.
    pub owner: Option<Name>,
    pub places: Vec<Span>,
    path: PathId,
    shape: Shape,
}

/// The procedures that can be defined under one name.
#[derive(Default)]
pub struct Procedure {
    pub fewest: Option<usize>,
    /// `None` if there is no most.
    pub most: Option<usize>,
    pub places: Vec<Span>,
}

/// What the rule in hand stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    /// The whole output: one form, or a list of them.
    Program,
    Expression,
    /// A value that is bound to this name. If it is a lambda, it is a named procedure.
    Value(Name),
    Operands,
    /// A list whose last expression has the position of the whole.
    Body,
    /// What follows `if`.
    Test,
    /// A list of which each expression has the position of the whole.
    Branches,
    /// What follows `case` or the like: an expression and clauses whose heads are data.
    Key,
    Clauses {
        has_tests: bool,
    },
    Clause {
        has_tests: bool,
    },
    /// What follows `lambda`, `define`, or a keyword of the `let` family.
    Lambda(Option<Name>),
    Definition,
    Let,
    /// The bindings, and then the body that belongs to this loop.
    Loop(Name),
    Bindings,
    Binding,
    /// What follows a name that is defined or bound.
    Values(Name),
    Parameters,
    /// Forms in which any list may be an expression that is not in tail position.
    Loose,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    part: Part,
    is_tail: bool,
    owner: Option<Name>,
}

pub struct Syntax<'g> {
    pub occurrences: Vec<Occurrence>,
    pub procedures: IndexMap<Name, Procedure>,
    /// Whether every procedure's name is known, as in a single program.
    has_exact_names: bool,
    paths: Paths<'g, State>,
}

/// A pair that has been reached.
#[derive(Clone, Copy)]
struct At<'g> {
    path: PathId,
    first: RuleId,
    rest: RuleId,
    state: State,
    alternative: &'g Alternative,
}

impl<'g> Syntax<'g> {
    pub fn of(grammar: &'g Grammar) -> Self {
        let start = State { part: Part::Program, is_tail: true, owner: None };
        let (occurrences, procedures) = Default::default();
        let mut syntax = Self {
            occurrences,
            procedures,
            has_exact_names: true,
            paths: Paths::new(grammar, start),
        };
        while let Some((path, rule, state)) = syntax.paths.next() {
            for alternative in syntax.paths.alternatives(rule) {
                if let Part::Value(name) = state.part
                    && !syntax.is_headed(&alternative.shape, |head| head == "lambda")
                {
                    syntax.note(
                        Use::Binding(name),
                        path,
                        state,
                        &alternative.shape,
                        &alternative.places,
                    );
                }
                match alternative.shape {
                    Shape::Pair(first, rest) => {
                        syntax.pair(At { path, first, rest, state, alternative })
                    }
                    _ => syntax.leaf(path, state, alternative),
                }
            }
        }
        syntax
    }

    /// The indices of the procedures that a name can mean.
    pub fn meaning(&self, name: Name) -> Vec<usize> {
        if self.has_exact_names
            && let Name::Exactly(_) = name
        {
            return self.procedures.get_index_of(&name).into_iter().collect();
        }
        (self.procedures.keys().zip(0..))
            .filter(|(other, _)| other.meets(name))
            .map(|(_, index)| index)
            .collect()
    }

    pub fn is_defined(&self, name: Name) -> bool {
        !self.meaning(name).is_empty()
    }

    /// The names of variables, each once.
    pub fn bound(&self) -> impl Iterator<Item = Name> {
        let binding = |occurrence: &Occurrence| {
            if let Use::Binding(name) = occurrence.what { Some(name) } else { None }
        };
        self.occurrences.iter().filter_map(binding).collect::<IndexSet<_>>().into_iter()
    }

    /// A smallest member with this occurrence. Unknown input there is `filler`.
    pub fn example(&self, occurrence: &Occurrence, filler: &Datum) -> Option<Datum> {
        let is_input = occurrence.what == Use::Anything;
        let part = if is_input { filler.clone() } else { self.paths.member(&occurrence.shape)? };
        self.paths.around(occurrence.path, part)
    }

    fn note(&mut self, what: Use, path: PathId, state: State, shape: &Shape, places: &[Span]) {
        let State { is_tail, owner, .. } = state;
        self.occurrences.push(Occurrence {
            what,
            is_tail,
            owner,
            places: places.to_vec(),
            path,
            shape: shape.clone(),
        });
    }

    fn leaf(&mut self, path: PathId, state: State, Alternative { shape, places }: &Alternative) {
        let what = match (state.part, shape, Name::of(shape)) {
            (Part::Parameters, _, Some(name)) => Use::Binding(name),
            (_, Shape::Sort(Sort::Any), _) => Use::Anything,
            (Part::Program | Part::Expression | Part::Value(_) | Part::Loose, _, Some(name)) => {
                Use::Value(name)
            }
            _ => return,
        };
        self.note(what, path, state, shape, places);
    }

    fn first(&mut self, at: At, state: State) {
        let path = self.paths.step(at.path, Beside::Rest(Shape::Rule(at.rest)));
        self.paths.visit(path, at.first, state);
    }

    fn rest(&mut self, at: At, first: &Shape, state: State) {
        let path = self.paths.step(at.path, Beside::First(first.clone()));
        self.paths.visit(path, at.rest, state);
    }

    fn pair(&mut self, at: At<'g>) {
        let (state, any_first) = (at.state, &Shape::Rule(at.first));
        let then = |part| State { part, ..state };
        let inner = |part| State { part, is_tail: false, ..state };
        let (first, rest) = match state.part {
            Part::Program | Part::Expression | Part::Value(_) => return self.form(at),
            Part::Definition | Part::Let | Part::Binding => return self.binder(at),
            Part::Body => {
                for follower in self.paths.alternatives(at.rest) {
                    let is_last = follower.shape == Shape::Atom(Atom::Null);
                    let path = self.paths.step(at.path, Beside::Rest(follower.shape.clone()));
                    let state =
                        if is_last { then(Part::Expression) } else { inner(Part::Expression) };
                    self.paths.visit(path, at.first, state);
                }
                (None, state)
            }
            Part::Operands => (Some(inner(Part::Expression)), state),
            Part::Test => (Some(inner(Part::Expression)), then(Part::Branches)),
            Part::Branches => (Some(then(Part::Expression)), state),
            Part::Key => (Some(inner(Part::Expression)), then(Part::Clauses { has_tests: false })),
            Part::Clauses { has_tests } => (Some(then(Part::Clause { has_tests })), state),
            Part::Clause { has_tests } => {
                (has_tests.then_some(inner(Part::Expression)), then(Part::Body))
            }
            Part::Lambda(name) => {
                name.into_iter().for_each(|name| self.define(name, at.first, at));
                (
                    Some(inner(Part::Parameters)),
                    State { part: Part::Body, is_tail: true, owner: name.or(state.owner) },
                )
            }
            Part::Loop(name) => {
                self.define(name, at.first, at);
                (
                    Some(inner(Part::Bindings)),
                    State { part: Part::Body, is_tail: true, owner: Some(name) },
                )
            }
            Part::Bindings => (Some(inner(Part::Binding)), state),
            Part::Values(name) => (Some(inner(Part::Value(name))), inner(Part::Operands)),
            Part::Parameters => (Some(state), state),
            Part::Loose => {
                self.first(at, inner(Part::Expression));
                (Some(state), state)
            }
        };
        first.into_iter().for_each(|state| self.first(at, state));
        self.rest(at, any_first, rest);
    }

    /// A list in the place of an expression.
    fn form(&mut self, at: At<'g>) {
        let (state, Alternative { shape, places }) = (at.state, at.alternative);
        let then = |part| State { part, ..state };
        let inner = |part| State { part, is_tail: false, ..state };
        for head in self.paths.alternatives(at.first) {
            let Some(name) = Name::of(&head.shape) else {
                let is_form = matches!(head.shape, Shape::Pair(..));
                // A list that starts with a definition is a program, and not a call.
                if state.part == Part::Program && self.is_headed(&head.shape, declares) {
                    self.first(at, then(Part::Expression));
                    self.rest(at, &head.shape, then(Part::Branches));
                    continue;
                }
                if is_form {
                    self.note(Use::ComputedCall, at.path, state, shape, places);
                    self.first(at, inner(Part::Expression));
                }
                self.rest(at, &head.shape, inner(Part::Operands));
                continue;
            };
            let keyword = if let Name::Exactly(keyword) = name { Some(keyword) } else { None };
            let named = if let Part::Value(name) = state.part { Some(name) } else { None };
            let rest = match keyword.map_or("", Symbol::as_str) {
                "quote" => continue,
                keyword
                    if declares(keyword)
                        && keyword != "define"
                        && state.owner.is_none()
                        && state.is_tail =>
                {
                    continue;
                }
                "lambda" | "λ" => then(Part::Lambda(named)),
                "define" => then(Part::Definition),
                "let" | "let*" | "letrec" | "letrec*" => then(Part::Let),
                "if" => then(Part::Test),
                "begin" | "and" | "or" | "when" | "unless" => then(Part::Body),
                "cond" => then(Part::Clauses { has_tests: true }),
                "case" => then(Part::Key),
                "set!" => inner(Part::Operands),
                "do" | "case-lambda" | "let-values" | "let*-values" | "quasiquote" | "guard" => {
                    inner(Part::Loose)
                }
                _ => {
                    let path = self.paths.step(at.path, Beside::Rest(Shape::Rule(at.rest)));
                    let what = if head.shape == Shape::Sort(Sort::Any) {
                        Use::Anything
                    } else {
                        Use::Call(name)
                    };
                    self.note(what, path, state, &head.shape, places);
                    self.rest(at, &head.shape, inner(Part::Operands));
                    continue;
                }
            };
            if let Some(keyword) =
                keyword.filter(|_| rest.part != Part::Lambda(named) || named.is_none())
            {
                let path = self.paths.step(at.path, Beside::Rest(Shape::Rule(at.rest)));
                self.note(Use::Keyword(keyword), path, state, &head.shape, places);
            }
            self.rest(at, &head.shape, rest);
        }
    }

    /// Whether this is a list that can only start with such a word.
    fn is_headed(&self, shape: &Shape, is_wanted: fn(&str) -> bool) -> bool {
        let &Shape::Pair(head, _) = shape else { return false };
        let is_word = |head: &&Alternative| matches!(Name::of(&head.shape), Some(Name::Exactly(name)) if is_wanted(name.as_str()));
        self.paths.alternatives(head).iter().all(is_word)
    }

    /// A list that starts with a name, a header or a list of bindings.
    fn binder(&mut self, at: At<'g>) {
        let state = at.state;
        let inner = |part| State { part, is_tail: false, ..state };
        for first in self.paths.alternatives(at.first) {
            match (state.part, Name::of(&first.shape), &first.shape) {
                (Part::Let, Some(name), _) => {
                    self.rest(at, &first.shape, State { part: Part::Loop(name), ..state })
                }
                (Part::Let, None, _) => {
                    self.first(at, inner(Part::Bindings));
                    self.rest(at, &first.shape, State { part: Part::Body, ..state });
                }
                (_, Some(name), _) => self.rest(at, &first.shape, inner(Part::Values(name))),
                (Part::Definition, None, &Shape::Pair(names, parameters)) => {
                    let header = self.paths.step(at.path, Beside::Rest(Shape::Rule(at.rest)));
                    let path = self.paths.step(header, Beside::First(Shape::Rule(names)));
                    self.paths.visit(path, parameters, inner(Part::Parameters));
                    for name in self.paths.alternatives(names) {
                        let name = Name::of(&name.shape).unwrap_or(Name::Unknown);
                        self.define(name, parameters, at);
                        self.rest(
                            at,
                            &first.shape,
                            State { part: Part::Body, is_tail: true, owner: Some(name) },
                        );
                    }
                }
                _ => self.rest(at, &first.shape, inner(Part::Loose)),
            }
        }
    }

    fn define(&mut self, name: Name, parameters: RuleId, at: At) {
        self.has_exact_names &= matches!(name, Name::Exactly(_));
        let (fewest, most) = self.lengths(parameters);
        let procedure = self
            .procedures
            .entry(name)
            .or_insert_with(|| Procedure { most, ..Procedure::default() });
        procedure.fewest = Some(procedure.fewest.map_or(fewest, |other| other.min(fewest)));
        procedure.most = procedure.most.zip(most).map(|(a, b)| a.max(b));
        unite(&mut procedure.places, &at.alternative.places);
    }

    /// The least and the greatest length of a parameter list. A rest parameter has no greatest.
    fn lengths(&self, list: RuleId) -> (usize, Option<usize>) {
        let (mut tails, mut seen) = (vec![list], IndexSet::from([list]));
        let (mut fewest, mut most, mut length) = (None, Some(0), 0);
        while !tails.is_empty() {
            // A chain of more tails than there are has gone round a cycle.
            if length > seen.len() {
                return (fewest.unwrap_or(length), None);
            }
            let mut next = IndexSet::new();
            for alternative in tails.iter().flat_map(|&tail| self.paths.alternatives(tail)) {
                match alternative.shape {
                    Shape::Pair(_, rest) => _ = next.insert(rest),
                    ref end => {
                        fewest.get_or_insert(length);
                        most = most.and((*end == Shape::Atom(Atom::Null)).then_some(length));
                    }
                }
            }
            seen.extend(&next);
            (tails, length) = (next.into_iter().collect(), length + 1);
        }
        (fewest.unwrap_or(0), most)
    }
}

fn declares(keyword: &str) -> bool {
    keyword.starts_with("defprim")
        || matches!(
            keyword,
            "define"
                | "define-record-type"
                | "defconstr"
                | "loadt"
                | "load"
                | "import"
                | "use-modules"
                | "require"
                | "struct"
        )
}
