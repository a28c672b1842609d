//! Which lists are forms that bind the name wherever they mention it.

use super::values::{CLOSED, DEFINITION, NAME, NULL, SYMBOL, Shape, Value, Values};
use crate::builtins::library;
use crate::claims::syntax::is_keyword;
use crate::scope::is_definer;
use crate::syntax::{Atom, Symbol};

impl Values {
    /// A new pair, which is closed if it completes such a form.
    pub fn cons(&mut self, first: Value, rest: Value) -> Value {
        let pair = self.pair(first, rest);
        let Some(head) = self.word(first).filter(|_| self.is_open(rest)) else { return pair };
        if self.closes(head, rest) == Some(true) {
            return CLOSED;
        }
        if self.defines(head, rest) {
            return DEFINITION;
        }
        // In any other expression the name is only mentioned, so its place does not matter.
        let is_expression =
            is_keyword(head) || is_definer(head) || library::is_built_in(head.as_str());
        if is_expression { self.loose(pair, 1) } else { pair }
    }

    /// Whether a whole output binds the name. It may be a definition, or a list with one in it.
    pub fn is_closed_program(&self, output: Value) -> bool {
        !self.is_open(output) || output == DEFINITION || self.has_definition(output)
    }

    fn word(&self, value: Value) -> Option<Symbol> {
        if let Shape::Atom(Atom::Symbol(word)) = *self.shape(value) { Some(word) } else { None }
    }

    fn as_pair(&self, value: Value) -> Option<(Value, Value)> {
        if let Shape::Pair(first, rest) = *self.shape(value) { Some((first, rest)) } else { None }
    }

    fn closes(&mut self, head: Symbol, operands: Value) -> Option<bool> {
        match head.as_str() {
            "quote" => return Some(true),
            "case-lambda" => {
                let clauses = self.items(operands);
                return Some(clauses.into_iter().all(|(own, _)| self.is_closed_procedure(own)));
            }
            _ => {}
        }
        let (first, rest) = self.as_pair(operands)?;
        let is_symbol = first == SYMBOL || self.word(first).is_some();
        Some(match head.as_str() {
            "lambda" | "λ" => self.is_closed_procedure(operands),
            "let" if first == NAME => {
                let bindings = self.as_pair(rest)?.0;
                self.items(bindings).into_iter().all(|own| self.has_closed_value(own.0))
            }
            "let" if is_symbol => self.is_closed_let("let", self.as_pair(rest)?),
            keyword @ ("let" | "let*" | "letrec" | "letrec*" | "let-values" | "let*-values"
            | "do") => self.is_closed_let(keyword, (first, rest)),
            _ if is_definer(head) && is_symbol => {
                let has_body = self.as_pair(self.as_pair(rest)?.1).is_some();
                head.as_str() != "define" && has_body && self.is_closed_procedure(rest)
            }
            _ if is_definer(head) => {
                let (name, parameters) = self.as_pair(first)?;
                let procedure = self.pair(parameters, rest);
                !self.is_open(name) && self.is_closed_procedure(procedure)
            }
            _ => false,
        })
    }

    /// Whether a list of parameters, followed by a body, binds the name wherever it mentions it.
    fn is_closed_procedure(&self, procedure: Value) -> bool {
        !self.is_open(procedure)
            || self.as_pair(procedure).is_some_and(|(parameters, body)| {
                self.is_among(parameters) || !self.is_open(parameters) && self.has_definition(body)
            })
    }

    fn is_among(&self, parameters: Value) -> bool {
        let spine = self.spine(parameters);
        spine.tail == NAME || spine.items.contains(&(NAME, true))
    }

    fn is_closed_let(&mut self, keyword: &str, (bindings, body): (Value, Value)) -> bool {
        let items = self.items(bindings);
        let binds = |&(binding, is_there): &(Value, bool)| {
            let target = self.as_pair(binding).filter(|_| is_there).map(|parts| parts.0);
            target
                .is_some_and(|own| own == NAME || keyword.ends_with("values") && self.is_among(own))
        };
        let Some(position) = items.iter().position(binds) else {
            // What is taken for the bindings may be the name of a loop, and then they come next.
            let is_next_closed = |(next, _)| next == DEFINITION || !self.is_open(next);
            let is_sure = self.as_pair(bindings).is_some()
                || bindings == NULL
                || self.as_pair(body).is_some_and(is_next_closed);
            return keyword != "do"
                && is_sure
                && !self.is_open(bindings)
                && self.has_definition(body);
        };
        let outside = match keyword {
            "letrec" | "letrec*" => &[],
            "let*" | "let*-values" => &items[..=position],
            _ => &items[..],
        };
        outside.iter().all(|own| self.has_closed_value(own.0))
    }

    /// Whether a binding's initial value is closed. What follows that is the step of a `do`, which
    /// is in the scope of the variables.
    fn has_closed_value(&mut self, binding: Value) -> bool {
        let value = self.parts(binding).and_then(|[_, rest]| self.parts(rest));
        !self.is_open(binding) || value.is_some_and(|[value, _]| !self.is_open(value))
    }

    fn has_definition(&self, forms: Value) -> bool {
        self.spine(forms).items.contains(&(DEFINITION, true))
    }

    fn defines(&self, head: Symbol, operands: Value) -> bool {
        let is_name = |own| own == NAME || self.as_pair(own).is_some_and(|header| header.0 == NAME);
        match head.as_str() {
            "begin" => self.has_definition(operands),
            _ => is_definer(head) && self.as_pair(operands).is_some_and(|own| is_name(own.0)),
        }
    }
}
