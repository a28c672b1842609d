//! Similix's `casematch` and `caseconstr`: a clause is a conjunction of tests on paths.

use super::{Rewriter, Use};
use crate::diagnostic::Result;
use crate::syntax::{Atom, Datum, Kind, elements, joined};

/// What a pattern asks of the subject, and what it binds.
#[derive(Default)]
struct Clause {
    tests: Vec<Datum>,
    bindings: Vec<Datum>,
}

/// The `cond` that the form stands for.
pub fn as_cond(writer: &mut impl Rewriter, phrase: impl Use) -> Result<Datum> {
    let (name, operands, span) = phrase.parts();
    let [value, clauses @ ..] = operands else { return Err(phrase.malformed()) };
    let subject = writer.temporary_name("subject", span);
    let (mut arms, mut is_total) = (Vec::new(), false);
    for form in clauses {
        let Some([pattern, body @ ..]) = form.as_list() else {
            return Err(phrase.expected(form, "a clause `(pattern body ...)`"));
        };
        let mut clause = Clause::default();
        add_pattern(writer, phrase, pattern, &subject, &mut clause)?;
        is_total = clause.tests.is_empty();
        let parts = [clause.tests, clause.bindings, phrase.body(body)?.to_vec()];
        let parts = parts.map(|items| Datum::list(items, form.span));
        let text = if is_total { "(else (let $1 . $2))" } else { "((and . $0) (let $1 . $2))" };
        arms.push(writer.rewrite(text, &parts.each_ref(), form.span)?);
        if is_total {
            break;
        }
    }
    if !is_total {
        let name = Datum::symbol(name, span);
        let text = "(else (error '$0 \"no clause matches\" $1))";
        arms.push(writer.rewrite(text, &[&name, &subject], span)?);
    }
    let parts = [&subject, value, &Datum::list(arms, span)];
    writer.rewrite("(let (($0 $1)) (cond . $2))", &parts, span)
}

fn add_pattern(
    writer: &mut impl Rewriter,
    phrase: impl Use,
    pattern: &Datum,
    path: &Datum,
    clause: &mut Clause,
) -> Result<()> {
    let span = pattern.span;
    let (text, literal) = match (&pattern.kind, pattern.children()) {
        (Kind::Atom(Atom::Symbol(_)), _) => {
            if !matches!(writer.spelling(pattern), Some("_" | "else")) {
                clause.bindings.push(Datum::list(vec![pattern.clone(), path.clone()], span));
            }
            return Ok(());
        }
        _ if phrase.parts().0.as_str() == "caseconstr" => {
            return writer
                .nested(span, |writer| constructed(writer, phrase, pattern, path, clause));
        }
        (Kind::Atom(Atom::Null), _) => ("(null? $0)", pattern),
        (Kind::List(_), [head, datum]) if writer.spelling(head) == Some("quote") => {
            ("(equal? $0 '$1)", datum)
        }
        (Kind::List(_) | Kind::Dotted(_), _) => {
            return writer.nested(span, |writer| paired(writer, phrase, pattern, path, clause));
        }
        _ => ("(equal? $0 '$1)", pattern),
    };
    clause.tests.push(writer.rewrite(text, &[path, literal], span)?);
    Ok(())
}

fn paired(
    writer: &mut impl Rewriter,
    phrase: impl Use,
    pattern: &Datum,
    path: &Datum,
    clause: &mut Clause,
) -> Result<()> {
    let (span, (items, tail)) = (pattern.span, elements(pattern));
    let rest = joined(&items[1..], tail, span);
    clause.tests.push(writer.rewrite("(pair? $0)", &[path], span)?);
    for (part, step) in [(&items[0], "(car $0)"), (&rest, "(cdr $0)")] {
        let path = writer.rewrite(step, &[path], part.span)?;
        add_pattern(writer, phrase, part, &path, clause)?;
    }
    Ok(())
}

fn constructed(
    writer: &mut impl Rewriter,
    phrase: impl Use,
    pattern: &Datum,
    path: &Datum,
    clause: &mut Clause,
) -> Result<()> {
    let Some([name, fields @ ..]) = pattern
        .as_list()
        .filter(|items| items.first().is_some_and(|name| name.as_symbol().is_some()))
    else {
        return Err(phrase.expected(pattern, "a name, or `(constructor pattern ...)`"));
    };
    let applied = |operator: Datum| Datum::list(vec![operator, path.clone()], pattern.span);
    clause.tests.push(applied(writer.derived("{}?", &[name], name.span)));
    for (index, field) in fields.iter().enumerate() {
        let selector = writer.derived(&format!("{{}}.{index}"), &[name], field.span);
        add_pattern(writer, phrase, field, &applied(selector), clause)?;
    }
    Ok(())
}
