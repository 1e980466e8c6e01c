//! Starts the `openssl` command, and turns its exit status into a reply.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

use host::ProcessUsage;
use protocol::{Fields, Greeting, Refusal};

use crate::adapter::installed::words_of;
use crate::adapter::openssl_names::NATIVE_NAMES;
use crate::adapter::refusal::{Result, failed, unsupported};

const MAX_QUOTED_CHARACTERS: usize = 300;

/// The words that start the command.
pub(crate) struct Program(Line);

impl Program {
    pub(crate) fn new(command: &str) -> anyhow::Result<Self> {
        let words = words_of(command)?.into_iter().map(Into::into).collect();
        Ok(Self(Line { words, checks_input: false }))
    }

    pub(super) fn line(&self, subcommand: &str) -> Line {
        self.0.clone().word(subcommand)
    }

    pub(super) fn describe(&self) -> Result<Greeting> {
        let printed = self.line("version").printed().or_else(|reason| {
            unsupported(format!("{reason}; install OpenSSL, or name it as `openssl-cli:COMMAND`"))
        })?;
        let printed = String::from_utf8_lossy(&printed);
        // The command names its own release first, and then that of the library which does the work.
        let loaded = printed.split_once("(Library:").map_or(&*printed, |(_, library)| library);
        match loaded.split_whitespace().collect::<Vec<_>>()[..] {
            ["OpenSSL", version, ..] if !version.starts_with(['0', '1']) => Ok(Greeting {
                library: "OpenSSL command".into(),
                version: version.into(),
                whole_process: true,
                native_names: NATIVE_NAMES.into(),
                ..Greeting::default()
            }),
            _ => {
                unsupported(format!("it is not OpenSSL 3 or later: {}", quote(printed.as_bytes())))
            }
        }
    }
}

/// What the timed programs used, where the system tells.
#[derive(Default)]
pub(super) struct Usage(Option<ProcessUsage>);

impl Usage {
    fn count(&mut self, one: ProcessUsage) {
        let sum = self.0.get_or_insert_default();
        sum.user_ns += one.user_ns;
        sum.system_ns += one.system_ns;
        sum.peak_memory_bytes = sum.peak_memory_bytes.max(one.peak_memory_bytes);
    }

    pub(super) fn add_to(self, reply: Fields) -> Fields {
        let Some(sum) = self.0 else { return reply };
        let reply = reply.with("user_ns", sum.user_ns).with("system_ns", sum.system_ns);
        reply.with("peak_memory_bytes", sum.peak_memory_bytes)
    }
}

/// A command line. It never passes through a shell.
#[derive(Clone)]
pub(super) struct Line {
    words: Vec<OsString>,
    checks_input: bool,
}

impl Line {
    pub(super) fn word(mut self, word: impl AsRef<OsStr>) -> Self {
        self.words.push(word.as_ref().into());
        self
    }

    pub(super) fn words<W: AsRef<OsStr>>(self, words: impl IntoIterator<Item = W>) -> Self {
        words.into_iter().fold(self, Self::word)
    }

    pub(super) fn file(self, flag: &str, path: &Path) -> Self {
        self.word(flag).word(path)
    }

    /// Says whether the command checks its input, so that exit status 1 is a rejection.
    pub(super) fn checking_input(self, checks_input: bool) -> Self {
        Self { checks_input, ..self }
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(Stdio::null());
        command
    }

    fn cannot_start(&self, error: std::io::Error) -> Refusal {
        failed(format!("cannot start `{}`: {error}", self.words[0].display()))
    }

    fn outcome(&self, status: std::process::ExitStatus, complaints: &[u8]) -> Result<()> {
        let reason =
            || format!("`{}` ended with {status}: {}", self.words[0].display(), quote(complaints));
        match status.code() {
            Some(0) => Ok(()),
            Some(1) if self.checks_input => Err(Refusal::Rejected(reason())),
            _ => Err(failed(reason())),
        }
    }

    /// Runs it as part of a call.
    pub(super) fn run(&self, usage: &mut Usage) -> Result<()> {
        let child = self.command().stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let mut child = child.map_err(|error| self.cannot_start(error))?;
        let mut complaints = Vec::new();
        let heard = child.stderr.take().map(|mut pipe| pipe.read_to_end(&mut complaints));
        let (status, used) = host::wait_with_usage(child)?;
        heard.transpose()?;
        used.into_iter().for_each(|used| usage.count(used));
        self.outcome(status, &complaints)
    }

    /// Runs it off the clock, for its standard output.
    pub(super) fn printed(&self) -> Result<Vec<u8>> {
        let output = self.command().output().map_err(|error| self.cannot_start(error))?;
        self.outcome(output.status, &output.stderr).map(|()| output.stdout)
    }
}

fn quote(printed: &[u8]) -> String {
    let words = String::from_utf8_lossy(printed).split_whitespace().collect::<Vec<_>>().join(" ");
    if words.is_empty() {
        "no message".into()
    } else {
        words.chars().take(MAX_QUOTED_CHARACTERS).collect()
    }
}
