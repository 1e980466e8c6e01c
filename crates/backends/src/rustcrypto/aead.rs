//! AEADs, from one buffer into another.
//!
//! This library is generic, and the compiler inlines its steps only where each has one caller, as
//! in a program with one use for it. Shared by all uses, they cost a short message a fifth more.
//! So each use is a type of its own, with one call into the library.

use std::hint::black_box;
use std::marker::PhantomData;
use std::ops::Range;

use aes::{Aes128, Aes128Enc, Aes192, Aes192Enc, Aes256, Aes256Enc};
use aes_gcm::{AeadInOut, AesGcm};
use aes_gcm_siv::AesGcmSiv;
use chacha20poly1305::ChaCha20Poly1305;
use cipher::consts::{U12, U16};
use cipher::{
    BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOutBuf, Key, KeyInit, KeySizeUser,
};

use super::{NAME, keyed};
use crate::engine::{About, Built, Engine, Result, bad, failed, put, split_tag};
use crate::job::Job;
use crate::nonce::{Nonce, numbered};

type Gcm<C> = AesGcm<C, U12>;
type Ccm<C> = ccm::Ccm<C, U16, U12>;
/// The default table of 26 offsets stops at 1 GiB. This one goes past 4 GiB.
type Ocb<C> = ocb3::Ocb3<C, U12, U16, 29>;

pub(super) fn engine(job: &Job) -> Built {
    match (job.encrypts(), !job.aad.is_empty()) {
        (true, true) => Use::<true, true>::engine(job),
        (true, false) => Use::<true, false>::engine(job),
        (false, true) => Use::<false, true>::engine(job),
        (false, false) => Use::<false, false>::engine(job),
    }
}

struct Use<const ENCRYPTS: bool, const HAS_AAD: bool>;

impl<const ENCRYPTS: bool, const HAS_AAD: bool> Use<ENCRYPTS, HAS_AAD> {
    fn engine(job: &Job) -> Built {
        match (job.primitive.as_str(), job.mode.as_str(), job.key.len()) {
            ("aes", "gcm", 16) => Self::boxed::<Gcm<Own<Aes128Enc, Self>>>(job),
            ("aes", "gcm", 24) => Self::boxed::<Gcm<Own<Aes192Enc, Self>>>(job),
            ("aes", "gcm", 32) => Self::boxed::<Gcm<Own<Aes256Enc, Self>>>(job),
            ("aes", "ccm", 16) => Self::boxed::<Ccm<Aes128Enc>>(job),
            ("aes", "ccm", 24) => Self::boxed::<Ccm<Aes192Enc>>(job),
            ("aes", "ccm", 32) => Self::boxed::<Ccm<Aes256Enc>>(job),
            ("aes", "ocb", 16) => Self::boxed::<Ocb<Aes128>>(job),
            ("aes", "ocb", 24) => Self::boxed::<Ocb<Aes192>>(job),
            ("aes", "ocb", 32) => Self::boxed::<Ocb<Aes256>>(job),
            ("aes", "gcm-siv", 16) => Self::boxed::<AesGcmSiv<Aes128Enc>>(job),
            ("aes", "gcm-siv", 32) => Self::boxed::<AesGcmSiv<Aes256Enc>>(job),
            ("sm4", "gcm", _) => Self::boxed::<Gcm<sm4::Sm4>>(job),
            ("chacha20", "poly1305", _) => Self::boxed::<ChaCha20Poly1305>(job),
            _ => Err(job.missing_from(NAME)),
        }
    }

    fn boxed<A: AeadInOut<NonceSize = U12> + KeyInit + Send + 'static>(job: &Job) -> Built {
        // These sizes are type parameters, so each other pair would be compiled anew.
        job.require_usual_nonce_and_tag(NAME)?;
        Ok(Box::new(Aead::<A, ENCRYPTS, HAS_AAD> { key: keyed(job)?, aad: job.aad.clone() }))
    }
}

struct Aead<A, const ENCRYPTS: bool, const HAS_AAD: bool> {
    key: A,
    aad: Vec<u8>,
}

impl<A: AeadInOut<NonceSize = U12>, const ENCRYPTS: bool, const HAS_AAD: bool>
    Aead<A, ENCRYPTS, HAS_AAD>
{
    #[inline(never)]
    fn calls(
        &self,
        numbers: Range<u64>,
        nonce: &[u8],
        input: &[u8],
        output: &mut [u8],
    ) -> Result<usize> {
        let nonce: [u8; 12] = nonce.try_into().map_err(failed)?;
        let aad: &[u8] = if HAS_AAD { &self.aad } else { &[] };
        let (text, tag) = split_tag(input, if ENCRYPTS { 0 } else { 16 })?;
        let (output, rest) = output.split_at_mut(text.len());
        for number in numbers {
            let buffers = InOutBuf::new(black_box(text), black_box(output)).map_err(failed)?;
            if ENCRYPTS {
                let nonce = numbered(nonce, number).into();
                let tag = self.key.encrypt_inout_detached(&nonce, aad, buffers).map_err(failed)?;
                put(&tag, black_box(rest));
            } else {
                let (nonce, tag) = (nonce.into(), tag.try_into().map_err(failed)?);
                (self.key.decrypt_inout_detached(&nonce, aad, buffers, tag))
                    .map_err(|_| bad("tag"))?;
            }
        }
        Ok(text.len() + if ENCRYPTS { 16 } else { 0 })
    }
}

impl<A: AeadInOut<NonceSize = U12> + Send, const ENCRYPTS: bool, const HAS_AAD: bool> Engine
    for Aead<A, ENCRYPTS, HAS_AAD>
{
    fn about(&self) -> About {
        About::one_shot(match ENCRYPTS {
            true => "AeadInOut::encrypt_inout_detached",
            false => "AeadInOut::decrypt_inout_detached",
        })
    }

    fn whole(&mut self, nonce: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.calls(0..1, nonce, input, output)
    }

    fn repeat(
        &mut self,
        calls: Range<u64>,
        nonce: &mut Nonce,
        input: &[u8],
        output: &mut [u8],
    ) -> Result<usize> {
        self.calls(calls, nonce.for_call(0), input, output)
    }
}

/// The cipher `C`, under a name that only the use `U` has.
struct Own<C, U>(C, PhantomData<U>);

impl<C: KeySizeUser, U> KeySizeUser for Own<C, U> {
    type KeySize = C::KeySize;
}

impl<C: KeyInit, U> KeyInit for Own<C, U> {
    fn new(key: &Key<Self>) -> Self {
        Self(C::new(key), PhantomData)
    }
}

impl<C: BlockSizeUser, U> BlockSizeUser for Own<C, U> {
    type BlockSize = C::BlockSize;
}

impl<C: BlockCipherEncrypt, U> BlockCipherEncrypt for Own<C, U> {
    #[inline(always)]
    fn encrypt_with_backend(&self, work: impl BlockCipherEncClosure<BlockSize = C::BlockSize>) {
        self.0.encrypt_with_backend(work);
    }
}
