//! The claims as they apply to one program, judged by a walk that follows scopes.

use crate::builtins::library;
use crate::builtins::primitives::Primitive;
use crate::syntax::{Atom, Datum, Kind};

#[derive(Default)]
pub struct Facts {
    pub is_higher_order: bool,
    pub has_other_calls: bool,
    has_do: bool,
    /// For each named procedure, those that it mentions.
    mentions: Vec<Vec<usize>>,
}

/// Names, innermost last, each with its procedure unless it is a variable.
type Scope = Vec<(String, Option<usize>)>;

#[derive(Clone)]
struct Place {
    scope: Scope,
    owner: Option<usize>,
    is_tail: bool,
}

fn is_operator(name: &str) -> bool {
    library::topic(name).is_some() || Primitive::named(name).is_some()
}

fn word(datum: &Datum) -> &str {
    if let Some(Atom::Symbol(name)) = datum.as_atom() { name.as_str() } else { "" }
}

fn items(datum: &Datum) -> &[Datum] {
    if let Kind::Vector(_) = datum.kind { &[] } else { datum.children() }
}

fn head(datum: &Datum) -> &str {
    items(datum).first().map_or("", word)
}

/// What follows each `unquote` in a template.
fn unquoted(template: &Datum) -> Vec<&Datum> {
    let parts = template.children();
    let at = parts.iter().position(|part| word(part) == "unquote").unwrap_or(parts.len());
    parts[..at].iter().flat_map(unquoted).chain(parts.iter().skip(at + 1)).collect()
}

pub fn has_head(datum: &Datum, name: &str) -> bool {
    match head(datum) {
        "quote" => false,
        "quasiquote" => unquoted(datum).iter().any(|part| has_head(part, name)),
        first => first == name || items(datum).iter().any(|part| has_head(part, name)),
    }
}

impl Facts {
    pub fn of(program: &Datum) -> Self {
        let (mut facts, top) =
            (Self::default(), Place { scope: vec![], owner: None, is_tail: true });
        let is_list = items(program).first().is_some_and(|first| head(first) == "define");
        let forms = if is_list { items(program) } else { std::slice::from_ref(program) };
        let top = facts.declare(forms, &top);
        forms.iter().for_each(|form| facts.form(form, &top));
        facts
    }

    pub fn is_recursive(&self) -> bool {
        let returns = |start: usize| {
            let mut reached = self.mentions[start].clone();
            for _ in &self.mentions {
                reached.extend(reached.clone().iter().flat_map(|&next| &self.mentions[next]));
                reached.sort_unstable();
                reached.dedup();
            }
            reached.contains(&start)
        };
        self.has_do || (0..self.mentions.len()).any(returns)
    }

    fn bind(&mut self, name: &Datum, is_procedure: bool, place: &mut Place) {
        self.mentions.push(Vec::new());
        place.scope.push((word(name).into(), is_procedure.then_some(self.mentions.len() - 1)));
    }

    /// `None` if the name is free.
    fn mention(&mut self, name: &str, place: &Place) -> Option<Option<usize>> {
        let (_, procedure) = *place.scope.iter().rfind(|(other, _)| other == name)?;
        place.owner.into_iter().for_each(|owner| self.mentions[owner].extend(procedure));
        Some(procedure)
    }

    fn declare(&mut self, forms: &[Datum], place: &Place) -> Place {
        let mut place = place.clone();
        for form in forms.iter().filter(|form| head(form) == "define") {
            match items(form) {
                [_, name, value] if items(name).is_empty() => {
                    self.bind(name, head(value) == "lambda", &mut place)
                }
                parts => self.bind(&items(&parts[1])[0], true, &mut place),
            }
        }
        place
    }

    fn operands(&mut self, forms: &[Datum], place: &Place) {
        forms.iter().for_each(|form| self.form(form, &Place { is_tail: false, ..place.clone() }));
    }

    fn body(&mut self, forms: &[Datum], place: &Place) {
        let place = self.declare(forms, place);
        if let Some((last, others)) = forms.split_last() {
            self.operands(others, &place);
            self.form(last, &place);
        }
    }

    fn procedure(&mut self, name: &str, parameters: &[Datum], body: &[Datum], place: &Place) {
        let own = self.mention(name, &Place { owner: None, ..place.clone() }).flatten();
        let mut place = Place { owner: own.or(place.owner), is_tail: true, ..place.clone() };
        parameters.iter().for_each(|parameter| self.bind(parameter, false, &mut place));
        self.body(body, &place);
    }

    fn value(&mut self, name: &Datum, value: &Datum, place: &Place) {
        match (head(value), items(value)) {
            ("lambda", [_, parameters, body @ ..]) => {
                self.procedure(word(name), items(parameters), body, place)
            }
            _ => self.operands(std::slice::from_ref(value), place),
        }
    }

    fn call(&mut self, operator: &Datum, place: &Place) {
        let meaning = self.mention(word(operator), place);
        self.is_higher_order |= meaning == Some(None) || !items(operator).is_empty();
        let is_operator = meaning.is_none() && is_operator(word(operator));
        self.has_other_calls |= !place.is_tail && !is_operator;
        if !items(operator).is_empty() {
            self.operands(std::slice::from_ref(operator), place);
        }
    }

    fn clause(&mut self, parts: &[Datum], place: &Place) {
        match parts {
            [arrow, receiver] if word(arrow) == "=>" => self.call(receiver, place),
            _ => self.body(parts, place),
        }
    }

    fn form(&mut self, form: &Datum, place: &Place) {
        let Some((operator, parts)) = items(form).split_first() else {
            let meaning = self.mention(word(form), place);
            self.is_higher_order |= meaning.map_or(is_operator(word(form)), |it| it.is_some());
            return;
        };
        let mut inner = place.clone();
        match (word(operator), parts) {
            ("quote", _) => {}
            ("quasiquote", _) => {
                self.operands(&Vec::from_iter(unquoted(form).into_iter().cloned()), place)
            }
            ("lambda", [parameters, body @ ..]) => {
                self.is_higher_order = true;
                self.procedure("", items(parameters), body, place);
            }
            ("define", [name, value]) if items(name).is_empty() => self.value(name, value, place),
            ("define", [header, body @ ..]) => {
                self.procedure(head(header), &items(header)[1..], body, place)
            }
            ("let", [name, bindings, body @ ..]) if !word(name).is_empty() => {
                items(bindings)
                    .iter()
                    .for_each(|binding| self.operands(&items(binding)[1..], place));
                let names = Vec::from_iter(items(bindings).iter().map(|it| items(it)[0].clone()));
                self.bind(name, true, &mut inner);
                self.call(name, &inner);
                self.procedure(word(name), &names, body, &inner);
            }
            (keyword @ ("let" | "let*" | "letrec" | "do"), [bindings, body @ ..]) => {
                let bindings = items(bindings).iter().map(items);
                bindings
                    .clone()
                    .for_each(|it| self.bind(&it[0], head(&it[1]) == "lambda", &mut inner));
                bindings.for_each(|it| {
                    self.value(&it[0], &it[1], if keyword == "letrec" { &inner } else { place })
                });
                if keyword != "do" {
                    return self.body(body, &inner);
                }
                self.has_do = true;
                self.operands(&body[1..], &inner);
                self.operands(&items(&body[0])[..1], &inner);
                self.body(&items(&body[0])[1..], &inner);
            }
            ("if" | "when", [test, branches @ ..]) => {
                self.operands(std::slice::from_ref(test), place);
                branches.iter().for_each(|branch| self.form(branch, place));
            }
            ("begin" | "and" | "or", _) => self.body(parts, place),
            ("cond", _) => parts.iter().map(items).for_each(|clause| {
                self.operands(&clause[..1], place);
                self.clause(&clause[1..], place);
            }),
            ("case", [_, clauses @ ..]) => {
                self.operands(&parts[..1], place);
                clauses.iter().for_each(|clause| self.clause(&items(clause)[1..], place));
            }
            _ => {
                self.call(operator, place);
                self.operands(parts, place);
            }
        }
    }
}
