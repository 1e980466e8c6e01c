//! Puts bare keys into SPKI and PKCS#8 and takes them out, for libraries that lack one form.

use pkcs8::der::asn1::{AnyRef, BitStringRef, OctetStringRef};
use pkcs8::der::{Decode, Encode};
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};

use crate::adapter::refusal::{Result, failed, unsupported};
use crate::adapter::scheme::{Curve, Scheme, Tuning};

const fn oid(dotted: &str) -> ObjectIdentifier {
    ObjectIdentifier::new_unwrap(dotted)
}

fn algorithm(scheme: Scheme) -> Result<AlgorithmIdentifierRef<'static>> {
    static P256: ObjectIdentifier = oid("1.2.840.10045.3.1.7");
    static P384: ObjectIdentifier = oid("1.3.132.0.34");
    static SECP256K1: ObjectIdentifier = oid("1.3.132.0.10");
    static SM2: ObjectIdentifier = oid("1.2.156.10197.1.301");
    const EC: ObjectIdentifier = oid("1.2.840.10045.2.1");
    let (oid, parameters) = match scheme {
        Scheme::Rsa(..) => (const { oid("1.2.840.113549.1.1.1") }, Some(AnyRef::NULL)),
        Scheme::Ecdsa(Curve::P256) | Scheme::Ecdh(Curve::P256) => (EC, Some((&P256).into())),
        Scheme::Ecdsa(Curve::P384) | Scheme::Ecdh(Curve::P384) => (EC, Some((&P384).into())),
        Scheme::Ecdh(Curve::Secp256k1) => (EC, Some((&SECP256K1).into())),
        Scheme::Sm2Signature | Scheme::Sm2Encryption => (EC, Some((&SM2).into())),
        Scheme::X25519 => (const { oid("1.3.101.110") }, None),
        Scheme::Ed25519 => (const { oid("1.3.101.112") }, None),
        Scheme::MlKem(512) => (const { oid("2.16.840.1.101.3.4.4.1") }, None),
        Scheme::MlKem(768) => (const { oid("2.16.840.1.101.3.4.4.2") }, None),
        Scheme::MlKem(1024) => (const { oid("2.16.840.1.101.3.4.4.3") }, None),
        Scheme::MlDsa(44) => (const { oid("2.16.840.1.101.3.4.3.17") }, None),
        Scheme::MlDsa(65) => (const { oid("2.16.840.1.101.3.4.3.18") }, None),
        Scheme::MlDsa(87) => (const { oid("2.16.840.1.101.3.4.3.19") }, None),
        Scheme::SlhDsa128(Tuning::Small) => (const { oid("2.16.840.1.101.3.4.3.20") }, None),
        Scheme::SlhDsa128(Tuning::Fast) => (const { oid("2.16.840.1.101.3.4.3.21") }, None),
        _ => return unsupported("this worker cannot encode a key of that kind"),
    };
    Ok(AlgorithmIdentifierRef { oid, parameters })
}

fn require(scheme: Scheme, found: AlgorithmIdentifierRef) -> Result<()> {
    if found == algorithm(scheme)? { Ok(()) } else { Err(unreadable("it is of another algorithm")) }
}

pub(crate) fn unreadable(cause: impl ToString) -> protocol::Refusal {
    failed(format!("cannot read the key: {}", cause.to_string()))
}

pub(crate) fn wrap_public(scheme: Scheme, bare: &[u8]) -> Result<Vec<u8>> {
    let subject_public_key = BitStringRef::from_bytes(bare).map_err(failed)?;
    let info = SubjectPublicKeyInfoRef { algorithm: algorithm(scheme)?, subject_public_key };
    info.to_der().map_err(failed)
}

pub(crate) fn unwrap_public(scheme: Scheme, der: &[u8]) -> Result<&[u8]> {
    let info = SubjectPublicKeyInfoRef::from_der(der).map_err(unreadable)?;
    require(scheme, info.algorithm).map(|()| info.subject_public_key.raw_bytes())
}

/// PKCS#8 holds the 25519 keys and expanded lattice keys in an octet string of their own, and
/// those of SLH-DSA as they are.
pub(crate) fn wrap_private(scheme: Scheme, bare: &[u8]) -> Result<Vec<u8>> {
    let inner = match scheme {
        Scheme::SlhDsa128(_) => bare.to_vec(),
        _ => OctetStringRef::new(bare).and_then(|bare| bare.to_der()).map_err(failed)?,
    };
    wrap_pkcs8(scheme, &inner)
}

/// `inner` is the key in the encoding of its own algorithm.
pub(crate) fn wrap_pkcs8(scheme: Scheme, inner: &[u8]) -> Result<Vec<u8>> {
    let inner = OctetStringRef::new(inner).map_err(failed)?;
    PrivateKeyInfoRef::new(algorithm(scheme)?, inner).to_der().map_err(failed)
}

pub(crate) fn unwrap_pkcs8(scheme: Scheme, der: &[u8]) -> Result<&[u8]> {
    let info = PrivateKeyInfoRef::from_der(der).map_err(unreadable)?;
    require(scheme, info.algorithm).map(|()| info.private_key.as_bytes())
}

pub(crate) fn unwrap_private(scheme: Scheme, der: &[u8]) -> Result<&[u8]> {
    let inner = unwrap_pkcs8(scheme, der)?;
    match scheme {
        Scheme::SlhDsa128(_) => Ok(inner),
        _ => Ok(<&OctetStringRef>::from_der(inner).map_err(unreadable)?.as_bytes()),
    }
}
