//! Algorithms, modes, advice and known answers, read from the data in `catalogue/`.

mod advice;
mod algorithm;
mod answers;
mod backend;
mod cost;
mod embedded;
mod formula;
mod hint;
mod kind;
mod library_call;
mod mode;
mod names;
mod native_names;
mod other_names;
mod parameters;
mod source;
mod spelling;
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
pub use names::{note_on, rejoined, search, select};
pub use native_names::NativeNames;
pub use other_names::{OtherName, Vocabulary, vocabularies};
pub use parameters::Parameters;
pub use source::Source;
pub use spelling::closest;
pub use tour::{Stop, tour, tour_of_modes};
pub use usual_name::usual_name;
