//! Puts the candidates in order. The fastest leads, unless one of better standing ties with it.

use std::cmp::Reverse;

use catalogue::Algorithm;
use itertools::Itertools;
use results::{Measurement, Ratio, Record, Verdict};

/// An inconclusive gap is a tie up to here. A wider one is only a poor measurement.
const WIDEST_TIE: f64 = 1.1;

pub struct Candidate {
    pub algorithm: &'static Algorithm,
    pub backend: String,
    pub measurement: Measurement,
    /// Its speed over that of the choice.
    pub ratio: Ratio,
}

impl Candidate {
    pub fn is_tied(&self) -> bool {
        is_tie(&self.ratio)
    }
}

/// The choice, and then the others from the fastest down.
pub(super) fn rank(records: &[Record]) -> Vec<Candidate> {
    if records.is_empty() {
        return Vec::new();
    }
    let (headline, rule) = results::winner(&records.iter().collect_vec());
    let ratio = |row: &Record, to: &Record| rule.ratio(row, to).expect("blends are measured");
    let algorithm =
        |row: &Record| catalogue::find(&row.case.algorithm).expect("it was shortlisted");
    // Headline figures may differ in basis, so the fastest is found again by ratios, which do not.
    let faster = |best, row| if ratio(row, best).value > 1.0 { row } else { best };
    let fastest = records.iter().fold(headline, faster);
    let by_speed = |to: &Record| {
        let slower = |a: &&Record, b: &&Record| ratio(b, to).value.total_cmp(&ratio(a, to).value);
        records.iter().sorted_by(slower).collect_vec()
    };
    let tied = by_speed(fastest).into_iter().filter(|row| is_tie(&ratio(row, fastest)));
    let choice = ([fastest].into_iter().chain(tied))
        .min_by_key(|row| Reverse(algorithm(row).standing()))
        .unwrap_or(fastest);
    let others = by_speed(choice).into_iter().filter(|row| row.case != choice.case);
    let candidate = |row: &Record| Candidate {
        algorithm: algorithm(row),
        backend: row.case.backend.clone(),
        measurement: row.measurement().cloned().unwrap_or_default(),
        ratio: ratio(row, choice),
    };
    let mut ranked = [choice].into_iter().chain(others).map(candidate).collect_vec();
    ranked[0].ratio.verdict = Verdict::Baseline;
    ranked
}

fn is_tie(ratio: &Ratio) -> bool {
    match ratio.verdict {
        Verdict::Equivalent => true,
        Verdict::Inconclusive => (1.0 / WIDEST_TIE..=WIDEST_TIE).contains(&ratio.value),
        _ => false,
    }
}
