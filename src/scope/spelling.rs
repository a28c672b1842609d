//! Hygiene and arity, from which names of the grammar can be spelled alike.
//!
//! A grammar has no scopes, so any binder is taken to reach any name. It also lets `<symbol>` stand
//! for the program's own symbols beside the input's, so those are asked for separately.

use std::cell::LazyCell;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::tracking::Tracked;
use super::{Claim, Inquiry, is_binder, is_definer, is_foreign, obstacle};
use crate::analysis::domain::Leaf;
use crate::builtins::primitives::Primitive;
use crate::claims::Name;
use crate::claims::syntax::{Application, Syntax, Use, is_keyword};
use crate::diagnostic::Diagnostic;
use crate::effort;
use crate::semantics::{Instruction, Label};
use crate::syntax::{Atom, Datum, Kind, Span, Symbol};

/// The names that can stand in one place, and the first place that builds such code.
type Mentions = IndexMap<Name, Span>;

impl Inquiry<'_> {
    /// Each binder that can be spelled like a name of the other origin.
    pub(super) fn captures(&self, assumes_fresh: bool) -> Vec<Diagnostic> {
        let syntax = self.syntax();
        let (mut binders, mut names) = (Mentions::new(), Mentions::new());
        let note = |all: &mut Mentions, name, places: &[Span]| {
            if !matches!(name, Name::Exactly(word) if is_keyword(word)) {
                all.entry(name).or_insert(self.first(places));
            }
        };
        syntax.definitions.iter().for_each(|own| note(&mut binders, own.name, &own.places));
        syntax.calls.iter().for_each(|own| note(&mut names, own.name, &own.places));
        for own in &syntax.occurrences {
            match own.what {
                Use::Binding(name) => note(&mut binders, name, &own.places),
                Use::Value(name) | Use::Call(name) => note(&mut names, name, &own.places),
                Use::Anything => note(&mut names, Name::Unknown, &own.places),
                _ => {}
            }
        }
        names.extend(binders.clone());
        let is_unread = |what| matches!(what, Use::Unread(_));
        let unread = syntax.occurrences.iter().find(|own| is_unread(own.what));
        if let Some(place) = unread.map(|own| self.first(&own.places)).or(self.unknown_form()) {
            names.keys().for_each(|&name| _ = binders.entry(name).or_insert(place));
        }

        let target = self.solved.target;
        let given: Vec<_> = target.given_shapes().filter_map(Name::of).collect();
        let is_open =
            target.given.iter().any(Option::is_none) || target.takes_more && target.more.is_none();
        let has_literals = LazyCell::new(|| self.reaches_code(Tracked::Literal));
        let made = if assumes_fresh { Vec::new() } else { self.made_names() };
        // A symbol that the input is free to choose reaches the grammar only as `<symbol>`.
        let clash = |own: Name, copied: Name| {
            effort::spend(1 + given.len());
            let chosen =
                (copied == Name::Unknown && (is_open || given.contains(&copied))).then_some(copied);
            let fixed = given.iter().copied().filter(|&name| name != Name::Unknown);
            let mut spellings = fixed.filter(|name| name.meets(copied)).chain(chosen);
            own.meets(copied)
                && spellings.any(|spelling| {
                    let meets = |name: Name| name.meets(own) && name.meets(spelling);
                    made.iter().any(|&name| meets(name))
                        || self.spells(own, meets) && (own != Name::Unknown || *has_literals)
                })
        };
        let mut obstacles = Vec::new();
        for (&binder, &place) in &binders {
            let others = || names.iter().map(|(&name, &place)| (name, place));
            let found = match others().find(|other| clash(binder, other.0)) {
                Some(other) => Some(("a name from the input", other.1)),
                None => others()
                    .find(|other| clash(other.0, binder))
                    .map(|other| ("a name of the generator's", other.1)),
            };
            obstacles.extend(found.map(|(captive, other)| {
                let message = format!("this may bind `{binder}`, and so capture {captive}");
                let note = Diagnostic::warning(place, message);
                *if other == place { note } else { note.label(other, "that name is put here") }
            }));
        }
        // `<symbol>` need not be input at all.
        if !obstacles.is_empty() && !self.reaches_code(Tracked::Input) {
            return Vec::new();
        }
        obstacles
    }

    /// Each call that can have the name of a procedure that takes another number of operands.
    pub(super) fn miscalls(&self) -> Vec<Diagnostic> {
        let (syntax, made) = (self.syntax(), self.made_names());
        let has_literals = LazyCell::new(|| self.reaches_code(Tracked::Literal));
        let is_own = |a: Name, b: Name| {
            let meets = |name: Name| name.meets(a) && name.meets(b);
            let is_vague = a == Name::Unknown && b == Name::Unknown;
            a.meets(b)
                && (made.iter().any(|&name| meets(name))
                    || self.spells(if a == Name::Unknown { b } else { a }, meets)
                        && (!is_vague || *has_literals))
        };
        if let Some(place) = self.unknown_form().filter(|_| is_own(Name::Unknown, Name::Unknown)) {
            let message =
                "this builds a form with an unknown head, which may define or call any name";
            return vec![obstacle(place, message)];
        }
        // A residual procedure gets its parameters and its operands from the same variables.
        let is_checked = |own: &&Application| !(own.is_header && self.solved.extension.is_some());
        let definitions: Vec<_> = syntax.definitions.iter().filter(is_checked).collect();
        let mut obstacles = IndexMap::new();
        for call in &syntax.calls {
            effort::spend(definitions.len());
            let is_fixed = call.lengths.1 == Some(call.lengths.0);
            let is_doubtful = |own: &&&Application| {
                !(is_fixed && own.lengths == call.lengths) && is_own(call.name, own.name)
            };
            let Some(definition) = definitions.iter().find(is_doubtful) else { continue };
            let message = format!("this may call `{}` with {}", definition.name, operands(call));
            let place = self.first(&call.places);
            let note = Diagnostic::warning(place, message).label(
                self.first(&definition.places),
                format!("it may take {}", operands(definition)),
            );
            obstacles.entry(place).or_insert(*note);
        }
        obstacles.into_values().collect()
    }

    /// Whether any output has a Scheme form that binds a name. If none has, they are likely to be in
    /// another language, whose binders are not known.
    pub(super) fn has_binders(&self) -> bool {
        let syntax = self.syntax();
        let is_definition =
            |own: &Application| matches!(own.name, Name::Exactly(word) if is_definer(word));
        syntax.calls.iter().any(is_definition)
            || syntax.keywords.iter().any(|&word| is_binder(word))
    }

    /// Whether a verdict on the claim may rest on how the forms that Scheme lacks are read. It is
    /// asked after [`Self::obstacles`]. More binders could not make a name unbound, so for `--closed`
    /// only the forms that are taken for definitions matter.
    pub fn reads_foreign_forms(&self, claim: Claim) -> bool {
        let is_guessed = |&word: &Symbol| is_definer(word) && is_foreign(word);
        let has_foreign_call = |syntax: &Syntax| {
            let bound: FxHashSet<_> = syntax.bound().collect();
            let is_free =
                |name: &Name| !bound.contains(name) && !syntax.procedures.contains_key(name);
            let mut heads = syntax.calls.iter().map(|call| call.name).filter(is_free);
            heads.any(|name| matches!(name, Name::Exactly(word) if is_foreign(word)))
        };
        self.solved.extension.is_none()
            && (self.literals.iter().any(is_guessed)
                || claim != Claim::Closed && self.syntax.get().is_some_and(has_foreign_call))
    }

    fn first(&self, places: &[Span]) -> Span {
        places.first().copied().unwrap_or(self.entry())
    }

    /// Whether a symbol that the program spells can be this name, and passes the test.
    fn spells(&self, name: Name, test: impl Fn(Name) -> bool) -> bool {
        if let Name::Exactly(word) = name {
            return self.literals.contains(&word) && test(name);
        }
        effort::spend(self.literals.len());
        self.literals.iter().any(|&word| !is_keyword(word) && test(Name::Exactly(word)))
    }

    pub(super) fn may_make(&self, name: Symbol) -> bool {
        self.made_names().into_iter().any(|own| own.meets(Name::Exactly(name)))
    }

    fn made_names(&self) -> Vec<Name> {
        let name = |leaf: &Leaf| match *leaf {
            Leaf::Atom(Atom::Symbol(word)) => Name::Exactly(word),
            Leaf::Stem(stem) => Name::Stem(stem),
            Leaf::Generated(_) => Name::Stem(Symbol::new("")),
            _ => Name::Unknown,
        };
        let loaded = self.makes_names_in_loading().then_some(Name::Unknown);
        self.solved.observations.made.iter().map(name).chain(loaded).collect()
    }

    /// A place that builds a form which may be any binding form. Input can supply its keyword.
    fn unknown_form(&self) -> Option<Span> {
        let syntax = self.syntax();
        let is_unknown = |own: &&Application| match own.name {
            Name::Exactly(word) => is_definer(word),
            name => name == Name::Unknown,
        };
        let call = syntax.calls.iter().find(is_unknown).map(|own| &own.places);
        let any = syntax.occurrences.iter().find(|own| own.what == Use::Anything);
        let any = any.filter(|_| self.hides_forms()).map(|own| &own.places);
        call.or(any).map(|places| self.first(places))
    }

    /// Whether `<any>` in the grammar may stand for forms that are not copied from the input.
    fn hides_forms(&self) -> bool {
        let (code, observations, policy) =
            (self.solved.code, self.solved.observations, self.solved.solution.policy());
        let is_vague = |constant: &Datum| {
            let is_shared =
                |part: &Datum| matches!(part.kind, Kind::Labelled(..) | Kind::Record(_));
            constant.parts().count() >= policy.limits.largest_constant
                || constant.parts().any(is_shared)
        };
        let widens = |(instruction, at): (&Instruction, u32)| {
            use Instruction::{Binary, Unary};
            matches!(
                instruction,
                Unary { primitive: Primitive::Widen, .. }
                    | Binary { primitive: Primitive::Read, .. }
            ) && observations.at(Label(at)).is_some()
        };
        policy.input_absorbs
            || observations.result.changes
            || code.constants.iter().any(is_vague)
            || code.instructions.iter().zip(0..).any(widens)
    }
}

fn operands(application: &Application) -> String {
    match application.lengths {
        (1, Some(1)) => "1 operand".into(),
        (least, Some(most)) if least == most => format!("{least} operands"),
        (least, Some(most)) => format!("{least} to {most} operands"),
        (least, None) => format!("{least} or more operands"),
    }
}
