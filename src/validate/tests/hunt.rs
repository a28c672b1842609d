//! The hunt for a wrong residual that is validated. `HUNT=FIRST..LAST` picks the seeds.

use fastrand::Rng;

use super::validate;
use crate::cogen::tests::sources::{Source, source};
use crate::cogen::tests::{Compiled, expand_with};
use crate::syntax::{Datum, Span};
use crate::testing::{pick, read, seeds};
use crate::{cogen, expand};

const MUTANTS: usize = 4;
/// Each word may be put for another of its line.
const ALIKE: [&str; 5] = [
    "0 1 2 3 -1 #t #f",
    "+ - * < = cons list eq? equal?",
    "car cdr null? pair? not odd? even? length",
    "display write tick",
    "append cons",
];

#[test]
fn no_mutant_that_behaves_differently_is_validated() {
    let (mut residuals, mut validated, mut mutants, mut different, mut wrong) = (0, 0, 0, 0, 0);
    for seed in seeds(12) {
        let random = &mut Rng::with_seed(seed);
        let Source { text, is_dynamic, calls } = source(random);
        let (forms, calls) = (read(&text), calls.iter().map(|call| read(call)).collect::<Vec<_>>());
        let given = |(datum, &is_dynamic): (&Datum, &bool)| (!is_dynamic).then(|| datum.clone());
        let arguments: Vec<_> = calls[0].iter().zip(&is_dynamic).map(given).collect();
        let Some(residual) = specialize(&forms, &arguments) else { continue };
        let program = Compiled::new(forms.clone(), "main").unwrap();
        let expected: Vec<_> = calls.iter().map(|call| program.run(call)).collect();
        let differs = |residual: &[Datum]| {
            let Ok(program) = Compiled::new(residual.to_vec(), "main-0") else { return false };
            calls.iter().zip(&expected).any(|(call, expected)| {
                let dynamic = call.iter().zip(&is_dynamic).filter(|(_, is_dynamic)| **is_dynamic);
                let found =
                    program.run(&dynamic.map(|(datum, _)| datum.clone()).collect::<Vec<_>>());
                matches!((expected, found), (Ok(a), Ok(b)) if a.difference(&b).is_some())
            })
        };
        residuals += 1;
        match validate(&forms, &residual, &arguments) {
            Ok(_) => validated += 1,
            Err(obstacle) => {
                let parts: Vec<_> = obstacle.labels.iter().map(|(_, text)| text).collect();
                println!("seed {seed} is undecided: {} {parts:?}", obstacle.message);
            }
        }
        let own: Vec<_> = (0..residual.len()).filter(|&i| !forms.contains(&residual[i])).collect();
        for _ in 0..MUTANTS {
            let (mut changed, index) = (residual.clone(), pick(random, &own));
            changed[index] = mutant(&residual[index], random);
            mutants += 1;
            if differs(&changed) {
                different += 1;
                if validate(&forms, &changed, &arguments).is_ok() {
                    println!("seed {seed} is wrong:\n{}\n{}", residual[index], changed[index]);
                    wrong += 1;
                }
            }
        }
    }
    println!("{validated} of {residuals} residuals validated");
    println!("{different} of {mutants} mutants behave differently, and {wrong} of those validated");
    assert_eq!(wrong, 0);
    assert!(3 * validated >= residuals && 8 * different >= mutants);
}

fn specialize(forms: &[Datum], arguments: &[Option<Datum>]) -> Option<Vec<Datum>> {
    let (program, entry) = expand_with(expand::expand_source, forms.to_vec(), "main").ok()?;
    let is_dynamic: Vec<_> = arguments.iter().map(Option::is_none).collect();
    let extension =
        cogen::cogen(&program, entry, &is_dynamic, cogen::Options::default(), u64::MAX).ok()?;
    let extension = Compiled::new(extension.forms, extension.entry.as_str()).ok()?;
    let statics: Vec<_> = arguments.iter().flatten().cloned().collect();
    Some(extension.run(&statics).ok()?.result.ok()?.children().to_vec())
}

/// A definition with one part of its body replaced, dropped, doubled or swapped with the next.
fn mutant(definition: &Datum, random: &mut Rng) -> Datum {
    let mut paths = Vec::new();
    let mut pending: Vec<_> =
        definition.children().iter().enumerate().skip(2).map(|(i, part)| (vec![i], part)).collect();
    while let Some((path, part)) = pending.pop() {
        let inner = part.as_list().unwrap_or_default().iter().enumerate();
        pending.extend(inner.map(|(index, part)| ([&path[..], &[index]].concat(), part)));
        paths.push(path);
    }
    let is_well_formed = |form: &Datum| {
        let (program, limits) = (vec![form.clone()], Default::default());
        expand::expand(program, &mut crate::testing::NoHost, &limits)
            .is_ok_and(|(program, _)| program.faults.is_empty())
    };
    let tries = (0..20).filter_map(|_| Some(changed(definition, random.choice(&paths)?, random)));
    { tries }.find(|form| form != definition && is_well_formed(form)).unwrap_or(definition.clone())
}

fn changed(list: &Datum, path: &[usize], random: &mut Rng) -> Datum {
    let (mut items, index) = (list.children().to_vec(), path[0]);
    let word = items[index].to_string();
    let alike = ALIKE.iter().find(|line| line.split(' ').any(|other| other == word));
    match (&path[1..], alike, random.u8(..4)) {
        ([_, ..], ..) => items[index] = changed(&items[index], &path[1..], random),
        (_, Some(line), _) => items[index] = random.choice(read(line)).unwrap(),
        _ if index == 0 => {}
        (.., 0) => drop(items.remove(index)),
        (.., 1) => items[index] = read(&format!("(begin {word} {word})")).remove(0),
        _ if index + 1 < items.len() => items.swap(index, index + 1),
        _ => items[index] = random.choice(read(ALIKE[0])).unwrap(),
    }
    Datum::list(items, Span::NONE)
}
