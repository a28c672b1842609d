//! The page, used in a real browser. Without Chromium each test says that it is skipped.
//! `ABSINT_SCREENSHOTS=FOLDER` keeps pictures of what the tests saw.

mod driver;

use std::fs;
use std::process::Command;

use driver::{Browser, DOWN, ENTER, ESCAPE, RIGHT};
use serde_json::json;
use tempfile::TempDir;

const DESK: (u32, u32) = (1280, 720);
const PHONE: (u32, u32) = (400, 700);

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples");

/// A browser, and a folder in which to make its pages.
struct Reader {
    browser: Browser,
    folder: TempDir,
}

impl Reader {
    fn new(files: &[(&str, &str)]) -> Option<Self> {
        let reader = Self { browser: Browser::start()?, folder: TempDir::new().unwrap() };
        for (name, text) in files {
            fs::write(reader.folder.path().join(name), text).unwrap();
        }
        reader.browser.resize(DESK);
        Some(reader)
    }

    /// All that the command shows on a terminal. `@` stands for the folder of samples.
    fn absint(&self, command: &str) -> String {
        let words = command.split(' ').map(|word| word.replace('@', SAMPLES));
        let mut absint = Command::new(env!("CARGO_BIN_EXE_absint"));
        absint.args(words).current_dir(&self.folder).env_remove("CLICOLOR_FORCE");
        let output = absint.output().unwrap();
        assert_ne!(output.status.code(), Some(2), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8([output.stderr, output.stdout].concat()).unwrap()
    }

    fn open(&self, command: &str) -> &Browser {
        self.absint(&format!("{command} --format html -o page.html"));
        self.browser.open(&self.folder.path().join("page.html"));
        &self.browser
    }
}

/// A generator of this many rules, all on one line, with characters of several bytes in it.
fn one_line(rules: usize) -> String {
    let rule = |own| {
        let next = (own + 1) % rules;
        format!(
            "(define (f{own} x) \"λ𝄞\" (cond ((null? x) '(end{own})) ((car x) `(one{own} ,(f{next} (cdr x)))) \
             (else `(two{own} ,(f{next} (cdr x)) ,(f{own} (cdr x)))))) "
        )
    };
    (0..rules).map(rule).collect::<String>() + "(define (main x) (f0 x))"
}

const TWO_FILES: [(&str, &str); 2] = [
    ("main.scm", "(load \"parts.scm\")\n(define (main x) (if x (part x) '(halt)))"),
    (
        "parts.scm",
        "(define (part x)\n (case x\n ((1) '(halt))\n ((2) '(halt))\n ((3) '(halt))\n \
         ((4) '(halt))\n (else (list 'go (part (cdr x))))))",
    ),
];

fn words(text: &str) -> Vec<String> {
    let words = text.split(|character: char| !character.is_alphabetic());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

#[test]
fn the_page_says_all_that_the_terminal_does() {
    let skipping = "(install-rules!)\n(define (main x) (if x '(a) (oops)))\n(define (other) '(b))";
    let copying = "(define (main e) (if (pair? e) `(neg ,(main (car e))) (list 'id e)))";
    let merging =
        "(define (main) (let ((v (vector 'debug))) (vector-set! v 0 'go) (vector->list v)))";
    let files = [("skips.scm", skipping), ("copies.scm", copying), ("merges.scm", merging)];
    let Some(reader) = Reader::new(&files) else {
        return;
    };
    let leaky = "@/sources/env-leaky.scm --bt s,d";
    for (number, command) in [
        "skips.scm".into(),
        "prove skips.scm --never b".into(),
        "prove skips.scm --entry other --never a --never lamda --trust-skipped --dialect guile"
            .into(),
        format!(
            "prove {leaky} --given formula=@/formula.bnf --never assoc --within @/figure-6.bnf"
        ),
        format!("diff {leaky} @/sources/env-split.scm"),
        "diff skips.scm skips.scm".into(),
        "@/stack-code.scm --witnessed --witness-steps 20000".into(),
        "@/figure-6.scm --brief".into(),
        "size @/tutorial/passes.scm --entry desugar --witness-steps 100000".into(),
        "@/text/table.scm --text --given rows=@/text/rows.bnf".into(),
        "prove @/text/table-leak.scm --text --given rows=@/text/rows.bnf --escaped html".into(),
        "copies.scm".into(),
        "prove merges.scm --never debug --witness-steps 0".into(),
    ]
    .iter()
    .enumerate()
    {
        // A place has its file's full name as its title.
        let text = "document.body.innerText + all('.place').map((place) => place.title)";
        let shown = words(reader.open(command).value(text).as_str().unwrap());
        let mut missing = words(&reader.absint(command));
        // The page needs no heading for an explanation, or for the operators of a difference.
        let headings = words("note; operators that went and came");
        missing.retain(|word| !shown.contains(word) && !headings.contains(word));
        assert_eq!(missing, [""; 0], "{command}");
        reader.browser.screenshot(&format!("answer-{number}"));
    }
}

#[test]
fn conditions_are_beside_the_verdict_and_inputs_have_names() {
    let source = "(define (run env op) (if (eq? op 'neg) (- env) env))";
    let Some(reader) = Reader::new(&[("a.scm", source), ("op.bnf", "<op> ::= neg | id")]) else {
        return;
    };
    let page =
        reader.open("prove a.scm --entry run --bt d,s --given op=op.bnf --never - --never cra");
    let card = |index| {
        let text = page.value(&format!("all('#verdicts .card')[{index}].innerText"));
        text.as_str().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let expected = "never - refuted never cra proved Conditions entry (run env op) \
        times env is dynamic, op is static given op is in op.bnf \
        warning cra occurs nowhere in the program or the library";
    assert!(card(0).starts_with(expected), "{}", card(0));
    assert!(card(1).contains("input op = neg"), "{}", card(1));
}

#[test]
fn whatever_is_chosen_is_in_view() {
    let Some(reader) = Reader::new(&[("line.scm", &one_line(60))]) else { return };
    for (name, command) in [("cps", "@/cps.scm"), ("line", "line.scm")] {
        for size in [DESK, PHONE] {
            reader.browser.resize(size);
            let page = reader.open(command);
            page.click("one('.bnf .choice:has(.place)')", 1);
            assert_eq!(page.value("isMarkInView()"), true);
            page.screenshot(&format!("{name}-{}", size.0));
            assert_eq!(page.value("placesOutOfView()"), json!([]), "{command} at {size:?}");
            assert_eq!(page.value("document.documentElement.scrollWidth <= innerWidth"), true);
        }
    }
    let page = &reader.browser;
    page.click("having('.bnf .choice', '(end41)')", 1);
    assert_eq!(page.value("markedText()"), "(end41)");
    assert_eq!(page.value("all('.index a').length == all('.rule').length"), true);
}

#[test]
fn each_place_is_reached_and_names_its_file() {
    let Some(reader) = Reader::new(&TWO_FILES) else { return };
    let page = reader.open("main.scm");
    page.click("having('.bnf .choice', '(halt)')", 1);
    let mut reached = Vec::new();
    for _ in 0..5 {
        let place =
            "[document.activeElement.innerText, markedFile(), markedText(), isMarkInView()]";
        reached.push(page.value(place));
        page.press(RIGHT);
    }
    page.screenshot("places");
    let in_parts = (3..7).map(|line| ("parts.scm", format!("{line}:8")));
    let expected = [("main.scm", "2:34".into())].into_iter().chain(in_parts);
    let expected = expected.map(|(file, at)| json!([format!("{file}:{at}"), file, "(halt)", true]));
    assert_eq!(reached, Vec::from_iter(expected));
    page.press(DOWN);
    assert_eq!(page.value("markedText()"), "(list 'go (part (cdr x)))");
    page.press(ESCAPE);
    assert_eq!(page.value("markedText()"), json!(null));
}

#[test]
fn focus_and_position_return() {
    let Some(reader) = Reader::new(&[("line.scm", &one_line(60))]) else { return };
    let page = reader.open("line.scm");
    page.click("all('.index a')[40]", 1);
    page.click("one(':target .choice')", 1);
    page.value("one(':target .labelled a').focus()");
    let before = page.value("position()");
    page.press(ENTER);
    assert_eq!(page.value("document.activeElement.matches('.rule:target')"), true);
    page.click("one(':target .choice')", 1);
    let after = page.value("position()");
    assert!(after["top"] != before["top"] && after["marked"] != before["marked"]);
    for (step, expected) in [("/back", &before), ("/refresh", &before), ("/forward", &after)] {
        page.post(step, json!({}));
        assert_eq!(&page.value("position()"), expected, "{step}");
    }
    page.value("scrollBy(0, 3000)");
    let scrolled = page.value("position()");
    page.post("/refresh", json!({}));
    assert_eq!(page.value("position()"), scrolled);
}

#[test]
fn selecting_text_leaves_the_choice() {
    let Some(reader) = Reader::new(&TWO_FILES) else { return };
    let page = reader.open("main.scm");
    page.click("having('.bnf .choice', '(go')", 1);
    let (chosen, other) = (page.value("markedText()"), "having('.bnf .choice > code', '(halt)')");
    assert!(chosen.is_string());
    let state = || page.value("[markedText(), getSelection().toString().includes('al')]");
    page.drag(other, 40);
    assert_eq!(state(), json!([chosen, true]));
    page.value("getSelection().empty()");
    page.click(other, 2);
    assert_eq!(state(), json!([chosen, true]));
}

#[test]
fn the_page_prints_whole() {
    let Some(reader) = Reader::new(&TWO_FILES) else { return };
    for (name, command) in [("places", "main.scm"), ("desugar", "prove @/desugar.scm --never if")] {
        let page = reader.open(command);
        page.resize((700, 990));
        page.devtools("Emulation.setEmulatedMedia", json!({ "media": "print" }));
        assert_eq!(page.value("clipped('body *')"), json!([]));
        assert_eq!(page.value("document.documentElement.scrollWidth <= innerWidth"), true);
        assert_eq!(page.value("all('.place').every((place) => place.checkVisibility())"), true);
        let gap = "one('#source').offsetTop - one('main').offsetTop - one('main').offsetHeight";
        assert!(page.value(gap).as_i64().unwrap() >= -1, "the source covers the grammar");
        page.print(name);
    }
}
