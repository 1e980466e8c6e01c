//! What a runtime is looked for with.

use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use crate::scratch::Scratch;
use crate::stop;

const POLL: Duration = Duration::from_millis(2);
/// A poll that takes longer means that we were paused, as by Ctrl-Z, which is not held against it.
const LONGEST_POLL: Duration = Duration::from_millis(100);
const MAX_PRINTED_BYTES: u64 = 1 << 20;

pub(crate) struct Search<'s> {
    /// The user's choice of the words that start the runtime.
    pub command: Option<&'s [String]>,
    /// The longest that the runtime may take to say its version.
    pub answer_time: Duration,
    pub build_time: Duration,
    pub scratch: &'s Scratch,
}

impl Search<'_> {
    /// How a program ended, and all that it printed. `None` if it was killed, with its children,
    /// because `limit` passed or the run was stopped.
    pub(super) fn run(
        &self,
        command: &mut Command,
        limit: Duration,
    ) -> io::Result<Option<(ExitStatus, String)>> {
        // Files, since a pipe could be held open by a server that the program leaves behind.
        let logs = [self.scratch.new_path()?, self.scratch.new_path()?];
        command.stdout(fs::File::create(&logs[0])?).stderr(fs::File::create(&logs[1])?);
        let mut child = host::spawn_bound(command)?;
        let Some(status) = wait_for(limit, || child.try_wait().transpose()) else {
            host::kill_with_children(&mut child);
            return child.wait().map(|_| None);
        };
        let mut printed = Vec::new();
        for log in &logs {
            io::copy(&mut io::Read::take(fs::File::open(log)?, MAX_PRINTED_BYTES), &mut printed)?;
        }
        Ok(Some((status?, String::from_utf8_lossy(&printed).into_owned())))
    }
}

/// Asks until there is an answer, `limit` passes or the run is stopped.
pub(super) fn wait_for<T>(limit: Duration, mut answer: impl FnMut() -> Option<T>) -> Option<T> {
    let mut waited = Duration::ZERO;
    loop {
        let asked = Instant::now();
        match answer() {
            None if waited < limit && !stop::stopped() => thread::sleep(POLL),
            last => return last,
        }
        waited += asked.elapsed().min(LONGEST_POLL);
    }
}
