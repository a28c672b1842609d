//! Tagged lists. A test of a list's first symbol tells its branches which sites can have built it,
//! so that the fields of `(list 'closure ...)` and `(list 'number ...)` keep their own binding times.

use rustc_hash::FxHashMap;

use super::values::ObjectId;
use super::{BindingTimes, Shape, Value};
use crate::cogen::source::{Class, Kind, Source, TermId};
use crate::ir::VariableId;
use crate::syntax::{Atom, Symbol};

/// How many calls and bindings are looked through, as in `(if (closure? v) ...)`.
const DEPTH: usize = 12;

/// A test that holds only if the variable is a list that starts with one of the tags.
#[derive(Clone)]
pub struct TagTest {
    pub variable: VariableId,
    tags: Vec<Symbol>,
    /// Whether it then always holds.
    is_exact: bool,
}

/// What is known of a term that may be part of such a test.
#[derive(Clone)]
enum Meaning {
    Variable(VariableId),
    Head(VariableId),
    IsPair(VariableId),
    Symbols(Vec<Symbol>),
    Test(TagTest),
    False,
}

/// Inside a call that is looked through, what the callee's parameters mean.
type Scope<'a> = Option<&'a FxHashMap<VariableId, Option<Meaning>>>;

/// The value of each variable that one `let` alone binds.
pub fn bound_values(source: &Source) -> FxHashMap<VariableId, Option<TermId>> {
    let mut values = FxHashMap::default();
    for term in &source.terms {
        if let Kind::Let(Some(variable)) = term.kind {
            values.entry(variable).and_modify(|it| *it = None).or_insert(Some(term.operands[0]));
        }
    }
    values
}

impl BindingTimes<'_> {
    pub(super) fn tag_test(&self, test: TermId) -> Option<TagTest> {
        match self.remedies.return_shapes().then(|| self.meaning(test, None, DEPTH))? {
            Some(Meaning::Test(test)) => Some(test),
            _ => None,
        }
    }

    /// What a value can be once a test of it has had this outcome.
    pub(super) fn narrowed(&self, value: &Value, test: &TagTest, outcome: bool) -> Value {
        let mut value = value.clone();
        if !value.is_dynamic() {
            value.objects.retain(|id| match (self.tag(*id), outcome) {
                (Some(tag), true) => test.tags.contains(&tag),
                (Some(tag), false) => !(test.is_exact && test.tags.contains(&tag)),
                (None, _) => !outcome || self.objects[id.index()].shape.may_be_pair(),
            });
            // The branch is staged even if it is never taken.
            value.data |= value.objects.is_empty();
        }
        value
    }

    fn tag(&self, id: ObjectId) -> Option<Symbol> {
        let object = &self.objects[id.index()];
        let is_first =
            object.shape == Shape::Pair && self.by_site.get(&(object.site, 0)) == Some(&id);
        let term = &self.source[object.site.term];
        match (&term.kind, &self.source[*term.operands.first()?].kind) {
            (&Kind::Operate(operator, _), Kind::Constant(head))
                if matches!(self.source[operator].class, Class::Cons | Class::List) =>
            {
                head.as_symbol().filter(|_| is_first && !object.has_slot_at(0))
            }
            _ => None,
        }
    }

    fn meaning(&self, id: TermId, scope: Scope, depth: usize) -> Option<Meaning> {
        let (term, depth) = (&self.source[id], depth.checked_sub(1)?);
        crate::effort::spend(1);
        let operand = |index: usize| self.meaning(term.operands[index], scope, depth);
        match &term.kind {
            Kind::Constant(datum) if datum.as_atom() == Some(&Atom::Boolean(false)) => {
                Some(Meaning::False)
            }
            Kind::Constant(datum) => Some(Meaning::Symbols(vec![datum.as_symbol()?])),
            Kind::Local(variable) if let Some(known) = scope.and_then(|it| it.get(variable)) => {
                known.clone()
            }
            Kind::Local(variable) => {
                let value = self.bound_values.get(variable).copied().flatten();
                let known = value.and_then(|value| self.meaning(value, scope, depth));
                // A callee's variable says nothing of the caller's, even if the call is recursive.
                let itself = scope.is_none().then_some(Meaning::Variable(*variable));
                known.filter(|it| !matches!(it, Meaning::Variable(_))).or(itself)
            }
            Kind::Let(Some(_)) => operand(1),
            &Kind::Call(procedure) => {
                let procedure = &self.source[procedure];
                let arguments = (0..term.operands.len()).map(operand);
                let inner = procedure.parameters.iter().copied().zip(arguments).collect();
                self.meaning(procedure.body, Some(&inner), depth.min(DEPTH / 2))
            }
            Kind::If => either(operand(0), operand(1), operand(2)?).map(Meaning::Test),
            &Kind::Operate(operator, _) if (1..=2).contains(&term.operands.len()) => {
                let operator = self.source[operator];
                let last = &self.source[term.operands[term.operands.len() - 1]].kind;
                let test = |variable, tags| {
                    Some(Meaning::Test(TagTest { variable, tags, is_exact: true }))
                };
                match (operator.class, operator.name.as_str(), operand(0)?) {
                    _ if operator.is_declared => None,
                    (Class::Path("a"), _, Meaning::Variable(it)) => Some(Meaning::Head(it)),
                    (Class::Test, "pair?", Meaning::Variable(it)) => Some(Meaning::IsPair(it)),
                    (Class::Comparison, _, first) => match (first, operand(1)?) {
                        (Meaning::Head(it), Meaning::Symbols(tags))
                        | (Meaning::Symbols(tags), Meaning::Head(it)) => test(it, tags),
                        _ => None,
                    },
                    (_, "memq" | "memv", Meaning::Head(it)) if let Kind::Constant(list) = last => {
                        test(it, list.as_list()?.iter().filter_map(|tag| tag.as_symbol()).collect())
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

/// The test that a conditional is, if it is an `and` or an `or` of some.
fn either(test: Option<Meaning>, yes: Option<Meaning>, no: Meaning) -> Option<TagTest> {
    match (test, yes, no) {
        (Some(Meaning::IsPair(it)), Some(Meaning::Test(own)), Meaning::False)
            if own.variable == it =>
        {
            Some(own)
        }
        (Some(Meaning::Test(own)), _, Meaning::False)
        | (_, Some(Meaning::Test(own)), Meaning::False) => Some(TagTest { is_exact: false, ..own }),
        (Some(Meaning::Test(own)), Some(Meaning::Test(again)), Meaning::Test(other))
            if own.variable == other.variable && own.variable == again.variable =>
        {
            let is_exact =
                own.is_exact && again.is_exact && other.is_exact && own.tags == again.tags;
            Some(TagTest { tags: [again.tags, other.tags].concat(), is_exact, ..own })
        }
        _ => None,
    }
}
