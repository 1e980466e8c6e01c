//! The command that starts a worker, and what the worker needs.

use std::ffi::OsString;
use std::time::Duration;

/// ASCII's record separator, which no log message holds.
pub(super) const REPLY_MARK: u8 = 0x1e;

#[derive(Clone, Debug)]
pub(crate) struct Launch {
    /// The program and its arguments. It is never given to a shell.
    pub command: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    /// Whether each reply follows a `REPLY_MARK`, and whatever comes before that is ignored.
    pub marks_replies: bool,
    /// Roughly how long it takes to start, for estimates.
    pub start: Duration,
    pub footprint: Footprint,
    /// The calls after which its JIT is done, if it greets as having one.
    pub warmup_calls: u32,
    /// For a runtime that may fill a share of the machine's memory with garbage.
    pub divided_heap: Option<DividedHeap>,
}

/// The variable and its value that give each of so many processes its part of the usual heap.
type DividedHeap = fn(u32) -> (&'static str, OsString);

/// Roughly what a worker holds, for keeping to `--memory`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    /// One process without any case.
    pub idle_bytes: u64,
    /// How many buffers of a message's size one cipher case may hold, garbage included.
    pub buffers: u64,
}

impl Footprint {
    /// A compiled worker that holds an input and an output for each case.
    pub(crate) const LEAST: Self = Self { idle_bytes: 12 << 20, buffers: 2 };
}

impl Launch {
    pub(crate) fn new(command: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self {
            command: command.into_iter().map(Into::into).collect(),
            env: Vec::new(),
            marks_replies: false,
            start: Duration::from_millis(4),
            footprint: Footprint::LEAST,
            warmup_calls: 200_000,
            divided_heap: None,
        }
    }

    /// For a worker of ours on a runtime that may itself print to standard output, as a JVM does
    /// with `-Xlog:gc`. The worker writes its last argument before each reply.
    pub(crate) fn marking_replies(mut self) -> Self {
        self.command.push(char::from(REPLY_MARK).to_string().into());
        Self { marks_replies: true, ..self }
    }

    pub(crate) fn with_env(mut self, (name, value): (&str, impl Into<OsString>)) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }
}
