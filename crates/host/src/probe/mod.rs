//! Some microseconds of arithmetic that tell the clock rate, and whether the core is shared.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod loops;

/// Arm's timer may tick only every 40 ns, so there each part runs for longer.
const LENGTH: u64 = if cfg!(target_arch = "aarch64") { 4 } else { 1 };
const CHAIN_ADDITIONS: u64 = 16_000 * LENGTH;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    /// One chain of dependent additions, which takes a cycle each whatever a neighbour does.
    pub chain_ns: u64,
    /// Work that needs the whole core, both its width and its window, and so feels a sibling thread.
    pub wide_ns: u64,
}

impl Reading {
    pub fn ratio(self) -> f64 {
        self.wide_ns as f64 / self.chain_ns as f64
    }

    pub fn clock_khz(self) -> u64 {
        CHAIN_ADDITIONS * 1_000_000 / self.chain_ns
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub fn probe() -> Option<Reading> {
    None
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub fn probe() -> Option<Reading> {
    let time = |work: fn(u64), count| {
        // Untimed, to bring the code back into the caches that a worker has just filled.
        work(2);
        let start = std::time::Instant::now();
        work(count);
        (start.elapsed().as_nanos() as u64).max(1)
    };
    let chain_ns = time(loops::chain, CHAIN_ADDITIONS / 100);
    Some(Reading {
        chain_ns,
        wide_ns: time(loops::wide, 300 * LENGTH) + time(loops::window, 80 * LENGTH),
    })
}
