//! What the catalogue knows of a study's algorithms and modes.

use catalogue::{Algorithm, Kind};
use itertools::Itertools;
use results::study::Study;

use super::labels::full_name;
use crate::text::{joined, listed};
use crate::{Block, Cell, Section, Table};

pub(super) fn sections(study: &Study) -> [Section; 2] {
    let rows = study.algorithms.iter().filter_map(|id| catalogue::find(id)).collect_vec();
    let key = "Keys are as stored. Strength is in bits; a hash's is against collisions.";
    let tables = [algorithms(&rows), standing(&rows)].map(Block::Table);
    let modes = Section::new("The modes", [Block::Table(modes(&rows))]);
    [Section::keyed("The algorithms", tables, key), modes].map(Section::on_pages)
}

fn algorithms(rows: &[&Algorithm]) -> Table {
    let row = |row: &&Algorithm| {
        [
            full_name(&row.id).into(),
            Cell::size_if_any(row.key_bytes.max(row.public_key_bytes)),
            Cell::size_if_any(row.block_bytes),
            Cell::size_if_any(if row.kind == Kind::Hash { row.output_bytes } else { 0 }),
            row.rounds.into(),
            row.strength_bits.into(),
            row.quantum_resistant.into(),
            Cell::text(&row.origin),
        ]
    };
    let columns =
        ["algorithm", "key", "block", "digest", "rounds", "strength", "quantum-safe", "origin"];
    Table::new(columns).with_rows(rows.iter().map(row)).without_empty_columns()
}

fn standing(rows: &[&Algorithm]) -> Table {
    let row = |row: &&Algorithm| {
        let why = joined([Some(&row.reason), row.unmeasurable.as_ref()].into_iter().flatten(), " ");
        [full_name(&row.id).into(), Cell::text(row.status), why.into()]
    };
    Table::new(["algorithm", "status", "why"]).with_rows(rows.iter().map(row))
}

fn modes(rows: &[&Algorithm]) -> Table {
    let row = |row: &&Algorithm| {
        let mode = row.mode_facts()?;
        Some([
            Cell::text(&row.mode),
            if mode.parallel.is_empty() { false.into() } else { listed(&mode.parallel, 2).into() },
            mode.padded.into(),
            mode.integrity.into(),
            Cell::text(&mode.error_spread),
            Cell::text(&mode.care),
        ])
    };
    let ciphers = rows.iter().filter(|row| !row.kind.has_key_pair()).unique_by(|row| &row.mode);
    Table::new(["mode", "parallel", "padded", "integrity", "one flipped bit", "care"])
        .with_rows(ciphers.filter_map(row))
}
