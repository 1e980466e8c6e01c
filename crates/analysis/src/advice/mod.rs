//! One choice for a purpose: filtered by the catalogue, and put in order by measurement.

mod disk;
mod drawback;
mod evidence;
mod key_usage;
mod load;
mod need;
mod password;
mod program;
mod ranking;
mod recommendation;
mod software_aes;
mod ssh;
mod tls;

pub use disk::{AesInstructions, DiskAdvice, DiskSpeeds};
pub use drawback::{Drawback, Tier};
pub use evidence::{Caveat, Evidence};
pub use key_usage::KeyUsage;
pub use load::{Mix, Rate};
pub use need::{Condition, Need, Shortlist};
pub use password::{Goal, Limits, PasswordAdvice, Remedy, Setting, next_logins};
pub use program::{ProgramRows, ProgramTrial};
pub use ranking::Candidate;
pub use recommendation::{Recommendation, open_cases};
pub use ssh::{PostQuantum, SshAdvice};
pub use tls::{TlsAdvice, TlsJob, TlsNeed, TlsSettings, TlsSetup};
