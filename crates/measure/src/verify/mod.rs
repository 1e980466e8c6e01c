//! Proves that a backend's output is right.

mod cavp;
mod conformance;
mod expected;
mod known_answers;
mod public_key;
mod reference;
mod witnesses;

pub use cavp::ResponseFile;
pub use conformance::conformance;
pub(crate) use expected::{CheckedTask, Verifier};
pub use known_answers::Check;
pub(crate) use witnesses::NO_WITNESS;
