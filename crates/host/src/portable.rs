//! What stands in for `linux.rs` on other systems: times are measured, and the rest is missing.

use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus};
use std::time::Duration;
use std::{fs, io};

use crate::{CpuClock, Memory, ProcessUsage, Sleeps};

pub fn fastest_cores() -> io::Result<(Vec<usize>, Vec<usize>)> {
    Err(io::Error::other("it needs Linux"))
}

pub fn pin(_thread: u32, _cores: &[usize]) -> io::Result<()> {
    Err(io::Error::other("it needs Linux"))
}

pub fn current_core() -> Option<usize> {
    None
}

pub fn has_thread(_process: u32, _thread: u32) -> bool {
    false
}

pub fn cpu_clock(_process: u32) -> Option<CpuClock> {
    None
}

pub fn time_waiting_for_core(_process: u32, _thread: u32) -> Option<Duration> {
    None
}

pub fn threads_waiting_for_core(_process: u32) -> Option<Duration> {
    None
}

pub fn sleeps(_process: u32, _thread: u32) -> Option<Sleeps> {
    None
}

pub fn memory(_process: u32) -> Option<Memory> {
    None
}

pub fn bind_to_parent(_command: &mut Command) {}

pub fn kill_with_children(child: &mut Child) {
    let _already_gone = child.kill();
}

pub fn wait_for_exit(_child: u32) {}

pub fn is_readable(_pipe: &ChildStdout, _within: Duration) -> bool {
    true
}

pub fn is_writable(_pipe: &ChildStdin, _within: Duration) -> bool {
    true
}

pub fn allow_many_pipes() {}

pub fn survive_file_size_limit() {}

pub fn respecting_nohup<T>(set_handlers: impl FnOnce() -> T) -> T {
    set_handlers()
}

pub fn wait_with_usage(mut child: Child) -> io::Result<(ExitStatus, Option<ProcessUsage>)> {
    Ok((child.wait()?, None))
}

pub fn private_folder(prefix: &str) -> io::Result<tempfile::TempDir> {
    let mut folder = tempfile::Builder::new();
    #[cfg(unix)]
    folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    folder.prefix(prefix).tempdir()
}

pub fn link(original: &Path, name: &Path) -> io::Result<()> {
    fs::copy(original, name).map(drop)
}

pub enum CycleCounter {}

impl CycleCounter {
    pub fn start(_process: u32) -> Result<Self, String> {
        Err("the hardware cycle counter is read on Linux only".into())
    }

    pub fn stop(self) -> Option<u64> {
        match self {}
    }
}
