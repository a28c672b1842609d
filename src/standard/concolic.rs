//! Concolic execution: runs a program on input that has blanks in it, as far as it can go without
//! filling one in.
//!
//! A blank is a symbol that no program can write. This wraps the standard interpretation, and
//! stops at the first primitive whose result depends on what a blank holds.

use super::export::export_atom;
use super::fault::Fault;
use super::instance::{Standard, Stop};
use super::observer::Observer;
use super::primitives;
use super::value::Value;
use crate::builtins::primitives::Primitive;
use crate::builtins::record_types::Interned;
use crate::builtins::signature::{Action, Comparison, Sorts, sorts};
use crate::semantics::{Interpretation, Label, Stack};
use crate::syntax::{Atom, Number, Symbol};

pub trait Blanks {
    fn is_blank(&self, symbol: Symbol) -> bool;

    /// `None` if the blank could go either way. A blank that is known to equal an atom has been
    /// replaced by that atom before the run.
    fn answer(&self, blank: Symbol, question: &Question) -> Option<bool>;

    /// The program has hashed this atom, so a table may have it as a key.
    fn note_key(&self, key: Atom);

    /// One of those keys that the blank may still turn out to be.
    fn possible_key(&self, blank: Symbol) -> Option<Atom>;

    /// The program has compared two numbers, and this is their difference.
    fn note_comparison(&self, at: Label, gap: f64);
}

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Is(Type),
    Equals(Atom),
    /// It must be filled in, and only this type will do.
    Needs(Type),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Pair,
    List,
    Symbol,
    Number,
    String,
    Char,
    Boolean,
    Vector,
    Record,
    Any,
}

impl Type {
    /// `None` unless the search can make a value of just these sorts.
    fn of(sorts: Sorts) -> Option<Self> {
        Some(match sorts {
            sorts::PAIR => Self::Pair,
            sorts::LIST => Self::List,
            sorts::SYMBOL => Self::Symbol,
            sorts::NUMBER => Self::Number,
            sorts::STRING => Self::String,
            sorts::CHAR => Self::Char,
            sorts::BOOLEAN => Self::Boolean,
            sorts::VECTOR => Self::Vector,
            _ => return None,
        })
    }
}

/// Where a run stopped, and what it wants to know.
#[derive(Clone, Debug)]
pub struct Asked {
    pub blank: Symbol,
    pub question: Question,
    pub at: Label,
}

/// A result, or else the question about a blank that must be answered first.
type Known<T> = Result<T, (Symbol, Question)>;

/// A comparison gives up after this many parts, which only a cycle would take.
const MOST_COMPARED: usize = 10_000;

pub struct Concolic<'p, 'a> {
    pub standard: &'p mut Standard<'a>,
    pub blanks: &'p dyn Blanks,
}

impl Concolic<'_, '_> {
    fn blank(&self, value: Value) -> Option<Symbol> {
        value.as_symbol().filter(|&symbol| self.blanks.is_blank(symbol))
    }

    fn ask(&self, blank: Symbol, question: Question) -> Known<bool> {
        self.blanks.answer(blank, &question).ok_or((blank, question))
    }

    /// Asks for the blank to be filled in if it has this type. One of another type stays blank.
    fn open(&self, blank: Symbol, wanted: Type) -> Known<()> {
        if self.ask(blank, Question::Is(wanted))? {
            Err((blank, Question::Needs(wanted)))
        } else {
            Ok(())
        }
    }

    fn need(&self, value: Value, wanted: Type) -> Known<()> {
        self.blank(value).map_or(Ok(()), |blank| Err((blank, Question::Needs(wanted))))
    }

    /// What a list ends in.
    fn end(&self, list: Value) -> Value {
        let next = |&list: &Value| Some(self.standard.world.as_pair(list)?[1]);
        std::iter::successors(Some(list), next).take(MOST_COMPARED).last().unwrap_or(list)
    }

    /// Finds out what the primitive must know of its operands' blanks. Gives its result if the
    /// standard meaning, which takes a blank for a symbol, would give a wrong one.
    fn inspect(&mut self, primitive: Primitive, operands: &[Value]) -> Known<Option<Value>> {
        let first = operands.first().copied().unwrap_or(Value::NULL);
        let row = primitive.row();
        // Input holds only records of the program's own types.
        if let (Primitive::IsRecord | Primitive::RecordRef, Some(blank)) =
            (primitive, self.blank(first))
            && operands[1].as_symbol().and_then(Interned::of).is_some()
        {
            return self.open(blank, Type::Record).map(|()| None);
        }
        match row.action {
            Action::Tests(accepted, is_sure) => return self.test(first, accepted, is_sure),
            Action::Compares(how) => match *operands {
                [a, b] => _ = self.compare(a, b, how == Comparison::Contents)?,
                _ => self.hash(first)?,
            },
            Action::Searches(_) => self.search(primitive, first, operands[1])?,
            // A failure needs no more of its operands.
            _ if row.gives == 0 => {}
            _ if primitive == Primitive::IsList => {
                if let Some(blank) = self.blank(self.end(first)) {
                    self.ask(blank, Question::Equals(Atom::Null))?;
                    self.open(blank, Type::Pair)?;
                }
            }
            _ => {
                for (position, &operand) in operands.iter().enumerate() {
                    self.supply(primitive, operand, row.sorts_of(position))?;
                }
            }
        }
        Ok(None)
    }

    /// The answer to a test of a blank's sort.
    fn test(&self, value: Value, accepted: Sorts, is_sure: bool) -> Known<Option<Value>> {
        let Some(blank) = self.blank(value) else { return Ok(None) };
        let question = match (accepted, Type::of(accepted)) {
            (sorts::NULL, _) => Question::Equals(Atom::Null),
            (sorts::FALSE, _) => Question::Equals(Atom::Boolean(false)),
            (_, None) => return Ok(None),
            (_, Some(wanted)) if is_sure => Question::Is(wanted),
            (_, Some(wanted)) => return self.open(blank, wanted).map(|()| None),
        };
        self.ask(blank, question).map(|answer| Some(answer.into()))
    }

    /// Fills in as much of an operand as the primitive looks at.
    fn supply(&self, primitive: Primitive, operand: Value, takes: Sorts) -> Known<()> {
        let prints = primitive.row().action == Action::Prints;
        match Type::of(takes) {
            Some(Type::List) => {
                self.need(self.end(operand), Type::List)?;
                let element = match primitive {
                    Primitive::ListToString => Type::Char,
                    _ if prints => Type::Any,
                    _ => return Ok(()),
                };
                primitives::items(&self.standard.world, operand)
                    .try_for_each(|item| self.need(item, element))
            }
            Some(wanted) => self.need(operand, wanted),
            None if prints => self.need(operand, Type::Any),
            None => Ok(()),
        }
    }

    /// A table compares a key with none of those that hash differently, so the question is asked here.
    fn hash(&self, value: Value) -> Known<()> {
        if let Some(blank) = self.blank(value) {
            return self
                .blanks
                .possible_key(blank)
                .map_or(Ok(()), |key| Err((blank, Question::Equals(key))));
        }
        match export_atom(&self.standard.world, value) {
            Atom::Procedure(_) | Atom::Opaque(_) => {}
            key => self.blanks.note_key(key),
        }
        Ok(())
    }

    /// The difference between the numbers that a primitive compares.
    fn gap(&self, primitive: Primitive, operands: &[Value]) -> Option<f64> {
        use Primitive::*;
        let number = |index: usize| match self.standard.world.as_number(operands[index])? {
            Number::Small(value) => Some(value as f64),
            Number::Float(value) => Some(value),
            _ => None,
        };
        match primitive {
            IsZero => number(0),
            NumberEqual | Less | Greater | AtMost | AtLeast | Eq | Eqv | Equal => {
                Some(number(0)? - number(1)?)
            }
            _ => None,
        }
    }

    fn search(&mut self, primitive: Primitive, key: Value, mut list: Value) -> Known<()> {
        let is_deep = primitive.row().action == Action::Searches(Comparison::Contents);
        let has_entries = matches!(primitive, Primitive::Assq | Primitive::Assv | Primitive::Assoc);
        for _ in 0..MOST_COMPARED {
            let Some([mut item, rest]) = self.standard.world.as_pair(list) else { break };
            if has_entries {
                self.need(item, Type::Pair)?;
                item = self.standard.world.as_pair(item).map_or(item, |[key, _]| key);
            }
            if self.compare(key, item, is_deep)? {
                return Ok(());
            }
            list = rest;
        }
        self.need(list, Type::List)
    }

    fn compare(&mut self, a: Value, b: Value, is_deep: bool) -> Known<bool> {
        let mut pending = vec![(a, b)];
        for _ in 0..MOST_COMPARED {
            let Some((a, b)) = pending.pop() else { return Ok(true) };
            let pairs = self.standard.world.as_pair(a).zip(self.standard.world.as_pair(b));
            match (self.blank(a), self.blank(b), pairs) {
                _ if a == b => {}
                (Some(blank), Some(_), _) => return Err((blank, Question::Needs(Type::Any))),
                (Some(blank), None, _) => return self.differs(blank, b, is_deep),
                (None, Some(blank), _) => return self.differs(blank, a, is_deep),
                (.., Some(([a, rest_a], [b, rest_b]))) if is_deep => {
                    pending.extend([(rest_a, rest_b), (a, b)])
                }
                _ => {
                    let same = if is_deep { Primitive::Equal } else { Primitive::Eqv };
                    if !primitives::apply(&mut self.standard.world, same, &[a, b])
                        .is_ok_and(|is| is == Value::TRUE)
                    {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(false)
    }

    /// Compares a blank with a value. If they may be equal, the blank must be filled in.
    fn differs(&self, blank: Symbol, value: Value, is_deep: bool) -> Known<bool> {
        match export_atom(&self.standard.world, value) {
            _ if value.is_pair() && is_deep => self.open(blank, Type::Pair).map(|()| false),
            _ if value.is_pair() => Ok(false),
            Atom::Procedure(_) | Atom::Opaque(_) => Ok(false),
            atom => self.ask(blank, Question::Equals(atom)),
        }
    }

    fn stop(&mut self, at: Label, (blank, question): (Symbol, Question)) -> Stop {
        self.standard.failed_at = at;
        Some(Box::new(Fault::Asked(Asked { blank, question, at })))
    }
}

impl<'a> Observer<'a> for Concolic<'_, 'a> {
    fn standard(&mut self) -> &mut Standard<'a> {
        self.standard
    }

    fn primitive(
        &mut self,
        at: Label,
        primitive: Primitive,
        operands: &[Value],
    ) -> Result<Value, Stop> {
        if let Some(gap) = self.gap(primitive, operands) {
            self.blanks.note_comparison(at, gap);
        }
        match self.inspect(primitive, operands) {
            Ok(Some(value)) => Ok(value),
            Ok(None) => self.standard.primitive(at, primitive, operands),
            Err(wanted) => Err(self.stop(at, wanted)),
        }
    }

    fn before_cond(&mut self, test: Value) -> Result<(), Stop> {
        let known = self.inspect(Primitive::Not, &[test]);
        known.map(drop).map_err(|wanted| self.stop(Label(0), wanted))
    }

    fn before_apply(&mut self, at: Label, _: &Stack<Value>, list: Value) -> Result<(), Stop> {
        self.need(self.end(list), Type::List).map_err(|wanted| self.stop(at, wanted))
    }
}
