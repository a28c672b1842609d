//! Names the printed rules: from the analysis's hints, or else from what they hold or where they
//! stand. A rule whose own names are taken is named after its neighbours, and only then numbered.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::contents::{element, inner_words, kind, label, only_stem, shared_keyword};
use super::roles::{Position, Roles, roles};
use crate::grammar::{GENERATED, Hint, Notation, Pattern, Role, is_predefined};
use crate::syntax::{Atom, Symbol};

/// A variable's name says little unless it is longer than `e` or `xs`.
const SHORTEST_VARIABLE: usize = 3;
/// Of a name that is made from others. A longer one would push every rule to the right.
const LONGEST_COMPOUND: usize = 24;

/// What people call a loop when they do not care to name it.
pub const LOOP_NAMES: [&str; 9] =
    ["loop", "lp", "rec", "recur", "go", "iter", "aux", "helper", "self"];

pub fn name(notation: &mut Notation, hints: &[Option<Hint>]) {
    let roles = roles(notation);
    let mut order: Vec<_> = (0..hints.len()).collect();
    // Of the rules that want one name, the most used gets it.
    order.sort_by_key(|&index| {
        let role = hints[index].map(|hint| hint.role);
        (index > 0, role.is_none(), role, Reverse(roles[index].count()))
    });
    let mut namer = Namer { notation, hints, roles, taken: FxHashSet::default() };
    if namer.notation.patterns.contains(&Pattern::Stem(Symbol::new(""))) {
        namer.taken.insert(GENERATED.to_owned());
    }
    order.retain(|&index| !namer.take(index, namer.own_names(index)));
    // A rule is mostly printed after its owner, and before the rules that it extends.
    order.sort_unstable();
    for is_last_chance in [false, false, true] {
        order.retain(|&index| !namer.take(index, namer.compound_names(index, is_last_chance)));
    }
    let mut numbers = FxHashMap::<_, usize>::default();
    for index in order {
        let base = namer.own_names(index).into_iter().next().unwrap_or("expression".to_owned());
        let number = numbers.entry(base.clone()).or_insert(1);
        while !namer.take(index, vec![format!("{base}-{}", *number + 1)]) {
            *number += 1;
        }
    }
}

struct Namer<'n> {
    notation: &'n mut Notation,
    hints: &'n [Option<Hint>],
    roles: Vec<Roles>,
    taken: FxHashSet<String>,
}

impl Namer<'_> {
    /// Gives a production the first of these names that is free, and tells whether one was.
    fn take(&mut self, index: usize, names: Vec<String>) -> bool {
        let mut names = names.iter().map(|name| valid(name));
        let name = names.find(|name| !is_predefined(name) && self.taken.insert(name.clone()));
        name.map(|name| self.notation.productions[index].name = Symbol::new(&name)).is_some()
    }

    fn name_of(&self, index: usize) -> Option<&'static str> {
        Some(self.notation.productions[index].name.as_str()).filter(|name| !name.is_empty())
    }

    /// The hint, if it has one of these roles and says something.
    fn hinted(&self, index: usize, roles: &[Role]) -> Option<String> {
        let Hint { role, name } = self.hints[index]?;
        // The entry builds much, so its name says nothing of a part.
        let is_telling = Some(name.as_str()) != self.name_of(0)
            && !LOOP_NAMES.contains(&name.as_str().trim_end_matches(|c: char| !c.is_alphabetic()))
            && (role != Role::Variable || name.as_str().len() >= SHORTEST_VARIABLE);
        (roles.contains(&role) && is_telling).then(|| name.to_string())
    }

    /// The names that depend on no other rule's, best first.
    fn own_names(&self, index: usize) -> Vec<String> {
        let (notation, roles) = (&*self.notation, &self.roles[index]);
        match self.hints[index] {
            Some(Hint { role: Role::Given | Role::Input | Role::Declaration, name }) => {
                return vec![name.to_string()];
            }
            Some(Hint { role: Role::Defined, name }) => {
                return vec![name.to_string(), format!("{name}-definition")];
            }
            None if index == 0 => return vec!["start".to_owned()],
            _ if self.only_adds_error(index) => return Vec::new(),
            _ => {}
        }
        let kind = kind(notation, index, roles);
        let mut names = vec![
            self.hinted(index, &[Role::Recursive, Role::Result]),
            // Many parameters hold all the atoms, and none has a better claim than the others.
            self.hinted(index, &[Role::Variable]).filter(|_| kind != Some("atom")),
            only_stem(notation, index).filter(|stem| {
                kind == Some("atom") && stem.len() > 1 && !stem.ends_with(char::is_numeric)
            }),
            kind.map(str::to_owned),
        ];
        if kind.is_none() {
            let (vague, telling) = match roles.main() {
                Some(Position::Place("operand" | "argument")) => (None, None),
                Some(Position::Place(word)) => (Some(word.to_owned()), None),
                Some(Position::Operand(_) | Position::Head) | None => (None, None),
                Some(position) => (None, position.name()),
            };
            let is_vector = |pattern: &Pattern| matches!(pattern, Pattern::Vector(_));
            let is_list = element(notation, index).is_some();
            names.extend([
                roles.part().map(str::to_owned),
                self.hinted(index, &[Role::Builder]),
                telling,
                shared_keyword(notation, index).map(|keyword| format!("{keyword}-form")),
                notation.choices(index).all(is_vector).then(|| "vector".to_owned()),
                vague.filter(|_| !is_list),
                (!is_list && notation.choices(index).count() > 2).then(|| "expression".to_owned()),
            ]);
        }
        names.into_iter().flatten().collect()
    }

    /// Whether it is another rule, or else an error.
    fn only_adds_error(&self, index: usize) -> bool {
        let mut choices = self.notation.choices(index);
        matches!(choices.next(), Some(Pattern::Production(_)))
            && choices.clone().next().is_some()
            && choices.all(|pattern| self.notation.keyword(pattern) == Some("error"))
    }

    /// The names that are made from its parts and its neighbours, best first. The poorer ones are
    /// kept for the last chance, since a neighbour may be named in the meantime.
    fn compound_names(&self, index: usize, is_last_chance: bool) -> Vec<String> {
        let (notation, roles) = (&*self.notation, &self.roles[index]);
        let choices = || notation.choices(index);
        let mut labels: Vec<_> = choices().map(|pattern| label(notation, pattern)).collect();
        labels.dedup();
        let either = match &labels[..] {
            [Some(first), Some(second)] if !(first.clone() + second).contains("-or-") => {
                Some(format!("{first}-or-{second}"))
            }
            _ => None,
        };
        let whole = roles.0.get(&Position::Alternative).and_then(|it| self.name_of(it.owner));
        let is_compound = choices().all(|pattern| pattern.sequence().is_some());
        let mut names = vec![
            element(notation, index).and_then(|element| self.name_of(element.index())).map(plural),
            either.clone().filter(|_| self.only_adds_error(index)),
            roles.main().and_then(Position::name).filter(|_| !self.only_adds_error(index)),
            roles.0.keys().find(|key| matches!(key, Position::Value(_))).and_then(|key| key.name()),
            whole.filter(|_| is_compound).map(|whole| format!("{whole}-form")),
            either,
        ];
        if is_last_chance {
            let positions = roles.0.iter().filter_map(|(key, it)| Some((key.name()?, it.owner)));
            let owned = |(word, owner)| Some(format!("{}-{word}", self.name_of(owner)?));
            let shared = shared_keyword(notation, index).map(str::to_owned);
            let base = shared.or_else(|| self.own_names(index).into_iter().next());
            let base = base.as_deref().or(whole).unwrap_or("form");
            let words = inner_words(notation, index).into_iter().filter(|word| word != base);
            let by_content = words.map(|word| Some(format!("{base}-{word}")));
            if choices().count() == 1 {
                names.extend(by_content.clone());
            }
            names.extend(positions.clone().take(2).map(owned));
            names.extend(positions.map(|(word, _)| Some(word)).chain(by_content));
        }
        names.into_iter().flatten().filter(|name| name.len() <= LONGEST_COMPOUND).collect()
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

fn plural(name: &str) -> String {
    match name.chars().next_back() {
        Some('a'..='r' | 't'..='w') => format!("{name}s"),
        _ => format!("{name}-list"),
    }
}
