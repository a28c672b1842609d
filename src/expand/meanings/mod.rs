//! What a built-in name means outside any program, for those who read or write Scheme as data.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::expander::Expander;
use super::keywords::Keyword;
use super::scope::Binding;
use super::{Host, Limits};
use crate::builtins::dialect::Dialect;
use crate::builtins::signature::{Signature, Sorts};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Operator, Signatures};
use crate::syntax::{Datum, Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// An import, an export, or the declaration of an operator that is never looked inside.
    Declaration,
    /// The declaration of a record type, in which only an option can hold code.
    RecordType,
    /// Any other special form, or a macro.
    Syntax,
    Procedure(Signature),
}

type Question = (Symbol, Option<Vec<Sorts>>);

thread_local! {
    static KNOWN: RefCell<FxHashMap<Question, Option<Meaning>>> = RefCell::default();
}

/// What a name means in the library, private names included. With the sorts of some operands, a
/// signature is that of a call on them.
pub fn meaning(name: Symbol, operands: Option<&[Sorts]>) -> Option<Meaning> {
    let question = (name, operands.map(<[_]>::to_vec));
    if let Some(known) = KNOWN.with_borrow(|known| known.get(&question).copied()) {
        return known;
    }
    let answer = derive(name, operands).unwrap_or(Some(Meaning::Syntax));
    KNOWN.with_borrow_mut(|known| known.insert(question, answer));
    answer
}

/// All that a name may mean to code whose dialect is not known.
pub fn meaning_in_any_dialect(name: Symbol, operands: Option<&[Sorts]>) -> Option<Meaning> {
    let variants = Dialect::NAMED.map(|dialect| dialect.variant(name));
    let names = variants.into_iter().chain([name]).filter(|_| !name.as_str().starts_with('%'));
    names.filter_map(|name| meaning(name, operands)).reduce(|a, b| match (a, b) {
        (Meaning::Procedure(a), Meaning::Procedure(b)) => Meaning::Procedure(a.with(b)),
        _ if a == b => a,
        _ => Meaning::Syntax,
    })
}

fn derive(name: Symbol, operands: Option<&[Sorts]>) -> Result<Option<Meaning>> {
    let mut host = NoHost;
    let mut expander = Expander::new(&mut host, Limits::default());
    let operator = match expander.builtin(name)? {
        None => return Ok(None),
        Some(Binding::Primitive(primitive)) => Operator::Primitive(primitive),
        Some(Binding::Global(global)) => {
            let needed = expander.needed(expander.definers[&global].clone())?;
            expander.assemble(needed)?;
            Operator::Global(global)
        }
        Some(Binding::Keyword(keyword)) => return Ok(Some(of_keyword(keyword))),
        Some(_) => return Ok(Some(Meaning::Syntax)),
    };
    let mut signatures = Signatures::new(&expander.program);
    Ok(Some(Meaning::Procedure(match operands {
        Some(operands) => signatures.of_call(operator, operands),
        None => signatures.of(operator),
    })))
}

fn of_keyword(keyword: Keyword) -> Meaning {
    use Keyword::*;
    match keyword {
        Import | Export | DefineModule | Include => Meaning::Declaration,
        Guest(form) if form.is_declaration() => Meaning::Declaration,
        DefineRecordType | Struct => Meaning::RecordType,
        _ => Meaning::Syntax,
    }
}

/// The library loads no file, and runs no code as it is expanded.
struct NoHost;

impl Host for NoHost {
    fn load(&mut self, path: &str, at: Span) -> Result<Vec<Datum>> {
        Err(Diagnostic::error(at, format!("the built-in library cannot load `{path}`")))
    }
}

#[cfg(test)]
mod tests;
