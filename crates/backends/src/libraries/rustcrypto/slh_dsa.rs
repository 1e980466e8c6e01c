//! SLH-DSA.

use getrandom::SysRng;
use getrandom::rand_core::UnwrapErr;
use protocol::Operation::{Export, Keygen, Sign, Verify};
use slh_dsa::signature::{RandomizedSigner, Verifier};
use slh_dsa::{ParameterSet, Signature, SigningKey, VerifyingKey};

use super::support::NAME;
use crate::adapter::engine::{Built, put};
use crate::adapter::engines::calls::{generating, key_pair, verifying, writing};
use crate::adapter::keys::der_keys::unreadable;
use crate::adapter::refusal::failed;
use crate::adapter::task::ValidatedTask;

pub(super) fn engine<P: ParameterSet + 'static>(task: &ValidatedTask) -> Built {
    let private = || SigningKey::<P>::try_from(task.private_key.as_slice()).map_err(unreadable);
    match task.operation {
        Keygen => generating(
            "SigningKey::new",
            || Ok(SigningKey::<P>::new(&mut UnwrapErr(SysRng))),
            |key| Ok(key_pair(key.to_bytes(), key.as_ref().to_bytes())),
        ),
        Export => {
            let key = private()?;
            writing("VerifyingKey::to_bytes", move |_, output| {
                Ok(put(&key.as_ref().to_bytes(), output))
            })
        }
        Sign => {
            let key = private()?;
            writing("RandomizedSigner::try_sign_with_rng", move |message, output| {
                let signature = key.try_sign_with_rng(&mut SysRng, message).map_err(failed)?;
                Ok(put(&signature.to_bytes(), output))
            })
        }
        Verify => {
            let key =
                VerifyingKey::<P>::try_from(task.public_key.as_slice()).map_err(unreadable)?;
            let bytes = task.signature.clone();
            verifying("Verifier::verify", move |message| {
                let signature = Signature::try_from(bytes.as_slice());
                Ok(signature.and_then(|signature| key.verify(message, &signature)).is_ok())
            })
        }
        _ => Err(task.missing_from(NAME)),
    }
}
