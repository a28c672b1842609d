//! New families from old: pumping a context, scaling an atom, grafting, and numbering names.

use std::rc::Rc;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::template::Template;
use crate::syntax::{Atom, Datum, Kind, Number, Span, Symbol};

type Family = Rc<Template>;

/// Repeats all of a part that lies around one of its positions.
fn pumped(part: &Family, inner: usize) -> Family {
    let context = part.with(inner, Rc::new(Template::Hole));
    Rc::new(Template::Repeated(context, part.parts().swap_remove(inner)))
}

fn list<const N: usize>(items: [Family; N]) -> Family {
    let null = Rc::new(Template::Fixed(Datum::atom(Atom::Null, Span::NONE)));
    items.into_iter().rfold(null, |rest, item| Rc::new(Template::Pair(item, rest)))
}

fn scaled(part: &Template) -> Option<Family> {
    let Template::Fixed(Datum { kind: Kind::Atom(atom), .. }) = part else { return None };
    Some(Rc::new(match atom {
        Atom::Number(Number::Small(n)) => Template::Count(if *n < 0 { -1 } else { 1 }),
        Atom::String(text) => Template::Stretched(if text.is_empty() { "a" } else { text }.into()),
        _ => return None,
    }))
}

pub struct Mutator {
    random: Rng,
    /// The symbols that the program mentions, bar single letters. Any other can be renamed.
    keywords: FxHashSet<Symbol>,
    /// Forms that the generator has accepted.
    forms: Vec<Family>,
}

impl Mutator {
    pub fn new(constants: &[Datum], seeds: &[Family]) -> Self {
        let keywords = constants.iter().flat_map(Datum::parts).filter_map(Datum::as_symbol);
        let is_letter = |own: &Symbol| matches!(own.as_str().as_bytes(), [b'a'..=b'z']);
        let keywords: FxHashSet<_> = keywords.filter(|own| !is_letter(own)).collect();
        let mut forms = Vec::new();
        for part in seeds.iter().flat_map(Template::parts) {
            if let Template::Pair(form, _) = &*part
                && !is_keyword(&keywords, form)
                && !forms.contains(form)
            {
                forms.push(form.clone());
            }
        }
        Self { random: Rng::with_seed(0), keywords, forms }
    }

    /// The family that scales all of a seed's atoms, and those that make one of its parts grow.
    /// A context with two names is also repeated as a chain.
    pub fn pumps(&self, seed: &Family, is_variadic: bool) -> Vec<Family> {
        let mut families = vec![seed.changed(&mut |_, part| scaled(part))];
        for (outer, part) in seed.parts().iter().enumerate().skip(usize::from(!is_variadic)) {
            families.extend(scaled(part).map(|own| seed.with(outer, own)));
            for inner in 1..part.parts().len() {
                let context = part.with(inner, Rc::new(Template::Hole)).parts();
                let mut names = context.iter().filter_map(|own| self.name(own));
                let first = names.next().filter(|&first| names.any(|other| other != first));
                let family = seed.with(outer, pumped(part, inner));
                let chain = first.map(|first| self.chained(&family, first));
                families.extend([family].into_iter().chain(chain));
            }
        }
        families
    }

    /// Each copy of a context has its own `name`, and in place of any other name the next copy's.
    fn chained(&self, family: &Family, name: Symbol) -> Family {
        family.changed(&mut |_, part| {
            Some(Rc::new(Template::Numbered(name, usize::from(self.name(part)? != name))))
        })
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        self.random.choice(items)
    }

    /// Makes one change or a few. The result may not be well formed.
    pub fn mutated(&mut self, family: &Family) -> Option<Family> {
        let mut family = self.once(family)?;
        while self.random.u8(..3) == 0 {
            family = self.once(&family)?;
        }
        Some(family)
    }

    fn once(&mut self, family: &Family) -> Option<Family> {
        let parts = family.parts();
        let position = match self.random.u8(..4) {
            0 => self.position(&parts)?,
            _ => self.element(&parts)?,
        };
        let part = &parts[position];
        let form = self.random.choice(&self.forms)?.clone();
        let other = match self.random.u8(..13) {
            0 => form,
            1 | 2 => form.with(self.element(&form.parts())?, part.clone()),
            3 => scaled(part).or_else(|| Some(pumped(part, self.position(&part.parts())?)))?,
            4 => pumped(part, self.element(&part.parts())?),
            5 => {
                let context = form.with(self.element(&form.parts())?, Rc::new(Template::Hole));
                Rc::new(Template::Repeated(context, part.clone()))
            }
            6 => parts[self.element(&parts)?].clone(),
            7 => list([part.clone()]),
            8 => list([parts[self.element(&parts)?].clone(), form]),
            9 => self.with_operands(&form, part),
            _ => return self.renamed(family, &parts),
        };
        Some(family.with(position, other))
    }

    /// A form with the same part in place of each of its elements, bar the keywords.
    fn with_operands(&self, form: &Family, part: &Family) -> Family {
        let Template::Pair(car, cdr) = &**form else { return form.clone() };
        let car = if is_keyword(&self.keywords, car) { car } else { part };
        Rc::new(Template::Pair(car.clone(), self.with_operands(cdr, part)))
    }

    fn position(&mut self, parts: &[Family]) -> Option<usize> {
        self.random.choice(1..parts.len())
    }

    /// The position of an element of a list or of a base. These are likelier than a tail to be
    /// whole forms.
    fn element(&mut self, parts: &[Family]) -> Option<usize> {
        let elements = parts.iter().enumerate().filter_map(|(position, part)| match &**part {
            Template::Pair(car, _) if !is_keyword(&self.keywords, car) => Some(position + 1),
            Template::Repeated(context, _) => Some(position + 1 + context.parts().len()),
            _ => None,
        });
        let elements: Vec<_> = elements.collect();
        self.random.choice(elements)
    }

    fn name(&self, part: &Template) -> Option<Symbol> {
        match part {
            Template::Fixed(datum) => datum.as_symbol().filter(|own| !self.keywords.contains(own)),
            &Template::Numbered(stem, _) => Some(stem),
            _ => None,
        }
    }

    /// Makes two names the same or different, or gives each copy of a context names of its own.
    fn renamed(&mut self, family: &Family, parts: &[Family]) -> Option<Family> {
        let names = parts.iter().enumerate().filter_map(|(at, part)| Some((at, self.name(part)?)));
        let names: Vec<_> = names.collect();
        let (position, name) = self.random.choice(names)?;
        let numbered = |ahead| Rc::new(Template::Numbered(name, ahead));
        Some(match self.random.u8(..5) {
            0 => family.with(position, numbered(self.random.usize(..2))),
            1 => family.changed(&mut |_, part| (self.name(part)? == name).then(|| numbered(0))),
            2 => self.chained(family, name),
            3 => family.changed(&mut |_, part| self.name(part).map(|_| parts[position].clone())),
            _ => {
                let other = Symbol::new(["a", "b", "c"][self.random.usize(..3)]);
                family.with(position, Rc::new(Template::Fixed(Datum::symbol(other, Span::NONE))))
            }
        })
    }
}

fn is_keyword(keywords: &FxHashSet<Symbol>, part: &Template) -> bool {
    matches!(part, Template::Fixed(own) if own.as_symbol().is_some_and(|own| keywords.contains(&own)))
}
