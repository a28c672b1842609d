//! Names the printed rules: from the analysis's hints, or else from what they hold or where they
//! stand.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::grammar::{
    Hint, Notation, Pattern, PatternId, ProductionId, Role, Sequence, Sort, is_predefined,
};
use crate::syntax::{Atom, Symbol};

/// A variable's name says little unless it is longer than `e` or `xs`.
const SHORTEST_VARIABLE: usize = 3;

pub fn name(notation: &mut Notation, hints: &[Option<Hint>]) {
    let uses = uses(notation);
    let mut order: Vec<_> = (0..hints.len()).collect();
    order.sort_by_key(|&index| (index > 0, hints[index].is_none(), hints[index].map(|h| h.role)));
    // Lists are named after their elements, so they wait for them.
    order.sort_by_key(|&index| {
        index > 0 && hints[index].is_none() && element(notation, index).is_some()
    });
    let mut taken = Taken::default();
    for index in order {
        let hint = hints[index].filter(|hint| {
            hint.role != Role::Variable || hint.name.as_str().len() >= SHORTEST_VARIABLE
        });
        let mut candidates = Vec::new();
        match hint {
            Some(Hint { role: Role::Given, name }) => candidates.push(valid(name.as_str())),
            Some(Hint { role: Role::Defined, name }) => {
                candidates.extend([valid(name.as_str()), valid(&format!("{name}-definition"))]);
            }
            _ if index == 0 && hint.is_none() => candidates.push("start".to_owned()),
            _ => {
                candidates.extend(hint.map(|hint| valid(hint.name.as_str())));
                candidates
                    .extend(by_content(notation, index, uses[index]).map(|name| valid(&name)));
                candidates.extend(uses[index].map(|name| name.to_owned()));
                if candidates.is_empty() {
                    candidates.push("expression".to_owned());
                }
            }
        }
        notation.productions[index].name = taken.first_free(&candidates);
    }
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

fn by_content(notation: &Notation, index: usize, usage: Option<&str>) -> Option<String> {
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
    let shared = keyword(notation, patterns.clone().next()?)
        .filter(|&first| all(&|pattern| keyword(notation, pattern) == Some(first)));
    let name = if all(&is_definition) {
        "definition"
    } else if all(&|pattern| matches!(pattern, Pattern::Atom(Atom::Symbol(_)))) {
        usage.unwrap_or("name")
    } else if all(&is_variable) {
        "variable"
    } else if all(&is_constant) {
        "constant"
    } else if all(&|pattern| is_variable(pattern) || is_constant(pattern)) {
        "atom"
    } else if let Some(keyword) = shared {
        return Some(format!("{keyword}-form"));
    } else if all(&|pattern| matches!(pattern, Pattern::Vector(_))) {
        "vector"
    } else {
        let element = notation[element(notation, index)?].name.as_str();
        return (!element.is_empty()).then(|| plural(element));
    };
    Some(name.to_owned())
}

fn plural(name: &str) -> String {
    match name.chars().next_back() {
        Some('a'..='r' | 't'..='w') => format!("{name}s"),
        _ => format!("{name}-list"),
    }
}

/// What each production is, by the first place where it stands that tells.
fn uses(notation: &Notation) -> Vec<Option<&'static str>> {
    let mut uses = vec![None; notation.productions.len()];
    let mut note = |pattern: PatternId, usage| {
        if let Pattern::Production(production) = notation[pattern] {
            uses[production.index()].get_or_insert(usage);
        }
    };
    let elements =
        |pattern: PatternId| notation[pattern].sequence().into_iter().flat_map(|s| &s.items);
    for pattern in &notation.patterns {
        let Pattern::List(Sequence { items, .. }) = pattern else { continue };
        let operands = items.iter().skip(1).map(|item| item.pattern);
        match (keyword(notation, pattern), items.get(1).map(|item| item.pattern)) {
            (Some("let" | "let*" | "letrec" | "letrec*"), Some(bindings)) => {
                note(bindings, "bindings");
                elements(bindings).for_each(|binding| note(binding.pattern, "binding"));
            }
            (Some("lambda"), Some(parameters)) => {
                note(parameters, "parameters");
                elements(parameters).for_each(|parameter| note(parameter.pattern, "parameter"));
            }
            (Some("define"), Some(heading)) => note(heading, "heading"),
            (Some("if" | "when" | "unless"), Some(test)) => note(test, "test"),
            (Some("quote"), Some(datum)) => note(datum, "datum"),
            (Some("cond"), _) => operands.for_each(|clause| note(clause, "clause")),
            (Some("case"), _) => operands.skip(1).for_each(|clause| note(clause, "clause")),
            _ => {}
        }
    }
    for Sequence { items, tail } in notation.patterns.iter().filter_map(Pattern::sequence) {
        items
            .first()
            .into_iter()
            .filter(|head| !head.is_repeated)
            .for_each(|head| note(head.pattern, "operator"));
        tail.iter().for_each(|&tail| note(tail, "rest"));
    }
    uses
}
