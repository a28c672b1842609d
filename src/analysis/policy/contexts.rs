//! Calling contexts: which calls of a procedure are analysed apart.
//!
//! - A procedure that is called by name gets a context for each chain of call sites, up to a depth.
//! - A recursive call stays in its caller's context, so each recursion is one nonterminal.
//! - A large recursion is the generator's main walk, and is analysed once.
//! - Calls into the library cost no depth, so each use of `map` is on its own.
//! - Any other lambda inherits the context in which it was made.
//! - A context may also hold a [`Case`], which what it calls inherits.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::analysis::domain::ProducerId;
use crate::semantics::{Code, Label, Procedure};
use crate::support::id;
use crate::syntax::Span;

id!(ContextId);

impl ContextId {
    /// Top-level forms have contexts of their own, so test calls do not blur the entry's grammar.
    pub const LOADING: Self = Self(0);
    pub const ENTRY: Self = Self(1);
}

/// An instruction in a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub at: Label,
    pub context: ContextId,
}

/// A recursion of more instructions than this is analysed once.
const LARGE_RECURSION: u32 = 60;

/// The one form or message that a procedure is being analysed for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Case {
    Value(ProducerId),
    /// The pairs that an instruction builds.
    Built(Label),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Context {
    root: ContextId,
    case: Option<Case>,
    /// The latest calls of the user's procedures, oldest first.
    calls: SmallVec<[Label; 4]>,
    /// The call that entered the library, then the latest calls within it.
    library: SmallVec<[Label; 4]>,
}

pub struct Contexts {
    depth: usize,
    all: IndexSet<Context, FxBuildHasher>,
}

impl Contexts {
    pub fn new(depth: usize) -> Self {
        let empty =
            |root| Context { root, case: None, calls: SmallVec::new(), library: SmallVec::new() };
        Self { depth, all: [ContextId::LOADING, ContextId::ENTRY].map(empty).into_iter().collect() }
    }

    pub fn root(&self, context: ContextId) -> ContextId {
        self.all[context.index()].root
    }

    pub fn case(&self, context: ContextId) -> Option<Case> {
        self.all[context.index()].case
    }

    pub fn with_case(&mut self, context: ContextId, case: Option<Case>) -> ContextId {
        if self.case(context) == case {
            return context;
        }
        self.all.insert_full(Context { case, ..self.all[context.index()].clone() }).0.into()
    }

    /// The context in which `callee`, a closure made in the context `home`, runs for this call.
    pub fn of_call(
        &mut self,
        code: &Code,
        call: Site,
        direct: bool,
        callee: &Procedure,
        home: ContextId,
    ) -> ContextId {
        let is_by_name = direct || (callee.captures.is_empty() && callee.name.is_some());
        if !is_by_name {
            return home;
        }
        if callee.span.is_known() && callee.recursion_size > LARGE_RECURSION {
            return self.with_case(self.root(call.context), self.case(home));
        }
        if callee.recursion_size > 0 && code.procedure_at(call.at).component == callee.component {
            return call.context;
        }
        let mut context = self.all[call.context.index()].clone();
        if callee.span.is_known() {
            context.calls.push(context.library.first().copied().unwrap_or(call.at));
            context.library.clear();
            if context.calls.len() > self.depth {
                context.calls.remove(0);
            }
        } else {
            context.library.push(call.at);
            if context.library.len() > self.depth + 1 {
                context.library.remove(1);
            }
        }
        self.all.insert_full(context).0.into()
    }

    /// The site itself if the user wrote it, or else the user's call that led there.
    pub fn user_site(&self, code: &Code, site: Site) -> Option<Label> {
        let context = &self.all[site.context.index()];
        let callers = context.library.iter().rev().chain(context.calls.iter().rev());
        std::iter::once(&site.at)
            .chain(callers)
            .copied()
            .find(|at| code.spans[at.index()].is_known())
    }

    pub fn place(&self, code: &Code, site: Site) -> Span {
        self.user_site(code, site).map_or(Span::NONE, |at| code.spans[at.index()])
    }
}
