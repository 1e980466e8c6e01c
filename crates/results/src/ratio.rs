//! The one meaning of "faster".

use stats::{Estimate, Pairing, Risk, Series};

use crate::{Basis, Measurement, Record, Verdict, Workload, launches};

/// Calls a second of one row over those of another, so above 1 is faster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
    pub basis: Basis,
    pub verdict: Verdict,
}

impl Ratio {
    pub fn estimate(self) -> Estimate {
        Estimate { value: self.value, interval: self.interval }
    }
}

/// How two rows are to be compared.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    same_file: bool,
    same_processor: bool,
    margin: f64,
    risk: Risk,
}

impl Rule {
    pub const WITHIN_RUN: Self =
        Self { same_file: true, same_processor: true, margin: 0.01, risk: Risk::USUAL };

    pub fn between_files(same_processor: bool) -> Self {
        Self { same_file: false, same_processor, margin: 0.02, risk: Risk::USUAL }
    }

    /// The share by which two speeds may differ and still be equivalent.
    pub fn margin(self) -> f64 {
        self.margin
    }

    /// With intervals so wide that all of `comparisons` hold together.
    pub fn among(self, comparisons: usize) -> Self {
        Self { risk: self.risk.among(comparisons), ..self }
    }

    /// With the intervals that endless passes would leave.
    pub fn at_best(self) -> Self {
        Self { risk: Risk::ANY, ..self }
    }

    /// The speed of `row` over that of `baseline`, if both were measured.
    pub fn ratio(self, row: &Record, baseline: &Record) -> Option<Ratio> {
        Some(self.ratio_of(&Workload::of(row)?, &Workload::of(baseline)?))
    }

    /// On the best basis that both have.
    pub fn ratio_of<'a>(self, ours: &Workload<'a>, theirs: &Workload<'a>) -> Ratio {
        self.ratio_on(Workload::shared_basis([ours, theirs]), ours, theirs)
    }

    pub fn ratio_on<'a>(self, basis: Basis, ours: &Workload<'a>, theirs: &Workload<'a>) -> Ratio {
        let [mut our_times, mut their_times] = [ours, theirs].map(|side| side.series(basis));
        let pairing = self.pairing(&our_times, &their_times, ours.is_same_work(theirs));
        if pairing == Pairing::Apart {
            [our_times, their_times] = [ours, theirs]
                .map(|side| side.sum_of(|own| own.series_apart(basis, self.same_processor)));
        }
        let can_use_steps = self.same_file && basis == Basis::Typical;
        let by_steps = can_use_steps.then(|| launches::ratio(theirs, ours, self.risk)).flatten();
        let by_times = || stats::ratio(&their_times, &our_times, pairing, self.risk);
        self.judge(basis, by_steps.unwrap_or_else(by_times), &our_times, &their_times)
    }

    /// By their mean times, in which a cost counts that only some calls pay, such as a refill's.
    /// Neighbours are left out where both were quiet and took turns.
    pub fn ratio_of_means(self, row: &Record, baseline: &Record) -> Option<Ratio> {
        let (ours, theirs) = (Workload::of(row)?, Workload::of(baseline)?);
        if Workload::shared_basis([&ours, &theirs]) == Basis::Quiet {
            let [ours, theirs] = [&ours, &theirs].map(|side| side.sum_of(Measurement::quiet_means));
            if self.pairing(&ours, &theirs, false) == Pairing::InTurns {
                let ratio = stats::ratio(&theirs, &ours, Pairing::InTurns, self.risk);
                return Some(self.judge(Basis::Quiet, ratio, &ours, &theirs));
            }
        }
        Some(self.ratio_on(Basis::Observed, &ours, &theirs))
    }

    /// The same for the kernels alone, if both ran on a device.
    pub fn ratio_of_kernels(self, row: &Record, baseline: &Record) -> Option<Estimate> {
        let (ours, theirs) = (row.kernel_series()?, baseline.kernel_series()?);
        Some(stats::ratio(&theirs, &ours, self.pairing(&ours, &theirs, false), self.risk))
    }

    /// The place of the fastest, and the rule that allows for its having been picked from among
    /// close rivals.
    pub fn fastest<'a>(self, basis: Basis, rivals: &[&Workload<'a>]) -> (usize, Self) {
        let times = rivals.iter().map(|rival| rival.series(basis).value()).enumerate();
        let (fastest, _) = times.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are rivals");
        let ratio = |rival| self.among(rivals.len()).ratio_on(basis, rival, rivals[fastest]);
        let close = rivals.iter().filter(|rival| ratio(rival).verdict != Verdict::Slower).count();
        (fastest, self.among(close.max(2)))
    }

    fn pairing(self, ours: &Series, theirs: &Series, is_same_work: bool) -> Pairing {
        match self.same_file && ours.shares_passes_with(theirs) {
            false => Pairing::Apart,
            true if is_same_work => Pairing::Alike,
            true => Pairing::InTurns,
        }
    }

    /// A ratio is taken pass by pass, so in much noise the two figures can point the other way.
    /// There is then no verdict, or it would contradict them.
    fn judge(self, basis: Basis, ratio: Estimate, ours: &Series, theirs: &Series) -> Ratio {
        let (least, most) = (1.0 / (1.0 + self.margin), 1.0 + self.margin);
        let has_lower_figure = ours.value() < theirs.value();
        let verdict = if ratio.is_surely_above(1.0) && ratio.value > most && has_lower_figure {
            Verdict::Faster
        } else if ratio.is_surely_below(1.0) && ratio.value < least && !has_lower_figure {
            Verdict::Slower
        } else if ratio.is_surely_within(least, most) {
            Verdict::Equivalent
        } else {
            Verdict::Inconclusive
        };
        Ratio { value: ratio.value, interval: ratio.interval, basis, verdict }
    }
}
