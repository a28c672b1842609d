//! What a module exports, in the notations of R6RS, R7RS, Guile and Racket.

use super::expander::Expander;
use super::modules::Interface;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::syntax::{Datum, Kind, Symbol};

impl Expander<'_> {
    /// The current module's interface. A spec that is not understood is passed over with a warning.
    pub fn exported(&mut self, specs: &[Datum]) -> Result<Interface> {
        let mut interface = Vec::new();
        for spec in specs {
            match self.nested(spec.span, |this| this.export(spec)) {
                Err(error) if error.severity != Severity::Limit => {
                    self.warnings.push(error.note("this export is skipped").into_warning());
                }
                more => interface.extend(more?),
            }
        }
        Ok(interface)
    }

    fn export(&mut self, spec: &Datum) -> Result<Interface> {
        let (module, parts) = (self.context.scope.module, spec.children());
        let defined = |this: &Self, range: std::ops::Range<usize>| {
            let own = this.modules[module].definitions[range].iter().filter(|(key, _)| key.1 == 0);
            own.map(|&(key, binding)| (key.0, Some(binding))).collect()
        };
        match (self.first_word(spec), parts) {
            (_, []) => self.export_as(spec, spec),
            (_, [inner, outer]) if matches!(spec.kind, Kind::Dotted(_)) => {
                self.export_as(inner, outer)
            }
            ("rename", [_, inner, outer]) if inner.as_symbol().is_some() => {
                self.export_as(inner, outer)
            }
            (word @ ("rename" | "rename-out" | "contract-out"), [_, clauses @ ..]) => {
                let mut interface = Vec::new();
                for clause in clauses {
                    interface.extend(match (word, self.first_word(clause), clause.children()) {
                        ("contract-out", "rename", [_, inner, outer, _]) => {
                            self.export_as(inner, outer)
                        }
                        ("contract-out", "struct", [_, name, ..]) => {
                            let spec = self.rewrite("(struct-out $0)", &[name], clause.span)?;
                            self.export(&spec)
                        }
                        ("contract-out", _, [name, _]) => self.export_as(name, name),
                        (_, _, [inner, outer]) => self.export_as(inner, outer),
                        _ => Err(malformed(clause)),
                    }?);
                }
                Ok(interface)
            }
            ("all-defined-out", [_]) => {
                Ok(defined(self, 0..self.modules[module].definitions.len()))
            }
            ("struct-out", [_, name]) => {
                let name =
                    name.parts().find_map(Datum::as_symbol).ok_or_else(|| malformed(spec))?;
                let range = self.modules[module].structures.get(&self.plain_name(name));
                Ok(defined(self, range.cloned().ok_or_else(|| malformed(spec))?))
            }
            ("all-from-out", [_, libraries @ ..]) => {
                let wanted = self.plain(&Datum::list(libraries.to_vec(), spec.span))?;
                let is_wanted =
                    |name: &str| wanted.children().iter().any(|own| own.to_string() == name);
                let imports = self.modules[module].imports.iter().filter(|own| is_wanted(&own.0));
                Ok(imports.flat_map(|own| own.1.clone()).collect())
            }
            ("prefix-out", [_, prefix, inner]) => {
                let prefix = self.spelling(prefix).ok_or_else(|| malformed(spec))?;
                let interface = self.exported(std::slice::from_ref(inner))?.into_iter();
                Ok(interface
                    .map(|(name, own)| (Symbol::new(&format!("{prefix}{name}")), own))
                    .collect())
            }
            ("except-out", [_, inner, others @ ..]) => {
                let (mut interface, others) =
                    (self.exported(std::slice::from_ref(inner))?, self.exported(others)?);
                interface.retain(|own| !others.contains(own));
                Ok(interface)
            }
            ("combine-out" | "protect-out" | "for-syntax", [_, specs @ ..]) => self.exported(specs),
            _ => Err(malformed(spec)),
        }
    }

    fn export_as(&mut self, inner: &Datum, outer: &Datum) -> Result<Interface> {
        let name = |datum: &Datum| datum.as_symbol().ok_or_else(|| malformed(datum));
        Ok(vec![(self.plain_name(name(outer)?), self.lookup(name(inner)?)?)])
    }
}

fn malformed(spec: &Datum) -> Box<Diagnostic> {
    Diagnostic::error(spec.span, "expected a name to export, or a form such as `(rename ...)`")
}
