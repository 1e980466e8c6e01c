//! Ed25519 and X25519, from the dalek crates.

use ed25519_dalek::{Signature, Signer, SigningKey, Verifier, VerifyingKey};
use protocol::Operation::{Derive, Exchange, Export, Keygen, Sign, Verify};
use x25519_dalek::{PublicKey, StaticSecret};

use super::keys::{private, public};
use super::support::NAME;
use crate::adapter::engine::{Built, put};
use crate::adapter::engines::calls::{allocating, field, generating, keeping, verifying, writing};
use crate::adapter::engines::x25519_ml_kem::{self, Part};
use crate::adapter::keys::der_keys::{unreadable, unwrap_private, unwrap_public, wrap_public};
use crate::adapter::keys::encoding::wrapped_pair;
use crate::adapter::refusal::{Result, failed};
use crate::adapter::scheme::Scheme::{Ed25519, X25519};
use crate::adapter::task::ValidatedTask;

const EXPORT_API: &str = "as_bytes, put into SPKI by the spki crate";

fn random_key() -> Result<[u8; 32]> {
    let mut key = [0; 32];
    getrandom::fill(&mut key).map(|()| key).map_err(failed)
}

pub(super) fn ed25519(task: &ValidatedTask) -> Built {
    let encode = |key: &SigningKey| wrap_public(Ed25519, key.verifying_key().as_bytes());
    match task.operation {
        // The crate writes the second version of PKCS#8, which few libraries read.
        Keygen => generating(
            "SigningKey::from_bytes",
            || Ok(SigningKey::from_bytes(&random_key()?)),
            |key| wrapped_pair(Ed25519, key.as_bytes(), key.verifying_key().as_bytes()),
        ),
        Export => {
            let key = private(task)?;
            allocating(EXPORT_API, move |_| encode(&key))
        }
        Sign => {
            let key: SigningKey = private(task)?;
            writing("Signer::try_sign", move |message, output| {
                Ok(put(&key.try_sign(message).map_err(failed)?.to_bytes(), output))
            })
        }
        Verify => {
            let (key, bytes): (VerifyingKey, _) =
                (public(&task.public_key)?, task.signature.clone());
            verifying("Verifier::verify", move |message| {
                Ok(Signature::from_slice(&bytes)
                    .and_then(|signature| key.verify(message, &signature))
                    .is_ok())
            })
        }
        _ => Err(task.missing_from(NAME)),
    }
}

pub(super) fn x25519(task: &ValidatedTask) -> Built {
    let sized = |bare: &[u8]| <[u8; 32]>::try_from(bare).map_err(unreadable);
    let secret = || sized(unwrap_private(X25519, &task.private_key)?).map(StaticSecret::from);
    let peer = || sized(unwrap_public(X25519, &task.peer_key)?).map(PublicKey::from);
    let encode = |public: &PublicKey| wrap_public(X25519, public.as_bytes());
    match task.operation {
        Keygen => generating("PublicKey::from", generate, |(secret, public)| {
            wrapped_pair(X25519, secret.as_bytes(), public.as_bytes())
        }),
        Export => {
            let public = PublicKey::from(&secret()?);
            allocating(EXPORT_API, move |_| encode(&public))
        }
        Derive => {
            let (secret, peer) = (secret()?, peer()?);
            writing("StaticSecret::diffie_hellman", move |_, output| agree(&secret, &peer, output))
        }
        Exchange => {
            let peer = peer()?;
            keeping(
                "PublicKey::from and StaticSecret::diffie_hellman",
                move |output| {
                    let (secret, public) = generate()?;
                    Ok((agree(&secret, &peer, output)?, public))
                },
                move |public| Ok(field("public_key", encode(public)?)),
            )
        }
        _ => Err(task.missing_from(NAME)),
    }
}

fn generate() -> Result<(StaticSecret, PublicKey)> {
    let secret = StaticSecret::from(random_key()?);
    let public = PublicKey::from(&secret);
    Ok((secret, public))
}

/// Refuses a secret of all zeros, as the other libraries do. RFC 7748, section 6.1.
fn agree(secret: &StaticSecret, peer: &PublicKey, output: &mut [u8]) -> Result<usize> {
    let shared = secret.diffie_hellman(peer);
    match shared.was_contributory() {
        true => Ok(put(shared.as_bytes(), output)),
        false => Err(failed("the peer's key is of low order")),
    }
}

pub(super) struct BareKeys;

impl x25519_ml_kem::X25519 for BareKeys {
    const API: &'static str = "the ml-kem and x25519-dalek crates, one after the other";

    fn generate(&self) -> Result<(Part, Part)> {
        generate().map(|(secret, public)| (secret.to_bytes(), public.to_bytes()))
    }

    fn public_key(&self, private: &Part) -> Part {
        PublicKey::from(&StaticSecret::from(*private)).to_bytes()
    }

    fn agree(&self, private: &Part, peer: &Part) -> Option<Part> {
        let mut secret = Part::default();
        agree(&StaticSecret::from(*private), &PublicKey::from(*peer), &mut secret)
            .ok()
            .map(|_| secret)
    }
}
