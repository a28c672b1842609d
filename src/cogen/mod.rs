//! The partial evaluator, as a generator of generating extensions. Knows nothing of the analysis.
//!
//! ```text
//! source → binding_times → staging → recursion → write
//! ```
//!
//! `cogen` turns the core language into a generating extension, whose forms keep the source's
//! places.
//!
//! | `src/cogen/` | Job |
//! |---|---|
//! | `source` | Keeps what the entry reaches, lifts lambdas, puts assigned variables in cells, classifies operators, and refuses the rest |
//! | `binding_times` | Binding-time analysis, for each pattern of each procedure. It records why a value is dynamic, and which objects can be told apart by identity |
//! | `declarations` | Copies imports and record types, and keeps top-level names apart |
//! | `choices` | Moves a call into the branches of its dynamic operand, if the analysis then finds fewer dynamic tests |
//! | `walk`, `division` | Find an interpreter's walk over its program, and the remedies that keep it static. `README.md` lists them |
//! | `staged`, `staging` | The two-level program, in which static closures are structures, and its making |
//! | `recursion` | Finds growing parameters, which go back to `binding_times` as dynamic, and places memo points |
//! | `write` | Writes the extension, with let insertion |
//! | `tidying` | Ends the extension with a call of `tidy-residual`, unless no residual can need it |
//! | `annotate`, `causes` | Say what was decided and why, at the source's places |
//! | `standalone` | Gathers the library definitions that an extension needs in another Scheme |
//!
//! Extensions call `staging.scm` and the other `staging-*.scm`, which `--standalone` copies. Their
//! host-specific part is `staging-host.scm` here and `cogen/portable.scm` in other Schemes.
//!
//! For levels (`docs/specializing.md`), `driver/source.rs` expands an extension and hands it to
//! `cogen` again.

mod annotate;
mod binding_times;
mod causes;
mod choices;
mod declarations;
mod division;
mod recursion;
mod source;
mod staged;
mod staging;
mod standalone;
#[cfg(test)]
pub mod tests;
mod tidying;
mod walk;
mod write;

use std::collections::BTreeMap;

pub use annotate::Annotation;
pub use causes::{Chain, Reason};
use rustc_hash::{FxHashMap, FxHashSet};

use self::division::Division;
use crate::builtins::library;
use crate::diagnostic::{Diagnostic, Result};
use crate::effort;
use crate::ir::{ExpressionKind, GlobalId, LambdaId, Program};
use crate::syntax::{Datum, Span, Symbol};

/// The effort of a step that keeps a few hundred bytes, so that the limit bounds memory too.
const STEP: usize = 25;

/// A generating extension. Its forms have the places of the source that they come from.
pub struct Extension {
    pub forms: Vec<Datum>,
    pub entry: Symbol,
    /// The source's name for each of its procedures.
    pub renamed: FxHashMap<Symbol, Symbol>,
    pub annotations: Vec<Annotation>,
    /// For each form of the source that is left to the residual, why.
    pub reasons: BTreeMap<Span, Chain>,
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Whether the extension has its own builders, and none of Similix's forms.
    pub is_standalone: bool,
}

/// The extension of `entry`, whose parameters are each dynamic or static.
pub fn cogen(
    program: &Program,
    entry: GlobalId,
    is_dynamic: &[bool],
    options: Options,
    limit: u64,
) -> Result<Extension> {
    check_pattern(program, entry, is_dynamic.len())?;
    let work = || extend(program, entry, is_dynamic, options, &mut Default::default());
    effort::bounded(limit, work).unwrap_or_else(|_| {
        let message = "making the generating extension takes too long";
        Err(Diagnostic::limit(program[entry].span, message, "--max-effort"))
    })
}

/// Starts again if it finds that the residual can compare a procedure that is not in `compared`.
fn extend(
    program: &Program,
    entry: GlobalId,
    is_dynamic: &[bool],
    options: Options,
    compared: &mut FxHashSet<LambdaId>,
) -> Result<Extension> {
    effort::spend(STEP * program.expressions.len());
    let standalone = options.is_standalone;
    let mut source = source::lower(program, entry, is_dynamic.len(), compared)?;
    let declarations = declarations::declare(program, &mut source, standalone)?;
    source.global_names = declarations.globals;
    let solved = |source| {
        let mut bta = binding_times::BindingTimes::new(program, source, is_dynamic);
        bta.solve().map(|()| bta)
    };
    let mut bta = solved(&source)?;
    let distributed = choices::distributed(program, &bta, is_dynamic);
    if let Some(source) = &distributed {
        bta = solved(source)?;
    }
    let (mut chosen, mut fallback) = division::divide(bta, is_dynamic)?;
    let mut is_stale = false;
    for Division { bta, staged, .. } in [&mut chosen].into_iter().chain(&mut fallback) {
        let copied = bta.copied_procedures().into_iter().filter_map(|id| bta.source[id].lambda);
        is_stale |= copied.filter(|&lambda| compared.insert(lambda)).count() > 0;
        recursion::place_memo_points(staged);
    }
    if is_stale {
        return extend(program, entry, is_dynamic, options, compared);
    }

    let entry = Symbol::new(&format!("specialize-{}", program[entry].name));
    // What the declarations use of the library must stay the library's. In another Scheme, so must
    // what the builders use.
    let declared =
        program.forms.iter().filter(|form| form.defines.is_some_and(|g| program[g].role.is_some()));
    let used: Vec<_> =
        declared.flat_map(|form| program.mentions(form.value)).map(|g| program[g].name).collect();
    let avoids = |name: Symbol| {
        used.contains(&name)
            || (standalone || fallback.is_some() || !used.is_empty())
                && library::is_built_in(name.as_str())
    };
    let plainly = fallback.as_ref().map(|_| Symbol::new(&format!("{entry}-plainly")));
    let Division { bta, staged, .. } = &chosen;
    let (mut definitions, mut renamed) =
        write::definitions(bta, staged, (entry, plainly), &declarations.forms, &avoids);
    if let Some((Division { bta, staged, .. }, name)) = fallback.as_ref().zip(plainly) {
        let taken: FxHashSet<_> = definitions.iter().filter_map(write::defined_name).collect();
        let avoids = |name| avoids(name) || taken.contains(&name);
        let (forms, names) = write::definitions(bta, staged, (name, None), &[], &avoids);
        definitions.extend(forms);
        renamed.extend(names);
    }
    tidying::add_call(&mut definitions, program, bta.source, &declarations.forms);

    let forms = match standalone {
        true => [declarations.portable, standalone::support(&definitions)?, definitions].concat(),
        false => [declarations.forms, definitions].concat(),
    };
    let (annotations, reasons) = annotate::explain(&chosen, fallback.as_ref());
    Ok(Extension { forms, entry, renamed, annotations, reasons })
}

fn check_pattern(program: &Program, entry: GlobalId, count: usize) -> Result<()> {
    let forms = program.forms.iter().filter(|form| form.defines == Some(entry));
    let Some(&ExpressionKind::Lambda(lambda)) =
        forms.map(|form| &program[form.value].kind).next_back()
    else {
        return Ok(());
    };
    let parameters = &program[lambda].parameters;
    if count == parameters.len() || count > parameters.len() && program[lambda].rest.is_some() {
        return Ok(());
    }
    let (name, wanted) = (program[entry].name, parameters.len());
    let message = format!(
        "`--bt` must have a binding time for each parameter of `{name}`: {wanted}, not {count}"
    );
    let example: Vec<_> =
        (0..wanted).map(|index| if index + 1 < wanted { "s" } else { "d" }).collect();
    Err(Diagnostic::error(program[entry].span, message)
        .help(format!("for example, `--bt {}`", example.join(","))))
}
