//! Whether a GPU pays once its copies are counted, and where its time goes.

use analysis::devices::{Crossing, Step, crossing, curves};
use analysis::{Row, Run};
use itertools::Itertools;
use results::units;

use super::cases::by_case;
use super::facets;
use super::marks;
use crate::text::joined;
use crate::{Axis, Block, Cell, Chart, Line, Plot, Point, Section, SpeedUnit, Table, Unit};

fn copies_ns(step: &Step) -> Option<f64> {
    step.row.record.measurement()?.memcpy_ns_per_call()
}

fn bytes_per_second(step: &Step, ns: Option<f64>) -> Option<f64> {
    Some(step.row.case.bytes as f64 * 1e9 / ns?)
}

/// The call's speed as a share of the speed of its copies alone.
fn share_of_copies(step: &Step) -> Option<f64> {
    Some(copies_ns(step)? / step.row.ns())
}

fn rival_name(step: &Step) -> Option<String> {
    let case = step.rival?.0.case;
    let threads =
        if case.threads > 1 { format!("with {} threads", case.threads) } else { String::new() };
    Some(joined([&case.backend, &threads], " "))
}

pub(super) fn data(rows: &[&Row]) -> Table {
    let lines = curves(rows).into_iter().flatten().map(|step| {
        let speeds = [Some(step.row.ns()), Some(step.kernel_ns), copies_ns(&step)]
            .map(|ns| Cell::number(bytes_per_second(&step, ns), Unit::BytesPerSecond));
        let (rival, ratio) = step.rival.unzip();
        let (low, high) = ratio.and_then(|ratio| ratio.interval).unzip();
        let share = Cell::number(share_of_copies(&step), Unit::Share);
        let rival = [
            rival.map(|row| Cell::text(&row.case.backend)).into(),
            rival.map(|row| row.case.threads).into(),
        ];
        let ratios = [ratio.map(|r| r.value), low, high].map(|r| Cell::number(r, Unit::Ratio));
        let verdict = ratio.map(|ratio| Cell::text(ratio.verdict)).into();
        (step.row, [&speeds[..], &[share], &rival, &ratios, &[verdict]].concat())
    });
    let columns = "bytes_per_second kernel_bytes_per_second copies_bytes_per_second copies_share \
        cpu_backend cpu_threads ratio ratio_low ratio_high verdict";
    by_case(columns, lines)
}

pub(super) fn section(rows: &[&Row], unit: SpeedUnit) -> Section {
    let cells = |step: &Step| {
        let part = |ns| unit.of_part(ns, step.row.case.bytes);
        [
            Cell::size(step.row.case.bytes),
            marks::figure_in(step.row, unit),
            part(Some(step.kernel_ns)),
            part(copies_ns(step)),
            marks::share(share_of_copies(step)),
            rival_name(step).into(),
            step.rival.map(|(_, ratio)| marks::judged(ratio.value, ratio.verdict)).into(),
        ]
    };
    let is_one_machine = rows.iter().map(|row| &row.machine).all_equal();
    let table = |curve: Vec<Step>| {
        let row = curve[0].row;
        let machine = if is_one_machine { "" } else { &row.machine };
        let table = Table::new(["size", "speed", "kernel", "copies", "share", "CPU", "ratio"])
            .titled(joined([machine, &row.case.backend, &work(row)], ", "));
        Block::Table(table.with_rows(curve.iter().map(cells)).without_empty_columns())
    };
    let key = "Speed counts the copies to the device and back. Kernel is the speed of the program on \
        the device alone, by the device's clock. Copies is the speed of the copies alone, which no \
        kernel can beat, and share is how much of that is reached. Ratio is the speed over that of \
        the best CPU backend.";
    Section::keyed("On the device", curves(rows).into_iter().map(table), key).view_of("devices")
}

/// For each algorithm and direction, the size from which the device wins.
pub(super) fn findings(run: &Run) -> Vec<String> {
    let finding = |curve: &Vec<Step>| {
        let last = curve.iter().rfind(|step| step.rival.is_some())?;
        let (case, (_, ratio)) = (last.row.case, last.rival?);
        let (size, best) = (units::size, "the best CPU backend");
        let outcome = match crossing(curve)? {
            Crossing::From(bytes) => format!("beats {best} from {}", size(bytes)),
            Crossing::OnlyAt(at) => format!("beats {best} at {}, but not surely above", size(at)),
            Crossing::Never => format!("never beats {best} at these sizes"),
            Crossing::Undecided(bytes) => {
                format!("is nowhere surely ahead of {best}, but may be at {}", size(bytes))
            }
        };
        let backend = run.results.backends.iter().find(|backend| backend.label == case.backend)?;
        Some(format!(
            "{}: with its copies counted, {} {outcome}. At {} it has {} the speed of {}.",
            work(last.row),
            joined([&case.backend, &backend.runtime], ", on ") + ",",
            units::size(case.bytes),
            Unit::Ratio.show(ratio.value),
            rival_name(last)?
        ))
    };
    curves(&run.rows.iter().collect_vec()).iter().filter_map(finding).collect()
}

fn work(row: &Row) -> String {
    let case = row.case;
    joined([&case.algorithm, &case.operation.to_string(), &facets::conditions(case)], ", ")
}

pub(super) fn plots(rows: &[&Row]) -> Vec<Plot> {
    let plot = |curve: Vec<Step>| {
        let line = |label: String, ns: fn(&Step) -> Option<f64>| {
            let point = |step: &Step| {
                let speed = bytes_per_second(step, ns(step))?;
                Some(Point::at(step.row.case.bytes as f64, speed.into()))
            };
            Line { label, points: curve.iter().filter_map(point).collect() }
        };
        let device = &curve[0].row.case.backend;
        let mut lines = vec![
            line(format!("{device}, with its copies"), |step| Some(step.row.ns())),
            line("the best CPU backend".into(), |step| Some(step.rival?.0.ns())),
            line("the kernel alone".into(), |step| Some(step.kernel_ns)),
            line("the copies alone".into(), copies_ns),
        ];
        lines.retain(|line| !line.points.is_empty());
        let chart = Chart::against_size(Axis::log("throughput", Unit::BytesPerSecond), lines);
        let caption = "The device pays where its first line is above the CPU's.";
        Plot::new(format!("{device} against the CPU: {}", work(curve[0].row)), caption, chart)
    };
    let has_rivals =
        |curve: &Vec<Step>| curve.iter().filter(|step| step.rival.is_some()).count() > 1;
    curves(rows).into_iter().filter(has_rivals).map(plot).collect()
}
