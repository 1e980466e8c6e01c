//! What opens a study's report: what is fastest, where the time goes, which of the claims survive,
//! and why our figures differ from the published ones.

use std::collections::HashMap;

use analysis::study::{CIPHER_ALONE, Entry, Judged, Replay, Source, Verdict};
use itertools::Itertools;

use super::{labels, rankings, shares};
use crate::run::machine;
use crate::text::{joined, listed};
use crate::{Block, Section, Unit};

/// The table of claims has the rest.
const MOST_QUOTED: usize = 6;

pub(super) fn section<'a>(replay: &'a Replay<'a>) -> Section {
    let rankings = rankings::sentences(replay);
    let causes = [speed_against_published(replay), fixed_costs(replay)];
    let blocks = [
        Block::Paragraph(set_up(replay).filter(|_| !rankings.is_empty()).unwrap_or_default()),
        Block::List(rankings),
        Block::Paragraph(shares::sentences(replay)),
        Block::Paragraph(joined([verdicts(replay), for_the_cipher_alone(replay)], " ")),
        Block::Paragraph(joined(causes.into_iter().flatten(), " ")),
    ];
    Section::new("Conclusion", blocks)
}

/// `On an AMD EPYC, with SunJCE 17, timing a new process's first message:`
fn set_up(replay: &Replay) -> Option<String> {
    let (first, results) = (replay.sources.get(1)?, replay.run.results);
    let labels = first.entries.iter().map(|entry| &entry.case.backend).unique().collect_vec();
    let backends = results.backends.iter().filter(|own| labels.contains(&&own.label));
    let libraries = listed(backends.map(machine::library_and_runtime), 4);
    let timed = labels::what_is_timed(first);
    Some(format!("On {}, with {libraries}, timing {timed}:", results.machine.processor))
}

/// The claims in their own words, by their verdict.
fn verdicts(replay: &Replay) -> String {
    let is_measured = replay.claims.iter().any(|judged| judged.here().is_some());
    let verdict = if is_measured { Judged::here } else { Judged::as_published };
    let place = if is_measured { "here" } else { "on the published figures" };
    let words = [
        (Verdict::Holds, "True"),
        (Verdict::Partly, "True in part"),
        (Verdict::NoDifference, "No difference of 10% or more shows"),
        (Verdict::Contradicted, "False"),
        (Verdict::Inconclusive, "Undecided"),
        (Verdict::NotTestable, "Not testable"),
    ];
    let sentence = |(wanted, words): (Verdict, &str)| {
        let claims = replay.claims.iter().filter(|judged| verdict(judged) == Some(wanted));
        quoted(&format!("{words} {place}"), claims)
    };
    joined(words.into_iter().filter_map(sentence), " ")
}

/// The claims that only the cipher alone shows to be true, or to be false.
fn for_the_cipher_alone(replay: &Replay) -> String {
    let place = replay.sources.iter().position(|source| source.name == CIPHER_ALONE);
    let sentence = |(wanted, words): (Verdict, &str)| {
        let turns = |judged: &&Judged| {
            let alone = judged.measured.iter().find(|(at, _)| at.is_some() && *at == place);
            alone.is_some_and(|(_, own)| own.verdict == wanted) && judged.here() != Some(wanted)
        };
        quoted(&format!("{words} for the cipher alone"), replay.claims.iter().filter(turns))
    };
    let words = [(Verdict::Holds, "True"), (Verdict::Contradicted, "False")];
    joined(words.into_iter().filter_map(sentence), " ")
}

fn quoted<'a>(lead: &str, claims: impl Iterator<Item = &'a Judged<'a>>) -> Option<String> {
    let texts = claims.map(|judged| format!("“{}”", judged.claim.text.trim_end_matches('.')));
    let texts = listed(texts, MOST_QUOTED);
    (!texts.is_empty()).then(|| format!("{lead}: {texts}."))
}

fn speed_against_published(replay: &Replay) -> Option<String> {
    let work = |entry: &Entry| {
        let case = &entry.case;
        (case.algorithm.clone(), case.operation, case.bytes, entry.round_trip)
    };
    let published: HashMap<_, _> = replay.sources[0].entries.iter().map(|e| (work(e), e)).collect();
    let ratio = |ours: &Entry| Some(published.get(&work(ours))?.time?.value / ours.time?.value);
    let ratios = replay.sources.get(1)?.entries.iter().filter_map(ratio);
    let times = labels::range(ratios, |ratio| Unit::Plain.show(ratio))?;
    Some(format!("The same work runs here at {times} times the published speed."))
}

fn fixed_costs(replay: &Replay) -> Option<String> {
    let middle = |source: &Source| {
        let costs =
            source.series().filter_map(|series| Some(series.totals()?.fixed_ns.unwrap_or(0.0)));
        let costs = costs.sorted_by(f64::total_cmp).collect_vec();
        costs.get(costs.len() / 2).filter(|&&ns| ns > 0.0).map(|&ns| Unit::Nanoseconds.show(ns))
    };
    let published = middle(&replay.sources[0])?;
    let here = replay.sources.get(1).and_then(middle).map(|cost| format!(", against {cost} here"));
    Some(format!(
        "A published time includes about {published} that does not grow with the size{}.",
        here.unwrap_or_default()
    ))
}
