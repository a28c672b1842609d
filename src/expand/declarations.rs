//! Declarations of operators, and the roles that declared names have.

use super::definitions::Item;
use super::expander::Expander;
use super::keywords::{Keyword, Phrase};
use super::records::Pending;
use super::scope::Binding;
use crate::diagnostic::Result;
use crate::ir::{Declaration, Purity, Role};
use crate::syntax::{Datum, Span};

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
            Keyword::Guest(form) => self.guest_definitions(form, phrase)?,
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
                Keyword::Guest(form) => form.portable(&forms),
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
}
