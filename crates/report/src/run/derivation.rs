//! Password hashes and key derivation: time against cost.

use analysis::{Row, group_by};
use catalogue::Parameter;
use itertools::Itertools;
use results::Case;

use super::facets;
use super::gallery::left_out;
use crate::text::joined;
use crate::{Axis, Chart, Line, Plot, Point, Unit};

/// The measured rows of each algorithm, in groups that differ only in parameters and backend.
pub(super) fn sheets<'a>(rows: &[&'a Row<'a>]) -> Vec<Vec<&'a Row<'a>>> {
    let measured = rows.iter().copied().filter(|row| row.derives_keys() && row.is_measured());
    group_by(measured, |row| (&row.case.algorithm, facets::conditions(row.case)))
}

pub(super) fn title(row: &Row) -> String {
    joined([&row.case.algorithm, &facets::conditions(row.case)], ", ")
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
        let point = |row: &&Row| Some(Point::at(value(row) as f64 * scale, row.time()?));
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
