//! What the partial evaluator knows of the procedures that it does not look inside.

use crate::builtins::library;
use crate::ir::{Purity, Role, Structure};
use crate::support::{id, is_among};
use crate::syntax::Symbol;

id!(OperatorId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Operator {
    pub name: Symbol,
    pub class: Class,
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
            Role::Modifier(structure) => Class::Effect(Some(Made::Records(structure))),
        };
        Self { name, class }
    }

    /// `values` of this many operands, which is a record while it is static.
    pub fn values(count: usize) -> Structure {
        Structure { tag: Symbol::new(&format!("{count} values")), is_record: true }
    }

    pub fn library(name: &'static str) -> Self {
        // The library makes these copy, and so must the residual, whose operands may be literals.
        let name = name.strip_suffix('!').filter(|name| is_among(name, COPIED)).unwrap_or(name);
        Self { name: Symbol::new(name), class: class(name) }
    }

    /// Whether it is among the library procedures that call a procedure that they are handed.
    pub fn may_call_back(&self) -> bool {
        const WORDS: &[&str] = &[
            "map", "each", "fold", "apply", "reduce", "filter", "remove", "any", "every", "find",
            "sort", "count", "index", "exists", "for-all", "tabulate", "build", "while", "assoc",
            "member", "merge", "delete", "lset", "memp", "assp", "remp", "=>", "memf", "assf",
            "trim", "list=",
        ];
        WORDS.iter().any(|word| self.name.as_str().contains(word))
    }

    /// Whether it is known only to keep a procedure that it is handed.
    pub fn stores(&self) -> bool {
        is_among(self.name.as_str(), "vector make-vector make-list cons* list* acons alist-cons")
    }

    /// Whether its result is whatever the procedure that it is handed returns.
    pub fn relays(&self) -> bool {
        ["apply", "fold", "reduce"].iter().any(|word| self.name.as_str().contains(word))
    }

    /// Whether it can tell two equal objects apart.
    pub fn sees_identity(&self) -> bool {
        let name = self.name.as_str();
        is_among(name, "eq? eqv? memq memv assq assv delq delv remq remv assq-ref assv-ref")
    }
}

const COPIED: &str = "reverse append-reverse map append-map filter remove delete partition take \
    drop-right split-at take-while span break delete-duplicates alist-delete concatenate delq";
const TESTS: &str = "pair? null? not symbol? number? string? char? boolean? vector? integer? \
    procedure? atom?";
const ABORTS: &str = "error errorf assertion-violation assertion-violationf syntax-violation raise \
    raise-exception throw _sim-error escape!";
const PARTS: &str = "fifth sixth seventh eighth ninth tenth last \
    last-pair list-tail drop list-ref take-right memq memv member memp assq assv assoc assp find \
    find-tail vector-ref assq-ref assv-ref assoc-ref identity any every exists for-all ormap andmap \
    release";
const ATOMS: &str = "length length+ count list-index index-of vector-length string-length \
    string-ref bytevector-length bytevector-u8-ref char->integer integer->char char-upcase \
    char-downcase digit-value string->symbol symbol->string symbol-append string-index \
    string-contains string-search-forward string-count quotient remainder modulo abs floor ceiling \
    round truncate numerator denominator exact inexact expt sqrt exp sin cos tan asin acos \
    arithmetic-shift";
const UNWRITTEN: &str = "compose const negate eof-object void char-set list->char-set \
    string->char-set char-set-complement char-set-union circular-list for-each vector-for-each \
    string-for-each pair-for-each hold make-structure static-part build-value release-each curry curryr not/c \
    and/c or/c listof vector-grow";
/// Several values are not one value that a residual `let` could move.
const SEVERAL_VALUES: &str = "car+cdr split-at partition span break truncate/ floor/ \
    exact-integer-sqrt unzip2 unzip3 unzip4 unzip5 lset-diff+intersection";
const STATEFUL: &str = "gensym generate-uninterned-symbol make-symbol string->uninterned-symbol \
    putprop remprop getprop open-bindings rename-parts build-choice build-connective call-speculatively \
    call-catching";
const PURE_ELSEWHERE: &str = "apply and=> boolean=? symbol=? unspecified? void? object->string ~a";

fn class(name: &'static str) -> Class {
    if let Some(path) = library::selector_path(name) {
        return Class::Path(path);
    }
    let topic = library::topic(name).unwrap_or_default();
    // These have effects, or make objects with no written form that effects can change.
    let is_stateful = is_among(topic, "ports tables system control exceptions collections loops");
    match name {
        "cons" => Class::Cons,
        "list" => Class::List,
        "eq?" | "eqv?" | "equal?" => Class::Comparison,
        _ if is_among(name, TESTS) => Class::Test,
        _ if is_among(name, ABORTS) => Class::Abort,
        _ if is_among(name, UNWRITTEN) => Class::Dynamic,
        _ if is_among(name, SEVERAL_VALUES) || is_among(name, STATEFUL) => Class::Effect(None),
        _ if is_stateful && !is_among(name, PURE_ELSEWHERE) => Class::Effect(None),
        _ if name.ends_with('!') && (topic == "builders" || topic.starts_with("staging")) => {
            Class::Effect(None)
        }
        _ if name.ends_with('!') => Class::Effect(Some(named_kind(name))),
        _ if is_among(name, PARTS) => Class::Pure(Made::Part),
        "number->string" | "~a" | "~s" => Class::Pure(Made::Strings),
        "string-split" | "string-tokenize" => Class::Pure(Made::Pairs),
        _ if name.ends_with('?')
            || is_among(name, ATOMS)
            || is_among(topic, "numbers characters") =>
        {
            Class::Pure(Made::Nothing)
        }
        _ => Class::Pure(named_kind(name.rsplit("->").next().unwrap_or(name))),
    }
}

fn named_kind(name: &str) -> Made {
    let kinds = [
        ("bytevector", Made::Bytes),
        ("utf8", Made::Bytes),
        ("vector", Made::Vectors),
        ("string", Made::Strings),
    ];
    kinds.into_iter().find(|(word, _)| name.contains(word)).map_or(Made::Pairs, |(_, kind)| kind)
}
