//! What a grammar's members are like as programs.

use indexmap::{IndexMap, IndexSet};

use super::name::Name;
use super::syntax::{Syntax, Use};
use crate::grammar::{self, Bound, Extent, Grammar, Operator, Rule, Shape, unite};
use crate::syntax::Span;

pub struct Summary {
    pub operators: Vec<OperatorSummary>,
    pub procedures: Vec<ProcedureSummary>,
    /// Where an operator that is not known can appear, if one can.
    pub unknown: Option<Vec<Span>>,
    pub size: Extent,
    pub depth: Extent,
}

pub struct OperatorSummary {
    pub name: String,
    /// In one output.
    pub most: Bound,
    pub places: Vec<Span>,
}

/// The residual procedures that share a name or a stem.
pub struct ProcedureSummary {
    pub name: String,
    pub parameters: Extent,
    pub calls: Vec<String>,
    pub places: Vec<Span>,
}

pub fn summarize(grammar: &Grammar) -> Summary {
    let grammar = &with_vector_opened(grammar);
    let (syntax, attributes) = (Syntax::of(grammar), grammar::attributes(grammar));
    let mut places = IndexMap::<_, Vec<_>>::new();
    let mut calls = IndexMap::<_, IndexSet<_>>::new();
    for occurrence in &syntax.occurrences {
        let name = match occurrence.what {
            Use::Keyword(name) | Use::Unread(name) if name.as_str() != "define" => {
                Name::Exactly(name)
            }
            Use::Call(name) => name,
            Use::Anything => Name::Unknown,
            _ => continue,
        };
        unite(places.entry(name).or_default(), &occurrence.places);
        // One stem can be the start of another, but a call that has a procedure's own means that.
        let own = syntax.procedures.get_index_of(&name).map(|index| vec![index]);
        if let (Some(owner), Use::Call(_)) = (occurrence.owner, occurrence.what) {
            calls.entry(owner).or_default().extend(own.unwrap_or_else(|| syntax.meaning(name)));
        }
    }
    // A list of parameters or bindings has a head too, but that is no operator.
    let operators = attributes.operators.iter().filter_map(|&(operator, most)| {
        let name = match operator {
            Operator::Symbol(name) => Name::Exactly(name),
            Operator::Stem(stem) => Name::Stem(stem),
        };
        let places = places.get(&name).filter(|_| !syntax.procedures.contains_key(&name))?;
        Some(OperatorSummary { name: name.to_string(), most, places: places.clone() })
    });
    let procedures = syntax.procedures.iter().map(|(name, procedure)| {
        let callees = calls
            .get(name)
            .into_iter()
            .flatten()
            .filter_map(|&index| syntax.procedures.get_index(index));
        let largest = procedure.most.map_or(Bound::Unbounded, |most| Bound::Finite(most as u64));
        ProcedureSummary {
            name: name.to_string(),
            parameters: Extent { smallest: procedure.fewest.unwrap_or(0) as u64, largest },
            calls: callees.map(|(callee, _)| callee.to_string()).collect(),
            places: procedure.places.clone(),
        }
    });
    Summary {
        operators: operators.collect(),
        procedures: procedures.collect(),
        unknown: places.get(&Name::Unknown).cloned(),
        size: attributes.size,
        depth: attributes.depth,
    }
}

/// As code a vector is a constant, but a generator that returns one means its elements.
fn with_vector_opened(grammar: &Grammar) -> Grammar {
    let mut alternatives: Vec<_> =
        grammar.alternatives(grammar.start).into_iter().cloned().collect();
    for alternative in &mut alternatives {
        if let Shape::Vector(items) = alternative.shape {
            alternative.shape = Shape::Rule(items);
        }
    }
    let mut opened = grammar.clone();
    opened.start = opened.add(Rule { hint: None, alternatives });
    opened
}
