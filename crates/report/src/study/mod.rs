//! What a report says of a study: its claims, and its figures beside the published ones.

mod claims;
mod conclusion;
mod costs;
mod evidence;
mod facts;
mod figures;
mod finding;
mod labels;
mod lead_plots;
mod openssl_speed;
mod places;
mod plots;
mod rankings;
mod shares;

use analysis::study::{Replay, Source};
use itertools::Itertools;
use results::study::Layout;

use crate::run::steps;
use crate::text::listed;
use crate::{Block, Cell, Section, Shown, SpeedUnit, Table};

pub(crate) fn sections(replay: &Replay, unit: SpeedUnit) -> Vec<Section> {
    let (study, sources) = (replay.study, &replay.sources[..]);
    let title = match study.credit.as_str() {
        "" => Section::new("", [Block::Paragraph(study.title.clone())]),
        credit => Section::new(&study.title, [Block::Note(credit.into())]),
    };
    // Without claims, the figures are all that the report has to tell.
    let is_plain = replay.claims.is_empty() && study.layout.is_none();
    let (opening_plots, figures) = figures::sections(sources, is_plain, unit);
    let layout = study.layout.map(|Layout::OpensslSpeed| openssl_speed::section(&sources[1..]));
    let shown = if replay.claims.is_empty() { Shown::Everywhere } else { Shown::OnPages };
    let first = sources.get(1).into_iter().flat_map(|source| &source.entries);
    let first_rows =
        first.filter(|entry| !entry.round_trip).filter_map(|entry| entry.row).collect_vec();
    let opening_plots = opening_plots.into_iter().chain(steps::plots(&first_rows));
    let mut sections = vec![
        title.shown(Shown::InTerminal),
        Section::new("", [Block::Note(study.credit.clone())]).on_pages(),
        Section::new("", study.stand_ins.iter().cloned().map(Block::Warning)),
        conclusion::section(replay),
        layout.unwrap_or_default(),
        Section::new("", opening_plots.map(Block::Plot)),
        claims::verdicts("Claims", replay),
        claims::findings(replay).on_pages(),
        costs::totals(sources),
        method(replay).shown(shown),
        claims::evidence(replay),
    ];
    sections.extend(costs::details(replay));
    sections.extend(figures);
    sections.extend(facts::sections(study).map(Section::into_detail));
    let more = "`--table claims` says where each claim is true or false, and by how much.";
    let more = Block::Note(if replay.claims.is_empty() { "" } else { more }.into());
    sections.push(Section::new("", [more]).shown(Shown::InTerminal));
    sections
}

/// The claims alone, for a report on several machines.
pub(crate) fn in_brief(replay: &Replay) -> Section {
    let heading = format!("{}: {}", replay.run.label, replay.study.title);
    let mut section = claims::verdicts(&heading, replay);
    section.blocks.splice(..0, replay.study.stand_ins.iter().cloned().map(Block::Warning));
    section
}

fn method(replay: &Replay) -> Section {
    let row = |source: &Source| {
        let cases = || source.entries.iter().map(|entry| &entry.case);
        [
            Cell::text(&source.name),
            listed(cases().map(|case| &case.backend), 8).into(),
            labels::what_is_timed(source).into(),
        ]
    };
    let table = Table::new(["experiment", "backends", "what is timed"])
        .with_rows(replay.sources[1..].iter().map(row));
    Section::new("Method", [Block::Table(table), Block::List(replay.study.notes.clone())])
}

/// The `claims` table.
pub(crate) fn claims(replays: &[Replay]) -> Table {
    let rows = replays.iter().flat_map(|r| r.claims.iter().map(|claim| claims::data(r, claim)));
    Table::new(claims::COLUMNS).with_rows(rows)
}

/// The `published` table, which has the columns of `cases`.
pub(crate) fn published(replays: &[Replay], cases: &Table) -> Table {
    let rows = publications(replays).flat_map(|source| figures::data(source, &cases.columns));
    Table::new(&cases.columns).with_rows(rows)
}

/// More rows for the `totals` table.
pub(crate) fn published_totals(replays: &[Replay]) -> Vec<Vec<Cell>> {
    publications(replays).flat_map(costs::data).collect()
}

/// Each study's published figures, once however many machines replayed it.
fn publications<'a>(replays: &'a [Replay<'a>]) -> impl Iterator<Item = &'a Source<'a>> {
    replays.iter().unique_by(|replay| &replay.study.title).map(|replay| &replay.sources[0])
}
