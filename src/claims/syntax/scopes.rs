//! Gives each binding of one program a name of its own. A grammar has no scopes, so only then does
//! the program's grammar tell exactly what each name means.

use super::keywords::{PATTERN_CALLS, UNQUOTES, is_keyword, is_lambda};
use crate::support::deeper;
use crate::syntax::{Datum, Symbol};

pub fn with_distinct_names(program: &Datum) -> Datum {
    let mut renamer = Renamer { count: 0 };
    let scope = renamer.declare(std::slice::from_ref(program), &Scope::new());
    renamer.form(program, &scope)
}

type Scope = im::HashMap<Symbol, Symbol>;

struct Renamer {
    count: usize,
}

fn parameter_names(parameters: &Datum) -> Vec<&Datum> {
    parameters.children().iter().chain([parameters]).collect()
}

fn bound_names(binding: &Datum) -> Vec<&Datum> {
    binding.children().first().map_or(Vec::new(), parameter_names)
}

fn pattern_names(pattern: &Datum) -> Vec<&Datum> {
    let (mut names, mut pending) = (Vec::new(), vec![(pattern, false)]);
    while let Some((pattern, mut is_quoted)) = pending.pop() {
        names.extend((!is_quoted).then_some(pattern));
        // `(a . ,b)` is read as `(a unquote b)`, so a word counts wherever it stands.
        let mut parts = pattern.children().iter();
        while let Some(part) = parts.next() {
            match part.as_symbol().map_or("", Symbol::as_str) {
                word if is_quoted && UNQUOTES.contains(&word) => is_quoted = false,
                _ if is_quoted => pending.push((part, true)),
                "quote" => break,
                "quasiquote" => is_quoted = true,
                "not" => {}
                word if PATTERN_CALLS.contains(&word) => _ = parts.next(),
                _ => pending.push((part, false)),
            }
        }
    }
    names
}

impl Renamer {
    fn bind<'d>(&mut self, names: impl IntoIterator<Item = &'d Datum>, scope: &Scope) -> Scope {
        let mut scope = scope.clone();
        for name in names.into_iter().filter_map(Datum::as_symbol) {
            if !is_keyword(name) {
                self.count += 1;
                scope.insert(name, Symbol::new(&format!("\0{}", self.count)));
            }
        }
        scope
    }

    fn declare(&mut self, forms: &[Datum], scope: &Scope) -> Scope {
        forms.iter().fold(scope.clone(), |scope, form| match (form.keyword(), form.children()) {
            ("begin", parts) => deeper(|| self.declare(parts, &scope)),
            ("define", [_, name, ..]) => {
                self.bind([name.children().first().unwrap_or(name)], &scope)
            }
            _ => scope,
        })
    }

    fn each(&mut self, forms: &[Datum], scope: &Scope) -> Vec<Datum> {
        forms.iter().map(|form| deeper(|| self.form(form, scope))).collect()
    }

    fn body(&mut self, forms: &[Datum], scope: &Scope) -> Vec<Datum> {
        let scope = self.declare(forms, scope);
        self.each(forms, &scope)
    }

    fn form(&mut self, form: &Datum, scope: &Scope) -> Datum {
        if let Some(name) = form.as_symbol() {
            return Datum::symbol(*scope.get(&name).unwrap_or(&name), form.span);
        }
        let parts = form.children();
        let (start, inner) = match (form.keyword(), parts) {
            ("begin", _) => return form.with_children(self.each(parts, scope)),
            ("case-lambda", [keyword, clauses @ ..]) => {
                let clauses =
                    clauses.iter().map(|clause| self.clause(clause, scope, parameter_names));
                return form.with_children([keyword.clone()].into_iter().chain(clauses).collect());
            }
            ("match", [_, _, clauses @ ..]) if !scope.contains_key(&Symbol::new("match")) => {
                let mut renamed = self.each(&parts[..2], scope);
                renamed
                    .extend(clauses.iter().map(|clause| self.clause(clause, scope, pattern_names)));
                return form.with_children(renamed);
            }
            (word, [_, parameters, ..]) if is_lambda(Symbol::new(word)) => {
                let inner = self.bind(parameter_names(parameters), scope);
                (self.each(&parts[..2], &inner), inner)
            }
            ("define", [keyword, header, ..]) if !header.children().is_empty() => {
                let (name, parameters) = header.children().split_at(1);
                let inner = self.bind(parameters, scope);
                let names = [self.each(name, scope), self.each(parameters, &inner)].concat();
                (vec![keyword.clone(), header.with_children(names)], inner)
            }
            ("let", [_, name, bindings, ..]) if name.as_symbol().is_some() => {
                let named = self.bind([name], scope);
                let (bindings, inner) = self.bindings("let", bindings, scope, &named);
                ([self.each(&parts[..2], &named), vec![bindings]].concat(), inner)
            }
            (
                word
                @ ("let" | "let*" | "letrec" | "letrec*" | "do" | "let-values" | "let*-values"),
                [keyword, bindings, ..],
            ) => {
                let (bindings, inner) = self.bindings(word, bindings, scope, scope);
                (vec![keyword.clone(), bindings], inner)
            }
            _ => (Vec::new(), scope.clone()),
        };
        let body = self.body(&parts[start.len()..], &inner);
        form.with_children([start, body].concat())
    }

    /// A list of something that binds names, and then a body.
    fn clause(&mut self, clause: &Datum, scope: &Scope, names: fn(&Datum) -> Vec<&Datum>) -> Datum {
        let Some((binder, body)) = clause.children().split_first() else { return clause.clone() };
        let inner = self.bind(names(binder), scope);
        let binder = self.each(std::slice::from_ref(binder), &inner);
        clause.with_children([binder, self.body(body, &inner)].concat())
    }

    /// The bindings renamed, and `base` with their names added.
    fn bindings(
        &mut self,
        keyword: &str,
        list: &Datum,
        outer: &Scope,
        base: &Scope,
    ) -> (Datum, Scope) {
        let is_sequential = keyword.starts_with("let*");
        let names = list.children().iter().flat_map(bound_names);
        let mut inner = if is_sequential { base.clone() } else { self.bind(names, base) };
        let mut renamed = Vec::new();
        for binding in list.children() {
            let before =
                if matches!(keyword, "let" | "let-values" | "do") { outer } else { &inner }.clone();
            if is_sequential {
                inner = self.bind(bound_names(binding), &inner);
            }
            let parts = binding.children().iter().enumerate().map(|(index, part)| {
                deeper(|| self.form(part, if index == 1 { &before } else { &inner }))
            });
            renamed.push(binding.with_children(parts.collect()));
        }
        (list.with_children(renamed), inner)
    }
}
