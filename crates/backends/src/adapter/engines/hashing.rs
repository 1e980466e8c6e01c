//! Makes an engine of a hash or a MAC.

use crate::adapter::engine::{About, Built, Engine, put};
use crate::adapter::message::pieces::Pieces;
use crate::adapter::refusal::Result;

/// A context of a C library, which holds the message in progress.
pub(crate) trait Hasher: Send + Sized + 'static {
    fn about(&self) -> About;
    fn start(&mut self) -> Result<()>;
    fn update(&mut self, piece: &[u8]) -> Result<()>;
    fn finish(&mut self, output: &mut [u8]) -> Result<usize>;

    #[inline]
    fn digest(&mut self, input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.start()?;
        self.update(input)?;
        self.finish(output)
    }

    fn into_engine(self) -> Built {
        Ok(Box::new(Hashing(self)))
    }
}

struct Hashing<H>(H);

impl<H: Hasher> Engine for Hashing<H> {
    fn about(&self) -> About {
        self.0.about()
    }

    #[inline]
    fn whole(&mut self, _iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.0.digest(input, output)
    }

    fn pieces(&mut self, _iv: &[u8], message: &mut Pieces) -> Result<()> {
        self.0.start()?;
        message.feed(1, 0, |piece, _| self.0.update(piece).map(|()| 0))?;
        message.end(|_, output| self.0.finish(output))
    }
}

/// The functions of a Rust library, which cannot fail. `whole` takes a message in one call, and
/// the three after it take one in pieces. `key` is whatever a message starts from.
pub(crate) fn hash_functions<Key: Send + 'static, State, Digest: AsRef<[u8]>>(
    api: &'static str,
    key: Key,
    whole: impl Fn(&Key, &[u8]) -> Digest + Send + 'static,
    start: impl Fn(&Key) -> State + Send + 'static,
    update: impl Fn(&mut State, &[u8]) + Send + 'static,
    finish: impl Fn(State) -> Digest + Send + 'static,
) -> Built {
    let pieces = move |key: &Key, message: &mut Pieces| {
        let mut state = start(key);
        message.feed(1, 0, |piece, _| {
            update(&mut state, piece);
            Ok(0)
        })?;
        message.end(|_, output| Ok(put(finish(state).as_ref(), output)))
    };
    Ok(Box::new(Functions { api, key, whole, pieces }))
}

struct Functions<Key, Whole, InPieces> {
    api: &'static str,
    key: Key,
    whole: Whole,
    pieces: InPieces,
}

impl<Key, Digest, Whole, InPieces> Engine for Functions<Key, Whole, InPieces>
where
    Key: Send,
    Digest: AsRef<[u8]>,
    Whole: Fn(&Key, &[u8]) -> Digest + Send,
    InPieces: Fn(&Key, &mut Pieces) -> Result<()> + Send,
{
    fn about(&self) -> About {
        About::streaming(self.api)
    }

    #[inline]
    fn whole(&mut self, _iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        Ok(put((self.whole)(&self.key, input).as_ref(), output))
    }

    fn pieces(&mut self, _iv: &[u8], message: &mut Pieces) -> Result<()> {
        (self.pieces)(&self.key, message)
    }
}
