//! Groups cases into waves: as many as can share their rounds within the memory.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use results::{Case, Scope};

use super::cost::Cost;
use super::expand::Planned;
use super::limits::{OVERHEAD_BYTES, buffer_bytes, check_fits};
use crate::BackendSet;
use crate::backend::Found;

const MAX_CASES_IN_WAVE: usize = 2000;
const MAX_PROCESSES_IN_WAVE: usize = 64;
/// Calls up to this length count as equally cheap.
const CHEAP_CALL: Duration = Duration::from_millis(2);

/// A backend's label, an algorithm's id or nothing, and a job's number.
type ProcessName<'c> = (&'c str, &'c str, u32);

#[derive(Default)]
struct Filling<'p> {
    cases: Vec<usize>,
    memory_bytes: u64,
    /// Launches take turns, so only the largest counts.
    largest_launch_bytes: u64,
    processes: HashSet<ProcessName<'p>>,
}

/// The processes that hold a case: one for each job of its backend, which cases share unless a JIT
/// would compile one algorithm with another in mind.
pub(crate) fn processes_for<'c>(
    case: &'c Case,
    found: &Found,
) -> impl Iterator<Item = ProcessName<'c>> + use<'c> {
    let algorithm = if found.greeting.jit { case.algorithm.as_str() } else { "" };
    (0..case.jobs).map(move |job| (case.backend.as_str(), algorithm, job))
}

/// Small messages come first, so that cases of one size are together and can be compared.
pub(super) fn arrange(
    all_backends: &BackendSet,
    planned: &[Planned],
    costs: &[Cost],
    memory: u64,
) -> Result<Vec<Vec<usize>>> {
    let place = |(_, plan): &(usize, &Planned)| {
        let Case { bytes, input, parameters, .. } = plan.case.clone();
        (plan.precedence, bytes, input, plan.algorithm.kind, &plan.algorithm.id, parameters)
    };
    let to_measure = planned.iter().enumerate().filter(|(_, plan)| plan.refusal.is_none());
    let mut waves: Vec<Filling> = Vec::new();
    for (index, plan) in to_measure.sorted_by_cached_key(place) {
        let backend = all_backends.find(&plan.backend);
        let Some(found) = backend.and_then(|backend| backend.found().ok()) else { continue };
        check_fits(&plan.case, plan.algorithm, found.launch.footprint, memory)?;
        let has_room = |wave: &Filling| {
            OVERHEAD_BYTES + wave.memory_bytes + wave.memory_for(plan, found) <= memory
                && wave.cases.len() < MAX_CASES_IN_WAVE
                && (wave.processes.len() < MAX_PROCESSES_IN_WAVE
                    || wave.new_processes(plan, found) == 0)
        };
        if !waves.last().is_some_and(has_room) {
            waves.push(Filling::default());
        }
        waves.last_mut().expect("one was just made").add(index, plan, found);
    }
    // Within a class of cost, cases that share a process stay together, and so share its warm-up.
    let slowest_rivals =
        costs.iter().map(|cost| (cost.rivals, cost.call)).into_grouping_map().max();
    let rivals_count = costs.iter().counts_by(|cost| cost.rivals);
    let class = |&index: &usize| {
        let (case, rivals) = (&planned[index].case, costs[index].rivals);
        let class =
            slowest_rivals[&rivals].max(CHEAP_CALL).div_duration_f64(CHEAP_CALL).log2().ceil();
        let together = (rivals_count[&rivals] > 1).then_some((case.bytes, rivals));
        (planned[index].precedence, class as u32, together, &case.algorithm, &case.backend)
    };
    Ok(waves
        .into_iter()
        .map(|wave| wave.cases.into_iter().sorted_by_key(class).collect())
        .collect())
}

impl<'p> Filling<'p> {
    fn add(&mut self, index: usize, plan: &'p Planned, found: &Found) {
        self.cases.push(index);
        let added = self.memory_for(plan, found);
        self.memory_bytes += added;
        self.largest_launch_bytes += if plan.case.scope >= Scope::Cold { added } else { 0 };
        self.processes.extend(processes_for(&plan.case, found));
    }

    fn new_processes(&self, plan: &Planned, found: &Found) -> u64 {
        processes_for(&plan.case, found).filter(|it| !self.processes.contains(it)).count() as u64
    }

    /// What the case would add.
    fn memory_for(&self, plan: &Planned, found: &Found) -> u64 {
        let footprint = found.launch.footprint;
        let buffers = buffer_bytes(&plan.case, plan.algorithm, footprint);
        if plan.case.scope >= Scope::Cold {
            let launch = footprint.idle_bytes * u64::from(plan.case.jobs) + buffers;
            return launch.saturating_sub(self.largest_launch_bytes);
        }
        footprint.idle_bytes * self.new_processes(plan, found) + buffers
    }
}
