//! The standard interpretation as an [`Evaluator`]: one heap, and code that keeps growing.

use rustc_hash::FxHashMap;

use super::export::{export_atom, export_with};
use super::fault::Outcome;
use super::heap::{Heap, View};
use super::import::{import_atom, import_with};
use super::instance::Standard;
use super::primitives::World;
use super::value::Value;
use super::{Console, Options, Runner};
use crate::diagnostic::Result;
use crate::ir::{Evaluator, Form, GlobalId, Object, Program};
use crate::semantics::{self, Code, Stack};
use crate::syntax::{Atom, Datum, Span, Symbol};

pub struct Session<'a> {
    code: Code,
    options: Options,
    console: Box<dyn Console + 'a>,
    /// The machine between two calls.
    paused: Option<(Standard<'static>, Stack<Value>)>,
    /// The code's global for each of the program's.
    globals: FxHashMap<GlobalId, GlobalId>,
}

impl<'a> Session<'a> {
    pub fn new(options: Options, console: Box<dyn Console + 'a>) -> Self {
        let (code, globals) = Default::default();
        Self { code, options, console, paused: None, globals }
    }

    /// An object is kept as one more constant, which makes it a root for the collector.
    fn with_runner<T>(
        &mut self,
        work: impl FnOnce(&mut Runner, &Objects) -> Result<T>,
    ) -> Result<T> {
        let Self { code, options, console, paused, globals } = self;
        let mut runner = Runner::resume(code, *options, &mut **console, paused.take());
        let objects = Objects::new(globals);
        let fresh = &code.constants[runner.standard.constants.len()..];
        let result = fresh.iter().try_for_each(|constant| {
            let value = objects.import(&mut runner.standard, constant);
            runner.standard.constants.push(*value.as_ref().unwrap_or(&Value::FALSE));
            runner.outside(value, constant.span).map(drop)
        });
        let result = result.and_then(|()| work(&mut runner, &objects));
        let count = runner.standard.constants.len().max(code.constants.len());
        *paused = Some(runner.pause());
        code.constants.resize(count, Datum::atom(Atom::Null, Span::NONE));
        result
    }
}

impl Evaluator for Session<'_> {
    fn add(&mut self, program: &Program, forms: &[Form]) -> Result<Vec<Object>> {
        let excerpt = program.excerpt(forms);
        let more = semantics::lower(&excerpt.program);
        let mut globals = Vec::new();
        for (index, global) in more.globals.iter().enumerate() {
            let fresh = GlobalId::from(self.code.globals.len());
            let original = excerpt.originals.get(index).copied().flatten();
            globals.push(original.map_or(fresh, |own| *self.globals.entry(own).or_insert(fresh)));
            self.code.globals.extend((globals[index] == fresh).then(|| global.clone()));
        }
        self.code.dialect = program.dialect;
        self.code.signal = program.signal.and_then(|signal| self.globals.get(&signal).copied());
        let procedures = self.code.link(more, &globals);
        let mut thunks = self.with_runner(|runner, _| {
            let Standard { world, constants, .. } = &mut runner.standard;
            let first = constants.len() as u32;
            constants.extend(procedures.iter().map(|&form| world.closure(form, &[])));
            Ok((first..constants.len() as u32).map(Object::Kept).collect::<Vec<_>>())
        })?;
        // Lowering may put a form of its own first, which makes the closed local procedures.
        if thunks.len() > forms.len() {
            self.call(thunks.remove(0), &[], Span::NONE)?;
        }
        Ok(thunks)
    }

    fn call(&mut self, procedure: Object, operands: &[Datum], origin: Span) -> Result<Datum> {
        self.with_runner(|runner, objects| {
            let Standard { globals, constants, .. } = &runner.standard;
            let mut frame = vec![objects.value(procedure, globals, constants)];
            for operand in operands {
                let value = objects.import(&mut runner.standard, operand);
                frame.push(runner.outside(value, origin)?);
            }
            let result = runner.apply(&frame, origin)?;
            let datum = objects.export(&mut runner.standard, result);
            runner.outside(datum, origin)
        })
    }

    fn arity(&self, object: Object) -> Option<usize> {
        let Standard { world, globals, constants, .. } = &self.paused.as_ref()?.0;
        let value = Objects::new(&self.globals).value(object, globals, constants);
        Some(self.code.procedures[world.as_procedure(value)?.index()].required as usize)
    }
}

/// Converts between values and data that hold [`Object`]s.
struct Objects<'a> {
    globals: &'a FxHashMap<GlobalId, GlobalId>,
    identifier: Symbol,
    marker: Datum,
}

impl<'a> Objects<'a> {
    fn new(globals: &'a FxHashMap<GlobalId, GlobalId>) -> Self {
        let identifier = Symbol::new(Object::IDENTIFIER);
        Self { globals, identifier, marker: Object::Identifier.datum() }
    }

    /// A global with no value gives `#f`.
    fn value(&self, object: Object, globals: &[Value], constants: &[Value]) -> Value {
        let value = match object {
            Object::Global(global) => self.globals.get(&global).map(|own| globals[own.index()]),
            Object::Kept(number) => constants.get(number as usize).copied(),
            Object::Identifier => None,
        };
        value.filter(|&value| value != Value::ABSENT).unwrap_or(Value::FALSE)
    }

    fn import(&self, standard: &mut Standard, datum: &Datum) -> Outcome {
        let Standard { world, globals, constants, .. } = standard;
        import_with(world, datum, &|heap: &mut Heap, datum| match datum.children() {
            [first, fields @ ..] if first.as_atom() == self.marker.as_atom() => {
                let atoms = fields.iter().filter_map(Datum::as_atom);
                let fields: Vec<_> = atoms.map(|atom| import_atom(heap, atom)).collect();
                Some(heap.record(self.identifier, &fields))
            }
            _ => Some(self.value(Object::of(datum)?, globals, constants)),
        })
    }

    fn export(&self, standard: &mut Standard, value: Value) -> Outcome<Datum> {
        let Standard { world, constants, .. } = standard;
        let atom = |world: &World, value| Datum::atom(export_atom(world, value), Span::NONE);
        export_with(world, value, false, &mut |value| match world.view(value) {
            View::Record(tag, fields) if tag == self.identifier => {
                let fields = fields.iter().map(|&field| atom(world, field));
                let items = [self.marker.clone()].into_iter().chain(fields);
                Some(Datum::vector(items.collect(), Span::NONE))
            }
            view if value.is_closure() || matches!(view, View::Record(..)) => {
                constants.push(value);
                Some(Object::Kept(constants.len() as u32 - 1).datum())
            }
            _ => None,
        })
    }
}
