//! Reads a grammar's members as Scheme programs: what they define, call and mention, and where.
//!
//! | File | Job |
//! |---|---|
//! | `keywords` | What a name means at the head of a form |
//! | `forms` | What each part of each special form stands for |
//! | `operands` | Which operands a built-in may call |
//! | `scopes` | Renames one real program apart, so that its grammar needs no scopes |

mod forms;
mod keywords;
mod operands;
mod scopes;

use indexmap::{IndexMap, IndexSet};
pub use keywords::{UNQUOTES, is_keyword, is_lambda, is_marker, is_other_syntax};
pub use operands::signature_of;
use rustc_hash::{FxHashMap, FxHashSet};
pub use scopes::with_distinct_names;

use super::name::Name;
use super::paths::{PathId, Paths};
use crate::effort;
use crate::grammar::{Alternative, Grammar, RuleId, Shape, unite};
use crate::syntax::{Atom, Datum, Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Use {
    /// A special form, by its keyword. A `lambda` that a definition names is not among them.
    Keyword(Symbol),
    Call(Name),
    /// A call whose operator is itself a form.
    ComputedCall,
    /// An operator such as `map` calls an operand that is not written as a `lambda`.
    IndirectCall,
    /// An operator such as `force` calls a procedure that the library was handed earlier.
    KeptCall,
    Value(Name),
    /// A variable is bound to this name.
    Binding(Name),
    /// Unknown input stands for an expression.
    Anything,
    /// A form with this keyword, which may bind or call in ways that are not followed.
    Unread(Symbol),
}

pub struct Occurrence {
    pub what: Use,
    pub is_tail: bool,
    /// Whether it is inside a form that is not followed, where any list is taken for a call.
    pub is_vague: bool,
    /// Whether it is the whole output.
    pub is_whole: bool,
    /// The innermost named procedure around it.
    pub owner: Option<Name>,
    pub places: Vec<Span>,
    path: PathId,
    shape: Shape,
}

/// The procedures that can be defined under one name.
#[derive(Default)]
pub struct Procedure {
    pub definitions: usize,
    /// The least number of parameters.
    pub fewest: Option<usize>,
    /// `None` if any number of parameters is possible.
    pub most: Option<usize>,
    pub places: Vec<Span>,
}

/// One way in which a name is called, or is given a procedure.
pub struct Application {
    pub name: Name,
    /// The least and the greatest number of operands, if there is a greatest.
    pub lengths: (usize, Option<usize>),
    /// Whether it is the header of a `define`.
    pub is_header: bool,
    pub places: Vec<Span>,
}

/// What the rule in hand stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    /// The whole output: one form, or a list of them.
    Program,
    TopLevel,
    TopLevels,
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
    /// What follows `=>`.
    Receivers,
    Receiver,
    /// What follows the head of a clause.
    Consequent,
    /// What follows `do`, and what follows its bindings.
    Do,
    Exit,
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
    Parameter,
    /// The clauses of a `case-lambda`.
    Lambdas(Option<Name>),
    /// What follows `let-values`, its bindings, and one of them.
    LetValues,
    ValueBindings,
    ValueBinding,
    /// What follows `match`, its clauses, and one of them.
    Match,
    Arms,
    Arm,
    Pattern {
        is_quoted: bool,
    },
    /// What follows `?` or `=` in a pattern.
    Predicate,
    /// What follows the keyword that declares a record type.
    RecordType(Symbol),
    /// What follows `quote`.
    Data,
    /// Data under a `quasiquote`.
    Template,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    part: Part,
    is_tail: bool,
    is_vague: bool,
    owner: Option<Name>,
}

pub struct Syntax<'g> {
    pub occurrences: Vec<Occurrence>,
    pub procedures: IndexMap<Name, Procedure>,
    pub definitions: Vec<Application>,
    pub calls: Vec<Application>,
    /// Whether every procedure's name is known, as in a single program.
    has_exact_names: bool,
    /// The keywords that head a form.
    pub keywords: FxHashSet<Symbol>,
    indirect_operands: FxHashMap<RuleId, bool>,
    paths: Paths<'g, State>,
    /// For each path, the places that build the form around its end. Input is blamed on those,
    /// since it has no place of its own.
    builders: FxHashMap<PathId, &'g [Span]>,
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
        let start = State { part: Part::Program, is_tail: true, is_vague: false, owner: None };
        let (occurrences, procedures, definitions, calls) = Default::default();
        let mut syntax = Self {
            occurrences,
            procedures,
            definitions,
            calls,
            has_exact_names: true,
            keywords: FxHashSet::default(),
            indirect_operands: FxHashMap::default(),
            builders: FxHashMap::default(),
            paths: Paths::new(grammar, start),
        };
        while let Some((path, rule, state)) = syntax.paths.next() {
            for alternative in syntax.paths.alternatives(rule) {
                if let Part::Value(name) = state.part
                    && !syntax.is_headed(&alternative.shape, is_lambda)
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
        effort::spend(self.procedures.len());
        (self.procedures.keys().zip(0..))
            .filter(|(other, _)| other.meets(name))
            .map(|(_, index)| index)
            .collect()
    }

    pub fn is_defined(&self, name: Name) -> bool {
        !self.meaning(name).is_empty()
    }

    /// Whether an output may give a keyword another meaning. One that input spells is not counted.
    pub fn may_rebind(&self, keyword: Symbol) -> bool {
        let binding = Use::Binding(Name::Exactly(keyword));
        self.occurrences.iter().any(|occurrence| occurrence.what == binding)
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
        let around = self.builders.get(&path).copied().filter(|_| places.is_empty());
        let State { is_tail, is_vague, owner, .. } = state;
        self.occurrences.push(Occurrence {
            what,
            is_tail,
            is_vague,
            is_whole: state.part == Part::Program,
            owner,
            places: around.unwrap_or(places).to_vec(),
            path,
            shape: shape.clone(),
        });
    }

    fn define(&mut self, name: Name, parameters: RuleId, at: At) {
        if matches!(name, Name::Exactly(name) if is_keyword(name)) {
            self.note_whole(Use::Binding(name), at);
        }
        self.has_exact_names &= matches!(name, Name::Exactly(_));
        let mut definition = self.application(name, parameters, at);
        if self.elements(parameters).into_iter().filter_map(forms::word).any(is_marker) {
            definition.lengths = (0, None);
        }
        let (fewest, most) = definition.lengths;
        self.definitions.push(definition);
        let procedure = self
            .procedures
            .entry(name)
            .or_insert_with(|| Procedure { most, ..Procedure::default() });
        procedure.definitions += 1;
        procedure.fewest = Some(procedure.fewest.map_or(fewest, |other| other.min(fewest)));
        procedure.most = procedure.most.zip(most).map(|(a, b)| a.max(b));
        unite(&mut procedure.places, &at.alternative.places);
    }

    fn application(&self, name: Name, list: RuleId, at: At) -> Application {
        let (is_header, places) =
            (at.state.part == Part::Definition, at.alternative.places.clone());
        Application { name, lengths: self.lengths(list), is_header, places }
    }

    /// The alternatives of every element of a list.
    fn elements(&self, list: RuleId) -> Vec<&'g Alternative> {
        let (mut elements, mut tails, mut next) = (Vec::new(), IndexSet::from([list]), 0);
        while let Some(&tail) = tails.get_index(next) {
            next += 1;
            for alternative in self.paths.alternatives(tail) {
                let Shape::Pair(first, rest) = alternative.shape else { continue };
                tails.insert(rest);
                elements.extend(self.paths.alternatives(first));
            }
        }
        elements
    }

    /// The least and the greatest length of a list. One with a dotted tail has no greatest.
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
