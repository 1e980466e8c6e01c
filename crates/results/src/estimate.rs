//! The time of one call, from a case's samples.

use std::time::Duration;

use statrs::statistics::Statistics;

use crate::statistics::{Mean, median, outside_median_interval, precedence_rank, sorted};
use crate::{Basis, Measurement, Sample, Work};

/// With fewer passes, their range holds the true median too rarely.
pub const MIN_PASSES: usize = 5;
/// A pass with fewer does not count towards the quiet figure.
pub const MIN_QUIET_BATCHES: usize = 3;
/// A longer call can be disturbed between two quiet probes, and its message leaves the caches.
pub const LONG_CALL: Duration = Duration::from_micros(300);
/// What varies between runs but not between the processes of one.
const QUIET_WIDENING: f64 = 0.005;
/// Neighbours that doubled the probe's time have made a cipher take 2.8 times as long: 2 to this power.
const WORST_OVER_PROBE: f64 = 1.5;
/// Quiet batches that average this far above their best may be paying for a garbage collector.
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
        match self.work {
            Some(Work::Random) => Basis::Observed,
            Some(Work::NewProcess) => Basis::Typical,
            _ if self.pays_for_garbage() => Basis::Observed,
            _ if self.quiet_samples().count() >= MIN_PASSES => Basis::Quiet,
            Some(Work::Steady) => Basis::Fastest,
            None => Basis::Observed,
        }
    }

    /// The best basis on which all of these can be set against each other.
    pub fn shared_basis<'a>(all: impl IntoIterator<Item = &'a Self> + Clone) -> Basis {
        match all.clone().into_iter().map(Self::basis).max().unwrap_or(Basis::Quiet) {
            Basis::Quiet => Basis::Quiet,
            _ if all.into_iter().any(|measured| measured.work.is_none()) => Basis::Observed,
            basis => basis,
        }
    }

    /// Nanoseconds for one call, on the headline basis.
    pub fn ns_per_call(&self) -> Estimate {
        self.ns_per_call_on(self.basis())
    }

    /// The same on a basis that `shared_basis` gave.
    pub fn ns_per_call_on(&self, basis: Basis) -> Estimate {
        match basis {
            Basis::Quiet => self.quiet_estimate(self.quiet_time_series()),
            Basis::Fastest => fastest_estimate(self.fastest_series()),
            Basis::Typical => median_estimate(self.fastest_series(), 0.0),
            Basis::Observed => self.observed_ns_per_call(),
        }
    }

    /// The time of one call in each pass, on such a basis.
    pub fn series_on(&self, basis: Basis) -> Series {
        match basis {
            Basis::Quiet => self.quiet_time_series(),
            Basis::Fastest | Basis::Typical => self.fastest_series(),
            Basis::Observed => self.observed_series(),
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
            return Some(self.quiet_estimate(self.quiet_cycle_series()));
        }
        let value = self.ns_per_call().value * self.clock_khz()? / 1e6;
        Some(Estimate { value, interval: None })
    }

    /// CPU time over elapsed time.
    pub fn cores_busy(&self) -> Option<f64> {
        let cpu = self.resources.cpu.filter(|cpu| cpu.calls > 0)?;
        let observed = || self.observed_ns_per_call().value * cpu.calls as f64;
        Some(cpu.total_ns as f64 / cpu.wall_ns.map_or_else(observed, |ns| ns.max(1) as f64))
    }

    /// Nanoseconds to copy one message, where that was timed beside it.
    pub fn memcpy_ns_per_call(&self) -> Option<f64> {
        let copied = self.samples.iter().filter(|sample| !sample.memcpy_ns.is_empty());
        let times = copied.map(|sample| mean(&sample.memcpy_ns) / sample.calls as f64);
        // A ceiling must be no more disturbed than the figure that is held against it.
        let ns =
            if self.basis() == Basis::Observed { times.mean() } else { Statistics::min(times) };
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

    /// How much slower than undisturbed even its best passes may be, as a logarithm: nothing where
    /// over a tenth were quiet, and otherwise what the probe shows for the least disturbed one.
    pub(crate) fn loss_throughout(&self) -> f64 {
        let least = self.samples.iter().filter_map(|sample| sample.slowdown_permille).min();
        let least = least.filter(|_| self.quiet_samples().count() <= self.samples.len() / 10);
        least.map_or(0.0, |permille| WORST_OVER_PROBE * (f64::from(permille) / 1000.0).ln_1p())
    }

    /// The observed time of one call in each pass, with the pass's number.
    pub fn observed_series(&self) -> Series {
        let value = |sample: &Sample| mean(&sample.observed_ns) / sample.calls as f64;
        self.samples.iter().map(|sample| (sample.pass, value(sample))).collect()
    }

    pub(crate) fn fastest_series(&self) -> Series {
        let value = |sample: &Sample| {
            let batches = sample.observed_ns.iter().chain(&sample.fastest_ns);
            batches.map(|&ns| ns as f64).fold(f64::MAX, f64::min) / sample.calls as f64
        };
        self.samples.iter().map(|sample| (sample.pass, value(sample))).collect()
    }

    /// The clock wanders by percents even within a pass, while a batch's cycles hold. So they are
    /// timed at a rate that the whole pass shares.
    pub(crate) fn quiet_time_series(&self) -> Series {
        self.quiet_series(|sample, batch| match sample.quiet_clock_khz.or(sample.clock_khz) {
            Some(khz) => sample.quiet_cycles[batch] as f64 * 1e6 / khz as f64,
            None => sample.quiet_ns[batch] as f64,
        })
    }

    pub(crate) fn quiet_cycle_series(&self) -> Series {
        self.quiet_series(|sample, batch| sample.quiet_cycles[batch] as f64)
    }

    /// How far the middle quiet batch of a long call lies above the fastest, as a share. That is
    /// the work of neighbours that the probe cannot see, such as those that share the memory. They
    /// stay for longer than a run, so more passes do not average them out.
    pub(crate) fn unseen_noise(&self) -> f64 {
        let is_long = |sample: &&Sample| {
            sample.fastest_quiet_ns() / sample.calls as f64 > LONG_CALL.as_nanos() as f64
        };
        let excess = |sample: &Sample| {
            let middle = median(sample.quiet_cycles.iter().map(|&cycles| cycles as f64))?;
            Some((middle / sample.quiet_cycles[sample.fastest_quiet_batch()] as f64).max(1.0))
        };
        let long = self.quiet_samples().filter(|_| self.work.is_some()).filter(is_long);
        median(long.filter_map(excess)).map_or(0.0, |excess| excess - 1.0)
    }

    /// The first release took every backend to have a collector.
    fn pays_for_garbage(&self) -> bool {
        let allocates = self.work.is_none() || self.notes.iter().any(|note| note == "allocates");
        let unevenness = |sample: &Sample| mean(&sample.quiet_ns) / sample.fastest_quiet_ns();
        allocates && median(self.quiet_samples().map(unevenness)).is_some_and(|u| u >= UNEVEN)
    }

    fn quiet_estimate(&self, series: Series) -> Estimate {
        median_estimate(series, QUIET_WIDENING + self.unseen_noise())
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

    fn fastest_quiet_ns(&self) -> f64 {
        self.quiet_ns[self.fastest_quiet_batch()] as f64
    }
}

pub(crate) fn sorted_times(series: &Series) -> Vec<f64> {
    sorted(series.iter().map(|&(_, time)| time))
}

fn median_estimate(series: Series, widening: f64) -> Estimate {
    let times = sorted_times(&series);
    let outside = outside_median_interval(times.len());
    let (low, high) = (times[outside], times[times.len() - 1 - outside]);
    let interval = (low * (1.0 - widening).max(0.5), high * (1.0 + widening));
    let interval = (times.len() > 1).then_some(interval);
    Estimate { value: median(times).expect("a figure has passes"), interval }
}

/// The interval reaches up to where the fastest pass of a repeat would lie, and as far down.
fn fastest_estimate(series: Series) -> Estimate {
    let times = sorted_times(&series);
    let rank = precedence_rank(times.len(), 0.025).unwrap_or(times.len());
    let (value, high) = (times[0], times[rank - 1]);
    Estimate { value, interval: (times.len() > 1).then_some((value * (value / high), high)) }
}

fn sum(batches: &[u64]) -> f64 {
    batches.iter().map(|&ns| ns as f64).sum()
}

fn mean(batches: &[u64]) -> f64 {
    sum(batches) / batches.len() as f64
}
