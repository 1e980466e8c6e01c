//! Makes an engine of a closure, for public-key operations and key derivation, each one call.

use protocol::{Fields, Reply};

use crate::adapter::engine::{About, Built, Engine, put};
use crate::adapter::refusal::{Result, bad};
use crate::adapter::task::ValidatedTask;

type Call<T> = Box<dyn FnMut(&[u8], &mut [u8]) -> Result<(usize, T)> + Send>;

struct Calls<T> {
    about: About,
    call: Call<T>,
    made: Option<T>,
    encode: Box<dyn Fn(&T) -> Reply + Send>,
}

impl<T: Send> Engine for Calls<T> {
    fn about(&self) -> About {
        self.about
    }

    fn whole(&mut self, _iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        let (written, made) = (self.call)(input, output)?;
        self.made = Some(made);
        Ok(written)
    }

    fn forget(&mut self) {
        self.made = None;
    }

    fn kept(&self) -> Reply {
        self.made.as_ref().map_or_else(|| Ok(Fields::default()), &self.encode)
    }
}

fn plain(about: About, call: Call<()>) -> Built {
    Ok(Box::new(Calls { about, call, made: None, encode: Box::new(|()| Ok(Fields::default())) }))
}

/// A call that is given the message, and writes its output.
pub(crate) fn writing(
    api: impl Into<About>,
    mut call: impl FnMut(&[u8], &mut [u8]) -> Result<usize> + Send + 'static,
) -> Built {
    plain(api.into(), Box::new(move |input, output| Ok((call(input, output)?, ()))))
}

/// A call that is given the message, and returns its output in a new buffer.
pub(crate) fn allocating(
    api: &'static str,
    mut call: impl FnMut(&[u8]) -> Result<Vec<u8>> + Send + 'static,
) -> Built {
    let about = About::one_shot(api).noting("allocates");
    plain(about, Box::new(move |input, output| Ok((put(&call(input)?, output), ()))))
}

/// A call that is given a password or a secret, and fills a key of the size that the task asks for.
pub(crate) fn deriving(
    about: About,
    task: &ValidatedTask,
    mut call: impl FnMut(&[u8], &mut [u8]) -> Result<()> + Send + 'static,
) -> Built {
    let bytes = task.output_bytes.unwrap_or(0);
    plain(about, Box::new(move |input, output| Ok((bytes, call(input, &mut output[..bytes])?))))
}

/// A call that says whether a signature is good for the message.
pub(crate) fn verifying(
    api: impl Into<About>,
    mut is_good: impl FnMut(&[u8]) -> Result<bool> + Send + 'static,
) -> Built {
    writing(
        api,
        move |message, output| {
            if is_good(message)? { Ok(put(&[1], output)) } else { Err(bad("signature")) }
        },
    )
}

/// For an API that takes its key encoded, and reads it again in each call.
pub(crate) const fn parsing(api: &'static str) -> About {
    About::one_shot(api).noting("parses")
}

/// A call that also makes a key or a secret, which `encode` turns into fields off the clock.
pub(crate) fn keeping<T: Send + 'static>(
    api: impl Into<About>,
    mut call: impl FnMut(&mut [u8]) -> Result<(usize, T)> + Send + 'static,
    encode: impl Fn(&T) -> Reply + Send + 'static,
) -> Built {
    let (about, call) = (api.into(), Box::new(move |_: &[u8], output: &mut [u8]| call(output)));
    Ok(Box::new(Calls { about, call, made: None, encode: Box::new(encode) }))
}

/// A call that makes a key, and has no other output.
pub(crate) fn generating<T: Send + 'static>(
    api: &'static str,
    mut generate: impl FnMut() -> Result<T> + Send + 'static,
    encode: impl Fn(&T) -> Reply + Send + 'static,
) -> Built {
    keeping(api, move |_| Ok((0, generate()?)), encode)
}

pub(crate) fn field(name: &str, value: impl AsRef<[u8]>) -> Fields {
    Fields::default().with_bytes(name, value.as_ref())
}

pub(crate) fn key_pair(private: impl AsRef<[u8]>, public: impl AsRef<[u8]>) -> Fields {
    field("private_key", private).with_bytes("public_key", public.as_ref())
}
