//! What one comparison of a claim must show, and the verdict on a lead.

use results::{Estimate, Rule};

use super::finding::Verdict;
use super::metric::Side;

/// Sides that are surely closer than this, with no sure leader, show no difference.
const ALIKE: f64 = 1.1;

/// The best of the `pairs` must lead by between `least` and `most`.
pub(super) struct Requirement<'s, 'a> {
    pub pairs: Vec<(&'s Side<'s, 'a>, &'s Side<'s, 'a>)>,
    pub least: f64,
    pub most: f64,
    /// It counts only if it fails: the claim can hold while this is undecided.
    pub is_veto: bool,
    pub is_testable: bool,
}

impl Requirement<'_, '_> {
    /// An exact tie is inconclusive, since the printed digits may hide a lead.
    pub(super) fn on_printed(&self, lead: f64) -> Verdict {
        match (self.least..=self.most).contains(&lead) {
            false => Verdict::Contradicted,
            true if self.needs_any_lead() && lead == 1.0 => Verdict::Inconclusive,
            true => Verdict::Holds,
        }
    }

    /// One lead with three intervals: its own, one that allows for all the claim's comparisons,
    /// and the one by which it must hold.
    pub(super) fn on_measured(
        &self,
        alone: Estimate,
        together: Estimate,
        sure: Estimate,
    ) -> Verdict {
        let tie = 1.0 + Rule::WITHIN_RUN.margin();
        let is_ahead = together.is_surely_above(1.0) && alone.value > tie;
        let is_behind = together.is_surely_below(1.0) && alone.value < 1.0 / tie;
        let falls_short = match self.needs_any_lead() {
            true => is_behind,
            false => together.is_surely_below(self.least),
        };
        let is_within = sure.is_surely_within(self.least, self.most);
        let is_alike = alone.is_surely_within(1.0 / ALIKE, ALIKE);
        if falls_short || together.is_surely_above(self.most) {
            Verdict::Contradicted
        } else if is_within && (alone.value > tie || !self.needs_any_lead()) {
            Verdict::Holds
        } else if is_alike && !is_ahead && !is_behind {
            Verdict::NoDifference
        } else {
            Verdict::Inconclusive
        }
    }

    /// The width of the lead's interval over the widest that would reach neither bound.
    pub(super) fn too_wide_to_lead(&self, lead: Estimate) -> Option<f64> {
        let distance = |bound: f64| (lead.value / bound).ln().abs();
        Some(half_width(lead)? / distance(self.least).min(distance(self.most)))
    }

    /// The same, or over the widest that would show the sides to be alike.
    pub(super) fn too_wide_by(&self, lead: Estimate) -> Option<f64> {
        let room_to_be_alike = (ALIKE.ln() - lead.value.ln().abs()).max(0.0);
        Some(self.too_wide_to_lead(lead)?.min(half_width(lead)? / room_to_be_alike))
    }

    fn needs_any_lead(&self) -> bool {
        self.least == 1.0
    }
}

/// As a logarithm.
pub(super) fn half_width(lead: Estimate) -> Option<f64> {
    lead.interval.map(|(low, high)| (high / low).ln() / 2.0)
}
