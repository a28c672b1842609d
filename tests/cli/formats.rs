//! The page and DOT, and a program's text in them and in JSON.

use insta::assert_snapshot;
use serde_json::Value;

use crate::{Folder, text};

/// Valid both in a string and between bars.
const HOSTILE: &str = "</script><img onerror=x>]]>&lt;\\\"\\\\N'\u{1}\u{1b}]\u{202e}\u{ffff}";

/// Each value that stands between `before` and the next double quote.
fn values<'a>(page: &'a str, before: &'a str) -> impl Iterator<Item = &'a str> {
    page.split(before).skip(1).filter_map(|rest| rest.split('"').next())
}

#[test]
fn a_page_needs_nothing_else_and_its_links_lead_somewhere() {
    let folder = Folder::new().with_folder("samples").with("none.bnf", "<e> ::= <none>");
    let (old, new) = ("samples/tutorial/template.scm", "samples/tutorial/template-fixed.scm");
    for (command, shown) in [
        ("samples/sources/ackermann.scm --bt s,d".into(), "Calls between residual procedures"),
        (format!("prove {old} --bt s,s,d --never assoc"), "badge refuted"),
        (format!("diff {old} {new} --bt s,s,d"), "the operator <code>assoc"),
        ("none.bnf".into(), "&lt;none&gt;"),
    ] {
        let page = folder.line(&format!("absint {command} --format html")).out;
        assert!(page.contains(shown) && !page.contains(" src="), "{command}");
        for link in values(&page, "href=\"") {
            let id = link.strip_prefix('#').expect("a link leaves the page");
            assert_eq!(values(&page, " id=\"").filter(|&own| own == id).count(), 1, "{link}");
        }
        for end in values(&page, "data-end=\"") {
            assert_eq!(values(&page, " id=\"").filter(|&own| own == end).count(), 1, "{end}");
        }
    }
}

/// It has the text in a comment, a string, and the name of a recursive procedure that it generates.
fn hostile_program() -> String {
    format!("; {HOSTILE}\n(define (main) '((define (|{HOSTILE}|) (|{HOSTILE}| \"{HOSTILE}\"))))")
}

#[test]
fn text_stays_text_in_a_page() {
    let name = if cfg!(unix) { "<img onerror=x>\"\u{1b}].scm" } else { "a.scm" };
    let folder = Folder::new().with(name, hostile_program()).with("b.bnf", "<e> ::= b");
    for command in [&[name][..], &["prove", name, "--never", HOSTILE], &["diff", name, "b.bnf"]] {
        let page = folder.absint(&[command, &["--format=html"]].concat()).out;
        for part in ["class=\"railroad\"", "class=\"calls", "<li>; &lt;/script&gt;", "\\x202e;"] {
            assert!(page.contains(part), "{command:?} lacks {part}");
        }
        for part in ["<img", "]]>", "\u{1}", "\u{202e}", "\u{ffff}"] {
            assert!(!page.contains(part), "{command:?} has {part}");
        }
        assert_eq!(page.matches("</script>").count(), 1);
        assert!(page.ends_with("</html>\n"));
    }
}

#[test]
fn text_stays_text_in_json() {
    let folder = Folder::new().with("a.scm", hostile_program());
    let answer: Value = folder.line("absint run a.scm --format json").answer().parse().unwrap();
    folder.absint_reading(text(&answer["result"]), &["check", "a.scm", "-"]).answer();
}

#[test]
fn grammars_for_graphviz() {
    let folder = Folder::new().with_sample("figure-6.scm").with("a.scm", hostile_program());
    assert_snapshot!(
        folder.transcript(&[&["figure-6.scm", "--format=dot"], &["a.scm", "--format=dot"]])
    );
}

#[test]
fn records_show_in_every_format() {
    let program = |name| {
        format!(
            "(define-record-type {name} (make e) is? (e operand))
             (define (main x) (if (pair? x) (make (main (cdr x))) 'leaf))"
        )
    };
    let folder = Folder::new().with("neg.scm", program("Neg")).with("not.scm", program("Not"));
    let json = |command: &str| -> Value {
        folder.line(&format!("absint {command} --format json")).out.parse().unwrap()
    };
    assert_eq!(json("neg.scm")["rules"][0]["alternatives"][1]["pattern"], "#s(Neg <main>)");
    assert_eq!(json("run neg.scm '(a)'")["result"], "#s(Neg leaf)");
    let compared = json("diff neg.scm not.scm");
    let examples = ["old", "new"].map(|side| &compared[side]["examples"][0]);
    assert_eq!(examples.map(|own| &own["datum"]), ["#s(Neg leaf)", "#s(Not leaf)"]);
    assert!(examples.iter().all(|own| own["input"].is_array() && own["places"][0]["line"] == 1));
    for format in ["text", "html"] {
        let shown = folder
            .line(&format!("absint diff neg.scm not.scm --witness-steps 0 --format {format}"));
        assert!(
            shown.out.contains("#s(Neg leaf)") && shown.out.contains("#s(Not leaf)"),
            "{shown}"
        );
    }
    let page = folder.line("absint neg.scm --format html").out;
    let diagram = page.split("<svg").nth(1).unwrap().split("</svg>").next().unwrap();
    assert!(diagram.contains("#s(Neg"), "{diagram}");
}
