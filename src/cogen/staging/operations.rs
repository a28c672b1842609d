//! Operators in the two-level program.

use super::Staging;
use crate::cogen::binding_times::{Action, Site};
use crate::cogen::source::{Class, Kind as Term, Made, OperatorId, TermId, Use};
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
                    children.map(|(index, &id)| self.operand(id, usage(index))).collect();
                match name.as_str() {
                    "%delay" => return self.enclosing(Form::Delay, &children, span),
                    "%guard" => return self.enclosing(Form::Guard, &children, span),
                    _ => {}
                }
                return self.staged.add(Kind::Residual(Some(name), weight), children, true, span);
            }
            Action::Spread => {
                let children = vec![self.term(operands[0], true), self.term(operands[1], false)];
                let kind = Kind::Residual(None, self.unknown_weight());
                return self.staged.add(kind, children, true, span);
            }
            Action::Build(fields) => {
                let mut nodes = self.fields(operands, fields);
                for (index, node) in nodes.iter_mut().enumerate() {
                    if bta.remedies.cuts.contains(&(id, index)) && !fields[index].is_code() {
                        *node = self.wrap(Kind::Cut(id.index()), *node, false);
                    }
                }
                nodes
            }
            Action::CallBack(callees) => (operands.iter().zip(callees))
                .map(|(&operand, &callee)| match self.source[operand].kind {
                    Term::Closure(callable) => self.callback(operand, callable, callee),
                    _ => self.term(operand, false),
                })
                .collect(),
            _ if class == Class::Test && name.as_str() == "procedure?" => {
                return self.is_procedure(operands[0], span);
            }
            _ => operands.iter().map(|&operand| self.term(operand, false)).collect(),
        };
        let reopens = bta.reopened.contains(&Site { variant: self.variant, term: id });
        let node = match (class, &note.action) {
            (Class::Path(letters), &Action::Split(done)) => {
                let (later, now) = letters.split_at(letters.len() - done);
                let part = self.follow(now, children[0], reopens, span);
                let children = vec![self.lift(part, &note.value)];
                let kind = Kind::Residual(Some(path(later)), Weight::Pure);
                return self.staged.add(kind, children, true, span);
            }
            (Class::Path(letters), _) if reopens => self.follow(letters, children[0], true, span),
            (Class::Construct(record), _) if record.is_record => {
                let children = [vec![self.record_tag(record, span)], children].concat();
                self.support("make-structure", Size::Whole, children, span)
            }
            (Class::Is(record), _) if record.is_record => {
                let children = vec![children[0], self.record_tag(record, span)];
                self.support("structure?", Size::Unknown, children, span)
            }
            (Class::Select(record, index), _) if record.is_record => {
                let tag = self.record_tag(record, span);
                let field = self.field(children[0], tag, index, span);
                if let Kind::Run(run) = &mut self.staged.nodes[field.index()].kind {
                    run.may_fail = true;
                    run.size = Size::Part(Symbol::new(&format!("{index};")));
                }
                if reopens { self.wrap(Kind::Reopen, field, false) } else { field }
            }
            _ => self.run(name, class, children, span),
        };
        if note.value.is_dynamic() { self.lift(node, &note.value) } else { node }
    }

    /// A static `c...r`. Where fields may be cut, it takes one step at a time.
    fn follow(
        &mut self,
        letters: &'static str,
        start: NodeId,
        reopens: bool,
        span: Span,
    ) -> NodeId {
        if !reopens {
            return self.run(path(letters), Class::Path(letters), vec![start], span);
        }
        (0..letters.len()).rfold(start, |whole, index| {
            let part = self.follow(&letters[index..=index], whole, false, span);
            self.wrap(Kind::Reopen, part, false)
        })
    }

    fn run(&mut self, name: Symbol, class: Class, children: Vec<NodeId>, span: Span) -> NodeId {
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

fn path(letters: &str) -> Symbol {
    Symbol::new(&format!("c{letters}r"))
}
