//! The rules of a grammar of text, each with its railroad diagram.

use maud::{Markup, html};
use railroad::{Choice, Comment, Empty, NonTerminal, Optional, Repeat, Terminal};

use super::Places;
use super::railroads::{
    DEEPEST, MOST_ALTERNATIVES, MOST_BOXES, Track, at_most, drawn, in_rows, link,
};
use super::rules::{Extras, WIDTH, anchor, cards};
use crate::report::listing::Listing;
use crate::report::visible::visible;
use crate::text::{Grammar, Pattern, quoted};

pub fn rules(grammar: &Grammar, subject: usize, places: &Places) -> Markup {
    let drawing = Drawing { grammar, subject };
    let extras = grammar.rules.iter().map(|rule| Extras {
        smallest: None,
        diagram: drawn(drawing.track(&rule.body, 0)),
        remarks: Vec::new(),
    });
    html! {
        p.hint {
            "Choose an alternative to see the forms that print it. "
            code { "?" } " makes what is before it optional, " code { "*" } " and " code { "+" }
            " repeat it, and " code { "[^<]" } " is any character but " code { "<" } "."
        }
        (cards(&grammar.listing(WIDTH), extras, subject, places))
    }
}

struct Drawing<'a> {
    grammar: &'a Grammar,
    subject: usize,
}

impl Drawing<'_> {
    fn track(&self, pattern: &Pattern, depth: usize) -> Track {
        let inner = |part: &Pattern| self.track(part, depth + 1);
        match pattern {
            _ if depth > DEEPEST => Box::new(Comment::new("…".into())),
            Pattern::Literal(text, _) => Box::new(Terminal::new(visible(&quoted(text)))),
            &Pattern::Rule(rule, _) => {
                link(self.grammar.name(rule), &anchor(self.subject, rule.index()))
            }
            Pattern::Sequence(items) => in_rows(at_most(MOST_BOXES, items, inner)),
            Pattern::Choice(choices) if !choices.is_empty() => {
                Box::new(Choice::new(at_most(MOST_ALTERNATIVES, choices, inner)))
            }
            Pattern::Repeat(item) => Box::new(Optional::new(Repeat::new(inner(item), Empty))),
            _ => Box::new(NonTerminal::new(
                self.grammar.pattern_pieces(pattern, usize::MAX).remove(0).text,
            )),
        }
    }
}
