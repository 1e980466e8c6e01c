//! ring's signatures and key exchange. It makes no RSA keys, and reads none for key agreement.

use protocol::Operation;
use ring::agreement::{self, EphemeralPrivateKey};
use ring::rand::{self, SystemRandom};
use ring::signature::{
    self, EcdsaKeyPair, EcdsaSigningAlgorithm, Ed25519KeyPair, KeyPair, RsaEncoding, RsaKeyPair,
    VerificationAlgorithm,
};

use crate::adapter::engine::{Built, put};
use crate::adapter::engines::calls::{
    allocating, field, generating, keeping, key_pair, parsing, verifying, writing,
};
use crate::adapter::keys::der_keys::{unreadable, unwrap_public, wrap_public};
use crate::adapter::keys::encoding::wrapped_pair;
use crate::adapter::refusal::{failed, unsupported};
use crate::adapter::scheme::{Curve, Padding, Scheme};
use crate::adapter::task::ValidatedTask;

pub(super) fn engine(scheme: Scheme, task: &ValidatedTask) -> Built {
    use signature::*;
    match scheme {
        Scheme::Rsa(_, Padding::Pkcs1Signature) => {
            rsa(&RSA_PKCS1_SHA256, &RSA_PKCS1_2048_8192_SHA256, scheme, task)
        }
        Scheme::Rsa(_, Padding::Pss) => {
            rsa(&RSA_PSS_SHA256, &RSA_PSS_2048_8192_SHA256, scheme, task)
        }
        Scheme::Ecdsa(Curve::P256) => {
            ecdsa(&ECDSA_P256_SHA256_ASN1_SIGNING, &ECDSA_P256_SHA256_ASN1, scheme, task)
        }
        Scheme::Ecdsa(Curve::P384) => {
            ecdsa(&ECDSA_P384_SHA384_ASN1_SIGNING, &ECDSA_P384_SHA384_ASN1, scheme, task)
        }
        Scheme::Ed25519 => ed25519(scheme, task),
        Scheme::Ecdh(Curve::P256) => exchange(&agreement::ECDH_P256, scheme, task),
        Scheme::Ecdh(Curve::P384) => exchange(&agreement::ECDH_P384, scheme, task),
        Scheme::X25519 => exchange(&agreement::X25519, scheme, task),
        _ => Err(task.missing_from("ring")),
    }
}

fn verify(
    algorithm: &'static dyn VerificationAlgorithm,
    scheme: Scheme,
    task: &ValidatedTask,
) -> Built {
    let bare = unwrap_public(scheme, &task.public_key)?.to_vec();
    let (key, signature) =
        (signature::UnparsedPublicKey::new(algorithm, bare), task.signature.clone());
    verifying(parsing("UnparsedPublicKey::verify"), move |message| {
        Ok(key.verify(message, &signature).is_ok())
    })
}

fn export(key: impl KeyPair + 'static, scheme: Scheme) -> Built {
    let api = "KeyPair::public_key, put into SPKI by the spki crate";
    allocating(api, move |_| wrap_public(scheme, key.public_key().as_ref()))
}

fn rsa(
    padding: &'static dyn RsaEncoding,
    verifier: &'static dyn VerificationAlgorithm,
    scheme: Scheme,
    task: &ValidatedTask,
) -> Built {
    let key = || RsaKeyPair::from_pkcs8(&task.private_key).map_err(unreadable);
    match task.operation {
        Operation::Keygen => unsupported("ring does not make RSA keys"),
        Operation::Export => export(key()?, scheme),
        Operation::Verify => verify(verifier, scheme, task),
        _ => {
            let (key, random) = (key()?, SystemRandom::new());
            writing("RsaKeyPair::sign", move |message, output| {
                let signature = &mut output[..key.public().modulus_len()];
                key.sign(padding, &random, message, signature).map_err(failed)?;
                Ok(signature.len())
            })
        }
    }
}

fn ecdsa(
    signer: &'static EcdsaSigningAlgorithm,
    verifier: &'static dyn VerificationAlgorithm,
    scheme: Scheme,
    task: &ValidatedTask,
) -> Built {
    let random = SystemRandom::new();
    let read = move |der: &[u8]| {
        EcdsaKeyPair::from_pkcs8(signer, der, &SystemRandom::new()).map_err(unreadable)
    };
    match task.operation {
        Operation::Keygen => generating(
            "EcdsaKeyPair::generate_pkcs8",
            move || EcdsaKeyPair::generate_pkcs8(signer, &random).map_err(failed),
            move |der| {
                Ok(key_pair(der, wrap_public(scheme, read(der.as_ref())?.public_key().as_ref())?))
            },
        ),
        Operation::Export => export(read(&task.private_key)?, scheme),
        Operation::Verify => verify(verifier, scheme, task),
        _ => {
            let key = read(&task.private_key)?;
            writing("EcdsaKeyPair::sign", move |message, output| {
                Ok(put(key.sign(&random, message).map_err(failed)?.as_ref(), output))
            })
        }
    }
}

fn ed25519(scheme: Scheme, task: &ValidatedTask) -> Built {
    let key = || Ed25519KeyPair::from_pkcs8_maybe_unchecked(&task.private_key).map_err(unreadable);
    match task.operation {
        // `generate_pkcs8` writes the second version of PKCS#8, which few libraries read.
        Operation::Keygen => generating(
            "Ed25519KeyPair::from_seed_unchecked",
            || {
                let seed: [u8; 32] = rand::generate(&SystemRandom::new()).map_err(failed)?.expose();
                Ok((seed, Ed25519KeyPair::from_seed_unchecked(&seed).map_err(failed)?))
            },
            move |(seed, key)| wrapped_pair(scheme, seed, key.public_key().as_ref()),
        ),
        Operation::Export => export(key()?, scheme),
        Operation::Verify => verify(&signature::ED25519, scheme, task),
        _ => {
            let key = key()?;
            writing("Ed25519KeyPair::sign", move |message, output| {
                Ok(put(key.sign(message).as_ref(), output))
            })
        }
    }
}

fn exchange(
    algorithm: &'static agreement::Algorithm,
    scheme: Scheme,
    task: &ValidatedTask,
) -> Built {
    if task.operation != Operation::Exchange {
        return unsupported("ring agrees secrets only with keys that it makes for a single use");
    }
    let bare = unwrap_public(scheme, &task.peer_key)?.to_vec();
    let (peer, random) = (agreement::UnparsedPublicKey::new(algorithm, bare), SystemRandom::new());
    keeping(
        "agreement::agree_ephemeral",
        move |output| {
            let key = EphemeralPrivateKey::generate(algorithm, &random).map_err(failed)?;
            let public = key.compute_public_key().map_err(failed)?;
            let length = agreement::agree_ephemeral(key, &peer, |secret| put(secret, output));
            Ok((length.map_err(failed)?, public))
        },
        move |public| Ok(field("public_key", wrap_public(scheme, public.as_ref())?)),
    )
}
