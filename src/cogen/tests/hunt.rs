//! The hunt for a source that its residual betrays. `HUNT=FIRST..LAST` picks the seeds.

use fastrand::Rng;

use super::sources::{Source, source};
use super::{Verdict, trial};
use crate::cogen::binding_times::{Assumption, BindingTimes, Remedies, Storage};
use crate::cogen::division::FORCED;
use crate::cogen::source::{Kind, Made};
use crate::testing::{seeds, shrink};

#[test]
fn random_sources_agree_with_their_residuals() {
    hunt(20);
}

#[test]
fn random_sources_agree_when_every_shape_comes_back() {
    FORCED.set(Some(every_remedy));
    hunt(3);
}

#[test]
fn random_sources_agree_when_values_are_mixed() {
    FORCED.set(Some(mixed_values));
    hunt(3);
}

/// Static objects stay so beside code too, and a third of the pairs, records and closures are taken to be static.
pub fn mixed_values(bta: &BindingTimes) -> Remedies {
    let variables = (0..bta.source.variables.len()).filter(|index| index % 3 == 0);
    let is_own = |&index: &usize| {
        bta.source.variables[index].name.as_str().starts_with(['p', 'r', 'f', 'u'])
    };
    let assumed =
        variables.filter(is_own).map(|index| Assumption::Variable(index.into())).collect();
    Remedies { mixes: true, assumed, ..every_remedy(bta) }
}

/// Every conditional is joined, and all that is changed is in the static store.
pub fn every_remedy(bta: &BindingTimes) -> Remedies {
    let mut remedies =
        Remedies { copies: true, copies_result: true, shapes: true, ..Remedies::default() };
    for (index, term) in bta.source.terms.iter().enumerate() {
        match term.kind {
            Kind::If => _ = remedies.joins.insert(index.into()),
            Kind::Operate(id, _) if !bta.may_jump() => {
                remedies.stored.insert(Storage::Site(index.into()));
                let kinds = bta.source[id].kinds_changed().into_iter();
                let kinds = kinds.filter(|kind| matches!(kind, Made::Pairs | Made::Records(_)));
                remedies.stored.extend(kinds.map(Storage::Kind));
            }
            _ => {}
        }
    }
    remedies
}

/// One program in `endless_share` may specialize without end.
fn hunt(endless_share: usize) {
    let (mut count, mut productive, mut endless, mut wrong) = (0, 0, 0, 0);
    for seed in seeds(25) {
        let Source { text, is_dynamic, calls } = source(&mut Rng::with_seed(seed));
        let try_out = |text: &str| trial(text, &is_dynamic, &calls);
        count += 1;
        match try_out(&text) {
            Verdict::Agrees(results) => productive += usize::from(results > 0),
            Verdict::Unfit(why) => println!("seed {seed} is unfit: {why}"),
            Verdict::Endless => endless += 1,
            Verdict::Wrong(kind, evidence) => {
                // A message must stay the same, or any malformed program would do.
                let is_alike = |verdict| {
                    matches!(verdict, Verdict::Wrong(other, text)
                        if other == kind && (text == evidence || evidence.contains('\n')))
                };
                let small = shrink(&text, |text| is_alike(try_out(text)));
                let Verdict::Wrong(_, evidence) = try_out(&small) else { unreachable!() };
                let times: Vec<_> = is_dynamic.iter().map(|&d| if d { "d" } else { "s" }).collect();
                println!("seed {seed}, --bt {}: {kind}\n{small}\n{evidence}\n", times.join(","));
                wrong += 1;
            }
        }
    }
    println!("{count} programs: {productive} gave results, {endless} specialized without end");
    assert_eq!(wrong, 0);
    assert!(2 * productive >= count && endless_share * endless <= count);
}
