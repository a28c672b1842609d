//! `define-record-type`, in the forms of R7RS and of R6RS.

use super::{Check, Description, Field};
use crate::diagnostic::Result;
use crate::expand::expander::Expander;
use crate::expand::keywords::Phrase;
use crate::syntax::{Atom, Datum, Symbol};

impl Expander<'_> {
    /// No form is in both notations: R7RS's has a predicate's name, and R6RS's has only lists.
    pub(super) fn report_record(
        &mut self,
        phrase: Phrase,
        header: &Datum,
        clauses: &[Datum],
    ) -> Result<Description> {
        let mut record = match clauses.iter().all(|clause| clause.as_list().is_some()) {
            true => self.r6rs_record(phrase, header, clauses)?,
            false => self.r7rs_record(phrase, header, clauses)?,
        };
        let mut procedures = record.constructors.iter().chain(&record.predicate);
        if procedures.all(|other| *other != record.name) {
            record.descriptor = Some(record.name.clone());
        }
        Ok(record)
    }

    fn r7rs_record(
        &mut self,
        phrase: Phrase,
        header: &Datum,
        clauses: &[Datum],
    ) -> Result<Description> {
        let [constructor, predicate, fields @ ..] = clauses else { return Err(phrase.malformed()) };
        let mut record = Description::new(header);
        match (constructor.as_list(), constructor.as_atom()) {
            (Some([name, taken @ ..]), _) => {
                (record.constructors, record.taken) = (vec![name.clone()], Some(taken.to_vec()));
            }
            (_, Some(Atom::Symbol(_))) => record.constructors.push(constructor.clone()),
            (_, Some(Atom::Boolean(false))) => {}
            _ => return Err(phrase.expected(constructor, "`(constructor field ...)`")),
        }
        record.predicate = match predicate.as_atom() {
            Some(Atom::Symbol(_)) => Some(predicate.clone()),
            Some(Atom::Boolean(false)) => None,
            _ => return Err(phrase.expected(predicate, "the predicate's name")),
        };
        let field = |field: &Datum| match field.as_list().unwrap_or(std::slice::from_ref(field)) {
            [name, rest @ ..] if rest.len() <= 2 => Ok(Field {
                name: name.clone(),
                accessor: rest.first().cloned(),
                modifier: rest.get(1).cloned(),
                initial: None,
            }),
            _ => Err(phrase.expected(field, "a field `(name accessor [modifier])`")),
        };
        record.fields = fields.iter().map(field).collect::<Result<_>>()?;
        Ok(record)
    }

    fn r6rs_record(
        &mut self,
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
        let mut record = Description::new(name);
        (record.constructors, record.predicate) = (vec![constructor], Some(predicate));
        for clause in clauses {
            let (head, operands) = clause.children().split_first().unzip();
            let flag = |value: &Datum| match value.as_atom() {
                Some(&Atom::Boolean(flag)) => Ok(flag),
                _ => Err(phrase.expected(value, "`#t` or `#f`")),
            };
            match (head.and_then(|head| self.spelling(head)), operands.unwrap_or_default()) {
                (Some("fields"), fields) => {
                    for field in fields {
                        record.fields.push(self.r6rs_field(phrase, name, field)?);
                    }
                }
                (Some("parent"), [parent]) => {
                    record.parent = Some(self.parent_type(phrase, parent)?);
                }
                (Some("protocol"), [protocol]) => {
                    record.check = Some(Check::Protocol(protocol.clone()));
                }
                (Some("sealed"), [value]) => record.traits.is_sealed = flag(value)?,
                (Some("opaque"), [value]) => record.traits.is_opaque = flag(value)?,
                (Some("nongenerative"), []) => {
                    record.uid = Some(Symbol::new(&(self.records.count + 1).to_string()));
                }
                (Some("nongenerative"), [uid]) => record.uid = self.spelling(uid).map(Symbol::new),
                (Some("parent-rtd"), _) => {
                    let message = "a record's `parent-rtd` clause is not supported".to_string();
                    return Err(phrase.fault(clause.span, message));
                }
                _ => return Err(phrase.expected(clause, "a clause such as `(fields name ...)`")),
            }
        }
        Ok(record)
    }

    fn r6rs_field(&mut self, phrase: Phrase, record: &Datum, field: &Datum) -> Result<Field> {
        let (is_mutable, name, names) = match (self.first_word(field), field.as_list()) {
            (_, None) => (false, field, &[][..]),
            ("immutable", Some([_, name, names @ ..])) if names.len() <= 1 => (false, name, names),
            ("mutable", Some([_, name, names @ ..])) if names.len() <= 2 => (true, name, names),
            _ => return Err(phrase.expected(field, "a field, or `(mutable field)`")),
        };
        let mut named = |index: usize, shape| match names.get(index) {
            Some(given) => given.clone(),
            None => self.derived(shape, &[record, name], name.span),
        };
        let (accessor, modifier) = (named(0, "{}-{}"), is_mutable.then(|| named(1, "{}-{}-set!")));
        Ok(Field { name: name.clone(), accessor: Some(accessor), modifier, initial: None })
    }
}
