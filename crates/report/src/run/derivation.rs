//! Password hashes and key derivation: time and memory at each cost, and time against cost.

use analysis::{Row, fastest_first, group_by};
use catalogue::Parameter;
use itertools::Itertools;
use results::{Case, Estimate};

use super::facets;
use super::gallery::left_out;
use super::marks::Standings;
use crate::text::joined;
use crate::{Axis, Block, Cell, Chart, Line, Plot, Point, Section, SpeedUnit, Table, Unit};

/// The measured rows of each algorithm, in groups that differ only in parameters and backend.
fn sheets<'a>(rows: &[&'a Row<'a>]) -> Vec<Vec<&'a Row<'a>>> {
    let measured = rows.iter().copied().filter(|row| row.derives_keys() && row.is_measured());
    group_by(measured, |row| (&row.case.algorithm, facets::conditions(row.case)))
}

fn title(row: &Row) -> String {
    joined([&row.case.algorithm, &facets::conditions(row.case)], ", ")
}

/// A table for each algorithm, so that each parameter has a narrow column of its own.
pub(super) fn section(rows: &[&Row], standings: &Standings) -> Section {
    let table = |sheet: Vec<&Row>| {
        let declared = sheet[0].algorithm.map_or(&[][..], |algorithm| &algorithm.parameters);
        let cells = |row: &Row| {
            let values = declared.iter().map(|own| row.case.parameters.get(&own.name).into());
            let summary = row.summary.as_ref();
            let calls = summary.map(|summary| summary.calls_per_second);
            let peak = summary.and_then(|summary| summary.peak_memory_bytes);
            let figures = [
                Cell::text(&row.case.backend),
                standings.figure(row),
                standings.ratio(row),
                Cell::number(calls.filter(|_| standings.unit != SpeedUnit::Calls), Unit::Plain),
                Cell::number(peak.map(|bytes| bytes as f64), Unit::Bytes),
            ];
            values.chain(figures).collect_vec()
        };
        let figure = if standings.unit == SpeedUnit::Calls { "speed" } else { "time" };
        let names = declared.iter().map(|own| own.name.as_str());
        let table = Table::new(names.chain(["backend", figure, "ratio", "a second", "memory"]));
        let table = table.keyed(declared.len() + 1).titled(title(sheet[0]));
        let by_cost = group_by(sheet, |row| &row.case.parameters);
        let rows = by_cost.into_iter().flat_map(fastest_first).map(cells);
        Block::Table(table.with_rows(rows).without_empty_columns())
    };
    let key = "Memory is the peak above an idle worker. Only rows with the same parameters are \
        ranked against each other. `cipherbench recommend password` finds the parameters for a time.";
    Section::keyed("Password hashes and key derivation", sheets(rows).into_iter().map(table), key)
}

/// One for each parameter that was given several values.
pub(super) fn plots(rows: &[&Row]) -> Vec<Plot> {
    let of_sheet = |sheet: Vec<&Row>| {
        let declared = sheet[0].algorithm.into_iter().flat_map(|algorithm| &algorithm.parameters);
        declared.filter_map(|parameter| plot(&sheet, parameter)).collect_vec()
    };
    sheets(rows).into_iter().flat_map(of_sheet).collect()
}

fn plot(sheet: &[&Row], over: &Parameter) -> Option<Plot> {
    let value = |row: &Row| row.case.parameters.get(&over.name).unwrap_or(0);
    let others = |row: &&Row| (row.case.backend.clone(), row.case.parameters.with(&over.name, 0));
    let mut all = group_by(sheet.iter().copied(), others);
    all.retain(|line| line.len() > 1);
    let shown = &all[..all.len().min(Plot::MAX_SERIES)];
    let (algorithm, first) = (shown.first()?[0].algorithm?, shown[0][0].case);

    let varies = |name: &str| {
        shown.iter().any(|l| l[0].case.parameters.get(name) != first.parameters.get(name))
    };
    let setting = |case: &Case, varied: bool| {
        let named = case.parameters.in_order().filter(|(name, _)| *name != over.name);
        let named = named.filter(|(name, _)| varies(name) == varied);
        named.map(|(name, value)| format!("{name}={value}")).join(" ")
    };
    let scale = if over.size_name.is_some() { 1024.0 } else { 1.0 };
    let line = |rows: &Vec<&Row>| {
        let point = |row: &&Row| {
            let Estimate { value: y, interval } = row.time()?;
            Some(Point { x: value(row) as f64 * scale, y, interval })
        };
        Line {
            label: joined([&rows[0].case.backend, &setting(rows[0].case, true)], ", "),
            points: rows.iter().sorted_by_key(|row| value(row)).filter_map(point).collect(),
        }
    };
    // Time then gives a straight line: bcrypt's cost is already a logarithm.
    let work = |value| algorithm.work(&first.parameters.with(&over.name, value));
    let is_exponent = work(5) == 2 * work(4);
    let name = over.size_name.as_ref().unwrap_or(&over.name);
    let unit = if over.size_name.is_some() { Unit::Size } else { Unit::Plain };
    let chart = Chart::Lines {
        x: Axis { label: name.clone(), unit, log: !is_exponent },
        y: Axis::log("time", Unit::Nanoseconds),
        lines: shown.iter().map(line).collect(),
    };
    let subject = joined([title(sheet[0]), setting(first, false)], ", ");
    let caption = left_out(shown.len(), all.len(), "first");
    Some(Plot::new(format!("Time against {name}: {subject}"), caption, chart))
}
