//! Reading a file within a limit, and writing one whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use super::limits::Size;
use crate::diagnostic::{Diagnostic, Result};
use crate::driver::file_name;
use crate::syntax::Span;

/// The bytes of a file, or of standard input for `-`.
pub fn read(path: &Path, at: Span, limit: Size) -> Result<Vec<u8>> {
    let name = file_name(path);
    match read_at_most(path, limit.0 as u64) {
        Ok(Some(bytes)) => Ok(bytes),
        Ok(None) => Err(Diagnostic::limit(
            at,
            format!("`{name}` is larger than {limit}"),
            "--max-file-size",
        )),
        Err(error) => {
            let error = Diagnostic::error(at, format!("cannot read `{name}`: {}", cause(&error)));
            let suggestion = similar_file(path).map(|name| format!("did you mean `{name}`?"));
            Err(suggestion.into_iter().fold(error, Diagnostic::help))
        }
    }
}

fn read_at_most(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let (source, size): (Box<dyn Read>, _) = if path == "-" {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        (Box::new(file), if metadata.is_file() { metadata.len() } else { 0 })
    };
    if size > limit {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(size as usize);
    source.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= limit).then_some(bytes))
}

/// A neighbour of a missing file whose name differs by a slip, or by its extension.
fn similar_file(path: &Path) -> Option<String> {
    let wanted = path.file_name().filter(|_| !path.exists())?.to_str()?;
    let neighbours = fs::read_dir(folder_of(path)).ok()?.flatten().filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let is_stem = Path::new(&name).file_stem()? == wanted;
        let distance = if is_stem { 0 } else { strsim::osa_distance(wanted, &name) };
        (distance <= wanted.len() / 6).then_some((distance, name))
    });
    Some(path.with_file_name(neighbours.min()?.1).display().to_string())
}

/// Replaces the file by renaming a finished copy over it.
pub fn write(path: &Path, text: &str) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if names_open_stream(path) || old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe must stay what it is, and a stream must keep what it holds.
        return File::options().append(true).open(path)?.write_all(text.as_bytes());
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    // Created as any new file is, since tempfile's own would be private to the user.
    let mut copy =
        tempfile::Builder::new().make_in(folder_of(&target), |name| File::create_new(name))?;
    copy.write_all(text.as_bytes())?;
    if let Some(old) = old {
        copy.as_file().set_permissions(old.permissions())?;
    }
    copy.persist(target)?;
    Ok(())
}

/// Such a path leads to a regular file when the shell has redirected the stream to one.
fn names_open_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Why an operation on a file failed, without the system's error number.
pub fn cause(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "no such file or directory".into(),
        _ => error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase(),
    }
}
