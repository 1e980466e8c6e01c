//! Times password hashes as logins meet them: one call in each of some new processes, on any core,
//! with new memory and with whatever else the machine is doing.

use std::time::{Duration, Instant};

use itertools::Itertools;
use protocol::{Batch, Task};
use results::{Case, Measurement, Outcome, Record, Results, Sample, Work};

use super::record;
use crate::inputs::Message;
use crate::plan::{Planned, crowding, room_for_hashes};
use crate::verify::Verifier;
use crate::worker::{LAST_CALL, Prepared, Timing, Worker};
use crate::{Fault, Plan, stop};

/// A server's JIT has long since compiled the hash. The loops are few and hot, so this is enough.
const JIT_WARMUP: Duration = Duration::from_millis(400);

/// Given the results so far, and the most memory that the hashes of a case may hold, names the
/// cases to time once more. They differ from planned ones only in their parameters.
pub type NextLogins<'a> = &'a dyn Fn(&Results, u64) -> Vec<Case>;

impl Plan {
    /// Times each planned case once, and then what `next` asks for, until that is nothing.
    pub fn time_logins(&self, next: NextLogins, progress: &mut dyn FnMut(&Case)) -> Results {
        let mut results = record::header(self);
        let specs = self.planned.iter().map(|plan| &plan.backend).unique();
        results.backends =
            specs.filter_map(|spec| Some(self.all_backends.find(spec)?.record())).collect();
        let room = self.planned.iter().filter_map(|plan| {
            let found = self.all_backends.find(&plan.backend)?.found().ok()?;
            Some(room_for_hashes(plan.case.jobs, found.launch.footprint, self.memory_bytes))
        });
        let room = room.min().unwrap_or(0);

        let mut verifier = Verifier::new(&self.all_backends);
        let mut due = self.planned.iter().map(|plan| plan.case.clone()).collect_vec();
        stop::stop_at(self.options.time.map(|time| Instant::now() + time));
        while !due.is_empty() && !stop::stopped() {
            for case in due {
                progress(&case);
                let timed = self.time_once(&case, &mut verifier);
                add(&mut results, case, timed);
            }
            due = next(&results, room);
        }
        results.end(stop::stopped().then(stop::cause));
        stop::stop_at(None);
        results.warnings.extend(crowding(&self.planned).into_iter().chain(self.caveats.clone()));
        results.settings.elapsed_ms = self.made.elapsed().as_millis() as u64;
        results
    }

    fn time_once<'l>(
        &'l self,
        case: &Case,
        verifier: &mut Verifier<'l>,
    ) -> Result<Measurement, Fault> {
        let is_alike = |plan: &&Planned| {
            (&plan.case.algorithm, &plan.case.backend) == (&case.algorithm, &case.backend)
        };
        let plan = self.planned.iter().find(is_alike).expect("only the parameters differ");
        plan.refusal.clone().map_or(Ok(()), Err)?;
        let backend = self.all_backends.find(&plan.backend).expect("the plan has its backend");
        backend.prove(plan.algorithm)?;
        let checked = verifier.task_for(backend, plan.algorithm, case, &Message::secret())?;
        self.all_backends.end_idle_workers();

        let mut workers: Vec<_> = (0..case.jobs).map(|_| backend.spawn()).try_collect()?;
        workers.iter_mut().try_for_each(|worker| worker.hello().map(drop))?;
        let trial = Task {
            parameters: plan.algorithm.trial_parameters().numbers(),
            ..checked.task.clone()
        };
        warm(&mut workers, &trial, backend.found()?.greeting.jit)?;
        let memory = |worker: &Worker| host::memory(worker.process.id);
        let idle = workers.iter().map(|it| Some(memory(it)?.now_bytes)).sum::<Option<u64>>();
        let prepared = prepare(&mut workers, &checked.task)?;
        let wall = run(&mut workers, &prepared)?;
        let peak = workers.iter().map(|it| Some(memory(it)?.peak_bytes)).sum::<Option<u64>>();

        let mut measurement = Measurement {
            api: prepared[0].api.clone(),
            notes: prepared[0].notes.clone(),
            work: Work::NewProcess,
            ..Measurement::default()
        };
        for (worker, prepared) in workers.iter_mut().zip(prepared) {
            measurement.checked_by = checked.verify(&worker.finish(prepared)?)?;
        }
        measurement.resources.peak_memory_bytes =
            peak.zip(idle).map(|(peak, idle)| peak.saturating_sub(idle));
        let observed_ns = vec![wall.as_nanos() as u64];
        measurement.samples.push(Sample {
            calls: case.jobs.into(),
            observed_ns,
            ..Sample::default()
        });
        Ok(measurement)
    }
}

/// Cheap calls load the library's code, and touch next to none of the memory that is to be new.
fn warm(workers: &mut [Worker], trial: &Task, has_jit: bool) -> Result<(), Fault> {
    let (prepared, started) = (prepare(workers, trial)?, Instant::now());
    let turns_on_a_core = (workers.len() as u32).div_ceil(host::cores());
    run(workers, &prepared)?;
    while has_jit && started.elapsed() < JIT_WARMUP * turns_on_a_core {
        run(workers, &prepared)?;
    }
    workers.iter_mut().zip(prepared).try_for_each(|(worker, case)| worker.finish(case).map(drop))
}

fn prepare(workers: &mut [Worker], task: &Task) -> Result<Vec<Prepared>, Fault> {
    workers.iter_mut().map(|worker| worker.prepare(task)).collect()
}

/// One call in each worker at once. It is timed by our clock, on which a call this long dwarfs
/// the cost of asking, so that no worker can flatter itself.
fn run(workers: &mut [Worker], prepared: &[Prepared]) -> Result<Duration, Fault> {
    let started = Instant::now();
    let begin = |(worker, case): (&mut Worker, _)| worker.begin_run(case, Batch::once(LAST_CALL));
    let begun: Vec<_> = workers.iter_mut().zip(prepared).map(begin).try_collect()?;
    let _: Vec<Timing> =
        workers.iter_mut().zip(begun).map(|(it, at)| it.end_run(at)).try_collect()?;
    Ok(started.elapsed())
}

/// A fault takes the place of the case's figures, but a stop leaves them.
fn add(results: &mut Results, case: Case, timed: Result<Measurement, Fault>) {
    let measured = results.cases.iter().filter_map(Record::measurement);
    let pass = measured.map(|own| own.samples.len() as u32).sum();
    let place = results.cases.iter().position(|row| row.case == case).unwrap_or_else(|| {
        results.cases.push(Record::new(case, Outcome::cut(stop::cause().cause())));
        results.cases.len() - 1
    });
    match (&mut results.cases[place].outcome, timed) {
        (_, Err(Fault::Stopped)) => {}
        (outcome, Err(fault)) => *outcome = fault.into(),
        (outcome, Ok(mut new)) => {
            new.samples[0].pass = pass;
            if let Outcome::Measured(old) = outcome {
                new.samples.splice(..0, old.samples.drain(..));
                let peak = &mut new.resources.peak_memory_bytes;
                *peak = old.resources.peak_memory_bytes.max(*peak);
            }
            *outcome = Outcome::Measured(new.into());
        }
    }
}
