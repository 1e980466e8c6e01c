//! Proof for TLS handshakes: another library completes one with this library, a forged certificate
//! is refused, and what the timed ends sent each other was of the kind that was asked for.

use catalogue::Algorithm;
use protocol::{Fields, Handshake, Operation, Task};
use results::SentBytes;

use super::known_answers::Expected;
use super::server_hello::ServerHello;
use crate::worker::{LAST_CALL, Prepared, Worker};
use crate::{Backend, BackendSet, Fault, Output};

/// The client's hello, the server's flight, the client's Finished, the ticket, and nothing.
const STEPS: usize = 5;

/// Says who confirmed it. The default settings go first, since the one that checks a rare group
/// may be the same TLS library with another key exchange.
pub(super) fn shake_with_another(
    all_backends: &BackendSet,
    backend: &Backend,
    algorithm: &Algorithm,
    task: &Task,
) -> Result<String, Fault> {
    // What it lacks is its own to say.
    backend.with_worker(|worker| worker.prepare(task).and_then(|case| worker.finish(case)))?;
    let usual = algorithm.handshake_task(task.operation, &algorithm.default_parameters());
    if usual != *task {
        find_witness(all_backends, backend, &usual)?;
    }
    find_witness(all_backends, backend, task)
}

fn find_witness(
    all_backends: &BackendSet,
    backend: &Backend,
    task: &Task,
) -> Result<String, Fault> {
    let mut objection = None;
    for witness in all_backends.in_order_of_trust().filter(|own| own.is_independent_of(backend)) {
        match backend.with_worker(|ours| witness.with_worker(|theirs| shake(ours, theirs, task))) {
            Ok(()) => return Ok(witness.label.clone()),
            Err(Fault::Unsupported(_)) => {}
            Err(Fault::Stopped) => return Err(Fault::Stopped),
            Err(fault) => {
                objection
                    .get_or_insert(fault.during(&format!("a handshake with {}", witness.label)));
            }
        }
    }
    let none = "no second TLS library here can check this handshake; add one with --backend";
    Err(objection.unwrap_or(Fault::Unsupported(none.into())))
}

fn shake(ours: &mut Worker, theirs: &mut Worker, task: &Task) -> Result<(), Fault> {
    let (client, server) =
        if task.operation == Operation::Client { (ours, theirs) } else { (theirs, ours) };
    let as_client = client.prepare(&Task { operation: Operation::Client, ..task.clone() })?;
    let as_server = server.prepare(&Task { operation: Operation::Server, ..task.clone() })?;
    let (asked, mut ends) = (handshake_of(task), [(client, as_client), (server, as_server)]);
    // The first one gets the ticket for a second.
    let mut outcome = relay(&mut ends, &Handshake { resumed: false, ..asked.clone() });
    if asked.resumed {
        outcome = outcome.and_then(|()| relay(&mut ends, asked));
    }
    let finished = ends.map(|(worker, case)| worker.finish(case).map(drop));
    finished.into_iter().fold(outcome, Result::and)
}

fn relay(ends: &mut [(&mut Worker, Prepared); 2], asked: &Handshake) -> Result<(), Fault> {
    let (mut flight, mut sent) = (Vec::new(), [Vec::new(), Vec::new()]);
    let mut last = [Fields::default(), Fields::default()];
    for step in 0..STEPS {
        let (own, (worker, case)) = (step % 2, &mut ends[step % 2]);
        last[own] = worker.step(case, step < 2, flight)?;
        flight = last[own].bytes("output");
        sent[own].extend(&flight);
    }
    check_kind(&sent[1], asked)?;
    if last.iter_mut().any(|reply| reply.text("done") != "true") {
        return Err(Fault::Wrong("it did not come to its end".into()));
    }
    // Java has no exporter before 25. There the other end's check of its Finished is the proof.
    match last.map(|mut reply| reply.bytes("secret")) {
        [a, b] if a != b && !a.is_empty() && !b.is_empty() => {
            Err(Fault::Wrong("the two ends exported different keys".into()))
        }
        _ => Ok(()),
    }
}

/// Checks the last timed handshake.
pub(super) fn check_timed(task: &Task, output: &Output) -> Result<(), Fault> {
    let server_sent = output.fields.clone().bytes("server_sent");
    check_kind(&server_sent, handshake_of(task))
        .map_err(|fault| fault.during("the timed handshake"))
}

pub(crate) fn sent_bytes(output: &Output) -> Option<SentBytes> {
    let length = |name| output.fields.clone().bytes(name).len() as u64;
    let (client, server) = (length("client_sent"), length("server_sent"));
    (server > 0).then_some(SentBytes { client, server })
}

fn check_kind(server_sent: &[u8], asked: &Handshake) -> Result<(), Fault> {
    let wrong = |what: &str| Err(Fault::Wrong(what.into()));
    let Some(hello) = ServerHello::of_tls13(server_sent) else {
        return wrong("the server sent no hello of TLS 1.3");
    };
    match (hello.resumes, asked.resumed) {
        _ if hello.group != asked.group => wrong(&format!("its group was not {}", asked.group)),
        (true, false) => wrong("it was resumed, where a full one was asked for"),
        (false, true) => wrong("it was a full one, where a resumed one was asked for"),
        (false, false) if server_sent.len() < asked.leaf.len() + asked.intermediate.len() => {
            wrong("the server sent too little to hold its certificates")
        }
        _ => Ok(()),
    }
}

/// The worker that is timed must refuse a leaf with one bit of its signature changed.
pub(super) fn try_forgery(worker: &mut Worker, task: &Task) -> Result<(), Fault> {
    let mut handshake = handshake_of(task).clone();
    handshake.leaf.iter_mut().nth_back(8).into_iter().for_each(|byte| *byte ^= 1);
    let answer = worker.call(&Task { handshake: Some(handshake), ..task.clone() }, LAST_CALL);
    Expected::Rejected.judge(answer).map_err(|fault| fault.during("a forged certificate"))
}

fn handshake_of(task: &Task) -> &Handshake {
    task.handshake.as_ref().expect("it is the task of a handshake")
}
