//! The functions of Botan's `ffi.h`. Success is 0.

use std::ffi::{c_char, c_int};
use std::ptr::null_mut;

use protocol::Refusal;

use crate::adapter::ffi::shared_library::{SharedLibrary, functions};
use crate::adapter::ffi::{Free, Object, Pointer, text};
use crate::adapter::refusal::{Result, bad, failed};

type In = *const u8;
type Out = *mut u8;
type Name = *const c_char;
pub(super) type Supply = unsafe extern "C" fn(Pointer, Out, usize) -> c_int;

const OUT_OF_MEMORY: c_int = -21;
const BAD_PARAMETER: c_int = -32;
const INVALID_KEY_LENGTH: c_int = -34;
const NOT_IMPLEMENTED: c_int = -40;

// The status of a `destroy` only tells of a bad handle, and is left out.
functions! {
    Core {
        version_major() -> u32;
        version_minor() -> u32;
        version_patch() -> u32;
        error_description(c_int) -> *const c_char;
        rng_init(*mut Pointer, Name) -> c_int;
        rng_destroy(Pointer);

        cipher_init(*mut Pointer, Name, u32) -> c_int;
        cipher_destroy(Pointer);
        cipher_set_key(Pointer, In, usize) -> c_int;
        cipher_valid_nonce_length(Pointer, usize) -> c_int;
        cipher_get_update_granularity(Pointer, *mut usize) -> c_int;
        cipher_set_associated_data(Pointer, In, usize) -> c_int;
        cipher_start(Pointer, In, usize) -> c_int;
        cipher_update(Pointer, u32, Out, usize, *mut usize, In, usize, *mut usize) -> c_int;
        cipher_reset(Pointer) -> c_int;

        block_cipher_init(*mut Pointer, Name) -> c_int;
        block_cipher_destroy(Pointer);
        block_cipher_set_key(Pointer, In, usize) -> c_int;
        block_cipher_encrypt_blocks(Pointer, In, Out, usize) -> c_int;
        block_cipher_decrypt_blocks(Pointer, In, Out, usize) -> c_int;

        mac_set_key(Pointer, In, usize) -> c_int;
        pwdhash(Name, usize, usize, usize, Out, usize, In, usize, In, usize) -> c_int;
        kdf(Name, Out, usize, In, usize, In, usize, In, usize) -> c_int;

        mp_init(*mut Pointer) -> c_int;
        mp_destroy(Pointer);
        mp_from_bin(Pointer, In, usize) -> c_int;
        privkey_create(*mut Pointer, Name, Name, Pointer) -> c_int;
        privkey_load(*mut Pointer, Pointer, In, usize, Name) -> c_int;
        privkey_load_ecdsa(*mut Pointer, Pointer, Name) -> c_int;
        privkey_load_ecdh(*mut Pointer, Pointer, Name) -> c_int;
        privkey_load_sm2(*mut Pointer, Pointer, Name) -> c_int;
        privkey_get_field(Pointer, Pointer, Name) -> c_int;
        privkey_export(Pointer, Out, *mut usize, u32) -> c_int;
        privkey_export_pubkey(*mut Pointer, Pointer) -> c_int;
        privkey_destroy(Pointer);
        pubkey_load(*mut Pointer, In, usize) -> c_int;
        pubkey_load_sm2(*mut Pointer, Pointer, Pointer, Name) -> c_int;
        pubkey_export(Pointer, Out, *mut usize, u32) -> c_int;
        pubkey_destroy(Pointer);

        pk_op_sign_create(*mut Pointer, Pointer, Name, u32) -> c_int;
        pk_op_sign_destroy(Pointer);
        pk_op_sign_update(Pointer, In, usize) -> c_int;
        pk_op_sign_finish(Pointer, Pointer, Out, *mut usize) -> c_int;
        pk_op_verify_create(*mut Pointer, Pointer, Name, u32) -> c_int;
        pk_op_verify_destroy(Pointer);
        pk_op_verify_update(Pointer, In, usize) -> c_int;
        pk_op_verify_finish(Pointer, In, usize) -> c_int;
        pk_op_encrypt_create(*mut Pointer, Pointer, Name, u32) -> c_int;
        pk_op_encrypt_destroy(Pointer);
        pk_op_encrypt(Pointer, Pointer, Out, *mut usize, In, usize) -> c_int;
        pk_op_decrypt_create(*mut Pointer, Pointer, Name, u32) -> c_int;
        pk_op_decrypt_destroy(Pointer);
        pk_op_decrypt(Pointer, Out, *mut usize, In, usize) -> c_int;
        pk_op_key_agreement_create(*mut Pointer, Pointer, Name, u32) -> c_int;
        pk_op_key_agreement_destroy(Pointer);
        pk_op_key_agreement(Pointer, Out, *mut usize, In, usize, In, usize) -> c_int;
    }
    /// Hashes and MACs have the same calls under two prefixes.
    Digests {
        init(*mut Pointer, Name, u32) -> c_int;
        destroy(Pointer);
        output_length(Pointer, *mut usize) -> c_int;
        update(Pointer, In, usize) -> c_int;
        r#final(Pointer, Out) -> c_int;
    }
    /// From 2.18, a generator of ours can choose the salt.
    Bcrypt {
        rng_init_custom(*mut Pointer, Name, Pointer, Supply, Pointer, Pointer) -> c_int;
        bcrypt_generate(Out, *mut usize, Name, Pointer, usize, u32) -> c_int;
    }
}

pub(super) struct Api {
    pub(super) name: String,
    pub(super) version: String,
    pub(super) major: u32,
    pub(super) c: Core,
    pub(super) hashes: Digests,
    pub(super) macs: Digests,
    pub(super) bcrypt: Option<Bcrypt>,
}

impl Api {
    pub(super) fn load(library: &SharedLibrary) -> Option<&'static Self> {
        let c = Core::load(library, "botan_")?;
        // SAFETY: each of these returns a constant.
        let [major, minor, patch] =
            [c.version_major, c.version_minor, c.version_patch].map(|number| unsafe { number() });
        let version = format!("{major}.{minor}.{patch}");
        Some(Box::leak(Box::new(Self {
            name: format!("Botan {version}"),
            version,
            major,
            c,
            hashes: Digests::load(library, "botan_hash_")?,
            macs: Digests::load(library, "botan_mac_")?,
            bcrypt: Bcrypt::load(library, "botan_"),
        })))
    }

    #[inline]
    pub(super) fn check(&self, function: &str, status: c_int) -> Result<()> {
        if status == 0 { Ok(()) } else { Err(self.failure(function, status)) }
    }

    /// As `check`, where a failure means that `checked` was bad. Which number says so differs
    /// between algorithms and releases.
    #[inline]
    pub(super) fn accepts(&self, checked: &str, status: c_int) -> Result<()> {
        match status {
            0 => Ok(()),
            OUT_OF_MEMORY => Err(self.failure("decryption", status)),
            _ => Err(bad(checked)),
        }
    }

    /// # Safety
    /// Where `make` succeeds, it leaves a new object that `free` releases.
    pub(super) unsafe fn create(
        &self,
        function: &str,
        free: Free,
        make: &dyn Fn(*mut Pointer) -> c_int,
    ) -> Result<Object> {
        let mut pointer = null_mut();
        self.check(function, make(&mut pointer))?;
        // SAFETY: the caller vouches for it.
        unsafe { Object::new(pointer, Some(free)) }.ok_or_else(|| failed("no object was made"))
    }

    /// The system's generator, which is also Botan's default.
    pub(super) fn random(&self) -> Result<Object> {
        // SAFETY: it makes a generator, and that is its destructor.
        unsafe {
            let init = |new| (self.c.rng_init)(new, c"system".as_ptr());
            self.create("botan_rng_init", self.c.rng_destroy, &init)
        }
    }

    #[cold]
    fn failure(&self, function: &str, status: c_int) -> Refusal {
        // SAFETY: it returns a static C string for any number.
        let reason = unsafe { text((self.c.error_description)(status)) };
        match status {
            BAD_PARAMETER | INVALID_KEY_LENGTH | NOT_IMPLEMENTED => {
                Refusal::Unsupported(format!("{} refuses this in {function}: {reason}", self.name))
            }
            _ => failed(format!("{function}: {reason}")),
        }
    }
}
