//! Shortlists, gathers the evidence and ranks.

use std::collections::HashSet;

use catalogue::Algorithm;
use itertools::Itertools;
use results::{Basis, Case, Results, Verdict};

use super::drawback::{Drawback, Tier};
use super::evidence::{self, Evidence};
use super::load::Rate;
use super::need::{Need, Shortlist};
use super::ranking::{self, Candidate};
use super::software_aes::runs_in_software;

pub struct Recommendation<'a> {
    pub need: &'a Need,
    pub results: &'a Results,
    pub shortlist: Shortlist,
    pub evidence: Evidence<'a>,
    /// The first is the choice.
    pub ranked: Vec<Candidate<'a>>,
    /// The cut cases of candidates that could have won. While there are any, nothing is ranked.
    pub cut_rivals: Vec<Case>,
}

impl<'a> Recommendation<'a> {
    pub fn new(need: &'a Need, results: &'a Results) -> Self {
        let mut shortlist = need.shortlist();
        let evidence = evidence::gather(need, &mut shortlist, results);
        Self::of_evidence(need, results, shortlist, evidence)
    }

    pub(super) fn of_evidence(
        need: &'a Need,
        results: &'a Results,
        shortlist: Shortlist,
        evidence: Evidence<'a>,
    ) -> Self {
        let drawback = |algorithm: &Algorithm, backend: &str| {
            let is_software = runs_in_software(algorithm, backend, results);
            is_software.then_some(Drawback::SoftwareAes).or(need.drawback(algorithm))
        };
        let mut ranked = ranking::rank(&evidence.entrants, drawback);
        let could_win = |case: &&Case| {
            let algorithm = catalogue::find(&case.algorithm).expect("it was shortlisted");
            let tier = Tier::of(drawback(algorithm, &case.backend));
            ranked.first().is_none_or(|choice| tier <= choice.tier())
        };
        let cut_rivals = evidence.cut.iter().filter(could_win).cloned().collect_vec();
        if !cut_rivals.is_empty() {
            ranked.clear();
        }
        Self { need, results, shortlist, evidence, ranked, cut_rivals }
    }

    /// Whether the choice is AES without the instructions for it.
    pub fn is_software_aes(&self) -> bool {
        self.ranked.first().is_some_and(|choice| choice.drawback == Some(Drawback::SoftwareAes))
    }

    /// Whether AES in software is the choice, or keeps out a candidate that is otherwise advised.
    pub fn turns_on_software_aes(&self) -> bool {
        let is_kept_out = |row: &Candidate| {
            row.drawback == Some(Drawback::SoftwareAes)
                && self.need.drawback(row.algorithm).is_none()
        };
        self.is_software_aes() || self.ranked.iter().any(is_kept_out)
    }

    /// What the workers say that they timed.
    pub fn library_calls(&self, candidate: &Candidate<'a>) -> impl Iterator<Item = &'a str> {
        let cases: HashSet<_> = candidate.workload.cases().collect();
        let own = self.results.cases.iter().filter(move |row| cases.contains(&row.case));
        own.filter_map(|row| Some(row.measurement()?.api.as_str())).filter(|api| !api.is_empty())
    }

    /// The algorithms that qualified but have no figure, and may be better than the choice: those
    /// of better status, those of equal status that were tried in vain, and the one to take in
    /// place of AES in software.
    pub fn unmeasured_rivals(&self) -> Vec<&'static Algorithm> {
        let Some(choice) = self.ranked.first() else { return Vec::new() };
        let instead = &catalogue::advice().without_aes_instructions.instead;
        let was_tried =
            |rival: &Algorithm| self.results.cases.iter().any(|row| row.case.algorithm == rival.id);
        let may_be_better = |rival: &&Algorithm| {
            rival.status < choice.algorithm.status
                || (rival.status == choice.algorithm.status && was_tried(rival))
                || (instead.contains(&rival.id) && self.is_software_aes())
        };
        let rivals = self.shortlist.unmeasured().filter(may_be_better);
        rivals.filter(|rival| self.need.stated_drawback(rival).is_none()).collect()
    }

    /// The cores that the needed rate keeps busy, with other programs' interference counted.
    pub fn cores(&self, candidate: &Candidate) -> Option<f64> {
        let calls = match self.need.rate? {
            Rate::BytesPerSecond(bytes) => bytes / self.evidence.mix.mean_bytes(),
            Rate::CallsPerSecond(calls) => calls,
        };
        Some(calls * candidate.workload.series(Basis::Observed).value() / 1e9)
    }
}

/// The places in `results.cases` of the candidates that are neither surely slower than the choice
/// nor surely its equal, and of the choice if there are any.
pub fn open_cases(need: &Need, results: &Results) -> Vec<usize> {
    let Recommendation { ranked, .. } = Recommendation::new(need, results);
    let undecided = ranked.iter().filter(|row| row.ratio.verdict == Verdict::Inconclusive);
    let open = undecided.filter(|row| row.competes_with(&ranked[0])).collect_vec();
    let choice = ranked.first().filter(|_| !open.is_empty());
    let open: HashSet<_> =
        open.into_iter().chain(choice).flat_map(|row| row.workload.cases()).collect();
    results.cases.iter().positions(|row| open.contains(&row.case)).collect()
}
