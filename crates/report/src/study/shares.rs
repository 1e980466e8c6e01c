//! Where the time of a study's first experiment goes, at its smallest and its largest size.

use analysis::group_by;
use analysis::study::{Entry, Replay};
use itertools::Itertools;
use results::{StepTime, units};

use super::labels::range;
use crate::Unit;
use crate::run::steps;
use crate::text::{joined, listed};

/// A step that takes less than this of every call is not worth a word.
const SLIGHT: f64 = 0.01;

pub(super) fn sentences(replay: &Replay) -> String {
    let entries = replay.sources.get(1).into_iter().flat_map(|source| &source.entries);
    let timed = entries.filter(|own| own.case.bytes > 0 && own.time.is_some() && !own.round_trip);
    let mut sizes = group_by(timed, |entry| entry.case.bytes);
    // The shares of some algorithms would be read as those of all.
    sizes.retain(|entries| entries.iter().all(|entry| replay.cipher_share(entry).is_some()));
    sizes.sort_by_key(|entries| entries[0].case.bytes);
    let ends = [sizes.first(), sizes.last().filter(|_| sizes.len() > 1)];
    joined(ends.into_iter().flatten().filter_map(|entries| at_size(replay, entries)), " ")
}

/// `At 530 KB, set-up takes 78% to 82% of the time, the cipher 11% to 15% and reading 6%.`
fn at_size(replay: &Replay, entries: &[&Entry]) -> Option<String> {
    let measured = entries.iter().filter_map(|entry| entry.row?.record.measurement());
    let steps = group_by(measured.flat_map(|own| own.step_times()), |time| time.step);
    let shares = |times: &[StepTime]| times.iter().map(|time| time.share).collect_vec();
    let mut parts = steps.iter().map(|own| (steps::noun(own[0].step), shares(own))).collect_vec();
    let mut rest = "";
    if parts.is_empty() {
        let shares = entries.iter().filter_map(|entry| replay.cipher_share(entry));
        parts.push(("the library's call", shares.collect()));
        rest = "; the rest goes to starting up and to files";
    }
    parts.retain(|(_, shares)| shares.iter().any(|&share| share >= SLIGHT) || !rest.is_empty());
    parts.sort_by(|a, b| b.1.iter().sum::<f64>().total_cmp(&a.1.iter().sum()));
    let words = parts.into_iter().enumerate().filter_map(|(place, (name, shares))| match place {
        0 => Some(format!("{name} takes {} of the time", range(shares, percent)?)),
        _ => Some(format!("{name} {}", range(shares, percent)?)),
    });
    Some(format!("At {}, {}{rest}.", units::size(entries.first()?.case.bytes), listed(words, 4)))
}

/// Noise can put a bare call's share of a wider scope above 1.
pub(super) fn percent(share: f64) -> String {
    match share {
        ..0.001 => "under 0.1%".into(),
        0.995.. => "over 99%".into(),
        _ => Unit::Share.show(share),
    }
}
