//! The functions that return AWS-LC's ciphers and hashes. Any other name is looked up in the library.
//!
//! Its look-up lacks a third of these ciphers. It is also a linear search, which its users avoid
//! by calling these functions, and which would be on the clock from `setup` scope on.

use aws_lc_sys as c;

type Function<T> = unsafe extern "C" fn() -> *const T;

pub(super) fn cipher_function(name: &str) -> Option<Function<c::EVP_CIPHER>> {
    Some(match name {
        "aes-128-ecb" => c::EVP_aes_128_ecb,
        "aes-192-ecb" => c::EVP_aes_192_ecb,
        "aes-256-ecb" => c::EVP_aes_256_ecb,
        "aes-128-cbc" => c::EVP_aes_128_cbc,
        "aes-192-cbc" => c::EVP_aes_192_cbc,
        "aes-256-cbc" => c::EVP_aes_256_cbc,
        "aes-128-cfb" => c::EVP_aes_128_cfb128,
        "aes-192-cfb" => c::EVP_aes_192_cfb128,
        "aes-256-cfb" => c::EVP_aes_256_cfb128,
        "aes-128-cfb8" => c::EVP_aes_128_cfb8,
        "aes-192-cfb8" => c::EVP_aes_192_cfb8,
        "aes-256-cfb8" => c::EVP_aes_256_cfb8,
        "aes-128-ofb" => c::EVP_aes_128_ofb,
        "aes-192-ofb" => c::EVP_aes_192_ofb,
        "aes-256-ofb" => c::EVP_aes_256_ofb,
        "aes-128-ctr" => c::EVP_aes_128_ctr,
        "aes-192-ctr" => c::EVP_aes_192_ctr,
        "aes-256-ctr" => c::EVP_aes_256_ctr,
        "aes-128-gcm" => c::EVP_aes_128_gcm,
        "aes-192-gcm" => c::EVP_aes_192_gcm,
        "aes-256-gcm" => c::EVP_aes_256_gcm,
        "aes-128-ccm" => c::EVP_aes_128_ccm,
        "aes-192-ccm" => c::EVP_aes_192_ccm,
        "aes-256-ccm" => c::EVP_aes_256_ccm,
        "aes-256-xts" => c::EVP_aes_256_xts,
        "chacha20-poly1305" => c::EVP_chacha20_poly1305,
        "des-ecb" => c::EVP_des_ecb,
        "des-cbc" => c::EVP_des_cbc,
        "des-ede3-ecb" => c::EVP_des_ede3_ecb,
        "des-ede3-cbc" => c::EVP_des_ede3_cbc,
        "bf-ecb" => c::EVP_bf_ecb,
        "bf-cbc" => c::EVP_bf_cbc,
        "bf-cfb" => c::EVP_bf_cfb,
        "bf-ofb" => c::EVP_bf_ofb,
        "cast5-ecb" => c::EVP_cast5_ecb,
        "cast5-cbc" => c::EVP_cast5_cbc,
        "rc2-cbc" => c::EVP_rc2_cbc,
        "rc4" => c::EVP_rc4,
        _ => return None,
    })
}

pub(super) fn digest_function(name: &str) -> Option<Function<c::EVP_MD>> {
    Some(match name {
        "md5" => c::EVP_md5,
        "sha1" => c::EVP_sha1,
        "sha256" => c::EVP_sha256,
        "sha384" => c::EVP_sha384,
        "sha512" => c::EVP_sha512,
        "sha3-224" => c::EVP_sha3_224,
        "sha3-256" => c::EVP_sha3_256,
        "sha3-384" => c::EVP_sha3_384,
        "sha3-512" => c::EVP_sha3_512,
        _ => return None,
    })
}
