//! The steps of a measurement's calls: each as a measurement of its own, and several as a series.

use protocol::{Step, Steps};
use stats::{Centre, Series};
use strum::VariantArray;

use crate::{Measurement, Sample, Work};

/// One step's part in a call.
#[derive(Clone, Copy, Debug)]
pub struct StepTime {
    pub step: Step,
    pub ns: f64,
    pub share: f64,
}

impl Measurement {
    pub fn has_steps(&self) -> bool {
        let is_whole = |own: &Sample| {
            (own.observed_steps.len(), own.quiet_steps.len())
                == (own.observed_ns.len(), own.quiet_ns.len())
        };
        self.samples.iter().all(is_whole)
    }

    pub(crate) fn is_launched_in_steps(&self) -> bool {
        self.work == Work::NewProcess && self.has_steps()
    }

    /// The same calls, with only this step on the clock.
    pub fn of_step(&self, step: Step) -> Option<Self> {
        let samples =
            || self.without_stalls().samples.iter().map(|own| own.of_step(step)).collect();
        self.has_steps().then(|| Self {
            samples: samples(),
            work: self.work,
            looks: self.looks,
            notes: self.notes.clone(),
            from_rivals: self.from_rivals.of_step(step),
            ..Self::default()
        })
    }

    /// Those that the worker timed, on the basis of the whole call. Empty if it timed none.
    pub fn step_times(&self) -> Vec<StepTime> {
        let basis = self.basis();
        let time = |&step: &Step| {
            let is_timed = self.observed_steps().any(|(_, steps)| steps[step] > 0);
            Some((step, self.of_step(step).filter(|_| is_timed)?.series(basis).value()))
        };
        let times: Vec<_> = Step::VARIANTS.iter().filter_map(time).collect();
        // Medians do not add up, so shares are of the steps' own sum, and of what they leave out.
        let covered = self.observed_steps().map(|(ns, steps)| steps.total_ns() as f64 / ns as f64);
        let covered = stats::median(covered).unwrap_or(1.0).min(1.0);
        let whole = times.iter().map(|(_, ns)| ns).sum::<f64>() / covered;
        times.into_iter().map(|(step, ns)| StepTime { step, ns, share: ns / whole }).collect()
    }

    /// Each pass's launches as one time, in which all of them count alike.
    pub(crate) fn launches(&self) -> Series {
        self.launch_series(|ns, _| ns)
    }

    /// The same for the sum of these steps alone.
    pub(crate) fn launch_steps(&self, chosen: &[Step]) -> Series {
        self.launch_series(|_, steps| sum(steps, chosen))
    }

    fn launch_series(&self, part: impl Fn(u64, &Steps) -> u64) -> Series {
        let time = |own: &Sample| {
            let launches = own.observed_ns.iter().zip(&own.observed_steps);
            geometric_mean(launches.map(|(&ns, steps)| part(ns, steps)))
        };
        self.series_of(self.without_stalls().samples.iter(), Centre::Median, time)
    }

    fn observed_steps(&self) -> impl Iterator<Item = (u64, Steps)> {
        self.samples
            .iter()
            .flat_map(|own| own.observed_ns.iter().copied().zip(own.observed_steps.iter().copied()))
    }
}

impl Sample {
    fn of_step(&self, step: Step) -> Self {
        // A quiet batch is without its lost time, and its steps are not.
        let own = |(steps, &whole): (&Steps, &u64)| steps[step].clamp(1, whole);
        let quiet_ns: Vec<_> = self.quiet_steps.iter().zip(&self.quiet_ns).map(own).collect();
        let cycles = |batch: usize| {
            let share = quiet_ns[batch] as f64 / self.quiet_ns[batch] as f64;
            (self.quiet_cycles[batch] as f64 * share).ceil() as u64
        };
        Self {
            observed_ns: self.observed_steps.iter().zip(&self.observed_ns).map(own).collect(),
            fastest_ns: None,
            quiet_cycles: (0..quiet_ns.len()).map(cycles).collect(),
            quiet_ns,
            ..self.clone()
        }
    }
}

fn sum(steps: &Steps, chosen: &[Step]) -> u64 {
    chosen.iter().map(|&step| steps[step]).fold(0, u64::saturating_add)
}

fn geometric_mean(times: impl ExactSizeIterator<Item = u64>) -> f64 {
    let count = times.len() as f64;
    (times.map(|ns| (ns.max(1) as f64).ln()).sum::<f64>() / count).exp()
}
