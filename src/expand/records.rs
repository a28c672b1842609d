//! Record types, in the forms of R7RS, R6RS, Racket, Chez and Gambit, in terms of `%record`.

use std::rc::Rc;

use super::declarations::Definitions;
use super::emit::integer;
use super::expander::Expander;
use super::keywords::{Keyword, Phrase};
use super::scope::Binding;
use crate::diagnostic::Result;
use crate::ir::{Role, Structure};
use crate::syntax::{Datum, Span, Symbol};

/// What a pattern needs to know of a record type.
pub struct RecordType {
    pub tag: Symbol,
    pub fields: usize,
    /// Whether `(name pattern ...)` is a pattern for it, as in Racket.
    pub is_struct: bool,
}

struct Description {
    name: Datum,
    /// With the fields that it takes, if those are not all of them in order.
    constructor: Option<(Datum, Option<Vec<Datum>>)>,
    predicate: Option<Datum>,
    fields: Vec<Field>,
}

struct Field {
    name: Datum,
    accessor: Option<Datum>,
    modifier: Option<Datum>,
}

impl Expander<'_> {
    pub fn define_record(&mut self, phrase: Phrase) -> Result<Definitions> {
        let [name, clauses @ ..] = phrase.operands else { return Err(phrase.malformed()) };
        let description = match phrase.keyword {
            Keyword::DefineRecordType if clauses.iter().all(|c| self.r6rs_clause(c).is_some()) => {
                self.r6rs_record(phrase, name, clauses)?
            }
            Keyword::DefineRecordType => r7rs_record(phrase, name, clauses)?,
            _ => self.structure(phrase, name, clauses)?,
        };
        self.record_definitions(phrase, description)
    }

    pub fn record_type(&mut self, name: Symbol) -> Result<Option<Rc<RecordType>>> {
        Ok(match self.lookup(self.record_key(name))? {
            Some(Binding::Record(index)) => Some(self.records[index].clone()),
            _ => None,
        })
    }

    /// A type's name may be its constructor's too, so the type is bound under another.
    fn record_key(&self, name: Symbol) -> Symbol {
        Symbol::new(&format!("% record {}", self.plain_name(name)))
    }

    fn record_definitions(&mut self, phrase: Phrase, record: Description) -> Result<Definitions> {
        let span = phrase.span;
        let name = name_of(phrase, &record.name)?;
        let fields = record.fields.iter().map(|f| Ok((name_of(phrase, &f.name)?, f.name.span)));
        self.check_distinct(fields.collect::<Result<Vec<_>>>()?.into_iter())?;
        let tag = self.new_tag(name);
        let is_struct = phrase.keyword != Keyword::DefineRecordType;
        self.records.push(Rc::new(RecordType { tag, fields: record.fields.len(), is_struct }));
        self.bind(self.record_key(name), Binding::Record(self.records.len() - 1));

        let roles = roles(&record, Structure { tag, is_record: true });
        let tag = &Datum::symbol(tag, span);
        let mut forms = Vec::new();
        let procedures = record.constructor.iter().map(|(name, _)| name).chain(&record.predicate);
        if !is_struct && procedures.into_iter().all(|other| *other != record.name) {
            forms.push(self.rewrite("(define $0 '$0)", &[&record.name], span)?);
        }
        if let Some((constructor, taken)) = record.constructor {
            let all: Vec<_> = record.fields.iter().map(|field| field.name.clone()).collect();
            let taken = taken.unwrap_or_else(|| all.clone());
            if let Some(stranger) = taken.iter().find(|name| !all.contains(name)) {
                return Err(phrase.expected(stranger, "the name of one of the fields"));
            }
            let unset = self.rewrite("#f", &[], span)?;
            let values =
                all.into_iter().map(|f| if taken.contains(&f) { f } else { unset.clone() });
            let values = Datum::list(values.collect(), span);
            let parts = [&constructor, &Datum::list(taken, span), tag, &values];
            forms.push(self.rewrite("(define ($0 . $1) (%record '$2 . $3))", &parts, span)?);
        }
        if let Some(predicate) = &record.predicate {
            let text = "(define ($0 value) (%record? value '$1))";
            forms.push(self.rewrite(text, &[predicate, tag], span)?);
        }
        for (index, field) in record.fields.iter().enumerate() {
            let index = &Datum::atom(integer(index), span);
            for (name, text) in [
                (&field.accessor, "(define ($0 record) (%record-ref record '$1 $2))"),
                (&field.modifier, "(define ($0 record value) (%record-set! record '$1 $2 value))"),
            ] {
                if let Some(name) = name {
                    forms.push(self.rewrite(text, &[name, tag, index], name.span)?);
                }
            }
        }
        Ok(Definitions { forms, roles })
    }

    /// The type's bare name and a number, which keeps it from the library's tags and the others.
    fn new_tag(&self, name: Symbol) -> Symbol {
        let name = self.plain_name(name).as_str();
        let bare = name.strip_prefix('<').and_then(|name| name.strip_suffix('>')).unwrap_or(name);
        Symbol::new(&format!("{bare} {}", self.records.len() + 1))
    }

    /// A name made of others' spellings, in place of each `{}`.
    pub fn derived(&self, shape: &str, parts: &[&Datum], span: Span) -> Datum {
        let mut spellings = parts.iter().filter_map(|part| self.spelling(part));
        let pieces =
            shape.split("{}").flat_map(|text| [text, spellings.next().unwrap_or_default()]);
        Datum::symbol(Symbol::new(&pieces.collect::<String>()), span)
    }

    fn r6rs_clause(&self, clause: &Datum) -> Option<&'static str> {
        const WORDS: &[&str] =
            &["fields", "parent", "protocol", "sealed", "opaque", "nongenerative", "parent-rtd"];
        self.spelling(clause.as_list()?.first()?).filter(|word| WORDS.contains(word))
    }

    fn r6rs_record(
        &self,
        phrase: Phrase,
        header: &Datum,
        clauses: &[Datum],
    ) -> Result<Description> {
        let span = header.span;
        let (name, constructor, predicate) = match header.as_list() {
            Some([name, constructor, predicate]) => (name, constructor.clone(), predicate.clone()),
            _ => (
                header,
                self.derived("make-{}", &[header], span),
                self.derived("{}?", &[header], span),
            ),
        };
        let mut fields = Vec::new();
        for clause in clauses {
            match self.r6rs_clause(clause) {
                Some("fields") => {
                    for field in &clause.children()[1..] {
                        fields.push(self.r6rs_field(phrase, name, field)?);
                    }
                }
                Some(word @ ("parent" | "parent-rtd" | "protocol")) => {
                    let message = format!("a record's `{word}` clause is not supported");
                    return Err(phrase.fault(clause.span, message));
                }
                _ => {}
            }
        }
        let (constructor, predicate) = (Some((constructor, None)), Some(predicate));
        Ok(Description { name: name.clone(), constructor, predicate, fields })
    }

    fn r6rs_field(&self, phrase: Phrase, record: &Datum, field: &Datum) -> Result<Field> {
        let (is_mutable, name, names) = match field.as_list() {
            None => (false, field, &[][..]),
            Some([kind, name, names @ ..]) => (self.spelling(kind) == Some("mutable"), name, names),
            _ => return Err(phrase.expected(field, "a field, or `(mutable field)`")),
        };
        let named = |index: usize, shape| {
            names
                .get(index)
                .cloned()
                .unwrap_or_else(|| self.derived(shape, &[record, name], name.span))
        };
        let modifier = is_mutable.then(|| named(1, "{}-{}-set!"));
        Ok(Field { name: name.clone(), accessor: Some(named(0, "{}-{}")), modifier })
    }

    fn structure(&self, phrase: Phrase, header: &Datum, rest: &[Datum]) -> Result<Description> {
        let is_racket = phrase.name.as_str() != "define-structure";
        let (name, fields, options) = match (header.as_list(), rest) {
            (Some([name, fields @ ..]), []) if !is_racket => (name, fields, &[][..]),
            (None, _) if !is_racket => (header, rest, &[][..]),
            (None, [fields, options @ ..]) if fields.as_list().is_some() => {
                (header, fields.children(), options)
            }
            (_, [_, ..]) => {
                return Err(phrase.fault(phrase.span, "a supertype is not supported".to_string()));
            }
            _ => return Err(phrase.malformed()),
        };
        let is_mutable = |options: &[Datum]| {
            !is_racket
                || phrase.name.as_str() == "define-record"
                || options.iter().any(|option| self.spelling(option) == Some("#:mutable"))
        };
        let field = |field: &Datum| {
            let own = field.children().first().unwrap_or(field);
            let derived = |shape| self.derived(shape, &[name, own], own.span);
            let is_gambit = !is_racket && header.as_symbol().is_some();
            let modifier = (is_mutable(options) || is_mutable(field.children()))
                .then(|| derived(if is_gambit { "{}-{}-set!" } else { "set-{}-{}!" }));
            Field { name: own.clone(), accessor: Some(derived("{}-{}")), modifier }
        };
        let constructor = match phrase.keyword {
            Keyword::Struct => name.clone(),
            _ => self.derived("make-{}", &[name], name.span),
        };
        Ok(Description {
            name: name.clone(),
            constructor: Some((constructor, None)),
            predicate: Some(self.derived("{}?", &[name], name.span)),
            fields: fields.iter().map(field).collect(),
        })
    }
}

/// A type whose constructor does not take its fields in order gets none, and so stays opaque.
fn roles(record: &Description, structure: Structure) -> Vec<(Datum, Role)> {
    let Some((constructor, taken)) = &record.constructor else { return Vec::new() };
    let names = record.fields.iter().map(|field| &field.name);
    if taken.as_ref().is_some_and(|taken| !names.eq(taken)) {
        return Vec::new();
    }
    let mut roles = vec![(constructor.clone(), Role::Constructor(structure))];
    roles.extend(record.predicate.clone().map(|name| (name, Role::Predicate(structure))));
    for (index, field) in record.fields.iter().enumerate() {
        roles.extend(field.accessor.clone().map(|name| (name, Role::Selector(structure, index))));
        roles.extend(field.modifier.clone().map(|name| (name, Role::Modifier(structure))));
    }
    roles
}

fn r7rs_record(phrase: Phrase, name: &Datum, clauses: &[Datum]) -> Result<Description> {
    let [constructor, predicate, fields @ ..] = clauses else { return Err(phrase.malformed()) };
    let constructor = match constructor.as_list() {
        Some([name, taken @ ..]) => Some((name.clone(), Some(taken.to_vec()))),
        _ => constructor.as_symbol().map(|_| (constructor.clone(), None)),
    };
    if predicate.as_list().is_some() {
        return Err(phrase.expected(predicate, "the predicate's name"));
    }
    let field = |field: &Datum| match field.as_list().unwrap_or(std::slice::from_ref(field)) {
        [name, rest @ ..] if rest.len() <= 2 => Ok(Field {
            name: name.clone(),
            accessor: rest.first().cloned(),
            modifier: rest.get(1).cloned(),
        }),
        _ => Err(phrase.expected(field, "a field `(name accessor [modifier])`")),
    };
    Ok(Description {
        name: name.clone(),
        constructor,
        predicate: predicate.as_symbol().map(|_| predicate.clone()),
        fields: fields.iter().map(field).collect::<Result<_>>()?,
    })
}

fn name_of(phrase: Phrase, datum: &Datum) -> Result<Symbol> {
    datum.as_symbol().ok_or_else(|| phrase.expected(datum, "a name"))
}
