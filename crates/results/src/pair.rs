//! The ratio of two rows' speeds and its interval, in each way that their samples allow.

use crate::estimate::{Series, sorted_times};
use crate::statistics::{Mean, median, precedence_rank};
use crate::{Basis, Measurement};

#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub ours: &'a Measurement,
    pub theirs: &'a Measurement,
    /// Whether they took turns in the same passes, and so met the same neighbours.
    pub shared_rounds: bool,
    /// Whether they are one algorithm and operation, which neighbours slow alike.
    pub same_work: bool,
    pub same_processor: bool,
    /// The chance that the interval may miss the true ratio.
    pub risk: f64,
}

/// The logarithm of their time over ours, and its bounds.
#[derive(Clone, Copy)]
pub(crate) struct LogRatio {
    pub value: f64,
    pub bounds: Option<(f64, f64)>,
}

impl LogRatio {
    fn around(value: f64, half_width: Option<f64>) -> Self {
        Self { value, bounds: half_width.map(|half| (value - half, value + half)) }
    }

    fn widened(self, by: f64) -> Self {
        Self { bounds: self.bounds.map(|(low, high)| (low - by, high + by)), ..self }
    }
}

impl Pair<'_> {
    pub(crate) fn quiet(self) -> LogRatio {
        // The clock drifts, so rows that did not share their rounds are compared in cycles.
        let series = match self.shared_rounds || !self.same_processor {
            true => Measurement::quiet_time_series,
            false => Measurement::quiet_cycle_series,
        };
        let mean = self.mean(&series(self.ours), &series(self.theirs), a_fifth);
        let mean = mean.expect("a quiet figure has five passes");
        let noise = self.ours.unseen_noise().hypot(self.theirs.unseen_noise());
        let noise = if self.shared_rounds && self.same_work { 0.0 } else { noise.ln_1p() };
        // The two errors are independent, so they add as squares.
        LogRatio::around(mean.value, Some(mean.half_width(self.risk).hypot(noise)))
    }

    /// For noise that falls on both sides alike, and so drops out of the ratio within each pass.
    pub(crate) fn pass_by_pass(self, basis: Basis) -> LogRatio {
        let (ours, theirs) = (self.ours.series_on(basis), self.theirs.series_on(basis));
        // Trimming fewer passes would leave too few for a useful interval.
        let trim = |count| if count < 10 { 0 } else { a_fifth(count) };
        let mean = self.mean(&ours, &theirs, trim).expect("they share two passes");
        // Now and then one side of a pass meets a busy core, so the median repeats best.
        let logs = in_same_passes(&ours, &theirs).into_iter().map(|(a, b)| (b.1 / a.1).ln());
        let (value, half) = (median(logs).unwrap_or(mean.value), mean.half_width(self.risk));
        let bounds = ((mean.value - half).min(value), (mean.value + half).max(value));
        LogRatio { value, bounds: Some(bounds) }
    }

    /// Neighbours slow two algorithms unequally, so only their least disturbed passes count. The
    /// bounds assume nothing about the noise. `None` where the passes are too few for that.
    fn fastest(self) -> Option<LogRatio> {
        let shared = in_same_passes(&self.ours.fastest_series(), &self.theirs.fastest_series());
        let (ours, theirs): (Series, Series) = shared.into_iter().unzip();
        let (ours, theirs) = (sorted_times(&ours), sorted_times(&theirs));
        let last = precedence_rank(ours.len(), self.risk / 2.0)? - 1;
        let bounds = ((theirs[0] / ours[last]).ln(), (theirs[last] / ours[0]).ln());
        Some(LogRatio { value: (theirs[0] / ours[0]).ln(), bounds: Some(bounds) })
    }

    /// For two algorithms on the `fastest` basis. If neighbours stayed for all passes, one may have
    /// lost far more to them than the other.
    pub(crate) fn fastest_of_two_algorithms(self) -> LogRatio {
        let ratio = self.fastest().unwrap_or_else(|| self.pass_by_pass(Basis::Fastest));
        ratio.widened(self.ours.loss_throughout().max(self.theirs.loss_throughout()) / 2.0)
    }

    /// One stall can move the total times far from what the passes say. The interval holds both.
    pub(crate) fn of_totals(self) -> LogRatio {
        let value = self.of_figures(Basis::Observed);
        let mean = self.mean(&self.ours.observed_series(), &self.theirs.observed_series(), |_| 0);
        let half_width = |mean: Mean| mean.half_width(self.risk) + (mean.value - value).abs();
        LogRatio::around(value, mean.map(half_width))
    }

    /// A neighbour can stay for all of one row's passes, so their number earns no trust: the
    /// interval holds the ratio of any pass of one to any of the other, bar a tenth at each end.
    /// A side whose core was never quiet may also be faster than any of its passes.
    pub(crate) fn at_different_times(self, basis: Basis) -> LogRatio {
        let (ours, theirs) = (self.ours.series_on(basis), self.theirs.series_on(basis));
        let range = |series: &Series| {
            let times = sorted_times(series);
            (times[times.len() / 10].ln(), times[times.len() - 1 - times.len() / 10].ln())
        };
        let (value, our_range, their_range) =
            (self.of_figures(basis), range(&ours), range(&theirs));
        let [our_loss, their_loss] = [self.ours, self.theirs].map(|side| match basis {
            Basis::Fastest => side.loss_throughout(),
            _ => 0.0,
        });
        let bounds = self.mean(&ours, &theirs, |count| count / 10).map(|mean| {
            let half = mean.half_width(self.risk);
            let low = (their_range.0 - our_range.1).min(mean.value - half).min(value);
            let high = (their_range.1 - our_range.0).max(mean.value + half).max(value);
            (low - their_loss, high + our_loss)
        });
        LogRatio { value, bounds }.widened(self.clock_drift())
    }

    /// Files of the first release keep their figures. They have too little to go on but the
    /// probe's slowdown, which widens the interval unless the same work met the same neighbours.
    pub(crate) fn as_in_first_release(self) -> LogRatio {
        let slowdown = self.ours.slowdown().max(self.theirs.slowdown());
        let neighbours = match (self.shared_rounds, self.same_work) {
            (true, true) => 0.0,
            (true, false) => slowdown / 2.0,
            (false, _) => slowdown,
        };
        self.of_totals().widened(neighbours.ln_1p() + self.clock_drift())
    }

    fn of_figures(self, basis: Basis) -> f64 {
        (self.theirs.ns_per_call_on(basis).value / self.ours.ns_per_call_on(basis).value).ln()
    }

    fn clock_drift(self) -> f64 {
        let clocks = self.ours.clock_khz().zip(self.theirs.clock_khz());
        let clocks = clocks.filter(|_| !self.shared_rounds && self.same_processor);
        clocks.map_or(0.0, |(ours, theirs)| (ours / theirs).ln().abs())
    }

    /// The mean log ratio: pass by pass where most passes are shared, and otherwise Welch's.
    fn mean(self, ours: &Series, theirs: &Series, trim: fn(usize) -> usize) -> Option<Mean> {
        let mean = |logs: Vec<f64>| Mean::of(logs.iter().copied(), trim(logs.len()));
        let pairs = in_same_passes(ours, theirs);
        if self.shared_rounds && 4 * pairs.len() >= 3 * ours.len().min(theirs.len()) {
            return mean(pairs.iter().map(|(ours, theirs)| (theirs.1 / ours.1).ln()).collect());
        }
        let logs = |series: &Series| series.iter().map(|(_, time)| time.ln()).collect();
        Some(mean(logs(theirs))?.minus(mean(logs(ours))?))
    }
}

/// Now and then a process is slow all its life, from where its memory happened to fall.
fn a_fifth(passes: usize) -> usize {
    passes / 5
}

fn in_same_passes(ours: &Series, theirs: &Series) -> Vec<((u32, f64), (u32, f64))> {
    let with_theirs = |&own: &(u32, f64)| Some((own, *theirs.iter().find(|it| it.0 == own.0)?));
    ours.iter().filter_map(with_theirs).collect()
}

pub(crate) fn shared_passes(ours: &Measurement, theirs: &Measurement) -> usize {
    let in_theirs = |pass| theirs.samples.iter().any(|sample| sample.pass == pass);
    ours.samples.iter().filter(|sample| in_theirs(sample.pass)).count()
}
