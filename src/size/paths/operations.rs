//! The primitives on symbolic values. One that has no case here gives a value of unknown size.

use super::Hazards;
use super::execution::{Ending, Execution, Step};
use super::terms::{Field, Form, Measure, NODES, Quantity, TermId, is_unique, small};
use crate::analysis::Observed;
use crate::analysis::domain::kinds::{self, *};
use crate::builtins::library::TIDY_RESIDUAL;
use crate::builtins::primitives::Primitive;
use crate::builtins::record_types::is_a;
use crate::builtins::signature::{Action, Comparison};
use crate::syntax::{Atom, Span};

impl Execution<'_, '_> {
    pub fn operate(
        &mut self,
        primitive: Primitive,
        operands: &[TermId],
        observed: &Observed,
    ) -> Step<TermId> {
        use Primitive::*;
        if self.sees_a_change(primitive, operands, observed) {
            if observed.result.nodes.is_none() {
                self.note(|hazards| &mut hazards.stored);
            }
            return Ok(self.add(Form::Leaf, ANY));
        }
        if let (Some((accepted, sure)), &[operand]) = (accepted_by(primitive), operands) {
            let holds = self.test(operand, accepted, sure)?;
            return Ok(self.boolean(holds));
        }
        if let Some(result) = self.calculate(primitive, operands)? {
            return Ok(result);
        }
        let sum = |terms: &[TermId], measure| terms.iter().map(|&id| (id, measure, 1)).collect();
        let form = match (primitive, operands) {
            (ConsoleRead, _) => return Err(self.blocked("this reads input of unknown size")),
            // Here the analysis follows a model, which need not take as long as the real code.
            (Concrete, _) if !self.is_tidying() => {
                return Err(self.blocked("the specializer's work on shapes here is not followed"));
            }
            (Cons, &[car, cdr]) => return Ok(self.list(&[car], cdr)),
            (Car, &[pair]) => return self.select(pair, Field::Car),
            (Cdr, &[pair]) => return self.select(pair, Field::Cdr),
            (Eq | Eqv | Equal | CharEqual, &[a, b]) => match self.same(a, b)? {
                Some(holds) => return Ok(self.boolean(holds)),
                None => Form::Leaf,
            },
            (Memq | Memv | Member, &[item, list]) => {
                let kinds = match self.path.terms[list].elements.clone() {
                    Some(atoms) if self.is_among(item, &atoms)? => PAIR,
                    Some(_) => return Ok(self.boolean(false)),
                    None => PAIR | FALSE,
                };
                return Ok(self.add(Form::Joined(vec![list]), kinds));
            }
            (Assq | Assv | Assoc, &[_, list]) | (VectorRef, &[list, _]) => Form::Element(list),
            (Append, &[list, tail]) if self.path.terms[list].kinds == NULL => return Ok(tail),
            (Append | ListToVector | VectorToList, _) => Form::Joined(operands.to_vec()),
            (Vector, _) => {
                let end = self.path.terms.atom(Atom::Null, self.at);
                Form::Joined(vec![self.list(operands, end)])
            }
            (Length | VectorLength, &[of]) => {
                Form::Integer(Quantity::Measured(of, Measure::Length), 0)
            }
            (StringLength, &[of]) => Form::Integer(Quantity::Measured(of, Measure::Magnitude), 0),
            (StringAppend, _) => Form::Scalar(sum(operands, Measure::Magnitude), 0),
            (Substring, _) => Form::Scalar(sum(&operands[..1], Measure::Magnitude), 0),
            (ListToString, _) => Form::Scalar(sum(operands, Measure::Length), 0),
            (Record, &[tag, ref fields @ ..]) => match self.path.terms[tag].atom() {
                Some(&Atom::Symbol(tag)) => Form::Record(tag, fields.to_vec()),
                _ => Form::Leaf,
            },
            (IsRecord, &[value, tag]) => {
                let holds = match (&self.path.terms[value].form, self.path.terms[tag].atom()) {
                    (&Form::Record(own, _), Some(&Atom::Symbol(tag))) => is_a(own, tag),
                    _ => self.test(value, RECORD, NOTHING)?,
                };
                return Ok(self.boolean(holds));
            }
            (RecordRef, &[record, _, index]) => match self.field_index(index) {
                Some(index) => return self.select(record, Field::OfRecord(index)),
                None => Form::Leaf,
            },
            _ => Form::Leaf,
        };
        let makes_nodes = observed.result.kinds & NODES != 0 && observed.result.nodes.is_none();
        let is_unrelated = !matches!(primitive.row().action, Action::Selects(_));
        if matches!(form, Form::Leaf) && makes_nodes && is_unrelated {
            self.note(|hazards| &mut hazards.inflating);
        }
        Ok(self.add(form, ANY))
    }

    /// Whether the primitive reads a field that may have been stored into. Its result is then no
    /// part of the operand as that was made, and a walk over the operand may not end.
    fn sees_a_change(
        &mut self,
        primitive: Primitive,
        operands: &[TermId],
        seen: &Observed,
    ) -> bool {
        use Primitive::*;
        let (row, seen) = (primitive.row(), &seen.operands);
        let is_deep = seen.iter().any(|operand| operand.changes);
        let changes = match (primitive, row.action) {
            (RecordRef, _) => {
                return self
                    .field_index(operands[2])
                    .is_none_or(|index| seen[0].field_changes(index));
            }
            (_, Action::Selects(Some(index))) => return seen[0].field_changes(index as u32),
            (_, Action::Selects(None)) => return is_deep,
            (Length | IsList | ListToString | ListToVector | Append, _) => seen[0].list_changes,
            (Memq | Memv | Assq | Assv, _) => seen[1].list_changes,
            (VectorToList, _) if is_deep => {
                self.note(|hazards| &mut hazards.inflating);
                return true;
            }
            // Comparing ends when either operand does.
            (Equal, _) => seen.iter().all(|operand| operand.changes),
            (_, Action::Searches(_) | Action::Compares(Comparison::Contents)) => is_deep,
            (_, Action::Prints) => is_deep && row.gives != 0,
            // What is read may have datum labels.
            (Read, _) => true,
            _ => false,
        };
        if changes {
            self.note(|hazards| &mut hazards.circular);
            self.note(|hazards| &mut hazards.inflating);
        }
        changes
    }

    fn is_tidying(&self) -> bool {
        let code = self.exploration.code;
        let name = code.procedures[code.procedure_id_at(self.at).index()].name;
        name.is_some_and(|name| name.as_str() == TIDY_RESIDUAL)
    }

    pub fn note(&mut self, hazard: fn(&mut Hazards) -> &mut Option<Span>) {
        let place = self.place();
        hazard(&mut self.exploration.hazards).get_or_insert(place);
    }

    pub fn boolean(&mut self, truth: bool) -> TermId {
        self.add(Form::Leaf, if truth { TRUE } else { FALSE })
    }

    pub fn list(&mut self, items: &[TermId], tail: TermId) -> TermId {
        items.iter().rev().fold(tail, |tail, &item| self.add(Form::Pair(item, tail), PAIR))
    }

    pub fn select(&mut self, object: TermId, field: Field) -> Step<TermId> {
        self.require(object, if matches!(field, Field::OfRecord(_)) { RECORD } else { PAIR })?;
        self.path.terms.part(object, field).ok_or(Ending::Failed)
    }

    fn field_index(&self, index: TermId) -> Option<u32> {
        small(self.path.terms[index].atom()?)?.try_into().ok()
    }

    /// Whether two values are the same, if that can be put as a fact about one of them.
    fn same(&mut self, a: TermId, b: TermId) -> Step<Option<bool>> {
        let terms = &self.path.terms;
        if let (Some(a), Some(b)) = (terms.integer(a), terms.integer(b)) {
            return self.are_equal(a, b).map(Some);
        }
        let known = |term: TermId| terms[term].atom().filter(|atom| is_unique(atom)).cloned();
        match (known(a), known(b)) {
            (_, Some(atom)) => self.is_among(a, &[atom]).map(Some),
            (Some(atom), _) => self.is_among(b, &[atom]).map(Some),
            _ => Ok(None),
        }
    }

    /// Each of the atoms [`is_unique`].
    fn is_among(&mut self, id: TermId, atoms: &[Atom]) -> Step<bool> {
        let term = &self.path.terms[id];
        let is_possible = |atom: &&Atom| {
            term.kinds & kinds::kind_of(atom) != 0
                && !term.excluded.contains(atom)
                && term.atoms.as_ref().is_none_or(|own| own.contains(atom))
        };
        let possible: Vec<_> = atoms.iter().filter(is_possible).cloned().collect();
        // These kinds have one value each.
        let alone =
            possible.iter().fold(0, |all, atom| all | kinds::kind_of(atom)) & (NULL | BOOLEAN);
        let is_sure = term.kinds & !alone == 0
            || term.atoms.as_ref().is_some_and(|own| own.iter().all(|own| atoms.contains(own)));
        let holds = self.decide(!possible.is_empty(), !is_sure)?;
        match holds {
            true => self.path.terms[id].atoms = Some(possible.into()),
            false => self.path.terms[id].excluded.extend(possible),
        }
        self.require(id, if holds { ANY } else { !alone }).map(|()| holds)
    }
}

/// The kinds that a test may accept, and those that it is sure to.
fn accepted_by(test: Primitive) -> Option<(Kinds, Kinds)> {
    use Primitive::*;
    let kinds = match test {
        IsList => return Some((PAIR | NULL, NULL)),
        IsInteger => return Some((INTEGER | FLOAT, INTEGER)),
        Not => FALSE,
        IsPair => PAIR,
        IsNull => NULL,
        IsBoolean => BOOLEAN,
        IsSymbol => SYMBOL,
        IsString => STRING,
        IsChar => CHAR,
        IsNumber => NUMBER,
        IsExactInteger => INTEGER,
        IsExact => EXACT,
        IsInexact => FLOAT,
        IsVector => VECTOR,
        IsProcedure => PROCEDURE,
        _ => return None,
    };
    Some((kinds, kinds))
}
