//! One row of `catalogue/modes.toml`.

use std::collections::HashMap;
use std::sync::LazyLock;

use protocol::Operation;
use serde::Deserialize;

use crate::{Algorithm, Kind};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mode {
    #[serde(default)]
    pub padded: bool,
    /// Whether decryption rejects a changed ciphertext.
    #[serde(default)]
    pub integrity: bool,
    /// The directions in which blocks do not wait for each other.
    #[serde(default)]
    pub parallel: Vec<Operation>,
    /// Why the other directions cannot be split.
    pub serial_because: Option<String>,
    /// The mode that runs in each lane, where the IV holds one block for each lane.
    pub interleaves: Option<String>,
    /// Whether a part can be decrypted without the rest.
    #[serde(default)]
    pub random_access: bool,
    /// Whether the IV follows from where the message is stored, and so takes no room.
    #[serde(default)]
    pub implied_iv: bool,
    /// Whether its key is two keys of the cipher, one after the other.
    #[serde(default)]
    pub two_keys: bool,
    /// What one flipped ciphertext bit does.
    pub error_spread: String,
    /// What a user must get right.
    pub care: String,
}

impl Mode {
    pub(crate) fn find(name: &str) -> Option<&'static Self> {
        static MODES: LazyLock<HashMap<String, Mode>> =
            LazyLock::new(|| crate::parse(include_str!("../../../catalogue/modes.toml")));
        MODES.get(name)
    }
}

impl Algorithm {
    /// Its mode. A cipher that takes none, such as Adiantum, is a mode of its own.
    pub fn mode_name(&self) -> &str {
        if self.mode.is_empty() && self.kind == Kind::Cipher { &self.primitive } else { &self.mode }
    }

    /// What is known of its mode of encryption, if it has one.
    pub fn mode_facts(&self) -> Option<&'static Mode> {
        Mode::find(self.mode_name())
    }

    pub fn has_integrity(&self) -> bool {
        self.mode_facts().is_some_and(|mode| mode.integrity)
    }

    pub fn is_padded(&self) -> bool {
        self.mode_facts().is_some_and(|mode| mode.padded)
    }
}
