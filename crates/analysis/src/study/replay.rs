//! A study as one run replayed it: its sources of figures, and each claim judged on each.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use results::study::{Claim, Metric, Study, Test};
use results::{Case, Results, Scope};

use super::finding::{Evidence, Finding, Gap, Verdict};
use super::judge::judge;
use super::properties;
use super::source::{Entry, Source};
use crate::Run;

pub struct Replay<'a> {
    pub run: &'a Run<'a>,
    pub study: &'a Study,
    /// The published figures, and then each experiment.
    pub sources: Vec<Source<'a>>,
    pub claims: Vec<Judged<'a>>,
    /// The cases at `call` scope of the experiments after the first, by their work.
    bare_calls: HashMap<Case, Entry<'a>>,
}

pub struct Judged<'a> {
    pub claim: &'a Claim,
    /// `None` if the study has no published figures at all.
    pub published: Option<Finding<'a>>,
    /// Each with its experiment's place in the sources, unless it rests on none. The first is the
    /// verdict `here`. Empty if nothing was measured.
    pub measured: Vec<(Option<usize>, Finding<'a>)>,
}

impl<'a> Replay<'a> {
    pub fn of(run: &'a Run<'a>) -> Option<Self> {
        Some(Self::new(run.results.study.as_ref()?, run))
    }

    fn new(study: &'a Study, run: &'a Run<'a>) -> Self {
        let sources = Source::all(study, run);
        let claims = study.claims.iter().map(|claim| Judged::of(claim, &sources, run)).collect();
        let later = sources.iter().skip(2).rev().flat_map(|source| &source.entries);
        let bare =
            later.filter(|entry| is_one_timed_call(entry) && entry.case.scope == Scope::Call);
        let bare_calls = bare.map(|entry| (work(&entry.case), entry.clone())).collect();
        Self { run, study, sources, claims, bare_calls }
    }

    /// The same work as an entry of a wider scope, with only the library's call on the clock.
    pub fn bare_call(&self, whole: &Entry) -> Option<&Entry<'a>> {
        let is_wider = is_one_timed_call(whole) && whole.case.scope > Scope::Call;
        self.bare_calls.get(&work(&whole.case)).filter(|_| is_wider)
    }
}

fn work(case: &Case) -> Case {
    Case { backend: String::new(), scope: Scope::Call, ..case.clone() }
}

fn is_one_timed_call(entry: &Entry) -> bool {
    !entry.round_trip && entry.time.is_some()
}

impl<'a> Judged<'a> {
    fn of(claim: &'a Claim, sources: &[Source<'a>], run: &Run<'a>) -> Self {
        let on = |at: usize| Some((Some(at), judge(claim, &sources[at], run)?));
        let (published, mut measured) = match claim.test {
            Test::Property { property, expected } if property.is_of_mode() => {
                let finding = properties::of_modes(claim.modes(), property, expected, run.results);
                (None, vec![(None, finding)])
            }
            _ => (judge(claim, &sources[0], run), (1..sources.len()).filter_map(on).collect()),
        };
        if run.rows.is_empty() {
            measured.clear();
        } else if measured.is_empty() {
            measured.push((None, Finding::not_testable(Gap::Cases)));
        }
        let published = published.unwrap_or(Finding::not_testable(Gap::Cases));
        Self { claim, published: (!sources[0].entries.is_empty()).then_some(published), measured }
    }

    /// Whether more passes sharpen its figures. The other costs are read once.
    pub fn is_timed(&self) -> bool {
        matches!(self.claim.metric, Metric::Speed | Metric::SpeedRatio | Metric::Kernel)
    }

    pub fn as_published(&self) -> Option<Verdict> {
        self.published.as_ref().map(|finding| finding.verdict)
    }

    pub fn here(&self) -> Option<Verdict> {
        self.measured.first().map(|(_, finding)| finding.verdict)
    }
}

/// The places in `results.cases` of the cases whose further timing could change a verdict. The
/// study's experiments must hold their places in these results.
pub fn open_cases(study: &Study, results: &Results) -> Vec<usize> {
    let run = Run::new(String::new(), results);
    let replay = Replay::new(study, &run);
    let findings =
        replay.claims.iter().filter(|judged| judged.is_timed()).flat_map(|judged| &judged.measured);
    let comparisons = findings.flat_map(|(_, finding)| match &finding.evidence {
        Evidence::Comparisons(all) if finding.verdict != Verdict::Contradicted => &all[..],
        _ => &[],
    });
    let open: HashSet<_> = (comparisons.filter(|each| each.verdict == Verdict::Inconclusive))
        .flat_map(|each| each.ours.iter().chain(&each.theirs).map(|entry| &entry.case))
        .collect();
    results.cases.iter().positions(|row| open.contains(&row.case)).collect()
}
