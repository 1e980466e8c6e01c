//! Libgcrypt's ECDSA, ECDH, Ed25519, X25519 and SM2 signatures.

use std::ffi::c_int;
use std::ptr::null;

use protocol::{Operation, Refusal, Reply};

use super::api::Api;
use super::expression::{Expression, require_room_for};
use super::hashes::{Digest, hash_number};
use crate::adapter::engine::{Built, put};
use crate::adapter::engines::calls::{field, generating, keeping, parsing, verifying, writing};
use crate::adapter::engines::hashing::Hasher;
use crate::adapter::engines::x25519::{Bytes32, X25519};
use crate::adapter::keys::der_keys::{unwrap_private, unwrap_public, wrap_public};
use crate::adapter::keys::encoding::{
    curve_pair, export, field_bytes, integers, private_scalar, sequence, widened, wrapped_pair,
};
use crate::adapter::refusal::{Result, failed};
use crate::adapter::scheme::{Curve, SM2_SIGNER, Scheme};
use crate::adapter::task::ValidatedTask;

const CURVE_25519: c_int = 1;

/// The keys of one scheme.
#[derive(Clone, Copy)]
struct Keys {
    api: &'static Api,
    scheme: Scheme,
    curve: &'static [u8],
    flag: &'static [u8],
}

pub(super) fn engine(api: &'static Api, scheme: Scheme, task: &ValidatedTask) -> Built {
    let (curve, flag): (&[u8], &[u8]) = match scheme {
        Scheme::Ed25519 => (b"Ed25519", b"eddsa"),
        Scheme::Sm2Signature if !api.is_at_least(c"1.9.0") => {
            return Err(task.missing_from(&api.name));
        }
        Scheme::Sm2Signature => (b"sm2p256v1", b"sm2"),
        Scheme::Ecdsa(Curve::P256) | Scheme::Ecdh(Curve::P256) => (b"NIST P-256", b"nocomp"),
        Scheme::Ecdsa(Curve::P384) | Scheme::Ecdh(Curve::P384) => (b"NIST P-384", b"nocomp"),
        _ => (b"secp256k1", b"nocomp"),
    };
    let keys = Keys { api, scheme, curve, flag };
    let peer = || {
        let point = unwrap_public(scheme, &task.peer_key)?;
        Expression::new(api, c"(enc-val(ecdh(e%b)))", &[point])
    };
    match task.operation {
        Operation::Keygen => {
            let kind = Expression::new(api, c"(genkey(ecc(curve %b)(flags %b)))", &[curve, flag])?;
            generating("gcry_pk_genkey", move || kind.generate(), move |key| keys.pair(key))
        }
        Operation::Export => export(scheme, keys.private(task)?.1),
        Operation::Sign => keys.signer(task),
        Operation::Verify => keys.verifier(task),
        Operation::Derive => {
            let (key, peer) = (keys.private(task)?.0, peer()?);
            writing(parsing("gcry_pk_decrypt"), move |_, output| keys.agree(&key, &peer, output))
        }
        _ => {
            // The flags for a key that is used once: ordinary randomness, and no self-test.
            let pattern = c"(genkey(ecc(curve %b)(flags transient-key no-keytest)))";
            let (kind, peer) = (Expression::new(api, pattern, &[curve])?, peer()?);
            let exchange = move |output: &mut [u8]| {
                let key = kind.generate()?;
                Ok((keys.agree(&key, &peer, output)?, key))
            };
            keeping(parsing("gcry_pk_genkey and gcry_pk_decrypt"), exchange, move |key| {
                Ok(field("public_key", wrap_public(scheme, &keys.point(key)?)?))
            })
        }
    }
}

fn malformed() -> Refusal {
    failed("Libgcrypt gave a number of the wrong length")
}

impl Keys {
    /// With its public point, which is worked out once so that no signature has to.
    fn private(self, task: &ValidatedTask) -> Result<(Expression, Vec<u8>)> {
        let Self { api, scheme, curve, flag } = self;
        let secret = match scheme {
            Scheme::Ed25519 => unwrap_private(scheme, &task.private_key)?,
            _ => private_scalar(scheme, &task.private_key)?,
        };
        let pattern = c"(private-key(ecc(curve %b)(flags %b)(d%b)))";
        let bare = Expression::new(api, pattern, &[curve, flag, secret])?;
        if task.operation != Operation::Export
            && matches!(scheme, Scheme::Ecdsa(_) | Scheme::Ecdh(_))
        {
            return Ok((bare, Vec::new()));
        }
        let point = self.point(&bare.public_point()?)?;
        let pattern = c"(private-key(ecc(curve %b)(flags %b)(q%b)(d%b)))";
        Ok((Expression::new(api, pattern, &[curve, flag, &point, secret])?, point))
    }

    fn public(self, point: &[u8]) -> Result<Expression> {
        let pattern = c"(public-key(ecc(curve %b)(flags %b)(q%b)))";
        Expression::new(self.api, pattern, &[self.curve, self.flag, point])
    }

    /// The key's public point, without the prefix that Libgcrypt may give Ed25519's.
    fn point(self, key: &Expression) -> Result<Vec<u8>> {
        let point = key.part(c"q")?;
        match self.scheme {
            Scheme::Ed25519 => Ok(point.last_chunk::<32>().ok_or_else(malformed)?.to_vec()),
            _ => Ok(point),
        }
    }

    fn pair(self, key: &Expression) -> Reply {
        let (scheme, secret, point) = (self.scheme, key.part(c"d")?, self.point(key)?);
        if scheme != Scheme::Ed25519 {
            return curve_pair(scheme, &secret, &point);
        }
        wrapped_pair(scheme, &widened(&secret, 32).ok_or_else(malformed)?, &point)
    }

    /// "Decrypting" a point multiplies it by the private key.
    fn agree(self, key: &Expression, peer: &Expression, output: &mut [u8]) -> Result<usize> {
        let product = key.decrypt(peer)?.part(c"value")?;
        Ok(put(product.get(1..=field_bytes(self.scheme)).ok_or_else(malformed)?, output))
    }

    fn signer(self, task: &ValidatedTask) -> Built {
        let (key, point) = self.private(task)?;
        let mut data = SignedData::new(self, &point, task)?;
        writing(parsing("gcry_pk_sign"), move |message, output| {
            let signature = key.sign(&data.of(message)?)?;
            let (r, s) = (signature.part(c"r")?, signature.part(c"s")?);
            let encoded =
                if self.scheme == Scheme::Ed25519 { [r, s].concat() } else { sequence(&[&r, &s])? };
            Ok(put(&encoded, output))
        })
    }

    fn verifier(self, task: &ValidatedTask) -> Built {
        let point = unwrap_public(self.scheme, &task.public_key)?;
        let (key, mut data) = (self.public(point)?, SignedData::new(self, point, task)?);
        let given = &task.signature;
        let (pattern, halves) = match self.scheme {
            Scheme::Ed25519 => (
                c"(sig-val(eddsa(r%b)(s%b)))",
                (given.len() == 64).then(|| given.split_at(32).into()),
            ),
            Scheme::Sm2Signature => (c"(sig-val(sm2(r%b)(s%b)))", integers::<2>(given)),
            _ => (c"(sig-val(ecdsa(r%b)(s%b)))", integers::<2>(given)),
        };
        let signature =
            halves.map(|halves| Expression::new(self.api, pattern, &halves)).transpose()?;
        verifying(parsing("gcry_pk_verify"), move |message| {
            let data = data.of(message)?;
            Ok(signature.as_ref().is_some_and(|signature| key.verifies(signature, &data)))
        })
    }
}

/// Turns a message into what is signed.
struct SignedData {
    keys: Keys,
    /// Ed25519 has none here, since it takes the message itself.
    hash: Option<(Digest, &'static str)>,
    /// SM2's hash of the signer, which Libgcrypt leaves to its caller.
    prefix: Vec<u8>,
}

impl SignedData {
    fn new(keys: Keys, point: &[u8], task: &ValidatedTask) -> Result<Self> {
        let name = match keys.scheme {
            Scheme::Ed25519 => {
                require_room_for(task.bytes)?;
                return Ok(Self { keys, hash: None, prefix: Vec::new() });
            }
            Scheme::Sm2Signature => "sm3",
            Scheme::Ecdsa(Curve::P384) => "sha384",
            _ => "sha256",
        };
        let number = hash_number(name).expect("each signature's hash is listed");
        let (mut hash, mut prefix) = (Digest::new(keys.api, number, Vec::new())?, Vec::new());
        if keys.scheme == Scheme::Sm2Signature {
            let curve = keys.public(point)?.public_point()?;
            let coefficient = |name| widened(&curve.part(name)?, 32).ok_or_else(malformed);
            let id_bits = (8 * SM2_SIGNER.len() as u16).to_be_bytes();
            let (a, b, base) = (coefficient(c"a")?, coefficient(c"b")?, curve.part(c"g")?);
            let signer = [&id_bits, SM2_SIGNER.as_bytes(), &a, &b, &base[1..], &point[1..]];
            prefix.resize(32, 0);
            hash.digest(&signer.concat(), &mut prefix)?;
        }
        Ok(Self { keys, hash: Some((hash, name)), prefix })
    }

    fn of(&mut self, message: &[u8]) -> Result<Expression> {
        let api = self.keys.api;
        let Some((hash, name)) = &mut self.hash else {
            let pattern = c"(data(flags eddsa)(hash-algo sha512)(value %b))";
            return Expression::new(api, pattern, &[message]);
        };
        let mut digest = [0; 48];
        hash.start()?;
        hash.update(&self.prefix)?;
        hash.update(message)?;
        let length = hash.finish(&mut digest)?;
        let flag: &[u8] = if self.prefix.is_empty() { b"raw" } else { b"sm2" };
        let parts = [flag, name.as_bytes(), &digest[..length]];
        Expression::new(api, c"(data(flags %b)(hash %b %b))", &parts)
    }
}

pub(super) fn montgomery(api: &'static Api, task: &ValidatedTask) -> Result<&'static dyn X25519> {
    match api.montgomery {
        Some(_) if !api.fips_mode => Ok(api),
        _ => Err(task.unknown_in(&api.name)),
    }
}

impl X25519 for Api {
    fn api(&self) -> &'static str {
        "gcry_ecc_mul_point"
    }

    fn random_scalar(&self) -> Bytes32 {
        self.random()
    }

    fn multiply(&self, scalar: &Bytes32, point: Option<&Bytes32>) -> Result<Bytes32> {
        let c = self.montgomery.as_ref().expect("`montgomery` has looked");
        let (mut product, point) = ([0; 32], point.map_or(null(), |point| point.as_ptr()));
        // SAFETY: each has 32 bytes, and a null point is the base point.
        let status =
            unsafe { (c.mul_point)(CURVE_25519, product.as_mut_ptr(), scalar.as_ptr(), point) };
        self.check("gcry_ecc_mul_point", status).map(|()| product)
    }
}
