//! Proves that a residual program computes what its source does. It trusts nothing from `cogen`.
//!
//! After Yoon and Casinghino (2024): both programs are evaluated side by side, under a few rules that
//! respect effects. `README.md` lists the rules. When no proof is found, `driver` looks for a differing
//! input with the witness search of `claims`.
//!
//! | `src/validate/` | Job |
//! |---|---|
//! | `terms` | Symbolic values, shared by both programs |
//! | `machine`, `run`, `calls`, `variables` | Evaluate one program up to its next event |
//! | `rules`, `structures`, `lists`, `identity`, `facts` | The rules for operators |
//! | `store` | The objects that one program changes unseen |
//! | `proof` | Matches the two programs' events |
//! | `pairs`, `patterns`, `points`, `contexts` | Assume, generalize and check each pair of conditionals or procedures |
//! | `summaries` | Relates conditionals whose results differ in form |
//! | `privacy`, `constants` | Find which allocations must be events, and which constants could be told from their copies |
//! | `load`, `declarations` | Run the top-level forms that matter, and compare declared operators |

mod calls;
mod constants;
mod contexts;
mod declarations;
mod facts;
mod identity;
mod lists;
mod load;
mod machine;
mod pairs;
mod patterns;
mod points;
mod privacy;
mod proof;
mod rules;
mod run;
mod store;
mod structures;
mod summaries;
mod terms;
#[cfg(test)]
mod tests;
mod variables;

use constants::Constants;
use load::Load;
use machine::Machine;
use privacy::{Privacy, Public};
use proof::{Method, Proof};
use run::{World, beyond};
use rustc_hash::FxHashSet;
use terms::{Side, TermId, Terms};

use crate::builtins::signature::sorts;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::ir::{Closures, GlobalId, Program, Signatures};
use crate::standard::{Calculator, Silent};
use crate::syntax::{Datum, Symbol};

/// The steps that each attempt may take when no limit is given, and more for each expression of the
/// residual.
const STEPS: u64 = 5_000_000;
const STEPS_OF_EXPRESSION: u64 = 300;

/// A program and its entry.
#[derive(Clone, Copy)]
pub struct Party<'a> {
    pub program: &'a Program,
    pub entry: GlobalId,
}

#[derive(Debug)]
pub struct Equivalence {
    /// How many pairs of conditionals and procedures the proof has.
    pub pairs: usize,
    /// Whether it holds only if no literal or static argument is changed, though one might be.
    pub assumes_constants: bool,
}

/// Fails with what stood in the way. `arguments` are the source's, and the residual takes those
/// that are absent.
pub fn prove(
    parties: [Party; 2],
    arguments: &[Option<Datum>],
    steps: Option<u64>,
    most_patterns: usize,
) -> Result<Equivalence> {
    declarations::check(parties)?;
    let size = parties[1].program.expressions.len() as u64;
    let steps = steps.unwrap_or(STEPS + STEPS_OF_EXPRESSION * size);
    let codes = parties.map(|party| Calculator::code(party.program));
    let [first, second] = &mut [Silent, Silent];
    let mut machines = [(Side::Source, first), (Side::Residual, second)].map(|(side, console)| {
        let (program, calculator) =
            (parties[side as usize].program, Calculator::new(&codes[side as usize], console));
        let (signatures, closures) = (Signatures::new(program), Closures::new(program));
        let (calculated, operators, globals, literals, needs) = Default::default();
        Machine {
            side,
            program,
            signatures,
            closures,
            calculator,
            calculated,
            operators,
            globals,
            literals,
            needs,
        }
    });
    let loads = [0, 1].map(|side| Load::of(&mut machines[side].signatures, parties[side]));
    let is_strict = loads.iter().any(|load| load.is_strict);
    let has_effects = loads.iter().any(|load| !load.effects.is_pure());
    // A continuation that is resumed again would find a store that no run has followed.
    let jumps = loads.iter().any(|load| load.effects.jumps);
    let written = loads[0].effects.writes | loads[1].effects.writes;
    let (mut mutable, mut stored) = (written, FxHashSet::default());
    let (mut method, mut first_obstacle) = (Method::Join, None::<Box<Diagnostic>>);
    let mut public = Public::Only(Default::default());
    loop {
        let mut terms = Terms::default();
        let operands = operands(&mut terms, parties[0], arguments)?;
        let mut constants = Constants::default();
        for (&term, datum) in operands[0].iter().zip(arguments) {
            datum.iter().for_each(|datum| constants.add(&terms, Side::Source, term, datum.span));
        }
        let mut world = World {
            constants,
            booleans: Default::default(),
            terms,
            mutable,
            public: public.clone(),
            privacy: Privacy::default(),
            stored: (method == Method::Follow && !jumps).then(|| stored.clone()),
            object_count: 0,
            has_effects,
            needs_identity: false,
            equates: false,
            has_opaque_objects: false,
            steps,
            most_patterns,
        };
        let [source, residual] = [0, 1].map(|side| {
            loads[side].run(
                &mut machines[side],
                &mut world,
                parties[side].entry,
                operands[side].clone(),
            )
        });
        let mut proof = Proof::new(&mut machines, world, method, is_strict);
        let outcome = proof.prove([source?, residual?]);
        let exposed = proof.world.privacy.exposed_places(&proof.world.terms);
        let (changed, World { terms, constants, privacy, .. }) =
            (&proof.world.privacy.changed_places() - &stored, &proof.world);
        match (outcome, &mut public) {
            // Another method would only unfold as far again.
            (Err(limit), _) if limit.severity == Severity::Limit => {
                let help = "another method was still at work when `--max-steps` ended it";
                return Err(first_obstacle.map_or(limit, |first| first.help(help)));
            }
            (Err(_), _) if proof.world.needs_identity && mutable != sorts::OBJECT => {
                mutable = sorts::OBJECT
            }
            (Err(_), _) if !changed.is_empty() => stored.extend(changed),
            (_, Public::Only(places)) if !exposed.is_empty() => places.extend(exposed),
            (Ok(()), _) => {
                let assumes_constants = constants.may_be_changed(terms, privacy, written);
                return Ok(Equivalence { pairs: proof.pairs, assumes_constants });
            }
            (Err(obstacle), _) => {
                let first = first_obstacle.unwrap_or(obstacle);
                // One place may make objects for two in the other program, of which one is exposed.
                let retries = mutable != 0 && matches!(public, Public::Only(_));
                (method, public) = match (method, retries) {
                    (_, true) => (method, Public::All),
                    (Method::Join, _) => (Method::Distribute, Public::Only(Default::default())),
                    (Method::Distribute, _) => (Method::Follow, Public::Only(Default::default())),
                    (Method::Follow, _) => (Method::Split, Public::Only(Default::default())),
                    (Method::Split, _) => return Err(first),
                };
                first_obstacle = Some(first);
            }
        }
    }
}

fn operands(
    terms: &mut Terms,
    source: Party,
    arguments: &[Option<Datum>],
) -> Result<[Vec<TermId>; 2]> {
    let parameters = source
        .program
        .lambda_of(source.entry)
        .map_or(&[][..], |lambda| &source.program[lambda].parameters);
    let mut operands = [Vec::new(), Vec::new()];
    for (index, argument) in arguments.iter().enumerate() {
        let name = parameters
            .get(index)
            .map_or(Symbol::new("argument"), |&name| source.program[name].name);
        let term = match argument {
            Some(datum) => {
                terms.constant(datum).ok_or_else(|| beyond(datum.span, "cyclic data"))?
            }
            None => terms.unknown(name),
        };
        operands[0].push(term);
        operands[1].extend(argument.is_none().then_some(term));
    }
    Ok(operands)
}
