//! The protocol's version, and its operations and scopes, spelled as in requests, flags and files.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

pub const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, VariantArray, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Keygen,
    Export,
    #[default]
    Encrypt,
    Decrypt,
    Hash,
    Mac,
    Sign,
    Verify,
    Derive,
    Exchange,
    Encapsulate,
    Decapsulate,
    Server,
    Client,
}

impl Operation {
    /// Whether its cost depends on a message that the user chooses.
    pub fn takes_message(self) -> bool {
        use Operation::*;
        matches!(self, Encrypt | Decrypt | Hash | Mac | Sign | Verify)
    }
}

/// What is on the clock. Each scope includes all that the one before it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, VariantArray, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    #[default]
    Call,
    Setup,
    Read,
    File,
    Cold,
    Process,
}
