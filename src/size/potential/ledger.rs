//! The inequalities of one rule: what each term of a path is given, less what is asked of it.
//!
//! What is asked of a built term is passed on to its operands, at the cost of its own pairs. What
//! is left on a term that is taken apart is passed on to its fields, and its own pair is a gain.
//! No term may then be left in debt, unless its size has a bound by which to pay the debt off.

use super::uses::{Count, MANY};
use super::{Account, Item, Name, Rule, Sum, System, Tally, Unknown};
use crate::analysis::domain::kinds::{PAIR, RECORD};
use crate::effort;
use crate::size::paths::Measure::{self, Inside, Length, Magnitude};
use crate::size::paths::{Call, Distance, Event, Field, Form, Quantity, Role, TermId, Terms};

impl System<'_> {
    /// Gives what is left of the constant, at the last degree.
    pub(super) fn add(&mut self, rule: &Rule, toll: Option<Unknown>) -> Sum {
        let counts = self.uses.on(self.functions, rule);
        let (mut passed_up, mut left) = (Sum::default(), Sum::default());
        toll.into_iter().for_each(|toll| passed_up.add(toll, -1));
        for degree in 0..self.degrees {
            effort::spend(8 * counts.len());
            let mut ledger = Ledger {
                rule,
                terms: &rule.path.terms,
                degree,
                balances: vec![Default::default(); counts.len()],
                distances: vec![Sum::default(); self.functions[rule.function].distances.len()],
                constant: passed_up,
                passed_up: Sum::default(),
                system: self,
            };
            ledger.open();
            rule.calls.iter().for_each(|&(call, tally)| ledger.call(call, tally));
            ledger.globals();
            ledger.terms.ids().rev().for_each(|term| ledger.build(term, counts[term.index()]));
            ledger.close();
            (left, passed_up) = (ledger.constant, ledger.passed_up);
            self.cone.require(left.clone());
        }
        left
    }
}

struct Ledger<'l, 's> {
    system: &'l mut System<'s>,
    rule: &'l Rule<'l>,
    terms: &'l Terms,
    degree: u8,
    /// For each term, a multiple of each measure.
    balances: Vec<[Sum; 3]>,
    distances: Vec<Sum>,
    constant: Sum,
    /// What is left to the constant of the next degree.
    passed_up: Sum,
}

/// What is known of how large one measure of a term is.
#[derive(Clone, Copy, Default)]
struct Bound {
    most: Option<u32>,
    is_linear: bool,
}

impl Ledger<'_, '_> {
    fn account(&self, tally: Tally) -> Account {
        Account { tally, degree: self.degree }
    }

    fn balance(&mut self, term: TermId, measure: Measure) -> &mut Sum {
        &mut self.balances[term.index()][measure as usize]
    }

    /// Adds a multiple of some prices to a term's balances.
    fn post(&mut self, term: TermId, times: i64, name: impl Fn(Measure) -> Name) {
        for measure in Measure::ALL {
            if self.terms[term].limit(measure) != Some(0) {
                let price = self.system.cone.unknown(name(measure));
                self.balance(term, measure).add(price, times);
            }
        }
    }

    /// Enters the function's own potential, and what its result must hold.
    fn open(&mut self) {
        let (id, account) = (self.rule.function, self.account(self.rule.tally));
        for (slot, term) in self.rule.path.slots.iter().enumerate() {
            if let &Some(term) = term {
                self.post(term, 1, |measure| Name::Price(account, id, Item::Slot(slot, measure)));
            }
        }
        for (index, distance) in self.distances.iter_mut().enumerate() {
            distance.add(self.system.price(account, id, Item::Distance(index)), 1);
        }
        self.constant.add(self.system.price(account, id, Item::Call), 1);
        if self.system.functions[id].role == Role::Opaque {
            self.constant.add(self.system.price(account, id, Item::Closure), 1);
        }
        if let Some(result) = self.rule.path.result {
            self.post(result, -1, |measure| Name::Price(account, id, Item::Result(measure)));
        }
    }

    fn call(&mut self, call: &Call, tally: Tally) {
        let (id, account) = (call.function, self.account(tally));
        self.constant.add(self.system.price(account, id, Item::Call), -1);
        for (slot, term) in call.slots.iter().enumerate() {
            if let &Some(term) = term {
                self.post(term, -1, |measure| Name::Price(account, id, Item::Slot(slot, measure)));
            }
        }
        let functions = self.system.functions;
        for (index, distance) in functions[id].distances.iter().enumerate() {
            let price = self.system.price(account, id, Item::Distance(index));
            self.pay_distance(distance, call, price);
        }
        if tally == Tally::Tree {
            self.post(call.result, 1, |measure| Name::Price(account, id, Item::Result(measure)));
        }
    }

    /// Pays for a distance between a call's operands, out of one of the function's own if it can.
    fn pay_distance(&mut self, distance: &Distance, call: &Call, price: Unknown) {
        let terms = self.terms;
        let [(a, x), (b, y)] = [distance.ahead, distance.behind].map(|side| {
            match side.map(|slot| call.slots[slot]).expect("no distance involves what is held") {
                Quantity::Value(term) => terms.linear(term),
                other => (other, 0),
            }
        });
        let offset = distance.offset + x - y;
        let own = |side: Quantity<usize>| side.map(|slot| self.rule.path.slots[slot]);
        let mut distances = self.system.functions[self.rule.function].distances.iter().enumerate();
        let same = distances.find(|(_, it)| (own(it.ahead), own(it.behind)) == (Some(a), Some(b)));
        let more = if let Some(least) = terms.least(b, a) {
            (offset - least).max(0)
        } else {
            offset.max(0)
        };
        if let Some((index, own)) = same {
            // It falls by no more than it is known to be.
            let height = terms.least(a, b).map_or(0, |least| (least + own.offset).max(0));
            self.distances[index].add(price, -1);
            return self.constant.add(price, -(offset - own.offset).max(-height));
        }
        self.constant.add(price, -more);
        if terms.least(b, a).is_none() {
            let mut asked = Sum::default();
            asked.add(price, -1);
            if terms.least(Quantity::Zero, a) < Some(0) {
                self.pass_to_quantity(a, &asked);
            }
            if terms.least(b, Quantity::Zero) < Some(0) {
                self.pass_to_quantity(b, &asked);
            }
        }
    }

    fn pass_to_quantity(&mut self, quantity: Quantity, asked: &Sum) {
        match quantity {
            Quantity::Zero => {}
            Quantity::Value(term) => self.balance(term, Magnitude).add_sum(asked, 1),
            Quantity::Measured(term, measure) => self.balance(term, measure).add_sum(asked, 1),
        }
    }

    /// Reading an assigned global takes its potential out. What it then holds must be paid for
    /// before anyone else can read it, which after the entry has returned nobody does.
    fn globals(&mut self) {
        let (account, holders) =
            (self.account(Tally::Tree), std::mem::take(&mut self.system.holders));
        for (global, users) in &holders {
            let (name, mut held) = (|measure| Name::Held(account, *global, measure), None);
            for event in &self.rule.path.events {
                let put_back = match event {
                    Event::Read(own, term) if own == global => {
                        self.post(*term, 1, name);
                        held.replace(*term)
                    }
                    Event::Write(own, term) if own == global => {
                        held = Some(*term);
                        None
                    }
                    Event::Call(call) if users.contains(&call.function) => held.take(),
                    _ => None,
                };
                put_back.into_iter().for_each(|term| self.post(term, -1, name));
            }
            if self.system.functions[self.rule.function].role != Role::Entry {
                held.into_iter().for_each(|term| self.post(term, -1, name));
            }
        }
        self.system.holders = holders;
    }

    /// Passes what is asked of a built term on to its operands.
    fn build(&mut self, id: TermId, count: Count) {
        self.pay_closure(id, count);
        let term = &self.terms[id];
        if matches!(term.form, Form::Leaf | Form::Loaded | Form::Part(..)) {
            return;
        }
        let is_passed_on = match term.form {
            Form::Joined(_) => term.parts.is_empty() && term.limit(Length).is_none(),
            Form::Element(_) => false,
            _ => true,
        };
        let asked = match is_passed_on {
            true => std::mem::take(&mut self.balances[id.index()]),
            false
                if term.parts.is_empty() && self.balances[id.index()].iter().all(Sum::is_empty) =>
            {
                return;
            }
            false => self.lend(id),
        };
        let [length, inside, magnitude] = &asked;
        match &term.form {
            &Form::Pair(car, cdr) => {
                self.constant.add_sum(length, 1);
                self.pass(car, [inside, inside, magnitude]);
                self.pass(cdr, [length, inside, magnitude]);
            }
            Form::Record(_, fields) => {
                self.constant.add_sum(inside, 1);
                fields.iter().for_each(|&field| self.pass(field, [inside, inside, magnitude]));
            }
            Form::Joined(all) => {
                all.iter().for_each(|&own| self.pass(own, [length, inside, magnitude]))
            }
            &Form::Element(list) => self.pass(list, [&Sum::default(), inside, magnitude]),
            &Form::Integer(base, offset) => {
                let is_above = |a, b, least: i64| self.terms.least(a, b) >= Some(least.max(0));
                let change = match () {
                    _ if is_above(base, Quantity::Zero, -offset) => offset,
                    _ if is_above(Quantity::Zero, base, offset) => -offset,
                    _ => offset.abs(),
                };
                self.constant.add_sum(magnitude, change);
                self.pass_to_quantity(base, magnitude);
            }
            Form::Scalar(multiples, constant) => {
                self.constant.add_sum(magnitude, *constant);
                for &(operand, measure, times) in multiples {
                    self.balance(operand, measure).add_sum(magnitude, times);
                }
            }
            _ => {}
        }
    }

    fn pass(&mut self, term: TermId, sums: [&Sum; 3]) {
        for (measure, sum) in Measure::ALL.into_iter().zip(sums) {
            self.balance(term, measure).add_sum(sum, 1);
        }
    }

    /// Gives a term a potential of its own, and says what that asks of its operands.
    fn lend(&mut self, id: TermId) -> [Sum; 3] {
        let first = self.system.cone.unknowns();
        // All of an element lies inside its list, so its length has the price of the inside.
        let is_element = matches!(self.terms[id].form, Form::Element(_));
        Measure::ALL.map(|measure| {
            let shared = if is_element && measure == Length { Inside } else { measure };
            let price = self.system.cone.unknown(Name::Fresh(3 * first + shared as usize));
            self.balance(id, measure).add(price, 1);
            let mut asked = Sum::default();
            asked.add(price, -1);
            asked
        })
    }

    /// Pays for the calls that will be made of a closure by those who cannot see into it.
    fn pay_closure(&mut self, id: TermId, count: Count) {
        let (functions, term) = (self.system.functions, &self.terms[id]);
        for (tally, times) in Tally::ALL.into_iter().zip(count).filter(|own| own.1 > 0) {
            let account = self.account(tally);
            let is_input =
                self.rule.path.slots[..functions[self.rule.function].inputs].contains(&Some(id));
            match term.form {
                Form::Closure(procedure, _) if times == MANY => {
                    self.system.empty(account, &[procedure])
                }
                Form::Closure(procedure, _) => {
                    let Some(&function) = functions.opaque.get(&procedure) else { continue };
                    let times = -i64::from(times);
                    self.constant.add(self.system.price(account, function, Item::Closure), times);
                    for (slot, held) in self.rule.path.holdings[&id].iter().enumerate() {
                        let name =
                            |measure| Name::Price(account, function, Item::Slot(slot, measure));
                        held.iter().for_each(|&held| self.post(held, times, name));
                    }
                }
                // The function's caller has paid for its inputs.
                _ if is_input && times != MANY => {}
                _ => match &term.procedures {
                    Some(procedures) => self.system.empty(account, procedures),
                    None => self
                        .system
                        .empty(account, &Vec::from_iter(functions.opaque.keys().copied())),
                },
            }
        }
    }

    /// Passes what is left on each term down to its fields, and settles every debt.
    fn close(&mut self) {
        let (terms, id) = (self.terms, self.rule.function);
        let mut bounds = vec![[Bound::default(); 3]; terms.count()];
        for (slot, term) in self.rule.path.slots.iter().enumerate() {
            for (term, measure) in term.iter().flat_map(|term| Measure::ALL.map(|own| (term, own)))
            {
                let is_linear = self.system.bounded.contains(&(id, Item::Slot(slot, measure)));
                bounds[term.index()][measure as usize].is_linear |= is_linear;
            }
        }
        for own in terms.ids() {
            let term = &terms[own];
            for (measure, bound) in Measure::ALL.into_iter().zip(&mut bounds[own.index()]) {
                bound.most = [bound.most, term.limit(measure)].into_iter().flatten().min();
                bound.is_linear |= matches!(term.form, Form::Loaded);
            }
            let sums = std::mem::take(&mut self.balances[own.index()]);
            let ([length, inside, magnitude], known) = (&sums, bounds[own.index()]);
            for &(field, part) in &term.parts {
                let spine = if field == Field::Cdr { Length } else { Inside };
                self.pass(part, [&sums[spine as usize], inside, magnitude]);
                for (bound, from) in bounds[part.index()].iter_mut().zip([spine, Inside, Magnitude])
                {
                    bound.most = known[from as usize].most;
                    bound.is_linear |= known[from as usize].is_linear;
                }
            }
            if term.kinds == PAIR && !term.parts.is_empty() {
                self.constant.add_sum(length, 1);
                continue;
            }
            if term.kinds == RECORD && !term.parts.is_empty() {
                self.constant.add_sum(inside, 1);
            }
            sums.into_iter().zip(known).for_each(|(sum, bound)| self.settle(sum, bound));
        }
        for (index, sum) in std::mem::take(&mut self.distances).into_iter().enumerate() {
            let is_linear = self.system.bounded.contains(&(id, Item::Distance(index)));
            self.settle(sum, Bound { most: None, is_linear });
        }
    }

    /// Requires a balance not to be negative, or else pays its debt from a constant.
    fn settle(&mut self, mut balance: Sum, bound: Bound) {
        if !balance.may_be_negative() || bound.most == Some(0) {
            return;
        }
        let has_next = self.degree + 1 < self.system.degrees || self.system.forgives;
        let can_pass_up = bound.is_linear && has_next;
        if bound.most.is_some() || can_pass_up {
            let debt = self.system.cone.unknown(Name::Shortfall(balance.clone(), bound.most));
            balance.add(debt, 1);
            match bound.most {
                Some(most) => self.constant.add(debt, -i64::from(most)),
                None => self.passed_up.add(debt, -1),
            }
        }
        self.system.cone.require(balance);
    }
}
