//! libsodium: a few modern algorithms, each a family of flat C functions.

#![allow(unsafe_code)]

mod aead;
mod api;
mod derivation;
mod hashes;
mod public_key;

use protocol::Greeting;

use crate::adapter::engine::{Built, Library};
use crate::adapter::engines::x25519::{self, X25519};
use crate::adapter::engines::{ml_kem, x25519_ml_kem};
use crate::adapter::ffi::search::Package;
use crate::adapter::refusal::Result;
use crate::adapter::scheme::Scheme;
use crate::adapter::task::{Family, ValidatedTask};
use api::Api;

pub(super) const PACKAGE: Package = Package {
    backend: "libsodium",
    title: "libsodium",
    stems: &[("sodium", 23..=26)],
    names: "libsodium23 on Debian; libsodium on Fedora, Homebrew and conda-forge",
    adopt: |library| Some(Box::leak(Box::new(Libsodium(Api::load(library)?)))),
};

struct Libsodium(&'static Api);

impl Library for Libsodium {
    fn greeting(&self) -> Result<Greeting> {
        let version = self.0.version.clone();
        Ok(Greeting { library: "libsodium".into(), version, ..Greeting::default() })
    }

    fn engine(&self, task: &ValidatedTask) -> Built {
        let api = self.0;
        match task.family {
            Family::Aead => aead::engine(api, task),
            Family::Hash | Family::Mac => hashes::engine(api, task),
            Family::Derivation(function) => derivation::engine(api, function, task),
            Family::PublicKey(Scheme::Ed25519) => public_key::ed25519(api, task),
            Family::PublicKey(Scheme::X25519) => x25519::engine(api, task),
            Family::PublicKey(Scheme::MlKem(768)) => {
                ml_kem::engine(api.has(&api.ml_kem_768, task)?, 768, task)
            }
            Family::PublicKey(Scheme::X25519MlKem768) => {
                x25519_ml_kem::engine(self, api as &dyn X25519, task)
            }
            Family::Cipher | Family::PublicKey(_) => Err(task.unknown_in(&api.name)),
        }
    }
}
