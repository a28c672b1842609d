//! The forms by which static values pass through the residual. `staging-shapes.scm` runs them.

use super::forms::{self, call, quoted_name};
use super::{Facts, Piece, Writer};
use crate::cogen::staged::{Holding, Kind, NodeId, Weight};
use crate::ir::VariableId;
use crate::syntax::{Atom, Datum, Span, Symbol};

/// Each of these leaves bindings behind, and gives up if no shape is known.
const UNPACKING: Facts = Facts { weight: Weight::Effect, may_fail: false, may_escape: true };

impl Writer<'_> {
    pub(super) fn join(&mut self, node: NodeId, table: VariableId) -> Piece {
        let (span, label) = (self.staged[node].span, self.label());
        let free = self.free_variables(node).into_iter();
        let keys = free.filter_map(|(variable, held)| {
            let name = Datum::symbol(self.names.of(variable), span);
            match held {
                Holding::Data => Some(name),
                Holding::Mixed => Some(call("static-part", [name], span)),
                Holding::Code => None,
            }
        });
        let keys = call("list", keys.collect::<Vec<_>>(), span);
        let request =
            call("request-shapes!", [quoted_name(label, span), keys, self.by_identity()], span);
        let name = self.enter(&[table], span).remove(0);
        let code = self.write(self.staged[node].children[0], &[]);
        self.leave(&[table]);
        let unpack = call("unpack!", [name, code.form], span);
        let form = forms::binding(self.names.of(table), request, unpack, span);
        Piece { form, facts: code.facts.with(UNPACKING) }
    }

    /// A pack, a split, a cut or a reopening.
    pub(super) fn shape_operation(&mut self, node: NodeId) -> Piece {
        let (staged, span) = (self.staged, self.staged[node].span);
        let remembers = !staged.has_residual_globals;
        let (name, own, extra) = match staged[node].kind {
            Kind::Pack => ("residual-pack", Facts::of_weight(Weight::Pure), Vec::new()),
            Kind::Split => ("split!", Facts::of_weight(Weight::Effect), vec![truth(remembers)]),
            Kind::Cut(site) => {
                let label = quoted_name(Symbol::new(&format!("cut/{site}")), span);
                ("cut!", Facts::of_weight(Weight::Effect), vec![label, self.by_identity()])
            }
            _ => ("reopen!", UNPACKING, Vec::new()),
        };
        self.with_operands(node, own, |operands| call(name, [operands, extra].concat(), span))
    }

    fn by_identity(&self) -> Datum {
        truth(self.keys_by_identity)
    }
}

fn truth(value: bool) -> Datum {
    Datum::atom(Atom::Boolean(value), Span::NONE)
}
