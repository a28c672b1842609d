//! The core language: the paper's **Figure 1**, with lambdas and assignment added.
//!
//! Names are resolved: each variable is bound in one place, and has an id of its own.

use rustc_hash::FxHashSet;

use crate::builtins::dialect::Dialect;
use crate::builtins::primitives::{Control, Primitive};
use crate::diagnostic::Diagnostic;
use crate::support::{arenas, id};
use crate::syntax::{Datum, Span, Symbol};

id!(ExpressionId);
id!(VariableId);
id!(GlobalId);
id!(LambdaId);

/// A user's file, with the library definitions that it needs.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// In the order in which they run: the library's first.
    pub forms: Vec<Form>,
    pub expressions: Vec<Expression>,
    pub variables: Vec<Variable>,
    pub globals: Vec<Global>,
    pub lambdas: Vec<Lambda>,
    /// The library procedure `(%signal message)`, which hands a primitive's failure to the
    /// current exception handler and does not return. Absent if no handler can be installed.
    pub signal: Option<GlobalId>,
    /// The definitions that were left out as malformed. An entry that needs one fails with it.
    pub faults: Vec<(GlobalId, Diagnostic)>,
    pub declarations: Vec<Declaration>,
    /// The name that the entry was looked for under, and what modules and macros make it mean.
    pub entry: Option<(Symbol, GlobalId)>,
    /// What imported libraries define and what transformers use. None is taken for the entry unasked.
    pub auxiliary: FxHashSet<GlobalId>,
    /// That of the program's own file. A file that it loads may name another.
    pub dialect: Dialect,
}

impl Program {
    pub fn is_lambda(&self, expression: ExpressionId) -> bool {
        matches!(self[expression].kind, ExpressionKind::Lambda(_))
    }

    /// The lambda that a global is last defined as, perhaps inside some bindings.
    pub fn lambda_of(&self, global: GlobalId) -> Option<LambdaId> {
        self.final_lambda(self.forms.iter().rfind(|form| form.defines == Some(global))?.value)
    }

    pub fn final_lambda(&self, mut value: ExpressionId) -> Option<LambdaId> {
        loop {
            value = match &self[value].kind {
                ExpressionKind::Let(_, _, body) | ExpressionKind::Letrec(_, body) => *body,
                ExpressionKind::Sequence(parts) => *parts.last()?,
                &ExpressionKind::Lambda(lambda) => return Some(lambda),
                _ => return None,
            };
        }
    }

    /// The globals that an expression reads or assigns, in its lambdas too, once for each mention.
    pub fn mentions(&self, expression: ExpressionId) -> Vec<GlobalId> {
        let global = |part: ExpressionId| match self[part].kind {
            ExpressionKind::Global(global) | ExpressionKind::SetGlobal(global, _) => Some(global),
            _ => None,
        };
        self.parts(expression).filter_map(global).collect()
    }

    /// An expression and all that is in it, in its lambdas too.
    pub fn parts(&self, expression: ExpressionId) -> impl Iterator<Item = ExpressionId> {
        use ExpressionKind::*;
        let mut pending = vec![expression];
        std::iter::from_fn(move || {
            let expression = pending.pop()?;
            match &self[expression].kind {
                Constant(_) | Unspecified | Local(_) | Global(_) => {}
                &SetLocal(_, value) | &SetGlobal(_, value) => pending.push(value),
                &If(test, yes, no) => pending.extend([test, yes, no]),
                &Let(_, value, body) => pending.extend([value, body]),
                Letrec(bindings, body) => {
                    pending.extend(bindings.iter().map(|(_, value)| value).chain([body]));
                }
                &Lambda(lambda) => pending.push(self[lambda].body),
                Call(operator, operands) => pending.extend(operands.iter().chain([operator])),
                Sequence(parts) | Primitive(_, parts) | Control(_, parts) => pending.extend(parts),
            }
            Some(expression)
        })
    }
}

/// A top-level definition or expression.
#[derive(Clone, Debug)]
pub struct Form {
    pub defines: Option<GlobalId>,
    pub value: ExpressionId,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    /// Unknown in library procedures. What a built-in macro or derived form writes has the place
    /// of its use, and each list that a quasiquotation builds has the place of its template.
    pub span: Span,
}

/// Operands are evaluated from left to right, after the operator. No expression has two parents.
#[derive(Clone, Debug)]
pub enum ExpressionKind {
    Constant(Datum),
    Unspecified,
    Local(VariableId),
    Global(GlobalId),
    SetLocal(VariableId, ExpressionId),
    SetGlobal(GlobalId, ExpressionId),
    /// `(and a b)` is `(if a b #f)`, and `(or a b)` is `(let ((t a)) (if t t b))`.
    If(ExpressionId, ExpressionId, ExpressionId),
    Let(VariableId, ExpressionId, ExpressionId),
    /// `letrec*`: internal definitions, and the loop of a named `let` or a `do`.
    Letrec(Vec<(VariableId, ExpressionId)>, ExpressionId),
    /// At least one expression.
    Sequence(Vec<ExpressionId>),
    Lambda(LambdaId),
    Call(ExpressionId, Vec<ExpressionId>),
    /// A native primitive with as many operands as it takes. Used in any other way, a primitive
    /// is a library global that holds a lambda.
    Primitive(Primitive, Vec<ExpressionId>),
    Control(Control, Vec<ExpressionId>),
}

#[derive(Clone, Debug)]
pub struct Lambda {
    /// The name that it is defined or bound under.
    pub name: Option<Symbol>,
    pub parameters: Vec<VariableId>,
    pub rest: Option<VariableId>,
    pub body: ExpressionId,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// As the source spells it; not unique.
    pub name: Symbol,
    pub span: Span,
    /// Whether a `set!` names it.
    pub assigned: bool,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: Symbol,
    /// Where it is first defined, if the user defines it.
    pub span: Span,
    pub origin: Origin,
    /// Whether a `set!` names it, or more than one form defines it.
    pub assigned: bool,
    /// Present if a declaration defines it.
    pub role: Option<Role>,
}

impl Global {
    /// The unknown name that a built-in reads where it lacks something that a real Scheme has. Its
    /// advice says what. Unlike an error, it leaves in doubt what the program does next.
    pub const REFUSAL: &str = "%refusal";
}

/// A top-level form that a program's residuals need too: an import, a record type, a `loadt`.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub form: Datum,
    /// The same, without Similix's forms.
    pub portable: Vec<Datum>,
}

/// What a declared operator is to the partial evaluator, which never looks inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Primitive(Purity),
    Constructor(Structure),
    Predicate(Structure),
    /// With the index of its field among the constructor's operands.
    Selector(Structure, usize),
    Modifier(Structure, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purity {
    Pure,
    /// Pure, but never run at specialization time.
    Dynamic,
    /// Has or observes effects.
    Opaque,
    /// Never returns.
    Aborts,
}

/// A record type, or one constructor of a `defconstr`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Structure {
    pub tag: Symbol,
    pub is_record: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    User,
    /// A library definition. A user's definition of the same name is another global.
    Library,
    /// Defined nowhere: an error once it is reached. Each use has a global of its own, since
    /// the advice (a similar name in scope there, or why the name is refused) depends on the use.
    Unknown {
        advice: Option<String>,
    },
}

arenas!(Program {
    expressions[ExpressionId]: Expression,
    variables[VariableId]: Variable,
    globals[GlobalId]: Global,
    lambdas[LambdaId]: Lambda,
});
