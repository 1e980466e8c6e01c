//! Costs other than time: CPU, memory, cycles and energy.

use std::cmp::Reverse;

use analysis::{Row, Run};
use itertools::Itertools;
use results::{CyclesSource, Estimate, Summary};

use super::cases::by_case;
use super::facets::{self, Facets};
use super::gallery::left_out;
use super::panel::like_with_like;
use crate::{Axis, BarSeries, Block, Cell, Chart, Plot, Section, Table, Unit};

const MOST_BARS: usize = 16;

fn lines<'a>(rows: &[&'a Row<'a>]) -> Vec<(&'a Row<'a>, Vec<Cell>)> {
    let line = |&row: &&'a Row<'a>| {
        let summary = row.summary.as_ref()?;
        let time = |ns| Cell::number(ns, Unit::Nanoseconds);
        let per_byte = |total: Option<f64>| Some(total? / row.case.bytes as f64);
        let memory = summary.peak_memory_bytes;
        let cells = vec![
            time(summary.cpu_ns_per_call),
            time(summary.user_ns_per_call),
            time(summary.system_ns_per_call),
            memory.map(|bytes| Cell::from(bytes).worded(Unit::Bytes.show(bytes as f64))).into(),
            Cell::number(summary.cycles_per_call, Unit::Plain),
            Cell::number(per_byte(summary.cycles_per_call), Unit::Plain),
            summary.cycles_source.map(Cell::text).into(),
            Cell::number(summary.joules_per_call, Unit::Joules),
            Cell::number(per_byte(summary.joules_per_call).map(|j| j * 1e9), Unit::Joules),
        ];
        Some((row, cells))
    };
    rows.iter().filter_map(line).collect()
}

pub(super) fn data(rows: &[&Row]) -> Table {
    let columns = "cpu_ns_per_call user_ns_per_call system_ns_per_call peak_memory_bytes \
        cycles_per_call cycles_per_byte cycles_source joules_per_call joules_per_gigabyte";
    by_case(columns, lines(rows))
}

pub(super) fn section(runs: &[Run], rows: &[&Row]) -> Section {
    let columns =
        ["CPU", "user", "system", "memory", "cycles", "per byte", "source", "energy", "per GB"];
    let mut table = facets::table(lines(rows), &[], columns);
    let sources = rows.iter().filter_map(|row| row.summary.as_ref()?.cycles_source);
    // The note names a source that all rows share, which saves a column.
    if sources.clone().all_equal() {
        table = table.without("source");
    }
    let source = |source| match source {
        CyclesSource::Counter => "Cycles are from the processor's counter.",
        CyclesSource::Probe => "Cycles are estimated from the time and the clock rate.",
    };
    let has = |figure: fn(&Summary) -> bool| rows.iter().flat_map(|row| &row.summary).any(figure);
    let mut notes = vec!["Figures are for one call; memory is the peak above an idle worker."];
    notes.extend(sources.map(source).unique());
    if has(|summary| summary.joules_per_call.is_some()) {
        notes.push("Energy is the whole processor package's, less its idle draw.");
    }
    let mut section = Section::keyed("Resources", [Block::Table(table)], notes.join(" "));
    if !section.blocks.is_empty() {
        section.blocks.extend(runs.iter().flat_map(missing).unique().map(Block::Note));
    }
    section.view_of("resources")
}

fn missing(run: &Run) -> Vec<String> {
    let missing = &run.results.machine.missing;
    let mut summaries = run.rows.iter().flat_map(|row| &row.summary);
    let is_read = |own: &Summary| own.cpu_ns_per_call.is_some() || own.peak_memory_bytes.is_some();
    let unread =
        (!summaries.any(is_read)).then(|| "they are read on Linux and macOS only".to_owned());
    let reasons = [
        ("CPU time or memory", &unread),
        ("cycle counter", &missing.cycle_counter),
        ("energy", &missing.energy),
    ];
    let line = |(what, why): (&str, &Option<String>)| Some(format!("No {what}: {}", why.as_ref()?));
    reasons.into_iter().filter_map(line).collect()
}

fn peak(row: &Row) -> Option<u64> {
    row.summary.as_ref()?.peak_memory_bytes.filter(|&bytes| bytes > 0)
}

pub(super) fn plots(rows: &[&Row]) -> Vec<Plot> {
    let all = rows.iter().copied().filter(|row| peak(row).is_some());
    // With small messages the peak is mostly the library's own code.
    let all = all.max_set_by_key(|row| row.case.bytes).into_iter();
    let all = all.sorted_by_key(|row| Reverse(peak(row))).collect_vec();
    like_with_like(all, |row| row.case).iter().map(|own| plot(own)).collect()
}

fn plot(all: &[&Row]) -> Plot {
    let shown = &all[..all.len().min(MOST_BARS)];
    let facets = Facets::of(shown, &[]);
    let bar = |row: &&Row| Some(Estimate::from(peak(row)? as f64));
    let chart = Chart::Bars {
        axis: Axis::linear("peak memory above an idle worker", Unit::Bytes),
        categories: shown.iter().map(|row| facets.label(row)).collect(),
        series: vec![BarSeries { label: String::new(), bars: shown.iter().map(bar).collect() }],
        stacked: false,
    };
    let caption = left_out(shown.len(), all.len(), "largest");
    Plot::new(facets.title("Peak memory"), caption, chart)
}
