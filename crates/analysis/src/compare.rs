//! Two results files or two sides of one run, case by case, and the gate that fails a build on a slowdown.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use itertools::Itertools;
use results::{Case, Ratio, Results, Rule};

use crate::{Row, Run};

pub struct Comparison<'a> {
    pub before: Run<'a>,
    pub after: Run<'a>,
    /// The cases that both sides measured.
    pub pairs: Vec<Pair>,
    /// Every other case that either side measured, or that is wrong or failed afterwards.
    unmatched: Vec<(Option<usize>, Option<usize>)>,
    /// How many of the cases that were measured before, or that time left out, have no pair.
    missed: usize,
    pub margin: Option<f64>,
}

/// Rows are given by their place in their run.
pub struct Pair {
    pub before: usize,
    pub after: usize,
    pub ratio: Ratio,
    pub fails_gate: bool,
}

/// What a comparison comes to. The first that applies is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// So many cases turned wrong or failed.
    Broken(usize),
    /// So many cases fail the gate.
    Slower(usize),
    /// No case was measured on both sides.
    NothingShared,
    /// Under half of the cases that were measured before have an interval.
    TooFewJudged { judged: usize, measured: usize },
    /// No case fails the gate, but only the `cleared` ones are surely within the margin.
    Undecided { cleared: usize, undecided: usize },
    /// All of so many cases are surely within the margin, if there is one.
    Passed(usize),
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
        Ok(Self::of_matches(before, after, matches, rule, margin))
    }

    /// Sets each case of one run against its named baseline, which stands for "before".
    pub fn race(results: &'a Results, margin: f64) -> Self {
        let [before, after] = ["baseline", "other"].map(|name| Run::new(name.into(), results));
        let sides = results.baselines().into_iter().zip(0..);
        let sides = sides.map(|(baseline, own)| (baseline.map(|(at, _)| at), Some(own)));
        let matches = sides.filter(|(baseline, own)| baseline != own).collect();
        Self::of_matches(before, after, matches, Rule::WITHIN_RUN, Some(margin))
    }

    fn of_matches(
        before: Run<'a>,
        after: Run<'a>,
        matches: Vec<(Option<usize>, Option<usize>)>,
        rule: Rule,
        margin: Option<f64>,
    ) -> Self {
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
        let was_expected = |row: &Row| row.is_measured() || row.record.outcome.is_cut();
        let olds = unmatched.iter().filter_map(|&(old, _)| old);
        let missed = olds.filter(|&at| was_expected(&before.rows[at])).count();
        let matters = |row: &Row| row.is_measured() || row.record.outcome.is_fault();
        unmatched.retain(|&(old, new)| {
            old.is_some_and(|at| before.rows[at].is_measured())
                || new.is_some_and(|at| matters(&after.rows[at]))
        });
        Self { before, after, pairs, unmatched, missed, margin }
    }

    pub fn conclusion(&self) -> Conclusion {
        let is_fault = |row: Option<&Row>| row.is_some_and(|row| row.record.outcome.is_fault());
        let broken = self.unmatched().filter(|&(old, new)| is_fault(new) && !is_fault(old)).count();
        let slower = self.pairs.iter().filter(|pair| pair.fails_gate).count();
        let judged = self.pairs.iter().filter(|pair| pair.ratio.interval.is_some()).count();
        let was_measured = |(old, _): &(Option<&Row>, _)| old.is_some_and(Row::is_measured);
        let measured = self.pairs.len() + self.unmatched().filter(was_measured).count();
        let open = self.undecided().count();
        match self.margin {
            _ if broken > 0 => Conclusion::Broken(broken),
            _ if slower > 0 => Conclusion::Slower(slower),
            _ if self.pairs.is_empty() => Conclusion::NothingShared,
            Some(_) if 2 * judged < measured => Conclusion::TooFewJudged { judged, measured },
            Some(_) if open + self.missed > 0 => Conclusion::Undecided {
                cleared: self.pairs.len() - open,
                undecided: open + self.missed,
            },
            _ => Conclusion::Passed(judged),
        }
    }

    /// The pairs that do not fail the gate, and yet may be slower by more than the margin.
    pub fn undecided(&self) -> impl Iterator<Item = &Pair> {
        let may_be_slower =
            |pair: &Pair| pair.ratio.interval.is_none_or(|(low, _)| is_beyond(low, self.margin));
        self.pairs.iter().filter(move |pair| !pair.fails_gate && may_be_slower(pair))
    }

    /// How many cases are beyond the margin, but too uncertain to fail the gate.
    pub fn unsure_slowdowns(&self) -> usize {
        let is_unsure = |pair: &&Pair| is_beyond(pair.ratio.value, self.margin) && !pair.fails_gate;
        self.pairs.iter().filter(is_unsure).count()
    }

    /// The rows before and after of each case that could not be compared.
    pub fn unmatched(&self) -> impl Iterator<Item = (Option<&Row<'a>>, Option<&Row<'a>>)> {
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
pub fn is_one_on_one(before: &Run, after: &Run) -> bool {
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

/// How a row of one file is compared with a row of the other.
pub fn rule_between(one: &Run, other: &Run) -> Rule {
    let (one, other) = (&one.results.machine.processor, &other.results.machine.processor);
    Rule::between_files(one == other && !one.is_empty())
}
