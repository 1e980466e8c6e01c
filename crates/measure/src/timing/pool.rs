//! The processes of one pass, and each case's seats in them.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;
use protocol::{Batch, Scope};
use results::CpuTime;

use super::case_state::CaseState;
use super::resources::{CpuWatch, whole_processes};
use super::warmup::{Practice, WarmupPlan};
use crate::Fault;
use crate::worker::{LAST_CALL, Output, Prepared, Timing, Worker};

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

impl Member {
    /// Greets a new worker and takes it through the drills, for as long as it lives.
    fn train(
        mut worker: Worker,
        drills: Vec<WarmupPlan>,
    ) -> Result<(Self, Vec<Result<Prepared, Fault>>), Fault> {
        let process = worker.process.id;
        let named = worker.hello()?.thread_id.filter(|&thread| host::has_thread(process, thread));
        let mut practice = Practice::default();
        let run = |drill: &WarmupPlan| {
            worker.process.is_alive().then(|| drill.run(&mut worker, &mut practice))
        };
        let cases = drills.iter().map_while(run).collect();
        Ok((Self { worker, timing_thread: named.unwrap_or(process), core: None }, cases))
    }
}

/// The entries that each process is to hold: one for a backend and a job, and where there is a
/// JIT, for an algorithm too.
fn teams(entries: &[&CaseState]) -> Vec<Vec<usize>> {
    let seated = entries.iter().enumerate().filter(|(_, entry)| !entry.is_fresh());
    let roles = seated.flat_map(|(index, entry)| {
        let algorithm = entry.found.greeting.jit.then_some(&entry.algorithm.id);
        (0..entry.case.jobs).map(move |job| ((&entry.backend.label, algorithm, job), index))
    });
    roles.into_group_map().into_values().sorted().collect()
}

impl WorkerPool {
    /// Starts the processes, and prepares and warms each entry in its own. Nothing is timed yet,
    /// so as many work at once as there are cores.
    pub(crate) fn gather(
        entries: &[&CaseState],
        step: &mut dyn FnMut(&CaseState),
    ) -> (Self, Vec<Result<PreparedJobs, Fault>>) {
        let teams = teams(entries);
        let (release, free_core) = mpsc::channel();
        (0..host::cores()).for_each(|_| _ = release.send(()));
        let trained = thread::scope(|scope| {
            let begin = |team: &Vec<usize>| {
                _ = free_core.recv();
                // On this thread, since a worker dies with the one that started it.
                let worker = entries[team[0]].backend.spawn();
                team.iter().for_each(|&index| step(entries[index]));
                let drills = team.iter().map(|&index| WarmupPlan::of(entries[index])).collect();
                let release = release.clone();
                scope.spawn(move || {
                    let trained = worker.and_then(|worker| Member::train(worker, drills));
                    _ = release.send(());
                    trained
                })
            };
            let begun = teams.iter().map(begin).collect_vec();
            begun.into_iter().map(|thread| thread.join().expect("it does not panic")).collect_vec()
        });

        let mut crew = Self::default();
        let empty = |_| Ok(PreparedJobs { places: Vec::new(), next_call: FIRST_MEASURED_CALL });
        let mut seats = entries.iter().map(empty).collect_vec();
        for (team, trained) in teams.iter().zip(trained) {
            let place = crew.members.len();
            let (member, cases) = match trained {
                Ok((member, cases)) => (Some(member), cases),
                Err(fault) => (None, team.iter().map(|_| Err(fault.clone())).collect()),
            };
            crew.members.extend(member);
            for (&index, case) in team.iter().zip(cases) {
                match (&mut seats[index], case) {
                    (Ok(seats), Ok(case)) => seats.places.push((place, case)),
                    (seats, Err(fault)) => *seats = Err(fault),
                    (Err(_), Ok(_)) => {}
                }
            }
        }
        (crew, seats)
    }

    /// False once a process has died, perhaps of another case.
    pub(crate) fn holds(&self, seats: &PreparedJobs, jobs: u32) -> bool {
        let lives = |(index, _): &&(usize, _)| self.members[*index].worker.process.is_alive();
        seats.places.iter().filter(lives).count() == jobs as usize
    }

    pub(crate) fn process_ids(&self, seats: &PreparedJobs) -> Vec<u32> {
        seats.places.iter().map(|(index, _)| self.members[*index].worker.process.id).collect()
    }

    /// Moves the timing threads to one core, or frees them. Says whether they are now pinned.
    pub(crate) fn place(
        &mut self,
        seats: &PreparedJobs,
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
        seats.places.iter().filter(|(index, _)| place(*index)).count() > 0
    }

    /// Runs a batch in every job at once. The `last` one ends on the call that is checked.
    pub(crate) fn run(
        &mut self,
        seats: &mut PreparedJobs,
        batch: Batch,
        last: bool,
    ) -> Result<Timing, Fault> {
        let calls = batch.untimed + batch.timed;
        if seats.next_call > LAST_CALL - 2 * calls {
            seats.next_call = FIRST_MEASURED_CALL;
        }
        let first_call = if last { LAST_CALL - (calls - 1) } else { seats.next_call };
        seats.next_call += calls;
        let batch = Batch { first_call, ..batch };
        let started = Instant::now();
        let begun = (seats.places.iter())
            .map(|(index, case)| self.members[*index].worker.begin_run(case, batch))
            .collect_vec();
        // Every reply is read, even after a failure, or it would answer the next request.
        let timings = (seats.places.iter().zip(begun))
            .map(|((index, _), begun)| self.members[*index].worker.end_run(begun?))
            .collect_vec();
        Ok(together(timings.into_iter().try_collect()?, started.elapsed()))
    }

    pub(crate) fn finish(
        &mut self,
        seats: PreparedJobs,
    ) -> impl Iterator<Item = Result<Output, Fault>> {
        seats.places.into_iter().map(|(index, case)| self.members[index].worker.finish(case))
    }
}

/// One call in a new worker for each job, with its outputs. At `cold` scope the worker times the
/// call, and at `process` scope we time the worker.
pub(crate) fn run_fresh(
    entry: &CaseState,
) -> Result<(Timing, Option<CpuTime>, Vec<Output>), Fault> {
    let started = Instant::now();
    let mut workers: Vec<_> = (0..entry.case.jobs).map(|_| entry.backend.spawn()).try_collect()?;
    let cases: Vec<_> = workers.iter_mut().map(|w| w.prepare(&entry.checked.task)).try_collect()?;
    let cpu = CpuWatch::start(workers.iter().map(|worker| worker.process.id).collect());
    let run_started = Instant::now();
    let begin = |(worker, case): (&mut Worker, _)| worker.begin_run(case, Batch::once(LAST_CALL));
    let begun: Vec<_> = workers.iter_mut().zip(&cases).map(begin).try_collect()?;
    let timings =
        workers.iter_mut().zip(begun).map(|(worker, at)| worker.end_run(at)).try_collect()?;
    let mut timing = together(timings, run_started.elapsed());
    let mut cpu = cpu.stop(entry.case.jobs.into());

    let outputs = workers.iter_mut().zip(cases).map(|(w, case)| w.finish(case)).try_collect()?;
    let usages: Vec<_> = workers.iter_mut().map(|worker| worker.process.close()).try_collect()?;
    timing.round_trip = started.elapsed();
    if entry.case.scope == Scope::Process {
        timing.wall = timing.round_trip;
        let usage: Option<_> = usages.into_iter().sum();
        cpu = usage.map(|usage| whole_processes(entry.case.jobs.into(), usage));
    }
    Ok((timing, cpu, outputs))
}

/// Jobs share one wall time: from the first one's start to the last one's end.
fn together(timings: Vec<Timing>, shared: Duration) -> Timing {
    let usage = timings.iter().map(|timing| timing.usage).sum();
    match timings[..] {
        [alone] => alone,
        _ => Timing { wall: shared, round_trip: shared, usage },
    }
}
