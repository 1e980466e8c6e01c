//! Why the choice was made, and what it costs.

use analysis::advice::{Candidate, Drawback, Mix, Rate, Recommendation};
use catalogue::Headline;
use itertools::Itertools;
use results::units::size;
use results::{Operation, Verdict};

use super::sources::cited;
use super::{exclusions, grounds};
use crate::run::marks;
use crate::text::{counted, joined, listed};
use crate::{Cell, Unit};

pub(super) fn heading(advice: &Recommendation, choice: &Candidate) -> String {
    let apart = &advice.need.purpose.apart;
    match apart.iter().find(|(kind, _)| Some(*kind) == advice.need.kind) {
        Some((_, words)) => format!("{words}, use {}", named(advice, choice)),
        None => format!("Use {}", named(advice, choice)),
    }
}

/// The protocol's names for it. Empty where it has none.
pub(super) fn protocol_name(advice: &Recommendation, candidate: &Candidate) -> String {
    let names = &advice.need.purpose.names;
    candidate.algorithms().filter_map(|row| names.get(&row.id)).join(" with ")
}

/// A token's algorithms are known by the protocol's names alone.
pub(super) fn short_name(advice: &Recommendation, candidate: &Candidate) -> String {
    match advice.need.purpose.apart.is_empty() {
        true => candidate.id(),
        false => protocol_name(advice, candidate),
    }
}

/// `aes-128-gcm on ring`, or `ES256 (ecdsa-p256-sha256) on node`
fn named(advice: &Recommendation, candidate: &Candidate) -> String {
    match protocol_name(advice, candidate) {
        none if none.is_empty() => format!("{} on {}", candidate.id(), candidate.backend),
        name => format!("{name} ({}) on {}", candidate.id(), candidate.backend),
    }
}

pub(super) fn reasons(advice: &Recommendation, choice: &Candidate) -> Vec<String> {
    let (algorithm, speeds) = (choice.algorithm, joined(speeds(advice, choice), ", or "));
    let figure = format!("{}: {speeds} on one core.", work(advice));
    let mut reasons = vec![
        why_first(advice),
        joined([&figure, marks::interference(choice.ratio.basis)], " "),
        load(advice, choice).unwrap_or_default(),
        cited(&algorithm.reason, algorithm.source.as_deref()),
        own_drawback(choice).unwrap_or_default(),
        faster_aside(advice, choice).unwrap_or_default(),
        exclusions::software_aes(advice).filter(|_| !advice.is_software_aes()).unwrap_or_default(),
        exclusions::unmeasured_equals(advice).unwrap_or_default(),
        grounds::library(advice.results, &choice.backend),
    ];
    reasons.extend(advice.need.purpose.notes.clone());
    reasons
        .extend(advice.need.policies.iter().flat_map(|policy| policy.notes_on(algorithm)).cloned());
    reasons
}

pub(super) fn reasons_in_brief(advice: &Recommendation, choice: &Candidate) -> Vec<String> {
    let field = advice.ranked.iter().filter(|own| own.competes_with(choice)).collect_vec();
    let is_sure = field[1..].iter().all(|other| other.ratio.verdict == Verdict::Slower);
    let why = match (field.len(), is_sure) {
        (1, _) => "It is the only advised candidate that was measured.".into(),
        (count, true) => format!("It is the fastest of {count} advised candidates."),
        (count, false) => format!("Of {count} advised candidates, none is surely faster."),
    };
    let speed = speeds(advice, choice).into_iter().find(|speed| !speed.is_empty());
    let figure = format!("{}: {} on one core.", work(advice), speed.unwrap_or_default());
    let reasons = [
        Some(why),
        load(advice, choice).or(Some(figure)),
        own_drawback(choice),
        exclusions::software_aes(advice).filter(|_| !advice.is_software_aes()),
    ];
    reasons.into_iter().flatten().collect()
}

/// The advised candidates after the choice, with their speeds over its own.
pub(super) fn runners_up(advice: &Recommendation) -> Vec<String> {
    let (choice, others) = advice.ranked.split_first().expect("there is a choice");
    let entry = |other: &Candidate| {
        let is_same = other.backend == choice.backend;
        let library = if is_same { String::new() } else { format!(" on {}", other.backend) };
        let speed =
            if other.is_tied() { "a tie".into() } else { Unit::Ratio.show(other.ratio.value) };
        format!("{}{library} ({speed})", short_name(advice, other))
    };
    others.iter().filter(|other| other.competes_with(choice)).map(entry).collect()
}

pub(super) fn why_first(advice: &Recommendation) -> String {
    let (choice, all) = advice.ranked.split_first().expect("there is a choice");
    let others = all.iter().filter(|other| other.competes_with(choice)).collect_vec();
    let name = |other: &Candidate| format!("{} on {}", other.id(), other.backend);
    let fit = if others.len() < all.len() { "advised candidate" } else { "candidate" };
    // A noisy candidate further down may be the real winner.
    let next = others.iter().find_or_first(|other| other.ratio.verdict != Verdict::Slower);
    let Some(next) = next else { return format!("It is the only {fit}.") };
    let tied = others.iter().copied().filter(|other| other.is_tied()).collect_vec();
    let is_sure = tied.iter().all(|other| other.ratio.verdict == Verdict::Equivalent);
    let how = if is_sure { "It is" } else { "Within the noise, it is" };
    let tie = format!("{how} a tie with {}.", listed(tied.iter().map(|other| name(other)), 3));
    let is_lesser = |other: &&Candidate| other.algorithm.standing() < choice.algorithm.standing();
    let lead = Unit::Ratio.show(1.0 / next.ratio.value);
    let field = counted(others.len() + 1, fit);
    match (tied.iter().any(is_lesser), tied.is_empty(), next.ratio.verdict) {
        (true, ..) => {
            format!("{tie} Ties go to the more widely standardised, then to the better status.")
        }
        (_, false, _) => format!("{tie} They stand alike, so take whichever suits you."),
        (.., Verdict::Slower) => {
            format!("It is the fastest of {field}, at {lead} the speed of {}.", name(next))
        }
        _ => format!(
            "It leads {field}, at {lead} the speed of {}, but the times vary too much to be sure.",
            name(next)
        ),
    }
}

fn in_words(drawback: Drawback) -> &'static str {
    match drawback {
        Drawback::SoftwareAes => "it runs the rounds of AES without AES instructions",
        Drawback::Tables => "many libraries look it up in tables, whose timing can leak the key",
        Drawback::Stated(reason) => reason,
        Drawback::Status => "its status is only acceptable",
    }
}

fn own_drawback(choice: &Candidate) -> Option<String> {
    let drawback = in_words(choice.drawback?);
    Some(format!("Nothing better qualifies and was measured, though {drawback}."))
}

/// The fastest of those that were passed over for safety.
fn faster_aside(advice: &Recommendation, choice: &Candidate) -> Option<String> {
    let is_faster = |other: &&Candidate| other.ratio.verdict == Verdict::Faster;
    let other =
        advice.ranked.iter().filter(is_faster).find(|other| !other.competes_with(choice))?;
    let cure = match other.drawback? {
        Drawback::SoftwareAes => String::new(),
        _ => format!(" `--allow {}` lets it win.", other.algorithm.id),
    };
    Some(format!(
        "{} has {} its speed, but {}.{cure}",
        named(advice, other),
        Unit::Ratio.show(other.ratio.value),
        in_words(other.drawback?)
    ))
}

/// What the figures are of.
fn work(advice: &Recommendation) -> String {
    let (purpose, operations) = (advice.need.purpose, &advice.evidence.operations);
    let (verbs, mix) = (listed(operations.iter().copied().map(verb), 4), mix(&advice.evidence.mix));
    match (purpose.bytes, advice.need.operation) {
        (None, Some(operation)) => format!("For `{operation}` alone"),
        (None, None) => format!("For {}", purpose.about),
        _ if operations.len() == 1 => format!("To {verbs} {mix}"),
        _ => format!("To {verbs} {mix}, in equal parts"),
    }
}

fn verb(operation: Operation) -> String {
    if operation == Operation::Mac { "authenticate".into() } else { operation.to_string() }
}

/// `1.20 GB/s`, which may be empty, and `1,170,000 messages a second`
fn speeds(advice: &Recommendation, candidate: &Candidate) -> [String; 2] {
    let [bytes, calls] = rates(advice, candidate).map(|cell| cell.text);
    let calls = calls.replace("/s", &format!(" {}s a second", advice.need.purpose.call));
    [bytes, calls]
}

fn load(advice: &Recommendation, choice: &Candidate) -> Option<String> {
    let (rate, cores) = (rate(advice.need.rate?), Unit::Plain.show(advice.cores(choice)?));
    Some(format!("{rate} keeps {cores} cores busy with this alone."))
}

pub(super) fn rates(advice: &Recommendation, candidate: &Candidate) -> [Cell; 2] {
    let calls = 1e9 / candidate.time().value;
    let bytes = Some(calls * advice.evidence.mix.mean_bytes()).filter(|&bytes| bytes > 0.0);
    let mut bytes = Cell::number(bytes, Unit::BytesPerSecond);
    if counts_calls(advice) {
        bytes = bytes.worded("");
    }
    [bytes, Cell::number(calls, Unit::PerSecond)]
}

/// Whether speeds are in calls a second. All of a purpose's candidates share one unit.
pub(super) fn counts_calls(advice: &Recommendation) -> bool {
    advice.need.purpose.work.keys().any(|kind| kind.headline() == Headline::Time)
}

fn mix(mix: &Mix) -> String {
    let part = |&(bytes, share): &(u64, f64)| match mix.0.len() {
        1 => size(bytes),
        _ => format!("{} ({})", size(bytes), Unit::Share.show(share)),
    };
    listed(mix.0.iter().map(part), 6)
}

pub(super) fn rate(rate: Rate) -> String {
    match rate {
        Rate::BytesPerSecond(bytes) => Unit::BytesPerSecond.show(bytes),
        Rate::CallsPerSecond(calls) => Unit::PerSecond.show(calls),
    }
}
