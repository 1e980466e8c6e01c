//! Learns what the probe reads on a quiet core of this processor.
//!
//! Quiet readings pile up in one sharp spike and busy ones spread out above it. A steady
//! neighbour can make a spike too, so the lowest one wins, unless it is low only because the
//! chain was slowed. Where the neighbour never leaves, only its height gives it away.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use crate::probe::highest_quiet_ratio;
use crate::{Reading, cache_dir};

/// Bins are half a percent wide.
const BINS_PER_LOG_UNIT: f64 = 200.0;
const MIN_READINGS_IN_SPIKE: u64 = 60;
/// How many times as dense a spike is as the readings 3% to either side of it.
const SHARPNESS: u64 = 5;
const QUIET_TOLERANCE: f64 = 0.022;
/// Spikes this far apart cannot have swapped their speeds by a change of the clock.
const FAR_APART: f64 = 1.08;
/// A firmware update or a move to another host can shift the spike for good.
const REMEMBERED_FOR: Duration = Duration::from_secs(7 * 86_400);

#[derive(Debug, Default)]
pub struct QuietLevel {
    bins: BTreeMap<i32, Bin>,
    readings: u64,
    learnt: Option<Spike>,
    remembered: Option<Spike>,
    /// No quiet core of this processor reads more.
    ceiling: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Bin {
    count: u64,
    total_wide_ns: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Spike {
    ratio: f64,
    /// The mean of its readings.
    wide_ns: f64,
}

impl Spike {
    /// Nothing runs the wide work faster than a quiet core does.
    fn is_disproved_by(self, other: Self) -> bool {
        other.ratio > FAR_APART * self.ratio
            && other.wide_ns <= self.wide_ns * (1.0 + QUIET_TOLERANCE)
    }
}

impl QuietLevel {
    /// Starts from the best spike that a recent run saw on this processor.
    pub fn recall(processor: &str) -> Self {
        let remembered = memory_file(processor).and_then(|file| {
            let age = fs::metadata(&file).ok()?.modified().ok()?.elapsed().ok()?;
            let text = fs::read_to_string(file).ok()?;
            let (ratio, wide_ns) = text.trim().split_once(' ')?;
            let spike = Spike { ratio: ratio.parse().ok()?, wide_ns: wide_ns.parse().ok()? };
            (age < REMEMBERED_FOR && spike.ratio.is_normal() && spike.ratio > 0.0).then_some(spike)
        });
        Self { remembered, ceiling: Some(highest_quiet_ratio()), ..Self::default() }
    }

    /// Keeps this run's spike, unless it was only a steady neighbour's.
    pub fn remember(&self, processor: &str) {
        let confirmed = self.learnt.filter(|learnt| Some(learnt.ratio) == self.ratio());
        if let (Some(Spike { ratio, wide_ns }), Some(file)) = (confirmed, memory_file(processor)) {
            let _only_a_cache = fs::write(file, format!("{ratio:.4} {wide_ns:.0}\n"));
        }
    }

    pub fn learn(&mut self, reading: Reading) {
        let bin = (reading.ratio().ln() * BINS_PER_LOG_UNIT).round() as i32;
        let bin = self.bins.entry(bin).or_default();
        bin.count += 1;
        bin.total_wide_ns += reading.wide_ns;
        self.readings += 1;
        if self.readings.is_multiple_of(64) {
            let can_be_quiet = |spike: &Spike| self.ceiling.is_none_or(|most| spike.ratio <= most);
            self.learnt = self.lowest_spike().filter(can_be_quiet);
        }
    }

    /// The ratio of a quiet core, once it is known.
    pub fn ratio(&self) -> Option<f64> {
        let spike = match (self.learnt, self.remembered) {
            (Some(learnt), Some(best))
                if learnt.ratio > best.ratio * (1.0 + QUIET_TOLERANCE)
                    && !best.is_disproved_by(learnt) =>
            {
                Some(best)
            }
            (learnt, remembered) => learnt.or(remembered),
        };
        spike.map(|spike| spike.ratio)
    }

    pub fn is_quiet(&self, reading: Reading) -> bool {
        self.ratio().is_some_and(|quiet| (reading.ratio() / quiet - 1.0).abs() <= QUIET_TOLERANCE)
    }

    /// How much slower than on a quiet core the reading was, as a share. An interrupt can make
    /// that anything, but a sibling thread takes at most half of the core.
    pub fn slowdown(&self, reading: Reading) -> Option<f64> {
        Some((reading.ratio() / self.ratio()? - 1.0).clamp(0.0, 1.0))
    }

    fn lowest_spike(&self) -> Option<Spike> {
        let around =
            |bin: i32| self.bins.range(bin - 1..=bin + 1).map(|(_, own)| own.count).sum::<u64>();
        // The share keeps a rare accident of timing from adding up to a spike in a long run.
        let enough = MIN_READINGS_IN_SPIKE.max(self.readings / 200);
        let is_spike = |bin: &i32| {
            around(*bin) >= enough.max(SHARPNESS * around(bin - 6).max(around(bin + 6)))
        };
        let peak_near = |foot: i32| {
            let (&peak, bin) =
                self.bins.range(foot - 1..=foot + 3).max_by_key(|(_, own)| own.count)?;
            let ratio = (f64::from(peak) / BINS_PER_LOG_UNIT).exp();
            Some(Spike { ratio, wide_ns: bin.total_wide_ns as f64 / bin.count as f64 })
        };
        let spikes: Vec<_> =
            self.bins.keys().copied().filter(is_spike).filter_map(peak_near).collect();
        spikes.iter().copied().find(|own| !spikes.iter().any(|&other| own.is_disproved_by(other)))
    }
}

fn memory_file(processor: &str) -> Option<PathBuf> {
    let name = processor.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    // Another version's probe may read differently.
    Some(cache_dir()?.join(format!("quiet-{}-{name}", env!("CARGO_PKG_VERSION"))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reading(ratio: f64) -> Reading {
        Reading { chain_ns: 10_000, wide_ns: (ratio * 10_000.0) as u64 }
    }

    fn feed(spike: &mut QuietLevel, count: u32, low: f64, high: f64) {
        for step in 0..count {
            spike.learn(reading(
                low + (high - low) * f64::from(step * 37 % count) / f64::from(count),
            ));
        }
    }

    #[test]
    fn the_spike_is_found_wherever_it_lies_and_however_busy_the_core() {
        for quiet in [0.61, 0.91, 1.21] {
            let mut spike = QuietLevel::default();
            feed(&mut spike, 200, quiet * 0.997, quiet * 1.003);
            feed(&mut spike, 3000, quiet * 1.1, quiet * 2.0);
            assert!(spike.is_quiet(reading(quiet * 1.01)));
            assert!(!spike.is_quiet(reading(quiet * 1.05)));
            assert!(!spike.is_quiet(reading(quiet * 0.9)));
        }
    }

    #[test]
    fn readings_without_a_spike_are_never_quiet() {
        let mut spike = QuietLevel::default();
        feed(&mut spike, 3000, 1.0, 1.8);
        assert_eq!(spike.ratio(), None);
    }

    #[test]
    fn a_steady_neighbour_loses_to_a_lower_spike_seen_later_or_earlier() {
        let mut spike = QuietLevel::default();
        feed(&mut spike, 1000, 1.70, 1.71);
        assert!(spike.is_quiet(reading(1.705)));
        feed(&mut spike, 200, 0.908, 0.912);
        assert!(!spike.is_quiet(reading(1.705)));

        let mut spike = QuietLevel {
            remembered: Some(Spike { ratio: 0.91, wide_ns: 9100.0 }),
            ..QuietLevel::default()
        };
        feed(&mut spike, 1000, 1.70, 1.71);
        assert!(!spike.is_quiet(reading(1.705)));
    }

    #[test]
    fn a_core_that_is_steadily_busy_all_through_a_first_run_is_never_quiet() {
        let mut level = QuietLevel { ceiling: Some(2.2), ..QuietLevel::default() };
        feed(&mut level, 3000, 2.70, 2.71);
        assert_eq!(level.ratio(), None);
        feed(&mut level, 200, 1.642, 1.646);
        assert!(level.is_quiet(reading(1.644)));
    }

    #[test]
    fn a_spike_that_is_low_only_because_its_chain_was_slow_is_set_aside() {
        let slow_chain = Reading { chain_ns: 11_800, wide_ns: 13_700 };
        let mut level = QuietLevel::default();
        (0..256).for_each(|_| level.learn(slow_chain));
        let mut later = QuietLevel { remembered: level.learnt, ..QuietLevel::default() };
        for level in [&mut level, &mut later] {
            assert!(level.is_quiet(slow_chain));
            feed(level, 256, 1.358, 1.362);
            assert!(level.is_quiet(reading(1.36)) && !level.is_quiet(slow_chain));
        }
    }
}
