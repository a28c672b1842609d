//! `syntax-case`, `syntax` and `quasisyntax`, and `syntax-rules` as a procedure.

use super::Rules;
use super::compile::{Compiler, literal_names};
use super::translate::Translator;
use crate::builtins::primitives::Primitive;
use crate::diagnostic::{Diagnostic, Result};
use crate::expand::expander::Expander;
use crate::expand::keywords::Phrase;
use crate::expand::scope::Binding;
use crate::ir::{ExpressionId, VariableId};
use crate::support::deeper;
use crate::syntax::{Datum, Kind, Span, Symbol, elements, joined};

/// A fresh pattern variable, its number of ellipses, and the expression that it stands for.
type Hole = (Symbol, usize, Datum);

impl Expander<'_> {
    pub fn syntax_case(&mut self, phrase: Phrase) -> Result<ExpressionId> {
        let [value, literals, clauses @ ..] = phrase.operands else {
            return Err(phrase.malformed());
        };
        let (literals, value) = (literal_names(phrase, literals)?, self.expression(value)?);
        let (input, mut arms) = (self.temporary("form", phrase.span), Vec::new());
        for clause in clauses {
            let Some([pattern, fender @ .., body]) = clause.as_list().filter(|own| own.len() <= 3)
            else {
                return Err(phrase.expected(clause, "a clause `(pattern [fender] expression)`"));
            };
            let (mut rules, span) = (Rules::new(self.context.scope), clause.span);
            let mut compiler = Compiler::new(self, &mut rules, None, literals);
            let (pattern, bound) = (compiler.pattern(pattern, 0)?, compiler.bound);
            let mut tests = vec![Translator::new(self, &rules, span).test(pattern, input)?];
            // The fender and the body each take the form apart, so no clause is copied or closed over.
            let mut with_variables = |form: &Datum| {
                let mut translator = Translator::new(self, &rules, span);
                let (lets, slots) = (translator.bindings(pattern, input)?, translator.slots);
                self.scoped(|this| {
                    for &(name, slot, depth) in &bound {
                        this.bind(name, Binding::Pattern(slots[&slot], depth));
                    }
                    this.expression(form).map(|value| this.lets(lets, value, span))
                })
            };
            tests.extend(fender.first().map(&mut with_variables).transpose()?);
            let body = with_variables(body)?;
            arms.push((self.conjunction(tests, span), body));
        }
        let choice = self.first_match(arms, input, phrase.span)?;
        Ok(self.lets(vec![(input, value)], choice, phrase.span))
    }

    fn first_match(
        &mut self,
        arms: Vec<(ExpressionId, ExpressionId)>,
        form: VariableId,
        span: Span,
    ) -> Result<ExpressionId> {
        let form = self.local(form, span);
        let failure = self.call_library("%invalid-syntax", [form], span)?;
        Ok(arms
            .into_iter()
            .rfold(failure, |rest, (test, body)| self.branch(test, body, rest, span)))
    }

    /// The transformer that does what the rules do.
    pub fn rules_procedure(&mut self, rules: &Rules, span: Span) -> Result<ExpressionId> {
        let [form, operands] = ["form", "operands"].map(|name| self.temporary(name, span));
        let mut arms = Vec::new();
        for rule in &rules.rules {
            let mut translator = Translator::new(self, rules, rule.source.span);
            let test = translator.test(rule.pattern, operands)?;
            let lets = translator.bindings(rule.pattern, operands)?;
            let body = translator.template(rule.template)?;
            arms.push((test, self.lets(lets, body, span)));
        }
        let (choice, rest) =
            (self.first_match(arms, form, span)?, self.unary(Primitive::Cdr, form, span));
        let body = self.lets(vec![(operands, rest)], choice, span);
        Ok(self.procedure(vec![form], None, body, span))
    }

    pub fn syntax_template(&mut self, template: &Datum) -> Result<ExpressionId> {
        let mut rules = Rules::new(self.context.scope);
        let mut compiler = Compiler::new(self, &mut rules, None, &[]);
        let (root, outer) = (compiler.template(template, false)?, compiler.outer);
        let mut translator = Translator::new(self, &rules, template.span);
        translator.slots.extend(outer);
        translator.template(root)
    }

    pub fn quasisyntax(&mut self, template: &Datum) -> Result<ExpressionId> {
        let (mut holes, span) = (Vec::new(), template.span);
        let template = self.with_holes(template, 0, &mut holes)?;
        self.scoped(|this| {
            let mut lets = Vec::new();
            for (name, depth, value) in holes {
                let variable = this.variable(name, value.span);
                lets.push((variable, this.expression(&value)?));
                this.bind(name, Binding::Pattern(variable, depth));
            }
            let body = this.syntax_template(&template)?;
            Ok(this.lets(lets, body, span))
        })
    }

    /// The template with a pattern variable for each `#,` and `#,@` that is under `level` more `` #` ``.
    fn with_holes(
        &mut self,
        template: &Datum,
        level: usize,
        holes: &mut Vec<Hole>,
    ) -> Result<Datum> {
        let span = template.span;
        self.charge(1, span)?;
        let (mut items, tail) = match &template.kind {
            Kind::List(_) | Kind::Dotted(_) => elements(template),
            Kind::Vector(items) => (&items[..], None),
            _ => return Ok(template.clone()),
        };
        let (is_vector, mut tail) = (matches!(template.kind, Kind::Vector(_)), tail.cloned());
        let level = match (self.escape(template), level, items) {
            (Some("unsyntax"), 0, [_, value]) => return Ok(self.hole(value, 0, holes)),
            (Some("quasisyntax"), ..) => level + 1,
            (Some(_), 0, _) => {
                return Err(Diagnostic::error(span, "`#,@` has no list to splice into"));
            }
            (Some(_), ..) => level - 1,
            // `(a . #,b)` is read as `(a unsyntax b)`.
            (None, _, [front @ .., _, _]) if tail.is_none() && !is_vector => {
                let back = Datum::list(items[front.len()..].to_vec(), items[front.len()].span);
                if self.escape(&back).is_some() {
                    (items, tail) = (front, Some(back));
                }
                level
            }
            _ => level,
        };
        let mut parts = Vec::new();
        for item in items {
            match (self.escape(item), level) {
                (Some(word @ ("unsyntax" | "unsyntax-splicing")), 0) => {
                    for value in &item.children()[1..] {
                        parts.push(self.hole(value, usize::from(word != "unsyntax"), holes));
                        parts.extend((word != "unsyntax").then(|| self.library_name("...", span)));
                    }
                }
                _ => parts.push(deeper(|| self.with_holes(item, level, holes))?),
            }
        }
        let tail = tail.map(|tail| self.with_holes(&tail, level, holes)).transpose()?;
        Ok(if is_vector { Datum::vector(parts, span) } else { joined(&parts, tail.as_ref(), span) })
    }

    fn escape(&self, form: &Datum) -> Option<&'static str> {
        let [head, _, ..] = form.as_list()? else { return None };
        self.word(head)
            .filter(|word| matches!(*word, "quasisyntax" | "unsyntax" | "unsyntax-splicing"))
    }

    fn hole(&mut self, value: &Datum, depth: usize, holes: &mut Vec<Hole>) -> Datum {
        let name = self.library_name("part", value.span);
        holes.extend(name.as_symbol().map(|name| (name, depth, value.clone())));
        name
    }
}
