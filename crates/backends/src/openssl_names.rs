//! OpenSSL's names for key types and options, which AWS-LC and the `openssl` command use too.

use crate::scheme::{Curve, Padding, SM2_SIGNER, Scheme};

/// The catalogue's table that names their hashes and ciphers.
pub const NATIVE_NAMES: &str = "openssl";

pub(crate) fn key_type(scheme: Scheme) -> String {
    match scheme {
        Scheme::Rsa(..) => "RSA".into(),
        Scheme::Ecdsa(_) | Scheme::Ecdh(_) | Scheme::Hybrid(_) => "EC".into(),
        Scheme::Ed25519 => "ED25519".into(),
        Scheme::X25519 => "X25519".into(),
        Scheme::Sm2Signature | Scheme::Sm2Encryption => "SM2".into(),
        Scheme::MlKem(number) => format!("ML-KEM-{number}"),
        Scheme::MlDsa(number) => format!("ML-DSA-{number}"),
    }
}

/// The option, with its value, that sets the size of a new key.
pub(crate) fn size_option(scheme: Scheme) -> Option<(&'static str, String)> {
    let curve = match scheme {
        Scheme::Rsa(bits, _) => return Some(("rsa_keygen_bits", bits.to_string())),
        Scheme::Ecdsa(curve) | Scheme::Ecdh(curve) | Scheme::Hybrid(curve) => curve,
        _ => return None,
    };
    let name = match curve {
        Curve::P256 => "prime256v1",
        Curve::P384 => "secp384r1",
        Curve::Secp256k1 => "secp256k1",
    };
    Some(("ec_paramgen_curve", name.into()))
}

/// The options that fix what the protocol fixes, for signing or encrypting.
pub(crate) fn options(scheme: Scheme) -> &'static [(&'static str, &'static str)] {
    match scheme {
        Scheme::Rsa(_, Padding::Pss) => {
            &[("rsa_padding_mode", "pss"), ("rsa_pss_saltlen", "32"), ("rsa_mgf1_md", "sha256")]
        }
        Scheme::Rsa(_, Padding::Oaep) => {
            &[("rsa_padding_mode", "oaep"), ("rsa_oaep_md", "sha256"), ("rsa_mgf1_md", "sha256")]
        }
        Scheme::Rsa(..) => &[("rsa_padding_mode", "pkcs1")],
        Scheme::Sm2Signature => &[("distid", SM2_SIGNER)],
        _ => &[],
    }
}

/// The hash of a signature scheme that does not bring its own.
pub(crate) fn signature_digest(scheme: Scheme) -> Option<&'static str> {
    match scheme {
        Scheme::Ecdsa(Curve::P384) => Some("sha384"),
        Scheme::Ecdsa(_) | Scheme::Rsa(..) => Some("sha256"),
        Scheme::Sm2Signature => Some("sm3"),
        _ => None,
    }
}
