//! The processes of one pass, and where each case is prepared in them.

use std::sync::mpsc;
use std::thread;

use itertools::Itertools;
use protocol::Batch;

use super::case_state::CaseState;
use super::warmup::{WarmupHistory, WarmupPlan};
use crate::Fault;
use crate::plan::processes_for;
use crate::worker::{LAST_CALL, Output, Prepared, Timing, Worker, run_together};

/// Above the numbers of any warm-up, so that a nonce is not used twice in a process.
const FIRST_MEASURED_CALL: u32 = 1 << 30;

#[derive(Default)]
pub(crate) struct WorkerPool {
    members: Vec<Member>,
}

struct Member {
    worker: Worker,
    timing_thread: u32,
    core: Option<usize>,
}

/// Where one case is prepared: in one process for each job.
pub(crate) struct PreparedJobs {
    places: Vec<(usize, Prepared)>,
    next_call: u32,
}

/// A warm worker with its cases, as far as it lived to prepare them.
type Warmed = Result<(Member, Vec<Result<Prepared, Fault>>), Fault>;

fn warm(mut worker: Worker, plans: Vec<WarmupPlan>) -> Warmed {
    let process = worker.process.id;
    let named = worker.hello()?.thread_id.filter(|&thread| host::has_thread(process, thread));
    let mut history = WarmupHistory::default();
    let run =
        |plan: &WarmupPlan| worker.process.is_alive().then(|| plan.run(&mut worker, &mut history));
    let cases = plans.iter().map_while(run).collect();
    Ok((Member { worker, timing_thread: named.unwrap_or(process), core: None }, cases))
}

/// For each process, the places in `states` of the cases that it is to hold.
fn cases_by_process(states: &[&CaseState]) -> Vec<Vec<usize>> {
    let pooled = states.iter().enumerate().filter(|(_, state)| !state.is_fresh());
    let homes = pooled.flat_map(|(index, state)| {
        processes_for(state.case, state.found).map(move |process| (process, index))
    });
    homes.into_group_map().into_values().sorted().collect()
}

/// Nothing is timed yet, so as many processes work at once as there are cores.
fn warm_all(
    states: &[&CaseState],
    processes: &[Vec<usize>],
    step: &mut dyn FnMut(&CaseState),
) -> Vec<Warmed> {
    let (release, free_core) = mpsc::channel();
    (0..host::cores()).for_each(|_| _ = release.send(()));
    thread::scope(|scope| {
        let begin = |cases: &Vec<usize>| {
            _ = free_core.recv();
            // On this thread, since a worker dies with the one that started it.
            let worker = states[cases[0]].backend.spawn();
            cases.iter().for_each(|&index| step(states[index]));
            let plans = cases.iter().map(|&index| WarmupPlan::of(states[index])).collect();
            let done = release.clone();
            let thread = thread::Builder::new().spawn_scoped(scope, move || {
                let warmed = worker.and_then(|worker| warm(worker, plans));
                _ = done.send(());
                warmed
            });
            thread.inspect_err(|_| _ = release.send(())).map_err(Fault::no_thread)
        };
        let begun = processes.iter().map(begin).collect_vec();
        begun.into_iter().map(|thread| thread?.join().expect("it does not panic")).collect()
    })
}

impl WorkerPool {
    /// Starts the processes, and prepares and warms each case in its own. A case whose every call
    /// is in a new process gets `None`.
    pub(crate) fn start(
        states: &[&CaseState],
        step: &mut dyn FnMut(&CaseState),
    ) -> (Self, Vec<Result<Option<PreparedJobs>, Fault>>) {
        let processes = cases_by_process(states);
        let mut pool = Self::default();
        let unplaced = || PreparedJobs { places: Vec::new(), next_call: FIRST_MEASURED_CALL };
        let mut jobs = states.iter().map(|it| Ok((!it.is_fresh()).then(unplaced))).collect_vec();
        for (indexes, warmed) in processes.iter().zip(warm_all(states, &processes, step)) {
            let place = pool.members.len();
            let (member, cases) = match warmed {
                Ok((member, cases)) => (Some(member), cases),
                Err(fault) => (None, indexes.iter().map(|_| Err(fault.clone())).collect()),
            };
            pool.members.extend(member);
            for (&index, case) in indexes.iter().zip(cases) {
                match (&mut jobs[index], case) {
                    (Ok(Some(jobs)), Ok(case)) => jobs.places.push((place, case)),
                    (jobs, Err(fault)) => *jobs = Err(fault),
                    _ => {}
                }
            }
        }
        (pool, jobs)
    }

    /// The first job's process, and the thread that makes its calls.
    pub(crate) fn timing_thread(&self, jobs: &PreparedJobs) -> (u32, u32) {
        let member = &self.members[jobs.places[0].0];
        (member.worker.process.id, member.timing_thread)
    }

    /// False once a process has died, perhaps of another case.
    pub(crate) fn holds(&self, jobs: &PreparedJobs, count: u32) -> bool {
        let lives = |(index, _): &&(usize, _)| self.members[*index].worker.process.is_alive();
        jobs.places.iter().filter(lives).count() == count as usize
    }

    pub(crate) fn process_ids(&self, jobs: &PreparedJobs) -> Vec<u32> {
        jobs.places.iter().map(|(index, _)| self.members[*index].worker.process.id).collect()
    }

    /// Moves the timing threads to one core, or frees them. Says whether they are now pinned.
    pub(crate) fn place(
        &mut self,
        jobs: &PreparedJobs,
        core: Option<usize>,
        all: &[usize],
    ) -> bool {
        let mut place = |index: usize| {
            let member = &mut self.members[index];
            let cores = if core.is_some() { core.as_slice() } else { all };
            if member.core != core && host::pin(member.timing_thread, cores).is_ok() {
                member.core = core;
            }
            member.core.is_some()
        };
        jobs.places.iter().filter(|(index, _)| place(*index)).count() > 0
    }

    /// Runs a batch in every job at once. The `last` one ends on the call that is checked.
    pub(crate) fn run(
        &mut self,
        jobs: &mut PreparedJobs,
        batch: Batch,
        last: bool,
    ) -> Result<Timing, Fault> {
        let calls = batch.untimed + batch.timed;
        if jobs.next_call > LAST_CALL - 2 * calls {
            jobs.next_call = FIRST_MEASURED_CALL;
        }
        let first_call = if last { LAST_CALL - (calls - 1) } else { jobs.next_call };
        jobs.next_call += calls;
        let holders = self.members.iter_mut().enumerate().filter_map(|(index, member)| {
            let (_, case) = jobs.places.iter().find(|(place, _)| *place == index)?;
            Some((&mut member.worker, case))
        });
        run_together(holders.collect(), Batch { first_call, ..batch })
    }

    pub(crate) fn finish(
        &mut self,
        jobs: PreparedJobs,
    ) -> impl Iterator<Item = Result<Output, Fault>> {
        jobs.places.into_iter().map(|(index, case)| self.members[index].worker.finish(case))
    }
}
