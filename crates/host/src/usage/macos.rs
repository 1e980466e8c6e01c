//! The CPU time and memory of a living process.

use std::mem;

use mach2::mach_time::{mach_timebase_info, mach_timebase_info_data_t};

use crate::system_call::check;
use crate::{CpuClock, Memory};

pub fn cpu_clock(process: u32) -> Option<CpuClock> {
    let used = usage(process)?;
    // The times are in ticks, which are nanoseconds on Intel's processors but not on Apple's.
    let mut tick = mach_timebase_info_data_t::default();
    // SAFETY: the pointer is to a live value.
    unsafe { mach_timebase_info(&mut tick) };
    let ns = |ticks: u64| (ticks * u64::from(tick.numer)).checked_div(tick.denom.into());
    let total_ns = ns(used.ri_user_time + used.ri_system_time)?;
    Some(CpuClock { total_ns, sampled_ns: total_ns, sampled_user_ns: ns(used.ri_user_time)? })
}

/// The footprint, as Activity Monitor shows it: without the code of libraries.
pub fn memory(process: u32) -> Option<Memory> {
    let used = usage(process)?;
    Some(Memory {
        now_bytes: used.ri_phys_footprint,
        peak_bytes: used.ri_lifetime_max_phys_footprint,
    })
}

fn usage(process: u32) -> Option<libc::rusage_info_v4> {
    // SAFETY: all zeros is a valid value, and the kernel writes one of the version asked for.
    unsafe {
        let mut used: libc::rusage_info_v4 = mem::zeroed();
        let into = (&raw mut used).cast();
        check(libc::proc_pid_rusage(process as libc::c_int, libc::RUSAGE_INFO_V4, into)).ok()?;
        Some(used)
    }
}
