//! X25519 on bare keys, which AWS-LC's own TLS uses in its hybrid key exchange.

use aws_lc_sys as c;

use crate::adapter::engines::x25519_ml_kem::{Part, X25519};
use crate::adapter::refusal::Result;

pub(super) struct BareKeys;

impl X25519 for BareKeys {
    const API: &'static str = "EVP_PKEY for ML-KEM, and X25519_keypair or X25519";

    fn generate(&self) -> Result<(Part, Part)> {
        let (mut private, mut public) = (Part::default(), Part::default());
        // SAFETY: each has the 32 bytes that are written.
        unsafe { c::X25519_keypair(public.as_mut_ptr(), private.as_mut_ptr()) };
        Ok((private, public))
    }

    fn public_key(&self, private: &Part) -> Part {
        let mut public = Part::default();
        // SAFETY: each has the 32 bytes that are read or written.
        unsafe { c::X25519_public_from_private(public.as_mut_ptr(), private.as_ptr()) };
        public
    }

    fn agree(&self, private: &Part, peer: &Part) -> Option<Part> {
        let mut secret = Part::default();
        // SAFETY: each has the 32 bytes that are read or written.
        let status = unsafe { c::X25519(secret.as_mut_ptr(), private.as_ptr(), peer.as_ptr()) };
        (status > 0).then_some(secret)
    }
}
