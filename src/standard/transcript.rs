//! The text of a run: what the entry prints, followed by the string that it returns.

use std::cell::RefCell;

use super::Console;
use crate::syntax::{Atom, Datum};

/// It keeps nothing until it is begun, so that what the top-level forms print is no part of it.
#[derive(Default)]
pub struct Transcript(RefCell<Option<String>>);

impl Transcript {
    /// A console that hands `other` all that is not kept.
    pub fn console<'a>(&'a self, other: &'a mut dyn Console) -> impl Console + 'a {
        Keeper { transcript: self, other }
    }

    pub fn begin(&self) {
        self.0.replace(Some(String::new()));
    }

    pub fn finish(&self, result: &Datum) -> String {
        let returned = if let Some(Atom::String(text)) = result.as_atom() { text } else { "" };
        self.0.take().unwrap_or_default() + returned
    }
}

struct Keeper<'a> {
    transcript: &'a Transcript,
    other: &'a mut dyn Console,
}

impl Console for Keeper<'_> {
    fn write(&mut self, text: &str) {
        match &mut *self.transcript.0.borrow_mut() {
            Some(kept) => kept.push_str(text),
            None => self.other.write(text),
        }
    }

    fn write_error(&mut self, text: &str) {
        self.other.write_error(text);
    }

    fn read(&mut self) -> String {
        self.other.read()
    }

    fn tick(&mut self, steps: u64) {
        self.other.tick(steps);
    }
}
