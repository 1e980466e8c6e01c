//! What an adapter implements: a `Library` that turns a task into a keyed `Engine`.

use std::hint::black_box;
use std::ops::Range;
use std::time::Duration;

use protocol::{Fields, Greeting, Handshake, Refusal};

use crate::adapter::message::buffer::Buffer;
use crate::adapter::message::nonce::Nonce;
use crate::adapter::message::pieces::Pieces;
use crate::adapter::refusal::{Result, bad, failed, unsupported};
use crate::adapter::task::ValidatedTask;
use crate::adapter::tls_end::Ends;

pub(crate) type Built = Result<Box<dyn Engine>>;

/// The room in an output buffer beyond the message itself: for padding, a tag, a digest or a
/// signature. That of SLH-DSA-SHA2-128f is the longest of them.
pub(crate) const SPARE_BYTES: u64 = 17_088;

pub(crate) trait Library: Sync {
    fn greeting(&self) -> Result<Greeting>;

    /// Looks the algorithm up and sets its key. From `setup` scope on, this is on the clock.
    fn engine(&self, task: &ValidatedTask) -> Built;

    fn tls_ends(&self, _handshake: &Handshake, _private_key: &[u8]) -> Result<Ends> {
        unsupported("this backend has no TLS; rustls, openssl, go and java do")
    }

    fn device(&self) -> Option<&dyn Device> {
        None
    }
}

/// What a library has besides, if it sends each message to a device and back.
pub(crate) trait Device {
    /// Memory that the device copies at its full speed.
    fn buffer(&self, bytes: u64) -> Result<Buffer>;

    /// The copies of a call, without its kernel.
    fn copy(&self, input: &[u8], output: &mut [u8]) -> Result<()>;

    /// For how long kernels have run since this was last asked, by the device's clock.
    fn take_kernel_time(&self) -> Result<Duration>;
}

pub(crate) trait Engine: Send {
    fn about(&self) -> About;

    /// Processes one message, and returns the length of its output.
    fn whole(&mut self, iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize>;

    /// As `whole`, for a message in the first `length` bytes of the output buffer. It is called only
    /// where `About::works_in_place` is set.
    fn in_place(&mut self, _iv: &[u8], _buffer: &mut [u8], _length: usize) -> Result<usize> {
        Err(failed(format!("{} does not work in place", self.about().api)))
    }

    /// Processes one message piece by piece. It is called only where `About::streams` is set.
    fn pieces(&mut self, _iv: &[u8], _message: &mut Pieces) -> Result<()> {
        Err(self.about().cannot_stream())
    }

    /// Drops the key or secret that the last call made, so that an untimed call's cannot pass.
    fn forget(&mut self) {}

    /// Encodes what the last call made beside its output, such as a key.
    fn kept(&self) -> Result<Fields> {
        Ok(Fields::default())
    }

    /// The timed loop. Each engine gets a copy of its own, in which `whole` is a direct call.
    fn repeat(
        &mut self,
        calls: Range<u64>,
        nonce: &mut Nonce,
        input: &[u8],
        output: &mut [u8],
    ) -> Result<usize> {
        let mut written = 0;
        if let Some(nonce_of) = nonce.of_twelve_bytes() {
            for nonce in calls.map(nonce_of) {
                written = self.whole(&nonce, black_box(input), black_box(output))?;
            }
            return Ok(written);
        }
        for number in calls {
            written = self.whole(nonce.for_call(number), black_box(input), black_box(output))?;
        }
        Ok(written)
    }
}

/// What the reply to `prepare` says of an engine.
#[derive(Clone, Copy)]
pub(crate) struct About {
    pub(crate) api: &'static str,
    pub(crate) notes: &'static str,
    pub(crate) streams: bool,
    pub(crate) works_in_place: bool,
}

impl About {
    pub(crate) const fn one_shot(api: &'static str) -> Self {
        Self { api, notes: "", streams: false, works_in_place: false }
    }

    pub(crate) const fn streaming(api: &'static str) -> Self {
        Self { streams: true, ..Self::one_shot(api) }
    }

    pub(crate) const fn noting(self, notes: &'static str) -> Self {
        Self { notes, ..self }
    }

    /// For an API that overwrites its input. `whole` must then copy the message first.
    pub(crate) const fn in_place(api: &'static str) -> Self {
        Self { works_in_place: true, ..Self::one_shot(api).noting("copies") }
    }

    pub(crate) fn cannot_stream(self) -> Refusal {
        Refusal::Unsupported(format!("{} is given this message whole, not in pieces", self.api))
    }
}

impl From<&'static str> for About {
    fn from(api: &'static str) -> Self {
        Self::one_shot(api)
    }
}

/// Copies a result that a library returned by value.
#[inline]
pub(crate) fn put(result: &[u8], output: &mut [u8]) -> usize {
    output[..result.len()].copy_from_slice(result);
    result.len()
}

/// Splits an AEAD's input into its ciphertext and its tag.
#[inline]
pub(crate) fn split_tag(input: &[u8], tag_bytes: usize) -> Result<(&[u8], &[u8])> {
    let length = input.len().checked_sub(tag_bytes).ok_or_else(|| bad("tag"))?;
    Ok(input.split_at(length))
}
