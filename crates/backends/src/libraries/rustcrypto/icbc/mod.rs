//! Interleaved CBC. A row is one block of each lane, and a `Kernel` chains rows as CBC does blocks.

mod kernel;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use cipher::block_padding::{Padding, Pkcs7};

use super::modes::{Flow, ragged};
use super::support::NAME;
use crate::adapter::engine::{About, Built, Engine, put};
use crate::adapter::message::pieces::Pieces;
use crate::adapter::refusal::{Result, bad, unsupported};
use crate::adapter::task::ValidatedTask;
use kernel::Kernel;

const BLOCK_BYTES: usize = 16;
const MAX_ROW_BYTES: usize = 16 * BLOCK_BYTES;

/// The kernels that this processor can run, fastest first.
fn kernels(key: &[u8], lanes: usize, encrypts: bool) -> impl Iterator<Item = Box<dyn Kernel>> {
    let makers = [
        #[cfg(target_arch = "x86_64")]
        x86::vaes,
        #[cfg(target_arch = "x86_64")]
        x86::aes_ni,
        portable::kernel,
    ];
    makers.into_iter().filter_map(move |make| make(key, lanes, encrypts))
}

pub(super) fn engine(task: &ValidatedTask) -> Built {
    let row_bytes = task.iv.len();
    if !row_bytes.is_multiple_of(BLOCK_BYTES) || !(1..=MAX_ROW_BYTES).contains(&row_bytes) {
        return unsupported("ICBC takes an IV of 16 bytes for each of 1 to 16 lanes");
    }
    let kernel = kernels(&task.key, row_bytes / BLOCK_BYTES, task.encrypts()).next();
    let kernel = kernel.ok_or_else(|| task.missing_from(NAME))?;
    let chain = task.iv.clone();
    Ok(Box::new(Icbc { kernel, chain, encrypts: task.encrypts(), pads: !task.no_padding }))
}

struct Icbc {
    kernel: Box<dyn Kernel>,
    chain: Vec<u8>,
    encrypts: bool,
    pads: bool,
}

impl Flow for &mut Icbc {
    fn unit(&self) -> usize {
        self.chain.len()
    }

    fn update(&mut self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.kernel.rows(&mut self.chain, input, &mut output[..input.len()]);
        Ok(input.len())
    }

    fn finish(mut self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        let row_bytes = self.unit();
        let (rows, rest) = input.split_at(input.len() - input.len() % row_bytes);
        let mut length = rest.len();
        // The last row may be short. It is filled up, and the lanes that it lacks are thrown away.
        let mut last = [0; MAX_ROW_BYTES];
        put(rest, &mut last);
        if self.encrypts && self.pads {
            length = (length + 1).next_multiple_of(BLOCK_BYTES);
            Pkcs7::raw_pad(&mut last[length - BLOCK_BYTES..length], rest.len() % BLOCK_BYTES);
        } else if !length.is_multiple_of(BLOCK_BYTES) {
            return Err(if self.encrypts { ragged() } else { bad("ciphertext length") });
        }
        let mut written = self.update(rows, output)?;
        if length > 0 {
            let mut result = [0; MAX_ROW_BYTES];
            self.update(&last[..row_bytes], &mut result)?;
            written += put(&result[..length], &mut output[written..]);
        }
        if self.encrypts || !self.pads {
            return Ok(written);
        }
        let start = written.checked_sub(BLOCK_BYTES).ok_or_else(|| bad("padding"))?;
        Ok(start + Pkcs7::raw_unpad(&output[start..written]).map_err(|_| bad("padding"))?.len())
    }
}

impl Engine for Icbc {
    fn about(&self) -> About {
        About::streaming(self.kernel.api())
    }

    fn whole(&mut self, iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.chain.copy_from_slice(iv);
        self.finish(input, output)
    }

    fn pieces(&mut self, iv: &[u8], message: &mut Pieces) -> Result<()> {
        self.chain.copy_from_slice(iv);
        self.drain(message)
    }
}

#[cfg(test)]
mod tests {
    use cipher::{BlockModeEncrypt, KeyIvInit};

    use super::*;

    /// Each lane on its own, through the `cbc` crate.
    fn plain_cbc_by_lane<M>(key: &[u8], iv: &[u8], text: &[u8]) -> Vec<u8>
    where
        M: BlockModeEncrypt + KeyIvInit,
    {
        let mut lanes: Vec<_> =
            iv.chunks(16).map(|iv| M::new_from_slices(key, iv).unwrap()).collect();
        let mut text = text.to_vec();
        for (index, block) in text.chunks_mut(16).enumerate() {
            lanes[index % (iv.len() / 16)].encrypt_block(block.try_into().unwrap());
        }
        text
    }

    #[test]
    fn every_kernel_of_this_processor_equals_plain_cbc_in_each_lane() {
        let bytes = |count: usize, step: usize| -> Vec<u8> {
            (0..count).map(|index| (index * step + index / 251) as u8).collect()
        };
        for (key_bytes, lanes) in
            [16, 32].into_iter().flat_map(|key| (1..=16).map(move |n| (key, n)))
        {
            let (key, iv, text) =
                (bytes(key_bytes, 29), bytes(16 * lanes, 7), bytes(80 * lanes, 13));
            let expected = match key_bytes {
                16 => plain_cbc_by_lane::<cbc::Encryptor<aes::Aes128>>(&key, &iv, &text),
                _ => plain_cbc_by_lane::<cbc::Encryptor<aes::Aes256>>(&key, &iv, &text),
            };
            for (encrypts, from, to) in [(true, &text, &expected), (false, &expected, &text)] {
                let kernels: Vec<_> = kernels(&key, lanes, encrypts).collect();
                assert!(!kernels.is_empty());
                for kernel in kernels {
                    // Two calls, so that the chain has to carry over.
                    let (mut chain, mut output, cut) =
                        (iv.clone(), vec![0; from.len()], 32 * lanes);
                    kernel.rows(&mut chain, &from[..cut], &mut output[..cut]);
                    kernel.rows(&mut chain, &from[cut..], &mut output[cut..]);
                    assert_eq!(&output, to, "{}, {lanes} lanes, {key_bytes}", kernel.api());
                }
            }
        }
    }
}
