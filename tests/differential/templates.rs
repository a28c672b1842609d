//! Random Scheme text from templates.
//!
//! A line `$name = choice | choice ...` defines a kind of text. In any template, `$name` is one
//! text of that kind, `$name*` is up to four, and `$name#` is as many as each other `#` in the
//! case. What stands in braces is left out half of the time.

use std::collections::HashMap;

use fastrand::Rng;

pub struct Templates(HashMap<String, Vec<String>>);

/// Below this depth each kind takes its first choice, which must therefore lead to an end.
const DEEPEST: usize = 6;

/// The lines of a file without its comments, each joined with the indented lines after it.
pub fn lines(text: &str) -> Vec<String> {
    let joined = text.replace("\n  ", " ");
    let kept = joined.lines().filter(|line| !line.is_empty() && !line.starts_with(';'));
    kept.map(str::to_owned).collect()
}

impl Templates {
    /// Lines that define the same kind add up.
    pub fn new<'a>(definitions: impl Iterator<Item = &'a str>) -> Self {
        let mut kinds = HashMap::<_, Vec<_>>::new();
        for line in definitions {
            let (name, choices) = line.split_once(" = ").unwrap_or_else(|| panic!("{line}"));
            let choices = choices.split(" | ").map(|choice| choice.trim().to_owned());
            kinds.entry(name[1..].to_owned()).or_default().extend(choices);
        }
        Self(kinds)
    }

    pub fn fill(&self, template: &str, random: &mut Rng) -> String {
        let (length, mut text) = (random.usize(..4), String::new());
        self.write(template, (random, length), 0, &mut text);
        text
    }

    fn write(&self, mut rest: &str, case: (&mut Rng, usize), depth: usize, out: &mut String) {
        let (random, length) = case;
        while let Some(at) = rest.find(['$', '{']) {
            *out += &rest[..at];
            let is_group = rest[at..].starts_with('{');
            rest = &rest[at + 1..];
            if is_group {
                let (group, later) = rest.split_once('}').unwrap();
                if random.bool() {
                    self.write(group, (random, length), depth, out);
                }
                rest = later;
                continue;
            }
            let end = rest.find(|c: char| !c.is_alphanumeric() && c != '-').unwrap_or(rest.len());
            let (name, later) = rest.split_at(end);
            let choices = self.0.get(name).unwrap_or_else(|| panic!("no kind `{name}`"));
            let count = match later.chars().next() {
                Some('*') => random.usize(..5),
                Some('#') => length,
                _ => 1,
            };
            rest = later.strip_prefix(['*', '#']).unwrap_or(later);
            for index in 0..count {
                *out += if index > 0 { " " } else { "" };
                let choice = if depth < DEEPEST { random.usize(..choices.len()) } else { 0 };
                self.write(&choices[choice], (random, length), depth + 1, out);
            }
        }
        *out += rest;
    }
}
