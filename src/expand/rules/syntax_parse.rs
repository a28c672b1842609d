//! The common part of Racket's `syntax-parse`, in terms of `syntax-case`.
//!
//! A syntax class becomes a test in the fender. That means the same only where matching has no
//! choice to make, so a pattern that could backtrack is refused.

use crate::diagnostic::{Diagnostic, Result};
use crate::expand::expander::Expander;
use crate::expand::keywords::Phrase;
use crate::support::deeper;
use crate::syntax::{Datum, Kind, Symbol, elements, joined};

/// The words that a pattern does not bind.
#[derive(Default)]
struct Literals {
    by_binding: Vec<Datum>,
    by_spelling: Vec<Datum>,
}

impl Expander<'_> {
    pub fn as_syntax_case(&mut self, phrase: Phrase) -> Result<Datum> {
        let ([value, rest @ ..], span) = (phrase.operands, phrase.span) else {
            return Err(phrase.malformed());
        };
        let (mut clauses, mut literals) = (rest, Literals::default());
        while let [option, operand, later @ ..] = clauses
            && let Some(word) = self.spelling(option)
        {
            let are_names = operand.children().iter().all(|name| name.as_symbol().is_some());
            match word {
                "#:literals" if are_names => &mut literals.by_binding,
                "#:datum-literals" if are_names => &mut literals.by_spelling,
                _ => return Err(unsupported(option)),
            }
            .extend_from_slice(operand.children());
            clauses = later;
        }
        let subject = self.library_name("form", span);
        let mut choice = self.rewrite("(%invalid-syntax $0)", &[&subject], span)?;
        for clause in clauses.iter().rev() {
            let Some([pattern, body @ ..]) = clause.as_list() else {
                return Err(phrase.expected(clause, "a clause `(pattern body ...)`"));
            };
            let span = clause.span;
            let has_directives = body.first().is_some_and(|own| self.is_directive(own));
            let next = self.library_name("next", span);
            // A fender lets the analysis see what the later clauses are left with.
            let failure =
                if has_directives { Datum::list(vec![next.clone()], span) } else { choice.clone() };
            let body = self.directed(phrase, body, &literals, &failure)?;
            let own = self.parsed(&subject, pattern, &literals, [&body, &failure])?;
            choice = match has_directives {
                true => {
                    self.rewrite("(let (($0 (lambda () $1))) $2)", &[&next, &choice, &own], span)?
                }
                false => own,
            };
        }
        self.rewrite("(let (($0 $1)) $2)", &[&subject, value, &choice], span)
    }

    fn is_directive(&self, form: &Datum) -> bool {
        self.spelling(form).is_some_and(|word| word.starts_with("#:"))
    }

    /// A clause's body, under the directives that it starts with.
    fn directed(
        &mut self,
        phrase: Phrase,
        forms: &[Datum],
        literals: &Literals,
        failure: &Datum,
    ) -> Result<Datum> {
        let span = phrase.span;
        let [word, operands @ ..] = phrase.body(forms)? else { return Err(phrase.malformed()) };
        let then = |this: &mut Self, later| {
            this.nested(word.span, |this| this.directed(phrase, later, literals, failure))
        };
        match (self.spelling(word), operands) {
            _ if !self.is_directive(word) => {
                self.rewrite("(let () . $0)", &[&Datum::list(forms.to_vec(), span)], span)
            }
            (Some("#:when"), [test, later @ ..])
            | (Some("#:fail-unless"), [test, _, later @ ..]) => {
                let body = then(self, later)?;
                self.rewrite("(if $0 $1 $2)", &[test, &body, failure], span)
            }
            (Some("#:fail-when"), [test, _, later @ ..]) => {
                let body = then(self, later)?;
                self.rewrite("(if $0 $2 $1)", &[test, &body, failure], span)
            }
            (Some("#:do"), [effects, later @ ..]) => {
                let body = [effects.children(), &[then(self, later)?]].concat();
                self.rewrite("(let () . $0)", &[&Datum::list(body, span)], span)
            }
            (Some("#:with"), [pattern, value, later @ ..]) => {
                let body = then(self, later)?;
                let value = self.rewrite("(datum->syntax #f $0)", &[value], span)?;
                self.parsed(&value, pattern, literals, [&body, failure])
            }
            _ => Err(unsupported(word)),
        }
    }

    /// The form that matches one pattern, and goes on to one of two others.
    fn parsed(
        &mut self,
        value: &Datum,
        pattern: &Datum,
        literals: &Literals,
        [success, failure]: [&Datum; 2],
    ) -> Result<Datum> {
        let (span, mut tests) = (pattern.span, Vec::new());
        let pattern = self.plain_pattern(pattern, literals, &mut tests, 0)?;
        let [words, tests] = [literals.by_binding.clone(), tests].map(|it| Datum::list(it, span));
        let text = "(syntax-case $0 $1 ($2 (and . $3) $4) (_ $5))";
        self.rewrite(text, &[value, &words, &pattern, &tests, success, failure], span)
    }

    /// The pattern for `syntax-case`, under `depth` ellipses. `tests` gains what that cannot say.
    fn plain_pattern(
        &mut self,
        pattern: &Datum,
        literals: &Literals,
        tests: &mut Vec<Datum>,
        depth: usize,
    ) -> Result<Datum> {
        let span = pattern.span;
        self.charge(1, span)?;
        let (items, tail) = match &pattern.kind {
            Kind::List(_) | Kind::Dotted(_) => elements(pattern),
            Kind::Vector(items) => (&items[..], None),
            _ => return self.plain_leaf(pattern, literals, tests, depth),
        };
        if let ("~datum", [_, word]) = (self.first_word(pattern), items) {
            return self.spelt_as(word, tests, depth);
        }
        let is_ellipsis = |this: &Self, item| matches!(this.spelling(item), Some("..." | "...+"));
        let mut parts = Vec::new();
        for (index, item) in items.iter().enumerate() {
            if is_ellipsis(self, item) {
                // Only a tail that cannot be a pair leaves the ellipsis no choice.
                let is_name = |word: &str| word.ends_with(":id") || word.ends_with(":identifier");
                if tail.is_some_and(|tail| !self.spelling(tail).is_some_and(is_name)) {
                    return Err(unsupported(pattern));
                }
                parts.push(self.library_name("...", item.span));
                continue;
            }
            let next = items.get(index + 1).filter(|next| is_ellipsis(self, next));
            let inner = depth + usize::from(next.is_some());
            let part = deeper(|| self.plain_pattern(item, literals, tests, inner))?;
            if next.is_some_and(|next| self.spelling(next) == Some("...+")) {
                // Any variable in the repeated part has an element for each repetition.
                let is_variable = |own: &&Datum| {
                    self.spelling(own).is_some_and(|word| !matches!(word, "_" | "..."))
                        && !self.is_directive(own)
                        && !literals.by_binding.contains(own)
                };
                let name = part.parts().find(is_variable).ok_or_else(|| unsupported(item))?.clone();
                let all = self.under_ellipses(&name, depth_in(self, &part, &name) + 1)?;
                tests.push(self.each_passes("(pair? $0)", &all, &[], depth)?);
            }
            parts.push(part);
        }
        let tail = tail.map(|tail| self.plain_pattern(tail, literals, tests, depth)).transpose()?;
        Ok(match pattern.kind {
            Kind::Vector(_) => Datum::vector(parts, span),
            _ => joined(&parts, tail.as_ref(), span),
        })
    }

    fn plain_leaf(
        &mut self,
        leaf: &Datum,
        literals: &Literals,
        tests: &mut Vec<Datum>,
        depth: usize,
    ) -> Result<Datum> {
        let (Some(name), Some(word)) = (leaf.as_symbol(), self.spelling(leaf)) else {
            return Ok(leaf.clone());
        };
        let is_among = |all: &[Datum]| all.iter().any(|own| self.spelling(own) == Some(word));
        if is_among(&literals.by_binding) {
            return Ok(leaf.clone());
        }
        if is_among(&literals.by_spelling) || self.is_directive(leaf) {
            return self.spelt_as(leaf, tests, depth);
        }
        if word.starts_with('~') {
            return Err(unsupported(leaf));
        }
        let Some((stem, class)) = word.split_once(':') else { return Ok(leaf.clone()) };
        let test = match class {
            "id" | "identifier" => "(and (identifier? $0) (not (keyword? (syntax-e $0))))",
            "expr" => "(not (keyword? (syntax-e $0)))",
            "keyword" => "(keyword? (syntax-e $0))",
            "str" | "string" => "(string? $0)",
            "char" | "character" => "(char? $0)",
            "boolean" => "(boolean? $0)",
            "number" => "(number? $0)",
            "integer" => "(integer? $0)",
            "exact-integer" => "(exact-integer? $0)",
            "nat" | "exact-nonnegative-integer" => "(exact-nonnegative-integer? $0)",
            "exact-positive-integer" => "(exact-positive-integer? $0)",
            _ => return Err(unsupported(leaf)),
        };
        let variable = match stem {
            "" | "_" => self.library_name("part", leaf.span),
            _ => Datum::symbol(self.in_context_of(name, Symbol::new(stem)), leaf.span),
        };
        tests.push(self.each_passes(test, &variable, &[], depth)?);
        Ok(variable)
    }

    /// A new variable, which must match just this datum.
    fn spelt_as(&mut self, word: &Datum, tests: &mut Vec<Datum>, depth: usize) -> Result<Datum> {
        let variable = self.library_name("word", word.span);
        tests.push(self.each_passes(
            "(equal? (syntax->datum $0) '$1)",
            &variable,
            &[word],
            depth,
        )?);
        Ok(variable)
    }

    /// The test that holds if `text` does, with `$0` for each value of a template at this depth.
    fn each_passes(
        &mut self,
        text: &str,
        template: &Datum,
        others: &[&Datum],
        depth: usize,
    ) -> Result<Datum> {
        let span = template.span;
        let each = self.library_name("each", span);
        let mut test = self.rewrite(text, &[&[&each], others].concat(), span)?;
        for _ in 0..depth {
            test = self.rewrite("(%each-matches? (lambda ($0) $1) $0)", &[&each, &test], span)?;
        }
        let all = self.under_ellipses(template, depth)?;
        self.rewrite("(let (($0 (syntax $1))) $2)", &[&each, &all, &test], span)
    }

    fn under_ellipses(&mut self, template: &Datum, depth: usize) -> Result<Datum> {
        let span = template.span;
        (0..depth).try_fold(template.clone(), |inner, _| self.rewrite("($0 ...)", &[&inner], span))
    }
}

/// How many of the ellipses in a pattern follow its variable.
fn depth_in(expander: &Expander, mut pattern: &Datum, variable: &Datum) -> usize {
    let mut depth = 0;
    while let parts = pattern.children()
        && let Some(index) = parts.iter().position(|part| part.parts().any(|own| own == variable))
    {
        depth +=
            usize::from(parts.get(index + 1).and_then(|it| expander.spelling(it)) == Some("..."));
        pattern = &parts[index];
    }
    depth
}

fn unsupported(part: &Datum) -> Box<Diagnostic> {
    Diagnostic::error(part.span, "this part of `syntax-parse` is not supported")
}
