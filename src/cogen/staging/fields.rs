//! Building, reading and changing the fields of static objects, which may be links or slots.

use super::Staging;
use super::lifts::Want;
use crate::cogen::binding_times::{Field, Reading, Shape, Site, Value};
use crate::cogen::source::{Class, TermId};
use crate::cogen::staged::{Holding, Kind, NodeId, Size};
use crate::syntax::{Datum, Span, Symbol};

impl Staging<'_> {
    /// The operands of a pair, record or closure that is built.
    pub(super) fn fields(&mut self, id: TermId, fields: &[Value]) -> Vec<NodeId> {
        let nodes = self.held(&self.source[id].operands, fields);
        let data = self.data_in(&nodes);
        let each = nodes.into_iter().enumerate();
        each.map(|(index, node)| self.stored(id, [0, index], node, &data)).collect()
    }

    /// A call of `list`. If one of its pairs has a slot for the rest, it becomes calls of `cons`.
    pub(super) fn list(&mut self, id: TermId, fields: &[Value]) -> NodeId {
        let (nodes, span) = (self.held(&self.source[id].operands, fields), self.source[id].span);
        let data = self.data_in(&nodes);
        let each = nodes.into_iter().enumerate();
        let items: Vec<_> = each.map(|(at, node)| self.stored(id, [at, 0], node, &data)).collect();
        if (0..items.len()).all(|at| self.kind_of(id, [at, 1]) == Field::Plain) {
            return self.run(Symbol::new("list"), Class::List, items, span);
        }
        let empty = self.staged.add(Kind::Constant(Datum::list(vec![], span)), vec![], false, span);
        items.into_iter().enumerate().rfold(empty, |rest, (at, item)| {
            let rest = self.stored(id, [at, 1], rest, &data);
            self.run(Symbol::new("cons"), Class::Cons, vec![item, rest], span)
        })
    }

    /// Operands as static values, with code put in boxes.
    pub(super) fn held(&mut self, operands: &[TermId], fields: &[Value]) -> Vec<NodeId> {
        let field = |(&operand, time): (&TermId, &Value)| {
            let node = self.term(operand, Want::of(time));
            if time.is_code() { self.wrap(Kind::Hold, node, false) } else { node }
        };
        operands.iter().zip(fields).map(field).collect()
    }

    /// The variables of plain data that these nodes use. They tell the links of one site apart.
    fn data_in(&self, nodes: &[NodeId]) -> Vec<Kind> {
        let nodes = nodes.iter().filter(|_| self.staged.keeps_shapes);
        let free: std::collections::BTreeMap<_, _> =
            nodes.flat_map(|&node| self.staged.free_variables(node)).collect();
        let data = free.into_iter().filter(|&(_, held)| held == Holding::Data);
        data.map(|(variable, held)| Kind::Local(variable, held)).collect()
    }

    /// Of a field, given by its object's position among those that the term builds, and its index.
    fn kind_of(&self, term: TermId, [position, index]: [usize; 2]) -> Field {
        self.bta.object(Site { variant: self.variant, term }, position).kinds[index]
    }

    fn stored(&mut self, id: TermId, field: [usize; 2], node: NodeId, data: &[Kind]) -> NodeId {
        let span = self.source[id].span;
        match self.kind_of(id, field) {
            Field::Plain => node,
            Field::Slot(_) => self.support("make-slot", Size::Unknown, vec![node], span),
            Field::Link => {
                let data =
                    data.iter().map(|local| self.staged.add(local.clone(), vec![], false, span));
                let children = [node].into_iter().chain(data).collect();
                self.staged.add(Kind::Link, children, false, span)
            }
        }
    }

    /// The value of a field that has been selected.
    pub(super) fn opened(&mut self, field: NodeId, reading: Reading) -> NodeId {
        match reading {
            Reading { link: true, slot } => {
                self.wrap(Kind::Reopen { may_change: slot }, field, false)
            }
            Reading { slot: true, .. } => {
                self.support("reopen!", Size::Unknown, vec![field], self.staged[field].span)
            }
            _ => field,
        }
    }

    /// A static `c...r`. It stops after each step that may find a link or a slot.
    pub(super) fn follow(
        &mut self,
        letters: &'static str,
        mut node: NodeId,
        start: &Value,
        span: Span,
    ) -> NodeId {
        let (mut value, mut end) = (start.clone(), letters.len());
        for (at, letter) in letters.bytes().enumerate().rev() {
            let reading;
            (reading, value) =
                self.bta.reading(&value.objects, Shape::Pair, usize::from(letter == b'd'));
            if at == 0 || end - at == 4 || reading != Reading::default() {
                let steps = &letters[at..end];
                let field = self.run(path(steps), Class::Path(steps), vec![node], span);
                (node, end) = (self.opened(field, reading), at);
            }
        }
        node
    }

    /// A change of a field. Its first operand is the object and its last the value.
    pub(super) fn assignment(
        &mut self,
        id: TermId,
        shape: Shape,
        index: usize,
        time: &Value,
    ) -> NodeId {
        let (operands, span) = (&self.source[id].operands, self.source[id].span);
        let object = self.term(operands[0], Want::Static);
        let slot = match shape {
            Shape::Structure(record) => self.record_field(object, record, index, span),
            _ => self.run(
                path(["a", "d"][index]),
                Class::Path(["a", "d"][index]),
                vec![object],
                span,
            ),
        };
        let value = self.held(&operands[operands.len() - 1..], std::slice::from_ref(time));
        self.staged.add(Kind::Assign, vec![slot, value[0]], false, span)
    }
}

pub fn path(letters: &str) -> Symbol {
    Symbol::new(&format!("c{letters}r"))
}
