//! Each character that is copied from input is data, and the text leaves nothing open.

use super::Fault;
use super::lexer::{Mode, Role, Syntax};
use crate::text::product::Monitor;
use crate::text::quoted;

pub struct Escaping(pub Syntax);

/// The lexer's mode, and the last character if it came from input and is data only if the next
/// one is right. There is no state once input has been more than data.
type State = Option<(Mode, Option<char>)>;

impl Escaping {
    fn after(&self, state: State, c: char, is_input: bool) -> State {
        let (mode, pending) = state?;
        // A minus sign must not be doubled, and a quote or a backslash must be.
        if pending.is_some_and(|last| (last == c) == (last == '-')) {
            return None;
        }
        match self.0.step(mode, c) {
            (next, _) if !is_input => Some((next, None)),
            (next @ Mode::Half(_), Role::Data) | (next, Role::Doubled) => Some((next, Some(c))),
            // Between tags, `>` is a stray bracket but means nothing.
            (next, Role::Close('<')) if mode == Mode::Code => Some((next, None)),
            (next, role) => (role == Role::Data).then_some((next, None)),
        }
    }
}

impl Monitor for Escaping {
    type State = State;

    fn start(&mut self) -> State {
        Some((Mode::Code, None))
    }

    fn step(&mut self, state: State, c: char, is_input: bool) -> Option<State> {
        Some(self.after(state, c, is_input))
    }

    fn wants(&self, end: State) -> bool {
        end.is_none_or(|(mode, pending)| {
            mode.unclosed().is_some() || pending.is_some_and(|c| c != '-')
        })
    }
}

pub fn fault(syntax: Syntax, text: &str, is_input: &dyn Fn(usize) -> bool) -> Option<Fault> {
    let mut monitor = Escaping(syntax);
    let (mut state, mut last_input) = (monitor.start(), None);
    for (offset, c) in text.char_indices() {
        let is_copied = is_input(offset);
        state = monitor.after(state, c, is_copied);
        last_input = is_copied.then_some((offset, c)).or(last_input);
        if state.is_none() {
            break;
        }
    }
    if let Some(what) = state.and_then(|(mode, _)| mode.unclosed()) {
        return Some(Fault::at(
            text,
            text.len(),
            format!("the text can end after this, inside {what}"),
        ));
    }
    let (offset, c) = last_input.filter(|_| monitor.wants(state))?;
    let reason = format!("this prints input without escaping {}", quoted(&c.to_string()));
    Some(Fault::at(text, offset, reason))
}
