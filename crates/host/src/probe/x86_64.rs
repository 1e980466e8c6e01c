//! The probe's three loops on x86-64.

/// The operands are registers, because some processors fold additions of constants.
#[inline(never)]
pub(super) fn chain(loops: u64) {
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
#[inline(never)]
pub(super) fn wide(loops: u64) {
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
#[inline(never)]
pub(super) fn window(loops: u64) {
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
