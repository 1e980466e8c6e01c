//! Ready-made engines, which an adapter fills with its library's calls or with other engines.

pub(crate) mod calls;
pub(crate) mod hashing;
pub(crate) mod hybrid;
pub(crate) mod ml_kem;
pub(crate) mod split;
pub(crate) mod x25519;
pub(crate) mod x25519_ml_kem;
