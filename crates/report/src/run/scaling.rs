//! What more threads or jobs bring, and how near that comes to copying memory.

use analysis::{Row, group_by};
use itertools::Itertools;
use results::{Basis, Case, Measurement, Ratio, Rule, Verdict};

use super::cases::by_case;
use super::facets::{self, Facet, Facets};
use super::gallery::left_out;
use super::marks;
use super::panel::like_with_like;
use crate::{Axis, Block, Cell, Chart, Line, Plot, Point, Section, SpeedUnit, Table, Unit};

struct Step<'a> {
    row: &'a Row<'a>,
    /// Over the row with the fewest threads and jobs, which has none itself.
    speed_up: Option<Ratio>,
    efficiency: Option<f64>,
}

fn workers(row: &Row) -> f64 {
    f64::from(row.case.threads) * f64::from(row.case.jobs)
}

/// A device's copies have a table of their own.
fn memcpy_ns(row: &Row) -> Option<f64> {
    row.record.measurement()?.memcpy_ns_per_call().filter(|_| row.record.kernel_series().is_none())
}

/// The cases that were measured with several counts, or beside `memcpy`.
fn curves<'a>(rows: &[&'a Row<'a>]) -> Vec<Vec<Step<'a>>> {
    let measured = rows.iter().copied().filter(|row| row.is_measured());
    let key = |row: &&'a Row| (&row.machine, Case { threads: 1, jobs: 1, ..row.case.clone() });
    let curve = |mut rows: Vec<&'a Row<'a>>| {
        rows.sort_by(|a, b| workers(a).total_cmp(&workers(b)));
        let step = |(at, &row): (usize, &&'a Row<'a>)| {
            let speed_up = Rule::WITHIN_RUN.ratio(row.record, rows[0].record).filter(|_| at > 0);
            let efficiency = speed_up.map(|ratio| ratio.value * workers(rows[0]) / workers(row));
            Step { row, speed_up, efficiency }
        };
        rows.iter().enumerate().map(step).collect()
    };
    let groups = group_by(measured, key).into_iter();
    groups.filter(|rows| rows.len() > 1 || memcpy_ns(rows[0]).is_some()).map(curve).collect()
}

pub(super) fn data(rows: &[&Row]) -> Table {
    let lines = curves(rows).into_iter().flatten().map(|Step { row, speed_up, efficiency }| {
        let (low, high) = speed_up.and_then(|ratio| ratio.interval).unzip();
        let ratios = [speed_up.map(|r| r.value), low, high].map(|r| Cell::number(r, Unit::Ratio));
        let speed = Cell::number(row.throughput().map(|speed| speed.value), Unit::BytesPerSecond);
        let share = |share| Cell::number(share, Unit::Share);
        let copy = SpeedUnit::Auto.of_part(memcpy_ns(row), row.case.bytes);
        let shares = [share(efficiency), copy, share(memcpy_ns(row).map(|ns| ns / row.ns()))];
        (row, [&[speed], &ratios[..], &shares].concat())
    });
    let columns = "bytes_per_second speed_up speed_up_low speed_up_high efficiency \
        memcpy_bytes_per_second memcpy_share";
    by_case(columns, lines)
}

/// All on one basis, so that the speed-ups and shares are those of the speeds beside them.
pub(super) fn section(rows: &[&Row], unit: SpeedUnit) -> Section {
    let curves = curves(rows);
    let measured = curves.iter().flatten().filter_map(|step| step.row.record.measurement());
    let basis = Measurement::shared_basis(measured);
    let shown = |row: &Row| row.on_basis(basis).ns();
    let lines = curves.iter().flat_map(|steps| steps.iter().map(|step| (steps[0].row, step)));
    let lines = lines.map(|(first, &Step { row, speed_up, .. })| {
        let speed_up = speed_up.map(|_| shown(first) / shown(row));
        let cells = vec![
            marks::figure_in(&row.on_basis(basis), unit),
            Cell::number(speed_up, Unit::Ratio),
            marks::share(speed_up.map(|ratio| ratio * workers(first) / workers(row))),
            unit.of_part(memcpy_ns(row), row.case.bytes),
            marks::share(memcpy_ns(row).map(|copy| copy / shown(row))),
        ];
        (row, cells)
    });
    let columns = ["speed", "speed-up", "efficiency", "memcpy", "of it"];
    let table = facets::table(lines.collect(), &[], columns);
    let meanings = [
        (
            "speed-up",
            "Speed-up is over the fewest threads and jobs; efficiency is speed-up per core.",
        ),
        ("memcpy", "memcpy only copies the same buffers, which is the machine's ceiling."),
    ];
    let key = meanings.iter().filter(|(name, _)| table.columns.iter().any(|own| own == name));
    let observed =
        (basis != Basis::Quiet).then_some("~ may include interference from other programs.");
    let key = key.map(|(_, meaning)| *meaning).chain(observed).join(" ");
    Section::keyed("Scaling", [Block::Table(table)], key).view_of("scaling")
}

/// The largest speed-up that is sure.
pub(super) fn finding(rows: &[&Row]) -> Option<String> {
    let steps = curves(rows).into_iter().flatten();
    let ratios = steps.filter_map(|step| Some((step.row, step.speed_up?))).collect_vec();
    let sure = ratios.iter().filter(|(_, ratio)| ratio.verdict == Verdict::Faster);
    match sure.max_by(|a, b| a.1.value.total_cmp(&b.1.value)) {
        Some((row, ratio)) => {
            let (ratio, case) = (Unit::Ratio.show(ratio.value), facets::in_words(row.case));
            Some(format!("The best speed-up is {ratio}, for {case}."))
        }
        None => ratios.first().map(|_| "More threads or jobs gave no sure speed-up.".into()),
    }
}

/// One plot for threads and one for jobs, each with the other count at its lowest.
pub(super) fn plots(rows: &[&Row]) -> Vec<Plot> {
    let panels = like_with_like(curves(rows), |steps| steps[0].row.case);
    let (threads, jobs) = (|case: &Case| case.threads, |case: &Case| case.jobs);
    let both = |curves: &Vec<Vec<Step>>| {
        [plot(curves, Facet::Threads, threads, jobs), plot(curves, Facet::Jobs, jobs, threads)]
    };
    panels.iter().flat_map(both).collect()
}

fn plot(
    curves: &[Vec<Step>],
    over: Facet,
    count: fn(&Case) -> u32,
    other: fn(&Case) -> u32,
) -> Plot {
    let points = |steps: &[Step]| {
        let along = steps.iter().filter(|step| other(step.row.case) == other(steps[0].row.case));
        let speed_up = |step: &Step| step.speed_up.map_or(1.0.into(), Ratio::estimate);
        let point = |step: &Step| Point::at(count(step.row.case).into(), speed_up(step));
        along.map(point).collect_vec()
    };
    let all = curves.iter().map(|steps| (steps[0].row, points(steps))).filter(|c| c.1.len() > 1);
    let all = all.sorted_by_key(|(row, _)| std::cmp::Reverse(row.case.bytes)).collect_vec();
    let shown = &all[..all.len().min(Plot::MAX_SERIES)];
    let facets = Facets::of(&shown.iter().map(|(row, _)| *row).collect_vec(), &[over]);
    let line = |(row, points): &(&Row, Vec<Point>)| Line {
        label: facets.label(row),
        points: points.clone(),
    };
    let chart = Chart::Lines {
        x: Axis::linear(over.to_string(), Unit::Plain),
        y: Axis::linear("speed-up", Unit::Ratio),
        lines: shown.iter().map(line).collect(),
    };
    let caption = left_out(shown.len(), all.len(), "largest");
    Plot::new(facets.title(&format!("Scaling over {over}")), caption, chart)
}
