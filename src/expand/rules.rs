//! `syntax-rules`: compiling the rules, matching a use, and writing its expansion.
//!
//! Patterns and templates live in arenas, and what an ellipsis matched is a list of data, so
//! nothing here needs the native stack to be dropped.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::emit::{elements, joined};
use super::expander::Expander;
use super::keywords::Phrase;
use super::scope::Scope;
use crate::diagnostic::{Diagnostic, Result};
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Kind, Span, Symbol, clipped};

pub struct Rules {
    scope: Scope,
    rules: Vec<Rule>,
    patterns: Vec<Pattern>,
    templates: Vec<Template>,
}

struct Rule {
    /// As written, for errors.
    source: Datum,
    pattern: usize,
    template: usize,
    slots: usize,
}

enum Pattern {
    Any,
    Variable(Slot),
    Literal(Symbol),
    Constant(Datum),
    List(Sequence),
    Vector(Sequence),
}

struct Sequence {
    items: Vec<usize>,
    /// Which item an ellipsis follows, and the slots of the variables in it.
    repeated: Option<(usize, Range<Slot>)>,
    tail: Option<usize>,
}

enum Template {
    Variable(Slot),
    Name(Symbol, Span),
    Constant(Datum),
    List(Vec<Element>, Option<usize>, Span),
    Vector(Vec<Element>, Span),
}

struct Element {
    template: usize,
    /// One for each ellipsis after it, outermost first.
    loops: Vec<Loop>,
}

/// The slots whose lists an ellipsis runs through, each with the slot for the current element.
type Loop = Vec<(Slot, Slot)>;
type Slot = usize;

/// Compiles one rule.
struct Compiler<'a, 'h> {
    expander: &'a mut Expander<'h>,
    rules: &'a mut Rules,
    ellipsis: Option<Symbol>,
    literals: &'a [Datum],
    /// Each pattern variable's slot, and how many ellipses follow it.
    variables: FxHashMap<Symbol, (Slot, usize)>,
    slots: usize,
    loops: Vec<Loop>,
}

/// One use of a rule.
struct Instance<'a> {
    rules: &'a Rules,
    slots: Vec<Datum>,
    aliases: FxHashMap<Symbol, Symbol>,
    span: Span,
}

impl Expander<'_> {
    pub fn rules(&mut self, phrase: Phrase, scope: Scope) -> Result<Rules> {
        let ellipsis = phrase.operands.first().and_then(Datum::as_symbol);
        let [literals, clauses @ ..] = &phrase.operands[usize::from(ellipsis.is_some())..] else {
            return Err(phrase.malformed());
        };
        let literals = (literals.as_list())
            .filter(|names| names.iter().all(|name| name.as_symbol().is_some()))
            .ok_or_else(|| phrase.expected(literals, "a list of names"))?;
        let mut rules = Rules { scope, rules: vec![], patterns: vec![], templates: vec![] };
        for clause in clauses {
            let Some([source, template]) = clause.as_list() else {
                return Err(phrase.expected(clause, "a rule `(pattern template)`"));
            };
            let ([_, operands @ ..], tail) = elements(source) else {
                return Err(phrase.expected(source, "a pattern `(_ operand ...)`"));
            };
            let mut compiler = Compiler {
                expander: self,
                rules: &mut rules,
                ellipsis,
                literals,
                variables: FxHashMap::default(),
                slots: 0,
                loops: Vec::new(),
            };
            let pattern = compiler.pattern(&joined(operands, tail, source.span), 0)?;
            let (template, slots) = (compiler.template(template, false)?, compiler.slots);
            rules.rules.push(Rule { source: source.clone(), pattern, template, slots });
        }
        Ok(rules)
    }

    pub fn apply_rules(&mut self, rules: &Rules, name: Symbol, form: &Datum) -> Result<Datum> {
        let (items, tail) = elements(form);
        let span = form.span;
        let mut instance = Instance { rules, slots: vec![], aliases: FxHashMap::default(), span };
        for rule in &rules.rules {
            instance.slots.resize(rule.slots, Datum::atom(Atom::Null, span));
            let matches = match &rules.patterns[rule.pattern] {
                Pattern::List(sequence) => {
                    instance.matches_all(self, sequence, &items[1..], tail, span)?
                }
                _ => instance.matches(self, rule.pattern, &joined(&items[1..], tail, span))?,
            };
            if matches {
                return instance.write(self, rule.template);
            }
        }
        let mut error = Diagnostic::error(span, format!("no rule of `{name}` matches this use"));
        for rule in rules.rules.iter().take(8) {
            let (items, tail) = elements(&rule.source);
            let items = [&[Datum::symbol(name, span)], &items[1..]].concat();
            let shape = self.plain(&joined(&items, tail, span))?.to_string();
            error = error.note(format!("one form is `{}`", clipped(&shape)));
        }
        Err(error)
    }
}

impl Compiler<'_, '_> {
    fn is_ellipsis(&self, datum: &Datum) -> bool {
        let is_spelt = match self.ellipsis {
            Some(ellipsis) => datum.as_symbol() == Some(ellipsis),
            None => self.expander.spelling(datum) == Some("..."),
        };
        is_spelt && !self.literals.contains(datum)
    }

    fn slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    fn pattern(&mut self, datum: &Datum, depth: usize) -> Result<usize> {
        self.expander.charge(1, datum.span)?;
        let pattern = match &datum.kind {
            &Kind::Atom(Atom::Symbol(name)) if self.literals.contains(datum) => {
                Pattern::Literal(name)
            }
            _ if self.is_ellipsis(datum) => return Err(stray_ellipsis(datum)),
            _ if self.expander.spelling(datum) == Some("_") => Pattern::Any,
            &Kind::Atom(Atom::Symbol(name)) => {
                let slot = self.slot();
                if self.variables.insert(name, (slot, depth)).is_some() {
                    let name = self.expander.plain_name(name);
                    let message = format!("the pattern variable `{name}` appears twice");
                    return Err(Diagnostic::error(datum.span, message));
                }
                Pattern::Variable(slot)
            }
            Kind::List(_) | Kind::Dotted(_) => {
                let (items, tail) = elements(datum);
                Pattern::List(deeper(|| self.sequence(items, tail, depth))?)
            }
            Kind::Vector(items) => Pattern::Vector(deeper(|| self.sequence(items, None, depth))?),
            _ => Pattern::Constant(datum.clone()),
        };
        self.rules.patterns.push(pattern);
        Ok(self.rules.patterns.len() - 1)
    }

    fn sequence(&mut self, data: &[Datum], tail: Option<&Datum>, depth: usize) -> Result<Sequence> {
        let (mut items, mut repeated) = (Vec::new(), None);
        let mut data = data.iter().peekable();
        while let Some(datum) = data.next() {
            let (first, ellipsis) = (self.slots, data.next_if(|next| self.is_ellipsis(next)));
            items.push(self.pattern(datum, depth + usize::from(ellipsis.is_some()))?);
            if let Some(ellipsis) = ellipsis
                && repeated.replace((items.len() - 1, first..self.slots)).is_some()
            {
                let message = "a list in a pattern can have only one ellipsis";
                return Err(Diagnostic::error(ellipsis.span, message));
            }
        }
        let tail = tail.map(|tail| self.pattern(tail, depth)).transpose()?;
        Ok(Sequence { items, repeated, tail })
    }

    /// In an `escaped` template, the inside of `(... template)`, an ellipsis is a plain name.
    fn template(&mut self, datum: &Datum, escaped: bool) -> Result<usize> {
        let span = datum.span;
        self.expander.charge(1, span)?;
        let template = match &datum.kind {
            _ if !escaped && self.is_ellipsis(datum) => return Err(stray_ellipsis(datum)),
            &Kind::Atom(Atom::Symbol(name)) => match self.variables.get(&name) {
                Some(&(slot, depth)) => Template::Variable(self.repeat(name, slot, depth, span)?),
                None => Template::Name(name, span),
            },
            Kind::List(items) if !escaped && items.len() == 2 && self.is_ellipsis(&items[0]) => {
                return self.template(&items[1], true);
            }
            Kind::List(_) | Kind::Dotted(_) => deeper(|| -> Result<_> {
                let (items, tail) = elements(datum);
                let items = self.elements(items, escaped)?;
                let tail = tail.map(|tail| self.template(tail, escaped)).transpose()?;
                Ok(Template::List(items, tail, span))
            })?,
            Kind::Vector(items) => {
                Template::Vector(deeper(|| self.elements(items, escaped))?, span)
            }
            _ => Template::Constant(datum.clone()),
        };
        self.rules.templates.push(template);
        Ok(self.rules.templates.len() - 1)
    }

    /// Enters a variable in the innermost `depth` ellipses, and gives the slot of one element.
    fn repeat(&mut self, name: Symbol, mut slot: Slot, depth: usize, span: Span) -> Result<Slot> {
        let Some(first) = self.loops.len().checked_sub(depth) else {
            let name = self.expander.plain_name(name);
            let message = format!("`{name}` needs as many ellipses here as in the pattern");
            return Err(Diagnostic::error(span, message));
        };
        for level in first..self.loops.len() {
            let element = self.slot();
            self.loops[level].push((slot, element));
            slot = element;
        }
        Ok(slot)
    }

    fn elements(&mut self, data: &[Datum], escaped: bool) -> Result<Vec<Element>> {
        let mut items = Vec::new();
        let mut data = data.iter().peekable();
        while let Some(datum) = data.next() {
            let outer = self.loops.len();
            while data.next_if(|next| !escaped && self.is_ellipsis(next)).is_some() {
                self.loops.push(Loop::new());
            }
            let template = self.template(datum, escaped)?;
            let loops = self.loops.split_off(outer);
            if loops.iter().any(Loop::is_empty) {
                let message = "an ellipsis follows this, but no pattern variable in it repeats";
                return Err(Diagnostic::error(datum.span, message));
            }
            items.push(Element { template, loops });
        }
        Ok(items)
    }
}

fn stray_ellipsis(datum: &Datum) -> Box<Diagnostic> {
    Diagnostic::error(datum.span, "an ellipsis has nothing before it to repeat")
        .help("in a template, `(... ...)` writes an ellipsis")
}

impl Instance<'_> {
    fn matches(&mut self, expander: &mut Expander, pattern: usize, datum: &Datum) -> Result<bool> {
        let rules = self.rules;
        let (sequence, (items, tail)) = match (&rules.patterns[pattern], &datum.kind) {
            (Pattern::Any, _) => return Ok(true),
            (&Pattern::Variable(slot), _) => {
                self.slots[slot] = datum.clone();
                return Ok(true);
            }
            (&Pattern::Literal(literal), &Kind::Atom(Atom::Symbol(name))) => {
                return Ok(expander.is_literal(name, literal, rules.scope));
            }
            (Pattern::Constant(constant), _) => return Ok(constant == datum),
            (Pattern::List(sequence), _) => (sequence, elements(datum)),
            (Pattern::Vector(sequence), Kind::Vector(items)) => (sequence, (&items[..], None)),
            _ => return Ok(false),
        };
        deeper(|| self.matches_all(expander, sequence, items, tail, datum.span))
    }

    fn matches_all(
        &mut self,
        expander: &mut Expander,
        sequence: &Sequence,
        mut data: &[Datum],
        tail: Option<&Datum>,
        span: Span,
    ) -> Result<bool> {
        let fixed = sequence.items.len() - usize::from(sequence.repeated.is_some());
        let Some(spare) = data.len().checked_sub(fixed) else { return Ok(false) };
        if sequence.tail.is_none() && (tail.is_some() || spare > 0 && sequence.repeated.is_none()) {
            return Ok(false);
        }
        for (index, &pattern) in sequence.items.iter().enumerate() {
            let repeated = sequence.repeated.as_ref().filter(|(at, _)| *at == index);
            let (own, later) = data.split_at(if repeated.is_some() { spare } else { 1 });
            let matches = match repeated {
                Some((_, slots)) => self.matches_each(expander, pattern, slots.clone(), own)?,
                None => self.matches(expander, pattern, &own[0])?,
            };
            if !matches {
                return Ok(false);
            }
            data = later;
        }
        let Some(pattern) = sequence.tail else { return Ok(true) };
        expander.charge(data.len(), self.span)?;
        self.matches(expander, pattern, &joined(data, tail, span))
    }

    fn matches_each(
        &mut self,
        expander: &mut Expander,
        pattern: usize,
        slots: Range<Slot>,
        data: &[Datum],
    ) -> Result<bool> {
        let mut lists = vec![Vec::new(); slots.len()];
        for datum in data {
            if !self.matches(expander, pattern, datum)? {
                return Ok(false);
            }
            for (list, value) in lists.iter_mut().zip(&self.slots[slots.clone()]) {
                list.push(value.clone());
            }
        }
        for (slot, list) in slots.zip(lists) {
            self.slots[slot] = Datum::list(list, self.span);
        }
        Ok(true)
    }

    /// What a built-in macro writes has the place of its use.
    fn place(&self, span: Span) -> Span {
        if span.is_known() { span } else { self.span }
    }

    fn write(&mut self, expander: &mut Expander, template: usize) -> Result<Datum> {
        let rules = self.rules;
        expander.charge(1, self.span)?;
        Ok(match &rules.templates[template] {
            &Template::Variable(slot) => self.slots[slot].clone(),
            &Template::Name(name, span) => {
                let alias =
                    self.aliases.entry(name).or_insert_with(|| expander.alias(name, rules.scope));
                Datum::symbol(*alias, self.place(span))
            }
            Template::Constant(datum) => Datum { span: self.place(datum.span), ..datum.clone() },
            Template::List(elements, tail, span) => {
                let items = self.write_all(expander, elements)?;
                match *tail {
                    Some(tail) => {
                        let tail = self.write(expander, tail)?;
                        expander.charge(tail.children().len(), self.span)?;
                        Datum::dotted(items, tail, self.place(*span))
                    }
                    None => Datum::list(items, self.place(*span)),
                }
            }
            Template::Vector(elements, span) => {
                Datum::vector(self.write_all(expander, elements)?, self.place(*span))
            }
        })
    }

    fn write_all(&mut self, expander: &mut Expander, elements: &[Element]) -> Result<Vec<Datum>> {
        let mut items = Vec::with_capacity(elements.len());
        for element in elements {
            deeper(|| self.write_each(expander, element.template, &element.loops, &mut items))?;
        }
        Ok(items)
    }

    fn write_each(
        &mut self,
        expander: &mut Expander,
        template: usize,
        loops: &[Loop],
        items: &mut Vec<Datum>,
    ) -> Result<()> {
        let [slots, inner @ ..] = loops else {
            items.push(self.write(expander, template)?);
            return Ok(());
        };
        let count = self.slots[slots[0].0].children().len();
        if slots.iter().any(|&(list, _)| self.slots[list].children().len() != count) {
            let message = "the macro repeats together parts of this use that differ in length";
            return Err(Diagnostic::error(self.span, message));
        }
        for index in 0..count {
            for &(list, element) in slots {
                self.slots[element] = self.slots[list].children()[index].clone();
            }
            deeper(|| self.write_each(expander, template, inner, items))?;
        }
        Ok(())
    }
}
