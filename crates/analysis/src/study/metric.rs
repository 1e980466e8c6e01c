//! The figure that a claim compares, and how far one side of it leads the other.

use results::study::{Claim, Metric, Test};
use results::{Basis, Estimate, Measurement, Outcome, Record, Rule};

use super::source::Entry;

/// Costs other than time are read once, so a smaller gap between two of them decides nothing.
const ONE_READING: f64 = 1.1;

/// One entry, those whose times are added up, or the two directions of a speed ratio.
pub(super) type Side<'s, 'a> = Vec<&'s Entry<'a>>;

/// How many times better `ours` is than `theirs`.
pub(super) fn lead(claim: &Claim, ours: &Side, theirs: &Side, rule: Rule) -> Option<Estimate> {
    match claim.metric {
        Metric::Speed => {
            lead_of_launches(ours, theirs, rule).or_else(|| speed_lead(ours, theirs, rule))
        }
        Metric::SpeedRatio => {
            let [ours, theirs] = [ours, theirs].map(|side| side[0].lead_over(side.get(1)?, rule));
            let (ours, theirs) = (ours?, theirs?);
            Some(quotient(ours, theirs))
        }
        Metric::Kernel => {
            let ratio = rule.ratio(&kernel(ours[0])?, &kernel(theirs[0])?)?;
            Some(Estimate { value: ratio.value, interval: ratio.interval })
        }
        _ => {
            let value = figure(claim, theirs, ours)? / figure(claim, ours, theirs)?;
            let doubt = doubt(claim.metric, ours[0]).zip(doubt(claim.metric, theirs[0]));
            let doubt = doubt.map(|(ours, theirs)| ours.max(theirs));
            Some(Estimate { value, interval: doubt.map(|doubt| (value / doubt, value * doubt)) })
        }
    }
}

fn kernel(entry: &Entry) -> Option<Record> {
    entry.row?.record.kernel_alone()
}

/// The errors of two independent ratios add as squares.
fn quotient(over: Estimate, under: Estimate) -> Estimate {
    let value = over.value / under.value;
    let reach = |own: f64, other: f64| (own / over.value).ln().hypot((other / under.value).ln());
    let bounds = |(own, other): ((f64, f64), (f64, f64))| {
        (value / reach(own.0, other.1).exp(), value * reach(own.1, other.0).exp())
    };
    Estimate { value, interval: over.interval.zip(under.interval).map(bounds) }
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
pub(super) fn figure(claim: &Claim, side: &Side, other: &Side) -> Option<f64> {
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
        Metric::Kernel => kernel(entry)?.measurement()?.ns_per_call().value,
        Metric::Cycles => summary?.cycles_per_call?,
        Metric::Memory => summary?.peak_memory_bytes? as f64,
        Metric::Energy => summary?.joules_per_call?,
        Metric::Power => summary?.joules_per_call? * 1e9 / summary?.observed_ns_per_call,
    };
    (figure > 0.0).then_some(figure)
}

fn total_ns(side: &Side, other: &Side) -> Option<f64> {
    side.iter().zip(other).map(|(ours, theirs)| Some(ours.time_beside(theirs)?.value)).sum()
}

/// Each launch has its own luck, so a sum of several, taken pass by pass, is surer than its parts.
/// `None` unless both sides are such sums over the same sizes.
fn lead_of_launches(ours: &Side, theirs: &Side, rule: Rule) -> Option<Estimate> {
    let sum = |side: &Side| {
        let launches = side.iter().map(|entry| {
            let measured = entry.row?.record.measurement()?;
            (measured.basis() == Basis::Typical).then_some((1.0, measured))
        });
        let sum = Measurement::blend(&launches.collect::<Option<Vec<_>>>()?)?;
        Some(Record::new(side[0].case.clone(), Outcome::Measured(sum.into())))
    };
    let same_sizes = ours.iter().zip(theirs).all(|(a, b)| a.case.bytes == b.case.bytes);
    if ours.len() < 2 || !same_sizes {
        return None;
    }
    let ratio = rule.ratio(&sum(ours)?, &sum(theirs)?)?;
    Some(Estimate { value: ratio.value, interval: ratio.interval })
}

/// The ratio of two sums is the mean of their parts' ratios, weighted by our parts' times.
fn speed_lead(ours: &Side, theirs: &Side, rule: Rule) -> Option<Estimate> {
    let all_ns = total_ns(ours, theirs)?;
    let mut sum = Estimate { value: 0.0, interval: Some((0.0, 0.0)) };
    for (ours, theirs) in ours.iter().zip(theirs) {
        let lead = ours.lead_over(theirs, rule)?;
        let bytes = ours.case.bytes.max(1) as f64 / theirs.case.bytes.max(1) as f64;
        let weight = ours.time_beside(theirs)?.value / all_ns * bytes;
        sum.value += weight * lead.value;
        sum.interval = (sum.interval.zip(lead.interval))
            .map(|(sum, own)| (sum.0 + weight * own.0, sum.1 + weight * own.1));
    }
    Some(sum)
}
