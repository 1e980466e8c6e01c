//! Every time, speed and speed ratio of a study, with each source's under the published one.

use std::collections::HashMap;

use analysis::study::{Entry, Series, Source};
use catalogue::Headline;
use itertools::Itertools;
use results::{Case, Operation, units};

use super::labels::{self, sheets};
use super::plots::{self, Figure};
use crate::run::marks;
use crate::text::joined;
use crate::{Block, Cell, Plot, Section, SpeedUnit, Table, Unit};

/// The published figures, in the columns of the `cases` table.
pub(super) fn data(published: &Source, columns: &[String]) -> Vec<Vec<Cell>> {
    let ratios = published.speed_ratios();
    let row = |entry: &Entry| {
        let (case, ns) = (&entry.case, entry.time.map(|time| time.value));
        let encryption = Case { operation: Operation::Encrypt, ..case.clone() };
        let has_ratio = matches!(case.operation, Operation::Encrypt | Operation::Decrypt);
        let ratio = ratios.get(&encryption).filter(|_| has_ratio && !entry.round_trip);
        let cell = |column: &String| match column.as_str() {
            "algorithm" => Cell::text(&case.algorithm),
            "operation" => labels::operation(entry).into(),
            "bytes" => Cell::size(case.bytes),
            "input" => Cell::text(&case.input),
            "status" => "published".into(),
            "ns_per_call" => Cell::number(ns, Unit::Nanoseconds),
            "bytes_per_second" => {
                Cell::number(entry.speed().map(|s| s.value), Unit::BytesPerSecond)
            }
            "calls_per_second" => Cell::number(ns.map(|ns| 1e9 / ns), Unit::PerSecond),
            "speed_ratio" => Cell::number(ratio.map(|ratio| ratio.value), Unit::Ratio),
            "user_ns_per_call" => Cell::number(entry.user_ns, Unit::Nanoseconds),
            "system_ns_per_call" => Cell::number(entry.system_ns, Unit::Nanoseconds),
            _ => Cell::default(),
        };
        columns.iter().map(cell).collect_vec()
    };
    published.entries.iter().map(row).collect()
}

/// The plots that open the report, and the sections with all the others. Unless they are
/// `in_front`, those are detail.
pub(super) fn sections<'a>(
    sources: &'a [Source<'a>],
    in_front: bool,
    unit: SpeedUnit,
) -> (Vec<Plot>, Vec<Section>) {
    let sheets = sheets(sources);
    let ratios: HashMap<_, _> = sources.iter().map(|s| (&s.name, s.speed_ratios())).collect();
    let is_bulk = |entry: &Entry| {
        catalogue::find(&entry.case.algorithm)
            .is_some_and(|row| row.kind.headline() == Headline::Throughput)
    };
    let speed = |entry: &Entry| match unit {
        SpeedUnit::Auto | SpeedUnit::Time => {
            entry.speed().filter(|_| is_bulk(entry)).zip(Some(Unit::BytesPerSecond))
        }
        _ => {
            let cycles = entry.row.and_then(|row| row.summary.as_ref()?.cycles_per_call);
            unit.convert(entry.time?, entry.case.bytes as f64, cycles.filter(|_| !entry.round_trip))
        }
    };
    let speed_unit = sources.iter().flat_map(|source| &source.entries).find_map(speed);
    let figures: [(&str, Unit, Figure); 3] = [
        ("Time", Unit::Nanoseconds, &|_, entry| entry.time),
        ("Speed", speed_unit.map_or(Unit::Plain, |speed| speed.1), &|_, entry| {
            Some(speed(entry)?.0)
        }),
        ("Speed ratio", Unit::Ratio, &|series, entry| {
            ratios[&series.source.name].get(&entry.case).copied().filter(|_| !entry.round_trip)
        }),
    ];
    let section = |(name, unit, figure): (&str, Unit, Figure)| {
        let has_any = |sheet: &&Vec<Series>| {
            sheet.iter().any(|series| series.entries.iter().any(|e| figure(series, e).is_some()))
        };
        let blocks = sheets.iter().filter(has_any).flat_map(|sheet| {
            let subject = match unit {
                Unit::Ratio => {
                    labels::subject(&sheet[0]).replacen("encrypt", "encrypt over decrypt", 1)
                }
                _ => labels::subject(&sheet[0]),
            };
            let plots = plots::against_size(sheet, name, &subject, unit, figure);
            let table = Block::Table(table(sheet, unit, figure).titled(subject));
            [table].into_iter().chain(plots.into_iter().map(Block::Plot))
        });
        let (plots, tables): (Vec<_>, Vec<_>) = blocks.partition(|b| matches!(b, Block::Plot(_)));
        let key = marks::key(&[Section::new("", tables.clone())]);
        let meaning = match unit {
            Unit::Ratio if !tables.is_empty() => {
                "The speed ratio is encryption's speed over decryption's."
            }
            _ => "",
        };
        let blocks = [tables, vec![key, Block::Note(meaning.into())], plots].concat();
        let section = Section::new(name, blocks).view_of("cases");
        if in_front { section } else { section.on_pages().into_detail() }
    };
    let [mut time, mut speed, ratio] = figures.map(section);
    let opening = Some(take_plots(&mut speed)).filter(|plots| !plots.is_empty());
    let opening = opening.unwrap_or_else(|| take_plots(&mut time));
    (opening, vec![speed, time, ratio, clocks(&sheets).into_detail()])
}

/// Its first two, which are the published curves and the replayed ones where there are both.
fn take_plots(section: &mut Section) -> Vec<Plot> {
    let plots = section.blocks.extract_if(.., |block| matches!(block, Block::Plot(_))).take(2);
    plots
        .filter_map(|block| if let Block::Plot(plot) = block { Some(plot) } else { None })
        .collect()
}

fn table(sheet: &[Series], unit: Unit, figure: Figure) -> Table {
    let message = |entry: &Entry| (entry.case.bytes, entry.case.input.clone());
    let messages = sheet.iter().flat_map(|series| &series.entries).map(|entry| message(entry));
    let messages = messages.unique().sorted().collect_vec();
    let first = &sheet[0].first().case;
    let heading = |(bytes, input): &(u64, String)| match first.series().input.as_str() {
        "" => "one call".into(),
        Case::FILES => joined([&units::size(*bytes), input], ", "),
        _ => units::size(*bytes),
    };
    let row = |series: &Series| {
        let entries: HashMap<_, _> = series.entries.iter().map(|&e| (message(e), e)).collect();
        let cell = |entry: &&Entry| labels::cell(entry, figure(series, entry), unit);
        let cells = messages.iter().map(|message| entries.get(message).map(cell).into());
        let names = [labels::label(series), series.source.name.clone()].map(Cell::text);
        names.into_iter().chain(cells).collect_vec()
    };
    let columns = ["algorithm".into(), "source".into()].into_iter();
    let table = Table::new(columns.chain(messages.iter().map(heading)));
    table.keyed(2).with_rows(sheet.iter().map(row))
}

/// What the shell's `time` prints, where the study's authors gave that.
fn clocks(sheets: &[Vec<Series>]) -> Section {
    let is_published =
        |series: &Series| series.source.is_published && series.first().user_ns.is_some();
    let table = |sheet: &Vec<Series>| {
        let rows = sheet.iter().flat_map(|series| {
            series.timed().map(|entry| {
                let time = |ns| Cell::number(ns, Unit::Nanoseconds);
                [
                    labels::label(series).into(),
                    Cell::text(&series.source.name),
                    Cell::size(entry.case.operation.takes_message().then_some(entry.case.bytes)),
                    time(entry.time.map(|time| time.value)),
                    time(entry.user_ns),
                    time(entry.system_ns),
                ]
            })
        });
        let table = Table::new(["algorithm", "source", "size", "real", "user", "system"]).keyed(3);
        let table = table.titled(labels::subject(&sheet[0])).with_rows(rows);
        Block::Table(table.without_empty_columns())
    };
    let tables = sheets.iter().filter(|sheet| sheet.iter().any(is_published)).map(table);
    Section::keyed("Real, user and system time", tables, "Times are for one call.").on_pages()
}
