//! The conditions of a verdict, for people.

use super::proofs::labelled;
use crate::builtins::dialect::Dialect;
use crate::driver::Conditions;
use crate::syntax::Sources;

/// Each condition with its label. The dialect of a program that names none is no condition.
pub(super) fn rows(conditions: &Conditions, sources: &Sources) -> Vec<(&'static str, String)> {
    let Conditions { dialect, given, trusts_skipped, warnings } = conditions;
    let dialect = dialect.filter(|&dialect| dialect != Dialect::Mixed);
    let mut rows = Vec::from_iter(dialect.map(|dialect| ("dialect", dialect.to_string())));
    rows.extend(given.iter().map(|(name, file)| ("given", format!("{name} is in {file}"))));
    if *trusts_skipped {
        let text = "--trust-skipped: skipped forms change nothing, and unknown names are errors";
        rows.push(("assumed", text.into()));
    }
    rows.extend(warnings.iter().map(|warning| {
        let place = warning.labels.first().and_then(|label| sources.position(label.0));
        let place = place.map(|place| format!("{place}: ")).unwrap_or_default();
        ("warning", place + &warning.message)
    }));
    rows
}

/// The verdicts' text, followed by their conditions if they have any.
pub(super) fn with_conditions(text: &str, conditions: &Conditions, sources: &Sources) -> String {
    let rows: String =
        rows(conditions, sources).iter().map(|(label, text)| labelled(label, text)).collect();
    let heading = if rows.is_empty() { "" } else { "\nconditions:\n" };
    format!("{}\n{heading}{rows}", text.trim_end())
}
