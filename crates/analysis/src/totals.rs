//! Figures over several sizes, the same for measured and published times.

use std::collections::HashSet;

use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Totals {
    /// The sum of the sizes over the sum of the times.
    pub throughput_bytes_per_second: f64,
    /// The mean of each size over its time.
    pub average_data_rate_bytes_per_second: f64,
    /// Where the line through time against size meets size 0, if that is above 0.
    pub fixed_ns: Option<f64>,
    /// The line's slope, if that is above 0.
    pub ns_per_byte: Option<f64>,
}

impl Totals {
    /// From pairs of a size in bytes and its time in nanoseconds. Without bytes there are none.
    pub fn of(times: &[(u64, f64)]) -> Option<Self> {
        let points = times.iter().map(|&(bytes, ns)| (bytes as f64, ns)).collect_vec();
        let sum = |term: fn(f64, f64) -> f64| points.iter().map(|&(x, y)| term(x, y)).sum::<f64>();
        let bytes = sum(|bytes, _| bytes);
        let line = fit_line(&points);
        (bytes > 0.0).then(|| Self {
            throughput_bytes_per_second: 1e9 * bytes / sum(|_, ns| ns),
            average_data_rate_bytes_per_second: 1e9 * sum(|x, ns| x / ns) / points.len() as f64,
            fixed_ns: line.map(|(fixed, _)| fixed).filter(|&fixed| fixed > 0.0),
            ns_per_byte: line.map(|(_, slope)| slope).filter(|&slope| slope > 0.0),
        })
    }
}

/// Least squares on relative error, or the largest size alone would decide the line.
fn fit_line(points: &[(f64, f64)]) -> Option<(f64, f64)> {
    if points.iter().map(|(x, _)| x).all_equal() {
        return None;
    }
    let weighted = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
        points.iter().map(|&(x, y)| term(x, y) / (y * y)).sum()
    };
    let weight = weighted(&|_, _| 1.0);
    let (mean_x, mean_y) = (weighted(&|x, _| x) / weight, weighted(&|_, y| y) / weight);
    let slope =
        weighted(&|x, y| (x - mean_x) * (y - mean_y)) / weighted(&|x, _| (x - mean_x).powi(2));
    Some((mean_y - slope * mean_x, slope))
}

/// One series' totals over the sizes that its peers have too.
#[derive(Clone, Copy)]
pub struct SharedTotals {
    /// How many sizes they cover.
    pub sizes: usize,
    pub totals: Option<Totals>,
}

/// For each series of sizes in bytes and times in nanoseconds, in order.
pub fn shared_totals(peers: &[Vec<(u64, f64)>]) -> Vec<SharedTotals> {
    let sizes = peers.iter().map(|times| times.iter().map(|time| time.0).collect::<HashSet<_>>());
    let shared = sizes.reduce(|shared, own| &shared & &own).unwrap_or_default();
    let total = |times: &Vec<(u64, f64)>| {
        let times = times.iter().copied().filter(|time| shared.contains(&time.0)).collect_vec();
        SharedTotals { sizes: times.len(), totals: Totals::of(&times) }
    };
    peers.iter().map(total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn totals_recover_a_fixed_cost_and_a_cost_per_byte() {
        let totals = Totals::of(&[(100, 700.0), (1000, 2500.0), (10_000, 20_500.0)]).unwrap();
        assert!((totals.fixed_ns.unwrap() - 500.0).abs() < 1e-6);
        assert!((totals.ns_per_byte.unwrap() - 2.0).abs() < 1e-9);
        assert_eq!(totals.throughput_bytes_per_second, 11_100e9 / 23_700.0);
        assert_eq!(Totals::of(&[(100, 100.0), (200, 300.0)]).unwrap().fixed_ns, None);
        assert_eq!(Totals::of(&[(0, 100.0)]), None);
    }
}
