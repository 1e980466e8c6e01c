//! The `totals` table: figures over all the sizes of cases that are otherwise alike.

use analysis::{Row, group_by};
use itertools::Itertools;
use results::{Case, Totals};

use super::cases::with_columns;
use super::facets::{self, Facet};
use crate::{Block, Cell, Section, Table, Unit};

const COLUMNS: &str = "source algorithm operation backend scope throughput_bytes_per_second \
    average_data_rate_bytes_per_second fixed_ns ns_per_byte \
    machine aad_bytes chunk_bytes input threads jobs";
pub(crate) const HEADINGS: [&str; 4] = ["throughput", "average rate", "fixed cost", "per byte"];
pub(crate) const KEY: &str = "Throughput is all bytes over all time; the average rate is the mean \
    of each size's rate. The two costs are those of a line fitted to time against size.";

/// A row of the `totals` table. `source` is `measured` or `published`; the case's size is not used.
pub(crate) fn row(source: &str, machine: &str, case: &Case, totals: &Totals) -> Vec<Cell> {
    let which =
        [source, &case.algorithm, &case.operation.to_string(), &case.backend].map(Cell::text);
    let setting = [
        machine.into(),
        Cell::size(case.aad_bytes),
        Cell::size(case.chunk_bytes),
        Cell::text(&case.input),
        case.threads.into(),
        case.jobs.into(),
    ];
    [&which[..], &[Cell::text(case.scope)], &figures(totals), &setting].concat()
}

pub(super) fn data(rows: &[&Row]) -> Table {
    let measured = |(sizes, totals): (Vec<&Row>, Totals)| {
        let case = Case { input: input(&sizes), ..sizes[0].case.clone() };
        row("measured", &sizes[0].machine, &case, &totals)
    };
    with_columns(&[COLUMNS]).with_rows(over_sizes(rows).map(measured))
}

pub(super) fn section(rows: &[&Row]) -> Section {
    let all = over_sizes(rows).filter(|(sizes, _)| sizes.len() > 1).collect_vec();
    let inputs_differ = !all.iter().map(|(sizes, _)| input(sizes)).all_equal();
    let line = |(sizes, totals): &(Vec<_>, Totals)| {
        let input = inputs_differ.then(|| input(sizes)).into();
        (sizes[0], [input].into_iter().chain(figures(totals)).collect())
    };
    let (lines, columns) = (all.iter().map(line).collect(), ["input"].into_iter().chain(HEADINGS));
    let table = facets::table(lines, &[Facet::Size, Facet::Input], columns);
    Section::keyed("Totals over all sizes", [Block::Table(table)], KEY).view_of("totals")
}

/// The input that the sizes share, or `files` where each is a file of its own.
fn input(sizes: &[&Row]) -> String {
    let shared = sizes.iter().map(|row| row.case.input.as_str()).all_equal_value();
    shared.unwrap_or(Case::FILES).into()
}

fn over_sizes<'a>(rows: &[&'a Row<'a>]) -> impl Iterator<Item = (Vec<&'a Row<'a>>, Totals)> {
    let measured = rows.iter().copied().filter(|row| row.summary.is_some());
    group_by(measured, |row| (&row.machine, row.case.series())).into_iter().filter_map(|sizes| {
        let time = |row: &&Row| Some((row.case.bytes, row.summary.as_ref()?.ns_per_call));
        let totals = Totals::of(&sizes.iter().filter_map(time).collect_vec())?;
        Some((sizes, totals))
    })
}

pub(crate) fn figures(totals: &Totals) -> [Cell; 4] {
    [
        Cell::number(totals.throughput_bytes_per_second, Unit::BytesPerSecond),
        Cell::number(totals.average_data_rate_bytes_per_second, Unit::BytesPerSecond),
        Cell::number(totals.fixed_ns, Unit::Nanoseconds),
        Cell::number(totals.ns_per_byte, Unit::Nanoseconds),
    ]
}
