//! Which cases of a run in progress need more samples. Each function gives places in its `cases`.

use results::{Results, Summary, Verdict};

use crate::compare::{Comparison, Gate};

/// A ratio that is known this closely is too near to 1 to matter, even without a verdict.
const CLOSE_ENOUGH: f64 = 0.02;

/// Both sides of each comparison with the baseline that has no verdict yet.
pub fn against_baseline(results: &Results) -> Vec<usize> {
    with_baselines(results, |summary| {
        summary.verdict == Some(Verdict::Inconclusive) && is_rough_ratio(summary, CLOSE_ENOUGH)
    })
}

/// Both sides of each pair that the gate can neither pass nor fail.
pub fn at_the_gate(results: &Results, margin: f64) -> Vec<usize> {
    let race = Comparison::race(results, margin);
    race.at_gate(Gate::Undecided).flat_map(|pair| [pair.before, pair.after]).collect()
}

/// The cases whose figure or ratio is not known to within this share, with their baselines.
pub fn less_precise_than(results: &Results, share: f64) -> Vec<usize> {
    with_baselines(results, |summary| is_rough(summary, share))
}

/// Whether its figure or its ratio is not known to within this share.
pub fn is_rough(summary: &Summary, share: f64) -> bool {
    is_wider(summary.ns_per_call, summary.ns_low.zip(summary.ns_high), share)
        || is_rough_ratio(summary, share)
}

fn is_rough_ratio(summary: &Summary, share: f64) -> bool {
    let ratio = summary.ratio.filter(|_| summary.verdict != Some(Verdict::Baseline));
    ratio.is_some_and(|ratio| is_wider(ratio, summary.ratio_low.zip(summary.ratio_high), share))
}

fn is_wider(value: f64, interval: Option<(f64, f64)>, share: f64) -> bool {
    interval.is_none_or(|(low, high)| (high - low) / 2.0 > share * value)
}

/// A ratio is taken pass by pass, so the baseline must run again with the cases that do.
fn with_baselines(results: &Results, is_open: impl Fn(&Summary) -> bool) -> Vec<usize> {
    let rows = results.summaries().into_iter().zip(results.standings()).enumerate();
    let open = rows.filter(|(_, (summary, _))| summary.as_ref().is_some_and(&is_open));
    open.flat_map(|(own, (_, standing))| [Some(own), standing.baseline]).flatten().collect()
}
