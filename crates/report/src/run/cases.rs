//! The `cases` table: every case, whatever came of it.

use analysis::Row;
use results::{Case, Summary};

use crate::{Cell, Table, Unit};

const CASE_COLUMNS: &str =
    "algorithm operation bytes aad_bytes chunk_bytes input backend scope threads jobs parameters";
const COLUMNS: &str = "status reason checked_by basis ns_per_call ns_low ns_high bytes_per_second \
    calls_per_second observed_ns_per_call baseline ratio ratio_low ratio_high verdict speed_ratio \
    cycles_per_call cycles_source cpu_ns_per_call user_ns_per_call system_ns_per_call \
    peak_memory_bytes joules_per_call client_sent_bytes server_sent_bytes";

/// A table whose columns are the words of `parts`.
pub(crate) fn with_columns(parts: &[&str]) -> Table {
    Table::new(parts.iter().flat_map(|part| part.split(' ')))
}

fn case_cells(case: &Case) -> [Cell; 11] {
    [
        Cell::text(&case.algorithm),
        Cell::text(case.operation),
        Cell::size(case.bytes),
        Cell::size(case.aad_bytes),
        Cell::size(case.chunk_bytes),
        Cell::text(&case.input),
        Cell::text(&case.backend),
        Cell::text(case.scope),
        case.threads.into(),
        case.jobs.into(),
        parameters_cell(case),
    ]
}

pub(crate) fn data(rows: &[&Row]) -> Table {
    let cells = |row: &Row| {
        let outcome = [
            row.record.outcome.status().into(),
            row.record.outcome.reason().into(),
            row.record.measurement().map(|measured| measured.checked_by.as_str()).into(),
        ];
        let figures = row.summary.as_ref().map(figure_cells).unwrap_or_default();
        let sent = row.record.measurement().and_then(|measured| measured.sent_bytes);
        let sent = [sent.map(|sent| sent.client), sent.map(|sent| sent.server)].map(Cell::from);
        outcome.into_iter().chain(figures).chain(sent).collect()
    };
    by_case(COLUMNS, rows.iter().map(|&row| (row, cells(row))))
}

fn figure_cells(summary: &Summary) -> [Cell; 20] {
    let time = |ns| Cell::number(ns, Unit::Nanoseconds);
    let ratio = |ratio| Cell::number(ratio, Unit::Ratio);
    [
        Cell::text(summary.basis),
        time(Some(summary.ns_per_call)),
        time(summary.ns_low),
        time(summary.ns_high),
        Cell::number(summary.bytes_per_second, Unit::BytesPerSecond),
        Cell::number(summary.calls_per_second, Unit::PerSecond),
        time(Some(summary.observed_ns_per_call)),
        summary.baseline.as_deref().into(),
        ratio(summary.ratio),
        ratio(summary.ratio_low),
        ratio(summary.ratio_high),
        summary.verdict.map(Cell::text).into(),
        ratio(summary.speed_ratio),
        Cell::number(summary.cycles_per_call, Unit::Plain),
        summary.cycles_source.map(Cell::text).into(),
        time(summary.cpu_ns_per_call),
        time(summary.user_ns_per_call),
        time(summary.system_ns_per_call),
        summary.peak_memory_bytes.into(),
        Cell::number(summary.joules_per_call, Unit::Joules),
    ]
}

/// A data table that has each case's fields before its own `columns`.
pub(crate) fn of_cases<'a>(
    columns: &str,
    rows: impl IntoIterator<Item = (&'a Case, impl IntoIterator<Item = Cell>)>,
) -> Table {
    let rows = rows.into_iter().map(|(case, own)| case_cells(case).into_iter().chain(own));
    with_columns(&[CASE_COLUMNS, columns]).with_rows(rows)
}

pub(crate) fn parameters_cell(case: &Case) -> Cell {
    case.parameters.to_string().into()
}

/// The same, with the machine first.
pub(super) fn by_case<'a>(
    columns: &str,
    rows: impl IntoIterator<Item = (&'a Row<'a>, Vec<Cell>)>,
) -> Table {
    let cells = |(row, own): (&Row, Vec<Cell>)| {
        let first = [Cell::text(&row.machine)].into_iter().chain(case_cells(row.case));
        first.chain(own)
    };
    with_columns(&["machine", CASE_COLUMNS, columns]).with_rows(rows.into_iter().map(cells))
}
