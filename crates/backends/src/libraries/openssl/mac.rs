//! MACs through one `EVP_MAC_CTX`, which is keyed once where the algorithm allows.

use std::ffi::CString;
use std::ptr::null;

use super::libcrypto::{Libcrypto, Own};
use super::parameter::{OCTET_STRING, Parameter, UNSIGNED_INTEGER, UTF8_STRING};
use crate::adapter::engine::About;
use crate::adapter::engines::hashing::Hasher;
use crate::adapter::evp::Evp;
use crate::adapter::ffi::Object;
use crate::adapter::openssl_names::{SIPHASH_BYTES, mac_cipher, mac_name};
use crate::adapter::refusal::Result;
use crate::adapter::task::ValidatedTask;

pub(super) struct Mac {
    evp: Evp,
    c: &'static Own,
    context: Object,
    /// The key, where each message must be given it again.
    rekey: Option<Vec<u8>>,
    /// GMAC's nonce.
    nonce: Option<Vec<u8>>,
}

impl Mac {
    pub(super) fn new(libcrypto: &'static Libcrypto, task: &ValidatedTask) -> Result<Self> {
        let (evp, c): (Evp, _) = (libcrypto, &libcrypto.own);
        let missing = || task.missing_from(evp.name());
        let name = mac_name(task).ok_or_else(missing)?;
        let algorithm =
            libcrypto.fetch(name, c.EVP_MAC_fetch, c.EVP_MAC_free).ok_or_else(missing)?;
        let inner = mac_cipher(task).unwrap_or(&task.native_name);
        let inner = CString::new(inner).map_err(|_| missing())?;
        let size = SIPHASH_BYTES.to_ne_bytes();
        let setting = match name {
            "HMAC" => Parameter::new(c"digest", UTF8_STRING, inner.as_bytes()),
            "CMAC" | "GMAC" => Parameter::new(c"cipher", UTF8_STRING, inner.as_bytes()),
            "SIPHASH" => Parameter::new(c"size", UNSIGNED_INTEGER, &size),
            _ => Parameter::END,
        };
        let settings = [setting, Parameter::END];
        // SAFETY: the context is new, and that is its destructor. The key comes with its length,
        // and its pointer is not null even when it is empty, which would mean "as before".
        let context = unsafe {
            let new = (c.EVP_MAC_CTX_new)(algorithm.get());
            let context = evp.own("EVP_MAC_CTX_new", new, c.EVP_MAC_CTX_free)?;
            let status =
                (c.EVP_MAC_init)(new, task.key.as_ptr(), task.key.len(), settings.as_ptr());
            evp.offers("this algorithm or key", status)?;
            context
        };
        // A key of Poly1305 serves one message, and KMAC absorbs its key anew even if it is given
        // none. Before 3.0.3 any context starts afresh only when it is given a key.
        let rekeys =
            matches!(name, "POLY1305" | "KMAC-128" | "KMAC-256") || libcrypto.release() < [3, 0, 3];
        let rekey = rekeys.then(|| task.key.clone());
        Ok(Self { evp, c, context, rekey, nonce: (name == "GMAC").then(|| task.iv.clone()) })
    }
}

impl Hasher for Mac {
    fn about(&self) -> About {
        About::streaming("EVP_MAC_update").noting(if self.rekey.is_some() { "rekeys" } else { "" })
    }

    #[inline]
    fn start(&mut self) -> Result<()> {
        let (key, bytes) = self.rekey.as_ref().map_or((null(), 0), |key| (key.as_ptr(), key.len()));
        let nonce = self
            .nonce
            .as_ref()
            .map(|nonce| [Parameter::new(c"iv", OCTET_STRING, nonce), Parameter::END]);
        let settings = nonce.as_ref().map_or(null(), |list| list.as_ptr());
        // SAFETY: the context is keyed. A null key keeps that key, and another has its length.
        let status = unsafe { (self.c.EVP_MAC_init)(self.context.get(), key, bytes, settings) };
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
