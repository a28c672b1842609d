//! Writes random, well-scoped program text from templates.
//!
//! Expressions are drawn by type so that most runs give a result. In a template, `%` and a type's
//! letter is an expression, `@` and a letter a variable in scope, and `!` and a letter a new
//! variable, which `{...}` brings into scope and `&` and a digit names again.

use fastrand::Rng;

use super::pick;

pub struct Writer<'a> {
    pub random: &'a mut Rng,
    pub text: String,
    /// Each name with its type.
    pub scope: Vec<(char, String)>,
    /// If set, it picks a quarter of the templates to favour, so that the same few meet often.
    pub taste: Option<u64>,
    templates: Templates,
    variables: usize,
}

/// The templates of a type: either its leaves, or the others.
type Templates = fn(char, bool) -> &'static [&'static str];

impl<'a> Writer<'a> {
    pub fn new(random: &'a mut Rng, templates: Templates, prelude: &str) -> Self {
        Self {
            random,
            templates,
            text: prelude.into(),
            scope: Vec::new(),
            taste: None,
            variables: 0,
        }
    }

    fn expression(&mut self, kind: char, depth: u32) {
        let is_leaf = depth == 0 || self.random.u32(..6) == 0;
        let mut templates = (self.templates)(kind, is_leaf).to_vec();
        if let Some(taste) = self.taste.filter(|_| !is_leaf && self.random.u32(..8) > 0) {
            Rng::with_seed(taste).shuffle(&mut templates);
            templates.truncate(templates.len().div_ceil(4));
        }
        let template = pick(self.random, &templates);
        self.fill(template, depth.saturating_sub(1));
    }

    pub fn fill(&mut self, template: &str, depth: u32) {
        let (outer, mut bound, mut in_scope) = (self.scope.len(), Vec::new(), 0);
        let mut characters = template.chars().peekable();
        let mut last = ' ';
        while let Some(character) = characters.next() {
            let starts_word = !last.is_alphanumeric();
            last = character;
            match character {
                '%' => {
                    let kind = characters.next().unwrap();
                    self.expression(kind, depth);
                }
                '@' if characters.peek().is_some_and(char::is_ascii_alphabetic) => {
                    let kind = characters.next().unwrap();
                    self.variable(kind);
                }
                '!' if starts_word => {
                    self.variables += 1;
                    bound.push((characters.next().unwrap(), format!("v{}", self.variables)));
                    self.text += &bound[bound.len() - 1].1;
                }
                '&' => self.text += &bound[characters.next().unwrap() as usize - '0' as usize].1,
                '{' => {
                    self.scope.extend_from_slice(&bound[in_scope..]);
                    in_scope = bound.len();
                }
                '}' => self.scope.truncate(outer),
                _ => self.text.push(character),
            }
        }
    }

    /// Recent variables are likelier, so that the same one is tested and then used.
    fn variable(&mut self, kind: char) {
        let names: Vec<_> = self.scope.iter().filter(|(own, _)| *own == kind).collect();
        if names.is_empty() {
            return self.expression(kind, 0);
        }
        let index = self.random.usize(..names.len()).max(self.random.usize(..names.len()));
        self.text += &names[index].1;
    }
}
