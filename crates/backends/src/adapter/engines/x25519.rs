//! The operations of X25519, for libraries whose keys are 32 bare bytes.

use protocol::Operation;

use crate::adapter::engine::{Built, put};
use crate::adapter::engines::calls::{field, generating, keeping, writing};
use crate::adapter::engines::x25519_ml_kem;
use crate::adapter::keys::der_keys::{unwrap_private, unwrap_public, wrap_public};
use crate::adapter::keys::encoding::{export, sized, wrapped_pair};
use crate::adapter::refusal::Result;
use crate::adapter::scheme::Scheme;
use crate::adapter::task::ValidatedTask;

pub(crate) type Bytes32 = [u8; 32];

pub(crate) trait X25519: Sync {
    fn api(&self) -> &'static str;
    fn random_scalar(&self) -> Bytes32;
    /// Without a point, it is the base point that is multiplied.
    fn multiply(&self, scalar: &Bytes32, point: Option<&Bytes32>) -> Result<Bytes32>;
}

pub(crate) fn engine(library: &'static dyn X25519, task: &ValidatedTask) -> Built {
    let (api, scheme) = (library.api(), Scheme::X25519);
    let private = || sized(unwrap_private(scheme, &task.private_key)?);
    let peer = || sized(unwrap_public(scheme, &task.peer_key)?);
    match task.operation {
        Operation::Keygen => generating(
            api,
            move || new_pair(library),
            move |(private, public)| wrapped_pair(scheme, private, public),
        ),
        Operation::Export => export(scheme, library.multiply(&private()?, None)?.to_vec()),
        Operation::Derive => {
            let (private, peer) = (private()?, peer()?);
            writing(api, move |_, output| {
                Ok(put(&library.multiply(&private, Some(&peer))?, output))
            })
        }
        _ => {
            let peer = peer()?;
            let exchange = move |output: &mut [u8]| {
                let pair = new_pair(library)?;
                Ok((put(&library.multiply(&pair.0, Some(&peer))?, output), pair))
            };
            keeping(api, exchange, move |(_, public)| {
                Ok(field("public_key", wrap_public(scheme, public)?))
            })
        }
    }
}

impl x25519_ml_kem::X25519 for &'static dyn X25519 {
    const API: &'static str = "the library's ML-KEM-768 and X25519";

    fn generate(&self) -> Result<(Bytes32, Bytes32)> {
        new_pair(*self)
    }

    fn public_key(&self, private: &Bytes32) -> Bytes32 {
        self.multiply(private, None).expect("any 32 bytes are a private key")
    }

    fn agree(&self, private: &Bytes32, peer: &Bytes32) -> Option<Bytes32> {
        self.multiply(private, Some(peer)).ok().filter(|secret| *secret != [0; 32])
    }
}

fn new_pair(library: &dyn X25519) -> Result<(Bytes32, Bytes32)> {
    let private = library.random_scalar();
    Ok((private, library.multiply(&private, None)?))
}
