//! Which of the library's variables and kinds of record ever change. One program holds only a part
//! of the library, so this is read off the whole of its text.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::builtins::library;
use crate::syntax::{Datum, Symbol, read_first};

/// Whether the library assigns a variable of this name.
pub fn is_assigned(name: Symbol) -> bool {
    static NAMES: LazyLock<FxHashSet<Symbol>> = LazyLock::new(|| {
        let name = |text: &str| text.split_whitespace().nth(1).map(Symbol::new);
        library::occurrences("(set! ").filter_map(name).collect()
    });
    NAMES.contains(&name)
}

/// Whether the library changes records with this tag.
pub fn is_mutable(tag: Symbol) -> bool {
    static TAGS: LazyLock<FxHashSet<Symbol>> = LazyLock::new(|| {
        let tag = |text| {
            let (form, _): (Datum, _) = read_first(text).ok()??;
            form.children().get(2)?.children().get(1)?.as_symbol()
        };
        library::occurrences("(%record-set! ").filter_map(tag).collect()
    });
    TAGS.contains(&tag)
}
