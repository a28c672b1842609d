//! Defining macros and expanding their uses.

use std::borrow::Cow;
use std::rc::Rc;

use super::bindings::Pairing;
use super::expander::Expander;
use super::identifiers::Maker;
use super::keywords::{Keyword, Phrase};
use super::rules::Rules;
use super::scope::{Binding, Scope};
use super::top_level::{Definition, Source};
use super::transformers::Transformer;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::ir::{ExpressionId, Origin};
use crate::syntax::{Datum, Symbol, elements, joined};

pub enum Macro {
    Rules(Rules),
    Procedure(Transformer),
    /// Its definition is malformed, so each use fails as that did.
    Broken(Box<Diagnostic>),
}

impl Expander<'_> {
    /// Expands the form until it is not the use of a macro.
    pub fn expand_macros<'d>(&mut self, form: &'d Datum) -> Result<Cow<'d, Datum>> {
        let span = form.span;
        let mut form = Cow::Borrowed(form);
        while let Some((name, definition)) = self.macro_used(&form)? {
            self.count_expansion(self.plain_name(name), span)?;
            form = Cow::Owned(match &*definition {
                Macro::Rules(rules) => self.apply_rules(rules, self.plain_name(name), &form)?,
                &Macro::Procedure(transformer) => self.transform(transformer, name, &form)?,
                Macro::Broken(error) => return Err(error.clone().label(form.span, "used here")),
            });
        }
        Ok(form)
    }

    /// A procedural macro's name is a use of it even on its own.
    fn macro_used(&mut self, form: &Datum) -> Result<Option<(Symbol, Rc<Macro>)>> {
        let meaning = match form.as_symbol() {
            Some(name) => self.lookup(name)?.map(|binding| (name, binding)),
            None => self.head(form)?,
        };
        let Some((name, Binding::Macro(index))) = meaning else { return Ok(None) };
        let takes_names = matches!(*self.macros[index], Macro::Procedure(own) if own.is_hygienic);
        Ok((takes_names || form.as_symbol().is_none()).then(|| (name, self.macros[index].clone())))
    }

    pub fn define_macro(&mut self, phrase: Phrase) -> Result<()> {
        let [header, rest @ ..] = phrase.operands else { return Err(phrase.malformed()) };
        let target = elements(header).0.first().unwrap_or(header);
        let name = target.as_symbol().ok_or_else(|| phrase.expected(target, "a name"))?;
        let binding = match self.macro_value(phrase, name, header, rest) {
            Err(error) if self.at_top_level() && error.severity != Severity::Limit => {
                self.skip_macro(name, error.clone());
                self.add_macro(Macro::Broken(error))
            }
            binding => binding?,
        };
        self.bind(name, binding);
        Ok(())
    }

    fn macro_value(
        &mut self,
        phrase: Phrase,
        name: Symbol,
        header: &Datum,
        rest: &[Datum],
    ) -> Result<Binding> {
        let (scope, span) = (self.context.scope, phrase.span);
        let form = match (phrase.keyword, header.as_symbol(), rest) {
            (Keyword::DefineSyntax, Some(_), [form]) => form.clone(),
            (Keyword::DefineSyntaxRule, None, [template] | [_, template]) => {
                self.rewrite("(syntax-rules () ($0 $1))", &[header, template], span)?
            }
            (Keyword::Defmacro, Some(_), [_, _, ..]) => {
                self.rewrite("(lambda . $0)", &[&joined(rest, None, span)], span)?
            }
            (Keyword::DefineSyntax, None, _) | (Keyword::DefineMacro | Keyword::Defmacro, ..) => {
                self.definition(phrase)?.1?
            }
            _ => return Err(phrase.malformed()),
        };
        if matches!(phrase.keyword, Keyword::DefineSyntax | Keyword::DefineSyntaxRule) {
            return self.transformer(name, &form, scope);
        }
        let transformer = self.computed(name, form, scope)?;
        Ok(self.add_macro(Macro::Procedure(Transformer { is_hygienic: false, ..transformer })))
    }

    fn add_macro(&mut self, definition: Macro) -> Binding {
        self.macros.push(Rc::new(definition));
        Binding::Macro(self.macros.len() - 1)
    }

    /// The macro whose transformer is `form`, which is written in `scope`.
    pub fn transformer(&mut self, name: Symbol, form: &Datum, scope: Scope) -> Result<Binding> {
        if let Some(other) = form.as_symbol()
            && let Some(binding @ (Binding::Macro(_) | Binding::Keyword(_))) = self.lookup(other)?
        {
            return Ok(binding);
        }
        let form = self.expand_macros(form)?;
        let definition = match self.phrase(&form)? {
            Some(phrase) if phrase.keyword == Keyword::SyntaxRules => {
                match self.with_fenders(phrase)? {
                    Some(procedure) => Macro::Procedure(self.computed(name, procedure, scope)?),
                    None => Macro::Rules(self.rules(phrase, scope)?),
                }
            }
            _ => Macro::Procedure(self.computed(name, form.into_owned(), scope)?),
        };
        Ok(self.add_macro(definition))
    }

    /// Chez lets a rule of `syntax-rules` have a fender, which makes it a `syntax-case`.
    fn with_fenders(&mut self, phrase: Phrase) -> Result<Option<Datum>> {
        let [literals, rules @ ..] = phrase.operands else { return Ok(None) };
        if literals.as_list().is_none() || !rules.iter().any(|rule| rule.children().len() == 3) {
            return Ok(None);
        }
        let mut clauses = Vec::new();
        for rule in rules {
            let Some([pattern, fender @ .., template]) = rule.as_list() else { return Ok(None) };
            let ([_, operands @ ..], tail) = elements(pattern) else { return Ok(None) };
            let operands = joined(operands, tail, pattern.span);
            let mut parts = vec![self.rewrite("(_ . $0)", &[&operands], pattern.span)?];
            parts.extend(fender.iter().cloned());
            parts.push(self.rewrite("(syntax $0)", &[template], template.span)?);
            clauses.push(Datum::list(parts, rule.span));
        }
        let parts = [literals, &Datum::list(clauses, phrase.span)];
        self.rewrite("(lambda (use) (syntax-case use $0 . $1))", &parts, phrase.span).map(Some)
    }

    /// A transformer runs before any local variable exists, so it is a top-level definition. A
    /// local one is expanded now, while the macros around it are in scope.
    fn computed(&mut self, name: Symbol, form: Datum, scope: Scope) -> Result<Transformer> {
        let (span, mut source) = (form.span, Source::Datum(form.clone()));
        if !self.at_top_level() {
            let outer = self.context.macro_scope.replace(scope);
            let value = self.expression(&form);
            self.context.macro_scope = outer;
            source = Source::Expanded(value?);
        }
        // The program cannot call it by this name, which call stacks show.
        let title = Symbol::new(&format!("macro {}", self.plain_name(name)));
        let global = self.global(title, span, Origin::Library);
        let definition = Definition::new(Some(global), source, span);
        let (is_for_macro, in_library) = (true, scope.in_library);
        let index = self.add_definition(Definition { is_for_macro, in_library, ..definition });
        Ok(Transformer { global, index, scope, is_hygienic: true })
    }

    /// `(define-property name key value)`, which a transformer can look up.
    pub fn define_property(&mut self, phrase: Phrase) -> Result<()> {
        let [name, key, value] = phrase.operands else { return Err(phrase.malformed()) };
        let mut meaning = |part: &Datum| {
            let binding = part.as_symbol().map(|name| self.lookup(name)).transpose()?.flatten();
            binding.ok_or_else(|| phrase.expected(part, "a name that is defined"))
        };
        let owner = (meaning(name)?, meaning(key)?);
        let value = self.computed(phrase.name, value.clone(), self.context.scope)?;
        self.phase.properties.insert(owner, value);
        Ok(())
    }

    pub fn let_syntax(&mut self, phrase: Phrase) -> Result<ExpressionId> {
        let (pairings, body) = self.distinct_pairings(phrase, phrase.operands)?;
        let outer = self.context.scope;
        self.scoped(|this| {
            let (mut macros, inner) = (Vec::new(), this.context.scope);
            for &Pairing { name, value, .. } in &pairings {
                match phrase.keyword {
                    Keyword::LetSyntax => {
                        macros.push((name, this.transformer(name, value, outer)?))
                    }
                    _ => this.transformer(name, value, inner).map(|own| this.bind(name, own))?,
                }
            }
            macros.into_iter().for_each(|(name, binding)| this.bind(name, binding));
            this.body(body, phrase.span)
        })
    }

    /// The body of a `let-syntax` whose definitions belong to the scope around it. The macros are
    /// defined there too, under a mark that only the body has.
    pub fn splice_let_syntax(&mut self, phrase: Phrase) -> Result<Vec<Datum>> {
        let (pairings, body) = self.distinct_pairings(phrase, phrase.operands)?;
        let (mark, scope) = (self.identifiers.mark(Maker::Splice), self.context.scope);
        for pairing in &pairings {
            let form = match phrase.keyword {
                Keyword::LetSyntax => pairing.value.clone(),
                _ => self.all_marked(pairing.value, mark, scope)?,
            };
            let binding = self.transformer(pairing.name, &form, scope)?;
            let name = self.marked(pairing.name, mark, scope);
            self.bind_key(self.key(name), binding);
        }
        body.iter().map(|form| self.all_marked(form, mark, scope)).collect()
    }

    /// Names the macro in an error about code that its transformer wrote, which has the place of
    /// its use.
    pub fn blame(&self, mut error: Box<Diagnostic>) -> Box<Diagnostic> {
        if let [(span, text)] = &mut error.labels[..]
            && let Some(name) = self.phase.uses.get(span).filter(|_| text.is_empty())
        {
            *text = format!("in what `{name}` expands to");
        }
        error
    }
}
