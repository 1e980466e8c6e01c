//! Which of an experiment's rivals is fastest, and by how much.

use std::cmp::Reverse;

use itertools::Itertools;
use results::{Case, Estimate, Operation, Rule};

use super::source::{Entry, Source};
use crate::group_by;

/// A ratio is rough if the ends of its interval are further apart than this factor.
const ROUGH: f64 = 1.25;

/// Rivals of one kind, doing one operation on one message.
pub struct Ranking<'s, 'a> {
    pub fastest: &'s Entry<'a>,
    /// The others with their time over the fastest's, from the least. Never empty.
    pub others: Vec<(&'s Entry<'a>, Estimate)>,
}

impl<'s, 'a> Ranking<'s, 'a> {
    /// For each kind and operation: that of the size at which most is sure, and that of the largest
    /// size beyond it that has a sure lead.
    pub fn all(source: &'s Source<'a>) -> Vec<(Self, Option<Self>)> {
        let is_ranked = |entry: &&Entry| {
            !entry.round_trip && entry.time.is_some() && entry.case.operation != Operation::Export
        };
        let contest = |entry: &Entry| source.variants.key(&entry.case).job();
        let contests = group_by(source.entries.iter().filter(is_ranked), |entry| contest(entry));
        let rankings = contests.iter().filter_map(|rivals| Self::of(rivals));
        let subject = |own: &Self| contest(own.fastest).without_message();
        let telling = |own: &Self| {
            let roughness = own.others.iter().map(|&(_, ratio)| roughness(ratio)).max();
            let sure = own.surely_slower().count();
            (own.others.len(), sure, Reverse(roughness), own.fastest.case.bytes)
        };
        let surest_and_largest = |mut sizes: Vec<Self>| {
            let surest = sizes.swap_remove(sizes.iter().position_max_by_key(|own| telling(own))?);
            sizes.retain(|own| own.fastest.case.bytes > surest.fastest.case.bytes);
            sizes.retain(|own| own.surely_slower().next().is_some());
            Some((surest, sizes.into_iter().max_by_key(|own| own.fastest.case.bytes)))
        };
        group_by(rankings, subject).into_iter().filter_map(surest_and_largest).collect()
    }

    /// That of the same work in another source.
    pub fn in_source(&self, source: &'s Source<'a>) -> Option<Self> {
        let work = |entry: &Entry| Case { scope: self.fastest.case.scope, ..entry.case.job() };
        let is_rival = |entry: &&Entry| {
            !entry.round_trip && entry.time.is_some() && work(entry) == work(self.fastest)
        };
        Self::of(&source.entries.iter().filter(is_rival).collect_vec())
    }

    fn of(rivals: &[&'s Entry<'a>]) -> Option<Self> {
        let ns = |entry: &Entry| entry.time.map_or(f64::INFINITY, |time| time.value);
        let mut others = rivals.to_vec();
        let fastest = others.remove(rivals.iter().position_min_by(|a, b| ns(a).total_cmp(&ns(b)))?);
        // A reader divides the two times that are plotted. The lead, which is taken pass by pass,
        // tells how sure that is.
        let over_fastest = |own: &'s Entry<'a>| {
            let lead = fastest.lead_over(own, Rule::WITHIN_RUN.among(rivals.len()))?;
            let value = ns(own) / ns(fastest);
            let interval = lead.interval.map(|(low, high)| (low.min(value), high.max(value)));
            Some((own, Estimate { value, interval }))
        };
        let others = others.into_iter().filter_map(over_fastest);
        let others = others.sorted_by(|a, b| a.1.value.total_cmp(&b.1.value)).collect_vec();
        (!others.is_empty()).then_some(Self { fastest, others })
    }

    pub fn surely_slower(&self) -> impl Iterator<Item = &(&'s Entry<'a>, Estimate)> {
        self.others.iter().filter(|(_, ratio)| is_sure(*ratio))
    }

    /// The surely slower rival whose ratio is least sure, with its interval, if that is rough.
    pub fn roughest(&self) -> Option<(&'s Entry<'a>, (f64, f64))> {
        let &(entry, ratio) = self.surely_slower().max_by_key(|(_, ratio)| roughness(*ratio))?;
        Some((entry, ratio.interval.filter(|_| Self::is_rough(ratio))?))
    }

    pub fn is_rough(ratio: Estimate) -> bool {
        roughness(ratio) > 0
    }

    pub fn close(&self) -> impl Iterator<Item = &(&'s Entry<'a>, Estimate)> {
        self.others.iter().filter(|(_, ratio)| !is_sure(*ratio))
    }
}

fn is_sure(ratio: Estimate) -> bool {
    ratio.is_surely_above(1.0) && ratio.value > 1.0 + Rule::WITHIN_RUN.margin()
}

/// By how many hundredths its interval is wider than `ROUGH`; 0 for any narrower one.
fn roughness(ratio: Estimate) -> u32 {
    ratio.interval.map_or(u32::MAX, |(low, high)| (100.0 * (high / low - ROUGH)).ceil() as u32)
}
