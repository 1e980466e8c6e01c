//! The tables of cases that have parameters: password hashes, key derivation and TLS handshakes.

use analysis::{Row, fastest_first, group_by};
use itertools::Itertools;
use results::Operation;

use super::derivation;
use super::marks::Standings;
use crate::{Block, Cell, Section, SpeedUnit, Table, Unit};

pub(super) fn derivations(rows: &[&Row], standings: &Standings) -> Section {
    let memory = |row: &Row| {
        let peak = row.summary.as_ref().and_then(|summary| summary.peak_memory_bytes);
        Cell::number(peak.map(|bytes| bytes as f64), Unit::Bytes)
    };
    let table =
        |sheet: Vec<&Row>| table(derivation::title(sheet[0]), sheet, standings, ("memory", memory));
    let key = "Memory is the peak above an idle worker. Only rows with the same parameters are \
        ranked against each other. `cipherbench recommend password` finds the parameters for a time.";
    let tables = derivation::sheets(rows).into_iter().map(table);
    Section::keyed("Password hashes and key derivation", tables, key)
}

pub(super) fn handshakes(rows: &[&Row], standings: &Standings) -> Section {
    let sent = |row: &Row| {
        let sent = row.record.measurement().and_then(|measured| measured.sent_bytes);
        let is_server = row.case.operation == Operation::Server;
        sent.map(|sent| if is_server { sent.server } else { sent.client }).into()
    };
    let table = |sheet: Vec<&Row>| {
        let title = format!("{}, {}", sheet[0].case.algorithm, sheet[0].case.operation);
        table(title, sheet, standings, ("sent", sent))
    };
    let measured = rows.iter().copied().filter(|row| row.is_handshake() && row.is_measured());
    let sheets = group_by(measured, |row| (&row.case.algorithm, row.case.operation));
    let key = "Each time is that of one end alone, with no network; a web server's is its CPU time for a \
        whole connection. Sent is that end's bytes. \
        `cipherbench recommend tls` gives the cores that a server needs.";
    Section::keyed("TLS handshakes", sheets.into_iter().map(table), key)
}

/// For one algorithm, so that each parameter has a narrow column of its own.
fn table(
    title: String,
    sheet: Vec<&Row>,
    standings: &Standings,
    (last_column, last_cell): (&str, fn(&Row) -> Cell),
) -> Block {
    let names = sheet[0].case.parameters.in_order().map(|(name, _)| name).collect_vec();
    let cells = |row: &Row| {
        let values = names.iter().map(|&name| match row.case.parameters.get(name) {
            Some(number) => number.into(),
            None => Cell::text(row.case.parameters.word(name)),
        });
        let calls = row.summary.as_ref().map(|summary| summary.calls_per_second);
        let calls = Cell::number(calls.filter(|_| standings.unit != SpeedUnit::Calls), Unit::Plain);
        let figures = [standings.figure(row), standings.ratio(row), calls, last_cell(row)];
        values.chain([Cell::text(&row.case.backend)]).chain(figures).collect_vec()
    };
    let figure = if standings.unit == SpeedUnit::Calls { "speed" } else { "time" };
    let columns =
        names.iter().copied().chain(["backend", figure, "ratio", "a second", last_column]);
    let table = Table::new(columns).keyed(names.len() + 1).titled(title);
    let rows = group_by(sheet, |row| &row.case.parameters).into_iter().flat_map(fastest_first);
    Block::Table(table.with_rows(rows.map(cells)).without_empty_columns())
}
