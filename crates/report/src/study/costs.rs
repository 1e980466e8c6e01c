//! Why an experiment's figures differ from the cipher's own: fixed cost against cost per byte.

use std::collections::HashMap;

use analysis::group_by;
use analysis::study::{Entry, Series, Source};
use itertools::Itertools;
use results::{Case, Scope, units};

use super::labels::{self, sheets};
use super::plots;
use crate::run::totals;
use crate::text::joined;
use crate::{Block, Cell, Section, Shown, Table, Unit};

/// The places in a row of `totals` of the backend and the scope, which no publication states.
const NOT_PUBLISHED: [usize; 2] = [3, 4];

/// The rows of the `totals` table for the published figures.
pub(super) fn data<'a>(published: &'a Source<'a>) -> impl Iterator<Item = Vec<Cell>> {
    published.series().filter(|series| !series.first().round_trip).filter_map(|series| {
        let mut row = totals::row("published", "", &series.first().case, &series.totals()?);
        NOT_PUBLISHED.into_iter().for_each(|at| row[at] = Cell::default());
        Some(row)
    })
}

pub(super) fn sections<'a>(sources: &'a [Source<'a>]) -> Vec<Section> {
    let mut sheets = sheets(sources);
    for sheet in &mut sheets {
        sheet.retain(|series| series.timed().count() > 1 && series.totals().is_some());
    }
    sheets.retain(|sheet| !sheet.is_empty());
    let table = |sheet: &Vec<Series>| {
        let row = |series: &Series| {
            let names = [labels::label(series), series.source.name.clone()].map(Cell::text);
            Some([&names[..], &totals::figures(&series.totals()?)].concat())
        };
        let table = Table::new(["algorithm", "source"].into_iter().chain(totals::HEADINGS));
        Block::Table(
            table
                .keyed(2)
                .titled(labels::subject(&sheet[0]))
                .with_rows(sheet.iter().filter_map(row)),
        )
    };
    let tables = sheets.iter().map(table);
    let (finding, gap) = gap(&sources[1..]);
    vec![
        Section::new("The cipher's share of the time", [finding]),
        Section::new("", [gap]).shown(Shown::OnPages),
        Section::keyed("Fixed cost against cost per byte", tables, totals::KEY).view_of("totals"),
        Section::new("", plots::fixed_costs(&sheets).into_iter().map(Block::Plot)),
        Section::new("Throughput and average data rate", plots::totals(&sheets).map(Block::Plot)),
    ]
}

/// A series' label and subject, one of its cases, the bare call of that, and the call's share.
type End<'a> = ([String; 2], &'a Entry<'a>, &'a Entry<'a>, f64);

/// Sets the first experiment's smallest and largest cases against the same work at `call` scope.
fn gap<'a>(experiments: &'a [Source<'a>]) -> (Block, Block) {
    let work = |case: &Case| Case { backend: String::new(), scope: Scope::Call, ..case.clone() };
    let single = |entry: &&Entry| !entry.round_trip && entry.time.is_some();
    let alone = experiments.iter().skip(1).rev().flat_map(|source| &source.entries).filter(single);
    let alone = alone.filter(|entry| entry.case.scope == Scope::Call);
    let alone: HashMap<_, _> = alone.map(|entry| (work(&entry.case), entry)).collect();
    let ends = experiments.iter().take(1).flat_map(Source::series).flat_map(|series| {
        let wider = series.timed().filter(|entry| single(entry) && entry.case.scope > Scope::Call);
        let pairs = wider.filter_map(|whole| {
            let part = *alone.get(&work(&whole.case))?;
            Some((
                [labels::label(&series), labels::subject(&series)],
                whole,
                part,
                part.time?.value / whole.time?.value,
            ))
        });
        let mut pairs = pairs.collect_vec().into_iter();
        [pairs.next(), pairs.next_back()].into_iter().flatten()
    });
    let ends = ends.sorted_by_key(|(_, whole, ..)| whole.case.bytes).collect_vec();
    let name = experiments.first().map_or("", |source| &source.name);
    let sentence = |ends: Vec<&End>| {
        let (least, most) = ends.iter().map(|end| end.3).minmax().into_option()?;
        let shares = [least, most].map(share).into_iter().dedup().join(" to ");
        Some(match &ends[0].1.case {
            case if case.operation.takes_message() => {
                format!("{shares} at {}", units::size(case.bytes))
            }
            _ => format!("{shares} where there is no message"),
        })
    };
    let sizes = group_by(&ends, |end| end.1.case.bytes).into_iter().filter_map(sentence);
    let finding = match joined(sizes, "; ") {
        shares if shares.is_empty() => shares,
        shares => format!("Of the time in \"{name}\", the bare call takes {shares}."),
    };
    let row = |([label, subject], whole, part, own): &End| {
        let case = &whole.case;
        [
            Cell::size(case.operation.takes_message().then_some(case.bytes)),
            Cell::text(label),
            Cell::text(subject),
            labels::cell(whole, whole.time, Unit::Nanoseconds),
            labels::cell(part, part.time, Unit::Nanoseconds),
            Cell::number(*own, Unit::Share).worded(share(*own)),
        ]
    };
    let table = Table::new(["size", "algorithm", "operation", name, "bare call", "share"]);
    (Block::Paragraph(finding), Block::Table(table.keyed(3).with_rows(ends.iter().map(row))))
}

fn share(share: f64) -> String {
    if share < 0.001 { "under 0.1%".into() } else { Unit::Share.show(share) }
}
