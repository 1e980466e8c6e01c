//! Writes that stall. In a new process a large write can take ten times as long, as when a virtual
//! machine must get its pages back from the host, and the few launches of one case may all do so.

use std::borrow::Cow;

use itertools::Itertools;
use stats::{median, quantile};

use crate::{Measurement, Step};

/// A write that takes longer than the usual one by more than this factor has stalled.
pub(crate) const STALL: f64 = 2.0;
/// Most writes may stall, so this share of the quickest shows what one takes without.
const QUICKEST: f64 = 0.1;
/// Below this, chance does not explain that all of a case's writes were slow.
const LEAST_CHANCE: f64 = 1e-4;

/// The same for all, but none for a case whose writes are slow of their own accord, as where a
/// worker encrypts as it writes.
pub(crate) fn usual_writes(rivals: &[&Measurement]) -> Vec<Option<u64>> {
    let writes = rivals.iter().map(|own| own.writes_ns()).collect_vec();
    let all = writes.concat();
    let usual_ns = quantile(QUICKEST, all.iter().copied())
        .and_then(|quick_ns| median(all.iter().copied().filter(|&ns| ns <= STALL * quick_ns)))
        .unwrap_or_default();
    let is_slow = |&ns: &f64| ns > STALL * usual_ns;
    // Only a case that has usual writes too shows that its slow ones are stalls.
    let telling = writes.iter().filter(|own| !own.iter().all(is_slow)).flatten();
    let stall_rate =
        telling.clone().filter(|ns| is_slow(ns)).count() as f64 / telling.count() as f64;
    let is_always_slow =
        |own: &[f64]| own.iter().all(is_slow) && stall_rate.powf(own.len() as f64) < LEAST_CHANCE;
    writes.iter().map(|own| (!is_always_slow(own)).then_some(usual_ns as u64)).collect()
}

impl Measurement {
    /// The same launches, with the usual write in the place of each that stalled.
    pub(crate) fn without_stalls(&self) -> Cow<'_, Self> {
        let Some(usual_ns) = self.from_rivals.usual_write_ns else { return Cow::Borrowed(self) };
        let mut mended = self.clone();
        for sample in &mut mended.samples {
            for (ns, steps) in sample.observed_ns.iter_mut().zip(&mut sample.observed_steps) {
                if steps[Step::Write] as f64 > STALL * usual_ns as f64 {
                    *ns = ns.saturating_sub(steps[Step::Write] - usual_ns).max(1);
                    steps[Step::Write] = usual_ns;
                }
            }
        }
        Cow::Owned(mended)
    }

    fn writes_ns(&self) -> Vec<f64> {
        let launches = self.samples.iter().flat_map(|sample| &sample.observed_steps);
        launches.map(|steps| steps[Step::Write] as f64).collect()
    }
}
