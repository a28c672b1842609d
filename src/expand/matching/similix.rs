//! Similix's `casematch` and `caseconstr`: a clause is a conjunction of tests on paths.

use crate::diagnostic::Result;
use crate::expand::emit::{elements, joined};
use crate::expand::expander::Expander;
use crate::expand::keywords::Phrase;
use crate::syntax::{Atom, Datum, Kind};

/// What a pattern asks of the subject, and what it binds.
#[derive(Default)]
struct Clause {
    tests: Vec<Datum>,
    bindings: Vec<Datum>,
}

impl Expander<'_> {
    /// The `cond` that the form stands for.
    pub fn similix_match(&mut self, phrase: Phrase) -> Result<Datum> {
        let [value, clauses @ ..] = phrase.operands else { return Err(phrase.malformed()) };
        let span = phrase.span;
        let subject = self.library_name("subject", span);
        let (mut arms, mut is_total) = (Vec::new(), false);
        for form in clauses {
            let Some([pattern, body @ ..]) = form.as_list() else {
                return Err(phrase.expected(form, "a clause `(pattern body ...)`"));
            };
            let mut clause = Clause::default();
            self.similix_pattern(phrase, pattern, &subject, &mut clause)?;
            is_total = clause.tests.is_empty();
            let parts = [clause.tests, clause.bindings, phrase.body(body)?.to_vec()];
            let parts = parts.map(|items| Datum::list(items, form.span));
            let text = if is_total { "(else (let $1 . $2))" } else { "((and . $0) (let $1 . $2))" };
            arms.push(self.rewrite(text, &parts.each_ref(), form.span)?);
            if is_total {
                break;
            }
        }
        if !is_total {
            let name = Datum::symbol(phrase.name, span);
            let text = "(else (error '$0 \"no clause matches\" $1))";
            arms.push(self.rewrite(text, &[&name, &subject], span)?);
        }
        let parts = [&subject, value, &Datum::list(arms, span)];
        self.rewrite("(let (($0 $1)) (cond . $2))", &parts, span)
    }

    fn similix_pattern(
        &mut self,
        phrase: Phrase,
        pattern: &Datum,
        path: &Datum,
        clause: &mut Clause,
    ) -> Result<()> {
        let span = pattern.span;
        let (text, literal) = match (&pattern.kind, pattern.children()) {
            (Kind::Atom(Atom::Symbol(_)), _) => {
                if !matches!(self.spelling(pattern), Some("_" | "else")) {
                    clause.bindings.push(Datum::list(vec![pattern.clone(), path.clone()], span));
                }
                return Ok(());
            }
            _ if phrase.name.as_str() == "caseconstr" => {
                return self.nested(span, |this| this.constructed(phrase, pattern, path, clause));
            }
            (Kind::Atom(Atom::Null), _) => ("(null? $0)", pattern),
            (Kind::List(_), [head, datum]) if self.spelling(head) == Some("quote") => {
                ("(equal? $0 '$1)", datum)
            }
            (Kind::List(_) | Kind::Dotted(_), _) => {
                return self.nested(span, |this| this.paired(phrase, pattern, path, clause));
            }
            _ => ("(equal? $0 '$1)", pattern),
        };
        clause.tests.push(self.rewrite(text, &[path, literal], span)?);
        Ok(())
    }

    fn paired(
        &mut self,
        phrase: Phrase,
        pattern: &Datum,
        path: &Datum,
        clause: &mut Clause,
    ) -> Result<()> {
        let (span, (items, tail)) = (pattern.span, elements(pattern));
        let rest = joined(&items[1..], tail, span);
        clause.tests.push(self.rewrite("(pair? $0)", &[path], span)?);
        for (part, step) in [(&items[0], "(car $0)"), (&rest, "(cdr $0)")] {
            let path = self.rewrite(step, &[path], part.span)?;
            self.similix_pattern(phrase, part, &path, clause)?;
        }
        Ok(())
    }

    fn constructed(
        &mut self,
        phrase: Phrase,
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
        clause.tests.push(applied(self.derived("{}?", &[name], name.span)));
        for (index, field) in fields.iter().enumerate() {
            let selector = self.derived(&format!("{{}}.{index}"), &[name], field.span);
            self.similix_pattern(phrase, field, &applied(selector), clause)?;
        }
        Ok(())
    }
}
