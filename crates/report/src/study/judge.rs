//! Decides a claim on one source's figures, and words the numbers that decide it.

use std::collections::HashMap;

use itertools::Itertools;
use results::study::{Bounds, Claim, Metric, Sum, Test, Trend};
use results::{Case, Operation, Rule, units};

use super::metric::{self, Side};
use super::properties;
use super::source::{Entry, Source};
use crate::Bar;
use crate::run::marks;
use crate::run::row::Run;
use crate::text::{counted, joined};

/// Measured figures that are closer than this are equal, as in every other verdict.
const TIE: f64 = 1.01;
/// How far a trend may go the wrong way between one size and the next.
const WOBBLE: f64 = 1.05;

/// In the order in which one comparison's verdict overrules another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Verdict {
    Contradicted,
    Inconclusive,
    Holds,
    #[strum(serialize = "not testable")]
    NotTestable,
}

impl Verdict {
    /// That of a claim with these parts. One that is only partly tested cannot hold.
    pub(super) fn of_all(parts: &[Self]) -> Self {
        match parts.iter().min() {
            Some(Self::Holds) if parts.contains(&Self::NotTestable) => Self::Inconclusive,
            worst => worst.copied().unwrap_or(Self::NotTestable),
        }
    }

    /// `3 for`, `1 against`: how often each verdict is given, in the word for it.
    pub(super) fn counted(all: &[Self], words: [(Self, &str); 4]) -> Vec<String> {
        let count = |(verdict, word)| {
            let count = all.iter().filter(|&&own| own == verdict).count();
            (count > 0).then(|| format!("{count} {word}"))
        };
        words.into_iter().filter_map(count).collect()
    }
}

pub(super) struct Finding {
    pub verdict: Verdict,
    pub evidence: String,
}

impl Finding {
    pub(super) fn not_testable(why: impl Into<String>) -> Self {
        Self { verdict: Verdict::NotTestable, evidence: why.into() }
    }
}

/// The best of the `pairs` must lead by between `least` and `most`.
struct Comparison<'a> {
    pairs: Vec<(&'a Side<'a>, &'a Side<'a>)>,
    least: f64,
    most: f64,
    /// It can contradict the claim, which need not wait for it to be proven.
    is_veto: bool,
}

struct Decided<'a> {
    verdict: Verdict,
    pair: (&'a Side<'a>, &'a Side<'a>),
    lead: Bar,
    /// How far inside its bounds the lead is; below 1 it is outside.
    room: f64,
}

/// `None` where the source lacks the cases that the claim names.
pub(super) fn judge(claim: &Claim, source: &Source, run: &Run) -> Option<Finding> {
    let entries = single_operations(claim, source);
    let by_case: HashMap<&Case, &Entry> = entries.iter().map(|e| (&e.case, e)).collect();
    let side = |cases: &Vec<&Case>| cases.iter().map(|case| by_case[case]).collect_vec();
    let groups = claim.groups(&entries.iter().map(|entry| &entry.case).collect_vec());
    let groups = groups.iter().map(|group| group.iter().map(side).collect_vec()).collect_vec();
    groups.first()?;
    if let Test::Property { expected, .. } = claim.test {
        return Some(properties::of_cores(&groups.concat().concat(), expected, run));
    }
    let judge = Judge { claim, source };
    let comparisons = groups.iter().flat_map(|group| judge.comparisons(group)).collect_vec();
    let decided = comparisons.iter().map(|each| (each, judge.decide(each, comparisons.len())));
    let counts = |(comparison, decided): &(&Comparison, Option<Decided>)| {
        !comparison.is_veto || decided.as_ref().is_some_and(|d| d.verdict == Verdict::Contradicted)
    };
    let decided = decided.filter(counts).map(|(_, decided)| decided).collect_vec();
    Some(judge.conclude(&decided).unwrap_or_else(|| Finding::not_testable(judge.gap(run))))
}

/// A published round trip serves a claim that adds up both directions, as two equal halves.
fn single_operations<'a>(claim: &Claim, source: &Source<'a>) -> Vec<Entry<'a>> {
    let adds_both = source.is_published && claim.sum == Some(Sum::Operations);
    let (trips, singles): (Vec<_>, Vec<_>) = source.entries.iter().partition(|e| e.round_trip);
    let halves = trips.into_iter().filter(|_| adds_both).flat_map(|trip| {
        [Operation::Encrypt, Operation::Decrypt].map(|operation| Entry {
            case: Case { operation, ..trip.case.clone() },
            time: trip.time.map(|time| Bar { value: time.value / 2.0, ..time }),
            ..trip.clone()
        })
    });
    halves.chain(singles.into_iter().cloned()).unique_by(|entry| entry.case.clone()).collect()
}

struct Judge<'a> {
    claim: &'a Claim,
    source: &'a Source<'a>,
}

impl Judge<'_> {
    fn comparisons<'a>(&self, sides: &'a [Side<'a>]) -> Vec<Comparison<'a>> {
        let Bounds { at_least, at_most } = self.claim.bounds;
        let (least, most) = (at_least.unwrap_or(1.0), at_most.unwrap_or(f64::INFINITY));
        let best_of = |pairs| Comparison { pairs, least, most, is_veto: false };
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
                vec![Comparison { least: at_least.unwrap_or(0.0), ..best_of(pairs) }]
            }
            Test::Trend(Trend::Peaks) => {
                let middle = &sides[1..sides.len() - 1];
                let over =
                    |end| best_of(middle.iter().map(|side| self.higher(side, end)).collect());
                vec![over(first), over(last)]
            }
            Test::Trend(trend) => {
                let pair = |small, large| match trend {
                    Trend::Rises => vec![self.higher(large, small)],
                    _ => vec![self.higher(small, large)],
                };
                let step = |(small, large)| Comparison {
                    pairs: pair(small, large),
                    least: 1.0 / WOBBLE,
                    most: f64::INFINITY,
                    is_veto: true,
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

    /// A claim holds only if all its comparisons do, so each may be tested alone. Any one of them
    /// contradicts it, so for that the intervals allow for their number.
    fn decide<'a>(&self, comparison: &Comparison<'a>, among: usize) -> Option<Decided<'a>> {
        let &Comparison { ref pairs, least, most, .. } = comparison;
        let leads = |among: usize| {
            let rule = Rule::WITHIN_RUN.among(among * pairs.len());
            pairs
                .iter()
                .map(|pair| metric::lead(self.claim, pair.0, pair.1, rule))
                .collect::<Option<Vec<_>>>()
        };
        let (alone, together) = (leads(1)?, leads(among)?);
        let best = alone.iter().position_max_by(|a, b| a.value.total_cmp(&b.value))?;
        let value = alone[best].value;
        let range = |leads: &[Bar]| match self.source.is_published {
            true => Some((value, value)),
            false => (leads.iter()).try_fold((0.0_f64, 0.0_f64), |(low, high), lead| {
                lead.interval.map(|own| (low.max(own.0), high.max(own.1)))
            }),
        };
        let tie = if self.source.is_published { 1.0 } else { TIE };
        let fails = |(low, high)| low > most || high < if least == 1.0 { tie } else { least };
        let holds = |(low, high)| low >= least && high <= most && (least != 1.0 || value > tie);
        let verdict = match () {
            () if range(&together).is_some_and(fails) => Verdict::Contradicted,
            () if range(&alone).is_some_and(holds) => Verdict::Holds,
            () => Verdict::Inconclusive,
        };
        let lead = Bar { value, interval: range(&alone).filter(|_| !self.source.is_published) };
        Some(Decided { verdict, pair: pairs[best], lead, room: (value / least).min(most / value) })
    }

    fn conclude(&self, all: &[Option<Decided>]) -> Option<Finding> {
        let by_gravity =
            |a: &&Decided, b: &&Decided| a.verdict.cmp(&b.verdict).then(a.room.total_cmp(&b.room));
        let worst = all.iter().flatten().min_by(by_gravity)?;
        let verdicts =
            all.iter().map(|each| each.as_ref().map_or(Verdict::NotTestable, |each| each.verdict));
        let verdicts = verdicts.collect_vec();
        let words = [
            (Verdict::Holds, "for"),
            (Verdict::Contradicted, "against"),
            (Verdict::Inconclusive, "undecided"),
            (Verdict::NotTestable, "not measured"),
        ];
        let counts = Verdict::counted(&verdicts, words).join(", ");
        let which = if worst.verdict == Verdict::Holds { "Closest" } else { "Worst" };
        let tally = match all.len() {
            1 => String::new(),
            count => format!("{}: {counts}. {which}:", counted(count, "comparison")),
        };
        let verdict = Verdict::of_all(&verdicts);
        Some(Finding { verdict, evidence: joined([tally, self.wording(worst)?], " ") })
    }

    /// `decrypt, 530 KB: aes-128-ecb 92.2 ms against aes-128-ofb 16.8 ms, a lead of 0.182×.`
    fn wording(&self, decided: &Decided) -> Option<String> {
        let (ours, theirs) = decided.pair;
        let words = |side: &Side| {
            let case = &side[0].case;
            let size = match self.claim.sum {
                Some(Sum::Sizes) => format!("{} in all", counted(side.len(), "size")),
                _ if case.operation.takes_message() => units::size(case.bytes),
                _ => String::new(),
            };
            let label = self.source.label(case).split(", ").map(String::from).collect_vec();
            let operations = side.iter().map(|entry| entry.case.operation).unique();
            let between = if self.claim.metric == Metric::SpeedRatio { "/" } else { "+" };
            [label, vec![operations.map(|op| op.to_string()).join(between), size]].concat()
        };
        let shared =
            words(ours).into_iter().filter(|word| words(theirs).contains(word)).collect_vec();
        let own = |side, other| {
            let (figure, unit) = metric::figure(self.claim, side, other)?;
            let name = joined(words(side).iter().filter(|word| !shared.contains(word)), ", ");
            Some(format!("{} for {name}", unit.show(figure)))
        };
        let lead = match (marks::lead(decided.lead), decided.lead.value) {
            (cell, value @ 0.995..1.005) => cell.worded(format!("{value:.3}×")).wording(),
            (cell, _) => cell.wording(),
        };
        let (place, ours, theirs) = (joined(&shared, ", "), own(ours, theirs)?, own(theirs, ours)?);
        Some(format!("{ours} against {theirs} ({place}), a lead of {lead}."))
    }

    /// Why there is no figure to compare.
    fn gap(&self, run: &Run) -> String {
        let (metric, missing) = (self.claim.metric, &run.results.machine.missing);
        match (metric, &missing.energy) {
            _ if self.source.is_published => format!("No {metric} figures were published."),
            (Metric::Energy | Metric::Power, Some(why)) => {
                format!("There is no energy counter: {why}")
            }
            _ => format!("Its cases have no {metric} figures."),
        }
    }
}
