//! How the crates come to be `unsupported`: under one name, and for a key that a type refuses.

use cipher::KeyInit;

use crate::adapter::refusal::Result;
use crate::adapter::task::ValidatedTask;

pub(super) const NAME: &str = "RustCrypto";

/// A cipher under the task's key, if it takes a key of that length.
pub(super) fn keyed<C: KeyInit>(task: &ValidatedTask) -> Result<C> {
    C::new_from_slice(&task.key).map_err(|_| task.missing_from(NAME))
}
