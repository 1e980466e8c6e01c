//! Threads are pinned, and their waiting is read, on Linux only.

use std::io;
use std::time::Duration;

use crate::Sleeps;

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

pub fn time_waiting_for_core(_process: u32, _thread: u32) -> Option<Duration> {
    None
}

pub fn threads_waiting_for_core(_process: u32) -> Option<Duration> {
    None
}

pub fn sleeps(_process: u32, _thread: u32) -> Option<Sleeps> {
    None
}
