//! The parts of EVP that are AWS-LC's own.

use std::ffi::c_int;
use std::ptr::null_mut;

use aws_lc_sys as c;

use crate::evp::functions::{AWS_LC, Functions};
use crate::evp::{Dialect, Evp, Half, Object, text};
use crate::scheme::Scheme;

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

    fn cipher(&self, name: &str) -> Option<Object> {
        let find = match name {
            "aes-128-ecb" => c::EVP_aes_128_ecb,
            "aes-192-ecb" => c::EVP_aes_192_ecb,
            "aes-256-ecb" => c::EVP_aes_256_ecb,
            "aes-128-cbc" => c::EVP_aes_128_cbc,
            "aes-192-cbc" => c::EVP_aes_192_cbc,
            "aes-256-cbc" => c::EVP_aes_256_cbc,
            "aes-128-cfb" => c::EVP_aes_128_cfb128,
            "aes-192-cfb" => c::EVP_aes_192_cfb128,
            "aes-256-cfb" => c::EVP_aes_256_cfb128,
            "aes-128-cfb8" => c::EVP_aes_128_cfb8,
            "aes-192-cfb8" => c::EVP_aes_192_cfb8,
            "aes-256-cfb8" => c::EVP_aes_256_cfb8,
            "aes-128-ofb" => c::EVP_aes_128_ofb,
            "aes-192-ofb" => c::EVP_aes_192_ofb,
            "aes-256-ofb" => c::EVP_aes_256_ofb,
            "aes-128-ctr" => c::EVP_aes_128_ctr,
            "aes-192-ctr" => c::EVP_aes_192_ctr,
            "aes-256-ctr" => c::EVP_aes_256_ctr,
            "aes-128-gcm" => c::EVP_aes_128_gcm,
            "aes-192-gcm" => c::EVP_aes_192_gcm,
            "aes-256-gcm" => c::EVP_aes_256_gcm,
            "aes-128-ccm" => c::EVP_aes_128_ccm,
            "aes-192-ccm" => c::EVP_aes_192_ccm,
            "aes-256-ccm" => c::EVP_aes_256_ccm,
            "aes-256-xts" => c::EVP_aes_256_xts,
            "chacha20-poly1305" => c::EVP_chacha20_poly1305,
            "des-ecb" => c::EVP_des_ecb,
            "des-cbc" => c::EVP_des_cbc,
            "des-ede3-ecb" => c::EVP_des_ede3_ecb,
            "des-ede3-cbc" => c::EVP_des_ede3_cbc,
            "bf-ecb" => c::EVP_bf_ecb,
            "bf-cbc" => c::EVP_bf_cbc,
            "bf-cfb" => c::EVP_bf_cfb,
            "bf-ofb" => c::EVP_bf_ofb,
            "cast5-ecb" => c::EVP_cast5_ecb,
            "cast5-cbc" => c::EVP_cast5_cbc,
            "rc2-cbc" => c::EVP_rc2_cbc,
            "rc4" => c::EVP_rc4,
            _ => return None,
        };
        // SAFETY: each of these returns a static object.
        unsafe { Object::new(find().cast_mut().cast(), None) }
    }

    fn digest(&self, name: &str) -> Option<Object> {
        let find = match name {
            "md5" => c::EVP_md5,
            "sha1" => c::EVP_sha1,
            "sha224" => c::EVP_sha224,
            "sha256" => c::EVP_sha256,
            "sha384" => c::EVP_sha384,
            "sha512" => c::EVP_sha512,
            "sha512-224" => c::EVP_sha512_224,
            "sha512-256" => c::EVP_sha512_256,
            "sha3-256" => c::EVP_sha3_256,
            "sha3-512" => c::EVP_sha3_512,
            _ => return None,
        };
        // SAFETY: each of these returns a static object.
        unsafe { Object::new(find().cast_mut().cast(), None) }
    }

    fn generator(&self, scheme: Scheme) -> Option<Object> {
        let id = match scheme {
            Scheme::Rsa(..) => c::EVP_PKEY_RSA,
            Scheme::Ecdsa(_) | Scheme::Ecdh(_) | Scheme::Hybrid(_) => c::EVP_PKEY_EC,
            Scheme::Ed25519 => c::EVP_PKEY_ED25519,
            Scheme::X25519 => c::EVP_PKEY_X25519,
            Scheme::MlKem(_) => c::EVP_PKEY_KEM,
            Scheme::MlDsa(_) => c::EVP_PKEY_PQDSA,
            Scheme::Sm2Signature | Scheme::Sm2Encryption => return None,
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
