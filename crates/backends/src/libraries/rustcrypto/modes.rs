//! The modes of operation. Each message gets a new mode object that borrows the keyed cipher.

use cipher::array::Array;
use cipher::block_padding::Pkcs7;
use cipher::common::InnerInit;
use cipher::consts::{U8, U16};
use cipher::{
    BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit,
    KeyInit, StreamCipher, StreamCipherCoreWrapper,
};
use ctr::CtrCore;
use ctr::flavors::{Ctr64BE, Ctr128BE};
use sha2::digest::block_buffer::BlockSizes;

use super::support::keyed;
use crate::adapter::engine::{About, Built, Engine};
use crate::adapter::message::pieces::Pieces;
use crate::adapter::refusal::{Result, bad, failed};
use crate::adapter::task::ValidatedTask;

/// A message in progress.
pub(super) trait Flow: Sized {
    /// What `update` takes multiples of.
    fn unit(&self) -> usize;
    fn update(&mut self, input: &[u8], output: &mut [u8]) -> Result<usize>;

    /// Takes the rest of the message, however long.
    #[inline]
    fn finish(mut self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.update(input, output)
    }

    fn drain(mut self, message: &mut Pieces) -> Result<()> {
        // The last block may hold padding, so it is kept for `finish`.
        let (unit, keep) = (self.unit(), usize::from(self.unit() > 1));
        message.feed(unit, keep, |piece, output| self.update(piece, output))?;
        message.end(|rest, output| self.finish(rest, output))
    }
}

pub(super) fn ragged() -> protocol::Refusal {
    failed("without padding, a message must be a whole number of blocks")
}

#[inline]
fn encrypt_blocks<M: BlockModeEncrypt>(mode: &mut M, from: &[u8], to: &mut [u8]) -> Result<usize> {
    let (blocks, []) = Array::slice_as_chunks(from) else { return Err(ragged()) };
    let (room, _) = Array::slice_as_chunks_mut(&mut to[..from.len()]);
    mode.encrypt_blocks_b2b(blocks, room).map(|()| from.len()).map_err(failed)
}

#[inline]
fn decrypt_blocks<M: BlockModeDecrypt>(mode: &mut M, from: &[u8], to: &mut [u8]) -> Result<usize> {
    let (blocks, []) = Array::slice_as_chunks(from) else { return Err(bad("ciphertext length")) };
    let (room, _) = Array::slice_as_chunks_mut(&mut to[..from.len()]);
    mode.decrypt_blocks_b2b(blocks, room).map(|()| from.len()).map_err(failed)
}

/// A mode that encrypts whole blocks, and whether it pads.
struct Encrypting<M>(M, bool);

impl<M: BlockModeEncrypt> Flow for Encrypting<M> {
    fn unit(&self) -> usize {
        M::block_size()
    }

    #[inline]
    fn update(&mut self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        encrypt_blocks(&mut self.0, input, output)
    }

    #[inline]
    fn finish(mut self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        match self.1 {
            true => {
                self.0.encrypt_padded_b2b::<Pkcs7>(input, output).map(<[u8]>::len).map_err(failed)
            }
            false => self.update(input, output),
        }
    }
}

/// A mode that decrypts whole blocks, and whether it takes padding off.
struct Decrypting<M>(M, bool);

impl<M: BlockModeDecrypt> Flow for Decrypting<M> {
    fn unit(&self) -> usize {
        M::block_size()
    }

    #[inline]
    fn update(&mut self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        decrypt_blocks(&mut self.0, input, output)
    }

    #[inline]
    fn finish(mut self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        if !self.1 {
            return self.update(input, output);
        }
        let text = self.0.decrypt_padded_b2b::<Pkcs7>(input, output);
        text.map(<[u8]>::len).map_err(|_| bad("padding"))
    }
}

impl<C: BlockCipherEncrypt> Flow for cfb_mode::Encryptor<C> {
    fn unit(&self) -> usize {
        C::block_size()
    }

    fn update(&mut self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        encrypt_blocks(self, input, output)
    }

    #[inline]
    fn finish(self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.encrypt_b2b(input, &mut output[..input.len()]).map(|()| input.len()).map_err(failed)
    }
}

impl<C: BlockCipherEncrypt> Flow for cfb_mode::Decryptor<C> {
    fn unit(&self) -> usize {
        C::block_size()
    }

    fn update(&mut self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        decrypt_blocks(self, input, output)
    }

    #[inline]
    fn finish(self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.decrypt_b2b(input, &mut output[..input.len()]).map(|()| input.len()).map_err(failed)
    }
}

pub(super) struct KeyStream<S>(pub(super) S);

impl<S: StreamCipher> Flow for KeyStream<S> {
    fn unit(&self) -> usize {
        1
    }

    #[inline]
    fn update(&mut self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.0.try_apply_keystream_b2b(input, &mut output[..input.len()]).map_err(failed)?;
        Ok(input.len())
    }
}

#[inline]
fn with_iv<M: InnerIvInit>(cipher: M::Inner, iv: &[u8]) -> Result<M> {
    M::inner_iv_slice_init(cipher, iv).map_err(failed)
}

/// Declares an engine by how it starts a `Flow`. A closure could not name the borrowing type.
macro_rules! mode {
    ($name:ident: $bound:path, $api:expr, |$cipher:pat, $iv:pat, $pads:pat_param| $start:expr) => {
        pub(super) struct $name<C> {
            cipher: C,
            pads: bool,
        }

        impl<C: $bound + KeyInit + Send + 'static> $name<C> {
            pub(super) fn boxed(task: &ValidatedTask) -> Built {
                task.require_iv_bytes(if task.mode == "ecb" { 0 } else { C::block_size() })?;
                Ok(Box::new(Self { cipher: keyed(task)?, pads: !task.no_padding }))
            }

            #[inline]
            fn start(&self, $iv: &[u8]) -> Result<impl Flow> {
                let ($cipher, $pads) = (&self.cipher, self.pads);
                Ok($start)
            }
        }

        impl<C: $bound + KeyInit + Send + 'static> Engine for $name<C> {
            fn about(&self) -> About {
                About::streaming($api)
            }

            #[inline]
            fn whole(&mut self, iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
                self.start(iv)?.finish(input, output)
            }

            fn pieces(&mut self, iv: &[u8], message: &mut Pieces) -> Result<()> {
                self.start(iv)?.drain(message)
            }
        }
    };
}

mode!(EcbEncrypt: BlockCipherEncrypt, "ecb::Encryptor", |cipher, _, pads| {
    Encrypting(ecb::Encryptor::inner_init(cipher), pads)
});
mode!(EcbDecrypt: BlockCipherDecrypt, "ecb::Decryptor", |cipher, _, pads| {
    Decrypting(ecb::Decryptor::inner_init(cipher), pads)
});
mode!(CbcEncrypt: BlockCipherEncrypt, "cbc::Encryptor", |cipher, iv, pads| {
    Encrypting(with_iv::<cbc::Encryptor<_>>(cipher, iv)?, pads)
});
mode!(CbcDecrypt: BlockCipherDecrypt, "cbc::Decryptor", |cipher, iv, pads| {
    Decrypting(with_iv::<cbc::Decryptor<_>>(cipher, iv)?, pads)
});
mode!(CfbEncrypt: BlockCipherEncrypt, "cfb_mode::Encryptor", |cipher, iv, _| {
    with_iv::<cfb_mode::Encryptor<_>>(cipher, iv)?
});
mode!(CfbDecrypt: BlockCipherEncrypt, "cfb_mode::Decryptor", |cipher, iv, _| {
    with_iv::<cfb_mode::Decryptor<_>>(cipher, iv)?
});
mode!(Cfb8Encrypt: BlockCipherEncrypt, "cfb8::Encryptor", |cipher, iv, _| {
    Encrypting(with_iv::<cfb8::Encryptor<_>>(cipher, iv)?, false)
});
mode!(Cfb8Decrypt: BlockCipherEncrypt, "cfb8::Decryptor", |cipher, iv, _| {
    Decrypting(with_iv::<cfb8::Decryptor<_>>(cipher, iv)?, false)
});
mode!(Ofb: BlockCipherEncrypt<BlockSize: BlockSizes>, "ofb::Ofb", |cipher, iv, _| {
    KeyStream(StreamCipherCoreWrapper::from_core(with_iv::<ofb::OfbCore<_>>(cipher, iv)?))
});
mode!(Ctr64: BlockCipherEncrypt<BlockSize = U8>, "ctr::Ctr64BE", |cipher, iv, _| {
    KeyStream(StreamCipherCoreWrapper::from_core(with_iv::<CtrCore<_, Ctr64BE>>(cipher, iv)?))
});
mode!(Ctr128: BlockCipherEncrypt<BlockSize = U16>, "ctr::Ctr128BE", |cipher, iv, _| {
    KeyStream(StreamCipherCoreWrapper::from_core(with_iv::<CtrCore<_, Ctr128BE>>(cipher, iv)?))
});
