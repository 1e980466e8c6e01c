//! A case's first call, alone in a new process. It finds out whether the case is supported and
//! right, and what memory it takes; a worker that crashes here takes no other case with it.

use std::time::Instant;

use protocol::{Batch, Scope, Task};
use results::Case;

use super::batch_size::LEAST_SHARE;
use super::case_state::CaseState;
use super::plausible;
use super::resources::Meters;
use super::samples::CaseSamples;
use super::warmup::SHORT_BYTES;
use crate::inputs::Message;
use crate::plan::{Planned, SLOW_CALL};
use crate::verify::{Verifier, sent_bytes};
use crate::worker::LAST_CALL;
use crate::{Backend, Fault};

/// A runtime keeps the memory that a message took, so a worker that has met a larger one is ended.
const KEPT_BYTES: u64 = 16 << 20;

pub(super) fn admit<'l>(
    plan: &'l Planned,
    backend: &'l Backend,
    verifier: &mut Verifier<'l>,
    meters: &mut Meters,
) -> Result<CaseState<'l>, Fault> {
    let Planned { case, algorithm, message, .. } = plan;
    let found = backend.found()?;
    backend.prove(algorithm)?;
    let mut checked = verifier.task_for(backend, algorithm, case, message)?;
    // A cold `prepare` does nothing, so it cannot tell what is supported.
    let task = Task { scope: case.scope.min(Scope::File), ..checked.task.clone() };
    if found.greeting.whole_process {
        checked.task = task.clone();
    }
    let mut samples = CaseSamples::default();
    samples.facts.work = case.work();
    let (first_call, long_batch_call, short, size, fault) = Default::default();
    let mut state = CaseState {
        case,
        algorithm,
        backend,
        found,
        checked,
        short,
        first_call,
        long_batch_call,
        size,
        samples,
        fault,
    };
    if case.scope == Scope::Cold {
        // Each of its timed calls is a first one, so none need be spent on this.
        let tried = backend.rehearse(&task).and_then(|said| {
            (state.samples.facts.api, state.samples.facts.notes) = said;
            backend.with_worker(|worker| state.checked.try_forgery(worker, &task))
        });
        if case.bytes > KEPT_BYTES {
            backend.end_idle_worker();
        }
        tried?;
    } else {
        call(&mut state, &task, verifier, meters)?;
    }
    if found.greeting.jit && case.scope < Scope::Cold && case.bytes > SHORT_BYTES {
        let case = Case { scope: case.scope.min(Scope::Setup), threads: 1, ..case.clone() };
        let message = Message::random(SHORT_BYTES);
        state.short = Some(verifier.task_for(backend, algorithm, &case, &message)?);
    }
    Ok(state)
}

fn call<'l>(
    state: &mut CaseState<'l>,
    task: &Task,
    verifier: &mut Verifier<'l>,
    meters: &mut Meters,
) -> Result<(), Fault> {
    let (case, greeting) = (state.case, &state.found.greeting);
    let launched = Instant::now();
    let mut worker = state.backend.spawn()?;
    let (process, thread) = (worker.process.id, worker.hello()?.thread_id);
    let idle = host::memory(process).filter(|_| case.scope != Scope::Process);
    let (facts, prepared) = (&mut state.samples.facts, worker.prepare(task)?);
    (facts.api, facts.notes) = (prepared.api.clone(), prepared.notes.clone());
    let watched = state.is_pinned().then_some((process, thread.unwrap_or(process)));
    let run = || worker.run(&prepared, Batch::once(LAST_CALL));
    let (timing, costs, lost) = meters.around(&[process], watched, 1, run)?;
    state.first_call = if state.is_fresh() { launched.elapsed() } else { timing.wall };
    state.long_batch_call = timing.wall - lost;
    // A slow call is its own long batch.
    let is_slow = state.long_batch_call >= SLOW_CALL.max(timing.round_trip.mul_f64(LEAST_SHARE));
    if is_slow && case.jobs == 1 && !greeting.jit && !state.is_fresh() {
        plausible::check_rate(case, state.long_batch_call)?;
        state.samples.facts.resources = costs;
        state.set_size(state.long_batch_call);
    }

    let above_idle = |peak: u64| peak.saturating_sub(idle.map_or(0, |idle| idle.now_bytes));
    let peak = timing.usage.map(|usage| usage.peak_memory_bytes);
    let peak = peak.or_else(|| Some(above_idle(host::memory(process)?.peak_bytes)));
    let (facts, output) = (&mut state.samples.facts, worker.finish(prepared)?);
    facts.resources.peak_memory_bytes = peak.map(|peak| peak.saturating_mul(case.jobs.into()));
    (facts.checked_by, facts.sent_bytes) = (state.checked.verify(&output)?, sent_bytes(&output));
    state.checked.try_forgery(&mut worker, task)?;
    match greeting.whole_process {
        true => Ok(()),
        false => verifier.check_repeats(&mut worker, case, &state.checked, &output),
    }
}
