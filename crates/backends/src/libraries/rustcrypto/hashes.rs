//! Hashes.

use sha2::{Digest, Sha256};

use super::support::NAME;
use crate::adapter::engine::Built;
use crate::adapter::engines::hashing::hash_functions;
use crate::adapter::task::ValidatedTask;

pub(super) fn engine(task: &ValidatedTask) -> Built {
    match (task.primitive.as_str(), task.mode.as_str()) {
        ("md5", "") => hash::<md5::Md5>(),
        ("sha1", "") => hash::<sha1::Sha1>(),
        ("sha224", "") => hash::<sha2::Sha224>(),
        ("sha256", "") => hash::<Sha256>(),
        ("sha384", "") => hash::<sha2::Sha384>(),
        ("sha512", "") => hash::<sha2::Sha512>(),
        ("sha512-224", "") => hash::<sha2::Sha512_224>(),
        ("sha512-256", "") => hash::<sha2::Sha512_256>(),
        ("sha3-224", "") => hash::<sha3::Sha3_224>(),
        ("sha3-256", "") => hash::<sha3::Sha3_256>(),
        ("sha3-384", "") => hash::<sha3::Sha3_384>(),
        ("sha3-512", "") => hash::<sha3::Sha3_512>(),
        ("blake2b-512", "") => hash::<blake2::Blake2b512>(),
        ("blake2s-256", "") => hash::<blake2::Blake2s256>(),
        ("sm3", "") => hash::<sm3::Sm3>(),
        ("blake3", "") => blake3(),
        ("ascon-hash256", "") => hash::<ascon_hash::AsconHash256>(),
        _ => Err(task.missing_from(NAME)),
    }
}

fn hash<D: Digest + 'static>() -> Built {
    hash_functions(
        "Digest::digest, or Digest::update for pieces",
        (),
        |(), message| D::digest(message),
        |()| D::new(),
        |state, piece| state.update(piece),
        D::finalize,
    )
}

fn blake3() -> Built {
    hash_functions(
        "blake3::hash, or Hasher::update for pieces",
        (),
        |(), message| *blake3::hash(message).as_bytes(),
        |()| blake3::Hasher::new(),
        |state, piece| _ = state.update(piece),
        |state| *state.finalize().as_bytes(),
    )
}
