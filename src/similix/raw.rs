//! Reads a grammar of raw residual programs as a grammar of Similix's syntax trees.

use indexmap::IndexSet;

use crate::grammar::{Grammar, RuleId, Shape, Sort};
use crate::syntax::{Atom, Span, Symbol};

/// One alternative of a rule that stands for expressions. A part is a union of rules.
pub enum Form {
    Constant(Shape),
    Variable(Shape),
    If([Vec<RuleId>; 3]),
    Let {
        values: Vec<RuleId>,
        body: Vec<RuleId>,
    },
    Begin([Vec<RuleId>; 2]),
    Lambda {
        parameters: Vec<RuleId>,
        body: Vec<RuleId>,
    },
    /// A primitive, which is `None` if it may be any.
    Operation {
        name: Option<Symbol>,
        operands: RuleId,
    },
    Call {
        stem: Symbol,
        operands: RuleId,
    },
    Application {
        operator: RuleId,
        operands: RuleId,
    },
}

pub struct Definition {
    pub header: RuleId,
    /// The stems of its names.
    pub stems: Vec<Symbol>,
    pub body: Vec<RuleId>,
    pub places: Vec<Span>,
}

/// A set of lengths, a bit for each. The last bit is for all the longer ones too.
pub type Lengths = u32;

/// The grammar has no alternative that is just another rule.
pub struct Raw<'a> {
    pub grammar: &'a Grammar,
    pub loads: Vec<Shape>,
    pub goals: Vec<Definition>,
    pub procedures: Vec<Definition>,
}

impl<'a> Raw<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        let mut raw =
            Self { grammar, loads: Vec::new(), goals: Vec::new(), procedures: Vec::new() };
        // The goal is the first definition, so each tail is met before it or after it.
        let (mut tails, mut next) = (IndexSet::from([(grammar.start, false)]), 0);
        while let Some(&(tail, is_after_goal)) = tails.get_index(next) {
            next += 1;
            for (element, rest) in raw.pairs(&[tail]) {
                for alternative in &grammar[element].alternatives {
                    let Shape::Pair(head, parts) = alternative.shape else { continue };
                    if raw.has_name(head, "loadt") {
                        raw.loads.push(alternative.shape.clone());
                        tails.insert((rest, is_after_goal));
                        continue;
                    }
                    for (header, body) in raw.pairs(&[parts]) {
                        let names = raw.item(&[header], 0);
                        let stems = raw.shapes(&names).filter_map(stem).collect();
                        let (body, places) = (raw.item(&[body], 0), alternative.places.clone());
                        let all = if is_after_goal { &mut raw.procedures } else { &mut raw.goals };
                        all.push(Definition { header, stems, body, places });
                    }
                    tails.insert((rest, true));
                }
            }
        }
        raw
    }

    pub fn forms(&self, shape: &Shape) -> Vec<Form> {
        let (head, operands) = match *shape {
            Shape::Pair(head, operands) => (head, operands),
            Shape::Stem(_) | Shape::Sort(Sort::Symbol) | Shape::Atom(Atom::Symbol(_)) => {
                return vec![Form::Variable(shape.clone())];
            }
            _ => return vec![Form::Constant(shape.clone())],
        };
        let item = |index| self.item(&[operands], index);
        let (mut forms, mut is_applied) = (Vec::new(), false);
        for operator in self.shapes(&[head]) {
            forms.push(match *operator {
                Shape::Atom(Atom::Symbol(name)) => match name.as_str() {
                    "quote" => Form::Constant(shape.clone()),
                    "if" => Form::If([0, 1, 2].map(item)),
                    "begin" => Form::Begin([0, 1].map(item)),
                    "let" => {
                        Form::Let { values: self.item(&self.item(&item(0), 0), 1), body: item(1) }
                    }
                    "lambda" => Form::Lambda { parameters: item(0), body: item(1) },
                    _ => Form::Operation { name: Some(name), operands },
                },
                Shape::Sort(Sort::Symbol | Sort::Any) => Form::Operation { name: None, operands },
                Shape::Stem(stem)
                    if self.procedures.iter().any(|other| other.stems.contains(&stem)) =>
                {
                    Form::Call { stem, operands }
                }
                _ if std::mem::replace(&mut is_applied, true) => continue,
                _ => Form::Application { operator: head, operands },
            });
        }
        forms
    }

    pub fn shapes<'s>(&'s self, rules: &'s [RuleId]) -> impl Iterator<Item = &'a Shape> + 's {
        let grammar = self.grammar;
        rules
            .iter()
            .flat_map(move |&rule| &grammar[rule].alternatives)
            .map(|alternative| &alternative.shape)
    }

    pub fn pairs(&self, rules: &[RuleId]) -> Vec<(RuleId, RuleId)> {
        let pair = |shape: &Shape| {
            if let Shape::Pair(first, rest) = *shape { Some((first, rest)) } else { None }
        };
        self.shapes(rules).filter_map(pair).collect()
    }

    /// What can stand at an index of these lists.
    pub fn item(&self, lists: &[RuleId], index: usize) -> Vec<RuleId> {
        let rest =
            |lists: Vec<RuleId>, _| self.pairs(&lists).into_iter().map(|pair| pair.1).collect();
        self.pairs(&(0..index).fold(lists.to_vec(), rest)).into_iter().map(|pair| pair.0).collect()
    }

    /// What can stand anywhere in a list.
    pub fn items(&self, list: RuleId) -> Vec<RuleId> {
        let (mut tails, mut items, mut next) = (IndexSet::from([list]), Vec::new(), 0);
        while let Some(&tail) = tails.get_index(next) {
            next += 1;
            for (first, rest) in self.pairs(&[tail]) {
                items.push(first);
                tails.insert(rest);
            }
        }
        items
    }

    pub fn lengths(&self, lists: &[RuleId]) -> Lengths {
        let (mut lists, mut lengths) = (lists.to_vec(), 0);
        for length in 0..Lengths::BITS - 1 {
            lengths |=
                Lengths::from(self.shapes(&lists).any(|shape| *shape == Shape::Atom(Atom::Null)))
                    << length;
            let rests: IndexSet<_> = self.pairs(&lists).into_iter().map(|pair| pair.1).collect();
            lists = rests.into_iter().collect();
        }
        lengths | Lengths::from(!lists.is_empty()) << (Lengths::BITS - 1)
    }

    fn has_name(&self, rule: RuleId, name: &str) -> bool {
        self.shapes(&[rule]).any(|shape| *shape == Shape::Atom(Atom::Symbol(Symbol::new(name))))
    }
}

fn stem(shape: &Shape) -> Option<Symbol> {
    if let Shape::Stem(stem) = *shape { Some(stem) } else { None }
}
