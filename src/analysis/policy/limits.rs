//! Every number that trades precision for time. The analysis is sound whatever they are.
//!
//! Sizes are in *operations*: the calls and primitive applications of a procedure's tree. Naming a
//! value with `let`, or a change in how trees become instructions, changes none.

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    // Context sensitivity.
    /// The call sites that a context remembers: the k of k-CFA. Three reach from a clause through
    /// a builder and a name generator to `string->symbol`.
    pub call_depth: u32,
    /// A recursion of more operations is the generator's main walk, and is analysed once for all
    /// its callers. A user's own `map` or `filter` has about ten.
    pub large_recursion: u32,
    /// Calls of more procedures than this share one activation that calls each. That makes n
    /// continuations, called from n places, linear.
    pub many_callees: usize,

    // Calls that carry the caller's facts.
    /// A procedure of at most this size tells its callers what its tests established. Predicates
    /// and assertions fit; a pass does not, and would make a view for each of its clauses.
    pub largest_summarized: u32,
    /// Once input absorbs pairs, a summary of more producers says nothing, so that the keys of a
    /// large table are not carried along in place of a sort.
    pub largest_coarse_summary: usize,
    /// The largest selector, such as `(cadr (cddr e))`, and local test that are evaluated in place.
    pub largest_selector: u32,
    pub largest_test: u32,
    /// How many of those may be evaluated one inside another.
    pub inlining_depth: usize,

    // Trace partitioning.
    /// The most cases that one call is split into. The largest language of the samples has 30 forms.
    pub cases: usize,
    /// The most known atoms of one operand that each get a case: enough for a pass's contexts,
    /// such as `value`, `test` and `effect`, and too few for a table of operators.
    pub atom_cases: usize,
    /// The atoms that one procedure tells apart in all. Each case can compute a new one, without end.
    pub distinct_atoms: usize,
    /// A walk over a list is analysed for each position if the list has at most this many producers.
    pub positions: usize,

    // Values.
    /// How far into a value its parts have terms, and so can be narrowed. At most 16, since the
    /// path to a part is kept in the bits of an integer.
    pub deepest_part: u32,
    /// A longer quoted list is one producer, since a loop over it takes a round for each pair.
    pub longest_constant_list: usize,
    /// A constant with more parts is a table of data, and is taken as unknown.
    pub largest_constant: usize,
    /// A longer string or name is described by its sort.
    pub longest_text: usize,
    /// The same in a grammar of text, where a literal may be a whole runtime library.
    pub longest_literal: usize,
    /// Appending strings gives any string when its operands make more combinations than this.
    pub text_choices: usize,
    /// A predicate is tried on each choice of operands that have at most this many values each.
    pub tried_atoms: usize,
    /// A site that has computed this many different atoms gives their sort from then on.
    pub computed_atoms: usize,
    /// Beyond this index, the elements of a vector are not told apart.
    pub longest_vector: i64,
    /// A list of more producers is copied as one, which forgets its length and order.
    pub longest_copy: usize,
    /// A pair has a producer for each symbol that may head it, if there are at most this many.
    pub heads: usize,
    /// Where at most this many paths meet, what each knew of the parts of some input is kept.
    pub joined_views: usize,
    /// The most assigned variables whose values are followed from call to call.
    pub threaded_variables: usize,
    /// A pure procedure is run on at most this many choices of known atoms for one call, and each
    /// run may take so many steps. A scan of a name takes a few hundred.
    pub concrete_runs: usize,
    pub concrete_steps: u64,

    // Coarsening.
    /// A set or a list of more producers than this is a *crowd*, whose visits are counted.
    pub crowd: usize,
    /// Input absorbs pairs if the effort runs short while a set holds this many beside it.
    pub input_crowd: usize,
    /// The policy is first reviewed after at least this effort, plus `effort_per_operation` for each
    /// operation of the program. A program that is linear takes about 17 for each.
    pub first_review: u64,
    pub effort_per_operation: u64,
    /// One solve gives up cases after this fraction of `--max-effort`. A user who gives the
    /// input's grammar counts on each form being analysed apart, so then it waits longer.
    pub share_for_cases: u64,
    pub share_for_given_cases: u64,
    /// It gives up contexts, or one refinement is dropped, after this fraction.
    pub share_for_contexts: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            call_depth: 3,
            large_recursion: 20,
            many_callees: 16,
            largest_summarized: 50,
            largest_coarse_summary: 32,
            largest_selector: 6,
            largest_test: 16,
            inlining_depth: 3,
            cases: 100,
            atom_cases: 8,
            distinct_atoms: 64,
            positions: 16,
            deepest_part: 16,
            longest_constant_list: 256,
            largest_constant: 50_000,
            longest_text: 200,
            longest_literal: 100_000,
            text_choices: 1024,
            tried_atoms: 8,
            computed_atoms: 256,
            longest_vector: 32,
            longest_copy: 300,
            heads: 16,
            joined_views: 8,
            threaded_variables: 16,
            concrete_runs: 128,
            concrete_steps: 10_000,
            crowd: 40,
            input_crowd: 200,
            first_review: 100_000,
            effort_per_operation: 10,
            share_for_cases: 128,
            share_for_given_cases: 16,
            share_for_contexts: 8,
        }
    }
}
