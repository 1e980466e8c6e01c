//! The experiments on modes: what was measured, and beside it what the catalogue knows.

mod drawings;

use analysis::Run;
use itertools::Itertools;
use results::{ModeExperiment, Operation, Results};

use crate::run::machine;
use crate::text::{counted, joined, listed};
use crate::{Block, Cell, Document, Section, Table, Tone, Unit};
use drawings::Seen;

/// The report on files that have experiments and no timed cases.
pub(crate) fn document(files: &[Results]) -> Document {
    let stopped = files.iter().any(|results| !results.complete);
    let warning = stopped.then(|| Block::Warning("The run was interrupted.".into()));
    let mut sections = vec![Section::new("", warning)];
    sections.extend(self::sections(files));
    let about = machine::in_full(&Run::all(files));
    sections.extend(about.into_iter().map(|section| section.on_pages()));
    let title = "What each mode does to errors and patterns".into();
    Document { title, sections, data: vec![("modes", data(files))] }
}

pub(crate) fn sections(files: &[Results]) -> Vec<Section> {
    let all = experiments(files);
    let seen: Vec<Seen> =
        all.iter().filter_map(|row| Some((row.algorithm.as_str(), row.effects()?))).collect();
    let mut sections = vec![summary(&all, &seen), missing(&all), drawings::damage(&seen)];
    sections.extend(drawings::pictures(&seen));
    sections.extend([drawings::reuse(&seen), facts(&seen)]);
    sections
}

pub(crate) fn data(files: &[Results]) -> Table {
    let columns = "algorithm flip_blocks_changed flip_bits_changed flip_detected repeats_visible \
        overhead_bytes avalanche_key avalanche_input backend status reason checked_by";
    let row = |row: &ModeExperiment| {
        let seen = row.effects();
        [
            Cell::text(&row.algorithm),
            seen.and_then(|seen| seen.flip_blocks_changed).into(),
            seen.and_then(|seen| seen.flip_bits_changed).into(),
            seen.map(|seen| seen.flip_detected).into(),
            seen.map(|seen| seen.repeats_visible).into(),
            seen.map(|seen| seen.overhead_bytes).into(),
            Cell::number(seen.map(|seen| seen.avalanche_key), Unit::Share),
            Cell::number(seen.map(|seen| seen.avalanche_input), Unit::Share),
            Cell::text(&row.backend),
            row.outcome.status().into(),
            row.outcome.reason().into(),
            seen.map(|seen| seen.checked_by.as_str()).into(),
        ]
    };
    Table::new(columns.split(' ')).with_rows(experiments(files).into_iter().map(row))
}

/// The effects do not depend on the machine, so those that several files share are given once.
fn experiments(files: &[Results]) -> Vec<&ModeExperiment> {
    let all = files.iter().flat_map(|results| &results.modes);
    all.unique_by(|row| (&row.algorithm, row.outcome.reason())).collect()
}

fn summary(all: &[&ModeExperiment], seen: &[Seen]) -> Section {
    let row = |&(id, seen): &Seen| {
        let parts =
            [(seen.padding_bytes, "padding"), (seen.iv_bytes, "IV"), (seen.tag_bytes, "tag")];
        let parts = parts.iter().filter(|part| part.0 > 0).map(|(n, name)| format!("{n} {name}"));
        let tone = |is_so, tone| if is_so { tone } else { Tone::Plain };
        [
            Cell::text(id),
            Cell::from(seen.flip_detected).toned(tone(seen.flip_detected, Tone::Good)),
            Cell::from(seen.repeats_visible).toned(tone(seen.repeats_visible, Tone::Bad)),
            seen.overhead_bytes.into(),
            joined(parts, " + ").into(),
            Cell::number(seen.avalanche_key, Unit::Share),
            Cell::number(seen.avalanche_input, Unit::Share),
        ]
    };
    let columns =
        ["algorithm", "flip detected", "repeats show", "bytes added", "by", "key bit", "input bit"];
    let trials = listed(seen.iter().map(|(_, seen)| seen.avalanche_trials), 3);
    let key = format!(
        "Padding is at its longest here, since the message is whole blocks. Key bit, input bit: \
         the share of a ciphertext block that changes with that one bit, over {trials} trials; \
         half is full avalanche. {}",
        proof(all)
    );
    let table = Table::new(columns).with_rows(seen.iter().map(row));
    Section::keyed("Modes, as measured", [Block::Table(table)], key).view_of("modes")
}

fn proof(all: &[&ModeExperiment]) -> String {
    let checks = all.iter().filter_map(|row| Some((row, &row.effects()?.checked_by)));
    let (alone, crossed): (Vec<_>, Vec<_>) = checks.partition(|(_, by)| *by == "vectors");
    let crossed = (!crossed.is_empty()).then(|| {
        let pairs = crossed.iter().map(|(row, by)| format!("{} by {by}", row.backend));
        format!("Each output was checked by a second library: {}.", listed(pairs, 8))
    });
    let alone = (!alone.is_empty()).then(|| {
        let ids = listed(alone.iter().map(|(row, _)| &row.algorithm), 8);
        format!("No second library has {ids}, so known answers are the only check there.")
    });
    joined(crossed.iter().chain(&alone), " ")
}

fn missing(all: &[&ModeExperiment]) -> Section {
    let row = |row: &&ModeExperiment| {
        let tone = if row.outcome.is_fault() { Tone::Bad } else { Tone::Faint };
        let status = Cell::text(row.outcome.status()).toned(tone);
        let [algorithm, backend] = [&row.algorithm, &row.backend].map(Cell::text);
        Some([algorithm, backend, status, row.outcome.reason()?.into()])
    };
    let table = Table::new(["algorithm", "backend", "status", "reason"]);
    let table = table.with_rows(all.iter().filter_map(row));
    let heading = format!("{} not measured", counted(table.rows.len(), "mode"));
    Section::new(heading, [Block::Table(table)]).view_of("modes")
}

fn facts(seen: &[Seen]) -> Section {
    let known = seen.iter().filter_map(|(id, _)| catalogue::find(id));
    let row = |algorithm: &catalogue::Algorithm| {
        let mode = algorithm.mode_facts()?;
        let parallel = match mode.parallel[..] {
            [] => "no".into(),
            [Operation::Encrypt, Operation::Decrypt] => "both".into(),
            _ => mode.parallel.iter().join(", "),
        };
        let [id, care] = [&algorithm.id, &mode.care].map(Cell::text);
        Some([id, parallel.into(), mode.random_access.into(), mode.integrity.into(), care])
    };
    let table = Table::new(["algorithm", "parallel", "random access", "integrity", "to get right"]);
    let table = table.with_rows(known.clone().filter_map(row));
    let unfit = known.filter(|row| row.status >= catalogue::Status::Legacy);
    let unfit = unfit.chunk_by(|row| (row.status, &row.reason));
    let unfit = unfit.into_iter().map(|((status, reason), rows)| {
        format!("{}: {status}. {reason}", listed(rows.map(|row| &row.id), 4))
    });
    Section::new("From the catalogue", [Block::Table(table), Block::List(unfit.collect())])
}
