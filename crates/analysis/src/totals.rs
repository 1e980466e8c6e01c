//! Totals that may be set beside each other, because they cover the same sizes.

use std::collections::HashSet;

use itertools::Itertools;
use results::Totals;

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
