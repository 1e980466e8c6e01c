//! The `claims` table: each claim's verdict on the published figures and on this machine.

use itertools::Itertools;
use results::study::{Bounds, Claim, Test};

use super::judge::{Finding, Verdict, judge};
use super::properties;
use super::source::Source;
use crate::run::row::Run;
use crate::text::{counted, joined, listed};
use crate::{Block, Cell, Section, Table, Tone};

pub(super) const COLUMNS: [&str; 5] = ["claim", "published", "here", "evidence", "machine"];

pub(super) struct Judged<'a> {
    claim: &'a Claim,
    /// `None` if the study has no published figures at all.
    published: Option<Finding>,
    /// By experiment. The first is the verdict `here`; there is none if nothing was measured.
    measured: Vec<(String, Finding)>,
}

impl<'a> Judged<'a> {
    pub(super) fn of(claim: &'a Claim, sources: &[Source], run: &Run) -> Self {
        let on = |source: &Source| Some((source.name.clone(), judge(claim, source, run)?));
        let (published, mut measured) = match claim.test {
            Test::Property { property, expected } if property.is_of_mode() => {
                let finding = properties::of_modes(claim.modes(), property, expected, run.results);
                (None, vec![(String::new(), finding)])
            }
            _ => (judge(claim, &sources[0], run), sources[1..].iter().filter_map(on).collect()),
        };
        if run.rows.is_empty() {
            measured.clear();
        } else if measured.is_empty() {
            let finding = Finding::not_testable("This run lacks the cases that it is about.");
            measured.push((String::new(), finding));
        }
        let published = published.unwrap_or(Finding::not_testable("It has no published figures."));
        Self { claim, published: (!sources[0].entries.is_empty()).then_some(published), measured }
    }

    fn as_published(&self) -> Option<Verdict> {
        self.published.as_ref().map(|finding| finding.verdict)
    }

    fn here(&self) -> Option<Verdict> {
        self.measured.first().map(|(_, finding)| finding.verdict)
    }

    fn findings(&self) -> impl Iterator<Item = (String, &Finding)> {
        let measured = self.measured.iter().map(|(name, own)| (joined(["here", name], ", "), own));
        self.published.iter().map(|own| ("published".into(), own)).chain(measured)
    }

    pub(super) fn data(&self, machine: &str) -> Vec<Cell> {
        let sentence = |(source, finding): (String, &Finding)| {
            format!("[{source}: {}] {}", finding.verdict, finding.evidence)
        };
        vec![
            Cell::text(&self.claim.text),
            cell(self.as_published().unwrap_or(Verdict::NotTestable)),
            cell(self.here().unwrap_or(Verdict::NotTestable)),
            self.findings().map(sentence).join(" ").into(),
            self.here().map(|_| machine).into(),
        ]
    }
}

fn cell(verdict: Verdict) -> Cell {
    Cell::text(verdict).toned(match verdict {
        Verdict::Holds => Tone::Good,
        Verdict::Contradicted => Tone::Bad,
        Verdict::Inconclusive => Tone::Plain,
        Verdict::NotTestable => Tone::Faint,
    })
}

pub(super) fn verdicts(heading: &str, claims: &[Judged]) -> Section {
    let others = claims.iter().flat_map(|judged| judged.measured.iter().skip(1));
    let others = others.map(|(name, _)| name.as_str()).unique().collect_vec();
    let row = |(at, judged): (usize, &Judged)| {
        let other = |wanted: &&str| {
            let found = judged.measured.iter().find(|(name, _)| name == wanted);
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
    let table = Table::new(["no.", "claim", "published", "here"].iter().chain(&others).copied())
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
    match listed(Verdict::counted(verdicts, words), 4) {
        counts if counts.is_empty() => counts,
        counts => format!("{lead}, of {}: {counts}.", counted(verdicts.len(), "claim")),
    }
}

pub(super) fn evidence(claims: &[Judged]) -> Section {
    let blocks = claims.iter().enumerate().flat_map(|(at, judged)| {
        let line = |(source, finding): (String, &Finding)| {
            format!("{source}: {}. {}", finding.verdict, finding.evidence)
        };
        let heading = joined([&judged.claim.text, &needs(judged.claim.bounds)], " ");
        [
            Block::Paragraph(format!("{}. {heading}", at + 1)),
            Block::List(judged.findings().map(line).collect()),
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
