//! Decides claims about what a mode does, and about how many cores a call uses.

use itertools::Itertools;
use results::study::Property;
use results::{ModeEffects, Results};

use super::judge::{Finding, Verdict};
use super::source::Entry;
use crate::run::row::Run;
use crate::text::counted;
use crate::{Bar, Unit};

/// CPU time over elapsed time that one thread cannot reach.
const SEVERAL_CORES: f64 = 1.25;

pub(super) fn of_modes(
    ids: &[String],
    property: Property,
    expected: bool,
    results: &Results,
) -> Finding {
    let one = |id: &String| {
        let tried = results.modes.iter().find(|tried| tried.algorithm == *id);
        let Some(effects) = tried.and_then(|tried| tried.effects()) else {
            let why = tried.and_then(|tried| tried.outcome.reason()).unwrap_or("it was not tried");
            return (Verdict::NotTestable, format!("{id}: {why}."));
        };
        let (has, seen) = observe(property, effects);
        (agreement(has == expected), format!("{id}: {seen}."))
    };
    let (verdicts, seen): (Vec<_>, Vec<_>) = ids.iter().map(one).unzip();
    Finding { verdict: Verdict::of_all(&verdicts), evidence: seen.join(" ") }
}

fn observe(property: Property, effects: &ModeEffects) -> (bool, String) {
    let changed = effects.flip_changes.iter().positions(|bits| !bits.is_empty()).collect_vec();
    let (flipped, blocks) = (effects.flip_block as usize, effects.message_blocks as usize);
    let damage = match effects.flip_detected {
        true => "after one flipped bit, the whole message was rejected".into(),
        false => format!(
            "one flipped bit in block {} of {blocks} changed {} in {}, unnoticed",
            flipped + 1,
            counted(effects.flip_changes.iter().map(Vec::len).sum(), "bit"),
            counted(changed.len(), "block")
        ),
    };
    match property {
        Property::Pads => {
            let padding = counted(effects.padding_bytes as usize, "byte");
            (
                effects.padding_bytes > 0,
                format!("{padding} of padding on a message of whole blocks"),
            )
        }
        Property::ShowsRepeats => {
            let how = if effects.repeats_visible { "equal" } else { "different" };
            (effects.repeats_visible, format!("equal blocks gave {how} ciphertext"))
        }
        Property::DetectsChanges => (effects.flip_detected, damage),
        Property::ErrorStaysInBlock => (changed == [flipped], damage),
        Property::ErrorReachesEnd => ((flipped..blocks).all(|at| changed.contains(&at)), damage),
        Property::UsesSeveralCores => unreachable!("timings decide it"),
    }
}

pub(super) fn of_cores(entries: &[&Entry], expected: bool, run: &Run) -> Finding {
    let all = entries.iter().map(|entry| cores(entry, run)).collect_vec();
    let Some((least, most)) = all.iter().flatten().map(|bar| bar.value).minmax().into_option()
    else {
        return Finding::not_testable("There are no CPU times from a machine with several cores.");
    };
    let one = |cores: &Option<Bar>| match cores.map(|cores| cores.interval) {
        Some(Some((low, _))) if low > SEVERAL_CORES => agreement(expected),
        Some(Some((_, high))) if high <= SEVERAL_CORES => agreement(!expected),
        Some(_) => Verdict::Inconclusive,
        None => Verdict::NotTestable,
    };
    let verdicts = all.iter().map(one).collect_vec();
    let [least, most] = [least, most].map(|ratio| Unit::Plain.show(ratio));
    let cases = counted(all.iter().flatten().count(), "case");
    let mut evidence = format!("In {cases}, CPU time is {least} to {most} times the elapsed time.");
    let noisy = verdicts.iter().filter(|&&verdict| verdict == Verdict::Inconclusive).count();
    if noisy > 0 {
        evidence += &format!(" The times of {} vary too much to tell.", counted(noisy, "case"));
    }
    Finding { verdict: Verdict::of_all(&verdicts), evidence }
}

/// CPU time over elapsed time.
fn cores(entry: &Entry, run: &Run) -> Option<Bar> {
    let Some(row) = entry.row else {
        let value = (entry.user_ns? + entry.system_ns?) / entry.time?.value;
        return Some(Bar { value, interval: Some((value, value)) });
    };
    let summary = row.summary.as_ref().filter(|_| run.results.machine.cores > 1)?;
    let cpu = summary.cpu_ns_per_call?;
    let interval = entry.extremes_ns().map(|(fastest, slowest)| (cpu / slowest, cpu / fastest));
    Some(Bar { value: cpu / summary.observed_ns_per_call, interval })
}

fn agreement(agrees: bool) -> Verdict {
    if agrees { Verdict::Holds } else { Verdict::Contradicted }
}
