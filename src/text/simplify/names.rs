//! A name of its own for each rule.

use rustc_hash::FxHashMap;

use crate::grammar::{Hint, Role};
use crate::syntax::Symbol;
use crate::text::{Grammar, Sort};

/// A rule with no hint is a part of the first that uses it. Namesakes are numbered.
pub fn named(mut grammar: Grammar) -> Grammar {
    let predefined = Sort::ALL.map(Sort::name).into_iter().chain(["nothing"]);
    let mut counts: FxHashMap<String, usize> = predefined.map(|name| (name.into(), 1)).collect();
    let mut owners = vec![None; grammar.rules.len()];
    for (index, rule) in grammar.rules.iter_mut().enumerate() {
        let own = rule.hint.map(|hint| spelling(hint.name.as_str()));
        let owner: String = own.clone().or(owners[index].clone()).unwrap_or("text".into());
        let stem = own.unwrap_or_else(|| format!("{owner}-part"));
        let mut name = stem.clone();
        while counts.contains_key(&name) {
            let count = counts.entry(stem.clone()).or_default();
            *count += 1;
            name = format!("{stem}-{count}");
        }
        for used in rule.body.rules() {
            owners[used.index()].get_or_insert_with(|| owner.clone());
        }
        rule.hint = Some(Hint { role: Role::Given, name: Symbol::new(&name) });
        counts.insert(name, 1);
    }
    grammar
}

/// A procedure's name, without what would end a rule's.
fn spelling(name: &str) -> String {
    let name = name.replace("->", "-to-");
    let name = name.replace(|c: char| "<>".contains(c) || c.is_whitespace() || c.is_control(), "-");
    Some(name.trim_matches('-')).filter(|name| !name.is_empty()).unwrap_or("text").into()
}
