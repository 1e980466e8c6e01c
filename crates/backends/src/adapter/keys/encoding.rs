//! The numbers inside keys and signatures, for libraries that take them bare.

use pkcs8::der::asn1::UintRef;
use pkcs8::der::{Decode, Encode};
use protocol::Reply;
use sec1::EcPrivateKey;

use crate::adapter::engine::Built;
use crate::adapter::engines::calls::{allocating, key_pair};
use crate::adapter::keys::der_keys::{
    unreadable, unwrap_pkcs8, wrap_pkcs8, wrap_private, wrap_public,
};
use crate::adapter::refusal::{Result, failed};
use crate::adapter::scheme::{Curve, Scheme};

/// The length of a scalar, or of one coordinate of a point.
pub(crate) fn field_bytes(scheme: Scheme) -> usize {
    if matches!(scheme, Scheme::Ecdsa(Curve::P384) | Scheme::Ecdh(Curve::P384)) { 48 } else { 32 }
}

/// The members of a DER sequence of integers, as are RSA keys and ECDSA signatures.
pub(crate) fn integers<const COUNT: usize>(der: &[u8]) -> Option<[&[u8]; COUNT]> {
    let integers = Vec::<UintRef>::from_der(der).ok()?;
    integers.iter().map(UintRef::as_bytes).collect::<Vec<_>>().try_into().ok()
}

pub(crate) fn sequence(integers: &[&[u8]]) -> Result<Vec<u8>> {
    let integers = integers.iter().map(|bytes| UintRef::new(bytes).map_err(failed));
    integers.collect::<Result<Vec<_>>>()?.to_der().map_err(failed)
}

/// A big-endian number in exactly this many bytes, if it fits.
pub(crate) fn widened(number: &[u8], bytes: usize) -> Option<Vec<u8>> {
    let digits = &number[number.iter().take_while(|&&byte| byte == 0).count()..];
    let mut wide = vec![0; bytes.checked_sub(digits.len())?];
    wide.extend(digits);
    Some(wide)
}

pub(crate) fn private_scalar(scheme: Scheme, pkcs8: &[u8]) -> Result<&[u8]> {
    Ok(EcPrivateKey::from_der(unwrap_pkcs8(scheme, pkcs8)?).map_err(unreadable)?.private_key)
}

/// The fields that `finish` carries for a new key on a Weierstrass curve.
pub(crate) fn curve_pair(scheme: Scheme, scalar: &[u8], point: &[u8]) -> Reply {
    let scalar =
        widened(scalar, field_bytes(scheme)).ok_or_else(|| failed("the key is too long"))?;
    let key = EcPrivateKey { private_key: &scalar, parameters: None, public_key: Some(point) };
    Ok(key_pair(wrap_pkcs8(scheme, &key.to_der().map_err(failed)?)?, wrap_public(scheme, point)?))
}

/// The same for Ed25519 and X25519.
pub(crate) fn wrapped_pair(scheme: Scheme, private: &[u8], public: &[u8]) -> Reply {
    Ok(key_pair(wrap_private(scheme, private)?, wrap_public(scheme, public)?))
}

/// A bare key that has only one length.
pub(crate) fn sized<const BYTES: usize>(key: &[u8]) -> Result<[u8; BYTES]> {
    key.try_into().map_err(|_| unreadable("it has the wrong length"))
}

/// `export` for a library that knows no SPKI.
pub(crate) fn export(scheme: Scheme, bare: Vec<u8>) -> Built {
    allocating("the bare key, put into SPKI by the spki crate", move |_| wrap_public(scheme, &bare))
}
