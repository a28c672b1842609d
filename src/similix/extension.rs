//! What the text of a Similix extension tells without being run.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use crate::grammar::Grammar;
use crate::ir::{Origin, Program};
use crate::support::deeper;
use crate::syntax::{Datum, Kind, Span, Symbol};

#[derive(Clone, Default)]
pub struct Extension {
    /// The stems of its variables. The post-processor can keep one that the raw program drops.
    pub stems: IndexSet<Symbol>,
    /// The constructors, predicates and selectors of its `.adt` files.
    pub roles: FxHashMap<Symbol, crate::ir::Role>,
    /// What its residual programs call their goal, unless they are given another name.
    goal: Option<Symbol>,
    /// Each memoizing procedure's text, by where it starts, and the source procedure that it specializes.
    memoizers: BTreeMap<Span, Symbol>,
}

impl Extension {
    /// `None` unless the program is a Similix extension.
    pub fn of(forms: &[Datum], program: &Program) -> Option<Self> {
        let mut library = program.globals.iter().filter(|global| global.origin == Origin::Library);
        library.find(|global| global.name.as_str() == "_sim-postprocess!")?;
        let roles = program.globals.iter().filter_map(|global| Some((global.name, global.role?)));
        let mut extension = Self { roles: roles.collect(), ..Self::default() };
        // An extension announces a source procedure, and then calls the memoizer that stands for it.
        let (mut announced, mut votes) = (None, IndexMap::<_, usize>::new());
        let mut memoizers = Vec::new();
        for form in forms.iter().flat_map(Datum::parts) {
            let head = form.children().first().and_then(Datum::as_symbol);
            match (head.map(Symbol::as_str), form.children()) {
                (Some("_sim-pcall-test-output!"), [_, name]) => {
                    announced = quoted(name).and_then(Datum::as_symbol)
                }
                (Some("_sim-postprocess!"), [_, _, _, goal, _]) => {
                    let goal = quoted(goal).and_then(Datum::as_symbol);
                    extension.goal =
                        extension.goal.or(goal.map(|goal| Symbol::new(&format!("{goal}-0"))));
                }
                (Some("_sim-generate-var-name!"), [_, stem]) => {
                    extension.stems.extend(quoted(stem).and_then(Datum::as_symbol));
                }
                (Some("quote"), [_, Datum { kind: Kind::Dotted(name), .. }]) => {
                    extension.stems.extend(name[0].as_symbol());
                }
                (Some("define"), [_, header, ..]) => {
                    announced = None;
                    memoizers.extend(
                        header.children().first().and_then(Datum::as_symbol).zip(Some(form.span)),
                    );
                }
                (Some(memoizer), _) if memoizer.starts_with("proc-e-memo") => {
                    if let Some(vote) = head.zip(announced.take()) {
                        *votes.entry(vote).or_default() += 1;
                    }
                }
                _ => {}
            }
        }
        for (memoizer, span) in memoizers {
            let own = votes.iter().rev().filter(|((name, _), _)| *name == memoizer);
            extension
                .memoizers
                .extend(own.max_by_key(|&(_, count)| count).map(|(&(_, name), _)| (span, name)));
        }
        Some(extension)
    }

    /// An extension's second parameter can name the residual goal. Its grammar is that of the default.
    pub fn restrict(&self, given: &mut [Option<Grammar>]) {
        if let [_, residual_goal] = given {
            *residual_goal = Some(Grammar::of_datum(&Datum::list(Vec::new(), Span::NONE)));
        }
    }

    /// Gives the goal of a residual program its default name, which is the one in the grammar.
    pub fn rename_goal(&self, program: &mut Datum) {
        let first = program.children().iter().find(|form| form.keyword() == "define");
        let given = first.and_then(|form| form.children().get(1)?.children().first()?.as_symbol());
        if let Some((given, default)) = given.zip(self.goal).filter(|(a, b)| a != b) {
            *program = renamed(program, given, default);
        }
    }

    /// The source procedure whose specialization builds the code at this place.
    pub fn builder(&self, place: Span) -> Option<Symbol> {
        let (memoizer, &name) = self.memoizers.range(..=place).next_back()?;
        (memoizer.file == place.file && place.end <= memoizer.end).then_some(name)
    }
}

/// The `loadt` forms that an extension lacks. With Similix's optimization of primitives turned off,
/// it names its source's files only to `_sim-initialize-magic!`.
pub fn implied_loads(forms: &[Datum]) -> Vec<Datum> {
    let body = forms.iter().flat_map(Datum::children);
    let files = body.filter_map(|form| quoted(operand_of("_sim-initialize-magic!", form)?));
    let is_loaded = |file| forms.iter().any(|form| operand_of("loadt", form) == Some(file));
    let load = |file: &Datum| {
        Datum::list(vec![Datum::symbol(Symbol::new("loadt"), file.span), file.clone()], file.span)
    };
    files.flat_map(Datum::children).filter(|&file| !is_loaded(file)).map(load).collect()
}

fn renamed(form: &Datum, old: Symbol, new: Symbol) -> Datum {
    match form.as_list() {
        Some(parts) if form.keyword() != "quote" => Datum::list(
            parts.iter().map(|part| deeper(|| renamed(part, old, new))).collect(),
            form.span,
        ),
        _ if form.as_symbol() == Some(old) => Datum::symbol(new, form.span),
        _ => form.clone(),
    }
}

fn quoted(form: &Datum) -> Option<&Datum> {
    operand_of("quote", form)
}

fn operand_of<'a>(operator: &str, form: &'a Datum) -> Option<&'a Datum> {
    match form.as_list()? {
        [head, datum] if head.as_symbol()?.as_str() == operator => Some(datum),
        _ => None,
    }
}
