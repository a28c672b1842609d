//! Values to text and back, and the console.

use super::operands::{index, string};
use super::{World, strings};
use crate::builtins::printing::{Style, printed};
use crate::standard::export::export;
use crate::standard::fault::{Fault, Outcome, refused};
use crate::standard::heap::Heap;
use crate::standard::import::import;
use crate::standard::value::Value;
use crate::syntax::read_first;

pub fn text(world: &World, value: Value, style: Style, labels_shared: bool) -> Outcome<String> {
    Ok(printed(&export(world, value, labels_shared)?, style, world.dialect))
}

pub fn show(world: &mut World, value: Value, mode: Value) -> Outcome {
    let mode = index(mode, 5)?;
    let style = [Style::Display, Style::Write, Style::Write, Style::Print, Style::Brief][mode];
    let text = text(world, value, style, mode == 2)?;
    strings::checked(world, &text)
}

pub fn read(heap: &mut Heap, source: Value, start: Value) -> Outcome {
    let text = string(heap, source)?;
    let start = index(start, text.len() + 1)?;
    // Only as much is decoded as the datum needs, or reading a long text would be quadratic.
    let mut length = 256;
    let (datum, used) = loop {
        let end = text.len().min(start + length);
        let (window, is_all) = (text.slice(start..end).to_utf8(), end == text.len());
        match read_first(&window) {
            Ok(Some((datum, offset))) if is_all || offset < window.len() => {
                break (datum, window[..offset].chars().count());
            }
            Ok(None) if is_all => return Ok(Value::EOF),
            Err(error) if is_all => return Err(refused(format!("met bad syntax: {error}"))),
            _ => length *= 4,
        }
    };
    if datum.unwritten_part().is_some() {
        return Err(refused("met `#!eof` or its kin, which are not data"));
    }
    let value = import(heap, &datum)?;
    Ok(heap.cons(value, Value::count(start + used)))
}

pub fn console_write(world: &mut World, value: Value, is_error: Value) -> Outcome {
    let text = string(&world.heap, value)?.to_utf8();
    if is_error == Value::FALSE {
        world.console.write(&text)
    } else {
        world.console.write_error(&text)
    }
    Ok(Value::UNSPECIFIED)
}

pub fn console_read(world: &mut World) -> Outcome {
    strings::checked(&mut world.heap, &world.console.read())
}

pub fn file_text(_: &Heap, _name: Value) -> Outcome {
    Err(refused("is not supported in a run; pass the data as an argument, with `@FILE`"))
}

pub fn elsewhere(_: &Heap) -> Outcome {
    Ok(Value::FALSE)
}

pub fn abort(_: &Heap, message: Value, irritants: Value) -> Outcome {
    Err(Fault::Abort { message, irritants }.into())
}

pub fn warn(_: &Heap, message: Value) -> Outcome {
    Err(Fault::Warning(message).into())
}

pub fn exceeds_procedures(world: &World, count: Value) -> Outcome {
    Ok((index(count, usize::MAX)? > world.max_procedures).into())
}

pub fn too_many_procedures(_: &Heap, requests: Value) -> Outcome {
    Err(Fault::Endless(requests).into())
}
