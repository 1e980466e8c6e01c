//! Libgcrypt's RSA.

use pkcs8::EncodePrivateKey;
use protocol::{Operation, Reply};
use rsa::{BoxedUint, PrivateKey};

use super::api::Api;
use super::expression::Expression;
use super::hashes::{Digest, hash_number};
use crate::adapter::engine::{Built, put};
use crate::adapter::engines::calls::{generating, key_pair, parsing, verifying, writing};
use crate::adapter::engines::hashing::Hasher;
use crate::adapter::keys::der_keys::{unreadable, unwrap_pkcs8, unwrap_public, wrap_public};
use crate::adapter::keys::encoding::{export, integers, sequence, widened};
use crate::adapter::refusal::{Result, bad, failed, unsupported};
use crate::adapter::scheme::{Padding, Scheme};
use crate::adapter::task::ValidatedTask;

pub(super) fn engine(
    api: &'static Api,
    bits: usize,
    padding: Padding,
    task: &ValidatedTask,
) -> Built {
    let scheme = Scheme::Rsa(bits, padding);
    let not_rsa = || unreadable("it is not of RSA");
    let numbers = || integers::<9>(unwrap_pkcs8(scheme, &task.private_key)?).ok_or_else(not_rsa);
    let private = || {
        // Libgcrypt's `u` is the inverse of `p`, where PKCS#1 has that of `q`.
        let [_, n, e, d, q, p, _, _, u] = numbers()?;
        let pattern = c"(private-key(rsa(n%b)(e%b)(d%b)(p%b)(q%b)(u%b)))";
        Expression::new(api, pattern, &[n, e, d, p, q, u])
    };
    let public = || {
        let numbers =
            integers::<2>(unwrap_public(scheme, &task.public_key)?).ok_or_else(not_rsa)?;
        Expression::new(api, c"(public-key(rsa(n%b)(e%b)))", &numbers)
    };
    let padded = move |text: &[u8]| {
        let pattern = match padding {
            Padding::Pkcs1Signature => c"(data(flags pkcs1)(hash sha256 %b))",
            Padding::Pss => c"(data(flags pss)(salt-length 2:32)(hash sha256 %b))",
            Padding::Pkcs1Encryption => c"(data(flags pkcs1)(value %b))",
            Padding::Oaep => c"(data(flags oaep)(hash-algo sha256)(value %b))",
        };
        Expression::new(api, pattern, &[text])
    };
    let hashed = || -> Result<_> {
        let number = hash_number("sha256").expect("SHA-256 is listed");
        let (mut hash, mut digest) = (Digest::new(api, number, Vec::new())?, [0; 32]);
        Ok(move |message: &[u8]| hash.digest(message, &mut digest).and_then(|_| padded(&digest)))
    };
    let put_wide = move |number: Vec<u8>, output: &mut [u8]| {
        Ok(put(&widened(&number, bits / 8).ok_or_else(|| failed("the key is too long"))?, output))
    };
    match task.operation {
        Operation::Keygen => {
            let pattern = c"(genkey(rsa(nbits %b)(rsa-use-e 5:65537)))";
            let kind = Expression::new(api, pattern, &[bits.to_string().as_bytes()])?;
            generating("gcry_pk_genkey", move || kind.generate(), move |key| pair(scheme, key))
        }
        Operation::Export => export(scheme, sequence(&numbers()?[1..3])?),
        Operation::Sign => {
            let (key, mut hashed) = (private()?, hashed()?);
            writing(parsing("gcry_pk_sign"), move |message, output| {
                put_wide(key.sign(&hashed(message)?)?.part(c"s")?, output)
            })
        }
        Operation::Verify => {
            let (key, mut hashed) = (public()?, hashed()?);
            let signature = Expression::new(api, c"(sig-val(rsa(s%b)))", &[&task.signature])?;
            verifying(parsing("gcry_pk_verify"), move |message| {
                Ok(key.verifies(&signature, &hashed(message)?))
            })
        }
        Operation::Encrypt if task.bytes == 0 => unsupported("Libgcrypt encrypts no empty message"),
        Operation::Encrypt => {
            let key = public()?;
            writing(parsing("gcry_pk_encrypt"), move |message, output| {
                put_wide(key.encrypt(&padded(message)?)?.part(c"a")?, output)
            })
        }
        _ => {
            let key = private()?;
            let pattern = match padding {
                Padding::Oaep => c"(enc-val(flags oaep)(hash-algo sha256)(rsa(a%b)))",
                _ => c"(enc-val(flags pkcs1)(rsa(a%b)))",
            };
            writing(parsing("gcry_pk_decrypt"), move |text, output| {
                let opened = key.decrypt(&Expression::new(api, pattern, &[text])?);
                Ok(put(&opened.map_err(|_| bad("padding"))?.part(c"value")?, output))
            })
        }
    }
}

/// PKCS#1 has more numbers than Libgcrypt keeps, so the `rsa` crate works them out, off the clock.
fn pair(scheme: Scheme, key: &Expression) -> Reply {
    let number = |name| key.part(name).map(|bytes| BoxedUint::from_be_slice_vartime(&bytes));
    let primes = vec![number(c"p")?, number(c"q")?];
    let private = PrivateKey::from_components(number(c"n")?, number(c"e")?, number(c"d")?, primes);
    let private = private.map_err(failed)?.to_pkcs8_der().map_err(failed)?;
    let public = sequence(&[&key.part(c"n")?, &key.part(c"e")?])?;
    Ok(key_pair(private.as_bytes(), wrap_public(scheme, &public)?))
}
