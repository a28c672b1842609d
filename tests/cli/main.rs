//! The `absint` command, tested from outside.

mod check;
mod cogen;
mod compiling;
mod dialects;
mod diff;
mod errors;
mod expand;
mod files;
mod formats;
mod help;
mod language;
mod levels;
mod limits;
mod machine;
mod manual;
mod modules;
mod normalize;
mod precision;
mod prove;
mod readable;
mod run;
mod sample;
mod samples;
mod sarif;
mod scope;
mod similix;
mod size;
mod skipped;
mod sources;
mod text;
mod tidying;
mod validate;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fmt, fs};

use serde_json::Value;
use tempfile::TempDir;

/// A folder of files in which to run the command.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn with_all(self, files: &[(&str, &str)]) -> Self {
        files.iter().fold(self, |folder, (name, text)| folder.with(name, text))
    }

    /// Adds a copy of a file in `samples/`.
    fn with_sample(self, name: &str) -> Self {
        self.with(name, sample(name))
    }

    /// Adds a copy of a folder of the project, under the same path.
    fn with_folder(self, path: &str) -> Self {
        self.with_contents(path, path)
    }

    /// Copies what is in a folder of the project to a path in this one.
    fn with_contents(self, from: &str, to: impl AsRef<Path>) -> Self {
        fs::read_dir(project_path(from)).unwrap().fold(self, |folder, entry| {
            let name = entry.unwrap().file_name();
            let (from, to) = (format!("{from}/{}", name.display()), to.as_ref().join(name));
            match project_path(&from).is_dir() {
                true => folder.with_contents(&from, to),
                false => folder.with(to.to_str().unwrap(), project_file(&from)),
            }
        })
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_absint"));
        command.args(arguments).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn absint(&self, arguments: &[&str]) -> Outcome {
        self.absint_reading("", arguments)
    }

    fn absint_reading(&self, input: &str, arguments: &[&str]) -> Outcome {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        Outcome {
            command: arguments.join(" "),
            code: output.status.code().expect("absint was killed by a signal"),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Runs a line of the manual: a pipeline of `absint`, `cat` and `echo`, with single quotes.
    fn line(&self, line: &str) -> Outcome {
        let start = Outcome { command: line.into(), code: 0, out: "".into(), err: "".into() };
        line.split(" | ").fold(start, |last, command| match &words(command)[..] {
            ["absint", arguments @ ..] => self.absint_reading(&last.out, arguments),
            ["cat", file] => Outcome { out: fs::read_to_string(self.path(file)).unwrap(), ..last },
            ["echo", text] => Outcome { out: format!("{text}\n"), ..last },
            _ => panic!("cannot run `{command}`"),
        })
    }

    /// What a user sees on running each of these commands, for a snapshot.
    fn transcript(&self, commands: &[&[&str]]) -> String {
        commands.iter().map(|arguments| format!("{}\n", self.absint(arguments))).collect()
    }
}

/// What a user sees on running one command on each program, saved as the `.scm` file that it names.
fn transcript_of_each(programs: &[impl AsRef<[u8]>], command: &[&str]) -> String {
    let file = command.iter().find(|word| word.ends_with(".scm")).unwrap();
    programs.iter().map(|text| Folder::new().with(file, text).transcript(&[command])).collect()
}

struct Outcome {
    command: String,
    code: i32,
    out: String,
    err: String,
}

impl Outcome {
    /// The standard output of a command that must have succeeded.
    #[track_caller]
    fn answer(self) -> String {
        assert_eq!(self.code, 0, "{self}");
        self.out
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "$ absint {}", self.command)?;
        for line in self.err.trim_end().lines() {
            writeln!(out, "{}", format!("! {line}").trim_end())?;
        }
        writeln!(out, "{}[exit {}]", self.out, self.code)
    }
}

/// Splits a command at spaces outside single quotes.
fn words(command: &str) -> Vec<&str> {
    let parts = command.split('\'').zip([false, true].into_iter().cycle());
    let words = parts.map(|(part, is_quoted)| match is_quoted {
        true => vec![part],
        false => part.split_whitespace().collect(),
    });
    words.flatten().collect()
}

fn project_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn project_file(path: &str) -> String {
    fs::read_to_string(project_path(path)).unwrap()
}

fn sample(name: &str) -> String {
    project_file(&format!("samples/{name}"))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn text(string: &Value) -> &str {
    string.as_str().unwrap()
}
