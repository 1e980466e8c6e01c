//! Workers that stand for a running server: started once, warmed, and asked for hash after hash.

use std::mem;
use std::thread::sleep;
use std::time::{Duration, Instant};

use itertools::Itertools;
use protocol::{Batch, Task};
use results::{Case, Measurement, Sample};

use crate::inputs::Message;
use crate::plan::Planned;
use crate::verify::Verifier;
use crate::worker::{LAST_CALL, Prepared, Worker, run_together};
use crate::{Backend, Fault, Output};

/// A JIT gets cheap hashes in spells of this length, until a spell leaves it nothing to compile.
const SPELL: Duration = Duration::from_millis(200);
const LEAST_SPELLS: u32 = 2;
const MOST_SPELLS: u32 = 8;
/// A worker that was asked nothing, and uses a tenth of this time, is still compiling.
const GLANCE: Duration = Duration::from_millis(20);
const LONGEST_COMPILING: Duration = Duration::from_secs(2);
/// A process that gains less in one hash has not waited long for it.
const SOME_GROWTH_BYTES: u64 = 2 << 20;
/// A library that leaks would never be done.
const MOST_HASHES_THAT_GROW: u32 = 200;

/// For one algorithm on one backend, with a process for each job.
pub(super) struct LoginServer<'l> {
    pub plan: &'l Planned,
    workers: Vec<Worker>,
    /// The request for a hash, with the parameters of the last one.
    task: Task,
    has_jit: bool,
    /// A guess for one process, where the system does not tell.
    usual_bytes: u64,
    /// The most memory that one of its hashes has needed.
    most_bytes: u64,
    hashes_that_grew: u32,
}

impl<'l> LoginServer<'l> {
    pub(super) fn start(
        plan: &'l Planned,
        backend: &'l Backend,
        verifier: &mut Verifier<'l>,
    ) -> Result<Self, Fault> {
        let cheap = Case { parameters: plan.algorithm.trial_parameters(), ..plan.case.clone() };
        let checked = verifier.task_for(backend, plan.algorithm, &cheap, &Message::secret())?;
        // It may have been a witness, and a small container has no room for two JVMs.
        backend.end_idle_worker();
        let mut workers: Vec<_> =
            (0..cheap.jobs).map(|_| backend.spawn_one_of(cheap.jobs)).try_collect()?;
        workers.iter_mut().try_for_each(|worker| worker.hello().map(drop))?;
        let found = backend.found()?;
        let (has_jit, usual_bytes) = (found.greeting.jit, found.launch.footprint.idle_bytes);
        let task = checked.task.clone();
        let mut server =
            Self { plan, workers, task, has_jit, usual_bytes, most_bytes: 0, hashes_that_grew: 0 };
        server.warm()?;
        // Every timing hashes the same password, so a library that remembers it would seem quick.
        let output = server.workers[0].call(&checked.task, LAST_CALL)?;
        verifier.check_repeats(&mut server.workers[0], &cheap, &checked, &output)?;
        Ok(server)
    }

    pub(super) fn processes(&self) -> usize {
        self.workers.len()
    }

    pub(super) fn held_bytes(&self) -> u64 {
        self.memory(|it| it.now_bytes).unwrap_or(self.usual_bytes * self.processes() as u64)
    }

    /// One hash in each worker at once, as they would run it after many. It counts only once all of
    /// the outputs are checked. The workers are not made to grow past `room_bytes`.
    pub(super) fn time(
        &mut self,
        case: &Case,
        room_bytes: u64,
    ) -> Result<(Measurement, Vec<Output>), Fault> {
        let last = mem::replace(&mut self.task.parameters, case.parameters.numbers());
        let is_new = last != self.task.parameters;
        let (held, peak_before) = (self.held_bytes(), self.memory(|it| it.peak_bytes));
        let mut outputs = Vec::new();
        let mut measurement = self.hash(&mut outputs)?;
        // A peak that has not risen is an earlier hash's.
        let peak =
            self.memory(|it| it.peak_bytes).filter(|&peak| is_new && Some(peak) > peak_before);
        let peak_memory_bytes = peak.map(|peak| peak.saturating_sub(held));

        // A server has long since got that memory from the system, and compiled for that size.
        let bytes = self.plan.algorithm.memory_bytes(&case.parameters);
        let is_cold = is_new && (self.has_jit || bytes > self.most_bytes);
        self.most_bytes = self.most_bytes.max(bytes);
        let mut needs_another = is_cold || self.is_still_growing(held, room_bytes);
        while needs_another {
            self.let_compile();
            let held = self.held_bytes();
            measurement = self.hash(&mut outputs)?;
            needs_another = self.is_still_growing(held, room_bytes);
        }
        measurement.resources.peak_memory_bytes = peak_memory_bytes;
        Ok((measurement, outputs))
    }

    /// A collector's heap may grow for dozens of hashes, and each of those waits for new pages.
    fn is_still_growing(&mut self, held_before: u64, room_bytes: u64) -> bool {
        let held = self.held_bytes();
        let has_grown = held > held_before + SOME_GROWTH_BYTES * self.processes() as u64;
        self.hashes_that_grew += u32::from(has_grown);
        has_grown && held < room_bytes && self.hashes_that_grew <= MOST_HASHES_THAT_GROW
    }

    fn hash(&mut self, outputs: &mut Vec<Output>) -> Result<Measurement, Fault> {
        let prepared = self.prepare()?;
        let observed_ns = vec![self.run(&prepared)?.as_nanos() as u64];
        let sample = Sample { calls: prepared.len() as u64, observed_ns, ..Sample::default() };
        let (api, notes) = (prepared[0].api.clone(), prepared[0].notes.clone());
        outputs.extend(self.finish(prepared)?);
        Ok(Measurement { api, notes, samples: vec![sample], ..<_>::default() })
    }

    /// Cheap hashes load the library's code, and show a JIT what to compile.
    fn warm(&mut self) -> Result<(), Fault> {
        let prepared = self.prepare()?;
        self.run(&prepared)?;
        let turns_on_a_core = (self.processes() as u32).div_ceil(host::cores());
        for spell in 1..=if self.has_jit { MOST_SPELLS } else { 0 } {
            let started = Instant::now();
            while started.elapsed() < SPELL * turns_on_a_core {
                self.run(&prepared)?;
            }
            if self.let_compile() == Some(Duration::ZERO) && spell >= LEAST_SPELLS {
                break;
            }
        }
        self.finish(prepared).map(drop)
    }

    /// Waits while a JIT is busy, since on one core it would share that with the hash. Gives how
    /// long it was, where the system tells.
    fn let_compile(&self) -> Option<Duration> {
        let used = || -> Option<Duration> {
            let clocks = self.workers.iter().map(|it| host::cpu_clock(it.process.id));
            clocks.map(|clock| Some(Duration::from_nanos(clock?.total_ns))).sum()
        };
        let mut busy = Duration::ZERO;
        while self.has_jit && busy < LONGEST_COMPILING {
            let before = used()?;
            sleep(GLANCE);
            if used()?.saturating_sub(before) < GLANCE / 10 {
                break;
            }
            busy += GLANCE;
        }
        Some(busy)
    }

    fn memory(&self, bytes: fn(host::Memory) -> u64) -> Option<u64> {
        self.workers.iter().map(|worker| host::memory(worker.process.id).map(bytes)).sum()
    }

    fn prepare(&mut self) -> Result<Vec<Prepared>, Fault> {
        self.workers.iter_mut().map(|worker| worker.prepare(&self.task)).collect()
    }

    fn finish(&mut self, prepared: Vec<Prepared>) -> Result<Vec<Output>, Fault> {
        self.workers.iter_mut().zip(prepared).map(|(worker, case)| worker.finish(case)).collect()
    }

    /// One call in each worker at once. It is timed by our clock, on which a call this long dwarfs
    /// the cost of asking, so that no worker can flatter itself.
    fn run(&mut self, prepared: &[Prepared]) -> Result<Duration, Fault> {
        let started = Instant::now();
        run_together(self.workers.iter_mut().zip(prepared).collect(), Batch::once(LAST_CALL))?;
        Ok(started.elapsed())
    }
}
