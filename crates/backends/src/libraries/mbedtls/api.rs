//! The functions of Mbed TLS, and its initialisation. Success is 0.

use std::ffi::{c_char, c_int, c_uint};
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex};

use protocol::Refusal;

use crate::adapter::ffi::Pointer;
use crate::adapter::ffi::shared_library::{SharedLibrary, functions};
use crate::adapter::refusal::{Result, bad, failed};
use crate::adapter::task::ValidatedTask;

type In = *const u8;
type Out = *mut u8;
type Length = *mut usize;
pub(super) type KeyId = u32;
pub(super) type Algorithm = u32;

/// The size of a structure depends on the build, so each gets far more than any build needs.
pub(super) const CLASSIC_CONTEXT_BYTES: usize = 512;
pub(super) const GCM_CONTEXT_BYTES: usize = 8192;
pub(super) const PSA_OPERATION_BYTES: usize = 8192;

const NOT_SUPPORTED: c_int = -134;
pub(super) const INSUFFICIENT_MEMORY: c_int = -141;

// The status of an `abort` only tells of a damaged operation, and is left out.
functions! {
    Version {
        version_get_number() -> c_uint;
    }
    Psa {
        crypto_init() -> c_int;
        import_key(Pointer, In, usize, *mut KeyId) -> c_int;
        generate_key(Pointer, *mut KeyId) -> c_int;
        destroy_key(KeyId) -> c_int;
        export_key(KeyId, Out, usize, Length) -> c_int;
        export_public_key(KeyId, Out, usize, Length) -> c_int;
        sign_message(KeyId, Algorithm, In, usize, Out, usize, Length) -> c_int;
        verify_message(KeyId, Algorithm, In, usize, In, usize) -> c_int;
        asymmetric_encrypt(KeyId, Algorithm, In, usize, In, usize, Out, usize, Length) -> c_int;
        asymmetric_decrypt(KeyId, Algorithm, In, usize, In, usize, Out, usize, Length) -> c_int;
        raw_key_agreement(Algorithm, KeyId, In, usize, Out, usize, Length) -> c_int;

        key_derivation_setup(Pointer, Algorithm) -> c_int;
        key_derivation_input_bytes(Pointer, u16, In, usize) -> c_int;
        key_derivation_output_bytes(Pointer, Out, usize) -> c_int;
        key_derivation_abort(Pointer);

        cipher_encrypt_setup(Pointer, KeyId, Algorithm) -> c_int;
        cipher_decrypt_setup(Pointer, KeyId, Algorithm) -> c_int;
        cipher_set_iv(Pointer, In, usize) -> c_int;
        cipher_update(Pointer, In, usize, Out, usize, Length) -> c_int;
        cipher_finish(Pointer, Out, usize, Length) -> c_int;
        cipher_abort(Pointer);
        aead_encrypt(
            KeyId, Algorithm, In, usize, In, usize, In, usize, Out, usize, Length
        ) -> c_int;
        aead_decrypt(
            KeyId, Algorithm, In, usize, In, usize, In, usize, Out, usize, Length
        ) -> c_int;

        hash_setup(Pointer, Algorithm) -> c_int;
        hash_update(Pointer, In, usize) -> c_int;
        hash_finish(Pointer, Out, usize, Length) -> c_int;
        hash_abort(Pointer);
        mac_sign_setup(Pointer, KeyId, Algorithm) -> c_int;
        mac_update(Pointer, In, usize) -> c_int;
        mac_sign_finish(Pointer, Out, usize, Length) -> c_int;
        mac_abort(Pointer);
    }
    /// From 3.1.
    AeadInPieces {
        encrypt_setup(Pointer, KeyId, Algorithm) -> c_int;
        decrypt_setup(Pointer, KeyId, Algorithm) -> c_int;
        set_nonce(Pointer, In, usize) -> c_int;
        update_ad(Pointer, In, usize) -> c_int;
        update(Pointer, In, usize, Out, usize, Length) -> c_int;
        finish(Pointer, Out, usize, Length, Out, usize, Length) -> c_int;
        verify(Pointer, Out, usize, Length, In, usize) -> c_int;
        abort(Pointer);
    }
    /// From 3.5.
    Costs {
        key_derivation_input_integer(Pointer, u16, u64) -> c_int;
    }
    /// Version 4 still exports these, but as internals. A context of zeros is an initialised one.
    Classic {
        cipher_info_from_string(*const c_char) -> Pointer;
        cipher_setup(Pointer, Pointer) -> c_int;
        cipher_free(Pointer);
        cipher_setkey(Pointer, In, c_int, c_int) -> c_int;
        cipher_set_padding_mode(Pointer, c_int) -> c_int;
        cipher_set_iv(Pointer, In, usize) -> c_int;
        cipher_reset(Pointer) -> c_int;
        cipher_update_ad(Pointer, In, usize) -> c_int;
        cipher_update(Pointer, In, usize, Out, Length) -> c_int;
        cipher_finish(Pointer, Out, Length) -> c_int;
        cipher_write_tag(Pointer, Out, usize) -> c_int;
        cipher_check_tag(Pointer, In, usize) -> c_int;
        cipher_auth_encrypt_ext(
            Pointer, In, usize, In, usize, In, usize, Out, usize, Length, usize
        ) -> c_int;
        cipher_auth_decrypt_ext(
            Pointer, In, usize, In, usize, In, usize, Out, usize, Length, usize
        ) -> c_int;

        md_info_from_string(*const c_char) -> Pointer;
        md_get_size(Pointer) -> u8;
        md_setup(Pointer, Pointer, c_int) -> c_int;
        md_free(Pointer);
        md_starts(Pointer) -> c_int;
        md_update(Pointer, In, usize) -> c_int;
        md_finish(Pointer, Out) -> c_int;
        md_hmac_starts(Pointer, In, usize) -> c_int;
        md_hmac_reset(Pointer) -> c_int;
        md_hmac_update(Pointer, In, usize) -> c_int;
        md_hmac_finish(Pointer, Out) -> c_int;
    }
    Cmac {
        starts(Pointer, In, usize) -> c_int;
        reset(Pointer) -> c_int;
        update(Pointer, In, usize) -> c_int;
        finish(Pointer, Out) -> c_int;
    }
    Gcm {
        setkey(Pointer, c_int, In, c_uint) -> c_int;
        crypt_and_tag(Pointer, c_int, usize, In, usize, In, usize, In, Out, usize, Out) -> c_int;
        auth_decrypt(Pointer, usize, In, usize, In, usize, In, usize, In, Out) -> c_int;
        free(Pointer);
    }
    Poly1305 {
        starts(Pointer, In) -> c_int;
        update(Pointer, In, usize) -> c_int;
        finish(Pointer, Out) -> c_int;
    }
    Pbkdf2 {
        pbkdf2_hmac(Pointer, In, usize, In, usize, c_uint, u32, Out) -> c_int;
    }
}

pub(super) struct Api {
    pub(super) name: String,
    pub(super) version: String,
    /// 3.6 rearranged a key's attributes, and began to copy every buffer that PSA is given.
    pub(super) is_from_3_6: bool,
    pub(super) psa: Psa,
    pub(super) aead_in_pieces: Option<AeadInPieces>,
    pub(super) costs: Option<Costs>,
    pub(super) classic: Option<Classic>,
    pub(super) cmac: Option<Cmac>,
    pub(super) gcm: Option<Gcm>,
    pub(super) poly1305: Option<Poly1305>,
    pub(super) pbkdf2: Option<Pbkdf2>,
    /// The keys that are in PSA's store.
    pub(super) stored: Mutex<Vec<Arc<AtomicU32>>>,
}

impl Api {
    pub(super) fn load(library: &SharedLibrary) -> Option<&'static Self> {
        let (psa, split_off) =
            (Psa::load(library, "psa_")?, Version::load(library, "tf_psa_crypto_"));
        let is_split_off = split_off.is_some();
        let numbered = split_off.or_else(|| Version::load(library, "mbedtls_"))?;
        // SAFETY: it returns a constant.
        let [major, minor, patch, _] = unsafe { (numbered.version_get_number)() }.to_be_bytes();
        // SAFETY: it may be called any number of times.
        if !(is_split_off || (major, minor) >= (2, 28)) || unsafe { (psa.crypto_init)() } != 0 {
            return None;
        }
        let version = format!("{major}.{minor}.{patch}");
        Some(Box::leak(Box::new(Self {
            name: if is_split_off { "Mbed TLS 4".into() } else { format!("Mbed TLS {version}") },
            version,
            is_from_3_6: is_split_off || (major, minor) >= (3, 6),
            psa,
            aead_in_pieces: AeadInPieces::load(library, "psa_aead_"),
            costs: Costs::load(library, "psa_"),
            classic: if is_split_off { None } else { Some(Classic::load(library, "mbedtls_")?) },
            cmac: Cmac::load(library, "mbedtls_cipher_cmac_"),
            gcm: Gcm::load(library, "mbedtls_gcm_"),
            poly1305: Poly1305::load(library, "mbedtls_poly1305_"),
            pbkdf2: Pbkdf2::load(library, "mbedtls_pkcs5_"),
            stored: Mutex::default(),
        })))
    }

    #[inline]
    pub(super) fn check(&self, function: &str, status: c_int) -> Result<()> {
        if status == 0 { Ok(()) } else { Err(self.failure(function, status)) }
    }

    /// As `check`, where a failure means that this build lacks the task's algorithm or key size.
    pub(super) fn has(&self, task: &ValidatedTask, status: c_int) -> Result<()> {
        if status == 0 { Ok(()) } else { Err(task.missing_from(&self.name)) }
    }

    /// As `check`, where a failure means that `checked` was bad.
    #[inline]
    pub(super) fn accepts(&self, checked: &str, status: c_int) -> Result<()> {
        match status {
            0 => Ok(()),
            NOT_SUPPORTED | INSUFFICIENT_MEMORY => Err(self.failure("checking its input", status)),
            _ => Err(bad(checked)),
        }
    }

    #[cold]
    fn failure(&self, function: &str, status: c_int) -> Refusal {
        match status {
            NOT_SUPPORTED => {
                Refusal::Unsupported(format!("{} does not support this in {function}", self.name))
            }
            INSUFFICIENT_MEMORY => failed(format!("{function}: out of memory")),
            _ => failed(format!("{function}: error {status}")),
        }
    }
}
