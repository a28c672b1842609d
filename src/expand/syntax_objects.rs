//! Forms on their way to a transformer, and back.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::emit::integer;
use super::expander::Expander;
use super::identifiers::{Layer, Maker, Wrap};
use super::scope::Scope;
use super::transformers::Conversation;
use crate::diagnostic::Result;
use crate::ir::ExpressionId;
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Kind, Number, Span, Symbol};

/// Where an identifier on the machine comes from. It holds the number of one of these.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Origin {
    wrap: Wrap,
    scope: Scope,
    /// The conversation whose input it is part of, or 0 if a template wrote it.
    input_of: usize,
}

/// Number 0 stands for no origin, as that of a generated name.
#[derive(Default)]
pub struct Origins {
    all: Vec<Origin>,
    numbers: FxHashMap<Origin, usize>,
}

impl Expander<'_> {
    /// An identifier's name, marks and origin, as the machine has them. Input counts as having one
    /// more mark, so that no identifier of a template is `bound-identifier=?` to it.
    fn fields(&mut self, identifier: Symbol, scope: Scope, input_of: usize) -> [Atom; 3] {
        let (name, wrap) = self.identifiers.split(identifier);
        let (origin, Origins { all, numbers }) =
            (Origin { wrap, scope, input_of }, &mut self.phase.origins);
        let number = *numbers.entry(origin).or_insert_with(|| {
            all.push(origin);
            all.len()
        });
        let marks = 2 * self.identifiers.macro_marks(wrap) as usize + usize::from(input_of > 0);
        [Atom::Symbol(name), integer(marks), integer(number)]
    }

    /// The code that makes an identifier of a template.
    pub fn quoted_identifier(&mut self, name: Symbol, span: Span) -> Result<ExpressionId> {
        let scope = self.context.macro_scope.unwrap_or(self.context.scope.top_level());
        let operands = self.fields(name, scope, 0).map(|atom| self.atom(atom, span));
        self.call_library("%identifier", operands, span)
    }

    /// The form as a syntax object. `heads` is the place of the list that it starts, if it does.
    pub fn wrapped(&mut self, form: &Datum, heads: Span, talk: &mut Conversation) -> Datum {
        talk.nodes += 1;
        if let Some(identifier) = form.as_symbol() {
            let fields = self.fields(identifier, self.context.scope, talk.number);
            let fields = fields.into_iter().chain([integer(talk.places.len())]);
            talk.places.push([form.span, heads]);
            let fields = fields.map(|atom| Datum::atom(atom, Span::NONE));
            return Datum::vector([talk.marker.clone()].into_iter().chain(fields).collect(), heads);
        }
        let items = form.children().iter().enumerate().map(|(index, item)| {
            let heads = if index == 0 { form.span } else { Span::NONE };
            // Data may share parts, and so be far larger than their text. The caller charges.
            let is_affordable = talk.nodes <= self.most_work();
            if is_affordable { deeper(|| self.wrapped(item, heads, talk)) } else { item.clone() }
        });
        form.with_children(items.collect())
    }

    /// The form that a syntax object stands for, with the place of a list that it would start. What
    /// is not from this step's input gains the step's mark, and has the place of the use.
    pub fn unwrapped(&mut self, object: &Datum, talk: &mut Conversation) -> (Datum, Span) {
        talk.nodes += 1;
        if let (Kind::Vector(_), [first, name, _, origin, place]) =
            (&object.kind, object.children())
            && first.as_atom() == talk.marker.as_atom()
            && let Some(name) = name.as_symbol()
        {
            let origin =
                count(origin).and_then(|own| self.phase.origins.all.get(own.checked_sub(1)?));
            let Origin { wrap, scope, input_of } = origin.copied().unwrap_or(Origin {
                wrap: Wrap::default(),
                scope: talk.scope,
                input_of: 0,
            });
            let keeper = Maker::Keeper(self.context.scope.number);
            let mark = if input_of == 0 { talk.mark } else { talk.mark.made_by(keeper) };
            let (wrap, places) = match input_of == talk.number {
                true => (wrap, count(place).and_then(|index| talk.places.get(index))),
                false => (self.identifiers.wrap(Layer { mark, scope, inner: wrap }), None),
            };
            let [own, heads] = places.copied().unwrap_or([talk.span, Span::NONE]);
            return (Datum::symbol(self.identifiers.join(name, wrap), own), heads);
        }
        let mut span = talk.span;
        let items = object.children().iter().enumerate().map(|(index, item)| {
            let (item, heads) = deeper(|| self.unwrapped(item, talk));
            span = if index == 0 && heads.is_known() { heads } else { span };
            item
        });
        let form = object.with_children(items.collect());
        (Datum { span, ..form }, Span::NONE)
    }
}

fn count(datum: &Datum) -> Option<usize> {
    let &Atom::Number(Number::Small(number)) = datum.as_atom()? else { return None };
    usize::try_from(number).ok()
}

/// The output of a transformer that works on plain data, and so loses places. A list that was
/// copied from the input gets its places back, and the rest has the place of the use.
pub fn with_places(output: &Datum, input: &Datum) -> Datum {
    let mut originals = FxHashMap::default();
    for operand in input.children() {
        index_lists(operand, &mut originals);
    }
    placed(output, &originals, input.span).0
}

/// Files each list in the datum under its hash, and returns the datum's own.
fn index_lists<'d>(datum: &'d Datum, lists: &mut FxHashMap<u64, &'d Datum>) -> u64 {
    let parts = datum.children().iter().map(|child| deeper(|| index_lists(child, lists)));
    let hash = hash_of(datum, &parts.collect::<Vec<_>>());
    if !datum.children().is_empty() {
        lists.entry(hash).or_insert(datum);
    }
    hash
}

fn placed(datum: &Datum, originals: &FxHashMap<u64, &Datum>, span: Span) -> (Datum, u64) {
    let parts = datum.children().iter().map(|child| deeper(|| placed(child, originals, span)));
    let (items, hashes): (Vec<_>, Vec<_>) = parts.unzip();
    let hash = hash_of(datum, &hashes);
    let copy = Datum { span, ..datum.with_children(items) };
    match originals.get(&hash) {
        Some(&original) if *original == copy => (original.clone(), hash),
        _ => (copy, hash),
    }
}

fn hash_of(datum: &Datum, children: &[u64]) -> u64 {
    FxBuildHasher.hash_one((datum.as_atom(), children))
}
