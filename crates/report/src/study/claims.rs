//! The `claims` table: each claim's verdict on the published figures and on this machine.

use analysis::study::{Finding, Judged, Replay, Verdict};
use itertools::Itertools;
use results::study::Bounds;

use super::{evidence, finding, labels, lead_plots};
use crate::text::{if_any, joined};
use crate::{Block, Cell, Section, Table, Tone};

pub(super) const COLUMNS: [&str; 6] =
    ["claim", "published", "here", "evidence", "machine", "finding"];

/// Whose figures each finding rests on, its verdict, and its evidence.
fn by_source(replay: &Replay, judged: &Judged) -> Vec<(String, Verdict, String)> {
    let worded = |(at, finding): (Option<usize>, &Finding)| {
        let source = at.map(|at| &replay.sources[at]);
        let name = match source {
            Some(source) if source.is_published => source.name.clone(),
            _ => joined(["here", source.map_or("", |source| &source.name)], ", "),
        };
        (name, finding.verdict, evidence::of(replay, judged.claim, source, finding))
    };
    let measured = judged.measured.iter().map(|(at, finding)| (*at, finding));
    judged.published.iter().map(|finding| (Some(0), finding)).chain(measured).map(worded).collect()
}

pub(super) fn data(replay: &Replay, judged: &Judged) -> Vec<Cell> {
    let sentence = |(source, verdict, evidence)| format!("[{source}: {verdict}] {evidence}");
    vec![
        Cell::text(&judged.claim.text),
        cell(judged.as_published().unwrap_or(Verdict::NotTestable)),
        cell(judged.here().unwrap_or(Verdict::NotTestable)),
        by_source(replay, judged).into_iter().map(sentence).join(" ").into(),
        judged.here().map(|_| replay.run.label.as_str()).into(),
        finding::of(replay, judged).into(),
    ]
}

fn cell(verdict: Verdict) -> Cell {
    Cell::text(verdict).toned(match verdict {
        Verdict::Holds => Tone::Good,
        Verdict::Contradicted => Tone::Bad,
        Verdict::Partly => Tone::Caution,
        Verdict::NoDifference | Verdict::Inconclusive => Tone::Plain,
        Verdict::NotTestable => Tone::Faint,
    })
}

pub(super) fn verdicts(heading: &str, replay: &Replay) -> Section {
    let claims = &replay.claims;
    let others = claims.iter().flat_map(|judged| judged.measured.iter().skip(1));
    let others = others.filter_map(|(at, _)| *at).unique().collect_vec();
    let row = |(at, judged): (usize, &Judged)| {
        let other = |wanted: &usize| {
            let found = judged.measured.iter().find(|(at, _)| *at == Some(*wanted));
            found.map(|(_, finding)| cell(finding.verdict)).into()
        };
        let own = [
            (at + 1).into(),
            Cell::text(&judged.claim.text),
            judged.as_published().map(cell).into(),
            judged.here().map(cell).into(),
        ];
        own.into_iter().chain(others.iter().map(other)).collect_vec()
    };
    let names = others.iter().map(|&at| replay.sources[at].name.as_str());
    let table = Table::new(["no.", "claim", "published", "here"].into_iter().chain(names))
        .with_rows(claims.iter().enumerate().map(row))
        .without_empty_columns();
    Section::keyed(heading, [Block::Table(table)], key(replay)).view_of("claims")
}

/// Explains the columns and the verdicts that the table has.
fn key(replay: &Replay) -> String {
    let measured = || replay.claims.iter().flat_map(|judged| &judged.measured);
    let has = |verdict| measured().any(|(_, finding)| finding.verdict == verdict);
    let first = replay.sources.get(1).map(|source| labels::source_phrase(replay, source));
    let first = if_any(first.unwrap_or_default(), |words| {
        format!(", {words} where that has the claim's cases")
    });
    let here = format!(
        "“Here” is on this machine{first}; it does not refute a result from another processor."
    );
    let has_published = !replay.sources[0].entries.is_empty();
    let key = [
        (has_published, "“Published” is by the authors' own figures, as printed."),
        (measured().next().is_some(), &here),
        (has(Verdict::Contradicted), "Contradicted: surely false somewhere."),
        (has(Verdict::Partly), "Partly: surely true in places, and nowhere surely false."),
        (has(Verdict::NoDifference), "No difference: within 10%, and neither side surely leads."),
        (has(Verdict::Inconclusive), "Inconclusive: the times vary too much to tell."),
    ];
    joined(key.map(|(applies, text)| if applies { text } else { "" }), " ")
}

pub(super) fn findings(replay: &Replay) -> Section {
    let block = |(number, judged): (usize, &Judged)| Block::Finding {
        claim: format!("{number}. {}", judged.claim.text),
        text: finding::of(replay, judged),
        plot: lead_plots::of(replay, judged, number),
    };
    Section::new("Findings", (1..).zip(&replay.claims).map(block)).view_of("claims")
}

pub(super) fn evidence(replay: &Replay) -> Section {
    let claims = &replay.claims;
    let blocks = claims.iter().enumerate().flat_map(|(at, judged)| {
        let line = |(source, verdict, evidence)| format!("{source}: {verdict}. {evidence}");
        let heading = joined([&judged.claim.text, &needs(judged.claim.bounds)], " ");
        [
            Block::Paragraph(format!("{}. {heading}", at + 1)),
            Block::List(by_source(replay, judged).into_iter().map(line).collect()),
        ]
    });
    let key = "A lead is how many times better the first side is, so below 1 it is behind. \
        The brackets hold the true lead with 99% confidence.";
    Section::keyed("Evidence", blocks, key).view_of("claims").on_pages().into_detail()
}

fn needs(bounds: Bounds) -> String {
    match (bounds.at_least, bounds.at_most) {
        (None, None) => String::new(),
        (Some(least), None) => format!("(Taken as a lead of {least}× or more.)"),
        (None, Some(most)) => format!("(Taken as a lead of up to {most}×.)"),
        (Some(least), Some(most)) => format!("(Taken as a lead of {least}× to {most}×.)"),
    }
}
