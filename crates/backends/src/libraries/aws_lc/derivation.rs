//! scrypt, PBKDF2 and HKDF, each of which is one function.

use aws_lc_sys as c;

use super::dialect::EVP;
use crate::adapter::derivation::Derivation;
use crate::adapter::engine::{About, Built};
use crate::adapter::engines::calls::deriving;
use crate::adapter::task::ValidatedTask;

pub(super) fn engine(derivation: Derivation, task: &ValidatedTask) -> Built {
    let (salt, info) = (task.salt.clone(), task.info.clone());
    let digest = || EVP.digest(&task.native_name).ok_or_else(|| task.missing_from(EVP.name()));
    match derivation {
        Derivation::Scrypt { n, r, p } => {
            deriving(About::one_shot("EVP_PBE_scrypt"), task, move |password, key| {
                // SAFETY: each buffer comes with its length.
                let status = unsafe {
                    c::EVP_PBE_scrypt(
                        password.as_ptr().cast(),
                        password.len(),
                        salt.as_ptr(),
                        salt.len(),
                        n,
                        r.into(),
                        p.into(),
                        // The default cap is below OWASP's minimum.
                        usize::MAX,
                        key.as_mut_ptr(),
                        key.len(),
                    )
                };
                EVP.check("EVP_PBE_scrypt", status)
            })
        }
        Derivation::Pbkdf2 { iterations } => {
            let digest = digest()?;
            deriving(About::one_shot("PKCS5_PBKDF2_HMAC"), task, move |password, key| {
                // SAFETY: the digest is live, and each buffer comes with its length.
                let status = unsafe {
                    c::PKCS5_PBKDF2_HMAC(
                        password.as_ptr().cast(),
                        password.len(),
                        salt.as_ptr(),
                        salt.len(),
                        iterations,
                        digest.get().cast(),
                        key.len(),
                        key.as_mut_ptr(),
                    )
                };
                EVP.check("PKCS5_PBKDF2_HMAC", status)
            })
        }
        Derivation::Hkdf => {
            let digest = digest()?;
            deriving(About::one_shot("HKDF"), task, move |secret, key| {
                // SAFETY: the digest is live, and each buffer comes with its length.
                let status = unsafe {
                    c::HKDF(
                        key.as_mut_ptr(),
                        key.len(),
                        digest.get().cast(),
                        secret.as_ptr(),
                        secret.len(),
                        salt.as_ptr(),
                        salt.len(),
                        info.as_ptr(),
                        info.len(),
                    )
                };
                EVP.check("HKDF", status)
            })
        }
        Derivation::Argon2id { .. } | Derivation::Bcrypt { .. } => {
            Err(task.missing_from(EVP.name()))
        }
    }
}
