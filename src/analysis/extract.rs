//! From the fixed point to a grammar: a rule for each set that the result can reach.
//!
//! Rules come from sets and not from procedures, since in continuation-passing style the
//! interesting set is a parameter. Procedures and parameters lend their names.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::analysis::domain::kinds;
use crate::analysis::domain::store::{CAR, CDR};
use crate::analysis::domain::{Class, Leaf, Producer, ProducerId, Set};
use crate::analysis::engine::calls::Body;
use crate::analysis::engine::solver::Solver;
use crate::grammar::{Alternative, Grammar, Hint, Role, Rule, RuleId, Shape, Sort};
use crate::ir::GlobalId;
use crate::semantics::Procedure;
use crate::syntax::{Atom, Span};

pub fn grammar(solver: &mut Solver, entry: GlobalId, result: Set) -> Grammar {
    let mut hints = hints(solver);
    hints.insert(result, Hint { role: Role::Given, name: solver.code.globals[entry.index()].name });
    let mut reading = Reading { solver, sources: IndexSet::default() };
    let start = reading.rule(Source::Set(result));
    let mut rules = Vec::new();
    while let Some(&source) = reading.sources.get_index(rules.len()) {
        rules.push(match source {
            Source::Set(set) => Rule {
                hint: hints.get(&set).copied().or_else(|| reading.builder(set)),
                alternatives: reading.alternatives(set),
            },
            Source::Bytes => {
                let integer = Source::Set(reading.solver.store.values.sort(kinds::INTEGER));
                let more = Shape::Pair(reading.rule(integer), reading.rule(Source::Bytes));
                Rule {
                    hint: None,
                    alternatives: [Shape::Atom(Atom::Null), more].map(unplaced).into(),
                }
            }
        });
    }
    Grammar { start, rules }
}

/// What a rule describes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Set(Set),
    /// The elements of any bytevector.
    Bytes,
}

struct Reading<'solver, 'code> {
    solver: &'solver mut Solver<'code>,
    sources: IndexSet<Source, FxBuildHasher>,
}

impl Reading<'_, '_> {
    fn rule(&mut self, source: Source) -> RuleId {
        self.sources.insert_full(source).0.into()
    }

    fn alternatives(&mut self, set: Set) -> Vec<Alternative> {
        let members = self.solver.store.values.members(set);
        let store = &self.solver.store;
        let covers = |id| store.values.covers(set, id);
        let has_any_pair = covers(store.unknown.pair);
        // "Anything but a symbol" and the like would take a line for each other sort.
        let is_anything = has_any_pair && covers(store.unknown.vector);
        // What the program builds stays on show. What it knows of some of its input need not.
        let is_shown = |&id: &ProducerId| match store.values.producer(id) {
            _ if id == store.unknown.pair => !is_anything,
            _ if store.is_input_pair(id) => !has_any_pair,
            Producer::Leaf(leaf) => {
                !is_anything || matches!(leaf, Leaf::Atom(Atom::Symbol(_)) | Leaf::Stem(_))
            }
            _ => !is_anything || store.values.as_object(id).is_some_and(|it| !it.is_input()),
        };
        let members: Vec<_> = members.iter().copied().filter(is_shown).collect();
        let input = is_anything.then(|| unplaced(Shape::Sort(Sort::Any)));
        let alternative = |id| Alternative { shape: self.shape(id), places: self.places(id) };
        input.into_iter().chain(members.into_iter().map(alternative)).collect()
    }

    fn shape(&mut self, id: ProducerId) -> Shape {
        let values = &self.solver.store.values;
        let sort = match (values.producer(id), values.kind(id)) {
            (Producer::Leaf(Leaf::Atom(atom)), _) => return Shape::Atom(atom.clone()),
            (Producer::Leaf(Leaf::Stem(stem)), _) if !stem.as_str().is_empty() => {
                return Shape::Stem(*stem);
            }
            (_, kinds::PAIR) => return Shape::Pair(self.field(id, CAR), self.field(id, CDR)),
            (_, kinds::VECTOR) => return Shape::Vector(self.field(id, 0)),
            (_, kinds::BYTES) => return Shape::Bytes(self.rule(Source::Bytes)),
            (_, kinds::INTEGER) => Sort::Integer,
            (_, kinds::RATIO | kinds::FLOAT) => Sort::Number,
            (_, kinds::CHAR) => Sort::Char,
            (_, kinds::STRING) => Sort::String,
            (_, kinds::SYMBOL) => Sort::Symbol,
            (_, kinds::PROCEDURE) => Sort::Procedure,
            _ => Sort::Opaque,
        };
        Shape::Sort(sort)
    }

    fn field(&mut self, id: ProducerId, index: u32) -> RuleId {
        let (set, _) = self.solver.store.field(id, index);
        self.rule(Source::Set(set))
    }

    fn places(&self, id: ProducerId) -> Vec<Span> {
        let Solver { code, store, contexts, .. } = &*self.solver;
        match store.values.as_object(id).and_then(|object| object.site) {
            Some(site) => {
                Some(contexts.place(code, site)).into_iter().filter(|p| p.is_known()).collect()
            }
            None => store.places.get(&id).cloned().unwrap_or_default(),
        }
    }

    /// The procedure that builds the most of a set's pairs, if there are several.
    fn builder(&mut self, set: Set) -> Option<Hint> {
        let members = self.solver.store.values.members(set);
        let Solver { code, store, contexts, .. } = &*self.solver;
        let pairs = members.iter().filter_map(|&id| store.values.as_object(id));
        let mut owners: Vec<_> = (pairs
            .filter(|o| matches!(o.class, Class::Pair(_)) && !o.is_input()))
        .filter_map(|pair| code.procedure_at(contexts.user_site(code, pair.site?)?).owner)
        .collect();
        owners.sort_unstable();
        let most = owners.chunk_by(|a, b| a == b).max_by_key(|run| run.len())?;
        (members.len() > 1).then_some(Hint { role: Role::Builder, name: most[0] })
    }
}

fn unplaced(shape: Shape) -> Alternative {
    Alternative { shape, places: Vec::new() }
}

/// The best name for each set that is a result or a parameter of one of the user's procedures.
fn hints(solver: &mut Solver) -> FxHashMap<Set, Hint> {
    let code = solver.code;
    let of_result = |procedure: &Procedure| {
        let role = if procedure.recursion_size > 0 { Role::Recursive } else { Role::Result };
        procedure.name.map(|name| Hint { role, name })
    };
    let mut offers = Vec::new();
    for &(set, procedure) in &solver.activations.other_results {
        let procedure = Some(&code.procedures[procedure.index()]).filter(|it| it.span.is_known());
        offers.extend(procedure.and_then(of_result).map(|hint| (set, hint)));
    }
    for activation in &solver.activations.all {
        let Body::Procedure { procedure, context, .. } = activation.body else { continue };
        let procedure = &code.procedures[procedure.index()];
        // What a pass makes of one form is only a part of what its name stands for.
        let is_partial = procedure.recursion_size > 0 && solver.contexts.case(context).is_some();
        if !procedure.span.is_known() || is_partial {
            continue;
        }
        offers
            .extend(of_result(procedure).map(|hint| (solver.store.read(activation.result), hint)));
        for (index, &name) in (0..).zip(&procedure.parameters) {
            let set = solver.store.read(activation.parameter(index));
            offers.push((set, Hint { role: Role::Variable, name }));
        }
    }
    let mut hints: FxHashMap<Set, Hint> = FxHashMap::default();
    for (set, hint) in offers {
        let best = hints.entry(set).or_insert(hint);
        if hint.role < best.role {
            *best = hint;
        }
    }
    hints
}
