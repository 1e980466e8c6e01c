//! The batches gathered for a case. They are judged quiet or not only when they are read, since
//! the probe's quiet level is learnt all through the run.

use std::time::Duration;

use results::{Measurement, Sample, Steps, quantile};

use super::quiet_core::{CoreWatch, ProbePair};

/// A clock rate that differs by more has not wandered, but was lowered.
const CLOCK_WANDER: f64 = 0.06;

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
    /// Whether only the extra rounds' batches can count as quiet.
    pub only_extra: bool,
    /// Whether its calls are so long that the probes at their ends say little about the clock.
    pub outlasts_probes: bool,
    pub pinned: bool,
    pub clocks: Clocks,
    pub batches: Vec<TimedBatch>,
    pub memcpy_ns: Vec<u64>,
    pub kernel_ns: Option<u64>,
    /// All that its new processes took, with the checks of their outputs.
    pub launching: Duration,
}

#[derive(Clone, Copy)]
pub(super) struct TimedBatch {
    pub wall_ns: u64,
    /// The part of it for which the thread was kept off its core, where that was watched.
    pub lost_ns: Option<u64>,
    pub probes: Option<ProbePair>,
    pub steps: Option<Steps>,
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
        let observed = pinned.clone().flat_map(PassSamples::observed_probes);
        let quiet = pinned.filter_map(|samples| samples.fastest_quiet_probes(core_watch));
        Self {
            observed_khz: clock_at(0.5, observed.map(ProbePair::clock_khz)),
            quiet_khz: clock_at(0.5, quiet.map(ProbePair::clock_khz)),
        }
    }
}

/// The clock rate that this share of them lies below.
fn clock_at(share: f64, clocks_khz: impl Iterator<Item = u64>) -> Option<u64> {
    let clocks = clocks_khz.filter(|&khz| khz > 0).map(|khz| khz as f64);
    quantile(share, clocks).map(|khz| khz as u64)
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
        self.facts.looks = self.facts.looks.saturating_add(u8::from(seen < self.passes.len()));
    }

    pub(super) fn measurement(&self, core_watch: &CoreWatch) -> Measurement {
        let shared = self.passes.iter().filter_map(|pass| pass.clocks.quiet_khz);
        let usual = clock_at(0.9, shared);
        let sample = |pass: &PassSamples| {
            pass.sample(core_watch, usual.map(|usual| quiet_clock(pass.clocks.quiet_khz, usual)))
        };
        let samples = self.passes.iter().map(sample).collect();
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
    ) -> impl Iterator<Item = (&TimedBatch, ProbePair)> {
        let batches =
            self.batches.iter().filter(|it| self.seeks_quiet && !(self.only_extra && it.observed));
        let probed = batches.filter_map(|batch| Some((batch, batch.probes?)));
        probed.filter(|&(_, probes)| {
            core_watch.is_quiet(probes) && (self.outlasts_probes || probes.agree_on_clock())
        })
    }

    fn fastest_quiet_probes(&self, core_watch: &CoreWatch) -> Option<ProbePair> {
        self.quiet_batches(core_watch)
            .min_by_key(|(batch, _)| batch.own_ns())
            .map(|(_, probes)| probes)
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

    fn sample(&self, core_watch: &CoreWatch, quiet_khz: Option<u64>) -> Sample {
        let khz = |probes: ProbePair| {
            quiet_khz.filter(|_| self.outlasts_probes).unwrap_or(probes.clock_khz())
        };
        let cycles = |ns: u64, probes| (ns * khz(probes)).div_ceil(1_000_000).max(1);
        let quiet = || self.quiet_batches(core_watch);
        let readings = self.observed_probes().flat_map(|pair| pair.0);
        let slowdown = mean(readings.filter_map(|it| core_watch.quiet_level.slowdown(it)));
        Sample {
            pass: self.number,
            calls: self.calls,
            observed_ns: self.observed().map(|batch| batch.wall_ns).collect(),
            fastest_ns: self.fastest_ns(),
            quiet_ns: quiet().map(|(batch, _)| batch.own_ns()).collect(),
            quiet_cycles: quiet().map(|(batch, probes)| cycles(batch.own_ns(), probes)).collect(),
            observed_steps: self.observed().filter_map(|batch| batch.steps).collect(),
            quiet_steps: quiet().filter_map(|(batch, _)| batch.steps).collect(),
            memcpy_ns: self.memcpy_ns.clone(),
            kernel_ns: self.kernel_ns,
            clock_khz: self.clocks.observed_khz.filter(|_| self.pinned),
            quiet_clock_khz: quiet_khz.filter(|_| self.seeks_quiet),
            slowdown_permille: slowdown.map(|share| (share * 1000.0).round() as u32),
        }
    }
}

/// The rate at which a case's quiet cycles are timed: the one that its pass shares, or the usual one
/// of its passes if a neighbour slowed this one.
fn quiet_clock(shared_khz: Option<u64>, usual_khz: u64) -> u64 {
    let lowest = usual_khz as f64 * (1.0 - CLOCK_WANDER);
    shared_khz.filter(|&khz| khz as f64 >= lowest).unwrap_or(usual_khz)
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_is_timed_at_the_clock_of_its_pass_unless_that_was_lowered() {
        assert_eq!(quiet_clock(Some(3450), 3520), 3450, "the clock wanders");
        assert_eq!(quiet_clock(Some(1788), 2382), 2382, "a neighbour slows it");
    }
}
