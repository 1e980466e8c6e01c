//! ICBC on the `aes` crate, for any processor and any number of lanes.

use aes::{Aes128, Aes256};
use cipher::array::Array;
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};

use super::kernel::Kernel;

struct Portable<C> {
    cipher: C,
    encrypts: bool,
}

pub(super) fn kernel(key: &[u8], _lanes: usize, encrypts: bool) -> Option<Box<dyn Kernel>> {
    Some(match key.len() {
        16 => Box::new(Portable { cipher: Aes128::new_from_slice(key).ok()?, encrypts }),
        _ => Box::new(Portable { cipher: Aes256::new_from_slice(key).ok()?, encrypts }),
    })
}

impl<C: BlockCipherEncrypt + BlockCipherDecrypt + Send> Kernel for Portable<C> {
    fn api(&self) -> &'static str {
        "cipherbench's ICBC on the aes crate"
    }

    fn rows(&self, chain: &mut [u8], input: &[u8], output: &mut [u8]) {
        for (from, to) in input.chunks(chain.len()).zip(output.chunks_mut(chain.len())) {
            to.copy_from_slice(from);
            if self.encrypts {
                xor(to, chain);
                self.cipher.encrypt_blocks(Array::slice_as_chunks_mut(to).0);
                chain.copy_from_slice(to);
            } else {
                self.cipher.decrypt_blocks(Array::slice_as_chunks_mut(to).0);
                xor(to, chain);
                chain.copy_from_slice(from);
            }
        }
    }
}

fn xor(into: &mut [u8], other: &[u8]) {
    into.iter_mut().zip(other).for_each(|(byte, other)| *byte ^= other);
}
