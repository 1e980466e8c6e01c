//! ChaCha20 without Poly1305, whose IV in OpenSSL is the block counter and then the nonce.

use crate::adapter::engine::{About, Built, Engine};
use crate::adapter::evp::{self, Evp};
use crate::adapter::message::nonce::after_zeros;
use crate::adapter::message::pieces::Pieces;
use crate::adapter::refusal::Result;
use crate::adapter::task::ValidatedTask;

struct ChaCha20 {
    cipher: Box<dyn Engine>,
    /// A cipher's is the same in each call.
    iv: [u8; 16],
}

pub(super) fn engine(evp: Evp, task: &ValidatedTask) -> Built {
    let (iv, mut task) = (after_zeros::<16>(&task.iv), task.clone());
    (task.given.iv, task.given.native_name) = (iv.to_vec(), "chacha20".into());
    Ok(Box::new(ChaCha20 { cipher: evp::cipher(evp, &task)?, iv }))
}

impl Engine for ChaCha20 {
    fn about(&self) -> About {
        self.cipher.about()
    }

    fn whole(&mut self, _nonce: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.cipher.whole(&self.iv, input, output)
    }

    fn pieces(&mut self, _nonce: &[u8], message: &mut Pieces) -> Result<()> {
        self.cipher.pieces(&self.iv, message)
    }
}
