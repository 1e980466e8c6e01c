//! Shortlists, gathers the evidence and ranks.

use std::collections::HashSet;

use itertools::Itertools;
use results::{Results, Verdict};

use super::evidence::{self, Evidence};
use super::need::{Need, Rate, Shortlist};
use super::ranking::{self, Candidate};

pub struct Recommendation<'a> {
    pub need: &'a Need,
    pub results: &'a Results,
    pub shortlist: Shortlist,
    pub evidence: Evidence,
    /// The first is the choice.
    pub ranked: Vec<Candidate>,
}

impl<'a> Recommendation<'a> {
    pub fn new(need: &'a Need, results: &'a Results) -> Self {
        let mut shortlist = need.shortlist();
        let evidence = evidence::gather(need, &mut shortlist, results);
        let ranked = ranking::rank(&evidence.records);
        Self { need, results, shortlist, evidence, ranked }
    }

    /// The cores that the needed rate keeps busy, with other programs' interference counted.
    pub fn cores(&self, candidate: &Candidate) -> Option<f64> {
        let calls = match self.need.rate? {
            Rate::BytesPerSecond(bytes) => bytes / self.evidence.mix.mean_bytes(),
            Rate::CallsPerSecond(calls) => calls,
        };
        Some(calls * candidate.measurement.observed_ns_per_call().value / 1e9)
    }
}

/// The places in `results.cases` of the candidates that are neither surely slower than the choice
/// nor surely its equal, and of the choice if there are any.
pub fn open_cases(need: &Need, results: &Results) -> Vec<usize> {
    let Recommendation { evidence, ranked, .. } = Recommendation::new(need, results);
    let open = ranked.iter().filter(|row| row.ratio.verdict == Verdict::Inconclusive).collect_vec();
    let choice = ranked.first().filter(|_| !open.is_empty());
    let open: HashSet<_> =
        open.into_iter().chain(choice).map(|row| (&row.algorithm.id, &row.backend)).collect();
    let cases = results.cases.iter().map(|row| &row.case);
    cases
        .positions(|case| {
            open.contains(&(&case.algorithm, &case.backend)) && evidence.cases.contains(case)
        })
        .collect()
}
