//! Algorithms, modes, advice and known answers, read from the data in `catalogue/`.

mod advice;
mod algorithm;
mod answers;
mod backend;
mod cost;
mod embedded;
mod formula;
mod kind;
mod mode;
mod names;
mod native_names;
mod parameters;
mod source;
mod tour;
mod usual_name;

pub use advice::{Advice, Floor, Policy, Purpose, UsageRule, advice};
pub use algorithm::{Algorithm, Status, algorithms, find};
pub use answers::{Answer, Keys};
pub use backend::{BackendEntry, WorkerKind, backends};
pub use cost::{Cost, Parameter};
use embedded::parse;
pub use formula::Formula;
pub use kind::{Headline, Kind, Proof};
pub use mode::Mode;
pub use names::{closest, select};
pub use native_names::NativeNames;
pub use parameters::Parameters;
pub use source::Source;
pub use tour::{Stop, tour, tour_of_modes};
pub use usual_name::usual_name;
