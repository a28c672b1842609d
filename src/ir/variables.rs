//! How a program uses its variables: free variables, early uses, and the call graph.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashSet;

use crate::effort;
use crate::ir::{ExpressionId, ExpressionKind, LambdaId, Program, VariableId};
use crate::support::deeper;

/// Facts about a program's lambdas and variables. A *body* is a lambda or a top-level form,
/// numbered in that order.
pub struct VariableUses {
    /// By lambda.
    pub free: Vec<Vec<VariableId>>,
    pub variables: Vec<Usage>,
    /// By body: its strongly connected component in the graph of who names or contains whom.
    pub component: Vec<u32>,
    /// By component.
    pub is_cycle: Vec<bool>,
}

#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// The lambda that it is bound to for good.
    pub lambda: Option<LambdaId>,
    /// Whether code that comes before its initialization names it.
    pub early: bool,
    pub count: u32,
    binder: usize,
    pending: bool,
}

impl VariableUses {
    pub fn of(program: &Program) -> Self {
        let bodies = program.lambdas.len() + program.forms.len();
        let mut walk = Walk {
            program,
            free: vec![Vec::new(); bodies],
            variables: vec![Usage::default(); program.variables.len()],
            graph: DiGraph::new(),
            definers: vec![Vec::new(); program.globals.len()],
        };
        for _ in 0..bodies {
            walk.graph.add_node(());
        }
        let forms = || (program.lambdas.len()..).zip(&program.forms);
        for (body, form) in forms() {
            if let Some(global) = form.defines {
                walk.definers[global.index()].push(body);
            }
        }
        for (body, form) in forms() {
            walk.expression(form.value, body);
        }

        let mut component = vec![0; bodies];
        let mut is_cycle = Vec::new();
        for members in kosaraju_scc(&walk.graph) {
            for member in &members {
                component[member.index()] = is_cycle.len() as u32;
            }
            is_cycle.push(members.len() > 1 || walk.graph.contains_edge(members[0], members[0]));
        }
        Self { free: walk.free, variables: walk.variables, component, is_cycle }
    }
}

impl Program {
    /// The local variables that an expression uses and does not bind, once for each use.
    pub fn free_variables(&self, expression: ExpressionId) -> Vec<VariableId> {
        let (mut used, mut bound) = (Vec::new(), FxHashSet::default());
        for part in self.parts(expression) {
            effort::spend(1);
            match &self[part].kind {
                &ExpressionKind::Local(variable) | &ExpressionKind::SetLocal(variable, _) => {
                    used.push(variable)
                }
                &ExpressionKind::Let(variable, ..) => _ = bound.insert(variable),
                ExpressionKind::Letrec(bindings, _) => bound.extend(bindings.iter().map(|it| it.0)),
                &ExpressionKind::Lambda(lambda) => {
                    bound.extend(self[lambda].parameters.iter().chain(&self[lambda].rest));
                }
                _ => {}
            }
        }
        used.retain(|variable| !bound.contains(variable));
        used
    }

    /// The lambda that a variable holds for good, if it is bound to this value.
    pub fn fixed_lambda(&self, variable: VariableId, value: ExpressionId) -> Option<LambdaId> {
        match self[value].kind {
            ExpressionKind::Lambda(lambda) if !self[variable].assigned => Some(lambda),
            _ => None,
        }
    }
}

struct Walk<'a> {
    program: &'a Program,
    free: Vec<Vec<VariableId>>,
    variables: Vec<Usage>,
    graph: DiGraph<(), ()>,
    /// By global: the forms that define it.
    definers: Vec<Vec<usize>>,
}

impl Walk<'_> {
    fn expression(&mut self, id: ExpressionId, body: usize) {
        let program = self.program;
        deeper(|| match &program[id].kind {
            ExpressionKind::Constant(_) | ExpressionKind::Unspecified => {}
            ExpressionKind::Local(variable) => self.reference(*variable, body),
            ExpressionKind::Global(global) => {
                for index in 0..self.definers[global.index()].len() {
                    self.edge(body, self.definers[global.index()][index]);
                }
            }
            ExpressionKind::SetLocal(variable, value) => {
                self.reference(*variable, body);
                self.expression(*value, body);
            }
            ExpressionKind::SetGlobal(_, value) => self.expression(*value, body),
            ExpressionKind::If(test, yes, no) => self.each(&[*test, *yes, *no], body),
            ExpressionKind::Let(variable, value, rest) => {
                self.bind(*variable, *value, body);
                self.each(&[*value, *rest], body);
            }
            ExpressionKind::Letrec(bindings, rest) => {
                for &(variable, value) in bindings {
                    self.bind(variable, value, body);
                    self.variables[variable.index()].pending = true;
                }
                for &(variable, value) in bindings {
                    // A lambda finds itself in slot 0, so it may name itself at no cost.
                    let usage = &mut self.variables[variable.index()];
                    usage.pending = usage.lambda.is_none();
                    self.expression(value, body);
                    self.variables[variable.index()].pending = false;
                }
                self.expression(*rest, body);
            }
            ExpressionKind::Lambda(lambda) => self.lambda(*lambda, body),
            ExpressionKind::Call(operator, operands) => {
                self.expression(*operator, body);
                self.each(operands, body);
            }
            ExpressionKind::Sequence(parts)
            | ExpressionKind::Primitive(_, parts)
            | ExpressionKind::Control(_, parts) => self.each(parts, body),
        });
    }

    fn each(&mut self, expressions: &[ExpressionId], body: usize) {
        for &expression in expressions {
            self.expression(expression, body);
        }
    }

    fn lambda(&mut self, id: LambdaId, outer: usize) {
        let (lambda, inner) = (&self.program[id], id.index());
        for parameter in lambda.parameters.iter().chain(&lambda.rest) {
            self.variables[parameter.index()].binder = inner;
        }
        self.edge(outer, inner);
        self.expression(lambda.body, inner);
        let mut free = std::mem::take(&mut self.free[inner]);
        free.sort_unstable();
        free.dedup();
        let variables = &self.variables;
        self.free[outer].extend(free.iter().filter(|v| variables[v.index()].binder != outer));
        self.free[inner] = free;
    }

    fn bind(&mut self, variable: VariableId, value: ExpressionId, body: usize) {
        let usage = &mut self.variables[variable.index()];
        usage.binder = body;
        usage.lambda = self.program.fixed_lambda(variable, value);
    }

    fn reference(&mut self, variable: VariableId, body: usize) {
        let usage = &mut self.variables[variable.index()];
        usage.count += 1;
        usage.early |= usage.pending;
        if usage.binder != body {
            self.free[body].push(variable);
        }
        if let Some(lambda) = usage.lambda {
            self.edge(body, lambda.index());
        }
    }

    fn edge(&mut self, from: usize, to: usize) {
        self.graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
    }
}
