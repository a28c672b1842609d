//! A regular expression as a monitor.

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::{primitives::StateID, start};
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::{Class, Dot, Hir, HirKind, Look, Repetition};

use super::Fault;
use crate::diagnostic::{Diagnostic, Result};
use crate::syntax::Span;
use crate::text::chars::cause;
use crate::text::product::Monitor;
use crate::text::{Chars, quoted};

pub struct Regex {
    automaton: dense::DFA<Vec<u32>>,
    start: StateID,
    /// The automaton treats alike the characters beyond ASCII from each of these to the next.
    boundaries: Vec<char>,
    wants_match: bool,
}

impl Regex {
    /// Wants the texts that hold `part`.
    pub fn holding(part: &str, room: usize) -> Result<Self> {
        let sub = Box::new(Hir::dot(Dot::AnyChar));
        let any = Hir::repetition(Repetition { min: 0, max: None, greedy: true, sub });
        Self::new(vec![any.clone(), Hir::literal(part.as_bytes()), any], true, room)
    }

    /// Wants the texts that the pattern does not match as a whole.
    pub fn outside(pattern: &str, room: usize) -> Result<Self> {
        let bad =
            |cause| Diagnostic::error(Span::NONE, format!("bad pattern `{pattern}`: {cause}"));
        let hir = regex_syntax::parse(pattern).map_err(|error| bad(cause(&error)))?;
        if hir.properties().look_set().contains_word_unicode() {
            return Err(bad("a Unicode word boundary is not supported".into())
                .help("`(?-u:\\b)` is a boundary of an ASCII word"));
        }
        Self::new(vec![hir], false, room)
    }

    fn new(mut parts: Vec<Hir>, wants_match: bool, room: usize) -> Result<Self> {
        parts.push(Hir::look(Look::End));
        let hir = Hir::concat(parts);
        let too_large = || {
            Diagnostic::limit(Span::NONE, "the pattern's automaton is too large", "--max-effort")
        };
        let limited = thompson::Config::new().nfa_size_limit(Some(room));
        let nfa = thompson::Compiler::new()
            .configure(limited.which_captures(thompson::WhichCaptures::None))
            .build_from_hir(&hir)
            .map_err(|_| too_large())?;
        let whole = dense::Config::new().match_kind(MatchKind::All).start_kind(StartKind::Anchored);
        let automaton = dense::Builder::new()
            .configure(
                whole
                    .accelerate(false)
                    .dfa_size_limit(Some(room))
                    .determinize_size_limit(Some(room)),
            )
            .build_from_nfa(&nfa)
            .map_err(|_| too_large())?;
        let start = automaton.start_state(&start::Config::new().anchored(Anchored::Yes));
        Ok(Self {
            start: start.map_err(|_| too_large())?,
            automaton,
            boundaries: boundaries(&hir),
            wants_match,
        })
    }

    fn after(&self, state: StateID, c: char) -> StateID {
        c.encode_utf8(&mut [0; 4])
            .bytes()
            .fold(state, |state, byte| self.automaton.next_state(state, byte))
    }

    fn is_match(&self, end: StateID) -> bool {
        self.automaton.is_match_state(self.automaton.next_eoi_state(end))
    }

    /// The first character that no match has there, or the last if the text ends too soon.
    pub fn mismatch(&self, text: &str) -> Option<Fault> {
        let mut state = self.start;
        for (offset, c) in text.char_indices() {
            state = self.after(state, c);
            if self.automaton.is_dead_state(state) {
                let reason =
                    format!("this can print {} where the pattern has none", quoted(&c.to_string()));
                return Some(Fault::at(text, offset, reason));
            }
        }
        let reason = "the text can end after this, before the pattern does";
        (!self.is_match(state)).then(|| Fault::at(text, text.len(), reason))
    }
}

fn boundaries(hir: &Hir) -> Vec<char> {
    let (mut ranges, mut pending) = (vec![('\0', '\u{7f}')], vec![hir]);
    while let Some(hir) = pending.pop() {
        match hir.kind() {
            HirKind::Literal(text) => {
                ranges.extend(String::from_utf8_lossy(&text.0).chars().map(|c| (c, c)))
            }
            HirKind::Class(Class::Unicode(class)) => {
                ranges.extend(class.iter().map(|it| (it.start(), it.end())))
            }
            other => pending.extend(other.subs()),
        }
    }
    let ends =
        ranges.into_iter().flat_map(|(first, last)| [Some(first), (last..=char::MAX).nth(1)]);
    let mut boundaries: Vec<_> = ends.flatten().filter(|c| !c.is_ascii()).collect();
    boundaries.sort_unstable();
    boundaries.dedup();
    boundaries
}

impl Monitor for &Regex {
    type State = StateID;

    fn start(&mut self) -> StateID {
        self.start
    }

    fn step(&mut self, state: StateID, c: char, _: bool) -> Option<StateID> {
        Some(self.after(state, c))
    }

    fn wants(&self, end: StateID) -> bool {
        self.is_match(end) == self.wants_match
    }

    fn representatives(&self, _: StateID, class: &Chars) -> Vec<char> {
        class.ascii().chain(self.boundaries.iter().filter_map(|&c| class.first_from(c))).collect()
    }
}
