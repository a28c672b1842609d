//! Decides which rules are printed and which are written in place, and puts all in reading order.

use rustc_hash::FxHashMap;

use super::declarations::{mark_declarations, put_declarations_last};
use super::draft::{Draft, Form, FormId};
use crate::grammar::{
    Choice, Hint, Item, Notation, Pattern, PatternId, Production, ProductionId, Role, RuleId,
    Sequence,
};
use crate::support::deeper;
use crate::syntax::{Atom, Number, Symbol};

/// A rule of one line and at most this many words and lists is written out wherever it is used.
const SMALL: usize = 8;
/// Before `...`, a larger one is named even if that is its only use.
const LARGEST_REPEATED: usize = 14;
/// Nesting beyond this starts a new rule, which keeps indentation within bounds.
const DEEPEST: usize = 12;

/// The notation, with no names yet, and each production's hint.
pub fn outline(mut draft: Draft) -> (Notation, Vec<Option<Hint>>) {
    mark_declarations(&mut draft);
    let (rules, uses) = draft.census();
    let mut is_repeated = vec![false; draft.rules.len()];
    for &rule in &rules {
        sort_lines(&mut draft, rule);
        for (element, _) in draft[rule].lines.iter().flat_map(|line| draft.elements(line.form)) {
            is_repeated[element.rule.index()] |= element.is_repeated;
        }
    }
    let fates = vec![Fate::Undecided; draft.rules.len()];
    let mut inlining = Inlining { draft: &draft, uses, is_repeated, fates };
    rules.iter().for_each(|&rule| _ = inlining.decide(rule));

    let mut writer = Writer {
        draft: &draft,
        fates: inlining.fates,
        notation: Notation::default(),
        printed: Vec::new(),
        patterns: FxHashMap::default(),
    };
    writer.mention(draft.start);
    while let Some(&rule) = writer.printed.get(writer.notation.productions.len()) {
        writer.production(rule);
    }
    let hints = writer.printed.iter().map(|&rule| draft[rule].hint).collect();
    put_declarations_last(writer.notation, hints)
}

/// Other rules first, then atoms and variables, then lists; within each, in source order.
fn sort_lines(draft: &mut Draft, rule: RuleId) {
    let mut lines = std::mem::take(&mut draft[rule].lines);
    lines.sort_by_key(|line| {
        let rank = match draft[line.form] {
            Form::Rule(_) => 0,
            Form::Leaf(_) => 1,
            _ => 2,
        };
        let value = match draft[line.form] {
            Form::Leaf(Pattern::Atom(Atom::Number(Number::Small(value)))) => Some(value),
            _ => None,
        };
        (rank, line.places.is_empty(), line.places.first().copied(), value)
    });
    draft[rule].lines = lines;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Undecided,
    /// Its parts are being looked at. To meet it now is to find that it is recursive.
    Pending,
    Named,
    Inlined(Size),
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Size {
    words: usize,
    depth: usize,
}

struct Inlining<'d> {
    draft: &'d Draft,
    uses: Vec<usize>,
    is_repeated: Vec<bool>,
    fates: Vec<Fate>,
}

impl Inlining<'_> {
    /// The size of a mention of the rule.
    fn decide(&mut self, rule: RuleId) -> Size {
        const WORD: Size = Size { words: 1, depth: 0 };
        let index = rule.index();
        let needs_name = rule == self.draft.start
            || self.draft[rule].hint.is_some_and(|hint| hint.role <= Role::Defined);
        self.fates[index] = match (self.fates[index], self.draft.only_form(rule)) {
            (Fate::Inlined(size), _) => return size,
            (Fate::Undecided, Some(form)) if !needs_name => {
                self.fates[index] = Fate::Pending;
                let nesting = self.draft.length(form).min(1);
                let mut size = Size { words: nesting, depth: nesting };
                for part in self.draft.mentions(form) {
                    let part = deeper(|| self.decide(part));
                    size.words += part.words;
                    size.depth = size.depth.max(part.depth + nesting);
                }
                // `'x` reads as one word.
                let head = self.draft.mentions(form).next();
                if size.words == 3 && head.is_some_and(|head| self.draft.is_keyword(head, "quote"))
                {
                    size.words = 1;
                }
                size.words = size.words.max(1);
                let largest = match (self.uses[index], self.is_repeated[index]) {
                    (1, false) => usize::MAX,
                    (1, true) => LARGEST_REPEATED,
                    _ => SMALL,
                };
                let fits = size.words <= largest && size.depth <= DEEPEST;
                if fits && self.fates[index] == Fate::Pending {
                    Fate::Inlined(size)
                } else {
                    Fate::Named
                }
            }
            _ => Fate::Named,
        };
        if let Fate::Inlined(size) = self.fates[index] { size } else { WORD }
    }
}

struct Writer<'d> {
    draft: &'d Draft,
    fates: Vec<Fate>,
    notation: Notation,
    /// The rule of each production, in the order of first mention.
    printed: Vec<RuleId>,
    patterns: FxHashMap<RuleId, PatternId>,
}

impl Writer<'_> {
    fn production(&mut self, rule: RuleId) {
        let mut choices: Vec<_> = (self.draft[rule].lines.iter())
            .map(|line| Choice { pattern: self.pattern(line.form), places: line.places.clone() })
            .collect();
        if choices.is_empty() {
            choices
                .push(Choice { pattern: self.notation.add(Pattern::Nothing), places: Vec::new() });
        }
        self.notation.productions.push(Production { name: Symbol::new(""), choices });
    }

    fn mention(&mut self, rule: RuleId) -> PatternId {
        if let Some(&pattern) = self.patterns.get(&rule) {
            return pattern;
        }
        let pattern = match (self.fates[rule.index()], self.draft.only_form(rule)) {
            (Fate::Inlined(_), Some(form)) => deeper(|| self.pattern(form)),
            _ => {
                self.printed.push(rule);
                self.notation.add(Pattern::Production(ProductionId::from(self.printed.len() - 1)))
            }
        };
        self.patterns.insert(rule, pattern);
        pattern
    }

    fn pattern(&mut self, form: FormId) -> PatternId {
        let pattern = match self.draft[form] {
            Form::Leaf(ref leaf) => leaf.clone(),
            Form::Rule(rule) => return self.mention(rule),
            Form::Cons(..) => Pattern::List(self.sequence(form)),
            Form::Vector(items) => Pattern::Vector(self.sequence(items)),
            Form::Record(items) => Pattern::Record(self.sequence(items)),
            Form::Bytes(items) => Pattern::Bytes(self.sequence(items)),
        };
        self.notation.add(pattern)
    }

    fn sequence(&mut self, form: FormId) -> Sequence {
        let (mut items, mut end) = (Vec::new(), form);
        for (element, rest) in self.draft.elements(form) {
            items.push(Item {
                pattern: self.mention(element.rule),
                is_repeated: element.is_repeated,
            });
            end = rest;
        }
        if self.draft[end] == Form::Leaf(Pattern::Atom(Atom::Null)) {
            return Sequence { items, tail: None };
        }
        let tail = deeper(|| self.pattern(end));
        match &self.notation[tail] {
            Pattern::Atom(Atom::Null) => Sequence { items, tail: None },
            Pattern::List(rest) => {
                Sequence { items: [&items[..], &rest.items].concat(), tail: rest.tail }
            }
            _ => Sequence { items, tail: Some(tail) },
        }
    }
}
