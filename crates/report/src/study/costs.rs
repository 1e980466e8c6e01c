//! Why an experiment's figures differ from the cipher's own: fixed cost against cost per byte.

use analysis::shared_totals;
use analysis::study::{Entry, Replay, Series, Source};
use itertools::Itertools;

use super::labels::{self, sheets};
use super::{plots, shares};
use crate::run::totals;
use crate::{Block, Cell, Section, Table, Unit};

/// The places in a row of `totals` of the backend and the scope, which no publication states.
const NOT_PUBLISHED: [usize; 2] = [3, 4];

/// The rows of the `totals` table for the published figures.
pub(super) fn data<'a>(published: &'a Source<'a>) -> Vec<Vec<Cell>> {
    let all = published.series().filter(|series| !series.first().round_trip).collect_vec();
    let row = |series: &Series| {
        let is_peer = |other: &&Series| labels::subject(other) == labels::subject(series);
        let peers = [series].into_iter().chain(all.iter().filter(is_peer)).map(Series::times);
        let shared = shared_totals(&peers.collect_vec())[0];
        let mut row = totals::row("published", "", &series.first().case, &series.totals()?, shared);
        NOT_PUBLISHED.into_iter().for_each(|at| row[at] = Cell::default());
        Some(row)
    };
    all.iter().filter_map(row).collect()
}

/// The series that have several sizes, by operation and input.
fn sized_sheets<'a>(sources: &'a [Source<'a>]) -> Vec<Vec<Series<'a>>> {
    let mut sheets = sheets(sources);
    for sheet in &mut sheets {
        sheet.retain(|series| series.timed().count() > 1 && series.totals().is_some());
    }
    sheets.retain(|sheet| !sheet.is_empty());
    sheets
}

pub(super) fn totals<'a>(sources: &'a [Source<'a>]) -> Section {
    let table = |sheet: &Vec<Series>| {
        let figures = totals::figures(&sheet.iter().map(Series::times).collect_vec());
        let row = |(series, figures): (&Series, Vec<Cell>)| {
            let names = [labels::label(series), series.source.name.clone()].map(Cell::text);
            names.into_iter().chain(figures)
        };
        let table = Table::new(["algorithm", "source"].into_iter().chain(totals::HEADINGS));
        let table = table.keyed(2).titled(labels::subject(&sheet[0]));
        Block::Table(table.with_rows(sheet.iter().zip(figures).map(row)).without_empty_columns())
    };
    let tables = sized_sheets(sources).iter().map(table).collect_vec();
    Section::keyed("Throughput and fixed cost", tables, totals::KEY).view_of("totals").on_pages()
}

pub(super) fn details<'a>(replay: &'a Replay<'a>) -> [Section; 2] {
    let sheets = sized_sheets(&replay.sources);
    let shares = [Block::Table(bare_calls(replay))]
        .into_iter()
        .chain(plots::fixed_costs(&sheets).map(Block::Plot));
    [
        Section::new("The cipher's share of the time", shares),
        Section::new("Throughput and average data rate", plots::totals(&sheets).map(Block::Plot)),
    ]
    .map(|section| section.on_pages().into_detail())
}

/// Sets the first experiment's smallest and largest cases against their bare calls.
fn bare_calls<'a>(replay: &'a Replay<'a>) -> Table {
    let Some(first) = replay.sources.get(1) else { return Table::default() };
    let row = |series: &Series, whole: &Entry| {
        let (case, part) = (&whole.case, replay.bare_call(whole)?);
        let share = part.time?.value / whole.time?.value;
        let cells = [
            Cell::size(case.operation.takes_message().then_some(case.bytes)),
            labels::label(series).into(),
            labels::subject(series).into(),
            labels::cell(whole, whole.time, Unit::Nanoseconds),
            labels::cell(part, part.time, Unit::Nanoseconds),
            Cell::number(share, Unit::Share).worded(shares::percent(share)),
        ];
        Some((case.bytes, cells))
    };
    let ends = first.series().flat_map(|series| {
        let mut rows = series.timed().filter_map(|whole| row(&series, whole));
        [rows.next(), rows.next_back()].into_iter().flatten().collect_vec()
    });
    let table =
        Table::new(["size", "algorithm", "operation", &first.name, "cipher alone", "share"]);
    table.keyed(3).with_rows(ends.sorted_by_key(|row| row.0).map(|row| row.1))
}
