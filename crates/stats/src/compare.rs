//! The ratio of two series, and its interval.

use crate::estimate::{Estimate, Reach};
use crate::series::{Centre, Series};
use crate::textbook::{Mean, median, slope};

/// What the noise of two series has in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    /// Nothing.
    Apart,
    /// They took turns in the passes that they share, but the same noise may slow them unequally.
    InTurns,
    /// They took turns, and noise slows them alike. So it drops out of each pass's ratio, and their
    /// doubt with it.
    Alike,
}

/// The chance that a ratio's interval misses the truth.
#[derive(Clone, Copy, Debug)]
pub struct Risk(f64);

impl Risk {
    pub const USUAL: Self = Self(0.01);
    /// Nothing is allowed for chance, so an interval holds only what more passes cannot shrink.
    pub const ANY: Self = Self(f64::INFINITY);

    /// So that all of these comparisons hold together (Bonferroni).
    pub fn among(self, comparisons: usize) -> Self {
        Self(self.0 / comparisons.max(1) as f64)
    }

    /// Each look spends half of the risk that is left, so that all of them keep within it.
    fn after(self, looks: u8) -> f64 {
        self.0 / 2_f64.powi(looks.min(16).into())
    }
}

/// The figure of `over` divided by that of `under`.
pub fn ratio(over: &Series, under: &Series, pairing: Pairing, risk: Risk) -> Estimate {
    let risk = risk.after(over.looks.min(under.looks));
    let (over, under) = match pairing {
        Pairing::Apart => (over.clone(), under.clone()),
        _ => (over.passes_shared_with(under), under.passes_shared_with(over)),
    };
    let (value, mean) = match pairing {
        Pairing::Apart => unpaired(&over, &under),
        _ => paired(&over, &under, pairing),
    };
    let by_t = mean.map(|mean| mean.reach(value.ln(), risk));
    if pairing == Pairing::Alike {
        return Estimate::new(value, by_t);
    }
    let reach = by_precedence(&over, &under, risk).or(by_t);
    let doubt = over.doubt_reach().and(under.doubt_reach().inverted());
    Estimate::new(value, reach.map(|reach| reach.and(doubt)))
}

/// The same for series that took turns, given a control for each: a time from the same passes that
/// truly is equal on both sides. Where one side's control was the slower, so was that side, and as
/// much as the controls explain is taken out of the pass's ratio (a control variate).
pub fn controlled_ratio(sides: [&Series; 2], controls: [&Series; 2], risk: Risk) -> Estimate {
    let (times, noise) = (Pairs::of(sides), Pairs::of(controls));
    // Sums are independent of differences, so a slope that is fitted on them costs the interval nothing.
    let slope = slope(&noise.sums, &times.sums).unwrap_or(0.0).clamp(0.0, 1.0);
    let corrected = times.differences.iter().zip(&noise.differences).map(|(y, x)| y - slope * x);
    let Some(mean) = Mean::of(corrected.collect(), true) else {
        return Estimate::new(sides[0].value() / sides[1].value(), None);
    };
    let by_t = mean.reach(mean.value, risk.after(sides[0].looks.min(sides[1].looks)));
    let doubt = Reach::both_ways(slope * controls[0].doubt.hypot(controls[1].doubt));
    Estimate::new(mean.value.exp(), Some(by_t.and(doubt)))
}

/// The logarithms of two series, in the passes that they share.
struct Pairs {
    sums: Vec<f64>,
    differences: Vec<f64>,
}

impl Pairs {
    fn of([over, under]: [&Series; 2]) -> Self {
        let (over, under) = (over.passes_shared_with(under), under.passes_shared_with(over));
        let pairs = over.values().zip(under.values());
        let (sums, differences) = pairs.map(|(a, b)| ((a * b).ln(), (a / b).ln())).unzip();
        Self { sums, differences }
    }
}

fn unpaired(over: &Series, under: &Series) -> (f64, Option<Mean>) {
    let difference = over.mean().zip(under.mean()).map(|(over, under)| over.minus(under));
    (over.value() / under.value(), difference)
}

/// The median of the passes' ratios, unless a side stands for its mean or its least value.
fn paired(over: &Series, under: &Series, pairing: Pairing) -> (f64, Option<Mean>) {
    let terms = over.terms().into_iter().zip(under.terms());
    let differences: Vec<f64> = terms.map(|(over, under)| over - under).collect();
    let has = |centre| over.centre == centre || under.centre == centre;
    let value = match has(Centre::Mean) || (has(Centre::Least) && pairing != Pairing::Alike) {
        true => over.value() / under.value(),
        false => median(differences.iter().copied()).expect("they share passes").exp(),
    };
    (value, Mean::of(differences, !has(Centre::Mean)))
}

/// Sets each side's least value against the other's 7th or so, which assumes nothing of the noise.
fn by_precedence(over: &Series, under: &Series, risk: f64) -> Option<Reach> {
    Some(Reach { down: under.least_reach(risk)?, up: over.least_reach(risk)? })
}
