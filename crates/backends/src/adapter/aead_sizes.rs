//! Holds an AEAD's nonce and tag to its standard, since libraries object only in mid-message.

use crate::adapter::refusal::{Result, unsupported};
use crate::adapter::task::ValidatedTask;

/// The most for which CCM writes the length in two bytes (RFC 3610, 2.2), the only form that some
/// libraries know.
pub(crate) const SHORT_CCM_AAD_BYTES: usize = 0xfeff;

pub(crate) fn require_standard(task: &ValidatedTask) -> Result<()> {
    let (nonce, tag) = (task.iv.len(), task.tag_bytes());
    let is_standard = match (task.primitive.as_str(), task.mode.as_str()) {
        (_, "gcm") => nonce > 0 && matches!(tag, 4 | 8 | 12..=16),
        (_, "ccm") => matches!(nonce, 7..=13) && matches!(tag, 4..=16) && tag % 2 == 0,
        // RFC 7253 allows shorter nonces, but libgcrypt does not.
        (_, "ocb") => matches!(nonce, 8..=15) && matches!(tag, 8 | 12 | 16),
        (_, "siv") => tag == 16,
        ("chacha20", _) | (_, "gcm-siv") => (nonce, tag) == (12, 16),
        ("xchacha20", _) => (nonce, tag) == (24, 16),
        ("ascon", _) => (nonce, tag) == (16, 16),
        _ => false,
    };
    if is_standard {
        return Ok(());
    }
    unsupported(format!("this mode takes no {nonce}-byte nonce with a {tag}-byte tag"))
}
