//! Botan's public-key operations, each through an object that is made once for its key.

use std::ffi::{CStr, CString, c_char, c_int};
use std::ptr::null;
use std::sync::Arc;

use protocol::Operation;

use super::api::Api;
use super::keys::Keys;
use crate::adapter::engine::{About, Built};
use crate::adapter::engines::calls::{field, generating, keeping, parsing, verifying, writing};
use crate::adapter::ffi::{Free, Object, Pointer};
use crate::adapter::keys::der_keys::unwrap_public;
use crate::adapter::keys::encoding::field_bytes;
use crate::adapter::refusal::Result;
use crate::adapter::scheme::{Curve, Padding, SM2_SIGNER, Scheme};
use crate::adapter::task::ValidatedTask;

const DER_SIGNATURES: u32 = 1;
const AGREEMENT: About = parsing("botan_pk_op_key_agreement");

type Create = unsafe extern "C" fn(*mut Pointer, Pointer, *const c_char, u32) -> c_int;

/// An operation refers to its key, and so is dropped first.
struct KeyedOperation {
    operation: Object,
    key: Object,
}

impl KeyedOperation {
    fn new(api: &Api, (create, free): (Create, Free), key: Object, scheme: Scheme) -> Result<Self> {
        let (encoding, flags) = encoding(scheme);
        // SAFETY: the key is of the half that `create` takes, and `free` goes with it.
        let operation = unsafe {
            let make = |new| create(new, key.get(), encoding.as_ptr(), flags);
            api.create("making the operation", free, &make)?
        };
        Ok(Self { operation, key })
    }

    /// A method, so that a closure that calls it holds the key too.
    fn get(&self) -> Pointer {
        self.operation.get()
    }
}

/// The padding, hash or key derivation of an operation, and its flags.
fn encoding(scheme: Scheme) -> (CString, u32) {
    let (name, flags): (&CStr, _) = match scheme {
        Scheme::Rsa(_, Padding::Pkcs1Signature) => (c"PKCS1v15(SHA-256)", 0),
        Scheme::Rsa(_, Padding::Pss) => (c"PSS(SHA-256,MGF1,32)", 0),
        Scheme::Rsa(_, Padding::Pkcs1Encryption) => (c"PKCS1v15", 0),
        Scheme::Rsa(_, Padding::Oaep) => (c"OAEP(SHA-256)", 0),
        Scheme::Ecdsa(Curve::P384) => (c"EMSA1(SHA-384)", DER_SIGNATURES),
        Scheme::Ecdsa(_) => (c"EMSA1(SHA-256)", DER_SIGNATURES),
        Scheme::Ed25519 => (c"Pure", 0),
        Scheme::Sm2Signature => {
            let name = CString::new(format!("{SM2_SIGNER},SM3")).expect("the id has no NUL");
            return (name, DER_SIGNATURES);
        }
        Scheme::Sm2Encryption => (c"SM3", 0),
        _ => (c"Raw", 0),
    };
    (name.into(), flags)
}

pub(super) fn engine(api: &'static Api, scheme: Scheme, task: &ValidatedTask) -> Built {
    let c = &api.c;
    let keys = Arc::new(Keys::of(api, scheme).ok_or_else(|| task.unknown_in(&api.name))?);
    let on_private =
        |calls| KeyedOperation::new(api, calls, keys.private(&task.private_key)?, scheme);
    let on_public = |calls| KeyedOperation::new(api, calls, keys.public(&task.public_key)?, scheme);
    let agreement = (c.pk_op_key_agreement_create, c.pk_op_key_agreement_destroy);
    let peer = || unwrap_public(scheme, &task.peer_key).map(<[u8]>::to_vec);
    match task.operation {
        Operation::Keygen => {
            let (maker, random) = (keys.clone(), api.random()?);
            generating(
                "botan_privkey_create",
                move || maker.generate(&random),
                move |key| keys.pair(key),
            )
        }
        Operation::Export => {
            let key = keys.public_of(&keys.private_as_encoded(&task.private_key)?)?;
            writing("botan_pubkey_export", move |_, output| keys.write_public(&key, output))
        }
        Operation::Sign => sign(api, on_private((c.pk_op_sign_create, c.pk_op_sign_destroy))?),
        Operation::Verify => {
            verify(api, on_public((c.pk_op_verify_create, c.pk_op_verify_destroy))?, task)
        }
        Operation::Encrypt => {
            encrypt(api, on_public((c.pk_op_encrypt_create, c.pk_op_encrypt_destroy))?)
        }
        Operation::Decrypt => {
            decrypt(api, on_private((c.pk_op_decrypt_create, c.pk_op_decrypt_destroy))?)
        }
        Operation::Derive => {
            let (ours, peer) = (on_private(agreement)?, peer()?);
            writing(AGREEMENT, move |_, output| agree(api, scheme, &ours, &peer, output))
        }
        _ => {
            let (maker, peer, random) = (keys.clone(), peer()?, api.random()?);
            let exchange = move |output: &mut [u8]| {
                let ours = KeyedOperation::new(api, agreement, maker.generate(&random)?, scheme)?;
                let length = agree(api, scheme, &ours, &peer, output)?;
                let KeyedOperation { operation, key } = ours;
                drop(operation);
                Ok((length, key))
            };
            keeping(AGREEMENT, exchange, move |key| {
                Ok(field("public_key", keys.pair(key)?.bytes("public_key")))
            })
        }
    }
}

fn sign(api: &'static Api, signer: KeyedOperation) -> Built {
    let (c, random) = (&api.c, api.random()?);
    writing("botan_pk_op_sign_finish", move |message, output| {
        let (signer, mut length) = (signer.get(), output.len());
        // SAFETY: both objects are live, and both buffers come with their lengths.
        unsafe {
            let status = (c.pk_op_sign_update)(signer, message.as_ptr(), message.len());
            api.check("botan_pk_op_sign_update", status)?;
            let status =
                (c.pk_op_sign_finish)(signer, random.get(), output.as_mut_ptr(), &mut length);
            api.check("botan_pk_op_sign_finish", status).map(|()| length)
        }
    })
}

fn verify(api: &'static Api, verifier: KeyedOperation, task: &ValidatedTask) -> Built {
    let (c, signature) = (&api.c, task.signature.clone());
    verifying("botan_pk_op_verify_finish", move |message| {
        // SAFETY: the object is live, and both buffers come with their lengths.
        unsafe {
            let status = (c.pk_op_verify_update)(verifier.get(), message.as_ptr(), message.len());
            api.check("botan_pk_op_verify_update", status)?;
            Ok((c.pk_op_verify_finish)(verifier.get(), signature.as_ptr(), signature.len()) == 0)
        }
    })
}

fn encrypt(api: &'static Api, sealer: KeyedOperation) -> Built {
    let random = api.random()?;
    writing("botan_pk_op_encrypt", move |message, output| {
        let (to, mut length, from) = (output.as_mut_ptr(), output.len(), message.as_ptr());
        // SAFETY: both objects are live, and both buffers come with their lengths.
        let status = unsafe {
            (api.c.pk_op_encrypt)(sealer.get(), random.get(), to, &mut length, from, message.len())
        };
        api.check("botan_pk_op_encrypt", status).map(|()| length)
    })
}

fn decrypt(api: &'static Api, opener: KeyedOperation) -> Built {
    writing("botan_pk_op_decrypt", move |text, output| {
        let (to, mut length) = (output.as_mut_ptr(), output.len());
        // SAFETY: the object is live, and both buffers come with their lengths.
        let status = unsafe {
            (api.c.pk_op_decrypt)(opener.get(), to, &mut length, text.as_ptr(), text.len())
        };
        api.accepts("ciphertext", status).map(|()| length)
    })
}

fn agree(
    api: &Api,
    scheme: Scheme,
    ours: &KeyedOperation,
    peer: &[u8],
    output: &mut [u8],
) -> Result<usize> {
    let mut length = field_bytes(scheme);
    let room = output[..length].as_mut_ptr();
    // SAFETY: the object is live, and both buffers come with their lengths. There is no salt.
    let status = unsafe {
        (api.c.pk_op_key_agreement)(
            ours.get(),
            room,
            &mut length,
            peer.as_ptr(),
            peer.len(),
            null(),
            0,
        )
    };
    api.check("botan_pk_op_key_agreement", status).map(|()| length)
}
