//! A case that has passed its trial, and the batches gathered for it.

use std::time::Duration;

use catalogue::Algorithm;
use results::{Case, Measurement, Sample, Scope};

use super::batch_size::BatchSize;
use super::quiet_core::{CoreWatch, ProbePair};
use crate::backend::Found;
use crate::verify::CheckedTask;
use crate::{Backend, Fault};

pub(crate) const PASSES: usize = 10;
/// A case whose batches take longer, or whose runtime must warm up, has half the passes.
const SLOW_BATCH: Duration = Duration::from_millis(20);
/// So has a message this large, since loading and checking it takes longer than its rounds.
const SLOW_BYTES: u64 = 8 << 20;

pub(crate) struct CaseState<'l> {
    pub case: &'l Case,
    pub algorithm: &'static Algorithm,
    pub backend: &'l Backend,
    pub found: &'l Found,
    pub checked: CheckedTask<'l>,
    /// The same work on a short message, with which a JIT is warmed.
    pub rehearsal: Option<CheckedTask<'l>>,
    /// The time of the call in its trial, one-off costs and all.
    pub first_call: Duration,
    /// Set in its first pass, and corrected after each.
    pub pace: Option<BatchSize>,
    pub tally: Tally,
    pub fault: Option<Fault>,
}

/// What is known of a case so far. Batches are judged quiet or not only when the run has ended,
/// since the probe's quiet reading is learnt all through it.
#[derive(Default)]
pub(crate) struct Tally {
    /// All but the samples.
    pub measurement: Measurement,
    pub passes: Vec<PassTally>,
}

#[derive(Default)]
pub(crate) struct PassTally {
    pub number: u32,
    pub calls: u64,
    pub seeks_quiet: bool,
    pub pinned: bool,
    /// The median over the pinned batches of all cases in the pass.
    pub clock_khz: Option<u64>,
    pub batches: Vec<Timed>,
    pub memcpy_ns: Vec<u64>,
}

#[derive(Clone, Copy)]
pub(crate) struct Timed {
    pub wall_ns: u64,
    pub bracket: Option<ProbePair>,
    /// Whether it was in one of the fixed rounds.
    pub observed: bool,
}

impl CaseState<'_> {
    /// Whether each of its calls is the first of a new worker.
    pub(crate) fn is_fresh(&self) -> bool {
        self.case.scope >= Scope::Cold && !self.found.greeting.whole_process
    }

    /// Pinning would put threads, jobs and the helpers of a starting runtime on one core.
    pub(crate) fn is_pinned(&self) -> bool {
        self.case.scope < Scope::Cold && (self.case.threads, self.case.jobs) == (1, 1)
    }

    pub(crate) fn set_pace(&mut self, call: Duration) -> BatchSize {
        let pace = BatchSize::new(call, self.case, self.found.greeting.jit, self.has_random_time());
        *self.pace.insert(pace)
    }

    /// Also corrects the pace. A stall in the batch that set it leaves later ones too short, and
    /// their fixed cost would count against this case alone, in every pass.
    pub(crate) fn add_pass(&mut self, pass: PassTally) {
        let fastest = pass.batches.iter().map(|batch| Duration::from_nanos(batch.wall_ns)).min();
        let is_steady = !self.is_fresh() && !self.has_random_time();
        if let (Some(pace), Some(batch), true) = (self.pace, fastest, is_steady) {
            self.set_pace(pace.call.min(batch / pace.timed));
        }
        self.tally.passes.push(pass);
    }

    fn has_random_time(&self) -> bool {
        self.algorithm.random_time.contains(&self.case.operation)
    }

    pub(crate) fn passes_wanted(&self) -> usize {
        let is_slow =
            self.pace.is_some_and(|pace| pace.call > SLOW_BATCH) || self.case.bytes >= SLOW_BYTES;
        // Work of random length needs every sample that it can get, up to a point.
        let is_erratic =
            self.has_random_time() && self.pace.is_some_and(|p| p.call < 20 * SLOW_BATCH);
        if self.found.greeting.jit || (is_slow && !is_erratic) { PASSES / 2 } else { PASSES }
    }
}

impl Tally {
    pub(crate) fn observed_brackets(&self) -> impl Iterator<Item = ProbePair> {
        self.passes.iter().flat_map(PassTally::observed_brackets)
    }

    pub(crate) fn into_measurement(self, gauge: &CoreWatch) -> Measurement {
        let samples = self.passes.iter().map(|pass| pass.sample(gauge)).collect();
        Measurement { samples, ..self.measurement }
    }
}

impl PassTally {
    pub(crate) fn quiet_batches(
        &self,
        gauge: &CoreWatch,
    ) -> impl Iterator<Item = (u64, ProbePair)> {
        let batches = self.batches.iter().filter(|_| self.seeks_quiet);
        let probed = batches.filter_map(|batch| Some((batch.wall_ns, batch.bracket?)));
        probed.filter(|&(_, bracket)| gauge.is_quiet(bracket))
    }

    fn observed(&self) -> impl Iterator<Item = &Timed> {
        self.batches.iter().filter(|batch| batch.observed)
    }

    pub(crate) fn observed_brackets(&self) -> impl Iterator<Item = ProbePair> {
        self.observed().filter_map(|batch| batch.bracket)
    }

    fn sample(&self, gauge: &CoreWatch) -> Sample {
        let cycles = |ns: u64, bracket: ProbePair| (ns * bracket.clock_khz()).div_ceil(1_000_000);
        let (quiet_ns, quiet_cycles) =
            self.quiet_batches(gauge).map(|(ns, bracket)| (ns, cycles(ns, bracket))).unzip();
        let readings = self.observed_brackets().flat_map(|bracket| bracket.0);
        let slowdown = mean(readings.filter_map(|reading| gauge.spike.slowdown(reading)));
        Sample {
            pass: self.number,
            calls: self.calls,
            observed_ns: self.observed().map(|batch| batch.wall_ns).collect(),
            quiet_ns,
            quiet_cycles,
            memcpy_ns: self.memcpy_ns.clone(),
            clock_khz: self.clock_khz.filter(|_| self.pinned),
            slowdown_permille: slowdown.map(|share| (share * 1000.0).round() as u32),
        }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}
