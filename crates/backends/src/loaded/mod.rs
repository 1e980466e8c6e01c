//! C libraries that are loaded at run time, with no headers and no part in our build.
//!
//! Each has a folder, whose `api` declares its functions. The loose files are what they share.

#![allow(unsafe_code)]

mod aead_sizes;
mod blocks;
mod botan;
mod encoding;
mod libgcrypt;
mod libsodium;
mod mbedtls;
mod ml_kem;
mod opencl;
mod search;
mod shared_library;
mod storage;
mod x25519;

use std::sync::OnceLock;

use protocol::Greeting;

use crate::engine::{Built, Library};
use crate::refusal::Result;
use crate::task::ValidatedTask;
pub(crate) use opencl::OpenCl;
use search::Package;

const PACKAGES: [&Package; 4] =
    [&libsodium::PACKAGE, &libgcrypt::PACKAGE, &botan::PACKAGE, &mbedtls::PACKAGE];

/// A library that is loaded at the first request that needs it.
pub(crate) struct Loaded {
    package: &'static Package,
    file: Option<String>,
    library: OnceLock<Result<&'static dyn Library>>,
}

impl Loaded {
    pub(crate) fn named(name: &str, file: Option<&str>) -> Option<Self> {
        let package = PACKAGES.into_iter().find(|package| package.backend == name)?;
        Some(Self { package, file: file.map(str::to_owned), library: OnceLock::new() })
    }

    fn library(&self) -> Result<&'static dyn Library> {
        self.library.get_or_init(|| self.package.load(self.file.as_deref())).clone()
    }
}

impl Library for Loaded {
    fn greeting(&self) -> Result<Greeting> {
        self.library()?.greeting()
    }

    fn engine(&self, task: &ValidatedTask) -> Built {
        self.library()?.engine(task)
    }
}
