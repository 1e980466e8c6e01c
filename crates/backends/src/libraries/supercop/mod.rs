//! The backend `library`: any shared library with the functions of SUPERCOP and NaCl.
//!
//! Such a function does not say which algorithm it is. It is taken for the one that each task names,
//! and the coordinator finds the right one by the known answers. So every buffer has room to spare.

#![allow(unsafe_code)]

mod api;
mod fence;
mod file;
mod kem;
mod key_pair;
mod randombytes;
mod scalarmult;
mod signature;
mod symmetric;

use std::sync::OnceLock;

use protocol::Greeting;

use crate::adapter::engine::{Built, Library};
use crate::adapter::refusal::{Result, unsupported};
use crate::adapter::scheme::Scheme;
use crate::adapter::task::{Family, ValidatedTask};
use api::Api;

/// It is loaded at the first request that needs it.
pub(crate) struct Supercop {
    /// `FILE[#PREFIX]`
    what: String,
    api: OnceLock<Result<&'static Api>>,
}

impl Supercop {
    pub(crate) fn new(what: &str) -> Self {
        Self { what: what.into(), api: OnceLock::new() }
    }

    fn api(&self) -> Result<&'static Api> {
        self.api.get_or_init(|| Api::load(&self.what)).clone()
    }
}

impl Library for Supercop {
    fn greeting(&self) -> Result<Greeting> {
        let api = self.api()?;
        Ok(Greeting {
            library: api.file.name.clone(),
            version: api.file.fingerprint().unwrap_or_default(),
            provider: api.prefix.clone().unwrap_or_default(),
            ..Greeting::default()
        })
    }

    fn engine(&self, task: &ValidatedTask) -> Built {
        let api = self.api()?;
        if task.threads.is_some_and(|threads| threads.get() > 1) {
            return unsupported("this interface takes a message whole, on one thread");
        }
        match task.family {
            Family::Hash => symmetric::hash(api, task),
            Family::Mac => symmetric::mac(api, task),
            Family::Cipher => symmetric::stream(api, task),
            Family::Aead => symmetric::aead(api, task),
            Family::PublicKey(Scheme::X25519) => scalarmult::engine(api, task),
            Family::PublicKey(Scheme::MlKem(size)) => kem::engine(api, size, task),
            Family::PublicKey(scheme) => signature::engine(api, scheme, task),
            Family::Derivation(_) => Err(api::beyond_the_interface()),
        }
    }
}
