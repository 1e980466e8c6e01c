//! Decides claims about what a mode does, and about how many cores a call uses.

use itertools::Itertools;
use results::study::Property;
use results::{Estimate, ModeEffects, Results};

use super::finding::{Evidence, Finding, Gap, Verdict};
use super::source::Entry;
use crate::Run;

/// CPU time over elapsed time that one thread cannot reach.
const SEVERAL_CORES: f64 = 1.25;

pub(super) fn of_modes<'a>(
    ids: &'a [String],
    property: Property,
    expected: bool,
    results: &'a Results,
) -> Finding<'a> {
    let tried = |id: &'a String| (id.as_str(), results.modes.iter().find(|m| m.algorithm == *id));
    let tried = ids.iter().map(tried).collect_vec();
    let verdicts = tried.iter().map(|(_, tried)| match tried.and_then(|tried| tried.effects()) {
        Some(effects) => agreement(has(property, effects) == expected),
        None => Verdict::NotTestable,
    });
    let verdict = Verdict::of_all(&verdicts.collect_vec(), false);
    Finding { verdict, evidence: Evidence::Modes(property, tried) }
}

fn has(property: Property, effects: &ModeEffects) -> bool {
    let changed = effects.flip_changes.iter().positions(|bits| !bits.is_empty()).collect_vec();
    let (flipped, blocks) = (effects.flip_block as usize, effects.message_blocks as usize);
    match property {
        Property::Pads => effects.padding_bytes > 0,
        Property::ShowsRepeats => effects.repeats_visible,
        Property::DetectsChanges => effects.flip_detected,
        Property::ErrorStaysInBlock => changed == [flipped],
        Property::ErrorReachesEnd => (flipped..blocks).all(|at| changed.contains(&at)),
        Property::UsesSeveralCores => unreachable!("timings decide it"),
    }
}

pub(super) fn of_cores<'a>(entries: &[&Entry], expected: bool, run: &Run) -> Finding<'a> {
    let all = entries.iter().map(|entry| cores(entry, run)).collect_vec();
    if all.iter().all(Option::is_none) {
        return Finding::not_testable(Gap::Cores);
    }
    let one = |cores: &Option<Estimate>| match cores.map(|cores| cores.interval) {
        Some(Some((low, _))) if low > SEVERAL_CORES => agreement(expected),
        Some(Some((_, high))) if high <= SEVERAL_CORES => agreement(!expected),
        Some(_) => Verdict::Inconclusive,
        None => Verdict::NotTestable,
    };
    let verdicts = all.iter().map(one).collect_vec();
    let read = all.iter().filter_map(|cores| Some((one(cores), (*cores)?.value)));
    let is_published = entries.iter().all(|entry| entry.row.is_none());
    let verdict = Verdict::of_all(&verdicts, is_published);
    Finding { verdict, evidence: Evidence::Cores(read.collect()) }
}

/// CPU time over elapsed time.
fn cores(entry: &Entry, run: &Run) -> Option<Estimate> {
    let Some(row) = entry.row else {
        let value = (entry.user_ns? + entry.system_ns?) / entry.time?.value;
        return Some(Estimate { value, interval: Some((value, value)) });
    };
    let summary = row.summary.as_ref().filter(|_| run.results.machine.cores > 1)?;
    let (cpu, measured) = (summary.cpu_ns_per_call?, row.record.measurement()?);
    let value = measured.cores_busy()?;
    let interval = match measured.resources.cpu?.wall_ns {
        // Both times are those of the same calls, and both clocks are exact.
        Some(_) => Some((value, value)),
        None => entry.extremes_ns().map(|(fastest, slowest)| (cpu / slowest, cpu / fastest)),
    };
    Some(Estimate { value, interval })
}

fn agreement(agrees: bool) -> Verdict {
    if agrees { Verdict::Holds } else { Verdict::Contradicted }
}
