//! What a login may cost.

use std::time::Duration;

use anyhow::{Result, ensure};

const MAX_TARGET: Duration = Duration::from_secs(10);
const MAX_CONCURRENCY: u32 = 1024;

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub target: Duration,
    /// How many hashes run at once.
    pub concurrency: u32,
    /// For all of them together.
    pub max_memory_bytes: Option<u64>,
}

impl Default for Goal {
    fn default() -> Self {
        Self { target: Duration::from_millis(250), concurrency: 1, max_memory_bytes: None }
    }
}

impl Goal {
    pub fn check(&self) -> Result<()> {
        ensure!(self.target <= MAX_TARGET, "--target is past the limit of 10 s");
        let is_allowed = (1..=MAX_CONCURRENCY).contains(&self.concurrency);
        ensure!(is_allowed, "--concurrency must be from 1 to the limit of 1,024");
        ensure!(self.max_memory_bytes != Some(0), "--max-memory must be more than 0");
        Ok(())
    }

    pub fn target_ns(&self) -> f64 {
        self.target.as_nanos() as f64
    }
}
