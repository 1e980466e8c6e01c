//! Runs a runtime's own program, and puts whatever goes wrong into one line.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::{Command, Stdio};

use itertools::Itertools;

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

pub(super) struct Program {
    wanted: Wanted,
    /// Never empty.
    words: Vec<String>,
}

impl Program {
    pub(super) fn new(wanted: Wanted, command: Option<&[String]>) -> Self {
        let words = match command {
            None | Some([]) => vec![wanted.program.to_owned()],
            Some(words) => words.to_vec(),
        };
        Self { wanted, words }
    }

    pub(super) fn words(&self) -> impl Iterator<Item = OsString> {
        self.words.iter().map(OsString::from)
    }

    pub(super) fn command<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).args(arguments).stdin(Stdio::null());
        command
    }

    /// What the program prints when it is asked for its version.
    pub(super) fn ask(&self, command: &mut Command) -> Result<String, String> {
        self.run(command, "does not start")
    }

    pub(super) fn build(&self, command: &mut Command) -> Result<(), String> {
        self.run(command, "does not compile the worker").map(drop)
    }

    /// Checks a text that starts with the version's numbers, and returns it.
    pub(super) fn accept<'a>(&self, version: Option<&'a str>) -> Result<&'a str, String> {
        let Wanted { title, oldest, install, .. } = self.wanted;
        let text = version.unwrap_or_default();
        let dotted = text.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or(text);
        let numbers: Vec<u32> = dotted.split('.').map_while(|part| part.parse().ok()).collect();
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

    fn run(&self, command: &mut Command, failure: &str) -> Result<String, String> {
        let Wanted { title, install, .. } = self.wanted;
        let program = &self.words[0];
        let output = command.output().map_err(|error| match error.kind() {
            ErrorKind::NotFound => format!("`{program}` was not found; get {title} with {install}"),
            _ => format!("cannot start `{program}`: {error}"),
        })?;
        let printed =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        if output.status.success() {
            return Ok(printed);
        }
        let cause = cause(&printed).unwrap_or_else(|| output.status.to_string());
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

    fn go() -> Program {
        let wanted = Wanted { title: "Go", program: "go", oldest: &[1, 22], install: "`get go`" };
        Program::new(wanted, None)
    }

    #[test]
    fn versions_are_compared_by_number_not_by_text() {
        for version in ["1.22", "1.22.0", "1.100.3", "1.26rc1", "2"] {
            assert_eq!(go().accept(Some(version)), Ok(version));
        }
        let refusal = "`go` is version 1.9.7; the worker needs Go 1.22 or later";
        assert_eq!(go().accept(Some("1.9.7 linux")), Err(refusal.into()));
    }

    #[test]
    fn a_program_that_names_no_version_is_refused_with_the_way_to_get_one() {
        let refusal = "`go` names no version of Go; get it with `get go`";
        assert_eq!(go().accept(Some("hello")), Err(refusal.into()));
        assert_eq!(go().accept(None), Err(refusal.into()));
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
