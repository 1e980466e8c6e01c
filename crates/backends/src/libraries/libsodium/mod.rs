//! libsodium: a few modern algorithms, each a family of flat C functions.

#![allow(unsafe_code)]

mod aead;
mod api;
mod derivation;
mod hashes;
mod public_key;

use protocol::Greeting;

use crate::adapter::engine::{Built, Library};
use crate::adapter::engines::x25519::X25519;
use crate::adapter::engines::x25519_ml_kem;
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
        match task.family {
            Family::Cipher => Err(task.unknown_in(&self.0.name)),
            Family::Aead => aead::engine(self.0, task),
            Family::Hash | Family::Mac => hashes::engine(self.0, task),
            Family::Derivation(function) => derivation::engine(self.0, function, task),
            Family::PublicKey(Scheme::X25519MlKem768) => {
                x25519_ml_kem::engine(self, self.0 as &dyn X25519, task)
            }
            Family::PublicKey(scheme) => public_key::engine(self.0, scheme, task),
        }
    }
}
