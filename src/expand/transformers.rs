//! Calling a procedural macro's transformer, and answering what it asks of the expander.
//!
//! The other side of each conversation is in the library's `macros.scm`.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::emit::integer;
use super::expander::Expander;
use super::identifiers::{Maker, Mark};
use super::macros::Macro;
use super::scope::{Binding, Scope};
use super::syntax_objects::with_places;
use super::top_level::{Definition, Source};
use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{ExpressionKind, GlobalId, Object};
use crate::syntax::{Atom, Datum, Span, Symbol, clipped};

/// The value of a `define-syntax` or the like, which is computed when it is first needed.
#[derive(Clone, Copy)]
pub struct Transformer {
    pub global: GlobalId,
    /// Its index in `Expander::definitions`.
    pub index: usize,
    pub scope: Scope,
    /// False for `define-macro`.
    pub is_hygienic: bool,
}

/// What a transformer takes and gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// `define-macro`: the operands, as plain data.
    Operands,
    /// A syntax object.
    Syntax,
    /// The form, with aliases as symbols, and two environments.
    Closures,
}

impl Style {
    /// The library procedure that applies such a transformer to a form.
    pub fn driver(self) -> &'static str {
        match self {
            Self::Operands => "%expand-operands",
            Self::Syntax => "%expand-syntax",
            Self::Closures => "%expand-closures",
        }
    }
}

/// One call of the user's code on the machine, with the questions that it asks the expander.
pub struct Conversation {
    pub number: usize,
    /// Whether identifiers cross as syntax objects, rather than as symbols.
    is_wrapped: bool,
    /// Whether the code is a form of the program, rather than a macro's.
    pub is_program: bool,
    /// The mark of the identifiers that the macro introduces, which were written in `scope`.
    pub mark: Mark,
    pub scope: Scope,
    /// The mark that keeps an identifier from being renamed by `ir-macro-transformer` and its kin.
    injected: Mark,
    pub span: Span,
    /// For each identifier of the input: its place, and that of the list that it starts.
    pub places: Vec<[Span; 2]>,
    /// How many nodes have gone to or from the machine since the work was last charged.
    pub nodes: usize,
    /// The first element of each vector that stands for an identifier.
    pub marker: Datum,
}

impl Conversation {
    pub fn new(expander: &mut Expander, scope: Scope, span: Span, is_wrapped: bool) -> Self {
        expander.phase.conversations += 1;
        let (number, marker) = (expander.phase.conversations, Object::Identifier.datum());
        let [mark, injected] = [Maker::Macro; 2].map(|maker| expander.identifiers.mark(maker));
        let places = Vec::new();
        Self {
            number,
            is_wrapped,
            is_program: false,
            mark,
            scope,
            injected,
            span,
            places,
            nodes: 0,
            marker,
        }
    }
}

impl Expander<'_> {
    /// One step of expansion. The form is a use of `name`, or an assignment to it.
    pub fn transform(&mut self, macro_: Transformer, name: Symbol, form: &Datum) -> Result<Datum> {
        let (span, changes) = (form.span, self.instantiate(macro_.index, form.span)?);
        let (style, plain) = (self.style(macro_, span)?, self.plain_name(name));
        self.phase.uses.entry(span).or_insert(plain);
        let is_assignment =
            form.children().first().is_some_and(|own| own.as_symbol() != Some(name));
        let driver = if is_assignment { "%expand-assignment" } else { style.driver() };
        let driver = self.loaded(driver, span)?;
        let mut talk = Conversation::new(self, macro_.scope, span, style == Style::Syntax);
        // `define-macro` sees only names. Each goes back as the first identifier that had it.
        let identifiers = RefCell::new(FxHashMap::default());
        let input = match style {
            Style::Syntax => self.wrapped(form, Span::NONE, &mut talk),
            Style::Closures => form.clone(),
            Style::Operands if form.as_list().is_none() => {
                return Err(Diagnostic::error(
                    span,
                    "a macro's operands cannot have a dotted tail",
                ));
            }
            Style::Operands => self.renamed(form, &|this, identifier| {
                identifiers.borrow_mut().entry(this.plain_name(identifier)).or_insert(identifier);
                this.plain_name(identifier)
            })?,
        };
        let operands = vec![Object::Global(macro_.global).datum(), input.clone()];
        let output = self.converse(&mut talk, driver, operands);
        let output = output.map_err(|error| at_use(error, plain, span))?;
        // In a file that is loaded form by form, what a transformer changes is there at run time.
        let Scope { module, dialect, .. } = self.context.scope;
        if changes && (!self.modules[module].is_library || dialect == Dialect::Guile) {
            let operands = [
                self.emit(ExpressionKind::Global(macro_.global), span),
                self.constant(form, span)?,
            ];
            let call = self.call_library(style.driver(), operands, span)?;
            let index = self.add_definition(Definition::new(None, Source::Expanded(call), span));
            self.definitions[index].progress = super::phase::Progress::Settled;
        }
        let expansion = match style {
            Style::Syntax => self.unwrapped(&output, &mut talk).0,
            Style::Closures => with_places(&output, form),
            Style::Operands => self.renamed(&with_places(&output, &input), &|this, own| {
                let known = identifiers.borrow().get(&own).copied();
                known.unwrap_or_else(|| this.in_context_of(name, own))
            })?,
        };
        self.charge(talk.nodes, span)?;
        Ok(expansion)
    }

    /// The transformer must have been instantiated.
    pub fn style(&mut self, transformer: Transformer, at: Span) -> Result<Style> {
        Ok(match self.evaluator(at)?.arity(Object::Global(transformer.global)) {
            _ if !transformer.is_hygienic => Style::Operands,
            Some(3) => Style::Closures,
            _ => Style::Syntax,
        })
    }

    /// Calls a procedure on the machine, and answers its questions until it returns.
    pub fn converse(
        &mut self,
        talk: &mut Conversation,
        procedure: Object,
        operands: Vec<Datum>,
    ) -> Result<Datum> {
        let span = talk.span;
        let program = talk.is_program.then(|| Atom::Symbol(Symbol::new("program")));
        let [number, is_wrapped] =
            [integer(talk.number), program.unwrap_or(Atom::Boolean(talk.is_wrapped))]
                .map(|atom| Datum::atom(atom, span));
        let operands = [vec![number.clone(), is_wrapped, procedure.datum()], operands].concat();
        let mut reply = self.call_evaluator("%converse", &operands, span)?;
        loop {
            self.charge(1 + std::mem::take(&mut talk.nodes), span)?;
            if let ("done", [_, value]) = (reply.keyword(), reply.children()) {
                return Ok(value.clone());
            }
            let question = match talk.is_wrapped {
                true => self.unwrapped(&reply, talk).0,
                false => with_places(&reply, &Datum::atom(Atom::Null, span)),
            };
            let answer = self.nested(span, |this| this.answer(&question, talk))?;
            reply = self.call_evaluator("%answer", &[number.clone(), answer], span)?;
        }
    }

    fn answer(&mut self, question: &Datum, talk: &Conversation) -> Result<Datum> {
        let &Conversation { mark, scope, injected, span, .. } = talk;
        let truth = |truth| Datum::atom(Atom::Boolean(truth), span);
        let name = |part: &Datum| {
            let message =
                || format!("expected an identifier, but got `{}`", clipped(&part.to_string()));
            part.as_symbol().ok_or_else(|| Diagnostic::error(span, message()))
        };
        match (question.keyword(), question.children()) {
            ("same?", [_, a, b]) => Ok(truth(self.mean_the_same(name(a)?, name(b)?))),
            ("value", [_, owner, key @ ..]) => {
                let key = key.first().map(name).transpose()?;
                let value = self.compile_time_value(name(owner)?, key, span)?;
                Ok(value.map_or(truth(false), Object::datum))
            }
            ("rename", [_, form]) => self.all_marked(form, mark, scope),
            ("inject", [_, form]) => self.all_marked(form, injected, self.context.scope),
            ("close", [_, form]) => self.renamed(form, &|this, identifier| {
                let (name, wrap) = this.identifiers.split(identifier);
                match this.identifiers.outermost(wrap) {
                    Some(layer) if layer.mark == injected => {
                        this.identifiers.join(name, layer.inner)
                    }
                    _ => this.marked(identifier, mark, scope),
                }
            }),
            ("strip", [_, form]) => self.plain(form),
            ("eval", [_, form]) => self.evaluate(form, talk),
            ("violation", [_, who, message, forms]) => Err(self.violation(who, message, forms)?),
            _ => Err(Diagnostic::error(span, "a transformer left through a continuation")),
        }
    }

    fn compile_time_value(
        &mut self,
        name: Symbol,
        key: Option<Symbol>,
        at: Span,
    ) -> Result<Option<Object>> {
        let value = match (self.lookup(name)?, key.map(|key| self.lookup(key)).transpose()?) {
            (Some(owner), Some(Some(key))) => self.phase.properties.get(&(owner, key)).copied(),
            (Some(Binding::Macro(index)), None) => match &*self.macros[index] {
                &Macro::Procedure(transformer) => Some(transformer),
                Macro::Broken(error) => return Err(error.clone()),
                Macro::Rules(_) => None,
            },
            _ => None,
        };
        value
            .map(|value| self.instantiate(value.index, at).map(|_| Object::Global(value.global)))
            .transpose()
    }

    /// The error of `syntax-violation`, at the smallest of its forms.
    fn violation(
        &mut self,
        who: &Datum,
        message: &Datum,
        forms: &Datum,
    ) -> Result<Box<Diagnostic>> {
        let text = |datum: &Datum| match datum.as_atom() {
            Some(Atom::String(text)) => text.to_string(),
            _ => datum.to_string(),
        };
        let mut words = text(&self.plain(message)?);
        if who.as_atom() != Some(&Atom::Boolean(false)) {
            words = format!("{}: {words}", text(&self.plain(who)?));
        }
        let Some(form) = forms.children().last() else {
            return Ok(Diagnostic::error(forms.span, words));
        };
        let shown = clipped(&self.plain(form)?.to_string()).to_string();
        Ok(Diagnostic::error(form.span, words).note(format!("the form is `{shown}`")))
    }
}

/// Puts a transformer's failure at the use of its macro, unless it is at a part of that already.
fn at_use(mut error: Box<Diagnostic>, name: Symbol, span: Span) -> Box<Diagnostic> {
    let text = format!("while this use of `{name}` was expanded");
    let is_inside =
        |own: Span| own.file == span.file && span.start <= own.start && own.end <= span.end;
    match error.labels.first_mut() {
        Some((own, label)) if is_inside(*own) && label.is_empty() => {
            *label = format!("in this use of `{name}`")
        }
        Some((own, _)) if is_inside(*own) => {}
        _ => error.labels.insert(0, (span, text)),
    }
    error
}
