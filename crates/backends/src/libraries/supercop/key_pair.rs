//! The raw keys of signatures and KEMs.

use super::api::{Function, KeyPair};
use super::fence::Room;
use crate::adapter::engine::Built;
use crate::adapter::engines::calls::{generating, key_pair};
use crate::adapter::keys::der_keys::unreadable;
use crate::adapter::keys::encoding::wrapped_pair;
use crate::adapter::refusal::{Result, unsupported};
use crate::adapter::scheme::Scheme;

/// As the algorithm's standard gives them.
pub(super) struct Sizes {
    pub(super) public_key: usize,
    pub(super) private_key: usize,
    /// A signature, or a KEM's ciphertext.
    pub(super) output: usize,
}

pub(super) const NO_EXPORT: &str =
    "this interface has no call that takes the public key out of a private one";

pub(super) fn key(given: &[u8], bytes: usize) -> Result<Room> {
    match given.len() {
        0 => unsupported("this interface takes the expanded private key, not the seed"),
        length if length == bytes => Ok(Room::holding(given)),
        _ => Err(unreadable("it has the wrong length")),
    }
}

pub(super) fn keygen(function: Function<KeyPair>, scheme: Scheme, sizes: &Sizes) -> Built {
    let (mut public, mut private) = (Room::new(sizes.public_key), Room::new(sizes.private_key));
    let generate = move || {
        // SAFETY: both have room for the keys of any algorithm that is known here.
        function.check(unsafe { (function.call)(public.as_mut_ptr(), private.as_mut_ptr()) })?;
        Ok((
            private.written_by(function.name)?.to_vec(),
            public.written_by(function.name)?.to_vec(),
        ))
    };
    generating(function.name, generate, move |(private, public)| match scheme {
        Scheme::Ed25519 => wrapped_pair(scheme, &private[..32], public),
        _ => Ok(key_pair(private, public)),
    })
}
