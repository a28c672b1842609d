//! Quasiquotation, as `cons` and `%append` around the parts that are constant.

use super::expander::Expander;
use crate::builtins::primitives::Primitive;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::ExpressionId;
use crate::syntax::{Datum, Kind, Span, elements, joined};

/// What one element of a template adds to its list.
enum Piece<'a> {
    Constant(&'a Datum),
    One(ExpressionId),
    Spliced(ExpressionId),
}

impl Expander<'_> {
    pub fn quasiquote(&mut self, template: &Datum) -> Result<ExpressionId> {
        match self.template(template, 0)? {
            Some(built) => Ok(built),
            None => self.constant(template, template.span),
        }
    }

    /// `None` if the template is constant. `level` counts the inner backquotes around it.
    fn template(&mut self, template: &Datum, level: usize) -> Result<Option<ExpressionId>> {
        let span = template.span;
        match &template.kind {
            Kind::List(_) | Kind::Dotted(_) => self.nested(span, |this| {
                let (items, tail) = elements(template);
                match (this.mark(items).filter(|_| tail.is_none()), level) {
                    (Some("unquote"), 0) if items.len() == 2 => {
                        this.expression(&items[1]).map(Some)
                    }
                    (Some("unquote-splicing"), 0) => {
                        Err(Diagnostic::error(span, "`,@` has no list to splice into"))
                    }
                    (Some("quasiquote"), _) => this.list_template(items, None, level + 1, span),
                    (Some(_), 1..) => this.list_template(items, None, level - 1, span),
                    _ => match items.split_at(items.len().saturating_sub(2)) {
                        // `(a . ,b)` is read as `(a unquote b)`.
                        (front @ [_, ..], back) if tail.is_none() && this.mark(back).is_some() => {
                            let tail = Datum::list(back.to_vec(), back[0].span);
                            this.list_template(front, Some(&tail), level, span)
                        }
                        _ => this.list_template(items, tail, level, span),
                    },
                }
            }),
            Kind::Vector(items) => {
                let list =
                    self.nested(span, |this| this.list_template(items, None, level, span))?;
                Ok(list.map(|list| self.primitive(Primitive::ListToVector, [list], span)))
            }
            _ => Ok(None),
        }
    }

    /// The word that heads a backquote or a comma.
    fn mark(&self, items: &[Datum]) -> Option<&'static str> {
        let [head, _, ..] = items else { return None };
        self.word(head)
            .filter(|word| matches!(*word, "quasiquote" | "unquote" | "unquote-splicing"))
    }

    fn list_template(
        &mut self,
        items: &[Datum],
        tail: Option<&Datum>,
        level: usize,
        span: Span,
    ) -> Result<Option<ExpressionId>> {
        let mut pieces = Vec::new();
        for item in items {
            let parts = item.as_list().unwrap_or_default();
            match (self.mark(parts), level) {
                (Some("unquote"), 0) => {
                    pieces.extend(self.expressions(&parts[1..])?.into_iter().map(Piece::One));
                }
                (Some("unquote-splicing"), 0) => {
                    pieces.extend(self.expressions(&parts[1..])?.into_iter().map(Piece::Spliced));
                }
                _ => pieces
                    .push(self.template(item, level)?.map_or(Piece::Constant(item), Piece::One)),
            }
        }
        let built = tail.map(|tail| self.template(tail, level)).transpose()?.flatten();
        let mut list = match (built, pieces.last(), tail) {
            (Some(list), ..) => list,
            (None, Some(&Piece::Spliced(last)), None) => {
                pieces.pop();
                last
            }
            _ => {
                let is_constant = |piece: &&Piece| matches!(piece, Piece::Constant(_));
                let count = pieces.iter().rev().take_while(is_constant).count();
                if count == pieces.len() {
                    return Ok(None);
                }
                pieces.truncate(pieces.len() - count);
                self.constant(&joined(&items[items.len() - count..], tail, span), span)?
            }
        };
        for piece in pieces.into_iter().rev() {
            let (primitive, first) = match piece {
                Piece::Constant(datum) => (Primitive::Cons, self.constant(datum, datum.span)?),
                Piece::One(value) => (Primitive::Cons, value),
                Piece::Spliced(values) => (Primitive::Append, values),
            };
            list = self.primitive(primitive, [first, list], span);
        }
        Ok(Some(list))
    }
}
