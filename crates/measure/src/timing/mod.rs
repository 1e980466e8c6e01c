//! Times the cases of a plan. `docs/method.md` explains the method and its terms.

mod batch_size;
mod case_state;
mod first_call;
mod pass;
mod pool;
mod quiet_core;
mod resources;
mod schedule;
mod warmup;

pub use schedule::Progress;
