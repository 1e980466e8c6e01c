//! The one meaning of "faster".

use crate::pair::{LogRatio, Pair, shared_passes};
use crate::{Basis, Measurement, Record, Verdict};

/// The chance that an interval misses the true ratio, before allowing for several comparisons.
const RISK: f64 = 0.01;
/// A run looks at its samples no more often than this.
pub const MAX_LOOKS: u8 = 6;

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
        let pair = Pair {
            ours,
            theirs,
            shared_rounds: self.same_file && shared_passes(ours, theirs) > 1,
            same_work: (&row.case.algorithm, row.case.operation)
                == (&baseline.case.algorithm, baseline.case.operation),
            same_processor: self.same_processor,
            // Each look spends half of the risk that is left, so that all of them keep within it.
            risk: self.risk / 2_f64.powi(ours.looks.min(theirs.looks).min(MAX_LOOKS).into()),
        };
        let basis = Measurement::shared_basis([ours, theirs]);
        let LogRatio { value, bounds } = match basis {
            Basis::Quiet => pair.quiet(),
            _ if ours.work.is_none() || theirs.work.is_none() => pair.as_in_first_release(),
            _ if !pair.shared_rounds => pair.at_different_times(basis),
            Basis::Fastest if !pair.same_work => pair.fastest_of_two_algorithms(),
            Basis::Fastest | Basis::Typical => pair.pass_by_pass(basis),
            Basis::Observed => pair.of_totals(),
        };
        // Beyond a factor of a million an interval says nothing, and it must stay finite.
        let bound = |log: f64| log.clamp(value - 1e6_f64.ln(), value + 1e6_f64.ln()).exp();
        let (value, interval) = (value.exp(), bounds.map(|(low, high)| (bound(low), bound(high))));
        Some(Ratio { value, interval, basis, verdict: self.verdict(value, interval) })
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
