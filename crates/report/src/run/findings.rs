//! What a run found, in a few plain sentences made from its verdicts.

use analysis::{Row, Run, contests, group_by};
use itertools::Itertools;
use results::{Case, Operation, Verdict};

use super::facets::{self, describe};
use super::row::{name, speed};
use super::{devices, scaling, scopes};
use crate::text::{counted, joined, listed};
use crate::unit::grouped;
use crate::{SpeedUnit, Unit};

const MOST_CONTESTS: usize = 8;

pub(super) fn of(run: &Run, unit: SpeedUnit) -> Vec<String> {
    let rows = run.rows.iter().collect_vec();
    let mut findings = match &run.results.settings.baseline {
        Some(baseline) => against(baseline, &rows),
        None => winners(&rows, unit),
    };
    findings.extend(devices::findings(run));
    findings.extend([scopes::finding(&rows), scaling::finding(&rows)].into_iter().flatten());
    findings
}

fn against(baseline: &str, rows: &[&Row]) -> Vec<String> {
    let judged = rows.iter().filter_map(|row| {
        let verdict = row.verdict().filter(|&verdict| verdict != Verdict::Baseline)?;
        Some((describe(row.case), row.summary.as_ref()?.ratio?, verdict))
    });
    tally(&format!("Against {baseline}"), &judged.collect_vec())
}

/// Counts the verdicts of named ratios, and gives the furthest sure one each way.
pub(crate) fn tally(lead: &str, ratios: &[(String, f64, Verdict)]) -> Vec<String> {
    let with = |verdict| ratios.iter().filter(move |(_, _, own)| *own == verdict);
    let counts = [Verdict::Faster, Verdict::Slower, Verdict::Equivalent, Verdict::Inconclusive]
        .map(|verdict| (with(verdict).count(), verdict))
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, verdict)| format!("{} {verdict}", grouped(count as u64)));
    let overall = match ratios.len() {
        0 => format!("{lead}, no case can be compared."),
        count => format!("{lead}, of {}: {}.", counted(count, "case"), listed(counts, 4)),
    };
    let extreme = |what: &str, (name, ratio, _): &(String, f64, Verdict)| {
        format!("The largest {what} is {name}, at {} the speed.", Unit::Ratio.show(*ratio))
    };
    let gain = with(Verdict::Faster).max_by(|a, b| a.1.total_cmp(&b.1)).map(|r| extreme("gain", r));
    let loss = with(Verdict::Slower).min_by(|a, b| a.1.total_cmp(&b.1)).map(|r| extreme("loss", r));
    [Some(overall), loss, gain].into_iter().flatten().collect()
}

/// For each subject, who wins at its largest size, and at its smallest if that is another.
fn winners(rows: &[&Row], unit: SpeedUnit) -> Vec<String> {
    let mut contests = contests(rows);
    // A password hash is slow on purpose, so without a rival there is nothing to find.
    contests.retain(|contest| contest.len() > 1 || contest[0].case.parameters.is_empty());
    let mut subjects = group_by(contests, |contest| facets::subject(contest[0]));
    subjects.iter_mut().for_each(|sizes| sizes.sort_by_key(|contest| contest[0].case.bytes));
    subjects.sort_by_key(|sizes| {
        let Case { scope, jobs, threads, operation, .. } = *sizes[0][0].case;
        let is_upkeep = matches!(operation, Operation::Keygen | Operation::Export);
        (scope, jobs, threads, sizes[0][0].kind(), is_upkeep, operation)
    });
    // The kinds take turns, so that a long run still speaks of them all.
    let kinds = group_by(0..subjects.len(), |&at| subjects[at][0][0].kind());
    let turns = kinds.into_iter().flat_map(|places| places.into_iter().enumerate()).sorted();
    let chosen = turns.map(|(_, at)| at).take(MOST_CONTESTS).sorted();
    let finding = |at: usize| {
        let (smallest, largest) = (&subjects[at][0], &subjects[at][subjects[at].len() - 1]);
        let mut sentences = vec![Some(standing(largest, "at", unit)), safer(largest, unit)];
        if name(smallest[0]) != name(largest[0]) {
            sentences.extend([Some(standing(smallest, "At", unit)), safer(smallest, unit)]);
        }
        let subject = facets::subject(largest[0]);
        format!("{subject}: {}", joined(sentences.into_iter().flatten(), " "))
    };
    chosen.map(finding).collect()
}

fn standing(contest: &[&Row], at: &str, unit: SpeedUnit) -> String {
    let (winner, others) = (contest[0], &contest[1..]);
    let place = match facets::message(winner.case) {
        message if message.is_empty() => message,
        message => format!("{at} {message}, "),
    };
    let close = others.iter().filter(|row| row.verdict() != Some(Verdict::Slower)).collect_vec();
    let (name, rivals) =
        (contestant(winner, contest), listed(close.iter().map(|row| contestant(row, contest)), 2));
    let figure = figure(winner, unit);
    match others.first().and_then(|next| Some((next, next.summary.as_ref()?.ratio?))) {
        None => format!("{place}{name} runs at {figure}."),
        Some((next, ratio)) if close.is_empty() => {
            let (lead, next) = (Unit::Ratio.show(1.0 / ratio), contestant(next, contest));
            format!("{place}{name} is fastest, at {figure}: {lead} the speed of {next}.")
        }
        Some(_) if close.iter().all(|row| row.verdict() == Some(Verdict::Equivalent)) => {
            format!("{place}{name} ties for fastest with {rivals}, at {figure}.")
        }
        Some(_) => format!("{place}{name} leads at {figure}, but is not surely ahead of {rivals}."),
    }
}

/// A winner that must not be used is no answer.
fn safer(contest: &[&Row], unit: SpeedUnit) -> Option<String> {
    let status = contest[0].algorithm.filter(|_| contest[0].is_unsafe())?.status;
    let instead = contest.iter().find(|row| !row.is_unsafe()).map_or_else(String::new, |row| {
        format!(
            "; of those still fit for use, {} leads at {}",
            contestant(row, contest),
            figure(row, unit)
        )
    });
    Some(format!("{} is {status}{instead}.", contest[0].case.algorithm))
}

/// Public-key algorithms of unequal strength are named with it, since the weaker wins too easily.
fn contestant(row: &Row, contest: &[&Row]) -> String {
    let strength = |row: &Row| row.algorithm.filter(|_| row.has_key_pair())?.strength_bits;
    match strength(row).filter(|_| !contest.iter().map(|row| strength(row)).all_equal()) {
        Some(bits) => format!("{} ({bits}-bit strength)", name(row)),
        None => name(row),
    }
}

fn figure(row: &Row, unit: SpeedUnit) -> String {
    match speed(row, unit) {
        Some((time, unit @ Unit::Nanoseconds)) => unit.show(time.value) + " a call",
        Some((speed, unit)) => unit.show(speed.value),
        None => String::new(),
    }
}
