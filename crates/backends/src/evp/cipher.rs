//! Ciphers and AEADs through one `EVP_CIPHER_CTX`, which is keyed once and then only given IVs.

use std::ffi::c_int;
use std::ptr::{null, null_mut};

use super::dialect::{Evp, FoundCipher};
use super::functions::Functions;
use super::object::Object;
use crate::engine::{About, Built, Engine, split_tag};
use crate::pieces::Pieces;
use crate::refusal::{Result, unsupported};
use crate::task::{Family, ValidatedTask};

const API: &str = "EVP_CipherUpdate";
const SET_IV_LENGTH: c_int = 0x9;
const GET_TAG: c_int = 0x10;
const SET_TAG: c_int = 0x11;
const SAME_DIRECTION: c_int = -1;
/// Lengths are C ints, so a longer message goes in as several updates.
const MAX_UPDATE_BYTES: usize = 1 << 30;

pub(crate) fn cipher(evp: Evp, task: &ValidatedTask) -> Built {
    let found = evp.cipher(&task.native_name).filter(|found| takes_key(found, task));
    let found = found.ok_or_else(|| task.missing_from(evp.name()))?;
    let context = Context::new(evp, &found, task)?;
    if task.family == Family::Aead {
        return Aead::boxed(context, task);
    }
    task.require_iv_bytes(found.iv_bytes)?;
    if task.no_padding && found.block_bytes > 1 {
        // SAFETY: the context is live.
        let status = unsafe { (context.c.EVP_CIPHER_CTX_set_padding)(context.object.get(), 0) };
        evp.check("EVP_CIPHER_CTX_set_padding", status)?;
    }
    context.set_key(&task.key)?;
    let rekey = (task.primitive == "rc4").then(|| task.key.clone());
    Ok(Box::new(Cipher { context, rekey, streams: task.mode != "xts" }))
}

/// Some other ciphers can be told another length too, but then differ from the protocol's.
fn takes_key(found: &FoundCipher, task: &ValidatedTask) -> bool {
    match task.primitive.as_str() {
        "bf" => (4..=56).contains(&task.key.len()),
        "rc4" => (1..=256).contains(&task.key.len()),
        _ => task.key.len() == found.key_bytes,
    }
}

struct Context {
    evp: Evp,
    c: &'static Functions,
    object: Object,
    encrypts: bool,
    iv_bytes: usize,
    /// How much more than its input an update may write, out of what earlier ones held back.
    overhang: usize,
}

impl Context {
    fn new(evp: Evp, found: &FoundCipher, task: &ValidatedTask) -> Result<Self> {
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
    fn set_key(&self, key: &[u8]) -> Result<()> {
        // SAFETY: the library reads as many bytes as the key has.
        self.evp.offers("this key", unsafe { self.init(key.as_ptr(), null()) })
    }

    #[inline]
    fn set_iv(&self, iv: &[u8]) -> Result<()> {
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
    fn update_once(&self, input: &[u8], output: &mut [u8]) -> (c_int, usize) {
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
    fn update(&self, input: &[u8], output: &mut [u8]) -> Result<usize> {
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
    fn declare(&self, aad: Option<&[u8]>, message_bytes: usize) -> Result<()> {
        let (from, bytes) = aad.map_or((null(), message_bytes), |aad| (aad.as_ptr(), aad.len()));
        // SAFETY: nothing is written. Associated data is at most 16 MiB, and comes with its length.
        let status = unsafe {
            (self.c.EVP_CipherUpdate)(self.object.get(), null_mut(), &mut 0, from, bytes as c_int)
        };
        self.evp.check(API, status)
    }

    /// In decryption, a failure here means that `checked` was bad.
    #[inline]
    fn finish(&self, output: &mut [u8], checked: &str) -> Result<usize> {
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
    unsafe fn control(&self, command: c_int, length: usize, data: *mut u8) -> c_int {
        let context = self.object.get();
        // SAFETY: the context is live, and the caller vouches for the rest.
        unsafe { (self.c.EVP_CIPHER_CTX_ctrl)(context, command, length as c_int, data.cast()) }
    }
}

struct Cipher {
    context: Context,
    /// RC4 has no IV, so each message restarts the key stream by setting the key again.
    rekey: Option<Vec<u8>>,
    streams: bool,
}

impl Cipher {
    #[inline]
    fn start(&self, iv: &[u8]) -> Result<()> {
        match &self.rekey {
            Some(key) => self.context.set_key(key),
            None => self.context.set_iv(iv),
        }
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
        let written = self.context.update(input, output)?;
        Ok(written + self.context.finish(&mut output[written..], "padding")?)
    }

    fn pieces(&mut self, iv: &[u8], message: &mut Pieces) -> Result<()> {
        self.start(iv)?;
        message.feed(1, 0, |piece, output| self.context.update(piece, output))?;
        message.end(|_, output| self.context.finish(output, "padding"))
    }
}

struct Aead {
    context: Context,
    aad: Vec<u8>,
    tag_bytes: usize,
    /// CCM and GCM-SIV take the message in one update, and may check the tag in it.
    single_update: bool,
    /// CCM must know the message's length before the associated data.
    length_first: bool,
}

impl Aead {
    fn boxed(context: Context, task: &ValidatedTask) -> Built {
        let (evp, mode, tag_bytes) = (context.evp, task.mode.as_str(), task.tag_bytes());
        let single_update = matches!(mode, "ccm" | "gcm-siv");
        if single_update && task.message_bytes() > c_int::MAX as u64 {
            return unsupported(format!("{} takes less than 2 GiB in this mode", evp.name()));
        }
        if matches!(mode, "gcm-siv" | "poly1305") {
            task.require_usual_nonce_and_tag(evp.name())?;
        } else if task.iv.len() != 12 || mode == "ccm" {
            // SAFETY: this command reads no data.
            let status = unsafe { context.control(SET_IV_LENGTH, task.iv.len(), null_mut()) };
            evp.offers("a nonce of this length", status)?;
        }
        if matches!(mode, "ccm" | "ocb") {
            // SAFETY: without data, this command only sets the length.
            let status = unsafe { context.control(SET_TAG, tag_bytes, null_mut()) };
            evp.offers("a tag of this length", status)?;
        }
        context.set_key(&task.key)?;
        let (aad, length_first) = (task.aad.clone(), mode == "ccm");
        Ok(Box::new(Self { context, aad, tag_bytes, single_update, length_first }))
    }

    #[inline]
    fn add_aad(&self) -> Result<()> {
        if self.aad.is_empty() { Ok(()) } else { self.context.declare(Some(&self.aad), 0) }
    }

    /// The length of the tag at the end of the input.
    #[inline]
    fn trailer_bytes(&self) -> usize {
        if self.context.encrypts { 0 } else { self.tag_bytes }
    }

    #[inline]
    fn expect(&self, tag: &[u8]) -> Result<()> {
        if self.context.encrypts {
            return Ok(());
        }
        // SAFETY: the command only reads the tag, which comes with its length.
        let status = unsafe { self.context.control(SET_TAG, tag.len(), tag.as_ptr().cast_mut()) };
        self.context.evp.check("setting the tag", status)
    }

    /// Ends the message, and appends or checks the tag.
    #[inline]
    fn finish(&self, output: &mut [u8]) -> Result<usize> {
        let written = self.context.finish(output, "tag")?;
        if !self.context.encrypts {
            return Ok(written);
        }
        let tag = &mut output[written..written + self.tag_bytes];
        // SAFETY: the command writes the tag, whose room comes with its length.
        let status = unsafe { self.context.control(GET_TAG, tag.len(), tag.as_mut_ptr()) };
        self.context.evp.check("getting the tag", status).map(|()| written + tag.len())
    }
}

impl Engine for Aead {
    fn about(&self) -> About {
        About { streams: !self.single_update, ..About::one_shot(API) }
    }

    #[inline(always)]
    fn whole(&mut self, nonce: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        let (context, (text, tag)) = (&self.context, split_tag(input, self.trailer_bytes())?);
        context.set_iv(nonce)?;
        self.expect(tag)?;
        if self.length_first {
            context.declare(None, text.len())?;
        } else if self.single_update && !self.aad.is_empty() {
            // GCM-SIV keeps the last message's associated data until it is given an empty one.
            context.declare(Some(&[]), 0)?;
        }
        self.add_aad()?;
        let written = if self.single_update {
            let (status, written) = context.update_once(text, output);
            match context.encrypts {
                true => context.evp.check(API, status)?,
                false => context.evp.accepts("tag", status)?,
            }
            written
        } else {
            context.update(text, output)?
        };
        Ok(written + self.finish(&mut output[written..])?)
    }

    fn pieces(&mut self, nonce: &[u8], message: &mut Pieces) -> Result<()> {
        self.context.set_iv(nonce)?;
        self.add_aad()?;
        message
            .feed(1, self.trailer_bytes(), |piece, output| self.context.update(piece, output))?;
        message.end(|trailer, output| {
            self.expect(split_tag(trailer, self.trailer_bytes())?.1)?;
            self.finish(output)
        })
    }
}
