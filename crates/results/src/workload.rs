//! Measured cases that count as one, such as a cipher with its MAC or a mix of sizes.

use std::borrow::Cow;

use stats::Series;

use crate::{Basis, Case, Measurement, Record, Step};

/// A neighbour is far easier to dodge in a short call than in one that is longer by more than this.
const LIKE_SIZES: u64 = 2;

/// So many calls of each of some cases. It has at least one.
#[derive(Clone)]
pub struct Workload<'a>(Vec<Part<'a>>);

#[derive(Clone)]
struct Part<'a> {
    calls: f64,
    case: &'a Case,
    measurement: Cow<'a, Measurement>,
}

impl<'a> Workload<'a> {
    /// One call, if it was measured.
    pub fn of(row: &'a Record) -> Option<Self> {
        let measurement = Cow::Borrowed(row.measurement()?);
        Some(Self(vec![Part { calls: 1.0, case: &row.case, measurement }]))
    }

    /// One step of one call, if the worker timed it.
    pub fn of_step(row: &'a Record, step: Step) -> Option<Self> {
        let measurement = Cow::Owned(row.measurement()?.of_step(step)?);
        Some(Self(vec![Part { calls: 1.0, case: &row.case, measurement }]))
    }

    /// `None` for no parts, or if one is missing.
    pub fn sum(parts: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        parts.into_iter().reduce(|sum, part| Some(sum?.and(&part?)))?
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.0.extend_from_slice(&other.0);
        self
    }

    pub fn times(mut self, factor: f64) -> Self {
        self.0.iter_mut().for_each(|part| part.calls *= factor);
        self
    }

    pub fn cases(&self) -> impl Iterator<Item = &'a Case> {
        self.0.iter().map(|part| part.case)
    }

    /// The best basis that all of these have.
    pub fn shared_basis<'w>(all: impl IntoIterator<Item = &'w Self>) -> Basis
    where
        'a: 'w,
    {
        let parts = all.into_iter().flat_map(|workload| &workload.0);
        Measurement::shared_basis(parts.map(|part| &*part.measurement).collect::<Vec<_>>())
    }

    /// Its nanoseconds in each pass.
    pub fn series(&self, basis: Basis) -> Series {
        self.sum_of(|measurement| measurement.series(basis))
    }

    pub fn probed_cycles(&self, basis: Basis) -> Option<f64> {
        self.0.iter().map(|it| Some(it.calls * it.measurement.probed_cycles(basis)?.value)).sum()
    }

    pub(crate) fn sum_of(&self, reduce: impl Fn(&Measurement) -> Series) -> Series {
        let parts = self.0.iter().map(|part| (part.calls, reduce(&part.measurement)));
        Series::sum(&parts.collect::<Vec<_>>())
    }

    /// Whether they are the same algorithms and operations, on messages of like sizes. Neighbours
    /// slow those alike.
    pub(crate) fn is_same_work(&self, other: &Self) -> bool {
        self.matches(other, |ours, theirs| {
            (&ours.algorithm, ours.operation) == (&theirs.algorithm, theirs.operation)
                && ours.bytes.max(theirs.bytes) / LIKE_SIZES <= ours.bytes.min(theirs.bytes)
        })
    }

    /// Whether each case has a like one in its place in the other.
    pub(crate) fn matches(&self, other: &Self, is_like: impl Fn(&Case, &Case) -> bool) -> bool {
        self.0.len() == other.0.len() && self.cases().zip(other.cases()).all(|(a, b)| is_like(a, b))
    }

    pub(crate) fn is_launched_in_steps(&self) -> bool {
        self.0.iter().all(|part| part.measurement.is_launched_in_steps())
    }
}
