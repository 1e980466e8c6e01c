//! The plots of speed. Each shows a handful of rows, and says what it leaves out.

use std::cmp::Reverse;
use std::collections::HashMap;

use analysis::{Row, contests_by_job};
use catalogue::Kind;
use itertools::Itertools;
use results::{Case, Estimate, Operation, Rule};

use super::facets;
use super::gallery::{self, section};
use super::panel::Panel;
use super::row::{name, speed};
use super::speeds::{self, Detail};
use super::{derivation, devices, leaders, resources, scaling, scopes, steps};
use crate::{Axis, BarSeries, Chart, Line, Plot, Point, Section, SpeedUnit, Unit};

const MOST_BARS: usize = 16;

pub(super) fn sections(rows: &[&Row], unit: SpeedUnit) -> Vec<Section> {
    let mut sheets = speeds::by_subject(rows);
    sheets.sort_by_cached_key(|sheet| place(sheet));
    let against_size = |label: &str, unit, figure: &dyn Fn(&Row) -> Option<Estimate>| {
        let axis = Axis::log(label, unit);
        sheets.iter().flat_map(|sheet| against_size(rows, sheet, &axis, figure)).collect_vec()
    };
    let rate = |row: &Row| match unit {
        SpeedUnit::Auto | SpeedUnit::Time => row.throughput().zip(Some(Unit::BytesPerSecond)),
        _ => {
            unit.convert(row.time()?, row.case.bytes as f64, row.summary.as_ref()?.cycles_per_call)
        }
    };
    let rate_unit =
        rows.iter().find_map(|row| rate(row)).map_or(Unit::BytesPerSecond, |rate| rate.1);
    let rate_name = if rate_unit == Unit::CyclesPerByte { "Cycles" } else { "Throughput" };
    let rankings =
        at_largest_size(rows).into_iter().flat_map(|own| rankings(rows, &own, unit)).collect();
    let galleries = vec![
        ("The device against the CPU", devices::plots(rows)),
        ("Rankings", rankings),
        ("Where the time goes", steps::plots(rows)),
        ("Scopes and scaling", [scopes::plots(rows), scaling::plots(rows)].concat()),
        ("Time against cost", derivation::plots(rows)),
        ("Speed against size", against_size(rate_name, rate_unit, &|row| Some(rate(row)?.0))),
    ];
    let lesser = [
        ("Time against size", against_size("Time", Unit::Nanoseconds, &|row| row.time())),
        ("Encryption against decryption", directions(rows, unit)),
        ("Memory", resources::plots(rows)),
    ];
    let lesser = lesser.map(|(heading, plots)| section(heading, plots).into_detail());
    gallery::led_by_first_plots(galleries).into_iter().chain(lesser).collect()
}

/// For each job, its contest with the largest message.
pub(super) fn at_largest_size<'a>(rows: &[&'a Row<'a>]) -> Vec<Vec<&'a Row<'a>>> {
    let largest = contests_by_job(rows).into_iter().filter_map(|mut contests| contests.pop());
    largest.sorted_by_cached_key(|contest| place(contest)).collect()
}

/// AEADs come before other ciphers, unless fewer of the ciphers that were named have such a mode.
fn place(rows: &[&Row]) -> impl Ord + use<> {
    let (Case { scope, jobs, threads, operation, .. }, kind) = (rows[0].case, rows[0].kind());
    let family = if kind == Some(Kind::Aead) { Some(Kind::Cipher) } else { kind };
    let ciphers = rows.iter().unique_by(|row| row.primitive()).count();
    (*scope, *jobs, *threads, family, Reverse(ciphers), kind, *operation)
}

fn against_size(
    all: &[&Row],
    sheet: &[&Row],
    y: &Axis,
    figure: &dyn Fn(&Row) -> Option<Estimate>,
) -> Vec<Plot> {
    let mut lines = speeds::lines(sheet, Detail::EveryBackend);
    for line in &mut lines {
        line.retain(|row| row.is_measured() && row.case.bytes > 0);
        line.sort_by_key(|row| row.case.bytes);
    }
    lines.retain(|line| !line.iter().map(|row| row.case.bytes).all_equal());
    let rate = |row: &Row| row.case.bytes as f64 / row.ns();
    let ends = lines.iter().filter_map(|line| line.last().copied());
    let ends = ends.sorted_by(|a, b| rate(b).total_cmp(&rate(a))).collect_vec();
    let points = |end: &Row| {
        let rows = lines.iter().find(|line| name(line[0]) == name(end)).into_iter().flatten();
        rows.filter_map(|row| Some(Point::at(row.case.bytes as f64, figure(row)?))).collect()
    };
    let plot = |panel: Panel| {
        let title = panel.title(&format!("{}: {}", y.label, facets::subject(panel.rows.first()?)));
        let y = Axis { label: y.label.to_lowercase(), ..y.clone() };
        let lines =
            panel.rows.iter().map(|end| Line { label: panel.label(end), points: points(end) });
        Some(Plot::new(title, panel.caption(), Chart::against_size(y, lines.collect())))
    };
    let library = ends.first().map(|end| leaders::library(all, end));
    Panel::led_by(library, &ends, Plot::MAX_SERIES).into_iter().filter_map(plot).collect()
}

/// A row's speed, if it has one in the same unit as the row that it is `like`.
pub(super) fn bar(row: &Row, like: &Row, unit: SpeedUnit) -> Option<Estimate> {
    let (figure, own) = speed(row, unit)?;
    (own == speed(like, unit)?.1).then_some(figure)
}

/// Bars of speeds, on a log axis where they would otherwise dwarf each other.
pub(super) fn speed_bars(
    like: &Row,
    unit: SpeedUnit,
    categories: Vec<String>,
    series: Vec<BarSeries>,
) -> Chart {
    let unit = speed(like, unit).map_or(Unit::Nanoseconds, |(_, unit)| unit);
    let values = series.iter().flat_map(|series| &series.bars).flatten().map(|bar| bar.value);
    let range = values.minmax().into_option();
    let log = range.is_some_and(|(least, most)| most > 30.0 * least);
    let axis = Axis { label: unit.speed_words().into(), unit, log };
    Chart::Bars { axis, categories, series, stacked: false }
}

/// The algorithms, and then the libraries for the fastest if those did not show them all.
fn rankings<'a>(all: &[&Row], contest: &[&'a Row<'a>], unit: SpeedUnit) -> Vec<Plot> {
    let mut panels = Panel::led_by(Some(leaders::library(all, contest[0])), contest, MOST_BARS);
    if panels.iter().all(Panel::has_one_library) {
        let fit = contest.iter().find_or_first(|row| !row.is_unsafe()).expect("it is not empty");
        let libraries =
            contest.iter().copied().filter(|row| row.case.algorithm == fit.case.algorithm);
        panels.insert(1, Panel::new(&libraries.collect_vec(), MOST_BARS));
    }
    let plot = |panel: &Panel| {
        let first = panel.rows[0];
        let bars = panel.rows.iter().map(|row| bar(row, first, unit)).collect();
        let series = vec![BarSeries { label: String::new(), bars }];
        let chart = speed_bars(first, unit, panel.labels(), series);
        Plot::new(panel.title(&facets::activity(first.case)), panel.caption(), chart)
    };
    panels.iter().filter(|panel| panel.rows.len() > 1).map(plot).collect()
}

/// The two directions side by side, and their ratio.
fn directions(rows: &[&Row], unit: SpeedUnit) -> Vec<Plot> {
    let by_case: HashMap<&Case, &Row> = rows.iter().map(|&row| (row.case, row)).collect();
    let decryption = |row: &Row| {
        let case = Case { operation: Operation::Decrypt, ..row.case.clone() };
        by_case.get(&case).copied().filter(|row| row.is_measured())
    };
    let is_paired =
        |row: &&Row| row.case.operation == Operation::Encrypt && decryption(row).is_some();
    let plots = |panel: Panel| {
        let first = panel.rows[0];
        let pairs =
            panel.rows.iter().filter_map(|&row| Some([row, decryption(row)?])).collect_vec();
        let series = |(side, label): (usize, &str)| BarSeries {
            label: label.into(),
            bars: pairs.iter().map(|pair| bar(pair[side], first, unit)).collect(),
        };
        let series = ["encrypt", "decrypt"].into_iter().enumerate().map(series).collect();
        let bars = speed_bars(first, unit, panel.labels(), series);
        let ratio = |[encrypt, decrypt]: &[&Row; 2]| {
            let ratio = Rule::WITHIN_RUN.ratio(encrypt.record, decrypt.record)?;
            Some((panel.label(encrypt), ratio.estimate()))
        };
        let label = "encryption speed over decryption speed".into();
        let forest = Chart::Forest { label, rows: pairs.iter().filter_map(ratio).collect() };
        let activity = facets::activity(first.case);
        let plot = |words, chart| {
            let title = panel.title(&activity.replacen("Encrypting", words, 1));
            Plot::new(title, panel.caption(), chart)
        };
        [plot("Encrypting and decrypting", bars), plot("Encrypting against decrypting", forest)]
    };
    let paired = rows.iter().copied().filter(is_paired).collect_vec();
    let panels =
        at_largest_size(&paired).into_iter().flat_map(|own| Panel::all(&own, MOST_BARS * 3 / 4));
    panels.flat_map(plots).collect()
}
