//! The symbols of a grammar of residual programs, and the fault of calling any other.

use rustc_hash::FxHashSet;

use crate::grammar::{Grammar, Rejection, Shape, stems_of};
use crate::syntax::{Atom, Datum, Symbol};

/// Says so if what was rejected is a call of a foreign operator. The finished grammar is never
/// printed, so a list of its rules would say little.
pub fn explain(rejection: Rejection, program: &Datum, grammar: &Grammar) -> Rejection {
    let vocabulary = Vocabulary::of(grammar);
    let is_foreign = |name: &Symbol| {
        !vocabulary.fixed.contains(name.as_str()) && !vocabulary.is_generated(*name)
    };
    let operator = rejected_operator(program, &rejection);
    let Some(operator) =
        operator.filter(|head| head.as_symbol().is_some_and(|name| is_foreign(&name)))
    else {
        return rejection;
    };
    Rejection {
        span: operator.span,
        found: format!("`{operator}`"),
        expected: vec!["an operator that the extension can leave here".into()],
        notes: vec![format!("no rule of its grammar names `{operator}`")],
    }
}

/// The head of the call that the rejection points at, or at whose head it points.
fn rejected_operator<'a>(program: &'a Datum, rejection: &Rejection) -> Option<&'a Datum> {
    let holds = |part: &&Datum| {
        part.span.start <= rejection.span.start && rejection.span.end <= part.span.end
    };
    let mut form = program.children().iter().find(holds)?;
    loop {
        let (head, operands) = form.children().split_first()?;
        if [form.span, head.span].contains(&rejection.span) {
            return Some(head);
        }
        form = match head.as_symbol().map_or("", Symbol::as_str) {
            "quote" | "loadt" => None,
            "define" | "lambda" => operands.iter().skip(1).find(holds),
            "let" | "let*" => {
                let (bindings, body) = operands.split_first()?;
                let values = bindings.children().iter().filter_map(|each| each.children().get(1));
                values.chain(body).find(holds)
            }
            _ => form.children().iter().find(holds),
        }?;
    }
}

#[derive(Default)]
pub struct Vocabulary {
    stems: FxHashSet<&'static str>,
    fixed: FxHashSet<&'static str>,
}

impl Vocabulary {
    pub fn of(grammar: &Grammar) -> Self {
        let mut vocabulary = Self::default();
        for alternative in grammar.rules.iter().flat_map(|rule| &rule.alternatives) {
            match alternative.shape {
                Shape::Stem(stem) => vocabulary.stems.insert(stem.as_str()),
                Shape::Atom(Atom::Symbol(name)) => vocabulary.fixed.insert(name.as_str()),
                _ => false,
            };
        }
        vocabulary
    }

    pub fn is_generated(&self, name: Symbol) -> bool {
        !self.fixed.contains(name.as_str())
            && stems_of(name.as_str()).any(|stem| self.stems.contains(stem))
    }
}
