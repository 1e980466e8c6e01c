//! Several machines side by side, each set against the first.

use std::collections::HashMap;

use analysis::compare::rule_between;
use analysis::{Row, Run, group_by};
use itertools::Itertools;
use results::{Case, Ratio};

use super::facets::{self, Facet, in_words};
use super::panel::Panel;
use super::{findings, gallery, marks, plots};
use crate::text::joined;
use crate::{BarSeries, Block, Cell, Plot, Section, SpeedUnit, Unit};

const MOST_BARS: usize = 24;

pub(super) struct Fleet<'a> {
    runs: &'a [Run<'a>],
    rows: Vec<HashMap<&'a Case, &'a Row<'a>>>,
    /// One row for each case that any machine measured.
    cases: Vec<&'a Row<'a>>,
    unit: SpeedUnit,
}

impl<'a> Fleet<'a> {
    pub(super) fn of(runs: &'a [Run<'a>], unit: SpeedUnit) -> Self {
        let rows = runs.iter().map(|run| run.rows.iter().map(|row| (row.case, row)).collect());
        let measured = runs.iter().flat_map(|run| &run.rows).filter(|row| row.is_measured());
        let cases = measured.unique_by(|row| row.case).collect();
        Self { runs, rows: rows.collect(), cases, unit }
    }

    fn against_first(&self, machine: usize, case: &Case) -> Option<Ratio> {
        let row = |at: usize| self.rows[at].get(case).map(|row| row.record);
        let rule = rule_between(&self.runs[0], &self.runs[machine]);
        rule.ratio(row(machine).filter(|_| machine > 0)?, row(0)?)
    }

    pub(super) fn findings(&self) -> Vec<String> {
        let finding = |(at, run): (usize, &Run)| {
            let ratios = self.cases.iter().filter_map(|row| {
                let ratio = self.against_first(at, row.case)?;
                Some((in_words(row.case), ratio.value, ratio.verdict))
            });
            let lead = format!("On {} against {}", run.label, self.runs[0].label);
            findings::tally(&lead, &ratios.collect_vec()).join(" ")
        };
        self.runs.iter().enumerate().skip(1).map(finding).collect()
    }

    pub(super) fn tables(&self) -> Vec<Section> {
        let cell = |at: usize, case: &Case| {
            let figure =
                Cell::from(self.rows[at].get(case).map(|row| marks::figure_in(row, self.unit)));
            match self.against_first(at, case) {
                Some(Ratio { value, verdict, .. }) => {
                    let note = format!("{:4} {} {verdict}", figure.note, Unit::Ratio.show(value));
                    Cell { note, tone: marks::tone(verdict), ..figure }
                }
                None => figure,
            }
        };
        let section = |rows: Vec<&'a Row<'a>>| {
            let cells = |case| (0..self.runs.len()).map(|at| cell(at, case)).collect();
            let lines = rows.iter().map(|&row| (row, cells(row.case))).collect();
            use Facet::*;
            let ignored = [Machine, Parameters, Operation, Aad, Chunk, Scope, Threads, Jobs];
            let table = facets::table(lines, &ignored, self.runs.iter().map(|run| &run.label));
            Section::new(facets::subject(rows[0]), [Block::Table(table)])
        };
        let subjects = group_by(self.cases.iter().copied(), |row| facets::subject(row));
        let mut sections = subjects.into_iter().map(section).collect_vec();
        let first = self.runs.first().map(|run| {
            Block::Note(format!(
                "Ratios are speeds over that on {}, so above 1 is faster. If either figure is \
                 marked ~, both include interference from other programs.",
                run.label
            ))
        });
        sections.push(Section::new("", [marks::key(&sections)].into_iter().chain(first)));
        sections.into_iter().map(|section| section.view_of("cases")).collect()
    }

    pub(super) fn plots(&self) -> Section {
        let machines = self.runs.len().min(Plot::MAX_SERIES);
        let plot = |panel: Panel| {
            let shown = &panel.rows;
            let series = |(run, rows): (&Run, &HashMap<&Case, &Row>)| {
                let bar = |row: &&Row| plots::bar(rows.get(row.case)?, shown[0], self.unit);
                BarSeries { label: run.label.clone(), bars: shown.iter().map(bar).collect() }
            };
            let series = self.runs.iter().zip(&self.rows).take(machines).map(series).collect();
            let left_out = gallery::left_out(machines, self.runs.len(), "first");
            let title = panel.title(&facets::activity(shown[0].case));
            let chart = plots::speed_bars(shown[0], self.unit, panel.labels(), series);
            Plot::new(title, joined([panel.caption(), left_out], " "), chart)
        };
        // The largest size of one machine alone would leave nothing to set beside it.
        let is_shared = |row: &&Row| {
            let own = self.rows.iter().filter_map(|rows| rows.get(row.case));
            own.filter(|row| row.is_measured()).count() > 1
        };
        let shared = self.cases.iter().copied().filter(is_shared).collect_vec();
        let contests = plots::at_largest_size(&shared);
        let panels = contests.iter().flat_map(|own| Panel::all(own, MOST_BARS / machines));
        gallery::section("Side by side", panels.map(plot).collect())
    }
}
