//! Hashes through one reused `EVP_MD_CTX`.

use std::ptr::null_mut;

use protocol::Refusal;

use super::dialect::Evp;
use super::functions::Functions;
use crate::adapter::engine::About;
use crate::adapter::engines::hashing::Hasher;
use crate::adapter::ffi::Object;
use crate::adapter::refusal::Result;
use crate::adapter::task::ValidatedTask;

/// `EVP_MAX_MD_SIZE`
const MAX_DIGEST_BYTES: usize = 64;

pub(crate) struct Digest {
    evp: Evp,
    c: &'static Functions,
    context: Object,
    algorithm: Object,
}

impl Digest {
    pub(crate) fn of(evp: Evp, task: &ValidatedTask) -> Result<Self> {
        Self::new(evp, evp.digest(&task.native_name).ok_or_else(|| task.missing_from(evp.name()))?)
    }

    pub(super) fn named(evp: Evp, name: &str) -> Result<Self> {
        let missing = || Refusal::Unsupported(format!("{} has no {name}", evp.name()));
        Self::new(evp, evp.digest(name).ok_or_else(missing)?)
    }

    fn new(evp: Evp, algorithm: Object) -> Result<Self> {
        let c = evp.functions();
        // SAFETY: the context is new, and that is its destructor.
        let context =
            unsafe { evp.own("EVP_MD_CTX_new", (c.EVP_MD_CTX_new)(), c.EVP_MD_CTX_free) }?;
        Ok(Self { evp, c, context, algorithm })
    }
}

impl Hasher for Digest {
    fn about(&self) -> About {
        About::streaming("EVP_DigestUpdate")
    }

    #[inline]
    fn start(&mut self) -> Result<()> {
        let (context, algorithm) = (self.context.get(), self.algorithm.get());
        // SAFETY: both objects are live.
        let status = unsafe { (self.c.EVP_DigestInit_ex)(context, algorithm, null_mut()) };
        self.evp.check("EVP_DigestInit_ex", status)
    }

    #[inline]
    fn update(&mut self, piece: &[u8]) -> Result<()> {
        let context = self.context.get();
        // SAFETY: the context is started, and the piece comes with its length.
        let status = unsafe { (self.c.EVP_DigestUpdate)(context, piece.as_ptr(), piece.len()) };
        self.evp.check("EVP_DigestUpdate", status)
    }

    #[inline]
    fn finish(&mut self, output: &mut [u8]) -> Result<usize> {
        let (room, mut length) = (output[..MAX_DIGEST_BYTES].as_mut_ptr(), 0);
        // SAFETY: the context is started, and there is room for any digest.
        let status = unsafe { (self.c.EVP_DigestFinal_ex)(self.context.get(), room, &mut length) };
        self.evp.check("EVP_DigestFinal_ex", status).map(|()| length as usize)
    }
}
