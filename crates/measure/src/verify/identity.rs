//! Which algorithm a function in the user's library is. It does not say, so the known answers do.

use std::time::Instant;

use catalogue::{Algorithm, Kind, WorkerKind};
use protocol::Task;

use super::known_answers::{Question, known_answers};
use crate::{Backend, Fault};

/// Whether it takes one function for whichever algorithm it is asked about.
pub(super) fn needs_identifying(backend: &Backend) -> bool {
    backend.spec.entry().is_some_and(|row| row.worker == WorkerKind::UsersLibrary)
}

/// Refuses an algorithm where the function for its kind is known to be another.
pub(super) fn rule_out(backend: &Backend, algorithm: &Algorithm) -> Result<(), Fault> {
    match needs_identifying(backend).then(|| identity(backend, algorithm.kind)).flatten() {
        Some(other) if other.id != algorithm.id => Err(Fault::Unsupported(format!(
            "the known answers show its function to be {}",
            other.id
        ))),
        _ => Ok(()),
    }
}

/// Puts a question only to a function that can be its algorithm. One that is no algorithm that we
/// know may be a faulty one of any, so it is asked, and fails.
pub(super) fn ask(backend: &Backend, question: &Question) -> Result<(), Fault> {
    backend.found()?;
    let Some(algorithm) = catalogue::algorithms().iter().find(|row| fits(row, &question.task))
    else {
        let why = "`library` takes only the algorithms of `list algorithms`, with their sizes of \
                   key, nonce and tag";
        return Err(Fault::Unsupported(why.into()));
    };
    rule_out(backend, algorithm)?;
    let answer = question.judge(backend.call(&question.task));
    if identity(backend, algorithm.kind).is_some() || matches!(answer, Err(Fault::Failed(_))) {
        return answer;
    }
    let context = format!("its function matches no known algorithm. Taken for {}", algorithm.id);
    answer.map_err(|fault| fault.during(&context))
}

/// The functions are told no lengths but the message's. HMAC pads a short key with zeros.
fn fits(algorithm: &Algorithm, task: &Task) -> bool {
    let usual = algorithm.task(task.operation);
    let key_fits = match algorithm.mode.as_str() {
        "hmac" => task.key.len() <= algorithm.key_bytes,
        _ => task.key.len() == algorithm.key_bytes,
    };
    (&task.primitive, &task.mode) == (&usual.primitive, &usual.mode)
        && algorithm.kind.operations().contains(&task.operation)
        && key_fits
        && task.iv.len() == algorithm.iv_bytes
        && task.tag_bytes.unwrap_or(16) == usual.tag_bytes.unwrap_or(16)
}

/// One right answer is enough, so that a function with a fault is blamed as what it is.
fn identity(backend: &Backend, kind: Kind) -> Option<&'static Algorithm> {
    *backend.identities.borrow_mut().entry(kind).or_insert_with(|| {
        // The greeting gives the prefix as the provider. Under one, a hash and a MAC have one name.
        let has_prefix = !backend.found().ok()?.greeting.provider.is_empty();
        let kinds = match kind {
            Kind::Hash | Kind::Mac if has_prefix => vec![Kind::Hash, Kind::Mac],
            _ => vec![kind],
        };
        let started = Instant::now();
        for algorithm in catalogue::algorithms().iter().filter(|row| kinds.contains(&row.kind)) {
            for (question, _) in known_answers(algorithm) {
                // A function that hangs is not waited for again as each algorithm.
                if started.elapsed() >= backend.timeout {
                    return None;
                }
                let task = &question.task;
                if fits(algorithm, task) && question.judge(backend.call(task)).is_ok() {
                    return Some(algorithm);
                }
            }
        }
        None
    })
}
