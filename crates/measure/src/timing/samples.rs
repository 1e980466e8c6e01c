//! The batches gathered for a case. They are judged quiet or not only when they are read, since
//! the probe's quiet level is learnt all through the run.

use itertools::Itertools;
use results::{Measurement, Sample};

use super::quiet_core::{CoreWatch, ProbePair};

#[derive(Clone, Default)]
pub(super) struct CaseSamples {
    /// All but the samples.
    pub facts: Measurement,
    pub passes: Vec<PassSamples>,
    passes_at_last_look: usize,
}

#[derive(Clone, Default)]
pub(super) struct PassSamples {
    pub number: u32,
    pub calls: u64,
    pub seeks_quiet: bool,
    pub pinned: bool,
    pub clocks: Clocks,
    pub batches: Vec<TimedBatch>,
    pub memcpy_ns: Vec<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct TimedBatch {
    pub wall_ns: u64,
    /// The part of it for which the thread was kept off its core, where that was watched.
    pub lost_ns: Option<u64>,
    pub probes: Option<ProbePair>,
    /// Whether it was in one of the fixed rounds.
    pub observed: bool,
}

/// The clock rates that all the pinned cases of a pass share.
#[derive(Clone, Copy, Default)]
pub(super) struct Clocks {
    /// The median around the fixed rounds' batches.
    observed_khz: Option<u64>,
    /// The median around each case's fastest quiet batch.
    quiet_khz: Option<u64>,
}

impl Clocks {
    pub(super) fn of<'a>(
        cases: impl Iterator<Item = &'a PassSamples> + Clone,
        core_watch: &CoreWatch,
    ) -> Self {
        let pinned = cases.filter(|samples| samples.pinned);
        let fastest = |own: &PassSamples| own.quiet_batches(core_watch).min_by_key(|it| it.0);
        Self {
            observed_khz: median_khz(pinned.clone().flat_map(PassSamples::observed_probes)),
            quiet_khz: median_khz(pinned.filter_map(fastest).map(|(_, probes)| probes)),
        }
    }
}

fn median_khz(probes: impl Iterator<Item = ProbePair>) -> Option<u64> {
    let clocks = probes.map(ProbePair::clock_khz).filter(|&khz| khz > 0).sorted().collect_vec();
    clocks.get(clocks.len() / 2).copied()
}

impl CaseSamples {
    pub(super) fn observed_probes(&self) -> impl Iterator<Item = ProbePair> {
        self.passes.iter().flat_map(PassSamples::observed_probes)
    }

    pub(super) fn lost_and_whole_ns(&self) -> impl Iterator<Item = (u64, u64)> {
        let batches = self.passes.iter().flat_map(|pass| &pass.batches);
        batches.filter_map(|batch| Some((batch.lost_ns?, batch.wall_ns)))
    }

    /// Another look at the same samples cannot come out differently, so it does not count.
    pub(super) fn count_look(&mut self) {
        let seen = std::mem::replace(&mut self.passes_at_last_look, self.passes.len());
        self.facts.looks += u8::from(seen < self.passes.len());
    }

    pub(super) fn measurement(&self, core_watch: &CoreWatch) -> Measurement {
        let samples = self.passes.iter().map(|pass| pass.sample(core_watch)).collect();
        Measurement { samples, ..self.facts.clone() }
    }
}

impl TimedBatch {
    pub(super) fn own_ns(&self) -> u64 {
        self.wall_ns.saturating_sub(self.lost_ns.unwrap_or(0)).max(1)
    }
}

impl PassSamples {
    pub(super) fn quiet_batches(
        &self,
        core_watch: &CoreWatch,
    ) -> impl Iterator<Item = (u64, ProbePair)> {
        let batches = self.batches.iter().filter(|_| self.seeks_quiet);
        let probed = batches.filter_map(|batch| Some((batch.own_ns(), batch.probes?)));
        probed.filter(|&(_, probes)| core_watch.is_quiet(probes))
    }

    pub(super) fn fastest_ns(&self) -> Option<u64> {
        self.batches.iter().map(TimedBatch::own_ns).min()
    }

    fn observed(&self) -> impl Iterator<Item = &TimedBatch> {
        self.batches.iter().filter(|batch| batch.observed)
    }

    fn observed_probes(&self) -> impl Iterator<Item = ProbePair> {
        self.observed().filter_map(|batch| batch.probes)
    }

    fn sample(&self, core_watch: &CoreWatch) -> Sample {
        let cycles =
            |ns: u64, probes: ProbePair| (ns * probes.clock_khz()).div_ceil(1_000_000).max(1);
        let (quiet_ns, quiet_cycles) =
            self.quiet_batches(core_watch).map(|(ns, probes)| (ns, cycles(ns, probes))).unzip();
        let readings = self.observed_probes().flat_map(|pair| pair.0);
        let slowdown = mean(readings.filter_map(|it| core_watch.quiet_level.slowdown(it)));
        Sample {
            pass: self.number,
            calls: self.calls,
            observed_ns: self.observed().map(|batch| batch.wall_ns).collect(),
            fastest_ns: self.fastest_ns(),
            quiet_ns,
            quiet_cycles,
            memcpy_ns: self.memcpy_ns.clone(),
            clock_khz: self.clocks.observed_khz.filter(|_| self.pinned),
            quiet_clock_khz: self.clocks.quiet_khz.filter(|_| self.seeks_quiet),
            slowdown_permille: slowdown.map(|share| (share * 1000.0).round() as u32),
        }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}
