//! Picks out the code in a real output, and checks that its binding forms are well-formed.

use rustc_hash::FxHashSet;

use crate::claims::syntax::{UNQUOTES, is_keyword, is_marker, is_other_syntax};
use crate::effort;
use crate::scope::is_definer;
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Kind, Symbol};

/// What reading and judging one form is charged.
const COST_OF_FORM: usize = 30;

/// The output with `#f` for quoted data and for the forms that are not followed, and the symbols in
/// those forms. Each kind of definition becomes a `define`.
pub fn read_code(output: &Datum) -> Option<(Datum, FxHashSet<Symbol>)> {
    let mut reader = Reader { doubtful: FxHashSet::default() };
    Some((reader.form(output)?, reader.doubtful))
}

struct Reader {
    doubtful: FxHashSet<Symbol>,
}

pub fn blank(form: &Datum) -> Datum {
    Datum::atom(Atom::Boolean(false), form.span)
}

fn is_variable(datum: &Datum) -> bool {
    datum.as_symbol().is_some_and(|name| !is_keyword(name) && !is_marker(name))
}

fn are_parameters(list: &Datum) -> bool {
    let is_list = matches!(list.kind, Kind::List(_) | Kind::Dotted(_) | Kind::Atom(Atom::Null));
    is_variable(list) || is_list && list.children().iter().all(is_variable)
}

impl Reader {
    fn each(&mut self, forms: &[Datum]) -> Option<Vec<Datum>> {
        forms.iter().map(|form| deeper(|| self.form(form))).collect()
    }

    fn unread(&mut self, form: &Datum) -> Option<Datum> {
        self.doubtful.extend(form.parts().filter_map(Datum::as_symbol));
        Some(blank(form))
    }

    fn form(&mut self, form: &Datum) -> Option<Datum> {
        effort::spend(COST_OF_FORM);
        let parts = match &form.kind {
            Kind::Atom(Atom::Symbol(word)) if !is_marker(*word) => {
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
                if word != "define" && is_definer(head) && is_variable(name) =>
            {
                if !are_parameters(parameters) {
                    return self.unread(form);
                }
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
