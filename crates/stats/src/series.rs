//! One value for each pass, and the figure that they make.

use std::collections::{HashMap, HashSet};

use statrs::statistics::Statistics;

use crate::estimate::{Estimate, Reach};
use crate::textbook::{Mean, median, precedence_rank, sorted};

/// The chance that a figure's interval misses the truth.
const FIGURE_RISK: f64 = 0.05;

/// Which figure of its values a series stands for. A sum has the last of its parts' centres.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Centre {
    /// For values that noise can only raise.
    Least,
    /// For values of which a few may be far off.
    Median,
    /// For values that all count, however rare.
    Mean,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// Each pass's number and its value, which is above 0. Never empty.
    pub passes: Vec<(u32, f64)>,
    pub centre: Centre,
    /// How far all passes may be off together, as a logarithm. More passes cannot shrink it.
    pub doubt: f64,
    /// How often the values so far were looked at, to decide whether to take more.
    pub looks: u8,
}

impl Series {
    /// The weighted sum, pass by pass. A part that missed a pass gives another of its own.
    pub fn sum(parts: &[(f64, Self)]) -> Self {
        let all = || parts.iter().map(|(_, part)| part);
        let sparsest = all().min_by_key(|part| part.passes.len()).expect("a sum has parts");
        let mut passes: Vec<_> = sparsest.passes.iter().map(|&(pass, _)| (pass, 0.0)).collect();
        for (weight, part) in parts {
            let values: HashMap<u32, f64> = part.passes.iter().copied().collect();
            for ((pass, sum), (_, other)) in passes.iter_mut().zip(&part.passes) {
                *sum += weight * values.get(pass).unwrap_or(other);
            }
        }
        let sizes = || parts.iter().map(|(weight, part)| weight * part.value());
        let doubts = sizes().zip(all()).map(|(size, part)| size * part.doubt);
        Self {
            passes,
            centre: all().fold(Centre::Least, |last, part| last.max(part.centre)),
            doubt: doubts.sum::<f64>() / sizes().sum::<f64>(),
            looks: all().fold(u8::MAX, |fewest, part| fewest.min(part.looks)),
        }
    }

    pub fn values(&self) -> impl Iterator<Item = f64> + Clone {
        self.passes.iter().map(|&(_, value)| value)
    }

    pub fn value(&self) -> f64 {
        match self.centre {
            Centre::Least => Statistics::min(self.values()),
            Centre::Median => median(self.values()).expect("a series has passes"),
            Centre::Mean => self.values().sum::<f64>() / self.passes.len() as f64,
        }
    }

    /// The value, with its 95% interval.
    pub fn figure(&self) -> Estimate {
        let value = self.value();
        let by_precedence = self.least_reach(FIGURE_RISK).map(Reach::both_ways);
        let reach = by_precedence.or_else(|| Some(self.mean()?.reach(value.ln(), FIGURE_RISK)));
        Estimate::new(value, reach.map(|reach| reach.and(self.doubt_reach())))
    }

    /// Whether most passes of the shorter one are the other's too, so that they can be paired.
    pub fn shares_passes_with(&self, other: &Self) -> bool {
        let shared = self.passes_shared_with(other).passes.len();
        shared > 1 && 4 * shared >= 3 * self.passes.len().min(other.passes.len())
    }

    /// In the order of their numbers, so that those of two series line up.
    pub fn passes_shared_with(&self, other: &Self) -> Self {
        let theirs: HashSet<u32> = other.passes.iter().map(|&(pass, _)| pass).collect();
        let mut shared = self.clone();
        shared.passes.retain(|(pass, _)| theirs.contains(pass));
        shared.passes.sort_by_key(|&(pass, _)| pass);
        shared
    }

    /// A number for each pass, whose scatter is the error of the value's logarithm. For a mean
    /// they are the jackknife's, by which one stall widens the interval as far as it moves the mean.
    pub(crate) fn terms(&self) -> Vec<f64> {
        let (count, mean) = (self.passes.len() as f64, self.value());
        let term = |value: f64| match self.centre {
            Centre::Mean => {
                let mean_of_others = (count * mean - value).max(f64::MIN_POSITIVE) / (count - 1.0);
                count * mean.ln() - (count - 1.0) * mean_of_others.ln()
            }
            _ => value.ln(),
        };
        self.values().map(term).collect()
    }

    /// Of its terms. `None` for a single pass.
    pub(crate) fn mean(&self) -> Option<Mean> {
        Mean::of(self.terms(), self.centre != Centre::Mean)
    }

    /// How far above this least value that of a repeat could lie. `None` for another centre, or
    /// if the passes are too few for this risk.
    pub(crate) fn least_reach(&self, risk: f64) -> Option<f64> {
        let rank = precedence_rank(self.passes.len(), risk / 2.0)?;
        let values = sorted(self.values());
        (self.centre == Centre::Least).then(|| (values[rank - 1] / values[0]).ln())
    }

    /// Noise only raises a least value, so the truth can only be lower.
    pub(crate) fn doubt_reach(&self) -> Reach {
        Reach { down: self.doubt, up: if self.centre == Centre::Least { 0.0 } else { self.doubt } }
    }
}
