//! A datum as the grammar sees it: pairs, in an array that has every part before its whole.

use std::fmt::{self, Display, Formatter, Write};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::support::id;
use crate::syntax::{Atom, Datum, Kind, Span};

id!(NodeId);

pub struct Tree<'d> {
    pub nodes: Vec<Node<'d>>,
    /// Where each node is written.
    pub parts: Vec<Part<'d>>,
    pub references: Vec<NodeId>,
}

#[derive(Clone, Copy)]
pub enum Node<'d> {
    Atom(&'d Atom),
    Byte(u8),
    Pair(NodeId, NodeId),
    Vector(NodeId),
    Bytes(NodeId),
    Record(NodeId),
    /// `#n#`. Only this may name a later node.
    Reference(NodeId),
}

/// A datum, or what is left of a list or vector after some elements. It displays cut short.
#[derive(Clone, Copy, Debug)]
pub struct Part<'d> {
    datum: &'d Datum,
    skipped: Option<u32>,
}

impl<'d> Tree<'d> {
    pub fn new(root: &'d Datum) -> Self {
        let mut tree = Self { nodes: Vec::new(), parts: Vec::new(), references: Vec::new() };
        // Each form of a file numbers its labels afresh, so a reference is to the latest.
        let mut latest: FxHashMap<u32, usize> = FxHashMap::default();
        let mut labelled: Vec<Option<NodeId>> = Vec::new();
        let mut open_labels = Vec::new();
        let mut referred = Vec::new();
        let mut done: Vec<NodeId> = Vec::new();
        let mut open = vec![(root, 0)];
        while let Some((datum, visited)) = open.last_mut() {
            let (datum, children) = (*datum, datum.children());
            if let (Kind::Labelled(label, _), 0) = (&datum.kind, *visited) {
                latest.insert(*label, labelled.len());
                open_labels.push(labelled.len());
                labelled.push(None);
            }
            if let Some(child) = children.get(*visited) {
                *visited += 1;
                open.push((child, 0));
                continue;
            }
            open.pop();
            let base = done.len() - children.len();
            let node = tree.add_datum(datum, &done[base..]);
            match datum.kind {
                Kind::Labelled(..) => {
                    open_labels.pop().into_iter().for_each(|label| labelled[label] = Some(node));
                }
                Kind::Reference(label) => referred.push((node, latest.get(&label).copied())),
                _ => {}
            }
            done.truncate(base);
            done.push(node);
        }
        for (node, label) in referred {
            // One that leads nowhere stays a value with no written form.
            if let Some(target) = label.and_then(|label| labelled[label]).filter(|&t| t != node) {
                tree.nodes[node.index()] = Node::Reference(target);
                tree.references.push(node);
            }
        }
        tree
    }

    pub fn root(&self) -> NodeId {
        NodeId::from(self.nodes.len() - 1)
    }

    /// The nodes that name each node.
    pub fn users(&self) -> Vec<SmallVec<[NodeId; 2]>> {
        let mut users = vec![SmallVec::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            let mut uses = |part: NodeId| users[part.index()].push(NodeId::from(index));
            match *node {
                Node::Atom(_) | Node::Byte(_) => {}
                Node::Pair(first, rest) => [first, rest].into_iter().for_each(uses),
                Node::Vector(part)
                | Node::Bytes(part)
                | Node::Record(part)
                | Node::Reference(part) => uses(part),
            }
        }
        users
    }

    fn add(&mut self, node: Node<'d>, datum: &'d Datum, skipped: Option<usize>) -> NodeId {
        self.nodes.push(node);
        self.parts.push(Part { datum, skipped: skipped.map(|count| count as u32) });
        self.root()
    }

    fn add_datum(&mut self, datum: &'d Datum, children: &[NodeId]) -> NodeId {
        let node = match &datum.kind {
            Kind::Atom(Atom::Bytes(bytes)) => {
                let add = |&byte| self.add(Node::Byte(byte), datum, None);
                let bytes: Vec<_> = bytes.iter().map(add).collect();
                Node::Bytes(self.add_chain(datum, &bytes, None))
            }
            Kind::Atom(atom) => Node::Atom(atom),
            Kind::Reference(_) => Node::Atom(&Atom::Procedure(None)),
            Kind::Labelled(..) => return children[0],
            Kind::Vector(_) => Node::Vector(self.add_chain(datum, children, None)),
            Kind::Record(_) => Node::Record(self.add_chain(datum, children, None)),
            Kind::List(_) | Kind::Dotted(_) => {
                let count = children.len() - usize::from(matches!(datum.kind, Kind::Dotted(_)));
                let list = self.add_chain(datum, &children[..count], children.get(count).copied());
                self.parts[list.index()].skipped = None;
                return list;
            }
        };
        self.add(node, datum, None)
    }

    fn add_chain(&mut self, datum: &'d Datum, items: &[NodeId], tail: Option<NodeId>) -> NodeId {
        let mut rest =
            tail.unwrap_or_else(|| self.add(Node::Atom(&Atom::Null), datum, Some(items.len())));
        for (index, &item) in items.iter().enumerate().rev() {
            rest = self.add(Node::Pair(item, rest), datum, Some(index));
        }
        rest
    }
}

impl<'d> Part<'d> {
    /// `None` for the rest of a list.
    pub fn datum(self) -> Option<&'d Datum> {
        (!self.is_rest()).then_some(self.datum)
    }

    /// Whether this is the rest of a list or vector, with no parentheses of its own.
    pub fn is_rest(self) -> bool {
        self.skipped.is_some()
    }

    /// The place of an empty rest is the closing parenthesis.
    pub fn span(self) -> Span {
        let (whole, items) = (self.datum.span, self.datum.children());
        let Some(skipped) = self.skipped.filter(|_| !items.is_empty()) else { return whole };
        let last = items[items.len() - 1].span;
        match items.get(skipped as usize) {
            Some(item) => Span { end: last.end, ..item.span },
            // The forms of a file are a list with no parentheses.
            None if whole.end <= last.end => Span { start: last.end, ..last },
            None => Span { start: whole.end - 1, ..whole },
        }
    }

    fn write(self, out: &mut impl Write) -> fmt::Result {
        let (Some(skipped), None) = (self.skipped, self.datum.as_atom()) else {
            return write!(out, "{}", self.datum);
        };
        let items = &self.datum.children()[skipped as usize..];
        out.write_char('(')?;
        for (index, item) in items.iter().enumerate() {
            let is_tail = matches!(self.datum.kind, Kind::Dotted(_)) && index + 1 == items.len();
            let gap = if is_tail { " . " } else { &" "[..index.min(1)] };
            write!(out, "{gap}{item}")?;
        }
        out.write_char(')')
    }
}

impl Display for Part<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut start = Start(String::new());
        // An error only says that there is enough to show.
        let _ = self.write(&mut start);
        out.pad(&crate::syntax::clipped(&start.0))
    }
}

/// Takes the start of a text and then fails, so that showing a large datum costs little.
struct Start(String);

impl Write for Start {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        const ENOUGH: usize = 256;
        self.0.extend(text.chars().take(ENOUGH));
        if self.0.len() < ENOUGH { Ok(()) } else { Err(fmt::Error) }
    }
}
