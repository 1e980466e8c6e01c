//! Measured cases that count as one, such as a cipher with its MAC or a mix of sizes.

use stats::Series;

use crate::{Basis, Case, Measurement, Record};

/// So many calls of each of some cases. It has at least one.
#[derive(Clone)]
pub struct Workload<'a>(Vec<Part<'a>>);

#[derive(Clone, Copy)]
struct Part<'a> {
    calls: f64,
    case: &'a Case,
    measurement: &'a Measurement,
}

impl<'a> Workload<'a> {
    /// One call, if it was measured.
    pub fn of(row: &'a Record) -> Option<Self> {
        Some(Self(vec![Part { calls: 1.0, case: &row.case, measurement: row.measurement()? }]))
    }

    /// `None` for no parts, or if one is missing.
    pub fn sum(parts: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        parts.into_iter().reduce(|sum, part| Some(sum?.and(&part?)))?
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.0.extend(&other.0);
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
        Measurement::shared_basis(parts.map(|part| part.measurement).collect::<Vec<_>>())
    }

    /// Its nanoseconds in each pass.
    pub fn series(&self, basis: Basis) -> Series {
        self.sum_of(|measurement| measurement.series(basis))
    }

    pub fn probed_cycles(&self, basis: Basis) -> Option<f64> {
        self.0.iter().map(|it| Some(it.calls * it.measurement.probed_cycles(basis)?.value)).sum()
    }

    pub(crate) fn sum_of(&self, reduce: impl Fn(&Measurement) -> Series) -> Series {
        let parts = self.0.iter().map(|part| (part.calls, reduce(part.measurement)));
        Series::sum(&parts.collect::<Vec<_>>())
    }

    /// Whether they are the same algorithms and operations, which neighbours slow alike.
    pub(crate) fn is_same_work(&self, other: &Self) -> bool {
        let work = |case: &'a Case| (&case.algorithm, case.operation);
        self.cases().map(work).eq(other.cases().map(work))
    }
}
