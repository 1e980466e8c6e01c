//! Botan's password hashes, and its HKDF.

use std::ffi::{CString, c_int};
use std::ptr::null_mut;

use base64::Engine;
use base64::alphabet::BCRYPT;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

use super::api::Api;
use super::names;
use crate::adapter::derivation::Derivation;
use crate::adapter::engine::{About, Built};
use crate::adapter::engines::calls::deriving;
use crate::adapter::ffi::Pointer;
use crate::adapter::refusal::{failed, unsupported};
use crate::adapter::task::ValidatedTask;

/// Where the hash is in `$2a$10$`, the salt and the hash.
const BCRYPT_HASH: std::ops::Range<usize> = 29..60;
const BCRYPT_SALT_BYTES: usize = 16;

pub(super) fn engine(api: &'static Api, function: Derivation, task: &ValidatedTask) -> Built {
    let unknown = || task.unknown_in(&api.name);
    let on_hash =
        |name: &str| CString::new(format!("{name}({})", names::hash(&task.primitive)?)).ok();
    let (salt, mut about) = (task.salt.clone(), About::one_shot("botan_pwdhash"));
    let (name, costs) = match function {
        Derivation::Argon2id { memory_kib, iterations, lanes } => {
            if api.major >= 3 && lanes > 1 {
                about = about.noting("threads");
            }
            (c"Argon2id".into(), [memory_kib, iterations, lanes].map(|cost| cost as usize))
        }
        Derivation::Scrypt { n, r, p } => (c"Scrypt".into(), [n as usize, r as usize, p as usize]),
        Derivation::Pbkdf2 { iterations } => {
            (on_hash("PBKDF2").ok_or_else(unknown)?, [iterations as usize, 0, 0])
        }
        Derivation::Hkdf => return hkdf(api, on_hash("HKDF").ok_or_else(unknown)?, task),
        Derivation::Bcrypt { cost } => return bcrypt(api, cost, task),
    };
    deriving(about, task, move |password, output| {
        // A length of 0 asks Botan to look for a NUL.
        let from = if password.is_empty() { c"".as_ptr().cast() } else { password.as_ptr() };
        let (room, bytes, [a, b, c]) = (output.as_mut_ptr(), output.len(), costs);
        // SAFETY: the name is a C string, and each buffer comes with its length.
        #[rustfmt::skip]
        let status = unsafe {
            (api.c.pwdhash)(
                name.as_ptr(), a, b, c, room, bytes,
                from, password.len(), salt.as_ptr(), salt.len(),
            )
        };
        api.check("botan_pwdhash", status)
    })
}

fn hkdf(api: &'static Api, name: CString, task: &ValidatedTask) -> Built {
    let (salt, info) = (task.salt.clone(), task.info.clone());
    deriving("botan_kdf".into(), task, move |secret, output| {
        // SAFETY: the name is a C string, and each buffer comes with its length.
        #[rustfmt::skip]
        let status = unsafe {
            (api.c.kdf)(
                name.as_ptr(), output.as_mut_ptr(), output.len(), secret.as_ptr(), secret.len(),
                salt.as_ptr(), salt.len(), info.as_ptr(), info.len(),
            )
        };
        api.check("botan_kdf", status)
    })
}

/// Botan draws the salt from a generator, so it is given one that has only ours.
fn bcrypt(api: &'static Api, cost: u32, task: &ValidatedTask) -> Built {
    let c = api.bcrypt.as_ref().ok_or_else(|| task.missing_from(&api.name))?;
    if !(4..=18).contains(&cost) {
        return unsupported("Botan's bcrypt takes a cost of 4 to 18");
    }
    let mut salt = <[u8; BCRYPT_SALT_BYTES]>::try_from(&*task.salt).map_err(failed)?;
    deriving("botan_bcrypt_generate".into(), task, move |password, output| {
        let Ok(password) = CString::new(password) else {
            return unsupported("Botan's bcrypt takes no NUL in a password");
        };
        let (mut text, mut length, salt) = ([0; 64], 64, salt.as_mut_ptr().cast());
        // SAFETY: the salt outlives the generator, which needs no other callback. The password is
        // a C string, and the text comes with its length.
        let status = unsafe {
            let none = null_mut();
            let init = |new| (c.rng_init_custom)(new, c"salt".as_ptr(), salt, supply, none, none);
            let generator = api.create("botan_rng_init_custom", api.c.rng_destroy, &init)?;
            let (to, password) = (text.as_mut_ptr(), password.as_ptr());
            (c.bcrypt_generate)(to, &mut length, password, generator.get(), cost as usize, 0)
        };
        api.check("botan_bcrypt_generate", status)?;
        let decoded = GeneralPurpose::new(&BCRYPT, NO_PAD).decode_slice(&text[BCRYPT_HASH], output);
        decoded.map(drop).map_err(failed)
    })
}

/// # Safety
/// `salt` holds a salt, and `output` has room for `bytes`.
unsafe extern "C" fn supply(salt: Pointer, output: *mut u8, bytes: usize) -> c_int {
    if bytes != BCRYPT_SALT_BYTES {
        return -1;
    }
    // SAFETY: the caller vouches for both.
    unsafe { output.copy_from_nonoverlapping(salt.cast(), bytes) };
    0
}
