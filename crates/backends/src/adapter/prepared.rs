//! What a worker does with a case once it is prepared, for a library and for the command alike.

use std::ops::Range;
use std::path::PathBuf;

use protocol::{Batch, Fields, Reply};

use crate::adapter::refusal::{Result, failed, unsupported};

/// A new case, and the reply to its `prepare`.
pub(crate) type NewCase = Result<(Box<dyn Prepared>, Fields)>;

/// A case between its `prepare` and its `finish`.
pub(crate) trait Prepared {
    fn run(&mut self, batch: Batch) -> Reply;

    fn step(&mut self, _is_new: bool, _input: &[u8]) -> Reply {
        unsupported("only a handshake has steps")
    }

    fn finish(self: Box<Self>, output_path: Option<PathBuf>) -> Reply;
}

/// The numbers of a batch's untimed and timed calls.
pub(crate) fn call_numbers(batch: Batch) -> Result<(Range<u64>, Range<u64>)> {
    let first = u64::from(batch.first_call);
    let first_timed = first + u64::from(batch.untimed);
    let end = first_timed + u64::from(batch.timed);
    if end > 1 << 32 {
        return Err(failed("a call's number is above 2^32 - 1"));
    }
    Ok((first..first_timed, first_timed..end))
}
