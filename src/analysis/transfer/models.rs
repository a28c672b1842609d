//! The library's procedures that have a meaning of their own, in place of that of their bodies.
//! All but the comparisons of characters have it only in a grammar of text.

use super::evaluation::{Evaluation, Step, Stopped};
use super::facts::{self, Term};
use super::primitives::{chars, names, ropes};
use super::trace::Event;
use crate::analysis::domain::kinds::{
    BYTES, CHAR, FALSE, Kinds, NULL, PAIR, RECORD, STRING, UNSPECIFIED,
};
use crate::analysis::domain::ropes::{Rope, WRITTEN};
use crate::analysis::domain::store::{CAR, CDR, Store, Which};
use crate::analysis::domain::{Class, Lineage, ProducerId, Set, State};
use crate::builtins::primitives::Primitive;
use crate::ir::{GlobalId, Origin};
use crate::semantics::{Code, Procedure};
use crate::syntax::{Atom, Symbol};

/// The longest known string whose characters each get a pair.
const LONGEST_LISTED: usize = 16;

/// The library's variables that printing depends on, where the program uses them.
#[derive(Clone, Copy)]
pub struct Printing {
    pub current_port: Option<GlobalId>,
    pub handler: Option<GlobalId>,
    pub winds: Option<GlobalId>,
}

impl Printing {
    pub fn of(code: &Code) -> Self {
        let find = |name| {
            let mut globals = code.globals.iter();
            globals
                .position(|it| it.origin == Origin::Library && it.name.as_str() == name)
                .map(GlobalId::from)
        };
        Self {
            current_port: find("current-output-port"),
            handler: find("%handler"),
            winds: find("%winds"),
        }
    }

    /// The procedure `current-output-port`.
    pub fn parameter(self, state: &mut State) -> Set {
        self.current_port.map_or(Set::EMPTY, |global| state.store.read(state.global_cell(global)))
    }

    /// The box in which that keeps its value.
    pub fn port_boxes(self, state: &mut State) -> Set {
        let (parameter, mut boxes) = (self.parameter(state), Vec::new());
        for &closure in state.store.values.members(parameter).iter() {
            let count = state.store.values.as_object(closure).map_or(0, |it| it.fields);
            boxes.extend((0..count).map(|index| state.store.field(closure, index).0));
        }
        let all = state.store.values.union_all(boxes);
        state
            .store
            .values
            .filter(all, |values, id| values.as_object(id).is_some_and(|it| it.class == Class::Box))
    }

    /// Each port that is ever the current one.
    pub fn current_ports(self, state: &mut State) -> Set {
        let boxes = self.port_boxes(state);
        state.store.fields(boxes, 0).0
    }
}

/// Its name, if it is the library's.
pub fn library_name(procedure: &Procedure) -> &'static str {
    procedure.name.filter(|_| !procedure.span.is_known()).map_or("", Symbol::as_str)
}

/// What a comparison of characters tests of their codes.
pub fn comparison(procedure: &Procedure) -> Option<Primitive> {
    Some(match library_name(procedure) {
        "char=?" => Primitive::NumberEqual,
        "char<?" => Primitive::Less,
        "char>?" => Primitive::Greater,
        "char<=?" => Primitive::AtMost,
        "char>=?" => Primitive::AtLeast,
        _ => return None,
    })
}

impl Evaluation<'_> {
    /// The result of a body on its parameters, if it has a model that suits them.
    pub fn model(&mut self, procedure: &Procedure, parameters: &[Term]) -> Option<Step<Term>> {
        let printing = self.setting.problem.text?;
        let outer = std::mem::replace(&mut self.facts.at, procedure.entry);
        let first = parameters.first().map(|&term| self.current(term));
        let second = parameters.get(1).map(|&term| self.current(term));
        let values = self.values();
        let result = match (library_name(procedure), first, second) {
            ("string-concatenate", Some(list), None) => {
                self.may_fail_unless(|e| e.is_list_of(list, STRING));
                Some(ropes::make(self, Rope::Join, &[list]))
            }
            ("%string-part", Some(text), Some(range)) if values.kinds(range) == NULL => {
                self.may_fail_unless(|e| e.values().kinds(text) == STRING);
                Some(
                    self.require(parameters[0], STRING)
                        .and_then(|text| ropes::make(self, Rope::Spelling, &[text])),
                )
            }
            ("string->list", Some(text), Some(range)) if values.kinds(range) == NULL => {
                self.listed(text)
            }
            ("reverse", Some(list), None) => self.reversed(list),
            ("%put", Some(text), Some(port)) if !values.may_be(text, BYTES) => {
                Some(self.put(printing, text, port))
            }
            ("get-output-string", Some(ports), None) => {
                let ports = self.output_ports(ports);
                self.note(Event::Read(ports));
                Some(self.value(ports).and_then(|_| ropes::make(self, Rope::Content, &[ports])))
            }
            _ => None,
        };
        self.facts.at = outer;
        result
    }

    /// A comparison of characters, on the caller's own terms so that it narrows them.
    pub fn model_of_call(&mut self, callees: Set, operands: &[Term]) -> Option<Step<Term>> {
        let is_text = self.setting.problem.text.is_some();
        if !is_text
            && !operands.iter().any(|&it| matches!(self.origin(it), facts::Origin::Name(..)))
        {
            return None;
        }
        let only = self.values().only(callees)?;
        let (id, _) = self.values().as_closure(only)?;
        let test = comparison(&self.code().procedures[id.index()])?;
        if !is_text {
            return names::compare(self, test, operands);
        }
        let sets: Vec<_> = operands.iter().map(|&term| self.current(term)).collect();
        let are_chars = sets.len() > 1 && sets.iter().all(|&set| self.values().kinds(set) == CHAR);
        if !are_chars && sets.len() != 2 {
            return None;
        }
        self.may_fail_unless(|_| are_chars);
        chars::compare(self, test, operands, true)
    }

    fn is_list_of(&mut self, list: Set, kinds: Kinds) -> bool {
        let store = &mut self.state.store;
        let spine = store.spine(list);
        let fits = |&pair: &ProducerId| {
            let (element, _) = store.field(pair, CAR);
            !store.values.may_be(element, !kinds)
        };
        spine.pairs.iter().all(fits) && !store.values.may_be(spine.ends, !NULL)
    }

    /// The characters of short known strings, in their order.
    fn listed(&mut self, strings: Set) -> Option<Step<Term>> {
        let (site, store) = (self.site(), &mut self.state.store);
        let mut lists = Vec::new();
        for &id in store.values.members(strings).iter() {
            let Atom::String(text) = store.values.as_atom(id)?.clone() else { return None };
            if text.chars().count() > LONGEST_LISTED {
                return None;
            }
            let null = store.values.sort(NULL);
            lists.push(text.char_indices().rfold(null, |rest, (offset, c)| {
                let fields = [store.values.atom(Atom::Char(c)), rest];
                store.make(
                    site,
                    Which::CharOf(id, offset as u32),
                    Class::Pair(Lineage::Made),
                    &fields,
                )
            }));
        }
        let set = store.values.union_all(lists);
        Some(self.value(set))
    }

    /// A list of pieces of text, backwards: a copy of each pair, with the links turned round. A loop
    /// that conses several pieces in a round then keeps them in order.
    fn reversed(&mut self, list: Set) -> Option<Step<Term>> {
        let (site, most) = (self.site(), self.limits().longest_copy);
        let store = &mut self.state.store;
        let spine = store.spine(list);
        let (pairs, all) = (spine.pairs, spine.set);
        let elements = store.of_pairs(all, CAR);
        let is_text = store.values.may_be(elements, STRING | CHAR);
        if !is_text || pairs.len() > most || pairs.iter().any(|&id| store.is_input_pair(id)) {
            return None;
        }
        let null = store.values.sort(NULL);
        // A copy of a copy is a copy of the original, so there are only so many.
        let copy = |store: &mut Store, mut id, fields: [Set; 2]| {
            while let Some(Lineage::Copy(original)) = store.lineage(id) {
                id = original;
            }
            let copy = store.at(site, Which::CopyOf(id), Class::Pair(Lineage::Copy(id)), 2);
            store.fill(copy, &fields);
            store.values.single(copy)
        };
        let mut links = vec![(null, list)];
        for &id in pairs.iter() {
            let [first, rest] = [CAR, CDR].map(|field| store.field(id, field).0);
            links.push((copy(store, id, [first, Set::EMPTY]), rest));
        }
        let mut results = Vec::new();
        for (earlier, later) in links {
            results.extend(store.values.may_be(later, NULL).then_some(earlier));
            let later = store.values.select(later, PAIR);
            for &id in store.values.members(later).iter() {
                copy(store, id, [Set::EMPTY, earlier]);
            }
        }
        let set = store.values.union_all(results);
        self.may_fail_unless(|e| e.is_list_of(list, !0));
        Some(self.value(set))
    }

    /// A port holds the set of what is written to it. The order is read off the traces.
    fn put(&mut self, printing: Printing, text: Set, optional_port: Set) -> Step<Term> {
        let named = self.state.store.of_pairs(optional_port, CAR);
        let is_current = self.values().may_be(optional_port, NULL);
        let current = if is_current { printing.current_ports(self.state) } else { Set::EMPTY };
        let all = self.values().union(named, current);
        let (named, ports) = (self.output_ports(named), self.output_ports(all));
        self.may_fail_unless(|e| {
            let [open, binary] = [1, 2].map(|field| e.state.store.fields(ports, field).0);
            let more = e.state.store.of_pairs(optional_port, CDR);
            let values = e.values();
            values.only(open).is_some()
                && values.kinds(binary) == FALSE
                && !values.may_be(more, PAIR)
        });
        if ports == Set::EMPTY {
            return Err(Stopped);
        }
        self.state.store.assign(ports, WRITTEN, text);
        let place = self.state.store.contexts.place(self.code(), self.site());
        self.note(Event::Write { text, named, is_current, place });
        let result = self.values().sort(UNSPECIFIED);
        self.value(result)
    }

    /// Anything else makes the call fail.
    fn output_ports(&mut self, set: Set) -> Set {
        let (port, records) =
            (Class::Record(Symbol::new("output-port")), self.values().select(set, RECORD));
        let ports = self
            .values()
            .filter(records, |values, id| values.as_object(id).is_some_and(|it| it.class == port));
        self.may_fail_unless(|_| ports == set);
        ports
    }
}
