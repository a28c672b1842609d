//! The conditions of a verdict, for people.

use super::proofs::labelled;
use crate::builtins::dialect::Dialect;
use crate::driver::{Conditions, Entry};
use crate::syntax::Sources;

/// A label and its text.
pub(super) type Row = (&'static str, String);

/// All but the warnings. The dialect of a program that names none is no condition.
pub(super) fn assumptions(conditions: &Conditions) -> Vec<Row> {
    let Conditions { dialect, entry: _, given, trusts_skipped, assumed, warnings: _ } = conditions;
    let dialect = dialect.filter(|&dialect| dialect != Dialect::Mixed);
    let mut rows = Vec::from_iter(dialect.map(|dialect| ("dialect", dialect.to_string())));
    rows.extend(given.iter().map(|(name, file)| ("given", format!("{name} is in {file}"))));
    if *trusts_skipped {
        let text = "--trust-skipped: skipped forms change nothing, and unknown names are errors";
        rows.push(("assumed", text.into()));
    }
    rows.extend(assumed.iter().map(|&text| ("assumed", text.into())));
    rows
}

/// The same, after what `--entry` and `--bt` chose, for a reader who has not seen the command.
pub(super) fn all_assumptions(conditions: &Conditions) -> Vec<Row> {
    let mut rows = conditions.entry.as_ref().map(entry).unwrap_or_default();
    rows.extend(assumptions(conditions));
    rows
}

fn entry(entry: &Entry) -> Vec<Row> {
    let parameters = entry.parameters.iter().map(|name| format!(" {name}"));
    let rest = entry.rest.map(|name| format!(" . {name}"));
    let header = format!("`({}{})`", entry.name, parameters.chain(rest).collect::<String>());
    let levels = entry.levels.as_deref().unwrap_or_default();
    let has_two = levels.iter().all(|&level| level <= 1);
    let times = levels.iter().enumerate().map(|(index, level)| {
        let name = entry.parameter(index);
        let name = name.map_or(format!("argument {}", index + 1), |name| format!("`{name}`"));
        match level {
            0 => format!("{name} is static"),
            _ if has_two => format!("{name} is dynamic"),
            _ => format!("{name} comes at level {level}"),
        }
    });
    let times = (!levels.is_empty()).then(|| ("times", Vec::from_iter(times).join(", ")));
    [("entry", header)].into_iter().chain(times).collect()
}

fn rows(conditions: &Conditions, sources: &Sources) -> Vec<Row> {
    let mut rows = assumptions(conditions);
    rows.extend(conditions.warnings.iter().map(|warning| {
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
