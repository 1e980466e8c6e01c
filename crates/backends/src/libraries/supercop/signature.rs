//! `crypto_sign`, whose signed message is the signature and then the message.

use protocol::Operation;

use super::api::{Api, beyond_the_interface};
use super::fence::Room;
use super::key_pair::{NO_EXPORT, Sizes, key, keygen};
use crate::adapter::engine::{About, Built, put};
use crate::adapter::engines::calls::{verifying, writing};
use crate::adapter::engines::split::lock;
use crate::adapter::keys::der_keys::{unwrap_private, unwrap_public};
use crate::adapter::keys::encoding::sized;
use crate::adapter::refusal::{Result, failed, unsupported};
use crate::adapter::scheme::{Scheme, Tuning};
use crate::adapter::task::ValidatedTask;

pub(super) fn engine(api: &Api, scheme: Scheme, task: &ValidatedTask) -> Built {
    let [public_key, private_key, output] = match scheme {
        Scheme::Ed25519 => [32, 64, 64],
        Scheme::MlDsa(44) => [1312, 2560, 2420],
        Scheme::MlDsa(65) => [1952, 4032, 3309],
        Scheme::MlDsa(87) => [2592, 4896, 4627],
        Scheme::SlhDsa128(Tuning::Small) => [32, 64, 7856],
        Scheme::SlhDsa128(Tuning::Fast) => [32, 64, 17088],
        _ => return Err(beyond_the_interface()),
    };
    let sizes = Sizes { public_key, private_key, output };
    // Only this one has known answers, and tells a signature's `_keypair` from a KEM's.
    api.require(&api.open, task)?;
    match (task.operation, scheme == Scheme::Ed25519) {
        (Operation::Keygen, _) => keygen(api.require(&api.sign_key_pair, task)?, scheme, &sizes),
        (Operation::Sign, true) => sign(api, &sizes, &ed25519_private_key(api, task)?, task),
        (Operation::Sign, false) => sign(api, &sizes, &task.private_key, task),
        (Operation::Verify, true) => {
            verify(api, &sizes, unwrap_public(scheme, &task.public_key)?, task)
        }
        (Operation::Verify, false) => verify(api, &sizes, &task.public_key, task),
        _ => unsupported(NO_EXPORT),
    }
}

/// It is the seed and then the public key, which the interface has no call to work out.
fn ed25519_private_key(api: &Api, task: &ValidatedTask) -> Result<[u8; 64]> {
    let seed = sized(unwrap_private(Scheme::Ed25519, &task.private_key)?)?;
    let expand = || ed25519_dalek::SigningKey::from_bytes(&seed).to_keypair_bytes();
    Ok(*lock(&api.ed25519_keys).entry(seed).or_insert_with(expand))
}

fn about(function: &'static str) -> About {
    About::one_shot(function).noting("copies,parses")
}

fn sign(api: &Api, sizes: &Sizes, private_key: &[u8], task: &ValidatedTask) -> Built {
    let (sign, key) = (api.require(&api.sign, task)?, key(private_key, sizes.private_key)?);
    let (signature_bytes, signed_bytes) = (sizes.output, sizes.output + task.bytes as usize);
    let mut signed = Room::new(signed_bytes);
    writing(about(sign.name), move |message, output| {
        let (to, from, mut length) = (signed.as_mut_ptr(), message.as_ptr(), 0);
        // SAFETY: there is room for the message and the algorithm's signature.
        let status =
            unsafe { (sign.call)(to, &mut length, from, message.len() as u64, key.as_ptr()) };
        let signed = signed.written_by(sign.name)?;
        sign.check(status)?;
        sign.check_length(length, signed_bytes)?;
        if signed[signature_bytes..] != *message {
            return Err(failed(format!(
                "{} did not put the message after the signature",
                sign.name
            )));
        }
        Ok(put(&signed[..signature_bytes], output))
    })
}

/// The function may use as much of its output as the signed message takes.
fn verify(api: &Api, sizes: &Sizes, public_key: &[u8], task: &ValidatedTask) -> Built {
    let (open, key) = (api.require(&api.open, task)?, key(public_key, sizes.public_key)?);
    let signature_bytes = task.signature.len();
    let is_signature = signature_bytes == sizes.output;
    let signed_bytes = signature_bytes + task.bytes as usize;
    let (mut signed, mut opened) = (Room::new(signed_bytes), Room::new(signed_bytes));
    put(&task.signature, signed.contents_mut());
    verifying(about(open.name), move |message| {
        put(message, &mut signed.contents_mut()[signature_bytes..]);
        let (to, from, mut length) = (opened.as_mut_ptr(), signed.as_ptr(), 0);
        // SAFETY: the signed message comes with its length, and the output is as long.
        let status =
            unsafe { (open.call)(to, &mut length, from, signed_bytes as u64, key.as_ptr()) };
        let opened = opened.written_by(open.name)?;
        if status != 0 || !is_signature {
            return Ok(false);
        }
        match opened[..open.check_length(length, message.len())?] == *message {
            true => Ok(true),
            false => Err(failed(format!("{} did not give the message back", open.name))),
        }
    })
}
