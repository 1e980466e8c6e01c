//! ML-KEM and ML-DSA. Both crates keep a private key as its seed.

use getrandom::SysRng;
use ml_dsa::{MlDsaParams, Signature, SigningKey, VerifyingKey};
use ml_kem::kem::Decapsulator;
use ml_kem::{Decapsulate, Encapsulate, Generate, Kem, KeyExport, KeyInit, TryKeyInit};
use protocol::Fields;
use protocol::Operation::{Decapsulate as Open, Encapsulate as Seal, Export, Keygen, Sign, Verify};

use super::support::NAME;
use crate::adapter::engine::{Built, put};
use crate::adapter::engines::calls::{field, generating, keeping, verifying, writing};
use crate::adapter::keys::der_keys::unreadable;
use crate::adapter::refusal::{Result, bad, failed, unsupported};
use crate::adapter::task::ValidatedTask;

fn from_seed<K: KeyInit>(task: &ValidatedTask) -> Result<K> {
    if task.seed.is_empty() {
        return unsupported("this library reads the seed, not the expanded private key");
    }
    K::new_from_slice(&task.seed).map_err(unreadable)
}

fn seeded_pair(private: &impl KeyExport, public: &impl KeyExport) -> Fields {
    field("seed", private.to_bytes()).with_bytes("public_key", public.to_bytes().to_vec())
}

pub(super) fn ml_kem<K>(task: &ValidatedTask) -> Built
where
    K: Kem<DecapsulationKey: Decapsulate + KeyInit + KeyExport + Send, EncapsulationKey: Send>,
{
    match task.operation {
        Keygen => generating(
            "DecapsulationKey::try_generate",
            || K::DecapsulationKey::try_generate().map_err(failed),
            |key| Ok(seeded_pair(key, key.encapsulation_key())),
        ),
        Export => {
            let key: K::DecapsulationKey = from_seed(task)?;
            writing("KeyExport::to_bytes", move |_, output| {
                Ok(put(&key.encapsulation_key().to_bytes(), output))
            })
        }
        Seal => {
            let key = K::EncapsulationKey::new_from_slice(&task.public_key).map_err(unreadable)?;
            let call = move |output: &mut [u8]| {
                let (ciphertext, secret) = key.encapsulate();
                Ok((put(&ciphertext, output), secret))
            };
            keeping("Encapsulate::encapsulate", call, |secret| Ok(field("secret", secret)))
        }
        Open => {
            let key: K::DecapsulationKey = from_seed(task)?;
            writing("Decapsulate::decapsulate_slice", move |ciphertext, output| {
                Ok(put(&key.decapsulate_slice(ciphertext).map_err(|_| bad("ciphertext"))?, output))
            })
        }
        _ => Err(task.missing_from(NAME)),
    }
}

pub(super) fn ml_dsa<P: MlDsaParams + 'static>(task: &ValidatedTask) -> Built {
    match task.operation {
        Keygen => generating(
            "SigningKey::try_generate",
            || SigningKey::<P>::try_generate().map_err(failed),
            |key| Ok(seeded_pair(key, key.as_ref())),
        ),
        Export => {
            let key: SigningKey<P> = from_seed(task)?;
            writing("VerifyingKey::encode", move |_, output| {
                Ok(put(&key.as_ref().encode(), output))
            })
        }
        Sign => {
            let key: SigningKey<P> = from_seed(task)?;
            writing("ExpandedSigningKey::sign_randomized", move |message, output| {
                let signature = key.expanded_key().sign_randomized(message, &[], &mut SysRng);
                Ok(put(&signature.map_err(failed)?.encode(), output))
            })
        }
        Verify => {
            let key = VerifyingKey::<P>::new_from_slice(&task.public_key).map_err(unreadable)?;
            let bytes = task.signature.clone();
            verifying("VerifyingKey::verify_with_context", move |message| {
                let signature = Signature::try_from(bytes.as_slice());
                Ok(signature
                    .is_ok_and(|signature| key.verify_with_context(message, &[], &signature)))
            })
        }
        _ => Err(task.missing_from(NAME)),
    }
}
