//! A recommendation as a document: the choice, why, the runners-up, and the rules for its use.

use analysis::Run;
use analysis::advice::{Candidate, Caveat, Condition, Mix, Rate, Recommendation};
use catalogue::{Algorithm, Headline, Source};
use itertools::Itertools;
use results::units::size;
use results::{BackendSpec, Basis, Verdict};

use crate::run::{facets, machine, marks, trust};
use crate::text::{counted, joined, listed};
use crate::{Block, Cell, Document, Section, Shown, Table, Tone, Unit};

/// How many algorithms the terminal shows. Pages and `--table recommend` have every row.
const MOST_ALGORITHMS: usize = 6;

pub fn of_advice(advice: &Recommendation) -> Document {
    let runs = Run::all(std::slice::from_ref(advice.results));
    let rows = runs[0].rows.iter().collect_vec();
    let mut sections = Vec::new();
    if let Some(choice) = advice.ranked.first() {
        let heading = format!("Use {} on {}", choice.algorithm.id, choice.backend);
        sections.extend([
            Section::new("", machine::in_brief(&runs[0])).shown(Shown::InTerminal),
            Section::new("", warnings(advice, &runs[0]).into_iter().map(Block::Warning)),
            Section::new(heading, [Block::List(reasons(advice, choice))]),
            table(advice, "Runners-up", &leaders(advice)).shown(Shown::InTerminal),
            table(advice, "Every candidate", &advice.ranked.iter().collect_vec())
                .shown(Shown::OnPages)
                .view_of("recommend"),
            rules(advice, choice.algorithm),
        ]);
    }
    sections.extend([left_out(advice), trust::faults(&rows)]);
    if !rows.is_empty() {
        let proof = Section::new("", [Block::Note(trust::proof(&rows))]);
        let about = [proof].into_iter().chain(machine::in_full(&runs));
        sections.extend(about.map(|section| section.shown(Shown::OnPages)));
    }
    let title = format!("What to use for {}", advice.need.purpose.id);
    Document { title, sections, data: vec![("recommend", data(advice))] }
}

/// Why there is no choice, if there is none.
pub fn advice_refusal(advice: &Recommendation) -> Option<String> {
    let (unmet, last) = advice.shortlist.removed.last().filter(|_| advice.ranked.is_empty())?;
    Some(format!(
        "nothing qualifies for {}: no candidate {}\n  that removed the last of them: {}",
        advice.need.purpose.id,
        condition(advice, unmet),
        listed(last.iter().map(|row| &row.id), 4)
    ))
}

fn warnings(advice: &Recommendation, run: &Run) -> Vec<String> {
    let purpose = advice.need.purpose;
    let is_odd =
        |bytes: &u64| !purpose.usual_bytes.is_empty() && !purpose.usual_bytes.contains(bytes);
    let odd = advice.evidence.mix.sizes().find(is_odd).map(|bytes| {
        let usual = purpose.usual_bytes.iter().map(|&bytes| size(bytes)).join(", ");
        format!("{} is no usual size for a {}; those are {usual}.", size(bytes), purpose.call)
    });
    trust::warnings(run)
        .into_iter()
        .chain(advice.evidence.caveats.iter().filter_map(caveat))
        .chain(odd)
        .collect()
}

fn reasons(advice: &Recommendation, choice: &Candidate) -> Vec<String> {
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

fn why_first(advice: &Recommendation) -> String {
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
        (_, 1) => format!("To {} {}", operations[0], mix(&advice.evidence.mix)),
        _ => format!("To {}, in equal parts, {}", listed(operations, 4), mix(&advice.evidence.mix)),
    }
}

fn speed(advice: &Recommendation, candidate: &Candidate) -> String {
    let [bytes, calls] = rates(advice, candidate).map(|cell| cell.text);
    let calls = calls.replace("/s", &format!(" {}s a second", advice.need.purpose.call));
    format!("{} on one core.", joined([bytes, calls], ", or "))
}

fn load(advice: &Recommendation, choice: &Candidate) -> Option<String> {
    let rate = match advice.need.rate? {
        Rate::BytesPerSecond(bytes) => Unit::BytesPerSecond.show(bytes),
        Rate::CallsPerSecond(calls) => Unit::PerSecond.show(calls),
    };
    Some(format!(
        "{rate} keeps {} cores busy with this alone, by the observed figure, which includes \
             neighbours and stalls.",
        Unit::Plain.show(advice.cores(choice)?)
    ))
}

fn rates(advice: &Recommendation, candidate: &Candidate) -> [Cell; 2] {
    let calls = 1e9 / candidate.measurement.ns_per_call().value;
    let bytes = Some(calls * advice.evidence.mix.mean_bytes()).filter(|&bytes| bytes > 0.0);
    let mut bytes = Cell::number(bytes, Unit::BytesPerSecond);
    if candidate.algorithm.kind.headline() == Headline::Time {
        bytes = bytes.worded("");
    }
    [bytes, Cell::number(calls, Unit::PerSecond)]
}

/// The chosen algorithm on every backend, and the next few on their best.
fn leaders<'a>(advice: &'a Recommendation) -> Vec<&'a Candidate> {
    let best =
        advice.ranked.iter().unique_by(|row| &row.algorithm.id).take(MOST_ALGORITHMS).collect_vec();
    let is_shown = |row: &&Candidate| {
        row.algorithm.id == best[0].algorithm.id
            || best.iter().any(|best| std::ptr::eq(*best, *row))
    };
    advice.ranked.iter().filter(is_shown).collect()
}

fn table(advice: &Recommendation, heading: &str, candidates: &[&Candidate]) -> Section {
    let is_observed = |row: &Candidate| row.measurement.basis() != Basis::Quiet;
    let row = |&row: &&Candidate| {
        let [bytes, calls] = rates(advice, row);
        let speed = if bytes.text.is_empty() { calls } else { bytes };
        let mark = if is_observed(row) { "~" } else { "" };
        let (ratio, verdict) = match row.ratio.verdict {
            Verdict::Baseline => (Cell::default(), Cell::text("choice").toned(Tone::Good)),
            _ if row.is_tied() => (marks::ratio(&row.ratio), "tie".into()),
            verdict => (marks::ratio(&row.ratio), Cell::text(verdict)),
        };
        [
            Cell::text(&row.algorithm.id),
            Cell::text(&row.backend),
            speed.clone().worded(format!("{mark}{}", speed.text)),
            ratio,
            verdict,
            Cell::number(advice.cores(row), Unit::Plain),
            row.algorithm.strength_bits.into(),
        ]
    };
    let columns = ["algorithm", "backend", "speed", "against the choice", "", "cores", "strength"];
    let table = Table::new(columns).keyed(2).with_rows(candidates.iter().map(row));
    let observed = candidates.iter().any(|row| is_observed(row)).then_some(
            "~ is observed, with neighbours and stalls; a ratio with such a row is observed on both sides.",
        );
    let more = (candidates.len() < advice.ranked.len()).then_some("`--table recommend` shows all.");
    let key = joined(["Strength is in bits."].into_iter().chain(observed).chain(more), " ");
    Section::keyed(heading, [Block::Table(table.without_empty_columns())], key)
}

fn rules(advice: &Recommendation, algorithm: &Algorithm) -> Section {
    let rules =
        advice.need.purpose.rules_for(algorithm).map(|rule| cited(&rule.text, Some(&rule.source)));
    Section::new("To use it safely", [Block::List(rules.collect())])
}

fn left_out(advice: &Recommendation) -> Section {
    let row = |(unmet, removed): &(Condition, Vec<&Algorithm>)| {
        [condition(advice, unmet).into(), listed(removed.iter().map(|row| &row.id), 3).into()]
    };
    let table = Table::new(["each candidate", "which rules out"]);
    Section::new(
        "Left out",
        [Block::Table(table.with_rows(advice.shortlist.removed.iter().map(row)))],
    )
}

fn data(advice: &Recommendation) -> Table {
    let columns = "rank algorithm backend bytes_per_second calls_per_second verdict \
            cores_needed reason basis ratio ratio_low ratio_high";
    let row = |(at, row): (usize, &Candidate)| {
        let [bytes, calls] = rates(advice, row);
        let (low, high) = row.ratio.interval.filter(|_| at > 0).unzip();
        let reason = match row.ratio.verdict {
            Verdict::Baseline => why_first(advice),
            _ if row.is_tied() => "It is a tie with the choice.".into(),
            _ => {
                format!("It has {} the speed of the choice.", Unit::Ratio.show(row.ratio.value))
            }
        };
        [
            (at + 1).into(),
            Cell::text(&row.algorithm.id),
            Cell::text(&row.backend),
            bytes,
            calls,
            Cell::text(row.ratio.verdict),
            Cell::number(advice.cores(row), Unit::Plain),
            format!("{reason} {}", row.algorithm.reason).into(),
            Cell::text(row.measurement.basis()),
            Cell::number(row.ratio.value, Unit::Ratio),
            Cell::number(low, Unit::Ratio),
            Cell::number(high, Unit::Ratio),
        ]
    };
    Table::new(columns.split(' ')).with_rows(advice.ranked.iter().enumerate().map(row))
}

fn cited(text: &str, source: Option<&str>) -> String {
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

fn caveat(caveat: &Caveat) -> Option<String> {
    Some(match caveat {
        Caveat::MeasuredAs(case) => {
            let conditions = Some(facets::conditions(case)).filter(|words| !words.is_empty())?;
            format!("The figures are not those of a plain call: {conditions}.")
        }
        Caveat::TimedOtherwise(labels) => {
            format!("Left out for being timed in another way: {}.", listed(labels, 4))
        }
        &Caveat::NearestSize { usual, nearest } => {
            let (usual, nearest) = (size(usual), size(nearest));
            format!("The file has no figures for {usual}; its nearest size is {nearest}.")
        }
        Caveat::UnsharedOperations(operations) => {
            let lacking = listed(operations, 4);
            format!("Not every candidate has a figure for {lacking}, so none is judged on it.")
        }
        Caveat::PartlyMeasured(ids) => {
            format!("Left out for lack of some size or operation: {}.", listed(ids, 4))
        }
    })
}

/// What follows "each candidate".
fn condition(advice: &Recommendation, condition: &Condition) -> String {
    match condition {
        Condition::Status => "is neither legacy nor broken".into(),
        Condition::Integrity => "detects changes".into(),
        Condition::StrengthBits(bits) => format!("has {bits} bits of strength"),
        Condition::Stated(text) => (*text).into(),
        Condition::Policy(policy) => format!("meets --policy {}", policy.id),
        Condition::Bytes(bytes) => format!("takes {} at once", size(*bytes)),
        Condition::Measured { sizes } => {
            format!("has a correct, measured figure{}", wanted_where(advice, sizes))
        }
    }
}

/// The backends and sizes that were asked for, so that the user sees what to change.
fn wanted_where(advice: &Recommendation, measured: &[u64]) -> String {
    let (backends, mix) = (&advice.need.backends, &advice.evidence.mix);
    let mut text = String::new();
    if !backends.is_empty() {
        text += &format!(" on {}", backends.iter().map(BackendSpec::short_label).join(" or "));
    }
    if !measured.is_empty() && !mix.sizes().all(|bytes| measured.contains(&bytes)) {
        let wanted = listed(mix.sizes().map(size), 6);
        let held = listed(measured.iter().copied().map(size), 6);
        text += &format!(" at {wanted} (there are figures for {held})");
    }
    text
}
