//! Which cases to measure. Flags, studies and advice all come down to this.

use std::path::PathBuf;

use protocol::{Operation, Scope};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::{BackendSpec, ParameterChoice};

/// Every combination of these is a case. An empty list stands for the default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Ids, other spellings, globs or kinds.
    pub algorithms: Vec<String>,
    /// Default: all that each algorithm has.
    pub operations: Vec<Operation>,
    /// Default: a few sizes, or one short message for a public-key algorithm.
    pub sizes: Vec<u64>,
    pub data: Data,
    /// The user's own messages, in place of `sizes`.
    pub files: Vec<PathBuf>,
    /// Applies to AEADs alone.
    pub aad_bytes: u64,
    pub chunk_bytes: Option<u64>,
    /// Default: `call`, or `process` on a backend that has no other.
    pub scopes: Vec<Scope>,
    pub threads: Vec<u32>,
    pub jobs: Vec<u32>,
    /// Each applies to the algorithms that have its parameter. Default: the published minimums.
    pub parameters: Vec<ParameterChoice>,
    /// Default: the built-in ones, and the system's OpenSSL if there is one.
    pub backends: Vec<BackendSpec>,
    /// Where time is short, the cases of selections with a lower number are tried first and cut last.
    pub precedence: u8,
}

/// What a generated message holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[derive(Display, EnumString, VariantArray, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Data {
    #[default]
    Random,
    Zeros,
    Text,
}
