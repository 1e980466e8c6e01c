//! HMAC through one `EVP_MAC_CTX`, which is keyed once.

use std::ffi::CString;
use std::ptr::null;

use super::libcrypto::{Libcrypto, Own, Parameter};
use crate::engine::About;
use crate::evp::{Evp, Object};
use crate::hashing::Hasher;
use crate::refusal::Result;
use crate::task::ValidatedTask;

pub(super) struct Hmac {
    evp: Evp,
    c: &'static Own,
    context: Object,
    /// Before 3.0.3 a context starts afresh only when it is given a key.
    rekey: Option<Vec<u8>>,
}

impl Hmac {
    pub(super) fn new(libcrypto: &'static Libcrypto, task: &ValidatedTask) -> Result<Self> {
        let (evp, c): (Evp, _) = (libcrypto, &libcrypto.own);
        let missing = || task.missing_from(evp.name());
        let algorithm =
            libcrypto.fetch("HMAC", c.EVP_MAC_fetch, c.EVP_MAC_free).ok_or_else(missing)?;
        let hash = CString::new(task.native_name.as_str()).map_err(|_| missing())?;
        let digest = Parameter::text(c"digest", &hash);
        // SAFETY: the context is new, and that is its destructor. The key comes with its length,
        // and its pointer is not null even when it is empty, which would mean "as before".
        let context = unsafe {
            let new = (c.EVP_MAC_CTX_new)(algorithm.get());
            let context = evp.own("EVP_MAC_CTX_new", new, c.EVP_MAC_CTX_free)?;
            let status = (c.EVP_MAC_init)(new, task.key.as_ptr(), task.key.len(), digest.as_ptr());
            evp.offers("this hash or key", status)?;
            context
        };
        let rekey = (libcrypto.release() < [3, 0, 3]).then(|| task.key.clone());
        Ok(Self { evp, c, context, rekey })
    }
}

impl Hasher for Hmac {
    fn about(&self) -> About {
        About::streaming("EVP_MAC_update").noting(if self.rekey.is_some() { "rekeys" } else { "" })
    }

    #[inline]
    fn start(&mut self) -> Result<()> {
        let (key, bytes) = self.rekey.as_ref().map_or((null(), 0), |key| (key.as_ptr(), key.len()));
        // SAFETY: the context is keyed. A null key keeps that key, and another has its length.
        let status = unsafe { (self.c.EVP_MAC_init)(self.context.get(), key, bytes, null()) };
        self.evp.check("EVP_MAC_init", status)
    }

    #[inline]
    fn update(&mut self, piece: &[u8]) -> Result<()> {
        let context = self.context.get();
        // SAFETY: the context is started, and the piece comes with its length.
        let status = unsafe { (self.c.EVP_MAC_update)(context, piece.as_ptr(), piece.len()) };
        self.evp.check("EVP_MAC_update", status)
    }

    #[inline]
    fn finish(&mut self, output: &mut [u8]) -> Result<usize> {
        let (context, room, mut length) = (self.context.get(), output.len(), 0);
        // SAFETY: the context is started, and the output comes with its length.
        let status =
            unsafe { (self.c.EVP_MAC_final)(context, output.as_mut_ptr(), &mut length, room) };
        self.evp.check("EVP_MAC_final", status).map(|()| length)
    }
}
