//! The state of one expansion, and the limits on it.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::advice::Adviser;
use super::identifiers::Identifiers;
use super::macros::Macro;
use super::modules::Modules;
use super::phase::Phase;
use super::records::Records;
use super::scope::{Binding, Context, Names};
use super::top_level::Definition;
use super::{Host, Limits};
use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{GlobalId, Program};
use crate::support::deeper;
use crate::syntax::{Span, Symbol};

pub struct Expander<'a> {
    pub host: &'a mut dyn Host,
    pub program: Program,
    pub warnings: Vec<Diagnostic>,
    pub context: Context,
    pub names: Names,
    pub macros: Vec<Rc<Macro>>,
    pub records: Records,
    /// The user's top-level forms and the library's, in the order in which they were met.
    pub definitions: Vec<Definition>,
    /// The indices in `definitions` of the forms that define each global.
    pub definers: FxHashMap<GlobalId, Vec<usize>>,
    /// The globals that have a definition which was left out.
    pub skipped: FxHashSet<GlobalId>,
    /// What each name that has been asked for means in the library.
    pub builtins: FxHashMap<Symbol, Option<Binding>>,
    /// The answers of [`Self::public_builtin`].
    pub public_builtins: FxHashMap<(Symbol, Dialect), Option<Binding>>,
    pub identifiers: Identifiers,
    pub modules: Modules,
    pub phase: Phase,
    /// An error that is not confined to the form that it is in.
    pub fatal: Option<Box<Diagnostic>>,
    /// The files that `loadt` has read, which it reads only once.
    pub required: FxHashSet<String>,
    /// Whether the program imports Wright's `match`, which rules out Racket's patterns.
    pub imports_match: bool,
    /// Whether the forms being scanned come from a declaration.
    pub is_declaring: bool,
    pub keeps_unfoldings: bool,
    pub adviser: Adviser,
    limits: Limits,
    nesting: usize,
    expansions: usize,
    work: usize,
}

/// A few macro uses can write code of exponential size, so what they write is counted too.
const WORK_PER_EXPANSION: usize = 20;

impl<'a> Expander<'a> {
    pub fn new(host: &'a mut dyn Host, limits: Limits) -> Self {
        Self {
            host,
            program: Program::default(),
            warnings: Vec::new(),
            context: Context::top_level(usize::MAX, false, Dialect::Mixed),
            names: Names::default(),
            macros: Vec::new(),
            records: Records::default(),
            definitions: Vec::new(),
            definers: FxHashMap::default(),
            skipped: FxHashSet::default(),
            builtins: FxHashMap::default(),
            public_builtins: FxHashMap::default(),
            identifiers: Identifiers::default(),
            modules: Modules::default(),
            phase: Phase::default(),
            fatal: None,
            required: FxHashSet::default(),
            imports_match: false,
            is_declaring: false,
            keeps_unfoldings: false,
            adviser: Adviser::default(),
            limits,
            nesting: 0,
            expansions: 0,
            work: 0,
        }
    }

    /// Runs `work` one level further into the code at `span`.
    pub fn nested<T>(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let most = self.limits.max_nesting;
        if self.nesting >= most && span.is_known() {
            let message = format!("the code is nested more than {most} deep");
            return Err(Diagnostic::limit(span, message, "--max-nesting"));
        }
        self.charge(1, span)?;
        self.nesting += 1;
        let result = deeper(|| work(self));
        self.nesting -= 1;
        result
    }

    /// Counts the use of a macro at `span`.
    pub fn count_expansion(&mut self, name: Symbol, span: Span) -> Result<()> {
        self.expansions += usize::from(span.is_known());
        let most = self.limits.max_expansions;
        if self.expansions > most {
            let message = format!("macros are still expanding after {most} uses");
            let limit = Diagnostic::limit(span, message, "--max-expansions");
            return Err(limit.note(format!("`{name}` may expand into itself without end")));
        }
        Ok(())
    }

    pub fn most_work(&self) -> usize {
        let uses = self.limits.max_expansions.max(Limits::default().max_expansions);
        uses.saturating_mul(WORK_PER_EXPANSION)
    }

    /// Counts nodes of code that are written or visited.
    pub fn charge(&mut self, nodes: usize, span: Span) -> Result<()> {
        self.work += nodes;
        if self.work > self.most_work() {
            let message = "the program grows too large as it is expanded";
            return Err(Diagnostic::limit(span, message, "--max-expansions"));
        }
        Ok(())
    }
}
