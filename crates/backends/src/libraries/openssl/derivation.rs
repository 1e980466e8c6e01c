//! Argon2id, scrypt, PBKDF2 and HKDF through `EVP_KDF`.

use std::ffi::{CStr, c_uint};

use super::libcrypto::Libcrypto;
use super::parameter::{OCTET_STRING, Parameter, UNSIGNED_INTEGER, UTF8_STRING};
use crate::adapter::derivation::Derivation;
use crate::adapter::engine::{About, Built};
use crate::adapter::engines::calls::deriving;
use crate::adapter::evp::Evp;
use crate::adapter::ffi::Object;
use crate::adapter::refusal::Result;
use crate::adapter::task::ValidatedTask;

/// The name, type and bytes of an `OSSL_PARAM`.
type Setting = (&'static CStr, c_uint, Vec<u8>);

pub(super) fn engine(
    libcrypto: &'static Libcrypto,
    derivation: Derivation,
    task: &ValidatedTask,
) -> Built {
    let (evp, c): (Evp, _) = (libcrypto, &libcrypto.own);
    let missing = || task.missing_from(evp.name());
    let (name, settings) = settings(derivation, task).ok_or_else(missing)?;
    let kdf = libcrypto.fetch(name, c.EVP_KDF_fetch, c.EVP_KDF_free).ok_or_else(missing)?;
    let secret_name = if derivation == Derivation::Hkdf { c"key" } else { c"pass" };
    // Each call has its own, as a login does. Some releases add a context's new `info` to its old.
    let context = move || -> Result<Object> {
        let list = settings.iter().map(|(name, kind, bytes)| Parameter::new(name, *kind, bytes));
        let list: Vec<_> = list.chain([Parameter::END]).collect();
        // SAFETY: the context is new, and that is its destructor. The list's data outlives it.
        unsafe {
            let new = (c.EVP_KDF_CTX_new)(kdf.get());
            let context = evp.own("EVP_KDF_CTX_new", new, c.EVP_KDF_CTX_free)?;
            let status = (c.EVP_KDF_CTX_set_params)(new, list.as_ptr());
            evp.offers("this salt, hash or cost", status).map(|()| context)
        }
    };
    if task.scope == protocol::Scope::Call {
        context()?;
    }
    deriving(About::one_shot("EVP_KDF_derive"), task, move |secret, key| {
        let context = context()?;
        let list = [Parameter::new(secret_name, OCTET_STRING, secret), Parameter::END];
        // SAFETY: the context is live, the key comes with its length, and so does the list's data.
        let status = unsafe {
            (c.EVP_KDF_derive)(context.get(), key.as_mut_ptr(), key.len(), list.as_ptr())
        };
        evp.check("EVP_KDF_derive", status)
    })
}

/// OpenSSL's name for the function, and all that it is given but the secret.
fn settings(derivation: Derivation, task: &ValidatedTask) -> Option<(&'static str, Vec<Setting>)> {
    let number = |name, value: u64| (name, UNSIGNED_INTEGER, value.to_ne_bytes().to_vec());
    let salt = (c"salt", OCTET_STRING, task.salt.clone());
    // Some functions read the name up to its NUL, whatever length it is said to have.
    let digest = (c"digest", UTF8_STRING, format!("{}\0", task.native_name).into_bytes());
    Some(match derivation {
        Derivation::Argon2id { memory_kib, iterations, lanes } => {
            let costs = [(c"memcost", memory_kib), (c"iter", iterations), (c"lanes", lanes)];
            let costs = costs.map(|(name, value)| number(name, value.into()));
            ("ARGON2ID", costs.into_iter().chain([salt]).collect())
        }
        Derivation::Scrypt { n, r, p } => {
            let costs = [(c"n", n), (c"r", r.into()), (c"p", p.into()), (c"maxmem_bytes", !0)];
            let costs = costs.map(|(name, value)| number(name, value));
            ("SCRYPT", costs.into_iter().chain([salt]).collect())
        }
        Derivation::Pbkdf2 { iterations } => {
            ("PBKDF2", vec![digest, salt, number(c"iter", iterations.into())])
        }
        Derivation::Hkdf => {
            ("HKDF", vec![digest, salt, (c"info", OCTET_STRING, task.info.clone())])
        }
        Derivation::Bcrypt { .. } => return None,
    })
}
