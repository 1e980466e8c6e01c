//! Makes the times of rivals agree with their ratios. Two medians of the same code can lie a fifth
//! apart while their ratio is sure to 2%, so each time is the case's ratio to one rival, times the
//! median of all launches in that rival's terms.

use std::cmp::Reverse;

use itertools::Itertools;
use stats::{Risk, Series, median};

use crate::launches::ratio;
use crate::{Basis, Workload};

/// For each, that time over its own median. `None` where it shares no steps or passes with the rest.
pub(crate) fn scales(rivals: &[Workload]) -> Vec<Option<f64>> {
    let times = rivals.iter().map(|own| own.series(Basis::Typical)).collect_vec();
    let ratios = ratios_to_most_launched(rivals, &times);
    let compared = times.iter().zip(&ratios).filter_map(|(own, &ratio)| Some((own, ratio?)));
    let level = median(compared.flat_map(|(own, ratio)| own.values().map(move |ns| ns / ratio)));
    times.iter().zip(ratios).map(|(own, ratio)| Some(level? * ratio? / own.value())).collect()
}

/// A ratio is only as sure as its shared passes, so each goes by way of the rival that has most.
fn ratios_to_most_launched(rivals: &[Workload], times: &[Series]) -> Vec<Option<f64>> {
    let order = (0..rivals.len()).sorted_by_key(|&own| Reverse(times[own].passes.len()));
    let mut ratios: Vec<Option<f64>> = vec![None; rivals.len()];
    for own in order {
        let known = ratios.iter().enumerate().filter_map(|(other, &ratio)| Some((other, ratio?)));
        let shared = |other: usize| times[own].passes_shared_with(&times[other]).passes.len();
        ratios[own] = match known.max_by_key(|&(other, _)| shared(other)) {
            Some((other, further)) => {
                ratio(&rivals[own], &rivals[other], Risk::USUAL).map(|it| it.value * further)
            }
            None => Some(1.0),
        };
    }
    ratios
}
