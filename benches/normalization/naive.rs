//! Normal-order reduction by substitution, on trees with de Bruijn indices. It is the benchmark's
//! peer and the property test's oracle.

use super::Datum;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Bound(usize),
    /// A free name or a constant. `if`, `cons`, `car` and `cdr` are among them.
    Free(&'static str),
    /// With its number of parameters.
    Lambda(usize, Box<Term>),
    Call(Vec<Term>),
}

use Term::{Bound, Call, Free, Lambda};

/// `None` if the term goes wrong, or if more than `fuel` nodes are built.
pub fn normalize(datum: &Datum, fuel: usize) -> Option<Term> {
    Reducer { fuel }.normal(parse(datum, &mut Vec::new()))
}

fn parse(datum: &Datum, scope: &mut Vec<&'static str>) -> Term {
    let word = |datum: &Datum| datum.as_symbol().map(|name| name.as_str());
    match (datum.children().first().and_then(word), datum.children()) {
        (_, []) => {
            let name = word(datum).unwrap_or_else(|| datum.to_string().leak());
            scope.iter().rev().position(|&bound| bound == name).map_or(Free(name), Bound)
        }
        (Some("lambda"), [_, parameters, body]) => {
            let count = parameters.children().len();
            scope.extend(parameters.children().iter().filter_map(word));
            let body = parse(body, scope);
            scope.truncate(scope.len() - count);
            Lambda(count, Box::new(body))
        }
        (Some("let" | "let*"), [_, bindings, body]) => {
            let mut values = Vec::new();
            for binding in bindings.children().iter().map(Datum::children) {
                values.push(parse(&binding[1], scope));
                scope.extend(word(&binding[0]));
            }
            let body = parse(body, scope);
            scope.truncate(scope.len() - values.len());
            values
                .into_iter()
                .rfold(body, |body, value| Call(vec![Lambda(1, Box::new(body)), value]))
        }
        (_, parts) => Call(parts.iter().map(|part| parse(part, scope)).collect()),
    }
}

struct Reducer {
    fuel: usize,
}

impl Reducer {
    fn normal(&mut self, term: Term) -> Option<Term> {
        Some(match self.head(term)? {
            Lambda(count, body) => Lambda(count, Box::new(self.normal(*body)?)),
            Call(parts) => {
                Call(parts.into_iter().map(|part| self.normal(part)).collect::<Option<_>>()?)
            }
            leaf => leaf,
        })
    }

    /// The weak head normal form.
    fn head(&mut self, mut term: Term) -> Option<Term> {
        let is_pair = |term: &Term| matches!(term, Call(parts) if parts[0] == Free("cons"));
        while let Call(mut parts) = term {
            let operator = self.head(parts.remove(0))?;
            if let Free("if" | "car" | "cdr") = operator {
                let first = self.head(parts.remove(0))?;
                parts.insert(0, first);
            }
            term = match (&operator, &mut parts[..]) {
                (Lambda(count, body), operands) if *count == operands.len() => {
                    self.substitute(body, operands)?
                }
                _ if matches!(operator, Lambda(..)) || is_pair(&operator) => return None,
                (Free("if"), [Free("#f"), ..]) => parts.remove(2),
                (Free("if"), [test, ..])
                    if matches!(test, Free("#t") | Lambda(..)) || is_pair(test) =>
                {
                    parts.remove(1)
                }
                (&Free(name @ ("car" | "cdr")), [Call(pair)]) if pair[0] == Free("cons") => {
                    pair.remove(if name == "car" { 1 } else { 2 })
                }
                _ => {
                    parts.insert(0, operator);
                    return Some(Call(parts));
                }
            };
        }
        Some(term)
    }

    fn substitute(&mut self, body: &Term, operands: &[Term]) -> Option<Term> {
        self.copy(body, 0, &|this, index, depth| match operands.iter().rev().nth(index - depth) {
            Some(operand) => this.copy(operand, 0, &|_, index, _| Some(Bound(index + depth))),
            None => Some(Bound(index - operands.len())),
        })
    }

    /// Replaces each variable that is bound outside the term, given its index and its depth.
    fn copy(
        &mut self,
        term: &Term,
        depth: usize,
        outer: &impl Fn(&mut Self, usize, usize) -> Option<Term>,
    ) -> Option<Term> {
        self.fuel = self.fuel.checked_sub(1)?;
        Some(match term {
            &Bound(index) if index >= depth => outer(self, index, depth)?,
            Lambda(count, body) => Lambda(*count, Box::new(self.copy(body, depth + count, outer)?)),
            Call(parts) => Call(
                parts.iter().map(|part| self.copy(part, depth, outer)).collect::<Option<_>>()?,
            ),
            leaf => leaf.clone(),
        })
    }
}
