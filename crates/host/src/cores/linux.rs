//! Which core a thread runs on.

use std::{fs, io, mem};

use crate::system_call::check;

/// The cores that this thread may use, and among them those of the fastest kind. Efficiency
/// cores run other code paths at other speeds, so figures from both kinds must not be mixed.
pub fn fastest_cores() -> io::Result<(Vec<usize>, Vec<usize>)> {
    // SAFETY: an all-zero set is valid, and the kernel writes no more than the size it is given.
    let set = unsafe {
        let mut set: libc::cpu_set_t = mem::zeroed();
        check(libc::sched_getaffinity(0, size_of_val(&set), &mut set))?;
        set
    };
    // SAFETY: every index is inside the set.
    let is_allowed = |core: &usize| unsafe { libc::CPU_ISSET(*core, &set) };
    let allowed: Vec<usize> = (0..libc::CPU_SETSIZE as usize).filter(is_allowed).collect();
    let top_khz = |core: usize| -> u64 {
        let path = format!("/sys/devices/system/cpu/cpu{core}/cpufreq/cpuinfo_max_freq");
        fs::read_to_string(path).ok().and_then(|text| text.trim().parse().ok()).unwrap_or(0)
    };
    let best = allowed.iter().map(|&core| top_khz(core)).max().unwrap_or(0);
    // Cores of one kind differ by a few percent in their top speed.
    let fastest = allowed.iter().copied().filter(|&core| top_khz(core) * 10 >= best * 9).collect();
    Ok((allowed, fastest))
}

/// Confines one thread to `cores`. Thread 0 is the caller.
pub fn pin(thread: u32, cores: &[usize]) -> io::Result<()> {
    // SAFETY: an all-zero set is valid, `CPU_SET` checks its bounds, and the size is the set's own.
    unsafe {
        let mut set: libc::cpu_set_t = mem::zeroed();
        cores.iter().for_each(|&core| libc::CPU_SET(core, &mut set));
        check(libc::sched_setaffinity(thread as libc::pid_t, size_of_val(&set), &set))
    }
}

pub fn current_core() -> Option<usize> {
    // SAFETY: it takes nothing and touches no memory.
    usize::try_from(unsafe { libc::sched_getcpu() }).ok()
}
