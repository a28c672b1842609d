//! Where paths meet: the half of `cond` that merges both branches.

use im::OrdMap;
use im::ordmap::DiffItem;

use crate::analysis::domain::Set;
use crate::analysis::domain::kinds::FALSE;
use crate::analysis::transfer::evaluation::Evaluation;
use crate::analysis::transfer::facts::{Facts, Implications, Origin, Term};

/// Tells the views that a join makes from those of an instruction's operands.
const JOINED: usize = 1 << 11;

type Path = (Facts, Option<Term>);

impl Evaluation<'_> {
    /// Goes on with what holds on all of these paths, and with a value that stands for each.
    pub fn merge(&mut self, mut paths: Vec<Path>) -> Option<Term> {
        if paths.len() == 1 {
            let (facts, value) = paths.pop()?;
            self.facts = facts;
            return value;
        }
        let mut each: Vec<_> = paths.iter_mut().map(|(facts, _)| facts).collect();
        let variables = self.merge_variables(each.get_mut(..).filter(|all| !all.is_empty())?);
        self.keep_parts(&mut each);
        let known =
            self.common(&paths.iter().map(|(facts, _)| facts.known.clone()).collect::<Vec<_>>());
        let mut value = paths.first()?.1;
        if paths.iter().any(|&(_, other)| other != value) {
            value = Some(self.merge_values(&paths, &known));
        }
        (self.facts.known, self.facts.variables) = (known, variables);
        self.facts.point = self.meeting(&paths);
        value
    }

    /// Does something on each path, whose facts it may add to.
    pub fn on_each<T>(
        &mut self,
        paths: &mut [&mut Facts],
        work: impl Fn(&mut Self) -> T,
    ) -> Vec<T> {
        let on_one = |path: &mut &mut Facts| {
            std::mem::swap(&mut self.facts, path);
            let result = work(self);
            std::mem::swap(&mut self.facts, path);
            result
        };
        paths.iter_mut().map(on_one).collect()
    }

    /// A fact about `(car e)` that only some paths have would be lost. So each path first says it of
    /// `e` itself, by a view: after `(or (symbol? e) (equal? e '(skip)))`, `e` is one of the two.
    fn keep_parts(&mut self, paths: &mut [&mut Facts]) {
        if paths.len() > self.limits().joined_views {
            return;
        }
        let mut wholes = Vec::new();
        for pair in paths.windows(2) {
            for difference in pair[0].known.diff(&pair[1].known) {
                let (DiffItem::Add(&part, _)
                | DiffItem::Remove(&part, _)
                | DiffItem::Update { old: (&part, _), .. }) = difference;
                let mut term = part;
                while let Origin::Part { whole, .. } = self.origin(term) {
                    term = whole;
                }
                wholes.extend((term != part).then_some(term));
            }
        }
        wholes.sort_unstable();
        wholes.dedup();
        for (index, whole) in wholes.into_iter().enumerate() {
            if paths.iter().all(|path| path.known.contains_key(&whole)) {
                let sets = self.on_each(paths, |this| this.export(whole, JOINED + index));
                paths
                    .iter_mut()
                    .zip(sets)
                    .for_each(|(path, set)| _ = path.known.insert(whole, set));
            }
        }
    }

    fn merge_values(&mut self, paths: &[Path], known: &OrdMap<Term, Set>) -> Term {
        let mut sets = Vec::new();
        for (facts, value) in paths {
            self.facts = facts.clone();
            sets.extend(value.map(|value| self.export(value, 0)));
        }
        let set = self.values().union_all(sets);
        let term = self.term(set, Origin::Unknown);
        if !self.values().may_be(set, FALSE) {
            return term;
        }
        // This is how a test whose result is kept, as in `(let ((ok (and ...)))`, still narrows.
        let implied = [false, true].map(|truth| self.facts_given(paths, truth, known));
        self.implying(term, implied)
    }

    /// What holds beyond `known` on all the paths whose value can have this truth.
    fn facts_given(
        &mut self,
        paths: &[Path],
        truth: bool,
        known: &OrdMap<Term, Set>,
    ) -> Implications {
        let mut possible = Vec::new();
        for (facts, value) in paths {
            self.facts = facts.clone();
            if value.is_some_and(|value| self.assume(value, truth).is_ok()) {
                possible.push(self.facts.known.clone());
            }
        }
        let common = self.common(&possible);
        let news = known.diff(&common).filter_map(|difference| match difference {
            DiffItem::Add(&term, &set) | DiffItem::Update { new: (&term, &set), .. } => {
                Some((term, set))
            }
            DiffItem::Remove(..) => None,
        });
        news.collect()
    }

    /// Costs only as much as neighbours differ, since the maps share the rest. So they are merged in
    /// pairs: the first and the last exit from a long test have little in common.
    fn common(&mut self, maps: &[OrdMap<Term, Set>]) -> OrdMap<Term, Set> {
        if maps.len() < 2 {
            return maps.first().cloned().unwrap_or_default();
        }
        let (first, second) = maps.split_at(maps.len() / 2);
        let (first, second) = (self.common(first), self.common(second));
        let mut common = first.clone();
        for difference in first.diff(&second) {
            self.values().effort += 1;
            match difference {
                DiffItem::Add(..) => None,
                DiffItem::Remove(term, _) => common.remove(term),
                DiffItem::Update { old: (&term, &a), new: (_, &b) } => {
                    common.insert(term, self.values().union(a, b))
                }
            };
        }
        common
    }
}
