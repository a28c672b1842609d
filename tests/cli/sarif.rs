//! `--format sarif`, held to the rules of the published schema of SARIF 2.1.0.

use insta::assert_snapshot;
use serde_json::Value;

use crate::{Folder, items, text};

/// From the schema: each kind of object that absint writes, with the kinds of its properties.
/// `!` marks a required one and `*` an array. The schema allows no property that it does not name.
const OBJECTS: [(&str, &str); 13] = [
    ("log", "$schema:uri !version:version !runs:*run"),
    ("run", "!tool:tool invocations:*invocation columnKind:columnKind results:*result"),
    ("tool", "!driver:toolComponent"),
    ("toolComponent", "!name:string version:string rules:*reportingDescriptor"),
    ("reportingDescriptor", "!id:string shortDescription:message"),
    ("invocation", "!executionSuccessful:boolean toolExecutionNotifications:*notification"),
    ("notification", "level:level !message:message locations:*location"),
    (
        "result",
        "ruleId:string level:level !message:message locations:*location relatedLocations:*location",
    ),
    ("message", "!text:string"),
    ("location", "id:positive physicalLocation:physicalLocation message:message"),
    ("physicalLocation", "!artifactLocation:artifactLocation region:region"),
    ("artifactLocation", "uri:uri"),
    ("region", "!startLine:positive startColumn:positive endLine:positive endColumn:positive"),
];

fn conforms(value: &Value, kind: &str) {
    let is_among = |words: &str| words.split(' ').any(|word| value == word);
    let is_valid = match kind {
        "string" => value.is_string(),
        "boolean" => value.is_boolean(),
        "positive" => value.as_u64() >= Some(1),
        "version" => is_among("2.1.0"),
        "level" => is_among("none note warning error"),
        "columnKind" => is_among("utf16CodeUnits unicodeCodePoints"),
        "uri" => text(value).chars().all(|c| c.is_ascii_alphanumeric() || "%/:.-_".contains(c)),
        _ if kind.starts_with('*') => {
            let all = items(value);
            all.iter().for_each(|item| conforms(item, &kind[1..]));
            // Of these arrays, only those of results and notifications may repeat an item.
            let is_unique = (1..all.len()).all(|index| !all[..index].contains(&all[index]));
            is_unique || ["*result", "*notification"].contains(&kind)
        }
        _ => {
            let mut rest = value.as_object().unwrap().clone();
            for property in OBJECTS.iter().find(|own| own.0 == kind).unwrap().1.split(' ') {
                let (name, kind) = property.split_once(':').unwrap();
                match rest.remove(name.trim_start_matches('!')) {
                    Some(part) => conforms(&part, kind),
                    None => assert!(!name.starts_with('!'), "{value} lacks {name}"),
                }
            }
            rest.is_empty()
        }
    };
    assert!(is_valid, "{value} is no {kind}");
}

/// The exit code and the findings of a command, whose log must conform.
fn findings(folder: &Folder, command: &str) -> String {
    let outcome = folder.line(&format!("{command} --format sarif"));
    let log: Value = outcome.out.parse().unwrap();
    conforms(&log, "log");
    let (run, invocation) = (&log["runs"][0], &log["runs"][0]["invocations"][0]);
    let rules: Vec<_> =
        items(&run["tool"]["driver"]["rules"]).iter().map(|r| text(&r["id"])).collect();
    let place = |location: &Value| {
        let at = &location["physicalLocation"];
        let [a, b, c, d] =
            ["startLine", "startColumn", "endLine", "endColumn"].map(|name| &at["region"][name]);
        format!("{} {a}:{b}-{c}:{d}", text(&at["artifactLocation"]["uri"]))
    };
    let (code, success) = (outcome.code, &invocation["executionSuccessful"]);
    let mut shown = format!("$ {command}\nexit {code}, successful {success}, rules {rules:?}\n");
    for own in items(&run["results"]).iter().chain(items(&invocation["toolExecutionNotifications"]))
    {
        let places: Vec<_> = items(&own["locations"]).iter().map(place).collect();
        if let Some(rule) = own["ruleId"].as_str() {
            assert!(rules.contains(&rule) && places.len() == 1, "{own}");
        }
        let message = text(&own["message"]["text"]).replace('\n', "\n    ");
        shown +=
            &format!("{} {} at {places:?}\n    {message}\n", text(&own["level"]), own["ruleId"]);
        for related in own["relatedLocations"].as_array().into_iter().flatten() {
            shown += &format!("  - {}: {}\n", place(related), text(&related["message"]["text"]));
        }
    }
    shown + "\n"
}

#[test]
fn claims_are_results_at_their_places() {
    let folder = Folder::new()
        .with_contents("samples/tutorial", "")
        .with("skips.scm", "(install!)\n(define (main) '(a))")
        .with("copies.scm", "\n(define (main x) x)")
        .with("a b#λ.scm", "(define (main) \"𝄞\" '(f \"{0} [a](1) \u{202e}\"))");
    let commands = [
        "absint prove template.scm --bt s,s,d --never assoc --never vector-ref --never assoc",
        "absint prove ./template.scm --bt s,s,d --within target.bnf",
        "absint prove template-fixed.scm --bt s,s,d --never asssoc",
        "absint prove skips.scm --never b",
        "absint prove copies.scm --never b",
        "absint prove 'a b#λ.scm' --never f",
        "cat template.bnf | absint prove - --never upper",
    ];
    assert_snapshot!(commands.map(|command| findings(&folder, command)).concat());
    let absolute = format!("absint prove '{}' --never b", folder.path("copies.scm").display());
    assert!(findings(&folder, &absolute).contains("at [\"file:///"));
}

#[test]
fn files_outside_the_grammar_are_results() {
    let folder = Folder::new()
        .with("sums.scm", "(define (main n) (if (zero? n) '(zero) `(add ,(main (- n 1)))))")
        .with("good.scm", "(zero)")
        .with("bad.scm", "(add\n  (one))")
        .with("torn.scm", "(add");
    let commands = [
        "absint check sums.scm good.scm",
        "absint check sums.scm good.scm bad.scm --coverage",
        "absint check sums.scm torn.scm absent.scm bad.scm",
    ];
    assert_snapshot!(commands.map(|command| findings(&folder, command)).concat());
    assert_eq!(folder.line("absint check sums.scm good.scm --derivation --format sarif").code, 2);
}
