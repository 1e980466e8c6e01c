//! Finds the backends of a run, builds their workers, and starts them.

mod inherited;
mod instance;
mod launching;
mod no_aes;
mod runtimes;
mod set;

pub use instance::Backend;
pub(crate) use instance::Found;
pub(crate) use set::default_specs;
pub use set::{BackendSet, DEFAULT_TIMEOUT};
