//! libsodium's Argon2id, scrypt and HKDF.

use std::ffi::c_int;
use std::io;

use super::api::{Api, check};
use crate::adapter::derivation::Derivation;
use crate::adapter::engine::Built;
use crate::adapter::engines::calls::deriving;
use crate::adapter::refusal::{Result, failed, unsupported};
use crate::adapter::task::ValidatedTask;

pub(super) fn engine(api: &'static Api, function: Derivation, task: &ValidatedTask) -> Built {
    let salt = task.salt.clone();
    match function {
        Derivation::Argon2id { lanes: 2.., .. } => unsupported("libsodium's Argon2id has one lane"),
        Derivation::Argon2id { .. } if salt.len() != 16 || task.output_bytes < Some(16) => {
            unsupported("libsodium's Argon2id takes a salt of 16 bytes, and gives 16 or more")
        }
        Derivation::Argon2id { memory_kib, iterations, .. } => {
            let c = api.has(&api.argon2, task)?;
            let memory = usize::try_from(1024 * u64::from(memory_kib)).map_err(failed)?;
            deriving("crypto_pwhash".into(), task, move |password, key| {
                let (room, bytes, length) = (key.as_mut_ptr(), key.len(), password.len() as u64);
                // SAFETY: the salt has 16 bytes, and the others come with their lengths.
                let status = unsafe {
                    let (passes, kind) = (iterations.into(), (c.pwhash_alg_argon2id13)());
                    let (password, salt) = (password.as_ptr(), salt.as_ptr());
                    (c.pwhash)(room, bytes as u64, password, length, salt, passes, memory, kind)
                };
                derived(status)
            })
        }
        Derivation::Scrypt { n, r, p } => {
            let c = api.has(&api.scrypt, task)?;
            deriving("crypto_pwhash_scryptsalsa208sha256_ll".into(), task, move |password, key| {
                let (room, bytes, length) = (key.as_mut_ptr(), key.len(), password.len());
                // SAFETY: each buffer comes with its length.
                let status = unsafe {
                    (c.ll)(
                        password.as_ptr(),
                        length,
                        salt.as_ptr(),
                        salt.len(),
                        n,
                        r,
                        p,
                        room,
                        bytes,
                    )
                };
                derived(status)
            })
        }
        Derivation::Hkdf if task.primitive == "sha256" => {
            let (c, info) = (api.has(&api.hkdf_sha256, task)?, task.info.clone());
            deriving("crypto_kdf_hkdf_sha256_expand".into(), task, move |secret, output| {
                let (mut key, room, bytes) = ([0; 32], output.as_mut_ptr(), output.len());
                let (key, from) = (key.as_mut_ptr(), secret.as_ptr());
                // SAFETY: the key has 32 bytes, and the others come with their lengths.
                unsafe {
                    check("HKDF", (c.extract)(key, salt.as_ptr(), salt.len(), from, secret.len()))?;
                    check("HKDF", (c.expand)(room, bytes, info.as_ptr(), info.len(), key))
                }
            })
        }
        _ => Err(task.unknown_in(&api.name)),
    }
}

/// The password hashes leave their reason, which is mostly a lack of memory, in `errno`.
fn derived(status: c_int) -> Result<()> {
    match status {
        0 => Ok(()),
        _ => Err(failed(format!("the password hash failed: {}", io::Error::last_os_error()))),
    }
}
