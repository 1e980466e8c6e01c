//! Runs a runtime's own program, and puts whatever goes wrong into one line.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use itertools::Itertools;

use super::search::Search;
use super::version::{dotted, numbers};

const LONGEST_QUOTE: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub title: &'static str,
    /// What starts it, unless the user says otherwise.
    pub program: &'static str,
    pub oldest: &'static [u32],
    /// The commands that get it.
    pub install: &'static str,
}

pub(super) struct Program<'s> {
    wanted: Wanted,
    search: &'s Search<'s>,
    /// Never empty.
    words: Vec<String>,
}

impl<'s> Program<'s> {
    pub(super) fn new(wanted: Wanted, search: &'s Search) -> Self {
        let words = match search.command {
            None | Some([]) => vec![wanted.program.to_owned()],
            Some(words) => words.to_vec(),
        };
        Self { wanted, search, words }
    }

    /// From now on, starts the file that the runtime named as its own, unless the user chose a
    /// command. A version manager's shim can take longer to start than the runtime does.
    pub(super) fn bypass_shim(&mut self, real: Option<PathBuf>) {
        if let Some(real) = real.filter(|real| self.search.command.is_none() && real.is_file()) {
            self.words = vec![real.display().to_string()];
        }
    }

    pub(super) fn words(&self) -> impl Iterator<Item = OsString> {
        self.words.iter().map(OsString::from)
    }

    pub(super) fn command<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).args(arguments).stdin(Stdio::null());
        command.env("TMPDIR", self.search.scratch.path());
        command
    }

    /// What the program prints when it is asked for its version.
    pub(super) fn ask(&self, command: &mut Command) -> Result<String, String> {
        self.run(command, self.search.answer_time, "does not start")
    }

    pub(super) fn build(&self, command: &mut Command) -> Result<(), String> {
        self.run(command, self.search.build_time, "does not compile the worker").map(drop)
    }

    /// Checks a text that starts with the version's numbers, and returns it.
    pub(super) fn accept<'a>(&self, version: Option<&'a str>) -> Result<&'a str, String> {
        let Wanted { title, oldest, install, .. } = self.wanted;
        let text = version.unwrap_or_default();
        let (dotted, numbers) = (dotted(text), numbers(text));
        let (name, needed) = (self.name(), oldest.iter().join("."));
        if numbers.is_empty() {
            Err(format!("`{name}` names no version of {title}; get it with {install}"))
        } else if numbers.as_slice() < oldest {
            Err(format!("`{name}` is version {dotted}; the worker needs {title} {needed} or later"))
        } else {
            Ok(text)
        }
    }

    fn name(&self) -> String {
        self.words.join(" ")
    }

    fn run(&self, command: &mut Command, limit: Duration, failure: &str) -> Result<String, String> {
        let Wanted { title, install, .. } = self.wanted;
        let program = &self.words[0];
        let ended = self.search.run(command, limit).map_err(|error| match error.kind() {
            ErrorKind::NotFound => format!("`{program}` was not found; get {title} with {install}"),
            _ => format!("cannot start `{program}`: {error}"),
        })?;
        let Some((status, printed)) = ended else {
            let (name, limit) = (self.name(), humantime::format_duration(limit));
            return Err(format!("`{name}` {failure} within {limit} (see --timeout and --time)"));
        };
        if status.success() {
            return Ok(printed);
        }
        let cause = cause(&printed).unwrap_or_else(|| status.to_string());
        Err(format!("`{}` {failure}: {cause}", self.name()))
    }
}

/// The line of a tool's output that is the likeliest to say why it failed.
fn cause(printed: &str) -> Option<String> {
    let lines = || printed.lines().map(str::trim).filter(|line| !line.is_empty());
    // The JVM ends with lines that say only that something failed.
    let telling = ["Unrecognized", "Invalid", "Exception:", "error", "Error"];
    let line = telling.iter().find_map(|word| lines().find(|line| line.contains(word)));
    Some(line.or_else(|| lines().next_back())?.chars().take(LONGEST_QUOTE).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const GO: Wanted = Wanted { title: "Go", program: "go", oldest: &[1, 22], install: "`get go`" };

    fn accept(version: Option<&str>) -> Result<&str, String> {
        let (scratch, time) = (&crate::scratch::Scratch::new().unwrap(), Duration::ZERO);
        let search = Search { command: None, answer_time: time, build_time: time, scratch };
        Program::new(GO, &search).accept(version)
    }

    #[test]
    fn versions_are_compared_by_number_not_by_text() {
        for version in ["1.22", "1.22.0", "1.100.3", "1.26rc1", "2"] {
            assert_eq!(accept(Some(version)), Ok(version));
        }
        let refusal = "`go` is version 1.9.7; the worker needs Go 1.22 or later";
        assert_eq!(accept(Some("1.9.7 linux")), Err(refusal.into()));
    }

    #[test]
    fn a_program_that_names_no_version_is_refused_with_the_way_to_get_one() {
        let refusal = "`go` names no version of Go; get it with `get go`";
        assert_eq!(accept(Some("hello")), Err(refusal.into()));
        assert_eq!(accept(None), Err(refusal.into()));
    }

    #[test]
    fn the_cause_is_quoted_rather_than_the_summary_after_it() {
        let java = "Unrecognized option: -x\nError: Could not create the Java Virtual Machine.\n";
        assert_eq!(cause(java).unwrap(), "Unrecognized option: -x");
        let jre = "Error occurred during initialization of boot layer\n\
                   java.lang.module.FindException: Module jdk.compiler not found\n";
        assert!(cause(jre).unwrap().ends_with("jdk.compiler not found"));
        assert_eq!(cause("\n \n"), None);
    }
}
