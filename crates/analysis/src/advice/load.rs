//! The sizes of a job's messages, and how many of them come.

/// Sizes, each with its share of the messages. The shares add up to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Mix(pub Vec<(u64, f64)>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rate {
    BytesPerSecond(f64),
    CallsPerSecond(f64),
}

impl Mix {
    pub(super) fn only(bytes: u64) -> Self {
        Self(vec![(bytes, 1.0)])
    }

    pub fn sizes(&self) -> impl Iterator<Item = u64> {
        self.0.iter().map(|&(bytes, _)| bytes)
    }

    pub fn mean_bytes(&self) -> f64 {
        self.0.iter().map(|&(bytes, share)| bytes as f64 * share).sum()
    }
}
