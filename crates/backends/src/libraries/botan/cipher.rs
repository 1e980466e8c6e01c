//! Botan's cipher modes and AEADs, and its bare block ciphers, which serve as ECB.

use std::ffi::c_int;
use std::sync::Arc;

use super::api::Api;
use super::names;
use crate::adapter::aead_sizes;
use crate::adapter::engine::{About, Built, Engine, split_tag};
use crate::adapter::engines::calls::writing;
use crate::adapter::ffi::{Object, Pointer};
use crate::adapter::message::blocks::Blocks;
use crate::adapter::message::pieces::{HELD_BACK_BYTES, Pieces};
use crate::adapter::refusal::{Result, failed, unsupported};
use crate::adapter::task::{Family, ValidatedTask};

const API: &str = "botan_cipher_update";
const FINAL: u32 = 1;
const SIV_BYTES: usize = 16;

/// A `botan_cipher_t`, keyed once.
struct Context {
    api: &'static Api,
    object: Object,
    /// What a failure at the end of a message means, where the mode checks its input.
    checked: Option<&'static str>,
}

impl Context {
    fn keyed(api: &'static Api, task: &ValidatedTask, decrypts: bool) -> Result<Self> {
        let (c, missing) = (&api.c, || task.missing_from(&api.name));
        let name = names::mode(task).ok_or_else(|| task.unknown_in(&api.name))?;
        // SAFETY: it takes a C string and makes a cipher, and that is its destructor.
        let object = unsafe {
            let init = |new| (c.cipher_init)(new, name.as_ptr(), decrypts.into());
            api.create("", c.cipher_destroy, &init).map_err(|_| missing())?
        };
        let checked = match task.family {
            Family::Aead => Some("tag"),
            _ => (task.mode == "cbc" && !task.no_padding).then_some("padding"),
        };
        let context = Self { api, object, checked: checked.filter(|_| decrypts) };
        context.set_key(&task.key).map_err(|_| missing())?;
        // SAFETY: the cipher is live.
        match unsafe { (c.cipher_valid_nonce_length)(context.object.get(), task.iv.len()) } {
            1 => Ok(context),
            _ => unsupported(format!("{} takes no nonce of this length", api.name)),
        }
    }

    fn set_key(&self, key: &[u8]) -> Result<()> {
        // SAFETY: the cipher is live, and the key comes with its length.
        let status =
            unsafe { (self.api.c.cipher_set_key)(self.object.get(), key.as_ptr(), key.len()) };
        self.api.check("botan_cipher_set_key", status)
    }

    #[inline]
    fn start(&self, nonce: &[u8], aad: &[u8]) -> Result<()> {
        let (api, cipher) = (self.api, self.object.get());
        // SAFETY: the cipher is live, and both come with their lengths.
        unsafe {
            if !aad.is_empty() {
                let status = (api.c.cipher_set_associated_data)(cipher, aad.as_ptr(), aad.len());
                api.check("botan_cipher_set_associated_data", status)?;
            }
            let status = (api.c.cipher_start)(cipher, nonce.as_ptr(), nonce.len());
            api.check("botan_cipher_start", status)
        }
    }

    /// Without an `input`, the first `bytes` of the output are the input.
    #[inline]
    fn update(
        &self,
        flags: u32,
        input: Option<&[u8]>,
        bytes: usize,
        output: &mut [u8],
    ) -> Result<usize> {
        assert!(bytes <= input.unwrap_or(output).len());
        let (to, room, mut written, mut read) = (output.as_mut_ptr(), output.len(), 0, 0);
        let (cipher, from) = (self.object.get(), input.map_or(to.cast_const(), <[u8]>::as_ptr));
        // SAFETY: both come with their lengths. Botan works on a copy, so they may be the same.
        let status = unsafe {
            (self.api.c.cipher_update)(
                cipher,
                flags,
                to,
                room,
                &mut written,
                from,
                bytes,
                &mut read,
            )
        };
        match (status, read == bytes) {
            (0, true) => Ok(written),
            _ => Err(self.abandon(status, flags)),
        }
    }

    #[cold]
    fn abandon(&self, status: c_int, flags: u32) -> protocol::Refusal {
        // SAFETY: the cipher is live.
        unsafe { (self.api.c.cipher_reset)(self.object.get()) };
        let judged = match self.checked.filter(|_| flags == FINAL) {
            Some(checked) => self.api.accepts(checked, status),
            None => self.api.check(API, status),
        };
        judged.err().unwrap_or_else(|| failed("Botan left a part of the message unread"))
    }

    #[inline]
    fn finish(&self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.update(FINAL, Some(input), input.len(), output)
    }
}

struct Mode {
    context: Context,
    aad: Arc<[u8]>,
    /// RC4 has no IV, so each message sets the key again.
    rekey: Option<Vec<u8>>,
    /// What pieces must be multiples of, where the mode takes pieces.
    unit: Option<usize>,
    /// How many bytes the last piece must have.
    kept: usize,
}

pub(super) fn mode(api: &'static Api, task: &ValidatedTask) -> Built {
    let context = Context::keyed(api, task, !task.encrypts())?;
    let kept = match task.family {
        Family::Aead => {
            aead_sizes::require_standard(task)?;
            if task.encrypts() { 0 } else { task.tag_bytes() }
        }
        // Even without padding, CBC decryption wants a last block.
        _ => usize::from(Blocks::of(task, &api.name)?.unit > 1),
    };
    let aad = task.aad.clone();
    if task.mode == "ccm" && aad.len() > aead_sizes::SHORT_CCM_AAD_BYTES {
        // Whether this release takes so much shows only here.
        context.start(&task.iv, &aad)?;
    }
    if task.mode == "siv" {
        return Ok(Box::new(Siv { context, aad, encrypts: task.encrypts() }));
    }
    let mut unit = 0;
    // SAFETY: the cipher is live.
    let status = unsafe { (api.c.cipher_get_update_granularity)(context.object.get(), &mut unit) };
    api.check("botan_cipher_get_update_granularity", status)?;
    let streams = !matches!(task.mode.as_str(), "ccm" | "gcm-siv" | "xts")
        && (unit + kept) as u64 <= HELD_BACK_BYTES;
    let rekey = (task.primitive == "rc4").then(|| task.key.clone());
    Ok(Box::new(Mode { context, aad, rekey, unit: streams.then_some(unit), kept }))
}

impl Mode {
    #[inline]
    fn start(&self, iv: &[u8]) -> Result<()> {
        if let Some(key) = &self.rekey {
            self.context.set_key(key)?;
        }
        self.context.start(iv, &self.aad)
    }
}

impl Engine for Mode {
    fn about(&self) -> About {
        let notes = if self.rekey.is_some() { "copies,rekeys" } else { "copies" };
        About { streams: self.unit.is_some(), ..About::one_shot(API).noting(notes) }
    }

    #[inline(always)]
    fn whole(&mut self, iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.start(iv)?;
        self.context.finish(input, output)
    }

    fn pieces(&mut self, iv: &[u8], message: &mut Pieces) -> Result<()> {
        self.start(iv)?;
        message.feed(self.unit.unwrap_or(1), self.kept, |piece, output| {
            self.context.update(0, Some(piece), piece.len(), output)
        })?;
        message.end(|rest, output| self.context.finish(rest, output))
    }
}

/// Botan puts the SIV before the ciphertext, as RFC 5297 does, and the protocol after it.
struct Siv {
    context: Context,
    aad: Arc<[u8]>,
    encrypts: bool,
}

impl Engine for Siv {
    fn about(&self) -> About {
        About::one_shot(API).noting("copies")
    }

    fn whole(&mut self, nonce: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        if self.encrypts {
            self.context.start(nonce, &self.aad)?;
            let length = self.context.finish(input, output)?;
            output[..length].rotate_left(SIV_BYTES);
            return Ok(length);
        }
        let (text, siv) = split_tag(input, SIV_BYTES)?;
        output[..SIV_BYTES].copy_from_slice(siv);
        output[SIV_BYTES..input.len()].copy_from_slice(text);
        self.context.start(nonce, &self.aad)?;
        self.context.update(FINAL, None, input.len(), output)
    }
}

/// Botan 2's C interface cannot give a MAC a nonce, so GCM is given the message as associated data.
pub(super) fn gmac(api: &'static Api, task: &ValidatedTask) -> Built {
    let (context, nonce) = (Context::keyed(api, task, false)?, task.iv.clone());
    writing("botan_cipher_set_associated_data", move |message, output| {
        context.start(&nonce, message)?;
        context.finish(&[], output)
    })
}

struct Ecb {
    api: &'static Api,
    object: Object,
    crypt: unsafe extern "C" fn(Pointer, *const u8, *mut u8, usize) -> c_int,
    blocks: Blocks,
}

pub(super) fn ecb(api: &'static Api, task: &ValidatedTask) -> Built {
    let (c, key, missing) = (&api.c, &task.key, || task.missing_from(&api.name));
    let name = names::block_cipher(task).ok_or_else(|| task.unknown_in(&api.name))?;
    // SAFETY: it takes a C string and makes a cipher, and that is its destructor. The key comes
    // with its length.
    let object = unsafe {
        let init = |new| (c.block_cipher_init)(new, name.as_ptr());
        let object = api.create("", c.block_cipher_destroy, &init).map_err(|_| missing())?;
        let status = (c.block_cipher_set_key)(object.get(), key.as_ptr(), key.len());
        api.check("", status).map_err(|_| missing())?;
        object
    };
    let crypt =
        if task.encrypts() { c.block_cipher_encrypt_blocks } else { c.block_cipher_decrypt_blocks };
    Ok(Box::new(Ecb { api, object, crypt, blocks: Blocks::of(task, &api.name)? }))
}

impl Ecb {
    #[inline]
    fn crypt(&self, input: &[u8], output: &mut [u8]) -> Result<()> {
        let (room, count) = (output[..input.len()].as_mut_ptr(), input.len() / self.blocks.unit);
        // SAFETY: the cipher is keyed, and both buffers have this many of its blocks.
        let status = unsafe { (self.crypt)(self.object.get(), input.as_ptr(), room, count) };
        self.api.check("a block cipher", status)
    }
}

impl Engine for Ecb {
    fn about(&self) -> About {
        About::streaming("botan_block_cipher_encrypt_blocks or _decrypt_blocks")
    }

    #[inline]
    fn whole(&mut self, _iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.blocks.last(input, output, |input, output| self.crypt(input, output))
    }

    fn pieces(&mut self, _iv: &[u8], message: &mut Pieces) -> Result<()> {
        message.feed(self.blocks.unit, self.blocks.kept(), |piece, output| {
            self.crypt(piece, output).map(|()| piece.len())
        })?;
        message.end(|rest, output| self.whole(&[], rest, output))
    }
}
