//! The messages and keys that cases work on. They are the same in every run.

mod keys;
mod message;

pub(crate) use keys::keyed_task;
pub use keys::test_task;
pub(crate) use message::{Message, Source};
