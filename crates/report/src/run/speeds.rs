//! The main tables: sizes across and algorithms down, and public-key operations by strength.

use std::collections::HashMap;

use analysis::{Row, Run, fastest_first, group_by};
use itertools::Itertools;
use results::{Case, Operation, Verdict};

use super::by_parameters::{derivations, handshakes};
use super::facets::{self, Facet};
use super::marks::{self, Standings};
use crate::{Block, Cell, Section, SpeedUnit, Table, Unit};

/// A run with more lines than this shows each algorithm's best backend in the terminal.
const SCREENFUL: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    EveryBackend,
    BestBackend,
}

/// What suits the terminal. A named baseline asks for a comparison, so nothing is left out then.
pub(super) fn detail_for_terminal(run: &Run) -> Detail {
    let measured = || run.rows.iter().filter(|row| row.is_measured()).map(|row| row.case);
    let lines = measured().map(Case::without_message);
    let can_fold = !measured().map(|case| &case.backend).all_equal()
        && !measured().map(|case| &case.algorithm).all_equal()
        && run.results.settings.baseline.is_none();
    match can_fold && lines.unique().count() > SCREENFUL {
        true => Detail::BestBackend,
        false => Detail::EveryBackend,
    }
}

pub(super) fn sections(run: &Run, detail: Detail, unit: SpeedUnit) -> Vec<Section> {
    let (rows, standings) = (run.rows.iter().collect_vec(), Standings::of(run, unit));
    let symmetric = by_subject(&rows).into_iter().map(|sheet| by_size(&sheet, &standings, detail));
    let public_key = rows.iter().copied().filter(|row| row.has_key_pair() && row.is_measured());
    let public_key = group_by(public_key, |row| facets::conditions(row.case));
    let public_key = public_key.into_iter().map(|rows| by_strength(rows, &standings, detail));
    let others = [derivations, handshakes].map(|section| section(&rows, &standings));
    let mut sections = symmetric.chain(public_key).chain(others).collect_vec();
    let key = marks::key(&sections);
    let has_observed = matches!(&key, Block::Note(text) if text.contains('~'));
    let baseline = run.results.settings.baseline.as_ref().map(|name| {
        let basis = " If either figure is marked ~, both are taken that way.";
        let basis = if has_observed { basis } else { "" };
        Block::Note(format!("Ratios are speeds over that of {name}, so above 1 is faster.{basis}"))
    });
    sections.push(Section::new("", [key].into_iter().chain(baseline)));
    sections
}

fn by_size(sheet: &[&Row], standings: &Standings, detail: Detail) -> Section {
    let message = |row: &Row| (row.case.bytes, row.case.input.clone());
    let messages = sheet.iter().unique_by(|row| message(row)).sorted_by_key(|row| message(row));
    let messages = messages.collect_vec();
    let table = |lines: &[Vec<&Row>], cell: &dyn Fn(&Row) -> Cell| {
        let cells = |line: &Vec<&Row>| {
            let by_message: HashMap<_, _> = line.iter().map(|&row| (message(row), row)).collect();
            let mut cells = vec![marks::algorithm(line[0]), Cell::text(&line[0].case.backend)];
            cells.extend(
                messages.iter().map(|of| by_message.get(&message(of)).map(|r| cell(r)).into()),
            );
            cells
        };
        let columns = ["algorithm".into(), "backend".into()].into_iter();
        Table::new(columns.chain(messages.iter().map(|row| facets::message(row.case))))
            .keyed(2)
            .with_rows(lines.iter().map(cells))
    };
    let mut lines = lines(sheet, detail);
    let mut speeds = table(&lines, &|row| standings.figure(row));
    if sheet[0].case.operation == Operation::Decrypt {
        let largest = messages.last().map(|row| message(row));
        speeds.columns.push("enc/dec".into());
        for (cells, line) in speeds.rows.iter_mut().zip(&lines) {
            let row = line.iter().find(|row| Some(message(row)) == largest);
            let ratio = row.and_then(|row| row.summary.as_ref()?.speed_ratio);
            cells.push(Cell::number(ratio, Unit::Ratio));
        }
    }
    let is_judged = |row: &&Row| row.verdict().is_some_and(|verdict| verdict != Verdict::Baseline);
    lines.retain(|line| standings.baseline.is_some() && line.iter().any(is_judged));
    let ratios = table(&lines, &|row| standings.ratio(row))
        .titled(format!("against {}", standings.baseline.unwrap_or_default()));
    let tables = [speeds.without_empty_columns(), ratios];
    Section::new(facets::subject(sheet[0]), tables.map(Block::Table))
}

/// The sizes of each algorithm and backend. An algorithm's backends stand together, fastest at
/// the largest size first.
pub(super) fn lines<'a>(sheet: &[&'a Row<'a>], detail: Detail) -> Vec<Vec<&'a Row<'a>>> {
    let at_largest = |line: &Vec<&'a Row<'a>>| {
        let measured = line.iter().filter(|row| row.is_measured());
        measured.max_by_key(|row| row.case.bytes).map(|row| (row.case.bytes, row.ns()))
    };
    let wins = |line: &[&Row]| line.iter().any(|row| row.verdict() == Some(Verdict::Baseline));
    let mut kept = Vec::new();
    for algorithm in group_by(sheet.iter().copied(), |row| &row.case.algorithm) {
        let backends = group_by(algorithm, |row| &row.case.backend).into_iter();
        let ranked = (backends.filter_map(|line| Some((at_largest(&line)?, line))))
            .sorted_by(|(a, _), (b, _)| b.0.cmp(&a.0).then(a.1.total_cmp(&b.1)));
        for (rank, (_, line)) in ranked.enumerate() {
            if detail == Detail::EveryBackend || rank == 0 || wins(&line) {
                kept.push(line);
            }
        }
    }
    kept
}

fn by_strength<'a>(rows: Vec<&'a Row<'a>>, standings: &Standings, detail: Detail) -> Section {
    let heading = crate::text::joined(["Public key", &facets::conditions(rows[0].case)], ", ");
    let backends = if detail == Detail::BestBackend { 1 } else { usize::MAX };
    let rows = group_by(rows, |row| Case { backend: String::new(), ..row.case.clone() });
    let rows = rows.into_iter().flat_map(|rows| fastest_first(rows).into_iter().take(backends));
    let rows = rows.sorted_by_key(|row| {
        let strength = row.algorithm.and_then(|algorithm| algorithm.strength_bits);
        (row.kind(), row.case.operation, row.case.bytes, strength)
    });
    let line = |row: &'a Row<'a>| {
        let algorithm = row.algorithm?;
        let calls = Some(row.summary.as_ref()?.calls_per_second)
            .filter(|_| standings.unit != SpeedUnit::Calls);
        let cells = vec![
            standings.figure(row),
            standings.ratio(row),
            Cell::number(calls, Unit::Plain),
            algorithm.strength_bits.into(),
            algorithm.quantum_resistant.into(),
            Cell::size_if_any(algorithm.public_key_bytes),
            match algorithm.overhead_bytes {
                0 => Cell::size_if_any(algorithm.output_bytes),
                added => Cell::size_if_any(added).worded(format!("+{added} B")),
            },
        ];
        Some((row, cells))
    };
    let ignored = [Facet::Scope, Facet::Threads, Facet::Jobs, Facet::Chunk];
    let figure =
        if matches!(standings.unit, SpeedUnit::Auto | SpeedUnit::Time) { "time" } else { "speed" };
    let columns = [figure, "ratio", "a second", "bits", "PQ", "key", "output"];
    let table = facets::table(rows.filter_map(line).collect(), &ignored, columns);
    let key = "bits: strength, which must be equal for a fair race; PQ: resists quantum computers; \
        key: the public key; output: a signature or ciphertext.";
    Section::keyed(heading, [Block::Table(table)], key)
}

/// The symmetric rows in groups that differ only in algorithm, backend and message: one table each.
pub(super) fn by_subject<'a>(rows: &[&'a Row<'a>]) -> Vec<Vec<&'a Row<'a>>> {
    let key = |row: &&Row| row.case.contest().without_message();
    let is_symmetric =
        |row: &&Row| !row.has_key_pair() && !row.derives_keys() && !row.is_handshake();
    let mut sheets = group_by(rows.iter().copied().filter(is_symmetric), key);
    sheets.retain(|sheet| sheet.iter().any(|row| row.is_measured()));
    sheets.sort_by_key(|sheet| {
        let Case { scope, threads, jobs, operation, .. } = *sheet[0].case;
        (scope, jobs, threads, sheet[0].kind(), operation)
    });
    sheets
}
