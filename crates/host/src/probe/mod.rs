//! Some microseconds of arithmetic that tell the clock rate, and whether the core is shared.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod loops;

/// Windows' timer ticks only every 100 ns, and Arm's may every 40, so there each part runs for longer.
const LENGTH: u64 = if cfg!(windows) {
    8
} else if cfg!(target_arch = "aarch64") {
    4
} else {
    1
};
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

/// The ratio above which this processor's core is shared, however steady the readings. A quiet Zen 5
/// reads 1.14 and a busy one from 1.5. Skylake, the narrowest core that two threads still share,
/// reads 1.64 and from 2.3.
pub(crate) fn highest_quiet_ratio() -> f64 {
    #[cfg(target_arch = "x86_64")]
    return match raw_cpuid::CpuId::new().get_feature_info().map(|info| info.family_id()) {
        Some(26) => 1.4,
        _ => 2.2,
    };
    #[cfg(not(target_arch = "x86_64"))]
    f64::INFINITY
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
