//! The search for an input whose text breaks a claim.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::witness::{Goal, Target, search};
use crate::grammar::Shape;
use crate::standard::{Options, Runner, Silent, Transcript};
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Number, Span, Symbol};
use crate::text::{Claim, Derivation, Fault};

/// Letters that stand in for a character of the input, to see where that is copied to.
const MARKERS: [char; 6] = ['Q', 'Z', 'J', 'X', 'Ж', 'Ω'];
/// How many characters of one input are followed in that way.
const MOST_FOLLOWED: usize = 24;

pub struct TextWitness {
    pub input: Vec<Datum>,
    pub text: String,
    pub fault: Fault,
}

/// Input is filled with the characters that the suspect takes from input, and then with each of the
/// claim's own fillers.
pub fn search_text(
    target: &Target,
    claim: &Claim,
    suspect: &Derivation,
    steps: u64,
) -> Option<TextWitness> {
    let fillers = claim.fillers().into_iter().map(|filler| vec![filler]);
    let rounds: IndexSet<_> = [suspect.inputs()].into_iter().chain(fillers).collect();
    let judge = Judge { target, claim, named: named_symbols(target), steps };
    rounds.iter().enumerate().find_map(|(round, texts)| {
        let mut goal = Goal::new(Box::new(|input, _| judge.witness(input).is_some()), Vec::new());
        goal.preferred = texts.iter().flat_map(|text| atoms_spelt(text)).collect();
        let share = if round == 0 { 4 } else { 4 * rounds.len() as u64 };
        judge.witness(&search(target, &mut goal, steps / share)?.input)
    })
}

fn atoms_spelt(text: &str) -> Vec<Atom> {
    let mut atoms = vec![Atom::String(text.into()), Atom::Symbol(Symbol::new(text))];
    atoms.extend(Number::parse(text, 10).map(Atom::Number));
    atoms.extend(text.chars().next().map(Atom::Char));
    atoms
}

/// The symbols that the program or a `--given` grammar names. They are the words of the input
/// language, and not text that it carries.
fn named_symbols(target: &Target) -> FxHashSet<Symbol> {
    let own = target.code.constants.iter().flat_map(Datum::parts).filter_map(Datum::as_symbol);
    let given = target.given_shapes().filter_map(|shape| match *shape {
        Shape::Atom(Atom::Symbol(name)) => Some(name),
        _ => None,
    });
    own.chain(given).collect()
}

struct Judge<'a> {
    target: &'a Target<'a>,
    claim: &'a Claim,
    named: FxHashSet<Symbol>,
    steps: u64,
}

impl Judge<'_> {
    fn text(&self, input: &[Datum]) -> Option<String> {
        let (transcript, mut silent) = (Transcript::default(), Silent);
        let mut console = transcript.console(&mut silent);
        let options = Options { max_steps: Some(self.steps), ..self.target.options };
        let mut runner = Runner::new(self.target.code, options, &mut console);
        runner.load().ok()?;
        transcript.begin();
        Some(transcript.finish(&runner.call(self.target.entry, input).ok()?))
    }

    fn witness(&self, input: &[Datum]) -> Option<TextWitness> {
        let text = self.text(input)?;
        let plain = self.claim.fault(&text, &|_| false);
        let fault = match self.claim {
            Claim::Escaped(_) => self
                .copies(input, &text)
                .find_map(|copies| {
                    let fault = self.claim.fault(&text, &|offset| copies.contains(&offset))?;
                    copies.contains(&fault.range.start).then_some(fault)
                })
                .or(plain),
            _ => plain,
        };
        Some(TextWitness { input: input.to_vec(), fault: fault?, text })
    }

    /// For each character of the input, the offsets in the text that it is copied to. It is, if a
    /// marker in its place comes out there, and nothing else changes.
    fn copies<'s>(
        &'s self,
        input: &'s [Datum],
        text: &'s str,
    ) -> impl Iterator<Item = Vec<usize>> + 's {
        let whole = Datum::list(input.to_vec(), Span::NONE);
        let marker = MARKERS.into_iter().find(|&marker| !text.contains(marker));
        let mut variants = marker.map_or(Vec::new(), |marker| self.marked(&whole, marker));
        variants.sort_by_key(|(c, _)| c.is_alphanumeric());
        variants.into_iter().take(MOST_FOLLOWED).filter_map(move |(c, variant)| {
            let (other, marker) = (self.text(variant.children())?, marker?);
            let pairs = text.char_indices().zip(other.chars()).filter(|&(_, own)| own == marker);
            (other.replace(marker, &c.to_string()) == text)
                .then(|| pairs.map(|((at, _), _)| at).collect())
        })
    }

    /// The datum with each character in turn replaced, and that character.
    fn marked(&self, datum: &Datum, marker: char) -> Vec<(char, Datum)> {
        let in_text = |text: &str, atom: fn(&str) -> Atom| {
            let marked = |(at, c): (usize, char)| {
                let marked = format!("{}{marker}{}", &text[..at], &text[at + c.len_utf8()..]);
                (c, Datum::atom(atom(&marked), Span::NONE))
            };
            text.char_indices().map(marked).collect()
        };
        match datum.as_atom() {
            Some(Atom::String(text)) => in_text(text, |text| Atom::String(text.into())),
            Some(Atom::Symbol(name)) if !self.named.contains(name) => {
                in_text(name.as_str(), |text| Atom::Symbol(Symbol::new(text)))
            }
            Some(&Atom::Char(c)) => vec![(c, Datum::atom(Atom::Char(marker), Span::NONE))],
            _ => (datum.children().iter().enumerate())
                .flat_map(|(index, item)| {
                    deeper(|| self.marked(item, marker)).into_iter().map(move |(c, item)| {
                        let mut items = datum.children().to_vec();
                        items[index] = item;
                        (c, datum.with_children(items))
                    })
                })
                .collect(),
        }
    }
}
