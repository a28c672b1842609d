//! The same hunt, on the generating extensions of random sources. Half of them are damaged first,
//! in ways that the check of their use of the staging library must notice.

use fastrand::Rng;

use super::about_program;
use super::hunt::{Tally, fault};
use crate::cogen::tests::sources::{Source, source};
use crate::diagnostic::Result;
use crate::syntax::Datum;
use crate::testing::{NoHost, read, seeds};
use crate::tidying::Tidying;
use crate::{cogen, expand};

#[test]
fn random_extensions_keep_what_is_proved_of_scope() {
    let mut tallies = [Tally::default(), Tally::default()];
    for seed in seeds(8) {
        let (random, is_damaged) = (&mut Rng::with_seed(seed), seed % 2 == 1);
        let (source, tally) = (source(random), &mut tallies[usize::from(is_damaged)]);
        if let Ok(Some(fault)) = trial(&source, is_damaged.then_some(random), tally) {
            println!("seed {seed}:\n{}\n{fault}\n", source.text);
            tally.failures += 1;
        }
    }
    let [whole, damaged] = tallies;
    println!("as written: {whole:?}\ndamaged: {damaged:?}");
    assert_eq!(whole.failures + damaged.failures + whole.broken[0], 0);
    assert!(4 * whole.proved[0] >= 3 * whole.programs, "too little was proved");
}

fn trial(source: &Source, damage: Option<&mut Rng>, tally: &mut Tally) -> Result<Option<String>> {
    let limits = expand::Limits::default();
    let program = expand::expand_source(read(&source.text), &mut NoHost, &limits)?.0;
    let (entry, options) =
        (expand::choose_entry(&program, Some("main"))?, cogen::Options::default());
    let extension = cogen::cogen(&program, entry, &source.is_dynamic, options, u64::MAX)?;
    let mut forms = extension.forms;
    if let Some(random) = damage {
        forms = forms.iter().map(|form| damaged(form, random)).collect();
    }
    let mut program = expand::expand(forms.clone(), &mut NoHost, &limits)?.0;
    let entry = expand::choose_entry(&program, Some(extension.entry.as_str()))?;
    let tidying = Tidying::expose(&mut program, entry);
    let arguments = read(&source.calls[0]).into_iter().zip(&source.is_dynamic);
    let input = arguments.filter(|own| !own.1).map(|own| own.0).collect();
    about_program((&program, entry), None, Some((&forms, tidying)), |inquiry| {
        fault(inquiry, vec![input], tally)
    })
}

fn damaged(form: &Datum, random: &mut Rng) -> Datum {
    let mut parts: Vec<_> = form.children().iter().map(|part| damaged(part, random)).collect();
    match form.keyword() {
        _ if parts.is_empty() || form.keyword() == "quote" => return form.clone(),
        _ if random.u8(..4) > 0 => {}
        "with-bindings" | "speculate" | "speculate-in-order" if random.bool() => {
            return parts.remove(1);
        }
        "speculate-in-order" => parts[0] = read("speculate").remove(0),
        "dynamic" | "mixed" if parts.len() > 1 => _ = parts.pop(),
        "build-abs" => parts[1] = read("'()").remove(0),
        _ => {}
    }
    form.with_children(parts)
}
