//! Sets like against like: algorithms on one library, or libraries on one algorithm.

use std::cmp::Reverse;

use catalogue::Kind;
use itertools::Itertools;
use results::{Basis, Ratio, Rule, Workload};

use crate::{Row, group_by};

/// More algorithms than this came from a glob or a family's name, and so are thinned out.
const MOST_NAMED: usize = 5;

pub struct Lineup<'a> {
    /// That of every ratio.
    pub basis: Basis,
    pub leader: &'a Row<'a>,
    /// From the fastest down, each with the leader's speed over its own.
    pub others: Vec<(&'a Row<'a>, Ratio)>,
}

impl<'a> Lineup<'a> {
    /// Of measured rows that do one job, fastest first.
    pub fn of_algorithms(rows: &[&'a Row<'a>]) -> Self {
        let libraries = by_library(rows);
        Self::new(&representatives(&libraries[0]))
    }

    pub fn of_libraries(rows: &[&'a Row<'a>], algorithm: &str) -> Self {
        Self::new(&rows.iter().copied().filter(|row| row.case.algorithm == algorithm).collect_vec())
    }

    fn new(rows: &[&'a Row<'a>]) -> Self {
        let mut rivals =
            rows.iter().filter_map(|&row| Some((row, Workload::of(row.record)?))).collect_vec();
        let basis = Workload::shared_basis(rivals.iter().map(|(_, work)| work));
        rivals.sort_by_cached_key(|(_, work)| work.series(basis).value().to_bits());
        let (_, rule) =
            Rule::WITHIN_RUN.fastest(basis, &rivals.iter().map(|(_, work)| work).collect_vec());
        let (leader, leading) = &rivals[0];
        let others =
            rivals[1..].iter().map(|(row, work)| (*row, rule.ratio_on(basis, leading, work)));
        Self { basis, leader, others: others.collect() }
    }
}

/// Each library's rows, from rows that are ranked. The one to compare the algorithms on is first.
///
/// Of a few algorithms, that is the library with the most. Of a whole family, the library with the
/// most is often a slow one, whose winner would mislead, so the fastest comes first.
pub fn by_library<'a>(rows: &[&'a Row<'a>]) -> Vec<Vec<&'a Row<'a>>> {
    let mut libraries = group_by(rows.iter().copied(), |row| &row.case.backend);
    match rows.iter().unique_by(|row| &row.case.algorithm).count() <= MOST_NAMED {
        true => libraries.sort_by_cached_key(|own| Reverse((primitives(own), own.len()))),
        false => {
            libraries.sort_by_cached_key(|own| Reverse(in_one_mode(own).map(|same| same.len())))
        }
    }
    libraries
}

/// Those of one library's rows that stand for them all: one for each cipher, in a mode that all
/// have, or else those that are fit for use.
pub fn representatives<'a>(rows: &[&'a Row<'a>]) -> Vec<&'a Row<'a>> {
    if rows.len() <= MOST_NAMED {
        return rows.to_vec();
    }
    let fit = rows.iter().copied().filter(|row| !row.is_unsafe()).collect_vec();
    in_one_mode(rows).unwrap_or(if fit.len() > 1 { fit } else { rows.to_vec() })
}

/// Each of several ciphers once. The catalogue's order picks the mode and the key size, since by
/// speed they would change with the noise.
fn in_one_mode<'a>(rows: &[&'a Row<'a>]) -> Option<Vec<&'a Row<'a>>> {
    let place = |row: &&Row| row.algorithm?.place();
    let ciphers = rows.iter().copied().filter(|row| row.kind() == Some(Kind::Cipher));
    let modes =
        group_by(ciphers.sorted_by_cached_key(place), |row| row.algorithm.map(|own| &own.mode));
    let all = primitives(rows);
    let shared = modes.into_iter().filter(|same| all > 1 && primitives(same) == all);
    let plainest = shared.min_by_key(|same| same[0].is_unsafe())?;
    let chosen = plainest.iter().unique_by(|row| row.primitive()).map(|row| row.case).collect_vec();
    Some(rows.iter().copied().filter(|row| chosen.contains(&row.case)).collect())
}

fn primitives(rows: &[&Row]) -> usize {
    rows.iter().map(|row| row.primitive()).unique().count()
}
