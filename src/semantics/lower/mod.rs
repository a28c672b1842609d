//! From the core language's trees to the machine's instructions.
//!
//! This file lays out procedures and says where each variable lives. Closures are flat; a local
//! procedure that closes over nothing becomes a global.

mod expressions;
mod operators;

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Capture, Code, ConstantId, Instruction, Label, Operand, Procedure, ProcedureId, Slot, Source,
};
use crate::builtins::primitives::Primitive;
use crate::ir::{ExpressionId, Global, GlobalId, LambdaId, Origin, Program, VariableId};
use crate::ir::{Signatures, VariableUses};
use crate::syntax::{Atom, Datum, Span, Symbol};
use expressions::Context;
use operators::aliases;

pub fn lower(program: &Program) -> Code {
    let mut lowering = Lowering {
        program,
        uses: VariableUses::of(program),
        signatures: Signatures::new(program),
        code: Code { globals: program.globals.clone(), signal: program.signal, ..Code::default() },
        aliases: aliases(program),
        homes: vec![Home::Operand(Operand::Local(0)); program.variables.len()],
        atoms: FxHashMap::default(),
        queue: VecDeque::new(),
        lifted: Vec::new(),
        marks: Vec::new(),
        frame_size: 0,
        owner: None,
    };
    let mut forms = Vec::new();
    for (index, form) in program.forms.iter().enumerate() {
        let owner = form.defines.map(|global| program[global].name);
        forms.push(
            lowering.declare(header(Source::Form(index), form.span, owner), Body::Form(index)),
        );
        lowering.drain();
    }
    // Closed local procedures are made before anything else runs.
    if !lowering.lifted.is_empty() {
        forms.insert(0, lowering.declare(header(Source::Lifted, Span::NONE, None), Body::Lifted));
        lowering.drain();
    }
    lowering.code.fuse();
    Code { forms, dialect: program.dialect, ..lowering.code }
}

struct Lowering<'a> {
    program: &'a Program,
    uses: VariableUses,
    signatures: Signatures<'a>,
    code: Code,
    /// The library's other names for its procedures, such as `fx+`.
    aliases: FxHashMap<GlobalId, GlobalId>,
    /// Where each variable in scope lives, seen from the procedure being written.
    homes: Vec<Home>,
    atoms: FxHashMap<Atom, ConstantId>,
    /// The procedures that are declared and not yet written, in the order of their ids.
    queue: VecDeque<(ProcedureId, Body)>,
    lifted: Vec<(GlobalId, ProcedureId)>,
    /// The position of each jump target in the procedure being written.
    marks: Vec<Label>,
    frame_size: u32,
    owner: Option<Symbol>,
}

#[derive(Clone, Copy)]
enum Home {
    Operand(Operand),
    Captured(u32),
    Lifted(GlobalId),
}

enum Body {
    Form(usize),
    Lambda { lambda: LambdaId, itself: Option<VariableId>, captured: Vec<VariableId> },
    Lifted,
}

/// A jump target whose position may not be known yet.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Mark(Label);

/// A procedure with no parameters, whose instructions are not written yet.
fn header(source: Source, span: Span, owner: Option<Symbol>) -> Procedure {
    Procedure {
        name: None,
        owner,
        span,
        entry: Label(0),
        parameters: Vec::new(),
        required: 0,
        has_rest: false,
        frame_size: 0,
        captures: Vec::new(),
        source,
        names_itself: false,
        size: 0,
    }
}

impl Lowering<'_> {
    fn declare(&mut self, header: Procedure, body: Body) -> ProcedureId {
        let id = ProcedureId::from(self.code.procedures.len());
        self.code.procedures.push(header);
        self.queue.push_back((id, body));
        id
    }

    /// Declares a lambda that is created in the procedure being written.
    fn declare_lambda(&mut self, id: LambdaId, itself: Option<VariableId>) -> ProcedureId {
        let lambda = &self.program[id];
        let (mut captured, mut captures) = (Vec::new(), Vec::new());
        for &variable in self.uses.free[id.index()].iter().filter(|&&v| Some(v) != itself) {
            captures.push(match self.homes[variable.index()] {
                Home::Operand(Operand::Local(slot)) => Capture::Local(slot),
                Home::Captured(index) => Capture::Captured(index),
                Home::Operand(Operand::Constant(_)) | Home::Lifted(_) => continue,
            });
            captured.push(variable);
        }
        let parameters = lambda.parameters.iter().chain(&lambda.rest);
        let header = Procedure {
            name: lambda.name,
            parameters: parameters.map(|&variable| self.program[variable].name).collect(),
            required: lambda.parameters.len() as u32,
            has_rest: lambda.rest.is_some(),
            captures,
            names_itself: itself.is_some_and(|own| self.uses.free[id.index()].contains(&own)),
            ..header(Source::Lambda(id), lambda.span, lambda.name.or(self.owner))
        };
        self.declare(header, Body::Lambda { lambda: id, itself, captured })
    }

    /// Makes a global of each procedure among `bindings` whose free variables are all such globals.
    fn lift(&mut self, bindings: &[(VariableId, ExpressionId)]) {
        let lambda_of = |&(variable, _): &(VariableId, _)| {
            Some((variable, self.uses.variables[variable.index()].lambda?))
        };
        let mut closed: Vec<_> = bindings.iter().filter_map(lambda_of).collect();
        loop {
            let names: FxHashSet<_> = closed.iter().map(|&(variable, _)| variable).collect();
            let is_global = |v: &VariableId| {
                names.contains(v) || matches!(self.homes[v.index()], Home::Lifted(_))
            };
            closed.retain(|(_, lambda)| self.uses.free[lambda.index()].iter().all(is_global));
            if closed.len() == names.len() {
                break;
            }
        }
        let first = self.code.globals.len();
        for &(variable, _) in &closed {
            let (name, span) = (self.program[variable].name, self.program[variable].span);
            self.homes[variable.index()] = Home::Lifted(self.code.globals.len().into());
            self.code.globals.push(Global {
                name,
                span,
                origin: Origin::Library,
                assigned: false,
                role: None,
            });
        }
        for (global, &(_, lambda)) in (first..).zip(&closed) {
            let procedure = self.declare_lambda(lambda, None);
            self.lifted.push((global.into(), procedure));
        }
    }

    fn is_lifted(&self, variable: VariableId) -> bool {
        matches!(self.homes[variable.index()], Home::Lifted(_))
    }

    fn is_boxed(&self, variable: VariableId) -> bool {
        (self.program[variable].assigned || self.uses.variables[variable.index()].early)
            && !self.is_lifted(variable)
    }

    fn drain(&mut self) {
        while let Some((id, body)) = self.queue.pop_front() {
            let entry = self.code.instructions.len();
            let Procedure { span, owner, .. } = self.code.procedures[id.index()];
            (self.owner, self.frame_size) = (owner, 2);
            self.write(body, span);
            self.resolve_marks(entry);
            let procedure = &mut self.code.procedures[id.index()];
            procedure.entry = entry.into();
            procedure.frame_size = self.frame_size;
            procedure.size = (self.code.instructions.len() - entry) as u32;
        }
    }

    fn write(&mut self, body: Body, span: Span) {
        let program = self.program;
        let result = Operand::Local(1);
        match body {
            Body::Form(index) => {
                let form = &program.forms[index];
                self.expression(form.value, 1, Context::Value);
                if let Some(global) = form.defines {
                    self.emit(Instruction::SetGlobal { global, from: result }, span);
                }
                self.emit(Instruction::Return { from: result }, span);
            }
            Body::Lifted => {
                for (global, procedure) in std::mem::take(&mut self.lifted) {
                    self.emit(Instruction::Closure { to: 1, procedure }, span);
                    self.emit(Instruction::SetGlobal { global, from: result }, span);
                }
                self.emit(Instruction::Return { from: result }, span);
            }
            Body::Lambda { lambda, itself, captured } => {
                let lambda = &program[lambda];
                for (index, variable) in (0..).zip(captured) {
                    self.homes[variable.index()] = Home::Captured(index);
                }
                if let Some(variable) = itself {
                    self.homes[variable.index()] = Home::Operand(Operand::Local(0));
                }
                let mut top = 1;
                for &parameter in lambda.parameters.iter().chain(&lambda.rest) {
                    self.settle(parameter, top, span);
                    top += 1;
                }
                self.expression(lambda.body, top, Context::Tail);
            }
        }
    }

    /// Makes `slot`, which holds a variable's first value, its home.
    fn settle(&mut self, variable: VariableId, slot: Slot, span: Span) {
        let operand = Operand::Local(slot);
        if self.is_boxed(variable) {
            self.emit(Instruction::Unary { primitive: Primitive::Box, to: slot, operand }, span);
        }
        self.homes[variable.index()] = Home::Operand(operand);
    }

    fn constant(&mut self, datum: &Datum) -> Operand {
        let mut id = ConstantId::from(self.code.constants.len());
        // Strings and bytevectors can be changed, so each literal is an object of its own.
        if let Some(atom) =
            datum.as_atom().filter(|a| !matches!(a, Atom::String(_) | Atom::Bytes(_)))
        {
            id = *self.atoms.entry(atom.clone()).or_insert(id);
        }
        if id.index() == self.code.constants.len() {
            self.code.constants.push(datum.clone());
        }
        Operand::Constant(id)
    }

    fn atom(&mut self, atom: Atom) -> Operand {
        self.constant(&Datum::atom(atom, Span::NONE))
    }

    fn emit(&mut self, instruction: Instruction, span: Span) {
        self.code.instructions.push(instruction);
        self.code.spans.push(span);
    }

    fn mark(&mut self) -> Mark {
        self.marks.push(Label(0));
        Mark(Label::from(self.marks.len() - 1))
    }

    fn place(&mut self, mark: Mark) {
        self.marks[mark.0.index()] = self.code.instructions.len().into();
    }

    fn resolve_marks(&mut self, entry: usize) {
        for instruction in &mut self.code.instructions[entry..] {
            if let Instruction::Cond { otherwise: target, .. }
            | Instruction::Jump { to: target, .. } = instruction
            {
                *target = self.marks[target.index()];
            }
        }
        self.marks.clear();
    }
}
