//! Signs and verifies, with as much of the context as the library allows set up beforehand.

use std::ptr::null_mut;

use protocol::Operation;

use super::dialect::Half;
use super::digest::Digest;
use super::key::Keys;
use crate::adapter::engine::Built;
use crate::adapter::engines::calls::{verifying, writing};
use crate::adapter::engines::hashing::Hasher;
use crate::adapter::ffi::Object;
use crate::adapter::openssl_names::{options, signature_digest};
use crate::adapter::refusal::Result;
use crate::adapter::scheme::Scheme;
use crate::adapter::task::ValidatedTask;

pub(super) fn engine(keys: Keys, task: &ValidatedTask) -> Built {
    let signs = task.operation == Operation::Sign;
    let key = match signs {
        true => keys.read(task, Half::Private, &task.private_key)?,
        false => keys.read(task, Half::Public, &task.public_key)?,
    };
    let signature = (!signs).then(|| task.signature.clone());
    match (keys.scheme, signature_digest(keys.scheme)) {
        (Scheme::Rsa(..) | Scheme::Ecdsa(_), Some(digest)) => {
            of_digest(keys, &key, digest, signature)
        }
        (_, digest) => of_message(keys, &key, digest, signature),
    }
}

/// Any status but 1 means a bad signature: 0 for a wrong one, and less for a malformed one.
fn is_good(keys: Keys, status: i32) -> Result<bool> {
    Ok(keys.evp.accepts("signature", status).is_ok())
}

/// Hashes, and then uses one context for every message, as `openssl speed` does.
fn of_digest(keys: Keys, key: &Object, digest: &str, signature: Option<Vec<u8>>) -> Built {
    let Keys { evp, c, scheme } = keys;
    let init = if signature.is_none() { c.EVP_PKEY_sign_init } else { c.EVP_PKEY_verify_init };
    let context = keys.context_for(init, key)?;
    keys.set(&context, &[("digest", digest)])?;
    keys.set(&context, options(scheme))?;
    let (mut hasher, mut hash) = (Digest::named(evp, digest)?, [0; 64]);
    match signature {
        None => writing("EVP_PKEY_sign", move |message, output| {
            let (hashed, mut length) = (hasher.digest(message, &mut hash)?, output.len());
            // SAFETY: the context is ready to sign, and each buffer comes with its length.
            let status = unsafe {
                (c.EVP_PKEY_sign)(
                    context.get(),
                    output.as_mut_ptr(),
                    &mut length,
                    hash.as_ptr(),
                    hashed,
                )
            };
            evp.check("EVP_PKEY_sign", status).map(|()| length)
        }),
        Some(signature) => verifying("EVP_PKEY_verify", move |message| {
            let (hashed, length) = (hasher.digest(message, &mut hash)?, signature.len());
            // SAFETY: the context is ready to verify, and each buffer comes with its length.
            is_good(keys, unsafe {
                (c.EVP_PKEY_verify)(
                    context.get(),
                    signature.as_ptr(),
                    length,
                    hash.as_ptr(),
                    hashed,
                )
            })
        }),
    }
}

/// For schemes that hash more than the message. Their context signs only one message, so each call
/// copies a prepared one, which costs less than initialising a new one.
fn of_message(keys: Keys, key: &Object, digest: Option<&str>, signature: Option<Vec<u8>>) -> Built {
    let Keys { evp, c, scheme } = keys;
    let init = if signature.is_none() { c.EVP_DigestSignInit } else { c.EVP_DigestVerifyInit };
    let digest = digest.and_then(|name| evp.digest(name));
    let mut inner = null_mut();
    // SAFETY: the contexts are new, and that is their destructor. The one that is started keeps
    // the key and the digest alive. It owns `inner`, which is used only while it lives.
    let (ready, working) = unsafe {
        let new = || evp.own("EVP_MD_CTX_new", (c.EVP_MD_CTX_new)(), c.EVP_MD_CTX_free);
        let (ready, digest) = (new()?, digest.as_ref().map_or(null_mut(), Object::get));
        evp.offers("this operation", init(ready.get(), &mut inner, digest, null_mut(), key.get()))?;
        Object::new(inner, None).map_or(Ok(()), |inner| keys.set(&inner, options(scheme)))?;
        (ready, new()?)
    };
    let fresh = move || {
        // SAFETY: both contexts are live.
        let status = unsafe { (c.EVP_MD_CTX_copy_ex)(working.get(), ready.get()) };
        evp.check("EVP_MD_CTX_copy_ex", status).map(|()| working.get())
    };
    match signature {
        None => writing("EVP_DigestSign", move |message, output| {
            let (context, mut length) = (fresh()?, output.len());
            // SAFETY: the context is ready to sign, and each buffer comes with its length.
            let status = unsafe {
                (c.EVP_DigestSign)(
                    context,
                    output.as_mut_ptr(),
                    &mut length,
                    message.as_ptr(),
                    message.len(),
                )
            };
            evp.check("EVP_DigestSign", status).map(|()| length)
        }),
        Some(signature) => verifying("EVP_DigestVerify", move |message| {
            let (context, length) = (fresh()?, signature.len());
            // SAFETY: the context is ready to verify, and each buffer comes with its length.
            is_good(keys, unsafe {
                (c.EVP_DigestVerify)(
                    context,
                    signature.as_ptr(),
                    length,
                    message.as_ptr(),
                    message.len(),
                )
            })
        }),
    }
}
