//! How long another process's threads are kept off a core.

use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::Sleeps;

pub fn has_thread(process: u32, thread: u32) -> bool {
    Path::new(&format!("/proc/{process}/task/{thread}")).exists()
}

/// How long a thread has so far been ready to run, but kept off a core.
pub fn time_waiting_for_core(process: u32, thread: u32) -> Option<Duration> {
    let times = fs::read_to_string(format!("/proc/{process}/task/{thread}/schedstat")).ok()?;
    Some(Duration::from_nanos(times.split(' ').nth(1)?.parse().ok()?))
}

/// The same, added up over the threads of a process.
pub fn threads_waiting_for_core(process: u32) -> Option<Duration> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).ok()?.flatten();
    let threads = threads.filter_map(|thread| thread.file_name().to_str()?.parse().ok());
    Some(threads.filter_map(|thread| time_waiting_for_core(process, thread)).sum())
}

pub fn sleeps(process: u32, thread: u32) -> Option<Sleeps> {
    let status = fs::read_to_string(format!("/proc/{process}/task/{thread}/status")).ok()?;
    let value = |key: &str| status.lines().find_map(|line| Some(line.strip_prefix(key)?.trim()));
    let count = value("voluntary_ctxt_switches:")?.parse().ok()?;
    Some(Sleeps { count, is_asleep: value("State:")?.starts_with('S') })
}
