//! Chooses names for an extension: the source's, numbered where they would clash.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::VariableId;
use crate::syntax::Symbol;

/// What extensions are written with, besides the source's own operators. `main` would be taken for
/// the extension's entry.
pub const VOCABULARY: &str = "and begin bind-code! bind-effect! build-abs build-app \
    build-cond build-cst build-def build-guard build-primop build-sequence build-value cond cons define else \
    emit-code! emit-effect! error escape! generate-var-name! get-residual-program! hold if lambda let let* list main \
    make-structure open-call! or quote release release-each residual-and residual-call residual-if \
    residual-let residual-or speculate \
    speculate-in-order start-specialization! structure-ref structure? with-bindings unquote \
    quasiquote unquote-splicing => ... _";

#[derive(Clone, Default)]
pub struct Names {
    taken: FxHashSet<Symbol>,
    variables: FxHashMap<VariableId, Symbol>,
}

impl Names {
    pub fn reserve(&mut self, names: impl IntoIterator<Item = Symbol>) {
        self.taken.extend(names);
    }

    /// Takes this name, or the first like it that is free.
    pub fn take(&mut self, wanted: Symbol) -> Symbol {
        let numbered = (2..).map(|number| Symbol::new(&format!("{wanted}-{number}")));
        let mut choices = [wanted].into_iter().chain(numbered);
        choices.find(|&name| self.taken.insert(name)).unwrap_or(wanted)
    }

    pub fn release(&mut self, name: Symbol) {
        self.taken.remove(&name);
    }

    pub fn enter(&mut self, variable: VariableId, wanted: Symbol) -> Symbol {
        let name = self.take(wanted);
        self.variables.insert(variable, name);
        name
    }

    pub fn leave(&mut self, variable: VariableId) {
        self.release(self.variables[&variable]);
    }

    pub fn of(&self, variable: VariableId) -> Symbol {
        self.variables[&variable]
    }
}
