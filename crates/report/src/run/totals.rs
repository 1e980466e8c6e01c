//! The `totals` table: figures over all the sizes of cases that are otherwise alike.

use analysis::{Row, SharedTotals, Totals, group_by, shared_totals};
use itertools::Itertools;
use results::Case;

use super::cases::with_columns;
use super::facets::{self, Facet};
use crate::{Block, Cell, Section, Table, Unit};

const COLUMNS: &str = "source algorithm operation backend scope throughput_bytes_per_second \
    average_data_rate_bytes_per_second fixed_ns ns_per_byte \
    machine aad_bytes chunk_bytes input threads jobs shared_sizes shared_throughput_bytes_per_second";
pub(crate) const HEADINGS: [&str; 5] =
    ["throughput", "average rate", "over sizes", "fixed cost", "per byte"];
pub(crate) const KEY: &str = "Throughput is all bytes over all time, and the average rate is the \
    mean of each size's speed. Both cover only the sizes that comparable rows share. The time of a \
    call is about its fixed cost plus its cost per byte, as fitted to all of a row's sizes.";

/// The measured rows that differ only in size.
struct Series<'a> {
    rows: Vec<&'a Row<'a>>,
    times: Vec<(u64, f64)>,
}

/// A row of the `totals` table. `source` is `measured` or `published`; the case's size is not used.
pub(crate) fn row(
    source: &str,
    machine: &str,
    case: &Case,
    totals: &Totals,
    shared: SharedTotals,
) -> Vec<Cell> {
    let which =
        [source, &case.algorithm, &case.operation.to_string(), &case.backend].map(Cell::text);
    let shared_speed = shared.totals.map(|own| own.throughput_bytes_per_second);
    let rest = [
        machine.into(),
        Cell::size(case.aad_bytes),
        Cell::size(case.chunk_bytes),
        Cell::text(&case.input),
        case.threads.into(),
        case.jobs.into(),
        shared.sizes.into(),
        Cell::number(shared_speed, Unit::BytesPerSecond),
    ];
    [&which[..], &[Cell::text(case.scope)], &rates(totals), &costs(totals), &rest].concat()
}

pub(super) fn data(rows: &[&Row]) -> Table {
    let all = series(rows);
    let shared = among_peers(&all, shared_totals);
    let measured = |(series, shared): (&Series, SharedTotals)| {
        let first = series.rows[0];
        let case = Case { input: input(series), ..first.case.clone() };
        Some(row("measured", &first.machine, &case, &Totals::of(&series.times)?, shared))
    };
    with_columns(&[COLUMNS]).with_rows(all.iter().zip(shared).filter_map(measured))
}

pub(super) fn section(rows: &[&Row]) -> Section {
    let mut all = series(rows);
    all.retain(|series| series.rows.len() > 1);
    let inputs_differ = !all.iter().map(input).all_equal();
    let lines = all.iter().zip(among_peers(&all, figures)).map(|(series, figures)| {
        let input = inputs_differ.then(|| input(series)).into();
        (series.rows[0], [input].into_iter().chain(figures).collect())
    });
    let columns = ["input"].into_iter().chain(HEADINGS);
    let table = facets::table(lines.collect(), &[Facet::Size, Facet::Input], columns);
    Section::keyed("Totals over sizes", [Block::Table(table)], KEY).view_of("totals")
}

/// The cells under [`HEADINGS`] for each of some series that are set beside each other. Where
/// they share no size, each is totalled over its own and says so.
pub(crate) fn figures(peers: &[Vec<(u64, f64)>]) -> Vec<Vec<Cell>> {
    let shared = shared_totals(peers);
    let are_alike = peers.iter().zip(&shared).all(|(times, shared)| times.len() == shared.sizes);
    let cells = |(times, shared): (&Vec<(u64, f64)>, SharedTotals)| {
        let Some(own) = Totals::of(times) else { return vec![Cell::default(); HEADINGS.len()] };
        let (totals, sizes) = match shared.totals {
            Some(totals) if are_alike => (totals, String::new()),
            Some(totals) => (totals, format!("{} of {}", shared.sizes, times.len())),
            None => (own, "none shared".into()),
        };
        [&rates(&totals)[..], &[sizes.into()], &costs(&own)].concat()
    };
    peers.iter().zip(shared).map(cells).collect()
}

fn series<'a>(rows: &[&'a Row<'a>]) -> Vec<Series<'a>> {
    let measured = rows.iter().copied().filter(|row| row.is_measured());
    let all = group_by(measured, |row| (&row.machine, row.case.series())).into_iter().map(|rows| {
        Series { times: rows.iter().map(|row| (row.case.bytes, row.ns())).collect(), rows }
    });
    all.filter(|series| series.times.iter().any(|time| time.0 > 0)).collect()
}

/// Sizes in bytes, each with its time.
type Times = Vec<(u64, f64)>;

/// What `total` gives each series among those that differ from it only in machine, algorithm and
/// backend.
fn among_peers<T>(all: &[Series], total: fn(&[Times]) -> Vec<T>) -> Vec<T> {
    let groups = group_by(0..all.len(), |&at| all[at].rows[0].case.series().contest());
    let totals = groups.into_iter().flat_map(|places| {
        let totals = total(&places.iter().map(|&at| all[at].times.clone()).collect_vec());
        places.into_iter().zip(totals)
    });
    totals.sorted_by_key(|(at, _)| *at).map(|(_, totals)| totals).collect()
}

/// The input that the sizes share, or `files` where each is a file of its own.
fn input(series: &Series) -> String {
    let shared = series.rows.iter().map(|row| row.case.input.as_str()).all_equal_value();
    shared.unwrap_or(Case::FILES).into()
}

fn rates(totals: &Totals) -> [Cell; 2] {
    [totals.throughput_bytes_per_second, totals.average_data_rate_bytes_per_second]
        .map(|rate| Cell::number(rate, Unit::BytesPerSecond))
}

fn costs(totals: &Totals) -> [Cell; 2] {
    [totals.fixed_ns, totals.ns_per_byte].map(|ns| Cell::number(ns, Unit::Nanoseconds))
}
