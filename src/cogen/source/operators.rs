//! What the partial evaluator knows of the procedures that it does not look inside.

use crate::builtins::dialect::{Dialect, written_name};
use crate::builtins::library;
use crate::builtins::signature::{Signature, Sorts, sorts};
use crate::expand::{Meaning, meaning};
use crate::ir::{Purity, Role, Structure};
use crate::support::id;
use crate::syntax::Symbol;

id!(OperatorId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Operator {
    pub name: Symbol,
    pub class: Class,
    /// Whether the program declares it. It may then have the name of a built-in.
    pub is_declared: bool,
    /// Of a built-in or a declared primitive. Any other is known by its class alone.
    pub signature: Signature,
    /// What it does to an object of the static store, if it can work on one.
    pub access: Option<Access>,
    /// Its name in the library, which may say whose dialect it is in.
    definition: Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Cons,
    List,
    /// The letters of `c...r`.
    Path(&'static str),
    /// A test of a value's type, which never fails.
    Test,
    /// `eq?`, `eqv?` or `equal?`.
    Comparison,
    Construct(Structure),
    Is(Structure),
    Select(Structure, usize),
    /// Runs if every operand is wholly static.
    Pure(Made),
    /// Pure, but its result has no written form.
    Dynamic,
    /// With the kind of object, among its operands the first, that it changes.
    Effect(Option<Made>),
    Abort,
}

/// A *cell* is an object of one field that stands for an assigned variable, a box, a vector or a hash
/// table. The object is the first operand, and a value to store is the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// It makes a cell.
    Make,
    /// It reads a cell.
    Read,
    /// It changes this field of a pair, a record or a cell.
    Write(Made, usize),
}

/// What an operator may allocate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Made {
    /// Its result is an atom.
    Nothing,
    /// Its result is a part of an operand.
    Part,
    Pairs,
    Vectors,
    Strings,
    Bytes,
    Records(Structure),
}

/// What an operator does with an operand, as far as its identity is concerned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// It only looks inside it, so a copy would do as well.
    Read,
    Compared,
    /// It may return or store the operand, or a part of it.
    Kept,
}

impl Operator {
    pub fn declared(name: Symbol, role: Role) -> Self {
        let class = match role {
            Role::Primitive(Purity::Pure) => Class::Pure(Made::Part),
            Role::Primitive(Purity::Dynamic) => Class::Dynamic,
            Role::Primitive(Purity::Opaque) => Class::Effect(None),
            Role::Primitive(Purity::Aborts) => Class::Abort,
            Role::Constructor(structure) => Class::Construct(structure),
            Role::Predicate(structure) => Class::Is(structure),
            Role::Selector(structure, index) => Class::Select(structure, index),
            Role::Modifier(structure, _) => Class::Effect(Some(Made::Records(structure))),
        };
        let access = match role {
            Role::Modifier(record, index) => Some(Access::Write(Made::Records(record), index)),
            _ => None,
        };
        Self { is_declared: true, access, ..Self::of_class(name, class) }
    }

    /// One of the partial evaluator's own making.
    pub fn of_class(name: Symbol, class: Class) -> Self {
        let signature = Signature::default();
        Self { name, class, is_declared: false, signature, access: None, definition: name }
    }

    /// An operator on cells, which the residual would call by this name.
    pub fn on_cell(name: &str, class: Class, access: Access) -> Self {
        Self { access: Some(access), ..Self::of_class(Symbol::new(name), class) }
    }

    /// One of the three that the unfoldings of vectors and hash tables are written with.
    pub fn private(name: &str) -> Option<Self> {
        Some(Self::on_cell(name, Class::Dynamic, access(name).filter(|_| name.starts_with('%'))?))
    }

    pub fn is_private(&self) -> bool {
        self.name.as_str().starts_with('%')
    }

    pub fn cell() -> Structure {
        Structure { tag: Symbol::new("assignable cell"), is_record: true }
    }

    pub fn cell_kind() -> Made {
        Made::Records(Self::cell())
    }

    /// Its name in the library, without the mark of a private name.
    pub fn library_name(&self) -> &'static str {
        self.definition.as_str().trim_start_matches('%')
    }

    /// `values` of this many operands, which is a record while it is static.
    pub fn values(count: usize) -> Structure {
        Structure { tag: Symbol::new(&format!("{count} values")), is_record: true }
    }

    /// The built-in that the library defines under this name.
    pub fn library(definition: &str) -> Self {
        Self::built_in(Symbol::new(definition), None)
    }

    /// The same operator, in a call whose operands have these sorts.
    pub fn called_on(self, operands: &[Sorts]) -> Self {
        if self.is_declared || self.signature == Signature::default() {
            return self;
        }
        let called = Self::built_in(self.definition, Some(operands));
        // A call that must fail is left to fail as any other does.
        if called.signature.returns == 0 { self } else { called }
    }

    fn built_in(definition: Symbol, operands: Option<&[Sorts]>) -> Self {
        let of = |name| match meaning(name, operands) {
            Some(Meaning::Procedure(signature)) => Some(signature),
            _ => None,
        };
        let signature = of(definition).unwrap_or(Signature::ANYTHING);
        let name = written_name(definition.as_str());
        // Where the library's `reverse!` copies, so must the residual, whose operands may be literals.
        let copies = |plain: &&str| {
            signature.is_pure() && of(Symbol::new(plain)).is_some_and(|own| own.returns != 0)
        };
        let name = name.strip_suffix('!').filter(copies).unwrap_or(name);
        let class = class(name, signature);
        let access = access(name);
        Self { name: Symbol::new(name), class, is_declared: false, signature, access, definition }
    }

    /// Whether it may call a procedure that it is handed.
    pub fn may_call_back(&self) -> bool {
        !self.signature.calls.is_empty()
    }

    /// Whether it is known only to keep a procedure that it is handed.
    pub fn stores(&self) -> bool {
        let Signature { stores, examines, identifies, equates, .. } = self.signature;
        !stores.without(examines).is_empty() && !self.may_call_back() && !identifies && !equates
    }

    /// Whether its result is whatever the procedure that it is handed returns.
    pub fn relays(&self) -> bool {
        self.signature.relays && self.signature.makes & sorts::OBJECT == 0
    }

    /// Whether it may return several values. The library holds those in a record, and its other
    /// records are mostly state, such as ports and tables.
    pub fn may_give_several_values(&self) -> bool {
        let Signature { makes, returns, relays, writes_state, .. } = self.signature;
        makes & returns & sorts::RECORD != 0 && !relays && !writes_state
    }

    /// `has_handlers` is whether the program can catch what is raised.
    pub fn usage(&self, position: usize, has_handlers: bool) -> Use {
        let Signature { stores, shares, identifies, .. } = self.signature;
        match self.class {
            Class::Test | Class::Is(_) => Use::Read,
            Class::Abort if !has_handlers => Use::Read,
            Class::Abort => Use::Kept,
            _ if self.signature == Signature::default()
                || stores.with(shares).with(self.signature.changes).has(position) =>
            {
                Use::Kept
            }
            _ if identifies => Use::Compared,
            _ => Use::Read,
        }
    }

    /// The kinds of object that it may make.
    pub fn kinds_made(&self) -> Vec<Made> {
        match self.class {
            Class::Construct(structure) if structure.is_record => vec![Made::Records(structure)],
            Class::Cons | Class::List | Class::Construct(_) => vec![Made::Pairs],
            Class::Pure(_) => kinds(self.signature.makes).collect(),
            _ => Vec::new(),
        }
    }

    /// The kinds of object that it may change.
    pub fn kinds_changed(&self) -> Vec<Made> {
        match self.class {
            Class::Effect(Some(records @ Made::Records(_))) => vec![records],
            _ if self.signature.changes.is_empty() => Vec::new(),
            _ => kinds(self.signature.writes).collect(),
        }
    }

    /// Whether it is a dialect's or a standard library's own definition of its name.
    pub fn is_variant(&self) -> bool {
        written_name(self.definition.as_str()) != self.definition.as_str()
    }

    /// The dialect whose own definition it is, if any.
    pub fn dialect(&self) -> Option<Dialect> {
        self.definition.as_str().strip_prefix('%')?.split_once(':')?.0.parse().ok()
    }
}

fn class(name: &'static str, signature: Signature) -> Class {
    let Signature { changes, reads, writes, makes, returns, .. } = signature;
    // The library's records have no written form, and several values are not one value that a
    // residual `let` could move. What only prints or compares looks inside every sort.
    let has_records =
        makes & sorts::RECORD != 0 || reads & sorts::RECORD != 0 && reads != sorts::OBJECT;
    match (name, library::selector_path(name)) {
        (_, Some(path)) => Class::Path(path),
        ("cons", _) => Class::Cons,
        ("list", _) => Class::List,
        ("eq?" | "eqv?" | "equal?", _) => Class::Comparison,
        _ if signature.is_test() => Class::Test,
        _ if signature.aborts() => Class::Abort,
        _ if !signature.is_pure() => Class::Effect(kind(writes).filter(|_| !changes.is_empty())),
        _ if has_records => Class::Effect(None),
        _ if makes & !sorts::DATUM != 0 || signature.makes_cycles => Class::Dynamic,
        _ if returns & sorts::OBJECT == 0 => Class::Pure(Made::Nothing),
        _ => Class::Pure(kind(makes & returns).unwrap_or(Made::Part)),
    }
}

fn access(name: &str) -> Option<Access> {
    Some(match name {
        "box" | "%cell" => Access::Make,
        "unbox" | "%cell-ref" => Access::Read,
        "set-box!" | "%cell-set!" => Access::Write(Operator::cell_kind(), 0),
        "set-car!" => Access::Write(Made::Pairs, 0),
        "set-cdr!" => Access::Write(Made::Pairs, 1),
        _ => return None,
    })
}

/// The first kind of object among these sorts.
fn kind(among: Sorts) -> Option<Made> {
    kinds(among).next()
}

fn kinds(among: Sorts) -> impl Iterator<Item = Made> {
    let kinds = [
        (sorts::PAIR, Made::Pairs),
        (sorts::VECTOR, Made::Vectors),
        (sorts::STRING, Made::Strings),
        (sorts::BYTES, Made::Bytes),
    ];
    kinds.into_iter().filter(move |(sort, _)| among & sort != 0).map(|(_, kind)| kind)
}
