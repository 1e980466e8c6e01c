//! The RustCrypto crates, other Rust crates for what those lack, and our ICBC kernel.

mod adiantum;
mod aead;
mod ciphers;
mod curves;
mod dalek;
mod derivation;
mod hashes;
mod icbc;
mod keys;
mod lattice;
mod long_nonces;
mod macs;
mod modes;
mod rsa;
mod slh_dsa;
mod support;

use protocol::Greeting;

use crate::adapter::engine::{Built, Library};
use crate::adapter::engines::x25519_ml_kem;
use crate::adapter::refusal::Result;
use crate::adapter::scheme::{Curve, Scheme, Tuning};
use crate::adapter::task::{Family, ValidatedTask};
use support::NAME;

pub(crate) struct RustCrypto;

impl Library for RustCrypto {
    fn greeting(&self) -> Result<Greeting> {
        // Each algorithm is a crate with a version of its own.
        let version = concat!("crates built into cipherbench ", env!("CARGO_PKG_VERSION"));
        let provider = env!("RUSTCRYPTO_VERSIONS");
        let (library, version, provider) = (NAME.into(), version.into(), provider.into());
        Ok(Greeting { library, version, provider, ..Greeting::default() })
    }

    fn engine(&self, task: &ValidatedTask) -> Built {
        match task.family {
            Family::Cipher if task.primitive == "adiantum" => adiantum::engine(task),
            Family::Cipher => ciphers::engine(task),
            Family::Aead => long_nonces::engine(task).unwrap_or_else(|| aead::engine(task)),
            Family::Hash => hashes::engine(task),
            Family::Mac if task.mode == "gmac" => aead::gmac(task),
            Family::Mac => macs::engine(task),
            Family::Derivation(function) => derivation::engine(function, task),
            Family::PublicKey(scheme) => public_key(scheme, task),
        }
    }
}

fn public_key(scheme: Scheme, task: &ValidatedTask) -> Built {
    match scheme {
        Scheme::Rsa(bits, padding) => rsa::engine(bits, padding, task),
        Scheme::Ecdsa(Curve::P256) => {
            use p256::ecdsa::{DerSignature, SigningKey, VerifyingKey};
            curves::ecdsa::<p256::NistP256, SigningKey, VerifyingKey, DerSignature>(task)
        }
        Scheme::Ecdsa(Curve::P384) => {
            use p384::ecdsa::{DerSignature, SigningKey, VerifyingKey};
            curves::ecdsa::<p384::NistP384, SigningKey, VerifyingKey, DerSignature>(task)
        }
        Scheme::Ecdh(Curve::P256) => curves::ecdh::<p256::NistP256>(task),
        Scheme::Ecdh(Curve::P384) => curves::ecdh::<p384::NistP384>(task),
        Scheme::Ecdh(Curve::Secp256k1) => curves::ecdh::<k256::Secp256k1>(task),
        Scheme::Sm2Signature | Scheme::Sm2Encryption => curves::sm2(task),
        Scheme::Ed25519 => dalek::ed25519(task),
        Scheme::X25519 => dalek::x25519(task),
        Scheme::MlKem(512) => lattice::ml_kem::<ml_kem::MlKem512>(task),
        Scheme::MlKem(768) => lattice::ml_kem::<ml_kem::MlKem768>(task),
        Scheme::MlKem(1024) => lattice::ml_kem::<ml_kem::MlKem1024>(task),
        Scheme::MlDsa(44) => lattice::ml_dsa::<ml_dsa::MlDsa44>(task),
        Scheme::MlDsa(65) => lattice::ml_dsa::<ml_dsa::MlDsa65>(task),
        Scheme::MlDsa(87) => lattice::ml_dsa::<ml_dsa::MlDsa87>(task),
        Scheme::X25519MlKem768 => x25519_ml_kem::engine(&RustCrypto, dalek::BareKeys, task),
        Scheme::SlhDsa128(Tuning::Small) => slh_dsa::engine::<::slh_dsa::Sha2_128s>(task),
        Scheme::SlhDsa128(Tuning::Fast) => slh_dsa::engine::<::slh_dsa::Sha2_128f>(task),
        _ => Err(task.missing_from(NAME)),
    }
}
