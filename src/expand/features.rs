//! `cond-expand`.

use super::expander::Expander;
use super::keywords::Phrase;
use crate::builtins::dialect::Dialect;
use crate::builtins::library;
use crate::diagnostic::Result;
use crate::syntax::Datum;

impl Expander<'_> {
    pub fn cond_expand(&mut self, phrase: Phrase) -> Result<Vec<Datum>> {
        let system = match phrase.dialect {
            Dialect::Mixed | Dialect::R7rs => "absint",
            named => named.name(),
        };
        let own = self.chosen_clause(phrase, system)?;
        // A portable program that knows only other Schemes gets the clause of the nearest one.
        if self.is_refusal(own) {
            for system in ["guile", "chez", "chicken", "gambit"] {
                let forms = self.chosen_clause(phrase, system)?;
                if !self.is_refusal(forms) {
                    return Ok(forms.to_vec());
                }
            }
        }
        Ok(own.to_vec())
    }

    fn is_refusal(&self, forms: &[Datum]) -> bool {
        matches!(forms, [only] if matches!(self.first_word(only), "error" | "syntax-error"))
    }

    fn chosen_clause<'d>(&mut self, phrase: Phrase<'d>, system: &str) -> Result<&'d [Datum]> {
        for clause in phrase.operands {
            let Some([requirement, forms @ ..]) = clause.as_list() else {
                return Err(phrase.expected(clause, "a clause `(requirement form ...)`"));
            };
            if self.holds(phrase, requirement, system)? {
                return Ok(forms);
            }
        }
        Ok(&[])
    }

    fn holds(&mut self, phrase: Phrase, requirement: &Datum, system: &str) -> Result<bool> {
        if let Some(feature) = self.spelling(requirement) {
            let is_system = feature == system || (feature, system) == ("chezscheme", "chez");
            return Ok(feature == "else" || is_system || library::has_feature(feature));
        }
        let wrong = || phrase.expected(requirement, "a feature, `and`, `or`, `not` or `library`");
        let Some([head, operands @ ..]) = requirement.as_list() else { return Err(wrong()) };
        match (self.spelling(head), operands) {
            (Some("library"), [name]) => Ok(match name.children() {
                [family, number] if self.spelling(family) == Some("srfi") => {
                    number.as_atom().is_some_and(|n| library::has_feature(&format!("srfi-{n}")))
                }
                [family, ..] => self.spelling(family) == Some("scheme") || self.has_library(name),
                [] => false,
            }),
            (Some(word @ ("and" | "or" | "not")), _) => {
                let mut count = 0;
                for operand in operands {
                    count += usize::from(
                        self.nested(operand.span, |this| this.holds(phrase, operand, system))?,
                    );
                }
                Ok(match word {
                    "and" => count == operands.len(),
                    "or" => count > 0,
                    _ => count == 0,
                })
            }
            _ => Err(wrong()),
        }
    }
}
