//! Judges one real output. What cannot be read as Scheme is never held against the generator.

use rustc_hash::FxHashSet;

use super::is_definer;
use crate::claims::syntax::{
    Syntax, UNQUOTES, Use, is_keyword, is_lambda, is_other_syntax, with_distinct_names,
};
use crate::claims::{Name, rebuilt};
use crate::grammar::Grammar;
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Kind, Span, Symbol};

/// A name that breaks a claim, and where the output has it.
pub struct Breach {
    pub name: Symbol,
    pub place: Span,
    pub fault: Fault,
}

pub enum Fault {
    Unbound,
    Miscalled {
        given: usize,
        taken: usize,
    },
    /// Whether it is the occurrence from the input that changes its meaning.
    Captured {
        is_input: bool,
    },
}

/// An output, as far as it is code.
pub struct Output {
    /// With `#f` for quoted data and for the forms that are not followed.
    code: Datum,
    /// The same, with a name of its own for each binding.
    resolved: Datum,
    /// The symbols in the forms that are not followed, which may bind them.
    doubtful: FxHashSet<Symbol>,
}

impl Output {
    /// `None` if it is malformed.
    pub fn read(output: &Datum) -> Option<Self> {
        let mut doubtful = FxHashSet::default();
        let code = Reader { doubtful: &mut doubtful }.form(output)?;
        Some(Self { resolved: with_distinct_names(&code), code, doubtful })
    }

    /// Each name in the code, with its place, and the binding that it means or else itself.
    pub fn names(&self) -> impl Iterator<Item = (Symbol, Span, Symbol)> {
        let both = self.code.parts().zip(self.resolved.parts());
        both.filter_map(|(own, meant)| Some((own.as_symbol()?, own.span, meant.as_symbol()?)))
            .filter(|own| !is_keyword(own.0) && !self.doubtful.contains(&own.0))
    }

    pub fn unbound(&self, is_generated: impl Fn(Symbol) -> bool) -> Option<Breach> {
        let (name, place, _) = self.names().find(|own| own.0 == own.2 && is_generated(own.0))?;
        Some(Breach { name, place, fault: Fault::Unbound })
    }

    /// A call of a name that is only ever a procedure, none of whose forms takes so many operands.
    pub fn miscall(&self, spelled: &FxHashSet<Symbol>) -> Option<Breach> {
        let grammar = Grammar::of_datum(&self.resolved);
        let syntax = Syntax::of(&grammar);
        syntax.calls.iter().find_map(|call| {
            let (Name::Exactly(binding), (given, Some(_))) = (call.name, call.lengths) else {
                return None;
            };
            let forms: Vec<_> =
                syntax.definitions.iter().filter(|own| own.name == call.name).collect();
            let taken = forms.first()?.lengths.0;
            let fits = |(least, most): (usize, Option<usize>)| {
                least == given || least < given && most.is_none()
            };
            if forms.iter().any(|own| fits(own.lengths))
                || syntax.occurrences.iter().any(|own| own.what == Use::Binding(call.name))
            {
                return None;
            }
            let name = self.names().find(|own| own.2 == binding && !spelled.contains(&own.0))?.0;
            let headed = || {
                let both = self.code.parts().zip(self.resolved.parts());
                both.filter(|own| {
                    own.1.children().first().and_then(Datum::as_symbol) == Some(binding)
                })
            };
            let place = headed().filter(|own| own.0.children().len() == given + 1).last()?.0.span;
            Some(Breach { name, place, fault: Fault::Miscalled { given, taken } })
        })
    }

    /// An occurrence of `name` that means something else in `apart`, which is the same output but
    /// for a stand-in wherever that name came from the input.
    pub fn capture(&self, apart: &Self, name: Symbol) -> Option<Breach> {
        let both = self.code.parts().zip(self.resolved.parts());
        let others = apart.code.parts().zip(apart.resolved.parts());
        let moved = both.zip(others).filter(|((own, meant), (other, intended))| {
            let is_free = |own: &Datum, meant: &Datum| own.as_symbol() == meant.as_symbol();
            own.as_symbol() == Some(name)
                && meant != intended
                && !(is_free(own, meant) && is_free(other, intended))
        });
        // A use shows more than a parameter that is repeated, and comes later.
        let ((own, _), (other, _)) = moved.last().filter(|_| !self.doubtful.contains(&name))?;
        Some(Breach { name, place: own.span, fault: Fault::Captured { is_input: own != other } })
    }
}

pub fn symbols(data: &[Datum]) -> FxHashSet<Symbol> {
    data.iter().flat_map(Datum::parts).filter_map(Datum::as_symbol).collect()
}

pub fn renamed(datum: &Datum, old: Symbol, new: Symbol) -> Datum {
    match datum.kind {
        Kind::Atom(Atom::Symbol(own)) if own == old => Datum::symbol(new, datum.span),
        Kind::Atom(_) | Kind::Labelled(..) | Kind::Reference(_) => datum.clone(),
        _ => {
            let parts = datum.children().iter().map(|part| deeper(|| renamed(part, old, new)));
            rebuilt(datum, parts.collect())
        }
    }
}

/// An output with `#f` for each `lambda` that may be copied from the input.
pub fn without_copied_lambdas(form: &Datum, input: &[Datum]) -> Datum {
    let is_copied = || input.iter().flat_map(Datum::parts).any(|part| part == form);
    match &form.kind {
        Kind::List(parts) if parts[0].as_symbol().is_some_and(is_lambda) && is_copied() => {
            blank(form)
        }
        Kind::List(parts) => {
            let parts = parts.iter().map(|part| deeper(|| without_copied_lambdas(part, input)));
            Datum::list(parts.collect(), form.span)
        }
        _ => form.clone(),
    }
}

struct Reader<'a> {
    doubtful: &'a mut FxHashSet<Symbol>,
}

fn blank(form: &Datum) -> Datum {
    Datum::atom(Atom::Boolean(false), form.span)
}

fn is_variable(datum: &Datum) -> bool {
    datum.as_symbol().is_some_and(|name| !is_keyword(name))
}

fn are_parameters(list: &Datum) -> bool {
    let is_list = matches!(list.kind, Kind::List(_) | Kind::Dotted(_) | Kind::Atom(Atom::Null));
    is_variable(list) || is_list && list.children().iter().all(is_variable)
}

impl Reader<'_> {
    fn each(&mut self, forms: &[Datum]) -> Option<Vec<Datum>> {
        forms.iter().map(|form| deeper(|| self.form(form))).collect()
    }

    fn unread(&mut self, form: &Datum) -> Option<Datum> {
        self.doubtful.extend(form.parts().filter_map(Datum::as_symbol));
        Some(blank(form))
    }

    fn form(&mut self, form: &Datum) -> Option<Datum> {
        let parts = match &form.kind {
            Kind::Atom(Atom::Symbol(word)) => {
                let is_allowed = is_variable(form) || matches!(word.as_str(), "else" | "=>");
                return is_allowed.then(|| form.clone());
            }
            Kind::List(parts) => &parts[..],
            Kind::Dotted(_) | Kind::Labelled(..) | Kind::Reference(_) => return None,
            _ => return Some(blank(form)),
        };
        let list = |parts: Vec<Datum>| Datum::list(parts, form.span);
        let Some(head) = parts[0].as_symbol() else { return self.each(parts).map(list) };
        let (start, body) = match (head.as_str(), &parts[1..]) {
            ("quote", [_]) => return Some(blank(form)),
            ("quasiquote", _) => return self.unread(form),
            (word, _) if UNQUOTES.contains(&word) => return None,
            ("lambda" | "λ", [parameters, _, ..]) if are_parameters(parameters) => {
                (parts[..2].to_vec(), &parts[2..])
            }
            ("case-lambda", clauses) => {
                let clause = |clause: &Datum| {
                    let (first, body) = clause.as_list()?.split_first()?;
                    let parts = [vec![first.clone()], self.each(body)?].concat();
                    are_parameters(first).then(|| Datum::list(parts, clause.span))
                };
                let clauses: Option<Vec<_>> = clauses.iter().map(clause).collect();
                ([&parts[..1], &clauses?].concat(), &[][..])
            }
            (word, [name, parameters, _, ..])
                if word != "define"
                    && is_definer(head)
                    && is_variable(name)
                    && are_parameters(parameters) =>
            {
                let header = Datum::dotted(vec![name.clone()], parameters.clone(), name.span);
                (vec![Datum::symbol(Symbol::new("define"), form.span), header], &parts[3..])
            }
            (_, [target, ..]) if is_definer(head) && are_parameters(target) => {
                (vec![Datum::symbol(Symbol::new("define"), form.span), target.clone()], &parts[2..])
            }
            ("let", [name, bindings, _, ..]) if is_variable(name) => {
                ([&parts[..2], &[self.bindings(bindings, is_variable)?]].concat(), &parts[3..])
            }
            ("let" | "let*" | "letrec" | "letrec*" | "do", [bindings, _, ..]) => {
                (vec![parts[0].clone(), self.bindings(bindings, is_variable)?], &parts[2..])
            }
            ("let-values" | "let*-values", [bindings, _, ..]) => {
                (vec![parts[0].clone(), self.bindings(bindings, are_parameters)?], &parts[2..])
            }
            ("case", [key, clauses @ ..]) => {
                let mut all = vec![parts[0].clone(), self.form(key)?];
                for clause in clauses {
                    let (data, body) = clause.as_list()?.split_first()?;
                    all.push(Datum::list(
                        [vec![blank(data)], self.each(body)?].concat(),
                        clause.span,
                    ));
                }
                (all, &[][..])
            }
            (
                "if" | "cond" | "and" | "or" | "when" | "unless" | "begin" | "set!" | "else",
                rest,
            ) => (parts[..1].to_vec(), rest),
            _ if is_keyword(head) || is_definer(head) || is_other_syntax(head) => {
                return self.unread(form);
            }
            _ => (Vec::new(), parts),
        };
        Some(list([start, self.each(body)?].concat()))
    }

    fn bindings(&mut self, list: &Datum, is_target: fn(&Datum) -> bool) -> Option<Datum> {
        let binding = |binding: &Datum| {
            let (target, values) = binding.as_list()?.split_first()?;
            let parts = [vec![target.clone()], self.each(values)?].concat();
            (is_target(target) && !values.is_empty()).then(|| Datum::list(parts, binding.span))
        };
        Some(Datum::list(list.as_list()?.iter().map(binding).collect::<Option<_>>()?, list.span))
    }
}
