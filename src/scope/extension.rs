//! Whether a generating extension keeps its names in scope.
//!
//! The staging library is trusted to do what it says, and its use is checked. A binder's body is a
//! subexpression of the extension, and each assignment is undone when the nearest `with-bindings`
//! ends, so it counts as a binding. A name can then leave its scope in three ways only: in a binding
//! that is left for an outer `with-bindings`, in code that `escape!` hands to an outer `speculate`,
//! and in the body of a residual procedure, which is moved to the top.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Solved, obstacle};
use crate::builtins::library;
use crate::claims::Name;
use crate::claims::syntax::signature_of;
use crate::diagnostic::Diagnostic;
use crate::effort;
use crate::ir::{ExpressionKind, GlobalId, Origin, Program};
use crate::support::{deeper, is_among};
use crate::syntax::{Datum, Span, Symbol};

pub fn obstacles(solved: &Solved, forms: &[Datum]) -> Vec<Diagnostic> {
    let program = solved.program;
    let definitions = forms.iter().filter(|form| form.keyword() == "define").filter_map(|form| {
        let target = form.children().get(1)?;
        Some((target.children().first().unwrap_or(target).as_symbol()?, form))
    });
    let is_declared =
        |name| program.globals.iter().any(|own| own.name == name && own.role.is_some());
    let words = || forms.iter().flat_map(Datum::parts).map(Datum::keyword);
    let entry = program[solved.target.entry].name;
    let mut checker = Checker {
        program,
        definitions: definitions.filter(|own| !is_declared(own.0)).collect(),
        effects: IndexMap::from([(entry, Effects::default())]),
        built_ins: FxHashMap::default(),
        catches: words().any(|word| word.starts_with("speculate")),
        catches_in_order: words().any(|word| word == "speculate-in-order"),
        needs: FxHashSet::default(),
        obstacles: IndexMap::new(),
    };
    // Effects only grow, so what stands in the way in one round does in the last.
    let mut known = Vec::new();
    while !checker.effects.values().eq(&known) {
        known = checker.effects.values().copied().collect();
        let mut next = 0;
        while let Some((&name, _)) = checker.effects.get_index(next) {
            checker.effects[next] = checker.definition(name);
            next += 1;
        }
    }
    let place = program[solved.target.entry].span;
    checker.require(!checker.effects[0].leaves, place, LEAVES);
    let is_gathered = checker.needs.iter().all(|&need| words().any(|word| word == need));
    checker.require(is_gathered, place, "residual definitions are left out of this output");
    checker.obstacles.into_iter().map(|(place, text)| obstacle(place, text)).collect()
}

/// These make names and leave it to their caller to bind them. The rest of the library binds its own.
const MAKERS: &str = "generate-var-name! generate-proc-name! start-specialization! request-procedure! \
    request-by-shape! rename-parts copy-renaming! gensym";

const LEAVES: &str = "a residual binding may be left for code outside this scope";
const ESCAPES: &str = "the code for an error may leave this scope";
const UNKNOWN: &str = "this part of the generating extension is not followed";

/// What evaluating a form may do, besides giving its value.
#[derive(Clone, Copy, Default, PartialEq)]
struct Effects {
    /// It leaves bindings for the nearest `with-bindings`.
    leaves: bool,
    /// It fails or escapes, to the nearest `speculate`.
    exits: bool,
    /// It exits with code that may mention a name.
    exits_with_names: bool,
    /// It exits past a `with-bindings` that has bindings, which are then left without their binder.
    strands: bool,
}

impl std::ops::BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            leaves: self.leaves || other.leaves,
            exits: self.exits || other.exits,
            exits_with_names: self.exits_with_names || other.exits_with_names,
            strands: self.strands || other.strands,
        }
    }
}

/// Whether each variable may be used. It may not if it holds a name whose binder has not been
/// reached, or belongs outside the residual procedure that is being built.
type Scope = im::HashMap<Symbol, bool>;

struct Checker<'a> {
    program: &'a Program,
    definitions: FxHashMap<Symbol, &'a Datum>,
    /// Of each definition that has been reached, the entry first.
    effects: IndexMap<Symbol, Effects>,
    built_ins: FxHashMap<Symbol, Option<Effects>>,
    catches: bool,
    catches_in_order: bool,
    /// The procedures that gather the definitions which are made on the way.
    needs: FxHashSet<&'static str>,
    obstacles: IndexMap<Span, &'static str>,
}

fn with<'d>(scope: &Scope, variables: impl IntoIterator<Item = &'d Datum>) -> Scope {
    let mut scope = scope.clone();
    scope.extend(variables.into_iter().filter_map(|own| Some((own.as_symbol()?, true))));
    scope
}

/// The variables in an expression that only lists them.
fn listed(form: &Datum) -> Vec<&Datum> {
    match form.keyword() {
        "list" | "cons" => {
            form.children()[1..].iter().flat_map(|own| deeper(|| listed(own))).collect()
        }
        _ => vec![form],
    }
}

/// Whether the code that an expression builds is sure to mention no generated name.
fn is_nameless(form: &Datum) -> bool {
    match form.keyword() {
        "quote" | "build-cst" => true,
        "build-primop" | "list" => {
            form.children()[1..].iter().all(|own| deeper(|| is_nameless(own)))
        }
        _ => form.children().is_empty() && form.as_symbol().is_none(),
    }
}

impl Checker<'_> {
    fn require(&mut self, holds: bool, place: Span, otherwise: &'static str) {
        if !holds {
            self.obstacles.entry(place).or_insert(otherwise);
        }
    }

    fn definition(&mut self, name: Symbol) -> Effects {
        let Some([_, target, body @ ..]) = self.definitions.get(&name).map(|own| own.children())
        else {
            self.require(false, Span::NONE, UNKNOWN);
            return Effects::default();
        };
        let effects = self.each(body, &with(&Scope::new(), target.children().iter().skip(1)));
        self.require(target.as_symbol().is_none() || !effects.leaves, target.span, LEAVES);
        effects
    }

    fn each(&mut self, forms: &[Datum], scope: &Scope) -> Effects {
        forms.iter().fold(Effects::default(), |all, own| all | deeper(|| self.form(own, scope)))
    }

    /// The body of a residual binder.
    fn scoped(&mut self, body: &Datum, scope: &Scope) -> Effects {
        let effects = deeper(|| self.form(body, scope));
        self.require(!effects.leaves, body.span, LEAVES);
        let is_stranded = effects.strands && self.catches_in_order;
        self.require(!effects.exits_with_names && !is_stranded, body.span, ESCAPES);
        effects
    }

    fn form(&mut self, form: &Datum, scope: &Scope) -> Effects {
        effort::spend(4);
        let Some((head, operands)) = form.children().split_first() else {
            return form
                .as_symbol()
                .map(|name| self.mention(name, form.span, scope))
                .unwrap_or_default();
        };
        let is_own = |name| scope.contains_key(&name) || self.definitions.contains_key(&name);
        let keyword = if head.as_symbol().is_some_and(is_own) { "" } else { form.keyword() };
        match (keyword, operands) {
            ("quote", _) => Effects::default(),
            ("if" | "and" | "or" | "begin" | "cond" | "else", _)
            | ("residual-if" | "residual-and" | "residual-or" | "tidy-residual", _) => {
                self.each(operands, scope)
            }
            // It is only ever called by the built-in that it is handed to.
            ("lambda", [parameters, body @ ..]) => {
                self.each(body, &with(scope, parameters.parts()))
            }
            ("let" | "let*" | "residual-let", [bindings, body @ ..])
                if bindings.as_list().is_some() =>
            {
                self.bindings(keyword, bindings.children(), body, scope)
            }
            ("build-abs", [parameters, body]) => {
                self.scoped(body, &with(scope, listed(parameters)))
            }
            ("build-guard", [name, body, handler]) => {
                self.form(body, scope) | self.scoped(handler, &with(scope, [name]))
            }
            // Nothing catches an exit from the goal, so there is then no output.
            ("build-def", [name, parameters, body]) => {
                let effects =
                    self.form(body, &with(scope, listed(parameters).into_iter().chain([name])));
                self.require(!effects.leaves, body.span, LEAVES);
                effects
            }
            ("with-bindings", [body]) => {
                let own = self.form(body, scope);
                Effects { leaves: false, strands: own.strands || own.leaves && own.exits, ..own }
            }
            ("speculate", [body]) => {
                let own = self.form(body, scope);
                self.require(!own.leaves, form.span, LEAVES);
                self.require(!(own.exits_with_names && own.strands), form.span, ESCAPES);
                Effects::default()
            }
            ("speculate-in-order", [body]) => {
                self.form(body, scope);
                Effects::default()
            }
            ("escape!", [code]) => {
                let own = Effects {
                    exits: true,
                    exits_with_names: !is_nameless(code),
                    ..Effects::default()
                };
                own | self.form(code, scope)
            }
            ("residual-call" | "shaped-call", [_, groups @ .., body]) => {
                self.procedure(None, groups, body, scope)
            }
            ("shaped-return", [_, table, groups @ .., body]) => {
                self.procedure(Some(table), groups, body, scope)
                    | self.mention(Symbol::new("unpack!"), form.span, &Scope::new())
            }

            // Each operand makes a whole program, from the start.
            ("until-stable", _) => {
                let own = self.each(operands, scope);
                self.require(!own.leaves, form.span, LEAVES);
                Effects::default()
            }
            _ => self.each(form.children(), scope),
        }
    }

    /// A residual procedure, whose body sees only its table and the variables in these groups.
    fn procedure(
        &mut self,
        table: Option<&Datum>,
        groups: &[Datum],
        body: &Datum,
        scope: &Scope,
    ) -> Effects {
        let variables = || groups.iter().flat_map(|group| group.children().iter().skip(1));
        variables().for_each(|variable| _ = self.form(variable, scope));
        let hidden = scope.keys().map(|&name| (name, false)).collect();
        let own = self.scoped(body, &with(&hidden, variables().chain(table)));
        let message = "this residual procedure may be given up after it has been named";
        self.require(!(own.exits && self.catches), body.span, message);
        self.needs.insert("get-residual-program!");
        own
    }

    fn bindings(&mut self, keyword: &str, all: &[Datum], body: &[Datum], outer: &Scope) -> Effects {
        let (mut effects, mut scope) = (Effects::default(), outer.clone());
        for (index, binding) in all.iter().enumerate() {
            let [variable, value] = binding.children() else {
                self.require(false, binding.span, UNKNOWN);
                continue;
            };
            let is_name = matches!(value.keyword(), "generate-var-name!" | "start-specialization!");
            effects = effects
                | match keyword {
                    _ if is_name => Effects::default(),
                    "residual-let" if index > 0 => self.scoped(value, &scope),
                    "let" => self.form(value, outer),
                    _ => self.form(value, &scope),
                };
            scope.extend(variable.as_symbol().map(|name| (name, !is_name)));
        }
        match (keyword, body) {
            ("residual-let", [body]) => effects | self.scoped(body, &scope),
            _ => effects | self.each(body, &scope),
        }
    }

    /// To mention a procedure is taken to be to call it.
    fn mention(&mut self, name: Symbol, place: Span, scope: &Scope) -> Effects {
        if let Some(&is_usable) = scope.get(&name) {
            self.require(is_usable, place, "this variable may hold a name that is not bound here");
            return Effects::default();
        }
        if self.definitions.contains_key(&name) {
            return *self.effects.entry(name).or_default();
        }
        let known = self.built_ins.get(&name).copied().unwrap_or_else(|| self.built_in(name));
        self.built_ins.insert(name, known);
        self.require(known.is_some(), place, UNKNOWN);
        known.unwrap_or_default()
    }

    /// `None` if it may assign, jump, or make a name that nothing binds.
    fn built_in(&mut self, name: Symbol) -> Option<Effects> {
        if is_among(name.as_str(), MAKERS) {
            return None;
        }
        let program = self.program;
        let failing = |exits| Effects { exits, ..Effects::default() };
        let global = program.globals.iter().position(|own| own.name == name).map(GlobalId::from);
        if global.is_some_and(|own| program[own].origin == Origin::User) {
            return Some(failing(true));
        }
        let is_staging = |topic: &str| topic.starts_with("staging") || topic == "builders";
        if !library::topic(name.as_str()).is_some_and(is_staging) {
            let signature = signature_of(Name::Exactly(name))?;
            let is_harmless = signature.writes == 0 && (!signature.jumps || signature.returns == 0);
            return is_harmless.then(|| failing(signature.may_fail || signature.returns == 0));
        }
        let (mut pending, mut reached, mut leaves) = (vec![global?], FxHashSet::default(), false);
        while let Some(next) = pending.pop() {
            if !reached.insert(program[next].name.as_str()) {
                continue;
            }
            for form in program.forms.iter().filter(|form| form.defines == Some(next)) {
                pending.extend(program.mentions(form.value));
                leaves |= program.parts(form.value).any(|part| {
                    matches!(program[part].kind, ExpressionKind::SetGlobal(own, _) if program[own].name.as_str() == "%bindings")
                });
            }
        }
        let (escapes, names_constants) =
            (reached.contains("escape!"), reached.contains("%named-constants"));
        self.needs.extend(names_constants.then_some("get-constants!"));
        Some(Effects { leaves, exits_with_names: escapes, ..failing(escapes) })
    }
}
