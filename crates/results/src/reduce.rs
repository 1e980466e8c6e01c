//! Reduces a measurement to a series: the time of one call in each pass. All that is known of
//! probes, clocks and neighbours is used here, so that the statistics need know none of it.

use std::time::Duration;

use stats::{Centre, Estimate, Series, median, quantile};

use crate::{Basis, Measurement, Sample, Work};

/// With fewer passes, an interval is too wide to be of use.
pub const MIN_PASSES: usize = 5;
/// A pass with fewer does not count towards the quiet figure.
pub const MIN_QUIET_BATCHES: usize = 3;
/// A longer call can be disturbed between two quiet probes, and its message leaves the caches.
pub const LONG_CALL: Duration = Duration::from_micros(300);
/// What quiet figures vary by between runs, but not between the processes of one.
const QUIET_DOUBT: f64 = 0.005;
/// How far the clock rate wanders. Only a quiet figure has that taken out.
const CLOCK_DOUBT: f64 = 0.02;
/// Neighbours that doubled the probe's time have made a cipher take 2.8 times as long: 2 to this power.
const WORST_OVER_PROBE: f64 = 1.5;
/// Quiet batches that average this far above their best may be paying for a garbage collector.
const UNEVEN: f64 = 1.2;
/// No figure is faster than the fastest batch that was really timed by more than this.
const MOST_AHEAD_OF_BATCHES: f64 = 1.019;

impl Measurement {
    /// The best basis that all of these have.
    pub fn shared_basis<'a>(all: impl IntoIterator<Item = &'a Self> + Clone) -> Basis {
        let is_shared = |&basis: &Basis| all.clone().into_iter().all(|own| own.has(basis));
        let bases = [Basis::Quiet, Basis::Fastest, Basis::Typical];
        bases.into_iter().find(is_shared).unwrap_or(Basis::Observed)
    }

    /// The best basis that it has.
    pub fn basis(&self) -> Basis {
        Self::shared_basis([self])
    }

    fn has(&self, basis: Basis) -> bool {
        match basis {
            Basis::Quiet => self.quiet_samples().count() >= MIN_PASSES,
            Basis::Fastest if self.is_uneven() => self.has(Basis::Quiet),
            Basis::Fastest => self.work == Work::Steady,
            Basis::Typical => !self.is_uneven(),
            Basis::Observed => true,
        }
    }

    /// Nanoseconds for one call, on its best basis.
    pub fn ns_per_call(&self) -> Estimate {
        self.series(self.basis()).figure()
    }

    /// Nanoseconds for one call in each pass. A quiet series needs quiet passes.
    pub fn series(&self, basis: Basis) -> Series {
        let all = self.samples.iter();
        match basis {
            Basis::Quiet => self.quiet_times(),
            // The fastest batch of uneven work is luck, so its least disturbed figure is the quiet one.
            Basis::Fastest if self.is_uneven() && self.has(Basis::Quiet) => self.quiet_times(),
            Basis::Fastest => Series {
                doubt: CLOCK_DOUBT.hypot(self.loss_throughout()),
                ..self.fastest_batches()
            },
            // Of two launches in a row, one mostly escapes a busy core.
            Basis::Typical if self.work == Work::NewProcess => {
                let launches = &self.without_stalls().samples;
                let scale = self.from_rivals.scale.unwrap_or(1.0);
                self.series_of(launches.iter(), Centre::Median, |own| {
                    scale * own.fastest_batch_ns()
                })
            }
            Basis::Typical => self.series_of(all, Centre::Median, |own| mean(&own.observed_ns)),
            Basis::Observed => self.series_of(all, Centre::Mean, |own| mean(&own.observed_ns)),
        }
    }

    /// For a comparison with what was timed at another time. The clock may have drifted, so on one
    /// processor quiet figures are in cycles. Any other may have met other neighbours all through.
    pub(crate) fn series_apart(&self, basis: Basis, is_same_processor: bool) -> Series {
        match basis {
            Basis::Quiet if is_same_processor => self.quiet_cycles(),
            Basis::Quiet => self.quiet_times(),
            _ => {
                let series = self.series(basis);
                Series { doubt: series.doubt.max(CLOCK_DOUBT).hypot(scatter(&series)), ..series }
            }
        }
    }

    /// The mean of its quiet batches, which has the costs that only some calls pay.
    pub(crate) fn quiet_means(&self) -> Series {
        self.series_of(self.quiet_samples(), Centre::Mean, |sample| mean(&sample.quiet_ns))
    }

    /// For a case that ran on a device, the time of its kernel alone.
    pub fn kernel_series(&self) -> Option<Series> {
        let kernel_ns = |sample: &Sample| sample.kernel_ns.unwrap_or_default() as f64;
        let is_on_device = self.samples.iter().all(|sample| sample.kernel_ns.is_some());
        is_on_device.then(|| self.series_of(self.samples.iter(), Centre::Least, kernel_ns))
    }

    /// Cycles for one call, at the clock rate that the probe saw.
    pub fn probed_cycles(&self, basis: Basis) -> Option<Estimate> {
        if basis == Basis::Quiet {
            return Some(self.quiet_cycles().figure());
        }
        let khz = median(self.samples.iter().filter_map(|sample| Some(sample.clock_khz? as f64)))?;
        Some(Estimate::from(self.series(basis).value() * khz / 1e6))
    }

    /// CPU time over elapsed time.
    pub fn cores_busy(&self) -> Option<f64> {
        let cpu = self.resources.cpu.filter(|cpu| cpu.calls > 0)?;
        let observed = || self.series(Basis::Observed).value() * cpu.calls as f64;
        Some(cpu.total_ns as f64 / cpu.wall_ns.map_or_else(observed, |ns| ns.max(1) as f64))
    }

    /// Nanoseconds to copy one message, where that was timed beside it.
    pub fn memcpy_ns_per_call(&self) -> Option<f64> {
        let copied = self.samples.iter().filter(|sample| !sample.memcpy_ns.is_empty());
        let series = self.series_of(copied, Centre::Least, |sample| mean(&sample.memcpy_ns));
        (!series.passes.is_empty()).then(|| series.value())
    }

    pub(crate) fn series_of<'a>(
        &self,
        samples: impl Iterator<Item = &'a Sample>,
        centre: Centre,
        of_batch: impl Fn(&Sample) -> f64,
    ) -> Series {
        let passes = samples.map(|sample| (sample.pass, of_batch(sample) / sample.calls as f64));
        Series { passes: passes.collect(), centre, doubt: 0.0, looks: self.looks }
    }

    fn fastest_batches(&self) -> Series {
        self.series_of(self.samples.iter(), Centre::Least, Sample::fastest_batch_ns)
    }

    /// The clock wanders by percents even within a pass, while a batch's cycles hold. So they are
    /// timed at a rate that the whole pass shares, unless this code never ran at that rate: AVX-512
    /// lowers the clock for itself.
    fn quiet_times(&self) -> Series {
        let series =
            self.quiet_series(|sample, batch| match sample.quiet_clock_khz.or(sample.clock_khz) {
                Some(khz) => sample.quiet_cycles[batch] as f64 * 1e6 / khz as f64,
                None => sample.quiet_ns[batch] as f64,
            });
        let floor = self.fastest_batches().value() / MOST_AHEAD_OF_BATCHES;
        Series::sum(&[((floor / series.value()).max(1.0), series)])
    }

    fn quiet_cycles(&self) -> Series {
        self.quiet_series(|sample, batch| sample.quiet_cycles[batch] as f64)
    }

    /// Where calls differ of their own accord, all quiet batches count, and otherwise the fastest.
    fn quiet_series(&self, cost: impl Fn(&Sample, usize) -> f64) -> Series {
        let of_all = |sample: &Sample| {
            let count = sample.quiet_ns.len();
            (0..count).map(|batch| cost(sample, batch)).sum::<f64>() / count as f64
        };
        let of_fastest = |sample: &Sample| cost(sample, sample.fastest_quiet_batch());
        let (samples, doubt) = (self.quiet_samples(), QUIET_DOUBT.hypot(self.unseen_noise()));
        match self.is_uneven() {
            true => Series { doubt: QUIET_DOUBT, ..self.series_of(samples, Centre::Mean, of_all) },
            false => Series { doubt, ..self.series_of(samples, Centre::Median, of_fastest) },
        }
    }

    fn quiet_samples(&self) -> impl Iterator<Item = &Sample> {
        self.samples.iter().filter(|sample| sample.quiet_ns.len() >= MIN_QUIET_BATCHES)
    }

    /// Whether a slow batch is a cost of the code, and no disturbance.
    fn is_uneven(&self) -> bool {
        let unevenness = |own: &Sample| mean(&own.quiet_ns) / own.fastest_quiet_ns();
        let pays_for_garbage = self.notes.iter().any(|note| note == "allocates")
            && median(self.quiet_samples().map(unevenness)).is_some_and(|it| it >= UNEVEN);
        self.work == Work::Random || pays_for_garbage
    }

    /// How far the middle quiet batch of a long call lies above the fastest, as a logarithm. That is
    /// the work of neighbours that the probe cannot see, such as those that share the memory.
    fn unseen_noise(&self) -> f64 {
        let is_long = |sample: &&Sample| {
            sample.fastest_quiet_ns() / sample.calls as f64 > LONG_CALL.as_nanos() as f64
        };
        let excess = |sample: &Sample| {
            let middle = median(sample.quiet_cycles.iter().map(|&cycles| cycles as f64))?;
            Some((middle / sample.quiet_cycles[sample.fastest_quiet_batch()] as f64).ln().max(0.0))
        };
        // A short call's few slow passes are long too, and must not speak for the rest.
        let of_pass = |sample| Some(sample).filter(is_long).and_then(excess).unwrap_or(0.0);
        median(self.quiet_samples().map(of_pass)).unwrap_or(0.0)
    }

    /// How much slower than undisturbed even its best passes may be, as a logarithm: nothing where
    /// over a tenth were quiet, and otherwise what the probe shows for the least disturbed one.
    fn loss_throughout(&self) -> f64 {
        match self.samples.iter().filter_map(|sample| sample.slowdown_permille).min() {
            _ if self.quiet_samples().count() > self.samples.len() / 10 => 0.0,
            Some(permille) => WORST_OVER_PROBE * (f64::from(permille) / 1000.0).ln_1p(),
            // Without a probe, the batches' own scatter is the only sign of a neighbour.
            None => (self.series(Basis::Typical).value() / self.fastest_batches().value()).ln(),
        }
    }
}

impl Sample {
    fn fastest_batch_ns(&self) -> f64 {
        let batches = self.observed_ns.iter().chain(&self.quiet_ns).chain(&self.fastest_ns);
        batches.fold(f64::MAX, |fastest, &ns| fastest.min(ns as f64))
    }

    /// Chosen by time, also for cycles: the fewest cycles would favour a probe that ran slow.
    fn fastest_quiet_batch(&self) -> usize {
        (0..self.quiet_ns.len()).min_by_key(|&batch| self.quiet_ns[batch]).unwrap_or(0)
    }

    fn fastest_quiet_ns(&self) -> f64 {
        self.quiet_ns[self.fastest_quiet_batch()] as f64
    }
}

/// How far its passes lie from its figure, bar a tenth at each end, as a logarithm.
fn scatter(series: &Series) -> f64 {
    let bounds = [0.1, 0.89].into_iter().filter_map(|share| quantile(share, series.values()));
    bounds.map(|bound| (bound / series.value()).ln().abs()).fold(0.0, f64::max)
}

fn mean(batches: &[u64]) -> f64 {
    batches.iter().map(|&ns| ns as f64).sum::<f64>() / batches.len() as f64
}
