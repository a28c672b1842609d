//! The claims about a program's control: `--first-order`, `--tail-calls` and `--no-recursion`.

use super::Suspect;
use super::name::Name;
use super::syntax::{Occurrence, Syntax, Use, is_lambda, takes_continuation};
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
    let bound: Vec<_> = syntax.bound().collect();
    move |name| Meanings {
        variable: bound.iter().any(|other| other.meets(name)),
        procedure: syntax.is_defined(name),
        operator: matches!(name, Name::Exactly(name) if is_operator(name)),
    }
}

/// No procedure is a value: there is no anonymous `lambda`, and only names of procedures are called.
pub fn first_order(syntax: &Syntax, is_operator: IsOperator, filler: &Datum) -> Vec<Suspect> {
    let meanings = meanings(syntax, is_operator);
    suspects(syntax, filler, |occurrence| match occurrence.what {
        Use::Keyword(name) if is_lambda(name.as_str()) => {
            Some((format!("a `{name}` is built here"), true))
        }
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
        Use::Keyword(name) => is_lambda(name.as_str()) && !occurrence.is_whole,
        Use::Call(Name::Exactly(name)) | Use::Value(Name::Exactly(name))
            if takes_continuation(name.as_str()) =>
        {
            true
        }
        Use::Value(name) => syntax.is_defined(name),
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
        (Use::ComputedCall | Use::IndirectCall, _) => indirect(),
        _ => None,
    })
}

/// Adds what stands in the way of all three claims.
fn suspects(syntax: &Syntax, filler: &Datum, own: impl Fn(&Occurrence) -> Finding) -> Vec<Suspect> {
    // Unlike the standard keywords, this is a likely name for a procedure.
    let matcher = Name::Exactly(Symbol::new("match"));
    let rebinds_match =
        syntax.is_defined(matcher) || syntax.bound().any(|name| name.meets(matcher));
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
            _ => own(occurrence)?,
        };
        let example = syntax.example(occurrence, filler);
        Some(Suspect { reason, places: occurrence.places.clone(), example, is_breach })
    };
    syntax.occurrences.iter().filter_map(suspect).collect()
}
