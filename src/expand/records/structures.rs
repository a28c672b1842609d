//! The record forms of Racket, Chez and Gambit.

use super::{Check, Description, Field};
use crate::builtins::dialect::Dialect;
use crate::builtins::record_types::{self, Interned};
use crate::diagnostic::{Diagnostic, Result};
use crate::expand::declarations::Definitions;
use crate::expand::emit::integer;
use crate::expand::expander::Expander;
use crate::expand::keywords::{Keyword, Phrase};
use crate::syntax::{Atom, Datum, Symbol};

impl Expander<'_> {
    /// A type with the predicate `name?` and the constructor `make-name`, which it is known by.
    fn usual_type(&mut self, name: &Datum) -> Description {
        let constructor = self.derived("make-{}", &[name], name.span);
        Description {
            handle: constructor.clone(),
            constructors: vec![constructor],
            predicate: Some(self.derived("{}?", &[name], name.span)),
            ..Description::new(name)
        }
    }

    /// A field with the accessor `record-name`, and a modifier if that has a shape.
    fn usual_field(&mut self, record: &Datum, name: &Datum, modifier: Option<&str>) -> Field {
        let accessor = Some(self.derived("{}-{}", &[record, name], name.span));
        let modifier = modifier.map(|shape| self.derived(shape, &[record, name], name.span));
        Field { name: name.clone(), accessor, modifier, initial: None }
    }

    /// `struct` or `define-struct`.
    pub(super) fn racket_structure(
        &mut self,
        phrase: Phrase,
        header: &Datum,
        rest: &[Datum],
    ) -> Result<Description> {
        let (name, parent, fields, mut options) = match (header.as_list(), rest) {
            (None, [parent, fields, options @ ..]) if parent.as_symbol().is_some() => {
                (header, Some(parent), fields, options)
            }
            (None, [fields, options @ ..]) => (header, None, fields, options),
            (Some([name, parent]), [fields, options @ ..]) => (name, Some(parent), fields, options),
            _ => return Err(phrase.malformed()),
        };
        let mut record = self.usual_type(name);
        record.parent = parent.map(|parent| self.parent_type(phrase, parent)).transpose()?;
        if phrase.keyword == Keyword::Struct {
            record.constructors.clear();
        }
        if phrase.keyword == Keyword::Struct || phrase.dialect == Dialect::Racket {
            record.constructors.push(name.clone());
            record.handle = name.clone();
        }
        let (mut all_mutable, mut automatic) = (false, self.rewrite("#f", &[], phrase.span)?);
        while let [option, later @ ..] = options {
            let traits = &mut record.traits;
            let subject = later.first().and_then(|next| self.spelling(next));
            let mut count = 0;
            match (self.spelling(option).unwrap_or_default(), later) {
                ("#:mutable", _) => all_mutable = true,
                ("#:transparent", _) => traits.is_transparent = true,
                ("#:sealed", _) => traits.is_sealed = true,
                ("#:prefab", _) => {
                    (traits.is_transparent, record.uid) = (true, Some(Symbol::new("prefab")));
                }
                // It forbids impersonators, which no program here can make.
                ("#:authentic", _) => {}
                ("#:inspector", [inspector, ..]) => {
                    traits.is_transparent = inspector.as_atom() == Some(&Atom::Boolean(false));
                    count = 1;
                }
                ("#:guard", [guard, ..]) => {
                    (record.check, count) = (Some(Check::Guard(guard.clone())), 1);
                }
                ("#:auto-value", [value, ..]) => (automatic, count) = (value.clone(), 1),
                ("#:constructor-name" | "#:extra-constructor-name", [constructor, ..]) => {
                    if !record.constructors.contains(constructor) {
                        record.constructors.push(constructor.clone());
                    }
                    count = 1;
                }
                // These say how to print it, and absint prints all records in its own way.
                ("#:methods" | "#:property", [_, _, ..])
                    if subject.is_some_and(|it| it.contains(":custom-")) =>
                {
                    count = 2;
                }
                _ => return Err(unsupported(phrase, option)),
            }
            options = &later[count..];
        }
        for field in fields.as_list().ok_or_else(|| phrase.expected(fields, "a list of fields"))? {
            let (own, options) = field.children().split_first().unwrap_or((field, &[]));
            let (mut is_mutable, mut initial) = (all_mutable, None);
            for option in options {
                match self.spelling(option) {
                    Some("#:mutable") => is_mutable = true,
                    Some("#:auto") => initial = Some(automatic.clone()),
                    _ => return Err(phrase.expected(option, "`#:mutable` or `#:auto`")),
                }
            }
            let field = self.usual_field(name, own, is_mutable.then_some("set-{}-{}!"));
            record.fields.push(Field { initial, ..field });
        }
        Ok(record)
    }

    /// `struct-copy`, as a call of the constructor on the new values and the fields that stay.
    pub fn structure_copy(&mut self, phrase: Phrase) -> Result<Datum> {
        let [name, original, changes @ ..] = phrase.operands else {
            return Err(phrase.malformed());
        };
        let declared = self.record_type(name)?.filter(|it| it.operands == it.fields.len());
        let declared =
            declared.ok_or_else(|| phrase.expected(name, "a structure with no automatic field"))?;
        let (span, old) = (phrase.span, self.library_name("record", phrase.span));
        let mut bindings = vec![Datum::list(vec![old.clone(), original.clone()], span)];
        let mut call = vec![name.clone()];
        for &(tag, index) in &declared.fields {
            let parts = [&old, &Datum::symbol(tag, span), &Datum::atom(integer(index), span)];
            call.push(self.rewrite("(%record-ref $0 '$1 $2)", &parts, span)?);
        }
        for change in changes {
            let (field, owner, value) = match change.children() {
                [field, value] => (field, name, value),
                [field, word, owner, value] if self.spelling(word) == Some("#:parent") => {
                    (field, owner, value)
                }
                _ => return Err(phrase.expected(change, "`(field value)`")),
            };
            let place = self.record_type(owner)?.and_then(|owner| {
                let Interned { tag, own, .. } = owner.interned;
                let is_meant =
                    |it: &record_types::Field| self.spelling(field) == Some(it.name.as_str());
                let index = own.inherited() + own.fields.iter().position(is_meant)?;
                declared.fields.iter().position(|&it| it == (tag, index))
            });
            let place = place.ok_or_else(|| phrase.expected(field, "a field of that structure"))?;
            call[1 + place] = self.library_name("value", span);
            bindings.push(Datum::list(vec![call[1 + place].clone(), value.clone()], span));
        }
        let tag = Datum::symbol(declared.interned.tag, span);
        let parts = [&Datum::list(bindings, span), &old, &tag, &Datum::list(call, span)];
        let text = r#"(let $0 (if (%record? $1 '$2) $3 (error "struct-copy: wrong type:" $1)))"#;
        self.rewrite(text, &parts, span)
    }

    /// `(define-record name [parent] (field ...) [((field initial) ...) [(option ...)]])`
    pub(super) fn chez_record(
        &mut self,
        phrase: Phrase,
        name: &Datum,
        rest: &[Datum],
    ) -> Result<Description> {
        let mut record = self.usual_type(name);
        let parent = rest.first().filter(|first| first.as_symbol().is_some());
        record.parent = parent.map(|parent| self.parent_type(phrase, parent)).transpose()?;
        let (taken, computed) = match &rest[usize::from(parent.is_some())..] {
            [taken] => (taken, &[][..]),
            [taken, computed] => (taken, computed.children()),
            [taken, computed, options] => {
                for option in options.children() {
                    match (self.first_word(option), option.children()) {
                        ("constructor", [_, name]) => {
                            (record.constructors, record.handle) =
                                (vec![name.clone()], name.clone());
                        }
                        ("predicate", [_, name]) => record.predicate = Some(name.clone()),
                        _ => return Err(unsupported(phrase, option)),
                    }
                }
                (taken, computed.children())
            }
            _ => return Err(phrase.malformed()),
        };
        let taken = taken.as_list().ok_or_else(|| phrase.expected(taken, "a list of fields"))?;
        self.chez_fields(phrase, &mut record, taken, computed)?;
        if phrase.dialect == Dialect::Chez {
            (record.descriptor, record.handle) = (Some(name.clone()), name.clone());
        }
        Ok(record)
    }

    /// `(define-structure (name field ...) [((field initial) ...)])`
    pub(super) fn chez_structure(
        &mut self,
        phrase: Phrase,
        header: &Datum,
        rest: &[Datum],
    ) -> Result<Description> {
        let (Some([name, taken @ ..]), [] | [_]) = (header.as_list(), rest) else {
            return Err(phrase.malformed());
        };
        let mut record = self.usual_type(name);
        record.traits.is_transparent = true;
        self.chez_fields(phrase, &mut record, taken, rest.first().map_or(&[], Datum::children))?;
        Ok(record)
    }

    fn chez_fields(
        &mut self,
        phrase: Phrase,
        record: &mut Description,
        taken: &[Datum],
        computed: &[Datum],
    ) -> Result<()> {
        let mut fields: Vec<_> = taken.iter().map(|field| (field, None)).collect();
        for (index, binding) in computed.iter().enumerate() {
            let Some([field, value]) = binding.as_list() else {
                return Err(phrase.expected(binding, "`(field initial)`"));
            };
            // An initial value may use the fields before it.
            let uses =
                |earlier: &Datum| value.parts().any(|it| earlier.children().first() == Some(it));
            if computed[..index].iter().any(uses) {
                let message = "an initial value that uses another is not supported".to_string();
                return Err(phrase.fault(value.span, message));
            }
            fields.push((field, Some(value.clone())));
        }
        for (field, initial) in fields {
            let (name, is_mutable) = match field.as_list() {
                None => (field, true),
                Some([class, name]) if self.spelling(class) == Some("mutable") => (name, true),
                Some([class, name]) if self.spelling(class) == Some("immutable") => (name, false),
                _ => return Err(unsupported(phrase, field)),
            };
            let field = self.usual_field(&record.name, name, is_mutable.then_some("set-{}-{}!"));
            record.fields.push(Field { initial, ..field });
        }
        Ok(())
    }

    /// In Chez itself, a structure is a vector that starts with its name.
    pub(super) fn vector_structure(
        &mut self,
        phrase: Phrase,
        header: &Datum,
        rest: &[Datum],
    ) -> Result<Definitions> {
        let (Some([name, taken @ ..]), [] | [_]) = (header.as_list(), rest) else {
            return Err(phrase.malformed());
        };
        let (span, computed) = (phrase.span, rest.first().map_or(&[][..], Datum::children));
        let fields = taken.iter().chain(computed.iter().flat_map(|it| it.children().first()));
        let fields: Vec<_> = fields.cloned().collect();
        let size = Datum::atom(integer(fields.len() + 1), span);
        let [taken, computed, all] =
            [taken, computed, &fields].map(|it| Datum::list(it.to_vec(), span));
        let [make, is] = ["make-{}", "{}?"].map(|shape| self.derived(shape, &[name], span));
        let constructor = "(define ($0 . $1) (let* $2 (vector '$3 . $4)))";
        let predicate =
            "(define ($0 x) (and (vector? x) (= (vector-length x) $1) (eq? (vector-ref x 0) '$2)))";
        let mut forms = vec![
            self.rewrite(constructor, &[&make, &taken, &computed, name, &all], span)?,
            self.rewrite(predicate, &[&is, &size, name], span)?,
        ];
        for (index, field) in (1..).zip(&fields) {
            let index = Datum::atom(integer(index), span);
            for (shape, text) in [
                ("{}-{}", "(define ($0 x) (vector-ref x $1))"),
                ("set-{}-{}!", "(define ($0 x value) (vector-set! x $1 value))"),
            ] {
                let procedure = self.derived(shape, &[name, field], field.span);
                forms.push(self.rewrite(text, &[&procedure, &index], span)?);
            }
        }
        Ok(Definitions { forms, ..Definitions::default() })
    }

    /// `(define-type name option-or-field ...)`. An extender's macro adds `extends: parent`.
    pub(super) fn gambit_type(
        &mut self,
        phrase: Phrase,
        name: &Datum,
        mut parts: &[Datum],
    ) -> Result<Description> {
        if phrase.dialect == Dialect::Racket {
            return Err(
                phrase.fault(phrase.span, format!("Racket's `{}` is not supported", phrase.name))
            );
        }
        let mut record = self.usual_type(name);
        let (mut extender, mut is_read_only) = (None, false);
        record.traits.is_transparent = true;
        while let [part, later @ ..] = parts {
            let mut count = 1;
            match (self.spelling(part).filter(|word| word.ends_with(':')), later) {
                (None, _) => {
                    let field = self.gambit_field(phrase, name, part, is_read_only)?;
                    record.fields.push(field);
                    count = 0;
                }
                (Some("read-only:"), _) => (is_read_only, count) = (true, 0),
                (Some("read-write:"), _) => (is_read_only, count) = (false, 0),
                (Some("opaque:"), _) => (record.traits.is_transparent, count) = (false, 0),
                // The first makes the procedures macros, and the others bear on how Gambit prints.
                (Some("macros:" | "unprintable:" | "printable:"), _) => count = 0,
                (Some("id:"), [uid, ..]) => {
                    record.uid = Some(Symbol::new(&self.plain(uid)?.to_string()))
                }
                (Some("extender:"), [name, ..]) => extender = Some(name),
                (Some("extends:"), [parent, ..]) => {
                    record.parent = Some(self.parent_type(phrase, parent)?);
                }
                (Some("predicate:"), [predicate, ..]) => {
                    record.predicate = predicate.as_symbol().map(|_| predicate.clone());
                }
                (Some("constructor:"), [constructor, ..]) => {
                    let (own, taken) = constructor.children().split_first().unzip();
                    let own = own.unwrap_or(constructor);
                    record.taken = taken.map(<[Datum]>::to_vec);
                    record.handle = match own.as_symbol() {
                        Some(_) => own.clone(),
                        None => self.library_name("make", own.span),
                    };
                    record.constructors = vec![record.handle.clone()];
                }
                _ => return Err(unsupported(phrase, part)),
            }
            parts = &later[count..];
        }
        if let Some(extender) = extender {
            let text = "(define-syntax $0
                          (syntax-rules () ((_ name . parts) (define-type name extends: $1 . parts))))";
            record.more.push(self.rewrite(text, &[extender, &record.handle], phrase.span)?);
        }
        Ok(record)
    }

    /// `name`, or `(name [accessor [modifier]] attribute ...)`
    fn gambit_field(
        &mut self,
        phrase: Phrase,
        record: &Datum,
        field: &Datum,
        mut is_read_only: bool,
    ) -> Result<Field> {
        let (name, rest) = field.children().split_first().unwrap_or((field, &[]));
        let is_name = |part: &&Datum| self.spelling(part).is_some_and(|word| !word.ends_with(':'));
        let (names, mut attributes) = rest.split_at(rest.iter().take_while(is_name).count());
        let mut field = self.usual_field(record, name, Some("{}-{}-set!"));
        if let Some(accessor) = names.first() {
            (field.accessor, field.modifier) = (Some(accessor.clone()), names.get(1).cloned());
        }
        while let [attribute, later @ ..] = attributes {
            attributes = later;
            match (self.spelling(attribute), later) {
                (Some("read-only:"), _) => is_read_only = true,
                (Some("read-write:"), _) => is_read_only = false,
                (Some("unprintable:" | "printable:"), _) => {}
                (Some("init:"), [value, later @ ..]) => {
                    (field.initial, attributes) = (Some(value.clone()), later);
                }
                _ => return Err(unsupported(phrase, attribute)),
            }
        }
        Ok(Field { modifier: field.modifier.filter(|_| !is_read_only), ..field })
    }
}

fn unsupported(phrase: Phrase, option: &Datum) -> Box<Diagnostic> {
    Diagnostic::error(option.span, format!("this option of `{}` is not supported", phrase.name))
}
