//! Two results files, case by case, and the gate that fails a build on a slowdown.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use itertools::Itertools;
use results::{Case, Ratio, Results};

use crate::Document;
use crate::run::fleet::rule_between;
use crate::run::row::{Row, Run};
use crate::text::counted;

mod view;

/// The data tables of a comparison's document.
pub const COMPARE_TABLES: [&str; 3] = ["compare", "unmatched", "changes"];

pub struct Comparison<'a> {
    before: Run<'a>,
    after: Run<'a>,
    /// The cases that both sides measured.
    pairs: Vec<Pair>,
    /// Every other case that either side measured, or that is wrong or failed afterwards.
    unmatched: Vec<(Option<usize>, Option<usize>)>,
    margin: Option<f64>,
}

/// Rows are given by their place in their run.
struct Pair {
    before: usize,
    after: usize,
    ratio: Ratio,
    fails_gate: bool,
}

/// What a comparison comes to, with a sentence for the log. The first that applies is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// A case turned wrong or failed.
    Broken(String),
    Slower(String),
    /// Too little can be compared to pass.
    Unjudged(String),
    Passed(String),
}

/// Refuses to set figures beside each other that had different things on the clock.
pub fn check_methods<'a>(files: impl IntoIterator<Item = &'a Results>) -> Result<()> {
    let methods = files.into_iter().map(|file| file.method).unique().collect_vec();
    ensure!(
        methods.len() <= 1,
        "the files were measured by different methods (versions {}), so their figures cannot be \
         compared\n  measure again with one version of cipherbench",
        methods.iter().join(" and ")
    );
    Ok(())
}

impl<'a> Comparison<'a> {
    /// With a `margin`, such as 0.05, a case that surely takes longer by more fails the gate.
    pub fn new(before: &'a Results, after: &'a Results, margin: Option<f64>) -> Result<Self> {
        check_methods([before, after])?;
        let (before, after) = (Run::new("before".into(), before), Run::new("after".into(), after));
        let matches = match_rows(&before, &after);
        let rule = rule_between(&before, &after);
        let ratio = |&(old, new): &(Option<usize>, Option<usize>)| {
            let (old, new) = (old?, new?);
            let ratio = rule.ratio(after.rows[new].record, before.rows[old].record)?;
            Some(Pair { before: old, after: new, ratio, fails_gate: false })
        };
        let (mut pairs, mut unmatched): (Vec<Pair>, Vec<_>) =
            matches.into_iter().map(|sides| ratio(&sides).ok_or(sides)).partition_result();
        let cautious = rule.among(pairs.len());
        for pair in &mut pairs {
            let (old, new) = (before.rows[pair.before].record, after.rows[pair.after].record);
            let interval = || cautious.ratio(new, old)?.interval;
            pair.fails_gate = is_beyond(pair.ratio.value, margin)
                && interval().is_some_and(|(_, high)| high < 1.0);
        }
        let matters = |row: &Row| row.is_measured() || row.record.outcome.is_fault();
        unmatched.retain(|&(old, new)| {
            old.is_some_and(|at| before.rows[at].is_measured())
                || new.is_some_and(|at| matters(&after.rows[at]))
        });
        Ok(Self { before, after, pairs, unmatched, margin })
    }

    pub fn document(&self) -> Document {
        view::document(self)
    }

    pub fn conclusion(&self) -> Conclusion {
        let is_fault = |row: Option<&Row>| row.is_some_and(|row| row.record.outcome.is_fault());
        let broken = self.unmatched().filter(|&(old, new)| is_fault(new) && !is_fault(old)).count();
        let slower = self.pairs.iter().filter(|pair| pair.fails_gate).count();
        let judged = self.pairs.iter().filter(|pair| pair.ratio.interval.is_some()).count();
        let measured = self.before.rows.iter().filter(|row| row.is_measured()).count();
        // Single precision gives back the digits that were typed.
        let margin = self.margin.map(|margin| format!("{}%", (margin * 100.0) as f32));
        match margin {
            _ if broken > 0 => {
                Conclusion::Broken(format!("{} turned wrong or failed.", counted(broken, "case")))
            }
            Some(margin) if slower > 0 => Conclusion::Slower(format!(
                "The gate fails: {} of {} surely slower, by more than {margin}.",
                slower,
                counted(self.pairs.len(), "case"),
            )),
            _ if self.pairs.is_empty() => Conclusion::Unjudged(
                "No case was measured in both files. Give both runs the same arguments.".into(),
            ),
            Some(_) if 2 * judged < measured => Conclusion::Unjudged(format!(
                "The gate cannot pass: {judged} of the {} measured before can be judged, which is \
                 under half. Give both runs the same arguments, and time enough for several passes.",
                counted(measured, "case"),
            )),
            Some(margin) => Conclusion::Passed(format!(
                "The gate passes: of {}, none is surely slower by more than {margin}.{}",
                counted(judged, "case"),
                self.doubts(),
            )),
            None => Conclusion::Passed(String::new()),
        }
    }

    /// A pass on noisy runs must not read as proof that nothing slowed.
    fn doubts(&self) -> String {
        let may_be_slower =
            |pair: &&Pair| pair.ratio.interval.is_some_and(|(low, _)| is_beyond(low, self.margin));
        match self.pairs.iter().filter(may_be_slower).count() {
            0 => String::new(),
            count => format!(" In {count}, the times vary too much to rule that out."),
        }
    }

    /// What a reader must know before trusting the conclusion.
    pub fn warnings(&self) -> Vec<String> {
        let measured = |row: Option<&Row>| row.is_some_and(Row::is_measured);
        let is_doubtful =
            |pair: &&Pair| is_beyond(pair.ratio.value, self.margin) && !pair.fails_gate;
        let counts = [
            (self.unmatched().filter(|sides| measured(sides.0)).count(), "Measured only before"),
            (self.unmatched().filter(|sides| measured(sides.1)).count(), "Measured only after"),
            (
                self.unmatched().filter(|sides| !measured(sides.0) && !measured(sides.1)).count(),
                "Wrong or failed after, and not measured before",
            ),
            (
                self.pairs.iter().filter(is_doubtful).count(),
                "Beyond the margin, but too uncertain to fail the gate",
            ),
        ];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        let mut warnings = counts
            .map(|(count, what)| format!("{what}: {}.", counted(count, "case")))
            .collect_vec();
        if self.before.results.machine.processor != self.after.results.machine.processor {
            warnings.push("The processors differ, so the ratios compare machines too.".into());
        }
        warnings
    }

    fn unmatched(&self) -> impl Iterator<Item = (Option<&Row<'a>>, Option<&Row<'a>>)> {
        self.unmatched.iter().map(|(old, new)| {
            (old.map(|at| &self.before.rows[at]), new.map(|at| &self.after.rows[at]))
        })
    }
}

/// Whether, at this ratio of speeds, a call takes longer by more than the margin.
fn is_beyond(ratio: f64, margin: Option<f64>) -> bool {
    margin.is_some_and(|margin| ratio * (1.0 + margin) < 1.0)
}

/// Whether each side has a single backend, in which case its label does not matter.
fn is_one_on_one(before: &Run, after: &Run) -> bool {
    [before, after].iter().all(|run| run.rows.iter().map(|row| &row.case.backend).all_equal())
}

fn match_rows(before: &Run, after: &Run) -> Vec<(Option<usize>, Option<usize>)> {
    let is_one_on_one = is_one_on_one(before, after);
    let key = |row: &Row| match is_one_on_one {
        true => Case { backend: String::new(), ..row.case.clone() },
        false => row.case.clone(),
    };
    let old: HashMap<Case, usize> = before.rows.iter().map(key).zip(0..).collect();
    let new = after.rows.iter().zip(0..).map(|(row, at)| (old.get(&key(row)).copied(), Some(at)));
    let mut matches = new.collect_vec();
    let matched: HashSet<usize> = matches.iter().filter_map(|(old, _)| *old).collect();
    let lost = (0..before.rows.len()).filter(|at| !matched.contains(at));
    matches.extend(lost.map(|at| (Some(at), None)));
    matches
}
