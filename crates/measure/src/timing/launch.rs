//! One call in a new worker for each job. At `cold` scope the worker times the call, and at
//! `process` scope we time the worker.

use std::time::Instant;

use itertools::Itertools;
use protocol::{Batch, Scope};

use super::case_state::CaseState;
use super::resources::{self, CpuWatch};
use crate::Fault;
use crate::worker::{LAST_CALL, Timing, run_together};

/// Also checks the outputs, and adds to what is known of the case's other costs.
pub(super) fn run(state: &mut CaseState) -> Result<Timing, Fault> {
    let (started, jobs) = (Instant::now(), state.case.jobs);
    let mut workers: Vec<_> = (0..jobs).map(|_| state.backend.spawn()).try_collect()?;
    let cases: Vec<_> = workers.iter_mut().map(|w| w.prepare(&state.checked.task)).try_collect()?;
    let processes = workers.iter().map(|worker| worker.process.id).collect_vec();
    let cpu = CpuWatch::start(processes.clone());
    let mut timing =
        run_together(workers.iter_mut().zip(&cases).collect(), Batch::once(LAST_CALL))?;
    let (mut cpu, facts) = (cpu.stop(jobs.into()), &mut state.samples.facts);
    if facts.resources.peak_memory_bytes.is_none() {
        let peak = |id| Some(host::memory(id)?.peak_bytes.saturating_sub(state.found.idle_bytes));
        facts.resources.peak_memory_bytes = processes.into_iter().map(peak).sum();
    }

    let outputs: Vec<_> =
        workers.iter_mut().zip(cases).map(|(w, it)| w.finish(it)).try_collect()?;
    let usages: Vec<_> = workers.iter_mut().map(|worker| worker.process.close()).try_collect()?;
    if state.case.scope == Scope::Process {
        timing.wall = started.elapsed();
        let usage: Option<_> = usages.into_iter().sum();
        cpu = usage.map(|usage| resources::whole_processes(jobs.into(), usage));
    }
    for output in outputs {
        facts.checked_by = state.checked.verify(&output)?;
    }
    facts.resources.cpu = resources::add(facts.resources.cpu, resources::during(cpu, timing.wall));
    Ok(timing)
}
