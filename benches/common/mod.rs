//! Runs the programs in `benches/programs` as whole processes.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Instant;

pub fn program(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/programs/{name}.scm"))
}

pub fn absint_run(name: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_absint"));
    command.arg("run").arg(program(name));
    command
}

/// The output of a command and its fastest time in seconds, or `None` if it is not installed.
pub fn fastest(command: &mut Command, tries: usize) -> Option<(Output, f64)> {
    let mut timed = || {
        let start = Instant::now();
        let output = command.output().ok()?;
        assert!(output.status.success(), "{command:?} failed: {output:?}");
        Some((output, start.elapsed().as_secs_f64()))
    };
    (0..tries).filter_map(|_| timed()).min_by(|a, b| a.1.total_cmp(&b.1))
}
