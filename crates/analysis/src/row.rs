//! A case with all that is known of it, and ways to group cases.

use std::collections::HashSet;
use std::iter;

use catalogue::{Algorithm, Kind, Status};
use results::{Basis, Case, Estimate, Record, Results, Summary, Verdict};

use crate::group_by;

/// One results file.
pub struct Run<'a> {
    /// Differs from that of every other run.
    pub label: String,
    pub results: &'a Results,
    pub rows: Vec<Row<'a>>,
}

#[derive(Clone)]
pub struct Row<'a> {
    pub machine: String,
    pub case: &'a Case,
    pub record: &'a Record,
    pub summary: Option<Summary>,
    /// Absent where a newer program wrote the file.
    pub algorithm: Option<&'static Algorithm>,
}

impl<'a> Run<'a> {
    pub fn all(files: &'a [Results]) -> Vec<Self> {
        let mut taken = HashSet::new();
        let run = |results: &'a Results| {
            let own = Some(results.machine.label.trim()).filter(|label| !label.is_empty());
            let own = own.unwrap_or("machine");
            let numbered = (2..).map(|number| format!("{own} ({number})"));
            let label = iter::once(own.into()).chain(numbered).find(|it| taken.insert(it.clone()));
            Self::new(label.expect("numbers do not run out"), results)
        };
        files.iter().map(run).collect()
    }

    pub fn new(label: String, results: &'a Results) -> Self {
        let row = |(record, summary): (&'a Record, _)| Row {
            machine: label.clone(),
            case: &record.case,
            record,
            summary,
            algorithm: catalogue::find(&record.case.algorithm),
        };
        let rows = results.cases.iter().zip(results.summaries()).map(row).collect();
        Self { label, results, rows }
    }

    /// Whether the row's backend got as far as to say what it is.
    pub(crate) fn has_loaded(&self, row: &Row) -> bool {
        let mut own = self.results.backends.iter().filter(|own| own.label == row.case.backend);
        own.any(|backend| !backend.library.is_empty() || !backend.version.is_empty())
    }
}

impl Row<'_> {
    pub fn kind(&self) -> Option<Kind> {
        self.algorithm.map(|algorithm| algorithm.kind)
    }

    /// The cipher or hash, whatever its mode and key size.
    pub fn primitive(&self) -> &str {
        self.algorithm.map_or(&self.case.algorithm, |algorithm| &algorithm.primitive)
    }

    pub fn has_key_pair(&self) -> bool {
        self.kind().is_some_and(Kind::has_key_pair)
    }

    pub fn is_handshake(&self) -> bool {
        self.kind() == Some(Kind::Handshake)
    }

    pub fn derives_keys(&self) -> bool {
        self.kind().is_some_and(Kind::derives_keys)
    }

    pub fn is_measured(&self) -> bool {
        self.summary.is_some()
    }

    /// Whether the catalogue warns against its algorithm.
    pub fn is_unsafe(&self) -> bool {
        self.algorithm.is_some_and(|algorithm| algorithm.status >= Status::Legacy)
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.summary.as_ref()?.verdict
    }

    /// The time of one call, for ranking: what was not measured comes last.
    pub fn ns(&self) -> f64 {
        self.summary.as_ref().map_or(f64::INFINITY, |summary| summary.ns_per_call)
    }

    pub fn time(&self) -> Option<Estimate> {
        let summary = self.summary.as_ref()?;
        Some(Estimate { value: summary.ns_per_call, interval: summary.ns_low.zip(summary.ns_high) })
    }

    /// The same row on another basis, without its ratio.
    pub fn on_basis(&self, basis: Basis) -> Self {
        let on_basis = |measured| Summary::on_basis(basis, self.case, measured);
        Self { summary: self.record.measurement().map(on_basis), ..self.clone() }
    }

    pub fn throughput(&self) -> Option<Estimate> {
        let speed = self.time()?.reciprocal().times(self.case.bytes as f64 * 1e9);
        (self.case.bytes > 0).then_some(speed)
    }
}

pub fn fastest_first<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> Vec<&'a Row<'a>> {
    let mut rows: Vec<_> = rows.into_iter().filter(|row| row.is_measured()).collect();
    rows.sort_by(|a, b| a.ns().total_cmp(&b.ns()));
    rows
}

/// The measured rows by their job (see [`Case::job`]), then by message from the smallest up, and
/// then fastest first.
pub fn contests_by_job<'a>(rows: &[&'a Row<'a>]) -> Vec<Vec<Vec<&'a Row<'a>>>> {
    let measured = rows.iter().copied().filter(|row| row.is_measured());
    let contests = group_by(measured, |row| row.case.job()).into_iter().map(fastest_first);
    let mut jobs = group_by(contests, |contest| contest[0].case.job().without_message());
    jobs.iter_mut().for_each(|contests| contests.sort_by_key(|contest| contest[0].case.bytes));
    jobs
}
