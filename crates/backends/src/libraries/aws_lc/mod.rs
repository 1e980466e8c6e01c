//! AWS-LC, linked statically and called through its C interface.
//!
//! Its Rust wrapper leaves out half of these algorithms, and cannot reuse a keyed context.

#![allow(unsafe_code)]

mod aead;
mod algorithms;
mod derivation;
mod dialect;
mod mac;
mod x25519;

use aws_lc_sys as c;
use protocol::Greeting;

use crate::adapter::engine::{Built, Library};
use crate::adapter::engines::hashing::Hasher;
use crate::adapter::engines::x25519_ml_kem;
use crate::adapter::evp::{self, Digest};
use crate::adapter::ffi::text;
use crate::adapter::openssl_names::NATIVE_NAMES;
use crate::adapter::refusal::Result;
use crate::adapter::scheme::Scheme;
use crate::adapter::task::{Family, ValidatedTask};
use dialect::EVP;

pub(crate) struct AwsLc;

impl Library for AwsLc {
    fn greeting(&self) -> Result<Greeting> {
        // SAFETY: the version is a static C string.
        let version = unsafe { text(c::OpenSSL_version(c::OPENSSL_VERSION)) };
        let version = version.trim_start_matches("AWS-LC ").into();
        Ok(Greeting {
            library: EVP.name().into(),
            version,
            native_names: NATIVE_NAMES.into(),
            ..Greeting::default()
        })
    }

    fn engine(&self, task: &ValidatedTask) -> Built {
        // SAFETY: this finds the processor's features, once however often it is called.
        unsafe { c::CRYPTO_library_init() };
        match task.family {
            // `EVP_AEAD` is the quicker interface, but it has no general CCM and takes no pieces.
            Family::Aead if task.mode == "gcm-siv" || task.primitive == "xchacha20" => {
                aead::engine(task)
            }
            Family::Aead if task.mode != "ccm" && task.chunk_bytes.is_none() => aead::engine(task),
            Family::Cipher | Family::Aead => evp::cipher(EVP, task),
            Family::Hash => Digest::of(EVP, task)?.into_engine(),
            Family::Mac if task.mode == "gmac" => aead::gmac(task),
            Family::Mac => mac::engine(task),
            Family::PublicKey(Scheme::X25519MlKem768) => {
                x25519_ml_kem::engine(self, x25519::BareKeys, task)
            }
            Family::Derivation(function) => derivation::engine(function, task),
            Family::PublicKey(scheme) => evp::public_key(EVP, scheme, task),
        }
    }
}
