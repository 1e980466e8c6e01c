//! The figure that a claim compares, and how far one side of it leads the other.

use results::study::{Claim, Metric, Test};
use results::{Estimate, Rule, Workload};

use super::source::Entry;

/// Costs other than time are read once, so a smaller gap between two of them decides nothing.
const ONE_READING: f64 = 1.1;

/// One entry, those whose times are added up, or the two directions of a speed ratio.
pub(super) type Side<'s, 'a> = Vec<&'s Entry<'a>>;

/// How many times better `ours` is than `theirs`.
pub(super) fn lead<'a>(
    claim: &Claim,
    ours: &Side<'_, 'a>,
    theirs: &Side<'_, 'a>,
    rule: Rule,
) -> Option<Estimate> {
    match claim.metric {
        Metric::Speed => speed_lead(ours, theirs, rule),
        Metric::SpeedRatio => {
            let [ours, theirs] = [ours, theirs].map(|side| side[0].lead_over(side.get(1)?, rule));
            Some(ours?.over(theirs?))
        }
        Metric::Kernel => rule.ratio_of_kernels(ours[0].row?.record, theirs[0].row?.record),
        _ => {
            let value = figure(claim, theirs, ours)? / figure(claim, ours, theirs)?;
            let doubt = doubt(claim.metric, ours[0]).zip(doubt(claim.metric, theirs[0]));
            let doubt = doubt.map(|(ours, theirs)| ours.max(theirs));
            Some(Estimate { value, interval: doubt.map(|doubt| (value / doubt, value * doubt)) })
        }
    }
}

/// The factor by which one reading of a cost may be off. What slows a call raises all but memory.
fn doubt(metric: Metric, entry: &Entry) -> Option<f64> {
    match metric {
        Metric::Memory => Some(ONE_READING),
        _ => entry.extremes_ns().map(|(fastest, slowest)| ONE_READING.max(slowest / fastest)),
    }
}

/// The figure of one side, as it is set against the other. Speed is a time in nanoseconds, but
/// for a trend, whose sides differ in size, it is in bytes a second.
pub(super) fn figure<'a>(claim: &Claim, side: &Side<'_, 'a>, other: &Side<'_, 'a>) -> Option<f64> {
    let (entry, summary) = (side[0], side[0].row.and_then(|row| row.summary.as_ref()));
    let figure = match claim.metric {
        Metric::Speed if matches!(claim.test, Test::Trend(_)) => {
            entry.case.bytes as f64 * 1e9 / total_ns(side, other)?
        }
        Metric::Speed => total_ns(side, other)?,
        Metric::SpeedRatio => entry.lead_over(side.get(1)?, Rule::WITHIN_RUN)?.value,
        Metric::Cpu => {
            let published = || Some(entry.user_ns? + entry.system_ns?);
            summary.map_or_else(published, |summary| summary.cpu_ns_per_call)?
        }
        Metric::Kernel => entry.row?.record.kernel_series()?.value(),
        Metric::Cycles => summary?.cycles_per_call?,
        Metric::Memory => summary?.peak_memory_bytes? as f64,
        Metric::Energy => summary?.joules_per_call?,
        Metric::Power => summary?.joules_per_call? * 1e9 / summary?.observed_ns_per_call,
    };
    (figure > 0.0).then_some(figure)
}

/// `None` for published figures, and where a part was not measured.
fn workload<'a>(side: &Side<'_, 'a>) -> Option<Workload<'a>> {
    Workload::sum(side.iter().map(|entry| entry.workload()))
}

/// On the basis of its ratio with the other side.
fn total_ns<'a>(side: &Side<'_, 'a>, other: &Side<'_, 'a>) -> Option<f64> {
    match workload(side).zip(workload(other)) {
        Some((own, other)) => Some(own.series(Workload::shared_basis([&own, &other])).value()),
        None => side.iter().map(|entry| Some(entry.time?.value)).sum(),
    }
}

/// In bytes a second, since the sides of a trend differ in size.
fn speed_lead<'a>(ours: &Side<'_, 'a>, theirs: &Side<'_, 'a>, rule: Rule) -> Option<Estimate> {
    let lead = match workload(ours).zip(workload(theirs)) {
        Some((ours, theirs)) => rule.ratio_of(&ours, &theirs).estimate(),
        None => Estimate::from(total_ns(theirs, ours)? / total_ns(ours, theirs)?),
    };
    let bytes = |side: &Side| side.iter().map(|entry| entry.case.bytes.max(1)).sum::<u64>() as f64;
    Some(lead.times(bytes(ours) / bytes(theirs)))
}
