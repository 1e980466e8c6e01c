//! OpenSSL's names for algorithms and options, which AWS-LC and the `openssl` command use too.

use crate::scheme::{Curve, Padding, SM2_SIGNER, Scheme};
use crate::task::ValidatedTask;

pub(crate) struct NamedCipher {
    pub(crate) name: String,
    /// The length of key that the name stands for. Blowfish and RC4 can be told another.
    pub(crate) key_bytes: usize,
    pub(crate) block_bytes: usize,
}

impl NamedCipher {
    pub(crate) fn of(task: &ValidatedTask) -> Option<Self> {
        let (primitive, mode, given) =
            (task.primitive.as_str(), task.mode.as_str(), task.key.len());
        let (name, key_bytes, block_bytes) = match (primitive, mode, given) {
            ("aes", "xts", 32 | 64) => (format!("aes-{}-xts", 4 * given), given, 16),
            ("chacha20", "poly1305", 32) => ("chacha20-poly1305".into(), 32, 1),
            ("rc4", "", 1..=256) => ("rc4".into(), 16, 1),
            _ if !MODES.contains(&mode) => return None,
            ("aes" | "camellia" | "aria", _, 16 | 24 | 32) => {
                (format!("{primitive}-{}-{mode}", 8 * given), given, 16)
            }
            ("sm4", _, 16) => (format!("sm4-{mode}"), 16, 16),
            ("bf", _, 4..=56) => (format!("bf-{mode}"), 16, 8),
            ("des", _, 8) | ("des-ede3", _, 24) | ("idea" | "rc2" | "cast5", _, 16) => {
                (format!("{primitive}-{mode}"), given, 8)
            }
            _ => return None,
        };
        Some(Self { name, key_bytes, block_bytes })
    }

    /// The length of the IV, outside the AEADs.
    pub(crate) fn iv_bytes(&self, task: &ValidatedTask) -> usize {
        if matches!(task.mode.as_str(), "ecb" | "") { 0 } else { self.block_bytes }
    }
}

const MODES: [&str; 10] =
    ["ecb", "cbc", "cfb", "cfb8", "ofb", "ctr", "gcm", "ccm", "ocb", "gcm-siv"];

pub(crate) fn digest_name(primitive: &str) -> Option<&str> {
    match primitive {
        "blake2b-512" => Some("blake2b512"),
        "blake2s-256" => Some("blake2s256"),
        "md5" | "sha1" | "sha224" | "sha256" | "sha384" | "sha512" | "sha512-224"
        | "sha512-256" | "sha3-256" | "sha3-512" | "sm3" => Some(primitive),
        _ => None,
    }
}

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
