//! Libgcrypt's Argon2id, scrypt, PBKDF2 and HKDF.

use std::ffi::{c_int, c_ulong};
use std::ptr::{null, null_mut};

use super::api::Api;
use super::hashes::{hash_number, hmac_number};
use crate::adapter::derivation::Derivation;
use crate::adapter::engine::Built;
use crate::adapter::engines::calls::deriving;
use crate::adapter::refusal::unsupported;
use crate::adapter::task::ValidatedTask;

/// From `enum gcry_kdf_algos`.
const PBKDF2: c_int = 34;
const SCRYPT: c_int = 48;
const ARGON2: c_int = 64;
const HKDF: c_int = 98;
const ARGON2ID: c_int = 2;

pub(super) fn engine(api: &'static Api, function: Derivation, task: &ValidatedTask) -> Built {
    let missing = || task.missing_from(&api.name);
    let unknown = || task.unknown_in(&api.name);
    let bytes = task.output_bytes.unwrap_or_default() as c_ulong;
    match function {
        Derivation::Bcrypt { .. } => Err(unknown()),
        Derivation::Hkdf if !api.is_at_least(c"1.11.0") => Err(missing()),
        Derivation::Hkdf | Derivation::Argon2id { .. } if task.bytes == 0 => {
            unsupported("Libgcrypt takes no empty input here")
        }
        Derivation::Hkdf => {
            let hmac = hmac_number(&task.primitive).ok_or_else(unknown)?;
            through_a_handle(api, [HKDF, hmac], vec![bytes], task)
        }
        _ if task.salt.is_empty() => unsupported("Libgcrypt takes no empty salt"),
        Derivation::Pbkdf2 { iterations } => {
            let hash = hash_number(&task.primitive).ok_or_else(unknown)?;
            in_one_call(api, [PBKDF2, hash], iterations, task)
        }
        Derivation::Scrypt { n, r: 8, p } => match c_int::try_from(n) {
            Ok(n) => in_one_call(api, [SCRYPT, n], p, task),
            Err(_) => unsupported("Libgcrypt's scrypt takes an `n` below 2^31"),
        },
        Derivation::Scrypt { .. } => unsupported("Libgcrypt's scrypt fixes `r` at 8"),
        // It counts the bytes in 32 bits, and then writes past what it allocated.
        Derivation::Argon2id { memory_kib: 0x40_0000.., .. } => {
            unsupported("Libgcrypt's Argon2id takes less than 4 GiB")
        }
        Derivation::Argon2id { .. } if bytes > 64 && !api.is_at_least(c"1.10.2") => {
            unsupported("before 1.10.2, Libgcrypt's Argon2id is wrong for more than 64 bytes")
        }
        Derivation::Argon2id { memory_kib, iterations, lanes } => {
            let costs = vec![bytes, iterations.into(), memory_kib.into(), lanes.into()];
            through_a_handle(api, [ARGON2, ARGON2ID], costs, task)
        }
    }
}

fn in_one_call(
    api: &'static Api,
    [function, variant]: [c_int; 2],
    iterations: u32,
    task: &ValidatedTask,
) -> Built {
    let salt = task.salt.clone();
    deriving("gcry_kdf_derive".into(), task, move |password, key| {
        // SAFETY: each buffer comes with its length.
        #[rustfmt::skip]
        let status = unsafe {
            (api.c.kdf_derive)(
                password.as_ptr(), password.len(), function, variant,
                salt.as_ptr(), salt.len(), iterations.into(), key.len(), key.as_mut_ptr(),
            )
        };
        api.check("gcry_kdf_derive", status)
    })
}

/// Argon2's lanes run one after another, since Libgcrypt starts no threads of its own.
fn through_a_handle(
    api: &'static Api,
    [function, variant]: [c_int; 2],
    numbers: Vec<c_ulong>,
    task: &ValidatedTask,
) -> Built {
    let c = api.kdf.as_ref().ok_or_else(|| task.missing_from(&api.name))?;
    let info = task.info.clone();
    // HKDF's salt is the key of an HMAC, and is given as that.
    let (salt, key) = match function {
        HKDF => (Vec::new(), task.salt.clone()),
        _ => (task.salt.clone(), Vec::new()),
    };
    let or_null = |part: &[u8]| if part.is_empty() { null() } else { part.as_ptr() };
    deriving("gcry_kdf_compute".into(), task, move |input, output| {
        // SAFETY: each buffer comes with its length, and outlives the handle, which only borrows.
        unsafe {
            #[rustfmt::skip]
            let open = |handle| (c.open)(
                handle, function, variant, numbers.as_ptr(), numbers.len() as u32,
                input.as_ptr(), input.len(), or_null(&salt), salt.len(),
                or_null(&key), key.len(), or_null(&info), info.len(),
            );
            let handle = api.create("gcry_kdf_open", c.close, &open)?;
            api.check("gcry_kdf_compute", (c.compute)(handle.get(), null_mut()))?;
            let status = (c.r#final)(handle.get(), output.len(), output.as_mut_ptr());
            api.check("gcry_kdf_final", status)
        }
    })
}
