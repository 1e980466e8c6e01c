//! A case with all that is known of it, and ways to group cases.

use std::collections::HashSet;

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
            let mut label = own.to_owned();
            for number in 2.. {
                if taken.insert(label.clone()) {
                    break;
                }
                label = format!("{own} ({number})");
            }
            Self::new(label, results)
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
}

impl Row<'_> {
    pub fn kind(&self) -> Option<Kind> {
        self.algorithm.map(|algorithm| algorithm.kind)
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

    /// The same row with its time on a basis that it shares with others, to stand beside them.
    pub fn on_basis(&self, basis: Basis) -> Self {
        let rebased = |own: Summary| {
            let time = self.record.measurement()?.ns_per_call_on(basis);
            let slowing = time.value / own.ns_per_call;
            Some(Summary {
                basis,
                ns_per_call: time.value,
                ns_low: time.interval.map(|(low, _)| low),
                ns_high: time.interval.map(|(_, high)| high),
                bytes_per_second: own.bytes_per_second.map(|speed| speed / slowing),
                calls_per_second: 1e9 / time.value,
                cycles_per_call: own.cycles_per_call.map(|cycles| cycles * slowing),
                ..own
            })
        };
        Self { summary: self.summary.clone().and_then(rebased), ..self.clone() }
    }

    pub fn throughput(&self) -> Option<Estimate> {
        let value = self.summary.as_ref()?.bytes_per_second?;
        let rate = |ns| value * self.ns() / ns;
        let interval = self.time()?.interval.map(|(low, high)| (rate(high), rate(low)));
        Some(Estimate { value, interval })
    }
}

pub fn fastest_first<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> Vec<&'a Row<'a>> {
    let mut rows: Vec<_> = rows.into_iter().filter(|row| row.is_measured()).collect();
    rows.sort_by(|a, b| a.ns().total_cmp(&b.ns()));
    rows
}

/// The measured rows in groups that are ranked together (see [`Case::contest`]), fastest first.
pub fn contests<'a>(rows: &[&'a Row<'a>]) -> Vec<Vec<&'a Row<'a>>> {
    let measured = rows.iter().copied().filter(|row| row.is_measured());
    group_by(measured, |row| row.case.contest()).into_iter().map(fastest_first).collect()
}
