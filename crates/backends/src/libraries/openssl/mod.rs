//! OpenSSL 3 or 4, loaded from a libcrypto file at the first request that needs it.

#![allow(unsafe_code)]

mod chacha20;
mod derivation;
mod libcrypto;
mod libssl;
mod mac;
mod parameter;
mod tls;

use std::sync::OnceLock;

use protocol::{Greeting, Handshake};

use crate::adapter::engine::{Built, Library};
use crate::adapter::engines::hashing::Hasher;
use crate::adapter::evp::{self, Digest};
use crate::adapter::openssl_names::NATIVE_NAMES;
use crate::adapter::refusal::{Result, unsupported};
use crate::adapter::task::{Family, ValidatedTask};
use crate::adapter::tls_end::Ends;
use libcrypto::Libcrypto;
use libssl::Libssl;

pub(crate) struct OpenSsl {
    file: Option<String>,
    loaded: OnceLock<Result<&'static Libcrypto>>,
    libssl: OnceLock<Result<&'static Libssl>>,
}

impl OpenSsl {
    pub(crate) fn new(file: Option<&str>) -> Self {
        Self { file: file.map(str::to_owned), loaded: OnceLock::new(), libssl: OnceLock::new() }
    }

    fn libcrypto(&self) -> Result<&'static Libcrypto> {
        self.loaded.get_or_init(|| Libcrypto::load(self.file.as_deref())).clone()
    }
}

impl Library for OpenSsl {
    fn greeting(&self) -> Result<Greeting> {
        let libcrypto = self.libcrypto()?;
        Ok(Greeting {
            library: "OpenSSL".into(),
            version: libcrypto.version.clone(),
            provider: libcrypto.providers.join(", ")
                + if libcrypto.fips_mode { "; FIPS mode" } else { "" },
            native_names: NATIVE_NAMES.into(),
            ..Greeting::default()
        })
    }

    fn engine(&self, task: &ValidatedTask) -> Built {
        let libcrypto = self.libcrypto()?;
        match task.family {
            Family::Aead if needs_an_empty_update(task) && ignores_empty_updates(libcrypto) => {
                unsupported(
                    "before 3.5, OpenSSL's GCM-SIV cannot take an empty message, and carries \
                     associated data over into the next message",
                )
            }
            Family::Aead if is_empty_siv(task) && libcrypto.release() < [3, 5, 0] => {
                unsupported("before 3.5, OpenSSL's SIV cannot take an empty message")
            }
            Family::Cipher if task.primitive == "chacha20" && task.mode.is_empty() => {
                chacha20::engine(libcrypto, task)
            }
            Family::Cipher | Family::Aead => evp::cipher(libcrypto, task),
            Family::Hash => Digest::of(libcrypto, task)?.into_engine(),
            Family::Mac => mac::Mac::new(libcrypto, task)?.into_engine(),
            Family::Derivation(function) => derivation::engine(libcrypto, function, task),
            Family::PublicKey(scheme) => evp::public_key(libcrypto, scheme, task),
        }
    }

    fn tls_ends(&self, handshake: &Handshake, private_key: &[u8]) -> Result<Ends> {
        let load = || Libssl::load(self.libcrypto()?, self.file.as_deref());
        tls::ends(self.libssl.get_or_init(load).clone()?, handshake, private_key)
    }
}

fn is_empty_siv(task: &ValidatedTask) -> bool {
    task.mode == "siv" && task.message_bytes() == 0
}

/// GCM-SIV takes an empty message, and clears the last message's associated data, through an
/// update of no bytes.
fn needs_an_empty_update(task: &ValidatedTask) -> bool {
    task.mode == "gcm-siv" && (task.message_bytes() == 0 || !task.aad.is_empty())
}

/// The releases from 3.2, which brought GCM-SIV, until 3.5, which mended this.
fn ignores_empty_updates(libcrypto: &Libcrypto) -> bool {
    ([3, 2, 0]..[3, 5, 0]).contains(&libcrypto.release())
}
