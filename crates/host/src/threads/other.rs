//! A thread's waiting is read on Linux only.

use std::time::Duration;

use crate::Sleeps;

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
