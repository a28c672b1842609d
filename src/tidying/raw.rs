//! Reads the rules of a grammar as lists, and its alternatives as the forms of a residual program.

use std::cell::Cell;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::grammar::{Alternative, Grammar, RuleId, Shape, Sort};
use crate::syntax::{Atom, Symbol};

pub struct Raw<'a> {
    grammar: &'a Grammar,
    /// Whether a rule that was read as code may be any datum, or any name.
    has_met_unknown: Cell<bool>,
}

/// What a pair in the place of an expression may be. Each part is any of some rules.
pub enum Form {
    Quotation,
    /// `let` or `begin`.
    Block {
        names: Vec<RuleId>,
        values: Vec<RuleId>,
        statements: Vec<RuleId>,
        body: Vec<RuleId>,
    },
    Lambda {
        formals: Vec<RuleId>,
        body: Vec<RuleId>,
    },
    Guard {
        name: Vec<RuleId>,
        handler: Vec<RuleId>,
        body: Vec<RuleId>,
    },
    /// With a procedure's header, or a variable.
    Definition {
        target: Vec<RuleId>,
        body: Vec<RuleId>,
    },
    /// Any other form that starts with this symbol. The rest is expressions.
    Operation(Symbol),
    /// One whose operator has this shape, and is an expression too.
    Application(Shape),
}

impl<'a> Raw<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        Self { grammar, has_met_unknown: Cell::new(false) }
    }

    pub fn has_met_unknown(&self) -> bool {
        self.has_met_unknown.get()
    }

    /// The alternatives of a rule that stands for code.
    pub fn code(&self, rule: RuleId) -> Vec<&'a Alternative> {
        let alternatives = self.grammar.alternatives(rule);
        let is_unknown = |it: &&Alternative| {
            matches!(it.shape, Shape::Sort(Sort::Any | Sort::Symbol))
                || it.shape == Shape::generated()
        };
        self.has_met_unknown.update(|before| before || alternatives.iter().any(is_unknown));
        alternatives
    }

    fn shapes(&self, rules: &[RuleId]) -> Vec<&'a Shape> {
        rules.iter().flat_map(|&rule| self.code(rule)).map(|it| &it.shape).collect()
    }

    /// The forms before the goal, which are the same in every program; the goal; and what follows it.
    pub fn program(&self) -> (Vec<RuleId>, Vec<RuleId>, Vec<RuleId>) {
        let is_goal = |form: &Form| matches!(form, Form::Definition { target, .. } if !self.pairs(target).is_empty());
        let (mut header, mut lists) = (Vec::new(), vec![self.grammar.start]);
        loop {
            let (forms, rests): (Vec<_>, Vec<_>) = self.pairs(&lists).into_iter().unzip();
            if forms.is_empty() || forms.iter().any(|&it| self.forms_of(it).iter().any(is_goal)) {
                return (header, forms, rests);
            }
            if forms.len() > 1 || header.len() > self.grammar.rules.len() {
                self.has_met_unknown.set(true);
                return Default::default();
            }
            header.extend(forms);
            lists = rests;
        }
    }

    /// The stems of all that a form anywhere in the grammar may bind, procedures aside.
    pub fn variable_stems(&self) -> FxHashSet<Symbol> {
        // Data are read as code here too, so what is unknown must not count.
        let all = Self::new(self.grammar);
        let forms = (0..self.grammar.rules.len()).flat_map(|rule| all.forms_of(rule.into()));
        let names = forms.flat_map(|form| match form {
            Form::Block { names, .. } | Form::Guard { name: names, .. } => names,
            Form::Lambda { formals, .. } => all.elements(&formals),
            Form::Definition { target, .. } => {
                [all.elements(&all.select(&target, "d")), target].concat()
            }
            _ => Vec::new(),
        });
        all.stems(&names.collect::<Vec<_>>()).into_iter().collect()
    }

    pub fn pairs(&self, rules: &[RuleId]) -> Vec<(RuleId, RuleId)> {
        let pairs = self.shapes(rules).into_iter().filter_map(|shape| match *shape {
            Shape::Pair(first, rest) => Some((first, rest)),
            _ => None,
        });
        pairs.collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect()
    }

    /// The parts at a path, whose letters are those of a `c...r`.
    pub fn select(&self, rules: &[RuleId], path: &str) -> Vec<RuleId> {
        path.bytes().rfold(rules.to_vec(), |rules, letter| {
            let pairs = self.pairs(&rules).into_iter();
            let parts = pairs.map(|(first, rest)| if letter == b'a' { first } else { rest });
            parts.collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect()
        })
    }

    pub fn may_end(&self, lists: &[RuleId]) -> bool {
        self.shapes(lists).contains(&&Shape::Atom(Atom::Null))
    }

    /// These lists and all their tails.
    fn tails(&self, lists: &[RuleId]) -> Vec<RuleId> {
        let (mut tails, mut next) =
            (lists.iter().copied().collect::<IndexSet<_, FxBuildHasher>>(), 0);
        while let Some(&tail) = tails.get_index(next) {
            next += 1;
            tails.extend(self.select(&[tail], "d"));
        }
        tails.into_iter().collect()
    }

    pub fn elements(&self, lists: &[RuleId]) -> Vec<RuleId> {
        self.select(&self.tails(lists), "a")
    }

    /// The stems of the generated names among these rules.
    pub fn stems(&self, rules: &[RuleId]) -> Vec<Symbol> {
        self.shapes(rules)
            .into_iter()
            .filter_map(|shape| if let &Shape::Stem(stem) = shape { Some(stem) } else { None })
            .collect()
    }

    pub fn forms_of(&self, rule: RuleId) -> Vec<Form> {
        self.pairs(&[rule]).into_iter().flat_map(|(head, rest)| self.forms(head, rest)).collect()
    }

    pub fn forms(&self, head: RuleId, rest: RuleId) -> Vec<Form> {
        let at = |path| self.select(&[rest], path);
        let form = |shape: &Shape| {
            let &Shape::Atom(Atom::Symbol(name)) = shape else {
                return Form::Application(shape.clone());
            };
            match name.as_str() {
                "quote" => Form::Quotation,
                "let" | "let*" => {
                    let clauses = self.elements(&at("a"));
                    self.block(self.select(&clauses, "a"), self.select(&clauses, "ad"), &at("d"))
                }
                "begin" => self.block(Vec::new(), Vec::new(), &[rest]),
                "lambda" => Form::Lambda { formals: at("a"), body: at("ad") },
                "guard" => Form::Guard { name: at("aa"), handler: at("adada"), body: at("ad") },
                "define" => Form::Definition { target: at("a"), body: at("ad") },
                _ => Form::Operation(name),
            }
        };
        self.shapes(&[head]).into_iter().map(form).collect()
    }

    fn block(&self, names: Vec<RuleId>, values: Vec<RuleId>, forms: &[RuleId]) -> Form {
        let (mut statements, mut body) = (Vec::new(), Vec::new());
        for (first, rest) in self.pairs(&self.tails(forms)) {
            body.extend(self.may_end(&[rest]).then_some(first));
            statements.extend((!self.pairs(&[rest]).is_empty()).then_some(first));
        }
        Form::Block { names, values, statements, body }
    }
}
