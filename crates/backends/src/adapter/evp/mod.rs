//! The EVP interface, which OpenSSL and AWS-LC share. What differs is in a `Dialect`.

#![allow(unsafe_code)]

mod cipher;
mod cipher_context;
mod dialect;
mod digest;
pub(crate) mod functions;
mod key;
mod public_key;
mod signature;
mod siv;

pub(crate) use cipher::cipher;
pub(crate) use dialect::{Dialect, Evp, FoundCipher, Half};
pub(crate) use digest::Digest;
pub(crate) use public_key::public_key;
