//! Public-key operations on `EVP_PKEY_CTX`.

use std::ffi::c_int;

use protocol::Operation;

use super::dialect::{Evp, Half};
use super::key::Keys;
use super::signature;
use crate::adapter::engine::{Built, SPARE_BYTES};
use crate::adapter::engines::calls::{field, generating, keeping, key_pair, writing};
use crate::adapter::ffi::{Object, Pointer};
use crate::adapter::openssl_names::options;
use crate::adapter::refusal::Result;
use crate::adapter::scheme::Scheme;
use crate::adapter::task::ValidatedTask;

/// A function that turns one buffer into another under a context's key.
type Transform = unsafe extern "C" fn(Pointer, *mut u8, *mut usize, *const u8, usize) -> c_int;

pub(crate) fn public_key(evp: Evp, scheme: Scheme, task: &ValidatedTask) -> Built {
    let c = evp.functions();
    let keys = Keys { evp, c, scheme };
    let private = || keys.read(task, Half::Private, &task.private_key);
    let public = || keys.read(task, Half::Public, &task.public_key);
    let peer = || keys.read(task, Half::Public, &task.peer_key);
    match task.operation {
        Operation::Keygen => keygen(keys, keys.generator(task)?),
        Operation::Export => {
            let api =
                if scheme.has_raw_keys() { "EVP_PKEY_get_raw_public_key" } else { "i2d_PUBKEY" };
            let key = private()?;
            writing(api, move |_, output| keys.encode(&key, Half::Public, output))
        }
        Operation::Sign | Operation::Verify => signature::engine(keys, task),
        Operation::Derive => {
            let context = agreement(keys, &private()?, &peer()?)?;
            writing("EVP_PKEY_derive", move |_, output| derive(keys, &context, output))
        }
        Operation::Exchange => exchange(keys, keys.generator(task)?, peer()?),
        Operation::Encrypt => {
            let context = keys.context_for(c.EVP_PKEY_encrypt_init, &public()?)?;
            keys.set(&context, options(scheme))?;
            writing("EVP_PKEY_encrypt", move |message, output| {
                let (status, length) = transform(c.EVP_PKEY_encrypt, &context, message, output);
                evp.check("EVP_PKEY_encrypt", status).map(|()| length)
            })
        }
        Operation::Decrypt => {
            let context = keys.context_for(c.EVP_PKEY_decrypt_init, &private()?)?;
            keys.set(&context, options(scheme))?;
            opening("EVP_PKEY_decrypt", c.EVP_PKEY_decrypt, evp, context)
        }
        Operation::Encapsulate => encapsulate(keys, keys.context(&public()?)?),
        Operation::Decapsulate => {
            let context = keys.context(&private()?)?;
            evp.offers("this operation", evp.start_kem(&context, Half::Private))?;
            opening("EVP_PKEY_decapsulate", c.EVP_PKEY_decapsulate, evp, context)
        }
        Operation::Hash | Operation::Mac | Operation::Server | Operation::Client => {
            Err(task.missing_from(evp.name()))
        }
    }
}

fn encoded(keys: Keys, key: &Object, half: Half) -> Result<Vec<u8>> {
    let mut bytes = vec![0; SPARE_BYTES as usize];
    let length = keys.encode(key, half, &mut bytes)?;
    bytes.truncate(length);
    Ok(bytes)
}

fn keygen(keys: Keys, generator: Object) -> Built {
    generating(
        "EVP_PKEY_keygen",
        move || keys.generate(&generator),
        move |key| {
            Ok(key_pair(encoded(keys, key, Half::Private)?, encoded(keys, key, Half::Public)?))
        },
    )
}

fn agreement(keys: Keys, own: &Object, peer: &Object) -> Result<Object> {
    let context = keys.context_for(keys.c.EVP_PKEY_derive_init, own)?;
    // SAFETY: both are live, and the context keeps the peer's key alive.
    let status = unsafe { (keys.c.EVP_PKEY_derive_set_peer)(context.get(), peer.get()) };
    keys.evp.check("EVP_PKEY_derive_set_peer", status).map(|()| context)
}

fn derive(keys: Keys, context: &Object, output: &mut [u8]) -> Result<usize> {
    let mut length = output.len();
    // SAFETY: the context is ready to derive, and the output comes with its length.
    let status =
        unsafe { (keys.c.EVP_PKEY_derive)(context.get(), output.as_mut_ptr(), &mut length) };
    keys.evp.check("EVP_PKEY_derive", status).map(|()| length)
}

fn exchange(keys: Keys, generator: Object, peer: Object) -> Built {
    keeping(
        "EVP_PKEY_keygen, EVP_PKEY_derive_set_peer and EVP_PKEY_derive",
        move |output| {
            let key = keys.generate(&generator)?;
            Ok((derive(keys, &agreement(keys, &key, &peer)?, output)?, key))
        },
        move |key| Ok(field("public_key", encoded(keys, key, Half::Public)?)),
    )
}

/// Returns the status and the output's length.
fn transform(call: Transform, context: &Object, input: &[u8], output: &mut [u8]) -> (c_int, usize) {
    let mut length = output.len();
    // SAFETY: the context is ready for this call, and each buffer comes with its length.
    let status = unsafe {
        call(context.get(), output.as_mut_ptr(), &mut length, input.as_ptr(), input.len())
    };
    (status, length)
}

fn opening(api: &'static str, call: Transform, evp: Evp, context: Object) -> Built {
    writing(api, move |ciphertext, output| {
        let (status, length) = transform(call, &context, ciphertext, output);
        evp.accepts("ciphertext", status).map(|()| length)
    })
}

fn encapsulate(Keys { evp, c, .. }: Keys, context: Object) -> Built {
    evp.offers("this operation", evp.start_kem(&context, Half::Public))?;
    let call = move |output: &mut [u8]| {
        let mut secret = [0; 64];
        let (to, mut length, mut room) = (output.as_mut_ptr(), output.len(), secret.len());
        // SAFETY: the context is ready for this call, and each buffer comes with its length.
        let status = unsafe {
            (c.EVP_PKEY_encapsulate)(context.get(), to, &mut length, secret.as_mut_ptr(), &mut room)
        };
        evp.check("EVP_PKEY_encapsulate", status).map(|()| (length, (secret, room)))
    };
    keeping("EVP_PKEY_encapsulate", call, |(secret, length)| {
        Ok(field("secret", &secret[..*length]))
    })
}
