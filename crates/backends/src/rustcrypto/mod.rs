//! The RustCrypto crates, with those of BLAKE3 and dalek, and our ICBC kernel.

mod aead;
mod ciphers;
mod curves;
mod dalek;
mod hashes;
mod icbc;
mod keys;
mod lattice;
mod modes;
mod rsa;

use cipher::KeyInit;
use protocol::Greeting;

use crate::engine::{Built, Library, Result};
use crate::job::{Family, Job};
use crate::scheme::{Curve, Scheme};

const NAME: &str = "RustCrypto";

pub(crate) struct RustCrypto;

impl Library for RustCrypto {
    fn greeting(&self) -> Result<Greeting> {
        // Each algorithm is a crate with a version of its own.
        let version = concat!("as in cipherbench ", env!("CARGO_PKG_VERSION"));
        let provider = env!("RUSTCRYPTO_VERSIONS");
        let (library, version, provider) = (NAME.into(), version.into(), provider.into());
        Ok(Greeting { library, version, provider, ..Greeting::default() })
    }

    fn engine(&self, job: &Job) -> Built {
        match job.family {
            Family::Cipher => ciphers::engine(job),
            Family::Aead => aead::engine(job),
            Family::Hash | Family::Mac => hashes::engine(job),
            Family::PublicKey(scheme) => public_key(scheme, job),
        }
    }
}

fn public_key(scheme: Scheme, job: &Job) -> Built {
    match scheme {
        Scheme::Rsa(bits, padding) => rsa::engine(bits, padding, job),
        Scheme::Ecdsa(Curve::P256) => {
            use p256::ecdsa::{DerSignature, SigningKey, VerifyingKey};
            curves::ecdsa::<p256::NistP256, SigningKey, VerifyingKey, DerSignature>(job)
        }
        Scheme::Ecdsa(Curve::P384) => {
            use p384::ecdsa::{DerSignature, SigningKey, VerifyingKey};
            curves::ecdsa::<p384::NistP384, SigningKey, VerifyingKey, DerSignature>(job)
        }
        Scheme::Ecdh(Curve::P256) => curves::ecdh::<p256::NistP256>(job),
        Scheme::Ecdh(Curve::P384) => curves::ecdh::<p384::NistP384>(job),
        Scheme::Ecdh(Curve::Secp256k1) => curves::ecdh::<k256::Secp256k1>(job),
        Scheme::Sm2Signature | Scheme::Sm2Encryption => curves::sm2(job),
        Scheme::Ed25519 => dalek::ed25519(job),
        Scheme::X25519 => dalek::x25519(job),
        Scheme::MlKem(512) => lattice::ml_kem::<ml_kem::MlKem512>(job),
        Scheme::MlKem(768) => lattice::ml_kem::<ml_kem::MlKem768>(job),
        Scheme::MlKem(1024) => lattice::ml_kem::<ml_kem::MlKem1024>(job),
        Scheme::MlDsa(44) => lattice::ml_dsa::<ml_dsa::MlDsa44>(job),
        Scheme::MlDsa(65) => lattice::ml_dsa::<ml_dsa::MlDsa65>(job),
        Scheme::MlDsa(87) => lattice::ml_dsa::<ml_dsa::MlDsa87>(job),
        _ => Err(job.missing_from(NAME)),
    }
}

/// A cipher under the job's key, if it takes a key of that length.
fn keyed<C: KeyInit>(job: &Job) -> Result<C> {
    C::new_from_slice(&job.key).map_err(|_| job.missing_from(NAME))
}
