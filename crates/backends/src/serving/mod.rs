//! Answers the protocol's requests, and puts on the clock what each scope asks for.

mod case;
mod handshakes;
pub(crate) mod worker;
