//! The rules for lists whose elements, or whose ends, are unknown.

use super::environments::EMPTY;
use super::machine::{Machine, Neutral, Outcome, ThunkId, Value, ValueId};
use crate::builtins::library;
use crate::diagnostic::Result;
use crate::ir::GlobalId;
use crate::syntax::{Atom, Number, Span, Symbol};

impl Machine<'_> {
    /// `None` if this is no such operator, or too little is known.
    pub fn list_operation(
        &mut self,
        name: &'static str,
        operands: &[ThunkId],
        span: Span,
    ) -> Result<Option<Outcome>> {
        let thunk = match (name, operands) {
            ("append", [_, ..]) => self.append(operands, span)?,
            ("reverse", &[list]) => self.spine(list)?.map(|mut items| {
                items.reverse();
                self.list(&items, None, span)
            }),
            ("length", &[list]) => (self.spine(list)?)
                .map(|items| self.atom(Atom::Number(Number::Small(items.len() as i64)), span)),
            ("last", &[list]) => self.spine(list)?.and_then(|items| items.last().copied()),
            ("list?", &[list]) => self.spine(list)?.map(|_| self.atom(Atom::Boolean(true), span)),
            ("list-tail" | "drop", &[list, index]) => self.tail(list, index, span)?,
            ("list-ref", &[list, index]) => {
                self.tail(list, index, span)?.map(|tail| self.select(tail, 0, span)).transpose()?
            }
            ("acons" | "alist-cons", &[key, value, rest]) => {
                let entry = self.list(&[key], Some(value), span);
                Some(self.list(&[entry], Some(rest), span))
            }
            ("cons*", [first @ .., last]) => Some(self.list(first, Some(*last), span)),
            ("memq" | "memv" | "member", &[key, list]) => self.search(key, list, false, span)?,
            ("assq" | "assv" | "assoc", &[key, list]) => self.search(key, list, true, span)?,
            ("apply", &[procedure, ref first @ .., last]) => {
                let Some(rest) = self.spine(last)? else { return Ok(None) };
                let procedure = self.force(procedure)?;
                return self.apply(procedure, [first, &rest].concat(), span).map(Some);
            }
            _ => return self.unfold(name, operands, span),
        };
        thunk.map(|thunk| self.force(thunk).map(Outcome::Value)).transpose()
    }

    /// What is known of the start is copied. The rest stays a call.
    fn append(&mut self, mut lists: &[ThunkId], span: Span) -> Result<Option<ThunkId>> {
        let mut known = Vec::new();
        while let [first, rest @ ..] = lists
            && !rest.is_empty()
        {
            let (items, end) = self.items(*first)?;
            known.extend(items);
            if !self.is_null(end) {
                let operands = [&[self.done(end, span)], rest].concat();
                let call = self.neutral(Neutral::Operation(Symbol::new("append"), operands), None);
                let call = self.done(call, span);
                return Ok(Some(self.list(&known, Some(call), span)));
            }
            lists = rest;
        }
        Ok(Some(self.list(&known, Some(lists[0]), span)))
    }

    fn tail(&mut self, mut list: ThunkId, index: ThunkId, span: Span) -> Result<Option<ThunkId>> {
        let Some(Atom::Number(Number::Small(count @ 0..))) = self.atom_in(index)? else {
            return Ok(None);
        };
        for _ in 0..count {
            self.budget.step(span)?;
            let Some([_, rest]) = self.pair_in(list)? else { return Ok(None) };
            list = rest;
        }
        Ok(Some(list))
    }

    /// For a key on which `eq?`, `eqv?` and `equal?` agree, as long as the keys are known.
    fn search(
        &mut self,
        key: ThunkId,
        mut list: ThunkId,
        has_entries: bool,
        span: Span,
    ) -> Result<Option<ThunkId>> {
        let Some(key @ (Atom::Symbol(_) | Atom::Char(_) | Atom::Number(Number::Small(_)))) =
            self.atom_in(key)?
        else {
            return Ok(None);
        };
        while let Some([item, rest]) = self.pair_in(list)? {
            self.budget.step(span)?;
            let own =
                if has_entries { self.pair_in(item)?.map(|[own, _]| own) } else { Some(item) };
            match own.map(|own| self.atom_in(own)).transpose()?.flatten() {
                Some(own) if own == key => return Ok(Some(if has_entries { item } else { list })),
                Some(_) => list = rest,
                None => return Ok(None),
            }
        }
        let end = self.force(list)?;
        Ok(self.is_null(end).then(|| self.atom(Atom::Boolean(false), span)))
    }

    /// One step of `map` or the like, if each of its lists has a known start.
    fn unfold(&mut self, name: &str, operands: &[ThunkId], span: Span) -> Result<Option<Outcome>> {
        let (program, wanted) = (self.program, format!("%{name}/{}", operands.len()));
        if library::topic(&wanted).is_none() {
            return Ok(None);
        }
        let has_seed = name.starts_with("fold") || name == "reduce";
        for &list in operands.iter().skip(1 + usize::from(has_seed)) {
            let list = self.force(list)?;
            if !matches!(self.values[list.index()], Value::Pair(..)) && !self.is_null(list) {
                return Ok(None);
            }
        }
        let global = program.globals.iter().position(|global| global.name.as_str() == wanted);
        let lambda = global.and_then(|global| program.lambda_of(GlobalId::from(global)));
        lambda.map(|lambda| self.enter(lambda, EMPTY, operands, span)).transpose()
    }

    /// The elements of a list, as far as they are known, and what follows them.
    pub fn items(&mut self, mut list: ThunkId) -> Result<(Vec<ThunkId>, ValueId)> {
        let mut items = Vec::new();
        while let Some([first, rest]) = self.pair_in(list)? {
            self.budget.step(self.place(first))?;
            items.push(first);
            list = rest;
        }
        Ok((items, self.force(list)?))
    }

    fn spine(&mut self, list: ThunkId) -> Result<Option<Vec<ThunkId>>> {
        let (items, end) = self.items(list)?;
        Ok(self.is_null(end).then_some(items))
    }

    fn is_null(&self, value: ValueId) -> bool {
        matches!(&self.values[value.index()], Value::Constant(end) if end.as_list().is_some())
    }

    fn pair_in(&mut self, thunk: ThunkId) -> Result<Option<[ThunkId; 2]>> {
        let value = self.force(thunk)?;
        let Value::Pair(first, rest) = self.values[value.index()] else { return Ok(None) };
        Ok(Some([first, rest]))
    }

    fn atom_in(&mut self, thunk: ThunkId) -> Result<Option<Atom>> {
        let value = self.force(thunk)?;
        let Value::Constant(datum) = &self.values[value.index()] else { return Ok(None) };
        Ok(datum.as_atom().cloned())
    }
}
