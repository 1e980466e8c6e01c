//! What a mode of encryption was seen to do to errors and patterns.

use serde::{Deserialize, Serialize};

use crate::Outcome;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct ModeExperiment {
    pub algorithm: String,
    /// A backend's label.
    pub backend: String,
    #[serde(flatten)]
    pub outcome: Outcome<ModeEffects>,
}

impl ModeExperiment {
    pub fn effects(&self) -> Option<&ModeEffects> {
        match &self.outcome {
            Outcome::Measured(effects) => Some(effects),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct ModeEffects {
    /// The backend that gave the same answer to every request, or `vectors` where there is none.
    pub checked_by: String,
    /// The cipher's block, or the length that stands for one in a stream cipher.
    pub block_bytes: u32,
    pub message_blocks: u32,

    /// The ciphertext block in which one bit was flipped, counted from 0.
    pub flip_block: u32,
    /// That bit's place in its block, counted from the first byte's highest bit.
    pub flip_bit: u32,
    /// Whether decryption refused the message, and so gave no plaintext to compare.
    pub flip_detected: bool,
    /// For each plaintext block, the places of the bits that changed.
    pub flip_changes: Vec<Vec<u32>>,
    pub flip_blocks_changed: Option<u32>,
    pub flip_bits_changed: Option<u32>,

    /// Whether a message of equal blocks gave any equal ciphertext blocks.
    pub repeats_visible: bool,

    /// The sum of the next three, for a message of whole blocks.
    pub overhead_bytes: u32,
    pub padding_bytes: u32,
    /// 0 where the IV need not be kept with the message.
    pub iv_bytes: u32,
    pub tag_bytes: u32,

    /// What each block gives away when two messages, which differ in their middle, share an IV.
    pub reuse_leaks: Vec<Leak>,

    /// The share of a ciphertext block's bits that change with one bit of the key.
    pub avalanche_key: f64,
    /// The share that change with one bit of its plaintext.
    pub avalanche_input: f64,
    pub avalanche_trials: u32,

    /// Never in the file, since the picture may be the user's own.
    #[serde(skip)]
    pub pictures: Option<ModePictures>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Leak {
    Nothing,
    /// The ciphertexts are equal where the plaintexts are.
    Equality,
    /// The XOR of the ciphertexts is the XOR of the plaintexts.
    Xor,
}

/// Each picture is a PNG file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModePictures {
    pub original: Vec<u8>,
    pub encrypted: Vec<u8>,
    /// Decrypted after `flips` ciphertext bits were flipped; `None` if that was refused.
    pub damaged: Option<Vec<u8>>,
    pub flips: usize,
}
