//! Asks a runtime whether it takes a message of 2 GiB, before gigabytes are made and checked for it.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use catalogue::{Kind, WorkerKind};
use protocol::{Operation, Scope, Task};
use results::Case;

use super::expand::Planned;
use super::limits::check_fits;
use crate::inputs::test_task;
use crate::{BackendSet, Fault};

/// Runtimes that count in 32 bits stop just short of 2 GiB.
const HUGE_BYTES: u64 = (2 << 30) - 1024;

pub(super) fn refuse(planned: &mut [Planned], backends: &BackendSet, memory: u64) {
    let is_in_doubt = |plan: &&mut Planned| {
        let is_runtime = plan.backend.entry().is_some_and(|row| row.worker == WorkerKind::Runtime);
        is_runtime && plan.refusal.is_none() && plan.case.bytes >= HUGE_BYTES
    };
    let mut answers = HashMap::new();
    for plan in planned.iter_mut().filter(is_in_doubt) {
        let answer = answers.entry(Case { jobs: 1, ..plan.case.clone() });
        // Any other fault may be the doing of the zeros, and is left for the real message to show.
        let is_refusal = |fault: &Fault| matches!(fault, Fault::Unsupported(_));
        let refusal = || prepare(plan, backends, memory).err().filter(is_refusal);
        plan.refusal = answer.or_insert_with(refusal).clone();
    }
}

fn prepare(plan: &Planned, backends: &BackendSet, memory: u64) -> Result<(), Fault> {
    let Planned { case, algorithm, .. } = plan;
    let backend = backends.find(&plan.backend).expect("the plan was made from this set");
    if check_fits(case, algorithm, backend.found()?.launch.footprint, memory).is_err() {
        return Ok(());
    }
    // Only an AEAD's ciphertext has a length that is the same in every mode.
    let (operation, tag_bytes) = match (case.operation, algorithm.kind) {
        (Operation::Decrypt, Kind::Aead) => (Operation::Decrypt, algorithm.tag_bytes as u64),
        (Operation::Decrypt, _) => (Operation::Encrypt, 0),
        (other, _) => (other, 0),
    };
    let zeros = backends.scratch.sparse(case.bytes + tag_bytes)?;
    let task = Task {
        input: zeros.as_input(),
        // A worker need not load its input before a call that reads it.
        scope: case.scope.clamp(Scope::Read, Scope::File),
        chunk_bytes: case.chunk_bytes.and_then(|bytes| NonZeroUsize::new(bytes as usize)),
        ..test_task(algorithm, operation, case.aad_bytes)
    };
    let mut worker = backend.spawn()?;
    worker.hello()?;
    worker.prepare(&task).map(drop)
}
