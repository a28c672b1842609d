//! Analysing a pass once for each form of its input, and an object once for each message.
//!
//! A clause such as `(cons (car e) (map pass (cdr e)))` serves many forms. Taken together, they
//! would give each keyword the operands of all the others.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::analysis::domain::kinds::SYMBOL;
use crate::analysis::domain::store::CAR;
use crate::analysis::domain::{Lineage, ProducerId, Set};
use crate::analysis::engine::solver::Solver;
use crate::analysis::policy::contexts::Case;
use crate::semantics::ProcedureId;

/// A parameter with more forms than this is not split.
const MOST_FORMS: usize = 100;
/// A procedure tells this many messages apart. Each case can compute a new one, without end.
const MOST_MESSAGES: usize = 64;

/// The parts of a set, by form.
pub type Cases = Vec<(Option<Case>, Set)>;

impl Solver<'_> {
    /// The parameter that a pass walks, and its values by form. Those that are not forms make a
    /// case of their own.
    pub fn cases(&mut self, procedure: ProcedureId, parameters: &[Set]) -> Option<(usize, Cases)> {
        let index = self.traits(procedure).walks.filter(|_| self.splits_forms)?;
        let mut groups = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
        for &id in self.store.values.members(parameters[index]).iter() {
            groups.entry(self.form(id)).or_default().push(id);
        }
        (groups.len() <= MOST_FORMS && groups.keys().any(Option::is_some)).then(|| {
            let sets = groups.into_iter().map(|(case, ids)| (case, self.store.values.set(ids)));
            (index, sets.collect())
        })
    }

    /// The symbol that a call sends, if the callee dispatches on one. An object that is a closure
    /// would otherwise give each message the answers of all.
    pub fn message(&mut self, procedure: ProcedureId, parameters: &[Set]) -> Option<Case> {
        let message = self.store.values.only(*parameters.first()?)?;
        if self.store.values.kind(message) != SYMBOL || !self.traits(procedure).dispatches {
            return None;
        }
        self.messages.admit(procedure, message, MOST_MESSAGES).then_some(Case::Value(message))
    }

    /// A form is a pair of a `--given` grammar, or one that the program heads with a symbol. The
    /// latter goes by its instruction alone, since a context within a context would never end.
    fn form(&mut self, id: ProducerId) -> Option<Case> {
        let unknown = self.store.unknown;
        let given =
            |base| (base != unknown.pair && base != unknown.list_pair).then_some(Case::Value(base));
        match self.store.lineage(id)? {
            Lineage::Input => given(id),
            Lineage::View(base) => given(base),
            _ => {
                let (head, _) = self.store.field(id, CAR);
                let site = self.store.values.as_object(id)?.site;
                (self.store.values.kinds(head) == SYMBOL)
                    .then(|| site.map_or(Case::Value(id), |site| Case::Built(site.at)))
            }
        }
    }
}
