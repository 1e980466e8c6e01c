//! Published and measured times in one shape, so that one piece of code works on both.

use std::collections::HashMap;

use itertools::{Itertools, MinMaxResult};
use results::study::{Experiment, Figure, Study, Variants};
use results::{Basis, Case, Estimate, Measurement, Operation, Rule, Scope, Step, Workload};

use crate::{Row, Run, Totals, group_by};

/// The name of the source that has only the library's work on the clock.
pub const CIPHER_ALONE: &str = "cipher alone";

/// The published figures, one experiment, or the cipher's step of one.
pub struct Source<'a> {
    pub name: String,
    pub is_published: bool,
    pub entries: Vec<Entry<'a>>,
    pub variants: Variants,
}

#[derive(Clone)]
pub struct Entry<'a> {
    pub case: Case,
    /// Whether it is encryption and then decryption.
    pub round_trip: bool,
    pub time: Option<Estimate>,
    pub user_ns: Option<f64>,
    pub system_ns: Option<f64>,
    /// What was measured; for a round trip, a direction that has the basis of the sum.
    pub row: Option<&'a Row<'a>>,
    /// Whether only the cipher's step of its row's calls counts.
    pub is_cipher_step: bool,
}

/// The entries of a source that differ only in size, smallest first.
pub struct Series<'a> {
    pub source: &'a Source<'a>,
    pub entries: Vec<&'a Entry<'a>>,
}

impl<'a> Source<'a> {
    pub(super) fn all(study: &Study, run: &'a Run<'a>) -> Vec<Self> {
        let published = study.published.iter().map(Entry::published).collect();
        let measured = |name, mut entries: Vec<Entry<'a>>| {
            if study.published.iter().any(|figure| figure.round_trip) {
                entries.extend(round_trips(&entries));
            }
            Self::new(name, false, entries)
        };
        let rows = |experiment: &Experiment| {
            experiment.cases.iter().unique().filter_map(|&at| run.rows.get(at)).collect_vec()
        };
        let tried = study.experiments.iter().filter(|own| !own.cases.is_empty()).collect_vec();
        let mut sources = vec![Self::new("published", true, published)];
        for experiment in &tried {
            let entries = rows(experiment).into_iter().map(Entry::measured).collect();
            sources.push(measured(&experiment.name, entries));
        }
        let first = tried.first().map(|&first| rows(first)).unwrap_or_default();
        let has_steps =
            first.iter().filter_map(|row| row.record.measurement()).any(Measurement::has_steps);
        if has_steps && tried.iter().all(|own| own.name != CIPHER_ALONE) {
            let entries = first.into_iter().map(Entry::cipher_alone).collect();
            sources.insert(2, measured(CIPHER_ALONE, entries));
        }
        sources
    }

    /// Whether it has only times, which are a part of another source's.
    pub fn is_cipher_step(&self) -> bool {
        self.entries.iter().any(|entry| entry.is_cipher_step)
    }

    fn new(name: &str, is_published: bool, entries: Vec<Entry<'a>>) -> Self {
        let variants = Variants::of(&entries.iter().map(|entry| &entry.case).collect_vec());
        Self { name: name.into(), is_published, entries, variants }
    }

    pub fn series(&'a self) -> impl Iterator<Item = Series<'a>> {
        let key = |entry: &&Entry| (self.variants.key(&entry.case).series(), entry.round_trip);
        group_by(&self.entries, key).into_iter().map(|mut entries| {
            entries.sort_by_key(|entry| entry.case.bytes);
            Series { source: self, entries }
        })
    }

    /// For each encryption that has a decryption, the ratio of their speeds.
    pub fn speed_ratios(&self) -> HashMap<&Case, Estimate> {
        let single = self.entries.iter().filter(|entry| !entry.round_trip);
        let by_key: HashMap<_, _> =
            single.clone().map(|e| (self.variants.key(&e.case), e)).collect();
        let ratio = |entry: &Entry<'a>| {
            let key = Case { operation: Operation::Decrypt, ..self.variants.key(&entry.case) };
            entry.lead_over(by_key.get(&key)?, Rule::WITHIN_RUN)
        };
        (single.filter(|entry| entry.case.operation == Operation::Encrypt))
            .filter_map(|entry| Some((&entry.case, ratio(entry)?)))
            .collect()
    }
}

/// The sums of both directions.
fn round_trips<'a>(entries: &[Entry<'a>]) -> Vec<Entry<'a>> {
    let by_case: HashMap<_, _> = entries.iter().map(|entry| (&entry.case, entry)).collect();
    let both = |there: &Entry<'a>| {
        let back = by_case.get(&Case { operation: Operation::Decrypt, ..there.case.clone() })?;
        let trip = there.workload()?.and(&back.workload()?);
        let sum = |a: Option<f64>, b: Option<f64>| Some(a? + b?);
        Some(Entry {
            round_trip: true,
            time: Some(trip.series(Workload::shared_basis([&trip])).figure()),
            user_ns: sum(there.user_ns, back.user_ns),
            system_ns: sum(there.system_ns, back.system_ns),
            row: if back.basis() > there.basis() { back.row } else { there.row },
            ..there.clone()
        })
    };
    let is_wanted = |entry: &&Entry| entry.case.operation == Operation::Encrypt;
    entries.iter().filter(is_wanted).filter_map(both).collect()
}

impl<'a> Entry<'a> {
    fn published(figure: &Figure) -> Self {
        Self {
            case: figure.case.clone(),
            round_trip: figure.round_trip,
            time: Some(Estimate::from(figure.ns)),
            user_ns: figure.user_ns,
            system_ns: figure.system_ns,
            row: None,
            is_cipher_step: false,
        }
    }

    fn measured(row: &'a Row<'a>) -> Self {
        Self {
            case: row.case.clone(),
            round_trip: false,
            time: row.time(),
            user_ns: row.summary.as_ref().and_then(|summary| summary.user_ns_per_call),
            system_ns: row.summary.as_ref().and_then(|summary| summary.system_ns_per_call),
            row: Some(row),
            is_cipher_step: false,
        }
    }

    fn cipher_alone(row: &'a Row<'a>) -> Self {
        let is_cipher_step = row.case.scope > Scope::Call;
        let entry = Self { is_cipher_step, user_ns: None, system_ns: None, ..Self::measured(row) };
        let time =
            entry.workload().zip(entry.basis()).map(|(own, basis)| own.series(basis).figure());
        Self { time, ..entry }
    }

    /// `None` for a published figure, and for what was not measured.
    pub(super) fn workload(&self) -> Option<Workload<'a>> {
        match self.is_cipher_step {
            true => Workload::of_step(self.row?.record, Step::Cipher),
            false => Workload::of(self.row?.record),
        }
    }

    pub fn speed(&self) -> Option<Estimate> {
        let time = self.time.filter(|_| self.case.bytes > 0)?;
        Some(time.reciprocal().times(self.case.bytes as f64 * 1e9))
    }

    /// Whether its own figure is on the basis of its ratio with the other.
    pub fn is_shown_as_against(&self, other: &Entry) -> bool {
        let both = [self, other].map(|entry| entry.row?.record.measurement());
        self.basis().is_none_or(|own| own == Measurement::shared_basis(both.into_iter().flatten()))
    }

    pub fn basis(&self) -> Option<Basis> {
        Some(self.row?.summary.as_ref()?.basis)
    }

    /// The time of a call in its fastest and in its slowest pass, if it had several. CPU time,
    /// cycles and energy are read on one batch of their own, which may have been like either.
    pub(super) fn extremes_ns(&self) -> Option<(f64, f64)> {
        let passes = self.row?.record.measurement()?.series(Basis::Observed);
        match passes.values().minmax() {
            MinMaxResult::MinMax(fastest, slowest) => Some((fastest, slowest)),
            _ => None,
        }
    }

    /// Its calls a second over those of the other. Published figures come without an interval.
    pub fn lead_over(&self, other: &Self, rule: Rule) -> Option<Estimate> {
        let Some((ours, theirs)) = self.workload().zip(other.workload()) else {
            return Some(Estimate::from(other.time?.value / self.time?.value));
        };
        Some(rule.ratio_of(&ours, &theirs).estimate())
    }
}

impl<'a> Series<'a> {
    pub fn first(&self) -> &'a Entry<'a> {
        self.entries[0]
    }

    pub fn timed(&self) -> impl DoubleEndedIterator<Item = &'a Entry<'a>> {
        self.entries.iter().copied().filter(|entry| entry.time.is_some())
    }

    /// Each size in bytes, with its time in nanoseconds.
    pub fn times(&self) -> Vec<(u64, f64)> {
        self.timed().filter_map(|entry| Some((entry.case.bytes, entry.time?.value))).collect()
    }

    pub fn totals(&self) -> Option<Totals> {
        Totals::of(&self.times())
    }
}
