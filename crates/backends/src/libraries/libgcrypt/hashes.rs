//! Libgcrypt's hashes and MACs, each through one reused handle.

use std::ffi::c_int;
use std::ptr::null_mut;

use super::api::{Api, RESET};
use crate::adapter::engine::{About, Built, put};
use crate::adapter::engines::hashing::Hasher;
use crate::adapter::ffi::Object;
use crate::adapter::refusal::{Result, failed};
use crate::adapter::task::{Family, ValidatedTask};

const MAX_DIGEST_BYTES: usize = 64;

pub(super) fn engine(api: &'static Api, task: &ValidatedTask) -> Built {
    let (primitive, key_bytes) = (task.primitive.as_str(), task.key.len());
    let missing = || task.missing_from(&api.name);
    let unknown = || task.unknown_in(&api.name);
    let digest = |key| {
        Digest::new(api, hash_number(primitive).ok_or_else(unknown)?, key).map_err(|_| missing())
    };
    // `enum gcry_mac_algos`
    let (number, start) = match (primitive, task.mode.as_str(), key_bytes) {
        _ if task.family == Family::Hash => return digest(Vec::new())?.into_engine(),
        ("blake2b-512", "keyed", 1..=64) => return digest(task.key.clone())?.into_engine(),
        (_, "hmac", _) => (hmac_number(primitive).ok_or_else(unknown)?, Start::Reset),
        ("aes", "cmac", 16 | 24 | 32) => (201, Start::Reset),
        ("des-ede3", "cmac", 24) => (202, Start::Reset),
        ("aes", "gmac", 16 | 24 | 32) => (401, Start::Iv(task.iv.clone())),
        ("poly1305", "", 32) => (501, Start::Key(task.key.clone())),
        _ => return Err(unknown()),
    };
    let (c, key) = (&api.c, &task.key);
    // SAFETY: it makes a handle, and that is its destructor. The key comes with its length.
    let handle = unsafe {
        let open = |handle| (c.mac_open)(handle, number, 0, null_mut());
        let handle = api.create("", c.mac_close, &open).map_err(|_| missing())?;
        api.offers("this key", (c.mac_setkey)(handle.get(), key.as_ptr(), key.len()))?;
        handle
    };
    Mac { api, handle, start }.into_engine()
}

/// `enum gcry_md_algos`
pub(super) fn hash_number(primitive: &str) -> Option<c_int> {
    Some(match primitive {
        "md5" => 1,
        "sha1" => 2,
        "sha256" => 8,
        "sha384" => 9,
        "sha512" => 10,
        "sha224" => 11,
        "sha3-224" => 312,
        "sha3-256" => 313,
        "sha3-384" => 314,
        "sha3-512" => 315,
        "blake2b-512" => 318,
        "blake2s-256" => 322,
        "sm3" => 326,
        "sha512-256" => 327,
        "sha512-224" => 328,
        _ => return None,
    })
}

/// `enum gcry_mac_algos`
pub(super) fn hmac_number(primitive: &str) -> Option<c_int> {
    Some(match primitive {
        "sha256" => 101,
        "sha224" => 102,
        "sha512" => 103,
        "sha384" => 104,
        "sha1" => 105,
        _ => return None,
    })
}

pub(super) struct Digest {
    api: &'static Api,
    handle: Object,
    digest_bytes: usize,
    /// BLAKE2's, which a reset would lose. It is empty for a plain hash.
    key: Vec<u8>,
}

impl Digest {
    pub(super) fn new(api: &'static Api, number: c_int, key: Vec<u8>) -> Result<Self> {
        let c = &api.c;
        // SAFETY: it makes a handle, and that is its destructor.
        let (handle, digest_bytes) = unsafe {
            let open = |handle| (c.md_open)(handle, number, 0);
            (api.create("gcry_md_open", c.md_close, &open)?, (c.md_get_algo_dlen)(number) as usize)
        };
        Ok(Self { api, handle, digest_bytes, key })
    }
}

impl Hasher for Digest {
    fn about(&self) -> About {
        About::streaming("gcry_md_write").noting(if self.key.is_empty() { "" } else { "rekeys" })
    }

    #[inline]
    fn start(&mut self) -> Result<()> {
        let (c, handle, key) = (&self.api.c, self.handle.get(), &self.key);
        // SAFETY: the handle is live, and the key comes with its length. Setting it resets too.
        unsafe {
            if key.is_empty() {
                (c.md_reset)(handle);
                return Ok(());
            }
            self.api.check("gcry_md_setkey", (c.md_setkey)(handle, key.as_ptr(), key.len()))
        }
    }

    #[inline]
    fn update(&mut self, piece: &[u8]) -> Result<()> {
        // SAFETY: the handle is live, and the piece comes with its length.
        unsafe { (self.api.c.md_write)(self.handle.get(), piece.as_ptr(), piece.len()) };
        Ok(())
    }

    #[inline]
    fn finish(&mut self, output: &mut [u8]) -> Result<usize> {
        // SAFETY: 0 stands for the handle's only hash, whose digest lives until the next reset.
        unsafe {
            let digest = (self.api.c.md_read)(self.handle.get(), 0);
            if digest.is_null() {
                return Err(failed("gcry_md_read failed"));
            }
            Ok(put(std::slice::from_raw_parts(digest, self.digest_bytes), output))
        }
    }
}

/// What starts a message.
enum Start {
    Reset,
    Iv(Vec<u8>),
    /// Poly1305's serves one message.
    Key(Vec<u8>),
}

struct Mac {
    api: &'static Api,
    handle: Object,
    start: Start,
}

impl Hasher for Mac {
    fn about(&self) -> About {
        let rekeys = matches!(self.start, Start::Key(_));
        About::streaming("gcry_mac_write").noting(if rekeys { "rekeys" } else { "" })
    }

    #[inline]
    fn start(&mut self) -> Result<()> {
        let (c, handle) = (&self.api.c, self.handle.get());
        // SAFETY: the handle is live, and the IV and the key come with their lengths.
        let status = unsafe {
            match &self.start {
                Start::Reset => (c.mac_ctl)(handle, RESET, null_mut(), 0),
                Start::Iv(iv) => match (c.mac_ctl)(handle, RESET, null_mut(), 0) {
                    0 => (c.mac_setiv)(handle, iv.as_ptr(), iv.len()),
                    status => status,
                },
                Start::Key(key) => (c.mac_setkey)(handle, key.as_ptr(), key.len()),
            }
        };
        self.api.check("starting a MAC", status)
    }

    #[inline]
    fn update(&mut self, piece: &[u8]) -> Result<()> {
        // SAFETY: the handle is live, and the piece comes with its length.
        let status =
            unsafe { (self.api.c.mac_write)(self.handle.get(), piece.as_ptr(), piece.len()) };
        self.api.check("gcry_mac_write", status)
    }

    #[inline]
    fn finish(&mut self, output: &mut [u8]) -> Result<usize> {
        let (room, mut length) = (output[..MAX_DIGEST_BYTES].as_mut_ptr(), MAX_DIGEST_BYTES);
        // SAFETY: the handle is live, and the room comes with its length.
        let status = unsafe { (self.api.c.mac_read)(self.handle.get(), room, &mut length) };
        self.api.check("gcry_mac_read", status).map(|()| length)
    }
}
