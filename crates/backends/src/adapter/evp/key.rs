//! Reads, makes and encodes an `EVP_PKEY`, and opens contexts on one.

use std::ffi::{CString, c_int, c_long};
use std::ptr::{null, null_mut};

use super::dialect::{Evp, Half};
use super::functions::Functions;
use crate::adapter::ffi::{Object, Pointer};
use crate::adapter::keys::der_keys::unreadable;
use crate::adapter::openssl_names::size_option;
use crate::adapter::refusal::{Result, failed, unsupported};
use crate::adapter::scheme::Scheme;
use crate::adapter::task::ValidatedTask;

/// An `EVP_PKEY_..._init` function.
pub(super) type Init = unsafe extern "C" fn(Pointer) -> c_int;

/// One library's keys for one scheme.
#[derive(Clone, Copy)]
pub(super) struct Keys {
    pub(super) evp: Evp,
    pub(super) c: &'static Functions,
    pub(super) scheme: Scheme,
}

impl Keys {
    pub(super) fn read(self, task: &ValidatedTask, half: Half, bytes: &[u8]) -> Result<Object> {
        let decode =
            if half == Half::Private { self.c.d2i_AutoPrivateKey } else { self.c.d2i_PUBKEY };
        let key = match self.scheme.has_raw_keys() {
            true => self.evp.raw_key(self.scheme, half, bytes),
            // SAFETY: the bytes come with their length. The key is new, and that is its destructor.
            false => unsafe {
                let key = decode(null_mut(), &mut bytes.as_ptr(), bytes.len() as c_long);
                Object::new(key, Some(self.c.EVP_PKEY_free))
            },
        };
        if let Some(key) = key {
            return Ok(key);
        }
        let complaint = self.evp.complaint();
        // A library that lacks the algorithm cannot read its keys either.
        self.generator(task)?;
        if half == Half::Private && bytes.is_empty() && !task.seed.is_empty() {
            return unsupported("this worker reads the expanded private key, not the seed");
        }
        Err(unreadable(complaint))
    }

    /// A context that `generate` takes.
    pub(super) fn generator(self, task: &ValidatedTask) -> Result<Object> {
        let Some(context) = self.evp.generator(self.scheme) else {
            self.evp.complaint();
            return Err(task.missing_from(self.evp.name()));
        };
        // SAFETY: the context is live.
        let status = unsafe { (self.c.EVP_PKEY_keygen_init)(context.get()) };
        self.evp.check("EVP_PKEY_keygen_init", status)?;
        if let Some((name, value)) = size_option(self.scheme) {
            self.set(&context, &[(name, &value)])?;
        }
        Ok(context)
    }

    pub(super) fn generate(self, generator: &Object) -> Result<Object> {
        let mut key = null_mut();
        // SAFETY: the context is live. The key is new, and that is its destructor.
        unsafe {
            self.evp
                .check("EVP_PKEY_keygen", (self.c.EVP_PKEY_keygen)(generator.get(), &mut key))?;
            self.evp.own("EVP_PKEY_keygen", key, self.c.EVP_PKEY_free)
        }
    }

    /// An `EVP_PKEY_CTX`, which keeps the key alive.
    pub(super) fn context(self, key: &Object) -> Result<Object> {
        // SAFETY: the key is live. The context is new, and that is its destructor.
        unsafe {
            let context = (self.c.EVP_PKEY_CTX_new)(key.get(), null_mut());
            self.evp.own("EVP_PKEY_CTX_new", context, self.c.EVP_PKEY_CTX_free)
        }
    }

    /// A context that is ready for the operation of `init`.
    pub(super) fn context_for(self, init: Init, key: &Object) -> Result<Object> {
        let context = self.context(key)?;
        // SAFETY: the context is live, which is all that these functions ask.
        self.evp.offers("this operation", unsafe { init(context.get()) })?;
        Ok(context)
    }

    /// Sets options on an `EVP_PKEY_CTX`.
    pub(super) fn set(self, context: &Object, options: &[(&str, &str)]) -> Result<()> {
        options.iter().try_for_each(|&(name, value)| {
            let (key, text) =
                (CString::new(name).map_err(failed)?, CString::new(value).map_err(failed)?);
            // SAFETY: the context is live, and both are C strings.
            let status = unsafe {
                (self.c.EVP_PKEY_CTX_ctrl_str)(context.get(), key.as_ptr(), text.as_ptr())
            };
            self.evp.offers(name, status)
        })
    }

    /// Encodes half of a key as the protocol has it.
    pub(super) fn encode(self, key: &Object, half: Half, output: &mut [u8]) -> Result<usize> {
        let c = self.c;
        match (self.scheme.has_raw_keys(), half) {
            (true, _) => {
                let get = match half {
                    Half::Private => c.EVP_PKEY_get_raw_private_key,
                    Half::Public => c.EVP_PKEY_get_raw_public_key,
                };
                let mut length = output.len();
                // SAFETY: the key is live, and the output comes with its length.
                let status = unsafe { get(key.get(), output.as_mut_ptr(), &mut length) };
                self.evp.offers("to give out this key", status).map(|()| length)
            }
            (false, Half::Public) => self.to_der(c.i2d_PUBKEY, key, output),
            (false, Half::Private) => {
                // SAFETY: the key is live. The result is new, and that is its destructor.
                let info = unsafe {
                    let info = (c.EVP_PKEY2PKCS8)(key.get());
                    self.evp.own("EVP_PKEY2PKCS8", info, c.PKCS8_PRIV_KEY_INFO_free)
                };
                self.to_der(c.i2d_PKCS8_PRIV_KEY_INFO, &info?, output)
            }
        }
    }

    /// The library allocates, since asking it for the length first would encode the key twice.
    fn to_der(
        self,
        i2d: unsafe extern "C" fn(Pointer, *mut *mut u8) -> c_int,
        object: &Object,
        output: &mut [u8],
    ) -> Result<usize> {
        let mut der = null_mut();
        // SAFETY: the object is of the function's type. On success, `der` holds `length` new bytes.
        unsafe {
            let length = i2d(object.get(), &mut der);
            self.evp.check("encoding the key", length)?;
            let copied = output.get_mut(..length as usize).map(|room| {
                room.copy_from_slice(std::slice::from_raw_parts(der, room.len()));
                room.len()
            });
            (self.c.CRYPTO_free)(der.cast(), null(), 0);
            copied.ok_or_else(|| failed("the key is too large"))
        }
    }
}
