//! How the program ends. Scripts depend on these codes.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::sync::Mutex;

use anyhow::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Done = 0,
    /// A case was wrong or failed, or nothing could be measured.
    Fault = 1,
    /// Bad usage or an unreadable input: what every error that reaches `main` becomes.
    Usage = 2,
    Slowdown = 3,
    /// The gate could neither show a slowdown nor rule one out.
    Undecided = 4,
    Interrupted = 130,
}

pub(crate) fn code(outcome: Result<Exit>) -> ExitCode {
    let exit = outcome.unwrap_or_else(|error| {
        tell(&format!("error: {error:#}"));
        Exit::Usage
    });
    ExitCode::from(exit as u8)
}

/// Writes results to stdout. A reader that has seen enough, such as `head`, is no error.
pub(crate) fn print(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes a message to stderr, where what it quotes cannot steer the terminal.
pub(crate) fn tell(message: &str) {
    let text = message.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    let _nowhere_left_to_say = writeln!(io::stderr(), "{text}");
}

/// Writes a warning to stderr, unless it has been written. Some are given before a run, while they
/// can save the wait, and come up again in its report, which has dropped their folders.
pub(crate) fn warn(text: &str) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if GIVEN.lock().is_ok_and(|mut given| given.insert(results::shareable(text))) {
        tell(&format!("warning: {}", ::report::harmless(text)));
    }
}
