//! The textbook parts: medians, trimmed means and their errors.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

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

/// How many of `count` sorted values lie, at each end, outside a 95% interval for their median.
pub(crate) fn outside_median_interval(count: usize) -> usize {
    let count = count as f64;
    ((count / 2.0 - 0.98 * count.sqrt()).round() as usize).saturating_sub(1)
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
    /// The mean without the `trim` lowest and highest values (Yuen, 1974). It needs two to be left.
    pub(crate) fn of(values: impl IntoIterator<Item = f64>, trim: usize) -> Option<Self> {
        let values = sorted(values);
        let kept =
            values.get(trim..values.len().checked_sub(trim)?).filter(|kept| kept.len() > 1)?;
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

    /// Half of the t interval that misses the truth with probability `risk`.
    pub(crate) fn half_width(self, risk: f64) -> f64 {
        let t = StudentsT::new(0.0, 1.0, self.freedom).expect("there are degrees of freedom");
        t.inverse_cdf(1.0 - risk / 2.0) * self.variance.sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // Student's sleep data. The intervals are those that R's t.test prints for it.
    const FIRST: [f64; 10] = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];
    const SECOND: [f64; 10] = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];

    fn assert_interval(mean: Mean, low: f64, high: f64) {
        assert!((mean.value - mean.half_width(0.05) - low).abs() < 1e-5, "{mean:?}");
        assert!((mean.value + mean.half_width(0.05) - high).abs() < 1e-5, "{mean:?}");
    }

    #[test]
    fn paired_and_welch_intervals_match_the_textbook() {
        let differences = FIRST.iter().zip(SECOND).map(|(a, b)| a - b);
        assert_interval(Mean::of(differences, 0).unwrap(), -2.4598858, -0.7001142);
        let welch = Mean::of(FIRST, 0).unwrap().minus(Mean::of(SECOND, 0).unwrap());
        assert_interval(welch, -3.3654832, 0.2054832);
    }

    #[test]
    fn the_median_interval_has_the_ranks_of_the_binomial_tables() {
        let lower_ranks = [5, 8, 9, 11, 12, 20, 40, 100].map(|n| outside_median_interval(n) + 1);
        assert_eq!(lower_ranks, [1, 1, 2, 2, 3, 6, 14, 40]);
    }

    #[test]
    fn five_values_all_lie_below_five_others_once_in_252_times() {
        assert_eq!(precedence_rank(5, 1.0 / 251.0), Some(5));
        assert_eq!(precedence_rank(5, 1.0 / 253.0), None);
    }

    #[test]
    fn trimming_sets_an_outlier_aside() {
        assert_eq!(Mean::of([1.0, 2.0, 3.0, 4.0, 900.0], 1).unwrap().value, 3.0);
        assert!(Mean::of([1.0], 0).is_none());
    }
}
