//! Hashes, HMAC, Poly1305 and PBKDF2 through one reused context of the classic interface.

use std::ffi::{CString, c_int};

use super::api::{Api, CLASSIC_CONTEXT_BYTES, Classic, Poly1305};
use crate::adapter::engine::{About, Built};
use crate::adapter::engines::calls::deriving;
use crate::adapter::engines::hashing::Hasher;
use crate::adapter::ffi::Pointer;
use crate::adapter::ffi::storage::Storage;
use crate::adapter::refusal::Result;
use crate::adapter::task::{Family, ValidatedTask};

/// What starts a message.
enum Start {
    Reset(unsafe extern "C" fn(Pointer) -> c_int),
    OneTimeKey(&'static Poly1305, Vec<u8>),
}

struct Digest {
    api: &'static Api,
    name: &'static str,
    context: Storage,
    start: Start,
    update: unsafe extern "C" fn(Pointer, *const u8, usize) -> c_int,
    finish: unsafe extern "C" fn(Pointer, *mut u8) -> c_int,
    digest_bytes: usize,
}

/// An `mbedtls_md_context_t` for the task's hash, and the length of its digest.
fn context(api: &Api, c: &Classic, task: &ValidatedTask) -> Result<(Storage, usize)> {
    let name =
        CString::new(task.primitive.to_uppercase()).map_err(|_| task.missing_from(&api.name))?;
    // SAFETY: that releases a context. Setting one up refuses the null of an unknown name.
    unsafe {
        let (hash, with_hmac) =
            ((c.md_info_from_string)(name.as_ptr()), task.family != Family::Hash);
        let context = Storage::released_by(c.md_free, CLASSIC_CONTEXT_BYTES);
        api.has(task, (c.md_setup)(context.get(), hash, with_hmac.into()))?;
        Ok((context, (c.md_get_size)(hash).into()))
    }
}

pub(super) fn engine(api: &'static Api, c: &'static Classic, task: &ValidatedTask) -> Built {
    let key = &task.key;
    let digest = match (task.family, task.primitive.as_str(), task.mode.as_str(), &api.poly1305) {
        (Family::Hash, ..) => {
            let (context, digest_bytes) = context(api, c, task)?;
            let (start, update, finish) = (Start::Reset(c.md_starts), c.md_update, c.md_finish);
            Digest { api, name: "mbedtls_md_update", context, start, update, finish, digest_bytes }
        }
        (_, _, "hmac", _) => {
            let (context, digest_bytes) = context(api, c, task)?;
            // SAFETY: the context is set up for HMAC, and the key comes with its length.
            api.has(task, unsafe { (c.md_hmac_starts)(context.get(), key.as_ptr(), key.len()) })?;
            let (name, start) = ("mbedtls_md_hmac_update", Start::Reset(c.md_hmac_reset));
            let (update, finish) = (c.md_hmac_update, c.md_hmac_finish);
            Digest { api, name, context, start, update, finish, digest_bytes }
        }
        (_, "poly1305", "", Some(poly1305)) if key.len() == 32 => Digest {
            api,
            name: "mbedtls_poly1305_update",
            context: Storage::zeroed(CLASSIC_CONTEXT_BYTES),
            start: Start::OneTimeKey(poly1305, key.clone()),
            update: poly1305.update,
            finish: poly1305.finish,
            digest_bytes: 16,
        },
        _ => return Err(task.unknown_in(&api.name)),
    };
    digest.into_engine()
}

impl Hasher for Digest {
    fn about(&self) -> About {
        let rekeys = matches!(self.start, Start::OneTimeKey(..));
        About::streaming(self.name).noting(if rekeys { "rekeys" } else { "" })
    }

    #[inline]
    fn start(&mut self) -> Result<()> {
        // SAFETY: the context is this algorithm's, and Poly1305's key has 32 bytes.
        let status = unsafe {
            match &self.start {
                Start::Reset(reset) => reset(self.context.get()),
                Start::OneTimeKey(c, key) => (c.starts)(self.context.get(), key.as_ptr()),
            }
        };
        self.api.check(self.name, status)
    }

    #[inline]
    fn update(&mut self, piece: &[u8]) -> Result<()> {
        // SAFETY: the context is started, and the piece comes with its length.
        let status = unsafe { (self.update)(self.context.get(), piece.as_ptr(), piece.len()) };
        self.api.check(self.name, status)
    }

    #[inline]
    fn finish(&mut self, output: &mut [u8]) -> Result<usize> {
        let room = output[..self.digest_bytes].as_mut_ptr();
        // SAFETY: the context is started, and there is room for the digest.
        let status = unsafe { (self.finish)(self.context.get(), room) };
        self.api.check(self.name, status).map(|()| self.digest_bytes)
    }
}

pub(super) fn pbkdf2(
    api: &'static Api,
    c: &Classic,
    iterations: u32,
    task: &ValidatedTask,
) -> Built {
    let derive = api.pbkdf2.as_ref().ok_or_else(|| task.missing_from(&api.name))?.pbkdf2_hmac;
    let (context, salt) = (context(api, c, task)?.0, task.salt.clone());
    deriving("mbedtls_pkcs5_pbkdf2_hmac".into(), task, move |password, output| {
        // SAFETY: the context is set up for HMAC, and each buffer comes with its length.
        #[rustfmt::skip]
        let status = unsafe {
            derive(
                context.get(), password.as_ptr(), password.len(), salt.as_ptr(), salt.len(),
                iterations, output.len() as u32, output.as_mut_ptr(),
            )
        };
        api.check("mbedtls_pkcs5_pbkdf2_hmac", status)
    })
}
