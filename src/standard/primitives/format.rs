//! `format`'s templates: SRFI 28's and Racket's directives, and the commonest of Common Lisp's,
//! which Guile and Chez have.

use super::operands::{list, number, string};
use super::ports::text;
use super::{World, strings};
use crate::builtins::dialect::Dialect;
use crate::builtins::printing::{Style, number_text};
use crate::builtins::template::{Directive, split_at_close};
use crate::standard::fault::{Outcome, refused};
use crate::standard::value::Value;
use crate::support::deeper;

pub fn format(world: &mut World, template: Value, arguments: Value) -> Outcome {
    let (template, arguments) = (string(world, template)?.to_utf8(), list(world, arguments)?);
    let (mut rest, mut output) = (&arguments[..], String::new());
    fill(world, &template, &mut rest, &mut output)?;
    if !rest.is_empty() && world.dialect != Dialect::Guile {
        return Err(refused("got more arguments than its template uses"));
    }
    strings::checked(world, &output)
}

fn fill(
    world: &World,
    mut template: &str,
    arguments: &mut &[Value],
    output: &mut String,
) -> Outcome<()> {
    while let Some((literal, rest)) = template.split_once('~') {
        *output += literal;
        let directive = Directive::read(rest).map_err(refused)?;
        let Directive { spelling, letter, width, padding, has_at } = directive;
        template = &rest[spelling.len()..];
        let is_done = arguments.is_empty();
        let mut argument = || {
            let missing = || refused(format!("has no argument for `~{spelling}`"));
            arguments.split_off_first().copied().ok_or_else(missing)
        };
        let unsupported = || refused(format!("got `~{spelling}`, which is not supported"));
        let (piece, pads_left) = match letter {
            _ if !directive.is_supported(world.dialect) => return Err(unsupported()),
            'a' => (text(world, argument()?, Style::Display, false)?, has_at),
            's' => (text(world, argument()?, Style::Write, false)?, has_at),
            'd' => (text(world, argument()?, Style::Display, false)?, true),
            'b' | 'o' | 'x' => {
                let radix =
                    [('b', 2), ('o', 8)].iter().find(|it| it.0 == letter).map_or(16, |it| it.1);
                (number_text(&number(world, argument()?)?, radix, world.dialect), true)
            }
            'c' => (text(world, argument()?, Style::Display, false)?, false),
            'v' | 'e' => (text(world, argument()?, Style::Print, false)?, false),
            '~' => ("~".into(), false),
            '%' | 'n' => ("\n".into(), false),
            '\n' => {
                template = template.trim_start_matches([' ', '\t']);
                continue;
            }
            '^' if is_done => return Ok(()),
            '^' => continue,
            '{' => {
                let (body, later) = split_at_close(template).map_err(refused)?;
                let items = list(world, argument()?)?;
                let mut items = &items[..];
                while let before @ 1.. = items.len() {
                    deeper(|| fill(world, body, &mut items, output))?;
                    if items.len() == before {
                        return Err(refused("got a `~{` whose body uses no element"));
                    }
                }
                template = later;
                continue;
            }
            _ => return Err(unsupported()),
        };
        world.reserve((output.len() + piece.len()).saturating_add(width), 1)?;
        let gap =
            padding.unwrap_or(' ').to_string().repeat(width.saturating_sub(piece.chars().count()));
        output.extend(if pads_left { [gap, piece] } else { [piece, gap] });
    }
    *output += template;
    Ok(())
}
