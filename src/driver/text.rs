//! A subject as text: its runs, its grammar, the files that are in that, and claims about it.

use std::path::Path;

use super::{Conditions, Generator, Proof, Selection, Subject, Workspace, file_name};
use crate::analysis::{self, Printing, Problem, Solution};
use crate::claims::{Verdict, search_text};
use crate::diagnostic::{Diagnostic, Result};
use crate::grammar::{self, Shape, Sort};
use crate::standard::{Statistics, Transcript};
use crate::syntax::{Atom, Datum, Span};
use crate::text::{self, Claim, Derivation, Fault, Grammar, Network, Recognizer};

/// How much of a line a rejection quotes.
const LONGEST_FOUND: usize = 16;

/// A subject with its grammar of text.
pub struct Texts {
    /// A `.bnf` file has no program.
    program: Option<(Subject, Solution)>,
    /// As it was read off, with the place of each piece.
    pub grammar: Grammar,
}

impl Texts {
    fn generator(&self) -> Option<(&Generator, &Solution)> {
        let (Subject::Generator(generator), solution) = self.program.as_ref()? else { return None };
        Some((generator, solution))
    }

    /// As it is printed. One from a file is left as it was written.
    pub fn presented(&self) -> Grammar {
        if self.program.is_some() { text::present(&self.grammar) } else { self.grammar.clone() }
    }
}

impl Generator {
    fn text_problem(&self, effort: u64) -> Problem<'_> {
        Problem { text: Some(Printing::of(&self.code)), ..self.problem(effort) }
    }
}

impl Workspace<'_> {
    /// The grammar of text in a file, or that of the program in it once `restrict` has had its say.
    pub fn texts(
        &mut self,
        path: &Path,
        selection: &Selection,
        restrict: impl FnOnce(&mut Subject, &mut Self) -> Result<()>,
    ) -> Result<Texts> {
        let file = self.open(path)?;
        if !self.is_grammar(file, path) {
            let generator =
                self.compile(file, path, selection).map_err(|error| error.within(file))?;
            let mut subject = Subject::Generator(generator);
            restrict(&mut subject, self)?;
            return self.texts_of(subject);
        }
        if selection.entry.is_some() {
            return Err(Diagnostic::error(Span::whole(file), "a grammar has no entry")
                .help("leave out `--entry`: the first rule is the start"));
        }
        restrict(
            &mut Subject::Grammar(grammar::Grammar::of_datum(&Datum::list(Vec::new(), Span::NONE))),
            self,
        )?;
        Ok(Texts { program: None, grammar: text::parse(self.text(file), file)? })
    }

    fn texts_of(&self, subject: Subject) -> Result<Texts> {
        let Subject::Generator(generator) = &subject else {
            unreachable!("the subject was compiled")
        };
        let problem = generator.text_problem(self.limits.effort);
        let analysis = analysis::analyse(&problem).map_err(|error| error.within(generator.file))?;
        self.warn(&analysis.warnings);
        let grammar = analysis::text_grammar(&problem, &analysis.solution);
        if !analysis::may_make_text(&generator.code, &analysis.solution) {
            let warning =
                Diagnostic::warning(generator.place(), "this prints nothing and returns no string");
            self.warn(&[
                *warning.help("leave out `--text` for a grammar of the data that it returns")
            ]);
        }
        Ok(Texts { program: Some((subject, analysis.solution)), grammar })
    }

    /// Whether `--text` would say more of a subject than its grammar of data does.
    pub fn makes_text(&self, subject: &Subject) -> bool {
        let Subject::Generator(generator) = subject else { return false };
        generator.written_entry.levels.is_none()
            && self.solution(generator).is_ok_and(|it| analysis::makes_text(&generator.code, it))
    }

    pub fn text_conditions(&self, texts: &Texts) -> Conditions {
        texts.program.as_ref().map(|(subject, _)| self.conditions(subject)).unwrap_or_default()
    }

    /// As [`Self::run`]. What is printed while loading, or as an error, goes to the console.
    pub fn run_for_text(
        &self,
        generator: &Generator,
        arguments: &[Datum],
    ) -> (Result<String>, Statistics) {
        let (transcript, mut outer) = (Transcript::default(), self.outside.console());
        let (result, statistics) =
            self.run_on(&mut transcript.console(&mut *outer), generator, arguments, || {
                transcript.begin()
            });
        if result.is_err() {
            outer.write(&transcript.finish(&Datum::list(Vec::new(), Span::NONE)));
        }
        (result.map(|result| transcript.finish(&result)), statistics)
    }

    /// Reads a file as it stands, and tells why it is not a member, if it is not.
    pub fn check_text(
        &mut self,
        path: &Path,
        recognizer: &mut Recognizer,
    ) -> Result<Option<grammar::Rejection>> {
        let (name, bytes) = (file_name(path), self.outside.read(path, Span::NONE)?);
        let text = String::from_utf8(bytes).map_err(|error| {
            let line = error.as_bytes()[..error.utf8_error().valid_up_to()]
                .split(|&it| it == b'\n')
                .count();
            Diagnostic::error(Span::NONE, format!("`{name}` is not in UTF-8, from line {line} on"))
                .help("a text is checked as it stands, so save it as UTF-8")
        })?;
        let Err(text::Rejection { offset, expected }) = recognizer.check(&text) else {
            return Ok(None);
        };
        let line = text[offset..].split_inclusive('\n').next().unwrap_or_default();
        let found = &line[..line.floor_char_boundary(LONGEST_FOUND)];
        let span = Span::new(
            self.sources.add(name, text.as_str()),
            offset,
            text.ceil_char_boundary(text.len().min(offset + 1)),
        );
        let help = match found {
            "\n" if offset + 1 == text.len() => {
                Some("a text is checked as it stands, and this one ends in a newline")
            }
            "\r\n" => Some("a text is checked as it stands, and this one has Windows line ends"),
            _ if found.starts_with('\u{feff}') => {
                Some("a text is checked as it stands, and this one has a byte-order mark")
            }
            _ => None,
        };
        let found =
            if found.is_empty() { "the end of the text".into() } else { text::quoted(found) };
        let notes = help.into_iter().map(String::from).collect();
        Ok(Some(grammar::Rejection { span, found, expected, notes }))
    }

    pub fn prove_text(
        &mut self,
        texts: &Texts,
        claims: &[Claim],
        witness_steps: u64,
    ) -> Result<Vec<Proof>> {
        texts.generator().into_iter().for_each(|(generator, _)| self.try_loading(&generator.code));
        let mut proofs = Vec::new();
        for claim in claims {
            let proof = match texts.generator() {
                Some(program) => self.judge_text(program, &texts.grammar, claim, witness_steps)?,
                None => self.judge_members(&texts.grammar, claim),
            };
            proofs.push(self.with_doubts(proof));
        }
        Ok(proofs)
    }

    /// Of a grammar on its own, any member that breaks the claim refutes it.
    fn judge_members(&mut self, grammar: &Grammar, claim: &Claim) -> Proof {
        let Some(suspect) = claim.suspect(&Network::new(grammar)) else {
            return proof(claim, Verdict::Proved);
        };
        let output = string(&suspect.text);
        match fault_of(claim, &suspect) {
            Some(fault) => Proof {
                explanations: vec![self.explain_text(
                    "<example>",
                    &suspect.text,
                    &fault,
                    Some(&suspect),
                )],
                ..proof(claim, Verdict::Refuted { input: None, output })
            },
            None => Proof { explanations: vec![too_many_ways()], ..proof(claim, Verdict::Unknown) },
        }
    }

    fn judge_text(
        &mut self,
        (generator, solution): (&Generator, &Solution),
        grammar: &Grammar,
        claim: &Claim,
        witness_steps: u64,
    ) -> Result<Proof> {
        let mut problem = generator.text_problem(self.limits.effort);
        let given: Vec<_> =
            problem.given.iter().map(|(_, given)| with_unknown_text(given)).collect();
        let (mut solution, mut grammar, wider) = (solution, grammar, &mut None);
        if matches!(claim, Claim::Escaped(_)) && given.iter().any(Option::is_some) {
            for ((_, own), wider) in problem.given.iter_mut().zip(&given) {
                *own = wider.as_ref().unwrap_or(own);
            }
            let own = analysis::analyse(&problem)?.solution;
            let (own_grammar, own_solution) =
                &*wider.insert((analysis::text_grammar(&problem, &own), own));
            (grammar, solution) = (own_grammar, own_solution);
        }
        let network = Network::new(grammar);
        let Some(mut suspect) = claim.suspect(&network) else {
            return self
                .verify_problem(&problem, generator, solution)
                .map(|()| proof(claim, Verdict::Proved));
        };
        if let Some(witness) = search_text(&self.target(generator), claim, &suspect, witness_steps)
        {
            let copied = matches!(claim, Claim::Escaped(_)).then_some(witness.fault.range.start);
            let derivation = [copied, None]
                .into_iter()
                .find_map(|at| text::derivation(&network, &witness.text, at));
            let explanations = vec![self.explain_text(
                "<output>",
                &witness.text,
                &witness.fault,
                derivation.as_ref(),
            )];
            let verdict =
                Verdict::Refuted { input: Some(witness.input), output: string(&witness.text) };
            return Ok(Proof { explanations, ..proof(claim, verdict) });
        }
        let places = |suspect: &Derivation| {
            Vec::from_iter(fault_of(claim, suspect).map(|fault| place_of(&fault, suspect)))
        };
        let refined = analysis::refine(&problem, solution, places(&suspect), |finer| {
            suspect = claim.suspect(&Network::new(&analysis::text_grammar(&problem, finer)))?;
            Some(places(&suspect))
        });
        if let Ok(finer) = refined {
            return self
                .verify_problem(&problem, generator, &finer)
                .map(|()| proof(claim, Verdict::Proved));
        }
        Ok(match fault_of(claim, &suspect) {
            Some(fault) => Proof {
                explanations: vec![self.explain_text(
                    "<possible>",
                    &suspect.text,
                    &fault,
                    Some(&suspect),
                )],
                example: Some(string(&suspect.text)),
                ..proof(claim, Verdict::Unknown)
            },
            None => Proof { explanations: vec![too_many_ways()], ..proof(claim, Verdict::Unknown) },
        })
    }

    /// Points at what prints the fault, and at the fault in the text.
    fn explain_text(
        &mut self,
        name: &str,
        text: &str,
        fault: &Fault,
        derivation: Option<&Derivation>,
    ) -> Diagnostic {
        let file = self.sources.add(name, text);
        let place = derivation.map_or(Span::NONE, |derivation| place_of(fault, derivation));
        *Diagnostic::warning(place, &fault.reason)
            .label(Span::new(file, fault.range.start, fault.range.end), "here")
    }
}

fn proof(claim: &Claim, verdict: Verdict) -> Proof {
    Proof::new(claim.to_string(), verdict, Vec::new())
}

fn string(text: &str) -> Datum {
    Datum::atom(Atom::String(text.into()), Span::NONE)
}

fn too_many_ways() -> Diagnostic {
    *Diagnostic::warning(Span::NONE, "the grammar leaves brackets open in too many ways to follow")
}

fn fault_of(claim: &Claim, suspect: &Derivation) -> Option<Fault> {
    claim.fault(&suspect.text, &|offset| suspect.source_at(offset).is_some_and(|it| it.is_input))
}

/// Where the first character of a fault that comes from input is printed, or else its last.
fn place_of(fault: &Fault, derivation: &Derivation) -> Span {
    let sources = || {
        fault
            .range
            .clone()
            .filter_map(|at| derivation.source_at(at))
            .filter(|it| it.place.is_known())
    };
    sources()
        .find(|source| source.is_input)
        .or(sources().next_back())
        .map_or(Span::NONE, |it| it.place)
}

/// The grammar with any string or character in place of each that it names, if it names one. The
/// analysis would take those for the generator's own text.
fn with_unknown_text(given: &grammar::Grammar) -> Option<grammar::Grammar> {
    let (mut wider, mut is_wider) = (given.clone(), false);
    for alternative in wider.rules.iter_mut().flat_map(|rule| &mut rule.alternatives) {
        alternative.shape = Shape::Sort(match alternative.shape {
            Shape::Atom(Atom::String(_)) => Sort::String,
            Shape::Atom(Atom::Char(_)) => Sort::Char,
            _ => continue,
        });
        is_wider = true;
    }
    is_wider.then_some(wider)
}
