//! A grammar read as code: each rule is split by where in a list it stands.

use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::{Bound, Operator, smallest};
use crate::effort;
use crate::grammar::proper::proper;
use crate::grammar::{Alternative, Grammar, RuleId, Shape, Sort, unite};
use crate::syntax::{Atom, Span, Symbol};

pub struct Forms {
    /// The forms of each node that match something. Node 0 is the start.
    pub nodes: Vec<Vec<Form>>,
    /// The strongly connected components that the start reaches, each after those that it uses.
    pub components: Vec<Vec<usize>>,
}

/// What one alternative adds to a member.
#[derive(Default)]
pub struct Form {
    pub atoms: u64,
    pub opens_list: bool,
    /// The atom, if it heads a list.
    pub head: Option<Shape>,
    pub parts: SmallVec<[usize; 2]>,
    /// Those that build the list, if it opens one.
    places: Vec<Span>,
    /// Whether this is `<any>`, which can hold any amount of anything.
    pub is_unknown: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Position {
    Head,
    Element,
    Rest,
}

impl Forms {
    pub fn new(grammar: &Grammar) -> Self {
        let mut nodes = split(&proper(grammar));
        let members = smallest(&nodes, |_, _, _| 0);
        let mut graph = DiGraph::<(), ()>::new();
        nodes.iter().for_each(|_| _ = graph.add_node(()));
        for (node, forms) in nodes.iter_mut().enumerate() {
            forms.retain(|form| form.parts.iter().all(|&part| members[part].is_some()));
            for &part in forms.iter().flat_map(|form| &form.parts) {
                graph.add_edge(NodeIndex::new(node), NodeIndex::new(part), ());
            }
        }
        let mut is_reached = vec![false; nodes.len()];
        Dfs::new(&graph, NodeIndex::new(0)).iter(&graph).for_each(|n| is_reached[n.index()] = true);
        let components = kosaraju_scc(&graph).into_iter().filter(|c| is_reached[c[0].index()]);
        let components = components.map(|c| c.into_iter().map(NodeIndex::index).collect());
        Self { nodes, components: components.collect() }
    }

    /// In order of name, with the places that build their lists.
    pub fn operators(&self) -> Vec<(Operator, Vec<Span>)> {
        let mut lists: FxHashMap<usize, Vec<Span>> = FxHashMap::default();
        let mut operators: FxHashMap<Operator, Vec<Span>> = FxHashMap::default();
        let reached = self.components.iter().flatten();
        for form in reached.flat_map(|&node| &self.nodes[node]).filter(|form| form.opens_list) {
            unite(lists.entry(form.parts[0]).or_default(), &form.places);
        }
        for (node, places) in lists {
            let (mut pending, mut seen) = (vec![node], FxHashSet::default());
            while let Some(node) = pending.pop() {
                effort::spend(self.nodes[node].len() * (1 + places.len()));
                for form in &self.nodes[node] {
                    if let Some(operator) = form.head.as_ref().and_then(Operator::of) {
                        unite(operators.entry(operator).or_default(), &places);
                    } else if let [inner] = form.parts[..] {
                        pending.extend(seen.insert(inner).then_some(inner));
                    }
                }
            }
        }
        let mut operators = Vec::from_iter(operators);
        operators.sort_by_cached_key(|(op, _)| (op.to_string(), matches!(op, Operator::Stem(_))));
        operators
    }

    /// The start's bound. The nodes of a component share one, the greatest that `bound` gives for
    /// a form, the number of its parts inside the component, the bounds of those outside, and the
    /// component's bound so far.
    pub fn largest(&self, bound: impl Fn(&Form, usize, &[Bound], Bound) -> Bound) -> Bound {
        let mut bounds = vec![None; self.nodes.len()];
        for component in &self.components {
            let forms = component.iter().flat_map(|&node| &self.nodes[node]);
            // The second round sees what the first found, and can only find it unbounded.
            let found = forms.clone().chain(forms).fold(Bound::ZERO, |so_far, form| {
                let outside: SmallVec<[Bound; 2]> =
                    form.parts.iter().filter_map(|&part| bounds[part]).collect();
                match form.is_unknown {
                    true => Bound::Unbounded,
                    false => {
                        so_far.max(bound(form, form.parts.len() - outside.len(), &outside, so_far))
                    }
                }
            });
            component.iter().for_each(|&node| bounds[node] = Some(found));
        }
        bounds[0].unwrap_or(Bound::ZERO)
    }
}

fn split(grammar: &Grammar) -> Vec<Vec<Form>> {
    let quote = Shape::Atom(Atom::Symbol(Symbol::new("quote")));
    let mut may_quote: FxHashMap<RuleId, bool> = FxHashMap::default();
    let mut wanted = IndexSet::<_, FxBuildHasher>::from_iter([(grammar.start, Position::Element)]);
    let mut nodes = Vec::new();
    while let Some(&(rule, position)) = wanted.get_index(nodes.len()) {
        let mut node = |rule, position| wanted.insert_full((rule, position)).0;
        let of = |parts| Form { parts, ..Form::default() };
        let mut forms = Vec::new();
        for Alternative { shape, places } in &grammar[rule].alternatives {
            let form = match (shape, position) {
                (&Shape::Rule(inner), _) => of(smallvec![node(inner, position)]),
                (&Shape::Pair(first, rest), Position::Rest) => {
                    of(smallvec![node(first, Position::Element), node(rest, Position::Rest)])
                }
                (&Shape::Pair(first, rest), _) => {
                    let ask = || grammar.shapes(first).iter().any(|head| head.covers(&quote));
                    if *may_quote.entry(first).or_insert_with(ask) {
                        forms.push(Form { atoms: 1, ..Form::default() });
                    }
                    let parts = smallvec![node(first, Position::Head), node(rest, Position::Rest)];
                    Form { opens_list: true, places: places.clone(), ..of(parts) }
                }
                (_, Position::Head) if *shape == quote => continue,
                _ => Form {
                    atoms: (position != Position::Rest || !shape.covers(&Shape::Atom(Atom::Null)))
                        .into(),
                    head: (position == Position::Head).then(|| shape.clone()),
                    is_unknown: *shape == Shape::Sort(Sort::Any),
                    ..Form::default()
                },
            };
            forms.push(form);
        }
        nodes.push(forms);
    }
    nodes
}
