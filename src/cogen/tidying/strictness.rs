//! Whether an extension's residuals use every variable that they bind: a strictness analysis of its
//! text. A wrong answer costs only a wider grammar, or a residual that is not tidied.

use rustc_hash::FxHashMap;

use crate::support::is_among;
use crate::syntax::{Datum, Symbol};

/// The builders that bind code before it is known how it will be used, or make a procedure.
const EAGER_BUILDERS: &str =
    "bind-code! bind-effect! build-abs hold shaped-return unfolded-before! unpack!";

/// How many forms the search for one variable's use may look at.
const MOST_FORMS: usize = 500;

pub fn uses_all_that_it_binds(definitions: &[Datum]) -> bool {
    let procedures = definitions.iter().filter_map(|form| match form.children() {
        [_, header, body @ ..] => Some((header.keyword(), (header.children().get(1..)?, body))),
        _ => None,
    });
    let mut search = Search { procedures: procedures.collect(), open: Vec::new(), forms_left: 0 };
    definitions.iter().flat_map(Datum::parts).all(|form| {
        let (names, body): (Vec<_>, _) = match (form.keyword(), form.children()) {
            ("residual-let", [_, clauses, body]) => {
                return (0..clauses.children().len()).all(|index| {
                    let (clause, later) =
                        (&clauses.children()[index], &clauses.children()[index + 1..]);
                    search.forms_left = MOST_FORMS;
                    let name = clause.children()[0].as_symbol();
                    name.is_some_and(|name| search.in_let(name, later, std::slice::from_ref(body)))
                });
            }
            ("residual-call", [_, _, _, dynamic, _, body]) => {
                (dynamic.children().iter().skip(1).filter_map(Datum::as_symbol).collect(), body)
            }
            // A top-level variable of the residual.
            ("quote", [_, word]) => return word.as_symbol() != Some(Symbol::new("define")),
            (keyword, _) => return !is_among(keyword, EAGER_BUILDERS),
        };
        names.into_iter().all(|name| {
            search.forms_left = MOST_FORMS;
            search.uses(name, body)
        })
    })
}

struct Search<'a> {
    /// The parameters and the body of each.
    procedures: FxHashMap<&'static str, (&'a [Datum], &'a [Datum])>,
    /// The parameters that are being asked about. Handing one on to itself is no use of it.
    open: Vec<(&'static str, usize)>,
    forms_left: usize,
}

impl Search<'_> {
    /// Whether the code that a form builds has the variable's code in it, whatever is static.
    fn uses(&mut self, name: Symbol, form: &Datum) -> bool {
        let Some(left) = self.forms_left.checked_sub(1) else { return false };
        self.forms_left = left;
        match (form.keyword(), form.children()) {
            (_, []) => form.as_symbol() == Some(name),
            ("quote", _) => false,
            ("if" | "residual-if", [_, test, yes, no]) => {
                self.uses(name, test) || self.uses(name, yes) && self.uses(name, no)
            }
            ("cond", [_, clauses @ ..]) => {
                clauses.iter().all(|it| self.in_any(name, it.children()))
            }
            ("and" | "or" | "residual-and" | "residual-or", [_, first, ..]) => {
                self.uses(name, first)
            }
            ("let" | "let*" | "residual-let", [_, clauses, body @ ..]) => {
                self.in_let(name, clauses.children(), body)
            }
            ("residual-call", [.., body]) => self.uses(name, body),
            (callee, [_, operands @ ..]) if self.procedures.contains_key(callee) => {
                let mut operands = operands.iter().enumerate();
                operands.any(|(index, it)| self.uses(name, it) && self.is_strict(callee, index))
            }
            (_, parts) => self.in_any(name, parts),
        }
    }

    fn in_any(&mut self, name: Symbol, forms: &[Datum]) -> bool {
        forms.iter().any(|form| self.uses(name, form))
    }

    fn in_let(&mut self, name: Symbol, clauses: &[Datum], body: &[Datum]) -> bool {
        let Some(([own, value], later)) = clauses.split_first().map(|it| (it.0.children(), it.1))
        else {
            return self.in_any(name, body);
        };
        let own = own.as_symbol().unwrap_or(name);
        self.uses(name, value) && self.in_let(own, later, body)
            || own != name && self.forms_left > 0 && self.in_let(name, later, body)
    }

    fn is_strict(&mut self, procedure: &'static str, index: usize) -> bool {
        let (parameters, body) = self.procedures[procedure];
        let Some(name) = parameters.get(index).and_then(Datum::as_symbol) else { return false };
        if self.open.contains(&(procedure, index)) {
            return false;
        }
        self.open.push((procedure, index));
        let is_used = self.in_any(name, body);
        self.open.pop();
        is_used
    }
}
