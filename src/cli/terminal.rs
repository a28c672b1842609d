//! The standard streams. The answer goes to standard output, and all else to standard error.

use std::cell::RefCell;
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{fs, process, thread};

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::arguments::Output;
use super::limits::Size;
use super::memory::Watchdog;
use super::{Exit, files};
use crate::diagnostic::{Diagnostic, Result};
use crate::driver::Outside;
use crate::report;
use crate::standard::Console;
use crate::syntax::{Sources, Span};

/// Work that ends sooner than this shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);
/// The most of a program's output that is held back, in bytes.
const BUFFER: usize = 1 << 16;

pub struct Terminal {
    max_file_size: Size,
    /// Present if standard error is a terminal.
    progress: Option<ProgressBar>,
    /// What the program being run has printed and is not yet shown.
    printed: RefCell<String>,
    /// The files read so far.
    inputs: RefCell<Vec<PathBuf>>,
    task: Task,
    watchdog: Watchdog,
}

/// What is being done, as a word such as `analysing`.
#[derive(Clone)]
struct Task(Arc<Mutex<&'static str>>);

impl Task {
    fn set(&self, task: &'static str) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = task;
    }

    /// Says that it has reached the limit that `flag` raises.
    fn takes(&self, excess: &str, flag: &str) -> Box<Diagnostic> {
        let task = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Diagnostic::limit(Span::NONE, format!("{task} takes {excess}"), flag)
    }
}

impl Terminal {
    pub fn new(max_file_size: Size, max_memory: Size) -> Self {
        let progress = io::stderr().is_terminal().then(spinner);
        let (printed, inputs) = Default::default();
        let task = Task(Arc::new(Mutex::new("reading")));
        let (current, spinner) = (task.clone(), progress.clone());
        let watchdog = Watchdog::start(max_memory, move || {
            spinner.iter().for_each(ProgressBar::finish_and_clear);
            let error = current.takes(&format!("more than {max_memory} of memory"), "--max-memory");
            let text = report::diagnostic(&error, &Sources::default());
            let _ = writeln!(anstream::stderr(), "{text}");
        });
        Self { max_file_size, progress, printed, inputs, task, watchdog }
    }

    /// Says what is being done, should it take long.
    pub fn working_on(&self, task: &'static str) {
        self.task.set(task);
        self.progress.iter().for_each(|progress| progress.set_prefix(task));
    }

    /// Says how far it has got, beside what is being done.
    pub fn got_to(&self, stage: String) {
        self.progress.iter().for_each(|progress| progress.set_message(format!(", {stage}")));
    }

    /// The error for a task that has used up the command's effort.
    pub fn out_of_effort(&self) -> Box<Diagnostic> {
        self.task.takes("too long", "--max-effort")
    }

    /// Prints the command's answer. A reader that has gone away is not an error.
    pub fn answer(&self, text: &str, output: &Output) -> Result<()> {
        let plain = || anstream::adapter::strip_str(text).to_string();
        self.deliver(output, plain, || show(anstream::stdout().lock(), text))
    }

    /// The same for a program's own text, in which nothing is taken for a colour.
    pub fn answer_verbatim(&self, text: &str, output: &Output) -> Result<()> {
        self.deliver(output, || text.into(), || show(io::stdout().lock(), text))
    }

    fn deliver(
        &self,
        output: &Output,
        for_file: impl FnOnce() -> String,
        show: impl FnOnce() -> io::Result<()>,
    ) -> Result<()> {
        self.watchdog.stop();
        self.end_printed_line();
        self.progress.iter().for_each(ProgressBar::finish_and_clear);
        let (name, written) = match output.path.as_deref().filter(|&path| path != "-") {
            Some(path) => (format!("`{}`", path.display()), self.save(path, &for_file())),
            None => ("the answer".into(), show()),
        };
        match written {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                let message = format!("cannot write {name}: {}", files::cause(&error));
                Err(Diagnostic::error(Span::NONE, message))
            }
            _ => Ok(()),
        }
    }

    fn save(&self, path: &Path, text: &str) -> io::Result<()> {
        let is_input = |target| {
            self.inputs.borrow().iter().any(|input| self.identify(input).as_ref() == Some(&target))
        };
        if self.identify(path).is_some_and(is_input) {
            return Err(io::Error::other("it is one of this command's inputs"));
        }
        files::write(path, text)
    }

    pub fn report(&self, diagnostic: &Diagnostic, sources: &Sources) {
        self.remark(&(report::diagnostic(diagnostic, sources) + "\n"));
    }

    /// Prints whole lines on standard error. If that fails, there is nowhere to say so.
    pub fn remark(&self, text: &str) {
        self.end_printed_line();
        let _ = self.without_progress(|| anstream::stderr().write_all(text.as_bytes()));
    }

    fn without_progress<T>(&self, work: impl FnOnce() -> T) -> T {
        match &self.progress {
            Some(progress) => progress.suspend(work),
            None => work(),
        }
    }

    fn end_printed_line(&self) {
        let mut printed = self.printed.take();
        if !printed.is_empty() && !printed.ends_with('\n') {
            printed.push('\n');
        }
        let _ = self.without_progress(|| io::stderr().write_all(printed.as_bytes()));
    }

    /// Shows the whole lines that the program has printed, since the spinner would overwrite part
    /// of one; or, of a line too long to hold back, all but the end.
    fn show_printed(&self) {
        let mut printed = self.printed.borrow_mut();
        let length = match printed.len() {
            0..BUFFER => printed.rfind('\n').map_or(0, |end| end + 1),
            length => printed.floor_char_boundary(length - 1),
        };
        if length > 0 {
            let text = printed.drain(..length);
            let shown = self.without_progress(|| io::stderr().write_all(text.as_str().as_bytes()));
            if shown.is_err_and(|error| error.kind() == ErrorKind::BrokenPipe) {
                // The program may print for ever, and nobody is listening.
                process::exit(Exit::BadInput as i32);
            }
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.progress.iter().for_each(ProgressBar::finish_and_clear);
    }
}

fn show(mut stdout: impl Write, text: &str) -> io::Result<()> {
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

/// A spinner that appears once the user has waited a while.
fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {prefix}, {elapsed}{msg}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_spinner());
    let progress = ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden());
    let progress = progress.with_style(style).with_prefix("reading");
    let delayed = progress.clone();
    thread::spawn(move || {
        thread::sleep(PATIENCE);
        delayed.set_draw_target(ProgressDrawTarget::stderr());
        delayed.enable_steady_tick(PATIENCE / 10);
    });
    progress
}

impl Outside for Terminal {
    fn read(&self, path: &Path, at: Span) -> Result<Vec<u8>> {
        let mut inputs = self.inputs.borrow_mut();
        if path == "-" && inputs.iter().any(|input| input == path) {
            return Err(Diagnostic::error(at, "standard input can be read only once"));
        }
        inputs.push(path.to_owned());
        self.without_progress(|| files::read(path, at, self.max_file_size))
    }

    fn identify(&self, path: &Path) -> Option<PathBuf> {
        fs::canonicalize(path).ok().filter(|path| path.is_file())
    }

    fn console(&self) -> Box<dyn Console + '_> {
        Box::new(self)
    }

    fn warn(&self, warning: &Diagnostic, sources: &Sources) {
        self.report(warning, sources);
    }
}

impl Console for &Terminal {
    fn write(&mut self, text: &str) {
        self.printed.borrow_mut().push_str(text);
        if self.printed.borrow().len() >= BUFFER {
            self.show_printed();
        }
    }

    fn read(&mut self) -> String {
        self.end_printed_line();
        let (mut bytes, limit) = (Vec::new(), self.max_file_size);
        let most = (limit.0 as u64).saturating_add(1);
        // To the program, input that fails or passes the limit has ended.
        let _ = self.without_progress(|| io::stdin().take(most).read_to_end(&mut bytes));
        if bytes.len() > limit.0 {
            bytes.truncate(limit.0);
            let message = format!("the program sees only the first {limit} of standard input");
            let warning = Diagnostic::warning(Span::NONE, message);
            self.report(&warning.help("raise `--max-file-size`"), &Sources::default());
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    fn tick(&mut self, steps: u64) {
        self.show_printed();
        if let Some(progress) = &self.progress {
            progress.set_message(format!(", {} steps", HumanCount(steps)));
        }
    }
}
