//! Short ways to make each reply other than `ok`.

use protocol::Refusal;

pub(crate) type Result<T> = std::result::Result<T, Refusal>;

pub(crate) fn unsupported<T>(reason: impl Into<String>) -> Result<T> {
    Err(Refusal::Unsupported(reason.into()))
}

/// Turns a library's error into ours.
#[cold]
pub(crate) fn failed(error: impl ToString) -> Refusal {
    Refusal::Error(error.to_string())
}

/// The rejection of input that failed its check. `what` is a tag,
/// a signature, padding or a ciphertext.
#[cold]
pub(crate) fn bad(what: &str) -> Refusal {
    Refusal::Rejected(format!("bad {what}"))
}
