//! What a login may cost.

use std::time::Duration;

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
    pub fn target_ns(&self) -> f64 {
        self.target.as_nanos() as f64
    }
}
