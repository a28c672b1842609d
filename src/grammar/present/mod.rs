//! From a grammar of pairs to the notation that people read. The language stays the same.
//!
//! [`chains`] turns chains of pairs into lists with `...`; [`factoring`] shares the alternatives
//! that rules have in common; [`outline`] decides which rules are printed and which are written in
//! place; [`names`] names them, partly by their [`roles`]. Each is near-linear.
//!
//! The first three work on a [`draft`]. [`classes`] finds constants and copied input in it, and
//! [`declarations`] what every member has word for word. [`contents`] has the words for names.

mod chains;
mod classes;
mod contents;
mod declarations;
mod draft;
mod factoring;
mod names;
mod outline;
mod roles;

pub use names::LOOP_NAMES;

use super::{Grammar, Notation, Shape, is_writable_stem, simplify};

/// The grammar, simplified, as it is printed.
///
/// The one thing that the notation cannot say is a stem that would need bars. That is
/// widened to `<generated>`.
pub fn present(grammar: &Grammar) -> Notation {
    let mut grammar = simplify(grammar);
    if widen_unwritable_stems(&mut grammar) {
        grammar = simplify(&grammar);
    }
    let mut draft = chains::draft(&grammar);
    factoring::factor(&mut draft, &grammar);
    let (mut notation, hints) = outline::outline(draft);
    names::name(&mut notation, &hints);
    notation
}

fn widen_unwritable_stems(grammar: &mut Grammar) -> bool {
    let mut has_changed = false;
    for alternative in grammar.rules.iter_mut().flat_map(|rule| &mut rule.alternatives) {
        if matches!(alternative.shape, Shape::Stem(stem) if !is_writable_stem(stem)) {
            alternative.shape = Shape::generated();
            has_changed = true;
        }
    }
    has_changed
}
