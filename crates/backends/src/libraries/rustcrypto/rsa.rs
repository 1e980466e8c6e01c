//! RSA.

use getrandom::SysRng;
use getrandom::rand_core::UnwrapErr;
use protocol::Operation::{Decrypt, Encrypt, Export, Keygen, Sign, Verify};
use rsa::{PrivateKey, PublicKey};
use sha2::Sha256;

use super::keys::{export, pair, private, public};
use super::support::NAME;
use crate::adapter::engine::Built;
use crate::adapter::engines::calls::{allocating, generating, verifying};
use crate::adapter::refusal::{bad, failed};
use crate::adapter::scheme::Padding::{self, Oaep, Pkcs1Encryption, Pkcs1Signature, Pss};
use crate::adapter::task::ValidatedTask;

pub(super) fn engine(bits: usize, padding: Padding, task: &ValidatedTask) -> Built {
    let private = || private::<PrivateKey>(task);
    let public = || public::<PublicKey>(&task.public_key);
    let signature = task.signature.clone();
    match (task.operation, padding) {
        (Keygen, _) => generating(
            "PrivateKey::new",
            move || PrivateKey::new(&mut UnwrapErr(SysRng), bits).map_err(failed),
            |key| pair(key, &key.to_public_key()),
        ),
        (Export, _) => export(private()?.to_public_key()),
        (Sign, Pkcs1Signature) => {
            let key = private()?;
            allocating("pkcs1v15_sign", move |text| {
                key.pkcs1v15_sign::<Sha256>(text).map_err(failed)
            })
        }
        (Sign, Pss) => {
            let key = private()?;
            allocating("pss_sign", move |text| key.pss_sign::<Sha256>(text).map_err(failed))
        }
        (Verify, Pkcs1Signature) => {
            let key = public()?;
            verifying("pkcs1v15_verify", move |text| {
                Ok(key.pkcs1v15_verify::<Sha256>(text, &signature).is_ok())
            })
        }
        (Verify, Pss) => {
            let key = public()?;
            verifying("pss_verify", move |text| {
                Ok(key.pss_verify::<Sha256>(text, &signature).is_ok())
            })
        }
        (Encrypt, Pkcs1Encryption) => {
            let key = public()?;
            allocating("pkcs1v15_encrypt", move |text| key.pkcs1v15_encrypt(text).map_err(failed))
        }
        (Encrypt, Oaep) => {
            let key = public()?;
            allocating("oaep_encrypt", move |text| key.oaep_encrypt::<Sha256>(text).map_err(failed))
        }
        (Decrypt, Pkcs1Encryption) => {
            let key = private()?;
            allocating("pkcs1v15_decrypt", move |text| {
                key.pkcs1v15_decrypt(text).map_err(|_| bad("ciphertext"))
            })
        }
        (Decrypt, Oaep) => {
            let key = private()?;
            allocating("oaep_decrypt", move |text| {
                key.oaep_decrypt::<Sha256>(text).map_err(|_| bad("ciphertext"))
            })
        }
        _ => Err(task.missing_from(NAME)),
    }
}
