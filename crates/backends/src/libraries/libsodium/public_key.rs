//! libsodium's Ed25519, X25519 and ML-KEM-768.

use std::ptr::null_mut;

use protocol::Operation;

use super::api::{Api, Kem, check};
use crate::adapter::engine::Built;
use crate::adapter::engines::calls::{generating, parsing, verifying, writing};
use crate::adapter::engines::ml_kem::MlKem;
use crate::adapter::engines::x25519::{Bytes32, X25519};
use crate::adapter::keys::der_keys::{unwrap_private, unwrap_public};
use crate::adapter::keys::encoding::{export, sized, wrapped_pair};
use crate::adapter::refusal::Result;
use crate::adapter::scheme::Scheme;
use crate::adapter::task::ValidatedTask;

const SIGNATURE_BYTES: usize = 64;

/// libsodium's private key is the seed and then the public key.
pub(super) fn ed25519(api: &'static Api, task: &ValidatedTask) -> Built {
    let (c, scheme) = (api.has(&api.ed25519, task)?, Scheme::Ed25519);
    let private = || -> Result<[u8; 64]> {
        let seed: Bytes32 = sized(unwrap_private(scheme, &task.private_key)?)?;
        let (mut public, mut private) = ([0; 32], [0; 64]);
        // SAFETY: all three have the lengths that the header gives.
        let status =
            unsafe { (c.seed_keypair)(public.as_mut_ptr(), private.as_mut_ptr(), seed.as_ptr()) };
        check("crypto_sign_seed_keypair", status).map(|()| private)
    };
    match task.operation {
        Operation::Keygen => {
            let generate = || {
                let (mut public, mut private): (Bytes32, _) = ([0; 32], [0; 64]);
                // SAFETY: both have the lengths that the header gives.
                let status = unsafe { (c.keypair)(public.as_mut_ptr(), private.as_mut_ptr()) };
                check("crypto_sign_keypair", status)?;
                Ok((sized::<32>(&private[..32])?, public))
            };
            generating("crypto_sign_keypair", generate, move |(seed, public)| {
                wrapped_pair(scheme, seed, public)
            })
        }
        Operation::Export => export(scheme, private()?[32..].to_vec()),
        Operation::Verify => {
            let key: Bytes32 = sized(unwrap_public(scheme, &task.public_key)?)?;
            let signature = task.signature.clone();
            verifying(parsing("crypto_sign_verify_detached"), move |message| {
                let (from, bytes, key) = (message.as_ptr(), message.len() as u64, key.as_ptr());
                // SAFETY: the signature's length is checked first, and the key's was.
                Ok(signature.len() == SIGNATURE_BYTES
                    && unsafe { (c.verify_detached)(signature.as_ptr(), from, bytes, key) } == 0)
            })
        }
        _ => {
            let key = private()?;
            writing("crypto_sign_detached", move |message, output| {
                let (room, bytes) = (output[..SIGNATURE_BYTES].as_mut_ptr(), message.len() as u64);
                // SAFETY: there is room for a signature, and the key has 64 bytes.
                let status = unsafe {
                    (c.detached)(room, null_mut(), message.as_ptr(), bytes, key.as_ptr())
                };
                check("crypto_sign_detached", status).map(|()| SIGNATURE_BYTES)
            })
        }
    }
}

impl X25519 for Api {
    fn api(&self) -> &'static str {
        "crypto_scalarmult"
    }

    fn random_scalar(&self) -> Bytes32 {
        let mut scalar = [0; 32];
        // SAFETY: the buffer comes with its length.
        unsafe { (self.core.randombytes_buf)(scalar.as_mut_ptr(), scalar.len()) };
        scalar
    }

    fn multiply(&self, scalar: &Bytes32, point: Option<&Bytes32>) -> Result<Bytes32> {
        let (c, mut product) = (&self.curve25519, [0; 32]);
        // SAFETY: each has 32 bytes.
        let status = unsafe {
            match point {
                Some(point) => {
                    (c.curve25519)(product.as_mut_ptr(), scalar.as_ptr(), point.as_ptr())
                }
                None => (c.curve25519_base)(product.as_mut_ptr(), scalar.as_ptr()),
            }
        };
        check("crypto_scalarmult", status).map(|()| product)
    }
}

impl MlKem for Kem {
    fn api(&self) -> &'static str {
        "crypto_kem_mlkem768"
    }

    unsafe fn generate(&self, _: u16, public: &mut [u8], private: &mut [u8]) -> Result<()> {
        // SAFETY: the caller vouches for the lengths.
        check(self.api(), unsafe { (self.keypair)(public.as_mut_ptr(), private.as_mut_ptr()) })
    }

    unsafe fn seal(&self, _: u16, key: &[u8], text: &mut [u8], secret: &mut [u8]) -> Result<()> {
        // SAFETY: the caller vouches for the lengths.
        check(self.api(), unsafe {
            (self.enc)(text.as_mut_ptr(), secret.as_mut_ptr(), key.as_ptr())
        })
    }

    unsafe fn open(&self, _: u16, key: &[u8], text: &[u8], secret: &mut [u8]) -> Result<()> {
        // SAFETY: the caller vouches for the lengths.
        check(self.api(), unsafe { (self.dec)(secret.as_mut_ptr(), text.as_ptr(), key.as_ptr()) })
    }
}
