//! RSA, ECDSA, ECDH and X25519 through PSA, which keeps a key as bytes and parses it in each call.

use std::ptr::null;

use protocol::{Operation, Reply};

use super::api::{Algorithm, Api};
use super::key::{Attributes, Key};
use crate::adapter::engine::{About, Built, put};
use crate::adapter::engines::calls::{
    allocating, field, generating, keeping, key_pair, verifying, writing,
};
use crate::adapter::keys::der_keys::{
    unwrap_pkcs8, unwrap_private, unwrap_public, wrap_pkcs8, wrap_public,
};
use crate::adapter::keys::encoding::{
    curve_pair, field_bytes, integers, private_scalar, sequence, widened, wrapped_pair,
};
use crate::adapter::refusal::Result;
use crate::adapter::scheme::{Curve, Padding, Scheme};
use crate::adapter::task::ValidatedTask;

/// The part of a key's type that a public key lacks.
const PAIR: u16 = 0x3000;
const RSA_PAIR: u16 = 0x7001;
const SECP_R1_PAIR: u16 = 0x7112;
const SECP_K1_PAIR: u16 = 0x7117;
const MONTGOMERY_PAIR: u16 = 0x7141;
const ECDH: Algorithm = 0x0902_0000;

/// The keys of one scheme.
#[derive(Clone, Copy)]
struct Keys {
    api: &'static Api,
    scheme: Scheme,
    pair: Attributes,
}

impl Keys {
    fn of(api: &'static Api, scheme: Scheme) -> Option<Self> {
        // An algorithm's last byte is its hash: 9 for SHA-256, and 10 for SHA-384.
        let (kind, bits, algorithm) = match scheme {
            Scheme::Rsa(bits, Padding::Pkcs1Signature) => (RSA_PAIR, bits, 0x0600_0209),
            Scheme::Rsa(bits, Padding::Pss) => (RSA_PAIR, bits, 0x0600_0309),
            Scheme::Rsa(bits, Padding::Pkcs1Encryption) => (RSA_PAIR, bits, 0x0700_0200),
            Scheme::Rsa(bits, Padding::Oaep) => (RSA_PAIR, bits, 0x0700_0309),
            Scheme::Ecdsa(Curve::P256) => (SECP_R1_PAIR, 256, 0x0600_0609),
            Scheme::Ecdsa(Curve::P384) => (SECP_R1_PAIR, 384, 0x0600_060a),
            Scheme::Ecdh(Curve::P256) => (SECP_R1_PAIR, 256, ECDH),
            Scheme::Ecdh(Curve::P384) => (SECP_R1_PAIR, 384, ECDH),
            Scheme::Ecdh(Curve::Secp256k1) => (SECP_K1_PAIR, 256, ECDH),
            Scheme::X25519 => (MONTGOMERY_PAIR, 255, ECDH),
            _ => return None,
        };
        Some(Self { api, scheme, pair: Attributes { kind, bits: bits as u16, algorithm } })
    }

    /// Room for any output: a private RSA key is the longest, at about 4.6 times its modulus.
    fn room(self) -> usize {
        usize::from(self.pair.bits) / 8 * 5
    }

    fn private(self, der: &[u8]) -> Result<Key> {
        let bare = match self.scheme {
            Scheme::Rsa(..) => unwrap_pkcs8(self.scheme, der),
            Scheme::X25519 => unwrap_private(self.scheme, der),
            _ => private_scalar(self.scheme, der),
        };
        Key::import(self.api, self.pair, bare?)
    }

    fn public(self, der: &[u8]) -> Result<Key> {
        let attributes = Attributes { kind: self.pair.kind & !PAIR, ..self.pair };
        Key::import(self.api, attributes, unwrap_public(self.scheme, der)?)
    }

    /// The fields that `finish` carries for a new key.
    fn encoded(self, private: &[u8]) -> Reply {
        let scheme = self.scheme;
        let public = Key::import(self.api, self.pair, private)?.public_bytes(self.room())?;
        match scheme {
            Scheme::Rsa(..) => {
                Ok(key_pair(wrap_pkcs8(scheme, private)?, wrap_public(scheme, &public)?))
            }
            Scheme::X25519 => wrapped_pair(scheme, private, &public),
            _ => curve_pair(scheme, private, &public),
        }
    }

    fn about(self, function: &'static str) -> About {
        let notes = if self.api.is_from_3_6 { "copies,parses" } else { "parses" };
        About::one_shot(function).noting(notes)
    }

    fn agree(self, key: &Key, peer: &[u8], output: &mut [u8]) -> Result<usize> {
        let (room, mut length) = (&mut output[..field_bytes(self.scheme)], 0);
        // SAFETY: both buffers come with their lengths.
        #[rustfmt::skip]
        let status = unsafe {
            (self.api.psa.raw_key_agreement)(
                ECDH, key.id()?, peer.as_ptr(), peer.len(),
                room.as_mut_ptr(), room.len(), &mut length,
            )
        };
        self.api.check("psa_raw_key_agreement", status).map(|()| length)
    }
}

pub(super) fn engine(api: &'static Api, scheme: Scheme, task: &ValidatedTask) -> Built {
    let keys = Keys::of(api, scheme).ok_or_else(|| task.unknown_in(&api.name))?;
    let peer = || unwrap_public(scheme, &task.peer_key).map(<[u8]>::to_vec);
    match task.operation {
        Operation::Keygen => generating(
            "psa_generate_key",
            move || Key::generate(api, keys.pair)?.private_bytes(keys.room()),
            move |private| keys.encoded(private),
        ),
        Operation::Export => {
            let key = keys.private(&task.private_key)?;
            allocating("psa_export_public_key, put into SPKI by the spki crate", move |_| {
                wrap_public(scheme, &key.public_bytes(keys.room())?)
            })
        }
        Operation::Sign => sign(keys, task),
        Operation::Verify => verify(keys, task),
        Operation::Encrypt | Operation::Decrypt => crypt(keys, task),
        Operation::Derive => {
            let (key, peer) = (keys.private(&task.private_key)?, peer()?);
            writing(keys.about("psa_raw_key_agreement"), move |_, output| {
                keys.agree(&key, &peer, output)
            })
        }
        _ => {
            let peer = peer()?;
            let exchange = move |output: &mut [u8]| {
                let key = Key::generate(api, keys.pair)?;
                Ok((keys.agree(&key, &peer, output)?, key.public_bytes(keys.room())?))
            };
            keeping(
                keys.about("psa_generate_key and psa_raw_key_agreement"),
                exchange,
                move |public| Ok(field("public_key", wrap_public(scheme, public)?)),
            )
        }
    }
}

/// PSA's ECDSA signatures are `r` and then `s`, and the protocol's are DER.
fn sign(keys: Keys, task: &ValidatedTask) -> Built {
    let (api, key) = (keys.api, keys.private(&task.private_key)?);
    writing(keys.about("psa_sign_message"), move |message, output| {
        let (room, mut length) = (&mut output[..keys.room()], 0);
        // SAFETY: both buffers come with their lengths.
        #[rustfmt::skip]
        let status = unsafe {
            (api.psa.sign_message)(
                key.id()?, keys.pair.algorithm, message.as_ptr(), message.len(),
                room.as_mut_ptr(), room.len(), &mut length,
            )
        };
        api.check("psa_sign_message", status)?;
        if keys.pair.kind == RSA_PAIR {
            return Ok(length);
        }
        let (r, s) = output[..length].split_at(length / 2);
        Ok(put(&sequence(&[r, s])?, output))
    })
}

fn verify(keys: Keys, task: &ValidatedTask) -> Built {
    let (api, key, bytes) = (keys.api, keys.public(&task.public_key)?, field_bytes(keys.scheme));
    let joined = |[r, s]: [&[u8]; 2]| Some([widened(r, bytes)?, widened(s, bytes)?].concat());
    let signature = match keys.pair.kind {
        RSA_PAIR => task.signature.clone(),
        _ => integers(&task.signature).and_then(joined).unwrap_or_default(),
    };
    verifying(keys.about("psa_verify_message"), move |message| {
        // SAFETY: both buffers come with their lengths.
        #[rustfmt::skip]
        let status = unsafe {
            (api.psa.verify_message)(
                key.id()?, keys.pair.algorithm, message.as_ptr(), message.len(),
                signature.as_ptr(), signature.len(),
            )
        };
        api.accepts("signature", status).map(|()| true)
    })
}

fn crypt(keys: Keys, task: &ValidatedTask) -> Built {
    let (api, encrypts) = (keys.api, task.encrypts());
    let (name, call, key) = match encrypts {
        true => {
            ("psa_asymmetric_encrypt", api.psa.asymmetric_encrypt, keys.public(&task.public_key)?)
        }
        false => {
            ("psa_asymmetric_decrypt", api.psa.asymmetric_decrypt, keys.private(&task.private_key)?)
        }
    };
    writing(keys.about(name), move |input, output| {
        let (room, mut length) = (&mut output[..usize::from(keys.pair.bits) / 8], 0);
        // SAFETY: both buffers come with their lengths, and there is no label.
        #[rustfmt::skip]
        let status = unsafe {
            call(
                key.id()?, keys.pair.algorithm, input.as_ptr(), input.len(), null(), 0,
                room.as_mut_ptr(), room.len(), &mut length,
            )
        };
        if encrypts { api.check(name, status) } else { api.accepts("padding", status) }?;
        Ok(length)
    })
}
