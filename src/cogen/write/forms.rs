//! Builds the forms of an extension, folding nested ones as a person would.

use crate::syntax::{Atom, Datum, Kind, Span, Symbol};

pub fn word(name: &str, span: Span) -> Datum {
    Datum::symbol(Symbol::new(name), span)
}

pub fn call(name: &str, operands: impl IntoIterator<Item = Datum>, span: Span) -> Datum {
    Datum::list([word(name, span)].into_iter().chain(operands).collect(), span)
}

/// An expression for a constant.
pub fn quoted(datum: Datum) -> Datum {
    let span = datum.span;
    match datum.kind {
        Kind::Atom(Atom::Boolean(_) | Atom::Number(_) | Atom::Char(_) | Atom::String(_)) => datum,
        _ => call("quote", [datum], span),
    }
}

pub fn quoted_name(name: Symbol, span: Span) -> Datum {
    quoted(Datum::symbol(name, span))
}

/// The operands of a form with this head.
pub fn operands<'a>(form: &'a Datum, head: &str) -> Option<&'a [Datum]> {
    let (first, rest) = form.as_list()?.split_first()?;
    (first.as_symbol()?.as_str() == head).then_some(rest)
}

/// Merging copies a form's parts, so a long run is merged in pieces of this many, to stay linear.
const LONGEST_MERGED: usize = 64;

fn is_short(parts: &[Datum]) -> bool {
    parts.len() < LONGEST_MERGED
}

/// The operands of a binding form with this head, if it has room for another binding.
fn open_bindings<'a>(form: &'a Datum, head: &str) -> Option<&'a [Datum]> {
    operands(form, head).filter(|parts| parts.first().is_some_and(|all| is_short(all.children())))
}

/// The operands of a form with this head, or else the form alone.
pub fn spliced<'a>(form: &'a Datum, head: &str) -> impl Iterator<Item = Datum> + use<'a> {
    let parts = operands(form, head).filter(|parts| is_short(parts));
    parts.unwrap_or(std::slice::from_ref(form)).iter().cloned()
}

pub fn conditional(test: Datum, yes: Datum, no: Datum, span: Span) -> Datum {
    let clause = |test: &Datum, body: &Datum| {
        Datum::list([test.clone()].into_iter().chain(spliced(body, "begin")).collect(), test.span)
    };
    if no.as_atom() == Some(&Atom::Boolean(false)) {
        return call("and", spliced(&test, "and").chain(spliced(&yes, "and")), span);
    }
    let rest = match (operands(&no, "if"), operands(&no, "cond")) {
        (Some([test, yes, no]), _) => vec![clause(test, yes), clause(&word("else", span), no)],
        (_, Some(clauses)) if is_short(clauses) => clauses.to_vec(),
        _ => return call("if", [test, yes, no], span),
    };
    call("cond", [clause(&test, &yes)].into_iter().chain(rest), span)
}

pub fn sequence(first: Datum, rest: &Datum, span: Span) -> Datum {
    call("begin", spliced(&first, "begin").chain(spliced(rest, "begin")), span)
}

pub fn binding(name: Symbol, value: Datum, body: Datum, span: Span) -> Datum {
    let name = Datum::symbol(name, span);
    if body == name {
        return value;
    }
    // A variable that is bound and at once bound again is bound once.
    let rebound =
        |bindings: &Datum| bindings.children().first().map(|first| first.children().to_vec());
    if let Some([bindings, inner]) = operands(&body, "residual-let")
        && rebound(bindings) == Some(vec![name.clone(), name.clone()])
    {
        let first = Datum::list(vec![name, value], span);
        let all = [first].into_iter().chain(bindings.children()[1..].iter().cloned());
        return call("residual-let", [Datum::list(all.collect(), span), inner.clone()], span);
    }
    let inner =
        open_bindings(&body, "let").or(open_bindings(&body, "let*")).and_then(<[_]>::split_first);
    let Some((bindings, forms)) = inner else {
        let bindings = Datum::list(vec![Datum::list(vec![name, value], span)], span);
        return call("let", [bindings].into_iter().chain(spliced(&body, "begin")), span);
    };
    let mut all = bindings.children().to_vec();
    match all[0].children() {
        [again, bound]
            if *again == name && operands(bound, "bind-code!").is_some_and(|o| o[1] == name) =>
        {
            let bound = call("bind-code!", [bound.children()[1].clone(), value], span);
            all[0] = Datum::list(vec![name, bound], span);
        }
        _ => all.insert(0, Datum::list(vec![name, value], span)),
    }
    let head = if all.len() == 1 { "let" } else { "let*" };
    call(head, [Datum::list(all, span)].into_iter().chain(forms.iter().cloned()), span)
}

pub fn residual_binding(name: Symbol, body: Datum, span: Span) -> Datum {
    let name = Datum::symbol(name, span);
    let first = Datum::list(vec![name.clone(), name], span);
    let (later, body) = match open_bindings(&body, "residual-let") {
        Some([bindings, inner]) => (bindings.children(), inner),
        _ => (&[][..], &body),
    };
    let bindings = Datum::list([first].into_iter().chain(later.iter().cloned()).collect(), span);
    call("residual-let", [bindings, body.clone()], span)
}

/// Binds each name to a new residual variable.
pub fn with_fresh_names(names: &[Datum], body: Datum, span: Span) -> Datum {
    names.iter().filter_map(Datum::as_symbol).rfold(body, |body, name| {
        binding(name, call("generate-var-name!", [quoted_name(name, span)], span), body, span)
    })
}

pub fn definition(name: Symbol, parameters: Vec<Datum>, body: &Datum, span: Span) -> Datum {
    let header =
        Datum::list([Datum::symbol(name, span)].into_iter().chain(parameters).collect(), span);
    call("define", [header].into_iter().chain(spliced(body, "begin")), span)
}
