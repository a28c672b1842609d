//! The built-in procedures and macros that are written in Scheme. Both interpretations run them,
//! so each is sound by construction, and its style decides how precisely it is analysed:
//!
//! - Lists are built by direct recursion, never by mutation or by accumulating and reversing.
//! - The first step of a loop is peeled off where that keeps a non-empty list non-empty.
//! - Optional operands are told apart by `(null? rest)`, which each call site decides.
//! - A failure never returns.
//! - Where a real Scheme may give a value and the library cannot, it has `(%unknown "reason")`.
//!   An error there would let the analysis prove that nothing comes after.
//!
//! Each definition starts in the first column. Only library code can name one that starts with `%`.

use std::sync::LazyLock;

use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::builtins::primitives::Primitive;
use crate::syntax::{Datum, Symbol, read_first};

/// The procedure with which a generating extension tidies its residual. No analysis looks inside it.
pub const TIDY_RESIDUAL: &str = "tidy-residual";

/// The `define` or `define-syntax` form of a name. Only the forms asked for are ever parsed.
pub fn definition(name: Symbol) -> Option<Datum> {
    let (form, _) = read_first(INDEX.get(name.as_str())?).ok()??;
    Some(form)
}

/// The definition for which this is only another name, or else itself.
pub fn unaliased(name: Symbol) -> Symbol {
    let original = definition(name).and_then(|form| match (form.keyword(), form.children()) {
        ("define", [_, own, value]) => own.as_symbol().and(value.as_symbol()),
        _ => None,
    });
    original.map_or(name, unaliased)
}

/// The file that defines a name, without its extension.
pub fn topic(name: &str) -> Option<&'static str> {
    let start = INDEX.get(name)?.as_ptr();
    let holds = |(_, file): &&(&str, &str)| file.as_bytes().as_ptr_range().contains(&start);
    FILES.iter().find(holds).map(|&(topic, _)| topic)
}

/// The rest of its file, from each place where the library has this text.
pub fn occurrences(text: &'static str) -> impl Iterator<Item = &'static str> {
    FILES
        .iter()
        .flat_map(move |(_, file)| memmem::find_iter(file.as_bytes(), text).map(|at| &file[at..]))
}

/// Whether a definition only stands in for the outside world, as `current-second` does. Its code
/// then shows no effect, but a real Scheme's has one.
pub fn stands_for_outside(name: &str) -> bool {
    topic(name).is_some_and(|topic| topic.ends_with("system"))
}

/// Whether the name is that of a primitive or of a definition here.
pub fn is_built_in(name: &str) -> bool {
    INDEX.contains_key(name) || Primitive::named(name).is_some()
}

/// The letters between `c` and `r`, if this is the name of such a selector.
pub fn selector_path(name: &str) -> Option<&str> {
    let name = match name {
        "first" => "car",
        "rest" => "cdr",
        "second" => "cadr",
        "third" => "caddr",
        "fourth" => "cadddr",
        _ => name,
    };
    let path = name.strip_prefix('c')?.strip_suffix('r')?;
    (!path.is_empty() && path.bytes().all(|letter| b"ad".contains(&letter))).then_some(path)
}

/// The names that users may see, in a fixed order.
pub fn names() -> impl Iterator<Item = &'static str> {
    definitions().map(|(name, _)| name).filter(|name| !name.starts_with('%'))
}

/// The names that a standard library, such as `(srfi :1)` or `srfi/1`, exports with a meaning of its
/// own. Each comes with the name that has that meaning here.
pub fn imported_meanings(library: &Datum) -> Vec<(Symbol, Symbol)> {
    let parts = if library.as_symbol().is_some() {
        std::slice::from_ref(library)
    } else {
        library.children()
    };
    let words =
        parts.iter().filter_map(Datum::as_atom).map(ToString::to_string).collect::<Vec<_>>();
    let words = words.iter().flat_map(|word| word.split('/'));
    let words: Vec<_> =
        words.map(|word| word.trim_start_matches("srfi-").trim_start_matches(':')).collect();
    let wanted = match words[..] {
        ["rnrs"] => "%rnrs-".to_string(),
        [family @ ("srfi" | "rnrs" | "scheme"), part, ..] => format!("%{family}-{part}:"),
        _ => return Vec::new(),
    };
    let own = definitions().map(|(name, _)| name).filter(|name| name.starts_with(&wanted));
    own.filter_map(|name| Some((Symbol::new(name.split_once(':')?.1), Symbol::new(name)))).collect()
}

/// Whether `(features)` lists this name.
pub fn has_feature(feature: &str) -> bool {
    let Some(form) = definition(Symbol::new("%features")) else { return false };
    let quotation = &form.children()[2];
    quotation.children()[1]
        .children()
        .iter()
        .any(|item| item.as_symbol() == Some(Symbol::new(feature)))
}

macro_rules! files {
    ($($topic:literal $(in $folder:literal)?),*) => {
        &[$(($topic, include_str!(concat!($($folder,)? "library/", $topic, ".scm")))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "alists",
    "annotations" in "../similix/",
    "builders",
    "bytevectors",
    "characters",
    "chez",
    "collections",
    "conditions",
    "control",
    "dialects/chez",
    "dialects/guile",
    "dialects/imports",
    "dialects/r7rs",
    "dialects/racket",
    "exceptions",
    "file-system",
    "folds",
    "lists",
    "loops",
    "macros",
    "numbers",
    "ports",
    "racket",
    "records",
    "searches",
    "similix" in "../similix/",
    "similix-programs" in "../similix/",
    "sorting",
    "staging",
    "staging-graphs",
    "staging-growth",
    "staging-host",
    "staging-identity",
    "staging-lifts",
    "staging-model",
    "staging-shapes",
    "strings",
    "syntax",
    "system",
    "tables",
    "tidying/mod",
    "tidying/rewrites",
    "tidying/substitution",
    "tidying/trees",
    "tidying/uses",
    "tidying/writing",
    "unfoldings",
    "unfoldings-store",
    "vectors"
];

static INDEX: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| definitions().collect());

/// Each defined name, with the rest of its file from the start of its definition.
fn definitions() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().flat_map(|(_, file)| {
        memmem::find_iter(file.as_bytes(), "\n(define").filter_map(|end_of_line| {
            let text = &file[end_of_line + 1..];
            let (_, header) = text.strip_prefix("(define")?.split_once(' ')?;
            let name = header.trim_start_matches('(').split([' ', ')', '\n']).next()?;
            Some((name, text))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Result;
    use crate::expand::{Host, Limits, expand};
    use crate::ir::{Global, Origin};
    use crate::syntax::{FileId, Span, read_all};

    struct NoHost;

    impl Host for NoHost {
        fn load(&mut self, _: &str, _: Span) -> Result<Vec<Datum>> {
            unreachable!("the library loads no file")
        }
    }

    #[test]
    fn every_procedure_expands_and_names_only_what_is_defined() {
        let values = names().filter(|name| !INDEX[name].starts_with("(define-syntax"));
        let text = format!("(list {})", values.collect::<Vec<_>>().join(" "));
        let forms = read_all(&text, FileId::NONE).unwrap();
        let (program, warnings) = expand(forms, &mut NoHost, &Limits::default()).unwrap();
        assert!(warnings.is_empty(), "{warnings:?}");
        assert!(program.lambdas.len() > 500);
        for global in &program.globals {
            let is_deliberate = ["eval", Global::REFUSAL].contains(&global.name.as_str());
            assert!(is_deliberate || global.origin == Origin::Library, "{}", global.name);
            let is_seen = crate::builtins::signature::state::is_assigned(global.name);
            assert!(
                is_seen || !global.assigned,
                "no plain `set!` shows that {} changes",
                global.name
            );
        }
    }

    #[test]
    fn every_form_is_indexed_under_a_name_of_its_own() {
        let forms: Vec<_> =
            FILES.iter().flat_map(|(_, file)| read_all(file, FileId::NONE).unwrap()).collect();
        assert_eq!(forms.len(), definitions().count());
        for (form, (name, _)) in forms.iter().zip(definitions()) {
            assert!(
                definition(Symbol::new(name)).as_ref() == Some(form),
                "{name} is defined twice"
            );
            assert_eq!(Primitive::named(name), None, "{name} is also a primitive");
        }
    }
}
