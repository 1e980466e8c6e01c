//! Catches a write past the end of an output, by known bytes that follow it.

use std::ops::Range;

use crate::adapter::engine::{About, Built, Engine};
use crate::adapter::message::nonce::Nonce;
use crate::adapter::refusal::{Result, failed};

pub(super) const FENCE_BYTES: usize = 256;
/// The longest private key, that of ML-DSA-87, fits in this.
const SPARE_KEY_BYTES: usize = 5000;

/// No two neighbours are alike, so that filling with any one byte shows.
static FENCE: [u8; FENCE_BYTES] = {
    let (mut fence, mut at) = ([0; FENCE_BYTES], 0);
    while at < FENCE_BYTES {
        fence[at] = (at * 167 + 89) as u8;
        at += 1;
    }
    fence
};

/// Puts the fence after the first `bytes` of the buffer.
pub(super) fn put(buffer: &mut [u8], bytes: usize) {
    buffer[bytes..][..FENCE_BYTES].copy_from_slice(&FENCE);
}

pub(super) fn check(function: &str, buffer: &[u8], bytes: usize) -> Result<()> {
    if buffer[bytes..][..FENCE_BYTES] == FENCE {
        return Ok(());
    }
    Err(failed(format!("{function} wrote past the end of an output of {bytes} bytes")))
}

/// A key, a signature or a ciphertext, then a fence, and then room for a function that takes it to
/// be longer.
pub(super) struct Room {
    memory: Vec<u8>,
    bytes: usize,
}

impl Room {
    pub(super) fn new(bytes: usize) -> Self {
        let mut memory = vec![0; bytes + SPARE_KEY_BYTES];
        put(&mut memory, bytes);
        Self { memory, bytes }
    }

    pub(super) fn holding(contents: &[u8]) -> Self {
        let mut room = Self::new(contents.len());
        room.contents_mut().copy_from_slice(contents);
        room
    }

    pub(super) fn contents_mut(&mut self) -> &mut [u8] {
        &mut self.memory[..self.bytes]
    }

    pub(super) fn as_ptr(&self) -> *const u8 {
        self.memory.as_ptr()
    }

    pub(super) fn as_mut_ptr(&mut self) -> *mut u8 {
        self.memory.as_mut_ptr()
    }

    /// Its contents, if the function kept within them.
    pub(super) fn written_by(&self, function: &str) -> Result<&[u8]> {
        check(function, &self.memory, self.bytes).map(|()| &self.memory[..self.bytes])
    }
}

/// An engine of a call that is given a nonce, a message and the output, and may write `bytes`.
pub(super) fn fenced<F>(about: About, bytes: usize, call: F) -> Built
where
    F: Fn(&[u8], &[u8], &mut [u8]) -> Result<usize> + Send + 'static,
{
    Ok(Box::new(Fenced { bare: Bare { about, call }, bytes }))
}

struct Bare<F> {
    about: About,
    call: F,
}

impl<F: Fn(&[u8], &[u8], &mut [u8]) -> Result<usize> + Send> Engine for Bare<F> {
    fn about(&self) -> About {
        self.about
    }

    #[inline(always)]
    fn whole(&mut self, nonce: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        (self.call)(nonce, input, output)
    }
}

struct Fenced<E> {
    bare: E,
    bytes: usize,
}

impl<E: Engine> Engine for Fenced<E> {
    fn about(&self) -> About {
        self.bare.about()
    }

    fn whole(&mut self, nonce: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        put(output, self.bytes);
        let outcome = self.bare.whole(nonce, input, output);
        check(self.about().api, output, self.bytes).and(outcome)
    }

    /// One fence serves a whole batch, so that it adds nothing to a call.
    fn repeat(
        &mut self,
        calls: Range<u64>,
        nonce: &mut Nonce,
        input: &[u8],
        output: &mut [u8],
    ) -> Result<usize> {
        put(output, self.bytes);
        let outcome = self.bare.repeat(calls, nonce, input, output);
        check(self.about().api, output, self.bytes).and(outcome)
    }
}
