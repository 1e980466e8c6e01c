//! Whole messages in AES-GCM, by the calls of `gcm.h`, which spare a short one the generic layer.

use std::ffi::{c_int, c_uint};
use std::sync::Arc;

use super::api::{Api, GCM_CONTEXT_BYTES, Gcm as Functions};
use crate::adapter::aead_sizes;
use crate::adapter::engine::{About, Built, Engine, split_tag};
use crate::adapter::ffi::storage::Storage;
use crate::adapter::refusal::Result;
use crate::adapter::task::ValidatedTask;

const CIPHER_ID_AES: c_int = 2;
const ENCRYPT: c_int = 1;

struct Gcm {
    api: &'static Api,
    c: &'static Functions,
    context: Storage,
    aad: Arc<[u8]>,
    tag_bytes: usize,
    encrypts: bool,
}

pub(super) fn fits(task: &ValidatedTask) -> bool {
    (task.primitive.as_str(), task.mode.as_str(), task.chunk_bytes) == ("aes", "gcm", None)
}

pub(super) fn engine(api: &'static Api, task: &ValidatedTask) -> Built {
    let (c, key) = (api.gcm.as_ref().ok_or_else(|| task.missing_from(&api.name))?, &task.key);
    // SAFETY: that releases a context, and the key comes with its length, in bits.
    let context = unsafe {
        let context = Storage::released_by(c.free, GCM_CONTEXT_BYTES);
        let bits = 8 * key.len() as c_uint;
        api.has(task, (c.setkey)(context.get(), CIPHER_ID_AES, key.as_ptr(), bits))?;
        context
    };
    aead_sizes::require_standard(task)?;
    let (aad, tag_bytes, encrypts) = (task.aad.clone(), task.tag_bytes(), task.encrypts());
    Ok(Box::new(Gcm { api, c, context, aad, tag_bytes, encrypts }))
}

impl Engine for Gcm {
    fn about(&self) -> About {
        "mbedtls_gcm_crypt_and_tag or mbedtls_gcm_auth_decrypt".into()
    }

    #[inline(always)]
    fn whole(&mut self, nonce: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        let (context, aad, tag_bytes) = (self.context.get(), &self.aad, self.tag_bytes);
        if self.encrypts {
            let (text, tag) = output[..input.len() + tag_bytes].split_at_mut(input.len());
            // SAFETY: the context is keyed, and each buffer has the length that is given.
            #[rustfmt::skip]
            let status = unsafe {
                (self.c.crypt_and_tag)(
                    context, ENCRYPT, input.len(), nonce.as_ptr(), nonce.len(), aad.as_ptr(),
                    aad.len(), input.as_ptr(), text.as_mut_ptr(), tag_bytes, tag.as_mut_ptr(),
                )
            };
            return self
                .api
                .check("mbedtls_gcm_crypt_and_tag", status)
                .map(|()| input.len() + tag_bytes);
        }
        let (text, tag) = split_tag(input, tag_bytes)?;
        // SAFETY: as above.
        #[rustfmt::skip]
        let status = unsafe {
            (self.c.auth_decrypt)(
                context, text.len(), nonce.as_ptr(), nonce.len(), aad.as_ptr(), aad.len(),
                tag.as_ptr(), tag_bytes, text.as_ptr(), output[..text.len()].as_mut_ptr(),
            )
        };
        self.api.accepts("tag", status).map(|()| text.len())
    }
}
