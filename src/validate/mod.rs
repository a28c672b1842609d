//! Proves that a residual program computes what its source does. It trusts nothing from `cogen`.
//!
//! After Yoon and Casinghino (2024): both programs are reduced by a few rules that respect effects,
//! and compared. [`machine`] and [`rules`] reduce, and [`proof`] compares.

mod machine;
mod patterns;
mod proof;
mod rules;
mod scopes;
mod terms;

use std::rc::Rc;

use machine::{Environment, Frame, Machine, Next, Run, World, beyond};
use proof::Proof;
use scopes::Scopes;
use terms::{Side, TermId, Terms};

use crate::diagnostic::Result;
use crate::expand::{ExpressionId, GlobalId, Origin, Program};
use crate::normalize::effects::{ALL, Effects, Survey, VECTORS};
use crate::standard::{Calculator, Operator, Silent};
use crate::syntax::{Datum, Symbol};

/// The steps that each attempt may take when no limit is given.
const STEPS: u64 = 5_000_000;

/// A program and its entry.
#[derive(Clone, Copy)]
pub struct Party<'a> {
    pub program: &'a Program,
    pub entry: GlobalId,
}

/// The number of pairs that the proof has, or else what stood in its way. `arguments` are the
/// source's, and the residual takes those that are absent.
pub fn prove(
    parties: [Party; 2],
    arguments: &[Option<Datum>],
    steps: Option<u64>,
) -> Result<usize> {
    check_declarations(parties)?;
    let codes = parties.map(|party| Calculator::code(party.program));
    let [first, second] = &mut [Silent, Silent];
    let mut machines = [(Side::Source, first), (Side::Residual, second)].map(|(side, console)| {
        let (program, calculator) =
            (parties[side as usize].program, Calculator::new(&codes[side as usize], console));
        let (survey, scopes) = (Survey::new(program), Scopes::new(program));
        let (calculated, operators, globals) = Default::default();
        Machine { side, program, survey, scopes, calculator, calculated, operators, globals }
    });
    let loads = [0, 1].map(|side| Load::of(&mut machines[side].survey, parties[side]));
    let is_strict = loads.iter().any(|load| load.is_strict);
    let has_effects = loads.iter().any(|load| !load.effects.is_pure());
    let mut mutable = loads[0].effects.changes | loads[1].effects.changes;
    let (mut splits_paths, mut first_obstacle) = (false, None);
    loop {
        let mut terms = Terms::default();
        let operands = operands(&mut terms, parties[0], arguments)?;
        let mut world = World {
            terms,
            mutable,
            has_effects,
            needs_identity: false,
            steps: steps.unwrap_or(STEPS),
        };
        let [source, residual] = [0, 1].map(|side| {
            loads[side].run(
                &mut machines[side],
                &mut world,
                parties[side].entry,
                operands[side].clone(),
            )
        });
        let mut proof = Proof::new(&mut machines, world, splits_paths, is_strict);
        match proof.prove([source?, residual?]) {
            Ok(()) => return Ok(proof.pairs),
            Err(_) if proof.world.needs_identity && mutable != ALL => mutable = ALL,
            Err(obstacle) if splits_paths => return Err(first_obstacle.unwrap_or(obstacle)),
            Err(obstacle) => (splits_paths, first_obstacle) = (true, Some(obstacle)),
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

/// An operator is known by its name, so the two programs must mean the same by each.
fn check_declarations([source, residual]: [Party; 2]) -> Result<()> {
    let forms = |party: Party<'_>| {
        party.program.declarations.iter().flat_map(|d| d.portable.clone()).collect::<Vec<_>>()
    };
    let declares =
        |party: Party<'_>| party.program.globals.iter().any(|global| global.role.is_some());
    let (known, own) = (forms(source), forms(residual));
    let is_import = |form: &Datum| {
        !form
            .children()
            .first()
            .and_then(Datum::as_symbol)
            .is_some_and(|head| head.as_str().starts_with("def"))
    };
    if let Some(form) = own
        .iter()
        .find(|form| !is_import(form) && !known.contains(form))
        .filter(|_| declares(residual))
    {
        return Err(beyond(
            form.span,
            "an operator that the source does not declare in the same way",
        ));
    }
    for party in [source, residual] {
        if party.program.signal.is_some() {
            return Err(beyond(
                party.program[party.entry].span,
                "exception handlers, which can tell one error from another",
            ));
        }
        for global in party.program.globals.iter().filter(|global| global.role.is_some()) {
            let other = if std::ptr::eq(party.program, source.program) { residual } else { source };
            if other
                .program
                .globals
                .iter()
                .any(|own| own.name == global.name && own.origin == Origin::Library)
                && !other
                    .program
                    .globals
                    .iter()
                    .any(|own| own.name == global.name && own.role.is_some())
            {
                return Err(beyond(
                    global.span,
                    "an operator that is built in to one program and declared by the other",
                ));
            }
        }
        // What an operator's definition uses must not be something that the programs define apart.
        let operators = party
            .program
            .forms
            .iter()
            .filter(|form| form.defines.is_some_and(|g| party.program[g].role.is_some()));
        let mut used = operators
            .flat_map(|form| party.program.mentions(form.value))
            .map(|global| &party.program[global]);
        if let Some(global) =
            used.find(|global| global.origin == Origin::User && global.role.is_none())
        {
            return Err(beyond(global.span, "a definition that a declared operator uses"));
        }
    }
    Ok(())
}

/// The top-level forms that matter to an entry, and all that they and it can do.
struct Load {
    forms: Vec<(Option<GlobalId>, ExpressionId)>,
    effects: Effects,
    /// Whether it has an effect other than those of declared operators.
    is_strict: bool,
}

impl Load {
    fn of(survey: &mut Survey, Party { program, entry }: Party) -> Self {
        let is_own = |global: GlobalId| {
            program[global].origin == Origin::User && program[global].role.is_none()
        };
        let mut roots = survey.definitions(entry).to_vec();
        let mut reached = survey.reached(&roots, is_own);
        reached.insert(entry);
        let is_value =
            |global: GlobalId, value| !program.is_lambda(value) || program[global].assigned;
        let has_state = program.forms.iter().any(|form| {
            form.defines
                .is_some_and(|g| is_own(g) && reached.contains(&g) && is_value(g, form.value))
        });
        let mut forms = Vec::new();
        for form in program
            .forms
            .iter()
            .filter(|form| form.defines.is_none_or(|g| is_own(g) && is_value(g, form.value)))
        {
            // Any other form, such as a test call, matters only if it can change what the entry uses.
            if form.defines.is_some_and(|global| reached.contains(&global))
                || has_state && survey.of_code(&[form.value]).changes != 0
            {
                forms.push((form.defines, form.value));
                roots.push(form.value);
            }
        }
        let built_in = survey
            .reached(&roots, is_own)
            .into_iter()
            .filter(|&global| program[global].origin == Origin::Library);
        let is_strict = built_in
            .collect::<Vec<_>>()
            .into_iter()
            .any(|global| survey.of(Operator::Global(global)).acts);
        let mut effects = survey.of_code(&roots);
        effects.changes |= if forms.iter().any(|form| form.0.is_some_and(|g| program[g].assigned)) {
            VECTORS
        } else {
            0
        };
        Self { forms, effects, is_strict }
    }

    fn run(
        &self,
        machine: &mut Machine,
        world: &mut World,
        entry: GlobalId,
        operands: Vec<TermId>,
    ) -> Result<Run> {
        let (program, span) = (machine.program, machine.program[entry].span);
        machine.globals.clear();
        let mut run = Run::new(Next::Return(world.terms.unspecified()), span);
        run.stack.extend([Frame::Apply(operands), Frame::Global(entry)]);
        for &(global, value) in self.forms.iter().rev() {
            if global.is_some_and(|global| machine.survey.definitions(global).len() > 1) {
                return Err(beyond(program[value].span, "a name that is defined twice"));
            }
            run.stack.extend(global.map(Frame::Define));
            run.stack
                .extend(global.filter(|&global| program[global].assigned).map(|_| Frame::Cell));
            run.stack.push(Frame::Then(Rc::new(Next::Evaluate(value, Environment::new()))));
        }
        Ok(run)
    }
}
