//! Hashes, MACs and key derivation through PSA.

use super::api::{Algorithm, Api, PSA_OPERATION_BYTES};
use super::key::{Attributes, Key};
use super::psa_cipher;
use crate::adapter::derivation::Derivation;
use crate::adapter::engine::{About, Built};
use crate::adapter::engines::calls::deriving;
use crate::adapter::engines::hashing::Hasher;
use crate::adapter::ffi::storage::Storage;
use crate::adapter::refusal::{Result, unsupported};
use crate::adapter::task::{Family, ValidatedTask};

const MAX_DIGEST_BYTES: usize = 64;

/// Each of these but CMAC ends in the number of a hash.
const HASH: Algorithm = 0x0200_0000;
const HMAC: Algorithm = 0x0380_0000;
const CMAC: Algorithm = 0x03c0_0200;
const HKDF: Algorithm = 0x0800_0100;
const PBKDF2: Algorithm = 0x0880_0100;
const HMAC_KEY: u16 = 0x1100;

/// `psa_key_derivation_step_t`
const SECRET: u16 = 0x0101;
const PASSWORD: u16 = 0x0102;
const SALT: u16 = 0x0202;
const INFO: u16 = 0x0203;
const COST: u16 = 0x0205;

fn hash_number(primitive: &str) -> Option<Algorithm> {
    Some(match primitive {
        "md5" => 0x03,
        "sha1" => 0x05,
        "sha224" => 0x08,
        "sha256" => 0x09,
        "sha384" => 0x0a,
        "sha512" => 0x0b,
        "sha3-224" => 0x10,
        "sha3-256" => 0x11,
        "sha3-384" => 0x12,
        "sha3-512" => 0x13,
        _ => return None,
    })
}

struct Digest {
    api: &'static Api,
    operation: Storage,
    algorithm: Algorithm,
    /// A MAC's.
    key: Option<Key>,
}

pub(super) fn engine(api: &'static Api, task: &ValidatedTask) -> Built {
    let unknown = || task.unknown_in(&api.name);
    let hash = || hash_number(&task.primitive).ok_or_else(unknown);
    let (algorithm, key) = match task.mode.as_str() {
        _ if task.family == Family::Hash => (HASH | hash()?, None),
        "hmac" if task.key.is_empty() => return unsupported("PSA takes no empty key"),
        "hmac" => {
            let attributes = Attributes { kind: HMAC_KEY, bits: 0, algorithm: HMAC | hash()? };
            (attributes.algorithm, Some(Key::import(api, attributes, &task.key)?))
        }
        // Its CMAC takes no other cipher.
        "cmac" if matches!(task.primitive.as_str(), "aes" | "des-ede3") => {
            (CMAC, Some(psa_cipher::key(api, CMAC, task)?))
        }
        _ => return Err(unknown()),
    };
    let abort = if key.is_some() { api.psa.mac_abort } else { api.psa.hash_abort };
    // SAFETY: that ends an operation of this kind.
    let operation = unsafe { Storage::released_by(abort, PSA_OPERATION_BYTES) };
    Digest { api, operation, algorithm, key }.into_engine()
}

impl Hasher for Digest {
    fn about(&self) -> About {
        match self.key {
            Some(_) => About::streaming("psa_mac_update").noting("copies,rekeys"),
            None => About::streaming("psa_hash_update").noting("copies"),
        }
    }

    fn start(&mut self) -> Result<()> {
        let (c, operation) = (&self.api.psa, self.operation.get());
        self.operation.release();
        // SAFETY: the operation is idle, and of this kind.
        let status = unsafe {
            match &self.key {
                Some(key) => (c.mac_sign_setup)(operation, key.id()?, self.algorithm),
                None => (c.hash_setup)(operation, self.algorithm),
            }
        };
        self.api.check("starting a digest", status)
    }

    fn update(&mut self, piece: &[u8]) -> Result<()> {
        let c = &self.api.psa;
        let update = if self.key.is_some() { c.mac_update } else { c.hash_update };
        // SAFETY: the operation is started, and the piece comes with its length.
        let status = unsafe { update(self.operation.get(), piece.as_ptr(), piece.len()) };
        self.api.check("updating a digest", status)
    }

    fn finish(&mut self, output: &mut [u8]) -> Result<usize> {
        let (c, room, mut length) = (&self.api.psa, output[..MAX_DIGEST_BYTES].as_mut_ptr(), 0);
        let finish = if self.key.is_some() { c.mac_sign_finish } else { c.hash_finish };
        // SAFETY: the operation is started, and the room comes with its length.
        let status = unsafe { finish(self.operation.get(), room, MAX_DIGEST_BYTES, &mut length) };
        self.api.check("finishing a digest", status).map(|()| length)
    }
}

pub(super) fn derivation(api: &'static Api, function: Derivation, task: &ValidatedTask) -> Built {
    let (c, unknown) = (&api.psa, || task.unknown_in(&api.name));
    let (base, cost) = match (function, &api.costs) {
        (Derivation::Hkdf, _) => (HKDF, None),
        (Derivation::Pbkdf2 { iterations }, Some(costs)) => (PBKDF2, Some((costs, iterations))),
        _ => return Err(unknown()),
    };
    let algorithm = base | hash_number(&task.primitive).ok_or_else(unknown)?;
    let (salt, info) = (task.salt.clone(), task.info.clone());
    // SAFETY: that ends a derivation.
    let storage = unsafe { Storage::released_by(c.key_derivation_abort, PSA_OPERATION_BYTES) };
    deriving("psa_key_derivation_output_bytes".into(), task, move |secret, output| {
        let operation = storage.get();
        let check = |status| api.check("psa_key_derivation", status);
        storage.release();
        // SAFETY: the operation is idle, its steps are in the order of the specification, and each
        // buffer comes with its length.
        unsafe {
            let give = |step, bytes: &[u8]| {
                check((c.key_derivation_input_bytes)(operation, step, bytes.as_ptr(), bytes.len()))
            };
            check((c.key_derivation_setup)(operation, algorithm))?;
            if let Some((costs, iterations)) = cost {
                check((costs.key_derivation_input_integer)(operation, COST, iterations.into()))?;
                give(SALT, &salt).and_then(|()| give(PASSWORD, secret))?;
            } else {
                give(SALT, &salt).and_then(|()| give(SECRET, secret))?;
                give(INFO, &info)?;
            }
            check((c.key_derivation_output_bytes)(operation, output.as_mut_ptr(), output.len()))
        }
    })
}
