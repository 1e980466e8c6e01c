//! Which cases to measure. Flags, studies and advice all come down to this.

mod backend;
mod parameter_choice;
mod units;

use std::path::PathBuf;

pub use backend::BackendSpec;
pub use parameter_choice::{ParameterChoice, combinations};
use results::{Data, Operation, Scope};
pub use units::{parse_duration, parse_size, split_list};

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
