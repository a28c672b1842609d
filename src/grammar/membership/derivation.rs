//! Why a member is one: the production and the choice that match each of its parts.

use rustc_hash::FxHashSet;

use super::Run;
use super::tree::{Node, NodeId, Part};
use crate::grammar::{ProductionId, Shape};

/// One use of a production.
#[derive(Clone, Copy, Debug)]
pub struct Step<'d> {
    /// How many steps enclose it.
    pub depth: usize,
    pub production: ProductionId,
    /// The position of the production's first choice that matches.
    pub choice: usize,
    /// What it matches. This has a `span()`, and displays cut short.
    pub part: Part<'d>,
}

impl<'d> Run<'_, 'd> {
    pub(super) fn derivation(&self) -> Vec<Step<'d>> {
        let grammar = &self.matcher.lowered.grammar;
        let mut steps = Vec::new();
        let mut followed = FxHashSet::default();
        let mut pending = vec![(grammar.start, self.tree.root(), 0)];
        while let Some((rule, node, mut depth)) = pending.pop() {
            if let Node::Reference(target) = self.tree.nodes[node.index()] {
                if followed.insert((rule, target)) {
                    pending.push((rule, target, depth));
                }
                continue;
            }
            // If no shape with parts fits, then a leaf does, and there is no more to say.
            let mut shapes = grammar[rule].alternatives.iter().map(|a| &a.shape).enumerate();
            let Some((choice, shape)) = shapes.find(|(_, shape)| self.fits(shape, node)) else {
                continue;
            };
            if rule.index() < self.matcher.notation.productions.len() {
                let part = self.tree.parts[node.index()];
                steps.push(Step { depth, production: ProductionId(rule.0), choice, part });
                depth += 1;
            }
            match (shape, self.tree.nodes[node.index()]) {
                (&Shape::Rule(inner), _) => pending.push((inner, node, depth)),
                (&Shape::Pair(first, rest), Node::Pair(car, cdr)) => {
                    pending.extend([(rest, cdr, depth), (first, car, depth)]);
                }
                (
                    &(Shape::Vector(inner) | Shape::Bytes(inner)),
                    Node::Vector(items) | Node::Bytes(items),
                ) => pending.push((inner, items, depth)),
                _ => {}
            }
        }
        steps
    }

    fn fits(&self, shape: &Shape, node: NodeId) -> bool {
        match (shape, self.tree.nodes[node.index()]) {
            (&Shape::Rule(rule), _) => self.matches(rule, node),
            (&Shape::Pair(first, rest), Node::Pair(car, cdr)) => {
                self.matches(first, car) && self.matches(rest, cdr)
            }
            (&Shape::Vector(rule), Node::Vector(items))
            | (&Shape::Bytes(rule), Node::Bytes(items)) => self.matches(rule, items),
            _ => false,
        }
    }
}
