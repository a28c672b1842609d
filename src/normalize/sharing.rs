//! Writes a normal form out, with a `let` for each part that is shared.
//!
//! A *block* is the whole term, a lambda's body or a branch. A shared part is bound in the
//! innermost block that holds all its uses, which is inside the binders of its variables.

use rustc_hash::{FxHashMap, FxHashSet};

use super::read_back::{Form, Normal, NormalId};
use crate::builtins::signature::sorts;
use crate::ir::sort_of;
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Kind, Span, Symbol};

struct Block {
    outer: usize,
    depth: usize,
    /// The shared parts that it binds, last first.
    shared: Vec<NormalId>,
}

/// With `keeps_identity`, a constant string or vector that is used twice is bound too, since two
/// literals would be two objects.
pub fn expression(normals: &[Normal], root: NormalId, keeps_identity: bool) -> Datum {
    let is_copied = |normal: &Normal| match &normal.form {
        Form::Constant(datum) => !keeps_identity || sort_of(datum) & sorts::OBJECT == 0,
        _ => normal.parts.is_empty(),
    };
    let mut blocks = vec![Block { outer: 0, depth: 0, shared: Vec::new() }];
    let (mut homes, mut uses) = (vec![None; normals.len()], vec![0; normals.len()]);
    let mut inner = FxHashMap::default();
    homes[root.index()] = Some(0);
    for (index, normal) in normals.iter().enumerate().rev() {
        let Some(home) = homes[index] else { continue };
        if uses[index] > 1 {
            blocks[home].shared.push(index.into());
        }
        for (position, part) in normal.parts.iter().enumerate() {
            let mut block = home;
            if starts_block(normal, position) {
                blocks.push(Block {
                    outer: home,
                    depth: blocks[home].depth + 1,
                    shared: Vec::new(),
                });
                block = blocks.len() - 1;
                inner.insert((NormalId::from(index), position), block);
            }
            // A leaf is never bound, and finding a block for each use of a variable is quadratic.
            if is_copied(&normals[part.index()]) {
                continue;
            }
            uses[part.index()] += 1;
            homes[part.index()] =
                Some(homes[part.index()].map_or(block, |other| common(&blocks, block, other)));
        }
    }
    let free = normals
        .iter()
        .filter_map(|normal| if let Form::Free(name) = normal.form { Some(name) } else { None });
    let taken = free
        .chain(["lambda", "if", "let", "let*", "cons", "list", "quote"].map(Symbol::new))
        .collect();
    Writer {
        normals,
        blocks,
        inner,
        taken,
        names: FxHashMap::default(),
        counts: FxHashMap::default(),
    }
    .block(0, root)
}

fn starts_block(normal: &Normal, position: usize) -> bool {
    match normal.form {
        Form::Lambda { .. } => position + 1 == normal.parts.len(),
        Form::If => position > 0,
        _ => false,
    }
}

fn common(blocks: &[Block], mut a: usize, mut b: usize) -> usize {
    while a != b {
        if blocks[a].depth > blocks[b].depth { a = blocks[a].outer } else { b = blocks[b].outer }
    }
    a
}

struct Writer<'a> {
    normals: &'a [Normal],
    blocks: Vec<Block>,
    inner: FxHashMap<(NormalId, usize), usize>,
    /// The names in scope. No binder reuses one, so none is captured.
    taken: FxHashSet<Symbol>,
    names: FxHashMap<NormalId, Symbol>,
    counts: FxHashMap<Symbol, usize>,
}

impl Writer<'_> {
    fn name(&mut self, id: NormalId, wanted: Symbol) -> Datum {
        let mut name = wanted;
        while !self.taken.insert(name) {
            let count = self.counts.entry(wanted).or_default();
            *count += 1;
            // `+1` would be a number, and `x11` would hide that it is a second `x1`.
            let separator = if wanted.as_str().ends_with(char::is_alphabetic) { "" } else { "_" };
            name = Symbol::new(&format!("{wanted}{separator}{count}"));
        }
        self.names.insert(id, name);
        Datum::symbol(name, Span::NONE)
    }

    fn leave(&mut self, bound: &[NormalId]) {
        bound
            .iter()
            .filter_map(|id| self.names.get(id))
            .for_each(|name| _ = self.taken.remove(name));
    }

    fn block(&mut self, block: usize, body: NormalId) -> Datum {
        let shared = std::mem::take(&mut self.blocks[block].shared);
        let binding = |&id: &NormalId| {
            let value = self.term(id);
            list(vec![self.name(id, Symbol::new("s")), value])
        };
        let bindings: Vec<_> = shared.iter().rev().map(binding).collect();
        let body = self.term(body);
        self.leave(&shared);
        match bindings.len() {
            0 => body,
            count => form(if count == 1 { "let" } else { "let*" }, [list(bindings), body]),
        }
    }

    fn part(&mut self, id: NormalId, position: usize) -> Datum {
        let part = self.normals[id.index()].parts[position];
        deeper(|| match self.inner.get(&(id, position)) {
            Some(&block) => self.block(block, part),
            None => self.term(part),
        })
    }

    fn term(&mut self, id: NormalId) -> Datum {
        let (normals, Normal { form: own, parts }) = (self.normals, &self.normals[id.index()]);
        if let Some(&name) = self.names.get(&id) {
            return Datum::symbol(name, Span::NONE);
        }
        match own {
            &Form::Variable(name) | &Form::Free(name) => Datum::symbol(name, Span::NONE),
            Form::Constant(datum) => constant(datum.clone()),
            Form::Application => {
                list((0..parts.len()).map(|position| self.part(id, position)).collect())
            }
            Form::If => form("if", [0, 1, 2].map(|position| self.part(id, position))),
            Form::Cons => self.pairs(id),
            Form::Lambda { has_rest } => {
                let parameters = &parts[..parts.len() - 1];
                let wanted = |id: NormalId| {
                    if let Form::Variable(name) = normals[id.index()].form {
                        name
                    } else {
                        Symbol::new("x")
                    }
                };
                let mut names: Vec<_> =
                    parameters.iter().map(|&id| self.name(id, wanted(id))).collect();
                let body = self.part(id, parameters.len());
                self.leave(parameters);
                let rest = names.pop_if(|_| *has_rest).unwrap_or(list(Vec::new()));
                form("lambda", [Datum::dotted(names, rest, Span::NONE), body])
            }
        }
    }

    /// A chain of pairs that nothing else uses is written as a constant or a list, if it is one.
    fn pairs(&mut self, mut id: NormalId) -> Datum {
        let mut items = Vec::new();
        while matches!(self.normals[id.index()].form, Form::Cons) && !self.names.contains_key(&id) {
            items.push(self.part(id, 0));
            id = self.normals[id.index()].parts[1];
        }
        let tail = deeper(|| self.term(id));
        match (items.iter().map(value_of).collect(), value_of(&tail)) {
            (Some(items), Some(tail)) => constant(Datum::dotted(items, tail, Span::NONE)),
            (_, Some(tail)) if tail.as_list().is_some() => form("list", items),
            _ => items.into_iter().rfold(tail, |rest, first| form("cons", [first, rest])),
        }
    }
}

fn list(items: Vec<Datum>) -> Datum {
    Datum::list(items, Span::NONE)
}

fn form(keyword: &str, parts: impl IntoIterator<Item = Datum>) -> Datum {
    list([Datum::symbol(Symbol::new(keyword), Span::NONE)].into_iter().chain(parts).collect())
}

fn constant(datum: Datum) -> Datum {
    match datum.kind {
        Kind::Atom(Atom::Boolean(_) | Atom::Number(_) | Atom::Char(_) | Atom::String(_)) => datum,
        Kind::Atom(Atom::Opaque(_)) => {
            form("if", [false; 2].map(|no| Datum::atom(Atom::Boolean(no), Span::NONE)))
        }
        _ => form("quote", [datum]),
    }
}

/// What an expression stands for, if it is a constant.
fn value_of(expression: &Datum) -> Option<Datum> {
    match (expression.as_list(), expression.as_symbol()) {
        (Some([head, datum]), _) if head.as_symbol() == Some(Symbol::new("quote")) => {
            Some(datum.clone())
        }
        (None, None) => Some(expression.clone()),
        _ => None,
    }
}
