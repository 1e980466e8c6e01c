//! The calls on an `EVP_CIPHER_CTX`, each with its buffers checked.

use std::ffi::c_int;
use std::ptr::{null, null_mut};

use super::dialect::{Evp, FoundCipher};
use super::functions::Functions;
use crate::adapter::ffi::Object;
use crate::adapter::refusal::Result;
use crate::adapter::task::{Family, ValidatedTask};

pub(super) const API: &str = "EVP_CipherUpdate";
pub(super) const SET_IV_LENGTH: c_int = 0x9;
pub(super) const GET_TAG: c_int = 0x10;
pub(super) const SET_TAG: c_int = 0x11;
const SAME_DIRECTION: c_int = -1;
/// Lengths are C ints, so a longer message goes in as several updates.
const MAX_UPDATE_BYTES: usize = 1 << 30;

pub(super) struct Context {
    pub(super) evp: Evp,
    pub(super) c: &'static Functions,
    pub(super) object: Object,
    pub(super) encrypts: bool,
    iv_bytes: usize,
    /// How much more than its input an update may write, out of what earlier ones held back.
    overhang: usize,
}

impl Context {
    pub(super) fn new(evp: Evp, found: &FoundCipher, task: &ValidatedTask) -> Result<Self> {
        let (c, encrypts) = (evp.functions(), task.encrypts());
        // SAFETY: the context is new, and that is its destructor. It keeps the algorithm alive.
        let object = unsafe {
            let new = (c.EVP_CIPHER_CTX_new)();
            let object = evp.own("EVP_CIPHER_CTX_new", new, c.EVP_CIPHER_CTX_free)?;
            let (algorithm, direction) = (found.object.get(), encrypts.into());
            let status =
                (c.EVP_CipherInit_ex)(new, algorithm, null_mut(), null(), null(), direction);
            evp.check("EVP_CipherInit_ex", status)?;
            // Early releases of OpenSSL 3.0 take 64 bits for Blowfish in CFB and OFB unless told.
            if task.key.len() != found.key_bytes || task.primitive == "bf" {
                let status = (c.EVP_CIPHER_CTX_set_key_length)(new, task.key.len() as c_int);
                evp.offers("a key of this length", status)?;
            }
            object
        };
        let takes_whole_blocks =
            task.family == Family::Cipher && task.no_padding && task.chunk_bytes.is_none();
        let overhang =
            if found.block_bytes == 1 || takes_whole_blocks { 0 } else { found.block_bytes };
        Ok(Self { evp, c, object, encrypts, iv_bytes: task.iv.len(), overhang })
    }

    /// `key` is the task's, whose length the context has been told.
    pub(super) fn set_key(&self, key: &[u8]) -> Result<()> {
        // SAFETY: the library reads as many bytes as the key has.
        self.evp.offers("this key", unsafe { self.init(key.as_ptr(), null()) })
    }

    #[inline]
    pub(super) fn set_iv(&self, iv: &[u8]) -> Result<()> {
        assert_eq!(iv.len(), self.iv_bytes);
        let iv = if iv.is_empty() { null() } else { iv.as_ptr() };
        // SAFETY: the IV is as long as the task's, which the cipher was checked or told to take.
        self.evp.check("EVP_CipherInit_ex", unsafe { self.init(null(), iv) })
    }

    /// # Safety
    /// Each of `key` and `iv` is null, or as long as the context expects.
    #[inline]
    unsafe fn init(&self, key: *const u8, iv: *const u8) -> c_int {
        let (context, none) = (self.object.get(), null_mut());
        // SAFETY: the context is live, and the caller vouches for the rest.
        unsafe { (self.c.EVP_CipherInit_ex)(context, none, none, key, iv, SAME_DIRECTION) }
    }

    /// One update, whose status is left for the caller to judge. It returns that and the length.
    #[inline]
    pub(super) fn update_once(&self, input: &[u8], output: &mut [u8]) -> (c_int, usize) {
        assert!(input.len() <= c_int::MAX as usize && output.len() >= input.len() + self.overhang);
        let (from, to, mut length) = (input.as_ptr(), output.as_mut_ptr(), 0);
        // SAFETY: the input's length fits a C int, and the output has room for all it can yield.
        let status = unsafe {
            (self.c.EVP_CipherUpdate)(
                self.object.get(),
                to,
                &mut length,
                from,
                input.len() as c_int,
            )
        };
        (status, length as usize)
    }

    #[inline]
    pub(super) fn update(&self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        let mut written = 0;
        for part in input.chunks(MAX_UPDATE_BYTES) {
            let (status, length) = self.update_once(part, &mut output[written..]);
            self.evp.check(API, status)?;
            written += length;
        }
        Ok(written)
    }

    /// An update with no output: of associated data, or without any, of the message's length.
    #[inline]
    pub(super) fn declare(&self, aad: Option<&[u8]>, message_bytes: usize) -> Result<()> {
        let (from, bytes) = aad.map_or((null(), message_bytes), |aad| (aad.as_ptr(), aad.len()));
        // SAFETY: nothing is written. Associated data is at most 16 MiB, and comes with its length.
        let status = unsafe {
            (self.c.EVP_CipherUpdate)(self.object.get(), null_mut(), &mut 0, from, bytes as c_int)
        };
        self.evp.check(API, status)
    }

    /// In decryption, a failure here means that `checked` was bad.
    #[inline]
    pub(super) fn finish(&self, output: &mut [u8], checked: &str) -> Result<usize> {
        let (room, mut length) = (output[..self.overhang].as_mut_ptr(), 0);
        // SAFETY: there is room for whatever was held back.
        let status = unsafe { (self.c.EVP_CipherFinal_ex)(self.object.get(), room, &mut length) };
        match self.encrypts {
            true => self.evp.check("EVP_CipherFinal_ex", status)?,
            false => self.evp.accepts(checked, status)?,
        }
        Ok(length as usize)
    }

    /// # Safety
    /// `data` is null where the command allows that, or else holds `length` bytes.
    #[inline]
    pub(super) unsafe fn control(&self, command: c_int, length: usize, data: *mut u8) -> c_int {
        let context = self.object.get();
        // SAFETY: the context is live, and the caller vouches for the rest.
        unsafe { (self.c.EVP_CIPHER_CTX_ctrl)(context, command, length as c_int, data.cast()) }
    }
}
