//! From the fixed point to a grammar: a rule for each set that the result can reach.
//!
//! Rules come from sets and not from procedures, since in continuation-passing style the
//! interesting set is a parameter. Procedures and parameters lend their names.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Solution;
use super::domain::store::{CAR, CDR};
use super::domain::{Cases, Class, Leaf, Object, Producer, ProducerId, Set, kinds};
use crate::builtins::record_types::type_name;
use crate::grammar::{Alternative, Grammar, Hint, Role, Rule, RuleId, Shape, Sort};
use crate::ir::GlobalId;
use crate::semantics::{Code, ProcedureId};
use crate::syntax::{Atom, Symbol};

pub fn grammar(code: &Code, entry: GlobalId, solution: &Solution) -> Grammar {
    let (mut hints, result) = (hints(code, solution), solution.result());
    hints.insert(result, Hint { role: Role::Given, name: code.globals[entry.index()].name });
    let mut reading = Reading { code, solution, sources: IndexSet::default() };
    let start = reading.rule(Source::Set(result));
    let mut rules = Vec::new();
    while let Some(&source) = reading.sources.get_index(rules.len()) {
        rules.push(match source {
            Source::Set(set) => Rule {
                hint: hints.get(&set).copied().or_else(|| reading.builder(set)),
                alternatives: reading.alternatives(set),
            },
            Source::Record(id, tag) => {
                let name = reading.rule(Source::Name(tag));
                Rule::of(&[Shape::Pair(name, reading.rule(Source::Fields(id, 0)))])
            }
            Source::Name(tag) => {
                Rule::of(&[Shape::Atom(Atom::Symbol(Symbol::new(type_name(tag))))])
            }
            Source::Fields(id, index) => Rule::of(&[reading.fields(id, index)]),
            Source::AnyRecord => {
                let name = reading.rule(Source::Sort(Sort::Symbol));
                Rule::of(&[Shape::Pair(name, reading.rule(Source::List(Sort::Any)))])
            }
            Source::Sort(sort) => Rule::of(&[Shape::Sort(sort)]),
            Source::List(sort) => {
                let more = Shape::Pair(reading.rule(Source::Sort(sort)), reading.rule(source));
                Rule::of(&[Shape::Atom(Atom::Null), more])
            }
        });
    }
    Grammar { start, rules }
}

/// What a rule describes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Set(Set),
    Sort(Sort),
    /// Any number of values of this sort.
    List(Sort),
    /// Any record, as a list.
    AnyRecord,
    /// A record with this tag, as a list; its type's name; and its fields from this one on.
    Record(ProducerId, Symbol),
    Name(Symbol),
    Fields(ProducerId, u32),
}

struct Reading<'a> {
    code: &'a Code,
    solution: &'a Solution,
    sources: IndexSet<Source, FxBuildHasher>,
}

impl Reading<'_> {
    fn rule(&mut self, source: Source) -> RuleId {
        self.sources.insert_full(source).0.into()
    }

    fn alternatives(&mut self, set: Set) -> Vec<Alternative> {
        let (values, unknown) = (self.solution.values(), self.solution.unknown());
        let members = values.peek(set);
        let is_input_pair = |id| {
            values.kind(id) == kinds::PAIR && values.as_object(id).is_some_and(|it| it.is_input())
        };
        let covers = |id| values.covers(set, id);
        let has_any_pair = covers(unknown.pair);
        // "Anything but a symbol" and the like would take a line for each other sort.
        let is_anything = has_any_pair && covers(unknown.vector);
        // Likewise the input's records, unless a test has picked them out from the rest of it.
        let is_input_record = |id| {
            values
                .as_object(id)
                .is_some_and(|it| matches!(it.class, Class::Record(_)) && it.site.is_none())
        };
        let has_any_record = covers(unknown.vector) || has_any_pair;
        let has_any_record = has_any_record && members.iter().any(|&id| is_input_record(id));
        // What the program builds stays on show. What it knows of some of its input need not.
        let is_shown = |&id: &ProducerId| match values.producer(id) {
            _ if id == unknown.pair => !is_anything,
            _ if is_input_pair(id) => !has_any_pair,
            Producer::Leaf(leaf) => {
                !is_anything
                    || matches!(
                        leaf,
                        Leaf::Atom(Atom::Symbol(_))
                            | Leaf::Stem(_)
                            | Leaf::Generated(kinds::SYMBOL)
                    )
            }
            _ if is_input_record(id) => !has_any_record,
            _ => !is_anything || values.as_object(id).is_some_and(|it| !it.is_input()),
        };
        let members: Vec<_> = members.iter().copied().filter(is_shown).collect();
        let input = match is_anything {
            true => Some(Shape::Sort(Sort::Any)),
            false => has_any_record.then(|| Shape::Record(self.rule(Source::AnyRecord))),
        };
        let alternative =
            |id| Alternative { shape: self.shape(id), places: self.solution.places(self.code, id) };
        input.map(unplaced).into_iter().chain(members.into_iter().map(alternative)).collect()
    }

    fn shape(&mut self, id: ProducerId) -> Shape {
        let values = self.solution.values();
        let sort = match (values.producer(id), values.kind(id)) {
            (Producer::Leaf(Leaf::Atom(atom)), _) => return Shape::Atom(atom.clone()),
            (Producer::Leaf(Leaf::Stem(stem)), _) => return Shape::Stem(*stem),
            (Producer::Leaf(Leaf::Generated(_)), kinds::SYMBOL) => return Shape::generated(),
            (&Producer::Object(Object { class: Class::Record(tag), .. }), _)
                if self.code.record_types.iter().any(|it| it.tag == tag) =>
            {
                return Shape::Record(self.rule(Source::Record(id, tag)));
            }
            (_, kinds::PAIR) => return Shape::Pair(self.field(id, CAR), self.field(id, CDR)),
            (_, kinds::VECTOR) => return Shape::Vector(self.field(id, 0)),
            (_, kinds::BYTES) => return Shape::Bytes(self.rule(Source::List(Sort::Integer))),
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

    fn fields(&mut self, id: ProducerId, index: u32) -> Shape {
        match self.solution.values().as_object(id).and_then(|record| record.field(index)) {
            Some(_) => Shape::Pair(self.field(id, index), self.rule(Source::Fields(id, index + 1))),
            None => Shape::Atom(Atom::Null),
        }
    }

    fn field(&mut self, id: ProducerId, index: u32) -> RuleId {
        self.rule(Source::Set(self.solution.field(id, index)))
    }

    /// The procedure that builds the most of a set's pairs, if there are several.
    fn builder(&mut self, set: Set) -> Option<Hint> {
        let (code, values, contexts) =
            (self.code, self.solution.values(), self.solution.contexts());
        let members = values.peek(set);
        let pairs = members.iter().filter_map(|&id| values.as_object(id));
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
pub(super) fn hints(code: &Code, solution: &Solution) -> FxHashMap<Set, Hint> {
    let is_recursive = |id| solution.policy().traits(id).recursion > 0;
    let of_result = |id: ProcedureId| {
        let procedure = Some(&code.procedures[id.index()]).filter(|it| it.span.is_known())?;
        let role = if is_recursive(id) { Role::Recursive } else { Role::Result };
        procedure.name.map(|name| Hint { role, name })
    };
    let mut offers: Vec<_> =
        solution.other_results().filter_map(|(set, id)| Some((set, of_result(id)?))).collect();
    for activation in solution.activations() {
        let Some(id) = activation.procedure() else { continue };
        let procedure = &code.procedures[id.index()];
        // What a pass makes of one form is only a part of what its name stands for.
        let is_partial = solution.contexts()[activation.context()].cases != Cases::default();
        if !procedure.span.is_known() || is_recursive(id) && is_partial {
            continue;
        }
        offers.extend(of_result(id).map(|hint| (solution.read(activation.result), hint)));
        for (index, &name) in (0..).zip(&procedure.parameters) {
            let set = solution.read(activation.parameter(index));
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
