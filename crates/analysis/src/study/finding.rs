//! A verdict on a claim, and the figures that decide it.

use results::study::Property;
use results::{Estimate, ModeExperiment};

use super::source::Entry;

/// From the worst for a claim to the best, and then the one that says nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// Surely false somewhere.
    Contradicted,
    /// The figures are too rough to tell.
    Inconclusive,
    /// The sides are shown to be within 10%, and neither surely leads.
    #[strum(serialize = "no difference")]
    NoDifference,
    /// Surely true in some places, and nowhere surely false. No single comparison has it.
    Partly,
    Holds,
    #[strum(serialize = "not testable")]
    NotTestable,
}

/// What one source's figures say of one claim.
pub struct Finding<'a> {
    pub verdict: Verdict,
    pub evidence: Evidence<'a>,
}

pub enum Evidence<'a> {
    /// At least one of them has a lead.
    Comparisons(Vec<Comparison<'a>>),
    /// Each algorithm's id, and the experiment on its mode if there was one.
    Modes(Property, Vec<(&'a str, Option<&'a ModeExperiment>)>),
    /// For each case that has them, its verdict and its CPU time over its elapsed time.
    Cores(Vec<(Verdict, f64)>),
    Missing(Gap<'a>),
}

/// Why a claim cannot be tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap<'a> {
    /// The source lacks the cases that the claim names.
    Cases,
    /// Some of them were not measured, for this reason.
    Unmeasured(&'a str),
    /// It has the cases, but not the figure that the claim compares.
    Metric,
    /// There are no CPU times from a machine with several cores.
    Cores,
}

/// Two sides of a claim at one place, such as one size. A side is one entry, those whose times are
/// added up, or the two directions of a speed ratio.
pub struct Comparison<'a> {
    pub verdict: Verdict,
    /// The side that the claim puts ahead.
    pub ours: Vec<Entry<'a>>,
    pub theirs: Vec<Entry<'a>>,
    /// `None` where a side has no figure.
    pub lead: Option<Lead>,
}

#[derive(Clone, Copy)]
pub struct Lead {
    /// How many times better our side is.
    pub ratio: Estimate,
    /// The claim's metric for our side, and for theirs.
    pub figures: [f64; 2],
    /// The factor by which the ratio is inside the claim's bounds; below 1 it is outside.
    pub room: f64,
    /// The width of its interval over the widest that would give a verdict.
    pub too_wide_by: Option<f64>,
    /// The same for a verdict other than `NoDifference`.
    pub too_wide_to_lead: Option<f64>,
    /// Where it is undecided, the share of that width that more passes cannot shrink.
    pub lasting_share: Option<f64>,
}

impl Lead {
    /// How many times as many passes would make its interval narrower by this factor. The part that
    /// is chance shrinks with their square root.
    fn passes_to_narrow(self, by: f64) -> f64 {
        let lasting = (by * self.lasting_share.unwrap_or(0.0)).powi(2);
        if lasting < 1.0 { (by * by - lasting) / (1.0 - lasting) } else { f64::INFINITY }
    }
}

impl<'a> Comparison<'a> {
    /// Why one of its cases was not measured, if one was not.
    pub fn unmeasured(&self) -> Option<&'a str> {
        self.ours.iter().chain(&self.theirs).find_map(|entry| entry.row?.record.outcome.reason())
    }
}

impl Verdict {
    /// That of a claim with these parts. One that is only partly tested cannot hold. Published
    /// figures are taken as printed, so they settle a claim whole or not at all.
    pub(super) fn of_all(parts: &[Self], is_published: bool) -> Self {
        match parts.iter().copied().min().unwrap_or(Self::NotTestable) {
            Self::Contradicted => Self::Contradicted,
            worst if parts.iter().all(|&part| part == worst) => worst,
            _ if is_published => Self::Inconclusive,
            _ if parts.contains(&Self::Holds) => Self::Partly,
            worst => worst,
        }
    }
}

impl<'a> Finding<'a> {
    /// How many times as long a run would show one sure lead, or decide every comparison, if the
    /// leads stay where they are. `None` if one of them has no interval to go by.
    pub fn time_to_settle(&self) -> Option<f64> {
        let Evidence::Comparisons(all) = &self.evidence else { return None };
        let (mut for_all, mut for_one) = (1.0_f64, f64::INFINITY);
        for each in all.iter().filter(|each| each.verdict == Verdict::Inconclusive) {
            let lead = each.lead?;
            for_all = for_all.max(lead.passes_to_narrow(lead.too_wide_by?));
            for_one = for_one.min(lead.passes_to_narrow(lead.too_wide_to_lead?));
        }
        Some(for_all.min(for_one).max(1.0))
    }

    pub(super) fn not_testable(gap: Gap<'a>) -> Self {
        Self { verdict: Verdict::NotTestable, evidence: Evidence::Missing(gap) }
    }
}
