//! The paragraphs that open a study's report: what held, what did not, and why our figures differ
//! from the published ones.

use std::collections::HashMap;

use analysis::study::{Entry, Judged, Replay, Source, Verdict};
use itertools::Itertools;
use results::units;

use super::labels;
use crate::text::{capitalised, counted, joined, listed};
use crate::{Block, Section, Unit};

pub(super) fn section(replay: &Replay) -> Section {
    let causes = [speed_against_published(replay), fixed_costs(replay), cipher_share(replay)];
    let paragraphs = [verdicts(replay), joined(causes.into_iter().flatten(), " ")];
    Section::new("Conclusion", paragraphs.map(Block::Paragraph))
}

fn verdicts(replay: &Replay) -> String {
    let of = |verdict: &dyn Fn(&Judged) -> Option<Verdict>| {
        replay.claims.iter().map(verdict).collect_vec()
    };
    let published = of(&|judged| judged.as_published());
    let here = of(&|judged| judged.here());
    let (opening, main) = match here.iter().any(Option::is_some) {
        true => ("On this machine", &here),
        false => ("On the published figures", &published),
    };
    let example = |verdict, words: &str| {
        let at = main.iter().position(|own| *own == Some(verdict))?;
        Some(format!("{words} “{}”", replay.claims[at].claim.text))
    };
    let last = replay.sources.len() - 1;
    let later = (1..=last).rev().find_map(|at| {
        let verdicts = of(&|judged| {
            let found = judged.measured.iter().skip(1).find(|(own, _)| *own == Some(at));
            found.map(|(_, finding)| finding.verdict)
        });
        tally(&capitalised(&labels::source_phrase(replay, &replay.sources[at])), &verdicts)
    });
    let refuted =
        published.iter().positions(|own| *own == Some(Verdict::Contradicted)).collect_vec();
    let refuted = (!refuted.is_empty() && main == &here)
        .then(|| format!("The authors' own figures contradict {}.", numbered(&refuted)));
    let sentences = [
        tally(opening, main),
        example(Verdict::Holds, "Confirmed, for example:"),
        example(Verdict::Contradicted, "Contradicted, for example:"),
        later,
        refuted,
    ];
    joined(sentences.into_iter().flatten(), " ")
}

/// `On this machine, claims 1 and 2 hold, and claim 3 is contradicted.`
fn tally(opening: &str, verdicts: &[Option<Verdict>]) -> Option<String> {
    let words = [
        (Verdict::Holds, ["holds", "hold"]),
        (Verdict::Partly, ["holds in part", "hold in part"]),
        (Verdict::NoDifference, ["shows no difference", "show no difference"]),
        (Verdict::Contradicted, ["is contradicted", "are contradicted"]),
        (Verdict::Inconclusive, ["is undecided", "are undecided"]),
        (Verdict::NotTestable, ["cannot be tested"; 2]),
    ];
    let clause = |(verdict, verbs): (Verdict, [&str; 2])| {
        let places = verdicts.iter().positions(|own| *own == Some(verdict)).collect_vec();
        let verb = verbs[usize::from(places.len() > 1)];
        (!places.is_empty()).then(|| format!("{} {verb}", numbered(&places)))
    };
    let clauses = words.into_iter().filter_map(clause).join("; ");
    (!clauses.is_empty()).then(|| format!("{opening}, {clauses}."))
}

/// `claims 1, 2 and 5`
fn numbered(places: &[usize]) -> String {
    match places.len() {
        1 => format!("claim {}", places[0] + 1),
        2..=12 => format!("claims {}", listed(places.iter().map(|at| at + 1), 12)),
        count => counted(count, "claim"),
    }
}

fn speed_against_published(replay: &Replay) -> Option<String> {
    let work = |entry: &Entry| {
        let case = &entry.case;
        (case.algorithm.clone(), case.operation, case.bytes, entry.round_trip)
    };
    let published: HashMap<_, _> = replay.sources[0].entries.iter().map(|e| (work(e), e)).collect();
    let ratio = |ours: &Entry| Some(published.get(&work(ours))?.time?.value / ours.time?.value);
    let ratios = replay.sources.get(1)?.entries.iter().filter_map(ratio);
    let range = <[f64; 2]>::from(ratios.minmax().into_option()?);
    let times = range.map(|ratio| Unit::Plain.show(ratio)).into_iter().dedup().join(" to ");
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

/// At the first experiment's smallest and largest size.
fn cipher_share(replay: &Replay) -> Option<String> {
    let first = replay.sources.get(1)?;
    let pairs = first.entries.iter().filter_map(|whole| Some((whole, replay.bare_call(whole)?)));
    let pairs = pairs.filter(|(whole, _)| whole.case.bytes > 0).collect_vec();
    let sizes = pairs.iter().map(|(whole, _)| whole.case.bytes).minmax().into_option()?;
    let at = |bytes: u64| {
        let own = pairs.iter().filter(|(whole, _)| whole.case.bytes == bytes);
        let shares = own.filter_map(|(whole, part)| Some(part.time?.value / whole.time?.value));
        let range = <[f64; 2]>::from(shares.minmax().into_option()?);
        let shares = range.map(labels::share).into_iter().dedup().join(" to ");
        Some(format!("{shares} of the time at {}", units::size(bytes)))
    };
    let ends = <[u64; 2]>::from(sizes).into_iter().dedup().filter_map(at).join(", and ");
    Some(format!(
        "{}, the cipher itself takes {ends}; the rest goes to {}.",
        capitalised(&labels::source_phrase(replay, first)),
        labels::overhead(&pairs)
    ))
}
