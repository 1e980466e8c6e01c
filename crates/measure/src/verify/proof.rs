//! Holds a backend to an algorithm's known answers.

use catalogue::{Algorithm, Kind, Proof};
use protocol::Operation;

use super::identity;
use super::known_answers::{Question, known_answers};
use crate::inputs::test_task;
use crate::{Backend, Fault};

impl Backend {
    /// Whether it passes the algorithm's known answers and rejects forgeries of them.
    pub fn prove(&self, algorithm: &'static Algorithm) -> Result<(), Fault> {
        let mut known = self.known_answers.borrow_mut();
        known.entry(&algorithm.id).or_insert_with(|| prove(self, algorithm)).clone()
    }

    pub(crate) fn ask(&self, question: &Question) -> Result<(), Fault> {
        if identity::needs_identifying(self) {
            return identity::ask(self, question);
        }
        question.judge(self.call(&question.task))
    }
}

/// A library may refuse some answers, such as one with an odd key, but must pass all the others.
fn prove(backend: &Backend, algorithm: &Algorithm) -> Result<(), Fault> {
    backend.found()?;
    identity::rule_out(backend, algorithm)?;
    if algorithm.kind == Kind::Download && backend.spec.server_on().is_none() {
        // Only a worker of ours can vouch that the message went through a connection.
        return Err(Fault::Unsupported("only a web server, such as nginx, has downloads".into()));
    }
    if algorithm.kind.proof() == Proof::Peer {
        // It has no known answer, and is checked by its peer.
        let usual = algorithm.handshake().handshake_task(Operation::Server, &Default::default());
        return backend.call(&usual).map(drop);
    }
    let (mut passed, mut refusal) = (false, None);
    for (question, forgeries) in known_answers(algorithm) {
        match backend.ask(&question) {
            Err(fault @ Fault::Unsupported(_)) => refusal = refusal.or(Some(fault)),
            answer => {
                answer?;
                forgeries.iter().try_for_each(|forgery| backend.ask(forgery))?;
                passed = true;
            }
        }
    }
    match refusal.filter(|_| !passed) {
        // A library that agrees with fresh keys only has no known answer; another backend checks it.
        Some(_) if algorithm.kind == Kind::Agreement => {
            backend.call(&test_task(algorithm, Operation::Exchange, 0)).map(drop)
        }
        refusal => refusal.map_or(Ok(()), Err),
    }
}
