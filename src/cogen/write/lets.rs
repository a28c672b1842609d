//! Let insertion, so that no residual computation is duplicated, dropped or reordered.
//!
//! A variable that may hold a computation is *pending*. Pending variables form a queue, in the
//! order in which the source evaluates them. The queue is carried into each branch of a static
//! conditional. Where the code that follows starts by using the end of the queue, once each and in
//! order, those variables are substituted. The others are bound. All this is decided here and not
//! when the extension runs, so its grammar has a `let` only where a residual can.

use std::collections::BTreeMap;

use super::forms::{self, call, quoted_name};
use super::{Facts, Piece, Writer};
use crate::cogen::STEP;
use crate::cogen::staged::{Holding, Kind, NodeId, Weight};
use crate::effort;
use crate::ir::VariableId;
use crate::support::deeper;
use crate::syntax::{Datum, Span, Symbol};

impl Writer<'_> {
    pub(super) fn write(&mut self, node: NodeId, pending: &[VariableId]) -> Piece {
        let (staged, span) = (self.staged, self.staged[node].span);
        effort::spend(STEP + 3 * pending.len());
        deeper(|| match (&staged[node].kind, &staged[node].children[..]) {
            (Kind::If, &[test, yes, no]) if pending.is_empty() || self.is_inert(test, pending) => {
                let [test, yes, no] = [(test, &[][..]), (yes, pending), (no, pending)]
                    .map(|(part, pending)| self.write(part, pending));
                let facts = test.facts.with(yes.facts).with(no.facts);
                let piece =
                    Piece { form: forms::conditional(test.form, yes.form, no.form, span), facts };
                self.closed(node, piece, test.facts.weight > Weight::Trivial)
            }
            (&Kind::Let(variable), &[value, body]) => {
                self.binding(node, variable, [value, body], pending)
            }
            _ => {
                let (bound, used) = pending.split_at(self.first_substituted(node, None, pending));
                let piece = self.with_floating(used, |this| this.expression(node));
                self.bind_all(node, bound, piece)
            }
        })
    }

    fn with_floating(
        &mut self,
        used: &[VariableId],
        work: impl FnOnce(&mut Self) -> Piece,
    ) -> Piece {
        self.floating.extend(used);
        let piece = work(self);
        used.iter().for_each(|variable| _ = self.floating.remove(variable));
        piece
    }

    fn binding(
        &mut self,
        node: NodeId,
        variable: Option<VariableId>,
        [value, body]: [NodeId; 2],
        pending: &[VariableId],
    ) -> Piece {
        let (span, is_code) = (self.staged[node].span, self.staged[value].is_code);
        let (unused, used) = pending.split_at(self.first_substituted(value, Some(body), pending));
        let first = self.with_floating(used, |this| this.write(value, &[]));
        let weight = first.facts.weight;
        // A computation can join the queue. Anything else that is done now must follow all of it.
        let joins = is_code && weight == Weight::Pure && variable.is_some();
        let needed = unused.iter().rposition(|&variable| self.uses(value, variable) > 0);
        let count = if joins || weight == Weight::Trivial {
            needed.map_or(0, |i| i + 1)
        } else {
            unused.len()
        };
        let (bound, waiting) = unused.split_at(count);
        let queue: Vec<_> = waiting.iter().copied().chain(variable.filter(|_| joins)).collect();

        self.enter(variable.as_slice(), span);
        let rest = self.write(body, &queue);
        self.leave(variable.as_slice());
        let (facts, name) = (first.facts.with(rest.facts), variable.map(|v| self.names.of(v)));
        let is_hoisted = self.keeps_order || !self.staged[node].is_code;
        let (form, emits) = match (name, is_code, weight) {
            (Some(name), true, Weight::Effect) => {
                let value = self.bind_code(name, first.form, weight);
                (forms::binding(name, value, opened(rest.form), span), true)
            }
            (Some(name), ..) => (forms::binding(name, first.form, rest.form, span), !is_code),
            (None, false, _) | (None, _, Weight::Trivial) => {
                let is_idle = first.form.as_list().is_none()
                    || forms::operands(&first.form, "quote").is_some();
                (
                    if is_idle { rest.form } else { forms::sequence(first.form, &rest.form, span) },
                    !is_code,
                )
            }
            (None, true, _) => {
                (statement(first.form, weight, rest.form, is_hoisted, span), is_hoisted)
            }
        };
        let piece = self.closed(node, Piece { form, facts }, emits && weight > Weight::Trivial);
        self.bind_all(node, bound, piece)
    }

    /// Binds variables in the residual, around the piece that was written for `node`.
    fn bind_all(&mut self, node: NodeId, variables: &[VariableId], mut piece: Piece) -> Piece {
        let span = self.staged[node].span;
        let is_hoisted = self.keeps_order || !self.staged[node].is_code;
        for &variable in variables.iter().rev() {
            let name = self.names.of(variable);
            piece.facts.weight = piece.facts.weight.max(Weight::Pure);
            piece.form = match (self.uses(node, variable), is_hoisted) {
                (0, _) => {
                    statement(Datum::symbol(name, span), Weight::Pure, piece.form, is_hoisted, span)
                }
                (_, true) => {
                    let value = self.bind_code(name, Datum::symbol(name, span), Weight::Pure);
                    forms::binding(name, value, opened(piece.form), span)
                }
                (_, false) => forms::residual_binding(name, piece.form, span),
            };
        }
        self.closed(node, piece, is_hoisted && !variables.is_empty())
    }

    /// Wraps a piece of code in the bindings that were emitted while it was built, if there are any.
    pub(super) fn closed(&self, node: NodeId, piece: Piece, emits: bool) -> Piece {
        if !emits || !self.staged[node].is_code || piece.facts.writes {
            return piece;
        }
        // What is specialized once for each shape must end at the same place each time.
        if piece.facts.may_leave() && self.staged.keeps_shapes {
            return self.speculative(piece);
        }
        let form = call("with-bindings", [opened(piece.form)], self.staged[node].span);
        Piece { form, ..piece }
    }

    /// Writes operands so that the residual evaluates them from left to right, and hands their
    /// forms to `combine`. A procedure that is unfolded takes pure computations only.
    pub(super) fn with_operands(
        &mut self,
        node: NodeId,
        own: Facts,
        combine: impl FnOnce(Vec<Datum>) -> Datum,
    ) -> Piece {
        let (staged, span) = (self.staged, self.staged[node].span);
        let children = &staged[node].children;
        let callee = if let Kind::Unfold(callee) = staged[node].kind { Some(callee) } else { None };
        let mut pieces: Vec<_> = children.iter().map(|&child| self.write(child, &[])).collect();
        let facts = pieces.iter().fold(own, |facts, piece| facts.with(piece.facts));
        // What the operands to the right of this one do.
        let (mut emitters, mut later, mut is_inert) = (Vec::new(), Weight::Trivial, true);
        for (index, piece) in pieces.iter_mut().enumerate().rev() {
            let (weight, is_code) = (piece.facts.weight, staged[children[index]].is_code);
            let must_bind = match weight {
                Weight::Trivial => false,
                Weight::Pure => !emitters.is_empty() || later == Weight::Effect,
                Weight::Effect => callee.is_some() || !is_inert,
            };
            if is_code && must_bind {
                piece.form =
                    self.bind_code(self.stem_of(children[index]), piece.form.clone(), weight);
            } else if let Some(summary) = callee.and_then(|callee| self.summaries.get_mut(&callee))
            {
                self.changed |=
                    is_code && weight > Weight::Trivial && summary.computed.insert(index);
            }
            let emits = weight > Weight::Trivial && (must_bind || !is_code) || piece.facts.writes;
            emitters.extend(emits.then_some(index));
            later = later.max(weight);
            is_inert &= weight == Weight::Trivial && !piece.facts.may_leave();
        }
        // Another Scheme may run the extension's own operands in any order.
        let has_write = pieces.iter().any(|piece| piece.facts.writes);
        let is_ordered = |&index: &usize| {
            let may_read = has_write && pieces[index].form.as_list().is_some();
            emitters.contains(&index)
                || may_read
                || self.keeps_order && pieces[index].facts.may_leave()
        };
        let ordered: Vec<_> = (0..pieces.len()).filter(is_ordered).collect();
        let mut lets = Vec::new();
        for &index in ordered
            .split_last()
            .filter(|_| !emitters.is_empty())
            .map_or(&[][..], |(_, first)| first)
        {
            let name = self.names.take(Symbol::new("operand"));
            lets.push((
                name,
                std::mem::replace(&mut pieces[index].form, Datum::symbol(name, span)),
            ));
        }
        let form = combine(pieces.into_iter().map(|piece| piece.form).collect());
        let form = lets.into_iter().rfold(form, |body, (name, value)| {
            self.names.release(name);
            forms::binding(name, value, body, span)
        });
        self.closed(node, Piece { form, facts }, !emitters.is_empty())
    }

    pub(super) fn bind_code(&self, stem: Symbol, code: Datum, weight: Weight) -> Datum {
        let is_read = weight == Weight::Effect && self.reads_globals;
        let (name, span) = (if is_read { "bind-effect!" } else { "bind-code!" }, code.span);
        call(name, [quoted_name(stem, span), code], span)
    }

    pub(super) fn stem_of(&self, node: NodeId) -> Symbol {
        match self.staged[node].kind {
            Kind::Local(variable, _) => self.names.of(variable),
            _ => Symbol::new("g"),
        }
    }

    /// Where the part of the queue starts that `node` takes in, and that `after` does not use.
    fn first_substituted(
        &self,
        node: NodeId,
        after: Option<NodeId>,
        pending: &[VariableId],
    ) -> usize {
        let is_linear = |&variable: &VariableId| {
            self.uses(node, variable) == 1
                && after.is_none_or(|after| self.uses(after, variable) == 0)
        };
        let earliest =
            pending.iter().rposition(|variable| !is_linear(variable)).map_or(0, |i| i + 1);
        let is_taken_in = |&first: &usize| {
            let mut queue = &pending[first..];
            self.take_in(node, &mut queue);
            queue.is_empty()
        };
        (earliest..pending.len()).find(is_taken_in).unwrap_or(pending.len())
    }

    /// Removes from the front of the queue what the residual evaluates first in this node, and
    /// says whether the node does nothing else.
    fn take_in(&self, node: NodeId, queue: &mut &[VariableId]) -> bool {
        let children = &self.staged[node].children[..];
        effort::spend(1 + queue.len() / 8);
        let mut in_turn =
            |children: &[NodeId]| children.iter().all(|&c| deeper(|| self.take_in(c, queue)));
        match self.staged[node].kind {
            Kind::Local(variable, _) => return take(queue, variable),
            Kind::Branch | Kind::Connective(_) | Kind::Hold => in_turn(&children[..1]),
            Kind::Residual(..)
            | Kind::Lift(_)
            | Kind::Unfold(_)
            | Kind::Run(_)
            | Kind::MarkConstant => {
                return in_turn(children) && self.is_idle(node);
            }
            Kind::Memo => {
                let free = self.free_variables(node).into_iter();
                free.filter(|&(_, held)| held == Holding::Code).all(|(name, _)| take(queue, name))
            }
            _ => return self.is_inert(node, queue),
        };
        false
    }

    /// Whether a node, apart from its children, adds no computation to the residual.
    fn is_idle(&self, node: NodeId) -> bool {
        match self.staged[node].kind {
            Kind::Unfold(callee) => self.summaries[&callee].facts.weight == Weight::Trivial,
            Kind::Residual(..) | Kind::Read(_) | Kind::Branch | Kind::Connective(_) => false,
            Kind::Lambda(..) | Kind::Memo | Kind::Join(_) | Kind::Pack => false,
            Kind::Split | Kind::Link | Kind::Reopen { .. } | Kind::Assign => false,
            _ => true,
        }
    }

    /// Whether a node adds no computation to the residual, if it returns, and uses none of these.
    fn is_inert(&self, node: NodeId, pending: &[VariableId]) -> bool {
        let mut stack = vec![(node, false)];
        while let Some((node, is_escaping)) = stack.pop() {
            effort::spend(1 + pending.len() / 8);
            let kind = &self.staged[node].kind;
            let is_pending = matches!(kind, Kind::Local(name, _) if pending.contains(name) || self.floating.contains(name));
            if is_pending || !is_escaping && !self.is_idle(node) {
                return false;
            }
            let is_escaping = is_escaping || *kind == Kind::Escape;
            stack.extend(self.staged[node].children.iter().map(|&child| (child, is_escaping)));
        }
        true
    }

    fn uses(&self, node: NodeId, variable: VariableId) -> usize {
        effort::spend(2);
        self.occurrences.count(node, variable)
    }

    pub(super) fn free_variables(&self, node: NodeId) -> BTreeMap<VariableId, Holding> {
        effort::spend(self.occurrences.size(node));
        self.staged.free_variables(node)
    }
}

fn statement(code: Datum, weight: Weight, rest: Datum, is_hoisted: bool, span: Span) -> Datum {
    let emitter = if weight == Weight::Effect { "emit-effect!" } else { "emit-code!" };
    match is_hoisted {
        true => forms::sequence(call(emitter, [code], span), &opened(rest), span),
        false => call("build-sequence", [code, rest], span),
    }
}

/// Takes a variable off the front of the queue. It fails if the variable's turn has not come.
fn take(queue: &mut &[VariableId], variable: VariableId) -> bool {
    if queue.first() == Some(&variable) {
        *queue = &queue[1..];
    }
    !queue.contains(&variable)
}

/// Code in tail position can leave its bindings to the code around it.
pub(super) fn opened(form: Datum) -> Datum {
    forms::operands(&form, "with-bindings").map_or_else(|| form.clone(), |inner| inner[0].clone())
}
