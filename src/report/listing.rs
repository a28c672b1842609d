//! A grammar of either kind as rules of styled text, which is all that a drawing of it needs.

use crate::grammar::{Notation, Piece};
use crate::syntax::Span;
use crate::text;

pub struct Listed {
    /// With its angle brackets.
    pub name: String,
    /// Each with the places that build it.
    pub alternatives: Vec<(Vec<Piece>, Vec<Span>)>,
}

pub trait Listing {
    /// The first is the start. Alternatives are broken into lines of about this width.
    fn listing(&self, width: usize) -> Vec<Listed>;
}

impl Listing for Notation {
    fn listing(&self, width: usize) -> Vec<Listed> {
        let rules = self.productions.iter().enumerate().map(|(index, rule)| Listed {
            name: self.name_text(index.into()),
            alternatives: (rule.choices.iter())
                .map(|choice| (self.pattern_pieces(choice.pattern, width), choice.places.clone()))
                .collect(),
        });
        rules.collect()
    }
}

impl Listing for text::Grammar {
    fn listing(&self, width: usize) -> Vec<Listed> {
        let rules = self.rules.iter().enumerate().map(|(index, rule)| Listed {
            name: self.name(index.into()),
            alternatives: (rule.body.alternatives().iter())
                .map(|pattern| (self.pattern_pieces(pattern, width), pattern.places()))
                .collect(),
        });
        rules.collect()
    }
}
