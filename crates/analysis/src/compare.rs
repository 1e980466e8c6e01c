//! Two results files or two sides of one run, case by case, and the gate that fails a build on a slowdown.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use itertools::Itertools;
use results::{Basis, Case, Outcome, Ratio, Results, Rule};

use crate::{Row, Run};

pub struct Comparison<'a> {
    pub before: Run<'a>,
    pub after: Run<'a>,
    /// The cases that both sides measured.
    pub pairs: Vec<Pair>,
    unmatched: Vec<Match>,
    pub margin: Option<f64>,
}

/// A case's place in each run that has it.
#[derive(Clone, Copy)]
struct Match {
    before: Option<usize>,
    after: Option<usize>,
}

/// Rows are given by their place in their run.
pub struct Pair {
    pub before: usize,
    pub after: usize,
    pub ratio: Ratio,
    /// `None` without a margin.
    pub gate: Option<Gate>,
    /// Whether most calls are within the margin, but some are far slower. The ratio is then of means.
    pub has_slow_calls: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    /// A call surely takes no longer than the margin allows.
    Passes,
    /// It surely does take longer.
    Fails,
    Undecided,
}

/// A case that could not be compared.
#[derive(Clone, Copy)]
pub struct Unmatched<'r> {
    pub before: Option<&'r Row<'r>>,
    pub after: Option<&'r Row<'r>>,
}

/// What a comparison comes to. The first that applies is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// So many cases turned wrong or failed.
    Broken(usize),
    /// So many cases fail the gate.
    Slower(usize),
    /// No case fails the gate, but only the `cleared` ones pass it.
    Undecided { cleared: usize, undecided: usize },
    /// No case was measured on both sides.
    NothingShared,
    /// So many cases were compared, and all pass the gate if there is one.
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
        let sides = results.standings().into_iter().zip(0..);
        let sides = sides.map(|(own, at)| Match { before: own.baseline, after: Some(at) });
        let matches = sides.filter(|sides| sides.before != sides.after).collect();
        Self::of_matches(before, after, matches, Rule::WITHIN_RUN, Some(margin))
    }

    fn of_matches(
        before: Run<'a>,
        after: Run<'a>,
        matches: Vec<Match>,
        rule: Rule,
        margin: Option<f64>,
    ) -> Self {
        let mut this = Self { before, after, pairs: Vec::new(), unmatched: Vec::new(), margin };
        for &sides in &matches {
            match this.pair(sides, rule, matches.len()) {
                Some(pair) => this.pairs.push(pair),
                None => this.unmatched.push(sides),
            }
        }
        this
    }

    fn pair(&self, sides: Match, rule: Rule, cases: usize) -> Option<Pair> {
        let (before, after) = (sides.before?, sides.after?);
        let (old, new) = (self.before.rows[before].record, self.after.rows[after].record);
        let ratio = rule.ratio(new, old)?;
        let usual = Pair { before, after, ratio, gate: None, has_slow_calls: false };
        let Some(margin) = self.margin else { return Some(usual) };
        // Any one case can fail the gate, so for that its interval allows for their number. All
        // must pass it, so for that each is tested alone.
        let (slowest, among_all) = (1.0 / (1.0 + margin), rule.among(cases));
        if among_all.ratio(new, old)?.estimate().is_surely_below(slowest) {
            return Some(Pair { gate: Some(Gate::Fails), ..usual });
        }
        let means = among_all.ratio_of_means(new, old)?;
        let has_slow_calls = ratio.value >= slowest;
        let by_means = |gate| Pair { ratio: means, gate: Some(gate), has_slow_calls, ..usual };
        Some(if means.estimate().is_surely_below(slowest) {
            by_means(Gate::Fails)
        } else if !ratio.estimate().is_surely_above(slowest) {
            Pair { gate: Some(Gate::Undecided), ..usual }
        } else if means.basis == Basis::Quiet && means.value < slowest {
            // No neighbour explains this, so more passes must.
            by_means(Gate::Undecided)
        } else {
            Pair { gate: Some(Gate::Passes), ..usual }
        })
    }

    pub fn conclusion(&self) -> Conclusion {
        let broken = self.unmatched().filter(Unmatched::has_broken).count();
        let slower = self.at_gate(Gate::Fails).count();
        let undecided = self.at_gate(Gate::Undecided).count() + self.unjudged().count();
        match self.at_gate(Gate::Passes).count() {
            _ if broken > 0 => Conclusion::Broken(broken),
            _ if slower > 0 => Conclusion::Slower(slower),
            cleared if undecided > 0 => Conclusion::Undecided { cleared, undecided },
            _ if self.pairs.is_empty() => Conclusion::NothingShared,
            _ => Conclusion::Passed(self.pairs.len()),
        }
    }

    pub fn is_race(&self) -> bool {
        std::ptr::eq(self.before.results, self.after.results)
    }

    pub fn at_gate(&self, gate: Gate) -> impl Iterator<Item = &Pair> {
        self.pairs.iter().filter(move |pair| pair.gate == Some(gate))
    }

    /// The cases that the gate was to judge, and has no ratio for.
    pub fn unjudged(&self) -> impl Iterator<Item = Unmatched<'_>> {
        self.all_unmatched().filter(|sides| self.margin.is_some() && self.is_owed_a_verdict(sides))
    }

    /// What the old side lacks cannot have become slower. But a library that did not load may
    /// lack nothing, and a gate that compared no case has cleared none.
    fn is_owed_a_verdict(&self, sides: &Unmatched) -> bool {
        let is_lacking = |row: &Row| matches!(row.record.outcome, Outcome::Unsupported { .. });
        self.pairs.is_empty()
            || sides.before.is_some_and(|row| !is_lacking(row) || !self.before.has_loaded(row))
            || sides.after.is_some_and(|row| is_lacking(row) && !self.after.has_loaded(row))
    }

    /// The cases without a ratio that a reader should know of.
    pub fn unmatched(&self) -> impl Iterator<Item = Unmatched<'_>> {
        self.all_unmatched().filter(|sides| {
            let matters = |row: &Row| row.is_measured() || row.record.outcome.is_fault();
            sides.before.is_some_and(Row::is_measured) || sides.after.is_some_and(matters)
        })
    }

    fn all_unmatched(&self) -> impl Iterator<Item = Unmatched<'_>> {
        self.unmatched.iter().map(|sides| Unmatched {
            before: sides.before.map(|at| &self.before.rows[at]),
            after: sides.after.map(|at| &self.after.rows[at]),
        })
    }
}

impl Unmatched<'_> {
    fn has_broken(&self) -> bool {
        let is_fault = |row: &Row| row.record.outcome.is_fault();
        self.after.is_some_and(is_fault) && !self.before.is_some_and(is_fault)
    }
}

/// Whether each side has a single backend, in which case its label does not matter.
pub fn is_one_on_one(before: &Run, after: &Run) -> bool {
    [before, after].iter().all(|run| run.rows.iter().map(|row| &row.case.backend).all_equal())
}

fn match_rows(before: &Run, after: &Run) -> Vec<Match> {
    let is_one_on_one = is_one_on_one(before, after);
    let key = |row: &Row| match is_one_on_one {
        true => Case { backend: String::new(), ..row.case.clone() },
        false => row.case.clone(),
    };
    let old: HashMap<Case, usize> = before.rows.iter().map(key).zip(0..).collect();
    let new = after.rows.iter().map(|row| old.get(&key(row)).copied()).zip(0..);
    let mut matches = new.map(|(before, at)| Match { before, after: Some(at) }).collect_vec();
    let matched: HashSet<usize> = matches.iter().filter_map(|sides| sides.before).collect();
    let lost = (0..before.rows.len()).filter(|at| !matched.contains(at));
    matches.extend(lost.map(|at| Match { before: Some(at), after: None }));
    matches
}

/// How a row of one file is compared with a row of the other.
pub fn rule_between(one: &Run, other: &Run) -> Rule {
    let (one, other) = (&one.results.machine.processor, &other.results.machine.processor);
    Rule::between_files(one == other && !one.is_empty())
}
