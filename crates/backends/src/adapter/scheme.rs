//! The public-key algorithms of the protocol.

use protocol::{Operation, Task};

/// SM2 hashes the signer's id into each signature. This is the standard's default.
pub(crate) const SM2_SIGNER: &str = "1234567812345678";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scheme {
    /// With the bits of its modulus.
    Rsa(usize, Padding),
    /// P-256 with SHA-256, or P-384 with SHA-384.
    Ecdsa(Curve),
    Ecdh(Curve),
    /// ECDH, then AES-128-CBC.
    Hybrid(Curve),
    Ed25519,
    X25519,
    Sm2Signature,
    Sm2Encryption,
    /// With the number in its name.
    MlKem(u16),
    MlDsa(u16),
    /// The hybrid key exchange of TLS.
    X25519MlKem768,
    /// With SHA-2, in security category 1.
    SlhDsa128(Tuning),
}

/// SLH-DSA has either small signatures or fast signing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tuning {
    Small,
    Fast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Padding {
    Pkcs1Signature,
    Pss,
    Pkcs1Encryption,
    Oaep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Curve {
    P256,
    P384,
    Secp256k1,
}

impl Scheme {
    pub(crate) fn of(task: &Task) -> Option<Self> {
        let mode = task.mode.as_str();
        let rsa = |bits| match mode {
            "pkcs1-sha256" => Some(Self::Rsa(bits, Padding::Pkcs1Signature)),
            "pss-sha256" => Some(Self::Rsa(bits, Padding::Pss)),
            "pkcs1-encrypt" => Some(Self::Rsa(bits, Padding::Pkcs1Encryption)),
            "oaep-sha256" => Some(Self::Rsa(bits, Padding::Oaep)),
            _ => None,
        };
        let on = |curve| match (curve, mode) {
            (Curve::P256, "ecdsa-sha256") | (Curve::P384, "ecdsa-sha384") => {
                Some(Self::Ecdsa(curve))
            }
            (_, "ecdh-aes-128-cbc") if task.operation.takes_message() => Some(Self::Hybrid(curve)),
            (_, "ecdh-aes-128-cbc" | "ecdh") => Some(Self::Ecdh(curve)),
            _ => None,
        };
        Some(match (task.primitive.as_str(), mode) {
            ("rsa-2048", _) => rsa(2048)?,
            ("rsa-3072", _) => rsa(3072)?,
            ("rsa-4096", _) => rsa(4096)?,
            ("p256", _) => on(Curve::P256)?,
            ("p384", _) => on(Curve::P384)?,
            ("secp256k1", _) => on(Curve::Secp256k1)?,
            ("ed25519", "") => Self::Ed25519,
            ("x25519", "") => Self::X25519,
            ("sm2", "sign-sm3") => Self::Sm2Signature,
            ("sm2", "encrypt-sm3") => Self::Sm2Encryption,
            ("ml-kem-512", "") => Self::MlKem(512),
            ("ml-kem-768", "") => Self::MlKem(768),
            ("ml-kem-1024", "") => Self::MlKem(1024),
            ("ml-dsa-44", "") => Self::MlDsa(44),
            ("ml-dsa-65", "") => Self::MlDsa(65),
            ("ml-dsa-87", "") => Self::MlDsa(87),
            ("x25519-ml-kem-768", "") => Self::X25519MlKem768,
            ("slh-dsa-sha2-128s", "") => Self::SlhDsa128(Tuning::Small),
            ("slh-dsa-sha2-128f", "") => Self::SlhDsa128(Tuning::Fast),
            _ => return None,
        })
    }

    pub(crate) fn has(self, operation: Operation) -> bool {
        use {Operation::*, Padding::*, Scheme::*};
        let own = match self {
            Rsa(_, Pkcs1Signature | Pss) | Ecdsa(_) | Ed25519 | Sm2Signature => [Sign, Verify],
            MlDsa(_) | SlhDsa128(_) => [Sign, Verify],
            Rsa(_, Pkcs1Encryption | Oaep) | Hybrid(_) | Sm2Encryption => [Encrypt, Decrypt],
            Ecdh(_) | X25519 => [Derive, Exchange],
            MlKem(_) | X25519MlKem768 => [Encapsulate, Decapsulate],
        };
        matches!(operation, Keygen | Export) || own.contains(&operation)
    }

    /// Whether its keys come in the raw encodings of FIPS 203 to 205, and not as DER.
    pub(crate) fn has_raw_keys(self) -> bool {
        matches!(self, Self::MlKem(_) | Self::MlDsa(_) | Self::X25519MlKem768 | Self::SlhDsa128(_))
    }

    /// Why it cannot encrypt a message of this length, if it cannot. RFC 8017, section 7.
    pub(crate) fn refuses_to_encrypt(self, bytes: u64) -> Option<String> {
        let most = match self {
            Self::Rsa(bits, Padding::Oaep) => bits / 8 - 2 * 32 - 2,
            Self::Rsa(bits, _) => bits / 8 - 11,
            Self::Sm2Encryption if bytes == 0 => {
                return Some("SM2 cannot encrypt an empty message".into());
            }
            // Libraries hold the lengths in DER as C ints.
            Self::Sm2Encryption => 1 << 30,
            _ => return None,
        };
        (bytes > most as u64).then(|| format!("this key encrypts at most {most} bytes"))
    }
}
