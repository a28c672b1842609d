//! The claims about a program's control: `--first-order`, `--tail-calls` and `--no-recursion`.

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::FxHashMap;

use super::Suspect;
use super::name::Name;
use super::syntax::{Occurrence, Syntax, Use};
use crate::syntax::{Datum, Symbol};

const UNKNOWN_INPUT: &str = "unknown input can stand here";

/// Whether a name is that of a built-in or declared operator.
pub type IsOperator<'a> = &'a dyn Fn(Symbol) -> bool;

/// No procedure is a value: there is no anonymous `lambda`, and only names of procedures are called.
pub fn first_order(syntax: &Syntax, is_operator: IsOperator, filler: &Datum) -> Vec<Suspect> {
    let bound: Vec<_> = syntax.bound().collect();
    let is_bound = |name: Name| bound.iter().any(|other| other.meets(name));
    let is_built_in = |name| matches!(name, Name::Exactly(name) if is_operator(name));
    suspects(syntax, filler, |occurrence| match occurrence.what {
        Use::Keyword(name) if name.as_str().ends_with("lambda") || name.as_str() == "λ" => {
            Some(format!("a `{name}` is built here"))
        }
        Use::ComputedCall => Some("the operator of this call is computed".into()),
        Use::Call(Name::Unknown) => Some("the head of this list is not known".into()),
        Use::Call(name) if is_bound(name) && !is_built_in(name) => {
            Some(format!("the variable `{name}` is called here"))
        }
        Use::Value(name)
            if (syntax.is_defined(name) || is_built_in(name)) && !is_variable(name, &bound) =>
        {
            Some(format!("the procedure `{name}` is used as a value here"))
        }
        Use::Value(Name::Unknown) => {
            Some("an unknown name is used as a value here, and may be a procedure's".into())
        }
        Use::Anything => Some(UNKNOWN_INPUT.into()),
        _ => None,
    })
}

/// Whether exactly this name is bound as a variable, which is then what it is taken for.
fn is_variable(name: Name, bound: &[Name]) -> bool {
    matches!(name, Name::Exactly(_)) && bound.contains(&name)
}

/// Every call is in tail position, other than those of operators.
pub fn tail_calls(syntax: &Syntax, is_operator: IsOperator, filler: &Datum) -> Vec<Suspect> {
    suspects(syntax, filler, |occurrence| match occurrence.what {
        Use::Anything => Some(UNKNOWN_INPUT.into()),
        _ if occurrence.is_tail => None,
        Use::Call(Name::Exactly(name))
            if is_operator(name) && !syntax.is_defined(Name::Exactly(name)) =>
        {
            None
        }
        Use::Call(name) => Some(format!("this call of `{name}` is not in tail position")),
        Use::ComputedCall => Some("this call is not in tail position".into()),
        _ => None,
    })
}

/// No named procedure can reach itself through the names that it mentions, and there is no `do`.
pub fn no_recursion(syntax: &Syntax, filler: &Datum) -> Vec<Suspect> {
    let edges = |occurrence: &Occurrence| -> Vec<(usize, usize)> {
        let owner = occurrence.owner.and_then(|owner| syntax.procedures.get_index_of(&owner));
        let (Some(owner), Use::Call(name) | Use::Value(name)) = (owner, occurrence.what) else {
            return Vec::new();
        };
        syntax.meaning(name).into_iter().map(|callee| (owner, callee)).collect()
    };
    let graph = DiGraphMap::<_, ()>::from_edges(syntax.occurrences.iter().flat_map(edges));
    let components = kosaraju_scc(&graph).into_iter().enumerate();
    let component: FxHashMap<_, _> =
        components.flat_map(|(index, all)| all.into_iter().map(move |n| (n, index))).collect();
    suspects(syntax, filler, |occurrence| match (occurrence.what, occurrence.owner) {
        (Use::Anything, _) => Some(UNKNOWN_INPUT.into()),
        (Use::Keyword(name), _) if name.as_str() == "do" => {
            Some("a `do` loop is built here".into())
        }
        (Use::Call(name) | Use::Value(name), Some(owner)) => (edges(occurrence).iter())
            .any(|(from, to)| component[from] == component[to])
            .then(|| match name == owner {
                true => format!("`{name}` may call itself here"),
                false => format!("`{owner}` uses `{name}` here, which may lead back to it"),
            }),
        _ => None,
    })
}

fn suspects(
    syntax: &Syntax,
    filler: &Datum,
    reason: impl Fn(&Occurrence) -> Option<String>,
) -> Vec<Suspect> {
    let suspect = |occurrence: &Occurrence| {
        let (reason, example) = (reason(occurrence)?, syntax.example(occurrence, filler));
        Some(Suspect { reason, places: occurrence.places.clone(), example, is_breach: true })
    };
    syntax.occurrences.iter().filter_map(suspect).collect()
}
