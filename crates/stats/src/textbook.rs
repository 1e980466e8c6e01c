//! The textbook parts: medians, ranks, trimmed means and their errors.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

use crate::estimate::Reach;

/// Trimming leaves at least this many values, since fewer give no useful interval.
const LEAST_KEPT: usize = 5;

pub(crate) fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
}

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let values = sorted(values);
    let upper = values.get(values.len() / 2)?;
    Some((values[(values.len() - 1) / 2] + upper) / 2.0)
}

/// The value that this share of them lies below.
pub fn quantile(share: f64, values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let values = sorted(values);
    values.get((values.len() as f64 * share) as usize).copied()
}

/// That of the least-squares line. `None` if `x` does not vary.
pub(crate) fn slope(x: &[f64], y: &[f64]) -> Option<f64> {
    Some(x.covariance(y) / x.variance()).filter(|slope| slope.is_finite())
}

/// The least `k` for which, of two like samples of `count`, the `k` lowest values all come from the
/// first with at most this chance (the precedence test: Nelson, 1963). `None` if they are too few.
pub(crate) fn precedence_rank(count: usize, chance: f64) -> Option<usize> {
    let mut all_so_far = 1.0;
    (1..=count).find(|k| {
        all_so_far *= (count + 1 - k) as f64 / (2 * count + 1 - k) as f64;
        all_so_far <= chance
    })
}

/// A mean, and how far it can be trusted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mean {
    pub value: f64,
    variance: f64,
    freedom: f64,
}

impl Mean {
    /// If it `is_trimmed`, without the lowest and the highest fifth (Yuen, 1974): now and then a
    /// process is slow all its life. `None` for a single value.
    pub(crate) fn of(values: Vec<f64>, is_trimmed: bool) -> Option<Self> {
        let values = sorted(values);
        let most = values.len().saturating_sub(LEAST_KEPT) / 2;
        let trim = if is_trimmed { most.min(values.len() / 5) } else { 0 };
        let kept = Some(&values[trim..values.len() - trim]).filter(|kept| kept.len() > 1)?;
        let winsorised = values.iter().map(|value| value.clamp(kept[0], kept[kept.len() - 1]));
        let (all, left) = (values.len() as f64, kept.len() as f64);
        let variance = winsorised.variance() * (all - 1.0) / (left * (left - 1.0));
        Some(Self { value: kept.mean(), variance, freedom: left - 1.0 })
    }

    /// The difference of two independent means, by Welch's method.
    pub(crate) fn minus(self, other: Self) -> Self {
        let variance = self.variance + other.variance;
        let spread = self.variance.powi(2) / self.freedom + other.variance.powi(2) / other.freedom;
        let freedom = if spread > 0.0 { variance.powi(2) / spread } else { self.freedom };
        Self { value: self.value - other.value, variance, freedom }
    }

    /// The t interval that misses the truth with probability `risk`, around both this mean and
    /// `centre`, which may be the median.
    pub(crate) fn reach(self, centre: f64, risk: f64) -> Reach {
        if risk.is_infinite() {
            return Reach::both_ways(0.0);
        }
        let t = StudentsT::new(0.0, 1.0, self.freedom).expect("there are degrees of freedom");
        let half = t.inverse_cdf(1.0 - risk / 2.0) * self.variance.sqrt();
        let offset = self.value - centre;
        Reach { down: half + (-offset).max(0.0), up: half + offset.max(0.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // Student's sleep data. The intervals are those that R's t.test prints for it.
    const FIRST: [f64; 10] = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];
    const SECOND: [f64; 10] = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];

    fn assert_interval(mean: Mean, low: f64, high: f64) {
        let Reach { down, up } = mean.reach(mean.value, 0.05);
        assert!((mean.value - down - low).abs() < 1e-5, "{mean:?}");
        assert!((mean.value + up - high).abs() < 1e-5, "{mean:?}");
    }

    #[test]
    fn paired_and_welch_intervals_match_the_textbook() {
        let mean = |values: &[f64]| Mean::of(values.into(), false).unwrap();
        let differences: Vec<_> = FIRST.iter().zip(SECOND).map(|(a, b)| a - b).collect();
        assert_interval(mean(&differences), -2.4598858, -0.7001142);
        assert_interval(mean(&FIRST).minus(mean(&SECOND)), -3.3654832, 0.2054832);
    }

    #[test]
    fn five_values_all_lie_below_five_others_once_in_252_times() {
        assert_eq!(precedence_rank(5, 1.0 / 251.0), Some(5));
        assert_eq!(precedence_rank(5, 1.0 / 253.0), None);
    }

    #[test]
    fn trimming_sets_an_outlier_aside() {
        let values = vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 900.0];
        assert_eq!(Mean::of(values, true).unwrap().value, 4.0);
        assert!(Mean::of(vec![1.0], true).is_none());
    }
}
