//! Botan 2 or 3, through its C interface, which finds algorithms by name.

#![allow(unsafe_code)]

mod api;
mod cipher;
mod derivation;
mod hashes;
mod keys;
mod names;
mod public_key;

use protocol::Greeting;

use crate::adapter::engine::{Built, Library};
use crate::adapter::ffi::search::Package;
use crate::adapter::refusal::Result;
use crate::adapter::task::{Family, ValidatedTask};
use api::Api;

pub(super) const PACKAGE: Package = Package {
    backend: "botan",
    title: "Botan 2 or 3",
    // The number is the minor release.
    stems: &[("botan-3", 0..=20), ("botan-2", 12..=19)],
    names: "libbotan-2-19 or libbotan-3-7 on Debian; botan2 or botan3 on Fedora; botan on Homebrew",
    adopt: |library| Some(Box::leak(Box::new(Botan(Api::load(library)?)))),
};

struct Botan(&'static Api);

impl Library for Botan {
    fn greeting(&self) -> Result<Greeting> {
        let version = self.0.version.clone();
        Ok(Greeting { library: "Botan".into(), version, ..Greeting::default() })
    }

    fn engine(&self, task: &ValidatedTask) -> Built {
        match task.family {
            Family::Cipher if task.mode == "ecb" => cipher::ecb(self.0, task),
            Family::Cipher | Family::Aead => cipher::mode(self.0, task),
            Family::Mac if task.mode == "gmac" => cipher::gmac(self.0, task),
            Family::Hash | Family::Mac => hashes::engine(self.0, task),
            Family::Derivation(function) => derivation::engine(self.0, function, task),
            Family::PublicKey(scheme) => public_key::engine(self.0, scheme, task),
        }
    }
}
