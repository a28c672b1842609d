//! The forms by which static values pass through the residual. `staging-shapes.scm` runs them.

use super::forms::{self, call, quoted_name};
use super::{Facts, Piece, Writer};
use crate::cogen::staged::{Holding, Kind, NodeId, Weight};
use crate::ir::VariableId;
use crate::syntax::{Atom, Datum, Span, Symbol};

impl Writer<'_> {
    pub(super) fn join(&mut self, node: NodeId, table: VariableId) -> Piece {
        let (span, child) = (self.staged[node].span, self.staged[node].children[0]);
        let name = self.enter(&[table], span).remove(0);
        let code = self.write(child, &[]);
        self.leave(&[table]);
        let form = match forms::operands(&code.form, "shaped-call") {
            Some([header, rest @ ..]) => {
                call("shaped-return", [&[header.clone(), name], rest].concat(), span)
            }
            _ => {
                let (free, label) = (self.free_variables(node), quoted_name(self.label(), span));
                let [data, mixed] = [Holding::Data, Holding::Mixed]
                    .map(|held| self.group("list", &free, held, span));
                let request = call("request-shapes!", [label, data, mixed], span);
                let unpack = call("unpack!", [name, code.form], span);
                forms::binding(self.names.of(table), request, unpack, span)
            }
        };
        // It leaves bindings behind, and gives up if no shape is known.
        Piece { form, facts: Facts { weight: Weight::Effect, may_escape: true, ..code.facts } }
    }

    /// A pack, a split, a link, a reopening or an assignment.
    pub(super) fn shape_operation(&mut self, node: NodeId) -> Piece {
        let (staged, span) = (self.staged, self.staged[node].span);
        let pure = Facts::of_weight(Weight::Pure);
        let (name, own, extra) = match staged[node].kind {
            Kind::Pack => ("pack!", pure, None),
            Kind::Split => {
                let remembers =
                    Datum::atom(Atom::Boolean(!staged.has_residual_globals), Span::NONE);
                ("split!", Facts::of_weight(Weight::Effect), Some(remembers))
            }
            // Two variants must not share a label, since what they link may differ in binding time.
            Kind::Link => {
                let label = Symbol::new(&format!("link/{}", node.index()));
                ("link!", pure, Some(quoted_name(label, span)))
            }
            Kind::Assign => ("assign!", Facts { writes: true, ..pure }, None),
            _ => ("reopen!", pure, None),
        };
        self.with_operands(node, own, |operands| {
            call(name, operands.into_iter().chain(extra), span)
        })
    }
}
