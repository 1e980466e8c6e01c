//! A `gcry_cipher_hd_t`, which is keyed once and serves ciphers and AEADs alike.

use std::ffi::{c_int, c_void};

use super::api::{Api, Status};
use crate::adapter::ffi::{Object, Pointer};
use crate::adapter::refusal::Result;
use crate::adapter::task::ValidatedTask;

pub(super) struct Handle {
    pub(super) api: &'static Api,
    pub(super) object: Object,
    crypt: unsafe extern "C" fn(Pointer, *mut u8, usize, *const u8, usize) -> Status,
}

impl Handle {
    pub(super) fn keyed(api: &'static Api, task: &ValidatedTask) -> Result<Self> {
        let (c, missing) = (&api.c, || task.missing_from(&api.name));
        let (cipher, mode) =
            cipher_number(task).zip(mode_number(task)).ok_or_else(|| task.unknown_in(&api.name))?;
        // SAFETY: it makes a handle, and that is its destructor.
        let object = unsafe {
            api.create("", c.cipher_close, &|handle| (c.cipher_open)(handle, cipher, mode, 0))
        };
        let crypt = if task.encrypts() { c.cipher_encrypt } else { c.cipher_decrypt };
        let handle = Self { api, object: object.map_err(|_| missing())?, crypt };
        handle.set_key(&task.key).map(|()| handle)
    }

    /// A weak DES key is refused here.
    pub(super) fn set_key(&self, key: &[u8]) -> Result<()> {
        // SAFETY: the handle is live, and the key comes with its length.
        let status =
            unsafe { (self.api.c.cipher_setkey)(self.object.get(), key.as_ptr(), key.len()) };
        self.api.offers("this key", status)
    }

    #[inline]
    pub(super) fn set_iv(&self, iv: &[u8]) -> Result<()> {
        // SAFETY: the handle is live, and the IV comes with its length.
        let status = unsafe { (self.api.c.cipher_setiv)(self.object.get(), iv.as_ptr(), iv.len()) };
        self.api.check("gcry_cipher_setiv", status)
    }

    /// Its status is left for the caller to judge.
    #[inline]
    pub(super) fn crypt(&self, input: &[u8], output: &mut [u8]) -> Status {
        let (room, bytes) = (output[..input.len()].as_mut_ptr(), input.len());
        // SAFETY: the handle is live, and both buffers have this many bytes.
        unsafe { (self.crypt)(self.object.get(), room, bytes, input.as_ptr(), bytes) }
    }

    /// # Safety
    /// `data` holds what the command reads.
    #[inline]
    pub(super) unsafe fn control<T: ?Sized>(&self, command: c_int, data: Option<&T>) -> Result<()> {
        let (address, bytes) = data.map_or((std::ptr::null(), 0), |data| {
            (std::ptr::from_ref(data).cast::<c_void>(), size_of_val(data))
        });
        // SAFETY: the handle is live, and the caller vouches for the rest.
        let status = unsafe { (self.api.c.cipher_ctl)(self.object.get(), command, address, bytes) };
        self.api.check("gcry_cipher_ctl", status)
    }
}

/// `enum gcry_cipher_algos`
fn cipher_number(task: &ValidatedTask) -> Option<c_int> {
    let keys = if matches!(task.mode.as_str(), "xts" | "siv") { 2 } else { 1 };
    let key_bytes = Some(task.key.len() / keys).filter(|_| task.key.len().is_multiple_of(keys))?;
    Some(match (task.primitive.as_str(), key_bytes) {
        ("idea", 16) => 1,
        ("des-ede3", 24) => 2,
        ("cast5", 16) => 3,
        ("bf", _) => 4,
        ("aes", 16) => 7,
        ("aes", 24) => 8,
        ("aes", 32) => 9,
        ("twofish", 32) => 10,
        ("rc4", 1..=256) => 301,
        ("des", 8) => 302,
        ("twofish", 16) => 303,
        ("serpent", 16) => 304,
        ("serpent", 24) => 305,
        ("serpent", 32) => 306,
        ("rc2", 16) => 308,
        ("camellia", 16) => 310,
        ("camellia", 24) => 311,
        ("camellia", 32) => 312,
        ("chacha20", 32) => 316,
        ("sm4", 16) => 318,
        ("aria", 16) => 319,
        ("aria", 24) => 320,
        ("aria", 32) => 321,
        _ => return None,
    })
}

/// `enum gcry_cipher_modes`
fn mode_number(task: &ValidatedTask) -> Option<c_int> {
    Some(match (task.primitive.as_str(), task.mode.as_str()) {
        ("rc4", "") => 4,
        ("chacha20", "poly1305") => 10,
        ("rc4" | "chacha20", _) => return None,
        (_, "ecb") => 1,
        (_, "cfb") => 2,
        (_, "cbc") => 3,
        (_, "ofb") => 5,
        (_, "ctr") => 6,
        (_, "ccm") => 8,
        (_, "gcm") => 9,
        (_, "ocb") => 11,
        (_, "cfb8") => 12,
        (_, "xts") => 13,
        (_, "siv") => 15,
        (_, "gcm-siv") => 16,
        _ => return None,
    })
}
