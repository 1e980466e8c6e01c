//! The `claims` table: each claim's verdict on the published figures and on this machine.

use analysis::study::{Finding, Judged, Replay, Verdict};
use itertools::Itertools;
use results::study::Bounds;

use super::evidence;
use crate::text::{counted, joined, listed};
use crate::{Block, Cell, Section, Table, Tone};

pub(super) const COLUMNS: [&str; 5] = ["claim", "published", "here", "evidence", "machine"];

/// Whose figures each finding rests on, its verdict, and its evidence.
fn findings(replay: &Replay, judged: &Judged) -> Vec<(String, Verdict, String)> {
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
        findings(replay, judged).into_iter().map(sentence).join(" ").into(),
        judged.here().map(|_| replay.run.label.as_str()).into(),
    ]
}

fn cell(verdict: Verdict) -> Cell {
    Cell::text(verdict).toned(match verdict {
        Verdict::Holds => Tone::Good,
        Verdict::Contradicted => Tone::Bad,
        Verdict::Inconclusive => Tone::Plain,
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
    let published = claims.iter().filter_map(Judged::as_published).collect_vec();
    let here = claims.iter().filter_map(Judged::here).collect_vec();
    let tallies = [tally("On the published figures", &published), tally("Here", &here)];
    let key = [
        (!here.is_empty(), "\"Here\" is the first experiment that has the claim's cases."),
        (!published.is_empty(), "Published figures are taken as printed."),
        (!here.is_empty(), "A result here does not refute one from another processor."),
    ];
    let key = joined(key.map(|(applies, text)| if applies { text } else { "" }), " ");
    let blocks = [Block::Paragraph(joined(tallies, " ")), Block::Table(table)];
    Section::keyed(heading, blocks, key).view_of("claims")
}

fn tally(lead: &str, verdicts: &[Verdict]) -> String {
    let words = [
        (Verdict::Holds, "upheld"),
        (Verdict::Contradicted, "contradicted"),
        (Verdict::Inconclusive, "inconclusive"),
        (Verdict::NotTestable, "not testable"),
    ];
    match listed(evidence::tally(verdicts, &words), 4) {
        counts if counts.is_empty() => counts,
        counts => format!("{lead}, of {}: {counts}.", counted(verdicts.len(), "claim")),
    }
}

pub(super) fn evidence(replay: &Replay) -> Section {
    let claims = &replay.claims;
    let blocks = claims.iter().enumerate().flat_map(|(at, judged)| {
        let line = |(source, verdict, evidence)| format!("{source}: {verdict}. {evidence}");
        let heading = joined([&judged.claim.text, &needs(judged.claim.bounds)], " ");
        [
            Block::Paragraph(format!("{}. {heading}", at + 1)),
            Block::List(findings(replay, judged).into_iter().map(line).collect()),
        ]
    });
    let key = "A lead is how many times better the first side is, so below 1 it is behind. \
        A measured lead has its interval in brackets.";
    Section::keyed("Evidence", blocks, key).view_of("claims")
}

fn needs(bounds: Bounds) -> String {
    match (bounds.at_least, bounds.at_most) {
        (None, None) => String::new(),
        (Some(least), None) => format!("(Taken as a lead of {least}× or more.)"),
        (None, Some(most)) => format!("(Taken as a lead of up to {most}×.)"),
        (Some(least), Some(most)) => format!("(Taken as a lead of {least}× to {most}×.)"),
    }
}
