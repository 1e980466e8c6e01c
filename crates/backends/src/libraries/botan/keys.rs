//! Reads, makes and writes Botan's keys.
//!
//! Botan gives ECDH and SM2 keys identifiers of their own, and reads the usual one as ECDSA. So
//! those keys go in as bare numbers, and come out by way of ECDSA.

use std::ffi::{CStr, CString, c_char, c_int};
use std::ptr::{null, null_mut};

use protocol::Reply;

use super::api::Api;
use crate::adapter::engines::calls::key_pair;
use crate::adapter::ffi::{Object, Pointer};
use crate::adapter::keys::der_keys::{unreadable, unwrap_public};
use crate::adapter::keys::encoding::private_scalar;
use crate::adapter::refusal::Result;
use crate::adapter::scheme::{Curve, Scheme};

/// Enough for a private key of RSA-4096.
const MAX_DER_BYTES: usize = 4096;

type Export = unsafe extern "C" fn(Pointer, *mut u8, *mut usize, u32) -> c_int;
type FromScalar = unsafe extern "C" fn(*mut Pointer, Pointer, *const c_char) -> c_int;

pub(super) struct Keys {
    pub(super) api: &'static Api,
    scheme: Scheme,
    algorithm: &'static CStr,
    /// The curve, or the bits of the modulus.
    parameter: CString,
}

impl Keys {
    pub(super) fn of(api: &'static Api, scheme: Scheme) -> Option<Self> {
        let named = |curve| match curve {
            Curve::P256 => c"secp256r1".into(),
            Curve::P384 => c"secp384r1".into(),
            Curve::Secp256k1 => c"secp256k1".into(),
        };
        let (algorithm, parameter) = match scheme {
            Scheme::Rsa(bits, _) => (c"RSA", CString::new(bits.to_string()).ok()?),
            Scheme::Ecdsa(curve) => (c"ECDSA", named(curve)),
            Scheme::Ecdh(curve) => (c"ECDH", named(curve)),
            Scheme::Sm2Signature | Scheme::Sm2Encryption => (c"SM2", c"sm2p256v1".into()),
            Scheme::Ed25519 => (c"Ed25519", CString::default()),
            Scheme::X25519 => (c"Curve25519", CString::default()),
            _ => return None,
        };
        Some(Self { api, scheme, algorithm, parameter })
    }

    fn own_loader(&self) -> Option<FromScalar> {
        match self.scheme {
            Scheme::Ecdh(_) => Some(self.api.c.privkey_load_ecdh),
            Scheme::Sm2Signature | Scheme::Sm2Encryption => Some(self.api.c.privkey_load_sm2),
            _ => None,
        }
    }

    pub(super) fn generate(&self, random: &Object) -> Result<Object> {
        let (c, algorithm, parameter) = (&self.api.c, self.algorithm, &self.parameter);
        // SAFETY: it takes two C strings and a generator, and makes a private key.
        unsafe {
            let make =
                |new| (c.privkey_create)(new, algorithm.as_ptr(), parameter.as_ptr(), random.get());
            self.api.create("botan_privkey_create", c.privkey_destroy, &make)
        }
    }

    pub(super) fn private(&self, der: &[u8]) -> Result<Object> {
        match self.own_loader() {
            Some(load) => self.with_scalar(load, &self.number(private_scalar(self.scheme, der)?)?),
            None => self.private_as_encoded(der),
        }
    }

    pub(super) fn private_as_encoded(&self, der: &[u8]) -> Result<Object> {
        let c = &self.api.c;
        // SAFETY: the bytes come with their length, and it makes a private key.
        let key = unsafe {
            let load = |new| (c.privkey_load)(new, null_mut(), der.as_ptr(), der.len(), null());
            self.api.create("botan_privkey_load", c.privkey_destroy, &load)
        };
        key.map_err(unreadable)
    }

    pub(super) fn public(&self, der: &[u8]) -> Result<Object> {
        let (api, c) = (self.api, &self.api.c);
        if self.own_loader().is_none() {
            // SAFETY: the bytes come with their length, and it makes a public key.
            let key = unsafe {
                let load = |new| (c.pubkey_load)(new, der.as_ptr(), der.len());
                api.create("botan_pubkey_load", c.pubkey_destroy, &load)
            };
            return key.map_err(unreadable);
        }
        let point = unwrap_public(self.scheme, der)?.get(1..).unwrap_or_default();
        let (x, y) = point.split_at(point.len() / 2);
        let (x, y) = (self.number(x)?, self.number(y)?);
        // SAFETY: it takes two numbers and a C string, and makes a public key.
        unsafe {
            let load = |new| (c.pubkey_load_sm2)(new, x.get(), y.get(), self.parameter.as_ptr());
            api.create("botan_pubkey_load_sm2", c.pubkey_destroy, &load)
        }
    }

    pub(super) fn public_of(&self, private: &Object) -> Result<Object> {
        let c = &self.api.c;
        // SAFETY: it takes a private key, and makes a public one.
        unsafe {
            let make = |new| (c.privkey_export_pubkey)(new, private.get());
            self.api.create("botan_privkey_export_pubkey", c.pubkey_destroy, &make)
        }
    }

    /// Writes SPKI, and returns its length.
    pub(super) fn write_public(&self, key: &Object, output: &mut [u8]) -> Result<usize> {
        self.write(self.api.c.pubkey_export, key, output)
    }

    /// The fields that `finish` carries for a new key.
    pub(super) fn pair(&self, made: &Object) -> Reply {
        let c = &self.api.c;
        let as_ecdsa;
        let key = match self.own_loader() {
            None => made,
            Some(_) => {
                let scalar = self.number(&[0])?;
                // SAFETY: the number and the key are live, and the name is a C string.
                let status =
                    unsafe { (c.privkey_get_field)(scalar.get(), made.get(), c"x".as_ptr()) };
                self.api.check("botan_privkey_get_field", status)?;
                as_ecdsa = self.with_scalar(c.privkey_load_ecdsa, &scalar)?;
                &as_ecdsa
            }
        };
        let (mut private, mut public) = ([0; MAX_DER_BYTES], [0; MAX_DER_BYTES]);
        let private_bytes = self.write(c.privkey_export, key, &mut private)?;
        let public_bytes = self.write_public(&self.public_of(key)?, &mut public)?;
        Ok(key_pair(&private[..private_bytes], &public[..public_bytes]))
    }

    fn write(&self, export: Export, key: &Object, output: &mut [u8]) -> Result<usize> {
        let mut length = output.len();
        // SAFETY: the key is of the half that `export` takes, and the room comes with its length.
        let status = unsafe { export(key.get(), output.as_mut_ptr(), &mut length, 0) };
        self.api.check("exporting a key", status).map(|()| length)
    }

    fn with_scalar(&self, load: FromScalar, scalar: &Object) -> Result<Object> {
        // SAFETY: it takes a number and a C string, and makes a private key.
        unsafe {
            let load = |new| load(new, scalar.get(), self.parameter.as_ptr());
            self.api.create("loading a key", self.api.c.privkey_destroy, &load)
        }
    }

    fn number(&self, bytes: &[u8]) -> Result<Object> {
        let (api, c) = (self.api, &self.api.c);
        // SAFETY: it makes a number, and that is its destructor. The bytes come with their length.
        unsafe {
            let number = api.create("botan_mp_init", c.mp_destroy, &|new| (c.mp_init)(new))?;
            let status = (c.mp_from_bin)(number.get(), bytes.as_ptr(), bytes.len());
            api.check("botan_mp_from_bin", status).map(|()| number)
        }
    }
}
