//! A study's plots. Lines are drawn for one source at a time, so that a colour means an algorithm.

use analysis::study::{Entry, Series};
use analysis::{Totals, group_by, shared_totals};
use itertools::Itertools;
use results::{Estimate, units};

use super::labels;
use crate::text::joined;
use crate::{Axis, BarSeries, Chart, Line, Plot, Point, Unit};

/// One figure of an entry.
pub(super) type Figure<'f> = &'f dyn Fn(&Series, &Entry) -> Option<Estimate>;

pub(super) fn against_size(
    sheet: &[Series],
    name: &str,
    subject: &str,
    unit: Unit,
    figure: Figure,
) -> Vec<Plot> {
    let title = format!("{name}: {subject}");
    let y = || Axis { label: name.to_lowercase(), unit, log: unit != Unit::Ratio };
    if sheet.iter().all(|series| series.entries.len() == 1) {
        let kind = |series: &Series| {
            let case = &series.first().case;
            let size = if case.bytes > 0 { units::size(case.bytes) } else { String::new() };
            joined([&series.source.name, &size], ", ")
        };
        let bar = |series: &Series| figure(series, series.first());
        return vec![Plot::new(title, "", bars(&sheet.iter().collect_vec(), y(), kind, bar))];
    }
    let sheet = sheet.iter().filter(|series| series.timed().count() > 1).collect_vec();
    let sources = group_by(sheet, |series| &series.source.name);
    let plot = |own: &[&Series]| {
        let chart = lines(own, y(), labels::label, figure);
        Plot::new(format!("{title}, {}", own[0].source.name), "", chart)
    };
    sources.iter().flat_map(|own| own.chunks(Plot::MAX_SERIES)).map(plot).collect()
}

/// The first algorithm in every source, whose lines level out at their fixed costs.
pub(super) fn fixed_costs(sheets: &[Vec<Series>]) -> Option<Plot> {
    let sheet = sheets.first()?;
    let first = &sheet[0].first().case.algorithm;
    let alike = sheet.iter().filter(|series| series.first().case.algorithm == *first);
    let alike = alike.unique_by(|series| &series.source.name).take(Plot::MAX_SERIES).collect_vec();
    let y = Axis::log("time", Unit::Nanoseconds);
    let chart = lines(&alike, y, |series| series.source.name.clone(), &|_, entry| entry.time);
    let caption = "A line that levels out towards small messages is paying a fixed cost.";
    let title = format!("Fixed cost: {first}, {}", labels::subject(&sheet[0]));
    (alike.len() > 1).then(|| Plot::new(title, caption, chart))
}

pub(super) fn totals(sheets: &[Vec<Series>]) -> impl Iterator<Item = Plot> {
    type Total = fn(Totals) -> f64;
    let figures: [(&str, Total); 2] = [
        ("Throughput", |totals| totals.throughput_bytes_per_second),
        ("Average data rate", |totals| totals.average_data_rate_bytes_per_second),
    ];
    let sources = group_by(sheets.iter().flatten(), |series| &series.source.name);
    figures.into_iter().cartesian_product(sources).map(|((name, figure), own)| {
        let shared = shared_totals(&own.iter().map(|series| series.times()).collect_vec());
        let bar = |series: &Series| {
            let at = own.iter().position(|other| std::ptr::eq(*other, series))?;
            Some(Estimate::from(figure(shared[at].totals?)))
        };
        let axis = Axis::linear(name.to_lowercase(), Unit::BytesPerSecond);
        let title = format!("{name}: {}", own[0].source.name);
        let chart = bars(&own, axis, labels::subject, bar);
        Plot::new(title, "Over the sizes that all of these have.", chart)
    })
}

fn lines(all: &[&Series], y: Axis, label: fn(&Series) -> String, figure: Figure) -> Chart {
    let line = |series: &&Series| {
        let point =
            |entry: &Entry| Some(Point::at(entry.case.bytes as f64, figure(series, entry)?));
        let sized = series.timed().filter(|entry| entry.case.bytes > 0);
        Line { label: label(series), points: sized.filter_map(point).collect() }
    };
    let lines = all.iter().map(line).filter(|line| !line.points.is_empty()).collect();
    Chart::against_size(y, lines)
}

/// A group for each algorithm, with a bar for each `kind`.
fn bars(
    all: &[&Series],
    axis: Axis,
    kind: fn(&Series) -> String,
    bar: impl Fn(&Series) -> Option<Estimate>,
) -> Chart {
    let drawn = all.iter().copied().filter(|series| bar(series).is_some());
    let categories = drawn.clone().map(labels::label).unique().collect_vec();
    let series = |own: Vec<&Series>| {
        let of = |label: &String| bar(own.iter().find(|series| labels::label(series) == *label)?);
        BarSeries { label: kind(own[0]), bars: categories.iter().map(of).collect() }
    };
    let series = group_by(drawn, |series| kind(series)).into_iter().map(series).collect();
    Chart::Bars { axis, categories, series, stacked: false }
}
