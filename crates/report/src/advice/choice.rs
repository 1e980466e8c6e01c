//! Why the choice was made, what it costs, and how to use it.

use analysis::advice::{Candidate, Mix, Rate, Recommendation};
use catalogue::{Algorithm, Headline, Purpose, Source};
use itertools::Itertools;
use results::units::size;
use results::{Operation, Verdict};

use crate::run::{machine, marks};
use crate::text::{counted, joined, listed};
use crate::{Block, Cell, Section, Unit};

pub(super) fn reasons(advice: &Recommendation, choice: &Candidate) -> Vec<String> {
    let backend = advice.results.backends.iter().find(|backend| backend.label == choice.backend);
    let library = backend.map(machine::version).filter(|version| !version.is_empty());
    let algorithm = choice.algorithm;
    let mut reasons = vec![
        why_first(advice),
        format!("{}: {}", work(advice), speed(advice, choice)),
        load(advice, choice).unwrap_or_default(),
        cited(&algorithm.reason, algorithm.source.as_deref()),
        safer_choice(advice, algorithm).unwrap_or_default(),
        wire_sizes(algorithm),
        library.map(|version| format!("Library: {version}.")).unwrap_or_default(),
    ];
    reasons.extend(advice.need.policies.iter().map(|policy| policy.note.clone()));
    reasons.retain(|reason| !reason.is_empty());
    reasons
}

pub(super) fn why_first(advice: &Recommendation) -> String {
    let (choice, others) = advice.ranked.split_first().expect("there is a choice");
    let name = |other: &Candidate| format!("{} on {}", other.algorithm.id, other.backend);
    // A noisy candidate further down may be the real winner.
    let next = others.iter().find_or_first(|other| other.ratio.verdict != Verdict::Slower);
    let Some(next) = next else { return "It is the only candidate.".into() };
    let tied = others.iter().filter(|other| other.is_tied()).collect_vec();
    let is_sure = tied.iter().all(|other| other.ratio.verdict == Verdict::Equivalent);
    let how = if is_sure { "It is" } else { "Within the noise, it is" };
    let tie = format!("{how} a tie with {}.", listed(tied.iter().map(|other| name(other)), 3));
    let is_lesser = |other: &&Candidate| other.algorithm.standing() < choice.algorithm.standing();
    let lead = Unit::Ratio.show(1.0 / next.ratio.value);
    let field = counted(advice.ranked.len(), "candidate");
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

/// What it would cost to take an algorithm of better status.
fn safer_choice(advice: &Recommendation, chosen: &Algorithm) -> Option<String> {
    let other = advice.ranked.iter().find(|other| other.algorithm.status < chosen.status)?;
    Some(format!(
        "Its status is only {}. The fastest that is {} is {} on {}, at {} its speed.",
        chosen.status,
        other.algorithm.status,
        other.algorithm.id,
        other.backend,
        Unit::Ratio.show(other.ratio.value)
    ))
}

/// What the figures are of.
fn work(advice: &Recommendation) -> String {
    let (purpose, operations) = (advice.need.purpose, &advice.evidence.operations);
    match (purpose.bytes, operations.len()) {
        (None, _) => format!("For {}", purpose.about),
        (_, 1) => format!("To {} {}", verb(operations[0]), mix(&advice.evidence.mix)),
        _ => format!(
            "To {} {}, in equal parts",
            listed(operations.iter().copied().map(verb), 4),
            mix(&advice.evidence.mix)
        ),
    }
}

fn verb(operation: Operation) -> String {
    if operation == Operation::Mac { "authenticate".into() } else { operation.to_string() }
}

fn speed(advice: &Recommendation, candidate: &Candidate) -> String {
    let [bytes, calls] = rates(advice, candidate).map(|cell| cell.text);
    let calls = calls.replace("/s", &format!(" {}s a second", advice.need.purpose.call));
    let basis = marks::basis_words(candidate.measurement.basis());
    format!("{} on one core, {basis}.", joined([bytes, calls], ", or "))
}

fn load(advice: &Recommendation, choice: &Candidate) -> Option<String> {
    let rate = rate(advice.need.rate?);
    Some(format!(
        "{rate} keeps {} cores busy with this alone, interference included.",
        Unit::Plain.show(advice.cores(choice)?)
    ))
}

pub(super) fn rates(advice: &Recommendation, candidate: &Candidate) -> [Cell; 2] {
    let calls = 1e9 / candidate.measurement.ns_per_call().value;
    let bytes = Some(calls * advice.evidence.mix.mean_bytes()).filter(|&bytes| bytes > 0.0);
    let mut bytes = Cell::number(bytes, Unit::BytesPerSecond);
    if candidate.algorithm.kind.headline() == Headline::Time {
        bytes = bytes.worded("");
    }
    [bytes, Cell::number(calls, Unit::PerSecond)]
}

pub(super) fn rules(purpose: &Purpose, algorithm: &Algorithm) -> Section {
    let rules = purpose.rules_for(algorithm).map(|rule| cited(&rule.text, Some(&rule.source)));
    Section::new("To use it safely", [Block::List(rules.collect())])
}

pub(super) fn cited(text: &str, source: Option<&str>) -> String {
    match source.and_then(Source::find) {
        Some(source) => format!("{text} [{source}]"),
        None => text.into(),
    }
}

/// Speed does not show what a public-key algorithm costs to send.
fn wire_sizes(algorithm: &Algorithm) -> String {
    match (algorithm.public_key_bytes as u64, algorithm.output_bytes as u64) {
        (0, _) => String::new(),
        (key, 0) => format!("Its public key takes {}.", size(key)),
        (key, output) => {
            format!("Its public key takes {}, and its output up to {}.", size(key), size(output))
        }
    }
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
