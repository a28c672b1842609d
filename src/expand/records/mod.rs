//! Record types, in terms of `%record`. Each form that defines one is read as a [`Description`].

mod constructors;
mod reports;
mod structures;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::declarations::Definitions;
use super::emit::integer;
use super::expander::Expander;
use super::keywords::{Keyword, Phrase};
use super::scope::Binding;
use crate::builtins::dialect::Dialect;
use crate::builtins::record_types::{self, Interned, RecordType, Traits};
use crate::diagnostic::Result;
use crate::ir::{GlobalId, Role, Structure, VariableId};
use crate::syntax::{Datum, Span, Symbol};

/// The types defined so far, each under the variable that stands for it. So a type's name is
/// scoped, exported and renamed as any variable is.
#[derive(Default)]
pub struct Records {
    declared: FxHashMap<Variable, Rc<Declared>>,
    count: usize,
    /// How many types have had each name. A tag does not depend on the other types in its program, so
    /// it is the same in a residual program that has lost some.
    namesakes: FxHashMap<Symbol, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable {
    Local(VariableId),
    Global(GlobalId),
}

/// What patterns and subtypes need to know of a type.
pub struct Declared {
    pub interned: Interned,
    /// Whether `(name pattern ...)` is a pattern for it, as in Racket.
    pub is_struct: bool,
    /// For each field that the program declared, inherited ones first: the tag of the type that
    /// declared it, and its index.
    pub fields: Vec<(Symbol, usize)>,
    /// How many operands its constructor takes, unless a protocol decides.
    operands: usize,
    /// The variable that holds its constructor descriptor, unless its tag will do.
    descriptor: Option<Binding>,
    /// Its predicate, where the tag does not decide: a type that a procedure defines is a new one
    /// in each call.
    pub predicate: Option<Binding>,
}

/// A type whose definitions have yet to be scanned, with the names that they will bind.
pub struct Pending {
    declared: Declared,
    handle: Datum,
    descriptor: Option<Datum>,
    predicate: Option<Datum>,
}

struct Description {
    name: Datum,
    /// The name that patterns and subtypes know it by, which the definitions bind.
    handle: Datum,
    /// A name to bind to its descriptor.
    descriptor: Option<Datum>,
    parent: Option<Rc<Declared>>,
    constructors: Vec<Datum>,
    /// The own fields that its constructors take, if not all that have no initial value, in order.
    taken: Option<Vec<Datum>>,
    predicate: Option<Datum>,
    fields: Vec<Field>,
    check: Option<Check>,
    traits: Traits,
    /// Present if each evaluation of the definition gives the same type.
    uid: Option<Symbol>,
    /// Further definitions.
    more: Vec<Datum>,
}

/// A procedure that stands between a constructor's operands and the fields.
enum Check {
    /// R6RS's, from a maker to a constructor.
    Protocol(Datum),
    /// Racket's, from the operands and the type's name to the fields.
    Guard(Datum),
}

struct Field {
    name: Datum,
    accessor: Option<Datum>,
    modifier: Option<Datum>,
    /// Its value, if the constructor does not take one.
    initial: Option<Datum>,
}

impl Description {
    fn new(name: &Datum) -> Self {
        Self {
            name: name.clone(),
            handle: name.clone(),
            descriptor: None,
            parent: None,
            constructors: Vec::new(),
            taken: None,
            predicate: None,
            fields: Vec::new(),
            check: None,
            traits: Traits::default(),
            uid: None,
            more: Vec::new(),
        }
    }
}

impl Expander<'_> {
    pub fn define_record(&mut self, phrase: Phrase) -> Result<Definitions> {
        let [header, rest @ ..] = phrase.operands else { return Err(phrase.malformed()) };
        let mut record = match (phrase.keyword, phrase.name.as_str()) {
            (Keyword::DefineRecordType, _) => self.report_record(phrase, header, rest)?,
            (_, "define-structure") if phrase.dialect == Dialect::Chez => {
                return self.vector_structure(phrase, header, rest);
            }
            (_, "define-structure") if header.as_list().is_some() => {
                self.chez_structure(phrase, header, rest)?
            }
            (_, "define-structure" | "define-type") => self.gambit_type(phrase, header, rest)?,
            (_, "define-record") => self.chez_record(phrase, header, rest)?,
            _ => self.racket_structure(phrase, header, rest)?,
        };
        record.traits.is_transparent |= phrase.dialect.has_transparent_records();
        self.record_definitions(phrase, record)
    }

    /// Files a type under its name, once its definitions have been scanned.
    pub fn declare_record(&mut self, pending: Pending) -> Result<()> {
        let mut binding = |name: Option<&Datum>| match name.and_then(Datum::as_symbol) {
            Some(name) => self.lookup(name),
            None => Ok(None),
        };
        let descriptor = binding(pending.descriptor.as_ref())?;
        let predicate = binding(pending.predicate.as_ref())?;
        if let Some(variable) = binding(Some(&pending.handle))?.and_then(variable) {
            let declared = Declared { descriptor, predicate, ..pending.declared };
            self.records.declared.insert(variable, Rc::new(declared));
        }
        Ok(())
    }

    /// The type that a name stands for. Where a form binds no such name, its constructor's does.
    pub fn record_type(&mut self, name: &Datum) -> Result<Option<Rc<Declared>>> {
        let Some(spelling) = self.spelling(name) else { return Ok(None) };
        if self.records.declared.is_empty() {
            return Ok(None);
        }
        let binding = self.lookup(name_of_symbol(name))?;
        let own = binding.and_then(variable).and_then(|it| self.records.declared.get(&it));
        if own.is_some() {
            return Ok(own.cloned());
        }
        let constructor = self.derived("make-{}", &[name], name.span);
        let binding = self.lookup(name_of_symbol(&constructor))?;
        let made = binding.and_then(variable).and_then(|it| self.records.declared.get(&it));
        Ok(made.filter(|it| it.interned.own.name.as_str() == spelling).cloned())
    }

    fn parent_type(&mut self, phrase: Phrase, name: &Datum) -> Result<Rc<Declared>> {
        let parent = self.record_type(name)?;
        let parent = parent.ok_or_else(|| phrase.expected(name, "the name of a record type"))?;
        if parent.interned.own.traits.is_sealed {
            return Err(phrase.expected(name, "a type that is not sealed"));
        }
        Ok(parent)
    }

    /// A new name for what a binding holds, wherever that was defined.
    pub fn name_for(&mut self, binding: Binding, span: Span) -> Datum {
        let name = self.library_name("type", span);
        self.bind(name_of_symbol(&name), binding);
        name
    }

    fn record_definitions(
        &mut self,
        phrase: Phrase,
        mut record: Description,
    ) -> Result<Definitions> {
        let span = phrase.span;
        let names = record.fields.iter().map(|f| Ok((name_of(phrase, &f.name)?, f.name.span)));
        self.check_distinct(names.collect::<Result<Vec<_>>>()?.into_iter())?;
        let (mut forms, own) = (Vec::new(), record.fields.len());
        // Each record of a type that a procedure defines holds a token of the call that made it.
        let is_new_each_time = self.context.in_lambda && record.uid.is_none();
        record.traits.is_local = is_new_each_time;
        let token = is_new_each_time.then(|| self.library_name("%evaluation", span));
        if let Some(token) = &token {
            forms.push(self.rewrite("(define $0 (%record 'evaluation))", &[token], span)?);
            let (name, initial) = (self.library_name("%evaluation", span), Some(token.clone()));
            record.fields.push(Field { name, accessor: None, modifier: None, initial });
            record.predicate.get_or_insert_with(|| self.library_name("is?", span));
        }
        let interned = self.intern_record(phrase, &record)?;
        let (tag, first) = (&Datum::symbol(interned.tag, span), interned.own.inherited());
        let construction = self.constructors(phrase, &record, interned, &mut forms)?;

        if let Some(predicate) = &record.predicate {
            let place = &Datum::atom(integer(first + own), span);
            forms.push(match &token {
                None => self.rewrite(
                    "(define ($0 value) (%record? value '$1))",
                    &[predicate, tag],
                    span,
                )?,
                Some(token) => {
                    let text = "(define ($0 value)
                                  (and (%record? value '$1) (eq? (%record-ref value '$1 $2) $3)))";
                    self.rewrite(text, &[predicate, tag, place, token], span)?
                }
            });
        }
        for (index, field) in (first..).zip(&record.fields) {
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
        let roles = roles(&record, interned, construction.descriptor.is_none());
        let inherited = record.parent.iter().flat_map(|parent| parent.fields.iter().copied());
        let declared = Declared {
            interned,
            is_struct: phrase.keyword != Keyword::DefineRecordType,
            fields: inherited.chain((first..first + own).map(|at| (interned.tag, at))).collect(),
            operands: construction.operands,
            descriptor: None,
            predicate: None,
        };
        let (handle, predicate) = (record.handle, token.and(record.predicate));
        let pending = Pending { declared, handle, descriptor: construction.descriptor, predicate };
        forms.extend(record.more);
        Ok(Definitions { forms, roles, record: Some(pending) })
    }

    fn intern_record(&mut self, phrase: Phrase, record: &Description) -> Result<Interned> {
        self.records.count += 1;
        let name = self.plain_name(name_of(phrase, &record.name)?);
        let namesakes = *self.records.namesakes.entry(name).and_modify(|it| *it += 1).or_insert(1);
        let field = |field: &Field| {
            let name = self.plain_name(name_of_symbol(&field.name));
            record_types::Field { name, is_mutable: field.modifier.is_some() }
        };
        let described = RecordType {
            name,
            uid: record.uid.unwrap_or_else(|| Symbol::new(&format!("#{namesakes}"))),
            parent: record.parent.as_ref().map(|parent| parent.interned),
            fields: record.fields.iter().map(field).collect(),
            traits: record.traits,
        };
        self.charge(described.inherited(), phrase.span)?;
        Ok(described.intern())
    }

    /// A name made of others' spellings, in place of each `{}`. It has the first one's marks.
    pub fn derived(&mut self, shape: &str, parts: &[&Datum], span: Span) -> Datum {
        let mut spellings = parts.iter().filter_map(|part| self.spelling(part));
        let pieces =
            shape.split("{}").flat_map(|text| [text, spellings.next().unwrap_or_default()]);
        let name = Symbol::new(&pieces.collect::<String>());
        let model = parts.iter().find_map(|part| part.as_symbol());
        Datum::symbol(model.map_or(name, |model| self.in_context_of(model, name)), span)
    }
}

/// The partial evaluator may take a record apart only if its constructor takes just its fields.
fn roles(record: &Description, interned: Interned, is_plain: bool) -> Vec<(Datum, Role)> {
    let structure = Structure { tag: interned.tag, is_record: true };
    let mut roles = Vec::new();
    if is_plain && record.parent.is_none() {
        roles.extend(
            record.constructors.iter().map(|it| (it.clone(), Role::Constructor(structure))),
        );
    }
    roles.extend(record.predicate.clone().map(|name| (name, Role::Predicate(structure))));
    for (index, field) in (interned.own.inherited()..).zip(&record.fields) {
        roles.extend(field.accessor.clone().map(|name| (name, Role::Selector(structure, index))));
        roles.extend(field.modifier.clone().map(|name| (name, Role::Modifier(structure, index))));
    }
    roles
}

fn variable(binding: Binding) -> Option<Variable> {
    match binding {
        Binding::Local(variable) => Some(Variable::Local(variable)),
        Binding::Global(global) => Some(Variable::Global(global)),
        _ => None,
    }
}

fn name_of(phrase: Phrase, datum: &Datum) -> Result<Symbol> {
    datum.as_symbol().ok_or_else(|| phrase.expected(datum, "a name"))
}

/// For a datum that is known to be a symbol.
fn name_of_symbol(datum: &Datum) -> Symbol {
    datum.as_symbol().unwrap_or_else(|| Symbol::new(""))
}
