//! Names rules after the source program. An extension's own names come from the specializer, and
//! say nothing.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Extension;
use super::raw::{Form, Raw};
use crate::grammar::{Alternative, Grammar, Hint, Role, Rule, Shape, minimize};
use crate::syntax::{Atom, Symbol};

/// The same language, with each rule of expressions named after the source procedure that builds
/// the most of it. Where several share a procedure, the largest has its name and the others add
/// what they hold. The remaining rules are left to be named by their shape.
pub fn named(grammar: &Grammar, extension: &Extension) -> Grammar {
    let mut grammar = minimize(grammar);
    let raw = Raw::new(&grammar);
    let mut smallest = FxHashMap::<&Shape, usize>::default();
    let mut rules = Vec::new();
    for (index, rule) in grammar.rules.iter().enumerate() {
        let Some(kind) = kind(&raw, rule) else { continue };
        rules.push((index, rule, kind));
        for Alternative { shape, .. } in &rule.alternatives {
            let size = smallest.entry(shape).or_insert(usize::MAX);
            *size = rule.alternatives.len().min(*size);
        }
    }
    rules.sort_by_key(|(_, rule, _)| Reverse(rule.alternatives.len()));
    // Rules of definitions are named after the procedures' stems.
    let definitions = raw.goals.iter().chain(&raw.procedures);
    let mut taken: FxHashSet<_> = definitions.flat_map(|each| each.stems.iter().copied()).collect();
    let mut hints = vec![None; grammar.rules.len()];
    for (index, rule, kind) in rules {
        // What a smaller rule has too is printed there, and any procedure may bind its parameters.
        let all = rule.alternatives.iter();
        let own = all.clone().filter(|each| smallest[&each.shape] == rule.alternatives.len());
        let telling =
            own.clone().filter(|each| !matches!(raw.forms(&each.shape)[..], [Form::Let { .. }]));
        let source = builder(telling, extension).or_else(|| builder(own, extension));
        let name = match source.or_else(|| builder(all, extension)) {
            Some(name) if taken.insert(name) => name,
            Some(name) => Symbol::new(&format!("{name}-{kind}")),
            None => Symbol::new(kind),
        };
        hints[index] = Some(Hint { role: Role::Result, name });
    }
    hints[grammar.start.index()] = Some(Hint { role: Role::Given, name: Symbol::new("program") });
    grammar.rules.iter_mut().zip(hints).for_each(|(rule, hint)| rule.hint = hint);
    grammar
}

/// A word for a choice of expressions, unless they are all constants and variables.
fn kind(raw: &Raw, rule: &Rule) -> Option<&'static str> {
    let shapes = rule.alternatives.iter().map(|alternative| &alternative.shape);
    if rule.alternatives.len() < 2 || shapes.clone().any(|shape| *shape == Shape::Atom(Atom::Null))
    {
        return None;
    }
    let (mut has_variable, mut has_operation, mut has_control) = (false, false, false);
    for form in shapes.flat_map(|shape| raw.forms(shape)) {
        match form {
            Form::Operation { name: Some(name), .. } if name.as_str() == "define" => return None,
            Form::Constant(_) => {}
            Form::Variable(_) => has_variable = true,
            Form::If(_) | Form::Let { .. } | Form::Begin(_) => has_control = true,
            _ => has_operation = true,
        }
    }
    if has_control {
        return Some("body");
    }
    has_operation.then_some(if has_variable { "operand" } else { "operation" })
}

/// The source procedure that builds the most of these lists, or the first of those that do.
fn builder<'a>(
    alternatives: impl Iterator<Item = &'a Alternative>,
    extension: &Extension,
) -> Option<Symbol> {
    let mut votes = IndexMap::<_, usize>::new();
    let lists = alternatives.filter(|each| matches!(each.shape, Shape::Pair(..)));
    for name in lists.flat_map(|list| &list.places).filter_map(|&place| extension.builder(place)) {
        *votes.entry(name).or_default() += 1;
    }
    votes.into_iter().rev().max_by_key(|&(_, count)| count).map(|(name, _)| name)
}
