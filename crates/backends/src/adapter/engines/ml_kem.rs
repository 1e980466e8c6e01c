//! The operations of ML-KEM, for libraries that take the encodings of FIPS 203 in each call.

#![allow(unsafe_code)]

use protocol::Operation;

use crate::adapter::engine::Built;
use crate::adapter::engines::calls::{field, generating, keeping, key_pair, parsing, writing};
use crate::adapter::keys::der_keys::unreadable;
use crate::adapter::refusal::{Result, bad, unsupported};
use crate::adapter::task::ValidatedTask;

pub(crate) const SECRET_BYTES: usize = 32;

/// `size` is the number in the algorithm's name.
///
/// # Safety
/// Each buffer must have the length that FIPS 203 gives it at that size.
pub(crate) trait MlKem: Sync {
    fn api(&self) -> &'static str;
    unsafe fn generate(&self, size: u16, public: &mut [u8], private: &mut [u8]) -> Result<()>;
    unsafe fn seal(&self, size: u16, key: &[u8], text: &mut [u8], secret: &mut [u8]) -> Result<()>;
    unsafe fn open(&self, size: u16, key: &[u8], text: &[u8], secret: &mut [u8]) -> Result<()>;
}

/// Those of the public key, the private key and the ciphertext.
pub(crate) fn lengths(size: u16) -> [usize; 3] {
    match size {
        512 => [800, 1632, 768],
        768 => [1184, 2400, 1088],
        _ => [1568, 3168, 1568],
    }
}

pub(crate) fn engine(library: &'static dyn MlKem, size: u16, task: &ValidatedTask) -> Built {
    let [public_bytes, private_bytes, text_bytes] = lengths(size);
    let of_length = |key: &Vec<u8>, bytes| match key.len() == bytes {
        true => Ok(key.clone()),
        false => Err(unreadable("it has the wrong length")),
    };
    match task.operation {
        Operation::Keygen => {
            let generate = move || {
                let (mut private, mut public) = (vec![0; private_bytes], vec![0; public_bytes]);
                // SAFETY: both have the lengths of this size.
                unsafe { library.generate(size, &mut public, &mut private) }?;
                Ok((private, public))
            };
            generating(library.api(), generate, |(private, public)| Ok(key_pair(private, public)))
        }
        Operation::Encapsulate => {
            let key = of_length(&task.public_key, public_bytes)?;
            let seal = move |output: &mut [u8]| {
                let mut secret = [0; SECRET_BYTES];
                // SAFETY: all three have the lengths of this size.
                unsafe { library.seal(size, &key, &mut output[..text_bytes], &mut secret) }?;
                Ok((text_bytes, secret))
            };
            keeping(parsing(library.api()), seal, |secret| Ok(field("secret", secret)))
        }
        Operation::Decapsulate if task.private_key.is_empty() => {
            unsupported("this library reads the expanded private key, not the seed")
        }
        Operation::Decapsulate => {
            let key = of_length(&task.private_key, private_bytes)?;
            writing(parsing(library.api()), move |text, output| {
                if text.len() != text_bytes {
                    return Err(bad("ciphertext"));
                }
                // SAFETY: all three have the lengths of this size.
                unsafe { library.open(size, &key, text, &mut output[..SECRET_BYTES]) }?;
                Ok(SECRET_BYTES)
            })
        }
        _ => unsupported("this library has no call that takes the public key out of a private one"),
    }
}
