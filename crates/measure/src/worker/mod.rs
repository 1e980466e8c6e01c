//! One worker process: starting it, talking to it, and ending it.

mod client;
mod launch;
mod process;
mod watchdog;

pub use client::Output;
pub(crate) use client::{LAST_CALL, Prepared, Timing, Worker, run_together};
pub(crate) use launch::{Footprint, Launch};
pub(crate) use process::Process;
