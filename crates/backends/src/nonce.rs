//! The IV of each call.

use protocol::Operation;

use crate::job::{Family, Job};

pub(crate) struct Nonce {
    bytes: Vec<u8>,
    /// The last four bytes as they were given, where each message must have its own.
    counted_from: Option<u32>,
}

impl Nonce {
    pub(crate) fn of(job: &Job) -> Self {
        let varies = job.family == Family::Aead && job.operation == Operation::Encrypt;
        let last = job.iv.iter().fold(0, |word, &byte| word << 8 | u32::from(byte));
        Self { bytes: job.iv.clone(), counted_from: varies.then_some(last) }
    }

    /// Counted nonces of 12 bytes, by value.
    #[inline]
    pub(crate) fn usual(&self) -> Option<impl Fn(u64) -> [u8; 12] + use<>> {
        let mut given = <[u8; 12]>::try_from(&*self.bytes).ok()?;
        given[8..].copy_from_slice(&self.counted_from?.to_be_bytes());
        Some(move |number| numbered(given, number))
    }

    #[inline]
    pub(crate) fn for_call(&mut self, number: u64) -> &[u8] {
        if let Some(given) = self.counted_from {
            let word = (given ^ number as u32).to_be_bytes();
            match self.bytes.last_chunk_mut() {
                Some(last) => *last = word,
                // NIST tests GCM with nonces of one byte.
                None => {
                    let missing = word.len() - self.bytes.len();
                    self.bytes.copy_from_slice(&word[missing..]);
                }
            }
        }
        &self.bytes
    }
}

/// The nonce of one call. Patching it in memory stalls the wider read that follows, which is a
/// tenth of a short message's time.
#[inline]
pub(crate) fn numbered(mut nonce: [u8; 12], number: u64) -> [u8; 12] {
    let [.., a, b, c, d] = nonce;
    let last = u32::from_be_bytes([a, b, c, d]) ^ number as u32;
    nonce[8..].copy_from_slice(&last.to_be_bytes());
    nonce
}
