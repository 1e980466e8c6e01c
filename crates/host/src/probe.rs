//! Some microseconds of arithmetic that tell the clock rate, and whether the core is shared.

const CHAIN_ADDITIONS: u64 = 16_000;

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

#[cfg(not(target_arch = "x86_64"))]
pub fn probe() -> Option<Reading> {
    None
}

#[cfg(target_arch = "x86_64")]
pub fn probe() -> Option<Reading> {
    let time = |work: fn(u64), loops| {
        // Untimed, to bring the code back into the caches that a worker has just filled.
        work(2);
        let start = std::time::Instant::now();
        work(loops);
        (start.elapsed().as_nanos() as u64).max(1)
    };
    let chain_ns = time(chain, CHAIN_ADDITIONS / 100);
    Some(Reading { chain_ns, wide_ns: time(wide, 300) + time(window, 80) })
}

/// The operands are registers, because some processors fold additions of constants.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
fn chain(loops: u64) {
    // SAFETY: it touches only the registers that it names, and `loops` is never 0.
    unsafe {
        std::arch::asm!(
            ".p2align 6", "2:",
            ".rept 100", "add {sum}, {step}", ".endr",
            "dec {loops}", "jnz 2b",
            sum = inout(reg) 0u64 => _, step = in(reg) 1u64, loops = inout(reg) loops => _,
            options(nomem, nostack),
        );
    }
}

/// Six independent chains, which a sibling slows by taking its turns.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
fn wide(loops: u64) {
    // SAFETY: as in `chain`.
    unsafe {
        std::arch::asm!(
            ".p2align 6", "2:",
            ".rept 32",
            "add {0}, {step}", "xor {1}, {step}", "add {2}, {step}",
            "xor {3}, {step}", "add {4}, {step}", "xor {5}, {step}",
            ".endr",
            "dec {loops}", "jnz 2b",
            inout(reg) 0u64 => _, inout(reg) 0u64 => _, inout(reg) 0u64 => _,
            inout(reg) 0u64 => _, inout(reg) 0u64 => _, inout(reg) 0u64 => _,
            step = in(reg) 1u64, loops = inout(reg) loops => _,
            options(nomem, nostack),
        );
    }
}

/// Slow chains that overlap only as far as the core can look ahead. A sibling that is awake but
/// waiting takes no turns, yet it holds half of that window, which costs GCM a tenth.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
fn window(loops: u64) {
    // SAFETY: as in `chain`.
    unsafe {
        std::arch::asm!(
            ".p2align 6", "2:",
            ".rept 4",
            "xor {product:e}, {product:e}",
            ".rept 20", "imul {product}, {product}", ".endr",
            ".rept 100", "nop", ".endr",
            ".endr",
            "dec {loops}", "jnz 2b",
            product = out(reg) _, loops = inout(reg) loops => _,
            options(nomem, nostack),
        );
    }
}
