//! Contexts: what tells one activation of a procedure from another, and one object of a site.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::ProducerId;
use crate::semantics::{Code, Label};
use crate::support::id;
use crate::syntax::Span;

id!(ContextId);
id!(
    /// A sequence of call sites. It shares its beginning, so a long one costs no more to extend.
    CallString
);

impl ContextId {
    /// Top-level forms have contexts of their own, so test calls do not blur the entry's grammar.
    pub const LOADING: Self = Self(0);
    pub const ENTRY: Self = Self(1);
}

impl CallString {
    pub const EMPTY: Self = Self(u32::MAX);
}

/// An instruction in a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub at: Label,
    pub context: ContextId,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Context {
    pub root: ContextId,
    /// The latest calls of the user's procedures by name.
    pub calls: CallString,
    /// The call that entered the library, then the latest calls within it.
    pub library: SmallVec<[Label; 4]>,
    /// The latest calls that are recursive, or are of an anonymous lambda.
    pub inner: CallString,
    pub cases: Cases,
}

/// For each parameter that a call is split on, the producer that its case is about. `None` is the
/// case of all other values.
pub type Case = SmallVec<[Option<ProducerId>; 1]>;

/// Trace partitioning: the values that a procedure, and what it calls, is being analysed for.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Cases {
    /// The form that a pass is handed.
    pub form: Case,
    /// The message that an object is sent, or the mode that a pass is in.
    pub constants: Case,
    pub position: Position,
}

/// How far a walk over a list or a quoted pattern has come.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub pairs: Case,
    /// If the walk has left those pairs for an atom: the call by which it did.
    pub left_by: Option<Label>,
}

#[derive(Clone)]
pub struct Contexts {
    all: IndexSet<Context, FxBuildHasher>,
    /// Each call string as a shorter one, its last call, and its length.
    strings: IndexSet<(CallString, Label, u32), FxBuildHasher>,
}

impl Context {
    pub fn of_root(root: ContextId) -> Self {
        let (library, cases) = Default::default();
        Self { root, calls: CallString::EMPTY, library, inner: CallString::EMPTY, cases }
    }
}

impl Default for Contexts {
    fn default() -> Self {
        let roots = [ContextId::LOADING, ContextId::ENTRY].map(Context::of_root);
        Self { all: roots.into_iter().collect(), strings: IndexSet::default() }
    }
}

impl std::ops::Index<ContextId> for Contexts {
    type Output = Context;

    fn index(&self, id: ContextId) -> &Context {
        &self.all[id.index()]
    }
}

impl Contexts {
    pub fn intern(&mut self, context: Context) -> ContextId {
        self.all.insert_full(context).0.into()
    }

    pub fn is_loading(&self, context: ContextId) -> bool {
        self[context].root == ContextId::LOADING
    }

    /// Adds a call. If that makes more than `most`, only the latest `kept` remain.
    pub fn push(&mut self, string: CallString, call: Label, most: u32, kept: u32) -> CallString {
        if self.strings.get_index(string.index()).map_or(0, |&(.., length)| length) < most {
            return self.extend(string, call);
        }
        let latest = std::iter::once(call).chain(self.calls(string)).take(kept as usize);
        let latest: SmallVec<[_; 4]> = latest.collect();
        latest.into_iter().rfold(CallString::EMPTY, |string, call| self.extend(string, call))
    }

    fn extend(&mut self, string: CallString, call: Label) -> CallString {
        let length = self.strings.get_index(string.index()).map_or(0, |&(.., length)| length);
        self.strings.insert_full((string, call, length + 1)).0.into()
    }

    pub fn last_call(&self, context: ContextId) -> Option<Label> {
        self.calls(self[context].calls).next()
    }

    /// Latest first.
    fn calls(&self, mut string: CallString) -> impl Iterator<Item = Label> {
        std::iter::from_fn(move || {
            let &(earlier, call, _) = self.strings.get_index(string.index())?;
            string = earlier;
            Some(call)
        })
    }

    /// The site itself if the user wrote it, or else the user's call that led there.
    pub fn user_site(&self, code: &Code, site: Site) -> Option<Label> {
        let context = &self[site.context];
        let callers = context.library.iter().rev().copied().chain(self.calls(context.calls));
        std::iter::once(site.at).chain(callers).find(|at| code.spans[at.index()].is_known())
    }

    pub fn place(&self, code: &Code, site: Site) -> Span {
        self.user_site(code, site).map_or(Span::NONE, |at| code.spans[at.index()])
    }
}
