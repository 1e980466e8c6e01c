//! Groups cases into waves: as many as can share their rounds within the memory and the time.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use results::{Operation, Scope};

use super::expand::Planned;
use super::limits::{OVERHEAD_BYTES, buffer_bytes, check_fits};
use crate::BackendSet;
use crate::backend::Found;

const MAX_CASES_IN_WAVE: usize = 2000;
const MAX_PROCESSES_IN_WAVE: usize = 64;
/// Only for sharing out time before anything is measured.
const ASSUMED_BYTES_PER_SECOND: f64 = 500e6;
/// Ciphers with 64-bit blocks are old, and no processor has instructions for them.
const SMALL_BLOCK_BYTES_PER_SECOND: f64 = 80e6;

#[derive(Default)]
pub(crate) struct Wave {
    /// Indexes of planned cases.
    pub cases: Vec<usize>,
    /// A guess at the time of all its passes.
    pub estimate: Duration,
    memory_bytes: u64,
    processes: HashSet<(String, &'static str, u32)>,
}

/// Small messages come first and slow keys last, so a run that is cut short loses the costliest cases.
pub(crate) fn arrange(
    all_backends: &BackendSet,
    planned: &[Planned],
    memory: u64,
    time: Option<Duration>,
) -> Result<Vec<Wave>> {
    let place = |(_, plan): &(usize, &Planned)| {
        (
            makes_slow_keys(plan),
            plan.case.bytes,
            plan.case.input.clone(),
            plan.algorithm.kind,
            &plan.algorithm.id,
        )
    };
    let to_measure = planned.iter().enumerate().filter(|(_, plan)| plan.refusal.is_none());
    let mut waves: Vec<Wave> = Vec::new();
    for (index, plan) in to_measure.sorted_by_cached_key(place) {
        let Some(found) = all_backends.find(&plan.backend).and_then(|backend| backend.found().ok())
        else {
            continue;
        };
        check_fits(&plan.case, plan.algorithm, found.launch.footprint, memory)?;
        let has_room = |wave: &Wave| {
            OVERHEAD_BYTES + wave.memory_bytes + wave.memory_for(plan, found) <= memory
                && wave.cases.len() < MAX_CASES_IN_WAVE
                && (wave.processes.len() < MAX_PROCESSES_IN_WAVE || wave.new_processes(plan, found).is_empty())
                // A wave gives nothing until its first pass is done, which must fit the budget.
                && time.is_none_or(|time| wave.estimate < time && !is_far_larger(plan, &planned[wave.cases[0]]))
        };
        if !waves.last().is_some_and(has_room) {
            waves.push(Wave::default());
        }
        waves.last_mut().expect("one was just made").add(index, plan, found);
    }
    Ok(waves)
}

impl Wave {
    fn add(&mut self, index: usize, plan: &Planned, found: &Found) {
        self.cases.push(index);
        self.estimate += estimate(plan, found);
        self.memory_bytes += self.memory_for(plan, found);
        self.processes.extend(self.new_processes(plan, found));
    }

    fn new_processes(&self, plan: &Planned, found: &Found) -> Vec<(String, &'static str, u32)> {
        let own = if found.greeting.jit { plan.algorithm.id.as_str() } else { "" };
        let needed = (0..plan.case.jobs).map(|job| (plan.case.backend.clone(), own, job));
        needed.filter(|process| !self.processes.contains(process)).collect()
    }

    fn memory_for(&self, plan: &Planned, found: &Found) -> u64 {
        let footprint = found.launch.footprint;
        footprint.idle_bytes * self.new_processes(plan, found).len() as u64
            + buffer_bytes(&plan.case, plan.algorithm, footprint)
    }
}

fn estimate(plan: &Planned, found: &Found) -> Duration {
    let starts = if plan.case.scope >= Scope::Cold { 25 } else { 1 };
    let warm_up = if found.greeting.jit && plan.case.scope < Scope::Cold { 2.0 } else { 0.0 };
    let rounds = if plan.case.jobs > 1 { 1.5 } else { 0.035 };
    let rate = match plan.algorithm.block_bytes {
        8 => SMALL_BLOCK_BYTES_PER_SECOND,
        _ => ASSUMED_BYTES_PER_SECOND,
    };
    let calls = 16.0 * plan.case.bytes as f64 / rate;
    let key_work = if makes_slow_keys(plan) { 3.0 } else { 0.0 };
    found.launch.start * starts + Duration::from_secs_f64(warm_up + rounds + calls + key_work)
}

fn makes_slow_keys(plan: &Planned) -> bool {
    plan.case.operation == Operation::Keygen
        && plan.algorithm.random_time.contains(&Operation::Keygen)
}

/// Such a case could use up a budget alone, and would take the others of its wave with it.
fn is_far_larger(plan: &Planned, first: &Planned) -> bool {
    plan.case.bytes > (1 << 20).max(2 * first.case.bytes)
}
