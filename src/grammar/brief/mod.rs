//! A wider grammar that fits on a screen, and has no operator that the full one lacks.
//!
//! Ever coarser grammars are tried until one fits. First similar rules are merged; then nested
//! forms become alternatives of the merged rules, as in a textbook's grammar of expressions.

mod classes;
mod zones;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    Choice, Grammar, Hint, Item, Lowered, Notation, Pattern, PatternId, Production, Role, Sequence,
    WIDTH, present,
};
use crate::support::{deeper, is_among};
use crate::syntax::{Atom, Span, Symbol};
use classes::{Class, Kind, classes};
use zones::{Zone, Zones, flattened, is_declaration, is_quoting};

/// One more line is left for a comment.
const MOST_LINES: usize = 39;
/// Fewer operators with the same operands keep a line each.
const FEWEST_GROUPED: usize = 3;

/// What is taken out of the forms that it is nested in, and made an alternative of a merged rule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lifting {
    Nothing,
    /// A list of a kind that the rule has already.
    KnownLists,
    Lists,
    Everything,
}

/// How alike two rules must be to be merged, and what is lifted.
const ATTEMPTS: [(f64, Lifting); 8] = [
    (1.0, Lifting::Nothing),
    (0.7, Lifting::Nothing),
    (0.5, Lifting::Nothing),
    (0.3, Lifting::Nothing),
    (0.3, Lifting::KnownLists),
    (0.0, Lifting::Nothing),
    (0.0, Lifting::Lists),
    (0.0, Lifting::Everything),
];

pub struct Brief {
    pub notation: Notation,
    /// The width at which it fits.
    pub width: usize,
    pub is_wider: bool,
}

pub fn brief(grammar: &Grammar) -> Brief {
    let fits = |notation: &Notation, width| {
        let pieces = notation.pieces(width);
        pieces.iter().map(|piece| piece.text.matches('\n').count()).sum::<usize>() <= MOST_LINES
    };
    let full = present(grammar);
    if fits(&full, WIDTH) {
        return Brief { notation: full, width: WIDTH, is_wider: false };
    }
    let (zones, mut notation) = (Zones::new(&full), Notation::default());
    for (likeness, lifting) in ATTEMPTS {
        notation = present(&merged(&full, &zones, classes(&full, &zones, likeness), lifting));
        if fits(&notation, WIDTH) {
            return Brief { notation, width: WIDTH, is_wider: true };
        }
    }
    // No operator may be left out, so a thousand of them take long lines.
    let mut widths = (0..16).map(|doublings| (WIDTH + 1) << doublings);
    let width = widths.find(|&width| fits(&notation, width)).unwrap_or(WIDTH + 1);
    Brief { notation, width, is_wider: true }
}

fn merged<'n>(
    full: &'n Notation,
    zones: &'n Zones,
    mut classes: Vec<Class<'n>>,
    lifting: Lifting,
) -> Grammar {
    if classes.is_empty() {
        classes.push(Class::default());
    }
    // A class takes the place of its first member. One with none is a new production.
    let count = full.productions.len();
    let home = |class: &Class| class.members.iter().copied().min().unwrap_or(count);
    let mut merger = Merger {
        full,
        zones,
        classes: &classes,
        lifting,
        homes: (0..count).collect(),
        class_homes: classes.iter().map(home).collect(),
        patterns: IndexSet::default(),
        choices: vec![Vec::new(); count + 1],
        groups: FxHashMap::default(),
    };
    let mut is_merged = vec![false; count];
    for class in &classes {
        for &member in &class.members {
            (merger.homes[member], is_merged[member]) = (home(class), true);
        }
    }
    for (index, production) in full.productions.iter().enumerate() {
        let own = production.choices.iter().collect();
        let choices: Vec<_> = if is_merged[index] { flattened(full, index).collect() } else { own };
        for Choice { pattern, places } in choices {
            let pattern = merger.rewritten(*pattern, zones.of(index), places);
            merger.choices[merger.homes[index]].push(Choice { pattern, places: places.clone() });
        }
    }
    (0..=count).for_each(|index| merger.group_operators(index));
    let (widest, groups) = (merger.class_homes[0], merger.groups);
    let production = |choices| Production { name: Symbol::new(""), choices };
    let productions = merger.choices.into_iter().map(production).collect();
    let patterns = merger.patterns.into_iter().collect();
    let mut grammar = Lowered::new(&Notation { productions, patterns }).grammar;
    for (index, rule) in grammar.rules.iter_mut().enumerate() {
        let name = full.productions.get(index).map(|production| production.name);
        rule.hint = match name {
            Some(name) if index == 0 => Some(Hint { role: Role::Given, name }),
            None if groups.contains_key(&index) => {
                Some(Hint { role: Role::Result, name: Symbol::new(groups[&index]) })
            }
            _ if index == widest && lifting >= Lifting::Lists => {
                Some(Hint { role: Role::Recursive, name: Symbol::new("expression") })
            }
            // A name that lists a rule's alternatives may no longer be true.
            _ => (name.filter(|name| !name.as_str().contains("-or-")))
                .map(|name| Hint { role: Role::Result, name }),
        };
    }
    grammar
}

struct Merger<'m, 'n> {
    full: &'n Notation,
    zones: &'n Zones<'n>,
    classes: &'m [Class<'n>],
    lifting: Lifting,
    /// The production that takes the place of each production, and of each class.
    homes: Vec<usize>,
    class_homes: Vec<usize>,
    /// The new notation, in which equal patterns have equal ids.
    patterns: IndexSet<Pattern, FxBuildHasher>,
    choices: Vec<Vec<Choice>>,
    /// The names of the new productions of operators.
    groups: FxHashMap<usize, &'static str>,
}

impl Merger<'_, '_> {
    fn add(&mut self, pattern: Pattern) -> PatternId {
        self.patterns.insert_full(pattern).0.into()
    }

    fn rewritten(&mut self, id: PatternId, zone: Zone, places: &[Span]) -> PatternId {
        let mut pattern = self.full[id].clone();
        let parts = self.zones.parts(&pattern, zone).into_iter();
        let mut parts = parts.map(|(part, zone)| deeper(|| self.nested(part, zone, places)));
        match &mut pattern {
            Pattern::List(list)
            | Pattern::Vector(list)
            | Pattern::Bytes(list)
            | Pattern::Record(list) => {
                let slots = list.items.iter_mut().map(|item| &mut item.pattern);
                slots.chain(&mut list.tail).zip(&mut parts).for_each(|(slot, part)| *slot = part);
            }
            Pattern::Production(rule) => *rule = self.homes[rule.index()].into(),
            _ => {}
        }
        self.add(pattern)
    }

    fn nested(&mut self, id: PatternId, zone: Zone, places: &[Span]) -> PatternId {
        let pattern = self.rewritten(id, zone, places);
        let class = self.class_for(&self.full[id]).filter(|_| zone == Zone::Expression);
        let Some(home) = class.map(|class| self.class_homes[class]) else { return pattern };
        self.choices[home].push(Choice { pattern, places: places.to_vec() });
        self.add(Pattern::Production(home.into()))
    }

    /// The class that a nested expression is lifted into, if it is.
    fn class_for(&self, pattern: &Pattern) -> Option<usize> {
        let keyword = self.full.keyword(pattern).unwrap_or_default();
        let is_form = matches!(pattern, Pattern::List(_)) && !is_quoting(keyword);
        let is_safe = |class: &Class| !(class.is_head && self.zones.is_new_operator(pattern));
        let mut classes = self.classes.iter();
        match self.lifting {
            _ if is_declaration(keyword) || matches!(pattern, Pattern::Production(_)) => None,
            Lifting::Everything => classes.position(is_safe),
            Lifting::Lists if is_form => Some(0),
            Lifting::KnownLists if is_form => {
                classes.position(|class| class.kinds.contains(&Kind::of(self.full, pattern)))
            }
            _ => None,
        }
    }

    /// Rewrites `(car <e>) | (cdr <e>) | (not <e>)` to `(<operator> <e>)`.
    fn group_operators(&mut self, production: usize) {
        let mut groups = IndexMap::<_, Vec<(Item, Choice)>, FxBuildHasher>::default();
        let mut choices = Vec::new();
        for choice in std::mem::take(&mut self.choices[production]) {
            let is_operator = |head: &Item| match &self.patterns[head.pattern.index()] {
                Pattern::Atom(atom @ Atom::Symbol(_)) => {
                    !head.is_repeated && !is_special(&atom.to_string())
                }
                Pattern::Stem(_) => !head.is_repeated,
                _ => false,
            };
            match &self.patterns[choice.pattern.index()] {
                Pattern::List(Sequence { items, tail }) if is_operator(&items[0]) => {
                    groups
                        .entry((items[1..].to_vec(), *tail))
                        .or_default()
                        .push((items[0], choice));
                }
                _ => choices.push(choice),
            }
        }
        for ((operands, tail), group) in groups {
            if IndexSet::<_>::from_iter(group.iter().map(|it| it.0)).len() < FEWEST_GROUPED {
                choices.extend(group.into_iter().map(|(_, choice)| choice));
                continue;
            }
            let mut places: Vec<_> = group.iter().flat_map(|it| &it.1.places).copied().collect();
            places.sort_unstable();
            places.dedup();
            let is_stem =
                |head: Item| matches!(self.patterns[head.pattern.index()], Pattern::Stem(_));
            let name = match (operands.len(), operands.iter().any(|item| item.is_repeated)) {
                _ if group.iter().all(|it| is_stem(it.0)) => "name",
                (1, false) => "unary",
                (2, false) => "binary",
                (3, false) => "ternary",
                _ => "operator",
            };
            self.groups.insert(self.choices.len(), name);
            let heads =
                group.into_iter().map(|(head, own)| Choice { pattern: head.pattern, ..own });
            self.choices.push(heads.collect());
            let pattern = self.add(Pattern::Production((self.choices.len() - 1).into()));
            let items = [vec![Item { pattern, is_repeated: false }], operands].concat();
            let pattern = self.add(Pattern::List(Sequence { items, tail }));
            choices.push(Choice { pattern, places });
        }
        self.choices[production] = choices;
    }
}

/// Whether a reader would take this keyword for more than an operator.
fn is_special(keyword: &str) -> bool {
    is_quoting(keyword) || is_declaration(keyword) || is_among(keyword, "if begin and or lambda")
}
