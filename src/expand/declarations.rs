//! Similix's declarations of primitives and constructors, and the roles that declared names have.

use super::definitions::Item;
use super::emit::{elements, integer};
use super::expander::Expander;
use super::keywords::{Keyword, Phrase};
use super::records::Pending;
use super::scope::Binding;
use crate::diagnostic::Result;
use crate::ir::{Declaration, Purity, Role, Structure};
use crate::syntax::{Atom, Datum, Number, Span, Symbol};

/// Plain definitions, and the role of each name among them that has one.
#[derive(Default)]
pub struct Definitions {
    pub forms: Vec<Datum>,
    pub roles: Vec<(Datum, Role)>,
    pub record: Option<Pending>,
}

impl Expander<'_> {
    /// Scans a form that declares operators. The outermost one is kept, to be copied.
    pub fn declare(&mut self, phrase: Phrase, form: &Datum, items: &mut Vec<Item>) -> Result<()> {
        let Definitions { forms, roles, record } = match phrase.keyword {
            Keyword::Defprim => self.define_primitive(phrase)?,
            Keyword::Defconstr => self.define_constructors(phrase)?,
            Keyword::Loadt => Definitions { forms: self.load_once(phrase)?, ..Default::default() },
            _ => self.define_record(phrase)?,
        };
        let is_outermost = self.at_top_level() && !self.is_declaring;
        let first = self.definitions.len();
        if is_outermost && !forms.is_empty() {
            let form = self.plain(form)?;
            self.program.declarations.push(Declaration { form, portable: Vec::new() });
        }
        if self.at_top_level() {
            let portable = match phrase.keyword {
                Keyword::Defprim | Keyword::Defconstr => &forms[..],
                Keyword::Loadt => &[],
                _ => std::slice::from_ref(form),
            };
            let portable = self.plain(&Datum::list(portable.to_vec(), Span::NONE))?;
            if let Some(declaration) = self.program.declarations.last_mut() {
                declaration.portable.extend_from_slice(portable.children());
            }
        }
        self.is_declaring |= is_outermost;
        let scanned = self.nested(phrase.span, |this| this.scan_all(&forms, items));
        self.is_declaring &= !is_outermost;
        if self.at_top_level() {
            self.assign_roles(first, roles);
        }
        scanned?;
        record.map_or(Ok(()), |record| self.declare_record(record))
    }

    /// Whatever else the definitions from `first` on define is a primitive that may do anything.
    fn assign_roles(&mut self, first: usize, roles: Vec<(Datum, Role)>) {
        for (name, role) in roles {
            if let Some(Binding::Global(global)) = name.as_symbol().and_then(|n| self.bound_here(n))
            {
                self.program.globals[global.index()].role = Some(role);
            }
        }
        let defined = self.definitions[first..].iter().filter(|form| !form.in_library);
        for global in defined.filter_map(|form| form.global) {
            let role = &mut self.program.globals[global.index()].role;
            role.get_or_insert(Role::Primitive(Purity::Opaque));
        }
    }

    /// The forms of an `.adt` file, unless it has been read or is one of Similix's own.
    fn load_once(&mut self, phrase: Phrase) -> Result<Vec<Datum>> {
        let [file] = phrase.operands else { return Err(phrase.malformed()) };
        let path = self.file_name(phrase, file)?;
        let is_built_in = matches!(path.rsplit('/').next(), Some("scheme.adt" | "spec.adt"));
        if is_built_in || !self.required.insert(path.clone()) {
            return Ok(Vec::new());
        }
        self.host.load(&path, file.span)
    }

    /// A literal string, or a `string-append` of such and of Similix's own directory.
    pub fn file_name(&self, phrase: Phrase, operand: &Datum) -> Result<String> {
        let parts = match operand.as_list() {
            Some([head, parts @ ..]) if self.spelling(head) == Some("string-append") => parts,
            _ => std::slice::from_ref(operand),
        };
        let text = |part: &Datum| match (part.as_atom(), self.spelling(part)) {
            (Some(Atom::String(text)), _) => Ok(text.to_string()),
            (_, Some("**similix-library**")) => Ok(String::new()),
            _ => Err(phrase.expected(part, "a file's name, as a literal string")),
        };
        parts.iter().map(text).collect()
    }

    fn define_primitive(&mut self, phrase: Phrase) -> Result<Definitions> {
        let span = phrase.span;
        let purity = match phrase.name.as_str() {
            "defprim-dynamic" => Purity::Dynamic,
            "defprim-opaque" => Purity::Opaque,
            "defprim-abort" | "defprim-abort-eoi" => Purity::Aborts,
            _ => Purity::Pure,
        };
        let (name, form) = match phrase.operands {
            [header, body @ ..] if !elements(header).0.is_empty() => {
                let body = Datum::list(phrase.body(body)?.to_vec(), span);
                (&header.children()[0], self.rewrite("(define $0 . $1)", &[header, &body], span)?)
            }
            [arity, name, host] if name != host => {
                let Some(&Atom::Number(Number::Small(count @ 0..256))) = arity.as_atom() else {
                    return Err(phrase.expected(arity, "the number of operands"));
                };
                let operands = (0..count).map(|i| self.library_name(&format!("operand-{i}"), span));
                let parts = [name, &Datum::list(operands.collect(), span), host];
                (name, self.rewrite("(define ($0 . $1) ($2 . $1))", &parts, span)?)
            }
            [name, host] | [_, name, host] => {
                (name, self.rewrite("(define $0 $1)", &[name, host], span)?)
            }
            _ => return Err(phrase.malformed()),
        };
        name.as_symbol().ok_or_else(|| phrase.expected(name, "the primitive's name"))?;
        let roles = vec![(name.clone(), Role::Primitive(purity))];
        Ok(Definitions { forms: vec![form], roles, record: None })
    }

    fn define_constructors(&mut self, phrase: Phrase) -> Result<Definitions> {
        let mut definitions = Definitions::default();
        for clause in phrase.operands {
            let is_named = |parts: &&[Datum]| parts.iter().all(|part| part.as_symbol().is_some());
            let Some([name, fields @ ..]) = clause.as_list().filter(is_named) else {
                return Err(phrase.expected(clause, "a clause `(constructor field ...)`"));
            };
            self.define_constructor(name, fields, clause.span, &mut definitions)?;
        }
        Ok(definitions)
    }

    /// A value is the plain list of the constructor's name and its fields.
    fn define_constructor(
        &mut self,
        name: &Datum,
        fields: &[Datum],
        span: Span,
        definitions: &mut Definitions,
    ) -> Result<()> {
        let tag = Symbol::new(self.spelling(name).unwrap_or_default());
        let structure = Structure { tag, is_record: false };
        let mut define = |name: &Datum, role, form| {
            definitions.roles.push((name.clone(), role));
            definitions.forms.push(form);
        };
        let values = (0..fields.len()).map(|i| self.library_name(&format!("field-{i}"), span));
        let parts = [name, &Datum::list(values.collect(), span)];
        let form = self.rewrite("(define ($0 . $1) (list '$0 . $1))", &parts, span)?;
        define(name, Role::Constructor(structure), form);

        let predicate = self.derived("{}?", &[name], span);
        let text = "(define ($0 value) (and (pair? value) (eq? (car value) '$1)))";
        let form = self.rewrite(text, &[&predicate, name], span)?;
        define(&predicate, Role::Predicate(structure), form);

        for (index, field) in fields.iter().enumerate() {
            let selector = match self.spelling(field) {
                Some("*") => self.derived(&format!("{{}}.{index}"), &[name], field.span),
                _ => field.clone(),
            };
            let place = Datum::atom(integer(index + 1), span);
            let message = Datum::atom(Atom::String(format!("expected a `{tag}`:").into()), span);
            let text =
                "(define ($0 value) (if ($1 value) (list-ref value $2) (error '$0 $3 value)))";
            let form = self.rewrite(text, &[&selector, &predicate, &place, &message], span)?;
            define(&selector, Role::Selector(structure, index), form);
        }
        Ok(())
    }
}
