//! The alternatives that `check --coverage` found unused.

use super::comparison::place_lines;
use super::grammar::NAME;
use crate::grammar::Coverage;
use crate::syntax::Sources;

/// Each coverage comes with the name of its reading, if the subject has several.
pub fn coverage(coverages: &[(Option<&str>, Coverage)], sources: &Sources) -> String {
    let mut text = String::new();
    for (reading, Coverage { notation, total, unused }) in coverages {
        let of = reading.map(|name| format!(" for {name} programs")).unwrap_or_default();
        let ending = if unused.is_empty() { "" } else { " Never used:" };
        text += &format!("\nAlternatives used{of}: {} of {total}.{ending}\n", total - unused.len());
        for &(production, choice) in unused {
            let (name, pattern) =
                (notation.name_text(production), notation.pattern_text(choice.pattern));
            text += &format!("  {NAME}{name}{NAME:#} ::= {pattern}\n");
            let places = place_lines(&choice.places, sources);
            text.extend(places.iter().map(|line| format!("      {line}\n")));
        }
    }
    text
}
