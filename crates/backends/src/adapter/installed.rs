//! An installed program that does a whole job, in place of a library.

use std::path::{self, Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::Context;
use protocol::{Greeting, Task};

use crate::adapter::prepared::NewCase;
use crate::adapter::refusal::{Result, failed, unsupported};

/// An ordinary user's PATH often lacks these.
const SYSTEM_FOLDERS: [&str; 3] = ["/usr/local/sbin", "/usr/sbin", "/sbin"];

pub(crate) trait InstalledProgram {
    fn greeting(&self) -> Result<Greeting>;

    fn prepare(&self, task: Task) -> NewCase;
}

/// The words of a command that the user gave. There is at least one.
pub(crate) fn words_of(command: &str) -> anyhow::Result<Vec<String>> {
    let words = shlex::split(command).filter(|words| !words.is_empty());
    words.with_context(|| format!("`{command}` is empty, or has an open quote"))
}

/// The absolute path of the file that the user named, or else of the program of this name.
pub(crate) fn locate(name: &str, named: Option<&str>, package: &str) -> Result<PathBuf> {
    let found = match named {
        Some(file) => Some(PathBuf::from(file)).filter(|file| file.is_file()),
        None => host::find_program(name, &SYSTEM_FOLDERS),
    };
    match found {
        Some(place) => Ok(path::absolute(place)?),
        None => unsupported(format!(
            "`{}` was not found; install the package {package}",
            named.unwrap_or(name)
        )),
    }
}

/// Runs it to its end, in English and with a point for decimals. The error has its complaints.
pub(crate) fn output_of(command: &mut Command) -> Result<Output> {
    let name = Path::new(command.get_program()).file_name().unwrap_or_default();
    let name = name.display().to_string();
    let output = command.env("LC_ALL", "C").stdin(Stdio::null()).output();
    let output = output.map_err(|error| failed(format!("cannot start `{name}`: {error}")))?;
    if !output.status.success() {
        let complaints = String::from_utf8_lossy(&output.stderr);
        return Err(failed(format!("`{name}` failed: {}", complaints.trim())));
    }
    Ok(output)
}

/// As `output_of`, for its standard output.
pub(crate) fn printed_by(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&output_of(command)?.stdout).into_owned())
}
