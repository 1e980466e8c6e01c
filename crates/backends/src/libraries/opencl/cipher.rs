//! AES on the device, in the modes whose blocks do not wait for each other.

use std::sync::Mutex;

use super::pipeline::{Pipeline, Work};
use super::tables::round_keys;
use crate::adapter::engine::{About, Built, Engine};
use crate::adapter::engines::split::lock;
use crate::adapter::ffi::Object;
use crate::adapter::message::blocks::Blocks;
use crate::adapter::refusal::{Result, unsupported};
use crate::adapter::task::{Family, ValidatedTask};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Ecb,
    Ctr,
    Cbc,
}

struct Cipher {
    pipeline: &'static Mutex<Pipeline>,
    mode: Mode,
    blocks: Blocks,
    kernel: String,
    keys: Object,
}

pub(super) fn engine(pipeline: &'static Mutex<Pipeline>, task: &ValidatedTask) -> Built {
    let is_aes = (task.family, task.primitive.as_str()) == (Family::Cipher, "aes")
        && [16, 24, 32].contains(&task.key.len());
    let mode = match (task.mode.as_str(), task.encrypts()) {
        ("ecb", _) if is_aes => Mode::Ecb,
        ("ctr", _) if is_aes => Mode::Ctr,
        ("cbc", false) if is_aes => Mode::Cbc,
        ("cbc" | "cfb" | "cfb8" | "ofb", true) if is_aes => {
            return unsupported(
                "each block waits for the one before, so a GPU cannot share them out",
            );
        }
        _ => return unsupported("opencl has only AES in CTR and ECB, and CBC decryption"),
    };
    if task.threads.is_some_and(|threads| threads.get() > 1) {
        return unsupported("the device shares the message out itself, so it takes no threads");
    }
    let (blocks, is_inverse) = (Blocks::of(task, "opencl")?, mode != Mode::Ctr && !task.encrypts());
    let (keys, mut device) = (round_keys(&task.key, is_inverse), lock(pipeline));
    let kernel = device.compile(&task.mode.to_uppercase(), keys.len() - 1, is_inverse)?;
    let keys = device.context.constants(keys.as_flattened())?;
    Ok(Box::new(Cipher { pipeline, mode, blocks, kernel, keys }))
}

impl Cipher {
    fn pass(&self, iv: &[u8], parts: &[&[u8]], output: &mut [u8]) -> Result<()> {
        let block = |bytes: &[u8]| bytes.first_chunk::<16>().copied().unwrap_or_default();
        let first = |offset: usize| match self.mode {
            Mode::Ctr => {
                u128::from_be_bytes(block(iv)).wrapping_add(offset as u128 / 16).to_le_bytes()
            }
            Mode::Cbc if offset > 0 => block(&parts[0][offset - 16..]),
            Mode::Cbc | Mode::Ecb => block(iv),
        };
        let work = Work { kernel: &self.kernel, keys: &self.keys, first: &first };
        lock(self.pipeline).pass(parts, output, Some(&work))
    }
}

impl Engine for Cipher {
    fn about(&self) -> About {
        About::one_shot("our OpenCL kernel").noting("threads")
    }

    fn whole(&mut self, iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        if !(self.blocks.pads && self.blocks.encrypts) {
            return self.blocks.last(input, output, |body, output| self.pass(iv, &[body], output));
        }
        // The padding travels with the message, and so costs no second wait for the device.
        let (body, rest) = input.split_at(input.len() & !15);
        self.pass(iv, &[body, &self.blocks.padded(rest)], output)?;
        Ok(body.len() + 16)
    }
}
