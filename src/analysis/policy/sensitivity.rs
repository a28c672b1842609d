//! Context sensitivity: which calls of a procedure are analysed apart.
//!
//! - A procedure that is called by name gets a context for each call string, as in k-CFA.
//! - A recursive call stays in its caller's context, so each recursion is one nonterminal.
//! - A large recursion is the generator's main walk, and is analysed once.
//! - Calls into the library cost no depth, so each use of `map` is on its own.
//! - Any other lambda runs in the context in which it was made, as in m-CFA.

use super::Policy;
use crate::analysis::domain::{CallString, Context, ContextId, Contexts, Site};
use crate::semantics::{Code, ProcedureId};

/// How finely one procedure is analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sensitivity {
    /// The call sites that its context remembers.
    pub depth: u32,
    /// Whether it is analysed for each caller even if it is a large recursion.
    pub is_cloned: bool,
    /// The recursive calls, or calls of it as an anonymous lambda, that its context remembers.
    pub unrolling: u32,
    pub partitioning: Partitioning,
}

/// Which parameters a call is split on. See [`super::partitioning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Partitioning {
    /// Only an object's message.
    Off,
    /// The lists that the library iterates over too. A generating extension walks its own environments and
    /// code, and gains only length from being analysed for each form of those.
    Lists,
    /// The form that a pass walks too, its mode, and its own lists.
    Usual,
    /// Every parameter.
    All,
}

impl Sensitivity {
    pub const fn of_depth(depth: u32) -> Self {
        Self { depth, is_cloned: false, unrolling: 0, partitioning: Partitioning::Off }
    }
}

impl Policy {
    /// The user's procedure that answers for `procedure` at this site: itself, or the one that
    /// called the library.
    pub fn owner(
        code: &Code,
        contexts: &Contexts,
        procedure: ProcedureId,
        at: Site,
    ) -> ProcedureId {
        if code.procedures[procedure.index()].span.is_known() {
            return procedure;
        }
        contexts.user_site(code, at).map_or(procedure, |at| code.procedure_id_at(at))
    }

    /// The context, before any split into cases, of a closure that was made in `home`. A call is
    /// `direct` if its operator is the procedure's name.
    pub fn context(
        &self,
        code: &Code,
        contexts: &mut Contexts,
        (call, direct): (Site, bool),
        (id, home): (ProcedureId, ContextId),
        sensitivity: Sensitivity,
    ) -> Context {
        let (callee, traits) = (&code.procedures[id.index()], self.traits(id));
        let (is_user, unrolling) = (callee.span.is_known(), sensitivity.unrolling);
        if !(direct || callee.captures.is_empty() && callee.name.is_some()) {
            let mut own = contexts[home].clone();
            // What `map` calls is analysed for each position that `map` is. A thunk is handed
            // nothing that could depend on the position.
            let is_thunk = callee.required == 0 && !callee.has_rest;
            let is_iterator = !code.spans[call.at.index()].is_known();
            let has_position = |context: &Context| !context.cases.position.pairs.is_empty();
            let context = &contexts[call.context];
            if !is_thunk && has_position(context) && (is_iterator || !has_position(&own)) {
                own.cases.position = context.cases.position.clone();
            }
            if unrolling > 0 {
                let at = contexts.user_site(code, call).unwrap_or(call.at);
                own.inner = contexts.push(own.inner, at, unrolling, unrolling);
            }
            return own;
        }
        let mut context = contexts[call.context].clone();
        let is_shared =
            is_user && traits.recursion > self.limits.large_recursion && !sensitivity.is_cloned;
        if is_shared {
            let cases = contexts[home].cases.clone();
            return Context { cases, ..Context::of_root(context.root) };
        }
        let caller = |at| self.traits(code.procedure_id_at(at)).component;
        // `(map walk parts)` is a recursive call as well.
        let entry = context.library.first().copied().filter(|_| is_user);
        let at = entry.unwrap_or(call.at);
        if traits.recursion > 0 && caller(at) == traits.component {
            if is_user {
                context.library.clear();
            }
            context.inner = contexts.push(context.inner, at, unrolling, unrolling);
            return context;
        }
        let kept = sensitivity.depth.min(self.limits.call_depth);
        if is_user {
            context.calls = contexts.push(context.calls, at, sensitivity.depth, kept);
            context.library.clear();
            if sensitivity.depth == 0 {
                context.inner = CallString::EMPTY;
            }
        } else {
            context.library.push(at);
            while context.library.len() > kept as usize + 1 {
                context.library.remove(1);
            }
        }
        context
    }
}
