//! Reads and writes the keys that implement the traits of the `pkcs8` crate.

use pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey};
use protocol::Reply;

use crate::adapter::engine::Built;
use crate::adapter::engines::calls::{allocating, key_pair};
use crate::adapter::keys::der_keys::unreadable;
use crate::adapter::refusal::{Result, failed};
use crate::adapter::task::ValidatedTask;

pub(super) fn private<K: DecodePrivateKey>(task: &ValidatedTask) -> Result<K> {
    K::from_pkcs8_der(&task.private_key).map_err(unreadable)
}

pub(super) fn public<K: DecodePublicKey>(der: &[u8]) -> Result<K> {
    K::from_public_key_der(der).map_err(unreadable)
}

pub(super) fn spki(key: &impl EncodePublicKey) -> Result<Vec<u8>> {
    Ok(key.to_public_key_der().map_err(failed)?.into_vec())
}

pub(super) fn pair(private: &impl EncodePrivateKey, public: &impl EncodePublicKey) -> Reply {
    Ok(key_pair(private.to_pkcs8_der().map_err(failed)?.as_bytes(), spki(public)?))
}

pub(super) fn export(key: impl EncodePublicKey + Send + 'static) -> Built {
    allocating("EncodePublicKey::to_public_key_der", move |_| spki(&key))
}
