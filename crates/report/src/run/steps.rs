//! Where the time of a call goes, by the worker's own clock: reading, set-up, cipher and writing.

use analysis::{Row, group_by};
use itertools::Itertools;
use results::{Estimate, Step, StepTime};
use strum::VariantArray;

use super::cases::by_case;
use super::facets::{self, Facets};
use super::gallery::left_out;
use super::marks;
use super::panel::like_with_like;
use crate::text::joined;
use crate::{BarSeries, Block, Cell, Chart, Plot, Section, Table, Unit};

const MOST_BARS: usize = 16;

/// A case whose worker timed its steps.
struct Stepped<'a> {
    row: &'a Row<'a>,
    times: Vec<StepTime>,
}

impl<'a> Stepped<'a> {
    fn all(rows: &[&'a Row<'a>]) -> Vec<Self> {
        let stepped =
            |&row: &&'a Row<'a>| Some(Self { row, times: row.record.measurement()?.step_times() });
        rows.iter().filter_map(stepped).filter(|own| !own.times.is_empty()).collect()
    }

    fn time(&self, step: Step) -> Option<StepTime> {
        self.times.iter().copied().find(|time| time.step == step)
    }
}

pub(crate) fn noun(step: Step) -> &'static str {
    match step {
        Step::Read => "reading",
        Step::Setup => "set-up",
        Step::Cipher => "the cipher",
        Step::Write => "writing",
    }
}

pub(super) fn data(rows: &[&Row]) -> Table {
    let lines = Stepped::all(rows).into_iter().flat_map(|Stepped { row, times }| {
        times.into_iter().map(move |StepTime { step, ns, share }| {
            let figures = [Cell::number(ns, Unit::Nanoseconds), Cell::number(share, Unit::Share)];
            (row, [Cell::text(step)].into_iter().chain(figures).collect())
        })
    });
    by_case("step ns_per_call share", lines)
}

pub(super) fn section(rows: &[&Row]) -> Section {
    let line = |own: &Stepped<'_>| {
        let share = |&step: &Step| Cell::number(own.time(step).map(|time| time.share), Unit::Share);
        let whole = marks::figure_in(own.row, crate::SpeedUnit::Time);
        Step::VARIANTS.iter().map(share).chain([whole]).collect()
    };
    let all = Stepped::all(rows);
    let columns = Step::VARIANTS.iter().map(Step::to_string).chain(["in all".into()]);
    let table = facets::table(all.iter().map(|own| (own.row, line(own))).collect(), &[], columns);
    let key = "Each step's share of a call. Setup is finding the algorithm and setting its key, \
        and in a new process also loading the library.";
    Section::keyed("The steps of a call", [Block::Table(table)], key).view_of("steps")
}

/// One for each operation and scope.
pub(crate) fn plots(rows: &[&Row]) -> Vec<Plot> {
    let groups = group_by(Stepped::all(rows), |own| (own.row.case.operation, own.row.case.scope));
    groups.into_iter().flat_map(|own| like_with_like(own, |own| own.row.case)).map(plot).collect()
}

fn plot(mut all: Vec<Stepped>) -> Plot {
    all.sort_by_key(|own| own.row.case.bytes);
    let ends = [&all[0], &all[all.len() - 1]].map(|own| own.row.case.bytes);
    let has_room = all.len() <= MOST_BARS;
    all.retain(|own| has_room || ends.contains(&own.row.case.bytes));
    let shown = &all[..all.len().min(MOST_BARS)];
    let facets = Facets::of(&shown.iter().map(|own| own.row).collect_vec(), &[]);
    let label = |own: &Stepped| {
        format!("{}: {}", facets.label(own.row), Unit::Nanoseconds.show(own.row.ns()))
    };
    let series = |&step: &Step| {
        let share = |own: &Stepped| Some(Estimate::from(own.time(step)?.share));
        BarSeries { label: noun(step).into(), bars: shown.iter().map(share).collect() }
    };
    let is_timed = |series: &BarSeries| series.bars.iter().any(Option::is_some);
    let series = Step::VARIANTS.iter().map(series).filter(is_timed).collect();
    let chart = Chart::shares(shown.iter().map(label).collect(), series);
    let sizes = if has_room { "" } else { "Only the smallest and the largest message are shown." };
    let left_out = left_out(shown.len(), all.len(), "first");
    let caption = joined(["Each label ends with the whole time.", sizes, &left_out], " ");
    Plot::new(facets.title("The steps of a call"), caption, chart)
}
