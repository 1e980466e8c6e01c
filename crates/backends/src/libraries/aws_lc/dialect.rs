//! The parts of EVP that are AWS-LC's own.

use std::ffi::{CString, c_int};
use std::ptr::null_mut;

use aws_lc_sys as c;

use super::algorithms::{cipher_function, digest_function};
use crate::adapter::evp::functions::{AWS_LC, Functions};
use crate::adapter::evp::{Dialect, Evp, FoundCipher, Half};
use crate::adapter::ffi::{Object, text};
use crate::adapter::scheme::Scheme;

pub(super) const EVP: Evp = &Linked;

struct Linked;

impl Dialect for Linked {
    fn name(&self) -> &str {
        "AWS-LC"
    }

    fn functions(&self) -> &Functions {
        &AWS_LC
    }

    fn complaint(&self) -> String {
        // SAFETY: these touch only this thread's error queue, and a reason is a static C string.
        unsafe {
            let reason = text(c::ERR_reason_error_string(c::ERR_get_error()));
            c::ERR_clear_error();
            reason
        }
    }

    fn cipher(&self, name: &str) -> Option<FoundCipher> {
        // SAFETY: a look-up takes a C string. Either way gives null or a static object.
        unsafe {
            let cipher = match cipher_function(name) {
                Some(function) => function(),
                None => c::EVP_get_cipherbyname(CString::new(name).ok()?.as_ptr()),
            };
            let object = Object::new(cipher.cast_mut().cast(), None)?;
            // Blowfish and CAST5 declare an IV even in ECB, and never read it.
            let has_iv = c::EVP_CIPHER_mode(cipher) != c::EVP_CIPH_ECB_MODE as u32;
            Some(FoundCipher {
                object,
                key_bytes: c::EVP_CIPHER_key_length(cipher) as usize,
                iv_bytes: if has_iv { c::EVP_CIPHER_iv_length(cipher) as usize } else { 0 },
                block_bytes: c::EVP_CIPHER_block_size(cipher) as usize,
            })
        }
    }

    fn digest(&self, name: &str) -> Option<Object> {
        // SAFETY: a look-up takes a C string. Either way gives null or a static object.
        unsafe {
            let digest = match digest_function(name) {
                Some(function) => function(),
                None => c::EVP_get_digestbyname(CString::new(name).ok()?.as_ptr()),
            };
            Object::new(digest.cast_mut().cast(), None)
        }
    }

    fn generator(&self, scheme: Scheme) -> Option<Object> {
        let id = match scheme {
            Scheme::Rsa(..) => c::EVP_PKEY_RSA,
            Scheme::Ecdsa(_) | Scheme::Ecdh(_) | Scheme::Hybrid(_) => c::EVP_PKEY_EC,
            Scheme::Ed25519 => c::EVP_PKEY_ED25519,
            Scheme::X25519 => c::EVP_PKEY_X25519,
            Scheme::MlKem(_) => c::EVP_PKEY_KEM,
            Scheme::MlDsa(_) => c::EVP_PKEY_PQDSA,
            _ => return None,
        };
        // SAFETY: the context is new, and that is its destructor.
        unsafe {
            let new = c::EVP_PKEY_CTX_new_id(id, null_mut());
            let context = Object::new(new.cast(), Some(AWS_LC.EVP_PKEY_CTX_free))?;
            let status = match scheme {
                Scheme::MlKem(_) => c::EVP_PKEY_CTX_kem_set_params(new, parameter_set(scheme)?),
                Scheme::MlDsa(_) => c::EVP_PKEY_CTX_pqdsa_set_params(new, parameter_set(scheme)?),
                _ => 1,
            };
            (status > 0).then_some(context)
        }
    }

    fn raw_key(&self, scheme: Scheme, half: Half, bytes: &[u8]) -> Option<Object> {
        let read = match (scheme, half) {
            (Scheme::MlKem(_), Half::Private) => ml_kem_private_key,
            (Scheme::MlKem(_), Half::Public) => c::EVP_PKEY_kem_new_raw_public_key,
            (_, Half::Private) => c::EVP_PKEY_pqdsa_new_raw_private_key,
            (_, Half::Public) => c::EVP_PKEY_pqdsa_new_raw_public_key,
        };
        // SAFETY: the bytes come with their length. The key is new, and that is its destructor.
        unsafe {
            let key = read(parameter_set(scheme)?, bytes.as_ptr(), bytes.len());
            Object::new(key.cast(), Some(AWS_LC.EVP_PKEY_free))
        }
    }

    /// AWS-LC needs no call to start encapsulating or decapsulating.
    fn start_kem(&self, _context: &Object, _half: Half) -> c_int {
        1
    }
}

fn parameter_set(scheme: Scheme) -> Option<c_int> {
    match scheme {
        Scheme::MlKem(512) => Some(c::NID_MLKEM512),
        Scheme::MlKem(768) => Some(c::NID_MLKEM768),
        Scheme::MlKem(1024) => Some(c::NID_MLKEM1024),
        Scheme::MlDsa(44) => Some(c::NID_MLDSA44),
        Scheme::MlDsa(65) => Some(c::NID_MLDSA65),
        Scheme::MlDsa(87) => Some(c::NID_MLDSA87),
        _ => None,
    }
}

/// AWS-LC must be shown where the public key lies in the private one. FIPS 203, algorithm 16:
/// after a secret that is 32 bytes shorter than it, and before a last 64 bytes.
///
/// # Safety
/// `key` holds `length` bytes.
unsafe extern "C" fn ml_kem_private_key(
    id: c_int,
    key: *const u8,
    length: usize,
) -> *mut c::EVP_PKEY {
    let Some(secret_bytes) = length.checked_sub(96).map(|both| both / 2) else { return null_mut() };
    // SAFETY: the public key ends 64 bytes or more before the end. The library checks both lengths.
    unsafe {
        c::EVP_PKEY_kem_new_raw_key(id, key.add(secret_bytes), secret_bytes + 32, key, length)
    }
}
