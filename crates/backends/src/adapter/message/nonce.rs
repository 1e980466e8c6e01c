//! The IV of each call.

use protocol::Operation;

use crate::adapter::task::{Family, ValidatedTask};

pub(crate) struct Nonce {
    bytes: Vec<u8>,
    /// The last four bytes of the given IV, which each call's number is XORed into. `None` where
    /// every call uses the same IV.
    counted_from: Option<u32>,
}

impl Nonce {
    pub(crate) fn of(task: &ValidatedTask) -> Self {
        let varies = task.family == Family::Aead && task.operation == Operation::Encrypt;
        let last = task.iv.iter().fold(0, |word, &byte| word << 8 | u32::from(byte));
        Self { bytes: task.iv.clone(), counted_from: varies.then_some(last) }
    }

    /// The fast path for AEAD encryption with a 12-byte nonce: a function from a call's number to
    /// its nonce.
    #[inline]
    pub(crate) fn of_twelve_bytes(&self) -> Option<impl Fn(u64) -> [u8; 12] + use<>> {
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

/// ChaCha20's nonce comes after its block counter, which starts at 0 and takes what room is left.
pub(crate) fn after_zeros<const BYTES: usize>(nonce: &[u8]) -> [u8; BYTES] {
    let mut whole = [0; BYTES];
    whole[BYTES - nonce.len()..].copy_from_slice(nonce);
    whole
}
