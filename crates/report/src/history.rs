//! Runs of one machine in order, as a document: what changed, and when.

use std::cmp::Reverse;

use analysis::history::{Order, Step, Track, tracks};
use analysis::{Row, Run, group_by};
use itertools::Itertools;
use results::{Case, Ratio, Results, Verdict};

use crate::run::facets::{self, Facet, describe, in_words};
use crate::run::row::speed;
use crate::run::{cases, findings, gallery, marks, trust};
use crate::text::{counted, joined, listed};
use crate::{
    Axis, Block, Cell, Chart, Document, Line, Plot, Point, Section, Shown, SpeedUnit, Table,
};

/// The data tables of [`of_history`].
pub const HISTORY_TABLES: [&str; 1] = ["history"];
/// How many changes the terminal lists.
const SCREENFUL: usize = 20;
const MOST_PLOTS: usize = 60;

/// Runs are known by their labels, or where two have the same, by `names`.
pub fn of_history(files: &[Results], names: &[String], order: Order, unit: SpeedUnit) -> Document {
    let has_labels = files.iter().map(|file| file.machine.label.trim()).all_unique();
    let run = |(file, name): (_, &String)| Run::new(name.clone(), file);
    let mut runs =
        if has_labels { Run::all(files) } else { files.iter().zip(names).map(run).collect() };
    let reordered = order.arrange(&mut runs).then(|| reordering(&runs));
    let tracks = tracks(&runs);
    let warnings = reordered.into_iter().chain(other_backends(&tracks)).chain(warnings(&runs));
    let changes = tracks.iter().flat_map(Track::changes);
    let changes = changes.sorted_by_key(|(step, _)| Reverse(step.run)).collect_vec();
    let rows = runs.iter().flat_map(|run| &run.rows).collect_vec();
    let more = match changes.len() > SCREENFUL {
        true => format!("These are the latest {SCREENFUL}; `--table history` has every run."),
        false => String::new(),
    };
    let latest = &changes[..changes.len().min(SCREENFUL)];
    let sections = vec![
        Section::new("", warnings.map(Block::Warning)),
        Section::new("", [Block::List(summary(&runs, &tracks, &changes))]),
        change_table(latest, unit, &more).shown(Shown::InTerminal),
        plots(&runs, &tracks, unit),
        change_table(&changes, unit, "").on_pages(),
        overall(&runs, &tracks, unit),
        trust::faults(&rows),
        every_run(&tracks, unit).on_pages().view_of("history").into_detail(),
    ];
    let title = format!("cipherbench: a history of {}", counted(runs.len(), "run"));
    Document { title, sections, data: vec![(HISTORY_TABLES[0], data(&runs, &tracks))] }
}

fn reordering(runs: &[Run]) -> String {
    format!(
        "The runs are in the order of their dates ({}), which is not the order given. \
         `--history=given` keeps that.",
        listed(runs.iter().map(|run| &run.label), 8)
    )
}

fn other_backends(tracks: &[Track]) -> Option<String> {
    let mixed = tracks.iter().map(Track::backends).find(|labels| labels.len() > 1)?;
    Some(format!("The backends differ ({}), so a change may be one of library.", listed(mixed, 4)))
}

/// The track's case, on every backend that it was measured on.
fn whole_case(track: &Track) -> Case {
    Case { backend: listed(track.backends(), 4), ..track.steps[0].row.case.clone() }
}

fn warnings(runs: &[Run]) -> Vec<String> {
    let all =
        runs.iter().flat_map(|run| trust::warnings(run).into_iter().map(move |text| (run, text)));
    let warning = |alike: Vec<(&Run, String)>| {
        format!("{}: {}", listed(alike.iter().map(|(run, _)| &run.label), 3), alike[0].1)
    };
    let alike = group_by(all, |(_, text)| text.clone());
    let more = alike.len().checked_sub(SCREENFUL / 2).filter(|&more| more > 0);
    let more = more.map(|more| format!("Single runs have {}.", counted(more, "more warning")));
    let processors = (!runs.iter().map(|run| &run.results.machine.processor).all_equal())
        .then(|| "The processors differ, so a change may be one of machine.".into());
    let shown = alike.into_iter().take(SCREENFUL / 2).map(warning);
    processors.into_iter().chain(shown).chain(more).collect()
}

fn summary(runs: &[Run], tracks: &[Track], changes: &[(&Step, Ratio)]) -> Vec<String> {
    let span = format!("Over {} of {}", counted(runs.len(), "run"), counted(tracks.len(), "case"));
    let overall = match changes.is_empty() {
        true => format!("{span}, no case is surely faster or slower than in the run before."),
        false => {
            let changed = changes.iter().map(|(step, _)| &step.row.machine).rev();
            format!("{span}, speeds changed in {}.", listed(changed, 8))
        }
    };
    let last =
        tracks.iter().flat_map(|track| &track.steps).filter(|step| step.run + 1 == runs.len());
    let ratios = last.filter_map(|step| {
        let (_, ratio) = step.against?;
        Some((in_words(step.row.case), ratio.value, ratio.verdict))
    });
    let latest = runs.last().map_or("", |run| &run.label);
    let lead = format!("In the latest run ({latest}), against the one before");
    [vec![overall], findings::tally(&lead, &ratios.collect_vec())].concat()
}

/// A table whose rows begin with their run.
fn by_run(lines: Vec<(&Row, Vec<Cell>)>, columns: [&str; 3]) -> Block {
    let runs = lines.iter().map(|(row, _)| Cell::text(&row.machine)).collect_vec();
    let mut table = facets::table(lines, &[Facet::Machine], columns);
    table.columns.insert(0, "run".into());
    table.rows.iter_mut().zip(runs).for_each(|(row, run)| row.insert(0, run));
    let keys = table.keys + 1;
    Block::Table(table.keyed(keys))
}

fn keyed(heading: &str, table: Block, key: &str) -> Section {
    let mut section = Section::keyed(heading, [table], key);
    let marks = marks::key(std::slice::from_ref(&section));
    section.blocks.push(marks);
    Section::new(heading, section.blocks)
}

fn change_table(changes: &[(&Step, Ratio)], unit: SpeedUnit, more: &str) -> Section {
    let lines = changes.iter().map(|(Step { row, .. }, ratio)| {
        (*row, [&judged(Some(*ratio))[..], &[marks::figure_in(row, unit)]].concat())
    });
    let table = by_run(lines.collect(), ["ratio", "verdict", "now"]);
    let key = "A ratio is the speed over that in the run before, with its 99% interval.";
    keyed("Changes, latest first", table, &joined([key, more], " "))
}

/// The ratio and its verdict.
fn judged(ratio: Option<Ratio>) -> [Cell; 2] {
    let verdict = |verdict: Verdict| Cell::text(verdict).toned(marks::tone(verdict));
    ratio.map(|ratio| [marks::ratio(&ratio), verdict(ratio.verdict)]).unwrap_or_default()
}

fn overall(runs: &[Run], tracks: &[Track], unit: SpeedUnit) -> Section {
    let cases = tracks.iter().map(whole_case).collect_vec();
    let lines = tracks.iter().zip(&cases).filter_map(|(track, case)| {
        let (first, last) = (track.measured().next()?.row, track.measured().next_back()?.row);
        let ends =
            [first, last].map(|row| Cell { note: String::new(), ..marks::figure_in(row, unit) });
        Some((Row { case, ..last.clone() }, [ends, judged(track.overall(runs))].concat()))
    });
    let (rows, cells): (Vec<_>, Vec<_>) = lines.unzip();
    let columns = ["first", "last", "ratio", "verdict"];
    let table = facets::table(rows.iter().zip(cells).collect(), &[Facet::Machine], columns);
    let key = "This also shows a drift that is too slow to see from run to run. ~ may include \
        interference from other programs.";
    keyed("From the first run to the last", Block::Table(table), key)
}

fn every_run(tracks: &[Track], unit: SpeedUnit) -> Section {
    let lines = tracks.iter().flat_map(|track| &track.steps).map(|step| {
        let ratio = judged(step.against.map(|(_, ratio)| ratio));
        (step.row, [&[marks::figure_in(step.row, unit)], &ratio[..]].concat())
    });
    keyed("Every run", by_run(lines.collect(), ["speed", "ratio", "verdict"]), "")
}

/// One for each case, those that changed first.
fn plots(runs: &[Run], tracks: &[Track], unit: SpeedUnit) -> Section {
    let names = runs.iter().map(|run| run.label.clone()).collect_vec();
    let plot = |track: &Track| {
        let last = track.measured().next_back()?.row;
        let (_, shown) = speed(last, unit)?;
        let point = |step: &Step| {
            let (figure, _) = speed(step.row, unit).filter(|(_, own)| *own == shown)?;
            Some(Point::at(step.run as f64 + 1.0, figure))
        };
        // Figures of two bases would draw changes that never were.
        let basis =
            |step: &&Step| step.row.summary.as_ref().map(|own| format!("{} figures", own.basis));
        let bases = group_by(track.measured(), basis);
        let line = |steps: &Vec<&Step>| Line {
            label: basis(&steps[0]).filter(|_| bases.len() > 1).unwrap_or_default(),
            points: steps.iter().filter_map(|step| point(step)).collect(),
        };
        let changes =
            track.changes().filter_map(|(step, ratio)| Some((point(step)?, ratio.value))).collect();
        let caption = match track.changes().next() {
            Some(_) => {
                "A rule marks a run that is surely faster (green) or slower (red) than the one before."
            }
            None => "",
        };
        let y = Axis::log(shown.speed_words(), shown);
        let lines = bases.iter().map(line).collect();
        let chart = Chart::History { y, runs: names.clone(), lines, changes };
        Some(Plot::new(format!("History: {}", describe(&whole_case(track))), caption, chart))
    };
    let ordered = tracks.iter().sorted_by_key(|track| track.changes().next().is_none());
    let mut plots = ordered.filter_map(plot).take(MOST_PLOTS).collect_vec();
    let measured = tracks.iter().filter(|track| track.measured().next().is_some()).count();
    let left_out = gallery::left_out(plots.len(), measured, "first");
    if let Some(last) = plots.last_mut() {
        last.caption = joined([&last.caption, &left_out], " ");
    }
    Section::new("Each case", plots.into_iter().map(Block::Plot)).on_pages()
}

/// The `cases` table, with the run before as each row's baseline.
fn data(runs: &[Run], tracks: &[Track]) -> Table {
    let steps =
        tracks.iter().flat_map(|track| &track.steps).sorted_by_key(|step| step.run).collect_vec();
    let mut rows = steps.iter().map(|step| step.row.clone()).collect_vec();
    for (row, step) in rows.iter_mut().zip(&steps) {
        let against = step.against.map(|(at, ratio)| (runs[at].label.clone(), ratio));
        if let Some(summary) = &mut row.summary {
            summary.set_against(against);
        }
    }
    let mut table = cases::data(&rows.iter().collect_vec());
    table.columns.extend(["run".into(), "started".into()]);
    for (cells, step) in table.rows.iter_mut().zip(steps) {
        cells.extend([(step.run + 1).into(), Cell::text(&runs[step.run].results.settings.started)]);
    }
    table
}
