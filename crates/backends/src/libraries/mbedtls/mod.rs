//! Mbed TLS 2.28, 3 or 4.
//!
//! Its PSA interface, the only one in version 4, sets the key again in each call. So where the
//! older `classic` interface exists, which keys a context once, ciphers and hashes go through that.

#![allow(unsafe_code)]

mod api;
mod classic_cipher;
mod classic_digest;
mod classic_gcm;
mod key;
mod psa_cipher;
mod psa_digest;
mod public_key;

use protocol::Greeting;

use crate::adapter::aead_sizes::SHORT_CCM_AAD_BYTES;
use crate::adapter::derivation::Derivation;
use crate::adapter::engine::{Built, Library};
use crate::adapter::ffi::search::Package;
use crate::adapter::refusal::{Result, unsupported};
use crate::adapter::task::{Family, ValidatedTask};
use api::Api;

pub(super) const PACKAGE: Package = Package {
    backend: "mbedtls",
    title: "the cryptography library of Mbed TLS 2.28 or later",
    stems: &[("tfpsacrypto", 1..=3), ("mbedcrypto", 7..=18)],
    names: "libmbedcrypto7 or libmbedcrypto16 on Debian; mbedtls on Fedora, Homebrew and \
        conda-forge",
    adopt: |library| Some(Box::leak(Box::new(MbedTls(Api::load(library)?)))),
};

struct MbedTls(&'static Api);

impl Library for MbedTls {
    fn greeting(&self) -> Result<Greeting> {
        let (library, provider) = match self.0.classic {
            Some(_) => ("Mbed TLS", ""),
            None => ("TF-PSA-Crypto", "the cryptography of Mbed TLS 4"),
        };
        let (library, version, provider) =
            (library.into(), self.0.version.clone(), provider.into());
        Ok(Greeting { library, version, provider, ..Greeting::default() })
    }

    fn engine(&self, task: &ValidatedTask) -> Built {
        let api = self.0;
        match (task.family, &api.classic) {
            (Family::PublicKey(scheme), _) => public_key::engine(api, scheme, task),
            (Family::Cipher, Some(c)) => classic_cipher::cipher(api, c, task),
            (Family::Aead, _) if task.mode == "ccm" && task.aad.len() > SHORT_CCM_AAD_BYTES => {
                unsupported(format!(
                    "{} takes at most {SHORT_CCM_AAD_BYTES} bytes of associated data in CCM",
                    api.name
                ))
            }
            (Family::Aead, Some(_)) if classic_gcm::fits(task) => classic_gcm::engine(api, task),
            (Family::Aead, Some(c)) => classic_cipher::aead(api, c, task),
            (Family::Mac, Some(c)) if task.mode == "cmac" => classic_cipher::cmac(api, c, task),
            (Family::Hash | Family::Mac, Some(c)) => classic_digest::engine(api, c, task),
            (Family::Derivation(Derivation::Pbkdf2 { iterations }), Some(c))
                if api.pbkdf2.is_some() =>
            {
                classic_digest::pbkdf2(api, c, iterations, task)
            }
            (Family::Cipher, None) => psa_cipher::cipher(api, task),
            (Family::Aead, None) => psa_cipher::aead(api, task),
            (Family::Hash | Family::Mac, None) => psa_digest::engine(api, task),
            (Family::Derivation(function), _) => psa_digest::derivation(api, function, task),
        }
    }
}
