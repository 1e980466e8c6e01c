//! Chooses the rows of one plot, so that it compares like with like.

use analysis::{Row, by_library, group_by, representatives};
use catalogue::Status;
use itertools::Itertools;
use results::Case;

use super::gallery::left_out;
use super::row::marked_algorithm;
use crate::text::joined;

/// Splits what is plotted by library, unless it is all of one algorithm.
pub(super) fn like_with_like<T>(items: Vec<T>, case: impl Fn(&T) -> &Case) -> Vec<Vec<T>> {
    let is_one_algorithm = items.iter().map(|item| &case(item).algorithm).all_equal();
    group_by(items, |item| (!is_one_algorithm).then(|| case(item).backend.clone()))
}

pub(super) struct Panel<'a> {
    pub rows: Vec<&'a Row<'a>>,
    /// What it leaves out.
    pub note: String,
}

impl<'a> Panel<'a> {
    /// Splits ranked rows of several algorithms by library. One that has them all makes the others'
    /// panels needless, but for the first.
    pub(super) fn all(ranked: &[&'a Row<'a>], most: usize) -> Vec<Self> {
        Self::led_by(None, ranked, most)
    }

    /// As `all`, with one library's panel first if it has anything to compare.
    pub(super) fn led_by(library: Option<&str>, ranked: &[&'a Row<'a>], most: usize) -> Vec<Self> {
        let algorithms = ranked.iter().unique_by(|row| &row.case.algorithm).count();
        if algorithms == 1 {
            return vec![Self::new(ranked, most)];
        }
        let mut libraries = by_library(ranked);
        libraries.sort_by_key(|rows| rows.len() == 1 || library != Some(&rows[0].case.backend));
        let complete = libraries.iter().position(|rows| rows.len() == algorithms);
        let is_needed = |at: usize| at == 0 || complete.is_none_or(|complete| at == complete);
        let needed = libraries.iter().enumerate().filter(|&(at, _)| is_needed(at));
        needed.map(|(_, rows)| Self::of_library(rows, most)).collect()
    }

    /// The fastest of many could all be modes of AES, and leave out the ciphers it is set against.
    fn of_library(ranked: &[&'a Row<'a>], most: usize) -> Self {
        let rows = representatives(ranked);
        match ranked.len() > most && rows.len() <= most {
            true => {
                let note =
                    format!("{} of {} are shown; the table has all.", rows.len(), ranked.len());
                Self { rows, note }
            }
            false => Self::new(ranked, most),
        }
    }

    pub(super) fn new(ranked: &[&'a Row<'a>], most: usize) -> Self {
        let rows = ranked.iter().copied().take(most).collect_vec();
        Self { note: left_out(rows.len(), ranked.len(), "fastest"), rows }
    }

    pub(super) fn has_one_library(&self) -> bool {
        self.rows.iter().map(|row| &row.case.backend).all_equal()
    }

    fn has_one_algorithm(&self) -> bool {
        self.rows.len() > 1 && self.rows.iter().map(|row| &row.case.algorithm).all_equal()
    }

    /// Says what the rows share, after the rest of the title.
    pub(super) fn title(&self, rest: &str) -> String {
        let first = self.rows[0];
        match (self.has_one_library(), self.has_one_algorithm()) {
            (true, _) => format!("{rest} on {}", first.case.backend),
            (_, true) => format!("{rest} with {}", marked_algorithm(first)),
            _ => rest.into(),
        }
    }

    /// Says what the title does not.
    pub(super) fn label(&self, row: &Row) -> String {
        match (self.has_one_library(), self.has_one_algorithm()) {
            (true, _) => marked_algorithm(row),
            (_, true) => row.case.backend.clone(),
            _ => format!("{} on {}", marked_algorithm(row), row.case.backend),
        }
    }

    pub(super) fn labels(&self) -> Vec<String> {
        self.rows.iter().map(|row| self.label(row)).collect()
    }

    pub(super) fn caption(&self) -> String {
        let has = |status| {
            self.rows.iter().any(|row| row.algorithm.is_some_and(|own| own.status == status))
        };
        let marks = [(Status::Legacy, "†\u{a0}legacy."), (Status::Broken, "‡\u{a0}broken.")];
        let key = marks.into_iter().filter(|&(status, _)| has(status)).map(|(_, meaning)| meaning);
        joined([self.note.as_str()].into_iter().chain(key), " ")
    }
}
