//! CPU time and memory are read on Linux and macOS only. Windows counts CPU time in steps of
//! 16 ms, which is longer than a batch.

use crate::{CpuClock, Memory};

pub fn cpu_clock(_process: u32) -> Option<CpuClock> {
    None
}

pub fn memory(_process: u32) -> Option<Memory> {
    None
}
