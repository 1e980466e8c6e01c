//! Finds the cases of an experiment that a claim sets against each other.

use itertools::Itertools;

use super::{Claim, Item, Metric, Sum, Test, Trend};
use crate::{Case, Operation, Scope};

/// One case, or those whose times are added up.
pub type Side<'a> = Vec<&'a Case>;

/// Cases that are alike in all but what is compared: a side for each item, or for each size.
pub type Group<'a> = Vec<Side<'a>>;

/// Which conditions an experiment varies for the same work. One that merely goes with the work,
/// such as the backend that stands in for one algorithm, must not keep cases apart.
#[derive(Clone, Copy, Debug)]
pub struct Variants {
    pub backend: bool,
    pub scope: bool,
    pub aad: bool,
    pub chunk: bool,
    pub parameters: bool,
}

impl Variants {
    pub fn of(cases: &[&Case]) -> Self {
        let same_work = (cases.iter().copied())
            .into_group_map_by(|case| (&case.algorithm, case.operation, case.bytes));
        let varies = |differ: fn(&Case, &Case) -> bool| {
            same_work.values().any(|cases| cases.iter().any(|case| differ(case, cases[0])))
        };
        Self {
            backend: varies(|a, b| a.backend != b.backend),
            scope: varies(|a, b| a.scope != b.scope),
            aad: varies(|a, b| a.aad_bytes != b.aad_bytes),
            chunk: varies(|a, b| a.chunk_bytes != b.chunk_bytes),
            parameters: varies(|a, b| a.parameters != b.parameters),
        }
    }

    /// The case without the conditions that are not varied.
    pub fn key(self, case: &Case) -> Case {
        Case {
            backend: if self.backend { case.backend.clone() } else { String::new() },
            scope: if self.scope { case.scope } else { Scope::Call },
            aad_bytes: if self.aad { case.aad_bytes } else { 0 },
            chunk_bytes: case.chunk_bytes.filter(|_| self.chunk),
            parameters: if self.parameters { case.parameters.clone() } else { <_>::default() },
            ..case.clone()
        }
    }
}

impl Claim {
    /// What it compares among these cases. None, unless they have all that it names.
    pub fn groups<'a>(&self, cases: &[&'a Case]) -> Vec<Group<'a>> {
        let variants = Variants::of(cases);
        let covered = cases.iter().copied().filter(|case| self.covers(case)).collect_vec();
        let groups = match &self.test {
            Test::Order(ranks) => self.by_item(&ranks.concat(), covered, variants),
            Test::Spread(items) => self.by_item(items, covered, variants),
            Test::Trend(trend) => self.by_size(*trend, covered, variants),
            Test::Property { .. } => covered.into_iter().map(|case| vec![vec![case]]).collect(),
        };
        let used = || groups.iter().flatten().flatten();
        let is_whole = self.algorithms.iter().all(|id| used().any(|case| case.algorithm == *id))
            && self.operations.iter().all(|&op| used().any(|case| case.operation == op));
        if is_whole { groups } else { Vec::new() }
    }

    fn by_item<'a>(&self, items: &[Item], cases: Side<'a>, variants: Variants) -> Vec<Group<'a>> {
        let Some(first) = items.first() else { return Vec::new() };
        let key = |case: &Case| {
            let key = first.put_in(&variants.key(case));
            match self.sum {
                Some(Sum::Sizes) => key.series(),
                Some(Sum::Operations) => Case { operation: Operation::Encrypt, ..key },
                None => key,
            }
        };
        let work = |case: &&Case| (first.put_in(case).operation, case.bytes);
        let group = |alike: Side<'a>| {
            let side = |item: &Item| {
                alike.iter().copied().filter(|case| item.is_in(case)).sorted_by_key(work).collect()
            };
            let sides: Group = items.iter().map(side).collect();
            let is_fair = sides.iter().map(|side| side.iter().map(work).collect_vec()).all_equal();
            (is_fair && !sides[0].is_empty()).then_some(sides)
        };
        gather(cases, key).filter_map(group).collect()
    }

    fn by_size<'a>(&self, trend: Trend, mut cases: Side<'a>, variants: Variants) -> Vec<Group<'a>> {
        cases.retain(|case| case.bytes > 0);
        let is_ratio = self.metric == Metric::SpeedRatio;
        let key = |case: &Case| {
            let operation = if is_ratio { Operation::Encrypt } else { case.operation };
            Case { operation, ..variants.key(case).series() }
        };
        let group = |line: Side<'a>| {
            let sizes = gather(line, |case| (case.bytes, case.input.clone()));
            let sides = sizes.map(|side| side.into_iter().sorted_by_key(|c| c.operation).collect());
            let has_both = |side: &Side| {
                side.iter().map(|case| case.operation).eq([Operation::Encrypt, Operation::Decrypt])
            };
            let sides = sides.filter(|side| !is_ratio || has_both(side));
            let sides = sides.unique_by(|side| side[0].bytes).collect_vec();
            (sides.len() >= if trend == Trend::Peaks { 3 } else { 2 }).then_some(sides)
        };
        gather(cases, key).filter_map(group).collect()
    }
}

/// The cases that share a key, in the order of the keys.
fn gather<'a, K: Ord>(cases: Side<'a>, key: impl Fn(&Case) -> K) -> impl Iterator<Item = Side<'a>> {
    let mut groups = std::collections::BTreeMap::<K, Side>::new();
    cases.into_iter().for_each(|case| groups.entry(key(case)).or_default().push(case));
    groups.into_values()
}
