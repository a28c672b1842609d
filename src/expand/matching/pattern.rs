//! Reading a `match` pattern.

use rustc_hash::FxHashSet;

use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Result};
use crate::expand::expander::Expander;
use crate::support::{arenas, deeper, id};
use crate::syntax::{Atom, Datum, Kind, Number, Span, Symbol, elements, joined};

id!(PatternId);

#[derive(Default)]
pub struct Patterns(Vec<Pattern>);

pub struct Pattern {
    pub shape: Shape,
    /// The variables that it binds, each once, from left to right.
    pub names: Vec<(Symbol, Span)>,
}

pub enum Shape {
    Any,
    Variable,
    Constant(Datum),
    /// Equal to this expression's value.
    Same(Datum),
    Pair(PatternId, PatternId),
    Repeat(Repeat),
    /// A vector whose elements, as a list, match.
    Vector(PatternId),
    /// With each field's place: the tag of the type that declares it, and its index.
    Record(Symbol, Vec<((Symbol, usize), PatternId)>),
    And(Vec<PatternId>),
    Or(Vec<PatternId>),
    Not(PatternId),
    /// `(? predicate)`
    Satisfies(Datum),
    /// `(= procedure pattern)`
    View(Datum, PatternId),
}

/// `(each ... . rest)`
#[derive(Clone, Copy)]
pub struct Repeat {
    pub each: PatternId,
    pub least: usize,
    pub most: Option<usize>,
    /// How many elements `rest` needs.
    pub trailing: usize,
    /// Whether `rest` has an ellipsis too. This one then takes the most elements that let it match.
    pub is_greedy: bool,
    pub rest: PatternId,
}

arenas!(Patterns { 0[PatternId]: Pattern });

impl Patterns {
    /// `body` is what the pattern's variables are bound in.
    pub fn parse(
        expander: &mut Expander,
        dialect: Dialect,
        datum: &Datum,
        body: &[Datum],
    ) -> Result<(Self, PatternId)> {
        let mut parser =
            Parser { expander, dialect, patterns: Self::default(), body, span: datum.span };
        let root = parser.pattern(datum, false)?;
        Ok((parser.patterns, root))
    }
}

impl Pattern {
    pub fn binds(&self, name: Symbol) -> bool {
        self.names.iter().any(|&(own, _)| own == name)
    }
}

impl Shape {
    pub fn parts(&self) -> Vec<PatternId> {
        match *self {
            Self::Pair(first, rest) | Self::Repeat(Repeat { each: first, rest, .. }) => {
                vec![first, rest]
            }
            Self::Vector(part) | Self::Not(part) | Self::View(_, part) => vec![part],
            Self::Record(_, ref fields) => fields.iter().map(|&(_, part)| part).collect(),
            Self::And(ref parts) | Self::Or(ref parts) => parts.clone(),
            _ => Vec::new(),
        }
    }
}

struct Parser<'a, 'h> {
    expander: &'a mut Expander<'h>,
    dialect: Dialect,
    patterns: Patterns,
    body: &'a [Datum],
    span: Span,
}

/// The least and the most repetitions.
type Bounds = (usize, Option<usize>);

impl Parser<'_, '_> {
    fn add(&mut self, shape: Shape) -> Result<PatternId> {
        let parts = if let Shape::Not(_) = shape { Vec::new() } else { shape.parts() };
        let mut seen = FxHashSet::default();
        let names = parts.iter().flat_map(|&part| &self.patterns[part].names);
        let names: Vec<_> = names.filter(|(name, _)| seen.insert(*name)).copied().collect();
        self.expander.charge(1 + names.len(), self.span)?;
        self.patterns.0.push(Pattern { shape, names });
        Ok(PatternId::from(self.patterns.0.len() - 1))
    }

    /// A `quoted` pattern is inside a backquote, where a symbol stands for itself.
    fn pattern(&mut self, datum: &Datum, quoted: bool) -> Result<PatternId> {
        deeper(|| match &datum.kind {
            Kind::List(_) | Kind::Dotted(_) => {
                if let Some(pattern) = self.operation(datum, quoted)? {
                    return Ok(pattern);
                }
                let (items, tail) = elements(datum);
                self.list(items, tail, quoted)
            }
            Kind::Vector(items) => {
                let list = self.list(items, None, quoted)?;
                self.add(Shape::Vector(list))
            }
            &Kind::Atom(Atom::Symbol(name)) if !quoted => match self.expander.spelling(datum) {
                Some("_") => self.add(Shape::Any),
                Some(text) if text.starts_with("#:") => self.add(Shape::Constant(datum.clone())),
                _ if self.bounds(std::slice::from_ref(datum)).is_some() => {
                    Err(Diagnostic::error(datum.span, "an ellipsis has no pattern before it"))
                }
                _ => {
                    let variable = self.add(Shape::Variable)?;
                    self.patterns.0[variable.index()].names.push((name, datum.span));
                    Ok(variable)
                }
            },
            _ => self.add(Shape::Constant(datum.clone())),
        })
    }

    fn each(&mut self, data: &[Datum]) -> Result<Vec<PatternId>> {
        data.iter().map(|datum| self.pattern(datum, false)).collect()
    }

    /// A list whose first word gives it a meaning of its own.
    fn operation(&mut self, datum: &Datum, quoted: bool) -> Result<Option<PatternId>> {
        let Some([head, operands @ ..]) = datum.as_list() else { return Ok(None) };
        let Some(word) = self.expander.spelling(head) else { return Ok(None) };
        let shape = match (word, operands) {
            ("unquote", [inner]) if quoted => return self.pattern(inner, false).map(Some),
            _ if quoted => return Ok(None),
            ("quasiquote", [inner]) => return self.pattern(inner, true).map(Some),
            ("quote", [constant]) => Shape::Constant(constant.clone()),
            ("and", _) => Shape::And(self.each(operands)?),
            ("or", _) => Shape::Or(self.each(operands)?),
            ("not", [_, ..]) => {
                let alternatives = self.each(operands)?;
                Shape::Not(self.add(Shape::Or(alternatives))?)
            }
            ("?", [predicate, rest @ ..]) => {
                let test = self.add(Shape::Satisfies(predicate.clone()))?;
                Shape::And([vec![test], self.each(rest)?].concat())
            }
            _ if self.dialect == Dialect::Racket => {
                let unsupported = || {
                    Diagnostic::error(datum.span, format!("this `{word}` pattern is not supported"))
                };
                return self
                    .racket_operation(word, head, operands)?
                    .ok_or_else(unsupported)
                    .map(Some);
            }
            ("=", [view, inner]) => Shape::View(view.clone(), self.pattern(inner, false)?),
            ("$", [name, fields @ ..]) => self.record(name, fields)?,
            ("unquote" | "unquote-splicing", [_]) => {
                let message = "a comma in a pattern needs a backquote around it";
                return Err(Diagnostic::error(datum.span, message)
                    .help("write `(a ,b) for a list of the symbol a and anything, bound to b"));
            }
            _ if self.is_unsupported(word, operands) => {
                let message = "`set!`, `get!` and `***` patterns are not supported";
                return Err(Diagnostic::error(datum.span, message));
            }
            _ => return self.racket_operation(word, head, operands),
        };
        self.add(shape).map(Some)
    }

    fn is_unsupported(&self, word: &str, operands: &[Datum]) -> bool {
        matches!((word, operands), ("set!" | "get!", [_]))
            || operands.first().and_then(|next| self.expander.spelling(next)) == Some("***")
    }

    /// To Wright, `(list a b)` binds `list`. In the mixed dialect it has Racket's meaning, unless
    /// the program imports Wright's `match` or the clause uses that variable.
    fn racket_operation(
        &mut self,
        word: &str,
        head: &Datum,
        operands: &[Datum],
    ) -> Result<Option<PatternId>> {
        let is_struct = self.expander.record_type(head)?.is_some_and(|record| record.is_struct);
        let is_known = matches!(
            (word, operands.len()),
            ("list" | "vector", _) | ("cons" | "app", 2) | ("list*" | "list-rest", 1..) | ("==", 1)
        ) || self.dialect == Dialect::Racket
            && matches!((word, operands.len()), ("struct", 2) | ("var" | "box", 1));
        let is_racket = match self.dialect {
            Dialect::Racket => true,
            Dialect::Mixed => !self.expander.imports_match && !is_operand(head, self.body),
            _ => false,
        };
        if !(is_racket && (is_struct || is_known)) {
            return Ok(None);
        }
        let shape = match (word, operands) {
            _ if is_struct => self.record(head, operands)?,
            ("vector", _) => Shape::Vector(self.list(operands, None, false)?),
            ("app", [view, inner]) => Shape::View(view.clone(), self.pattern(inner, false)?),
            ("struct", [name, fields]) => match fields.as_list() {
                Some(fields) => self.record(name, fields)?,
                None => self.record(name, &[])?,
            },
            ("var", [name]) => return self.pattern(name, false).map(Some),
            ("box", [inner]) => {
                let tag = Symbol::new("box=");
                Shape::Record(tag, vec![((tag, 0), self.pattern(inner, false)?)])
            }
            ("==", [value]) => Shape::Same(value.clone()),
            ("list", _) | (_, []) => return self.list(operands, None, false).map(Some),
            (_, [items @ .., tail]) => return self.list(items, Some(tail), false).map(Some),
        };
        self.add(shape).map(Some)
    }

    fn record(&mut self, name: &Datum, fields: &[Datum]) -> Result<Shape> {
        let Some(record) = self.expander.record_type(name)? else {
            return Err(Diagnostic::error(name.span, "expected the name of a record type"));
        };
        if let Some(extra) = fields.get(record.fields.len()) {
            return Err(Diagnostic::error(extra.span, "the record has no field for this pattern"));
        }
        let fields = record.fields.iter().copied().zip(self.each(fields)?).collect();
        let shape = Shape::Record(record.interned.tag, fields);
        let Some(predicate) = record.predicate else { return Ok(shape) };
        let predicate = Shape::Satisfies(self.expander.name_for(predicate, name.span));
        Ok(Shape::And(vec![self.add(predicate)?, self.add(shape)?]))
    }

    /// The repetitions that the ellipsis at the start of `items` allows, and its length in items.
    fn bounds(&self, items: &[Datum]) -> Option<(Bounds, usize)> {
        let count = |index: usize| match items.get(index)?.as_atom()? {
            &Atom::Number(Number::Small(count)) => usize::try_from(count).ok(),
            _ => None,
        };
        Some(match self.expander.spelling(items.first()?)? {
            "..." | "___" => ((0, None), 1),
            "**1" => ((1, None), 1),
            "..=" | "=.." => ((count(1)?, count(1)), 2),
            "..*" | "*.." => ((count(1)?, Some(count(2)?)), 3),
            word => ((word.strip_prefix("..").or(word.strip_prefix("__"))?.parse().ok()?, None), 1),
        })
    }

    fn list(
        &mut self,
        mut items: &[Datum],
        tail: Option<&Datum>,
        quoted: bool,
    ) -> Result<PatternId> {
        let mut parts: Vec<(PatternId, Option<Bounds>)> = Vec::new();
        let mut rest = None;
        while let [item, later @ ..] = items {
            // The reader flattens `(a . (? b))` and `(a . ,b)`.
            let may_be_tail = quoted || self.dialect != Dialect::Racket;
            if may_be_tail && !parts.is_empty() && tail.is_none() && self.starts_tail(items, quoted)
            {
                rest = Some(self.pattern(&joined(items, None, item.span), quoted)?);
                break;
            }
            items = later;
            if let Some([word, inner]) = item.as_list()
                && quoted
                && self.expander.spelling(word) == Some("unquote-splicing")
            {
                let inner = self.pattern(inner, false)?;
                match self.patterns[inner].shape {
                    _ if later.is_empty() && tail.is_none() => rest = Some(inner),
                    Shape::Any | Shape::Variable => parts.push((inner, Some((0, None)))),
                    _ => {
                        let message = "before the end of a list, `,@` of more than a variable is not supported";
                        return Err(Diagnostic::error(item.span, message));
                    }
                }
                continue;
            }
            let ellipsis = self.bounds(later);
            items = &later[ellipsis.map_or(0, |(_, length)| length)..];
            parts.push((self.pattern(item, quoted)?, ellipsis.map(|(bounds, _)| bounds)));
        }
        let repeats: Vec<_> = parts.iter().filter_map(|&(_, bounds)| bounds).collect();
        let is_racket = self.dialect == Dialect::Racket;
        if repeats.len() > 1 && (!is_racket || repeats.iter().any(|own| own.1.is_some())) {
            let message = "only Racket's patterns can have a second ellipsis in one list";
            return Err(Diagnostic::error(self.span, message));
        }
        let mut rest = match (rest, tail) {
            (Some(rest), _) => rest,
            (None, Some(tail)) => self.pattern(tail, quoted)?,
            (None, None) => self.add(Shape::Constant(Datum::atom(Atom::Null, self.span)))?,
        };
        let mut is_greedy = false;
        for (trailing, (each, bounds)) in parts.into_iter().rev().enumerate() {
            rest = self.add(match bounds {
                Some((least, most)) => {
                    Shape::Repeat(Repeat { each, least, most, trailing, is_greedy, rest })
                }
                None => Shape::Pair(each, rest),
            })?;
            is_greedy |= bounds.is_some();
        }
        Ok(rest)
    }

    fn starts_tail(&self, items: &[Datum], quoted: bool) -> bool {
        match (self.expander.spelling(&items[0]), items.len()) {
            (Some("unquote"), 2) => quoted,
            (Some("quote" | "quasiquote"), 2) | (Some("="), 3) => !quoted,
            (Some("?" | "$" | "and" | "or" | "not"), 2..) => !quoted,
            _ => false,
        }
    }
}

/// Whether the forms may use the name as a variable: other than to head a list, or quoted.
fn is_operand(name: &Datum, forms: &[Datum]) -> bool {
    const SEARCHED: usize = 10_000;
    let mut pending: Vec<_> = forms.iter().collect();
    for _ in 0..SEARCHED {
        let Some(form) = pending.pop() else { break };
        match form.children() {
            [] if form == name => return true,
            [head, ..] if head.as_symbol().is_some_and(|head| head.as_str() == "quote") => {}
            [head, rest @ ..] if head.as_symbol().is_some() => {
                // `(map list a b)` hands on the builtin.
                let takes_procedure = head.as_symbol().is_some_and(|head| {
                    ["map", "apply", "fold"].iter().any(|word| head.as_str().contains(word))
                });
                pending.extend(rest.iter().enumerate().filter_map(|(index, operand)| {
                    (index > 0 || !takes_procedure || operand != name).then_some(operand)
                }));
            }
            all => pending.extend(all),
        }
    }
    false
}
