//! What an operator can do, read off its definition.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::builtins::library;
use crate::builtins::primitives::{Control, Primitive};
use crate::ir::{
    ExpressionId, ExpressionKind, GlobalId, Origin, Program, Purity, Role, VariableId,
};
use crate::standard::Operator;

/// Kinds of object, a bit for each.
pub type Kinds = u8;
pub const PAIRS: Kinds = 1;
pub const VECTORS: Kinds = 2;
const STRINGS: Kinds = 4;
const BYTES: Kinds = 8;
pub const RECORDS: Kinds = 16;
pub const PROCEDURES: Kinds = 32;
pub const ALL: Kinds = 63;

#[derive(Clone, Copy, Default)]
pub struct Effects {
    /// Whether it does input or output, keeps state, or takes hold of control.
    pub acts: bool,
    /// Whether it may call a procedure that it is handed.
    pub calls: bool,
    /// Whether it may compare two objects as `eq?` does, or as `equal?` does.
    pub identifies: bool,
    pub equates: bool,
    /// What it looks inside, makes or changes.
    pub touches: Kinds,
    pub makes: Kinds,
    pub changes: Kinds,
}

impl Effects {
    fn with(self, other: Self) -> Self {
        Self {
            acts: self.acts || other.acts,
            calls: self.calls || other.calls,
            identifies: self.identifies || other.identifies,
            equates: self.equates || other.equates,
            touches: self.touches | other.touches,
            makes: self.makes | other.makes,
            changes: self.changes | other.changes,
        }
    }

    pub fn is_pure(self) -> bool {
        !self.acts && self.changes == 0
    }
}

pub struct Survey<'a> {
    program: &'a Program,
    definitions: FxHashMap<GlobalId, Vec<ExpressionId>>,
    /// The variables that `letrec` binds to a lambda.
    helpers: FxHashSet<VariableId>,
    known: FxHashMap<GlobalId, Effects>,
}

/// Those of the library that never return.
pub fn aborts(name: &str) -> bool {
    matches!(name, "error" | "errorf" | "raise" | "assertion-violation" | "_sim-error" | "%abort")
}

/// The name that a program calls it by.
pub fn name(program: &Program, operator: Operator) -> &'static str {
    match operator {
        Operator::Primitive(primitive) => primitive.name(),
        Operator::Global(global) => program[global].name.as_str(),
    }
}

impl<'a> Survey<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut definitions = FxHashMap::<_, Vec<_>>::default();
        for (global, form) in program.forms.iter().filter_map(|form| Some((form.defines?, form))) {
            definitions.entry(global).or_default().push(form.value);
        }
        let bindings = program.expressions.iter().flat_map(|expression| match &expression.kind {
            ExpressionKind::Letrec(bindings, _) => &bindings[..],
            _ => &[],
        });
        let helpers = bindings
            .filter(|&&(variable, value)| program.is_lambda(value) && !program[variable].assigned)
            .map(|&(variable, _)| variable)
            .collect();
        Self { program, definitions, helpers, known: FxHashMap::default() }
    }

    pub fn definitions(&self, global: GlobalId) -> &[ExpressionId] {
        self.definitions.get(&global).map_or(&[], Vec::as_slice)
    }

    /// The globals that these expressions can reach, through the definitions of those that `opens`.
    pub fn reached(
        &self,
        roots: &[ExpressionId],
        opens: impl Fn(GlobalId) -> bool,
    ) -> IndexSet<GlobalId> {
        let mut reached: IndexSet<_> =
            roots.iter().flat_map(|&root| self.program.mentions(root)).collect();
        let mut next = 0;
        while let Some(&global) = reached.get_index(next) {
            next += 1;
            let values = self.definitions(global).iter().filter(|_| opens(global));
            reached.extend(values.flat_map(|&value| self.program.mentions(value)));
        }
        reached
    }

    pub fn of(&mut self, operator: Operator) -> Effects {
        let global = match operator {
            Operator::Primitive(primitive) => return of_primitive(primitive),
            Operator::Global(global) => global,
        };
        if let Some(&effects) = self.known.get(&global) {
            return effects;
        }
        let (program, own) = (self.program, self.definitions(global).to_vec());
        let name = program[global].name.as_str();
        let effects = match program[global].origin {
            Origin::Library if aborts(name) => Effects::default(),
            Origin::Library => {
                let opens = |other: GlobalId| !aborts(program[other].name.as_str());
                let mut reached = self.reached(&own, opens);
                reached.retain(|&other| opens(other));
                let uses = |wanted: &str| {
                    name == wanted
                        || reached.iter().any(|&other| program[other].name.as_str() == wanted)
                };
                let values = reached
                    .iter()
                    .flat_map(|&other| self.definitions(other).to_vec())
                    .chain(own.iter().copied());
                let all =
                    values.fold(Effects::default(), |all, value| all.with(self.within(value)));
                // The library changes only what it has just made, unless its name says otherwise.
                let changes = if name.ends_with('!') || uses("force") { all.changes } else { 0 };
                let acts = all.acts
                    || uses("make-parameter")
                    || matches!(library::topic(name), Some("ports" | "tables" | "system"));
                // These hand their own helpers a procedure, and take none.
                let takes_none = matches!(library::topic(name), Some("numbers" | "characters"))
                    || name == "string-append";
                Effects {
                    acts,
                    changes,
                    calls: all.calls && !takes_none,
                    makes: all.makes | if uses("list") { PAIRS } else { 0 },
                    // A port compares only its own parts, and so does a continuation.
                    identifies: name == "write-shared"
                        || all.identifies
                            && library::topic(name) != Some("ports")
                            && !matches!(name, "call/cc" | "call-with-current-continuation"),
                    ..all
                }
            }
            _ => {
                let declared = Effects {
                    acts: program[global].role == Some(Role::Primitive(Purity::Opaque)),
                    ..Effects::default()
                };
                declared.with(self.of_code(&own))
            }
        };
        self.known.insert(global, effects);
        effects
    }

    /// Of the user's code, and of all that it can reach.
    pub fn of_code(&mut self, roots: &[ExpressionId]) -> Effects {
        let program = self.program;
        let is_library = |global: GlobalId| program[global].origin == Origin::Library;
        let mut all =
            roots.iter().fold(Effects::default(), |all, &root| all.with(self.within(root)));
        for global in self.reached(roots, |global| !is_library(global)) {
            all = match is_library(global) {
                true => all.with(self.of(Operator::Global(global))),
                false => self
                    .definitions(global)
                    .iter()
                    .fold(all, |all, &value| all.with(self.within(value))),
            };
            all.acts |= program[global].role == Some(Role::Primitive(Purity::Opaque));
        }
        all
    }

    fn within(&self, expression: ExpressionId) -> Effects {
        let (program, none) = (self.program, Effects::default());
        program.parts(expression).fold(none, |all, part| {
            all.with(match &program[part].kind {
                ExpressionKind::Primitive(primitive, operands) => {
                    let is_constant = |&operand: &ExpressionId| {
                        matches!(program[operand].kind, ExpressionKind::Constant(_))
                    };
                    match operands.iter().any(is_constant) {
                        true => Effects {
                            identifies: false,
                            equates: false,
                            ..of_primitive(*primitive)
                        },
                        false => of_primitive(*primitive),
                    }
                }
                // The library's rest lists and inner lambdas stay inside it, unless one is a result.
                &ExpressionKind::Lambda(lambda) => {
                    let lambda = &program[lambda];
                    let is_users = lambda.span.is_known();
                    let escapes = is_users && part != expression
                        || program.final_lambda(lambda.body).is_some();
                    let list = if is_users && lambda.rest.is_some() { PAIRS } else { 0 };
                    Effects { makes: list | if escapes { PROCEDURES } else { 0 }, ..none }
                }
                // An assigned variable is taken for a vector of one element.
                ExpressionKind::SetLocal(..) => {
                    Effects { changes: VECTORS, touches: VECTORS, ..none }
                }
                ExpressionKind::SetGlobal(..) => {
                    Effects { acts: true, changes: VECTORS, touches: VECTORS, ..none }
                }
                &ExpressionKind::Global(global) => {
                    Effects { acts: program[global].assigned, ..none }
                }
                ExpressionKind::Control(control, _) => {
                    Effects { calls: true, acts: *control != Control::Apply, ..none }
                }
                &ExpressionKind::Call(operator, _) => match program[operator].kind {
                    ExpressionKind::Local(variable) => {
                        Effects { calls: !self.helpers.contains(&variable), ..none }
                    }
                    ExpressionKind::Global(_) | ExpressionKind::Lambda(_) => none,
                    _ => Effects { calls: true, ..none },
                },
                _ => none,
            })
        })
    }
}

fn of_primitive(primitive: Primitive) -> Effects {
    use Primitive::*;
    let (touches, makes) = match primitive {
        Equal | Hash | Member | Assoc => (ALL, 0),
        Show | Format => (ALL, STRINGS),
        Read => (STRINGS, PAIRS | VECTORS | STRINGS | BYTES),
        Cons | Append => (PAIRS, PAIRS),
        Car | Cdr | SetCar | SetCdr | IsList | Length | Memq | Memv | Assq | Assv => (PAIRS, 0),
        Vector | MakeVector => (0, VECTORS),
        ListToVector => (PAIRS, VECTORS),
        VectorToList => (VECTORS, PAIRS),
        VectorRef | VectorSet => (VECTORS, 0),
        ListToString => (PAIRS, STRINGS),
        BytesToString => (BYTES, STRINGS),
        StringToBytes => (STRINGS, BYTES),
        MakeString | Substring | StringAppend | StringUpcase | StringDowncase | NumberToString => {
            (STRINGS, STRINGS)
        }
        StringRef | StringSet | StringEqual | StringLess | StringToSymbol | StringToNumber => {
            (STRINGS, 0)
        }
        SymbolToString => (0, STRINGS),
        MakeBytes => (0, BYTES),
        BytesRef | BytesSet => (BYTES, 0),
        Record => (0, RECORDS),
        ListToRecord => (PAIRS, RECORDS),
        MakeType => (PAIRS, 0),
        RecordRef | RecordSet => (RECORDS, 0),
        _ => (0, 0),
    };
    let changes = if primitive.name().ends_with('!') { touches } else { 0 };
    let acts = matches!(primitive, ConsoleRead | ConsoleWrite | Warn);
    let identifies = matches!(primitive, Eq | Eqv | Memq | Memv | Assq | Assv | HashEqv);
    let equates = matches!(primitive, Equal | Member | Assoc | Hash);
    Effects { acts, calls: false, identifies, equates, touches: touches | makes, makes, changes }
}
