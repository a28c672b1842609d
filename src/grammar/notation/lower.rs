//! From the notation's lists and `...` to a grammar of pairs.

use rustc_hash::FxHashMap;

use super::{CONSTANT_SORTS, Notation, Pattern, PatternId, Sequence};
use crate::grammar::{Alternative, Grammar, Hint, Role, Rule, RuleId, Shape, Sort};
use crate::syntax::{Atom, Symbol};

/// A notation's grammar, with the way back.
///
/// Rule `n` is production `n`, and its alternatives are that production's choices, in order, each a
/// [`Shape::Rule`]. Equal patterns and equal ends of lists share a rule.
pub struct Lowered {
    pub grammar: Grammar,
    /// A pattern that each rule stands for, if one does.
    pub patterns: FxHashMap<RuleId, PatternId>,
    shared: FxHashMap<Vec<Shape>, RuleId>,
    repetitions: FxHashMap<(RuleId, RuleId), RuleId>,
}

impl Lowered {
    pub fn new(notation: &Notation) -> Self {
        let named = notation.productions.iter().map(|production| Rule {
            hint: Some(Hint { role: Role::Given, name: production.name }),
            alternatives: Vec::new(),
        });
        let grammar = Grammar { start: RuleId(0), rules: named.collect() };
        let (patterns, shared, repetitions) = Default::default();
        let mut lowered = Self { grammar, patterns, shared, repetitions };
        let mut rules = Vec::with_capacity(notation.patterns.len());
        for (index, pattern) in notation.patterns.iter().enumerate() {
            let rule = lowered.pattern(pattern, &rules);
            lowered.patterns.entry(rule).or_insert(index.into());
            rules.push(rule);
        }
        for (rule, production) in lowered.grammar.rules.iter_mut().zip(&notation.productions) {
            rule.alternatives.extend(production.choices.iter().map(|choice| Alternative {
                shape: Shape::Rule(rules[choice.pattern.index()]),
                places: choice.places.clone(),
            }));
        }
        lowered
    }

    /// `rules` has the rules of the earlier patterns.
    fn pattern(&mut self, pattern: &Pattern, rules: &[RuleId]) -> RuleId {
        let shapes = match pattern {
            Pattern::Production(production) => return RuleId(production.0),
            Pattern::List(sequence) => return self.sequence(sequence, rules),
            Pattern::Atom(atom) => vec![Shape::Atom(atom.clone())],
            Pattern::Sort(sort) => vec![Shape::Sort(*sort)],
            Pattern::Stem(stem) => vec![Shape::Stem(*stem)],
            Pattern::Nothing => Vec::new(),
            Pattern::Vector(sequence) => vec![Shape::Vector(self.sequence(sequence, rules))],
            Pattern::Record(sequence) => vec![Shape::Record(self.sequence(sequence, rules))],
            Pattern::Bytes(sequence) => vec![Shape::Bytes(self.sequence(sequence, rules))],
            Pattern::Constant => {
                let quote = Shape::Atom(Atom::Symbol(Symbol::new("quote")));
                let [quote, any, null] = [quote, Shape::Sort(Sort::Any), Shape::Atom(Atom::Null)]
                    .map(|shape| self.rule(vec![shape]));
                let quoted = Shape::Pair(quote, self.rule(vec![Shape::Pair(any, null)]));
                CONSTANT_SORTS.into_iter().map(Shape::Sort).chain([quoted]).collect()
            }
        };
        self.rule(shapes)
    }

    fn sequence(&mut self, sequence: &Sequence, rules: &[RuleId]) -> RuleId {
        let mut rest = match sequence.tail {
            Some(tail) => rules[tail.index()],
            None => self.rule(vec![Shape::Atom(Atom::Null)]),
        };
        for item in sequence.items.iter().rev() {
            let first = rules[item.pattern.index()];
            rest = match item.is_repeated {
                false => self.rule(vec![Shape::Pair(first, rest)]),
                true => *self.repetitions.entry((first, rest)).or_insert_with(|| {
                    let itself = RuleId::from(self.grammar.rules.len());
                    self.grammar.add(Rule::of(&[Shape::Pair(first, itself), Shape::Rule(rest)]))
                }),
            };
        }
        rest
    }

    fn rule(&mut self, shapes: Vec<Shape>) -> RuleId {
        *self.shared.entry(shapes).or_insert_with_key(|shapes| self.grammar.add(Rule::of(shapes)))
    }
}
