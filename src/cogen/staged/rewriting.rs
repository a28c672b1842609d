//! Changes to a finished two-level program: memo points, and bringing the static store back from
//! dynamic control. Each leaves the node's id standing for the whole.

use super::{Holding, Kind, Node, NodeId, Run, Size, Staged};
use crate::cogen::binding_times::VariantId;
use crate::ir::VariableId;
use crate::support::deeper;
use crate::syntax::{Datum, Span, Symbol};

impl Staged {
    /// Makes a join of each dynamic conditional and memo point that may change the static store.
    pub fn thread_store(&mut self) {
        let is_delayed = |_, node: &Node| matches!(node.kind, Kind::Lambda(..));
        self.writing = self.above(|node| node.kind == Kind::Assign, is_delayed);
        // A conditional is made after those in its branches, which then share its table.
        for id in (0..self.nodes.len()).rev().map(NodeId::from) {
            let controlled = match self[id].kind {
                Kind::Branch => &self[id].children[1..],
                Kind::Memo => &self[id].children[..],
                _ => continue,
            };
            if controlled.iter().any(|it| self.writing.contains(it)) && self.table_of(id).is_none()
            {
                let (table, inner) = (self.variable("shapes"), self.moved(id));
                let packed = self.pack_tails(inner, table);
                self.release_join(id, table, packed);
            }
        }
    }

    /// Makes a memo point of a node. A static value comes back from it by its shape.
    pub fn memoize(&mut self, id: NodeId) {
        let (span, outer, body) = (self[id].span, self.table_of(id), self.moved(id));
        if outer.is_none() && self[id].is_code && !self.writing.contains(&id) {
            return self.replace(id, Kind::Memo, vec![body]);
        }
        let table = self.variable("shapes");
        let packed = match outer {
            Some(outer) => {
                for node in self.within(body).collect::<Vec<_>>() {
                    if self[node].kind == Kind::Local(outer, Holding::Bookkeeping) {
                        self.nodes[node.index()].kind = Kind::Local(table, Holding::Bookkeeping);
                    }
                }
                body
            }
            None if self[id].is_code => self.pack_tails(body, table),
            None => self.pack(table, body),
        };
        let memo = self.add(Kind::Memo, vec![packed], true, span);
        match outer {
            Some(outer) => {
                let join = self.add(Kind::Join(table), vec![memo], false, span);
                let pack = self.pack(outer, join);
                self.nodes[id.index()] = self[pack].clone();
            }
            None if self[id].is_code => self.release_join(id, table, memo),
            None => self.replace(id, Kind::Join(table), vec![memo]),
        }
    }

    /// Drops each join that only packs one value and unpacks it.
    pub fn drop_idle_joins(&mut self) {
        for index in 0..self.nodes.len() {
            if let Kind::Join(_) = self.nodes[index].kind
                && let child = &self[self.nodes[index].children[0]]
                && child.kind == Kind::Pack
            {
                self.nodes[index] = self[child.children[1]].clone();
            }
        }
    }

    /// Makes a call a memo point from its second unfolding with the same static values on.
    pub fn share(&mut self, id: NodeId) {
        let span = self[id].span;
        let label = Datum::symbol(Symbol::new(&format!("call/{}", id.index())), span);
        let mut key = vec![self.add(Kind::Constant(label), vec![], false, span)];
        for (variable, held) in self.free_variables(id) {
            let local = self.local(variable, held, span);
            key.extend(match held {
                Holding::Data | Holding::Mixed if self.keeps_shapes => {
                    Some(self.call("shape-number", vec![local], span))
                }
                Holding::Data => Some(local),
                Holding::Mixed => Some(self.call("static-part", vec![local], span)),
                Holding::Code | Holding::Bookkeeping => None,
            });
        }
        let test = self.call("unfolded-before!", key, span);
        self.memoize_if(id, test);
    }

    /// Makes a call a memo point whenever there has been a fork since `mark` was bound.
    pub fn memoize_after_forks(&mut self, id: NodeId, mark: VariableId) {
        let (Kind::Unfold(callee), span) = (self[id].kind.clone(), self[id].span) else { return };
        let mut call = id;
        // The operands may fork too, so they come first.
        for (index, (name, held)) in
            self.definitions[&callee].parameters.clone().into_iter().enumerate()
        {
            let operand = self[call].children[index];
            if !matches!(self[operand].kind, Kind::Local(..) | Kind::Constant(_)) {
                let variable = self.variable(self.names[name.index()].as_str());
                self.nodes[call.index()].children[index] = self.local(variable, held, span);
                let inner = self.moved(call);
                self.replace(call, Kind::Let(Some(variable)), vec![operand, inner]);
                call = inner;
            }
        }
        let mark = self.local(mark, Holding::Bookkeeping, span);
        let test = self.call("forked-since?", vec![mark], span);
        self.memoize_if(call, test);
    }

    /// Binds a new variable to the number of forks, at the start of a procedure.
    pub fn mark_forks(&mut self, variant: VariantId) -> VariableId {
        let (mark, body) = (self.variable("forks"), self.definitions[&variant].body);
        let Node { is_code, span, .. } = self[body];
        let count = self.call("fork-count", vec![], span);
        let body = self.add(Kind::Let(Some(mark)), vec![count, body], is_code, span);
        self.definitions.entry(variant).and_modify(|definition| definition.body = body);
        mark
    }

    fn memoize_if(&mut self, id: NodeId, test: NodeId) {
        let (shared, unfolded) = (self.copy(id), self.moved(id));
        self.memoize(shared);
        self.replace(id, Kind::If, vec![test, shared, unfolded]);
    }

    /// The table that a node packs its value into, if it does.
    fn table_of(&self, id: NodeId) -> Option<VariableId> {
        let free = self.keeps_shapes.then(|| self.free_variables(id))?;
        let is_packing = self[id].is_code && !matches!(self[id].kind, Kind::Unfold(_));
        free.into_iter()
            .find(|&(_, held)| is_packing && held == Holding::Bookkeeping)
            .map(|it| it.0)
    }

    /// Packs the value of each tail position of this code, as a shape that is a single hole.
    fn pack_tails(&mut self, id: NodeId, table: VariableId) -> NodeId {
        let first = match self[id].kind {
            Kind::Memo => 0,
            Kind::Let(_) | Kind::If | Kind::Branch => 1,
            _ => return self.pack_code(table, id),
        };
        for index in first..self[id].children.len() {
            let child = self[id].children[index];
            self.nodes[id.index()].children[index] = match self[child].kind {
                // A memo point needs a table of its own.
                Kind::Memo => self.pack_code(table, child),
                _ => deeper(|| self.pack_tails(child, table)),
            };
        }
        id
    }

    fn pack_code(&mut self, table: VariableId, code: NodeId) -> NodeId {
        let held = self.add(Kind::Hold, vec![code], false, self[code].span);
        self.pack(table, held)
    }

    pub fn pack(&mut self, table: VariableId, value: NodeId) -> NodeId {
        let span = self[value].span;
        let table = self.local(table, Holding::Bookkeeping, span);
        self.add(Kind::Pack, vec![table, value], true, span)
    }

    fn release_join(&mut self, id: NodeId, table: VariableId, packed: NodeId) {
        let join = self.add(Kind::Join(table), vec![packed], false, self[id].span);
        self.replace(id, Kind::Lift("release"), vec![join]);
    }

    fn replace(&mut self, id: NodeId, kind: Kind, children: Vec<NodeId>) {
        (self.nodes[id.index()].kind, self.nodes[id.index()].children) = (kind, children);
    }

    /// The same node under a new id.
    fn moved(&mut self, id: NodeId) -> NodeId {
        self.nodes.push(self[id].clone());
        let new = NodeId::from(self.nodes.len() - 1);
        self.writing.extend(self.writing.contains(&id).then_some(new));
        new
    }

    fn copy(&mut self, id: NodeId) -> NodeId {
        let new = self.moved(id);
        for index in 0..self[id].children.len() {
            self.nodes[new.index()].children[index] =
                deeper(|| self.copy(self[id].children[index]));
        }
        new
    }

    pub fn variable(&mut self, name: &str) -> VariableId {
        self.names.push(Symbol::new(name));
        VariableId::from(self.names.len() - 1)
    }

    fn local(&mut self, variable: VariableId, held: Holding, span: Span) -> NodeId {
        self.add(Kind::Local(variable, held), vec![], held == Holding::Code, span)
    }

    fn call(&mut self, name: &str, operands: Vec<NodeId>, span: Span) -> NodeId {
        let run = Run { name: Symbol::new(name), may_fail: false, size: Size::Unknown };
        self.add(Kind::Run(run), operands, false, span)
    }
}
