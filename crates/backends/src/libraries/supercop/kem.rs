//! `crypto_kem`, as ML-KEM.

use protocol::Operation;

use super::api::Api;
use super::fence::Room;
use super::key_pair::{NO_EXPORT, Sizes, key, keygen};
use crate::adapter::engine::{Built, put};
use crate::adapter::engines::calls::{field, keeping, parsing, writing};
use crate::adapter::engines::ml_kem::{self, SECRET_BYTES};
use crate::adapter::keys::encoding::sized;
use crate::adapter::refusal::{bad, unsupported};
use crate::adapter::scheme::Scheme;
use crate::adapter::task::ValidatedTask;

pub(super) fn engine(api: &Api, size: u16, task: &ValidatedTask) -> Built {
    // Only this one has known answers, and tells a KEM's `_keypair` from a signature's.
    api.require(&api.decapsulate, task)?;
    let [public_key, private_key, output] = ml_kem::lengths(size);
    let sizes = Sizes { public_key, private_key, output };
    match task.operation {
        Operation::Keygen => {
            keygen(api.require(&api.kem_key_pair, task)?, Scheme::MlKem(size), &sizes)
        }
        Operation::Encapsulate => encapsulate(api, &sizes, task),
        Operation::Decapsulate => decapsulate(api, &sizes, task),
        _ => unsupported(NO_EXPORT),
    }
}

fn encapsulate(api: &Api, sizes: &Sizes, task: &ValidatedTask) -> Built {
    let (seal, key) =
        (api.require(&api.encapsulate, task)?, key(&task.public_key, sizes.public_key)?);
    let (mut text, mut secret) = (Room::new(sizes.output), Room::new(SECRET_BYTES));
    let call = move |output: &mut [u8]| {
        // SAFETY: each has room for that of any size of ML-KEM.
        seal.check(unsafe { (seal.call)(text.as_mut_ptr(), secret.as_mut_ptr(), key.as_ptr()) })?;
        let secret = sized::<SECRET_BYTES>(secret.written_by(seal.name)?)?;
        Ok((put(text.written_by(seal.name)?, output), secret))
    };
    keeping(parsing(seal.name), call, |secret| Ok(field("secret", secret)))
}

fn decapsulate(api: &Api, sizes: &Sizes, task: &ValidatedTask) -> Built {
    let open = api.require(&api.decapsulate, task)?;
    let key = key(&task.private_key, sizes.private_key)?;
    let (mut text, mut secret) = (Room::new(sizes.output), Room::new(SECRET_BYTES));
    writing(parsing(open.name), move |input, output| {
        if input.len() != text.contents_mut().len() {
            return Err(bad("ciphertext"));
        }
        put(input, text.contents_mut());
        // SAFETY: each has room for that of any size of ML-KEM.
        let status = unsafe { (open.call)(secret.as_mut_ptr(), text.as_ptr(), key.as_ptr()) };
        let secret = secret.written_by(open.name)?;
        if status == 0 { Ok(put(secret, output)) } else { Err(bad("ciphertext")) }
    })
}
