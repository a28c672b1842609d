//! Finds the wrong calls in code whose bindings have distinct names.

use rustc_hash::FxHashMap;

use super::Fault;
use crate::support::deeper;
use crate::syntax::{Datum, Kind, Span, Symbol};

/// Each call of a name that is only ever a procedure, none of whose forms takes so many operands.
pub fn miscalls(code: &Datum) -> Vec<(Symbol, Span, Fault)> {
    let mut found = Applications::default();
    found.form(code);
    let wrong = |&(name, place, given): &(Symbol, Span, usize)| {
        let forms = found.arities.get(&name)?;
        let fits = |own: &Arity| own.required == given || own.required < given && own.has_rest;
        let taken = forms.first().filter(|_| !forms.iter().any(fits))?.required;
        Some((name, place, Fault::Miscalled { given, taken }))
    };
    found.calls.iter().filter_map(wrong).collect()
}

struct Arity {
    required: usize,
    has_rest: bool,
}

/// The arity of a value which is not known to be a procedure.
const ANY: Arity = Arity { required: 0, has_rest: true };

/// The arity of a list of parameters that starts with `skipped` other names.
fn arity(parameters: &Datum, skipped: usize) -> Arity {
    let has_rest = parameters.as_list().is_none();
    let rest = usize::from(matches!(parameters.kind, Kind::Dotted(_)));
    Arity { required: parameters.children().len() - skipped - rest, has_rest }
}

#[derive(Default)]
struct Applications {
    /// The arity of each value that a variable is given.
    arities: FxHashMap<Symbol, Vec<Arity>>,
    calls: Vec<(Symbol, Span, usize)>,
}

impl Applications {
    fn each<'d>(&mut self, forms: impl IntoIterator<Item = &'d Datum>) {
        forms.into_iter().for_each(|form| deeper(|| self.form(form)));
    }

    fn give(&mut self, name: &Datum, arities: impl IntoIterator<Item = Arity>) {
        if let Some(name) = name.as_symbol() {
            self.arities.entry(name).or_default().extend(arities);
        }
    }

    /// A name, and each expression whose value it takes.
    fn binding(&mut self, parts: &[Datum]) {
        let Some((name, values)) = parts.split_first() else { return };
        for value in values {
            match (value.keyword(), value.children()) {
                ("lambda" | "λ", [_, parameters, ..]) => self.give(name, [arity(parameters, 0)]),
                ("case-lambda", [_, clauses @ ..]) => {
                    self.give(name, clauses.iter().map(|own| arity(&own.children()[0], 0)))
                }
                _ => self.give(name, [ANY]),
            }
        }
        self.each(values);
    }

    /// Parameters have values of their own, whatever is assigned to them.
    fn procedure(&mut self, parameters: &Datum, skipped: usize, body: &[Datum]) {
        parameters.children().iter().skip(skipped).for_each(|name| self.give(name, [ANY]));
        self.each(body);
    }

    /// What follows `=>` is called with one operand.
    fn clauses(&mut self, clauses: &[Datum]) {
        for clause in clauses {
            if let [_, arrow, receiver] = clause.children()
                && arrow.as_symbol().is_some_and(|word| word.as_str() == "=>")
            {
                self.calls.extend(receiver.as_symbol().map(|name| (name, receiver.span, 1)));
            }
            self.each(clause.children());
        }
    }

    fn form(&mut self, form: &Datum) {
        let Some((head, operands)) = form.children().split_first() else { return };
        match (form.keyword(), operands) {
            ("lambda" | "λ", [parameters, body @ ..]) => self.procedure(parameters, 0, body),
            ("case-lambda", _) => {
                let parts = operands.iter().filter_map(|own| own.children().split_first());
                parts.for_each(|(parameters, body)| self.procedure(parameters, 0, body));
            }
            ("define", [header, body @ ..]) if let Some(name) = header.children().first() => {
                self.give(name, [arity(header, 1)]);
                self.procedure(header, 1, body);
            }
            ("define" | "set!", _) => self.binding(operands),
            ("let", [name, bindings, body @ ..]) if name.as_symbol().is_some() => {
                self.give(name, [arity(bindings, 0)]);
                for binding in bindings.children() {
                    self.give(&binding.children()[0], [ANY]);
                    self.binding(binding.children());
                }
                self.each(body);
            }
            (
                keyword @ ("let" | "let*" | "letrec" | "letrec*" | "let-values" | "let*-values"
                | "do"),
                [bindings, body @ ..],
            ) => {
                bindings.children().iter().for_each(|own| self.binding(own.children()));
                let (exit, body) = body.split_at(usize::from(keyword == "do"));
                self.each(exit.iter().flat_map(Datum::children).chain(body));
            }
            ("cond", clauses) => self.clauses(clauses),
            ("case", [key, clauses @ ..]) => {
                self.each([key]);
                self.clauses(clauses);
            }
            _ => {
                self.calls.extend(head.as_symbol().map(|name| (name, form.span, operands.len())));
                self.each(form.children());
            }
        }
    }
}
