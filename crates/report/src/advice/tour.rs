//! The tour: what to use on this machine for the commonest jobs, and what to try next.

use analysis::Run;
use analysis::advice::{Candidate, Recommendation};
use catalogue::{Stop, usual_name};
use itertools::Itertools;
use results::Results;
use results::units::size;

use super::choice::counts_calls;
use super::{exclusions, tables};
use crate::run::{machine, marks, trust};
use crate::text::{if_any, joined, listed};
use crate::{Block, Cell, Document, Section, Shown, SpeedUnit, Table, Tone, of_results};

/// The report on the run stands behind it, on pages.
pub fn of_tour(
    results: &Results,
    stops: &[(&Stop, Recommendation)],
    runtimes: &[&str],
    unit: SpeedUnit,
) -> Document {
    let files = std::slice::from_ref(results);
    let mut document = of_results(files, unit);
    let stops = stops.iter().filter(|(_, advice)| !advice.ranked.is_empty()).collect_vec();
    if stops.is_empty() {
        return document;
    }
    let runs = Run::all(files);
    let rows = runs[0].rows.iter().collect_vec();
    let about = machine::in_brief(&runs[0]).into_iter().chain([Block::Note(trust::proof(&rows))]);
    let ending = [trust::faults(&rows), Section::new("Measured on", about), next_steps(runtimes)];
    let report = document.sections.drain(..).filter(|own| own.shown != Shown::InTerminal);
    document.sections = [choices(&stops, unit), others(&stops, unit)]
        .into_iter()
        .chain(report.map(Section::on_pages))
        .chain(ending.map(|section| section.shown(Shown::InTerminal)))
        .collect();
    document
}

fn choices(stops: &[&(&Stop, Recommendation)], unit: SpeedUnit) -> Section {
    let row = |(stop, advice): &&(&Stop, Recommendation)| {
        let [algorithm, library, speed] = cells(advice, &advice.ranked[0], unit);
        [Cell::text(&stop.title), algorithm.toned(Tone::Good), library, speed]
    };
    let table =
        Table::new(["for", "use", "library", "on one core"]).with_rows(stops.iter().map(row));
    let software_aes = stops.iter().find_map(|(_, advice)| exclusions::software_aes(advice));
    let blocks = [Block::Table(table)].into_iter().chain(software_aes.map(Block::Note));
    Section::new("What to use on this machine", blocks)
}

fn others(stops: &[&(&Stop, Recommendation)], unit: SpeedUnit) -> Section {
    let mut table = Table::new(["for", "algorithm", "library", "on one core"]);
    let mut post_quantum = Vec::new();
    for (stop, advice) in stops {
        let fit = advice.ranked.iter().filter(|own| own.competes_with(&advice.ranked[0]));
        let best = fit.unique_by(|own| &own.algorithm.id).collect_vec();
        for other in &best[1..] {
            table.push([Cell::text(&stop.title)].into_iter().chain(cells(advice, other, unit)));
        }
        let algorithms = best.iter().map(|own| own.algorithm);
        post_quantum
            .extend(algorithms.filter(|own| own.kind.has_key_pair() && own.quantum_resistant));
    }
    let names = listed(post_quantum.iter().map(|own| usual_name(&own.id)), 4);
    let post_quantum = if_any(names, |names| format!("Against quantum computers, take {names}."));
    let bases = stops.iter().map(|(_, advice)| marks::interference(advice.ranked[0].ratio.basis));
    let key = joined([post_quantum.as_str(), bases.max().unwrap_or_default()], " ");
    Section::keyed("Also fit for use, each on its fastest library", [Block::Table(table)], key)
}

fn cells(advice: &Recommendation, candidate: &Candidate, unit: SpeedUnit) -> [Cell; 3] {
    let [_, library, speed] = tables::named_speed(advice, candidate, candidate.ratio.basis, unit);
    let bytes = advice.need.purpose.bytes.filter(|_| !counts_calls(advice));
    let at = bytes.map(|bytes| format!("at {}", size(bytes))).unwrap_or_default();
    [usual_name(&candidate.algorithm.id).into(), library, speed.noted(at)]
}

fn next_steps(runtimes: &[&str]) -> Section {
    let (found, advice) = match runtimes.first() {
        Some(first) => (
            format!("Your own language may differ. Found here: {}.", listed(runtimes, 8)),
            format!("recommend messages --backend {first}"),
        ),
        None => ("No language runtime was found here.".into(), "recommend messages".into()),
    };
    let commands = [
        ("run aes-128-cbc des-ede3-cbc bf-cbc md5", "any algorithm, legacy too"),
        ("recommend password", "also tls, ssh, disk, jwt"),
        (advice.as_str(), "a choice, and safe code"),
    ];
    let mut lines = commands.iter().map(|(words, why)| format!("cipherbench {words:40} # {why}"));
    Section::new("Next", [Block::Paragraph(found), Block::Verbatim(lines.join("\n"))])
}
