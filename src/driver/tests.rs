//! The promise, tried on every sample: whatever a run returns is in the printed grammar.

use std::fs;

use fastrand::Rng;
use serde_json::Value;

use super::*;
use crate::grammar::{Matcher, Notation, parse, present};
use crate::standard::Silent;
use crate::testing::read;

const SEED: u64 = 1991;
const MUTANTS: usize = 300;
/// Data that no sample expects.
const ODD_DATA: &str = r#"x 0 -3 1.5 "s" #t #f #\a () (x . y) #(1) quote"#;

#[test]
fn every_result_is_in_its_grammar() {
    for sample in samples() {
        let mut matcher = Matcher::new(&sample.notation);
        for (arguments, result) in &sample.runs {
            let name = &sample.name;
            assert_eq!(matcher.check(result), Ok(()), "{name} on {arguments} gave {result}");
        }
    }
}

/// The two grammars print alike, and agree on the results and on mutants of them.
#[test]
fn every_printed_grammar_reads_back_as_the_same_language() {
    let mut random = Rng::with_seed(SEED);
    for Sample { name, notation, runs } in samples() {
        let reread = present(&parse(&notation.to_text(100), FileId(0)).unwrap());
        let mut matchers = [&notation, &reread].map(Matcher::new);
        let spares = spares(runs.iter().take(20).map(|(_, result)| result));
        let mut rejected = 0;
        for (_, result) in &runs {
            for datum in [result.clone(), mutant(result, &spares, &mut random)] {
                let [before, after] = matchers.each_mut().map(|of| of.check(&datum).is_ok());
                assert_eq!(before, after, "{name}: {datum}");
                rejected += usize::from(!before);
            }
        }
        assert!(rejected > 0, "{name} accepts every mutant");
    }
}

struct Sample {
    name: String,
    notation: Notation,
    /// The list of arguments and the result of each run that returned.
    runs: Vec<(Datum, Datum)>,
}

fn samples() -> Vec<Sample> {
    let records = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples"));
    records.unwrap().map(|record| sample(&record.unwrap().path())).collect()
}

/// Runs a sample on mutants of its recorded inputs, and of each mutant that it then accepts.
fn sample(record: &Path) -> Sample {
    let name = record.file_stem().unwrap().display().to_string();
    let run = standard::Options { max_steps: Some(20_000), ..Default::default() };
    let mut workspace = Workspace::new(&Samples, Limits { run, ..Default::default() });
    let subject =
        workspace.subject(Path::new(&format!("{name}.scm")), &Default::default()).unwrap();
    let notation = present(&workspace.grammar(&subject).unwrap());
    let Subject::Generator(generator) = subject else { panic!("{name} is not a generator") };

    let mut inputs = recorded_inputs(record);
    let spares = spares(inputs.iter().flatten());
    let (mut random, mut runs) = (Rng::with_seed(SEED), Vec::new());
    for _ in 0..MUTANTS {
        let mut arguments = random.choice(&inputs).unwrap().clone();
        let argument = random.choice(&mut arguments).unwrap();
        *argument = mutant(argument, &spares, &mut random);
        if let (Ok(result), _) = workspace.run(&generator, &arguments) {
            inputs.push(arguments.clone());
            runs.push((Datum::list(arguments, Span::NONE), result));
        }
    }
    assert!(runs.len() >= 10, "{name} returned only {} times", runs.len());
    Sample { name, notation, runs }
}

fn recorded_inputs(record: &Path) -> Vec<Vec<Datum>> {
    let record: Value = fs::read_to_string(record).unwrap().parse().unwrap();
    let arguments = |run: &Value| {
        let texts = run["arguments"].as_array().unwrap().iter();
        texts.flat_map(|text| read(text.as_str().unwrap())).collect()
    };
    record["runs"].as_array().unwrap().iter().map(arguments).collect()
}

/// Every part of these data, and some odd ones.
fn spares<'a>(data: impl Iterator<Item = &'a Datum>) -> Vec<Datum> {
    let (mut pending, mut parts): (Vec<_>, Vec<_>) = (data.collect(), Vec::new());
    while let Some(datum) = pending.pop() {
        parts.push(datum.clone());
        pending.extend(datum.children());
    }
    let odd = read(&format!("{ODD_DATA} ").repeat(1 + parts.len() / 40));
    [parts, odd].concat()
}

/// The datum with one element replaced by a spare, dropped, doubled or moved.
fn mutant(datum: &Datum, spares: &[Datum], random: &mut Rng) -> Datum {
    let mut items = datum.as_list().unwrap_or_default().to_vec();
    if items.is_empty() || random.u8(..10) == 0 {
        return random.choice(spares).unwrap().clone();
    }
    let index = random.usize(..items.len());
    match random.u8(..15) {
        0 => drop(items.remove(index)),
        1 => items.insert(index, items[index].clone()),
        2 => items[index..].rotate_left(1),
        _ => items[index] = mutant(&items[index], spares, random),
    }
    Datum::list(items, Span::NONE)
}

/// The files in `samples/`, none of which loads another or deserves a warning.
struct Samples;

impl Outside for Samples {
    fn read(&self, path: &Path, _: Span) -> Result<Vec<u8>> {
        Ok(fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(path)).unwrap())
    }

    fn identify(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn console(&self) -> Box<dyn Console + '_> {
        Box::new(Silent)
    }

    fn warn(&self, warning: &Diagnostic, _: &Sources) {
        panic!("{warning}");
    }
}
