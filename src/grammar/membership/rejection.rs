//! Why a datum is not a member: the first place, in reading order, past which no alternative goes.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Run;
use super::tree::{Node, NodeId};
use crate::diagnostic::Diagnostic;
use crate::grammar::{Pattern, ProductionId, RuleId, Shape};
use crate::syntax::{Atom, Span, clipped};

/// The part at fault. The texts are phrases for a message, with code in backquotes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    pub span: Span,
    /// The part, or "the end of the list".
    pub found: String,
    /// What could stand there: patterns of the printed grammar, or "the end of the list".
    pub expected: Vec<String>,
    /// The productions among `expected`, each spelt out as a sentence.
    pub notes: Vec<String>,
}

const END: &str = "the end of the list";
/// A message lists no more alternatives than this.
const MOST_LISTED: usize = 12;

type Rules = IndexSet<RuleId, FxBuildHasher>;

/// A part that matches none of the rules that it could.
#[derive(Clone)]
struct Fault {
    node: NodeId,
    rules: Rules,
    /// Whether the list could have ended instead.
    may_end: bool,
    /// Whether the part is what follows an element, rather than an element.
    is_rest: bool,
}

impl Rejection {
    pub fn to_diagnostic(&self) -> Box<Diagnostic> {
        let message = format!("expected {}, found {}", listed(&self.expected), self.found);
        self.notes.iter().fold(Diagnostic::error(self.span, message), Diagnostic::note)
    }
}

impl Run<'_, '_> {
    pub(super) fn rejection(&self) -> Rejection {
        let rules = Rules::from_iter([self.matcher.lowered.grammar.start]);
        let mut fault = Fault { node: self.tree.root(), rules, may_end: false, is_rest: false };
        let mut followed = FxHashSet::default();
        while let Some(inner) = self.narrow(&fault, &mut followed) {
            fault = inner;
        }
        self.describe(&fault)
    }

    /// The rules, and all that they name as whole alternatives.
    fn reached(&self, rules: &Rules) -> Rules {
        let mut reached = rules.clone();
        let mut next = 0;
        while let Some(&rule) = reached.get_index(next) {
            for alternative in &self.matcher.lowered.grammar[rule].alternatives {
                if let Shape::Rule(other) = alternative.shape {
                    reached.insert(other);
                }
            }
            next += 1;
        }
        reached
    }

    /// The alternatives of the rules that are more than the name of another.
    fn shapes(&self, rules: &Rules) -> Vec<&Shape> {
        let grammar = &self.matcher.lowered.grammar;
        let alternatives = self.reached(rules).into_iter().flat_map(|r| &grammar[r].alternatives);
        alternatives.map(|a| &a.shape).filter(|shape| !matches!(shape, Shape::Rule(_))).collect()
    }

    /// The part of `fault` that is to blame for it, if it is not wrong as a whole.
    fn narrow(&self, fault: &Fault, followed: &mut FxHashSet<NodeId>) -> Option<Fault> {
        let shapes = self.shapes(&fault.rules);
        let inside = |node, rules: Rules| {
            (!rules.is_empty()).then_some(Fault { node, rules, may_end: false, is_rest: true })
        };
        match self.tree.nodes[fault.node.index()] {
            Node::Atom(_) | Node::Byte(_) => None,
            Node::Reference(node) => {
                followed.insert(fault.node).then(|| Fault { node, ..fault.clone() })
            }
            node @ (Node::Vector(items) | Node::Bytes(items) | Node::Record(items)) => {
                let rules = shapes.iter().filter_map(|shape| match (shape, node) {
                    (Shape::Vector(rule), Node::Vector(_))
                    | (Shape::Record(rule), Node::Record(_))
                    | (Shape::Bytes(rule), Node::Bytes(_)) => Some(*rule),
                    _ => None,
                });
                inside(items, rules.collect())
            }
            Node::Pair(car, cdr) => {
                let begun = pairs(&shapes).filter(|&(first, _)| self.matches(first, car));
                inside(cdr, begun.map(|(_, rest)| rest).collect())
                    .or_else(|| self.blame_element(fault, &shapes, car))
            }
        }
    }

    fn blame_element(&self, list: &Fault, shapes: &[&Shape], element: NodeId) -> Option<Fault> {
        let rules: Rules = pairs(shapes).map(|(first, _)| first).collect();
        let may_end = shapes.contains(&&Shape::Atom(Atom::Null));
        // In `(car x)` for `ID-x | (cons a b)`, to expect `cons` would hide half the answer.
        let is_keyword = |&rule: &RuleId| {
            matches!(self.matcher.lowered.grammar[rule].only_shape(), Some(Shape::Atom(_)))
        };
        let is_unknown_form = shapes.len() > 1
            && rules.iter().any(is_keyword)
            && matches!(self.tree.nodes[element.index()], Node::Atom(_));
        (list.is_rest || !(rules.is_empty() || is_unknown_form)).then_some(Fault {
            node: element,
            rules,
            may_end,
            is_rest: false,
        })
    }

    fn describe(&self, fault: &Fault) -> Rejection {
        let part = self.tree.parts[fault.node.index()];
        let mut found = format!("`{part}`");
        let mut rules = fault.rules.clone();
        let mut others = Vec::from_iter(fault.may_end.then(|| END.to_owned()));
        if fault.is_rest {
            found = if part.is_rest() { END.to_owned() } else { format!("`. {part}`") };
            let shapes = self.shapes(&fault.rules);
            rules = pairs(&shapes).map(|(first, _)| first).collect();
            others.extend(shapes.iter().filter_map(|shape| match shape {
                Shape::Pair(..) => None,
                Shape::Atom(Atom::Null) => Some(END.to_owned()),
                _ => Some("a dotted tail of another kind".to_owned()),
            }));
        }
        let expected = rules.iter().map(|&rule| self.rule_text(rule)).chain(others);
        let expected = expected.collect::<IndexSet<_>>().into_iter().collect();
        let notes = self.reached(&rules).into_iter().filter_map(|rule| self.definition(rule));
        Rejection { span: part.span(), found, expected, notes: notes.take(MOST_LISTED).collect() }
    }

    fn rule_text(&self, rule: RuleId) -> String {
        let notation = self.matcher.notation;
        match self.matcher.lowered.patterns.get(&rule) {
            Some(&pattern) => format!("`{}`", clipped(&notation.pattern_text(pattern))),
            None if rule.index() < notation.productions.len() => {
                format!("`{}`", notation.name_text(ProductionId(rule.0)))
            }
            // The only elements that no pattern stands for are those of `C`'s `(quote <any>)`.
            None => match self.matcher.lowered.grammar[rule].only_shape() {
                Some(Shape::Atom(quote)) => format!("`{quote}`"),
                _ => "`<any>`".to_owned(),
            },
        }
    }

    fn definition(&self, rule: RuleId) -> Option<String> {
        let notation = self.matcher.notation;
        let choices = &notation.productions.get(rule.index())?.choices;
        let texts = choices.iter().filter(|choice| notation[choice.pattern] != Pattern::Nothing);
        let texts = texts.map(|c| format!("`{}`", clipped(&notation.pattern_text(c.pattern))));
        Some(format!("{} is {}", self.rule_text(rule), listed(&texts.collect::<Vec<_>>())))
    }
}

fn pairs<'a>(shapes: &'a [&Shape]) -> impl Iterator<Item = (RuleId, RuleId)> + 'a {
    shapes.iter().filter_map(|shape| match **shape {
        Shape::Pair(first, rest) => Some((first, rest)),
        _ => None,
    })
}

/// "a, b or c"
fn listed(phrases: &[String]) -> String {
    match phrases {
        [] => "nothing".to_owned(),
        [only] => only.clone(),
        [most @ .., last] if most.len() <= MOST_LISTED => format!("{} or {last}", most.join(", ")),
        _ => {
            format!("{} or {} more", phrases[..MOST_LISTED].join(", "), phrases.len() - MOST_LISTED)
        }
    }
}
