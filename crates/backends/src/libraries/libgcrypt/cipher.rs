//! Libgcrypt's unauthenticated ciphers. It does not pad, so that is done here.

use super::api::Api;
use super::handle::Handle;
use crate::adapter::engine::{About, Built, Engine};
use crate::adapter::message::blocks::Blocks;
use crate::adapter::message::pieces::Pieces;
use crate::adapter::refusal::Result;
use crate::adapter::task::ValidatedTask;

const API: &str = "gcry_cipher_encrypt or _decrypt";

/// What starts a message.
enum Start {
    Nothing,
    Iv,
    Counter,
    /// RC4 has no IV.
    Key(Vec<u8>),
}

struct Cipher {
    handle: Handle,
    blocks: Blocks,
    start: Start,
    streams: bool,
}

pub(super) fn engine(api: &'static Api, task: &ValidatedTask) -> Built {
    let (handle, blocks) = (Handle::keyed(api, task)?, Blocks::of(task, &api.name)?);
    let start = match task.mode.as_str() {
        "" => Start::Key(task.key.clone()),
        "ecb" => Start::Nothing,
        "ctr" => Start::Counter,
        _ => Start::Iv,
    };
    Ok(Box::new(Cipher { handle, blocks, start, streams: task.mode != "xts" }))
}

impl Cipher {
    #[inline]
    fn start(&self, iv: &[u8]) -> Result<()> {
        let Handle { api, object, .. } = &self.handle;
        match &self.start {
            Start::Nothing => Ok(()),
            Start::Iv => self.handle.set_iv(iv),
            Start::Counter => {
                // SAFETY: the handle is live, and the counter comes with its length.
                let status = unsafe { (api.c.cipher_setctr)(object.get(), iv.as_ptr(), iv.len()) };
                api.check("gcry_cipher_setctr", status)
            }
            Start::Key(key) => self.handle.set_key(key),
        }
    }

    #[inline]
    fn crypt(&self, input: &[u8], output: &mut [u8]) -> Result<()> {
        self.handle.api.check(API, self.handle.crypt(input, output))
    }

    #[inline]
    fn last(&self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.blocks.last(input, output, |input, output| self.crypt(input, output))
    }
}

impl Engine for Cipher {
    fn about(&self) -> About {
        let notes = if matches!(self.start, Start::Key(_)) { "rekeys" } else { "" };
        About { streams: self.streams, ..About::one_shot(API).noting(notes) }
    }

    #[inline]
    fn whole(&mut self, iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.start(iv)?;
        self.last(input, output)
    }

    fn pieces(&mut self, iv: &[u8], message: &mut Pieces) -> Result<()> {
        self.start(iv)?;
        message.feed(self.blocks.unit, self.blocks.kept(), |piece, output| {
            self.crypt(piece, output).map(|()| piece.len())
        })?;
        message.end(|rest, output| self.last(rest, output))
    }
}
