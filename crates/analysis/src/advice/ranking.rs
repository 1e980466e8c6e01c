//! Puts the candidates in order. The fastest of the best tier leads, unless one of better standing
//! ties with it.

use std::cmp::Reverse;

use catalogue::Algorithm;
use itertools::Itertools;
use results::{Measurement, Ratio, Record, Verdict};

use super::drawback::{Drawback, Tier};

/// An inconclusive gap is a tie up to here. A wider one is only a poor measurement.
const WIDEST_TIE: f64 = 1.1;

pub struct Candidate {
    pub algorithm: &'static Algorithm,
    /// What a cipher that detects no changes is used with.
    pub mac: Option<&'static Algorithm>,
    pub backend: String,
    pub drawback: Option<Drawback>,
    pub measurement: Measurement,
    /// Its speed over that of the choice.
    pub ratio: Ratio,
}

impl Candidate {
    pub fn algorithms(&self) -> impl Iterator<Item = &'static Algorithm> + use<> {
        [self.algorithm].into_iter().chain(self.mac)
    }

    pub fn id(&self) -> String {
        self.algorithms().map(|row| &row.id).join("+")
    }

    pub fn tier(&self) -> Tier {
        Tier::of(self.drawback)
    }

    /// Whether it could have been chosen in place of this one.
    pub fn competes_with(&self, choice: &Self) -> bool {
        self.tier() <= choice.tier()
    }

    pub fn is_tied(&self) -> bool {
        is_tie(&self.ratio)
    }
}

/// The choice, and then the others from the fastest down.
pub(super) fn rank(
    records: &[Record],
    drawback: impl Fn(&Algorithm, &str) -> Option<Drawback>,
) -> Vec<Candidate> {
    let part = |row: &Record, at| row.case.algorithm.split('+').nth(at).and_then(catalogue::find);
    let algorithm = |row: &Record| part(row, 0).expect("it was shortlisted");
    let drawback = |row: &Record| drawback(algorithm(row), &row.case.backend);
    let tier = |row: &Record| Tier::of(drawback(row));
    let eligible = records.iter().min_set_by_key(|row| tier(row));
    if eligible.is_empty() {
        return Vec::new();
    }
    let (headline, rule) =
        (results::winner(&eligible).0, results::winner(&records.iter().collect_vec()).1);
    let ratio = |row: &Record, to: &Record| rule.ratio(row, to).expect("blends are measured");
    // Headline figures may differ in basis, so the fastest is found again by ratios, which do not.
    let faster = |best, row| if ratio(row, best).value > 1.0 { row } else { best };
    let fastest = eligible.iter().copied().fold(headline, faster);
    let by_speed = |to: &Record| {
        let slower = |a: &&Record, b: &&Record| ratio(b, to).value.total_cmp(&ratio(a, to).value);
        records.iter().sorted_by(slower).collect_vec()
    };
    let tied = by_speed(fastest)
        .into_iter()
        .filter(|row| tier(row) == tier(fastest) && is_tie(&ratio(row, fastest)));
    let choice = ([fastest].into_iter().chain(tied))
        .min_by_key(|row| Reverse(algorithm(row).standing()))
        .unwrap_or(fastest);
    let others = by_speed(choice).into_iter().filter(|row| row.case != choice.case);
    let candidate = |row: &Record| Candidate {
        algorithm: algorithm(row),
        mac: part(row, 1),
        backend: row.case.backend.clone(),
        drawback: drawback(row),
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
