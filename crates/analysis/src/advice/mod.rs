//! One choice for a purpose: filtered by the catalogue, and put in order by measurement.

mod evidence;
mod need;
mod password;
mod ranking;
mod recommendation;

pub use evidence::{Caveat, Evidence};
pub use need::{Condition, Mix, Need, Rate, Shortlist};
pub use password::{Goal, PasswordAdvice, Setting, next_logins};
pub use ranking::Candidate;
pub use recommendation::{Recommendation, open_cases};
