//! Runs of one machine in order, with each case set against the run before.

use itertools::Itertools;
use results::{Case, Ratio, Verdict};
use strum::{Display, EnumString, VariantArray};

use crate::compare::rule_between;
use crate::{Row, Run, group_by};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Order {
    Dates,
    Given,
}

impl Order {
    /// Sorts the runs, and says whether any moved. Without a date for each, they stay as given.
    pub fn arrange(self, runs: &mut [Run]) -> bool {
        let start = |run: &Run| run.results.settings.start();
        let must_move = self == Self::Dates
            && runs.iter().all(|run| start(run).is_some())
            && !runs.is_sorted_by_key(start);
        if must_move {
            runs.sort_by_key(start);
        }
        must_move
    }
}

/// One case through the runs that have it, measured or not.
pub struct Track<'a> {
    pub steps: Vec<Step<'a>>,
}

pub struct Step<'a> {
    /// Its run's place among the runs.
    pub run: usize,
    pub row: &'a Row<'a>,
    /// The place of the latest earlier run that measured the case, and the speed over that one's.
    pub against: Option<(usize, Ratio)>,
}

/// A track for each case. Where every run has a single backend its label does not matter, as in
/// a comparison.
pub fn tracks<'a>(runs: &'a [Run<'a>]) -> Vec<Track<'a>> {
    let has_one_backend = |run: &Run| run.rows.iter().map(|row| &row.case.backend).all_equal();
    let is_one_backend = runs.iter().all(has_one_backend);
    let key = |&(_, row): &(usize, &Row)| match is_one_backend {
        true => Case { backend: String::new(), ..row.case.clone() },
        false => row.case.clone(),
    };
    let rows =
        runs.iter().enumerate().flat_map(|(at, run)| run.rows.iter().map(move |row| (at, row)));
    let track = |rows: Vec<(usize, &'a Row<'a>)>| {
        let mut before: Option<(usize, &Row)> = None;
        let step = |(run, row): (usize, &'a Row<'a>)| {
            let against = before.and_then(|(at, old)| {
                Some((at, rule_between(&runs[at], &runs[run]).ratio(row.record, old.record)?))
            });
            if row.is_measured() {
                before = Some((run, row));
            }
            Step { run, row, against }
        };
        Track { steps: rows.into_iter().map(step).collect() }
    };
    group_by(rows, key).into_iter().map(track).collect()
}

impl<'a> Track<'a> {
    pub fn measured(&self) -> impl DoubleEndedIterator<Item = &Step<'a>> + Clone {
        self.steps.iter().filter(|step| step.row.is_measured())
    }

    /// The labels of the backends that measured it, in the order that they first did.
    pub fn backends(&self) -> Vec<&str> {
        self.measured().map(|step| step.row.case.backend.as_str()).unique().collect()
    }

    /// The steps that are surely faster or slower than the one before, with their ratios.
    pub fn changes(&self) -> impl Iterator<Item = (&Step<'a>, Ratio)> {
        let ratios = self.steps.iter().filter_map(|step| Some((step, step.against?.1)));
        ratios.filter(|(_, ratio)| matches!(ratio.verdict, Verdict::Faster | Verdict::Slower))
    }

    /// The speed in the last run that measured it over that in the first.
    pub fn overall(&self, runs: &[Run]) -> Option<Ratio> {
        let mut measured = self.measured();
        let (first, last) = (measured.next()?, measured.next_back()?);
        rule_between(&runs[first.run], &runs[last.run]).ratio(last.row.record, first.row.record)
    }
}
