//! The forms at the head of an extension and of its residuals, and the top-level names they use.
//!
//! Imports, record types and Similix's declarations are copied as they stand. If a declared name
//! would hide one that the generated code needs, they go in a scope of their own, which hands out
//! their procedures under names that are free.

use rustc_hash::{FxHashMap, FxHashSet};

use super::source::Source;
use super::write::VOCABULARY;
use crate::builtins::dialect::Dialect;
use crate::builtins::library;
use crate::diagnostic::{Diagnostic, Result};
use crate::expand::meaning;
use crate::ir::{ExpressionKind, GlobalId, Origin, Program, Role};
use crate::syntax::{Datum, FileId, Span, Symbol, read_all};

pub struct Declarations {
    /// As absint reads them.
    pub forms: Vec<Datum>,
    /// The same, without Similix's forms.
    pub portable: Vec<Datum>,
    /// What the residual calls each variable of the source.
    pub globals: FxHashMap<GlobalId, Symbol>,
}

/// Renames the declared operators of `source` that would hide something.
pub fn declare(program: &Program, source: &mut Source, standalone: bool) -> Result<Declarations> {
    check(program, source)?;
    let mut needed: FxHashSet<_> = VOCABULARY.split_whitespace().map(Symbol::new).collect();
    needed.extend(["append", "eq?", "vector-ref"].map(Symbol::new));
    needed.extend(source.operators.iter().filter(|o| !o.is_declared).map(|o| o.name));
    let stems: FxHashSet<_> = source.procedures.iter().map(|p| p.name.as_str()).collect();
    let is_generated = |name: Symbol| {
        let stem = name.as_str().trim_end_matches(|c: char| c.is_ascii_digit());
        stem != name.as_str()
            && (stem.ends_with('_') || stem.strip_suffix('-').is_some_and(|s| stems.contains(s)))
    };
    let hides = |name: Symbol| {
        needed.contains(&name)
            || is_generated(name)
            || library::selector_path(name.as_str()).is_some_and(|_| name.as_str().starts_with('c'))
            || standalone && library::is_built_in(name.as_str())
    };
    let mut taken: FxHashSet<_> = program.globals.iter().map(|global| global.name).collect();
    let mut fresh = |name: Symbol| {
        let starred = (1..).map(|count| Symbol::new(&format!("{name}{}", "*".repeat(count))));
        let mut free = starred.filter(|&name| meaning(name, None).is_none());
        free.find(|&name| taken.insert(name)).unwrap_or(name)
    };

    let declared = program.globals.iter().filter(|g| g.role.is_some() && g.origin == Origin::User);
    let mut used: FxHashSet<_> = declared.clone().map(|global| global.name).collect();
    let mut globals = FxHashMap::default();
    for global in source.initializers.iter().filter_map(|initializer| initializer.defines) {
        globals.entry(global).or_insert_with(|| {
            let name = program[global].name;
            let is_built_in = [name, program.dialect.variant(name)]
                .iter()
                .any(|name| library::is_built_in(name.as_str()));
            if hides(name) || is_built_in || !used.insert(name) { fresh(name) } else { name }
        });
    }

    let (imports, definitions): (Vec<_>, Vec<_>) =
        program.declarations.iter().partition(|declaration| is_import(&declaration.form));
    let mut header: Vec<_> = imports.into_iter().map(|import| import.form.clone()).collect();
    if Dialect::named_by(&header).unwrap_or_default() != program.dialect {
        let text = program.dialect.declaration().unwrap_or_default();
        header.splice(..0, read_all(text, FileId::NONE)?);
    }
    let mut forms: Vec<_> = definitions.iter().map(|each| each.form.clone()).collect();
    let mut portable: Vec<_> = definitions.iter().flat_map(|each| each.portable.clone()).collect();
    // A record type's own name is a variable or a keyword in other Schemes.
    let types = portable.iter().filter(|form| form.keyword() != "define");
    let types = types.filter_map(|form| form.children().get(1)?.parts().find_map(Datum::as_symbol));
    let mut own = (declared.filter(|global| !is_built_in_itself(program, global.name)))
        .map(|global| global.name)
        .chain(types);
    if own.any(hides) {
        let mut exports = indexmap::IndexMap::new();
        for operator in source.operators.iter_mut().filter(|operator| operator.is_declared) {
            let name = operator.name;
            operator.name = *exports
                .entry(name)
                .or_insert_with(|| if hides(name) { fresh(name) } else { name });
        }
        portable = vec![scoped(portable, &exports, fresh(Symbol::new("return")))];
        forms.clone_from(&portable);
    }
    let [forms, portable] = [forms, portable].map(|rest| [header.clone(), rest].concat());
    Ok(Declarations { forms, portable, globals })
}

/// The library's definitions that a residual's imports give to names. It imports each library whole.
pub fn imported_meanings(program: &Program) -> FxHashMap<Symbol, Symbol> {
    let imports = program.declarations.iter().map(|it| &it.form).filter(|form| is_import(form));
    imports.flat_map(|form| &form.children()[1..]).flat_map(library::imported_meanings).collect()
}

fn is_import(form: &Datum) -> bool {
    matches!(form.keyword(), "import" | "use-modules" | "require")
}

/// Whether a declaration only says what a built-in is, as `(defprim 1 car car)` does.
fn is_built_in_itself(program: &Program, name: Symbol) -> bool {
    let is_itself = |form: &Datum| matches!(form.children(), [_, own, value] if own.as_symbol() == Some(name) && own == value);
    program.declarations.iter().flat_map(|declaration| &declaration.portable).any(is_itself)
}

/// `(define-values (outer ...) (let ((return values)) definition ... (return inner ...)))`
fn scoped(
    definitions: Vec<Datum>,
    exports: &indexmap::IndexMap<Symbol, Symbol>,
    back: Symbol,
) -> Datum {
    let list = |items| Datum::list(items, Span::NONE);
    let symbol = |&name: &Symbol| Datum::symbol(name, Span::NONE);
    let word = |name| symbol(&Symbol::new(name));
    let head = vec![word("let"), list(vec![list(vec![symbol(&back), word("values")])])];
    let result = list([&back].into_iter().chain(exports.keys()).map(symbol).collect());
    let scope = list([head, definitions, vec![result]].concat());
    list(vec![word("define-values"), list(exports.values().map(symbol).collect()), scope])
}

/// A copied declaration must mean in the residual what it means among the rest of the source.
fn check(program: &Program, source: &Source) -> Result<()> {
    let used: FxHashSet<_> =
        source.operators.iter().filter(|o| o.is_declared).map(|o| o.name).collect();
    let mut seen = FxHashMap::default();
    for form in &program.forms {
        let Some(global) = form.defines.filter(|&global| program[global].role.is_some()) else {
            continue;
        };
        let name = program[global].name;
        let is_plain = |used: &GlobalId| {
            program[*used].origin == Origin::User && program[*used].role.is_none()
        };
        // The name may be the library's too, which is what the declaration then means.
        let is_own = |used: &GlobalId| library::topic(program[*used].name.as_str()).is_none();
        if let Some(used) = program.mentions(form.value).into_iter().filter(is_plain).find(is_own) {
            let other = program[used].name;
            return Err(Diagnostic::error(
                form.span,
                format!("the primitive `{name}` uses `{other}`, which is not one"),
            )
            .label(program[used].span, "it is defined here")
            .help(format!("declare `{other}` with `defprim` too")));
        }
        let is_record = !matches!(program[global].role, Some(Role::Primitive(_)));
        let is_own = matches!(program[form.value].kind, ExpressionKind::Global(g) if program[g].origin == Origin::Library);
        if is_record
            && !is_own
            && used.contains(&name)
            && let Some(first) = seen.insert(name, form.span)
        {
            return Err(
                changed(name, form.span, "defined again").label(first, "it is first defined here")
            );
        }
    }
    for expression in &program.expressions {
        if let ExpressionKind::SetGlobal(global, _) = expression.kind
            && program[global].role.is_some()
            && used.contains(&program[global].name)
        {
            return Err(changed(program[global].name, expression.span, "assigned"));
        }
    }
    Ok(())
}

fn changed(name: Symbol, span: Span, how: &str) -> Box<Diagnostic> {
    Diagnostic::error(span, format!("`{name}` is declared as an operator, and is {how}"))
        .note("the residual program copies the declaration, and would call the wrong procedure")
        .help("give one of the two another name")
}
