//! Decides a claim on one source's figures.

use std::collections::HashMap;

use itertools::Itertools;
use results::study::{Bounds, Claim, Metric, Sum, Test, Trend};
use results::{Case, Estimate, Operation, Rule};

use super::finding::{Comparison, Evidence, Finding, Gap, Lead, Verdict};
use super::metric::{self, Side};
use super::properties;
use super::requirement::{Requirement, half_width};
use super::source::{Entry, Source};
use crate::Run;

/// How far a trend may go the wrong way between one size and the next.
const WOBBLE: f64 = 1.05;

/// `None` where the source lacks the cases that the claim names.
pub(super) fn judge<'a>(claim: &Claim, source: &Source<'a>, run: &Run) -> Option<Finding<'a>> {
    let entries = single_operations(claim, source);
    let by_case: HashMap<&Case, &Entry> = entries.iter().map(|e| (&e.case, e)).collect();
    let side = |cases: &Vec<&Case>| cases.iter().map(|case| by_case[case]).collect_vec();
    let groups = claim.groups(&entries.iter().map(|entry| &entry.case).collect_vec());
    let groups = groups.iter().map(|group| group.iter().map(side).collect_vec()).collect_vec();
    groups.first()?;
    if let Test::Property { expected, .. } = claim.test {
        return Some(properties::of_cores(&groups.concat().concat(), expected, run));
    }
    let ends = groups.iter().filter_map(|group| Some(&group.last()?[0].case));
    let largest = ends.map(|case| (case.series().input, case.bytes)).into_grouping_map().max();
    let judge = Judge { claim, is_published: source.is_published, largest };
    let requirements = groups.iter().flat_map(|group| judge.requirements(group)).collect_vec();
    let decide_all = |sure_among: usize| {
        let decide = |requirement: &Requirement<'_, 'a>| {
            let each = judge.decide(requirement, requirements.len(), sure_among);
            (!requirement.is_veto || each.verdict == Verdict::Contradicted).then_some(each)
        };
        requirements.iter().filter_map(decide).collect_vec()
    };
    // A claim holds only if all its comparisons do, so for that each may be tested alone. Any one
    // of them makes it hold in part, so for that the intervals must allow for their number.
    let comparisons = Some(decide_all(1))
        .filter(|all| all.iter().all(|each| each.verdict == Verdict::Holds))
        .unwrap_or_else(|| decide_all(requirements.len()));
    let verdicts = comparisons.iter().map(|each| each.verdict).collect_vec();
    Some(match Verdict::of_all(&verdicts, source.is_published) {
        Verdict::NotTestable => {
            let reasons: Option<Vec<_>> = comparisons.iter().map(Comparison::unmeasured).collect();
            let reason = reasons.and_then(|reasons| reasons.first().copied());
            Finding::not_testable(reason.map_or(Gap::Metric, Gap::Unmeasured))
        }
        verdict => Finding { verdict, evidence: Evidence::Comparisons(comparisons) },
    })
}

/// A published round trip serves a claim that adds up both directions, as two equal halves.
fn single_operations<'a>(claim: &Claim, source: &Source<'a>) -> Vec<Entry<'a>> {
    let adds_both = source.is_published && claim.sum == Some(Sum::Operations);
    let (trips, singles): (Vec<_>, Vec<_>) = source.entries.iter().partition(|e| e.round_trip);
    let halves = trips.into_iter().filter(|_| adds_both).flat_map(|trip| {
        [Operation::Encrypt, Operation::Decrypt].map(|operation| Entry {
            case: Case { operation, ..trip.case.clone() },
            time: trip.time.map(|time| Estimate { value: time.value / 2.0, ..time }),
            ..trip.clone()
        })
    });
    halves.chain(singles.into_iter().cloned()).unique_by(|entry| entry.case.clone()).collect()
}

struct Judge<'a> {
    claim: &'a Claim,
    is_published: bool,
    /// For each kind of input, the largest size that any series reaches.
    largest: HashMap<String, u64>,
}

impl Judge<'_> {
    fn requirements<'s, 'a>(&self, sides: &'s [Side<'s, 'a>]) -> Vec<Requirement<'s, 'a>> {
        let Bounds { at_least, at_most } = self.claim.bounds;
        let (least, most) = (at_least.unwrap_or(1.0), at_most.unwrap_or(f64::INFINITY));
        let best_of = |pairs| Requirement { pairs, least, most, is_veto: false, is_testable: true };
        let (first, last) = (&sides[0], &sides[sides.len() - 1]);
        match &self.claim.test {
            Test::Order(ranks) => {
                let mut sides = sides.iter();
                let ranks = ranks.iter().map(|rank| sides.by_ref().take(rank.len()).collect_vec());
                let pairs =
                    ranks.tuple_windows().flat_map(|(a, b)| a.into_iter().cartesian_product(b));
                pairs.map(|pair| best_of(vec![pair])).collect()
            }
            Test::Spread(_) => {
                let pairs = sides.iter().permutations(2).map(|pair| (pair[0], pair[1])).collect();
                vec![Requirement { least: at_least.unwrap_or(0.0), ..best_of(pairs) }]
            }
            Test::Trend(Trend::Peaks) => {
                let middle = &sides[1..sides.len() - 1];
                let over =
                    |end| best_of(middle.iter().map(|side| self.higher(side, end)).collect());
                // A series that stops short of the others may fall only beyond its end.
                let end = &last[0].case;
                let is_testable =
                    self.is_published || end.bytes == self.largest[&end.series().input];
                vec![over(first), Requirement { is_testable, ..over(last) }]
            }
            Test::Trend(trend) => {
                let pair = |small, large| match trend {
                    Trend::Rises => vec![self.higher(large, small)],
                    _ => vec![self.higher(small, large)],
                };
                let step = |(small, large)| Requirement {
                    least: 1.0 / WOBBLE,
                    most: f64::INFINITY,
                    is_veto: true,
                    ..best_of(pair(small, large))
                };
                let steps = sides.iter().tuple_windows().filter(|_| sides.len() > 2).map(step);
                steps.chain([best_of(pair(first, last))]).collect()
            }
            Test::Property { .. } => Vec::new(),
        }
    }

    /// The pair whose lead is above 1 if `high` has the higher figure.
    fn higher<T>(&self, high: T, low: T) -> (T, T) {
        if self.is_cost() { (low, high) } else { (high, low) }
    }

    fn is_cost(&self) -> bool {
        !matches!(self.claim.metric, Metric::Speed | Metric::SpeedRatio)
    }

    /// Any one comparison can contradict the claim, so for that its interval allows for `among` of
    /// them. The interval by which it must hold allows for `sure_among`.
    fn decide<'a>(
        &self,
        requirement: &Requirement<'_, 'a>,
        among: usize,
        sure_among: usize,
    ) -> Comparison<'a> {
        let best = |among| self.best_lead(requirement, Rule::WITHIN_RUN.among(among));
        let decided = || {
            let ((at, ratio), (_, together), (_, sure)) =
                (best(1)?, best(among)?, best(sure_among)?);
            let (ours, theirs) = requirement.pairs[at];
            let figures = [
                metric::figure(self.claim, ours, theirs)?,
                metric::figure(self.claim, theirs, ours)?,
            ];
            let room = (ratio.value / requirement.least).min(requirement.most / ratio.value);
            let (too_wide_by, too_wide_to_lead) =
                (requirement.too_wide_by(together), requirement.too_wide_to_lead(together));
            let verdict = match self.is_published {
                true => requirement.on_printed(ratio.value),
                false => requirement.on_measured(ratio, together, sure),
            };
            let lasting_share = match verdict {
                Verdict::Inconclusive => self.lasting_share(requirement, together),
                _ => None,
            };
            let lead = Lead { ratio, figures, room, too_wide_by, too_wide_to_lead, lasting_share };
            // A pair that has no figures could only raise the best lead.
            let stands = match verdict {
                Verdict::Holds => requirement.most.is_infinite(),
                Verdict::Contradicted => ratio.value > requirement.most,
                _ => false,
            };
            let has_all =
                self.leads(requirement, Rule::WITHIN_RUN).count() == requirement.pairs.len();
            (has_all || (stands && !self.is_published)).then_some((at, verdict, Some(lead)))
        };
        let decided = decided().filter(|_| requirement.is_testable);
        let (at, verdict, lead) = decided.unwrap_or((0, Verdict::NotTestable, None));
        let [ours, theirs] = <[_; 2]>::from(requirement.pairs[at])
            .map(|side| side.iter().copied().cloned().collect());
        Comparison { verdict, ours, theirs, lead }
    }

    fn lasting_share(&self, requirement: &Requirement, lead: Estimate) -> Option<f64> {
        let (_, at_best) = self.best_lead(requirement, Rule::WITHIN_RUN.at_best())?;
        Some(half_width(at_best)? / half_width(lead)?)
    }

    /// Those of the pairs that have figures, each with its place.
    fn leads(
        &self,
        requirement: &Requirement,
        rule: Rule,
    ) -> impl Iterator<Item = (usize, Estimate)> {
        let rule = rule.among(requirement.pairs.len());
        let pairs = requirement.pairs.iter().enumerate();
        pairs.filter_map(move |(at, pair)| {
            Some((at, metric::lead(self.claim, pair.0, pair.1, rule)?))
        })
    }

    /// The place of the pair that leads most, and the best lead, whichever pair truly has it.
    fn best_lead(&self, requirement: &Requirement, rule: Rule) -> Option<(usize, Estimate)> {
        let (places, leads): (Vec<_>, Vec<_>) = self.leads(requirement, rule).unzip();
        let best = leads.iter().position_max_by(|a, b| a.value.total_cmp(&b.value))?;
        let interval = leads.iter().try_fold((0.0_f64, 0.0_f64), |(low, high), lead| {
            lead.interval.map(|own| (low.max(own.0), high.max(own.1)))
        });
        let interval = interval.filter(|_| !self.is_published);
        Some((places[best], Estimate { value: leads[best].value, interval }))
    }
}
