//! Finds where switching the AES instructions off made no difference.

use std::collections::HashMap;

use results::{Backend, Case, Scope};

use crate::{Row, Run};

/// Below this size, a runtime's cost for each call can hide that of the cipher.
const LEAST_BYTES: u64 = 4096;
/// AES in software takes several times as long in every library, so less than this is suspect.
const LEAST_SLOWDOWN: f64 = 1.2;

/// The AES rows of `+noaes` backends that are about as fast as the same library's plain rows.
pub fn unslowed_without_aes<'a>(run: &'a Run<'a>) -> Vec<&'a Row<'a>> {
    let backends = &run.results.backends;
    let library = |backend: &'a Backend| (&backend.name, &backend.what, &backend.version);
    let plain_labels: HashMap<_, _> = (backends.iter().filter(|backend| backend.no_aes))
        .filter_map(|off| {
            let plain = backends.iter().find(|on| !on.no_aes && library(on) == library(off))?;
            Some((&off.label, &plain.label))
        })
        .collect();
    let primitives = &catalogue::advice().without_aes_instructions.primitives;
    let is_bulk_aes = |row: &&Row| {
        row.algorithm.is_some_and(|algorithm| primitives.contains(&algorithm.primitive))
            && row.is_measured()
            && row.case.bytes >= LEAST_BYTES
            && row.case.scope <= Scope::Setup
    };
    let rows = run.rows.iter().filter(is_bulk_aes);
    let times: HashMap<_, _> = rows.clone().map(|row| (row.case, row.ns())).collect();
    let plain_ns = |row: &Row| {
        let backend = plain_labels.get(&row.case.backend)?.to_string();
        times.get(&Case { backend, ..row.case.clone() }).copied()
    };
    rows.filter(|row| plain_ns(row).is_some_and(|ns| row.ns() < LEAST_SLOWDOWN * ns)).collect()
}
