//! The MACs that need no nonce.

use std::hash::Hasher as _;

use aes::{Aes128Enc, Aes192Enc, Aes256Enc};
use cipher::KeyInit;
use cmac::Cmac;
use hmac::{Hmac, Mac};
use poly1305::Poly1305;
use poly1305::universal_hash::UniversalHash;
use siphasher::sip::SipHasher24;
use tiny_keccak::{Hasher as _, Kmac};

use super::support::{NAME, keyed};
use crate::adapter::engine::{About, Built, Engine, put};
use crate::adapter::engines::hashing::hash_functions;
use crate::adapter::message::pieces::Pieces;
use crate::adapter::refusal::{Result, failed};
use crate::adapter::task::ValidatedTask;

pub(super) fn engine(task: &ValidatedTask) -> Built {
    let key = task.key.as_slice();
    match (task.primitive.as_str(), task.mode.as_str(), key.len()) {
        ("sha1", "hmac", _) => mac::<Hmac<sha1::Sha1>>(keyed(task)?),
        ("sha224", "hmac", _) => mac::<Hmac<sha2::Sha224>>(keyed(task)?),
        ("sha256", "hmac", _) => mac::<Hmac<sha2::Sha256>>(keyed(task)?),
        ("sha384", "hmac", _) => mac::<Hmac<sha2::Sha384>>(keyed(task)?),
        ("sha512", "hmac", _) => mac::<Hmac<sha2::Sha512>>(keyed(task)?),
        ("aes", "cmac", 16) => mac::<Cmac<Aes128Enc>>(keyed(task)?),
        ("aes", "cmac", 24) => mac::<Cmac<Aes192Enc>>(keyed(task)?),
        ("aes", "cmac", 32) => mac::<Cmac<Aes256Enc>>(keyed(task)?),
        ("des-ede3", "cmac", _) => mac::<Cmac<des::TdesEde3>>(keyed(task)?),
        ("blake2b-512", "keyed", _) => mac::<blake2::Blake2bMac512>(keyed(task)?),
        ("blake3", "keyed", _) => blake3(key.try_into().map_err(failed)?),
        ("kmac128", "", _) => kmac::<32>(Kmac::v128(key, &[])),
        ("kmac256", "", _) => kmac::<64>(Kmac::v256(key, &[])),
        ("siphash-2-4", "", _) => siphash(key.try_into().map_err(failed)?),
        ("poly1305", "", _) => Ok(Box::new(OneTimeKey(key.try_into().map_err(failed)?))),
        _ => Err(task.missing_from(NAME)),
    }
}

fn mac<M: Mac + Clone + Send + 'static>(key: M) -> Built {
    hash_functions(
        "Mac::update",
        key,
        |key, message| {
            let mut state = key.clone();
            state.update(message);
            state.finalize().into_bytes()
        },
        M::clone,
        Mac::update,
        |state| state.finalize().into_bytes(),
    )
}

fn blake3(key: [u8; 32]) -> Built {
    hash_functions(
        "blake3::keyed_hash, or Hasher::update for pieces",
        key,
        |key, message| *blake3::keyed_hash(key, message).as_bytes(),
        blake3::Hasher::new_keyed,
        |state, piece| _ = state.update(piece),
        |state| *state.finalize().as_bytes(),
    )
}

fn kmac<const BYTES: usize>(keyed: Kmac) -> Built {
    let finish = |state: Kmac| {
        let mut tag = [0; BYTES];
        state.finalize(&mut tag);
        tag
    };
    let whole = move |keyed: &Kmac, message: &[u8]| {
        let mut state = keyed.clone();
        state.update(message);
        finish(state)
    };
    hash_functions("tiny_keccak::Kmac", keyed, whole, Kmac::clone, Kmac::update, finish)
}

fn siphash(key: &[u8; 16]) -> Built {
    hash_functions(
        "siphasher's SipHasher24::hash, or Hasher::write for pieces",
        SipHasher24::new_with_key(key),
        |keyed, message| keyed.hash(message).to_le_bytes(),
        SipHasher24::clone,
        SipHasher24::write,
        |state| state.finish().to_le_bytes(),
    )
}

/// A key of Poly1305 serves one message, so setting it is part of each.
struct OneTimeKey(poly1305::Key);

impl Engine for OneTimeKey {
    fn about(&self) -> About {
        About::streaming("UniversalHash::update and Poly1305::compute_unpadded").noting("rekeys")
    }

    fn whole(&mut self, _iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        // `update` works on several blocks at once, and `compute_unpadded` on one at a time.
        let (mut state, (blocks, rest)) =
            (Poly1305::new(&self.0), poly1305::Block::slice_as_chunks(input));
        state.update(blocks);
        Ok(put(&state.compute_unpadded(rest), output))
    }

    fn pieces(&mut self, _iv: &[u8], message: &mut Pieces) -> Result<()> {
        let mut state = Poly1305::new(&self.0);
        message.feed(poly1305::BLOCK_SIZE, 0, |blocks, _| {
            state.update(poly1305::Block::slice_as_chunks(blocks).0);
            Ok(0)
        })?;
        message.end(|rest, output| Ok(put(&state.compute_unpadded(rest), output)))
    }
}
