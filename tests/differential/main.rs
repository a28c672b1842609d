//! absint against real Schemes. The other tests share its expander and its library with what they
//! test, so only these can show that a name has the meaning that its own Scheme gives it.
//!
//! A Scheme that is not installed is skipped, with a line that says so. `ABSINT_WIDEN=N` makes
//! each seeded test N times as large, and `ABSINT_SEED` gives it other cases.

mod claims;
mod judges;
mod procedures;
mod programs;
mod recorded;
mod residuals;
mod templates;

use std::path::Path;

/// How many cases to make, where a quick run makes `quick`.
fn widened(quick: usize) -> usize {
    quick * setting("ABSINT_WIDEN").unwrap_or(1) as usize
}

fn random() -> fastrand::Rng {
    fastrand::Rng::with_seed(setting("ABSINT_SEED").unwrap_or(0))
}

fn setting(name: &str) -> Option<u64> {
    Some(std::env::var(name).ok()?.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

fn project_file(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// The paths of the files in a folder of the project, at any depth, in order.
fn files_in(folder: &str) -> Vec<String> {
    let Ok(entries) = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)) else {
        return vec![folder.to_owned()];
    };
    let paths = entries.map(|entry| format!("{folder}/{}", entry.unwrap().file_name().display()));
    let mut files: Vec<_> = paths.flat_map(|path| files_in(&path)).collect();
    files.sort();
    files
}
