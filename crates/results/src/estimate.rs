//! The time of one call, from a case's samples.

use statrs::statistics::Statistics;

use crate::statistics::{Mean, median, sorted};
use crate::{Basis, Measurement, Sample};

/// With fewer processes, their range holds the true median too rarely.
const MIN_QUIET_PROCESSES: usize = 5;
/// A pass with fewer does not count towards the quiet figure.
pub const MIN_QUIET_BATCHES: usize = 3;
/// What varies between runs but not between the processes of one.
const QUIET_WIDENING: f64 = 0.005;
/// Quiet batches that average this far above their best are paying for something, such as a collector.
const UNEVEN: f64 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// Lowest and highest; one process alone gives none.
    pub interval: Option<(f64, f64)>,
}

/// One value for each pass, with the pass's number.
pub(crate) type Series = Vec<(u32, f64)>;

impl Measurement {
    /// The basis of the headline figure.
    pub fn basis(&self) -> Basis {
        let unevenness = self.quiet_samples().map(|sample| {
            mean(&sample.quiet_ns) / sample.quiet_ns[sample.fastest_quiet_batch()] as f64
        });
        let even = median(unevenness).is_some_and(|unevenness| unevenness < UNEVEN);
        match even && self.quiet_samples().count() >= MIN_QUIET_PROCESSES {
            true => Basis::Quiet,
            false => Basis::Observed,
        }
    }

    /// Nanoseconds for one call, on the headline basis.
    pub fn ns_per_call(&self) -> Estimate {
        match self.basis() {
            Basis::Quiet => quiet_estimate(self.quiet_time_series()),
            Basis::Observed => self.observed_ns_per_call(),
        }
    }

    /// Total time over total calls, with a 95% t interval over processes.
    pub fn observed_ns_per_call(&self) -> Estimate {
        let time: f64 = self.samples.iter().map(|sample| sum(&sample.observed_ns)).sum();
        let calls = |sample: &Sample| sample.calls as f64 * sample.observed_ns.len() as f64;
        let value = time / self.samples.iter().map(calls).sum::<f64>();
        // Taken as a factor, so that skewed times cannot give a negative bound.
        let factor = Mean::of(self.observed_series().into_iter().map(|(_, ns)| ns), 0)
            .map(|mean| (mean.half_width(0.05) / mean.value).exp());
        Estimate { value, interval: factor.map(|factor| (value / factor, value * factor)) }
    }

    /// Cycles for one call, at the clock rate that the probe saw.
    pub fn probed_cycles_per_call(&self) -> Option<Estimate> {
        if self.basis() == Basis::Quiet {
            return Some(quiet_estimate(self.quiet_cycle_series()));
        }
        let value = self.observed_ns_per_call().value * self.clock_khz()? / 1e6;
        Some(Estimate { value, interval: None })
    }

    /// Nanoseconds to copy one message, where that was timed beside it.
    pub fn memcpy_ns_per_call(&self) -> Option<f64> {
        let copied = self.samples.iter().filter(|sample| !sample.memcpy_ns.is_empty());
        let ns = copied.map(|sample| mean(&sample.memcpy_ns) / sample.calls as f64).mean();
        ns.is_finite().then_some(ns)
    }

    pub(crate) fn clock_khz(&self) -> Option<f64> {
        median(self.samples.iter().filter_map(|sample| Some(sample.clock_khz? as f64)))
    }

    /// How much neighbours slowed the probe, as a share of its quiet time.
    pub(crate) fn slowdown(&self) -> f64 {
        let seen = self.samples.iter().map(|sample| sample.slowdown_permille.unwrap_or(0));
        seen.map(f64::from).mean() / 1000.0
    }

    /// The observed time of one call in each pass, with the pass's number.
    pub fn observed_series(&self) -> Series {
        let value = |sample: &Sample| mean(&sample.observed_ns) / sample.calls as f64;
        self.samples.iter().map(|sample| (sample.pass, value(sample))).collect()
    }

    /// The clock wanders by percents even within a pass, and the fastest batch is mostly the one
    /// that met the fastest clock. So its cycles are timed at the rate that the whole pass shares.
    pub(crate) fn quiet_time_series(&self) -> Series {
        self.quiet_series(|sample, batch| match sample.clock_khz {
            Some(khz) => sample.quiet_cycles[batch] as f64 * 1e6 / khz as f64,
            None => sample.quiet_ns[batch] as f64,
        })
    }

    pub(crate) fn quiet_cycle_series(&self) -> Series {
        self.quiet_series(|sample, batch| sample.quiet_cycles[batch] as f64)
    }

    fn quiet_series(&self, cost: impl Fn(&Sample, usize) -> f64) -> Series {
        let best =
            |sample: &Sample| cost(sample, sample.fastest_quiet_batch()) / sample.calls as f64;
        self.quiet_samples().map(|sample| (sample.pass, best(sample))).collect()
    }

    fn quiet_samples(&self) -> impl Iterator<Item = &Sample> {
        self.samples.iter().filter(|sample| sample.quiet_ns.len() >= MIN_QUIET_BATCHES)
    }
}

impl Sample {
    /// Chosen by time, also for cycles: the fewest cycles would favour a probe that ran slow.
    fn fastest_quiet_batch(&self) -> usize {
        (0..self.quiet_ns.len()).min_by_key(|&batch| self.quiet_ns[batch]).unwrap_or(0)
    }
}

fn quiet_estimate(series: Series) -> Estimate {
    let values = sorted(series.into_iter().map(|(_, value)| value));
    let outliers = usize::from(values.len() >= 9);
    let (low, high) = (values[outliers], values[values.len() - 1 - outliers]);
    Estimate {
        value: median(values).expect("a quiet figure has processes"),
        interval: Some((low * (1.0 - QUIET_WIDENING), high * (1.0 + QUIET_WIDENING))),
    }
}

fn sum(batches: &[u64]) -> f64 {
    batches.iter().map(|&ns| ns as f64).sum()
}

fn mean(batches: &[u64]) -> f64 {
    sum(batches) / batches.len() as f64
}
