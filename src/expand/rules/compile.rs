//! Checking a macro's rules, and giving each pattern variable a slot.

use rustc_hash::FxHashMap;

use super::{Element, Loop, Pattern, Rule, Rules, Sequence, Slot, Template};
use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Result};
use crate::expand::expander::Expander;
use crate::expand::identifiers::Key;
use crate::expand::keywords::Phrase;
use crate::expand::scope::{Binding, Home, Scope};
use crate::ir::VariableId;
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Kind, Span, Symbol, elements, joined};

impl Expander<'_> {
    pub fn rules(&mut self, phrase: Phrase, scope: Scope) -> Result<Rules> {
        let ellipsis = phrase.operands.first().and_then(Datum::as_symbol);
        let [literals, clauses @ ..] = &phrase.operands[usize::from(ellipsis.is_some())..] else {
            return Err(phrase.malformed());
        };
        let (literals, mut rules) = (literal_names(phrase, literals)?, Rules::new(scope));
        // Guile allows a string of documentation.
        for clause in
            clauses.iter().skip_while(|own| matches!(own.as_atom(), Some(Atom::String(_))))
        {
            let Some([source, template]) = clause.as_list() else {
                return Err(phrase.expected(clause, "a rule `(pattern template)`"));
            };
            let ([_, operands @ ..], tail) = elements(source) else {
                return Err(phrase.expected(source, "a pattern `(_ operand ...)`"));
            };
            let mut compiler = Compiler::new(self, &mut rules, ellipsis, literals);
            let pattern = compiler.pattern(&joined(operands, tail, source.span), 0)?;
            let (template, slots) = (compiler.template(template, false)?, compiler.slots);
            rules.rules.push(Rule { source: source.clone(), pattern, template, slots });
        }
        Ok(rules)
    }
}

pub fn literal_names<'d>(phrase: Phrase, list: &'d Datum) -> Result<&'d [Datum]> {
    (list.as_list())
        .filter(|names| names.iter().all(|name| name.as_symbol().is_some()))
        .ok_or_else(|| phrase.expected(list, "a list of names"))
}

/// Compiles one rule, or one pattern or template of `syntax-case`.
pub struct Compiler<'a, 'h> {
    expander: &'a mut Expander<'h>,
    rules: &'a mut Rules,
    ellipsis: Option<Symbol>,
    literals: &'a [Datum],
    /// Each pattern variable's slot, and how many ellipses follow it.
    variables: FxHashMap<Key, (Slot, usize)>,
    /// The pattern's variables in order, likewise.
    pub bound: Vec<(Symbol, Slot, usize)>,
    /// The variables of the `syntax-case` clauses around a template that it uses.
    pub outer: Vec<(Slot, VariableId)>,
    pub slots: usize,
    loops: Vec<Loop>,
}

impl<'a, 'h> Compiler<'a, 'h> {
    pub fn new(
        expander: &'a mut Expander<'h>,
        rules: &'a mut Rules,
        ellipsis: Option<Symbol>,
        literals: &'a [Datum],
    ) -> Self {
        let (variables, bound, outer, slots, loops) = Default::default();
        Self { expander, rules, ellipsis, literals, variables, bound, outer, slots, loops }
    }

    fn is(&self, datum: &Datum, name: Symbol) -> bool {
        datum.as_symbol().is_some_and(|own| self.expander.key(own) == self.expander.key(name))
    }

    fn is_literal(&self, datum: &Datum) -> bool {
        self.literals.iter().filter_map(Datum::as_symbol).any(|literal| self.is(datum, literal))
    }

    fn is_ellipsis(&self, datum: &Datum) -> bool {
        let is_spelt = match self.ellipsis {
            Some(ellipsis) => self.is(datum, ellipsis),
            None => self.expander.word(datum) == Some("..."),
        };
        is_spelt && !self.is_literal(datum)
    }

    fn is_racket_operator(&self, datum: &Datum) -> bool {
        matches!(self.expander.word(datum), Some("~@" | "~?"))
            && datum
                .as_symbol()
                .is_some_and(|name| self.expander.dialect_of(name) == Dialect::Racket)
    }

    /// A rule has only its own variables. A template on its own has those that are in scope.
    fn variable(&mut self, name: Symbol) -> Option<(Slot, usize)> {
        if self.rules.patterns.is_empty()
            && let Home::Local(Binding::Pattern(variable, depth)) =
                self.expander.home(name, self.expander.context.scope)
        {
            let slot = self.slot();
            self.outer.push((slot, variable));
            return Some((slot, depth));
        }
        self.variables.get(&self.expander.key(name)).copied()
    }

    fn slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    pub fn pattern(&mut self, datum: &Datum, depth: usize) -> Result<usize> {
        self.expander.charge(1, datum.span)?;
        let pattern = match &datum.kind {
            &Kind::Atom(Atom::Symbol(name)) if self.is_literal(datum) => Pattern::Literal(name),
            _ if self.is_ellipsis(datum) => return Err(stray_ellipsis(datum)),
            _ if self.expander.spelling(datum) == Some("_") => Pattern::Any,
            &Kind::Atom(Atom::Symbol(name)) => {
                let slot = self.slot();
                self.bound.push((name, slot, depth));
                if self.variables.insert(self.expander.key(name), (slot, depth)).is_some() {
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
    pub fn template(&mut self, datum: &Datum, escaped: bool) -> Result<usize> {
        let span = datum.span;
        self.expander.charge(1, span)?;
        let template = match &datum.kind {
            _ if !escaped && self.is_ellipsis(datum) => return Err(stray_ellipsis(datum)),
            &Kind::Atom(Atom::Symbol(name)) => match self.variable(name) {
                Some((slot, depth)) => Template::Variable(self.repeat(name, slot, depth, span)?),
                None => Template::Name(name, span),
            },
            Kind::List(items) if !escaped && items.len() == 2 && self.is_ellipsis(&items[0]) => {
                return self.template(&items[1], true);
            }
            Kind::List(items) | Kind::Dotted(items)
                if !escaped && self.is_racket_operator(&items[0]) =>
            {
                return Err(Diagnostic::error(
                    span,
                    "`~@` and `~?` in a template are not supported",
                ));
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
