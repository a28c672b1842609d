//! Chooses names for an extension: the source's, numbered where they would clash.

use rustc_hash::FxHashMap;

use crate::ir::VariableId;
use crate::syntax::Symbol;

/// What extensions and residuals are written with, besides the source's own operators. `main` would
/// be taken for the extension's entry.
pub const VOCABULARY: &str = "\
    ... => _ and assign! assume-static begin bind-code! bind-effect! build-abs build-app \
    build-cond build-copy build-cst build-def build-each-mixed build-each-shared build-guard \
    build-mixed build-primop build-sequence build-shared build-sketch build-truth build-value cond \
    cons constant! define define-values delay else emit-code! emit-effect! error escape! \
    fork-count forked-since? generate-var-name! get-constants! get-residual-program! guard held? \
    hold if lambda let let* link! list main make-slot make-structure open-call! or pack! \
    quasiquote quote release release-each reopen! request-shapes! residual-and residual-call \
    residual-if residual-let residual-or set! set-car! set-cdr! shape-number shaped-call \
    shaped-return speculate speculate-in-order split! start-specialization! static-part \
    string-copy structure-ref structure? tidy-residual unfolded-before! unpack! unquote \
    unquote-splicing until-stable values vector vector-set! void when with-bindings";

#[derive(Clone, Default)]
pub struct Names {
    /// Each with the name that was wanted for it and its number, if it has one.
    taken: FxHashMap<Symbol, Option<(Symbol, usize)>>,
    /// For each wanted name, a number below which all are taken.
    next: FxHashMap<Symbol, usize>,
    variables: FxHashMap<VariableId, Symbol>,
}

impl Names {
    pub fn reserve(&mut self, names: impl IntoIterator<Item = Symbol>) {
        self.taken.extend(names.into_iter().map(|name| (name, None)));
    }

    /// Takes this name, or the first like it that is free.
    pub fn take(&mut self, wanted: Symbol) -> Symbol {
        let (mut name, mut origin) = (wanted, None);
        while self.taken.contains_key(&name) {
            let next = self.next.entry(wanted).or_insert(2);
            (name, origin) = (Symbol::new(&format!("{wanted}-{next}")), Some((wanted, *next)));
            *next += 1;
        }
        self.taken.insert(name, origin);
        name
    }

    pub fn release(&mut self, name: Symbol) {
        if let Some(Some((wanted, number))) = self.taken.remove(&name) {
            self.next.entry(wanted).and_modify(|next| *next = number.min(*next));
        }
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
