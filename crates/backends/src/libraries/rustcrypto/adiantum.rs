//! Adiantum, with XChaCha12 and AES-256 as Linux has it.

use aes::Aes256;
use chacha20::XChaCha12;

use super::support::{NAME, keyed};
use crate::adapter::engine::{About, Built, Engine, put};
use crate::adapter::refusal::{Result, unsupported};
use crate::adapter::task::ValidatedTask;

/// The crate hashes into a buffer of a fixed size. The algorithm has no such limit.
const MAX_BYTES: u64 = 4096;

struct Adiantum {
    key: adiantum::Cipher<XChaCha12, Aes256>,
    encrypts: bool,
}

pub(super) fn engine(task: &ValidatedTask) -> Built {
    if !task.mode.is_empty() {
        return Err(task.missing_from(NAME));
    }
    if task.bytes > MAX_BYTES {
        return unsupported("the adiantum crate takes one sector, of at most 4 KiB");
    }
    task.require_iv_bytes(32)?;
    Ok(Box::new(Adiantum { key: keyed(task)?, encrypts: task.encrypts() }))
}

impl Engine for Adiantum {
    fn about(&self) -> About {
        About::in_place(match self.encrypts {
            true => "adiantum::Cipher::encrypt",
            false => "adiantum::Cipher::decrypt",
        })
    }

    fn whole(&mut self, tweak: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        let length = put(input, output);
        self.in_place(tweak, output, length)
    }

    fn in_place(&mut self, tweak: &[u8], buffer: &mut [u8], length: usize) -> Result<usize> {
        match self.encrypts {
            true => self.key.encrypt(&mut buffer[..length], tweak),
            false => self.key.decrypt(&mut buffer[..length], tweak),
        }
        Ok(length)
    }
}
