//! `loadt`, `defprim` and `defconstr`: declarations of primitives and constructors.

use super::{Rewriter, Use};
use crate::diagnostic::Result;
use crate::ir::{Purity, Role, Structure};
use crate::syntax::{Atom, Datum, Number, Span, Symbol, elements};

/// Plain definitions, and the role of each name among them that has one.
#[derive(Default)]
pub struct Declared {
    pub forms: Vec<Datum>,
    pub roles: Vec<(Datum, Role)>,
}

/// The forms of an `.adt` file, unless it has been read or is one of Similix's own.
pub fn load(writer: &mut impl Rewriter, phrase: impl Use) -> Result<Declared> {
    let [file] = phrase.parts().1 else { return Err(phrase.malformed()) };
    let path = file_name(writer, phrase, file)?;
    let is_built_in = matches!(path.rsplit('/').next(), Some("scheme.adt" | "spec.adt"));
    let forms = if is_built_in { Vec::new() } else { writer.load_once(&path, file.span)? };
    Ok(Declared { forms, roles: Vec::new() })
}

/// A literal string, or a `string-append` of such and of Similix's own directory.
pub fn file_name(writer: &impl Rewriter, phrase: impl Use, operand: &Datum) -> Result<String> {
    let parts = match operand.as_list() {
        Some([head, parts @ ..]) if writer.spelling(head) == Some("string-append") => parts,
        _ => std::slice::from_ref(operand),
    };
    let text = |part: &Datum| match (part.as_atom(), writer.spelling(part)) {
        (Some(Atom::String(text)), _) => Ok(text.to_string()),
        (_, Some("**similix-library**")) => Ok(String::new()),
        _ => Err(phrase.expected(part, "a file's name, as a literal string")),
    };
    parts.iter().map(text).collect()
}

pub fn primitive(writer: &mut impl Rewriter, phrase: impl Use) -> Result<Declared> {
    let (keyword, _, span) = phrase.parts();
    let purity = match keyword.as_str() {
        "defprim-dynamic" => Purity::Dynamic,
        "defprim-opaque" => Purity::Opaque,
        "defprim-abort" | "defprim-abort-eoi" => Purity::Aborts,
        _ => Purity::Pure,
    };
    let (name, form) = match phrase.parts().1 {
        [header, body @ ..] if !elements(header).0.is_empty() => {
            let body = Datum::list(phrase.body(body)?.to_vec(), span);
            (&header.children()[0], writer.rewrite("(define $0 . $1)", &[header, &body], span)?)
        }
        [arity, name, host] if name != host => {
            let Some(&Atom::Number(Number::Small(count @ 0..256))) = arity.as_atom() else {
                return Err(phrase.expected(arity, "the number of operands"));
            };
            let operands = (0..count).map(|i| writer.temporary_name(&format!("operand-{i}"), span));
            let parts = [name, &Datum::list(operands.collect(), span), host];
            (name, writer.rewrite("(define ($0 . $1) ($2 . $1))", &parts, span)?)
        }
        [name, host] | [_, name, host] => {
            (name, writer.rewrite("(define $0 $1)", &[name, host], span)?)
        }
        _ => return Err(phrase.malformed()),
    };
    name.as_symbol().ok_or_else(|| phrase.expected(name, "the primitive's name"))?;
    let roles = vec![(name.clone(), Role::Primitive(purity))];
    Ok(Declared { forms: vec![form], roles })
}

pub fn constructors(writer: &mut impl Rewriter, phrase: impl Use) -> Result<Declared> {
    let mut definitions = Declared::default();
    for clause in phrase.parts().1 {
        let is_named = |parts: &&[Datum]| parts.iter().all(|part| part.as_symbol().is_some());
        let Some([name, fields @ ..]) = clause.as_list().filter(is_named) else {
            return Err(phrase.expected(clause, "a clause `(constructor field ...)`"));
        };
        constructor(writer, name, fields, clause.span, &mut definitions)?;
    }
    Ok(definitions)
}

/// A value is the plain list of the constructor's name and its fields.
fn constructor(
    writer: &mut impl Rewriter,
    name: &Datum,
    fields: &[Datum],
    span: Span,
    definitions: &mut Declared,
) -> Result<()> {
    let tag = Symbol::new(writer.spelling(name).unwrap_or_default());
    let structure = Structure { tag, is_record: false };
    let mut define = |name: &Datum, role, form| {
        definitions.roles.push((name.clone(), role));
        definitions.forms.push(form);
    };
    let values = (0..fields.len()).map(|i| writer.temporary_name(&format!("field-{i}"), span));
    let parts = [name, &Datum::list(values.collect(), span)];
    let form = writer.rewrite("(define ($0 . $1) (list '$0 . $1))", &parts, span)?;
    define(name, Role::Constructor(structure), form);

    let predicate = writer.derived("{}?", &[name], span);
    let text = "(define ($0 value) (and (pair? value) (eq? (car value) '$1)))";
    let form = writer.rewrite(text, &[&predicate, name], span)?;
    define(&predicate, Role::Predicate(structure), form);

    for (index, field) in fields.iter().enumerate() {
        let selector = match writer.spelling(field) {
            Some("*") => writer.derived(&format!("{{}}.{index}"), &[name], field.span),
            _ => field.clone(),
        };
        let place = Datum::atom(Atom::Number(Number::Small(index as i64 + 1)), span);
        let message = Datum::atom(Atom::String(format!("expected a `{tag}`:").into()), span);
        let text = "(define ($0 value) (if ($1 value) (list-ref value $2) (error '$0 $3 value)))";
        let form = writer.rewrite(text, &[&selector, &predicate, &place, &message], span)?;
        define(&selector, Role::Selector(structure, index), form);
    }
    Ok(())
}
