//! Proves that a backend's output is right.

mod cavp;
mod conformance;
mod expected;
mod handshake;
mod identity;
mod known_answers;
mod proof;
mod public_key;
mod reference;
mod server_hello;
mod witnesses;

pub use cavp::ResponseFile;
pub use conformance::conformance;
pub(crate) use expected::{CheckedTask, Verifier};
pub(crate) use handshake::sent_bytes;
pub use known_answers::Check;
pub(crate) use witnesses::NO_WITNESS;
