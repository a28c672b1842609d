//! Values to text and back, and the console.

use super::operands::{index, list, number, string};
use super::{World, strings};
use crate::standard::export::export;
use crate::standard::fault::{Fault, Outcome, refused};
use crate::standard::heap::Heap;
use crate::standard::import::import;
use crate::standard::value::Value;
use crate::syntax::{displayed, read_first};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Display,
    Write,
    WriteShared,
}

fn text(world: &World, value: Value, style: Style) -> Outcome<String> {
    let datum = export(world, value, style == Style::WriteShared)?;
    Ok(if style == Style::Display { displayed(&datum) } else { datum.to_string() })
}

pub fn show(world: &mut World, value: Value, mode: Value) -> Outcome {
    let style = [Style::Display, Style::Write, Style::WriteShared][index(mode, 3)?];
    let text = text(world, value, style)?;
    strings::checked(world, &text)
}

pub fn format(world: &mut World, template: Value, arguments: Value) -> Outcome {
    let template = string(world, template)?.to_utf8();
    let mut arguments = list(world, arguments)?.into_iter();
    let (mut characters, mut output) = (template.chars(), String::new());
    while let Some(character) = characters.next() {
        if character != '~' {
            output.push(character);
            continue;
        }
        let directive =
            characters.next().ok_or_else(|| refused("got a template that ends in `~`"))?;
        let mut argument = || {
            arguments.next().ok_or_else(|| refused(format!("has no argument for `~{directive}`")))
        };
        let piece = match directive.to_ascii_lowercase() {
            '~' => "~".into(),
            '%' | 'n' => "\n".into(),
            'a' | 'c' | 'd' => text(world, argument()?, Style::Display)?,
            's' => text(world, argument()?, Style::Write)?,
            'b' => number(world, argument()?)?.to_text(2),
            'o' => number(world, argument()?)?.to_text(8),
            'x' => number(world, argument()?)?.to_text(16),
            _ => return Err(refused(format!("does not know the directive `~{directive}`"))),
        };
        world.reserve(output.len() + piece.len(), 1)?;
        output += &piece;
    }
    if arguments.next().is_some() {
        return Err(refused("got more arguments than its template uses"));
    }
    strings::checked(world, &output)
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

pub fn console_write(world: &mut World, value: Value) -> Outcome {
    world.console.write(&string(&world.heap, value)?.to_utf8());
    Ok(Value::UNSPECIFIED)
}

pub fn console_read(world: &mut World) -> Outcome {
    strings::checked(&mut world.heap, &world.console.read())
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
