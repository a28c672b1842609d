//! The form of each node, once no variable is pending.

use std::collections::BTreeMap;

use super::forms::{self, call, quoted, quoted_name, word};
use super::lets::opened;
use super::{Facts, Piece, Writer};
use crate::cogen::staged::{Form, Holding, Kind, Name, NodeId, Weight};
use crate::ir::VariableId;
use crate::syntax::{Datum, Span};

impl Writer<'_> {
    pub(super) fn expression(&mut self, node: NodeId) -> Piece {
        let staged = self.staged;
        let (span, children) = (staged[node].span, &staged[node].children[..]);
        let leaf = |form, weight| Piece { form, facts: Facts::of_weight(weight) };
        let symbol = |name| Datum::symbol(name, span);
        match &staged[node].kind {
            Kind::Constant(datum) => leaf(quoted(datum.clone()), Weight::Trivial),
            Kind::Unspecified => leaf(self.unspecified(), Weight::Trivial),
            Kind::Local(variable, _) => {
                let weight =
                    if self.floating.contains(variable) { Weight::Pure } else { Weight::Trivial };
                leaf(symbol(self.names.of(*variable)), weight)
            }
            Kind::Global(Name::Source(global)) => {
                leaf(symbol(self.globals[global]), Weight::Trivial)
            }
            &Kind::Global(Name::Library(name)) => leaf(symbol(name), Weight::Trivial),
            &Kind::Name(name) => leaf(quoted_name(name, span), Weight::Trivial),
            &Kind::Read(name) => leaf(quoted_name(name, span), Weight::Effect),
            Kind::If | Kind::Let(_) => self.write(node, &[]),
            Kind::Either => {
                let [first, second] = [0, 1].map(|index| self.write(children[index], &[]));
                let form = call(
                    "or",
                    [first.form].into_iter().chain(forms::spliced(&second.form, "or")),
                    span,
                );
                Piece { form, facts: first.facts.with(second.facts) }
            }
            Kind::Unfold(callee) => {
                let name = self.procedures[callee];
                self.with_operands(node, self.summaries[callee].facts, |all| {
                    call(name.as_str(), all, span)
                })
            }
            Kind::Run(run) => {
                let facts = Facts { may_fail: run.may_fail, ..Facts::default() };
                self.with_operands(node, facts, |all| call(run.name.as_str(), all, span))
            }
            Kind::Lift(builder) => {
                self.with_operands(node, Facts::default(), |all| call(builder, all, span))
            }
            &Kind::Residual(None, weight) if children.iter().any(|&c| !staged[c].is_code) => {
                let facts = Facts { may_fail: true, ..Facts::of_weight(weight) };
                let each = if staged.keeps_shapes {
                    "build-each-mixed"
                } else if self.bta.identity().is_visible() {
                    "build-each-shared"
                } else {
                    "release-each"
                };
                self.with_operands(node, facts, |mut all| {
                    call("build-app", [all.remove(0), call(each, all, span)], span)
                })
            }
            &Kind::Residual(operator, weight) => {
                self.with_operands(node, Facts::of_weight(weight), |mut all| {
                    let (builder, first) = match operator {
                        Some(name) => ("build-primop", quoted_name(name, span)),
                        None => ("build-app", all.remove(0)),
                    };
                    call(builder, [first, call("list", all, span)], span)
                })
            }
            Kind::Hold => {
                let Piece { mut form, facts } = self.write(children[0], &[]);
                if facts.weight > Weight::Trivial {
                    form = self.bind_code(self.stem_of(children[0]), form, facts.weight);
                }
                Piece { form: call("hold", [form], span), facts }
            }
            Kind::MarkConstant => {
                let is_noted = self.notes_constants();
                self.with_operands(node, Facts::default(), |mut all| {
                    if is_noted { call("constant!", all, span) } else { all.remove(0) }
                })
            }
            Kind::Escape => {
                let Piece { form, facts } = self.write(children[0], &[]);
                let facts = Facts { weight: Weight::Trivial, may_escape: true, ..facts };
                Piece { form: call("escape!", [form], span), facts }
            }
            Kind::Callback(parameters) => {
                let names = self.enter(parameters, span);
                let Piece { form, facts } = self.write(children[0], &[]);
                self.leave(parameters);
                let form = match form.as_list() {
                    Some([procedure, operands @ ..]) if *operands == names => procedure.clone(),
                    _ => call("lambda", [Datum::list(names, span), form], span),
                };
                Piece { form, facts }
            }
            Kind::Branch | Kind::Connective(_) => self.branch(node),
            Kind::Lambda(parameters, form) => self.lambda(node, parameters, *form),
            Kind::Memo => self.memo(node),
            &Kind::Join(table) => self.join(node, table),
            Kind::Pack | Kind::Split | Kind::Link | Kind::Reopen { .. } | Kind::Assign => {
                self.shape_operation(node)
            }
        }
    }

    /// Code that may never run. A static error in it is left for the residual to raise.
    pub(super) fn speculative(&self, piece: Piece) -> Piece {
        if !piece.facts.may_leave() && !piece.facts.writes {
            return piece;
        }
        let span = piece.form.span;
        let form = match self.keeps_order {
            true => call("speculate-in-order", [opened(piece.form)], span),
            false => call("speculate", [piece.form], span),
        };
        Piece { form, facts: piece.facts.caught() }
    }

    fn delayed(&mut self, node: NodeId) -> Piece {
        let piece = self.write(node, &[]);
        self.speculative(piece)
    }

    fn branch(&mut self, node: NodeId) -> Piece {
        let staged = self.staged;
        let (span, children) = (staged[node].span, &staged[node].children);
        let test = self.write(children[0], &[]);
        let mut facts = test.facts.with(Facts::of_weight(Weight::Pure));
        let mut parts = vec![test.form];
        for &child in &children[1..] {
            let piece = self.delayed(child);
            facts = facts.with(piece.facts);
            parts.push(piece.form);
        }
        // Any other code may turn out to be a constant.
        let is_computed = !test.facts.writes
            && matches!(
                staged[children[0]].kind,
                Kind::Residual(..) | Kind::Connective(_) | Kind::Read(_)
            );
        let form = match (&staged[node].kind, is_computed) {
            (Kind::Connective(name), true) => {
                call("build-primop", [quoted(word(name, span)), call("list", parts, span)], span)
            }
            (Kind::Connective(name), false) => call(&format!("residual-{name}"), parts, span),
            (_, true) => call("build-cond", parts, span),
            (_, false) => call("residual-if", parts, span),
        };
        Piece { form, facts }
    }

    fn lambda(&mut self, node: NodeId, parameters: &[VariableId], form: Form) -> Piece {
        let (span, children) = (self.staged[node].span, &self.staged[node].children);
        let names = self.enter(parameters, span);
        let bodies: Vec<_> = children.iter().map(|&child| self.delayed(child).form).collect();
        self.leave(parameters);
        let abstraction = |formals| call("build-abs", [formals, bodies[0].clone()], span);
        let code = match (form, names.split_last()) {
            (Form::Variadic, Some((rest, first))) => abstraction(
                first
                    .iter()
                    .rfold(rest.clone(), |rest, name| call("cons", [name.clone(), rest], span)),
            ),
            (Form::Lambda | Form::Variadic, _) => abstraction(call("list", names.clone(), span)),
            (Form::Delay, _) => call(
                "build-primop",
                [quoted(word("delay", span)), call("list", bodies, span)],
                span,
            ),
            (Form::Guard, _) => call("build-guard", names.iter().cloned().chain(bodies), span),
        };
        let weight = if form == Form::Guard { Weight::Effect } else { Weight::Pure };
        Piece { form: forms::with_fresh_names(&names, code, span), facts: Facts::of_weight(weight) }
    }

    /// Code is bound to a variable when it is put in a static value. If this call is the variable's
    /// only use, `open-call!` makes the code an operand again. That is not done where there are
    /// effects, since operands have no fixed order.
    fn open_call(&self, form: Datum) -> Datum {
        let span = form.span;
        if self.keeps_order { form } else { call("open-call!", [form], span) }
    }

    /// A form that lists those of these variables that hold this.
    pub(super) fn group(
        &self,
        head: &str,
        variables: &BTreeMap<VariableId, Holding>,
        holding: Holding,
        span: Span,
    ) -> Datum {
        let members = variables.iter().filter(|&(_, &held)| held == holding);
        call(head, members.map(|(&name, _)| Datum::symbol(self.names.of(name), span)), span)
    }

    fn memo(&mut self, node: NodeId) -> Piece {
        let span = self.staged[node].span;
        let free = self.free_variables(node);
        let label = self.label();
        let floating = std::mem::take(&mut self.floating);
        let body = self.delayed(self.staged[node].children[0]);
        self.floating = floating;
        let group = |head, holding| self.group(head, &free, holding, span);
        let is_keyed = self.keys_by_identity && free.values().any(|&held| held != Holding::Code);
        let mode = is_keyed.then(|| word("by-identity", span));
        let parts = [
            call(self.stem.as_str(), [Datum::symbol(label, span)].into_iter().chain(mode), span),
            group("static", Holding::Data),
            group("dynamic", Holding::Code),
            group("mixed", Holding::Mixed),
            body.form,
        ];
        let head = if self.staged.keeps_shapes { "shaped-call" } else { "residual-call" };
        let (form, facts) = (call(head, parts, span), body.facts.caught());
        let is_mixed = free.values().any(|&held| held == Holding::Mixed);
        Piece { form: if is_mixed { self.open_call(form) } else { form }, facts }
    }
}
