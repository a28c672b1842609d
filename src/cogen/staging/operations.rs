//! Operators in the two-level program.

use super::Staging;
use super::fields::path;
use super::lifts::{Purpose, Want};
use crate::cogen::binding_times::{Action, Shape, Value};
use crate::cogen::source::{Access, Class, Kind as Term, Made, Operator, OperatorId, TermId, Use};
use crate::cogen::staged::{Form, Kind, NodeId, Run, Size, Weight};
use crate::ir::Structure;
use crate::syntax::{Atom, Span, Symbol};

impl Staging<'_> {
    pub(super) fn operation(&mut self, id: TermId, operator: OperatorId) -> NodeId {
        let (term, note) = (&self.source[id], self.note(id));
        let bta = self.bta;
        let (span, operands) = (term.span, &term.operands[..]);
        let (name, class) = (self.source[operator].name, self.source[operator].class);
        let usage = |position| bta.usage(bta.source[operator], position);
        let read =
            operands.iter().enumerate().filter(|&(position, _)| usage(position) == Use::Read);
        self.transient.extend(read.map(|(_, &operand)| operand));
        let children = match &note.action {
            Action::Residual if let Some(node) = self.mixed_test(id, self.source[operator]) => {
                return node;
            }
            Action::Residual => {
                let weight = match class {
                    Class::Effect(_) => Weight::Effect,
                    Class::Pure(_) | Class::Dynamic if self.source[operator].may_call_back() => {
                        self.unknown_weight()
                    }
                    _ => Weight::Pure,
                };
                let children = operands.iter().enumerate();
                let children: Vec<_> =
                    children.map(|(index, &id)| self.operand(id, usage(index), class)).collect();
                match name.as_str() {
                    "%delay" => return self.enclosing(Form::Delay, &children, span),
                    "%guard" => return self.enclosing(Form::Guard, &children, span),
                    _ => {}
                }
                return self.staged.add(Kind::Residual(Some(name), weight), children, true, span);
            }
            Action::Spread => {
                let mut children =
                    vec![self.term(operands[0], Want::Code), self.term(operands[1], Want::Static)];
                if self.staged.keeps_shapes {
                    children.push(self.constructors(true, span));
                }
                let kind = Kind::Residual(None, self.unknown_weight());
                return self.staged.add(kind, children, true, span);
            }
            Action::Write(shape, index, time) => return self.assignment(id, *shape, *index, time),
            Action::Build(fields) if class == Class::List => return self.list(id, fields),
            Action::Build(fields) => self.fields(id, fields),
            Action::CallBack(callees) => (operands.iter().zip(callees))
                .map(|(&operand, &callee)| match self.source[operand].kind {
                    Term::Closure(callable) => self.callback(operand, callable, callee),
                    _ => self.term(operand, Want::Static),
                })
                .collect(),
            Action::Element(_) => vec![self.term(operands[0], Want::Static)],
            _ => operands.iter().map(|&operand| self.term(operand, Want::Static)).collect(),
        };
        let class = match self.source[operator].access {
            Some(Access::Make) => Class::Construct(Operator::cell()),
            Some(Access::Read) => Class::Select(Operator::cell(), 0),
            _ if let Action::Element(letters) = note.action => Class::Path(letters),
            _ => class,
        };
        let node = match (class, &note.action) {
            (Class::Path(letters), &Action::Split(done)) => {
                let (later, now) = letters.split_at(letters.len() - done);
                let part = self.follow(now, children[0], &self.note(operands[0]).value, span);
                // What is reached may be mixed, though what is selected from it is code.
                let reached = Value { data: bta.remedies.mixes, ..note.value.clone() };
                let children = vec![self.lift(part, &reached, Purpose::Kept)];
                let kind = Kind::Residual(Some(path(later)), Weight::Pure);
                return self.staged.add(kind, children, true, span);
            }
            (Class::Path(letters), _) if self.staged.keeps_shapes => {
                self.follow(letters, children[0], &self.note(operands[0]).value, span)
            }
            (Class::Construct(record), _) if record.is_record => {
                let children = [vec![self.record_tag(record, span)], children].concat();
                self.support("make-structure", Size::Whole, children, span)
            }
            (Class::Select(record, index), _) if record.is_record => {
                let field = self.record_field(children[0], record, index, span);
                let objects = &self.note(operands[0]).value.objects;
                self.opened(field, bta.reading(objects, Shape::Structure(record), index).0)
            }
            _ => self.static_operation(id, self.source[operator], children),
        };
        let is_code = note.value.is_dynamic() && !note.value.is_mixed();
        if is_code { self.lift(node, &note.value, Purpose::Kept) } else { node }
    }

    fn static_operation(
        &mut self,
        id: TermId,
        operator: Operator,
        mut children: Vec<NodeId>,
    ) -> NodeId {
        let term = &self.source[id];
        match operator.class {
            Class::Is(record) if record.is_record => {
                children.push(self.record_tag(record, term.span));
                self.support("structure?", Size::Unknown, children, term.span)
            }
            Class::Test if operator.name.as_str() == "procedure?" => {
                self.is_procedure(term.operands[0], children[0], term.span)
            }
            class => self.run(operator.name, class, children, term.span),
        }
    }

    /// A test of a mixed value's type, or its comparison with an atom. Only code leaves it to the
    /// residual, so no static object need be lifted.
    fn mixed_test(&mut self, id: TermId, operator: Operator) -> Option<NodeId> {
        let (operands, span) = (&self.source[id].operands, self.source[id].span);
        let mut others = operands.iter().filter(|&&it| !self.source.is_atom(it));
        let (&subject, None) = (others.next()?, others.next()) else { return None };
        let value = &self.note(subject).value;
        let is_test = matches!(
            operator.class,
            Class::Test | Class::Comparison | Class::Is(Structure { is_record: true, .. })
        );
        if !is_test || !value.is_mixed() || self.bta.confuses(operator, value) {
            return None;
        }
        let (variable, bound) = (self.staged.variable("value"), self.as_it_is(subject));
        let [codes, statics] = [Want::Code, Want::Static].map(|want| {
            let each = operands.iter().map(|&it| match want {
                _ if it != subject => self.term(it, want),
                Want::Code => {
                    let local = self.local(variable, value, span);
                    self.wrap(Kind::Lift("release"), local, true)
                }
                _ => self.local(variable, value, span),
            });
            each.collect::<Vec<_>>()
        });
        let residual =
            self.staged.add(Kind::Residual(Some(operator.name), Weight::Pure), codes, true, span);
        let outcome = self.static_operation(id, operator, statics);
        let local = self.local(variable, value, span);
        let children = vec![
            self.support("held?", Size::Unknown, vec![local], span),
            residual,
            self.wrap(Kind::Lift("build-cst"), outcome, true),
        ];
        let choice = self.staged.add(Kind::If, children, true, span);
        Some(self.bind(Some(variable), bound, choice))
    }

    pub(super) fn record_field(
        &mut self,
        object: NodeId,
        record: Structure,
        index: usize,
        span: Span,
    ) -> NodeId {
        let tag = self.record_tag(record, span);
        let field = self.field(object, tag, index, span);
        if let Kind::Run(run) = &mut self.staged.nodes[field.index()].kind {
            run.may_fail = true;
            run.size = Size::Part(Symbol::new(&format!("{index};")));
        }
        field
    }

    pub(super) fn run(
        &mut self,
        name: Symbol,
        class: Class,
        children: Vec<NodeId>,
        span: Span,
    ) -> NodeId {
        let size = match (class, name.as_str()) {
            (Class::Path(letters), _) => {
                Size::Part(Symbol::new(&letters.chars().rev().collect::<String>()))
            }
            (Class::Select(_, index), _) => Size::Part(Symbol::new(&format!("{index};"))),
            (_, "list-ref" | "vector-ref" | "last") => Size::Part(Symbol::new("?")),
            (Class::Cons | Class::List | Class::Construct(_), _) => Size::Whole,
            (_, "append" | "string-append" | "cons*" | "acons") => Size::Whole,
            (Class::Pure(Made::Nothing), "+" | "-" | "*" | "/" | "1+" | "1-" | "add1" | "sub1") => {
                Size::Step
            }
            _ => Size::Unknown,
        };
        let may_fail = matches!(class, Class::Path(_) | Class::Select(..) | Class::Pure(_));
        self.staged.add(Kind::Run(Run { name, may_fail, size }), children, false, span)
    }

    fn record_tag(&mut self, record: Structure, span: Span) -> NodeId {
        self.atom(Atom::Symbol(tag_of(record)), span)
    }
}

/// What marks a record in the extension. The brackets tell it from the mark of a closure.
pub fn tag_of(record: Structure) -> Symbol {
    Symbol::new(&format!("<{}>", record.tag.as_str().replace(' ', "-")))
}
