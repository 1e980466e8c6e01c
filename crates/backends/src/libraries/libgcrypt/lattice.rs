//! Libgcrypt's ML-KEM, from 1.11, and ML-DSA, from 1.12.

use std::ffi::c_int;
use std::ptr::null;

use protocol::Operation;

use super::api::{Api, Kem};
use super::expression::{Expression, require_room_for};
use crate::adapter::engine::{Built, put};
use crate::adapter::engines::calls::{generating, key_pair, parsing, verifying, writing};
use crate::adapter::engines::ml_kem::MlKem;
use crate::adapter::keys::der_keys::unreadable;
use crate::adapter::refusal::{Result, unsupported};
use crate::adapter::task::ValidatedTask;

/// The functions, and the number in `enum gcry_kem_algos`.
fn kem(api: &Api, size: u16) -> (&Kem, c_int) {
    (api.kem.as_ref().expect("`engine` has looked"), c_int::from(size / 256 + 1))
}

impl MlKem for Api {
    fn api(&self) -> &'static str {
        "gcry_kem"
    }

    unsafe fn generate(&self, size: u16, public: &mut [u8], private: &mut [u8]) -> Result<()> {
        let (c, number) = kem(self, size);
        // SAFETY: the caller vouches for the lengths.
        let status = unsafe {
            (c.keypair)(
                number,
                public.as_mut_ptr(),
                public.len(),
                private.as_mut_ptr(),
                private.len(),
            )
        };
        self.check("gcry_kem_keypair", status)
    }

    unsafe fn seal(&self, size: u16, key: &[u8], text: &mut [u8], secret: &mut [u8]) -> Result<()> {
        let (c, number) = kem(self, size);
        // SAFETY: the caller vouches for the lengths.
        #[rustfmt::skip]
        let status = unsafe {
            (c.encap)(
                number, key.as_ptr(), key.len(), text.as_mut_ptr(), text.len(),
                secret.as_mut_ptr(), secret.len(), null(), 0,
            )
        };
        self.check("gcry_kem_encap", status)
    }

    unsafe fn open(&self, size: u16, key: &[u8], text: &[u8], secret: &mut [u8]) -> Result<()> {
        let (c, number) = kem(self, size);
        // SAFETY: the caller vouches for the lengths.
        #[rustfmt::skip]
        let status = unsafe {
            (c.decap)(
                number, key.as_ptr(), key.len(), text.as_ptr(), text.len(),
                secret.as_mut_ptr(), secret.len(), null(), 0,
            )
        };
        self.check("gcry_kem_decap", status)
    }
}

pub(super) fn ml_dsa(api: &'static Api, size: u16, task: &ValidatedTask) -> Built {
    // Libgcrypt keeps the names from before the standard.
    let (name, public_bytes, private_bytes) = match size {
        44 => (c"dilithium2", 1312, 2560),
        65 => (c"dilithium3", 1952, 4032),
        _ => (c"dilithium5", 2592, 4896),
    };
    // SAFETY: it takes a C string.
    if unsafe { (api.c.pk_map_name)(name.as_ptr()) } == 0 {
        return Err(task.missing_from(&api.name));
    }
    let name = name.to_bytes();
    let key = |pattern, key: &[u8], bytes| match key.len() == bytes {
        true => Expression::new(api, pattern, &[name, key]),
        false => Err(unreadable("it has the wrong length")),
    };
    // 1.12 refuses an empty context, so FIPS 204's prefix for one is put before the message here.
    let data = move |message: &[u8]| {
        let prefixed = [&[0, 0], message].concat();
        Expression::new(api, c"(data(flags no-prefix)(value %b))", &[&prefixed])
    };
    require_room_for(task.bytes.saturating_add(2))?;
    match task.operation {
        Operation::Keygen => {
            // 1.12 fails where it should draw the seed itself.
            let kind = move || Expression::new(api, c"(genkey(%b(S%b)))", &[name, &api.random()]);
            let pair = |key: &Expression| Ok(key_pair(key.part(c"s")?, key.part(c"p")?));
            generating("gcry_pk_genkey", move || kind()?.generate(), pair)
        }
        Operation::Export => {
            unsupported("Libgcrypt has no call that takes the public key out of a private one")
        }
        Operation::Sign if task.private_key.is_empty() => {
            unsupported("this library reads the expanded private key, not the seed")
        }
        Operation::Sign => {
            let key = key(c"(private-key(%b(s%b)))", &task.private_key, private_bytes)?;
            writing(parsing("gcry_pk_sign"), move |message, output| {
                Ok(put(&key.sign(&data(message)?)?.part(c"s")?, output))
            })
        }
        _ => {
            let key = key(c"(public-key(%b(p%b)))", &task.public_key, public_bytes)?;
            let signature = Expression::new(api, c"(sig-val(%b(s%b)))", &[name, &task.signature])?;
            verifying(parsing("gcry_pk_verify"), move |message| {
                Ok(key.verifies(&signature, &data(message)?))
            })
        }
    }
}
