//! Which cases a study should time next: those that would decide something for the least time.

use std::collections::HashMap;

use itertools::Itertools;
use results::Results;
use results::study::Study;

use super::finding::{Comparison, Evidence, Finding, Verdict};
use super::replay::Replay;
use super::source::Entry;
use crate::Run;

/// What is dearer than the cheapest by more than this waits, since time that is split between two
/// hard claims decides neither.
const DEARER: f64 = 2.0;
/// A claim that holds in part has an answer, so its other comparisons count as this much dearer.
const HAS_AN_ANSWER: f64 = 300.0;
/// Nor do they go on if they need more than four times their passes.
const NEARLY_DECIDED: f64 = 2.0;
/// The verdict in the authors' set-up comes first, so any other counts as this much dearer.
const SECOND_VERDICT: f64 = 20.0;
/// A lead is itself uncertain, so it is taken to lie further from its bound by this share of its
/// interval's reach. Or one that a few passes put on a bound by chance would never get more.
const BENEFIT_OF_DOUBT: f64 = 0.2;
/// About what a pass takes besides its calls.
const PASS_NS: f64 = 50e6;

/// Comparisons that would settle something, and about how long they would take.
struct Task<'f, 'a> {
    comparisons: Vec<&'f Comparison<'a>>,
    cost_ns: f64,
}

/// For each comparison to time next, the places of its cases in `results.cases`. The study's
/// experiments must hold their places in these results.
pub fn open_cases(study: &Study, results: &Results) -> Vec<Vec<usize>> {
    let run = Run::new(String::new(), results);
    let replay = Replay::new(study, &run);
    let timed = replay.claims.iter().filter(|judged| judged.is_timed());
    let mut tasks = Vec::new();
    for (place, (_, finding)) in timed.flat_map(|judged| judged.measured.iter().enumerate()) {
        let weight = if place == 0 { 1.0 } else { SECOND_VERDICT };
        tasks.extend(tasks_of(finding).into_iter().update(|task| task.cost_ns *= weight));
    }
    let cheapest = tasks.iter().map(|task| task.cost_ns).fold(f64::INFINITY, f64::min);
    let due = tasks.iter().filter(|task| task.cost_ns <= DEARER * cheapest);
    let place: HashMap<_, _> = results.cases.iter().map(|row| &row.case).zip(0..).collect();
    let places = |each| entries(each).filter_map(|entry| place.get(&entry.case)).copied().sorted();
    due.flat_map(|task| &task.comparisons).map(|each| places(each).collect()).collect()
}

fn tasks_of<'f, 'a>(finding: &'f Finding<'a>) -> Vec<Task<'f, 'a>> {
    let Evidence::Comparisons(all) = &finding.evidence else { return Vec::new() };
    let open = all.iter().filter(|each| each.verdict == Verdict::Inconclusive).collect_vec();
    let too_wide_by = |each: &Comparison| each.lead?.too_wide_by;
    match finding.verdict {
        Verdict::Inconclusive => vec![cheapest_way(open)],
        Verdict::Partly => (open.into_iter())
            .filter(|each| too_wide_by(each).is_some_and(|by| by <= NEARLY_DECIDED))
            .map(|each| Task {
                cost_ns: HAS_AN_ANSWER * cost_ns(each, too_wide_by(each)),
                comparisons: vec![each],
            })
            .collect(),
        _ => Vec::new(),
    }
}

/// One sure lead gives a claim its verdict. So does showing that no comparison has a difference.
fn cheapest_way<'f, 'a>(mut open: Vec<&'f Comparison<'a>>) -> Task<'f, 'a> {
    let for_a_verdict = |each: &Comparison| cost_ns(each, each.lead.and_then(|it| it.too_wide_by));
    let for_a_lead =
        |each: &Comparison| cost_ns(each, each.lead.and_then(|it| it.too_wide_to_lead));
    open.sort_by(|a, b| for_a_lead(a).total_cmp(&for_a_lead(b)));
    let of_all = open.iter().map(|each| for_a_verdict(each)).sum();
    let of_one = open.first().map_or(f64::INFINITY, |each| for_a_lead(each));
    if of_one < of_all {
        open.truncate(1);
    }
    Task { comparisons: open, cost_ns: of_one.min(of_all) }
}

/// An interval narrows with the square root of the passes, which at least double.
fn cost_ns(comparison: &Comparison, too_wide_by: Option<f64>) -> f64 {
    let spent_ns = |entry: &Entry| {
        let passes = entry.row?.record.measurement()?.samples.len();
        Some(passes as f64 * (entry.row?.ns() + PASS_NS))
    };
    let with_luck = too_wide_by.map(|by| (by.recip() + BENEFIT_OF_DOUBT).recip());
    let growth = with_luck.map_or(1.0, |by| (by * by - 1.0).max(1.0));
    growth * entries(comparison).filter_map(spent_ns).sum::<f64>()
}

fn entries<'f, 'a>(comparison: &'f Comparison<'a>) -> impl Iterator<Item = &'f Entry<'a>> {
    comparison.ours.iter().chain(&comparison.theirs)
}
