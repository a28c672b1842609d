//! A grammar on its way to being printed: lists have their `...`, but every element is still a rule.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::effort;
use crate::grammar::{Hint, Pattern, Role, RuleId, unite};
use crate::support::{arenas, id};
use crate::syntax::{Atom, Span, Symbol};

id!(FormId);

/// Rules keep their numbers from the grammar; new ones come after.
pub struct Draft {
    pub start: RuleId,
    pub rules: Vec<DraftRule>,
    /// Shared, so that equal forms have equal ids.
    forms: IndexSet<Form, FxBuildHasher>,
    /// The number of elements in each form.
    lengths: Vec<usize>,
    /// What follows the last element of each form.
    ends: Vec<FormId>,
}

#[derive(Clone, Default)]
pub struct DraftRule {
    pub hint: Option<Hint>,
    pub lines: Vec<Line>,
}

/// An alternative.
#[derive(Clone)]
pub struct Line {
    pub form: FormId,
    pub places: Vec<Span>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Form {
    /// A pattern with no parts.
    Leaf(Pattern),
    Rule(RuleId),
    Cons(Element, FormId),
    Vector(FormId),
    Bytes(FormId),
    Record(FormId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Element {
    pub rule: RuleId,
    pub is_repeated: bool,
}

impl Element {
    pub fn once(rule: RuleId) -> Self {
        Self { rule, is_repeated: false }
    }

    pub fn repeated(rule: RuleId) -> Self {
        Self { rule, is_repeated: true }
    }
}

impl Draft {
    pub fn new(start: RuleId, rules: Vec<DraftRule>) -> Self {
        Self { start, rules, forms: IndexSet::default(), lengths: Vec::new(), ends: Vec::new() }
    }

    pub fn form(&mut self, form: Form) -> FormId {
        let length = match form {
            Form::Leaf(_) | Form::Rule(_) => 0,
            Form::Cons(_, rest) | Form::Vector(rest) | Form::Bytes(rest) | Form::Record(rest) => {
                self.length(rest) + 1
            }
        };
        let end = if let Form::Cons(_, rest) = form { Some(self.end(rest)) } else { None };
        let (index, is_new) = self.forms.insert_full(form);
        if is_new {
            self.lengths.push(length);
            self.ends.push(end.unwrap_or(index.into()));
        }
        index.into()
    }

    pub fn length(&self, form: FormId) -> usize {
        self.lengths[form.index()]
    }

    pub fn end(&self, form: FormId) -> FormId {
        self.ends[form.index()]
    }

    /// `element` before `rest`, with `X ... X` as `X X ...`, and `X ... X ...` as `X ...`.
    pub fn cons(&mut self, element: Element, mut rest: FormId) -> FormId {
        let mut passed = 0;
        while let (true, &Form::Cons(next, after)) = (element.is_repeated, &self[rest])
            && next.rule == element.rule
        {
            passed += usize::from(!next.is_repeated);
            rest = after;
        }
        let form = self.form(Form::Cons(element, rest));
        (0..passed).fold(form, |rest, _| self.form(Form::Cons(Element::once(element.rule), rest)))
    }

    /// The elements that a form starts with, each with what follows it.
    pub fn elements(&self, mut form: FormId) -> impl Iterator<Item = (Element, FormId)> {
        std::iter::from_fn(move || {
            let Form::Cons(element, rest) = self[form] else { return None };
            form = rest;
            Some((element, rest))
        })
    }

    /// Every mention of a rule in a form.
    pub fn mentions(&self, form: FormId) -> impl Iterator<Item = RuleId> {
        let forms = std::iter::successors(Some(&self[form]), |form| match **form {
            Form::Leaf(_) | Form::Rule(_) => None,
            Form::Cons(_, rest) | Form::Vector(rest) | Form::Bytes(rest) | Form::Record(rest) => {
                Some(&self[rest])
            }
        });
        forms.filter_map(|form| match *form {
            Form::Rule(rule) | Form::Cons(Element { rule, .. }, _) => Some(rule),
            _ => None,
        })
    }

    /// The rules that the start reaches, and how often each rule is mentioned in them.
    pub fn census(&self) -> (Vec<RuleId>, Vec<usize>) {
        let mut uses = vec![0; self.rules.len()];
        let mut reached = vec![self.start];
        let mut next = 0;
        while let Some(&rule) = reached.get(next) {
            for mentioned in self[rule].lines.iter().flat_map(|line| self.mentions(line.form)) {
                uses[mentioned.index()] += 1;
                if uses[mentioned.index()] == 1 && mentioned != self.start {
                    reached.push(mentioned);
                }
            }
            next += 1;
        }
        (reached, uses)
    }

    pub fn add(&mut self, rule: DraftRule) -> RuleId {
        self.rules.push(rule);
        RuleId::from(self.rules.len() - 1)
    }

    /// Whether the user wrote and named this rule. The start is named whoever wrote it.
    pub fn is_users(&self, rule: RuleId) -> bool {
        rule != self.start && self[rule].hint.is_some_and(|hint| hint.role == Role::Given)
    }

    pub fn only_form(&self, rule: RuleId) -> Option<FormId> {
        match &self[rule].lines[..] {
            [only] => Some(only.form),
            _ => None,
        }
    }

    pub fn only_leaf(&self, rule: RuleId) -> Option<&Pattern> {
        match &self[self.only_form(rule)?] {
            Form::Leaf(leaf) => Some(leaf),
            _ => None,
        }
    }

    pub fn is_keyword(&self, rule: RuleId, keyword: &str) -> bool {
        self.only_leaf(rule) == Some(&Pattern::Atom(Atom::Symbol(Symbol::new(keyword))))
    }
}

/// Merges lines of equal form.
pub fn merge_equal(lines: &mut Vec<Line>) {
    if lines.len() < 2 {
        return;
    }
    let mut positions = FxHashMap::default();
    for line in std::mem::take(lines) {
        let position = *positions.entry(line.form).or_insert(lines.len());
        match lines.get_mut(position) {
            Some(earlier) => unite(&mut earlier.places, &line.places),
            None => lines.push(line),
        }
    }
}

/// Replaces the lines that are `taken` by one line of `form`, which inherits their places.
pub fn replace(lines: &mut Vec<Line>, taken: impl Fn(FormId) -> bool, form: FormId) {
    effort::spend(lines.len());
    let position = lines.iter().position(|line| taken(line.form)).unwrap_or(lines.len());
    let gone = lines.extract_if(.., |line| taken(line.form));
    let mut places: Vec<_> = gone.flat_map(|line| line.places).collect();
    places.sort_unstable();
    places.dedup();
    lines.insert(position, Line { form, places });
}

arenas!(Draft { forms[FormId]: Form, rules[RuleId]: DraftRule });

impl std::ops::IndexMut<RuleId> for Draft {
    fn index_mut(&mut self, id: RuleId) -> &mut DraftRule {
        &mut self.rules[id.index()]
    }
}
