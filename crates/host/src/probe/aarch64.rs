//! The probe's three loops on AArch64. Those for x86-64 say what each is for.

#[inline(never)]
pub(super) fn chain(loops: u64) {
    // SAFETY: it touches only the registers that it names, and `loops` is never 0.
    unsafe {
        std::arch::asm!(
            ".p2align 6", "2:",
            ".rept 100", "add {sum}, {sum}, {step}", ".endr",
            "subs {loops}, {loops}, #1", "b.ne 2b",
            sum = inout(reg) 0u64 => _, step = in(reg) 1u64, loops = inout(reg) loops => _,
            options(nomem, nostack),
        );
    }
}

#[inline(never)]
pub(super) fn wide(loops: u64) {
    // SAFETY: as in `chain`.
    unsafe {
        std::arch::asm!(
            ".p2align 6", "2:",
            ".rept 32",
            "add {0}, {0}, {step}", "eor {1}, {1}, {step}", "add {2}, {2}, {step}",
            "eor {3}, {3}, {step}", "add {4}, {4}, {step}", "eor {5}, {5}, {step}",
            ".endr",
            "subs {loops}, {loops}, #1", "b.ne 2b",
            inout(reg) 0u64 => _, inout(reg) 0u64 => _, inout(reg) 0u64 => _,
            inout(reg) 0u64 => _, inout(reg) 0u64 => _, inout(reg) 0u64 => _,
            step = in(reg) 1u64, loops = inout(reg) loops => _,
            options(nomem, nostack),
        );
    }
}

#[inline(never)]
pub(super) fn window(loops: u64) {
    // SAFETY: as in `chain`.
    unsafe {
        std::arch::asm!(
            ".p2align 6", "2:",
            ".rept 4",
            "mov {product}, xzr",
            ".rept 20", "mul {product}, {product}, {product}", ".endr",
            ".rept 100", "nop", ".endr",
            ".endr",
            "subs {loops}, {loops}, #1", "b.ne 2b",
            product = out(reg) _, loops = inout(reg) loops => _,
            options(nomem, nostack),
        );
    }
}
