//! Times the cases of a plan. `docs/method.md` explains the method and its terms.

mod batch_size;
mod case_state;
mod first_call;
mod launch;
mod login_server;
mod logins;
mod lost_time;
mod order;
mod pass;
mod patience;
mod plausible;
mod pool;
mod programs;
mod quiet_core;
mod record;
mod resources;
mod run;
mod samples;
mod schedule;
mod time_shares;
mod warmup;

pub use logins::NextLogins;
pub use programs::ProgramRun;
pub use run::{OpenCases, Progress};
