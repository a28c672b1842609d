//! Answers as JSON. Data are given as Scheme text.

use serde_json::{Value, json};

use crate::syntax::Datum;

/// Changes when a field is removed or changes its meaning, but not when one is added.
const VERSION: u32 = 1;

/// The text of an answer with these fields.
fn answer(mut fields: Value) -> String {
    fields["version"] = VERSION.into();
    format!("{fields:#}\n")
}

pub fn result(result: &Datum) -> String {
    answer(json!({ "result": result.to_string() }))
}
