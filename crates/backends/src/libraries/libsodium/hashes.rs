//! libsodium's hashes and MACs.

use std::ffi::c_int;
use std::ptr::copy_nonoverlapping;

use super::api::{Api, Blake2b, Hash, Hmac, Poly1305, SipHash, check};
use crate::adapter::engine::{About, Built, Engine};
use crate::adapter::engines::hashing::Hasher;
use crate::adapter::ffi::Pointer;
use crate::adapter::ffi::storage::Storage;
use crate::adapter::refusal::Result;
use crate::adapter::task::{Family, ValidatedTask};

const BLAKE2B_BYTES: usize = 64;

pub(super) fn engine(api: &'static Api, task: &ValidatedTask) -> Built {
    let (is_mac, key) = (task.family == Family::Mac, task.key.as_slice());
    let multipart = match (is_mac, task.primitive.as_str(), task.mode.as_str(), key.len()) {
        (false, "sha256", ..) => Multipart::hash(api.has(&api.sha256, task)?, 32),
        (false, "sha512", ..) => Multipart::hash(api.has(&api.sha512, task)?, 64),
        (false, "sha3-256", ..) => Multipart::hash(api.has(&api.sha3_256, task)?, 32),
        (false, "sha3-512", ..) => Multipart::hash(api.has(&api.sha3_512, task)?, 64),
        (false, "blake2b-512", ..) => Multipart::blake2b(api.has(&api.blake2b, task)?, &[]),
        (true, "blake2b-512", "keyed", 1..=64) => {
            Multipart::blake2b(api.has(&api.blake2b, task)?, key)
        }
        (true, "sha256", "hmac", _) => Multipart::hmac(api.has(&api.hmac_sha256, task)?, key, 32),
        (true, "sha512", "hmac", _) => Multipart::hmac(api.has(&api.hmac_sha512, task)?, key, 64),
        (true, "poly1305", "", 32) => Ok(Multipart::poly1305(api.has(&api.poly1305, task)?, key)),
        (true, "siphash-2-4", "", 16) => {
            return Ok(Box::new(ShortHash { c: api.has(&api.siphash, task)?, key: key.to_vec() }));
        }
        _ => return Err(task.unknown_in(&api.name)),
    };
    multipart?.into_engine()
}

/// How a message's state comes to be.
enum Start {
    /// The states are plain structures, so a copy spares setting the key again.
    Copy {
        fresh: Storage,
        bytes: usize,
    },
    OneTimeKey(&'static Poly1305, Vec<u8>),
}

enum Finish {
    Fixed(unsafe extern "C" fn(Pointer, *mut u8) -> c_int),
    Sized(unsafe extern "C" fn(Pointer, *mut u8, usize) -> c_int),
}

struct Multipart {
    name: &'static str,
    state: Storage,
    start: Start,
    update: unsafe extern "C" fn(Pointer, *const u8, u64) -> c_int,
    finish: Finish,
    digest_bytes: usize,
}

impl Start {
    /// A fresh state, and room for one that is in use.
    fn copying(bytes: usize, init: &dyn Fn(Pointer) -> c_int) -> Result<(Self, Storage)> {
        let fresh = Storage::zeroed(bytes);
        check("setting the key", init(fresh.get()))?;
        Ok((Self::Copy { fresh, bytes }, Storage::zeroed(bytes)))
    }
}

impl Multipart {
    fn hash(c: &Hash, digest_bytes: usize) -> Result<Self> {
        // SAFETY: the state has the size that the library asks for.
        let (start, state) = unsafe { Start::copying((c.statebytes)(), &|state| (c.init)(state)) }?;
        let (name, finish) = ("crypto_hash_*_update", Finish::Fixed(c.r#final));
        Ok(Self { name, state, start, update: c.update, finish, digest_bytes })
    }

    fn hmac(c: &Hmac, key: &[u8], digest_bytes: usize) -> Result<Self> {
        // SAFETY: the state has the size that the library asks for, and the key has its length.
        let (start, state) = unsafe {
            Start::copying((c.statebytes)(), &|state| (c.init)(state, key.as_ptr(), key.len()))
        }?;
        let (name, finish) = ("crypto_auth_hmac*_update", Finish::Fixed(c.r#final));
        Ok(Self { name, state, start, update: c.update, finish, digest_bytes })
    }

    fn blake2b(c: &Blake2b, key: &[u8]) -> Result<Self> {
        // SAFETY: the state has the size that the library asks for, and the key has its length.
        let (start, state) = unsafe {
            let init = |state| (c.init)(state, key.as_ptr(), key.len(), BLAKE2B_BYTES);
            Start::copying((c.statebytes)(), &init)
        }?;
        let (name, finish) = ("crypto_generichash_update", Finish::Sized(c.r#final));
        Ok(Self { name, state, start, update: c.update, finish, digest_bytes: BLAKE2B_BYTES })
    }

    fn poly1305(c: &'static Poly1305, key: &[u8]) -> Self {
        Self {
            name: "crypto_onetimeauth_update",
            // SAFETY: this returns a constant.
            state: Storage::zeroed(unsafe { (c.statebytes)() }),
            start: Start::OneTimeKey(c, key.to_vec()),
            update: c.update,
            finish: Finish::Fixed(c.r#final),
            digest_bytes: 16,
        }
    }
}

impl Hasher for Multipart {
    fn about(&self) -> About {
        let rekeys = matches!(self.start, Start::OneTimeKey(..));
        About::streaming(self.name).noting(if rekeys { "rekeys" } else { "" })
    }

    #[inline]
    fn start(&mut self) -> Result<()> {
        let state = self.state.get();
        match &self.start {
            Start::Copy { fresh, bytes } => {
                // SAFETY: the two states are apart, and both have this many bytes.
                unsafe { copy_nonoverlapping::<u8>(fresh.get().cast(), state.cast(), *bytes) };
                Ok(())
            }
            // SAFETY: the state is this algorithm's, and the key has 32 bytes.
            Start::OneTimeKey(c, key) => check(self.name, unsafe { (c.init)(state, key.as_ptr()) }),
        }
    }

    #[inline]
    fn update(&mut self, piece: &[u8]) -> Result<()> {
        // SAFETY: the state is started, and the piece comes with its length.
        let status = unsafe { (self.update)(self.state.get(), piece.as_ptr(), piece.len() as u64) };
        check(self.name, status)
    }

    #[inline]
    fn finish(&mut self, output: &mut [u8]) -> Result<usize> {
        let (state, room) = (self.state.get(), output[..self.digest_bytes].as_mut_ptr());
        // SAFETY: the state is started, and there is room for the digest.
        let status = unsafe {
            match self.finish {
                Finish::Fixed(finish) => finish(state, room),
                Finish::Sized(finish) => finish(state, room, self.digest_bytes),
            }
        };
        check(self.name, status).map(|()| self.digest_bytes)
    }
}

struct ShortHash {
    c: &'static SipHash,
    key: Vec<u8>,
}

impl Engine for ShortHash {
    fn about(&self) -> About {
        About::one_shot("crypto_shorthash")
    }

    #[inline]
    fn whole(&mut self, _iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        let (room, bytes) = (output[..8].as_mut_ptr(), input.len() as u64);
        // SAFETY: there is room for the hash, the input has its length, and the key has 16 bytes.
        let status = unsafe { (self.c.siphash24)(room, input.as_ptr(), bytes, self.key.as_ptr()) };
        check("crypto_shorthash", status).map(|()| 8)
    }
}
