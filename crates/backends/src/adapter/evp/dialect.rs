//! What differs between the EVP of OpenSSL and that of AWS-LC, and how their errors become ours.

use std::ffi::c_int;

use protocol::Refusal;

use super::functions::Functions;
use crate::adapter::ffi::{Free, Object, Pointer};
use crate::adapter::refusal::{Result, bad};
use crate::adapter::scheme::Scheme;

/// Which key of a pair.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Half {
    Private,
    Public,
}

/// An `EVP_CIPHER`, with the sizes that the library gives for it.
pub(crate) struct FoundCipher {
    pub(crate) object: Object,
    pub(crate) key_bytes: usize,
    pub(crate) iv_bytes: usize,
    /// 1 in the modes that hold no input back.
    pub(crate) block_bytes: usize,
}

pub(crate) type Evp = &'static dyn Dialect;

pub(crate) trait Dialect: Sync {
    fn name(&self) -> &str;
    fn functions(&self) -> &Functions;
    /// The oldest error in the library's queue, which is then emptied.
    fn complaint(&self) -> String;
    /// An `EVP_CIPHER`, by OpenSSL's name for it in lower case.
    fn cipher(&self, name: &str) -> Option<FoundCipher>;
    /// An `EVP_MD`, likewise.
    fn digest(&self, name: &str) -> Option<Object>;
    /// An `EVP_PKEY_CTX` for the scheme's type of key, not yet started.
    fn generator(&self, scheme: Scheme) -> Option<Object>;
    /// An `EVP_PKEY` from an encoding of FIPS 203, 204 or 205.
    fn raw_key(&self, scheme: Scheme, half: Half, bytes: &[u8]) -> Option<Object>;
    /// Readies an `EVP_PKEY_CTX` to encapsulate to a public key, or decapsulate with a private one.
    fn start_kem(&self, context: &Object, half: Half) -> c_int;
}

impl dyn Dialect {
    /// Checks the status that the function `call` returned.
    #[inline]
    pub(crate) fn check(&self, call: &str, status: c_int) -> Result<()> {
        if status > 0 { Ok(()) } else { Err(Refusal::Error(self.explain(call))) }
    }

    /// As `check`, for a function that fails when the library cannot do what is asked.
    pub(crate) fn offers(&self, what: &str, status: c_int) -> Result<()> {
        if status > 0 {
            return Ok(());
        }
        Err(Refusal::Unsupported(format!("{} refuses {what}: {}", self.name(), self.complaint())))
    }

    /// As `check`, for a function that fails when `what` is not genuine.
    #[inline]
    pub(crate) fn accepts(&self, what: &str, status: c_int) -> Result<()> {
        if status > 0 {
            return Ok(());
        }
        self.complaint();
        Err(bad(what))
    }

    /// Takes charge of what the function `call` returned.
    ///
    /// # Safety
    /// `pointer` is null, or an object that nothing else owns and that `free` frees.
    pub(crate) unsafe fn own(&self, call: &str, pointer: Pointer, free: Free) -> Result<Object> {
        // SAFETY: the caller promises the same.
        unsafe { Object::new(pointer, Some(free)) }
            .ok_or_else(|| Refusal::Error(self.explain(call)))
    }

    #[cold]
    fn explain(&self, call: &str) -> String {
        format!("{call} failed: {}", self.complaint())
    }
}
