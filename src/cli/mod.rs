//! The command line: the only code that opens files or prints. Each command has a file of its name.
//!
//! | The other files | Job |
//! |---|---|
//! | `arguments`, `limits`, `text` | The options that commands share |
//! | `terminal`, `files` | The standard streams, and reading and writing files |
//! | `memory` | Enforces `--max-memory` |

mod arguments;
mod check;
mod cogen;
mod completions;
mod diff;
mod files;
mod grammar;
mod limits;
mod memory;
mod normalize;
mod prove;
mod run;
mod sample;
mod size;
mod specialize;
mod summary;
mod terminal;
mod text;
mod validate;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::driver::Workspace;
use crate::effort;
use crate::syntax::Number;
use terminal::Terminal;

/// Prints a grammar of everything that a Scheme code generator can generate.
#[derive(Parser)]
#[command(name = "absint", bin_name = "absint", version, arg_required_else_help = true)]
#[command(override_usage = "absint [OPTIONS] <FILE>\n       absint <COMMAND> ...")]
#[command(after_help = "\
Examples:
  absint samples/figure-6.scm
  absint run samples/figure-6.scm '(a b)' '(c d)' -o residual.scm
  absint check samples/figure-6.scm residual.scm
  absint prove samples/sources/env-split.scm --bt s,d --never assoc

Exit codes: 0 done or yes, 1 no, 2 bad usage or input, 3 undecided or a limit reached")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The Scheme that the program is in: guile, chez, racket or r7rs [default: the one that its file names]
    #[arg(long, global = true, value_name = "NAME")]
    dialect: Option<Dialect>,
    /// Another folder in which to look for imported libraries, after the program's own
    #[arg(short = 'L', long = "library-path", global = true, value_name = "DIR")]
    library_folders: Vec<std::path::PathBuf>,
    #[command(flatten)]
    limits: limits::Flags,
}

#[derive(Subcommand)]
enum Command {
    Grammar(grammar::Grammar),
    Run(run::Run),
    Check(check::Check),
    Diff(diff::Diff),
    Sample(sample::Sample),
    Cogen(cogen::Cogen),
    Specialize(specialize::Specialize),
    Prove(prove::Prove),
    Summary(summary::Summary),
    Size(size::Size),
    Validate(validate::Validate),
    Normalize(normalize::Normalize),
    Completions(completions::Completions),
}

impl Command {
    fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        match self {
            Self::Grammar(command) => command.execute(workspace, terminal),
            Self::Run(command) => command.execute(workspace, terminal),
            Self::Diff(command) => command.execute(workspace, terminal),
            Self::Sample(command) => command.execute(workspace, terminal),
            Self::Cogen(command) => command.execute(workspace, terminal),
            Self::Specialize(command) => command.execute(workspace, terminal),
            Self::Prove(command) => command.execute(workspace, terminal),
            Self::Summary(command) => command.execute(workspace, terminal),
            Self::Size(command) => command.execute(workspace, terminal),
            Self::Validate(command) => command.execute(workspace, terminal),
            Self::Normalize(command) => command.execute(workspace, terminal),
            Self::Completions(command) => command.execute(terminal),
            Self::Check(command) => command.execute(workspace, terminal),
        }
    }
}

/// How a command ends. Of several endings, the greatest stands for them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Yes = 0,
    No = 1,
    BadInput = 2,
    Undecided = 3,
}

impl From<&Diagnostic> for Exit {
    fn from(error: &Diagnostic) -> Self {
        if error.severity == Severity::Limit { Self::Undecided } else { Self::BadInput }
    }
}

/// Runs the `absint` command on the arguments of this process.
pub fn main() -> ExitCode {
    let cli = parse(std::env::args_os().collect()).unwrap_or_else(|error| error.exit());
    let terminal = Terminal::new(cli.limits.max_file_size, cli.limits.max_memory());
    let mut workspace = Workspace::new(&terminal, cli.limits.limits());
    workspace.dialect = cli.dialect;
    workspace.library_folders = cli.library_folders;
    let command = || cli.command.execute(&mut workspace, &terminal);
    let outcome = effort::bounded(cli.limits.command_effort(), command);
    let exit = outcome.unwrap_or_else(|_| Err(terminal.out_of_effort())).unwrap_or_else(|error| {
        terminal.report(&error, &workspace.sources);
        Exit::from(&*error)
    });
    ExitCode::from(exit as u8)
}

/// Parses the command line, in which `grammar` may go unsaid.
fn parse(mut words: Vec<OsString>) -> std::result::Result<Cli, clap::Error> {
    hide_negative_numbers(&mut words);
    let error = match Cli::try_parse_from(&words) {
        Ok(cli) => return Ok(cli),
        Err(error) => error,
    };
    let lacks_command = match error.kind() {
        ErrorKind::InvalidSubcommand => !is_misspelt_command(&error),
        ErrorKind::UnknownArgument => !follows_command(&error, &words[1..]),
        _ => false,
    };
    if !lacks_command {
        return Err(error);
    }
    words.insert(1, "grammar".into());
    Cli::try_parse_from(words)
}

/// clap would take an ARG such as `-1/2` for an option. A space before it hides the sign from clap,
/// and means nothing to Scheme. The value of an option is left as it is.
fn hide_negative_numbers(words: &mut [OsString]) {
    let is_negative = |word: &&str| word.starts_with('-') && Number::parse(word, 10).is_some();
    for index in 1..words.len() {
        if let Some(number) = words[index].to_str().filter(is_negative)
            && !takes_value(&words[index - 1].to_string_lossy())
        {
            words[index] = format!(" {number}").into();
        }
    }
}

/// Whether a word is an option, of any command, whose value is the next word.
fn takes_value(word: &str) -> bool {
    let cli = Cli::command();
    let options = cli.get_subcommands().chain([&cli]).flat_map(clap::Command::get_arguments);
    options.filter(|option| option.get_action().takes_values()).any(|option| {
        option.get_long().is_some_and(|long| word == format!("--{long}"))
            || option.get_short().is_some_and(|short| word == format!("-{short}"))
    })
}

/// Whether a command is named before the option that was not understood.
fn follows_command(error: &clap::Error, words: &[OsString]) -> bool {
    let option = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    (words.iter().map(|word| word.to_string_lossy()))
        .take_while(|word| !word.starts_with(&option))
        .any(|word| Command::has_subcommand(&word))
}

fn is_misspelt_command(error: &clap::Error) -> bool {
    let word = error.get(ContextKind::InvalidSubcommand).map(ToString::to_string);
    error.get(ContextKind::SuggestedSubcommand).is_some()
        && word.is_some_and(|word| !word.contains(['.', '/']) && !Path::new(&word).exists())
}
