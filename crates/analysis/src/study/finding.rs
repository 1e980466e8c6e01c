//! A verdict on a claim, and the figures that decide it.

use results::study::Property;
use results::{Estimate, ModeExperiment};

use super::source::Entry;

/// In the order in which one comparison's verdict overrules another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Contradicted,
    Inconclusive,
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
    Missing(Gap),
}

/// Why a claim cannot be tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// The source lacks the cases that the claim names.
    Cases,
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
}

impl Verdict {
    /// That of a claim with these parts. One that is only partly tested cannot hold.
    pub(super) fn of_all(parts: &[Self]) -> Self {
        match parts.iter().min() {
            Some(Self::Holds) if parts.contains(&Self::NotTestable) => Self::Inconclusive,
            worst => worst.copied().unwrap_or(Self::NotTestable),
        }
    }
}

impl Finding<'_> {
    pub(super) fn not_testable(gap: Gap) -> Self {
        Self { verdict: Verdict::NotTestable, evidence: Evidence::Missing(gap) }
    }
}
