//! A prepared case of TLS handshakes: passes each end's flights to the other, on two clocks.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use protocol::{Batch, Fields, Operation, Reply, Scope, Task};

use crate::adapter::engine::Library;
use crate::adapter::prepared::{NewCase, Prepared, call_numbers};
use crate::adapter::refusal::{Result, failed, unsupported};
use crate::adapter::tls_end::{End, Ends};

/// The client's hello, the server's flight, the client's Finished, the ticket, and nothing.
const STEPS: usize = 5;

struct Handshakes {
    /// The client and the server, as in the two arrays below.
    ends: [Box<dyn End>; 2],
    timed_end: usize,
    resumes: bool,
    /// Whether the client has yet to get its first ticket.
    is_first: bool,
    sent: [Vec<u8>; 2],
}

pub(crate) fn prepare(library: &dyn Library, task: &Task) -> NewCase {
    let timed_end =
        [Operation::Client, Operation::Server].iter().position(|&op| op == task.operation);
    let (Some(handshake), Some(timed_end), "tls13", "") =
        (&task.handshake, timed_end, task.primitive.as_str(), task.mode.as_str())
    else {
        return unsupported("the only handshake is `tls13`, as `client` or `server`");
    };
    if task.scope != Scope::Call || task.threads.is_some() || task.chunk_bytes.is_some() {
        return unsupported("a handshake is timed at `call` scope, on one thread");
    }
    let Ends { api, client, server } = library.tls_ends(handshake, &task.private_key)?;
    let (ends, resumes, sent) = ([client, server], handshake.resumed, Default::default());
    let case = Handshakes { ends, timed_end, resumes, is_first: true, sent };
    Ok((Box::new(case), Fields::default().with("api", api)))
}

impl Handshakes {
    /// Adds the time of each end to its clock.
    fn shake(&mut self, clocks: &mut [Duration; 2]) -> Result<()> {
        self.sent.iter_mut().for_each(Vec::clear);
        let (mut read, mut since) = ([0; 2], Instant::now());
        for step in 0..STEPS {
            let (own, [client, server]) = (step % 2, &mut self.sent);
            let (input, output) = if own == 0 { (server, client) } else { (client, server) };
            if step < 2 {
                self.ends[own].connect()?;
            }
            self.ends[own].step(&input[read[own]..], output)?;
            read[own] = input.len();
            let now = Instant::now();
            clocks[own] += now - std::mem::replace(&mut since, now);
        }
        let wanted = !std::mem::take(&mut self.is_first) && self.resumes;
        match self.ends.iter().all(|end| end.outcome() == Some(wanted)) {
            true => Ok(()),
            false => Err(failed("a handshake did not end, or not as the kind that was asked for")),
        }
    }
}

impl Prepared for Handshakes {
    fn run(&mut self, batch: Batch) -> Reply {
        if batch.copy {
            return unsupported("a handshake has no message to copy");
        }
        let (untimed, timed) = call_numbers(batch)?;
        let for_ticket = u64::from(self.resumes && self.is_first);
        let (mut clocks, mut unread) = Default::default();
        (0..for_ticket).chain(untimed).try_for_each(|_| self.shake(&mut unread))?;
        self.sent.iter_mut().for_each(Vec::clear);
        timed.into_iter().try_for_each(|_| self.shake(&mut clocks))?;
        let [own, peer] = [self.timed_end, 1 - self.timed_end].map(|end| clocks[end].as_nanos());
        Ok(Fields::default().with("wall_ns", own).with("peer_ns", peer))
    }

    fn step(&mut self, is_new: bool, input: &[u8]) -> Reply {
        let (end, mut output) = (&mut self.ends[self.timed_end], Vec::new());
        if is_new {
            end.connect()?;
        }
        end.step(input, &mut output)?;
        let secret = end.outcome().map(|_| end.exported_key()).transpose()?;
        Ok(Fields::default()
            .with_bytes("output", output)
            .with_some("done", secret.is_some().then_some(true))
            .with_bytes("secret", secret.unwrap_or_default()))
    }

    fn finish(self: Box<Self>, _: Option<PathBuf>) -> Reply {
        let [client, server] = self.sent;
        Ok(Fields::default().with_bytes("client_sent", client).with_bytes("server_sent", server))
    }
}
