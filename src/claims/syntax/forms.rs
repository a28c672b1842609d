//! What each part of each special form stands for.

use indexmap::IndexSet;

use super::keywords::{self, DOUBTFUL_PATTERNS, Head, PATTERN_CALLS, UNQUOTES, declares};
use super::{Application, At, Part, State, Syntax, Use};
use crate::claims::name::Name;
use crate::claims::paths::{Beside, PathId};
use crate::grammar::{Alternative, RuleId, Shape, Sort};
use crate::syntax::{Atom, Symbol};

impl<'g> Syntax<'g> {
    pub(super) fn leaf(
        &mut self,
        path: PathId,
        state: State,
        Alternative { shape, places }: &Alternative,
    ) {
        let what = match (state.part, shape, Name::of(shape)) {
            (Part::Parameters | Part::Parameter, _, Some(name)) => Use::Binding(name),
            (Part::Data, ..) => return,
            (_, Shape::Sort(Sort::Any), _) => Use::Anything,
            (Part::RecordType(keyword), _, Some(Name::Exactly(name)))
                if keywords::adds_code_to_record(name) =>
            {
                Use::Unread(keyword)
            }
            (Part::Pattern { is_quoted: false }, _, Some(name)) => Use::Binding(name),
            // What has no clause here is a call of some other `match`.
            (Part::Arm, ..) => Use::Unread(Symbol::new("match")),
            (Part::Template | Part::Pattern { .. }, &Shape::Vector(items), _) => {
                let path = self.paths.step(path, Beside::Vector);
                return self.paths.visit(path, items, state);
            }
            (Part::Receiver, _, Some(name)) => {
                if let Name::Exactly(name) = name {
                    for what in self.hidden_calls(name, None) {
                        self.note(what, path, state, shape, places);
                    }
                }
                let around = self.builders.get(&path).copied().unwrap_or(places);
                let (lengths, places) = ((1, Some(1)), around.to_vec());
                self.calls.push(Application { name, lengths, is_header: false, places });
                Use::Call(name)
            }
            // In SRFI 61's clauses, what comes before it is called.
            (Part::Expression, _, Some(Name::Exactly(name))) if name.as_str() == "=>" => {
                Use::Unread(name)
            }
            (Part::Program | Part::TopLevel | Part::Expression | Part::Value(_), _, Some(name)) => {
                Use::Value(name)
            }
            _ => return,
        };
        self.note(what, path, state, shape, places);
    }

    fn step(&mut self, at: At<'g>, beside: Beside) -> PathId {
        let (path, own) = (self.paths.step(at.path, beside), &at.alternative.places[..]);
        let outer = self.builders.get(&at.path).copied().filter(|_| own.is_empty());
        self.builders.insert(path, outer.unwrap_or(own));
        path
    }

    fn first(&mut self, at: At<'g>, state: State) {
        let path = self.step(at, Beside::Rest(Shape::Rule(at.rest)));
        self.paths.visit(path, at.first, state);
    }

    fn rest(&mut self, at: At<'g>, first: &Shape, state: State) {
        let path = self.step(at, Beside::First(first.clone()));
        self.paths.visit(path, at.rest, state);
    }

    pub(super) fn pair(&mut self, at: At<'g>) {
        let (state, any_first) = (at.state, &Shape::Rule(at.first));
        let then = |part| State { part, ..state };
        let inner = |part| State { part, is_tail: false, ..state };
        let (first, rest) = match state.part {
            Part::Program | Part::TopLevel | Part::Expression | Part::Value(_) => {
                return self.form(at);
            }
            Part::Receiver => {
                self.note_whole(Use::ComputedCall, at);
                return self.form(At { state: inner(Part::Expression), ..at });
            }
            Part::TopLevels => (Some(then(Part::TopLevel)), state),
            Part::Do => (Some(inner(Part::Bindings)), then(Part::Exit)),
            Part::Exit => (Some(then(Part::Clause { has_tests: true })), inner(Part::Operands)),
            Part::Receivers => (Some(then(Part::Receiver)), inner(Part::Operands)),
            Part::Consequent => {
                if self.after(at, &["=>"], then(Part::Receivers)) {
                    self.pair(At { state: then(Part::Body), ..at });
                }
                return;
            }
            Part::Definition | Part::Let | Part::Binding => return self.binder(at),
            Part::Body => {
                for follower in self.paths.alternatives(at.rest) {
                    let is_last = follower.shape == Shape::Atom(Atom::Null);
                    let path = self.step(at, Beside::Rest(follower.shape.clone()));
                    let state =
                        if is_last { then(Part::Expression) } else { inner(Part::Expression) };
                    self.paths.visit(path, at.first, state);
                }
                (None, state)
            }
            Part::Operands => (Some(inner(Part::Expression)), state),
            Part::Test => (Some(inner(Part::Expression)), then(Part::Branches)),
            Part::Branches => (Some(then(Part::Expression)), state),
            Part::Key => (Some(inner(Part::Expression)), then(Part::Clauses { has_tests: false })),
            Part::Clauses { has_tests } => (Some(then(Part::Clause { has_tests })), state),
            Part::Clause { has_tests } => {
                (has_tests.then_some(inner(Part::Expression)), then(Part::Consequent))
            }
            Part::Lambda(name) => {
                name.into_iter().for_each(|name| self.define(name, at.first, at));
                (
                    Some(inner(Part::Parameters)),
                    State { part: Part::Body, is_tail: true, owner: name.or(state.owner), ..state },
                )
            }
            Part::Loop(name) => {
                self.define(name, at.first, at);
                self.note_whole(Use::Call(name), at);
                (
                    Some(inner(Part::Bindings)),
                    State { part: Part::Body, is_tail: true, owner: Some(name), ..state },
                )
            }
            Part::Bindings => (Some(inner(Part::Binding)), state),
            Part::Values(name) => (Some(inner(Part::Value(name))), inner(Part::Operands)),
            Part::Parameters => (Some(then(Part::Parameter)), state),
            // One with a default value, or a pattern.
            Part::Parameter => return self.unread(Symbol::new("lambda"), at),
            Part::RecordType(_) => (Some(state), state),
            Part::Lambdas(name) => (Some(then(Part::Lambda(name))), state),
            Part::LetValues => (Some(inner(Part::ValueBindings)), then(Part::Body)),
            Part::ValueBindings => (Some(then(Part::ValueBinding)), state),
            Part::ValueBinding => (Some(then(Part::Parameters)), then(Part::Operands)),
            Part::Match => (Some(inner(Part::Expression)), then(Part::Arms)),
            Part::Arms => (Some(then(Part::Arm)), state),
            Part::Arm => (Some(inner(Part::Pattern { is_quoted: false })), then(Part::Body)),
            Part::Pattern { is_quoted } if self.pattern(at, is_quoted) => (Some(state), state),
            Part::Pattern { .. } | Part::Data => return,
            Part::Predicate => {
                (Some(then(Part::Receiver)), then(Part::Pattern { is_quoted: false }))
            }
            Part::Template => {
                let nested = Symbol::new("quasiquote");
                let is_nested =
                    |first: &&Alternative| first.shape.covers(&Shape::Atom(Atom::Symbol(nested)));
                if self.paths.alternatives(at.first).iter().any(is_nested) {
                    self.note_whole(Use::Unread(nested), at);
                    return;
                }
                self.keywords.extend(UNQUOTES.iter().map(|name| Symbol::new(name)));
                if !self.after(at, UNQUOTES, inner(Part::Operands)) {
                    return;
                }
                (Some(state), state)
            }
        };
        first.into_iter().for_each(|state| self.first(at, state));
        self.rest(at, any_first, rest);
    }

    /// Goes on after each word that means something at this place in a pattern. Tells whether the
    /// pair may also be a plain one, both of whose parts are patterns.
    fn pattern(&mut self, at: At<'g>, is_quoted: bool) -> bool {
        let (then, pattern) =
            (|part| State { part, ..at.state }, Part::Pattern { is_quoted: false });
        if is_quoted {
            return self.after(at, UNQUOTES, then(pattern));
        }
        let is_doubtful = |name: Symbol| DOUBTFUL_PATTERNS.contains(&name.as_str());
        if self.may_start_with(at.first, is_doubtful) {
            self.note_whole(Use::Unread(Symbol::new("match")), at);
        }
        let mut is_plain = true;
        for (names, part) in [
            (&["quote"][..], Part::Data),
            (&["quasiquote"], Part::Pattern { is_quoted: true }),
            (&["and", "or", "not"], pattern),
            (PATTERN_CALLS, Part::Predicate),
        ] {
            is_plain &= self.after(at, names, then(part));
        }
        is_plain
    }

    /// Notes a pair that is not followed, and goes on inside it as if it were a call.
    fn unread(&mut self, keyword: Symbol, at: At<'g>) {
        self.note_whole(Use::Unread(keyword), at);
        let vague = State { part: Part::Operands, is_tail: false, is_vague: true, ..at.state };
        self.pair(At { state: vague, ..at });
    }

    pub(super) fn note_whole(&mut self, what: Use, at: At) {
        self.note(what, at.path, at.state, &at.alternative.shape, &at.alternative.places);
    }

    /// Goes on to the rest, if the first element can be one of these names. Tells whether it can
    /// be anything else.
    fn after(&mut self, at: At<'g>, names: &[&str], state: State) -> bool {
        let names: Vec<_> =
            names.iter().map(|word| Shape::Atom(Atom::Symbol(Symbol::new(word)))).collect();
        let firsts = self.paths.alternatives(at.first);
        for word in names.iter().filter(|word| firsts.iter().any(|first| first.shape.covers(word)))
        {
            self.rest(at, word, state);
        }
        firsts.iter().any(|first| !names.contains(&first.shape))
    }

    /// A list in the place of an expression.
    fn form(&mut self, at: At<'g>) {
        let (state, places) = (at.state, &at.alternative.places);
        let is_top = matches!(state.part, Part::Program | Part::TopLevel);
        let then = |part| State { part, ..state };
        let inner = |part| State { part, is_tail: false, ..state };
        for head in self.paths.alternatives(at.first) {
            let Some(name) = Name::of(&head.shape) else {
                self.headed_by_form(at, &head.shape);
                continue;
            };
            let named = if let Part::Value(name) = state.part { Some(name) } else { None };
            let note = |syntax: &mut Self, what| {
                let path = syntax.step(at, Beside::Rest(Shape::Rule(at.rest)));
                syntax.note(what, path, state, &head.shape, places);
            };
            let rest = match (keywords::head(name, named), name) {
                (Head::Followed(part), Name::Exactly(keyword)) => {
                    self.keywords.insert(keyword);
                    let is_named = matches!(part, Part::Lambda(Some(_)) | Part::Lambdas(Some(_)));
                    if !is_named && part != Part::Data {
                        note(self, Use::Keyword(keyword));
                    }
                    if matches!(part, Part::Binding | Part::Template) {
                        inner(part)
                    } else {
                        then(part)
                    }
                }
                (Head::Declaration, _) if is_top => continue,
                (Head::RecordType, Name::Exactly(keyword)) if is_top => {
                    inner(Part::RecordType(keyword))
                }
                (Head::Call, _) | (_, Name::Stem(_) | Name::Unknown) => {
                    if let Name::Exactly(name) = name {
                        for what in self.hidden_calls(name, Some(at.rest)) {
                            self.note_whole(what, at);
                        }
                    }
                    self.calls.push(self.application(name, at.rest, at));
                    let is_any = head.shape == Shape::Sort(Sort::Any);
                    note(self, if is_any { Use::Anything } else { Use::Call(name) });
                    inner(Part::Operands)
                }
                (_, Name::Exactly(keyword)) => {
                    self.note_whole(Use::Unread(keyword), at);
                    State { is_vague: true, ..inner(Part::Operands) }
                }
            };
            self.rest(at, &head.shape, rest);
        }
    }

    /// A list in the place of an expression, whose first element is not a name.
    fn headed_by_form(&mut self, at: At<'g>, head: &Shape) {
        let inner = |part| State { part, is_tail: false, ..at.state };
        let is_unread = |name| keywords::head(Name::Exactly(name), None) == Head::Unread;
        // A list that starts with a definition is a program, and not a call. A form that is not
        // followed may be a definition, and is a doubt in either case.
        if at.state.part == Part::Program
            && self.is_headed(head, |it| declares(it) || is_unread(it))
        {
            self.first(at, State { part: Part::TopLevel, ..at.state });
            return self.rest(at, head, State { part: Part::TopLevels, ..at.state });
        }
        if let &Shape::Pair(name, _) = head {
            // In a form that is not followed, a list of lists may be one of bindings.
            if at.state.is_vague {
                self.note_bindings(at, name);
            }
            self.note_whole(Use::ComputedCall, at);
            self.first(at, inner(Part::Expression));
        }
        self.rest(at, head, inner(Part::Operands));
    }

    /// Notes each keyword that the first of these bindings, or a later one, may bind.
    fn note_bindings(&mut self, at: At<'g>, name: RuleId) {
        let later = self.elements(at.rest).into_iter().filter_map(|binding| match binding.shape {
            Shape::Pair(name, _) => Some(name),
            _ => None,
        });
        let all = [name].into_iter().chain(later).flat_map(|name| self.paths.alternatives(name));
        let bound: IndexSet<_> =
            all.filter_map(word).filter(|&it| keywords::is_keyword(it)).collect();
        for name in bound {
            self.note_whole(Use::Binding(Name::Exactly(name)), at);
        }
    }

    /// Whether this is a list that can only start with such a word.
    pub(super) fn is_headed(&self, shape: &Shape, is_wanted: impl Fn(Symbol) -> bool) -> bool {
        let &Shape::Pair(head, _) = shape else { return false };
        self.paths.alternatives(head).iter().all(|head| word(head).is_some_and(&is_wanted))
    }

    fn may_start_with(&self, first: RuleId, is_wanted: impl Fn(Symbol) -> bool) -> bool {
        self.paths.alternatives(first).into_iter().filter_map(word).any(is_wanted)
    }

    /// A list that starts with a name, a header or a list of bindings.
    fn binder(&mut self, at: At<'g>) {
        let state = at.state;
        let inner = |part| State { part, is_tail: false, ..state };
        let keyword = Symbol::new(if state.part == Part::Definition { "define" } else { "let" });
        for first in self.paths.alternatives(at.first) {
            if first.shape == Shape::Sort(Sort::Any) && state.part != Part::Binding {
                self.note_whole(Use::Unread(keyword), at);
            }
            match (state.part, Name::of(&first.shape), &first.shape) {
                (Part::Let, Some(name), _) => {
                    self.rest(at, &first.shape, State { part: Part::Loop(name), ..state })
                }
                (Part::Let, None, _) => {
                    self.first(at, inner(Part::Bindings));
                    self.rest(at, &first.shape, State { part: Part::Body, ..state });
                }
                (_, Some(name), _) => self.rest(at, &first.shape, inner(Part::Values(name))),
                (Part::Definition, None, &Shape::Pair(names, parameters)) => {
                    let header = self.step(at, Beside::Rest(Shape::Rule(at.rest)));
                    let path = self.paths.step(header, Beside::First(Shape::Rule(names)));
                    self.paths.visit(path, parameters, inner(Part::Parameters));
                    for name in self.paths.alternatives(names) {
                        // A header within a header defines a curried procedure.
                        if matches!(name.shape, Shape::Pair(..) | Shape::Sort(Sort::Any)) {
                            self.note_whole(Use::Unread(keyword), at);
                        }
                        let Some(name) = Name::of(&name.shape) else { continue };
                        self.define(name, parameters, at);
                        self.rest(
                            at,
                            &first.shape,
                            State { part: Part::Body, is_tail: true, owner: Some(name), ..state },
                        );
                    }
                }
                _ => self.note_whole(Use::Unread(keyword), at),
            }
        }
    }
}

pub(super) fn word(alternative: &Alternative) -> Option<Symbol> {
    if let Shape::Atom(Atom::Symbol(name)) = alternative.shape { Some(name) } else { None }
}
