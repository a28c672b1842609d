//! What the tree of a procedure shows of it, which decides how its calls are analysed. These are
//! guesses at the author's intent, and a wrong one costs only precision or time.

use rustc_hash::FxHashMap;

use crate::builtins::primitives::{Control, Primitive};
use crate::ir::{
    ExpressionId, ExpressionKind, GlobalId, Lambda, LambdaId, Program, VariableId, VariableUses,
};
use crate::semantics::{Code, ProcedureId, Source};
use crate::support::deeper;

#[derive(Clone, Debug, Default)]
pub struct Traits {
    /// Its own calls and primitive applications.
    pub operations: u32,
    /// The procedures that can reach each other by name share a component.
    pub component: u32,
    /// The operations of its component if that is a recursion, or else 0.
    pub recursion: u32,
    /// The procedure that it is written in.
    pub parent: Option<ProcedureId>,
    /// It builds nothing, takes no continuation, and calls procedures only by name.
    pub only_looks: bool,
    /// It goes from its one parameter to its result with no test, as `cadr` does.
    pub is_path: bool,
    /// All that it does is apply a procedure to a list.
    pub applies: bool,
    /// The parameter that it walks, if it is a pass: a recursion of the user's that branches.
    pub subject: Option<usize>,
    pub parameters: Vec<Parameter>,
}

/// What a procedure, with the lambdas inside it, does with a parameter.
#[derive(Clone, Copy, Debug, Default)]
pub struct Parameter {
    /// It compares it with a constant, as an object does its message, or looks it up.
    pub is_compared: bool,
    /// It hands a part of it on within its recursion.
    pub is_descended: bool,
    /// It calls itself on the rest of it, as on a list.
    pub is_iterated: bool,
    /// It calls itself on another part of it, as on a tree.
    pub is_tree: bool,
    /// When it is first the sole operand of a test or a selector.
    examined: Option<u32>,
}

/// How many selectors, each defined by the next, are seen through.
const NESTED_SELECTORS: u32 = 4;

/// An expression that gives a parameter, or a part of one.
#[derive(Clone, Copy)]
struct Path {
    parameter: VariableId,
    step: Step,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Whole,
    /// One `cdr` or more.
    Rest,
    Part,
}

#[derive(Clone, Copy, Default)]
struct Body {
    operations: u32,
    branches: bool,
    acts: bool,
    parent: Option<usize>,
}

/// One pass over the program. Bodies are numbered as in [`VariableUses`].
struct Walk<'a> {
    program: &'a Program,
    uses: VariableUses,
    definitions: FxHashMap<GlobalId, ExpressionId>,
    bodies: Vec<Body>,
    /// The parameters, each with its lambda, and the variables that are bound to parts of them.
    owners: FxHashMap<VariableId, LambdaId>,
    paths: FxHashMap<VariableId, Path>,
    parameters: FxHashMap<VariableId, Parameter>,
    clock: u32,
}

impl Traits {
    /// By procedure.
    pub fn of_all(program: &Program, code: &Code) -> Vec<Self> {
        let walk = Walk::over(program);
        let Walk { uses, bodies, .. } = &walk;
        let mut sizes = vec![0; uses.is_cycle.len()];
        for (body, &component) in bodies.iter().zip(&uses.component) {
            sizes[component as usize] += body.operations;
        }
        let body_of = |source| match source {
            Source::Lambda(lambda) => Some(LambdaId::index(lambda)),
            Source::Form(index) => Some(program.lambdas.len() + index),
            Source::Lifted => None,
        };
        let procedures: FxHashMap<_, _> = (code.procedures.iter().enumerate())
            .filter_map(|(id, procedure)| Some((body_of(procedure.source)?, id.into())))
            .collect();
        let traits = code.procedures.iter().map(|procedure| {
            let Some(index) = body_of(procedure.source) else {
                return Self { component: u32::MAX, ..Self::default() };
            };
            let (body, component) = (bodies[index], uses.component[index]);
            let is_cycle = uses.is_cycle[component as usize];
            let variables = program.lambdas.get(index).map_or(&[][..], |it| &it.parameters);
            let parameters: Vec<_> = (variables.iter())
                .map(|variable| walk.parameters.get(variable).copied().unwrap_or_default())
                .collect();
            let is_pass = is_cycle && body.branches && procedure.span.is_known();
            // A parameter that is descended into comes before one that is only tested.
            let rank = |(index, parameter): (usize, &Parameter)| {
                Some((!parameter.is_descended, parameter.examined?, index))
            };
            let subject = parameters.iter().enumerate().filter_map(rank).min();
            Self {
                operations: body.operations,
                component,
                recursion: if is_cycle { sizes[component as usize].max(1) } else { 0 },
                parent: body.parent.and_then(|parent| procedures.get(&parent).copied()),
                only_looks: !body.acts && !procedure.has_rest,
                applies: program.lambdas.get(index).is_some_and(|lambda| {
                    matches!(program[lambda.body].kind, ExpressionKind::Control(Control::Apply, _))
                }),
                is_path: !body.branches && parameters.len() == 1,
                subject: (subject.map(|(.., index)| index)).filter(|&index| {
                    is_pass && (procedure.name.is_some() || parameters[index].is_descended)
                }),
                parameters,
            }
        });
        traits.collect()
    }
}

impl<'a> Walk<'a> {
    fn over(program: &'a Program) -> Self {
        let mut walk = Self {
            program,
            uses: VariableUses::of(program),
            definitions: (program.forms.iter())
                .filter_map(|form| Some((form.defines?, form.value)))
                .collect(),
            bodies: vec![Body::default(); program.lambdas.len() + program.forms.len()],
            owners: FxHashMap::default(),
            paths: FxHashMap::default(),
            parameters: FxHashMap::default(),
            clock: 0,
        };
        for (body, form) in (program.lambdas.len()..).zip(&program.forms) {
            walk.expression(form.value, body);
        }
        walk
    }

    fn expression(&mut self, id: ExpressionId, body: usize) {
        use ExpressionKind as Kind;
        let program = self.program;
        deeper(|| match &program[id].kind {
            Kind::Constant(_) | Kind::Unspecified | Kind::Local(_) | Kind::Global(_) => {}
            &Kind::SetLocal(_, value) | &Kind::SetGlobal(_, value) => {
                self.bodies[body].acts = true;
                self.expression(value, body);
            }
            &Kind::If(test, yes, no) => {
                self.bodies[body].branches = true;
                self.each(&[test, yes, no], body);
            }
            &Kind::Let(variable, value, rest) => {
                self.bind(variable, value, body);
                self.expression(rest, body);
            }
            Kind::Letrec(bindings, rest) => {
                bindings.iter().for_each(|&(variable, value)| self.bind(variable, value, body));
                self.expression(*rest, body);
            }
            Kind::Sequence(parts) => self.each(parts, body),
            &Kind::Lambda(lambda) => {
                self.bodies[body].acts = true;
                self.bodies[lambda.index()].parent = Some(body);
                for &parameter in &program[lambda].parameters {
                    self.owners.insert(parameter, lambda);
                    self.paths.insert(parameter, Path { parameter, step: Step::Whole });
                }
                self.expression(program[lambda].body, lambda.index());
            }
            Kind::Call(operator, operands) => {
                self.expression(*operator, body);
                self.operation(operands, body);
                let callee = self.lambda_of(*operator, NESTED_SELECTORS);
                // In place, each of a chain of continuations would be evaluated again for each
                // before it. A callee with only a rest parameter builds, as `list` does.
                let may_build = |callee: LambdaId| {
                    let Lambda { parameters, rest, .. } = &program[callee];
                    parameters.is_empty() && rest.is_some()
                };
                self.bodies[body].acts |= callee.is_none_or(may_build);
                callee.into_iter().for_each(|callee| self.call(callee, operands));
            }
            Kind::Primitive(primitive, operands) => {
                use Primitive::*;
                self.operation(operands, body);
                self.bodies[body].acts |= matches!(primitive, Cons | Append | Vector | Record);
                if let (Eq | Eqv | Equal | Memq | Memv, &[left, right]) = (primitive, &operands[..])
                {
                    self.comparison(left, right);
                    self.comparison(right, left);
                }
                if let (Assq | Assv, &[key, _]) = (primitive, &operands[..])
                    && let Some(parameter) = self.whole(key)
                {
                    parameter.is_compared = true;
                }
            }
            Kind::Control(_, operands) => {
                self.bodies[body].acts = true;
                self.operation(operands, body);
            }
        });
    }

    fn each(&mut self, expressions: &[ExpressionId], body: usize) {
        expressions.iter().for_each(|&expression| self.expression(expression, body));
    }

    fn bind(&mut self, variable: VariableId, value: ExpressionId, body: usize) {
        self.expression(value, body);
        self.paths.extend(self.path(value, NESTED_SELECTORS).map(|path| (variable, path)));
    }

    fn operation(&mut self, operands: &[ExpressionId], body: usize) {
        self.each(operands, body);
        self.bodies[body].operations += 1;
        self.clock += 1;
        let clock = self.clock;
        if let &[only] = operands
            && let Some(parameter) = self.whole(only)
        {
            parameter.examined.get_or_insert(clock);
        }
    }

    fn comparison(&mut self, operand: ExpressionId, other: ExpressionId) {
        if let ExpressionKind::Constant(_) = self.program[other].kind
            && let Some(parameter) = self.whole(operand)
        {
            parameter.is_compared = true;
        }
    }

    /// Notes the parts of parameters that a recursive call hands on.
    fn call(&mut self, callee: LambdaId, operands: &[ExpressionId]) {
        for (index, &operand) in operands.iter().enumerate() {
            let Some(Path { parameter, step }) = self.path(operand, NESTED_SELECTORS) else {
                continue;
            };
            let component = |lambda: LambdaId| self.uses.component[lambda.index()];
            if step != Step::Whole && component(self.owners[&parameter]) == component(callee) {
                let is_same = self.program[callee].parameters.get(index) == Some(&parameter);
                let parameter = self.parameters.entry(parameter).or_default();
                parameter.is_descended = true;
                parameter.is_iterated |= is_same && step == Step::Rest;
                parameter.is_tree |= is_same && step == Step::Part;
            }
        }
    }

    fn whole(&mut self, id: ExpressionId) -> Option<&mut Parameter> {
        let ExpressionKind::Local(variable) = self.program[id].kind else { return None };
        let path = self.paths.get(&variable).filter(|path| path.step == Step::Whole)?;
        Some(self.parameters.entry(path.parameter).or_default())
    }

    fn path(&self, id: ExpressionId, depth: u32) -> Option<Path> {
        let (root, step) = self.selection(id, depth)?;
        self.paths.get(&root).map(|path| Path { step: path.step.max(step), ..*path })
    }

    /// The variable that an expression selects from, and how.
    fn selection(&self, mut id: ExpressionId, depth: u32) -> Option<(VariableId, Step)> {
        use Primitive::*;
        let mut step = Step::Whole;
        loop {
            let (own, operand) = match &self.program[id].kind {
                &ExpressionKind::Local(variable) => return Some((variable, step)),
                ExpressionKind::Primitive(Cdr, operands) => (Step::Rest, operands[0]),
                ExpressionKind::Primitive(Car | VectorRef | RecordRef, operands) => {
                    (Step::Part, operands[0])
                }
                ExpressionKind::Call(operator, operands) if operands.len() == 1 => {
                    let callee = &self.program[self.lambda_of(*operator, depth)?];
                    let (root, own) = self.selection(callee.body, depth.checked_sub(1)?)?;
                    (Some(own).filter(|_| callee.parameters == [root])?, operands[0])
                }
                _ => return None,
            };
            (id, step) = (operand, step.max(own));
        }
    }

    /// The lambda that an operator names.
    fn lambda_of(&self, operator: ExpressionId, depth: u32) -> Option<LambdaId> {
        match self.program[operator].kind {
            ExpressionKind::Local(variable) => self.uses.variables[variable.index()].lambda,
            ExpressionKind::Global(global) => {
                let value = *self.definitions.get(&global)?;
                (self.program.final_lambda(value))
                    .or_else(|| self.lambda_of(value, depth.checked_sub(1)?))
            }
            _ => None,
        }
    }
}
