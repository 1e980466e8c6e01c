//! What was left out of a recommendation, and why.

use analysis::advice::{Caveat, Condition, Need, Recommendation, Shortlist};
use catalogue::{Algorithm, Bound};
use itertools::Itertools;
use results::Case;
use results::units::size;
use selection::BackendSpec;

use super::sources::cited;
use super::usage::bound;
use crate::run::facets;
use crate::text::{capitalised, if_any, joined, listed};
use crate::{Block, Cell, Section, Table};

/// Why there is no choice, if there is none.
pub fn advice_refusal(advice: &Recommendation) -> Option<String> {
    cut_short(advice.need, &advice.cut_rivals).or_else(|| {
        let (unmet, _) = advice.shortlist.removed.last().filter(|_| advice.ranked.is_empty())?;
        let why = refusal(advice.need, &advice.shortlist, &wanted_where(advice, unmet))?;
        Some(joined([why, within_key_limits(advice).unwrap_or_default()], "\n  "))
    })
}

/// How to get back the candidates that cannot take so many messages.
fn within_key_limits(advice: &Recommendation) -> Option<String> {
    let is_count = |unmet: &Condition| matches!(unmet, Condition::KeyLimit(limit) if limit.most != Bound::None);
    let removed = advice.shortlist.removed.iter().filter(|(unmet, _)| is_count(unmet));
    let ids = listed(removed.flat_map(|(_, rows)| rows).map(|row| &row.id), 2);
    let cure = advice.need.purpose.fewer_messages.as_ref().filter(|_| !ids.is_empty())?;
    Some(format!("the limit of one key ruled out {ids}: {cure}"))
}

/// Names the candidates that could have won, if the run ended before any.
pub(super) fn cut_short(need: &Need, rivals: &[Case]) -> Option<String> {
    let names = rivals.iter().map(|case| format!("{} on {}", case.algorithm, case.backend));
    (!rivals.is_empty()).then(|| {
        format!(
            "no choice for {}: the run ended before {}, which could have won\n  \
             measure with more --time or without it, or name fewer libraries with --backend",
            need.purpose.id,
            listed(names, 3)
        )
    })
}

/// Stands in the place of the choice.
pub(super) fn no_choice(refusal: Option<String>) -> Section {
    let sentences = |why: String| why.lines().map(|line| capitalised(line.trim()) + ".").join(" ");
    Section::new("", refusal.map(sentences).map(Block::Objection))
}

/// Names the condition that removed the last candidate. `place` says where a figure was wanted.
pub(super) fn refusal(need: &Need, shortlist: &Shortlist, place: &str) -> Option<String> {
    let (unmet, last) = shortlist.removed.last()?;
    Some(format!(
        "nothing qualifies for {}: no candidate {}\n  that removed the last of them: {}",
        need.purpose.id,
        condition(unmet, place),
        listed(last.iter().map(|row| &row.id), 4)
    ))
}

pub(super) fn left_out(advice: &Recommendation) -> Section {
    let row = |(unmet, removed): &(Condition, Vec<&Algorithm>)| {
        [listed(removed.iter().map(|row| &row.id), 3), reason(unmet, &wanted_where(advice, unmet))]
            .map(Cell::text)
    };
    let table =
        Table::new(["algorithms", "reason"]).with_rows(advice.shortlist.removed.iter().map(row));
    Section::new("Left out", [Block::Table(table)]).on_pages()
}

/// A warning for each algorithm that is in only by `--allow`.
pub(super) fn admitted(shortlist: &Shortlist) -> impl Iterator<Item = String> {
    shortlist.admitted.iter().map(|(unmet, row)| {
        let (id, why) = (&row.id, reason(unmet, ""));
        format!("{id} is admitted by --allow. Otherwise it is left out: {why}. {}", row.reason)
    })
}

pub(super) fn software_aes(advice: &Recommendation) -> Option<String> {
    let caution = &catalogue::advice().without_aes_instructions;
    advice.turns_on_software_aes().then(|| caution.text.clone())
}

/// The choice is only the best of what could be measured. This warns of better ones.
pub(super) fn unmeasured_rivals(advice: &Recommendation) -> Option<String> {
    let caution = &catalogue::advice().without_aes_instructions;
    let (status, is_software_aes) =
        (advice.ranked.first()?.algorithm.status, advice.is_software_aes());
    let is_preferred = |row: &Algorithm| is_software_aes && caution.instead.contains(&row.id);
    let mut rivals = advice.unmeasured_rivals();
    rivals.retain(|row| row.status < status || is_preferred(row));
    let preferred = rivals.iter().find(|row| is_preferred(row)).map(|row| &row.id);
    let others = listed(rivals.iter().filter(|row| !is_preferred(row)).map(|row| &row.id), 4);
    let sentences = [
        is_software_aes.then(|| caution.text.clone()),
        preferred.map(|id| format!("Prefer {id}, which could not be measured here.")),
        (!others.is_empty()).then(|| format!("Rated higher, but not measured: {others}.")),
        (!rivals.is_empty())
            .then(|| "`cipherbench list backends` shows other libraries to try.".into()),
    ];
    Some(joined(sentences.into_iter().flatten(), " ")).filter(|text| !text.is_empty())
}

pub(super) fn unmeasured_equals(advice: &Recommendation) -> Option<String> {
    let status = advice.ranked.first()?.algorithm.status;
    let equals = advice.unmeasured_rivals().into_iter().filter(|row| row.status == status);
    let ids = Some(listed(equals.map(|row| &row.id), 4)).filter(|ids| !ids.is_empty())?;
    Some(format!("Rated as highly, but not measured: {ids}."))
}

pub(super) fn caveat(caveat: &Caveat) -> Option<String> {
    Some(match caveat {
        Caveat::MeasuredAs(case) => {
            let conditions = Some(facets::conditions(case)).filter(|words| !words.is_empty())?;
            format!("The figures are not those of a plain call: {conditions}.")
        }
        Caveat::TimedOtherwise(labels) => {
            format!("Left out for being timed in another way: {}.", listed(labels, 4))
        }
        Caveat::KeyParsedBeforehand(operation) => format!(
            "The file has {operation} only with its key parsed off the clock, which flatters some \
             libraries. Measure with --scope call,setup to count it."
        ),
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

/// Why an algorithm that fails the condition is left out.
pub(super) fn reason(unmet: &Condition, place: &str) -> String {
    match unmet {
        Condition::Status => "legacy or broken".into(),
        Condition::Integrity => "does not detect changes".into(),
        Condition::StrengthBits(bits) => format!("under {bits} bits of strength"),
        Condition::Stated(text) => format!("not one that {text}"),
        Condition::Policy(policy) => format!("outside --policy {}", policy.id),
        Condition::KeyLimit(limit) if limit.most == Bound::None => {
            cited("its nonces must not be random", Some(&limit.source))
        }
        Condition::KeyLimit(limit) => {
            cited(&format!("one key takes {}", bound(limit)), Some(&limit.source))
        }
        Condition::Operation(operation) => format!("has no {operation}"),
        Condition::Bytes(bytes) => format!("cannot take {} at once", size(*bytes)),
        Condition::Measured { .. } => format!("no correct, measured figure{place}"),
    }
}

/// What follows "no candidate".
fn condition(condition: &Condition, place: &str) -> String {
    match condition {
        Condition::Status => "is neither legacy nor broken".into(),
        Condition::Integrity => "detects changes".into(),
        Condition::StrengthBits(bits) => format!("has {bits} bits of strength"),
        Condition::Stated(text) => (*text).into(),
        Condition::Policy(policy) => format!("meets --policy {}", policy.id),
        Condition::KeyLimit(limit) => {
            format!("stays within its limit: one key takes {}", bound(limit))
        }
        Condition::Operation(operation) => format!("has {operation}"),
        Condition::Bytes(bytes) => format!("takes {} at once", size(*bytes)),
        Condition::Measured { .. } => format!("has a correct, measured figure{place}"),
    }
}

/// The backends and sizes that were asked for, so that the user sees what to change.
fn wanted_where(advice: &Recommendation, unmet: &Condition) -> String {
    let Condition::Measured { sizes: measured } = unmet else { return String::new() };
    let (mut text, mix) = (on_backends(advice.need), &advice.evidence.mix);
    if !measured.is_empty() && !mix.sizes().all(|bytes| measured.contains(&bytes)) {
        let wanted = listed(mix.sizes().map(size), 6);
        let held = listed(measured.iter().copied().map(size), 6);
        text += &format!(" at {wanted} (there are figures for {held})");
    }
    text
}

pub(super) fn on_backends(need: &Need) -> String {
    let labels = need.backends.iter().map(BackendSpec::short_label).join(" or ");
    if_any(labels, |labels| format!(" on {labels}"))
}
