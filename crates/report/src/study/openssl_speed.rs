//! Speeds in the unit and layout of `openssl speed`.

use analysis::study::{Entry, Series, Source};
use itertools::Itertools;
use results::Operation;

use super::labels;
use crate::text::joined;
use crate::{Block, Cell, Section, Table, Unit};

pub(super) fn section(experiments: &[Source]) -> Section {
    let series = experiments.iter().flat_map(Source::series).collect_vec();
    let sizes = series.iter().flat_map(|series| &series.entries).map(|entry| entry.case.bytes);
    let sizes = sizes.filter(|&bytes| bytes > 0).sorted().dedup().collect_vec();
    let row = |series: &Series| {
        let case = &series.first().case;
        let direction = if case.operation == Operation::Decrypt { "decrypt" } else { "" };
        let name = joined([&labels::case_label(series.source, case), direction], ", ");
        let cell = |&bytes: &u64| {
            series.entries.iter().find(|entry| entry.case.bytes == bytes).map(|e| speed(e)).into()
        };
        [Cell::text(name)].into_iter().chain(sizes.iter().map(cell)).collect_vec()
    };
    let columns = ["type".into()].into_iter().chain(sizes.iter().map(|b| format!("{b} bytes")));
    let table = Table::new(columns).with_rows(series.iter().map(row));
    let key = "k is 1,000 bytes a second. Like that tool's, these are means over all calls, so \
        they include interference from other programs.";
    Section::keyed("Speed, as openssl speed shows it", [Block::Table(table)], key)
}

fn speed(entry: &Entry) -> Cell {
    let Some(summary) = entry.row.and_then(|row| row.summary.as_ref()) else {
        return labels::cell(entry, None, Unit::Plain);
    };
    let thousands = entry.case.bytes as f64 * 1e6 / summary.observed_ns_per_call;
    Cell::number(thousands, Unit::Plain).worded(format!("{thousands:.2}k"))
}
