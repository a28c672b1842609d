//! `absint grammar`, which is also `absint FILE`.

use clap::{Args, ValueEnum};

use super::arguments::{Output, Subject};
use super::{Exit, Terminal};
use crate::diagnostic::{Diagnostic, Result};
use crate::driver::{self, Workspace};
use crate::grammar::{self, Notation, Pattern, Sort};
use crate::report::{self, Findings, Printed, Shown};
use crate::syntax::{Datum, Span};

const TEXT_HINT: &str = "this makes text, and `--text` gives a grammar of that";

/// Print the grammar of everything that a generator can return (the default)
#[derive(Args)]
#[command(after_help = "\
Examples:
  absint samples/figure-6.scm
  absint samples/stack-code.scm --witnessed
  absint samples/cps.scm --entry cps-program -o cps.bnf
  absint samples/sources/while-lang.scm --bt s,d --format html -o while.html")]
pub struct Grammar {
    #[command(flatten)]
    subject: Subject,

    /// Merge similar rules until the grammar fits in 40 lines; it gains members, but no operator
    #[arg(long, conflicts_with = "text")]
    brief: bool,

    /// Search for an input for each alternative, and mark those for which none is found
    #[arg(long, conflicts_with_all = ["brief", "text"])]
    witnessed: bool,

    /// The steps to spend on that search
    #[arg(long, value_name = "N", default_value_t = Workspace::COVERING_STEPS, requires = "witnessed")]
    witness_steps: u64,

    #[command(flatten)]
    text: super::text::Flag,

    /// The form of the answer
    #[arg(long, value_enum, default_value_t = Format::Bnf)]
    format: Format,

    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Bnf,
    Json,
    /// The rules as a graph, for Graphviz
    Dot,
    /// A page with diagrams, beside the source
    Html,
}

impl Grammar {
    pub fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        if self.text.is_set {
            return self.of_text(workspace, terminal);
        }
        if self.witnessed && matches!(self.format, Format::Dot) {
            let message = "with `--witnessed`, the format must be `bnf`, `json` or `html`";
            return Err(Diagnostic::error(Span::NONE, message));
        }
        let (subject, own) = self.subject.analyse(workspace, terminal)?;
        terminal.working_on("printing the grammar");
        let brief = self.brief.then(|| grammar::brief(&own));
        let notation =
            brief.as_ref().map_or_else(|| grammar::present(&own), |it| it.notation.clone());
        let inputs = self.witnessed.then(|| self.inputs(&subject, &notation, workspace, terminal));
        let text_hint = workspace.makes_text(&subject).then(|| TEXT_HINT.into());
        let hints: Vec<_> = text_hint.into_iter().chain(given_hint(&subject, &notation)).collect();
        let answer = match (self.format, brief, inputs.transpose()?) {
            (Format::Json, _, inputs) => {
                report::json::grammar(&notation, inputs.as_deref(), &workspace.sources)
            }
            (Format::Html, brief, inputs) => {
                let printed = Printed {
                    notation: &notation,
                    brief: brief.as_ref(),
                    inputs: inputs.as_deref(),
                    hints: &hints,
                };
                let shown = Shown::new(self.subject.name(), &own, workspace.conditions(&subject));
                report::page(&[shown.with_printed(printed)], Findings::None, &workspace.sources)
            }
            (Format::Dot, ..) => report::dot(&notation),
            (_, Some(brief), _) => report::brief_grammar(&brief),
            (_, _, Some(inputs)) => report::witnessed_grammar(&notation, &inputs),
            _ => report::grammar(&notation),
        };
        terminal.answer(&answer, &self.output)?;
        for hint in hints {
            terminal.remark(&format!("hint: {}\n", hint.replace('\n', "\n      ")));
        }
        Ok(Exit::Yes)
    }

    fn of_text(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        let texts = self.subject.texts(workspace, terminal)?;
        terminal.working_on("printing the grammar");
        let own = texts.presented();
        let answer = match self.format {
            Format::Bnf => report::text_grammar(&own),
            Format::Json => report::json::text_grammar(&own, &workspace.sources),
            Format::Dot => report::dot(&own),
            Format::Html => {
                let shown =
                    Shown::of_text(self.subject.name(), &own, workspace.text_conditions(&texts));
                report::page(&[shown], Findings::None, &workspace.sources)
            }
        };
        terminal.answer(&answer, &self.output)?;
        Ok(Exit::Yes)
    }

    fn inputs(
        &self,
        subject: &driver::Subject,
        notation: &Notation,
        workspace: &Workspace,
        terminal: &Terminal,
    ) -> Result<Vec<Vec<Option<Vec<Datum>>>>> {
        let driver::Subject::Generator(generator) = subject else {
            let error = Diagnostic::error(Span::NONE, "a grammar has no input to search for");
            return Err(error.help("give `--witnessed` the program that the grammar is of"));
        };
        terminal.working_on("searching for inputs");
        let total: usize = notation.productions.iter().map(|rule| rule.choices.len()).sum();
        let progress = |found| terminal.got_to(format!("{found} of {total} alternatives"));
        Ok(workspace.target(generator).inputs_for(notation, self.witness_steps, &progress))
    }
}

/// If a rule is just `<any>`, because input is copied there, says how to narrow it.
fn given_hint(subject: &driver::Subject, notation: &Notation) -> Option<String> {
    let generator = subject.generator()?;
    let is_any = |&index: &usize| notation.choices(index).eq([&Pattern::Sort(Sort::Any)]);
    // A program of several parameters that builds nothing is told of `--bt` instead.
    let first = usize::from(generator.required > 1);
    let rule = notation.name_text((first..notation.productions.len()).find(is_any)?.into());
    let mut parameters = generator.parameters.iter().zip(&generator.given);
    let (parameter, _) = parameters.find(|(_, given)| given.is_none())?;
    Some(format!(
        "`{rule}` may be anything, so a rule that has it rejects nothing and proves nothing;\n\
         a grammar of the input, as in `--given {parameter}=FILE.bnf`, would narrow it"
    ))
}
