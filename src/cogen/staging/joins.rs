//! Conditionals that give a static value although their tests are dynamic.

use super::Staging;
use super::lifts::Want;
use crate::cogen::source::{Class, Kind as Term, TermId};
use crate::cogen::staged::{Kind, NodeId};
use crate::ir::VariableId;
use crate::support::deeper;

impl Staging<'_> {
    pub(super) fn join(&mut self, id: TermId) -> NodeId {
        let (term, value) = (&self.source[id], &self.note(id).value);
        // A choice between atoms or pieces has a shape for each, so a tag would only repeat the test.
        if value.objects.is_empty()
            && !value.is_dynamic()
            && term.operands[1..].iter().all(|&it| self.is_selection(it))
        {
            let test = self.test(term.operands[0]);
            let split = self.wrap(Kind::Split, test, false);
            let branches = term.operands[1..].iter().map(|&branch| self.term(branch, Want::Static));
            let children = [split].into_iter().chain(branches).collect();
            return self.staged.add(Kind::If, children, false, term.span);
        }
        let table = self.staged.variable("shapes");
        let code = self.packed(id, table, Want::of(value));
        self.staged.add(Kind::Join(table), vec![code], false, term.span)
    }

    /// Whether a term only names, selects or counts.
    fn is_selection(&self, root: TermId) -> bool {
        self.source.parts(root).into_iter().all(|id| match self.source[id].kind {
            Term::Local(_) | Term::Constant(_) | Term::Global(_) => true,
            Term::Operate(operator, unfolding)
                if unfolding.is_none() || self.source.unfolds_to_cells(unfolding) =>
            {
                matches!(
                    self.source[operator].class,
                    Class::Path(_) | Class::Select(..) | Class::Pure(_)
                )
            }
            _ => false,
        })
    }

    /// Code that gives the dynamic parts of a term's value, whose shape goes into the table.
    fn packed(&mut self, id: TermId, table: VariableId, want: Want) -> NodeId {
        let (term, span) = (&self.source[id], self.source[id].span);
        let (kind, children) = match (&term.kind, &term.operands[..]) {
            _ if self.note(id).value.is_never()
                && !matches!(self.note(id).action, super::Action::Join) =>
            {
                return self.term(id, Want::Code);
            }
            (Term::Let(_), _) => {
                let value = self.bound_value(id);
                return self.binding(id, value, &mut |this, body| {
                    deeper(|| this.packed(body, table, want))
                });
            }
            (Term::If, &[test, yes, no]) => {
                let test = self.test(test);
                let [yes, no] = [yes, no].map(|branch| deeper(|| self.packed(branch, table, want)));
                (
                    if self.staged[test].is_code { Kind::Branch } else { Kind::If },
                    vec![test, yes, no],
                )
            }
            _ => {
                let value = self.term(id, want);
                return self.staged.pack(table, value);
            }
        };
        self.staged.add(kind, children, true, span)
    }
}
