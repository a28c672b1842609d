//! Turns chains of pairs into lists with `...`.
//!
//! Along its tails a grammar is a finite automaton over elements, and this is state elimination
//! with Arden's rule: `L = X L | R` is `X ... R`. The notation has neither grouping nor choice
//! inside a list, so a tail that would need them, or would multiply the lines, stays a named rule
//! after a dot.

use rustc_hash::FxHashMap;

use super::draft::{Draft, DraftRule, Element, Form, FormId, Line, merge_equal};
use crate::grammar::{Grammar, Pattern, RuleId, Shape, Sort, unite};
use crate::support::deeper;
use crate::syntax::Atom;

/// A tail with more lines than this is named rather than written out after each head.
const MOST_SPLICED_LINES: usize = 4;
/// A longer tail is written out only if there is one place to write it.
const LONGEST_COPIED_TAIL: usize = 16;

pub fn draft(grammar: &Grammar) -> Draft {
    let rules = grammar.rules.iter().map(|rule| DraftRule { hint: rule.hint, lines: Vec::new() });
    let mut uses = vec![0; grammar.rules.len()];
    for alternative in grammar.rules.iter().flat_map(|rule| &rule.alternatives) {
        alternative.shape.rules().for_each(|rule| uses[rule.index()] += 1);
    }
    let mut chains = Chains {
        grammar,
        draft: Draft::new(grammar.start, rules.collect()),
        progress: vec![Progress::Waiting; grammar.rules.len()],
        uses,
    };
    (0..grammar.rules.len()).for_each(|rule| chains.visit(rule.into()));
    chains.draft
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Waiting,
    Begun,
    Done,
}

struct Chains<'g> {
    grammar: &'g Grammar,
    draft: Draft,
    progress: Vec<Progress>,
    uses: Vec<usize>,
}

impl Chains<'_> {
    fn visit(&mut self, rule: RuleId) {
        if self.progress[rule.index()] != Progress::Waiting {
            return;
        }
        self.progress[rule.index()] = Progress::Begun;
        let mut lines = Vec::new();
        for alternative in &self.grammar[rule].alternatives {
            let forms = deeper(|| self.forms(&alternative.shape));
            lines.extend(
                forms.into_iter().map(|form| Line { form, places: alternative.places.clone() }),
            );
        }
        merge_equal(&mut lines);
        self.absorb_empty_cases(&mut lines);
        self.close_loop(rule, &mut lines);
        self.draft[rule].lines = lines;
        self.progress[rule.index()] = Progress::Done;
    }

    fn forms(&mut self, shape: &Shape) -> Vec<FormId> {
        let form = match *shape {
            Shape::Atom(ref atom) => Form::Leaf(Pattern::Atom(atom.clone())),
            Shape::Sort(sort) => Form::Leaf(Pattern::Sort(sort)),
            Shape::Stem(stem) => Form::Leaf(Pattern::Stem(stem)),
            Shape::Rule(rule) => Form::Rule(rule),
            Shape::Pair(first, rest) => {
                let tails = self.tails(rest).into_iter();
                return tails.map(|tail| self.draft.cons(Element::once(first), tail)).collect();
            }
            Shape::Vector(items) => return self.wrapped(items, Form::Vector),
            Shape::Record(items) => return self.wrapped(items, Form::Record),
            Shape::Bytes(items) => return self.wrapped(items, Form::Bytes),
        };
        vec![self.draft.form(form)]
    }

    fn wrapped(&mut self, items: RuleId, wrap: fn(FormId) -> Form) -> Vec<FormId> {
        let mut lists = self.tails(items);
        if self.grammar[items].only_shape() == Some(&Shape::Sort(Sort::Any)) {
            let end = self.draft.form(Form::Leaf(Pattern::Atom(Atom::Null)));
            lists = vec![self.draft.cons(Element::repeated(items), end)];
        }
        lists.into_iter().map(|list| self.draft.form(wrap(list))).collect()
    }

    /// The ways to write `rule` as the end of a list.
    fn tails(&mut self, rule: RuleId) -> Vec<FormId> {
        self.visit(rule);
        let lines = &self.draft[rule].lines;
        let is_list = |line: &Line| {
            matches!(self.draft[line.form], Form::Cons(..) | Form::Leaf(Pattern::Atom(Atom::Null)))
        };
        let is_short = |line: &Line| self.draft.length(line.form) <= LONGEST_COPIED_TAIL;
        let is_spliced = self.progress[rule.index()] == Progress::Done
            && !self.draft.is_users(rule)
            && match &lines[..] {
                [only] => is_short(only) || self.uses[rule.index()] == 1,
                _ => {
                    lines.len() <= MOST_SPLICED_LINES
                        && lines.iter().all(|line| is_list(line) && is_short(line))
                        && !lines.iter().any(|line| self.ends_in(line.form, rule))
                }
            };
        match is_spliced {
            true => lines.iter().map(|line| line.form).collect(),
            false => vec![self.draft.form(Form::Rule(rule))],
        }
    }

    fn ends_in(&self, form: FormId, rule: RuleId) -> bool {
        self.draft.length(form) > 0 && self.draft[self.draft.end(form)] == Form::Rule(rule)
    }

    /// Rewrites `(a b) | (a X X ... b)` to `(a X ... b)`, for as long as that applies.
    fn absorb_empty_cases(&mut self, lines: &mut Vec<Line>) {
        if lines.len() < 2 {
            return;
        }
        // One case may be the empty case of several others, so none is removed until the end.
        let mut positions: FxHashMap<_, _> =
            lines.iter().enumerate().map(|(position, line)| (line.form, position)).collect();
        let mut is_absorbed = vec![false; lines.len()];
        let mut order: Vec<_> = (0..lines.len()).collect();
        order.sort_by_key(|&position| self.draft.length(lines[position].form));
        for position in order {
            while let Some((empty, wider)) = (self.relaxations(lines[position].form).into_iter())
                .find_map(|(empty, wider)| Some((*positions.get(&empty)?, wider)))
            {
                let places = lines[empty].places.clone();
                unite(&mut lines[position].places, &places);
                is_absorbed[empty] = true;
                is_absorbed[position] = false;
                positions.remove(&std::mem::replace(&mut lines[position].form, wider));
                positions.entry(wider).or_insert(position);
            }
        }
        let mut is_absorbed = is_absorbed.into_iter();
        lines.retain(|_| is_absorbed.next() == Some(false));
        merge_equal(lines);
    }

    /// For each `X X ...` in a form: the form without it, and the form with `X ...` instead.
    fn relaxations(&mut self, form: FormId) -> Vec<(FormId, FormId)> {
        let elements: Vec<_> = self.draft.elements(form).take(LONGEST_COPIED_TAIL).collect();
        let mut relaxations = Vec::new();
        for (index, pair) in elements.windows(2).enumerate() {
            let ((once, with), (repeated, without)) = (pair[0], pair[1]);
            if once.rule == repeated.rule && !once.is_repeated && repeated.is_repeated {
                let mut prefixed = |rest| {
                    let before = elements[..index].iter().rev();
                    before.fold(rest, |rest, &(element, _)| self.draft.cons(element, rest))
                };
                relaxations.push((prefixed(without), prefixed(with)));
            }
        }
        relaxations
    }

    /// Arden's rule.
    fn close_loop(&mut self, rule: RuleId, lines: &mut Vec<Line>) {
        let mut looping = lines.iter().enumerate().filter(|(_, l)| self.ends_in(l.form, rule));
        let (Some((position, line)), None) = (looping.next(), looping.next()) else { return };
        let elements: Vec<_> = self.draft.elements(line.form).map(|(element, _)| element).collect();
        let first = elements[0].rule;
        let is_one_element = elements.iter().all(|element| element.rule == first)
            && elements.iter().filter(|element| !element.is_repeated).count() == 1;
        if !is_one_element || lines.len() > MOST_SPLICED_LINES + 1 {
            return;
        }
        let looping = lines.remove(position);
        for line in lines.iter_mut() {
            line.form = self.draft.cons(Element::repeated(first), line.form);
            unite(&mut line.places, &looping.places);
        }
        merge_equal(lines);
    }
}
