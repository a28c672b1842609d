//! Names the printed rules: from the analysis's hints, or else from what they hold or where they
//! stand.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::grammar::{
    GENERATED, Hint, Notation, Pattern, PatternId, ProductionId, Role, Sequence, Sort,
    is_predefined,
};
use crate::syntax::{Atom, Symbol};

/// A variable's name says little unless it is longer than `e` or `xs`.
const SHORTEST_VARIABLE: usize = 3;

/// What people call a loop when they do not care to name it.
const LOOP_NAMES: [&str; 9] = ["loop", "lp", "rec", "recur", "go", "iter", "aux", "helper", "self"];

pub fn name(notation: &mut Notation, hints: &[Option<Hint>]) {
    let uses = uses(notation);
    let mut order: Vec<_> = (0..hints.len()).collect();
    order.sort_by_key(|&index| (index > 0, hints[index].is_none(), hints[index].map(|h| h.role)));
    // Lists are named after their elements, so they wait for them.
    order.sort_by_key(|&index| {
        index > 0 && hints[index].is_none() && element(notation, index).is_some()
    });
    let mut taken = Taken::default();
    if notation.patterns.contains(&Pattern::Stem(Symbol::new(""))) {
        taken.names.insert(GENERATED.to_owned());
    }
    for index in order {
        let candidates = candidates(notation, index, hints[index], uses[index]);
        let candidates: Vec<_> = candidates.iter().map(|name| valid(name)).collect();
        notation.productions[index].name = taken.first_free(&candidates);
    }
}

/// What a production might be called, best first. There is at least one.
fn candidates(notation: &Notation, index: usize, hint: Option<Hint>, usage: Usage) -> Vec<String> {
    let hinted = |roles: &[Role]| {
        // The entry builds much, and `<main-2>` would say nothing of it.
        let is_telling = |hint: &Hint| {
            hint.name != notation.productions[0].name
                && !LOOP_NAMES.contains(&hint.name.as_str())
                && (hint.role != Role::Variable || hint.name.as_str().len() >= SHORTEST_VARIABLE)
        };
        hint.filter(|h| roles.contains(&h.role) && is_telling(h)).map(|h| h.name.to_string())
    };
    match hint {
        Some(Hint { role: Role::Given, name }) => return vec![name.to_string()],
        Some(Hint { role: Role::Defined, name }) => {
            return vec![name.to_string(), format!("{name}-definition")];
        }
        None if index == 0 => return vec!["start".to_owned()],
        _ => {}
    }
    let kind = kind(notation, index, usage);
    let mut candidates = vec![
        hinted(&[Role::Recursive, Role::Result]),
        // Many parameters hold all the atoms, and none has a better claim than the others.
        hinted(&[Role::Variable]).filter(|_| kind != Some("atom")),
        kind.map(str::to_owned),
    ];
    // A second rule of one kind is clearer with a number than with a vaguer name.
    if kind.is_none() {
        candidates.extend([
            usage.part.map(str::to_owned),
            hinted(&[Role::Builder]),
            by_form(notation, index),
            // An expression is no `<test>` for being tested in one place among many.
            usage.position.filter(|_| 2 * usage.in_position >= usage.mentions).map(str::to_owned),
        ]);
    }
    let candidates: Vec<_> = candidates.into_iter().flatten().collect();
    if candidates.is_empty() { vec!["expression".to_owned()] } else { candidates }
}

#[derive(Default)]
struct Taken {
    names: FxHashSet<String>,
    /// The last number given to each name.
    numbers: FxHashMap<String, usize>,
}

impl Taken {
    /// The first of the candidates that is free, or else the very first with a number.
    fn first_free(&mut self, candidates: &[String]) -> Symbol {
        let is_free = |name: &String| !self.names.contains(name) && !is_predefined(name);
        let name = candidates.iter().find(|name| is_free(name)).cloned().unwrap_or_else(|| {
            let number = self.numbers.entry(candidates[0].clone()).or_insert(1);
            loop {
                *number += 1;
                let name = format!("{}-{number}", candidates[0]);
                if is_free(&name) {
                    break name;
                }
            }
        });
        let symbol = Symbol::new(&name);
        self.names.insert(name);
        symbol
    }
}

/// The name, without what cannot stand between `<` and `>`.
fn valid(name: &str) -> String {
    let is_plain =
        |c: char| Atom::Symbol(Symbol::new(&format!("<{c}>"))).to_string().starts_with('<');
    let plain =
        |c: char| if c.is_ascii_alphanumeric() || c == '-' || is_plain(c) { c } else { '-' };
    if name.is_empty() { "rule".to_owned() } else { name.chars().map(plain).collect() }
}

fn patterns(notation: &Notation, index: usize) -> impl Iterator<Item = &Pattern> + Clone {
    notation.productions[index].choices.iter().map(|choice| &notation[choice.pattern])
}

fn symbol(notation: &Notation, pattern: PatternId) -> Option<&'static str> {
    match notation[pattern] {
        Pattern::Atom(Atom::Symbol(name)) => Some(name.as_str()),
        _ => None,
    }
}

fn keyword(notation: &Notation, pattern: &Pattern) -> Option<&'static str> {
    let Pattern::List(list) = pattern else { return None };
    symbol(notation, list.items.first().filter(|head| !head.is_repeated)?.pattern)
}

/// The one production whose repetitions make up all of this one's lists.
fn element(notation: &Notation, index: usize) -> Option<ProductionId> {
    let lists = patterns(notation, index).filter(|&pattern| *pattern != Pattern::Atom(Atom::Null));
    let mut elements = lists.flat_map(|pattern| match pattern {
        Pattern::List(list) => list.items.iter().map(|item| Some(item.pattern)).collect(),
        _ => vec![None],
    });
    let first = elements.next()??;
    match notation[first] {
        Pattern::Production(element) if elements.all(|other| other == Some(first)) => Some(element),
        _ => None,
    }
}

/// What all of a production's choices are.
fn kind(notation: &Notation, index: usize, usage: Usage) -> Option<&'static str> {
    let patterns = patterns(notation, index);
    let all = |test: &dyn Fn(&Pattern) -> bool| patterns.clone().all(test);
    let is_variable = |pattern: &Pattern| {
        matches!(
            pattern,
            Pattern::Stem(_) | Pattern::Sort(Sort::Symbol) | Pattern::Atom(Atom::Symbol(_))
        )
    };
    let is_constant = |pattern: &Pattern| match pattern {
        Pattern::Atom(_) | Pattern::Sort(_) | Pattern::Constant => !is_variable(pattern),
        _ => keyword(notation, pattern) == Some("quote"),
    };
    let is_definition = |pattern: &Pattern| match pattern {
        Pattern::Production(other) => self::patterns(notation, other.index())
            .next()
            .is_some_and(|pattern| keyword(notation, pattern) == Some("define")),
        _ => keyword(notation, pattern) == Some("define"),
    };
    let is_operator = |pattern: &Pattern| {
        let is_telling = |c: char| "+*/<=>?".contains(c);
        matches!(pattern, Pattern::Atom(Atom::Symbol(name)) if name.as_str().ends_with(is_telling))
    };
    if all(&is_definition) {
        Some("definition")
    } else if all(&|pattern| matches!(pattern, Pattern::Atom(Atom::Symbol(_)))) {
        let operates = usage.is_head || patterns.clone().any(is_operator);
        Some(if operates { "operator" } else { "name" })
    } else if all(&is_variable) {
        Some("variable")
    } else if all(&is_constant) {
        Some("constant")
    } else {
        all(&|pattern| is_variable(pattern) || is_constant(pattern)).then_some("atom")
    }
}

/// A name from the keyword that all of a production's choices start with, or from their element.
fn by_form(notation: &Notation, index: usize) -> Option<String> {
    let mut keywords = patterns(notation, index).map(|pattern| keyword(notation, pattern));
    if let Some(shared) = keywords.next()?.filter(|&first| keywords.all(|k| k == Some(first))) {
        return Some(format!("{shared}-form"));
    }
    if patterns(notation, index).all(|pattern| matches!(pattern, Pattern::Vector(_))) {
        return Some("vector".to_owned());
    }
    let element = notation[element(notation, index)?].name.as_str();
    (!element.is_empty()).then(|| plural(element))
}

fn plural(name: &str) -> String {
    match name.chars().next_back() {
        Some('a'..='r' | 't'..='w') => format!("{name}s"),
        _ => format!("{name}-list"),
    }
}

/// What the first place where a production stands says of it.
#[derive(Clone, Copy, Default)]
struct Usage {
    /// The part that it plays in a special form, as `binding`.
    part: Option<&'static str>,
    /// A vaguer word, as `rest`.
    position: Option<&'static str>,
    /// How often it stands in that position, and in any list.
    in_position: usize,
    mentions: usize,
    /// Whether it starts a list of other things.
    is_head: bool,
}

fn uses(notation: &Notation) -> Vec<Usage> {
    let mut uses = vec![Usage::default(); notation.productions.len()];
    let mut note = |pattern: PatternId, found: Usage| {
        if let Pattern::Production(production) = notation[pattern] {
            let usage = &mut uses[production.index()];
            usage.part = usage.part.or(found.part);
            usage.position = usage.position.or(found.position);
            usage.in_position +=
                usize::from(found.position.is_some() && found.position == usage.position);
            usage.mentions += found.mentions;
            usage.is_head |= found.is_head;
        }
    };
    let part = |name| Usage { part: Some(name), ..Usage::default() };
    let position = |name| Usage { position: Some(name), ..Usage::default() };
    let elements = |list: PatternId| notation[list].sequence().into_iter().flat_map(|s| &s.items);
    for pattern in &notation.patterns {
        let Some(Sequence { items, tail }) = pattern.sequence() else { continue };
        items.iter().for_each(|item| note(item.pattern, Usage { mentions: 1, ..Usage::default() }));
        tail.iter().for_each(|&tail| note(tail, position("rest")));
        let mut operands = items.iter().skip(1).map(|item| item.pattern);
        match (keyword(notation, pattern), operands.next()) {
            (Some("let" | "let*" | "letrec" | "letrec*"), Some(bindings)) => {
                note(bindings, part("bindings"));
                elements(bindings).for_each(|binding| note(binding.pattern, part("binding")));
                operands.for_each(|body| note(body, position("body")));
            }
            (Some(keyword @ ("lambda" | "define")), Some(heading)) => {
                note(heading, part(if keyword == "lambda" { "parameters" } else { "heading" }));
                operands.for_each(|body| note(body, position("body")));
            }
            (Some("if" | "when" | "unless"), Some(test)) => note(test, position("test")),
            (Some("quote"), Some(datum)) => note(datum, part("datum")),
            (Some("cond"), Some(first)) => {
                operands.chain([first]).for_each(|clause| note(clause, part("clause")));
            }
            (Some("case"), _) => operands.for_each(|clause| note(clause, part("clause"))),
            (None, second) => {
                let head = items.first().filter(|h| !h.is_repeated && Some(h.pattern) != second);
                let is_head = head.is_some();
                items
                    .iter()
                    .take(1)
                    .for_each(|h| note(h.pattern, Usage { is_head, ..Usage::default() }));
                let repeated = items.iter().filter(|item| item.is_repeated && !is_head);
                repeated.for_each(|item| note(item.pattern, position("element")));
            }
            _ => {}
        }
    }
    uses
}
