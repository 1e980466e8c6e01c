//! The built-in workers, held against the catalogue's known answers and against each other.

mod bench;
mod command;
mod derivation;
mod loaded;
mod protocol_rules;
mod public_key;
mod scopes;
mod symmetric;
mod threads;
