//! One measured case of a password hash, held against the goal.

use catalogue::Algorithm;
use results::{Basis, Case, Estimate, Measurement, Record, Scope, Work};

use super::goal::Goal;

/// How many times the choice is timed.
pub(super) const CONFIRMING: usize = 15;

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub algorithm: &'static Algorithm,
    pub case: &'a Case,
    pub measurement: &'a Measurement,
    goal: Goal,
}

impl<'a> Setting<'a> {
    /// `None` unless it was measured as a login runs, and is no weaker than the published minimum.
    pub(super) fn of(algorithm: &'static Algorithm, row: &'a Record, goal: Goal) -> Option<Self> {
        let case = &row.case;
        let is_login =
            (case.threads, case.jobs) == (1, goal.concurrency) && case.scope <= Scope::Setup;
        let is_strong = algorithm
            .parameters
            .iter()
            .all(|own| case.parameters.get(&own.name) >= Some(own.default));
        let measurement = row.measurement().filter(|_| is_login && is_strong)?;
        Some(Self { algorithm, case, measurement, goal })
    }

    /// A login meets other programs' interference, so that is never filtered out.
    pub fn basis(&self) -> Basis {
        if self.measurement.work == Work::NewProcess { Basis::Typical } else { Basis::Observed }
    }

    /// Nanoseconds until all the hashes that run at once are done.
    pub fn time(&self) -> Estimate {
        self.measurement.series(self.basis()).figure().times(self.case.jobs.into())
    }

    pub fn logins_per_second(&self) -> f64 {
        f64::from(self.case.jobs) * 1e9 / self.time().value
    }

    /// What they all held. A runtime may reuse memory that it had before, which the measured peak
    /// misses, so this is never less than the hashes' own.
    pub fn memory_bytes(&self) -> u64 {
        self.measurement.resources.peak_memory_bytes.unwrap_or(0).max(self.own_memory_bytes())
    }

    pub(super) fn own_memory_bytes(&self) -> u64 {
        self.algorithm.memory_bytes(&self.case.parameters).saturating_mul(self.case.jobs.into())
    }

    pub fn share_of_target(&self) -> f64 {
        self.time().value / self.goal.target_ns()
    }

    /// 0 where there is no limit.
    pub fn share_of_memory(&self) -> f64 {
        self.goal.max_memory_bytes.map_or(0.0, |most| self.memory_bytes() as f64 / most as f64)
    }

    /// The larger of the two shares.
    pub(super) fn load(&self) -> f64 {
        self.share_of_target().max(self.share_of_memory())
    }

    pub fn fits(&self) -> bool {
        self.load() <= 1.0
    }

    pub fn is_minimum(&self) -> bool {
        self.case.parameters == self.algorithm.default_parameters()
    }

    pub(super) fn work(&self) -> u64 {
        self.algorithm.work(&self.case.parameters)
    }

    /// Stalls only add time, so the fastest timing tells the most where there are few.
    pub(super) fn fastest_share_of_target(&self) -> f64 {
        let fastest = self.measurement.series(Basis::Fastest).value();
        fastest * f64::from(self.case.jobs) / self.goal.target_ns()
    }

    /// The work that would fit the target, going by that timing.
    pub(super) fn best_pace(&self) -> f64 {
        self.work() as f64 / self.fastest_share_of_target()
    }

    pub fn times_measured(&self) -> usize {
        self.measurement.samples.len()
    }

    pub fn is_confirmed(&self) -> bool {
        self.times_measured() >= CONFIRMING
    }
}
