//! Shares out time that is too short for all the passes that are wanted.

use std::time::Duration;

/// The passes that each case gets, given what one costs it and how many it wants. They go with the
/// inverse square root of the cost, which makes the sum of the variances least, so a few large
/// messages do not starve the small ones.
pub(super) fn share_out(time: Duration, wanted: &[(Duration, usize)]) -> Vec<usize> {
    let at_level = |level: f64| {
        let count = move |&(cost, most): &(Duration, usize)| {
            most.min((level / cost.as_secs_f64().sqrt()) as usize)
        };
        wanted.iter().map(count)
    };
    let fits = |level| {
        let costs = at_level(level).zip(wanted).map(|(count, (cost, _))| *cost * count as u32);
        costs.sum::<Duration>() <= time
    };
    let (mut low, mut high) = (0.0, f64::from(u32::MAX));
    for _ in 0..64 {
        let middle = f64::midpoint(low, high);
        (low, high) = if fits(middle) { (middle, high) } else { (low, middle) };
    }
    at_level(low).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shares(time_ms: u64, wanted: &[(u64, usize)]) -> Vec<usize> {
        let wanted: Vec<_> = wanted.iter().map(|&(ms, n)| (Duration::from_millis(ms), n)).collect();
        share_out(Duration::from_millis(time_ms), &wanted)
    }

    #[test]
    fn all_get_what_they_want_if_it_fits_and_equals_get_equal_shares() {
        assert_eq!(shares(5050, &[(10, 5), (1000, 5), (70, 0)]), [5, 5, 0]);
        assert_eq!(shares(250, &[(50, 9), (50, 9)]), [2, 2]);
        assert_eq!(shares(0, &[(50, 9)]), [0]);
    }

    #[test]
    fn a_case_a_hundred_times_cheaper_gets_ten_times_the_passes() {
        assert_eq!(shares(3300, &[(10, 99), (1000, 99)]), [30, 3]);
        assert_eq!(shares(4100, &[(10, 10), (1000, 99)]), [10, 4]);
    }
}
