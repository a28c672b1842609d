//! Random grammars and data.

use fastrand::Rng;

use crate::grammar::{Grammar, Hint, Role, Rule, RuleId, Shape, Sort};
use crate::syntax::{Atom, Datum, Span, Symbol};

pub const ATOMS: &str = "(() () () a b a b quote define z1 z-1-2 f0 z C ... <x> ID-z ::= |a b| || |\\|| \
    1 2 1.5 #t #f #\\a \"s\")";
const SORTS: [Sort; 7] =
    [Sort::Any, Sort::Symbol, Sort::Number, Sort::Integer, Sort::String, Sort::Char, Sort::Boolean];

pub struct Random<'a> {
    pub rng: Rng,
    pub atoms: &'a [Datum],
}

impl Random<'_> {
    /// Like the analysis's, its rules draw on one stock of shapes, so they have many in common.
    pub fn grammar(&mut self) -> Grammar {
        let (leaves, count) = (self.rng.usize(2..6), self.rng.usize(7..14));
        let mut rules = vec![Rule::of(&[Shape::Atom(Atom::Null)])];
        rules.extend((1..leaves).map(|_| Rule::of(&[self.leaf()])));
        let mut stock: Vec<_> = (0..self.rng.usize(4..16)).map(|_| self.shape(count)).collect();
        stock.push(Shape::Atom(Atom::Null));
        while rules.len() < count {
            let mut shapes: Vec<_> = (0..self.rng.usize(1..5))
                .filter_map(|_| self.rng.choice(&stock).cloned())
                .collect();
            if self.rng.u8(..3) == 0 {
                shapes.push(Shape::Pair(self.rng.usize(..count).into(), rules.len().into()));
            }
            if self.rng.u8(..4) == 0 {
                let other = &rules[self.rng.usize(..rules.len())];
                shapes.extend(other.alternatives.iter().map(|a| a.shape.clone()));
            }
            stock.extend(shapes.iter().cloned());
            let role = self.rng.choice([Role::Given, Role::Recursive, Role::Variable]);
            let name = self.rng.choice(["e", "any", "a b", "", "expr"]).map(Symbol::new);
            let hint = role.zip(name).map(|(role, name)| Hint { role, name });
            rules.push(Rule { hint: hint.filter(|_| self.rng.u8(..4) == 0), ..Rule::of(&shapes) });
        }
        Grammar { start: RuleId::from(count - 1), rules }
    }

    pub fn shape(&mut self, count: usize) -> Shape {
        let [first, rest] = [(); 2].map(|()| RuleId::from(self.rng.usize(..count)));
        match self.rng.u8(..24) {
            0 => Shape::Vector(first),
            1 => Shape::Bytes(first),
            2 | 3 => Shape::Rule(first),
            4..8 => self.leaf(),
            _ => Shape::Pair(first, rest),
        }
    }

    fn leaf(&mut self) -> Shape {
        match self.rng.u8(..6) {
            0 => Shape::Sort(SORTS[self.rng.usize(..SORTS.len())]),
            1 => Shape::Stem(Symbol::new(["z", "z-1", "f", ""][self.rng.usize(..4)])),
            _ => Shape::Atom(self.atom().as_atom().unwrap().clone()),
        }
    }

    fn atom(&mut self) -> Datum {
        self.atoms[self.rng.usize(..self.atoms.len())].clone()
    }

    /// A member of the rule, but for a slip now and then.
    pub fn near_member(
        &mut self,
        grammar: &Grammar,
        mut rule: RuleId,
        depth: usize,
    ) -> Option<Datum> {
        if self.rng.u8(..20) == 0 {
            rule = self.rng.usize(..grammar.rules.len()).into();
        }
        let depth = depth.checked_sub(1)?;
        (0..2).find_map(|_| match self.rng.choice(&grammar[rule].alternatives)?.shape {
            Shape::Rule(other) => self.near_member(grammar, other, depth),
            Shape::Pair(first, rest) => {
                let first = self.near_member(grammar, first, depth.min(4))?;
                Some(Datum::dotted(
                    vec![first],
                    self.near_member(grammar, rest, depth)?,
                    Span::NONE,
                ))
            }
            Shape::Vector(list) => {
                let list = self.near_member(grammar, list, depth)?;
                Some(Datum::vector(list.as_list()?.to_vec(), Span::NONE))
            }
            Shape::Bytes(list) => {
                let list = self.near_member(grammar, list, depth)?;
                Some(Datum::atom(crate::syntax::bytevector(list.as_list()?).ok()?, Span::NONE))
            }
            ref leaf => {
                let fits =
                    |atom: &&Datum| leaf.covers(&Shape::Atom(atom.as_atom().unwrap().clone()));
                self.rng.choice(self.atoms.iter().filter(fits).collect::<Vec<_>>()).cloned()
            }
        })
    }
}
