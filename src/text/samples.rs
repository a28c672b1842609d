//! Random members of a grammar.

use super::network::{Label, Network, Node, NodeId};
use super::{Chars, RuleId};
use crate::effort::spend;

/// A sample makes up to this many choices at random, and then ends by a shortest way.
const MOST_CHOICES: usize = 120;

pub struct Samples<'a> {
    network: &'a Network,
    random: fastrand::Rng,
    longest: u64,
}

impl<'a> Samples<'a> {
    /// There are none if every member has more than `longest` characters.
    pub fn new(network: &'a Network, longest: u64, seed: u64) -> Self {
        Self { network, random: fastrand::Rng::with_seed(seed), longest }
    }

    /// Mostly a letter or a digit, and otherwise printable if it can be.
    fn member(&mut self, class: &Chars) -> Option<char> {
        let is_plain = self.random.usize(..4) > 0;
        let fits = |c: &char| c.is_ascii_alphanumeric() || !is_plain && !c.is_ascii_control();
        let fitting: Vec<_> = class.ascii().filter(fits).collect();
        self.random.choice(fitting).or(class.ascii().next()).or(class.iter().next())
    }
}

impl Iterator for Samples<'_> {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let network = self.network;
        // How much longer than the shortest the text may still become.
        let mut slack = self.longest.checked_sub(network.shortest_member()?)?;
        let mut choices = self.random.usize(1..MOST_CHOICES);
        let (mut text, mut stack) = (String::new(), vec![network.entry(RuleId(0))]);
        while let Some(node) = stack.pop() {
            spend(1);
            match network[node] {
                Node::End => {}
                Node::Fork(ref starts) if choices > 0 => {
                    let extra =
                        |&start: &NodeId| Some(network.shortest(start)? - network.shortest(node)?);
                    let open: Vec<_> = starts
                        .iter()
                        .filter(|it| extra(it).is_some_and(|it| it <= slack))
                        .collect();
                    let start = self.random.choice(open)?;
                    (slack, choices) = (slack - extra(start)?, choices - 1);
                    stack.push(*start);
                }
                Node::Fork(_) => stack.push(network.shortest_way(node)),
                Node::Edge { ref label, next, .. } => {
                    stack.push(next);
                    match *label {
                        Label::Char(c) => text.push(c),
                        Label::Class(ref class) => text.push(self.member(class)?),
                        Label::Call(rule) => stack.push(network.entry(rule)),
                    }
                }
            }
        }
        Some(text)
    }
}
