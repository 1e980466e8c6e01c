//! The C libraries that are found by name at run time, with no headers and no part in our build.

use std::sync::OnceLock;

use protocol::Greeting;

use super::{botan, libgcrypt, libsodium, mbedtls};
use crate::adapter::engine::{Built, Library};
use crate::adapter::ffi::search::Package;
use crate::adapter::refusal::Result;
use crate::adapter::task::ValidatedTask;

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
