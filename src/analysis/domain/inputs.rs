//! The values that exist before the program runs: its constants, and its static input.

use crate::analysis::domain::kinds::{self, NULL};
use crate::analysis::domain::store::Store;
use crate::analysis::domain::{Class, Leaf, Lineage, Object, ProducerId, Set};
use crate::builtins::record_types::type_name;
use crate::grammar::{Grammar, RuleId, Shape, Sort};
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Kind, Span, Symbol};

impl Store {
    pub(super) fn fill_initially(&mut self, id: ProducerId, fields: &[Set]) {
        self.initial.push((id, fields.to_vec()));
        self.fill(id, fields);
    }

    /// Joins in again what constants and input hold to begin with.
    pub fn restore_initial_fields(&mut self) {
        self.initial.clone().into_iter().for_each(|(id, fields)| self.fill(id, &fields));
    }

    pub fn atom(&mut self, atom: Atom) -> Set {
        self.leaf(Leaf::Atom(atom))
    }

    pub fn leaf(&mut self, leaf: Leaf) -> Set {
        match leaf {
            // As the standard interpretation takes them in a constant.
            Leaf::Atom(Atom::Opaque(name)) if name.as_str() == Atom::EOF => {
                self.values.sort(kinds::EOF)
            }
            Leaf::Atom(atom) if !atom.is_written() => self.values.sort(kinds::UNSPECIFIED),
            Leaf::Atom(Atom::String(_)) | Leaf::Text { .. } | Leaf::Generated(kinds::STRING)
                if self.strings_change =>
            {
                self.values.sort(kinds::STRING)
            }
            _ => self.values.leaf(leaf),
        }
    }

    pub fn constant(&mut self, datum: &Datum) -> Set {
        match &datum.kind {
            Kind::Atom(atom) => self.atom(atom.clone()),
            _ if is_small_tree(datum, self.values.limits.largest_constant) => self.tree(datum),
            _ => {
                if datum.unwritten_part().is_some() {
                    let unwritten = self.values.sort(kinds::EOF | kinds::UNSPECIFIED);
                    self.fill_initially(self.unknown.pair, &[unwritten, unwritten]);
                    self.fill_initially(self.unknown.list_pair, &[unwritten]);
                }
                self.unknown.datum
            }
        }
    }

    fn tree(&mut self, datum: &Datum) -> Set {
        let null = self.values.sort(NULL);
        let set = deeper(|| match &datum.kind {
            Kind::Atom(atom) => self.atom(atom.clone()),
            Kind::List(items) => self.chain(items, null, datum.span),
            Kind::Dotted(items) => {
                let tail = self.tree(&items[items.len() - 1]);
                self.chain(&items[..items.len() - 1], tail, datum.span)
            }
            Kind::Vector(items) => {
                let items = self.chain(items, null, datum.span);
                let vector = self.add(Class::Vector(Lineage::Made), 1, None);
                self.fill_initially(vector, &[items]);
                self.values.single(vector)
            }
            Kind::Labelled(..) | Kind::Reference(_) | Kind::Record(_) => self.unknown.datum,
        });
        if let Some(only) = self.values.only(set) {
            self.note_place(only, datum.span);
        }
        set
    }

    fn chain(&mut self, items: &[Datum], tail: Set, place: Span) -> Set {
        let mut elements: Vec<_> = items.iter().map(|item| self.tree(item)).collect();
        let is_long = elements.len() > self.values.limits.longest_constant_list;
        if is_long {
            elements = vec![self.values.union_all(elements)];
        }
        elements.into_iter().rev().fold(tail, |rest, element| {
            let pair = self.add(Class::Pair(Lineage::Made), 2, None);
            let list = self.values.single(pair);
            let rest = if is_long { self.values.union(rest, list) } else { rest };
            self.fill_initially(pair, &[element, rest]);
            self.note_place(pair, place);
            list
        })
    }

    /// The input that a grammar allows.
    pub fn given(&mut self, grammar: &Grammar) -> Set {
        let mut unfilled = Vec::new();
        let mut own = Vec::new();
        for rule in &grammar.rules {
            let mut sets = Vec::new();
            for shape in rule.alternatives.iter().map(|alternative| &alternative.shape) {
                let (class, fields) = match *shape {
                    Shape::Pair(first, rest) => {
                        (Class::Pair(Lineage::Input), vec![vec![first], vec![rest]])
                    }
                    Shape::Vector(items) => (Class::Vector(Lineage::Input), vec![vec![items]]),
                    Shape::Record(items) => {
                        for (record, fields) in self.given_records(grammar, items) {
                            sets.push(self.values.single(record));
                            unfilled.push((record, fields));
                        }
                        continue;
                    }
                    _ => {
                        sets.push(self.given_leaf(shape));
                        continue;
                    }
                };
                let object = self.add(class, fields.len() as u32, None);
                sets.push(self.values.single(object));
                unfilled.push((object, fields));
            }
            own.push(self.values.union_all(sets));
        }
        let whole = self.with_included_rules(grammar, own);
        for (object, fields) in unfilled {
            let sets = |rules: &Vec<RuleId>| rules.iter().map(|rule| whole[rule.index()]).collect();
            let fields: Vec<_> = fields.iter().map(|it| self.values.union_all(sets(it))).collect();
            self.fill_initially(object, &fields);
        }
        whole[grammar.start.index()]
    }

    /// A producer for each type that the list `items` can name, with the rules of its fields. If
    /// the rules do not tell those, or the type can change, it is the type's unknown one.
    fn given_records(
        &mut self,
        grammar: &Grammar,
        items: RuleId,
    ) -> Vec<(ProducerId, Vec<Vec<RuleId>>)> {
        let mut records = Vec::new();
        for (interned, unknown) in self.input_records.clone() {
            let name = Shape::Atom(Atom::Symbol(Symbol::new(type_name(interned.tag))));
            let (mut rests, mut fields, mut is_open) = (vec![items], Vec::new(), false);
            for index in 0..=interned.size {
                let shapes: Vec<_> = rests.iter().flat_map(|&rule| grammar.shapes(rule)).collect();
                is_open |= shapes.contains(&&Shape::Sort(Sort::Any));
                let is_named = |rule| grammar.shapes(rule).iter().any(|shape| shape.covers(&name));
                let pairs = shapes.into_iter().filter_map(|shape| match *shape {
                    Shape::Pair(first, rest) if index > 0 || is_named(first) => Some((first, rest)),
                    _ => None,
                });
                let (firsts, later): (Vec<_>, indexmap::IndexSet<_>) = pairs.unzip();
                fields.extend((index > 0).then_some(firsts));
                rests = later.into_iter().collect();
            }
            let can_change =
                interned.lineage().any(|it| it.own.fields.iter().any(|f| f.is_mutable));
            if is_open || can_change && !rests.is_empty() {
                records.push((unknown, Vec::new()));
            } else if !rests.is_empty() {
                let (class, size) = (Class::Record(interned.tag), interned.size as u32);
                let object =
                    Object { class, first: self.cells.add(size), fields: size, site: None };
                records.push((self.values.add_object(object, &[unknown]), fields));
            }
        }
        records
    }

    fn given_leaf(&mut self, shape: &Shape) -> Set {
        let kinds = match shape {
            Shape::Atom(atom) => return self.atom(atom.clone()),
            _ if *shape == Shape::generated() => return self.leaf(Leaf::Generated(kinds::SYMBOL)),
            Shape::Stem(stem) => return self.leaf(Leaf::stem(stem.as_str())),
            Shape::Sort(Sort::Any) => return self.unknown.datum,
            Shape::Sort(Sort::Opaque) => {
                return self.values.set(self.input_records.iter().map(|it| it.1).collect());
            }
            Shape::Sort(Sort::Symbol) => kinds::SYMBOL,
            Shape::Sort(Sort::Number) => kinds::NUMBER,
            Shape::Sort(Sort::Integer) => kinds::INTEGER,
            Shape::Sort(Sort::String) => kinds::STRING,
            Shape::Sort(Sort::Char) => kinds::CHAR,
            Shape::Sort(Sort::Boolean) => kinds::BOOLEAN,
            Shape::Bytes(_) => kinds::BYTES,
            // An input is written data, so it holds no procedure.
            _ => kinds::NOTHING,
        };
        self.values.sort(kinds)
    }

    /// Adds to each rule's set those of the rules that are alternatives of it.
    fn with_included_rules(&mut self, grammar: &Grammar, mut sets: Vec<Set>) -> Vec<Set> {
        let mut includers = vec![Vec::new(); sets.len()];
        for (outer, rule) in grammar.rules.iter().enumerate() {
            for alternative in &rule.alternatives {
                if let Shape::Rule(inner) = alternative.shape {
                    includers[inner.index()].push(outer);
                }
            }
        }
        let mut pending: Vec<_> = (0..sets.len()).collect();
        while let Some(inner) = pending.pop() {
            for &outer in &includers[inner] {
                if !self.values.includes(sets[outer], sets[inner]) {
                    sets[outer] = self.values.union(sets[outer], sets[inner]);
                    pending.push(outer);
                }
            }
        }
        sets
    }
}

/// Whether a constant has no shared or cyclic parts, and few enough to follow each.
fn is_small_tree(datum: &Datum, most: usize) -> bool {
    let mut pending = vec![datum];
    for _ in 0..most {
        match pending.pop() {
            None => return true,
            Some(Datum { kind: Kind::Labelled(..) | Kind::Reference(_), .. }) => return false,
            Some(datum) => pending.extend(datum.children()),
        }
    }
    false
}
