//! The built-in workers.
//!
//! An adapter (`aws_lc`, `openssl`, `ring`, `rustcrypto`, or one in `loaded`) implements the traits
//! of `engine`. Scopes (`case`), chunks (`pieces`) and threads (`split`) are written once, over
//! those traits. `command` does not use them, since each of its calls starts the `openssl` program.
//! Nor does `handshakes`, where two ends take turns.

mod aws_lc;
mod buffer;
mod calls;
mod case;
mod command;
mod der_keys;
mod derivation;
mod engine;
mod evp;
mod files;
mod handshakes;
mod hashing;
mod hybrid;
mod loaded;
mod nonce;
mod openssl;
mod openssl_names;
mod pieces;
mod prepared;
mod refusal;
mod ring;
mod rustcrypto;
mod rustls;
mod scheme;
mod split;
mod task;
mod tls_end;
mod worker;
mod x25519_ml_kem;

use std::io;

use protocol::{Frame, Request, Task};

pub use openssl_names::NATIVE_NAMES;
pub use worker::Worker;

/// Answers requests on standard input until it ends.
///
/// `what` is the file of a library that is loaded, and the command for `openssl-cli`. `native_name`
/// gives the name of an algorithm in the table [`NATIVE_NAMES`], for requests that bring none.
pub fn serve(
    name: &str,
    what: Option<&str>,
    native_name: fn(&Task) -> String,
) -> anyhow::Result<()> {
    let mut worker = Worker::new(name, what, native_name)?;
    let (mut requests, mut replies) = (io::stdin().lock(), io::stdout().lock());
    while let Some(frame) = Frame::read(&mut requests)? {
        let reply = Request::try_from(frame).and_then(|request| worker.answer(request));
        Frame::from(reply).write(&mut replies)?;
    }
    Ok(())
}
