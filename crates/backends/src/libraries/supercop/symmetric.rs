//! `crypto_hash`, `crypto_auth`, `crypto_stream_xor` and `crypto_aead`.

use std::ptr::{null, null_mut};

use super::api::{Api, beyond_the_interface};
use super::fence::fenced;
use crate::adapter::engine::{About, Built, split_tag};
use crate::adapter::refusal::{Result, bad, unsupported};
use crate::adapter::task::ValidatedTask;

/// A key and then zeros. HMAC pads its key in the same way, so a shorter one is still right.
#[repr(align(64))]
struct Key([u8; 128]);

impl Key {
    fn of(task: &ValidatedTask) -> Result<Self> {
        let mut key = Self([0; _]);
        let room = key.0.get_mut(..task.key.len()).ok_or_else(beyond_the_interface)?;
        room.copy_from_slice(&task.key);
        Ok(key)
    }

    #[inline]
    fn as_ptr(&self) -> *const u8 {
        self.0.as_ptr()
    }
}

fn rekeying(function: &'static str) -> About {
    About::one_shot(function).noting("rekeys")
}

/// The functions do not say how much they write.
fn digest_bytes(primitive: &str) -> Result<usize> {
    match primitive {
        "md5" => Ok(16),
        "sha1" => Ok(20),
        "sha256" | "sha512-256" | "sha3-256" | "blake2s-256" | "blake3" | "sm3" => Ok(32),
        "ascon-hash256" => Ok(32),
        "sha384" => Ok(48),
        "sha512" | "sha3-512" | "blake2b-512" => Ok(64),
        _ => Err(beyond_the_interface()),
    }
}

pub(super) fn hash(api: &Api, task: &ValidatedTask) -> Built {
    let bytes = digest_bytes(&task.primitive)?;
    let hash = api.require(&api.hash, task)?;
    static NO_KEY: Key = Key([0; _]);
    fenced(hash.name.into(), bytes, move |_, input, output| {
        let (to, from) = (output.as_mut_ptr(), input.as_ptr());
        // SAFETY: the message comes with its length, and the output has room for any digest.
        hash.check(unsafe { (hash.call)(to, from, input.len() as u64, NO_KEY.as_ptr()) })?;
        Ok(bytes)
    })
}

pub(super) fn mac(api: &Api, task: &ValidatedTask) -> Built {
    let bytes = match (task.primitive.as_str(), task.mode.as_str()) {
        (hash, "hmac" | "keyed") => digest_bytes(hash)?,
        ("siphash-2-4", "") => 8,
        ("aes", "cmac") | ("poly1305", "") => 16,
        ("kmac128", "") => 32,
        ("kmac256", "") => 64,
        _ => return Err(beyond_the_interface()),
    };
    let (auth, key) = (api.require(&api.auth, task)?, Key::of(task)?);
    if let Some(most) = api.auth_key_bytes.filter(|&most| most < task.key.len()) {
        let (name, wanted) = (auth.name, task.key.len());
        return unsupported(format!("{name} takes a key of {most} bytes, not {wanted}"));
    }
    fenced(rekeying(auth.name), bytes, move |_, input, output| {
        let (to, from) = (output.as_mut_ptr(), input.as_ptr());
        // SAFETY: the message comes with its length, and there is room for any key and tag.
        auth.check(unsafe { (auth.call)(to, from, input.len() as u64, key.as_ptr()) })?;
        Ok(bytes)
    })
}

pub(super) fn stream(api: &Api, task: &ValidatedTask) -> Built {
    if !matches!((&*task.primitive, &*task.mode), ("chacha20", "") | ("aes" | "sm4", "ctr")) {
        return Err(beyond_the_interface());
    }
    let (xor, key) = (api.require(&api.stream_xor, task)?, Key::of(task)?);
    fenced(rekeying(xor.name), task.bytes as usize, move |nonce, input, output| {
        let (to, from, bytes) = (output.as_mut_ptr(), input.as_ptr(), input.len());
        // SAFETY: the output is as long as the message, and the nonce as the task's algorithm has it.
        xor.check(unsafe { (xor.call)(to, from, bytes as u64, nonce.as_ptr(), key.as_ptr()) })?;
        Ok(bytes)
    })
}

pub(super) fn aead(api: &Api, task: &ValidatedTask) -> Built {
    match task.primitive.as_str() {
        "aes" | "sm4" | "chacha20" | "xchacha20" | "aegis-128l" | "aegis-256" | "ascon" => {
            if task.encrypts() { encrypt(api, task) } else { decrypt(api, task) }
        }
        _ => Err(beyond_the_interface()),
    }
}

fn encrypt(api: &Api, task: &ValidatedTask) -> Built {
    let (seal, key, aad) = (api.require(&api.encrypt, task)?, Key::of(task)?, task.aad.clone());
    let sealed_bytes = task.bytes as usize + task.tag_bytes();
    fenced(rekeying(seal.name), sealed_bytes, move |nonce, input, output| {
        let mut length = 0;
        // SAFETY: the output has room for any tag, and the nonce is as the task's algorithm has it.
        // None of these algorithms has a secret nonce.
        #[rustfmt::skip]
        let status = unsafe {
            (seal.call)(
                output.as_mut_ptr(), &mut length, input.as_ptr(), input.len() as u64,
                aad.as_ptr(), aad.len() as u64, null(), nonce.as_ptr(), key.as_ptr(),
            )
        };
        seal.check(status)?;
        seal.check_length(length, sealed_bytes)
    })
}

/// SUPERCOP lets it use as much of the output as the ciphertext and its tag take.
fn decrypt(api: &Api, task: &ValidatedTask) -> Built {
    let (open, key, aad) = (api.require(&api.decrypt, task)?, Key::of(task)?, task.aad.clone());
    let tag_bytes = task.tag_bytes();
    fenced(rekeying(open.name), task.bytes as usize, move |nonce, input, output| {
        let (text, mut length) = (split_tag(input, tag_bytes)?.0, 0);
        // SAFETY: as in `encrypt`.
        #[rustfmt::skip]
        let status = unsafe {
            (open.call)(
                output.as_mut_ptr(), &mut length, null_mut(), input.as_ptr(), input.len() as u64,
                aad.as_ptr(), aad.len() as u64, nonce.as_ptr(), key.as_ptr(),
            )
        };
        if status == 0 { open.check_length(length, text.len()) } else { Err(bad("tag")) }
    })
}
