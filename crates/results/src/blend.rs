//! Several measured cases as one, so that a mix of work is compared by the ordinary rule.

use crate::estimate::MIN_QUIET_BATCHES;
use crate::{Basis, Measurement, Sample, Work};

/// Each blended batch stands for this many calls, so that whole nanoseconds lose nothing.
const CALLS: u64 = 1000;

impl Measurement {
    /// The measurement of a call that takes the weighted sum of the parts' times, pass by pass.
    /// Its basis is one that all parts have. `None` without parts.
    pub fn blend(parts: &[(f64, &Self)]) -> Option<Self> {
        let (_, sparsest) = parts.iter().min_by_key(|(_, part)| part.samples.len())?;
        let all = parts.iter().map(|&(_, part)| part);
        let basis = Self::shared_basis(all.clone());
        let work = all.clone().all(|part| part.work.is_some()).then_some(match basis {
            Basis::Quiet | Basis::Fastest => Work::Steady,
            Basis::Typical => Work::NewProcess,
            Basis::Observed => Work::Random,
        });
        let noise = all.clone().map(Self::unseen_noise).fold(0.0, f64::max);
        let blend = |(at, own): (usize, &Sample)| {
            let sum = |series: fn(&Self) -> Vec<(u32, f64)>| {
                let term = |&(weight, part): &(f64, &Self)| {
                    // A part from another wave has no such pass, and gives one of its own.
                    let series = series(part);
                    let same = series.iter().find(|(pass, _)| *pass == own.pass);
                    let shares_passes = part.samples.iter().any(|sample| sample.pass == own.pass);
                    Some(weight * if shares_passes { same } else { series.get(at) }?.1)
                };
                let sum: f64 = parts.iter().map(term).sum::<Option<_>>()?;
                Some(((sum * CALLS as f64).round() as u64).max(1))
            };
            let quiet = |series| match sum(series).filter(|_| basis == Basis::Quiet) {
                // The slower batches carry the parts' unseen noise over.
                Some(batch) => {
                    let mut batches =
                        vec![(batch as f64 * (1.0 + noise)) as u64; MIN_QUIET_BATCHES];
                    batches[0] = batch;
                    batches
                }
                None => Vec::new(),
            };
            Sample {
                calls: CALLS,
                observed_ns: sum(Self::observed_series).into_iter().collect(),
                fastest_ns: sum(Self::fastest_series),
                quiet_ns: quiet(Self::quiet_time_series),
                quiet_cycles: quiet(Self::quiet_cycle_series),
                memcpy_ns: Vec::new(),
                kernel_ns: None,
                ..own.clone()
            }
        };
        let samples = sparsest.samples.iter().enumerate().map(blend).collect();
        let looks = all.map(|part| part.looks).min()?;
        Some(Self { work, looks, samples, ..Self::default() })
    }
}
