//! PBKDF2 and HKDF.

use std::num::NonZeroU32;

use ring::{hkdf, pbkdf2};

use crate::adapter::derivation::Derivation;
use crate::adapter::engine::{About, Built};
use crate::adapter::engines::calls::deriving;
use crate::adapter::refusal::failed;
use crate::adapter::task::ValidatedTask;

struct Length(usize);

impl hkdf::KeyType for Length {
    fn len(&self) -> usize {
        self.0
    }
}

pub(super) fn engine(derivation: Derivation, task: &ValidatedTask) -> Built {
    let (salt, info) = (task.salt.clone(), task.info.clone());
    match (derivation, task.primitive.as_str()) {
        (Derivation::Pbkdf2 { iterations }, hash @ ("sha256" | "sha512")) => {
            let hash = match hash {
                "sha256" => pbkdf2::PBKDF2_HMAC_SHA256,
                _ => pbkdf2::PBKDF2_HMAC_SHA512,
            };
            let iterations = NonZeroU32::try_from(iterations).map_err(failed)?;
            deriving(About::one_shot("pbkdf2::derive"), task, move |password, key| {
                pbkdf2::derive(hash, iterations, &salt, password, key);
                Ok(())
            })
        }
        (Derivation::Hkdf, "sha256") => {
            deriving(About::one_shot("Salt::extract and Prk::expand"), task, move |secret, key| {
                let extracted = hkdf::Salt::new(hkdf::HKDF_SHA256, &salt).extract(secret);
                let info = [info.as_slice()];
                let expanded = extracted.expand(&info, Length(key.len())).map_err(failed)?;
                expanded.fill(key).map_err(failed)
            })
        }
        _ => Err(task.missing_from("ring")),
    }
}
