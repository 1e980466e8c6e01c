//! HMAC and CMAC through one context, which is keyed once; Poly1305 and SipHash.

use std::ptr::{null, null_mut};

use aws_lc_sys as c;

use super::dialect::EVP;
use crate::adapter::engine::{About, Built, Engine, put};
use crate::adapter::engines::hashing::Hasher;
use crate::adapter::ffi::{Object, Pointer};
use crate::adapter::openssl_names::mac_cipher;
use crate::adapter::refusal::{Result, failed};
use crate::adapter::task::ValidatedTask;

pub(super) fn engine(task: &ValidatedTask) -> Built {
    let key = task.key.as_slice();
    match (task.primitive.as_str(), task.mode.as_str()) {
        (_, "hmac") => Hmac::new(task)?.into_engine(),
        (_, "cmac") => Cmac::new(task)?.into_engine(),
        ("poly1305", "") => {
            Poly1305 { key: key.try_into().map_err(failed)?, state: [0; _] }.into_engine()
        }
        ("siphash-2-4", "") => {
            let key = u128::from_le_bytes(key.try_into().map_err(failed)?);
            Ok(Box::new(SipHash([key as u64, (key >> 64) as u64])))
        }
        _ => Err(task.missing_from(EVP.name())),
    }
}

struct Hmac(Object);

impl Hmac {
    fn new(task: &ValidatedTask) -> Result<Self> {
        let digest = EVP.digest(&task.native_name);
        let digest = digest.ok_or_else(|| task.missing_from(EVP.name()))?;
        let (key, key_bytes) = (task.key.as_ptr().cast(), task.key.len());
        // SAFETY: the context is new, and that is its destructor. The key comes with its length.
        unsafe {
            let new = c::HMAC_CTX_new();
            let context = EVP.own("HMAC_CTX_new", new.cast(), free_hmac)?;
            let status = c::HMAC_Init_ex(new, key, key_bytes, digest.get().cast(), null_mut());
            EVP.offers("this key", status).map(|()| Self(context))
        }
    }
}

unsafe extern "C" fn free_hmac(context: Pointer) {
    // SAFETY: this is only ever given an `HMAC_CTX` that is no longer used.
    unsafe { c::HMAC_CTX_free(context.cast()) }
}

impl Hasher for Hmac {
    fn about(&self) -> About {
        About::streaming("HMAC_Update")
    }

    #[inline]
    fn start(&mut self) -> Result<()> {
        // SAFETY: the context is keyed, and a null key and digest keep what it has.
        let status = unsafe { c::HMAC_Init_ex(self.0.get().cast(), null(), 0, null(), null_mut()) };
        EVP.check("HMAC_Init_ex", status)
    }

    #[inline]
    fn update(&mut self, piece: &[u8]) -> Result<()> {
        // SAFETY: the context is started, and the piece comes with its length.
        let status = unsafe { c::HMAC_Update(self.0.get().cast(), piece.as_ptr(), piece.len()) };
        EVP.check("HMAC_Update", status)
    }

    #[inline]
    fn finish(&mut self, output: &mut [u8]) -> Result<usize> {
        let (room, mut length) = (output[..c::EVP_MAX_MD_SIZE as usize].as_mut_ptr(), 0);
        // SAFETY: the context is started, and there is room for any digest.
        let status = unsafe { c::HMAC_Final(self.0.get().cast(), room, &mut length) };
        EVP.check("HMAC_Final", status).map(|()| length as usize)
    }
}

struct Cmac(Object);

impl Cmac {
    fn new(task: &ValidatedTask) -> Result<Self> {
        let cipher = mac_cipher(task).and_then(|name| EVP.cipher(name));
        let cipher = cipher.ok_or_else(|| task.missing_from(EVP.name()))?.object;
        let (key, key_bytes) = (task.key.as_ptr().cast(), task.key.len());
        // SAFETY: the context is new, and that is its destructor. The key comes with its length.
        unsafe {
            let new = c::CMAC_CTX_new();
            let context = EVP.own("CMAC_CTX_new", new.cast(), free_cmac)?;
            let status = c::CMAC_Init(new, key, key_bytes, cipher.get().cast(), null_mut());
            EVP.offers("this key", status).map(|()| Self(context))
        }
    }
}

unsafe extern "C" fn free_cmac(context: Pointer) {
    // SAFETY: this is only ever given a `CMAC_CTX` that is no longer used.
    unsafe { c::CMAC_CTX_free(context.cast()) }
}

impl Hasher for Cmac {
    fn about(&self) -> About {
        About::streaming("CMAC_Update")
    }

    #[inline]
    fn start(&mut self) -> Result<()> {
        // SAFETY: the context is keyed.
        EVP.check("CMAC_Reset", unsafe { c::CMAC_Reset(self.0.get().cast()) })
    }

    #[inline]
    fn update(&mut self, piece: &[u8]) -> Result<()> {
        // SAFETY: the context is started, and the piece comes with its length.
        let status = unsafe { c::CMAC_Update(self.0.get().cast(), piece.as_ptr(), piece.len()) };
        EVP.check("CMAC_Update", status)
    }

    #[inline]
    fn finish(&mut self, output: &mut [u8]) -> Result<usize> {
        let (room, mut length) = (output[..16].as_mut_ptr(), 0);
        // SAFETY: the context is started, and there is room for a block of any cipher.
        let status = unsafe { c::CMAC_Final(self.0.get().cast(), room, &mut length) };
        EVP.check("CMAC_Final", status).map(|()| length)
    }
}

/// The library aligns its state within these bytes, so they must not move during a message.
struct Poly1305 {
    key: [u8; 32],
    state: c::poly1305_state,
}

impl Hasher for Poly1305 {
    fn about(&self) -> About {
        About::streaming("CRYPTO_poly1305_update").noting("rekeys")
    }

    #[inline]
    fn start(&mut self) -> Result<()> {
        // SAFETY: the key has the 32 bytes that are read.
        unsafe { c::CRYPTO_poly1305_init(&mut self.state, self.key.as_ptr()) };
        Ok(())
    }

    #[inline]
    fn update(&mut self, piece: &[u8]) -> Result<()> {
        // SAFETY: the state is started, and the piece comes with its length.
        unsafe { c::CRYPTO_poly1305_update(&mut self.state, piece.as_ptr(), piece.len()) };
        Ok(())
    }

    #[inline]
    fn finish(&mut self, output: &mut [u8]) -> Result<usize> {
        let tag = &mut output[..16];
        // SAFETY: the state is started, and there is room for the tag.
        unsafe { c::CRYPTO_poly1305_finish(&mut self.state, tag.as_mut_ptr()) };
        Ok(tag.len())
    }
}

struct SipHash([u64; 2]);

impl Engine for SipHash {
    fn about(&self) -> About {
        About::one_shot("SIPHASH_24")
    }

    #[inline]
    fn whole(&mut self, _iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        // SAFETY: the key has the two words that are read, and the input comes with its length.
        let tag = unsafe { c::SIPHASH_24(self.0.as_ptr(), input.as_ptr(), input.len()) };
        Ok(put(&tag.to_le_bytes(), output))
    }
}
