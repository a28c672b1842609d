//! The part of SARIF 2.1.0 that absint writes. The names are the standard's.

use std::path::{self, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use crate::report::json::document;
use crate::report::visible::visible;
use crate::syntax::{Sources, Span};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Serialize)]
struct Log {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    tool: Tool,
    invocations: [Invocation; 1],
    column_kind: &'static str,
    results: Vec<Result>,
}

#[derive(Serialize)]
struct Tool {
    driver: ToolComponent,
}

#[derive(Serialize)]
struct ToolComponent {
    name: &'static str,
    version: &'static str,
    rules: Vec<Rule>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub id: String,
    pub short_description: Message,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Invocation {
    execution_successful: bool,
    tool_execution_notifications: Vec<Notification>,
}

#[derive(Serialize)]
pub struct Notification {
    pub level: Level,
    pub message: Message,
    pub locations: Vec<Location>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Result {
    pub rule_id: String,
    pub level: Level,
    pub message: Message,
    pub locations: Vec<Location>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related_locations: Vec<Location>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Note,
    Warning,
    Error,
}

#[derive(Serialize)]
pub struct Message {
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Location {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<usize>,
    physical_location: PhysicalLocation,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<Message>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: ArtifactLocation,
    region: Region,
}

#[derive(Serialize)]
struct ArtifactLocation {
    uri: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: usize,
    start_column: usize,
    end_line: usize,
    end_column: usize,
}

/// The text of a log of one run.
pub fn log(rules: Vec<Rule>, results: Vec<Result>, notifications: Vec<Notification>) -> String {
    let driver = ToolComponent { name: "absint", version: env!("CARGO_PKG_VERSION"), rules };
    let invocation = Invocation {
        execution_successful: notifications.iter().all(|own| own.level != Level::Error),
        tool_execution_notifications: notifications,
    };
    let run = Run {
        tool: Tool { driver },
        invocations: [invocation],
        column_kind: "unicodeCodePoints",
        results,
    };
    document(&Log { schema: SCHEMA, version: "2.1.0", runs: [run] })
}

impl Message {
    /// To a viewer, braces would be placeholders and square brackets links.
    pub fn new(text: &str) -> Self {
        let text = visible(text.trim_end()).replace('{', "{{").replace('}', "}}");
        Self { text: text.replace('[', "\\[").replace(']', "\\]") }
    }
}

impl Location {
    /// Unless the span is in no file.
    pub fn new(span: Span, sources: &Sources) -> Option<Self> {
        sources.get(span.file).filter(|file| file.is_file())?;
        let (start, end) = (sources.position(span)?, sources.position(span.at_end())?);
        let region = Region {
            start_line: start.line,
            start_column: start.column,
            end_line: end.line,
            end_column: end.column,
        };
        let artifact_location = ArtifactLocation { uri: uri(start.file) };
        let physical_location = PhysicalLocation { artifact_location, region };
        Some(Self { id: None, physical_location, message: None })
    }
}

/// A relative path stays relative, so that it names the file in any checkout.
fn uri(path: &str) -> String {
    let parts: Vec<_> = path.split(path::is_separator).filter(|&part| part != ".").collect();
    let encoded = utf8_percent_encode(&parts.join("/"), ESCAPED_IN_URI).to_string();
    match Path::new(path).is_absolute() {
        true => format!("file:///{}", encoded.trim_start_matches('/')),
        false => encoded,
    }
}
