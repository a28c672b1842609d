//! What no grammar can say of a residual program: that its names are bound, and that each of its
//! procedures is called with as many arguments as it takes.

use super::vocabulary::Vocabulary;
use crate::grammar::{Grammar, Rejection};
use crate::syntax::{Datum, Symbol};

/// Each name, with its number of parameters if it is a procedure's.
type Scope = im::HashMap<Symbol, Option<usize>>;

/// The program is a member of the grammar, which tells generated names from those of operators.
pub fn check_scope(program: &Datum, grammar: &Grammar) -> Result<(), Rejection> {
    let vocabulary = Vocabulary::of(grammar);
    let mut pending = Vec::new();
    body(program.children(), Scope::new(), &mut pending);
    while let Some((form, mut scope)) = pending.pop() {
        let fault = |found: String, expected: String| {
            Err(Rejection { span: form.span, found, expected: vec![expected], notes: Vec::new() })
        };
        if let Some(name) = form
            .as_symbol()
            .filter(|name| !scope.contains_key(name) && vocabulary.is_generated(*name))
        {
            return fault(
                format!("`{name}`, which is not bound here"),
                "a name that is in scope".into(),
            );
        }
        let Some(parts @ [head, operands @ ..]) = form.as_list() else { continue };
        let name = head.as_symbol();
        match (name.map_or("", Symbol::as_str), operands) {
            ("quote" | "loadt", _) => {}
            (keyword @ ("define" | "lambda"), [header, forms @ ..]) => {
                let parameters = header.children().iter().skip(usize::from(keyword == "define"));
                scope.extend(parameters.filter_map(Datum::as_symbol).map(|name| (name, None)));
                body(forms, scope, &mut pending);
            }
            // The post-processor writes a `let` only for one variable.
            ("let" | "let*", [bindings, forms @ ..]) => {
                let mut values = Vec::new();
                for binding in bindings.children() {
                    values.extend(binding.children().get(1).map(|value| (value, scope.clone())));
                    scope.extend(
                        binding
                            .children()
                            .first()
                            .and_then(Datum::as_symbol)
                            .map(|name| (name, None)),
                    );
                }
                body(forms, scope, &mut pending);
                pending.extend(values.into_iter().rev());
            }
            // A clause is no call.
            ("cond", clauses) => {
                let forms = clauses.iter().flat_map(Datum::children);
                pending.extend(forms.rev().map(|form| (form, scope.clone())));
            }
            _ => {
                if let Some(&Some(count)) = name
                    .and_then(|name| scope.get(&name))
                    .filter(|count| count.is_some_and(|count| count != operands.len()))
                {
                    return fault(
                        format!("one with {}", operands.len()),
                        format!(
                            "a call of `{head}` with {count} operand{}",
                            if count == 1 { "" } else { "s" }
                        ),
                    );
                }
                pending.extend(parts.iter().rev().map(|part| (part, scope.clone())));
            }
        }
    }
    Ok(())
}

fn body<'a>(forms: &'a [Datum], mut scope: Scope, pending: &mut Vec<(&'a Datum, Scope)>) {
    for form in forms {
        if let [keyword, header, ..] = form.children()
            && keyword.as_symbol().is_some_and(|keyword| keyword.as_str() == "define")
            && let Some((name, parameters)) = header.children().split_first()
        {
            scope.extend(name.as_symbol().map(|name| (name, Some(parameters.len()))));
        }
    }
    pending.extend(forms.iter().rev().map(|form| (form, scope.clone())));
}
