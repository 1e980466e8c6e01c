//! What each implementation of interleaved CBC provides.

/// AES under one key, in one direction, for one number of lanes.
pub(super) trait Kernel: Send {
    fn api(&self) -> &'static str;

    /// Processes whole rows into an output of the same length. `chain` is one row: the ciphertext
    /// before the first, and afterwards that of the last.
    fn rows(&self, chain: &mut [u8], input: &[u8], output: &mut [u8]);
}
