//! `crypto_scalarmult`, as X25519.

use super::api::Api;
use super::fence::{self, FENCE_BYTES};
use crate::adapter::engine::Built;
use crate::adapter::engines::x25519::{self, Bytes32, X25519};
use crate::adapter::keys::encoding::sized;
use crate::adapter::refusal::Result;
use crate::adapter::task::ValidatedTask;

pub(super) fn engine(api: &'static Api, task: &ValidatedTask) -> Built {
    api.require(&api.multiply_base, task)?;
    api.require(&api.multiply, task)?;
    x25519::engine(api, task)
}

impl X25519 for Api {
    fn api(&self) -> &'static str {
        self.multiply.name
    }

    fn random_scalar(&self) -> Bytes32 {
        let mut scalar = [0; 32];
        getrandom::fill(&mut scalar).expect("the system gives random bytes");
        scalar
    }

    fn multiply(&self, scalar: &Bytes32, point: Option<&Bytes32>) -> Result<Bytes32> {
        let mut product = [0; 32 + FENCE_BYTES];
        fence::put(&mut product, 32);
        let (to, scalar) = (product.as_mut_ptr(), scalar.as_ptr());
        let name = match point {
            Some(point) => {
                let multiply = self.multiply.found().expect("`engine` required it");
                // SAFETY: each has the 32 bytes of X25519.
                multiply.check(unsafe { (multiply.call)(to, scalar, point.as_ptr()) })?;
                multiply.name
            }
            None => {
                let base = self.multiply_base.found().expect("`engine` required it");
                // SAFETY: each has the 32 bytes of X25519.
                base.check(unsafe { (base.call)(to, scalar) })?;
                base.name
            }
        };
        fence::check(name, &product, 32)?;
        sized(&product[..32])
    }
}
