//! libsodium's functions. Most lengths are `unsigned long long`, and success is 0.

use std::ffi::{c_char, c_int};

use crate::adapter::ffi::shared_library::{SharedLibrary, functions};
use crate::adapter::ffi::{Pointer, text};
use crate::adapter::refusal::{Result, failed};
use crate::adapter::task::ValidatedTask;

type In = *const u8;
type Out = *mut u8;

functions! {
    Core {
        sodium_init() -> c_int;
        sodium_version_string() -> *const c_char;
        randombytes_buf(Out, usize);
    }
    Aead {
        encrypt(Out, *mut u64, In, u64, In, u64, In, In, In) -> c_int;
        decrypt(Out, *mut u64, Out, In, u64, In, u64, In, In) -> c_int;
    }
    Gcm {
        is_available() -> c_int;
        statebytes() -> usize;
        beforenm(Pointer, In) -> c_int;
        encrypt_afternm(Out, *mut u64, In, u64, In, u64, In, In, In) -> c_int;
        decrypt_afternm(Out, *mut u64, Out, In, u64, In, u64, In, In) -> c_int;
    }
    Hash {
        statebytes() -> usize;
        init(Pointer) -> c_int;
        update(Pointer, In, u64) -> c_int;
        r#final(Pointer, Out) -> c_int;
    }
    Hmac {
        statebytes() -> usize;
        init(Pointer, In, usize) -> c_int;
        update(Pointer, In, u64) -> c_int;
        r#final(Pointer, Out) -> c_int;
    }
    Blake2b {
        statebytes() -> usize;
        init(Pointer, In, usize, usize) -> c_int;
        update(Pointer, In, u64) -> c_int;
        r#final(Pointer, Out, usize) -> c_int;
    }
    Poly1305 {
        statebytes() -> usize;
        init(Pointer, In) -> c_int;
        update(Pointer, In, u64) -> c_int;
        r#final(Pointer, Out) -> c_int;
    }
    SipHash {
        siphash24(Out, In, u64, In) -> c_int;
    }
    Argon2 {
        pwhash(Out, u64, In, u64, In, u64, usize, c_int) -> c_int;
        pwhash_alg_argon2id13() -> c_int;
    }
    /// A minimal build leaves it out.
    Scrypt {
        ll(In, usize, In, usize, u64, u32, u32, Out, usize) -> c_int;
    }
    Hkdf {
        extract(Out, In, usize, In, usize) -> c_int;
        expand(Out, usize, In, usize, In) -> c_int;
    }
    Ed25519 {
        keypair(Out, Out) -> c_int;
        seed_keypair(Out, Out, In) -> c_int;
        detached(Out, *mut u64, In, u64, In) -> c_int;
        verify_detached(In, In, u64, In) -> c_int;
    }
    Curve25519 {
        curve25519(Out, In, In) -> c_int;
        curve25519_base(Out, In) -> c_int;
    }
    Kem {
        keypair(Out, Out) -> c_int;
        enc(Out, Out, In) -> c_int;
        dec(Out, In, In) -> c_int;
    }
}

pub(super) struct Api {
    pub(super) name: String,
    pub(super) version: String,
    pub(super) core: Core,
    pub(super) curve25519: Curve25519,
    pub(super) ed25519: Option<Ed25519>,
    pub(super) ml_kem_768: Option<Kem>,
    pub(super) aes_256_gcm: Option<Gcm>,
    pub(super) chacha20: Option<Aead>,
    pub(super) xchacha20: Option<Aead>,
    pub(super) aegis_128l: Option<Aead>,
    pub(super) aegis_256: Option<Aead>,
    pub(super) sha256: Option<Hash>,
    pub(super) sha512: Option<Hash>,
    pub(super) sha3_256: Option<Hash>,
    pub(super) sha3_512: Option<Hash>,
    pub(super) hmac_sha256: Option<Hmac>,
    pub(super) hmac_sha512: Option<Hmac>,
    pub(super) blake2b: Option<Blake2b>,
    pub(super) poly1305: Option<Poly1305>,
    pub(super) siphash: Option<SipHash>,
    pub(super) argon2: Option<Argon2>,
    pub(super) scrypt: Option<Scrypt>,
    pub(super) hkdf_sha256: Option<Hkdf>,
}

impl Api {
    pub(super) fn load(library: &SharedLibrary) -> Option<&'static Self> {
        let core = Core::load(library, "")?;
        // SAFETY: `sodium_init` may be called any number of times, and the version is a C string.
        // Until it has looked at the processor, every algorithm runs its slowest code.
        let version =
            unsafe { ((core.sodium_init)() >= 0).then(|| text((core.sodium_version_string)()))? };
        Some(Box::leak(Box::new(Self {
            name: format!("libsodium {version}"),
            version,
            core,
            curve25519: Curve25519::load(library, "crypto_scalarmult_")?,
            ed25519: Ed25519::load(library, "crypto_sign_ed25519_"),
            ml_kem_768: Kem::load(library, "crypto_kem_mlkem768_"),
            aes_256_gcm: Gcm::load(library, "crypto_aead_aes256gcm_"),
            chacha20: Aead::load(library, "crypto_aead_chacha20poly1305_ietf_"),
            xchacha20: Aead::load(library, "crypto_aead_xchacha20poly1305_ietf_"),
            aegis_128l: Aead::load(library, "crypto_aead_aegis128l_"),
            aegis_256: Aead::load(library, "crypto_aead_aegis256_"),
            sha256: Hash::load(library, "crypto_hash_sha256_"),
            sha512: Hash::load(library, "crypto_hash_sha512_"),
            sha3_256: Hash::load(library, "crypto_hash_sha3256_"),
            sha3_512: Hash::load(library, "crypto_hash_sha3512_"),
            hmac_sha256: Hmac::load(library, "crypto_auth_hmacsha256_"),
            hmac_sha512: Hmac::load(library, "crypto_auth_hmacsha512_"),
            blake2b: Blake2b::load(library, "crypto_generichash_"),
            poly1305: Poly1305::load(library, "crypto_onetimeauth_"),
            siphash: SipHash::load(library, "crypto_shorthash_"),
            argon2: Argon2::load(library, "crypto_"),
            scrypt: Scrypt::load(library, "crypto_pwhash_scryptsalsa208sha256_"),
            hkdf_sha256: Hkdf::load(library, "crypto_kdf_hkdf_sha256_"),
        })))
    }

    /// The task's functions, if this release has them.
    pub(super) fn has<'t, T>(&self, table: &'t Option<T>, task: &ValidatedTask) -> Result<&'t T> {
        table.as_ref().ok_or_else(|| task.missing_from(&self.name))
    }
}

/// libsodium gives no reasons.
#[inline]
pub(super) fn check(function: &str, status: c_int) -> Result<()> {
    if status == 0 { Ok(()) } else { Err(failure(function)) }
}

#[cold]
fn failure(function: &str) -> protocol::Refusal {
    failed(format!("{function} failed"))
}
