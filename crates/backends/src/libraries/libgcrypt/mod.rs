//! Libgcrypt, the library of GnuPG: opaque handles, and S-expressions for public keys.

#![allow(unsafe_code)]

mod aead;
mod api;
mod cipher;
mod curves;
mod derivation;
mod expression;
mod handle;
mod hashes;
mod lattice;
mod rsa;

use protocol::Greeting;

use crate::adapter::engine::{Built, Library};
use crate::adapter::engines::{ml_kem, x25519, x25519_ml_kem};
use crate::adapter::ffi::search::Package;
use crate::adapter::refusal::{Result, unsupported};
use crate::adapter::scheme::Scheme;
use crate::adapter::task::{Family, ValidatedTask};
use api::Api;

pub(super) const PACKAGE: Package = Package {
    backend: "libgcrypt",
    title: "Libgcrypt 1.8 or later",
    stems: &[("gcrypt", 20..=20)],
    names: "libgcrypt20 on Debian; libgcrypt on Fedora and Homebrew; libgcrypt-lib on conda-forge",
    adopt: |library| Some(Box::leak(Box::new(Libgcrypt(Api::load(library)?)))),
};

struct Libgcrypt(&'static Api);

impl Library for Libgcrypt {
    fn greeting(&self) -> Result<Greeting> {
        Ok(Greeting {
            library: "Libgcrypt".into(),
            version: self.0.version.clone(),
            provider: if self.0.fips_mode { "FIPS mode" } else { "" }.into(),
            ..Greeting::default()
        })
    }

    fn engine(&self, task: &ValidatedTask) -> Built {
        let api = self.0;
        let scheme = match task.family {
            Family::Cipher => return cipher::engine(api, task),
            Family::Aead => return aead::engine(api, task),
            Family::Hash | Family::Mac => return hashes::engine(api, task),
            Family::Derivation(function) => return derivation::engine(api, function, task),
            Family::PublicKey(scheme) => scheme,
        };
        match scheme {
            Scheme::Rsa(bits, padding) => rsa::engine(api, bits, padding, task),
            Scheme::Ecdsa(_) | Scheme::Ecdh(_) | Scheme::Ed25519 | Scheme::Sm2Signature => {
                curves::engine(api, scheme, task)
            }
            Scheme::X25519 => x25519::engine(curves::montgomery(api, task)?, task),
            Scheme::X25519MlKem768 => {
                x25519_ml_kem::engine(self, curves::montgomery(api, task)?, task)
            }
            Scheme::MlKem(_) if api.kem.is_none() => Err(task.missing_from(&api.name)),
            Scheme::MlKem(size) => ml_kem::engine(api, size, task),
            Scheme::MlDsa(size) => lattice::ml_dsa(api, size, task),
            Scheme::Sm2Encryption => {
                unsupported("Libgcrypt encrypts a number with SM2, and so loses leading zeros")
            }
            _ => Err(task.unknown_in(&api.name)),
        }
    }
}
