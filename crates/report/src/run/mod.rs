//! The report on one or more results files: which sections it has, in what order, and where.

mod by_parameters;
pub(crate) mod cases;
mod derivation;
mod devices;
pub(crate) mod facets;
pub(crate) mod findings;
pub(crate) mod fleet;
pub(crate) mod gallery;
mod leaders;
pub(crate) mod machine;
pub(crate) mod marks;
mod panel;
mod plots;
mod resources;
pub(crate) mod row;
mod scaling;
mod scopes;
mod speeds;
pub(crate) mod steps;
pub(crate) mod totals;
pub(crate) mod trust;

use analysis::study::Replay;
use analysis::{Row, Run};
use itertools::Itertools;
use results::Results;

use crate::study;
use crate::text::{joined, listed};
use crate::{Block, Document, Section, Shown, SpeedUnit, Table, modes};
use fleet::Fleet;
use speeds::Detail;

/// The data tables of [`of_results`], known before anything is measured.
pub const RESULT_TABLES: [&str; 10] = [
    "cases",
    "totals",
    "resources",
    "scopes",
    "scaling",
    "modes",
    "claims",
    "published",
    "devices",
    "steps",
];
/// A page folds a table that is longer than this.
const SHORT: usize = 16;

pub fn of_results(files: &[Results], unit: SpeedUnit) -> Document {
    if files.iter().all(|results| results.cases.is_empty() && !results.modes.is_empty()) {
        return modes::document(files);
    }
    let runs = Run::all(files);
    let rows = runs.iter().flat_map(|run| &run.rows).collect_vec();
    let replays = runs.iter().filter_map(Replay::of).collect_vec();
    let replay = replays.first().filter(|_| runs.len() == 1);
    let mut data = tables(files, &rows, &replays);
    if let Some(replay) = replay.filter(|_| rows.is_empty()) {
        // The published figures are all that there is, so they stand as the cases.
        data[0].1 = study::published(&replays, &data[0].1);
        let sections = study::sections(replay, unit);
        return Document { title: replay.study.title.clone(), sections, data }.styled();
    }
    let mut sections = vec![Section::new("", warnings(&runs)).view_of("cases")];
    sections.extend(match (&runs[..], replay) {
        (_, Some(replay)) => study::sections(replay, unit),
        ([run], _) => one_machine(run, &rows, unit),
        _ => replays.iter().map(study::in_brief).chain(side_by_side(&runs, unit)).collect(),
    });
    let study_ends = sections.len();
    let (scopes, scaling) = (scopes::section(&rows), scaling::section(&rows, unit));
    // A study has totals of its own, and its claims must not scroll out of sight.
    let (shown, totals) = match replay {
        Some(_) => (Shown::OnPages, Section::default()),
        None => (Shown::Everywhere, totals::section(&rows)),
    };
    if replay.is_some() {
        let crossings = runs.iter().flat_map(devices::findings).collect();
        sections.push(Section::new("", [Block::List(crossings)]));
        sections.push(gallery::section("The device against the CPU", devices::plots(&rows)));
    }
    sections.extend([devices::section(&rows, unit), scopes, scaling].map(|own| own.shown(shown)));
    let steps = steps::section(&rows).shown(shown);
    sections.push(if is_long(&steps) { steps.on_pages().into_detail() } else { steps });
    let extras = [totals, resources::section(&runs, &rows)];
    sections.extend(extras.map(|section| section.on_pages().into_detail()));
    sections.extend(replay.map(|_| gallery::section("Memory", resources::plots(&rows))));
    let modes = modes::sections(files).into_iter();
    sections.extend(
        modes.map(|own| if own.shown == Shown::Everywhere { own.shown(shown) } else { own }),
    );
    if replay.is_some() {
        sections[study_ends..].iter_mut().for_each(|section| section.is_detail = true);
    }
    sections.extend(trust::unsupported(&runs, &rows));
    sections.extend([trust::cut(&rows), trust::faults(&rows), trust::calls(&rows).into_detail()]);
    sections.push(Section::new("", trust::python_calls(&runs)));
    let remarks = [Block::Note(trust::proof(&rows)), trust::single_libraries(&runs)];
    sections.push(Section::new("", remarks).on_pages());
    sections.extend(trust::api_notes(&rows));
    sections.push(ending(&runs, &rows, replay.is_some()));
    sections.extend(machine::in_full(&runs).into_iter().map(|own| own.on_pages().into_detail()));

    let title = match replay {
        Some(replay) => replay.study.title.clone(),
        None => format!("cipherbench on {}", listed(runs.iter().map(|run| &run.label), 3)),
    };
    Document { title, sections, data }.styled()
}

fn tables(files: &[Results], rows: &[&Row], replays: &[Replay]) -> Vec<(&'static str, Table)> {
    let (cases, mut totals) = (cases::data(rows), totals::data(rows));
    totals.rows.extend(study::published_totals(replays));
    let (claims, published) = (study::claims(replays), study::published(replays, &cases));
    let tables = [cases, totals, resources::data(rows), scopes::data(rows), scaling::data(rows)];
    let rest = [modes::data(files), claims, published, devices::data(rows), steps::data(rows)];
    RESULT_TABLES.into_iter().zip(tables.into_iter().chain(rest)).collect()
}

fn warnings(runs: &[Run]) -> Vec<Block> {
    let own = |run: &Run| {
        let label = if runs.len() > 1 { &run.label } else { "" };
        trust::warnings(run).iter().map(|text| joined([label, text], ": ")).collect_vec()
    };
    runs.iter().flat_map(own).map(Block::Warning).collect()
}

fn one_machine(run: &Run, rows: &[&Row], unit: SpeedUnit) -> Vec<Section> {
    let mut sections = vec![findings(findings::of(run, unit))];
    sections.extend(plots::sections(rows, unit));
    let tables = |detail, shown| {
        speeds::sections(run, detail, unit).into_iter().map(move |s| s.shown(shown))
    };
    let mut shown = Shown::Everywhere;
    if speeds::detail_for_terminal(run) == Detail::BestBackend {
        sections.extend(tables(Detail::BestBackend, Shown::InTerminal));
        shown = Shown::OnPages;
    }
    let folded_if_long = |section: Section| Section { is_detail: is_long(&section), ..section };
    sections.extend(
        tables(Detail::EveryBackend, shown).map(|own| folded_if_long(own).view_of("cases")),
    );
    // In a terminal, long tables would push the findings out of sight.
    if table_rows_in_terminal(&sections) > SHORT {
        sections.push(sections[0].clone().shown(Shown::InTerminal));
        sections[0].shown = Shown::OnPages;
    }
    sections
}

fn side_by_side(runs: &[Run], unit: SpeedUnit) -> Vec<Section> {
    let fleet = Fleet::of(runs, unit);
    let mut sections = vec![findings(fleet.findings()), fleet.plots()];
    sections.extend(fleet.tables());
    for run in runs.iter().filter(|run| run.results.settings.baseline.is_some()) {
        for mut section in speeds::sections(run, Detail::EveryBackend, unit) {
            if !section.heading.is_empty() {
                section.heading = format!("{}: {}", run.label, section.heading);
            }
            sections.push(section.view_of("cases"));
        }
    }
    sections
}

fn findings(sentences: Vec<String>) -> Section {
    Section::new("Findings", [Block::List(sentences)])
}

fn table_rows_in_terminal(sections: &[Section]) -> usize {
    let blocks =
        sections.iter().filter(|own| own.shown != Shown::OnPages).flat_map(|own| &own.blocks);
    blocks.map(|block| if let Block::Table(table) = block { table.rows.len() } else { 0 }).sum()
}

fn is_long(section: &Section) -> bool {
    matches!(section.blocks.first(), Some(Block::Table(table)) if table.rows.len() > SHORT)
}

/// The terminal's last lines: where the run was made, and how to see what was left out.
fn ending(runs: &[Run], rows: &[&Row], is_study: bool) -> Section {
    let is_folded =
        matches!(runs, [run] if speeds::detail_for_terminal(run) == Detail::BestBackend);
    let pointer = match is_folded && !is_study {
        true => {
            "Each algorithm is on its best backend at the largest size; `--table cases` shows all. \
             `--details` gives more, and `-o report.html` has plots."
        }
        false => "`--details` gives more, and `-o report.html` has plots.",
    };
    let machines = runs.iter().map(|run| format!("On {}.", machine::in_a_line(run)));
    let lines = [trust::unconfirmed(rows)].into_iter().chain(machines).chain([pointer.into()]);
    Section::new("", lines.map(Block::Note)).shown(Shown::InTerminal)
}
