//! How far a run can be trusted: its warnings, its proofs, and what has no number.

use std::collections::HashSet;

use analysis::{Row, Run, group_by};
use catalogue::{Kind, usual_name};
use itertools::Itertools;
use results::{Case, Outcome, Stop};

use super::facets::{self, Facet};
use super::row::name;
use crate::text::{counted, if_any, joined, listed};
use crate::{Block, Cell, Section, Shown, Table, Tone};

/// The terminal gives no more reasons for `unsupported` than this, unless nothing was measured.
const MOST_REASONS: usize = 6;
pub const DEBUG_BUILD: &str = "DEBUG BUILD. The built-in backends are far slower than they can be, \
    so do not use these figures. Build with --release.";

pub(crate) fn warnings(run: &Run) -> Vec<String> {
    let results = run.results;
    let mut warnings = Vec::new();
    if results.tool.profile != "release" {
        warnings.push(DEBUG_BUILD.into());
    }
    if !results.complete {
        warnings.push(incomplete(run));
    }
    if !run.rows.iter().any(Row::is_measured) {
        warnings.push("Nothing was measured.".into());
    }
    let faults = run.rows.iter().filter(|row| row.record.outcome.is_fault()).count();
    if faults > 0 {
        warnings.push(format!("{} gave a wrong output or failed.", counted(faults, "case")));
    }
    warnings.extend(results.warnings.iter().cloned());
    warnings.extend(idle_aes_switch(run));
    warnings
}

fn incomplete(run: &Run) -> String {
    let cut = run.rows.iter().filter(|row| row.record.outcome.is_cut()).count();
    let before = match cut {
        0 => "before all passes were made".into(),
        _ => format!("before {cut} of the {}", counted(run.rows.len(), "case")),
    };
    match run.results.stopped_by {
        Some(Stop::Interrupt) => format!("The run is incomplete: it was interrupted {before}."),
        Some(Stop::Time) => {
            format!("The run is incomplete: its time ran out {before}. Raise --time to finish it.")
        }
        None => "The run is incomplete.".into(),
    }
}

fn idle_aes_switch(run: &Run) -> Option<String> {
    let rows = analysis::unslowed_without_aes(run);
    (!rows.is_empty()).then(|| {
        format!(
            "+noaes hardly slowed {}. Either the library ignores the switch, or it does not use \
             AES instructions on this processor anyway.",
            listed(rows.iter().map(|row| name(row)), 4)
        )
    })
}

/// Who checked the outputs.
pub(crate) fn proof(rows: &[&Row]) -> String {
    let checks = rows.iter().filter_map(|row| Some(&row.record.measurement()?.checked_by));
    let crossed = checks.filter(|by| *by != "vectors").collect_vec();
    if crossed.is_empty() {
        return unconfirmed(rows);
    }
    let (count, by) = (counted(crossed.len(), "case"), listed(crossed, 8));
    let checked = format!("The timed output of {count} was checked by another backend ({by}).");
    joined([checked, unconfirmed(rows)], " ")
}

/// Names what no second backend could check.
pub(super) fn unconfirmed(rows: &[&Row]) -> String {
    let is_alone =
        |row: &&&Row| row.record.measurement().is_some_and(|own| own.checked_by == "vectors");
    let alone = rows.iter().filter(is_alone).collect_vec();
    if alone.is_empty() {
        return String::new();
    }
    format!(
        "{} passed published test vectors, but had no second backend to check the timed output ({}).",
        counted(alone.len(), "case"),
        listed(alone.iter().map(|row| usual_name(&row.case.algorithm)), 4)
    )
}

/// Names the algorithms that one library alone has a figure for, since that may be a slow one.
pub(crate) fn single_libraries(runs: &[Run]) -> Block {
    let measured = runs.iter().flat_map(|run| {
        run.rows.iter().filter(|row| row.is_measured()).map(|row| {
            let backend = run.results.backends.iter().find(|own| own.label == row.case.backend);
            let library = backend.map(|own| &own.library).filter(|library| !library.is_empty());
            (&row.case.algorithm, library.unwrap_or(&row.case.backend))
        })
    });
    let by_algorithm = group_by(measured.unique(), |&(algorithm, _)| algorithm);
    let alone = by_algorithm.iter().filter(|pairs| pairs.len() == 1).map(|pairs| pairs[0]);
    let named = |pairs: Vec<(&String, &String)>| {
        format!("{} for {}", pairs[0].1, listed(pairs.iter().map(|pair| usual_name(pair.0)), 6))
    };
    let libraries = group_by(alone, |&(_, library)| library).into_iter().map(named).join("; ");
    Block::Note(if_any(libraries, |libraries| {
        format!(
            "Only one library was measured, so the figure is that library's and not the \
             algorithm's: {libraries}."
        )
    }))
}

/// Python's speed on a large message depends tenfold on which of its calls is made.
pub(crate) fn python_calls(runs: &[Run]) -> Vec<Block> {
    let line = |run: &Run, backend: &results::Backend| {
        let own = run.rows.iter().filter(|row| row.case.backend == backend.label);
        let own = own.filter(|row| matches!(row.kind(), Some(Kind::Cipher | Kind::Aead)));
        let apis = own.filter_map(|row| Some(row.record.measurement()?.api.as_str())).collect_vec();
        let calls = match apis.iter().any(|api| api.contains("_into")) {
            true => {
                "`update_into` and its kin, which reuse a buffer; `python+plain` times `update()`"
            }
            false => "calls that make a new output each time, such as `update()` and `finalize()`",
        };
        (!apis.is_empty()).then(|| format!("{} timed {calls}.", backend.label))
    };
    let pythons =
        runs.iter().flat_map(|run| run.results.backends.iter().map(move |own| (run, own)));
    let lines =
        pythons.filter(|(_, own)| own.name == "python").filter_map(|(run, own)| line(run, own));
    lines.unique().map(Block::Note).collect()
}

/// What the libraries' APIs make each call pay for. Only a build without AES instructions is more
/// than a detail, since another build would mend it.
pub(super) fn api_notes(rows: &[&Row]) -> Vec<Section> {
    let noted = rows.iter().flat_map(|&row| {
        let notes = row.record.measurement().map(|measured| &measured.notes);
        notes.into_iter().flatten().map(move |note| (note.as_str(), row))
    });
    let sentence = |noted: Vec<(&str, &Row)>| {
        let note = match noted[0].0 {
            "copies" => "Each call copies its input",
            "allocates" => "Each call allocates its output",
            "rekeys" => "Each call sets its key again",
            "software" => {
                "The library is built without AES instructions, which makes it far slower"
            }
            "parses" => "Each call parses its key",
            "threads" => "The library runs on threads of its own, so it was not kept to one core",
            "hashlib" => "This is Python's own hashlib, not the `cryptography` package",
            "argon2-cffi" => "This is the `argon2-cffi` package, not `cryptography`",
            "bcrypt" => "This is the `bcrypt` package, not `cryptography`",
            other => other,
        };
        let backend = |rows: Vec<&Row>| with_algorithms(&rows[0].case.backend, &rows);
        let backends = group_by(noted.iter().map(|(_, row)| *row), |row| &row.case.backend);
        let text = format!("{note}: {}.", listed(backends.into_iter().map(backend), 6));
        let shown = if noted[0].0 == "software" { Shown::Everywhere } else { Shown::OnPages };
        Section::new("", [Block::Note(text)]).shown(shown)
    };
    group_by(noted, |(note, _)| *note).into_iter().map(sentence).collect()
}

/// `ring (AES-128-GCM and SHA-256)`
fn with_algorithms(backend: &str, rows: &[&Row]) -> String {
    format!("{backend} ({})", listed(rows.iter().map(|row| usual_name(&row.case.algorithm)), 2))
}

/// The library call behind each figure, and who checked it.
pub(super) fn calls(rows: &[&Row]) -> Section {
    let measured = rows.iter().filter_map(|&row| Some((row, row.record.measurement()?)));
    let lines = group_by(measured, |&(row, measured)| {
        let case = row.case;
        (&row.machine, &case.algorithm, &case.backend, case.operation, &measured.api)
    });
    let lines = lines.into_iter().map(|line| {
        let notes = listed(line.iter().flat_map(|(_, measured)| &measured.notes), 8);
        let checks = listed(line.iter().map(|(_, measured)| &measured.checked_by), 8);
        (line[0].0, vec![Cell::text(&line[0].1.api), notes.into(), checks.into()])
    });
    use Facet::*;
    let ignored = [Parameters, Size, Input, Aad, Chunk, Scope, Threads, Jobs];
    let table = facets::table(lines.collect(), &ignored, ["call", "notes", "checked by"]);
    Section::new("What was called, and who checked it", [Block::Table(table)]).on_pages()
}

/// Every wrong or failed case, each with its reason.
pub(crate) fn faults(rows: &[&Row]) -> Section {
    let lines = rows.iter().filter(|row| row.record.outcome.is_fault()).map(|&row| {
        let outcome = &row.record.outcome;
        (row, vec![Cell::text(outcome.status()).toned(Tone::Bad), outcome.reason().into()])
    });
    let table = facets::table(lines.collect(), &[], ["status", "reason"]);
    Section::new("Wrong or failed", [Block::Table(table)]).view_of("cases")
}

/// The cases that a time budget or an interruption left out, by algorithm.
pub(super) fn cut(rows: &[&Row]) -> Section {
    let cut = rows.iter().copied().filter(|row| row.record.outcome.is_cut());
    let line = |rows: Vec<&Row>| {
        let smallest = rows.iter().map(|row| row.case.bytes).min().filter(|&bytes| bytes > 0);
        let backends = listed(rows.iter().map(|row| &row.case.backend), 4);
        let algorithm = Cell::text(&rows[0].case.algorithm);
        [algorithm, backends.into(), smallest.map(results::units::size).into(), rows.len().into()]
    };
    let table = Table::new(["algorithm", "backends", "from size", "cases"])
        .with_rows(group_by(cut, |row| &row.case.algorithm).into_iter().map(line));
    Section::new("Cut: the run ended before these", [Block::Table(table)]).view_of("cases")
}

/// The unsupported cases by reason. The terminal gives the reasons only for work that no backend
/// did and for backends that did none, and just names the other gaps.
pub(super) fn unsupported(runs: &[Run], rows: &[&Row]) -> Vec<Section> {
    let place = |row: &Row| match runs.len() {
        1 => row.case.backend.clone(),
        _ => format!("{} ({})", row.case.backend, row.machine),
    };
    let by_reason = |rows: Vec<&Row>| {
        let backends = listed(rows.iter().map(|row| place(row)), 12);
        let algorithms = listed(rows.iter().map(|row| &row.case.algorithm), 12);
        let reason = rows[0].record.outcome.reason();
        [backends.into(), algorithms.into(), rows.len().into(), reason.into()]
    };
    let table = |rows: &[&Row]| {
        let reasons = group_by(rows.iter().copied(), |row| row.record.outcome.reason());
        Table::new(["backends", "algorithms", "cases", "reason"])
            .with_rows(reasons.into_iter().map(by_reason))
    };
    let is_unsupported = |row: &&Row| matches!(row.record.outcome, Outcome::Unsupported { .. });
    let (all, tried): (Vec<&Row>, Vec<_>) = rows.iter().copied().partition(is_unsupported);
    let whole = Section::new("Unsupported", [Block::Table(table(&all))]).view_of("cases");
    if !tried.iter().any(|row| row.is_measured()) {
        return vec![whole];
    }
    let work = |row: &Row| Case { backend: String::new(), ..row.case.clone() };
    let done: HashSet<_> = tried.iter().map(|row| work(row)).collect();
    let busy: HashSet<_> = tried.iter().map(|row| place(row)).collect();
    let is_covered = |row: &&Row| done.contains(&work(row)) && busy.contains(&place(row));
    let (mut gaps, mut lacking): (Vec<&Row>, Vec<_>) = all.iter().copied().partition(is_covered);
    if table(&lacking).rows.len() > MOST_REASONS {
        gaps.append(&mut lacking);
    }
    let gap = |rows: Vec<&Row>| with_algorithms(&place(rows[0]), &rows);
    let gaps = group_by(gaps, |row| place(row)).into_iter().map(gap).join(", ");
    let gaps = (!gaps.is_empty()).then(|| Block::Note(format!("Unsupported on {gaps}.")));
    vec![
        whole.on_pages().into_detail(),
        Section::new("Unsupported", [Block::Table(table(&lacking))]).shown(Shown::InTerminal),
        Section::new("", gaps).shown(Shown::InTerminal),
    ]
}
