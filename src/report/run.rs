//! What a run returned, and what it cost.

use indicatif::{HumanBytes, HumanCount};

use crate::similix::forms::Form;
use crate::standard::{Options, Statistics};

use crate::syntax::{Datum, pretty, with_local_labels};

const WIDTH: usize = 80;

/// The result as Scheme text. A program prints form by form, so that any Scheme can load it.
pub fn result(result: &Datum) -> String {
    match result.as_list().filter(|forms| is_program(forms)) {
        Some(forms) => program(&with_local_labels(forms)),
        None => program(std::slice::from_ref(result)),
    }
}

/// Top-level forms, with a blank line around each that takes several lines.
pub fn program(forms: &[Datum]) -> String {
    let mut text = String::new();
    let mut was_tall = false;
    for form in forms {
        let printed = pretty(form, WIDTH);
        let is_tall = printed.contains('\n');
        if !text.is_empty() && (was_tall || is_tall) {
            text.push('\n');
        }
        text.extend([&printed, "\n"]);
        was_tall = is_tall;
    }
    text
}

fn is_program(forms: &[Datum]) -> bool {
    let keyword = |form: &Datum| Some(form.as_list()?.first()?.as_symbol()?.as_str());
    let starts_program = |keyword: &str| {
        matches!(keyword, "define" | "load" | "import" | "use-modules" | "require" | "struct")
            || Form::named(keyword).is_some_and(Form::is_declaration)
            || keyword.starts_with("define-")
    };
    forms.first().and_then(keyword).is_some_and(starts_program)
}

/// The table that `--stats` prints.
pub fn statistics(statistics: &Statistics, options: &Options) -> String {
    let Statistics { minor_collections: minor, major_collections: major, .. } = *statistics;
    let measured = match statistics.measured_overhead {
        Some(percentage) => format!("{percentage:.0}% measured"),
        None => "too few major collections to measure".into(),
    };
    let requested = options.space_overhead.map(|percentage| format!(", {percentage}% requested"));
    let rows = [
        ("steps", HumanCount(statistics.steps).to_string()),
        ("allocated", HumanBytes(statistics.allocated).to_string()),
        ("promoted", HumanBytes(statistics.promoted).to_string()),
        ("peak heap", HumanBytes(statistics.peak).to_string()),
        ("collections", format!("{} minor, {} major", HumanCount(minor), HumanCount(major))),
        ("longest pause", format!("{:.2} ms", statistics.longest_pause.as_secs_f64() * 1e3)),
        ("space overhead", measured + &requested.unwrap_or_default()),
    ];
    rows.map(|(name, value)| format!("{name:<16}{value}\n")).concat()
}
