//! Botan's names for algorithms. A name is no promise: the library is asked whether it has it.

use std::ffi::CString;

use crate::adapter::task::{Family, ValidatedTask};

pub(super) fn hash(primitive: &str) -> Option<&'static str> {
    Some(match primitive {
        "md5" => "MD5",
        "sha1" => "SHA-1",
        "sha224" => "SHA-224",
        "sha256" => "SHA-256",
        "sha384" => "SHA-384",
        "sha512" => "SHA-512",
        "sha512-256" => "SHA-512-256",
        "sha3-224" => "SHA-3(224)",
        "sha3-256" => "SHA-3(256)",
        "sha3-384" => "SHA-3(384)",
        "sha3-512" => "SHA-3(512)",
        "blake2b-512" => "BLAKE2b(512)",
        "blake2s-256" => "BLAKE2s(256)",
        "sm3" => "SM3",
        "ascon-hash256" => "Ascon-Hash256",
        _ => return None,
    })
}

pub(super) fn hash_or_mac(task: &ValidatedTask) -> Option<CString> {
    let primitive = task.primitive.as_str();
    c_string(match (primitive, task.mode.as_str()) {
        _ if task.family == Family::Hash => hash(primitive)?.into(),
        (_, "hmac") => format!("HMAC({})", hash(primitive)?),
        (_, "cmac") => format!("CMAC({})", cipher(task)?),
        ("blake2b-512", "keyed") => "BLAKE2b(512)".into(),
        ("poly1305", "") => "Poly1305".into(),
        ("siphash-2-4", "") => "SipHash(2,4)".into(),
        ("kmac128", "") => "KMAC-128(256)".into(),
        ("kmac256", "") => "KMAC-256(512)".into(),
        _ => return None,
    })
}

pub(super) fn block_cipher(task: &ValidatedTask) -> Option<CString> {
    c_string(cipher(task)?)
}

pub(super) fn mode(task: &ValidatedTask) -> Option<CString> {
    let tag = task.tag_bytes();
    let mode = match (task.primitive.as_str(), task.mode.as_str()) {
        ("rc4", "") => return c_string("RC4".into()),
        // The length of the nonce chooses between them.
        ("chacha20" | "xchacha20", "poly1305") => return c_string("ChaCha20Poly1305".into()),
        ("ascon", "aead") => return c_string("Ascon-AEAD128".into()),
        (_, "cbc") if task.no_padding => "CBC/NoPadding".into(),
        (_, "cbc") => "CBC/PKCS7".into(),
        (_, "cfb") => "CFB".into(),
        (_, "cfb8") => "CFB(8)".into(),
        (_, "ofb") => "OFB".into(),
        (_, "ctr") => "CTR-BE".into(),
        (_, "xts") => "XTS".into(),
        (_, "siv") => "SIV".into(),
        (_, "gcm-siv") if tag == 16 => "GCM-SIV".into(),
        (_, "gcm" | "gmac") => format!("GCM({tag})"),
        (_, "ocb") => format!("OCB({tag})"),
        (_, "ccm") => format!("CCM({tag},{})", 15_usize.checked_sub(task.iv.len())?),
        _ => return None,
    };
    c_string(format!("{}/{mode}", cipher(task)?))
}

fn cipher(task: &ValidatedTask) -> Option<String> {
    let keys = if matches!(task.mode.as_str(), "xts" | "siv") { 2 } else { 1 };
    let bits = 8 * task.key.len() / keys;
    Some(match task.primitive.as_str() {
        "aes" => format!("AES-{bits}"),
        "aria" => format!("ARIA-{bits}"),
        "camellia" => format!("Camellia-{bits}"),
        "bf" => "Blowfish".into(),
        "cast5" => "CAST-128".into(),
        "des" => "DES".into(),
        "des-ede3" if bits == 192 => "TripleDES".into(),
        "idea" => "IDEA".into(),
        "serpent" => "Serpent".into(),
        "sm4" => "SM4".into(),
        "twofish" => "Twofish".into(),
        _ => return None,
    })
}

fn c_string(name: String) -> Option<CString> {
    CString::new(name).ok()
}
