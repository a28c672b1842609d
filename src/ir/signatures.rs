//! What a program's operators and expressions can do.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{self, MOST_OPERANDS, sort_of};
use super::{
    Definitions, ExpressionId, ExpressionKind, Global, GlobalId, Origin, Program, Purity, Role,
};
use crate::builtins::library;
use crate::builtins::primitives::{Control, Primitive};
use crate::builtins::signature::{Operands, Signature, Sorts, sorts};
use crate::effort;

/// A procedure that is not looked inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Primitive(Primitive),
    Global(GlobalId),
}

impl Operator {
    pub fn name(self, program: &Program) -> &'static str {
        match self {
            Self::Primitive(primitive) => primitive.name(),
            Self::Global(global) => program[global].name.as_str(),
        }
    }
}

/// Derives each signature when it is first asked for.
pub struct Signatures<'a> {
    pub definitions: Definitions<'a>,
    declared: FxHashMap<GlobalId, Signature>,
}

type Call = (&'static str, Option<Vec<Sorts>>);

thread_local! {
    /// A built-in is the same in every program.
    static BUILT_IN: RefCell<FxHashMap<Call, Signature>> = RefCell::default();
}

impl<'a> Signatures<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { definitions: Definitions::new(program), declared: FxHashMap::default() }
    }

    /// Of any call.
    pub fn of(&mut self, operator: Operator) -> Signature {
        self.derive(operator, None)
    }

    /// Of a call whose operands have these sorts. `(format #f ...)` is pure, though `format` is not.
    pub fn of_call(&mut self, operator: Operator, operands: &[Sorts]) -> Signature {
        self.derive(operator, Some(operands).filter(|known| known.len() <= MOST_OPERANDS))
    }

    fn derive(&mut self, operator: Operator, operands: Option<&[Sorts]>) -> Signature {
        let program = self.definitions.program;
        match operator {
            Operator::Global(global) if program[global].origin != Origin::Library => {
                return self.of_declared(global);
            }
            Operator::Global(global) if self.definitions.of(global).is_empty() => {
                return Signature::ANYTHING;
            }
            // Its code is long, and only makes one program of another.
            Operator::Global(global) if program[global].name.as_str() == library::TIDY_RESIDUAL => {
                let (calls, changes, writes, calls_kept, jumps, relays) = Default::default();
                let rest = Signature::ANYTHING;
                return Signature { calls, changes, writes, calls_kept, jumps, relays, ..rest };
            }
            Operator::Primitive(primitive)
                if primitive.arity().zip(operands).is_some_and(|(own, all)| own != all.len()) =>
            {
                return Signature { may_fail: true, ..Signature::default() };
            }
            _ => {}
        }
        let name = operator.name(program);
        BUILT_IN.with_borrow_mut(|known| {
            *known.entry((name, operands.map(<[_]>::to_vec))).or_insert_with(|| {
                let mut signature = flow::signature(&self.definitions, operator, operands);
                let is_outside = library::stands_for_outside(name);
                signature.reads_state |= is_outside;
                signature.has_other_state |= is_outside;
                signature
            })
        })
    }

    fn of_declared(&mut self, global: GlobalId) -> Signature {
        if let Some(&known) = self.declared.get(&global) {
            return known;
        }
        let values = self.definitions.of(global).to_vec();
        let mut signature = self.of_code(&values).with(by_role(&self.definitions.program[global]));
        (signature.returns, signature.returns_itself, signature.may_fail) =
            (sorts::ANY, true, true);
        *self.declared.entry(global).or_insert(signature)
    }

    /// All that the user's code can do, with all that it can reach. Its operands are not told apart,
    /// and nothing is said of its result.
    pub fn of_code(&mut self, roots: &[ExpressionId]) -> Signature {
        let program = self.definitions.program;
        let is_users = |global: GlobalId| program[global].origin != Origin::Library;
        let mut roots = roots.to_vec();
        let reached = self.definitions.reached(&roots, is_users);
        roots
            .extend(reached.iter().filter(|&&g| is_users(g)).flat_map(|&g| self.definitions.of(g)));
        let all = roots.iter().fold(Signature::default(), |all, &root| all.with(self.within(root)));
        let every = |some: Operands| if some.is_empty() { some } else { Operands::ALL };
        Signature {
            calls: every(all.calls),
            changes: every(all.changes),
            stores: Operands::ALL,
            shares: Operands::ALL,
            examines: Operands::ALL,
            ..all
        }
    }

    /// All that an expression and its lambdas can do, leaving out the user's globals that they call.
    pub fn within(&mut self, root: ExpressionId) -> Signature {
        let (program, none) = (self.definitions.program, Signature::default());
        // An assigned variable is taken for a vector of one element.
        let assignment = Signature { writes: sorts::VECTOR, reads: sorts::VECTOR, ..none };
        let sorts_of = |operands: &[ExpressionId]| -> Vec<_> {
            let sort = |&operand: &ExpressionId| match &program[operand].kind {
                ExpressionKind::Constant(datum) => sort_of(datum),
                ExpressionKind::Lambda(_) => sorts::PROCEDURE,
                _ => sorts::ANY,
            };
            operands.iter().map(sort).collect()
        };
        let (mut all, mut called) = (none, FxHashSet::default());
        let mut procedures = FxHashSet::default();
        for part in program.parts(root) {
            effort::spend(1);
            all = all.with(match &program[part].kind {
                ExpressionKind::Primitive(primitive, operands) => {
                    self.of_call(Operator::Primitive(*primitive), &sorts_of(operands))
                }
                &ExpressionKind::Lambda(lambda) => {
                    let list = if program[lambda].rest.is_some() { sorts::PAIR } else { 0 };
                    let closure = if part == root { 0 } else { sorts::PROCEDURE };
                    Signature { makes: list | closure, ..none }
                }
                ExpressionKind::Letrec(bindings, _) => {
                    let fixed =
                        bindings.iter().filter(|it| program.fixed_lambda(it.0, it.1).is_some());
                    procedures.extend(fixed.map(|binding| binding.0));
                    none
                }
                ExpressionKind::SetLocal(..) => assignment,
                ExpressionKind::SetGlobal(..) => Signature { writes_state: true, ..assignment },
                &ExpressionKind::Global(global) => {
                    let own = &program[global];
                    let is_value = own.origin == Origin::Library && !called.contains(&part);
                    Signature { reads_state: own.assigned, ..by_role(own) }.with(if is_value {
                        self.of(Operator::Global(global))
                    } else {
                        none
                    })
                }
                ExpressionKind::Control(control, _) => {
                    Signature { calls: Operands::ALL, jumps: *control != Control::Apply, ..none }
                }
                ExpressionKind::Call(operator, operands) => match program[*operator].kind {
                    ExpressionKind::Global(global) if program[global].origin == Origin::Library => {
                        called.insert(*operator);
                        self.of_call(Operator::Global(global), &sorts_of(operands))
                    }
                    ExpressionKind::Local(variable) if procedures.contains(&variable) => none,
                    ExpressionKind::Global(_) | ExpressionKind::Lambda(_) => none,
                    _ => Signature { calls: Operands::ALL, ..none },
                },
                _ => none,
            });
        }
        all
    }
}

/// What an operator is declared to do, whatever its code shows.
fn by_role(global: &Global) -> Signature {
    let is_opaque = global.role == Some(Role::Primitive(Purity::Opaque));
    Signature { writes_state: is_opaque, has_other_state: is_opaque, ..Signature::default() }
}
