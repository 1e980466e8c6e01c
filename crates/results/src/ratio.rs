//! The one meaning of "faster".

use crate::estimate::Series;
use crate::statistics::Mean;
use crate::{Basis, Measurement, Record, Verdict};

/// The chance that an interval misses the true ratio, before allowing for several comparisons.
const RISK: f64 = 0.01;

/// Calls a second of one row over those of another, so above 1 is faster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
    pub basis: Basis,
    pub verdict: Verdict,
}

/// How two rows are to be compared.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    same_file: bool,
    same_processor: bool,
    margin: f64,
    risk: f64,
}

impl Rule {
    pub const WITHIN_RUN: Self =
        Self { same_file: true, same_processor: true, margin: 0.01, risk: RISK };

    pub fn between_files(same_processor: bool) -> Self {
        Self { same_file: false, same_processor, margin: 0.02, risk: RISK }
    }

    /// The share by which two speeds may differ and still be equivalent.
    pub fn margin(self) -> f64 {
        self.margin
    }

    /// Widens intervals so that all of `comparisons` hold together (Bonferroni).
    pub fn among(self, comparisons: usize) -> Self {
        Self { risk: self.risk / comparisons.max(1) as f64, ..self }
    }

    /// The speed of `row` over that of `baseline`, if both were measured.
    pub fn ratio(self, row: &Record, baseline: &Record) -> Option<Ratio> {
        let (ours, theirs) = (row.measurement()?, baseline.measurement()?);
        let paired = self.same_file && shared_passes(ours, theirs) > 1;
        let (basis, (log_ratio, half_width)) = match (ours.basis(), theirs.basis()) {
            (Basis::Quiet, Basis::Quiet) => (Basis::Quiet, self.quiet(ours, theirs, paired)),
            _ => {
                let same_work = (&row.case.algorithm, row.case.operation)
                    == (&baseline.case.algorithm, baseline.case.operation);
                (Basis::Observed, self.observed(ours, theirs, paired, same_work))
            }
        };
        // Beyond a factor of a million an interval says nothing, and it must stay finite.
        let interval = half_width
            .map(|half| half.min(1e6_f64.ln()))
            .map(|half| ((log_ratio - half).exp(), (log_ratio + half).exp()));
        let value = log_ratio.exp();
        Some(Ratio { value, interval, basis, verdict: self.verdict(value, interval) })
    }

    fn quiet(self, ours: &Measurement, theirs: &Measurement, paired: bool) -> (f64, Option<f64>) {
        // The clock drifts, so rows that did not share their rounds are compared in cycles.
        let series = match paired || !self.same_processor {
            true => Measurement::quiet_time_series,
            false => Measurement::quiet_cycle_series,
        };
        // Now and then a process is slow all its life, from where its memory happened to fall.
        let mean = log_ratio(&series(ours), &series(theirs), paired, |count| count / 5)
            .expect("a quiet figure has five processes");
        (mean.value, Some(mean.half_width(self.risk)))
    }

    fn observed(
        self,
        ours: &Measurement,
        theirs: &Measurement,
        paired: bool,
        same_work: bool,
    ) -> (f64, Option<f64>) {
        let value = theirs.observed_ns_per_call().value / ours.observed_ns_per_call().value;
        let mean = log_ratio(&ours.observed_series(), &theirs.observed_series(), paired, |_| 0);
        // Neighbours slow algorithms unequally and stay for longer than a run, so the spread of
        // the passes understates the error unless the same work met the same neighbours.
        let neighbours = match (paired, same_work) {
            (true, true) => 0.0,
            (true, false) => ours.slowdown().max(theirs.slowdown()) / 2.0,
            (false, _) => ours.slowdown().max(theirs.slowdown()),
        };
        let drift = match (ours.clock_khz(), theirs.clock_khz()) {
            (Some(ours), Some(theirs)) if !paired && self.same_processor => (ours / theirs).ln(),
            _ => 0.0,
        };
        let widening = neighbours.ln_1p() + drift.abs();
        // One stall can move the totals far from what the passes say. The interval holds both.
        let width = |mean: Mean| mean.half_width(self.risk) + (mean.value - value.ln()).abs();
        (value.ln(), mean.map(|mean| width(mean) + widening))
    }

    fn verdict(self, value: f64, interval: Option<(f64, f64)>) -> Verdict {
        let (least, most) = (1.0 / (1.0 + self.margin), 1.0 + self.margin);
        match interval {
            Some((low, _)) if low > 1.0 && value > most => Verdict::Faster,
            Some((_, high)) if high < 1.0 && value < least => Verdict::Slower,
            Some((low, high)) if low >= least && high <= most => Verdict::Equivalent,
            _ => Verdict::Inconclusive,
        }
    }
}

fn shared_passes(ours: &Measurement, theirs: &Measurement) -> usize {
    let in_theirs = |pass| theirs.samples.iter().any(|sample| sample.pass == pass);
    ours.samples.iter().filter(|sample| in_theirs(sample.pass)).count()
}

/// The mean of ln(their time / our time): pass by pass where most passes are shared, else Welch's.
fn log_ratio(
    ours: &Series,
    theirs: &Series,
    paired: bool,
    trim: fn(usize) -> usize,
) -> Option<Mean> {
    let mean = |logs: Vec<f64>| Mean::of(logs.iter().copied(), trim(logs.len()));
    let in_same_pass = |&(pass, our_time): &(u32, f64)| {
        theirs.iter().find(|theirs| theirs.0 == pass).map(|theirs| (theirs.1 / our_time).ln())
    };
    let pairs: Vec<f64> = ours.iter().filter_map(in_same_pass).collect();
    if paired && 4 * pairs.len() >= 3 * ours.len().min(theirs.len()) {
        return mean(pairs);
    }
    let logs = |series: &Series| series.iter().map(|(_, time)| time.ln()).collect();
    Some(mean(logs(theirs))?.minus(mean(logs(ours))?))
}
