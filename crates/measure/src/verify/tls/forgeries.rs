//! Forges each thing that an end must verify, since one that skips a check is faster for it.

use catalogue::Algorithm;
use protocol::{Forgery, Handshake, Operation, Task};

use super::hello::{ServerHello, share_a_key};
use super::link::{Flight, Link};
use super::sent::handshake_of;
use crate::verify::known_answers::Expected;
use crate::worker::{LAST_CALL, Worker};
use crate::{Backend, BackendSet, Fault};

/// Chains in `catalogue/test-certificates.toml`, and what is wrong with each.
const FLAWED_CHAINS: [(&str, &str); 3] = [
    ("other-name", "a certificate for another name"),
    ("expired", "an expired certificate"),
    ("no-authority", "a certificate whose issuer is no authority"),
];

pub(crate) fn try_forgeries(
    all_backends: &BackendSet,
    algorithm: &Algorithm,
    worker: &mut Worker,
    task: &Task,
) -> Result<(), Fault> {
    // At either end, since it also shows that the server sends the leaf that it is given.
    let answer = worker.call(&changed(task, |own| forge_signature(&mut own.leaf)), LAST_CALL);
    Expected::Rejected.judge(answer).map_err(|fault| fault.during("a forged certificate"))?;
    let full = changed(task, |own| own.resumed = false);
    if task.operation == Operation::Client {
        refuses_bad_chains(algorithm, worker, &full)?;
    }
    forger(all_backends)?.with_worker(|forger| {
        // First, since it shows that the two get on when nothing is forged.
        makes_new_keys(worker, forger, task)?;
        refuses_bad_messages(worker, forger, &full)?;
        if task.operation == Operation::Server && handshake_of(task).resumed {
            refuses_a_bad_binder(worker, forger, task)?;
        }
        Ok(())
    })
}

fn forger(all_backends: &BackendSet) -> Result<&Backend, Fault> {
    let built_in = all_backends.in_order_of_trust().filter(|own| own.rank_as_witness().is_some());
    for backend in built_in {
        match backend.found() {
            Ok(found) if found.greeting.forges => return Ok(backend),
            Err(Fault::Stopped) => return Err(Fault::Stopped),
            _ => {}
        }
    }
    Err(Fault::Failed("the built-in worker that forges handshakes did not start".into()))
}

/// These go through the timed loop, where the worker's own server sends them.
fn refuses_bad_chains(
    algorithm: &Algorithm,
    worker: &mut Worker,
    task: &Task,
) -> Result<(), Fault> {
    let with_chain = |name: &str| {
        let values = algorithm.default_parameters().with("certificate", name);
        let group = handshake_of(task).group.as_str();
        algorithm.handshake_task(task.operation, &values.with("group", group))
    };
    let strange_root = handshake_of(&with_chain(FLAWED_CHAINS[0].0)).root.clone();
    let untrusted = changed(task, |own| own.root = strange_root);
    let mut bad = vec![
        (changed(task, |own| forge_signature(&mut own.intermediate)), "a forged intermediate"),
        (untrusted, "a chain from a root that it does not trust"),
    ];
    bad.extend(FLAWED_CHAINS.map(|(name, what)| (with_chain(name), what)));
    for (task, what) in bad {
        let outcome = worker.call(&task, LAST_CALL).map(drop);
        judge(outcome.is_ok(), what)?;
        forgive_refusal(outcome, worker)?;
    }
    Ok(())
}

/// An end that keeps its key share from one handshake to the next saves making one.
fn makes_new_keys(worker: &mut Worker, peer: &mut Worker, task: &Task) -> Result<(), Fault> {
    let asked = handshake_of(task);
    Link::with(worker, task, peer, asked, |link| {
        link.shake(&Handshake { resumed: false, ..asked.clone() })?;
        let first = link.ours.sent.clone();
        link.shake(asked)?;
        match share_a_key(&first, &link.ours.sent) {
            Some(false) => Ok(()),
            Some(true) => Err(Fault::Wrong("it used one key share in two handshakes".into())),
            None => Err(Fault::Wrong("it sent no hello with a key share".into())),
        }
    })
}

fn refuses_bad_messages(
    worker: &mut Worker,
    forger: &mut Worker,
    task: &Task,
) -> Result<(), Fault> {
    let is_client = task.operation == Operation::Client;
    let encrypted = if is_client { Flight::Server } else { Flight::ClientFinished };
    let bad = [
        (Some(Forgery::CertificateVerify), None, "a forged CertificateVerify"),
        (Some(Forgery::Finished), None, "a forged Finished"),
        (None, Some(encrypted), "a record with a forged tag"),
    ];
    for (forge, damaged, what) in bad {
        // A client sends no certificate.
        if forge == Some(Forgery::CertificateVerify) && !is_client {
            continue;
        }
        let settings = Handshake { forge, ..handshake_of(task).clone() };
        let mut outcome = Ok(());
        Link::with(worker, task, forger, &settings, |link| {
            outcome = link.relay(damaged);
            judge(link.ours.is_done, what)
        })?;
        forgive_refusal(outcome, worker)?;
    }
    Ok(())
}

/// The binder, which proves that the client holds the ticket's key, ends its hello.
fn refuses_a_bad_binder(worker: &mut Worker, peer: &mut Worker, task: &Task) -> Result<(), Fault> {
    let (asked, mut outcome) = (handshake_of(task), Ok(()));
    Link::with(worker, task, peer, asked, |link| {
        link.shake(&Handshake { resumed: false, ..asked.clone() })?;
        outcome = link.relay(Some(Flight::ClientHello));
        let resumes = ServerHello::of_tls13(&link.ours.sent).is_some_and(|hello| hello.resumes);
        judge(resumes, "a ticket with a forged binder")
    })?;
    forgive_refusal(outcome, worker)
}

fn judge(is_accepted: bool, what: &str) -> Result<(), Fault> {
    if is_accepted { Err(Fault::Wrong(format!("it accepted {what}"))) } else { Ok(()) }
}

/// Libraries report a bad handshake in many ways, so any reply will do. A crash will not.
fn forgive_refusal(outcome: Result<(), Fault>, worker: &Worker) -> Result<(), Fault> {
    match outcome {
        Err(fault) if fault == Fault::Stopped || !worker.process.is_alive() => {
            Err(fault.during("a forged handshake"))
        }
        _ => Ok(()),
    }
}

fn changed(task: &Task, change: impl FnOnce(&mut Handshake)) -> Task {
    let mut handshake = handshake_of(task).clone();
    change(&mut handshake);
    Task { handshake: Some(handshake), ..task.clone() }
}

/// A certificate ends with its signature.
fn forge_signature(certificate: &mut [u8]) {
    certificate[certificate.len() - 9] ^= 1;
}
