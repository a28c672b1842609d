//! The claims about a program's control: `--first-order`, `--tail-calls` and `--no-recursion`.

use rustc_hash::FxHashSet;

use super::Suspect;
use super::name::Name;
use super::syntax::{Occurrence, Syntax, Use, is_keyword, is_lambda, signature_of};
use crate::effort;
use crate::expand::built_in_names;
use crate::grammar::has_stem;
use crate::support::Components;
use crate::syntax::{Datum, Symbol};

/// Whether a name is that of a built-in or declared operator.
pub type IsOperator<'a> = &'a dyn Fn(Symbol) -> bool;

/// A reason, and whether an output that has it surely breaks the claim.
type Finding = Option<(String, bool)>;

/// What a name may mean. Scopes are not followed, so a name with two meanings leaves a doubt.
#[derive(Clone, Copy)]
struct Meanings {
    variable: bool,
    procedure: bool,
    operator: bool,
}

fn meanings<'a>(syntax: &'a Syntax, is_operator: IsOperator<'a>) -> impl Fn(Name) -> Meanings + 'a {
    let bound: FxHashSet<_> = syntax.bound().collect();
    let inexact: Vec<_> = syntax.bound().filter(|name| !matches!(name, Name::Exactly(_))).collect();
    let is_bound = move |name| {
        let meets = |other: &Name| {
            effort::spend(1);
            other.meets(name)
        };
        match name {
            Name::Exactly(_) => bound.contains(&name) || inexact.iter().any(meets),
            _ => bound.iter().any(meets),
        }
    };
    move |name| Meanings {
        variable: is_bound(name),
        procedure: syntax.is_defined(name),
        operator: matches!(name, Name::Exactly(name) if is_operator(name)),
    }
}

/// Whether it stands for names such as `add1`.
fn may_be_built_in(name: Name) -> bool {
    matches!(name, Name::Stem(stem) if built_in_names().any(|own| has_stem(own, stem.as_str())))
}

/// No procedure is a value: there is no anonymous `lambda`, and only names of procedures are called.
pub fn first_order(syntax: &Syntax, is_operator: IsOperator, filler: &Datum) -> Vec<Suspect> {
    let meanings = meanings(syntax, is_operator);
    suspects(syntax, filler, |occurrence| match occurrence.what {
        Use::Keyword(name) if is_lambda(name) => Some((format!("a `{name}` is built here"), true)),
        Use::ComputedCall => Some(("the operator of this call is computed".into(), true)),
        Use::IndirectCall => Some(("this call may be given a procedure".into(), false)),
        Use::Value(Name::Unknown) => {
            Some(("an unknown name is used as a value here, and may be a procedure's".into(), true))
        }
        Use::Call(name) => match meanings(name) {
            Meanings { variable: false, .. } => None,
            Meanings { procedure: false, operator: false, .. } => {
                Some((format!("the variable `{name}` is called here"), true))
            }
            _ => {
                Some((format!("`{name}` is called here, and a variable may have that name"), false))
            }
        },
        Use::Value(name) => match meanings(name) {
            Meanings { variable: false, procedure: false, .. } if may_be_built_in(name) => {
                Some((format!("`{name}` is a value here, and may be a built-in's name"), false))
            }
            Meanings { procedure: false, operator: false, .. } => None,
            Meanings { variable: false, .. } => {
                Some((format!("the procedure `{name}` is used as a value here"), true))
            }
            _ => Some((
                format!("`{name}` is a value here, and a procedure may have that name"),
                false,
            )),
        },
        _ => None,
    })
}

/// Every call is in tail position, other than those of operators.
pub fn tail_calls(syntax: &Syntax, is_operator: IsOperator, filler: &Datum) -> Vec<Suspect> {
    let meanings = meanings(syntax, is_operator);
    suspects(syntax, filler, |occurrence| match occurrence.what {
        _ if occurrence.is_tail => None,
        Use::Call(name) => match meanings(name) {
            Meanings { operator: false, .. } => {
                Some((format!("this call of `{name}` is not in tail position"), true))
            }
            Meanings { variable: false, procedure: false, .. } => None,
            _ => Some((
                format!("this call is not in tail position, and the output may rebind `{name}`"),
                false,
            )),
        },
        Use::ComputedCall => Some(("this call is not in tail position".into(), true)),
        _ => None,
    })
}

/// No named procedure can reach itself through the names that it mentions, there is no `do`, and
/// no procedure that is passed as a value can be called by another name.
pub fn no_recursion(syntax: &Syntax, filler: &Datum) -> Vec<Suspect> {
    let meanings = meanings(syntax, &|_| false);
    let edges = |occurrence: &Occurrence| -> Vec<(usize, usize)> {
        let owner = occurrence.owner.and_then(|owner| syntax.procedures.get_index_of(&owner));
        let (Some(owner), Use::Call(name) | Use::Value(name)) = (owner, occurrence.what) else {
            return Vec::new();
        };
        syntax.meaning(name).into_iter().map(|callee| (owner, callee)).collect()
    };
    let components = Components::of(syntax.occurrences.iter().flat_map(edges));
    let has_procedure_values = syntax.occurrences.iter().any(|occurrence| match occurrence.what {
        Use::Keyword(name) => is_lambda(name) && !occurrence.is_whole,
        Use::Call(name) => signature_of(name).is_some_and(|own| own.jumps),
        Use::Value(name) => {
            syntax.is_defined(name) || signature_of(name).is_some_and(|own| !own.calls.is_empty())
        }
        _ => false,
    });
    let are_names_clear = (syntax.procedures.iter())
        .all(|(&name, procedure)| procedure.definitions == 1 && !meanings(name).variable);
    let is_on_cycle = |occurrence: &Occurrence| {
        edges(occurrence).iter().any(|(from, to)| components.together(*from, *to))
    };
    let indirect = || {
        let reason = "this calls a value, which may be the procedure that makes the call";
        has_procedure_values.then(|| (reason.into(), false))
    };
    suspects(syntax, filler, |occurrence| match (occurrence.what, occurrence.owner) {
        (Use::Keyword(name), _) if name.as_str() == "do" => {
            Some(("a `do` loop is built here".into(), true))
        }
        (Use::Call(name) | Use::Value(name), Some(owner)) if is_on_cycle(occurrence) => {
            let reason = match name == owner {
                true => format!("`{name}` may call itself here"),
                false => format!("`{owner}` uses `{name}` here, which may lead back to it"),
            };
            Some((reason, are_names_clear))
        }
        (Use::Call(name), _) if meanings(name).variable => indirect(),
        (Use::ComputedCall | Use::IndirectCall | Use::KeptCall, _) => indirect(),
        _ => None,
    })
}

/// Adds what stands in the way of all three claims.
fn suspects(syntax: &Syntax, filler: &Datum, own: impl Fn(&Occurrence) -> Finding) -> Vec<Suspect> {
    // Unlike the standard keywords, this is a likely name for a procedure.
    let matcher = Name::Exactly(Symbol::new("match"));
    let rebinds_match =
        syntax.is_defined(matcher) || syntax.bound().any(|name| name.meets(matcher));
    // What a macro or the like is defined as is not followed, nor which calls are uses of it.
    let has_unread_definitions = syntax.occurrences.iter().any(
        |occurrence| matches!(occurrence.what, Use::Unread(name) if name.as_str().starts_with("def")),
    );
    let rebinds = |name| is_keyword(name) && syntax.keywords.contains(&name);
    let mut has_rebinding = false;
    let suspect = |occurrence: &Occurrence| {
        let (reason, is_breach) = match occurrence.what {
            _ if occurrence.is_vague => return None,
            Use::Anything => ("unknown input can stand here".into(), true),
            Use::Call(Name::Unknown) => {
                ("the head of this list is not known, and may be a keyword".into(), true)
            }
            Use::Unread(name) => {
                (format!("what this `{name}` binds and calls is not followed"), false)
            }
            Use::Keyword(name) if rebinds_match && Name::Exactly(name) == matcher => {
                ("the output may rebind `match`".into(), false)
            }
            Use::Binding(Name::Exactly(name)) if rebinds(name) => {
                has_rebinding = true;
                (format!("`{name}` is bound here, and is also used as a keyword"), false)
            }
            _ => own(occurrence)?,
        };
        let example = syntax.example(occurrence, filler);
        Some(Suspect { reason, places: occurrence.places.clone(), example, is_breach })
    };
    let mut all: Vec<_> = syntax.occurrences.iter().filter_map(suspect).collect();
    if has_unread_definitions || has_rebinding {
        all.iter_mut().for_each(|suspect| suspect.is_breach = false);
    }
    all
}
