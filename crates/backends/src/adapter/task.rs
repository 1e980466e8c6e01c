//! A task that has been checked for sense, so that adapters need only say what they have.

use std::ops::Deref;
use std::sync::Arc;

use protocol::{Operation, Refusal, Task};

use crate::adapter::derivation::{self, Derivation};
use crate::adapter::refusal::{Result, unsupported};
use crate::adapter::scheme::Scheme;

const AEAD_MODES: [&str; 7] = ["gcm", "ccm", "ocb", "gcm-siv", "siv", "poly1305", "aead"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Cipher,
    Aead,
    Hash,
    Mac,
    Derivation(Derivation),
    PublicKey(Scheme),
}

#[derive(Clone)]
pub(crate) struct ValidatedTask {
    pub(crate) given: Task,
    pub(crate) family: Family,
    /// Shared, since at `setup` scope an engine is made on the clock, and must not copy it there.
    pub(crate) aad: Arc<[u8]>,
    /// The length of the input.
    pub(crate) bytes: u64,
}

impl Deref for ValidatedTask {
    type Target = Task;

    fn deref(&self) -> &Task {
        &self.given
    }
}

impl ValidatedTask {
    pub(crate) fn new(task: Task, bytes: u64) -> Result<Self> {
        use Operation::*;
        let family = match (Scheme::of(&task), task.operation, task.mode.as_str()) {
            (Some(scheme), operation, _) if scheme.has(operation) => Family::PublicKey(scheme),
            (None, Derive, _) => Family::Derivation(Derivation::of(&task)?),
            (None, Hash, "") => Family::Hash,
            (None, Mac, "" | "hmac" | "cmac" | "gmac" | "keyed") => Family::Mac,
            (None, Encrypt | Decrypt, mode) if AEAD_MODES.contains(&mode) => Family::Aead,
            (None, Encrypt | Decrypt, _) => Family::Cipher,
            (_, operation, _) => {
                return unsupported(format!("there is no {operation} for {}", name(&task)));
            }
        };
        let validated = Self { aad: task.aad.as_slice().into(), given: task, family, bytes };
        validated.refuse_what_the_mode_cannot_take()?;
        Ok(validated)
    }

    fn refuse_what_the_mode_cannot_take(&self) -> Result<()> {
        if self.family != Family::Aead && !self.aad.is_empty() {
            return unsupported(format!("{} takes no associated data", name(self)));
        }
        if !matches!(self.family, Family::Derivation(_)) && derivation::has_their_fields(self) {
            return unsupported(format!("{} takes no salt, cost or output size", name(self)));
        }
        let longest_tag = if self.primitive.starts_with("aegis") { 32 } else { 16 };
        if self.family == Family::Aead && !(1..=longest_tag).contains(&self.tag_bytes()) {
            return unsupported(format!("a tag has 1 to {longest_tag} bytes"));
        }
        if self.family == Family::Mac {
            return self.refuse_what_the_mac_cannot_take();
        }
        if let (Family::PublicKey(scheme), true) = (self.family, self.encrypts()) {
            return scheme.refuses_to_encrypt(self.bytes).map_or(Ok(()), unsupported);
        }
        match self.mode.as_str() {
            "xts" if !(16..=1 << 24).contains(&self.bytes) => {
                unsupported("XTS takes messages of 16 bytes to 16 MiB")
            }
            "" if self.primitive == "adiantum" && self.bytes < 16 => {
                unsupported("Adiantum takes messages of 16 bytes or more")
            }
            "" if self.primitive == "chacha20" && ![8, 12].contains(&self.iv.len()) => {
                unsupported("ChaCha20 takes a nonce of 8 or 12 bytes")
            }
            // The message's length is written in the part of a block that the nonce leaves free.
            "ccm" if (8..=13).contains(&self.iv.len()) => {
                let most = (1 << (8 * (15 - self.iv.len()))) - 1;
                match self.message_bytes() > most {
                    true => unsupported(format!("CCM takes at most {most} bytes with this nonce")),
                    false => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }

    /// Libraries read these keys and nonces without being told their lengths.
    fn refuse_what_the_mac_cannot_take(&self) -> Result<()> {
        let key_bytes = match (self.primitive.as_str(), self.mode.as_str()) {
            (_, "gmac") => return self.require_iv_bytes(12),
            ("poly1305", "") | ("blake3", "keyed") => 32..=32,
            ("siphash-2-4", "") => 16..=16,
            ("blake2b-512", "keyed") => 1..=64,
            _ => return Ok(()),
        };
        if key_bytes.contains(&self.key.len()) {
            return Ok(());
        }
        unsupported(format!("{} takes no key of {} bytes", name(self), self.key.len()))
    }

    pub(crate) fn encrypts(&self) -> bool {
        self.operation == Operation::Encrypt
    }

    pub(crate) fn tag_bytes(&self) -> usize {
        self.given.tag_bytes.unwrap_or(16)
    }

    /// The length of the input, without an AEAD's tag.
    pub(crate) fn message_bytes(&self) -> u64 {
        let tagged = self.family == Family::Aead && !self.encrypts();
        self.bytes.saturating_sub(if tagged { self.tag_bytes() as u64 } else { 0 })
    }

    /// The refusal of a library that does not have this algorithm.
    pub(crate) fn missing_from(&self, library: &str) -> Refusal {
        Refusal::Unsupported(format!("{library} has no {}", self.algorithm_in_words()))
    }

    /// The refusal of our own tables. The library was not asked, and the version that is loaded may
    /// well have the algorithm.
    pub(crate) fn unknown_in(&self, library: &str) -> Refusal {
        let algorithm = self.algorithm_in_words();
        Refusal::Unsupported(format!("cipherbench knows no call in {library} for {algorithm}"))
    }

    fn algorithm_in_words(&self) -> String {
        match self.family {
            Family::Cipher | Family::Aead => {
                format!("{} with a {}-bit key", name(self), 8 * self.key.len())
            }
            _ => name(self),
        }
    }

    /// Refuses an IV of any other length.
    pub(crate) fn require_iv_bytes(&self, bytes: usize) -> Result<()> {
        if self.iv.len() == bytes {
            return Ok(());
        }
        unsupported(format!("{} takes an IV of {bytes} bytes, not {}", name(self), self.iv.len()))
    }

    /// Refuses all but the usual sizes, for a library that fixes them.
    pub(crate) fn require_usual_nonce_and_tag(&self, library: &str) -> Result<()> {
        self.require_nonce_and_tag(library, 12, 16)
    }

    pub(crate) fn require_nonce_and_tag(
        &self,
        library: &str,
        nonce: usize,
        tag: usize,
    ) -> Result<()> {
        if (self.iv.len(), self.tag_bytes()) == (nonce, tag) {
            return Ok(());
        }
        unsupported(format!("{library} is used with {nonce}-byte nonces and {tag}-byte tags only"))
    }
}

fn name(task: &Task) -> String {
    match task.mode.as_str() {
        "" => task.primitive.clone(),
        mode => format!("{}-{mode}", task.primitive),
    }
}
