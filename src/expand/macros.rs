//! Defining and using macros, of both kinds.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::advice::PROCEDURAL;
use super::emit::{elements, integer, with_children};
use super::expander::Expander;
use super::keywords::{Keyword, Phrase};
use super::rules::Rules;
use super::scope::{Binding, Scope};
use super::top_level::{Definition, Source, State};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::ir::{ExpressionId, ExpressionKind, Form, GlobalId, Origin};
use crate::support::deeper;
use crate::syntax::{Datum, Span, Symbol};

pub enum Macro {
    Rules(Rules),
    /// `define-macro`: the global that holds the transformer, and the index of its definition.
    Procedure(GlobalId, usize),
    /// Its definition is malformed, so each use fails as that did.
    Broken(Box<Diagnostic>),
}

/// What running a transformer counts for, in nodes of code.
const TRANSFORMATION_COST: usize = 500;
/// How many names one run of a transformer may generate before they meet the next run's.
const NAMES_PER_TRANSFORMATION: usize = 1_000_000;
const GENSYM_COUNTER: &str = "%gensym-count";

impl Expander<'_> {
    /// Expands the form until it is not the use of a macro.
    pub fn expand_macros<'d>(&mut self, form: &'d Datum) -> Result<Cow<'d, Datum>> {
        let span = form.span;
        let mut form = Cow::Borrowed(form);
        while let Some((name, Binding::Macro(index))) = self.head(&form)? {
            let name = self.plain_name(name);
            self.count_expansion(name, span)?;
            form = Cow::Owned(match &*self.macros[index].clone() {
                Macro::Rules(rules) => self.apply_rules(rules, name, &form)?,
                &Macro::Procedure(global, index) => self.transform(global, index, &form)?,
                Macro::Broken(error) => return Err(error.clone().label(form.span, "used here")),
            });
        }
        Ok(form)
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
        let procedure = match (phrase.keyword, header.as_symbol(), rest) {
            (Keyword::DefineSyntax, Some(_), [rules]) => {
                return self.transformer(name, rules, scope);
            }
            (Keyword::DefineSyntax, None, _) => {
                return Err(procedural(self.plain_name(name), span));
            }
            (Keyword::DefineSyntaxRule, None, [template] | [_, template]) => {
                let rules = self.rewrite("(syntax-rules () ($0 $1))", &[header, template], span)?;
                return self.transformer(name, &rules, scope);
            }
            (Keyword::Defmacro, Some(_), [_, _, ..]) => {
                self.rewrite("(lambda . $0)", &[&Datum::list(rest.to_vec(), span)], span)?
            }
            (Keyword::DefineMacro | Keyword::Defmacro, ..) => self.definition(phrase)?.1?,
            _ => return Err(phrase.malformed()),
        };
        // A transformer runs before any local variable exists, so it is a top-level definition.
        let title = transformer_title(self.plain_name(name).as_str());
        let global = self.global(title, span, Origin::Library);
        let procedure = if self.at_top_level() { procedure } else { self.plain(&procedure)? };
        let index =
            self.add_definition(Definition::new(Some(global), Source::Datum(procedure), span));
        Ok(self.add_macro(Macro::Procedure(global, index)))
    }

    fn add_macro(&mut self, definition: Macro) -> Binding {
        self.macros.push(Rc::new(definition));
        Binding::Macro(self.macros.len() - 1)
    }

    /// The meaning of a `syntax-rules` form whose free names belong to `scope`.
    pub fn transformer(&mut self, name: Symbol, form: &Datum, scope: Scope) -> Result<Binding> {
        if let Some(other) = form.as_symbol()
            && let Some(binding @ (Binding::Macro(_) | Binding::Keyword(_))) = self.lookup(other)?
        {
            return Ok(binding);
        }
        let form = self.expand_macros(form)?;
        match self.phrase(&form)? {
            Some(phrase) if phrase.keyword == Keyword::SyntaxRules => {
                let rules = self.rules(phrase, scope)?;
                Ok(self.add_macro(Macro::Rules(rules)))
            }
            _ => Err(procedural(self.plain_name(name), form.span)),
        }
    }

    pub fn let_syntax(&mut self, phrase: Phrase) -> Result<ExpressionId> {
        let (pairings, body) = self.distinct_pairings(phrase, phrase.operands)?;
        let outer = self.context.scope;
        self.scoped(|this| {
            let scope =
                if phrase.keyword == Keyword::LetSyntax { outer } else { this.context.scope };
            let macros = pairings.iter().map(|p| this.transformer(p.name, p.value, scope));
            for (pairing, binding) in pairings.iter().zip(macros.collect::<Result<Vec<_>>>()?) {
                this.bind(pairing.name, binding);
            }
            this.body(body, phrase.span)
        })
    }

    /// At top level the body's definitions are the file's own, so the macros are defined there
    /// too, under aliases that only the body knows.
    pub fn splice_let_syntax(&mut self, phrase: Phrase) -> Result<Vec<Datum>> {
        let (pairings, body) = self.distinct_pairings(phrase, phrase.operands)?;
        let scope = self.context.scope;
        let aliases: FxHashMap<_, _> =
            pairings.iter().map(|p| (p.name, self.alias(p.name, scope))).collect();
        let rename = |_: &Self, name| aliases.get(&name).copied().unwrap_or(name);
        for pairing in &pairings {
            let rules = match phrase.keyword {
                Keyword::LetSyntax => pairing.value.clone(),
                _ => self.renamed(pairing.value, &rename)?,
            };
            let binding = self.transformer(pairing.name, &rules, scope)?;
            self.bind(aliases[&pairing.name], binding);
        }
        body.iter().map(|form| self.renamed(form, &rename)).collect()
    }

    /// Runs a `define-macro` transformer in a program of just the forms that it needs.
    fn transform(&mut self, transformer: GlobalId, index: usize, form: &Datum) -> Result<Datum> {
        let (span, position) = (form.span, self.context.position);
        let plain = self.plain(form)?;
        let Some([_, operands @ ..]) = plain.as_list() else {
            return Err(Diagnostic::error(span, "a macro's operands cannot have a dotted tail"));
        };
        let mut needed = self.nested(span, |this| this.needed(vec![index], position))?;
        if let State::Done { value: Err(error), .. } = &self.definitions[index].state {
            return Err(error.clone().label(span, "used here"));
        }
        // Any earlier form may have changed a variable, and this run may change it in turn.
        let has_state = needed.iter().any(|&(index, value)| {
            let Definition { in_library, global, .. } = self.definitions[index];
            let is_assigned = global.is_some_and(|global| self.program[global].assigned);
            !in_library && (is_assigned || !self.program.is_lambda(value))
        });
        if has_state {
            let earlier = self.user_forms(position).into_iter().chain([index]).collect();
            needed = self.nested(span, |this| this.needed(earlier, position))?;
        }
        self.charge(TRANSFORMATION_COST + needed.len(), span)?;
        self.assemble(needed)?;
        self.advance_gensym();
        let output = self.host.transform(&self.program, transformer, operands, span)?;
        if has_state {
            let source = Source::Transformation(transformer, operands.to_vec());
            self.add_definition(Definition::new(None, source, span));
        }
        let mut originals = FxHashMap::default();
        for operand in operands {
            index_lists(operand, &mut originals);
        }
        self.charge(originals.len(), span)?;
        Ok(placed(&output, &originals, span).0)
    }

    /// Starts this run's generated names beyond those of every earlier run.
    fn advance_gensym(&mut self) {
        let Some(&Some(Binding::Global(counter))) = self.builtins.get(&Symbol::new(GENSYM_COUNTER))
        else {
            return;
        };
        self.transformations += 1;
        let value = self.atom(integer(self.transformations * NAMES_PER_TRANSFORMATION), Span::NONE);
        let value = self.emit(ExpressionKind::SetGlobal(counter, value), Span::NONE);
        self.program.forms.push(Form { defines: None, value, span: Span::NONE });
    }
}

/// The name of a transformer's global. The program cannot call it, and a call stack says why.
pub fn transformer_title(name: &str) -> Symbol {
    Symbol::new(&format!("macro {name}"))
}

/// Files each list in the datum under its hash, and returns the datum's own.
fn index_lists<'d>(datum: &'d Datum, lists: &mut FxHashMap<u64, &'d Datum>) -> u64 {
    let parts = datum.children().iter().map(|child| deeper(|| index_lists(child, lists)));
    let hash = hash_of(datum, &parts.collect::<Vec<_>>());
    if !datum.children().is_empty() {
        lists.entry(hash).or_insert(datum);
    }
    hash
}

/// A transformer's output, which has no places, with its hash. A list that was copied from an
/// operand gets that operand's places back, and the rest has the place of the use.
fn placed(datum: &Datum, originals: &FxHashMap<u64, &Datum>, span: Span) -> (Datum, u64) {
    let parts = datum.children().iter().map(|child| deeper(|| placed(child, originals, span)));
    let (items, hashes): (Vec<_>, Vec<_>) = parts.unzip();
    let hash = hash_of(datum, &hashes);
    let copy = Datum { span, ..with_children(datum, items) };
    match originals.get(&hash) {
        Some(&original) if *original == copy => (original.clone(), hash),
        _ => (copy, hash),
    }
}

fn hash_of(datum: &Datum, children: &[u64]) -> u64 {
    FxBuildHasher.hash_one((datum.as_atom(), children))
}

fn procedural(name: Symbol, span: Span) -> Box<Diagnostic> {
    Diagnostic::error(span, format!("the macro `{name}` is not written with `syntax-rules`"))
        .help(PROCEDURAL)
}
