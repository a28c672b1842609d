//! Gives each binding of one program a name of its own. A grammar has no scopes, so only then does
//! the program's grammar tell exactly what each name means.

use super::words::{is_keyword, is_lambda};
use crate::support::deeper;
use crate::syntax::{Datum, Kind, Span, Symbol};

pub fn with_distinct_names(program: &Datum) -> Datum {
    let mut renamer = Renamer { count: 0 };
    let scope = renamer.declare(std::slice::from_ref(program), &Scope::new());
    renamer.form(program, &scope)
}

type Scope = im::HashMap<Symbol, Symbol>;

struct Renamer {
    count: usize,
}

fn rebuilt(form: &Datum, mut parts: Vec<Datum>) -> Datum {
    match form.kind {
        Kind::Vector(_) => Datum::vector(parts, Span::NONE),
        Kind::Dotted(_) => {
            let tail = parts.split_off(parts.len() - 1).remove(0);
            Datum::dotted(parts, tail, Span::NONE)
        }
        Kind::List(_) => Datum::list(parts, Span::NONE),
        _ => form.clone(),
    }
}

impl Renamer {
    fn bind<'d>(&mut self, names: impl IntoIterator<Item = &'d Datum>, scope: &Scope) -> Scope {
        let mut scope = scope.clone();
        for name in names.into_iter().filter_map(Datum::as_symbol) {
            if !is_keyword(name.as_str()) {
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
            return Datum::symbol(*scope.get(&name).unwrap_or(&name), Span::NONE);
        }
        let parts = form.children();
        let (start, inner) = match (form.keyword(), parts) {
            ("begin", _) => return rebuilt(form, self.each(parts, scope)),
            (word, [_, parameters, ..]) if is_lambda(word) => {
                let inner = self.bind(parameters.children().iter().chain([parameters]), scope);
                (self.each(&parts[..2], &inner), inner)
            }
            ("define", [keyword, header, ..]) if !header.children().is_empty() => {
                let (name, parameters) = header.children().split_at(1);
                let inner = self.bind(parameters, scope);
                let names = [self.each(name, scope), self.each(parameters, &inner)].concat();
                (vec![keyword.clone(), rebuilt(header, names)], inner)
            }
            ("let", [_, name, bindings, ..]) if name.as_symbol().is_some() => {
                let named = self.bind([name], scope);
                let (bindings, inner) = self.bindings("let", bindings, scope, &named);
                ([self.each(&parts[..2], &named), vec![bindings]].concat(), inner)
            }
            (word @ ("let" | "let*" | "letrec" | "letrec*" | "do"), [keyword, bindings, ..]) => {
                let (bindings, inner) = self.bindings(word, bindings, scope, scope);
                (vec![keyword.clone(), bindings], inner)
            }
            _ => (Vec::new(), scope.clone()),
        };
        let body = self.body(&parts[start.len()..], &inner);
        rebuilt(form, [start, body].concat())
    }

    /// The bindings renamed, and `base` with their names added.
    fn bindings(
        &mut self,
        keyword: &str,
        list: &Datum,
        outer: &Scope,
        base: &Scope,
    ) -> (Datum, Scope) {
        let names = list.children().iter().filter_map(|binding| binding.children().first());
        let mut inner = if keyword == "let*" { base.clone() } else { self.bind(names, base) };
        let mut renamed = Vec::new();
        for binding in list.children() {
            let before = if matches!(keyword, "let" | "do") { outer } else { &inner }.clone();
            if keyword == "let*" {
                inner = self.bind(binding.children().first(), &inner);
            }
            let parts = binding.children().iter().enumerate().map(|(index, part)| {
                deeper(|| self.form(part, if index == 1 { &before } else { &inner }))
            });
            renamed.push(rebuilt(binding, parts.collect()));
        }
        (rebuilt(list, renamed), inner)
    }
}
