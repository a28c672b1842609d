//! The text that `format` makes of a template and a list.

use std::rc::Rc;

use super::strings::{Mode, literal, sort};
use super::{Reading, Source};
use crate::analysis::domain::kinds::{NULL, PAIR};
use crate::analysis::domain::store::{CAR, CDR};
use crate::analysis::domain::{ProducerId, Set};
use crate::builtins::dialect::Dialect;
use crate::builtins::template::{Directive, split_at_close};
use crate::support::deeper;
use crate::syntax::Atom;
use crate::text::{Pattern, Place, Sort};

impl Reading<'_> {
    pub(super) fn formatted(&mut self, template: ProducerId, arguments: Set) -> Pattern {
        let Some(Atom::String(text)) = self.state.store.values.as_atom(template).cloned() else {
            return sort(Sort::String);
        };
        self.filled(&text, self.place_of(template), arguments, None)
    }

    pub(super) fn iteration(&mut self, body: Rc<str>, list: Set) -> Pattern {
        let values = &mut self.state.store.values;
        let (end, pairs) =
            (values.may_be(list, NULL).then(Pattern::empty), values.select(list, PAIR));
        let more =
            (pairs != Set::EMPTY).then(|| self.filled(&body, Place::NONE, pairs, Some(&body)));
        Pattern::choice(end.into_iter().chain(more))
    }

    /// If the template is the `body` of an iteration, that goes on with the arguments that are left.
    fn filled(
        &mut self,
        mut template: &str,
        place: Place,
        mut arguments: Set,
        body: Option<&Rc<str>>,
    ) -> Pattern {
        let mut items = Vec::new();
        while let Some((before, rest)) = template.split_once('~') {
            items.push(Pattern::literal(before, place));
            let Ok(directive) = Directive::read(rest) else { return Pattern::nothing() };
            template = &rest[directive.spelling.len()..];
            let store = &mut self.state.store;
            let (first, later) = (store.of_pairs(arguments, CAR), store.of_pairs(arguments, CDR));
            let (piece, pads_left) = match directive.letter {
                _ if !directive.is_supported(self.code.dialect) => {
                    return Pattern::sequence(items).then(sort(Sort::String));
                }
                '~' | '%' | 'n' => {
                    items.push(Pattern::literal(
                        if directive.letter == '~' { "~" } else { "\n" },
                        place,
                    ));
                    continue;
                }
                '\n' => {
                    template = template.trim_start_matches([' ', '\t']);
                    continue;
                }
                '^' => {
                    let stop = store.values.may_be(arguments, NULL).then(Pattern::empty);
                    let pairs = store.values.select(arguments, PAIR);
                    let more = (pairs != Set::EMPTY)
                        .then(|| deeper(|| self.filled(template, place, pairs, body)));
                    return Pattern::sequence(items)
                        .then(Pattern::choice(stop.into_iter().chain(more)));
                }
                '{' => {
                    let Ok((body, after)) = split_at_close(template) else {
                        return Pattern::nothing();
                    };
                    template = after;
                    (self.rule(Source::Iteration(body.into(), first)), false)
                }
                'a' | 'c' => (self.text(first, Mode::Display), directive.has_at),
                's' => (self.text(first, Mode::Write), directive.has_at),
                'v' | 'e' => (self.text(first, Mode::Other), false),
                'd' => (self.text(first, Mode::Display), true),
                'b' => (self.numerals(first, Some(2)), true),
                'o' => (self.numerals(first, Some(8)), true),
                _ => (self.numerals(first, Some(16)), true),
            };
            let padding = directive.padding.unwrap_or(' ').to_string();
            let gap =
                if directive.width > 0 { literal(&padding).repeated() } else { Pattern::empty() };
            items.extend(if pads_left { [gap, piece] } else { [piece, gap] });
            arguments = later;
        }
        items.push(Pattern::literal(template, place));
        let is_done =
            self.code.dialect == Dialect::Guile || self.state.store.values.may_be(arguments, NULL);
        items.push(match body {
            Some(body) => self.rule(Source::Iteration(body.clone(), arguments)),
            None if is_done => Pattern::empty(),
            None => Pattern::nothing(),
        });
        Pattern::sequence(items)
    }
}
