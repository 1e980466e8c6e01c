//! Joins an end of one worker to the opposite end of another, and passes their flights.

use protocol::{Handshake, Operation, Task};

use super::sent::check_kind;
use crate::Fault;
use crate::worker::{Prepared, Worker};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flight {
    ClientHello,
    /// From the server's hello to its Finished.
    Server,
    ClientFinished,
    Ticket,
    /// The client takes the ticket in, and has no answer.
    Nothing,
}

pub(super) struct Link<'w> {
    /// The end that is being checked.
    pub ours: End<'w>,
    theirs: End<'w>,
    is_client: bool,
}

/// With what it did in the last handshake.
pub(super) struct End<'w> {
    worker: &'w mut Worker,
    case: Prepared,
    pub sent: Vec<u8>,
    pub is_done: bool,
    secret: Vec<u8>,
}

impl<'w> End<'w> {
    fn prepare(worker: &'w mut Worker, task: &Task) -> Result<Self, Fault> {
        let case = worker.prepare(task)?;
        Ok(Self { worker, case, sent: Vec::new(), is_done: false, secret: Vec::new() })
    }

    fn step(&mut self, is_new: bool, input: Vec<u8>) -> Result<Vec<u8>, Fault> {
        let mut reply = self.worker.step(&self.case, is_new, input)?;
        let output = reply.bytes("output");
        self.sent.extend(&output);
        self.is_done = reply.text("done") == "true";
        self.secret = reply.bytes("secret");
        Ok(output)
    }

    fn finish(self) -> Result<(), Fault> {
        self.worker.finish(self.case).map(drop)
    }
}

impl<'w> Link<'w> {
    /// Our worker gets `task`. Theirs gets the opposite end, with `their_settings`.
    pub(super) fn with(
        ours: &'w mut Worker,
        task: &Task,
        theirs: &'w mut Worker,
        their_settings: &Handshake,
        work: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let is_client = task.operation == Operation::Client;
        let opposite = Task {
            operation: if is_client { Operation::Server } else { Operation::Client },
            handshake: Some(their_settings.clone()),
            ..task.clone()
        };
        let theirs = End::prepare(theirs, &opposite)?;
        let mut link = Self { ours: End::prepare(ours, task)?, theirs, is_client };
        let outcome = work(&mut link);
        outcome.and(link.ours.finish()).and(link.theirs.finish())
    }

    /// One handshake on new connections. The `damaged` flight arrives with its last bit changed.
    pub(super) fn relay(&mut self, damaged: Option<Flight>) -> Result<(), Fault> {
        use Flight::*;
        for end in [&mut self.ours, &mut self.theirs] {
            end.sent.clear();
            end.is_done = false;
        }
        let mut bytes = Vec::new();
        for flight in [ClientHello, Server, ClientFinished, Ticket, Nothing] {
            let is_ours = self.is_client != matches!(flight, Server | Ticket);
            let sender = if is_ours { &mut self.ours } else { &mut self.theirs };
            bytes = sender.step(matches!(flight, ClientHello | Server), bytes)?;
            if let Some(last) = bytes.last_mut().filter(|_| damaged == Some(flight)) {
                *last ^= 1;
            }
        }
        Ok(())
    }

    /// One handshake, which must succeed and be of the kind that is asked for.
    pub(super) fn shake(&mut self, asked: &Handshake) -> Result<(), Fault> {
        self.relay(None)?;
        let Self { ours, theirs, is_client } = self;
        check_kind(if *is_client { &theirs.sent } else { &ours.sent }, asked)?;
        if !(ours.is_done && theirs.is_done) {
            return Err(Fault::Wrong("it did not come to its end".into()));
        }
        // Java has no exporter before 25. There the other end's check of its Finished is the proof.
        let both_export = !ours.secret.is_empty() && !theirs.secret.is_empty();
        if both_export && ours.secret != theirs.secret {
            return Err(Fault::Wrong("the two ends exported different keys".into()));
        }
        Ok(())
    }
}
