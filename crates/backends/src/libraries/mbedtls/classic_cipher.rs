//! Ciphers, AEADs and CMAC through one `mbedtls_cipher_context_t`, which is keyed once.

use std::ffi::{CString, c_int};
use std::sync::Arc;

use super::api::{Api, CLASSIC_CONTEXT_BYTES, Classic, Cmac as CmacFunctions};
use crate::adapter::aead_sizes;
use crate::adapter::engine::{About, Built, Engine, split_tag};
use crate::adapter::engines::hashing::Hasher;
use crate::adapter::ffi::storage::Storage;
use crate::adapter::message::blocks::Blocks;
use crate::adapter::message::pieces::Pieces;
use crate::adapter::refusal::{Result, bad};
use crate::adapter::task::ValidatedTask;

const API: &str = "mbedtls_cipher_update";
const PKCS7: c_int = 0;
const NO_PADDING: c_int = 4;
/// The longest block, and the longest IV that a context can hold.
const BLOCK_BYTES: usize = 16;

fn name(task: &ValidatedTask) -> Option<CString> {
    let (primitive, bits) = (task.primitive.as_str(), 8 * task.key.len());
    let mode = match (primitive, task.mode.as_str()) {
        ("rc4", "") => return Some(c"ARC4-128".into()),
        ("chacha20", "poly1305") => return Some(c"CHACHA20-POLY1305".into()),
        ("aes", "xts") => return CString::new(format!("AES-{}-XTS", bits / 2)).ok(),
        ("bf", "cfb") => "cfb64",
        (_, "cfb") => "cfb128",
        (_, "cmac") => "ecb",
        (_, mode @ ("ecb" | "cbc" | "ofb" | "ctr" | "gcm" | "ccm")) => mode,
        _ => return None,
    };
    let name = match primitive {
        "aes" | "aria" | "camellia" => format!("{primitive}-{bits}-{mode}"),
        "des" | "des-ede3" => format!("{primitive}-{mode}"),
        "bf" => format!("blowfish-{mode}"),
        _ => return None,
    };
    CString::new(name.to_uppercase()).ok()
}

struct Context {
    api: &'static Api,
    c: &'static Classic,
    storage: Storage,
    encrypts: bool,
}

impl Context {
    fn new(api: &'static Api, c: &'static Classic, task: &ValidatedTask) -> Result<Self> {
        let name = name(task).ok_or_else(|| task.unknown_in(&api.name))?;
        // SAFETY: that releases a context. Setting one up refuses the null of an unknown name.
        unsafe {
            let storage = Storage::released_by(c.cipher_free, CLASSIC_CONTEXT_BYTES);
            let cipher = (c.cipher_info_from_string)(name.as_ptr());
            api.has(task, (c.cipher_setup)(storage.get(), cipher))?;
            Ok(Self { api, c, storage, encrypts: task.encrypts() })
        }
    }

    fn set_key(&self, key: &[u8]) -> c_int {
        let (context, bits) = (self.storage.get(), 8 * key.len() as c_int);
        // SAFETY: the context is set up, and the key comes with its length.
        unsafe { (self.c.cipher_setkey)(context, key.as_ptr(), bits, self.encrypts.into()) }
    }

    #[inline]
    fn start(&self, iv: &[u8]) -> Result<()> {
        let context = self.storage.get();
        // SAFETY: the context is keyed, and the IV comes with its length.
        unsafe {
            let status = (self.c.cipher_set_iv)(context, iv.as_ptr(), iv.len());
            self.api.check("mbedtls_cipher_set_iv", status)?;
            self.api.check("mbedtls_cipher_reset", (self.c.cipher_reset)(context))
        }
    }

    /// `overhang` is how much of what earlier updates held back this one may write.
    #[inline]
    fn update(&self, input: &[u8], output: &mut [u8], overhang: usize) -> Result<usize> {
        let (room, mut length) = (output[..input.len() + overhang].as_mut_ptr(), 0);
        // SAFETY: the context is keyed, and there is room for all that it can write.
        let status = unsafe {
            (self.c.cipher_update)(
                self.storage.get(),
                input.as_ptr(),
                input.len(),
                room,
                &mut length,
            )
        };
        self.api.check(API, status).map(|()| length)
    }
}

struct Cipher {
    context: Context,
    blocks: Blocks,
    /// The library takes ECB one block at a time, and does not pad it.
    is_ecb: bool,
    /// RC4 has no IV, so each message sets the key again.
    rekey: Option<Vec<u8>>,
    streams: bool,
    overhang: usize,
}

pub(super) fn cipher(api: &'static Api, c: &'static Classic, task: &ValidatedTask) -> Built {
    let (context, blocks) = (Context::new(api, c, task)?, Blocks::of(task, &api.name)?);
    api.has(task, context.set_key(&task.key))?;
    let is_cbc = task.mode == "cbc";
    if is_cbc {
        let padding = if blocks.pads { PKCS7 } else { NO_PADDING };
        // SAFETY: the context is set up.
        api.has(task, unsafe { (c.cipher_set_padding_mode)(context.storage.get(), padding) })?;
    }
    Ok(Box::new(Cipher {
        context,
        blocks,
        is_ecb: task.mode == "ecb",
        rekey: (task.primitive == "rc4").then(|| task.key.clone()),
        streams: task.mode != "xts",
        overhang: if is_cbc && blocks.pads { BLOCK_BYTES } else { 0 },
    }))
}

impl Cipher {
    #[inline]
    fn start(&self, iv: &[u8]) -> Result<()> {
        match &self.rekey {
            Some(key) => self.context.api.check("mbedtls_cipher_setkey", self.context.set_key(key)),
            None if self.is_ecb => Ok(()),
            None => self.context.start(iv),
        }
    }

    /// Takes whole blocks, in the modes that have them.
    #[inline]
    fn update(&self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        if !self.is_ecb {
            return self.context.update(input, output, self.overhang);
        }
        let unit = self.blocks.unit;
        for (block, room) in input.chunks(unit).zip(output.chunks_mut(unit)) {
            self.context.update(block, room, 0)?;
        }
        Ok(input.len())
    }

    #[inline]
    fn last(&self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        if self.overhang == 0 {
            return self.blocks.last(input, output, |from, to| self.update(from, to).map(drop));
        }
        let (Context { api, c, storage, encrypts }, mut length) = (&self.context, 0);
        let written = self.update(input, output)?;
        let room = output[written..][..BLOCK_BYTES].as_mut_ptr();
        // SAFETY: the context is started, and there is room for a block.
        let status = unsafe { (c.cipher_finish)(storage.get(), room, &mut length) };
        match encrypts {
            true => api.check("mbedtls_cipher_finish", status)?,
            false if status != 0 || length > BLOCK_BYTES => return Err(bad("padding")),
            false => {}
        }
        Ok(written + length)
    }
}

impl Engine for Cipher {
    fn about(&self) -> About {
        let notes = if self.rekey.is_some() { "rekeys" } else { "" };
        About { streams: self.streams, ..About::one_shot(API).noting(notes) }
    }

    #[inline]
    fn whole(&mut self, iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.start(iv)?;
        self.last(input, output)
    }

    fn pieces(&mut self, iv: &[u8], message: &mut Pieces) -> Result<()> {
        self.start(iv)?;
        message.feed(self.blocks.unit, self.blocks.kept(), |from, to| self.update(from, to))?;
        message.end(|rest, output| self.last(rest, output))
    }
}

struct Aead {
    context: Context,
    aad: Arc<[u8]>,
    tag_bytes: usize,
    streams: bool,
}

pub(super) fn aead(api: &'static Api, c: &'static Classic, task: &ValidatedTask) -> Built {
    let context = Context::new(api, c, task)?;
    api.has(task, context.set_key(&task.key))?;
    aead_sizes::require_standard(task)?;
    let streams = task.mode != "ccm" && task.iv.len() <= BLOCK_BYTES;
    Ok(Box::new(Aead { context, aad: task.aad.clone(), tag_bytes: task.tag_bytes(), streams }))
}

impl Engine for Aead {
    fn about(&self) -> About {
        let api = "mbedtls_cipher_auth_encrypt_ext or _decrypt_ext, or _update for pieces";
        About { streams: self.streams, ..About::one_shot(api) }
    }

    #[inline(always)]
    fn whole(&mut self, nonce: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        let (Context { api, c, storage, encrypts }, mut length) = (&self.context, 0);
        let call = if *encrypts { c.cipher_auth_encrypt_ext } else { c.cipher_auth_decrypt_ext };
        // SAFETY: the context is keyed, and each buffer comes with its length.
        #[rustfmt::skip]
        let status = unsafe {
            call(
                storage.get(), nonce.as_ptr(), nonce.len(), self.aad.as_ptr(), self.aad.len(),
                input.as_ptr(), input.len(), output.as_mut_ptr(), output.len(), &mut length,
                self.tag_bytes,
            )
        };
        match encrypts {
            true => api.check("mbedtls_cipher_auth_encrypt_ext", status).map(|()| length),
            false => api.accepts("tag", status).map(|()| length),
        }
    }

    fn pieces(&mut self, nonce: &[u8], message: &mut Pieces) -> Result<()> {
        let (context, aad, tag_bytes) = (&self.context, &self.aad, self.tag_bytes);
        let Context { api, c, storage, encrypts } = context;
        context.start(nonce)?;
        // SAFETY: the data comes with its length. In version 2 this call starts the message, so it
        // is made even without any.
        let status = unsafe { (c.cipher_update_ad)(storage.get(), aad.as_ptr(), aad.len()) };
        api.check("mbedtls_cipher_update_ad", status)?;
        // Version 2's GCM takes whole blocks in all pieces but the last.
        let trailer_bytes = if *encrypts { 0 } else { tag_bytes };
        message.feed(BLOCK_BYTES, trailer_bytes, |from, to| context.update(from, to, 0))?;
        message.end(|rest, output| {
            let (text, tag) = split_tag(rest, trailer_bytes)?;
            let written = context.update(text, output, 0)?;
            let room = output[written..][..tag_bytes].as_mut_ptr();
            // SAFETY: the message is at its end, and the tag or its room has this length.
            unsafe {
                if *encrypts {
                    let status = (c.cipher_write_tag)(storage.get(), room, tag_bytes);
                    return api.check("writing the tag", status).map(|()| written + tag_bytes);
                }
                let status = (c.cipher_check_tag)(storage.get(), tag.as_ptr(), tag_bytes);
                api.accepts("tag", status).map(|()| written)
            }
        })
    }
}

struct Cmac {
    context: Context,
    c: &'static CmacFunctions,
    block_bytes: usize,
}

pub(super) fn cmac(api: &'static Api, c: &'static Classic, task: &ValidatedTask) -> Built {
    let functions = api.cmac.as_ref().ok_or_else(|| task.missing_from(&api.name))?;
    let block_bytes = if task.primitive.starts_with("des") { 8 } else { BLOCK_BYTES };
    let (context, key) = (Context::new(api, c, task)?, &task.key);
    // SAFETY: the context is set up, and the key comes with its length, in bits.
    api.has(task, unsafe {
        (functions.starts)(context.storage.get(), key.as_ptr(), 8 * key.len())
    })?;
    Cmac { context, c: functions, block_bytes }.into_engine()
}

impl Hasher for Cmac {
    fn about(&self) -> About {
        About::streaming("mbedtls_cipher_cmac_update")
    }

    fn start(&mut self) -> Result<()> {
        // SAFETY: the context is keyed.
        self.context.api.check("CMAC", unsafe { (self.c.reset)(self.context.storage.get()) })
    }

    fn update(&mut self, piece: &[u8]) -> Result<()> {
        // SAFETY: the context is keyed, and the piece comes with its length.
        let status =
            unsafe { (self.c.update)(self.context.storage.get(), piece.as_ptr(), piece.len()) };
        self.context.api.check("CMAC", status)
    }

    fn finish(&mut self, output: &mut [u8]) -> Result<usize> {
        let room = output[..BLOCK_BYTES].as_mut_ptr();
        // SAFETY: the context is keyed, and there is room for a block.
        let status = unsafe { (self.c.finish)(self.context.storage.get(), room) };
        self.context.api.check("CMAC", status).map(|()| self.block_bytes)
    }
}
