//! The encodings of keys and signatures, for libraries that lack the protocol's.

pub(crate) mod der_keys;
pub(crate) mod encoding;
