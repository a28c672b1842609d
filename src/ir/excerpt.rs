//! Some forms of a program, copied out as a program of their own.

use rustc_hash::FxHashMap;

use super::{
    Expression, ExpressionId, ExpressionKind, Form, Global, GlobalId, Lambda, Origin, Program,
    VariableId,
};
use crate::support::deeper;

/// Its size is that of the forms, however large the program is.
#[derive(Default)]
pub struct Excerpt {
    pub program: Program,
    /// For each of its globals, the whole program's that it stands for.
    pub originals: Vec<Option<GlobalId>>,
}

impl Program {
    /// A form may have been written among local variables. They are unknown names in the copy.
    pub fn excerpt(&self, forms: &[Form]) -> Excerpt {
        let (copy, globals, variables) = Default::default();
        let mut copier = Copier { whole: self, copy, globals, variables };
        for form in forms {
            let defines = form.defines.map(|global| copier.global(global));
            let value = copier.expression(form.value);
            copier.copy.program.forms.push(Form { defines, value, span: form.span });
        }
        copier.copy
    }
}

struct Copier<'a> {
    whole: &'a Program,
    copy: Excerpt,
    globals: FxHashMap<GlobalId, GlobalId>,
    variables: FxHashMap<VariableId, VariableId>,
}

impl Copier<'_> {
    fn expression(&mut self, id: ExpressionId) -> ExpressionId {
        let kind = deeper(|| self.kind(id));
        self.copy.program.expressions.push(Expression { kind, span: self.whole[id].span });
        (self.copy.program.expressions.len() - 1).into()
    }

    fn kind(&mut self, id: ExpressionId) -> ExpressionKind {
        use ExpressionKind as Kind;
        let whole = self.whole;
        match whole[id].kind {
            ref leaf @ (Kind::Constant(_) | Kind::Unspecified) => leaf.clone(),
            Kind::Local(variable) | Kind::SetLocal(variable, _)
                if !self.variables.contains_key(&variable) =>
            {
                Kind::Global(self.stranger(variable))
            }
            Kind::Local(variable) => Kind::Local(self.variables[&variable]),
            Kind::Global(global) => Kind::Global(self.global(global)),
            Kind::SetLocal(variable, value) => {
                Kind::SetLocal(self.variables[&variable], self.expression(value))
            }
            Kind::SetGlobal(global, value) => {
                Kind::SetGlobal(self.global(global), self.expression(value))
            }
            Kind::If(test, yes, no) => {
                Kind::If(self.expression(test), self.expression(yes), self.expression(no))
            }
            Kind::Let(variable, value, body) => {
                Kind::Let(self.bind(variable), self.expression(value), self.expression(body))
            }
            Kind::Letrec(ref bindings, body) => {
                let variables: Vec<_> = bindings.iter().map(|own| self.bind(own.0)).collect();
                let values = bindings.iter().map(|own| self.expression(own.1));
                Kind::Letrec(variables.into_iter().zip(values).collect(), self.expression(body))
            }
            Kind::Sequence(ref parts) => Kind::Sequence(self.each(parts)),
            Kind::Lambda(lambda) => {
                let Lambda { name, ref parameters, rest, body, span } = whole[lambda];
                let parameters = parameters.iter().map(|&variable| self.bind(variable)).collect();
                let (rest, body) = (rest.map(|rest| self.bind(rest)), self.expression(body));
                self.copy.program.lambdas.push(Lambda { name, parameters, rest, body, span });
                Kind::Lambda((self.copy.program.lambdas.len() - 1).into())
            }
            Kind::Call(operator, ref parts) => {
                Kind::Call(self.expression(operator), self.each(parts))
            }
            Kind::Primitive(primitive, ref parts) => Kind::Primitive(primitive, self.each(parts)),
            Kind::Control(control, ref parts) => Kind::Control(control, self.each(parts)),
        }
    }

    fn each(&mut self, parts: &[ExpressionId]) -> Vec<ExpressionId> {
        parts.iter().map(|&part| self.expression(part)).collect()
    }

    fn bind(&mut self, variable: VariableId) -> VariableId {
        let copy = self.copy.program.variables.len().into();
        self.copy.program.variables.push(self.whole[variable].clone());
        self.variables.insert(variable, copy);
        copy
    }

    fn global(&mut self, global: GlobalId) -> GlobalId {
        let Excerpt { program, originals } = &mut self.copy;
        *self.globals.entry(global).or_insert_with(|| {
            program.globals.push(self.whole[global].clone());
            originals.push(Some(global));
            (originals.len() - 1).into()
        })
    }

    fn stranger(&mut self, variable: VariableId) -> GlobalId {
        let (name, span) = (self.whole[variable].name, self.whole[variable].span);
        let advice = Some("a local variable has no value yet while macros are expanded".into());
        let origin = Origin::Unknown { advice };
        self.copy.program.globals.push(Global { name, span, origin, assigned: false, role: None });
        self.copy.originals.push(None);
        (self.copy.originals.len() - 1).into()
    }
}
