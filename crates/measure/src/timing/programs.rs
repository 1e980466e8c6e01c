//! Times an installed program at its own job. Its processes share the cores with a peer or with the
//! kernel, so they are neither pinned nor probed: the cases only take turns.

use std::time::{Duration, Instant};

use anyhow::Result;
use catalogue::{ProgramJob, Purpose};
use itertools::Itertools;
use protocol::{Batch, Task};
use results::{Case, Measurement, Outcome, Record, Results, Sample, Work};
use selection::{BackendSpec, Selection};

use super::record;
use crate::inputs::{Message, test_task};
use crate::scratch::Blob;
use crate::verify::same;
use crate::worker::Worker;
use crate::{Fault, Options, Plan, stop};

const TRANSFER_PASSES: u32 = 7;
/// How long a run goes on for a precision.
const INSISTING: Duration = Duration::from_secs(60);

pub struct ProgramRun {
    /// It has no cases of its own.
    plan: Plan,
    spec: BackendSpec,
    purpose: &'static Purpose,
    job: ProgramJob,
}

impl ProgramRun {
    pub fn new(purpose: &'static Purpose, spec: BackendSpec, options: Options) -> Result<Self> {
        let selection = Selection { backends: vec![spec.clone()], ..Selection::default() };
        let job = purpose.job.expect("only a purpose with a job has a program");
        Ok(Self { plan: Plan::new(&[selection], options)?, spec, purpose, job })
    }

    pub fn is_installed(&self) -> bool {
        self.plan.backend(&self.spec).fault().is_none()
    }

    /// Makes the usual passes over the cases, and more while `is_rough` says so.
    pub fn time(
        &self,
        cases: &[Case],
        is_rough: &dyn Fn(&Results) -> bool,
        progress: &mut dyn FnMut(&Case),
    ) -> Results {
        let mut results = record::header(&self.plan);
        results.backends = vec![self.plan.backend(&self.spec).record()];
        let unreached = |case: &Case| Record::new(case.clone(), Outcome::cut(""));
        results.cases = cases.iter().map(unreached).collect();
        // cryptsetup repeats its own calls for a second.
        let passes = if self.job == ProgramJob::Transfer { TRANSFER_PASSES } else { 1 };
        let (started, budget) = (self.plan.made, self.plan.options.time);
        let goes_on = |pass: u32, results: &Results| {
            pass < passes || (started.elapsed() < budget.unwrap_or(INSISTING) && is_rough(results))
        };

        let message = self.message();
        let mut shuffle = fastrand::Rng::with_seed(results.settings.seed);
        stop::stop_at(budget.map(|time| Instant::now() + time));
        let mut pass = 0;
        while !stop::stopped() && goes_on(pass, &results) {
            let is_sound = |row: &&mut Record| row.measurement().is_some() || row.outcome.is_cut();
            let mut rows = results.cases.iter_mut().filter(is_sound).collect_vec();
            if rows.is_empty() {
                break;
            }
            shuffle.shuffle(&mut rows);
            for row in rows {
                progress(&row.case);
                let message = message.as_ref().map_err(Fault::clone);
                let timed = message.and_then(|message| self.time_once(&row.case, message, pass));
                record::add(&mut row.outcome, timed);
            }
            pass += 1;
        }
        conclude(&mut results);
        stop::stop_at(None);
        results.settings.elapsed_ms = started.elapsed().as_millis() as u64;
        results
    }

    fn message(&self) -> Result<Blob, Fault> {
        self.plan.backend(&self.spec).found()?;
        let scratch = &self.plan.all_backends.scratch;
        if self.job == ProgramJob::Transfer {
            // The worker's own folder is in ours, and root's worker starts the programs as another.
            host::OrdinaryUser::find()?.let_through(scratch.path())?;
        }
        Ok(Message::random(self.job.bytes()).make(scratch)?)
    }

    fn time_once(&self, case: &Case, message: &Blob, pass: u32) -> Result<Measurement, Fault> {
        let cipher = catalogue::find(&case.algorithm).expect("cases come from the catalogue");
        let mac = catalogue::find(case.parameters.word(ProgramJob::MAC));
        let mode = [cipher].into_iter().chain(mac).map(|row| self.purpose.name_of(row)).join(" ");
        let task =
            Task { mode, operation: case.operation, input: message.as_input(), ..Task::default() };
        self.plan.backend(&self.spec).with_worker(|worker| match self.job {
            ProgramJob::Transfer => {
                transfer(worker, &Task { primitive: "ssh".into(), ..task }, message, pass)
            }
            ProgramJob::KernelCipher => {
                let key = test_task(cipher, case.operation, 0).key;
                kernel_cipher(worker, &Task { primitive: "dm-crypt".into(), key, ..task }, pass)
            }
        })
    }
}

/// Each has a new connection. It counts only if the bytes arrive, under the cipher that was asked for.
fn transfer(
    worker: &mut Worker,
    task: &Task,
    message: &Blob,
    pass: u32,
) -> Result<Measurement, Fault> {
    let case = worker.prepare(task)?;
    let first = worker.run(&case, Batch { untimed: 1, ..Batch::once(0) })?;
    let second = worker.run(&case, Batch::once(2))?;
    let measurement = one_pass(pass, &[first.wall, second.wall], &case.api, "sshd")?;
    let mut output = worker.finish(case)?;
    same(&output.bytes, message).map_err(|fault| fault.during("the file that arrived"))?;
    let agreed = output.fields.text("agreed");
    if agreed != task.mode {
        return Err(Fault::Wrong(format!("the ends agreed on `{agreed}`, not `{}`", task.mode)));
    }
    Ok(measurement)
}

/// The program gives a speed, and no output that could be checked.
fn kernel_cipher(worker: &mut Worker, task: &Task, pass: u32) -> Result<Measurement, Fault> {
    let case = worker.prepare(task)?;
    let timing = worker.run(&case, Batch::once(0))?;
    let measurement = one_pass(pass, &[timing.wall], &case.api, "none")?;
    worker.finish(case).map(|_| measurement)
}

fn one_pass(pass: u32, calls: &[Duration], api: &str, witness: &str) -> Result<Measurement, Fault> {
    if calls.iter().any(Duration::is_zero) {
        return Err(Fault::Failed("the clock is too coarse: a call took no time".into()));
    }
    let observed_ns = calls.iter().map(|call| call.as_nanos() as u64).collect();
    Ok(Measurement {
        checked_by: witness.into(),
        api: api.into(),
        work: Work::NewProcess,
        samples: vec![Sample { pass, calls: 1, observed_ns, ..Sample::default() }],
        ..Measurement::default()
    })
}

/// Says what kept any case from its first pass.
fn conclude(results: &mut Results) {
    let mut is_whole = !stop::interrupted();
    for row in results.cases.iter_mut().filter(|row| row.outcome.is_cut()) {
        row.outcome = Outcome::cut(stop::cause().cause());
        is_whole = false;
    }
    results.end((!is_whole).then(stop::cause));
}
