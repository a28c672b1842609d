//! Why a member is one: the production and the choice that match each of its parts.

use rustc_hash::FxHashSet;

use super::Run;
use super::tree::{Node, NodeId, Part};
use crate::effort;
use crate::grammar::{Notation, Pattern, PatternId, ProductionId, RuleId, Shape, Sort};
use crate::support::deeper;

/// One use of a production.
#[derive(Clone, Copy, Debug)]
pub struct Step<'d> {
    /// How many steps enclose it.
    pub depth: usize,
    pub production: ProductionId,
    /// The position of the production's most specific choice that matches.
    pub choice: usize,
    /// Whether a more general choice matches too.
    pub has_rival: bool,
    /// What it matches. This has a `span()`, and displays cut short.
    pub part: Part<'d>,
}

/// How much a choice matches. What is kept on show is less general than what includes it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Generality {
    /// An atom, or a list that starts with one, and the number of sorts that are written in it.
    Spelt {
        sorts: usize,
    },
    Shaped,
    Sort,
    Anything,
}

impl<'d> Run<'_, 'd> {
    pub(super) fn derivation(&self) -> Vec<Step<'d>> {
        let grammar = &self.matcher.lowered.grammar;
        let mut steps = Vec::new();
        let mut followed = FxHashSet::default();
        let mut pending = vec![(grammar.start, self.tree.root(), 0)];
        while let Some((rule, node, depth)) = pending.pop() {
            if let Node::Reference(target) = self.tree.nodes[node.index()] {
                if followed.insert((rule, target)) {
                    pending.push((rule, target, depth));
                }
                continue;
            }
            let alternatives = &grammar[rule].alternatives;
            if rule.index() < self.matcher.notation.productions.len() {
                let fitting = self.fitting(ProductionId(rule.0), node);
                let Some(&(generality, choice)) = fitting.iter().min() else { continue };
                let has_rival = fitting.iter().any(|other| other.0 > generality);
                let (production, part) = (ProductionId(rule.0), self.tree.parts[node.index()]);
                steps.push(Step { depth, production, choice, has_rival, part });
                pending.extend(alternatives[choice].shape.rules().map(|it| (it, node, depth + 1)));
                continue;
            }
            // If no shape with parts fits, then a leaf does, and there is no more to say.
            let mut shapes = alternatives.iter().map(|alternative| &alternative.shape);
            let Some(shape) = shapes.find(|shape| self.fits(shape, node)) else { continue };
            match (shape, self.tree.nodes[node.index()]) {
                (&Shape::Rule(inner), _) => pending.push((inner, node, depth)),
                (&Shape::Pair(first, rest), Node::Pair(car, cdr)) => {
                    pending.extend([(rest, cdr, depth), (first, car, depth)]);
                }
                (
                    &(Shape::Vector(inner) | Shape::Bytes(inner) | Shape::Record(inner)),
                    Node::Vector(items) | Node::Bytes(items) | Node::Record(items),
                ) => pending.push((inner, items, depth)),
                _ => {}
            }
        }
        steps
    }

    /// The choices of a production that match, each after its generality.
    fn fitting(&self, production: ProductionId, node: NodeId) -> Vec<(Generality, usize)> {
        let alternatives = &self.matcher.lowered.grammar[RuleId(production.0)].alternatives;
        effort::spend(alternatives.len());
        let choices = self.matcher.notation[production].choices.iter().zip(alternatives);
        (choices.zip(0..).filter(move |((_, own), _)| self.fits(&own.shape, node)))
            .map(move |((choice, _), index)| (self.generality(choice.pattern, node), index))
            .collect()
    }

    fn generality(&self, pattern: PatternId, node: NodeId) -> Generality {
        let notation = self.matcher.notation;
        match &notation[pattern] {
            Pattern::Atom(_) => Generality::Spelt { sorts: 0 },
            Pattern::List(list) if matches!(notation[list.items[0].pattern], Pattern::Atom(_)) => {
                Generality::Spelt { sorts: sorts_in(notation, pattern) }
            }
            Pattern::Sort(Sort::Any) => Generality::Anything,
            Pattern::Sort(_) | Pattern::Constant => Generality::Sort,
            &Pattern::Production(inner) => deeper(|| self.fitting(inner, node).into_iter().min())
                .map_or(Generality::Anything, |it| it.0),
            _ => Generality::Shaped,
        }
    }

    fn fits(&self, shape: &Shape, node: NodeId) -> bool {
        match (shape, self.tree.nodes[node.index()]) {
            (&Shape::Rule(rule), _) => self.matches(rule, node),
            (&Shape::Pair(first, rest), Node::Pair(car, cdr)) => {
                self.matches(first, car) && self.matches(rest, cdr)
            }
            (&Shape::Vector(rule), Node::Vector(items))
            | (&Shape::Record(rule), Node::Record(items))
            | (&Shape::Bytes(rule), Node::Bytes(items)) => self.matches(rule, items),
            _ => false,
        }
    }
}

fn sorts_in(notation: &Notation, pattern: PatternId) -> usize {
    effort::spend(1);
    let Some(list) = notation[pattern].sequence() else {
        return matches!(notation[pattern], Pattern::Sort(_) | Pattern::Constant).into();
    };
    let parts = list.items.iter().map(|item| item.pattern).chain(list.tail);
    parts.map(|part| deeper(|| sorts_in(notation, part))).sum()
}
