//! The CPU time and memory of a living process.

use std::fs;

use crate::system_call::check;
use crate::{CpuClock, Memory};

pub fn cpu_clock(process: u32) -> Option<CpuClock> {
    // A process has three clocks, numbered as in the kernel's posix-timers.h.
    let read = |which: libc::clockid_t| {
        let mut time = libc::timespec::default();
        // SAFETY: the pointer is to a live timespec.
        check(unsafe { libc::clock_gettime((!(process as i32) << 3) | which, &mut time) }).ok()?;
        Some(time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64)
    };
    Some(CpuClock { sampled_ns: read(0)?, sampled_user_ns: read(1)?, total_ns: read(2)? })
}

pub fn memory(process: u32) -> Option<Memory> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let bytes = |key: &str| {
        let value = status.lines().find_map(|line| line.strip_prefix(key))?;
        Some(value.trim().strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
    };
    Some(Memory { now_bytes: bytes("VmRSS:")?, peak_bytes: bytes("VmHWM:")? })
}
