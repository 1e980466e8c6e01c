//! The files that a task names, with errors that name them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use protocol::{Fields, Input, Refusal, Reply, Scope, Task};

use crate::adapter::refusal::{Result, failed};

fn trouble(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Refusal {
    move |error| failed(format!("cannot {verb} {}: {error}", path.display()))
}

pub(crate) fn length(input: &Input) -> Result<u64> {
    match input {
        Input::Bytes(bytes) => Ok(bytes.len() as u64),
        Input::Path(path) => Ok(fs::metadata(path).map_err(trouble("read", path))?.len()),
    }
}

pub(crate) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(trouble("read", path))
}

pub(crate) fn read(path: &Path, into: &mut [u8]) -> Result<()> {
    open(path)?.read_exact(into).map_err(trouble("read", path))
}

pub(crate) fn create(path: &Path) -> Result<File> {
    File::create(path).map_err(trouble("write", path))
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::write(path, bytes).map_err(trouble("write", path))
}

/// Removes an output, unless it is missing or is a device such as `/dev/null`.
pub(crate) fn remove(path: &Path) -> Result<()> {
    if path.is_file() { fs::remove_file(path).map_err(trouble("remove", path)) } else { Ok(()) }
}

/// The file that each call writes, at the scopes that have one.
pub(crate) fn written_by_each_call(task: &Task) -> Result<Option<PathBuf>> {
    let missing = || failed(format!("`output_path` is missing at {} scope", task.scope));
    (task.scope >= Scope::File).then(|| task.output_path.clone().ok_or_else(missing)).transpose()
}

/// Adds the last call's output to the reply to `finish`, or writes it where that asked.
pub(crate) fn hand_over(output: &[u8], path: Option<PathBuf>, reply: Fields) -> Reply {
    match path {
        Some(path) => write(&path, output).map(|()| reply),
        None if output.len() > 16 << 20 => Err(failed("an output over 16 MiB needs `output_path`")),
        None => Ok(reply.with_bytes("output", output)),
    }
}
