//! From a solution to a grammar of text: what the entry prints, then the string that it returns.
//!
//! A string's grammar is the yield of its ropes. Printing is an effect: each activation is
//! evaluated once more to draw its paths, and each point on them is a rule for what is printed from
//! there on.

mod effects;
mod escapes;
mod flow;
mod ports;
mod strings;
mod templates;

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::domain::kinds::STRING;
use super::domain::{ActivationId, ProducerId, Set, State};
use super::transfer::{Point, library_name};
use super::{Problem, Solution, extract};
use crate::effort::spend;
use crate::grammar::{Hint, LOOP_NAMES, Role};
use crate::semantics::Code;
use crate::syntax::Symbol;
use crate::text::{Grammar, Pattern, Place, Rule};
use effects::{Ending, View};
use flow::Flow;
use strings::Mode;

/// What a rule describes.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    Whole,
    /// The values of a set, as they are printed.
    Values(Set, Mode),
    /// The rest of a list that is being printed, with its closing parenthesis.
    Tail(Set, Mode),
    Rope(ProducerId),
    /// The strings or characters of a list, one after another.
    Joined(Set),
    /// `~{` with this body, on a list.
    Iteration(Rc<str>, Set),
    /// What is printed from a point of an activation until it ends in this way.
    From(ActivationId, Point, View, Ending),
    /// The same for the whole of a call.
    Call(Rc<[ActivationId]>, View, Ending),
    /// What an activation prints from where this continuation is thrown to, inside it.
    Resumed(ActivationId, ProducerId, View, Ending),
    /// The text of a port, from where this continuation is thrown to.
    AfterThrow(Option<ActivationId>, ProducerId, View),
}

struct Reading<'a> {
    code: &'a Code,
    solution: &'a Solution,
    flow: &'a Flow,
    /// A copy of the solution's, since taking sets apart makes new ones.
    state: State,
    sources: IndexSet<Source, FxBuildHasher>,
    /// The scope of each port that has been asked about, if it has one.
    ports: FxHashMap<ProducerId, Option<Rc<ports::Scope>>>,
}

/// The problem must be one of text.
pub fn text_grammar(problem: &Problem, solution: &Solution) -> Grammar {
    let (code, mut state) = (problem.code, solution.state().clone());
    let flow = &Flow::of(problem, solution, &mut state);
    let hints = extract::hints(code, solution);
    let sources = [Source::Whole].into_iter().collect();
    let mut reading = Reading { code, solution, flow, state, sources, ports: FxHashMap::default() };
    let mut rules = Vec::new();
    while let Some(source) = reading.sources.get_index(rules.len()).cloned() {
        spend(20);
        let hint = match source {
            Source::Whole => {
                Some(Hint { role: Role::Given, name: code.globals[problem.entry.index()].name })
            }
            Source::Values(set, _) => {
                let is_apt = |hint: &Hint| hint.role <= Role::Result && is_telling(hint.name);
                let own = hints.get(&set).copied().filter(is_apt);
                own.filter(|_| reading.state.store.values.kinds(set) == STRING)
                    .or(reading.builder(set))
            }
            Source::Call(ref callees, _, ending) => reading.hint(callees, ending),
            _ => None,
        };
        rules.push(Rule { hint, body: reading.body(source) });
    }
    Grammar { rules }
}

/// Whether the entry may print, or returns nothing but strings.
pub fn makes_text(code: &Code, solution: &Solution) -> bool {
    solution.values().kinds(solution.result()) == STRING || prints(code, solution)
}

/// Unless it never returns, whether it may print or return a string.
pub fn may_make_text(code: &Code, solution: &Solution) -> bool {
    let result = solution.result();
    result == Set::EMPTY || solution.values().may_be(result, STRING) || prints(code, solution)
}

fn prints(code: &Code, solution: &Solution) -> bool {
    let procedure = |id: ActivationId| solution.activations()[id.index()].procedure();
    let is_print =
        |id| procedure(id).is_some_and(|id| library_name(&code.procedures[id.index()]) == "%put");
    solution.called(&solution.roots().entries).into_iter().any(is_print)
}

fn is_telling(name: Symbol) -> bool {
    name.as_str().len() > 1 && !LOOP_NAMES.contains(&name.as_str())
}

impl Reading<'_> {
    /// The procedure that builds the first of several ropes.
    fn builder(&self, set: Set) -> Option<Hint> {
        let values = &self.state.store.values;
        let mut ropes = values.peek(set).iter().filter(|&&id| values.as_rope(id).is_some());
        let (&first, _) = ropes.next().zip(ropes.next())?;
        let at = self.solution.contexts().user_site(self.code, self.solution.site(first)?)?;
        let around = std::iter::successors(Some(self.code.procedure_id_at(at)), |&id| {
            self.solution.policy().traits(id).parent
        });
        around
            .into_iter()
            .find_map(|id| self.telling_name(id))
            .map(|name| Hint { role: Role::Builder, name })
    }

    fn rule(&mut self, source: Source) -> Pattern {
        Pattern::Rule(self.sources.insert_full(source).0.into(), Place::NONE)
    }

    fn body(&mut self, source: Source) -> Pattern {
        match source {
            Source::Whole => self.whole(),
            Source::Values(set, mode) => self.values(set, mode),
            Source::Tail(set, mode) => self.tail(set, mode),
            Source::Rope(id) => self.rope(id),
            Source::Joined(list) => self.joined(list),
            Source::Iteration(body, list) => self.iteration(body, list),
            Source::From(id, point, view, ending) => self.paths(id, point, view, ending),
            Source::Call(callees, view, ending) => {
                Pattern::choice(callees.iter().map(|&id| self.activation(id, view, ending)))
            }
            Source::Resumed(id, continuation, view, ending) => {
                self.resumed(id, continuation, view, ending)
            }
            Source::AfterThrow(owner, continuation, view) => {
                self.after_throw(owner, continuation, view)
            }
        }
    }
}
