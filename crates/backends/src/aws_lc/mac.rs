//! HMAC through one `HMAC_CTX`, which is keyed once.

use std::ptr::{null, null_mut};

use aws_lc_sys as c;

use super::dialect::EVP;
use crate::engine::About;
use crate::evp::{Object, Pointer};
use crate::hashing::Hasher;
use crate::refusal::Result;
use crate::task::ValidatedTask;

pub(super) struct Hmac(Object);

impl Hmac {
    pub(super) fn new(task: &ValidatedTask) -> Result<Self> {
        let digest = EVP.digest(&task.native_name);
        let digest = digest.ok_or_else(|| task.missing_from(EVP.name()))?;
        let (key, key_bytes) = (task.key.as_ptr().cast(), task.key.len());
        // SAFETY: the context is new, and `free` is its destructor. The key comes with its length.
        unsafe {
            let new = c::HMAC_CTX_new();
            let context = EVP.own("HMAC_CTX_new", new.cast(), free)?;
            let status = c::HMAC_Init_ex(new, key, key_bytes, digest.get().cast(), null_mut());
            EVP.offers("this key", status).map(|()| Self(context))
        }
    }
}

unsafe extern "C" fn free(context: Pointer) {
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
