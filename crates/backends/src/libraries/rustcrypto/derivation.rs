//! Password hashes and HKDF.

use argon2::{Algorithm, Argon2, Version};
use protocol::Refusal;
use sha2::{Sha256, Sha512};

use super::support::NAME;
use crate::adapter::derivation::Derivation;
use crate::adapter::engine::{About, Built};
use crate::adapter::engines::calls::deriving;
use crate::adapter::refusal::{failed, unsupported};
use crate::adapter::task::ValidatedTask;

const BCRYPT_KEY_BYTES: usize = 72;

pub(super) fn engine(derivation: Derivation, task: &ValidatedTask) -> Built {
    let (salt, info) = (task.salt.clone(), task.info.clone());
    match (derivation, task.primitive.as_str()) {
        (Derivation::Argon2id { memory_kib, iterations, lanes }, _) => {
            let costs =
                argon2::Params::new(memory_kib, iterations, lanes, None).map_err(refused)?;
            let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, costs);
            deriving(About::one_shot("Argon2::hash_password_into"), task, move |password, key| {
                argon2.hash_password_into(password, &salt, key).map_err(failed)
            })
        }
        (Derivation::Scrypt { n, r, p }, _) => {
            let costs = scrypt::Params::new(n.ilog2() as u8, r, p).map_err(refused)?;
            deriving(About::one_shot("scrypt::scrypt"), task, move |password, key| {
                scrypt::scrypt(password, &salt, &costs, key).map_err(failed)
            })
        }
        (Derivation::Bcrypt { cost }, _) => bcrypt(cost, task),
        (Derivation::Pbkdf2 { iterations }, hash @ ("sha256" | "sha512")) => {
            let pbkdf2 = match hash {
                "sha256" => pbkdf2::pbkdf2_hmac::<Sha256>,
                _ => pbkdf2::pbkdf2_hmac::<Sha512>,
            };
            deriving(About::one_shot("pbkdf2::pbkdf2_hmac"), task, move |password, key| {
                pbkdf2(password, &salt, iterations, key);
                Ok(())
            })
        }
        (Derivation::Hkdf, "sha256") => {
            deriving(About::one_shot("Hkdf::new and Hkdf::expand"), task, move |secret, key| {
                hkdf::Hkdf::<Sha256>::new(Some(&salt), secret).expand(&info, key).map_err(failed)
            })
        }
        _ => Err(task.missing_from(NAME)),
    }
}

/// The crate's function that gives raw bytes leaves it to us to end the password with a NUL.
fn bcrypt(cost: u32, task: &ValidatedTask) -> Built {
    if !(4..=31).contains(&cost) {
        return unsupported("bcrypt's cost is from 4 to 31");
    }
    let salt = task.salt.as_slice().try_into().map_err(failed)?;
    deriving(About::one_shot("bcrypt::bcrypt"), task, move |password, hash| {
        let key: Vec<_> = password.iter().copied().chain([0]).take(BCRYPT_KEY_BYTES).collect();
        hash.copy_from_slice(&bcrypt::bcrypt(cost, salt, &key)[..hash.len()]);
        Ok(())
    })
}

fn refused(why: impl std::fmt::Display) -> Refusal {
    Refusal::Unsupported(format!("{NAME} refuses these parameters: {why}"))
}
