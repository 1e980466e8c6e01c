//! A worker's process: its pipes, and what to say when it breaks.

use std::io::{self, BufRead, BufReader, PipeReader, Read};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use host::ProcessUsage;
use protocol::{Fields, Frame, FrameError};

use super::launch::{Launch, REPLY_MARK};
use super::watchdog::{self, Pipe, Watched};
use crate::{Fault, stop};

const QUOTED_LOG_BYTES: usize = 300;
/// For a worker to tidy up after its input ends.
const GRACE: Duration = Duration::from_secs(1);

pub(crate) struct Process {
    pub id: u32,
    /// `None` once the process has ended.
    requests: Option<Pipe<ChildStdin>>,
    replies: BufReader<Pipe<ChildStdout>>,
    marks_replies: bool,
    log: Receiver<String>,
    child: Watched,
    /// For each reply.
    pub timeout: Duration,
}

impl Process {
    pub(crate) fn spawn(launch: &Launch, tmp: &Path, timeout: Duration) -> Result<Self, Fault> {
        // Both threads come first, so that no child is left over if one cannot start.
        watchdog::start().map_err(Fault::no_thread)?;
        let (from_log, to_log) =
            io::pipe().map_err(|error| Fault::Failed(format!("cannot make a pipe: {error}")))?;
        let log = drain(from_log).map_err(Fault::no_thread)?;
        let mut command = Command::new(&launch.command[0]);
        command.args(&launch.command[1..]).envs(launch.env.iter().cloned()).env("TMPDIR", tmp);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(to_log);
        let mut child = host::spawn_bound(&mut command).map_err(|error| {
            Fault::Failed(format!("cannot start {:?}: {error}", launch.command[0]))
        })?;
        let streams = child.stdin.take().zip(child.stdout.take());
        let (requests, replies) = streams.expect("both streams are piped");
        let (id, child) = (child.id(), Watched::new(child));
        Ok(Self {
            id,
            requests: Some(child.pipe(requests)),
            replies: BufReader::new(child.pipe(replies)),
            marks_replies: launch.marks_replies,
            log,
            child,
            timeout,
        })
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.requests.is_some()
    }

    pub(crate) fn send(&mut self, request: impl Into<Frame>) -> Result<(), Fault> {
        let requests = self.requests.as_mut().filter(|_| !stop::stopped());
        let requests = requests.ok_or(Fault::Stopped)?;
        self.child.expect_within(Some(self.timeout));
        request.into().write(requests).map_err(|_| self.broke(None))
    }

    pub(crate) fn receive(&mut self) -> Result<Fields, Fault> {
        let complaint = match self.read_frame() {
            Ok(Some(frame)) => {
                let verb = frame.verb.clone();
                if let Some(reply) = frame.into_reply() {
                    self.child.expect_within(None);
                    return Ok(reply?);
                }
                Some(format!("`{verb}` is not a reply"))
            }
            Err(FrameError::Malformed(complaint)) => Some(complaint),
            Ok(None) | Err(FrameError::Io(_)) => None,
        };
        Err(self.broke(complaint))
    }

    fn read_frame(&mut self) -> Result<Option<Frame>, FrameError> {
        if self.marks_replies {
            self.replies.skip_until(REPLY_MARK)?;
        }
        Frame::read(&mut self.replies)
    }

    /// Ends its input, and waits for it to exit by itself.
    pub(crate) fn close(&mut self) -> Result<Option<ProcessUsage>, Fault> {
        self.await_exit(self.timeout);
        let overdue = self.child.is_overdue();
        match self.reap() {
            Some((status, usage)) if status.success() => Ok(usage),
            _ if stop::stopped() => Err(Fault::Stopped),
            _ if overdue => Err(self.failure("did not exit at the end of its input")),
            ended => Err(self.failure(&format!("ended badly{}", describe(ended)))),
        }
    }

    fn await_exit(&mut self, within: Duration) {
        self.child.expect_within(Some(within));
        self.requests = None;
        let _it_is_ending_anyway = io::copy(&mut self.replies, &mut io::sink());
        host::wait_for_exit(self.id);
    }

    /// A process that is already exiting keeps its own status through the kill.
    fn reap(&mut self) -> Option<(ExitStatus, Option<ProcessUsage>)> {
        self.requests = None;
        host::wait_with_usage(self.child.kill()?).ok()
    }

    fn broke(&mut self, complaint: Option<String>) -> Fault {
        let overdue = self.child.is_overdue();
        let ended = self.reap();
        let timeout = humantime::format_duration(self.timeout);
        match complaint {
            _ if stop::stopped() => Fault::Stopped,
            _ if overdue => {
                self.failure(&format!("timed out: no reply within {timeout} (see --timeout)"))
            }
            Some(complaint) => self.failure(&format!("broke the protocol: {complaint}")),
            None if ended.is_some_and(|(status, _)| host::crashed(status)) => {
                self.failure(&format!("crashed{}", describe(ended)))
            }
            None => self.failure(&format!("stopped without replying{}", describe(ended))),
        }
    }

    fn failure(&self, what: &str) -> Fault {
        Fault::Failed(match self.log.recv_timeout(GRACE).unwrap_or_default().trim() {
            "" => format!("the worker {what}"),
            log => format!("the worker {what}; it last wrote: {log}"),
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.is_alive() {
            self.await_exit(GRACE);
        }
        self.reap();
    }
}

fn describe(ended: Option<(ExitStatus, Option<ProcessUsage>)>) -> String {
    ended.map(|(status, _)| format!(" ({status})")).unwrap_or_default()
}

/// Reads the log as it comes, so that the worker never blocks on it, and keeps its end.
fn drain(mut log: PipeReader) -> io::Result<Receiver<String>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let (mut tail, mut piece) = (Vec::new(), [0; 16 << 10]);
        while let Ok(length @ 1..) = log.read(&mut piece) {
            tail.extend(&piece[..length]);
            tail.drain(..tail.len().saturating_sub(QUOTED_LOG_BYTES));
        }
        // A word that is cut could be the end of a path, and no longer known for one.
        let is_full = tail.len() == QUOTED_LOG_BYTES;
        let cut = tail.iter().position(u8::is_ascii_whitespace).filter(|_| is_full);
        sender.send(String::from_utf8_lossy(&tail[cut.unwrap_or(0)..]).into_owned())
    })?;
    Ok(receiver)
}
