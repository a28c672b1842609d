//! A program as a set of first-order *functions*, each a list of symbolic paths.
//!
//! A function is a procedure that recurs, specialized to a [`Variant`]. What does not recur is
//! unfolded into its callers. Every real activation of a function follows one of its paths, which
//! says how the operands of its calls and its result are built from its inputs. Callees, kinds and
//! what can change are read off the analysis.
//!
//! | File | Job |
//! |---|---|
//! | `terms` | Symbolic values, and what a path has learnt of them |
//! | `execution`, `trail` | Takes the core along one path; the choices that lead along it |
//! | `operations`, `integers` | The primitives on terms |
//! | `calls`, `variants` | Unfolds a call, or picks the variant that serves it |
//! | `slots` | What the size of a function's input is measured on |

mod calls;
mod execution;
mod integers;
mod operations;
mod slots;
mod terms;
mod trail;
mod variants;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
pub use slots::Distance;
pub use terms::{Field, Form, Measure, Quantity, TermId, Terms};
pub use variants::Role;

use self::execution::Ending;
use self::trail::Trail;
use self::variants::{Pattern, Variant};
use crate::analysis::Observations;
use crate::analysis::domain::kinds::{ANY, FLOAT, RATIO};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::GlobalId;
use crate::semantics::{Code, Label, ProcedureId};
use crate::support::{Components, arenas, id};
use crate::syntax::{Kind, Span};

id!(FunctionId);

/// A function with more paths than this stops unfolding its largest callee.
const PATHS_TO_UNFOLD: usize = 300;
/// With nothing left to fold, a function may have this many.
const MOST_PATHS: usize = 5_000;

/// What an attempt at a proof may use. The first uses none of it.
#[derive(Clone, Copy, Default)]
pub struct Precision {
    /// An argument of the entry that is a number is taken to be an exact integer.
    pub assumes_integers: bool,
    /// A call that is handed a newly built form gets a variant for the shape of that form.
    pub spells_forms: bool,
}

pub struct Functions<'a> {
    pub code: &'a Code,
    pub observations: &'a Observations,
    all: Vec<Function>,
    /// For each procedure whose closures are called by those who cannot see into them.
    pub opaque: FxHashMap<ProcedureId, FunctionId>,
    pub hazards: Hazards,
}

/// The first operation of each kind that some proofs must give up at.
#[derive(Default)]
pub struct Hazards {
    /// A comparison of numbers that may be inexact, from which nothing was learnt.
    pub inexact: Option<Span>,
    /// One that reads what has been stored into an object, whose size is not known.
    pub stored: Option<Span>,
    /// One that walks data which may have been made circular.
    pub circular: Option<Span>,
    /// One that may give more than a constant multiple of what it is handed.
    pub inflating: Option<Span>,
    /// A call that is handed a newly built form.
    pub rewriting: Option<Span>,
}

arenas!(Functions<'_> { all[FunctionId]: Function });

pub struct Function {
    pub procedure: ProcedureId,
    pub role: Role,
    /// The user's procedure, or the call that led to it.
    pub place: Span,
    /// For each input, whether it is a variable of a closure: its own, or one that it is handed.
    pub is_held: Vec<bool>,
    /// Each is an input, or the part of one that these fields lead to. The inputs come first.
    pub slots: Vec<(usize, Vec<Field>)>,
    pub inputs: usize,
    pub distances: Vec<Distance>,
    /// The paths that return.
    pub returns: Vec<Path>,
    /// The paths from its start to each call, which is the last of their calls. They know nothing
    /// that holds only once that call has returned.
    pub edges: Vec<Path>,
}

#[derive(Clone, Default)]
pub struct Path {
    pub terms: Terms,
    /// A term for each slot of the function, unless there can be no such part.
    pub slots: Vec<Option<TermId>>,
    pub events: Vec<Event>,
    pub result: Option<TermId>,
    /// For each closure that has an opaque function: a term for each of that one's slots that the
    /// closure holds.
    pub holdings: FxHashMap<TermId, Vec<Option<TermId>>>,
}

#[derive(Clone)]
pub enum Event {
    Call(Call),
    /// Of a global that is assigned.
    Read(GlobalId, TermId),
    Write(GlobalId, TermId),
}

#[derive(Clone)]
pub struct Call {
    pub function: FunctionId,
    /// Present if the function is opaque.
    pub closure: Option<TermId>,
    /// A term for each slot of the function, but for those that an opaque closure holds.
    pub slots: Vec<Option<TermId>>,
    pub result: TermId,
    /// The user's innermost call.
    pub at: Option<Label>,
}

impl Path {
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = &Call> {
        self.events.iter().filter_map(|event| match event {
            Event::Call(call) => Some(call),
            _ => None,
        })
    }

    /// The call that an edge leads to.
    pub fn last_call(&self) -> &Call {
        self.calls().next_back().expect("an edge ends in a call")
    }
}

/// A procedure with its [`Variant::site`].
type Callee = (ProcedureId, Option<Label>);

/// The state that all paths of all functions share.
struct Exploration<'a> {
    code: &'a Code,
    observations: &'a Observations,
    precision: Precision,
    variants: IndexSet<Variant, FxBuildHasher>,
    /// The callees that are not unfolded.
    folded: FxHashSet<Callee>,
    hazards: Hazards,
}

impl<'a> Functions<'a> {
    /// Fails with what stands in the way.
    pub fn of(
        code: &'a Code,
        observations: &'a Observations,
        precision: Precision,
    ) -> Result<Self> {
        refuse_unfollowed(code)?;
        let (variants, folded, hazards) = Default::default();
        let mut exploration =
            Exploration { code, observations, precision, variants, folded, hazards };
        let inexact = if precision.assumes_integers { RATIO | FLOAT } else { 0 };
        for &procedure in &observations.entries {
            let mut entry = Variant::general(code, procedure, Role::Entry);
            entry.parameters.fill(Pattern::of_kinds(ANY & !inexact));
            exploration.variants.insert(entry);
        }
        let mut all = Vec::new();
        while let Some(variant) = exploration.variants.get_index(all.len()).cloned() {
            all.push(exploration.function(&variant)?);
        }
        let opaque = all.iter().enumerate().filter(|(_, function)| function.role == Role::Opaque);
        let opaque = opaque.map(|(index, function)| (function.procedure, index.into())).collect();
        let mut functions = Self { code, observations, all, opaque, hazards: exploration.hazards };
        functions.drop_endless_returns();
        slots::complete(&mut functions);
        Ok(functions)
    }

    pub fn ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.all.len()).map(FunctionId::from)
    }

    pub fn entry_place(&self) -> Span {
        self.all.first().map_or(Span::NONE, |entry| entry.place)
    }

    /// Each edge, with the function that it starts in.
    pub fn edges(&self) -> impl Iterator<Item = (FunctionId, &Path)> {
        self.ids().flat_map(|id| self[id].edges.iter().map(move |edge| (id, edge)))
    }

    /// The functions that can call themselves.
    pub fn recursive(&self) -> FxHashSet<FunctionId> {
        let ends = || self.edges().map(|(from, edge)| (from, edge.last_call().function));
        let components = Components::of(ends());
        ends().filter(|&(from, to)| components.together(from, to)).map(|ends| ends.0).collect()
    }

    /// Where the user's code makes the call that an edge leads to.
    pub fn place_of(&self, (from, edge): (FunctionId, &Path)) -> Span {
        edge.last_call().at.map_or(self[from].place, |at| self.code.spans[at.index()])
    }

    /// Drops the paths that return only after a call of a function that cannot return.
    fn drop_endless_returns(&mut self) {
        let mut returns = vec![false; self.all.len()];
        let can_return =
            |returns: &[bool], path: &Path| path.calls().all(|call| returns[call.function.index()]);
        loop {
            let before = returns.clone();
            for (index, function) in self.all.iter().enumerate().rev() {
                crate::effort::spend(function.returns.len());
                returns[index] = function.returns.iter().any(|path| can_return(&returns, path));
            }
            if returns == before {
                break;
            }
        }
        for function in &mut self.all {
            function.returns.retain(|path| can_return(&returns, path));
        }
    }
}

/// Fails if control or data can go where no path shows it.
fn refuse_unfollowed(code: &Code) -> Result<()> {
    let refuse = |place, what: &str| Err(Diagnostic::warning(place, what));
    let is_reference = |part: &crate::syntax::Datum| matches!(part.kind, Kind::Reference(_));
    if let Some(constant) = code.constants.iter().find(|own| own.parts().any(is_reference)) {
        return refuse(constant.span, "this constant may be circular");
    }
    if code.signal.is_some() {
        return refuse(Span::NONE, "the program handles exceptions, which are not followed");
    }
    Ok(())
}

impl Exploration<'_> {
    /// Finds every path of a variant. It starts again each time that it folds a callee.
    fn function(&mut self, variant: &Variant) -> Result<Function> {
        let procedure = &self.code.procedures[variant.procedure.index()];
        let place = variant.site.map_or(procedure.span, |at| self.code.spans[at.index()]);
        let known = self.variants.len();
        loop {
            self.variants.truncate(known);
            let (mut trail, mut count) = (Trail::default(), 0);
            let (mut returns, mut edges) = (Vec::new(), Vec::new());
            let mut unfolded = IndexSet::<Callee, FxBuildHasher>::default();
            let fold = loop {
                let run = execution::follow(self, variant, &mut trail, &mut edges);
                unfolded.extend(run.forking);
                match run.ending {
                    Ending::Returned => returns.push(run.path),
                    Ending::Failed => {}
                    Ending::Recurs(callee) => break Some(callee),
                    Ending::Blocked(reason) => return Err(reason),
                }
                count += 1;
                if !trail.advance() {
                    break None;
                }
                let size = |callee: &&Callee| self.code.procedures[callee.0.index()].size;
                if count >= PATHS_TO_UNFOLD && !unfolded.is_empty() {
                    break unfolded.iter().max_by_key(size).copied();
                }
                if count == MOST_PATHS {
                    return Err(Diagnostic::warning(place, "this has too many paths to follow"));
                }
            };
            let Some(callee) = fold else {
                return Ok(slots::function(variant, place, returns, edges));
            };
            self.folded.insert(callee);
        }
    }
}
