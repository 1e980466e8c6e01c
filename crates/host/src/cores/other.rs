//! Threads are pinned on Linux and Windows only.

use std::io;

pub fn fastest_cores() -> io::Result<(Vec<usize>, Vec<usize>)> {
    Err(io::Error::other("it needs Linux or Windows"))
}

pub fn pin(_thread: u32, _cores: &[usize]) -> io::Result<()> {
    Err(io::Error::other("it needs Linux or Windows"))
}

pub fn current_core() -> Option<usize> {
    None
}
