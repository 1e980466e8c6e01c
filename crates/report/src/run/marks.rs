//! The cells that carry a figure or an algorithm, their marks, and the key to the marks.

use std::collections::{HashMap, HashSet};

use analysis::{Row, Run};
use itertools::Itertools;
use results::{Basis, Case, Estimate, Ratio, Verdict};

use super::row::{speed, status_mark};
use crate::{Block, Cell, Section, SpeedUnit, Tone, Unit};

const KEY: [(&str, &str); 10] = [
    ("±", "uncertainty"),
    ("*", "fastest"),
    ("=", "tied with it"),
    ("?", "not surely slower"),
    ("~", "may include interference from other programs"),
    ("†", "legacy"),
    ("‡", "broken"),
    ("enc/dec", "is encryption's speed over decryption's, at the largest size"),
    ("rough", "is ±100% or more"),
    ("once", "was timed once, so its uncertainty is unknown"),
];

pub(super) fn algorithm(row: &Row) -> Cell {
    let (mark, tone) = status_mark(row);
    Cell::text(&row.case.algorithm).noted(mark.trim()).toned(tone)
}

/// Its speed with its uncertainty, or a word for why there is none.
pub(crate) fn figure_in(row: &Row, unit: SpeedUnit) -> Cell {
    let Some((summary, (figure, unit))) = row.summary.as_ref().zip(speed(row, unit)) else {
        let (word, tone) = match &row.record.outcome {
            outcome if outcome.is_fault() => (outcome.status(), Tone::Bad),
            outcome if outcome.is_cut() => ("cut", Tone::Faint),
            _ => ("n/a", Tone::Faint),
        };
        return Cell::default().worded(word).toned(tone);
    };
    uncertain(figure, unit, summary.basis)
}

/// A measured figure with its uncertainty.
pub(crate) fn uncertain(figure: Estimate, unit: Unit, basis: Basis) -> Cell {
    let spread = figure.interval.map(|(low, high)| (high - low) / 2.0 / figure.value);
    let uncertainty = match spread {
        Some(spread) if spread < 0.99 => format!("±{}%", (spread * 100.0).round().max(1.0)),
        Some(_) => "rough".into(),
        None => "once".into(),
    };
    let observed = if basis == Basis::Quiet { "" } else { "~" };
    let cell = Cell::number(figure.value, unit);
    cell.clone().worded(format!("{observed}{}", cell.text)).noted(uncertainty)
}

/// The one thing that a reader must know of figures on this basis, if there is any.
pub(crate) fn interference(basis: Basis) -> &'static str {
    match basis {
        Basis::Quiet => "",
        _ => "The figures may include interference from other programs.",
    }
}

/// A share of something that noise can put above the whole.
pub(crate) fn share(share: Option<f64>) -> Cell {
    let cell = Cell::number(share, Unit::Share);
    if share > Some(1.0) { cell.worded("full") } else { cell }
}

/// A ratio, with its interval as the note.
pub(crate) fn ratio(ratio: &Ratio) -> Cell {
    lead(ratio.estimate())
}

/// As `ratio`, for one that has no verdict.
pub(crate) fn lead(ratio: Estimate) -> Cell {
    let bounds = |(low, high)| format!("({} to {})", Unit::Plain.show(low), Unit::Plain.show(high));
    Cell::number(ratio.value, Unit::Ratio).noted(ratio.interval.map(bounds).unwrap_or_default())
}

/// A ratio, with its verdict as the note.
pub(super) fn judged(ratio: f64, verdict: Verdict) -> Cell {
    Cell::number(ratio, Unit::Ratio).noted(format!("({verdict})")).toned(tone(verdict))
}

pub(crate) fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Faster => Tone::Good,
        Verdict::Slower => Tone::Caution,
        _ => Tone::Plain,
    }
}

/// Marks each row of a run with how it stands against its baseline.
pub(super) struct Standings<'a> {
    pub baseline: Option<&'a str>,
    pub unit: SpeedUnit,
    entrants: HashMap<Case, usize>,
}

impl<'a> Standings<'a> {
    pub(super) fn of(run: &Run<'a>, unit: SpeedUnit) -> Self {
        let measured = run.rows.iter().filter(|row| row.is_measured());
        let entrants = measured.counts_by(|row| row.case.contest());
        Self { baseline: run.results.settings.baseline.as_deref(), unit, entrants }
    }

    /// The figure, marked if it wins its contest or may do so.
    pub(super) fn figure(&self, row: &Row) -> Cell {
        let (mark, tone) = match row.verdict().filter(|_| self.baseline.is_none()) {
            Some(Verdict::Baseline) if self.entrants[&row.case.contest()] > 1 => ("*", Tone::Good),
            Some(Verdict::Equivalent) => ("=", Tone::Good),
            Some(Verdict::Inconclusive) => ("?", Tone::Plain),
            _ => return figure_in(row, self.unit),
        };
        let cell = figure_in(row, self.unit);
        Cell { note: format!("{:4} {mark}", cell.note), tone, ..cell }
    }

    /// The ratio and the verdict, where the user named a baseline.
    pub(super) fn ratio(&self, row: &Row) -> Cell {
        let ratio = self.baseline.and(row.summary.as_ref()).and_then(|summary| summary.ratio);
        ratio.zip(row.verdict()).map(|(ratio, verdict)| judged(ratio, verdict)).into()
    }
}

/// Explains the marks that these sections use, and no others.
pub(crate) fn key(sections: &[Section]) -> Block {
    let mut used = HashSet::new();
    for block in sections.iter().flat_map(|section| &section.blocks) {
        let Block::Table(table) = block else { continue };
        used.extend(table.columns.last().map(String::as_str));
        for cell in table.rows.iter().flatten().filter(|cell| !cell.note.is_empty()) {
            used.extend(cell.note.starts_with('±').then_some("±"));
            used.extend(cell.note.split(' ').chain(cell.text.starts_with('~').then_some("~")));
        }
    }
    let entries = KEY.iter().filter(|(mark, _)| used.contains(mark));
    Block::Note(entries.map(|(mark, meaning)| format!("{mark}\u{a0}{meaning}")).join("; "))
}
